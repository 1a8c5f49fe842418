// Kokkos subset: ranges of indices, and parallel_for, which gives each index a thread.
#pragma once
#include "core.hpp"

#include <utility>

namespace Kokkos {

// These change only the speed.
template <class T> struct IndexType {};
template <class T> struct Schedule {};
struct Static {};
struct Dynamic {};
enum class Iterate { Default, Left, Right };

template <unsigned count, Iterate = Iterate::Default, Iterate = Iterate::Default> struct Rank {
    using dimensions = std::integral_constant<unsigned, count>;
};

namespace Impl {

constexpr int BLOCK_SIZE = 256;

inline unsigned blocks_for(int64_t count) {
    return (unsigned)((count + BLOCK_SIZE - 1) / BLOCK_SIZE);
}
__device__ inline int64_t thread_number() { return (int64_t)blockIdx.x * BLOCK_SIZE + threadIdx.x; }

template <class T> using dimensions_of = typename T::dimensions;
// A property that is an empty class with no meaning to us is a tag: it chooses an operator().
template <class T>
using tag_of =
    std::enable_if_t<std::is_empty_v<T> && std::is_void_v<find<void, execution_space_of, T>> &&
                         std::is_void_v<find<void, dimensions_of, T>>,
                     T>;
template <class T> struct Untagged {
    using type = T;
};
template <class T> struct Untagged<IndexType<T>> {
    using type = void;
};
template <class T> struct Untagged<Schedule<T>> {
    using type = void;
};

template <class... Properties> struct Policy {
    using execution_space = find<Cuda, execution_space_of, Properties...>;
    using work_tag = find<void, tag_of, typename Untagged<Properties>::type...>;
    static constexpr bool on_host = std::is_same_v<execution_space, Serial>;

    template <class Body, class... Arguments>
    static KOKKOS_FUNCTION void call(const Body &body, Arguments &&...arguments) {
        if constexpr (std::is_void_v<work_tag>)
            body(static_cast<Arguments &&>(arguments)...);
        else
            body(work_tag(), static_cast<Arguments &&>(arguments)...);
    }
};

// Lets a list in braces mix int and size_t.
struct Bound {
    int64_t value;
    template <class T> Bound(T given) : value((int64_t)given) {}
};

} // namespace Impl

// A policy has count() iterations, and run() calls the body for one of them.
template <class... Properties> class RangePolicy : public Impl::Policy<Properties...> {
    int64_t first, last;

  public:
    using member_type = int64_t;
    RangePolicy(int64_t begin, int64_t end) : first(begin), last(end) {
        if (end < begin) Impl::stop("a RangePolicy ends before it begins");
    }
    RangePolicy(typename RangePolicy::execution_space, int64_t begin, int64_t end)
        : RangePolicy(begin, end) {}
    KOKKOS_FUNCTION int64_t begin() const { return first; }
    KOKKOS_FUNCTION int64_t end() const { return last; }
    KOKKOS_FUNCTION int64_t count() const { return last - first; }
    template <class Body, class... Rest>
    KOKKOS_FUNCTION void run(const Body &body, int64_t n, Rest &&...rest) const {
        this->call(body, first + n, rest...);
    }
};

template <class... Properties> class MDRangePolicy : public Impl::Policy<Properties...> {
    static constexpr int rank = Impl::find<void, Impl::dimensions_of, Properties...>::value;
    int64_t firsts[rank], extents[rank], total = 1;

    template <class Body, size_t... d, class... Rest>
    KOKKOS_FUNCTION void run_at(const Body &body, int64_t n, std::index_sequence<d...>,
                                Rest &...rest) const {
        // The index that moves fastest is the contiguous one of that side's default layout.
        int64_t indices[rank];
        if constexpr (MDRangePolicy::on_host)
            ((indices[rank - 1 - d] = n % extents[rank - 1 - d], n /= extents[rank - 1 - d]), ...);
        else
            ((indices[d] = n % extents[d], n /= extents[d]), ...);
        this->call(body, (firsts[d] + indices[d])..., rest...);
    }

  public:
    MDRangePolicy(const Impl::Bound (&begin)[rank], const Impl::Bound (&end)[rank]) {
        for (int d = 0; d < rank; d++) {
            firsts[d] = begin[d].value;
            extents[d] = end[d].value - begin[d].value;
            if (extents[d] < 0) Impl::stop("an MDRangePolicy ends before it begins");
            total *= extents[d];
        }
    }
    // Tile sizes change only the speed.
    MDRangePolicy(const Impl::Bound (&begin)[rank], const Impl::Bound (&end)[rank],
                  const Impl::Bound (&)[rank])
        : MDRangePolicy(begin, end) {}
    KOKKOS_FUNCTION int64_t count() const { return total; }
    template <class Body, class... Rest>
    KOKKOS_FUNCTION void run(const Body &body, int64_t n, Rest &&...rest) const {
        run_at(body, n, std::make_index_sequence<rank>(), rest...);
    }
};

namespace Impl {

// A plain number n stands for the range from 0 to n, in the space that the body names, if any.
template <class Body, class Given> auto as_policy(const Given &given) {
    if constexpr (std::is_class_v<Given>)
        return given;
    else
        return RangePolicy<find<Cuda, execution_space_of, Body>>(0, given);
}

template <class T> using unless_label = std::enable_if_t<!std::is_convertible_v<T, std::string>>;

} // namespace Impl

template <class Policy, class Body> __global__ void parallel_for_kernel(Policy policy, Body body) {
    int64_t n = Impl::thread_number();
    if (n < policy.count()) policy.run(body, n);
}

template <class Range, class Body> void parallel_for(const Range &range, const Body &body) {
    Impl::require_running("parallel_for is called");
    auto policy = Impl::as_policy<Body>(range);
    if constexpr (decltype(policy)::on_host) {
        for (int64_t n = 0; n < policy.count(); n++) policy.run(body, n);
    } else if (policy.count() > 0) {
        parallel_for_kernel<<<Impl::blocks_for(policy.count()), Impl::BLOCK_SIZE>>>(policy, body);
        Impl::check(cudaGetLastError());
    }
}

template <class Range, class Body>
void parallel_for(const std::string &, const Range &range, const Body &body) {
    parallel_for(range, body);
}

} // namespace Kokkos
