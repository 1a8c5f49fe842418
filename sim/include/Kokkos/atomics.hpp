// Kokkos subset: atomics on values of 4 and 8 bytes. Host code here has one thread.
#pragma once
#include "core.hpp"

#include <cstring>

namespace Kokkos {
namespace Impl {

template <class T> using Same = std::enable_if_t<true, T>;
template <class T> using Word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

template <class To, class From> KOKKOS_FUNCTION To same_bits(From from) {
    static_assert(sizeof(To) == sizeof(From),
                  "an atomic of other than 4 or 8 bytes is not supported");
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

} // namespace Impl

template <class T>
KOKKOS_FUNCTION T atomic_compare_exchange(T *address, Impl::Same<T> expected, Impl::Same<T> value) {
#ifdef KOKKOS_IMPL_ON_DEVICE
    using Word = Impl::Word<T>;
    return Impl::same_bits<T>(
        atomicCAS((Word *)address, Impl::same_bits<Word>(expected), Impl::same_bits<Word>(value)));
#else
    T old = *address;
    if (std::memcmp(&old, &expected, sizeof old) == 0) *address = value;
    return old;
#endif
}

template <class T> KOKKOS_FUNCTION T atomic_exchange(T *address, Impl::Same<T> value) {
#ifdef KOKKOS_IMPL_ON_DEVICE
    using Word = Impl::Word<T>;
    return Impl::same_bits<T>(atomicExch((Word *)address, Impl::same_bits<Word>(value)));
#else
    T old = *address;
    *address = value;
    return old;
#endif
}

// Guesses the old value, and tries again with the one that was found until the guess is right.
#define KOKKOS_IMPL_BY_SWAPPING(name, result)                                                      \
    template <class T> KOKKOS_FUNCTION T name(T *address, Impl::Same<T> value) {                   \
        for (T old = T();;) {                                                                      \
            T found = atomic_compare_exchange(address, old, result);                               \
            if (Impl::same_bits<Impl::Word<T>>(found) == Impl::same_bits<Impl::Word<T>>(old))      \
                return old;                                                                        \
            old = found;                                                                           \
        }                                                                                          \
    }
KOKKOS_IMPL_BY_SWAPPING(atomic_fetch_min, Kokkos::min(old, value))
KOKKOS_IMPL_BY_SWAPPING(atomic_fetch_max, Kokkos::max(old, value))
KOKKOS_IMPL_BY_SWAPPING(atomic_fetch_and, old &value)
KOKKOS_IMPL_BY_SWAPPING(atomic_fetch_or, old | value)

template <class T> KOKKOS_FUNCTION T atomic_fetch_add(T *address, Impl::Same<T> value) {
#ifdef KOKKOS_IMPL_ON_DEVICE
    using Native = std::conditional_t<std::is_integral_v<T>, Impl::Word<T>, T>;
    return (T)atomicAdd((Native *)address, Impl::same_bits<Native>(value));
#else
    T old = *address;
    *address += value;
    return old;
#endif
}
template <class T> KOKKOS_FUNCTION T atomic_fetch_sub(T *address, Impl::Same<T> value) {
    return atomic_fetch_add(address, -value);
}

#define KOKKOS_IMPL_WITHOUT_RESULT(name)                                                           \
    template <class T> KOKKOS_FUNCTION void atomic_##name(T *address, Impl::Same<T> value) {       \
        atomic_fetch_##name(address, value);                                                       \
    }
KOKKOS_IMPL_WITHOUT_RESULT(add)
KOKKOS_IMPL_WITHOUT_RESULT(sub)
KOKKOS_IMPL_WITHOUT_RESULT(min)
KOKKOS_IMPL_WITHOUT_RESULT(max)
KOKKOS_IMPL_WITHOUT_RESULT(and)
KOKKOS_IMPL_WITHOUT_RESULT(or)
template <class T> KOKKOS_FUNCTION T atomic_load(T *address) {
    return atomic_fetch_add(address, 0);
}
template <class T> KOKKOS_FUNCTION void atomic_store(T *address, Impl::Same<T> value) {
    atomic_exchange(address, value);
}
template <class T> KOKKOS_FUNCTION void atomic_inc(T *address) { atomic_add(address, 1); }
template <class T> KOKKOS_FUNCTION void atomic_dec(T *address) { atomic_sub(address, 1); }
template <class T> KOKKOS_FUNCTION void atomic_increment(T *address) { atomic_inc(address); }
template <class T> KOKKOS_FUNCTION void atomic_decrement(T *address) { atomic_dec(address); }

} // namespace Kokkos
