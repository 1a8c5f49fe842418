// RAJA subset: segments of indices, execution policies, and forall.
#pragma once
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <type_traits>

#ifdef __HIPCC__
#define RAJA_ENABLE_HIP
#else
#define RAJA_ENABLE_CUDA
#endif
#define RAJA_DETAIL_LACKS                                                                          \
    "is not supported by this subset of RAJA; the real one runs under `warpstep with`"
#define RAJA_DEVICE __device__
#define RAJA_HOST_DEVICE __host__ __device__
#define RAJA_INLINE inline
#define RAJA_RESTRICT __restrict__
#define RAJA_UNUSED_ARG(name)
#define RAJA_MAX(a, b) ((b) > (a) ? (b) : (a))
#define RAJA_MIN(a, b) ((b) < (a) ? (b) : (a))
#define cudaErrchk(call) RAJA::detail::check(call)
#define hipErrchk(call) RAJA::detail::check(call)

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define RAJA_DEVICE_CODE
#endif

namespace RAJA {
namespace detail {

inline void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::fflush(stdout);
    std::fprintf(stderr, "RAJA: %s\n", cudaGetErrorString(status));
    std::abort();
}

} // namespace detail

using Index_type = std::ptrdiff_t;
using Real_type = double;

template <class Index> class TypedRangeStrideSegment {
    Index_type first, step, count;

  public:
    RAJA_HOST_DEVICE TypedRangeStrideSegment(Index_type begin, Index_type end, Index_type stride)
        : first(begin), step(stride),
          count((end - begin + stride + (stride > 0 ? -1 : 1)) / stride) {}
    RAJA_HOST_DEVICE Index_type size() const { return count > 0 ? count : 0; }
    RAJA_HOST_DEVICE Index operator[](Index_type n) const { return (Index)(first + n * step); }
};

template <class Index> struct TypedRangeSegment : TypedRangeStrideSegment<Index> {
    RAJA_HOST_DEVICE TypedRangeSegment(Index_type begin, Index_type end)
        : TypedRangeStrideSegment<Index>(begin, end, 1) {}
};

using RangeSegment = TypedRangeSegment<Index_type>;
using RangeStrideSegment = TypedRangeStrideSegment<Index_type>;
inline RangeSegment make_range(Index_type begin, Index_type end) { return {begin, end}; }

// Every policy for the host is a plain loop here.
struct seq_exec {};
using loop_exec = seq_exec;
using simd_exec = seq_exec;
using omp_parallel_for_exec = seq_exec;

template <size_t threads, bool returns_at_once = false> struct cuda_exec {
    static constexpr size_t block_size = threads;
    static constexpr bool is_async = returns_at_once;
};
template <size_t threads> using cuda_exec_async = cuda_exec<threads, true>;
template <size_t threads, bool returns_at_once = false>
using hip_exec = cuda_exec<threads, returns_at_once>;
template <size_t threads> using hip_exec_async = cuda_exec<threads, true>;

struct cuda_synchronize {};
using hip_synchronize = cuda_synchronize;
template <class Policy> void synchronize() { detail::check(cudaDeviceSynchronize()); }

template <class Segment, class Body>
__global__ void forall_kernel(Segment segment, Body shared_body) {
    // With its own copy of the body, a thread has its own copy of each reducer in it.
    Body body = shared_body;
    Index_type n = (Index_type)blockIdx.x * blockDim.x + threadIdx.x;
    if (n < segment.size()) body(segment[n]);
}

template <class Policy, class Segment, class Body> void forall(const Segment &segment, Body body) {
    if constexpr (std::is_same_v<Policy, seq_exec>) {
        for (Index_type n = 0; n < segment.size(); n++) body(segment[n]);
    } else if (segment.size() > 0) {
        unsigned blocks =
            (unsigned)((segment.size() + Policy::block_size - 1) / Policy::block_size);
        forall_kernel<<<blocks, Policy::block_size>>>(segment, body);
        detail::check(cudaGetLastError());
        if (!Policy::is_async) synchronize<cuda_synchronize>();
    }
}

// The spellings of early RAJA.
template <class Policy, class Body> void forall(Index_type begin, Index_type end, Body body) {
    forall<Policy>(RangeSegment(begin, end), body);
}
template <class Policy, class Body>
void forall(Index_type begin, Index_type end, Index_type stride, Body body) {
    forall<Policy>(RangeStrideSegment(begin, end, stride), body);
}

#ifdef __clang__
template <class...>
struct __attribute__((unavailable("RAJA::kernel " RAJA_DETAIL_LACKS))) KernelPolicy {};
template <class...>
struct __attribute__((unavailable("RAJA::launch " RAJA_DETAIL_LACKS))) LaunchPolicy {};
#endif

} // namespace RAJA
