// Inline PTX.

#define PTX(T, constraint, text, ...)                                                              \
    [&] {                                                                                          \
        T value;                                                                                   \
        asm volatile("{ .reg .pred p, q; " text " }"                                               \
                     : constraint(value)                                                           \
                     : __VA_ARGS__                                                                 \
                     : "memory");                                                                  \
        return value;                                                                              \
    }()
#define WORD(text) PTX(unsigned, "=&r", text, "r"(u), "r"(v), "r"(w), "l"(cell))
#define LONG(text) PTX(long long, "=&l", text, "l"(l), "l"(m), "r"(w))
#define REAL(text) PTX(float, "=&f", text, "f"(x), "f"(y))

// An address in shared memory fits 32 bits.
__device__ unsigned through_shared(unsigned value) {
    __shared__ unsigned cells[33];
    unsigned address = __cvta_generic_to_shared(cells) + 4 * threadIdx.x;
    asm volatile("st.shared.u32 [%0+%1], %2;" ::"r"(address), "n"(4), "r"(value) : "memory");
    __syncwarp();
    asm volatile("{ .reg .u32 old; atom.shared.add.u32 old, [%1], 1; add.u32 %0, %0, old; }"
                 : "+r"(value)
                 : "r"(address + 4)
                 : "memory");
    __syncwarp();
    return value + cells[32 - threadIdx.x] + *(unsigned *)__cvta_shared_to_generic(address + 4);
}

// clang-format off
#define CASES(EXACT, CLOSE) \
    EXACT(WORD("add.sat.s32 %0, %1, %2;")) EXACT(WORD("sub.u32 %0, %1, %2;")) \
    EXACT(WORD("mul.hi.s32 %0, %1, %2;")) EXACT(WORD("mul.lo.u32 %0, %1, %2;")) \
    EXACT(WORD("mul24.lo.s32 %0, %1, %2;")) EXACT(WORD("mul24.hi.s32 %0, %1, %2;")) \
    EXACT(WORD("mul24.hi.u32 %0, %1, %2;")) EXACT(WORD("div.s32 %0, %1, %2;")) \
    EXACT(WORD("rem.u32 %0, %1, %2;")) EXACT(WORD("min.s32 %0, %1, %2;")) \
    EXACT(WORD("max.u32 %0, %1, %2;")) EXACT(WORD("shl.b32 %0, %1, %2;")) \
    EXACT(WORD("shr.s32 %0, %1, %2;")) EXACT(WORD("shr.u32 %0, %1, %2;")) \
    EXACT(WORD("xor.b32 %0, %1, %2;")) EXACT(WORD("set.lt.u32.s32 %0, %1, %2;")) \
    EXACT(WORD("set.hs.f32.u32 %0, %1, %2;")) EXACT(WORD("mad.hi.u32 %0, %1, %2, %3;")) \
    EXACT(WORD("mad24.lo.u32 %0, %1, %2, %3;")) EXACT(WORD("sad.s32 %0, %1, %2, %3;")) \
    EXACT(WORD("bfe.u32 %0, %1, %2, %3;")) EXACT(WORD("bfe.s32 %0, %1, %2, %3;")) \
    EXACT(WORD("prmt.b32 %0, %1, %2, %3;")) EXACT(WORD("shf.l.wrap.b32 %0, %1, %2, %3;")) \
    EXACT(WORD("shf.r.clamp.b32 %0, %1, %2, %3;")) EXACT(WORD("dp4a.u32.s32 %0, %1, %2, %3;")) \
    EXACT(WORD("dp2a.hi.s32.u32 %0, %1, %2, %3;")) EXACT(WORD("slct.u32.s32 %0, %1, %2, %3;")) \
    EXACT(WORD("abs.s32 %0, %1;")) EXACT(WORD("neg.s32 %0, %1;")) EXACT(WORD("not.b32 %0, %1;")) \
    EXACT(WORD("cnot.b32 %0, %1;")) EXACT(WORD("popc.b32 %0, %1;")) \
    EXACT(WORD("clz.b32 %0, %1;")) EXACT(WORD("brev.b32 %0, %1;")) \
    EXACT(WORD("bfind.u32 %0, %1;")) EXACT(WORD("bfind.s32 %0, %1;")) \
    EXACT(WORD("bfind.shiftamt.u32 %0, %1;")) EXACT(WORD("cvt.s32.s8 %0, %1;")) \
    EXACT(WORD("cvt.sat.u8.s32 %0, %1;")) EXACT(WORD("cvt.sat.s16.u32 %0, %1;")) \
    EXACT(WORD("cvt.rz.f32.s32 %0, %1;")) EXACT(WORD("bfi.b32 %0, %1, 0x5a5a5a5a, %2, %3;")) \
    EXACT(WORD("lop3.b32 %0, %1, %2, %3, 0xca;")) EXACT(WORD("mov.u32 %0, %%lanemask_lt;")) \
    EXACT(WORD("mov.u32 %0, %%lanemask_le;")) EXACT(WORD("mov.u32 %0, %%lanemask_ge;")) \
    EXACT(WORD("mov.u32 %0, %%lanemask_gt;")) EXACT(WORD("mov.u32 %0, %%lanemask_eq;")) \
    EXACT(WORD("mov.u32 %0, %%ctaid.x;")) EXACT(WORD("mov.u32 %0, WARP_SZ;")) \
    EXACT(WORD("add.cc.u32 %0, %1, %2; addc.u32 %0, %3, 0;")) \
    EXACT(WORD("sub.cc.u32 %0, %1, %2; subc.cc.u32 %0, %3, %1; subc.u32 %0, 0, 0;")) \
    EXACT(WORD("mad.lo.cc.u32 %0, %1, %2, %3; madc.hi.u32 %0, %1, %2, 0;")) \
    EXACT(WORD(".reg .b16 h<2>; mov.b32 {h0, h1}, %1; mov.b32 %0, {h1, h0};")) \
    EXACT(WORD("setp.lt.s32 p|q, %1, %2; @p mov.u32 %0, 1; @!p selp.u32 %0, 2, 3, q;")) \
    EXACT(WORD("setp.ne.u32 q, %3, 0; setp.lo.and.u32 p, %1, %2, !q; selp.s32 %0, -1, 010, p;")) \
    EXACT(WORD("mov.u32 %0, %1; AGAIN: shr.u32 %0, %0, 3; setp.gt.u32 p, %0, 9; @p bra AGAIN;")) \
    EXACT(WORD("shfl.sync.up.b32 %0|p, %1, %2, %3, -1; @!p not.b32 %0, %0;")) \
    EXACT(WORD("shfl.sync.down.b32 %0|p, %1, %2, %3, -1; @!p not.b32 %0, %0;")) \
    EXACT(WORD("shfl.sync.bfly.b32 %0|p, %1, %2, %3, -1; @!p not.b32 %0, %0;")) \
    EXACT(WORD("shfl.sync.idx.b32 %0|p, %1, %2, %3, -1; @!p not.b32 %0, %0;")) \
    EXACT(WORD("setp.gt.s32 p, %1, 9; vote.sync.ballot.b32 %0, !p, -1;")) \
    EXACT(WORD("setp.gt.s32 p, %2, 9; vote.sync.uni.pred q, p, -1; selp.u32 %0, 1, 0, q;")) \
    EXACT(WORD("setp.gt.s32 p, %2, 9; vote.sync.all.pred q, p, -1; selp.u32 %0, 1, 0, q;")) \
    EXACT(WORD("match.any.sync.b32 %0, %1, 0xffffffff;")) \
    EXACT(WORD("redux.sync.min.s32 %0, %3, -1;")) \
    EXACT(WORD("bar.warp.sync -1; activemask.b32 %0;")) \
    EXACT(WORD("setp.gt.s32 p, %1, 9; bar.sync 0; bar.red.popc.u32 %0, 0, p;")) \
    EXACT(WORD("st.u32 [%4], %1; red.release.gpu.global.add.u32 [%4], %2; ld.u32 %0, [%4];")) \
    EXACT(WORD("st.u32 [%4], %1; red.release.gpu.global.min.s32 [%4], %2; ld.u32 %0, [%4];")) \
    EXACT(WORD("st.u32 [%4], %1; red.release.gpu.global.max.u32 [%4], %2; ld.u32 %0, [%4];")) \
    EXACT(WORD("st.u32 [%4], %1; red.release.gpu.global.inc.u32 [%4], %2; ld.u32 %0, [%4];")) \
    EXACT(WORD("st.u32 [%4], %1; red.release.gpu.global.dec.u32 [%4], %2; ld.u32 %0, [%4];")) \
    EXACT(WORD("st.u32 [%4], %1; red.release.gpu.global.and.b32 [%4], %2; ld.u32 %0, [%4];")) \
    EXACT(WORD("st.u32 [%4], %1; red.release.gpu.global.or.b32 [%4], %2; ld.u32 %0, [%4];")) \
    EXACT(WORD("st.u32 [%4], %1; red.release.gpu.global.xor.b32 [%4], %2; ld.u32 %0, [%4];")) \
    EXACT(WORD("st.relaxed.sys.u32 [%4+4], %1; atom.acq_rel.cta.cas.b32 %0, [%4+4], %2, %3; fence.sc.gpu; ld.acquire.gpu.u32 %0, [%4+4];")) \
    EXACT(WORD("st.volatile.u32 [%4], %1; membar.sys; atom.exch.b32 %0, [%4], %2;")) \
    EXACT(WORD("st.global.v4.u32 [%4], {%1, %2, %3, 7}; ld.global.cg.s8 %0, [%4+7];")) \
    EXACT(WORD(".reg .u32 t; ld.v2.u32 {t, %0}, [%4+8]; sub.u32 %0, %0, t;")) \
    EXACT(LONG("mul.hi.s64 %0, %1, %2;")) EXACT(LONG("mad.hi.u64 %0, %1, %2, %1;")) \
    EXACT(LONG("mad.wide.s32 %0, %3, %3, %1;")) EXACT(LONG("shr.s64 %0, %1, %3;")) \
    EXACT(LONG("shl.b64 %0, %1, %3;")) EXACT(LONG("bfe.s64 %0, %1, %3, 9;")) \
    EXACT(LONG("bfi.b64 %0, %1, %2, %3, 40;")) EXACT(LONG("brev.b64 %0, %1;")) \
    EXACT(LONG("mov.b64 %0, {%3, -2};")) EXACT(LONG("cvt.s64.s32 %0, %3;")) \
    EXACT(LONG("cvt.rp.f64.s64 %0, %1;")) \
    EXACT(LONG(".reg .u32 t; bfind.s64 t, %1; cvt.u64.u32 %0, t;")) \
    EXACT(REAL("add.rm.f32 %0, %1, %2;")) EXACT(REAL("mul.ftz.f32 %0, %1, %2;")) \
    EXACT(REAL("add.sat.f32 %0, %1, %2;")) EXACT(REAL("fma.rz.f32 %0, %1, %2, 0f3f800000;")) \
    EXACT(REAL("div.rn.f32 %0, %1, %2;")) EXACT(REAL("sqrt.rp.f32 %0, %1;")) \
    EXACT(REAL("min.f32 %0, %1, %2;")) EXACT(REAL("abs.f32 %0, %1;")) \
    EXACT(REAL("neg.f32 %0, %1;")) EXACT(REAL("copysign.f32 %0, %1, %2;")) \
    EXACT(REAL("cvt.rmi.f32.f32 %0, %1;")) EXACT(REAL("set.neu.f32.f32 %0, %1, %2;")) \
    EXACT(REAL(".reg .s32 t; cvt.rni.s16.f32 t, %1; cvt.rn.f32.s32 %0, t;")) \
    EXACT(REAL(".reg .b16 h; cvt.rz.f16.f32 h, %1; cvt.f32.f16 %0, h;")) \
    EXACT(REAL(".reg .f64 d; cvt.f64.f32 d, %1; mul.f64 d, d, 0.1; cvt.rp.f32.f64 %0, d;")) \
    EXACT(through_shared(u)) CLOSE(REAL("ex2.approx.ftz.f32 %0, %1;")) \
    CLOSE(REAL("lg2.approx.ftz.f32 %0, %1;")) CLOSE(REAL("rcp.approx.ftz.f32 %0, %1;")) \
    CLOSE(REAL("rsqrt.approx.ftz.f32 %0, %1;"))
// clang-format on
#include "parts/probe.h"
