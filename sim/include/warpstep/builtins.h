// The few things that only the simulator can do. The other headers are ordinary C++ on top of
// these. An argument marked "constant" must be a constant once calls are inlined.
//
// The loader also knows clang's own threadIdx, __syncthreads, __atomic_* and math built-ins,
// printf, and every extern "C" function that sim/vm/library.h lists.
#pragma once
#include "checks.h"
#include "operations.h"

#define WARPSTEP_BUILTIN extern "C" __attribute__((device, nothrow, convergent))

WARPSTEP_BUILTIN unsigned __warpstep_special(int constant_special);
WARPSTEP_BUILTIN unsigned long long __warpstep_clock();

// A block barrier that also counts the threads whose predicate is not 0.
WARPSTEP_BUILTIN int __warpstep_barrier_count(int predicate);
// A barrier for every thread of a cooperative launch.
WARPSTEP_BUILTIN void __warpstep_grid_barrier();

// For `threads` of the block, or with 0 for all. Returns how many gave a predicate that is not 0.
WARPSTEP_BUILTIN unsigned __warpstep_named_barrier(int constant_barrier, unsigned number,
                                                   unsigned threads, unsigned predicate);
WARPSTEP_BUILTIN void __warpstep_cluster_barrier(int constant_barrier);
WARPSTEP_BUILTIN unsigned long long __warpstep_mbarrier(int constant_mbarrier, void *barrier,
                                                        unsigned long long value);

// Starts a copy of `size` bytes, of which only `source_size` are read and the rest are zeros.
WARPSTEP_BUILTIN void __warpstep_copy_async(int constant_alignment, void *to, const void *from,
                                            unsigned size, unsigned source_size);
WARPSTEP_BUILTIN void __warpstep_commit_copies();
WARPSTEP_BUILTIN void __warpstep_await_copies(unsigned spared_groups);

WARPSTEP_BUILTIN int __warpstep_space_of(const void *pointer);
WARPSTEP_BUILTIN unsigned long long __warpstep_runtime_call(int constant_call,
                                                            unsigned long long argument);

// Waits for the lanes in `mask`. `selector` and `width` matter to shuffles only. A shuffle moves
// `value`; if its source is out of range the caller keeps its own.
WARPSTEP_BUILTIN unsigned long long __warpstep_collective(int constant_collective,
                                                          unsigned long long mask,
                                                          unsigned long long value, int selector,
                                                          int width);
// The same among the lanes that arrive together, as in HIP and __activemask().
WARPSTEP_BUILTIN unsigned long long __warpstep_collective_active(int constant_collective,
                                                                 unsigned long long value,
                                                                 int selector, int width);

// Returns the old value. Values are the bits of an object of 1, 2, 4 or 8 bytes.
WARPSTEP_BUILTIN unsigned long long __warpstep_atomic(int constant_atomic, int constant_size,
                                                      const volatile void *address,
                                                      unsigned long long value,
                                                      unsigned long long expected, int ordering);
WARPSTEP_BUILTIN void __warpstep_fence(int ordering);

// Shows a value to the checkers, and does nothing else.
WARPSTEP_BUILTIN void __warpstep_check(int constant_check, unsigned long long value);

// Both end the launch. `condition` is a string literal.
WARPSTEP_BUILTIN __attribute__((noreturn)) void __warpstep_assert_failed(const char *condition);
WARPSTEP_BUILTIN __attribute__((noreturn)) void __warpstep_trap();

// Refuses the program when it is loaded: "WHAT is not supported", at the line that led here.
WARPSTEP_BUILTIN void __warpstep_unsupported(const char *constant_what);
