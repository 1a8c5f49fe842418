// libcu++'s atomics, for kernels and for host code. Unlike Debian's real ones, they serve HIP and
// 64 lanes too, add floats, and compile in a third of the time. They lie in a namespace of their
// own, so that the real ones win wherever <cuda/barrier> or its like brings those in.
#pragma once
#include "../cuda_runtime.h"

namespace __warpstep_cuda {

enum thread_scope {
    thread_scope_system = WARPSTEP_SCOPE_SYSTEM,
    thread_scope_device = WARPSTEP_SCOPE_DEVICE,
    thread_scope_block = WARPSTEP_SCOPE_BLOCK,
    thread_scope_thread = WARPSTEP_SCOPE_THREAD,
};

// Each name is found both in cuda and in cuda::std.
inline namespace __orders {
enum memory_order {
    memory_order_relaxed = __ATOMIC_RELAXED,
    memory_order_consume = __ATOMIC_CONSUME,
    memory_order_acquire = __ATOMIC_ACQUIRE,
    memory_order_release = __ATOMIC_RELEASE,
    memory_order_acq_rel = __ATOMIC_ACQ_REL,
    memory_order_seq_cst = __ATOMIC_SEQ_CST,
};

WARPSTEP_BOTH void atomic_thread_fence(memory_order order,
                                       thread_scope scope = thread_scope_system) {
    __warpstep::fence(order, scope);
}
} // namespace __orders

// What atomic and atomic_ref share. `Owner::__address()` says where the value is.
template <class T, thread_scope scope, class Owner> class __atomic_operations {
    static_assert(sizeof(T) == 1 || sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8,
                  "an atomic of other than 1, 2, 4 or 8 bytes is not supported");
    WARPSTEP_BOTH T *at() const volatile { return ((Owner *)this)->__address(); }

    // A pointer moves by whole elements, and is added to as a number.
    template <class U> struct arithmetic {
        using difference = U;
    };
    template <class U> struct arithmetic<U *> {
        using difference = ptrdiff_t;
        static constexpr ptrdiff_t scale = sizeof(U);
    };

  public:
    using value_type = T;
    using difference_type = typename arithmetic<T>::difference;
    static constexpr bool is_always_lock_free = true;
    WARPSTEP_BOTH bool is_lock_free() const volatile { return true; }

    WARPSTEP_BOTH T load(memory_order order = memory_order_seq_cst) const volatile {
        return __warpstep::load(at(), order, scope);
    }
    WARPSTEP_BOTH void store(T value, memory_order order = memory_order_seq_cst) const volatile {
        __warpstep::store(at(), value, order, scope);
    }
    WARPSTEP_BOTH operator T() const volatile { return load(); }

#define WARPSTEP_MEMBER_UPDATE(name)                                                               \
    WARPSTEP_BOTH T name(T value, memory_order order = memory_order_seq_cst) const volatile {      \
        return __warpstep::name(at(), value, order, scope);                                        \
    }
    WARPSTEP_MEMBER_UPDATE(exchange)
    WARPSTEP_MEMBER_UPDATE(fetch_min)
    WARPSTEP_MEMBER_UPDATE(fetch_max)
    WARPSTEP_MEMBER_UPDATE(fetch_and)
    WARPSTEP_MEMBER_UPDATE(fetch_or)
    WARPSTEP_MEMBER_UPDATE(fetch_xor)

    WARPSTEP_BOTH T fetch_add(difference_type step, memory_order order = memory_order_seq_cst) const
        volatile {
        if constexpr (__is_pointer(T)) step *= arithmetic<T>::scale;
        return (T)__warpstep::fetch_add((difference_type *)at(), step, order, scope);
    }
    WARPSTEP_BOTH T fetch_sub(difference_type step, memory_order order = memory_order_seq_cst) const
        volatile {
        return fetch_add(-step, order);
    }

#define WARPSTEP_MEMBER_SWAP(name)                                                                 \
    WARPSTEP_BOTH bool name(T &expected, T value, memory_order success = memory_order_seq_cst,     \
                            memory_order failure = memory_order_relaxed) const volatile {          \
        return __warpstep::compare_exchange(at(), &expected, value, success, failure, scope);      \
    }
    WARPSTEP_MEMBER_SWAP(compare_exchange_strong)
    WARPSTEP_MEMBER_SWAP(compare_exchange_weak)

    WARPSTEP_BOTH T operator++(int) const volatile { return fetch_add(1); }
    WARPSTEP_BOTH T operator--(int) const volatile { return fetch_sub(1); }
    WARPSTEP_BOTH T operator++() const volatile { return fetch_add(1) + 1; }
    WARPSTEP_BOTH T operator--() const volatile { return fetch_sub(1) - 1; }
    WARPSTEP_BOTH T operator+=(difference_type step) const volatile {
        return fetch_add(step) + step;
    }
    WARPSTEP_BOTH T operator-=(difference_type step) const volatile {
        return fetch_sub(step) - step;
    }
    WARPSTEP_BOTH T operator&=(T bits) const volatile { return fetch_and(bits) & bits; }
    WARPSTEP_BOTH T operator|=(T bits) const volatile { return fetch_or(bits) | bits; }
    WARPSTEP_BOTH T operator^=(T bits) const volatile { return fetch_xor(bits) ^ bits; }

    // Waiting is polling, on a GPU too, so there is nobody to wake.
    WARPSTEP_BOTH void wait(T old, memory_order order = memory_order_seq_cst) const volatile {
        while (__warpstep::to_bits(load(order)) == __warpstep::to_bits(old)) continue;
    }
    WARPSTEP_BOTH void notify_one() const volatile {}
    WARPSTEP_BOTH void notify_all() const volatile {}
};

template <class T, thread_scope scope = thread_scope_system>
class atomic : public __atomic_operations<T, scope, atomic<T, scope>> {
    alignas(sizeof(T)) T value;

  public:
    atomic() = default;
    WARPSTEP_BOTH constexpr atomic(T initial) : value(initial) {}
    atomic(const atomic &) = delete;
    WARPSTEP_BOTH T operator=(T given) { return this->store(given), given; }
    WARPSTEP_BOTH T operator=(T given) volatile { return this->store(given), given; }
    WARPSTEP_BOTH T *__address() { return &value; }
};

template <class T, thread_scope scope = thread_scope_system>
class atomic_ref : public __atomic_operations<T, scope, atomic_ref<T, scope>> {
    T *address;

  public:
    static constexpr size_t required_alignment = sizeof(T);
    WARPSTEP_BOTH explicit atomic_ref(T &object) : address(&object) {}
    atomic_ref(const atomic_ref &) = default;
    WARPSTEP_BOTH T operator=(T given) const { return this->store(given), given; }
    atomic_ref &operator=(const atomic_ref &) = delete;
    WARPSTEP_BOTH T *__address() { return address; }
};

namespace __std {

using namespace __orders;
template <class T> using atomic = __warpstep_cuda::atomic<T>;
template <class T> using atomic_ref = __warpstep_cuda::atomic_ref<T>;
using atomic_bool = atomic<bool>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;

class atomic_flag {
    atomic<int> flag;

  public:
    atomic_flag() = default;
    WARPSTEP_BOTH constexpr atomic_flag(bool set) : flag(set) {}
    WARPSTEP_BOTH bool test(memory_order order = memory_order_seq_cst) const volatile {
        return flag.load(order);
    }
    WARPSTEP_BOTH bool test_and_set(memory_order order = memory_order_seq_cst) volatile {
        return flag.exchange(1, order);
    }
    WARPSTEP_BOTH void clear(memory_order order = memory_order_seq_cst) volatile {
        flag.store(0, order);
    }
};

} // namespace __std
} // namespace __warpstep_cuda

namespace cuda {
using namespace __warpstep_cuda;
namespace std {
using namespace __warpstep_cuda::__std;
}
} // namespace cuda
