// Kokkos subset: starting and stopping, and the spaces where code runs and data lives.
#pragma once
#include <cuda_runtime.h>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <math.h>
#include <string>
#include <type_traits>

#define KOKKOS_ENABLE_CUDA
#define KOKKOS_ENABLE_SERIAL
#define KOKKOS_FUNCTION __host__ __device__
#define KOKKOS_INLINE_FUNCTION __host__ __device__ inline
#define KOKKOS_FORCEINLINE_FUNCTION __host__ __device__ inline
#define KOKKOS_LAMBDA [=] __host__ __device__
#define KOKKOS_CLASS_LAMBDA [ =, *this ] __host__ __device__

#define KOKKOS_IMPL_LACKS                                                                          \
    "is not supported by this subset of Kokkos; the real one runs under `warpstep with`"

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define KOKKOS_IMPL_ON_DEVICE
#endif

namespace Kokkos {
namespace Impl {

inline enum class Phase { before, running, after } phase = Phase::before;

[[noreturn]] inline void stop(const std::string &problem) {
    std::fflush(stdout);
    std::fprintf(stderr, "Kokkos: %s\n", problem.c_str());
    std::abort();
}

inline void check(cudaError_t status) {
    if (status != cudaSuccess) stop(cudaGetErrorString(status));
}

inline void require_running(const std::string &what) {
    if (phase == Phase::before)
        stop(what + " before Kokkos::initialize(); call that first, at the start of main()");
    if (phase == Phase::after)
        stop(what + " after Kokkos::finalize(); put the work and its Views in { } before that");
}

} // namespace Impl

inline void fence(const std::string & = "") { Impl::check(cudaDeviceSynchronize()); }
inline bool is_initialized() { return Impl::phase == Impl::Phase::running; }
inline bool is_finalized() { return Impl::phase == Impl::Phase::after; }

inline void initialize() {
    if (Impl::phase != Impl::Phase::before) Impl::stop("Kokkos::initialize() is called twice");
    Impl::phase = Impl::Phase::running;
}
inline void initialize(int &, char **) { initialize(); }

inline void finalize() {
    Impl::require_running("Kokkos::finalize() is called");
    fence();
    Impl::phase = Impl::Phase::after;
}

struct ScopeGuard {
    ScopeGuard() { initialize(); }
    ScopeGuard(int &, char **) { initialize(); }
    ScopeGuard(const ScopeGuard &) = delete;
    ~ScopeGuard() { finalize(); }
};

class Timer {
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  public:
    void reset() { *this = {}; }
    double seconds() const { return std::chrono::duration<double>(Timer().start - start).count(); }
};

// Which index is contiguous in memory: the first, the last, or neither.
struct LayoutLeft {
    using array_layout = LayoutLeft;
};
struct LayoutRight {
    using array_layout = LayoutRight;
};
struct LayoutStride {
    using array_layout = LayoutStride;
};

struct Cuda;
struct Serial;

template <class Execution, class Memory> struct Device {
    using execution_space = Execution;
    using memory_space = Memory;
};

struct HostSpace {
    using memory_space = HostSpace;
    using execution_space = Serial;
    static const char *name() { return "Host"; }
};
struct CudaSpace {
    using memory_space = CudaSpace;
    using execution_space = Cuda;
    static const char *name() { return "Cuda"; }
};
struct CudaUVMSpace {
    using memory_space = CudaUVMSpace;
    using execution_space = Cuda;
    static const char *name() { return "CudaUVM"; }
};

// A loop on the host is quickest along the last index. On a GPU, neighbouring threads differ in
// the first index, so that is the one whose accesses must coalesce.
struct Serial : HostSpace, LayoutRight {
    static const char *name() { return "Serial"; }
    static int concurrency() { return 1; }
    void fence(const std::string & = "") const {}
};
struct Cuda : CudaSpace, LayoutLeft {
    static int concurrency() {
        cudaDeviceProp device;
        Impl::check(cudaGetDeviceProperties(&device, 0));
        return device.multiProcessorCount * device.maxThreadsPerMultiProcessor;
    }
    void fence(const std::string & = "") const { Kokkos::fence(); }
};

using HIP = Cuda;
using HIPSpace = CudaSpace;
using SharedSpace = CudaUVMSpace;
using CudaHostPinnedSpace = CudaUVMSpace;
using SharedHostPinnedSpace = CudaUVMSpace;
using DefaultExecutionSpace = Cuda;
using DefaultHostExecutionSpace = Serial;

namespace Impl {

// The first of the Properties for which Test<Property> is well formed, or else Default.
template <class Default, template <class> class Test, class = void, class... Properties>
struct Find {
    using type = Default;
};
template <class Default, template <class> class Test, class Void, class First, class... Rest>
struct Find<Default, Test, Void, First, Rest...> {
    template <class T> static Test<T> *probe(int);
    template <class T> static typename Find<Default, Test, void, Rest...>::type *probe(...);
    using type = std::remove_pointer_t<decltype(probe<First>(0))>;
};
template <class Default, template <class> class Test, class... Properties>
using find = typename Find<Default, Test, void, Properties...>::type;

template <class T> using memory_space_of = typename T::memory_space;
template <class T> using execution_space_of = typename T::execution_space;
template <class T> using layout_of = typename T::array_layout;

} // namespace Impl

template <class Stream> void print_configuration(Stream &stream, bool = false) {
    stream << "A subset of Kokkos. Default execution space: Cuda\n";
}

// These only talk to profiling tools.
namespace Profiling {
inline void pushRegion(const std::string &) {}
inline void popRegion() {}
} // namespace Profiling

template <class T, size_t count> struct Array {
    T elements[count];
    KOKKOS_FUNCTION constexpr T &operator[](size_t i) { return elements[i]; }
    KOKKOS_FUNCTION constexpr const T &operator[](size_t i) const { return elements[i]; }
    KOKKOS_FUNCTION constexpr T *data() { return elements; }
    static KOKKOS_FUNCTION constexpr size_t size() { return count; }
};

namespace numbers {
constexpr double pi = M_PI, e = M_E, sqrt2 = M_SQRT2, ln2 = M_LN2;
}

using ::abs, ::acos, ::asin, ::atan, ::atan2, ::cbrt, ::ceil, ::cos, ::cosh, ::erf, ::exp, ::exp2,
    ::fabs, ::floor, ::fma, ::fmax, ::fmin, ::fmod, ::hypot, ::isfinite, ::isinf, ::isnan, ::log,
    ::log10, ::log2, ::pow, ::printf, ::round, ::sin, ::sinh, ::sqrt, ::tan, ::tanh, ::trunc;
template <class T> KOKKOS_FUNCTION constexpr T min(T a, T b) { return b < a ? b : a; }
template <class T> KOKKOS_FUNCTION constexpr T max(T a, T b) { return a < b ? b : a; }

#ifdef __clang__
template <class...>
class __attribute__((unavailable("Kokkos::TeamPolicy " KOKKOS_IMPL_LACKS))) TeamPolicy {};
#endif

} // namespace Kokkos
