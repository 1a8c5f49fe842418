// Kokkos subset: parallel_reduce. Each block joins its threads' values in a tree in shared memory,
// and the host joins the blocks' results.
#pragma once
#include "copy.hpp"

#include <limits>

namespace Kokkos {

template <class T> struct reduction_identity {
    static constexpr T lowest = std::numeric_limits<T>::lowest(),
                       highest = std::numeric_limits<T>::max();
    static KOKKOS_FUNCTION T sum() { return T(); }
    static KOKKOS_FUNCTION T prod() { return 1; }
    static KOKKOS_FUNCTION T min() { return highest; }
    static KOKKOS_FUNCTION T max() { return lowest; }
};

template <class T, class Index> struct ValLocScalar {
    T val;
    Index loc;
};
template <class T> struct MinMaxScalar {
    T min_val, max_val;
};

namespace Impl {

// Where a reduction's result goes: a variable, or a View of rank 0 on either side.
template <class T> struct Result {
    using value_type = T;
    using reducer = Result;
    T *destination;
    bool is_on_device = false; // then the host does not wait for it
    Result(T &variable) : destination(&variable) {}
    template <class... Traits>
    Result(const View<Traits...> &view)
        : destination(view.data()), is_on_device(!lives_in<View<Traits...>, HostSpace>) {}
    KOKKOS_FUNCTION void final(T &) const {}
    void deliver(const T &value) const {
        check(cudaMemcpy(destination, &value, sizeof value, cudaMemcpyDefault));
    }
};

} // namespace Impl

#define KOKKOS_IMPL_REDUCER(Name, Value, start, combine)                                           \
    struct Name : Impl::Result<Value> {                                                            \
        using Impl::Result<Value>::Result;                                                         \
        KOKKOS_FUNCTION void init(Value &a) const { a = start; }                                   \
        KOKKOS_FUNCTION void join(Value &a, const Value &b) const { combine; }                     \
    }
#define KOKKOS_IMPL_PLAIN_REDUCER(Name, start, combine)                                            \
    template <class T, class Space = HostSpace> KOKKOS_IMPL_REDUCER(Name, T, start, combine)
KOKKOS_IMPL_PLAIN_REDUCER(Sum, reduction_identity<T>::sum(), a += b);
KOKKOS_IMPL_PLAIN_REDUCER(Prod, reduction_identity<T>::prod(), a *= b);
KOKKOS_IMPL_PLAIN_REDUCER(Min, reduction_identity<T>::min(), if (b < a) a = b);
KOKKOS_IMPL_PLAIN_REDUCER(Max, reduction_identity<T>::max(), if (b > a) a = b);
KOKKOS_IMPL_PLAIN_REDUCER(LAnd, 1, a = a && b);
KOKKOS_IMPL_PLAIN_REDUCER(LOr, 0, a = a || b);
KOKKOS_IMPL_PLAIN_REDUCER(BAnd, ~T(), a &= b);
KOKKOS_IMPL_PLAIN_REDUCER(BOr, 0, a |= b);

template <class T, class Space = HostSpace>
KOKKOS_IMPL_REDUCER(MinMax, MinMaxScalar<T>,
                    (MinMaxScalar<T>{reduction_identity<T>::min(), reduction_identity<T>::max()}),
                    (a = {Kokkos::min(a.min_val, b.min_val), Kokkos::max(a.max_val, b.max_val)}));

// Of equal values the lowest index wins, so the result does not depend on the order of joining.
#define KOKKOS_IMPL_LOCATING_REDUCER(Name, start, beats)                                           \
    template <class T, class Index, class Space = HostSpace>                                       \
    struct Name : Impl::Result<ValLocScalar<T, Index>> {                                           \
        using Impl::Result<ValLocScalar<T, Index>>::Result;                                        \
        KOKKOS_FUNCTION void init(ValLocScalar<T, Index> &a) const {                               \
            a = {reduction_identity<T>::start(), reduction_identity<Index>::min()};                \
        }                                                                                          \
        KOKKOS_FUNCTION void join(ValLocScalar<T, Index> &a,                                       \
                                  const ValLocScalar<T, Index> &b) const {                         \
            if (b.val beats a.val || (b.val == a.val && b.loc < a.loc)) a = b;                     \
        }                                                                                          \
    }
KOKKOS_IMPL_LOCATING_REDUCER(MinLoc, min, <);
KOKKOS_IMPL_LOCATING_REDUCER(MaxLoc, max, >);

namespace Impl {

template <class T> using reducer_of = typename T::reducer;
template <template <class> class Test, class T>
constexpr bool has = !std::is_void_v<find<void, Test, T>>;

// Calls the functor's member of this name, with the policy's tag or without, or else the default.
// The first argument ranks the three.
#define KOKKOS_IMPL_MEMBER(name, otherwise)                                                        \
    template <class Tag, class Body, class... Values>                                              \
    KOKKOS_FUNCTION auto call_##name(int, const Body &body, Values &...values)                     \
        ->decltype(body.name(std::declval<Tag>(), values...)) {                                    \
        body.name(Tag(), values...);                                                               \
    }                                                                                              \
    template <class Tag, class Body, class... Values>                                              \
    KOKKOS_FUNCTION auto call_##name(long, const Body &body, Values &...values)                    \
        ->decltype(body.name(values...)) {                                                         \
        body.name(values...);                                                                      \
    }                                                                                              \
    template <class Body> using name##_of = decltype(&Body::name);                                 \
    template <class Tag, class Body, class T, class... Other>                                      \
    KOKKOS_FUNCTION void call_##name(Last, const Body &, T &a, Other &...b) {                      \
        static_assert(!has<name##_of, Body>,                                                       \
                      "the functor's " #name "() must be const, and take the result's type");      \
        otherwise;                                                                                 \
    }
struct Last {
    KOKKOS_FUNCTION Last(int) {}
};
KOKKOS_IMPL_MEMBER(init, a = T())
KOKKOS_IMPL_MEMBER(join, ((a += b), ...))
KOKKOS_IMPL_MEMBER(final, (void)a)

// A sum, unless the body is a functor with its own init(), join() or final().
template <class T, class Body, class Tag> struct Joiner : Result<T> {
    Body body;
    KOKKOS_FUNCTION void init(T &a) const { call_init<Tag>(0, body, a); }
    KOKKOS_FUNCTION void join(T &a, const T &b) const { call_join<Tag>(0, body, a, b); }
    KOKKOS_FUNCTION void final(T &a) const { call_final<Tag>(0, body, a); }
};

template <class Tag = void, class Target, class Body>
auto as_reducer(Target &target, const Body &body) {
    static_assert(!std::is_array_v<Target> && !std::is_pointer_v<Target>,
                  "a reduction into an array " KOKKOS_IMPL_LACKS);
    if constexpr (has<reducer_of, Target>)
        return target;
    else if constexpr (has<memory_space_of, Target>)
        return Joiner<typename Target::value_type, Body, Tag>{target, body};
    else
        return Joiner<Target, Body, Tag>{target, body};
}

// Several results are reduced as one value that holds the first, and then the rest.
template <class First, class Rest> struct Both {
    First first;
    Rest rest;
};
template <class First, class Rest> struct BothReducers {
    using value_type = Both<typename First::value_type, typename Rest::value_type>;
    using reducer = BothReducers;
    First first;
    Rest rest;
    KOKKOS_FUNCTION void final(value_type &) const {}
    KOKKOS_FUNCTION void init(value_type &a) const { first.init(a.first), rest.init(a.rest); }
    KOKKOS_FUNCTION void join(value_type &a, const value_type &b) const {
        first.join(a.first, b.first), rest.join(a.rest, b.rest);
    }
    void deliver(const value_type &value) const {
        first.deliver(value.first), rest.deliver(value.rest);
    }
};

struct PlainSum {};
template <class First, class... Rest> auto combine(First &first, Rest &...rest) {
    auto reducer = as_reducer(first, PlainSum());
    if constexpr (sizeof...(Rest) == 0)
        return reducer;
    else
        return BothReducers<decltype(reducer), decltype(combine(rest...))>{reducer,
                                                                           combine(rest...)};
}

// Wraps a body, and hands it the parts of such a value as separate arguments.
template <class Body> struct Spread {
    Body body;
    template <class... Arguments> KOKKOS_FUNCTION void operator()(Arguments &&...arguments) const {
        rotate<sizeof...(Arguments)>(arguments...);
    }

    // Moves each argument from the front to the back, taking a Both apart on the way.
    template <int left, class First, class... Rest>
    KOKKOS_FUNCTION void rotate(First &first, Rest &...rest) const {
        if constexpr (left == 0)
            body(first, rest...);
        else
            rotate<left - 1>(rest..., first);
    }
    template <int left, class A, class B, class... Rest>
    KOKKOS_FUNCTION void rotate(Both<A, B> &both, Rest &...rest) const {
        rotate<left>(both.rest, rest..., both.first);
    }
};

// Shared memory cannot run constructors, so a type that has one is kept as bytes.
template <class T> struct alignas(T) Bytes {
    char bytes[sizeof(T)];
};
template <class T> using Shareable = std::conditional_t<std::is_trivial_v<T>, T, Bytes<T>>;

} // namespace Impl

template <class Policy, class Body, class Reducer, class T>
__global__ void parallel_reduce_kernel(Policy policy, Body body, Reducer reducer,
                                       T *block_results) {
    __shared__ Impl::Shareable<T> partial[Impl::BLOCK_SIZE];
    T *values = (T *)partial, mine;
    reducer.init(mine);
    int64_t n = Impl::thread_number(), second = n + (int64_t)gridDim.x * Impl::BLOCK_SIZE;
    if (n < policy.count()) policy.run(body, n, mine);
    if (second < policy.count()) policy.run(body, second, mine);
    values[threadIdx.x] = mine;
    for (unsigned half = Impl::BLOCK_SIZE / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) reducer.join(values[threadIdx.x], values[threadIdx.x + half]);
    }
    if (threadIdx.x == 0) block_results[blockIdx.x] = values[0];
}

template <class Reducer, class T>
__global__ void join_blocks_kernel(Reducer reducer, const T *block_results, unsigned blocks) {
    T total;
    reducer.init(total);
    for (unsigned block = 0; block < blocks; block++) reducer.join(total, block_results[block]);
    reducer.final(total);
    *reducer.destination = total;
}

namespace Impl {

// In a range of more than a block, a thread takes two indices. So, as in the real Kokkos, a body
// that assigns to its result instead of adding to it loses some.
inline unsigned reducing_blocks(int64_t count) { return (blocks_for(count) + 1) / 2; }

// False if the result goes to the host, which must then wait for it.
template <class Policy, class Body, class Reducer>
bool reduce_on_device(const Policy &policy, const Body &body, const Reducer &reducer) {
    using T = typename Reducer::value_type;
    if constexpr (std::is_base_of_v<Result<T>, Reducer>) {
        if (!reducer.is_on_device) return false;
        unsigned blocks = reducing_blocks(policy.count());
        T *results = nullptr;
        check(cudaMallocAsync((void **)&results, (blocks + 1) * sizeof(T), 0));
        if (blocks) parallel_reduce_kernel<<<blocks, BLOCK_SIZE>>>(policy, body, reducer, results);
        join_blocks_kernel<<<1, 1>>>(reducer, results, blocks);
        check(cudaFreeAsync(results, 0));
        return true;
    }
    return false;
}

} // namespace Impl

template <class Range, class Body, class Target, class = Impl::unless_label<Range>>
void parallel_reduce(const Range &range, const Body &body, Target &&target) {
    Impl::require_running("parallel_reduce is called");
    auto policy = Impl::as_policy<Body>(range);
    auto reducer = Impl::as_reducer<typename decltype(policy)::work_tag>(target, body);
    using T = typename decltype(reducer)::value_type;
    T total;
    reducer.init(total);
    if constexpr (decltype(policy)::on_host) {
        for (int64_t n = 0; n < policy.count(); n++) policy.run(body, n, total);
    } else if (Impl::reduce_on_device(policy, body, reducer)) {
        return;
    } else if (unsigned blocks = Impl::reducing_blocks(policy.count())) {
        View<T *> results(view_alloc(WithoutInitializing, "block results"), blocks);
        parallel_reduce_kernel<<<blocks, Impl::BLOCK_SIZE>>>(policy, body, reducer, results.data());
        auto on_host = create_mirror_view_and_copy(HostSpace(), results);
        for (unsigned block = 0; block < blocks; block++) reducer.join(total, on_host(block));
    }
    reducer.final(total);
    reducer.deliver(total);
}

template <class Range, class Body, class First, class Second, class... Rest,
          class = Impl::unless_label<Range>>
void parallel_reduce(const Range &range, const Body &body, First &&first, Second &&second,
                     Rest &&...rest) {
    parallel_reduce(range, Impl::Spread<Body>{body}, Impl::combine(first, second, rest...));
}

template <class Range, class Body, class... Targets>
void parallel_reduce(const std::string &, const Range &range, const Body &body,
                     Targets &&...targets) {
    parallel_reduce(range, body, targets...);
}

} // namespace Kokkos
