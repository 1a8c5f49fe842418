// Integer operators, intrinsics and atomics at their edges.
#include <cuda/atomic>

// What a cell that held `initial` holds after `update`.
#define AFTER(initial, update)                                                                     \
    [&] {                                                                                          \
        auto before = initial, *at = (decltype(before) *)cell;                                     \
        *at = before;                                                                              \
        update;                                                                                    \
        return *at;                                                                                \
    }()
#define REFERENCE cuda::atomic_ref<decltype(before), cuda::thread_scope_device>(*at)

// clang-format off
#define CASES(EXACT, CLOSE) \
    EXACT(i / j) EXACT(u / v) EXACT(l / m) EXACT(p / q) \
    EXACT(i << j) EXACT(i >> j) EXACT(u >> v) EXACT(l << j) EXACT(l >> j) \
    EXACT(p >> v) EXACT((short)i / (short)j) \
    EXACT((unsigned short)(u << v)) EXACT(abs(i)) \
    EXACT(llabs(l)) EXACT(min(i, j)) EXACT(max(u, j)) EXACT(min(l, m)) EXACT(max(p, q)) \
    EXACT(__popc(u)) EXACT(__popcll(p)) EXACT(__clz(i)) EXACT(__clzll(l)) EXACT(__ffs(i)) \
    EXACT(__ffsll(l)) EXACT(__brev(u)) EXACT(__brevll(p)) EXACT(__mul24(i, j)) \
    EXACT(__umul24(u, v)) EXACT(__mulhi(i, j)) EXACT(__umulhi(u, v)) EXACT(__mul64hi(l, m)) \
    EXACT(__umul64hi(p, q)) EXACT(__hadd(i, j)) EXACT(__rhadd(i, j)) EXACT(__uhadd(u, v)) \
    EXACT(__urhadd(u, v)) EXACT(__sad(i, j, w)) EXACT(__usad(u, v, w)) \
    EXACT(__byte_perm(u, w, v)) EXACT(__funnelshift_l(u, w, v)) EXACT(__funnelshift_lc(u, w, v)) \
    EXACT(__funnelshift_r(u, w, v)) EXACT(__funnelshift_rc(u, w, v)) \
    EXACT(__fns(u, w % 32, j % 9)) EXACT(__dp4a(i, j, k)) EXACT(__dp4a(u, v, w)) \
    EXACT(__dp2a_lo(i, j, k)) EXACT(__dp2a_hi(i, j, k)) EXACT(__dp2a_hi(u, v, w)) \
    EXACT(__vabs2(u)) EXACT(__vabs4(u)) EXACT(__vabsss2(u)) EXACT(__vabsss4(u)) EXACT(__vneg2(u)) \
    EXACT(__vneg4(u)) EXACT(__vnegss2(u)) EXACT(__vnegss4(u)) EXACT(__vadd2(u, v)) \
    EXACT(__vadd4(u, v)) EXACT(__vsub2(u, v)) EXACT(__vsub4(u, v)) EXACT(__vavgs2(u, v)) \
    EXACT(__vavgs4(u, v)) EXACT(__vavgu2(u, v)) EXACT(__vavgu4(u, v)) EXACT(__vhaddu2(u, v)) \
    EXACT(__vhaddu4(u, v)) EXACT(__vaddss2(u, v)) EXACT(__vaddss4(u, v)) EXACT(__vaddus2(u, v)) \
    EXACT(__vaddus4(u, v)) EXACT(__vsubss2(u, v)) EXACT(__vsubss4(u, v)) EXACT(__vsubus2(u, v)) \
    EXACT(__vsubus4(u, v)) EXACT(__vabsdiffs2(u, v)) EXACT(__vabsdiffs4(u, v)) \
    EXACT(__vabsdiffu2(u, v)) EXACT(__vabsdiffu4(u, v)) EXACT(__vmaxs2(u, v)) \
    EXACT(__vmaxs4(u, v)) EXACT(__vmaxu2(u, v)) EXACT(__vmaxu4(u, v)) EXACT(__vmins2(u, v)) \
    EXACT(__vmins4(u, v)) EXACT(__vminu2(u, v)) EXACT(__vminu4(u, v)) EXACT(__vsads2(u, v)) \
    EXACT(__vsads4(u, v)) EXACT(__vsadu2(u, v)) EXACT(__vsadu4(u, v)) EXACT(__vcmpeq2(u, v)) \
    EXACT(__vcmpeq4(u, v)) EXACT(__vcmpne2(u, v)) EXACT(__vcmpne4(u, v)) EXACT(__vcmplts2(u, v)) \
    EXACT(__vcmplts4(u, v)) EXACT(__vcmpleu2(u, v)) EXACT(__vcmpleu4(u, v)) \
    EXACT(__vcmpges2(u, v)) EXACT(__vcmpges4(u, v)) EXACT(__vcmpgtu2(u, v)) \
    EXACT(__vcmpgtu4(u, v)) EXACT(__vseteq2(u, v)) EXACT(__vseteq4(u, v)) EXACT(__vsetne2(u, v)) \
    EXACT(__vsetne4(u, v)) EXACT(__vsetltu2(u, v)) EXACT(__vsetltu4(u, v)) \
    EXACT(__vsetles2(u, v)) EXACT(__vsetles4(u, v)) EXACT(__vsetgeu2(u, v)) \
    EXACT(__vsetgeu4(u, v)) EXACT(__vsetgts2(u, v)) EXACT(__vsetgts4(u, v)) \
    EXACT(AFTER(i, atomicAdd(at, j))) EXACT(AFTER(i, atomicSub(at, j))) \
    EXACT(AFTER(i, atomicExch(at, j))) EXACT(AFTER(i, atomicMin(at, j))) \
    EXACT(AFTER(i, atomicMax(at, j))) EXACT(AFTER(i, atomicAnd(at, j))) \
    EXACT(AFTER(i, atomicOr(at, j))) EXACT(AFTER(i, atomicXor(at, j))) \
    EXACT(AFTER(u, atomicInc(at, v))) EXACT(AFTER(u, atomicDec(at, v))) \
    EXACT(AFTER(u, atomicMin_block(at, v))) EXACT(AFTER(u, atomicMax_system(at, v))) \
    EXACT(AFTER(i, atomicCAS(at, j, k))) EXACT(AFTER(l, atomicMin(at, m))) \
    EXACT(AFTER(p, atomicMax(at, q))) EXACT(AFTER(p, atomicAdd(at, q))) \
    EXACT(AFTER(p, atomicCAS(at, q, 9ull))) \
    EXACT(AFTER((unsigned short)u, atomicCAS(at, (unsigned short)v, (unsigned short)w))) \
    EXACT(AFTER(x, atomicAdd(at, y))) EXACT(AFTER(d, atomicAdd(at, e))) \
    EXACT(AFTER(x, atomicExch(at, y))) EXACT(AFTER(i, REFERENCE.fetch_min(j))) \
    EXACT(AFTER(p, REFERENCE.fetch_sub(q))) EXACT(AFTER(d, REFERENCE.fetch_sub(e))) \
    EXACT(AFTER((short)i, REFERENCE.fetch_max(j))) EXACT(AFTER((unsigned char)i, REFERENCE += j)) \
    EXACT(AFTER(i, REFERENCE.compare_exchange_strong(k, j)))
// clang-format on
#include "parts/probe.h"
