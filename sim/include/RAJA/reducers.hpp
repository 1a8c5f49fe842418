// RAJA subset: reducers. A loop's body captures one by value, and the work is done by its copy
// constructor and destructor: each thread's copy gathers privately, and when the copies die, the
// block joins them in shared memory and one thread adds the result to the total.
#pragma once
#include "forall.hpp"

#include <limits>

namespace RAJA {

struct seq_reduce {};
using loop_reduce = seq_reduce;
using omp_reduce = seq_reduce;
struct cuda_reduce {};
using cuda_reduce_atomic = cuda_reduce;
using hip_reduce = cuda_reduce;
using hip_reduce_atomic = cuda_reduce;

namespace detail {

template <class Policy, class T, class Join> class Reducer {
    static constexpr bool on_host = std::is_same_v<Policy, seq_reduce>;
    struct Total {
        T value;
        int lock;
    } *total;
    mutable T own;                        // the identity, until a thread gathers in it
    const Reducer *thread_copy = nullptr; // in a kernel: the copy that gathers for this thread
    bool is_original = true;

    __device__ void finish_block() const {
        __shared__ T partial[1024];
        partial[threadIdx.x] = own;
        for (unsigned step = 1; step < blockDim.x; step *= 2) {
            __syncthreads();
            if (threadIdx.x % (2 * step) == 0 && threadIdx.x + step < blockDim.x)
                Join()(partial[threadIdx.x], partial[threadIdx.x + step]);
        }
        if (threadIdx.x == 0) {
            while (atomicCAS(&total->lock, 0, 1) != 0) continue;
            __threadfence();
            Join()(total->value, partial[0]);
            __threadfence();
            atomicExch(&total->lock, 0);
        }
        __syncthreads();
    }

  protected:
    Reducer(T initial, T identity) : own(identity) {
        if (on_host)
            total = new Total;
        else
            check(cudaMallocManaged(&total, sizeof *total));
        *total = {initial, 0};
    }

    RAJA_HOST_DEVICE void gather(T value) const {
#ifdef RAJA_DEVICE_CODE
        Join()(thread_copy->own, value);
#else
        Join()(total->value, value);
#endif
    }

    T &result() const {
        if (!on_host) synchronize<cuda_synchronize>();
        return total->value;
    }

  public:
    RAJA_HOST_DEVICE Reducer(const Reducer &other)
        : total(other.total), own(other.own), is_original(false) {
#ifdef RAJA_DEVICE_CODE
        thread_copy = other.thread_copy ? other.thread_copy : this;
#endif
    }
    Reducer &operator=(const Reducer &) = delete;

    RAJA_HOST_DEVICE ~Reducer() {
#ifdef RAJA_DEVICE_CODE
        if (thread_copy == this) finish_block();
#else
        if (is_original && on_host) delete total;
        if (is_original && !on_host) check(cudaFree(total));
#endif
    }
};

template <class T, class Index> struct Located {
    T value;
    Index index;
};

#define RAJA_DETAIL_JOIN(Name, statement)                                                          \
    struct Name {                                                                                  \
        template <class T> RAJA_HOST_DEVICE void operator()(T &a, const T &b) const { statement; } \
    }
RAJA_DETAIL_JOIN(JoinSum, a += b);
RAJA_DETAIL_JOIN(JoinBitOr, a |= b);
RAJA_DETAIL_JOIN(JoinBitAnd, a &= b);
RAJA_DETAIL_JOIN(JoinMin, if (b < a) a = b);
RAJA_DETAIL_JOIN(JoinMax, if (b > a) a = b);
// Of equal values the lowest index wins, so the result does not depend on the order of joining.
RAJA_DETAIL_JOIN(JoinMinLoc,
                 if (b.value < a.value || (b.value == a.value && b.index < a.index)) a = b);
RAJA_DETAIL_JOIN(JoinMaxLoc,
                 if (b.value > a.value || (b.value == a.value && b.index < a.index)) a = b);

} // namespace detail

#define RAJA_DETAIL_REDUCER(Name, update, identity)                                                \
    template <class Policy, class T>                                                               \
    struct Reduce##Name : detail::Reducer<Policy, T, detail::Join##Name> {                         \
        explicit Reduce##Name(T initial = identity) : Reduce##Name::Reducer(initial, identity) {}  \
        RAJA_HOST_DEVICE const Reduce##Name &update(T value) const {                               \
            return this->gather(value), *this;                                                     \
        }                                                                                          \
        T get() const { return this->result(); }                                                   \
        operator T() const { return get(); }                                                       \
        void reset(T initial) { this->result() = initial; }                                        \
    }
RAJA_DETAIL_REDUCER(Sum, operator+=, T());
RAJA_DETAIL_REDUCER(BitOr, operator|=, T());
RAJA_DETAIL_REDUCER(BitAnd, operator&=, ~T());
RAJA_DETAIL_REDUCER(Min, min, std::numeric_limits<T>::max());
RAJA_DETAIL_REDUCER(Max, max, std::numeric_limits<T>::lowest());

#define RAJA_DETAIL_LOCATING_REDUCER(Name, update, identity)                                       \
    template <class Policy, class T, class Index = Index_type>                                     \
    struct Reduce##Name : detail::Reducer<Policy, detail::Located<T, Index>, detail::Join##Name> { \
        explicit Reduce##Name(T initial = identity, Index index = -1)                              \
            : Reduce##Name::Reducer({initial, index},                                              \
                                    {identity, std::numeric_limits<Index>::max()}) {}              \
        RAJA_HOST_DEVICE const Reduce##Name &update(T value, Index index) const {                  \
            return this->gather({value, index}), *this;                                            \
        }                                                                                          \
        T get() const { return this->result().value; }                                             \
        Index getLoc() const { return this->result().index; }                                      \
        operator T() const { return get(); }                                                       \
        void reset(T initial, Index index = -1) { this->result() = {initial, index}; }             \
    }
RAJA_DETAIL_LOCATING_REDUCER(MinLoc, minloc, std::numeric_limits<T>::max());
RAJA_DETAIL_LOCATING_REDUCER(MaxLoc, maxloc, std::numeric_limits<T>::lowest());

} // namespace RAJA
