// The library's functions that no header declares: LLVM's intrinsics, and the PTX instructions
// that take more than an operation or two. Whoever includes this file first defines
//   INTRINSIC(C name, name, value)
// where a, b, c and the value are bit patterns.
// clang-format off

#define INTEGER(name, n, value) INTRINSIC(name##_##n, "llvm." #name ".i" #n, (value) & low_bits(n))
#define INTEGERS(n) \
    INTEGER(ctpop,      n, __builtin_popcountll(a)) \
    INTEGER(ctlz,       n, leading_zeros(a, n)) \
    INTEGER(cttz,       n, a ? __builtin_ctzll(a) : n) \
    INTEGER(bitreverse, n, reverse_bits(a, n)) \
    INTEGER(bswap,      n, __builtin_bswap64(a) >> (64 - n)) \
    INTEGER(fshl,       n, c % n ? a << c % n | b >> (n - c % n) : a) \
    INTEGER(fshr,       n, c % n ? b >> c % n | a << (n - c % n) : b) \
    INTEGER(abs,        n, sign_extend(a, n) < 0 ? -a : a)
INTEGERS(8)
INTEGERS(16)
INTEGERS(32)
INTEGERS(64)

// The optimiser makes these of a sum or a difference that is then clamped.
INTRINSIC(usub_sat, "llvm.usub.sat.i32", a > b ? a - b : 0)
INTRINSIC(uadd_sat, "llvm.uadd.sat.i32", SMALLER(a + b, UINT32_MAX))
INTRINSIC(usub_sat_64, "llvm.usub.sat.i64", a > b ? a - b : 0)

#define REALS(n, T) \
    INTRINSIC(copysign_##n, "llvm.copysign.f" #n, (a & low_bits(n - 1)) | (b >> (n - 1) << (n - 1))) \
    INTRINSIC(class_##n, "llvm.is.fpclass.f" #n, is_in_class(fpclassify(FROM_BITS(T, a)), a >> (n - 1), b))
REALS(32, float)
REALS(64, double)

// For bfi, c holds the start and above it the length.
#define FIELDS(n) \
    INTRINSIC(bfe_u##n, "ptx.bfe.u" #n, extract_field(a, b, c, n, false)) \
    INTRINSIC(bfe_s##n, "ptx.bfe.s" #n, extract_field(a, b, c, n, true)) \
    INTRINSIC(bfi_##n,  "ptx.bfi.b" #n, insert_field(a, b, c, c >> 8) & low_bits(n))
FIELDS(32)
FIELDS(64)
INTRINSIC(prmt, "ptx.prmt.b32", permute_bytes(a, b, c))

#undef INTEGER
#undef INTEGERS
#undef REALS
#undef FIELDS
#undef INTRINSIC
// clang-format on
