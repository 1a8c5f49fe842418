// Every function of numbers alone that a kernel can call. The kernel's side declares them from
// this list (math_library.h), and the machine defines them from it (sim/vm/library.c).
//
// Whoever includes this file first defines:
//   ONE(result type, name, type of a, value)   and likewise TWO for a, b and THREE for a, b, c
//   ROUNDED_ONE(result type, name, type of the arguments, rounding mode, value), _TWO and _THREE
//   PACKED(name, SIGNED or UNSIGNED, value of a component), and PACKED_ONE, which has no b
// clang-format off
// NOLINTBEGIN(performance-type-promotion-in-math-fn): floats are worked on as doubles on purpose.

// ---- The C library's functions, and CUDA's additions, for float and double ----
#define REAL_ONE(name, value) ONE(float, name##f, float, value) ONE(double, name, double, value)
#define REAL_TWO(name, value) \
    TWO(float, name##f, float, float, value) TWO(double, name, double, double, value)
#define LIBM_ONE(name) REAL_ONE(name, name(a))
#define LIBM_TWO(name) REAL_TWO(name, name(a, b))
#define REAL_TO(T, name, value) ONE(T, name##f, float, value) ONE(T, name, double, value)

// A float function is worked out in double and then rounded. Its last bit is thus the same on
// every host, and nearer the truth than a GPU's, which may differ by a few.
LIBM_ONE(sin)   LIBM_ONE(cos)   LIBM_ONE(tan)   LIBM_ONE(asin)  LIBM_ONE(acos)  LIBM_ONE(atan)
LIBM_ONE(sinh)  LIBM_ONE(cosh)  LIBM_ONE(tanh)  LIBM_ONE(asinh) LIBM_ONE(acosh) LIBM_ONE(atanh)
LIBM_ONE(exp)   LIBM_ONE(exp2)  LIBM_ONE(expm1) LIBM_ONE(cbrt)  LIBM_ONE(erf)   LIBM_ONE(erfc)
LIBM_ONE(log)   LIBM_ONE(log2)  LIBM_ONE(log10) LIBM_ONE(log1p) LIBM_ONE(logb)
LIBM_ONE(floor) LIBM_ONE(ceil)  LIBM_ONE(trunc) LIBM_ONE(round) LIBM_ONE(rint)  LIBM_ONE(nearbyint)
LIBM_ONE(j0)    LIBM_ONE(j1)    LIBM_ONE(y0)    LIBM_ONE(y1)    LIBM_ONE(tgamma) LIBM_ONE(lgamma)
LIBM_TWO(atan2) LIBM_TWO(pow)   LIBM_TWO(hypot) LIBM_TWO(fdim)  LIBM_TWO(fmod)  LIBM_TWO(remainder)
REAL_TWO(fmin,    smaller_real(a, b))
REAL_TWO(fmax,    larger_real(a, b))
REAL_TWO(rhypot,  inverse_length(a, b, 0))
REAL_ONE(exp10,   pow(10, a))
REAL_ONE(rsqrt,   1 / sqrt(a))
REAL_ONE(rcbrt,   1 / cbrt(a))
REAL_ONE(sinpi,   __warpstep_sinpi(a))
REAL_ONE(cospi,   __warpstep_cospi(a))
REAL_ONE(erfinv,  __warpstep_erfinv(a))
REAL_ONE(erfcinv, __warpstep_erfcinv(a))
REAL_ONE(erfcx,   __warpstep_erfcx(a))
REAL_ONE(normcdf,    erfc(-a * M_SQRT1_2) / 2)
REAL_ONE(normcdfinv, __warpstep_normcdfinv(a))
REAL_ONE(cyl_bessel_i0, modified_bessel(0, a))
REAL_ONE(cyl_bessel_i1, modified_bessel(1, a))
REAL_TO(long,      lrint,   saturate_signed_64(rint(a)))
REAL_TO(long,      lround,  saturate_signed_64(round(a)))
REAL_TO(long long, llrint,  saturate_signed_64(rint(a)))
REAL_TO(long long, llround, saturate_signed_64(round(a)))
REAL_TO(int,       ilogb,   isnan(a) ? INT_MIN : a == 0 ? INT_MIN : ilogb(a))
TWO(float,  nextafterf, float,  float,  nextafterf(a, b))
TWO(double, nextafter,  double, double, nextafter(a, b))
TWO(float,  ldexpf,   float,  int,  ldexp(a, b))   TWO(double, ldexp,   double, int,  ldexp(a, b))
TWO(float,  scalbnf,  float,  int,  scalbn(a, b))  TWO(double, scalbn,  double, int,  scalbn(a, b))
TWO(float,  scalblnf, float,  long, scalbln(a, b)) TWO(double, scalbln, double, long, scalbln(a, b))
TWO(float,  powif,    float,  int,  pow(a, b))     TWO(double, powi,    double, int,  pow(a, b))
TWO(float,  jnf, int, float, a < 0 ? NAN : jn(a, b)) TWO(double, jn, int, double, a < 0 ? NAN : jn(a, b))
TWO(float,  ynf, int, float, a < 0 ? NAN : yn(a, b)) TWO(double, yn, int, double, a < 0 ? NAN : yn(a, b))
THREE(float,  norm3df,  float,  float,  float,  hypot(hypot(a, b), c))
THREE(double, norm3d,   double, double, double, hypot(hypot(a, b), c))
THREE(float,  rnorm3df, float,  float,  float,  inverse_length(a, b, c))
THREE(double, rnorm3d,  double, double, double, inverse_length(a, b, c))
TWO(float, fdividef, float, float, a / b)
// The second results of frexp, modf and remquo.
ONE(int,    __warpstep_exponent, double, binary_exponent(a))
ONE(double, __warpstep_fraction, double, fraction_part(a))
TWO(int,    __warpstep_quotient, double, double, low_quotient(a, b))

// ---- Fast approximations. Ours are as exact as the plain functions, but keep their quirks ----
ONE(float, __sinf,  float, sin(a))  ONE(float, __cosf,   float, cos(a))
ONE(float, __tanf,  float, tan(a))  ONE(float, __tanhf,  float, tanh(a))
ONE(float, __expf,  float, exp(a))  ONE(float, __exp10f, float, pow(10, a))
ONE(float, __logf,  float, log(a))  ONE(float, __log2f,  float, log2(a))
ONE(float, __log10f,    float, log10(a))
ONE(float, __frsqrt_rn, float, 1 / sqrt(a))
ONE(float, __saturatef, float, a > 0 ? SMALLER(a, 1) : 0)
TWO(float, __powf,     float, float, exp2(b * log2(a)))
TWO(float, __fdividef, float, float, fabsf(b) > 0x1p126 ? a * copysign(0, b) : a / b)

// ---- With a rounding mode: to nearest, toward zero, up, down ----
#define ROUNDINGS(X) \
    X(rn, FE_TONEAREST, rint) X(rz, FE_TOWARDZERO, trunc) X(ru, FE_UPWARD, ceil) X(rd, FE_DOWNWARD, floor)
#define WITH_ROUNDING(r, mode, whole) \
    ROUNDED_TWO(float,  __fadd_##r, float,  mode, a + b) \
    ROUNDED_TWO(float,  __fsub_##r, float,  mode, a - b) \
    ROUNDED_TWO(float,  __fmul_##r, float,  mode, a * b) \
    ROUNDED_TWO(float,  __fdiv_##r, float,  mode, a / b) \
    ROUNDED_TWO(double, __dadd_##r, double, mode, a + b) \
    ROUNDED_TWO(double, __dsub_##r, double, mode, a - b) \
    ROUNDED_TWO(double, __dmul_##r, double, mode, a * b) \
    ROUNDED_TWO(double, __ddiv_##r, double, mode, a / b) \
    ROUNDED_ONE(float,  __frcp_##r,  float,  mode, 1 / a) \
    ROUNDED_ONE(float,  __fsqrt_##r, float,  mode, sqrtf(a)) \
    ROUNDED_ONE(double, __drcp_##r,  double, mode, 1 / a) \
    ROUNDED_ONE(double, __dsqrt_##r, double, mode, sqrt(a)) \
    ROUNDED_THREE(float,  __fmaf_##r,      float,  mode, fmaf(a, b, c)) \
    ROUNDED_THREE(float,  __fmaf_ieee_##r, float,  mode, fmaf(a, b, c)) \
    ROUNDED_THREE(double, __fma_##r,       double, mode, fma(a, b, c)) \
    ROUNDED_ONE(float,  __double2float_##r, double,             mode, a) \
    ROUNDED_ONE(float,  __int2float_##r,    int,                mode, a) \
    ROUNDED_ONE(float,  __uint2float_##r,   unsigned,           mode, a) \
    ROUNDED_ONE(float,  __ll2float_##r,     long long,          mode, a) \
    ROUNDED_ONE(float,  __ull2float_##r,    unsigned long long, mode, (long double)a) \
    ROUNDED_ONE(double, __ll2double_##r,    long long,          mode, a) \
    ROUNDED_ONE(double, __ull2double_##r,   unsigned long long, mode, (long double)a) \
    ONE(int,                __float2int_##r,   float,  saturate_signed(whole(a), 0)) \
    ONE(unsigned,           __float2uint_##r,  float,  saturate_unsigned(whole(a), 0)) \
    ONE(long long,          __float2ll_##r,    float,  saturate_signed_64(whole(a))) \
    ONE(unsigned long long, __float2ull_##r,   float,  saturate_unsigned_64(whole(a))) \
    ONE(int,                __double2int_##r,  double, saturate_signed(whole(a), INT_MIN)) \
    ONE(unsigned,           __double2uint_##r, double, saturate_unsigned(whole(a), 0x80000000)) \
    ONE(long long,          __double2ll_##r,   double, saturate_signed_64(whole(a))) \
    ONE(unsigned long long, __double2ull_##r,  double, saturate_unsigned_64(whole(a)))
ROUNDINGS(WITH_ROUNDING)

// ---- 16-bit floats, whose format is told by b, the number of bits in the fraction ----
TWO(float,      __warpstep_widen,  unsigned, int,     __warpstep_from_16_bits(a, b))
THREE(unsigned, __warpstep_narrow, double, int, int,  __warpstep_to_16_bits(a, b, c))
TWO(float,      __warpstep_widen_8,  unsigned, int,    __warpstep_from_8_bits(a, b))
THREE(unsigned, __warpstep_narrow_8, double, int, int, __warpstep_to_8_bits(a, b, c))
TWO(unsigned,   __warpstep_narrow_tf32, unsigned, int, round_to_tf32(a, b))
TWO(double,     __warpstep_add_to_odd,  double, double, __warpstep_sum_to_odd(a, b))

// For curand_init: word c of the jump over a subsequences and b steps.
THREE(unsigned long long, __warpstep_xorwow_jump, unsigned long long, unsigned long long, int,
      jump_word(xorwow_jump(a, b), c))

// ---- Integers ----
ONE(int, __popc,   unsigned,           __builtin_popcount(a))
ONE(int, __popcll, unsigned long long, __builtin_popcountll(a))
ONE(int, __clz,    int,                leading_zeros((unsigned)a, 32))
ONE(int, __clzll,  long long,          leading_zeros(a, 64))
ONE(int, __ffs,    int,                __builtin_ffs(a))
ONE(int, __ffsll,  long long,          __builtin_ffsll(a))
ONE(unsigned,           __brev,   unsigned,           reverse_bits(a, 32))
ONE(unsigned long long, __brevll, unsigned long long, reverse_bits(a, 64))
TWO(int,      __mul24,  int,      int,      sign_extend(a, 24) * sign_extend(b, 24))
TWO(unsigned, __umul24, unsigned, unsigned, (a & 0xffffff) * (b & 0xffffff))
TWO(int,      __mulhi,  int,      int,      (int64_t)a * b >> 32)
TWO(unsigned, __umulhi, unsigned, unsigned, (uint64_t)a * b >> 32)
TWO(long long, __mul64hi, long long, long long, high_product(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0))
TWO(unsigned long long, __umul64hi, unsigned long long, unsigned long long, high_product(a, b))
TWO(int,      __hadd,   int,      int,      ((int64_t)a + b) >> 1)
TWO(int,      __rhadd,  int,      int,      ((int64_t)a + b + 1) >> 1)
TWO(unsigned, __uhadd,  unsigned, unsigned, ((uint64_t)a + b) >> 1)
TWO(unsigned, __urhadd, unsigned, unsigned, ((uint64_t)a + b + 1) >> 1)
THREE(unsigned, __sad,  int,      int,      unsigned, llabs((int64_t)a - b) + c)
THREE(unsigned, __usad, unsigned, unsigned, unsigned, llabs((int64_t)a - b) + c)
THREE(unsigned, __byte_perm,      unsigned, unsigned, unsigned, permute_bytes(a, b, c & 0x7777))
THREE(unsigned, __funnelshift_l,  unsigned, unsigned, unsigned, join_words(b, a) << (c & 31) >> 32)
THREE(unsigned, __funnelshift_lc, unsigned, unsigned, unsigned, join_words(b, a) << SMALLER(c, 32) >> 32)
THREE(unsigned, __funnelshift_r,  unsigned, unsigned, unsigned, join_words(b, a) >> (c & 31))
THREE(unsigned, __funnelshift_rc, unsigned, unsigned, unsigned, join_words(b, a) >> SMALLER(c, 32))
THREE(unsigned, __fns,            unsigned, unsigned, int,      find_set_bit(a, b, c))
// For groups of lanes: the place of the bit of a given rank, and the bits of a that b selects.
TWO(unsigned, __warpstep_nth_set_bit, unsigned long long, unsigned, nth_set_bit(a, b))
TWO(unsigned long long, __warpstep_gather_bits, unsigned long long, unsigned long long, gather_bits(a, b))
// Dot products of bytes with bytes or with half words. Bits of c: a is signed, b is signed.
THREE(unsigned, __warpstep_dot_4, unsigned, unsigned, int, dot_product(a, b, 8, c))
THREE(unsigned, __warpstep_dot_2, unsigned, unsigned, int, dot_product(a, b, 16, c))

// ---- Packed integers: NAME2 works on two half words and NAME4 on four bytes ----
// `low` and `high` are the limits of a component.
PACKED_ONE(__vabs,   SIGNED, abs(a))
PACKED_ONE(__vabsss, SIGNED, SMALLER(abs(a), high))
PACKED_ONE(__vneg,   SIGNED, -a)
PACKED_ONE(__vnegss, SIGNED, SMALLER(-a, high))
PACKED(__vadd,   UNSIGNED, a + b)
PACKED(__vsub,   UNSIGNED, a - b)
PACKED(__vavgs,  SIGNED,   (a + b + (a + b >= 0)) >> 1)
PACKED(__vavgu,  UNSIGNED, (a + b + 1) >> 1)
PACKED(__vhaddu, UNSIGNED, (a + b) >> 1)
#define PACKED_TEST(name, sign, test) PACKED(__vcmp##name, sign, -(test)) PACKED(__vset##name, sign, test)
#define PACKED_BY_SIGN(letter, sign) \
    PACKED(__vadd##letter##s,  sign, LARGER(low, SMALLER(a + b, high))) \
    PACKED(__vsub##letter##s,  sign, LARGER(low, SMALLER(a - b, high))) \
    PACKED(__vabsdiff##letter, sign, abs(a - b)) \
    PACKED(__vmax##letter,     sign, LARGER(a, b)) \
    PACKED(__vmin##letter,     sign, SMALLER(a, b)) \
    PACKED_TEST(lt##letter, sign, a < b)  PACKED_TEST(gt##letter, sign, a > b) \
    PACKED_TEST(le##letter, sign, a <= b) PACKED_TEST(ge##letter, sign, a >= b)
PACKED_BY_SIGN(s, SIGNED)
PACKED_BY_SIGN(u, UNSIGNED)
PACKED_TEST(eq, UNSIGNED, a == b)
PACKED_TEST(ne, UNSIGNED, a != b)
// NOLINTEND(performance-type-promotion-in-math-fn)

#undef REAL_ONE
#undef REAL_TWO
#undef LIBM_ONE
#undef LIBM_TWO
#undef REAL_TO
#undef ROUNDINGS
#undef WITH_ROUNDING
#undef PACKED_TEST
#undef PACKED_BY_SIGN
#undef ONE
#undef TWO
#undef THREE
#undef ROUNDED_ONE
#undef ROUNDED_TWO
#undef ROUNDED_THREE
#undef PACKED
#undef PACKED_ONE
    // clang-format on
