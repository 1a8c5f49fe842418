// The little of the C library that a kernel may call, and loads and stores with cache hints.
#pragma once
#include "bits.h"
#include "builtins.h"

extern "C" {
// clang turns a call into one of vprintf, with the arguments packed in a buffer.
__device__ int printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

static WARPSTEP_DEVICE void __assert_fail(const char *condition, const char *, unsigned,
                                          const char *) {
    __warpstep_assert_failed(condition);
}
static WARPSTEP_DEVICE void *memcpy(void *to, const void *from, size_t size) {
    return __builtin_memcpy(to, from, size);
}
static WARPSTEP_DEVICE void *memset(void *to, int byte, size_t size) {
    return __builtin_memset(to, byte, size);
}
static WARPSTEP_DEVICE long clock() { return (long)__warpstep_clock(); }
static WARPSTEP_DEVICE void *malloc(size_t size) {
    return (void *)__warpstep_runtime_call(WARPSTEP_MALLOC, size);
}
static WARPSTEP_DEVICE void free(void *pointer) {
    __warpstep_runtime_call(WARPSTEP_FREE, (size_t)pointer);
}
}

WARPSTEP_DEVICE long long clock64() { return (long long)__warpstep_clock(); }

// The simulator has no caches, but the race checker must know which accesses go past a
// multiprocessor's own, as volatile ones do, and which use the read-only cache.
namespace __warpstep {
template <class T, bool = __is_scalar(T)> struct uncached {
    typedef volatile T type;
};
template <class T> struct uncached<T, false> {
    typedef T type; // C++ cannot copy a volatile struct
};
} // namespace __warpstep

#define WARPSTEP_HINTED_LOAD(name, Cell)                                                           \
    template <class T> WARPSTEP_DEVICE T name(const T *address) { return *(const Cell *)address; }
#define WARPSTEP_HINTED_STORE(name, Cell)                                                          \
    template <class T> WARPSTEP_DEVICE void name(T *address, __warpstep::same<T> value) {          \
        *(Cell *)address = value;                                                                  \
    }
WARPSTEP_HINTED_LOAD(__ldca, T)
WARPSTEP_HINTED_LOAD(__ldcg, typename __warpstep::uncached<T>::type)
WARPSTEP_HINTED_LOAD(__ldcs, T)
WARPSTEP_HINTED_LOAD(__ldlu, T)
WARPSTEP_HINTED_LOAD(__ldcv, typename __warpstep::uncached<T>::type)
WARPSTEP_HINTED_STORE(__stwb, T)
WARPSTEP_HINTED_STORE(__stcg, typename __warpstep::uncached<T>::type)
WARPSTEP_HINTED_STORE(__stcs, T)
WARPSTEP_HINTED_STORE(__stwt, typename __warpstep::uncached<T>::type)

// The step forward and back keeps LLVM from folding the two casts into none.
template <class T> WARPSTEP_DEVICE T __ldg(const T *address) {
    typedef __attribute__((address_space(WARPSTEP_READ_ONLY_SPACE))) const char *ReadOnly;
    return *(const T *)((const char *)((ReadOnly)address + 1) - 1);
}

#define WARPSTEP_SPACE_TEST(name, holds)                                                           \
    WARPSTEP_DEVICE unsigned name(const void *pointer) {                                           \
        return __warpstep_space_of(pointer) holds;                                                 \
    }
WARPSTEP_SPACE_TEST(__isGlobal, == WARPSTEP_GLOBAL)
WARPSTEP_SPACE_TEST(__isConstant, == WARPSTEP_CONSTANT)
WARPSTEP_SPACE_TEST(__isLocal, == WARPSTEP_LOCAL)
WARPSTEP_SPACE_TEST(__isShared, == WARPSTEP_SHARED)
WARPSTEP_SPACE_TEST(__isCtaShared, == WARPSTEP_SHARED)
WARPSTEP_SPACE_TEST(__isClusterShared, >= WARPSTEP_SHARED)

// Programs keep a shared address in 32 bits, so the machine packs the pointer for them.
#define WARPSTEP_ADDRESS_SPACE(space)                                                              \
    WARPSTEP_DEVICE size_t __cvta_generic_to_##space(const void *pointer) {                        \
        size_t address;                                                                            \
        asm("cvta.to." #space ".u64 %0, %1;" : "=l"(address) : "l"(pointer));                      \
        return address;                                                                            \
    }                                                                                              \
    WARPSTEP_DEVICE void *__cvta_##space##_to_generic(size_t address) {                            \
        void *pointer;                                                                             \
        asm("cvta." #space ".u64 %0, %1;" : "=l"(pointer) : "l"(address));                         \
        return pointer;                                                                            \
    }
WARPSTEP_ADDRESS_SPACE(global)
WARPSTEP_ADDRESS_SPACE(shared)
WARPSTEP_ADDRESS_SPACE(constant)
WARPSTEP_ADDRESS_SPACE(local)
