// Kokkos subset: View, a pointer with a shape and a count of its owners.
#pragma once
#include "core.hpp"

#include <cassert>
#include <utility>

namespace Kokkos {

enum MemoryTraitsFlags { Unmanaged = 1, RandomAccess = 2, Atomic = 4, Restrict = 8, Aligned = 16 };
template <unsigned flags> struct MemoryTraits {
    static constexpr bool is_atomic = flags & Atomic;
};
using MemoryUnmanaged = MemoryTraits<Unmanaged>;

inline constexpr struct WithoutInitializing_t {
} WithoutInitializing;

struct ViewAllocation {
    std::string label;
    bool zeroed = true;
    ViewAllocation(std::string name, bool zero = true) : label(name), zeroed(zero) {}
    ViewAllocation(const char *name) : label(name) {}
};
inline ViewAllocation view_alloc(std::string label) { return label; }
inline ViewAllocation view_alloc(WithoutInitializing_t, std::string label) {
    return {label, false};
}
inline ViewAllocation view_alloc(std::string label, WithoutInitializing_t) {
    return {label, false};
}
inline ViewAllocation ViewAllocateWithoutInitializing(std::string label) { return {label, false}; }

namespace Impl {

// `double **[3]` has two extents that are given at run time, and then one that is 3.
template <class T> struct Shape {
    using value = T;
    static constexpr int rank = 0;
};
template <class T> struct Shape<T *> : Shape<T> {
    static constexpr int rank = Shape<T>::rank + 1;
};
template <class T, size_t size> struct Shape<T[size]> : Shape<T *> {};

template <class T> void fixed_extents(size_t *extents) {
    if constexpr (std::is_array_v<T>) {
        *extents = std::extent_v<T>;
        fixed_extents<std::remove_extent_t<T>>(extents + 1);
    }
}

template <class T, int rank> struct WithRank : WithRank<T *, rank - 1> {};
template <class T> struct WithRank<T, 0> {
    using type = T;
};

template <class Property> using atomic_traits = std::enable_if_t<Property::is_atomic, Property>;

// Lives on the host. A kernel's copies of a View do not count as owners.
struct Allocation {
    std::string label;
    void *bytes;
    bool on_host;
    int owners;
};

template <class Space> Allocation *allocate(const ViewAllocation &request, size_t size) {
    require_running("View \"" + request.label + "\" is made");
    constexpr bool on_host = std::is_same_v<Space, HostSpace>;
    void *bytes = nullptr;
    if (on_host && !(bytes = std::calloc(size, 1))) check(cudaErrorMemoryAllocation);
    if (std::is_same_v<Space, CudaSpace>) check(cudaMalloc(&bytes, size));
    if (std::is_same_v<Space, CudaUVMSpace> && size) check(cudaMallocManaged(&bytes, size));
    if (!on_host && size && request.zeroed) {
        check(cudaMemset(bytes, 0, size));
        fence();
    }
    return new Allocation{request.label, bytes, on_host, 1};
}

KOKKOS_INLINE_FUNCTION void add_owners(Allocation *allocation, int change) {
#ifndef KOKKOS_IMPL_ON_DEVICE
    if (!allocation || (allocation->owners += change) > 0) return;
    require_running("View \"" + allocation->label + "\" is freed");
    if (allocation->on_host)
        std::free(allocation->bytes);
    else
        check(cudaFree(allocation->bytes));
    delete allocation;
#endif
}

class Owner {
  public:
    Allocation *allocation = nullptr;
    KOKKOS_FUNCTION Owner() {}
    KOKKOS_FUNCTION Owner(const Owner &other) : allocation(other.allocation) {
        add_owners(allocation, 1);
    }
    KOKKOS_FUNCTION ~Owner() { add_owners(allocation, -1); }
    KOKKOS_FUNCTION Owner &operator=(const Owner &other) {
        add_owners(other.allocation, 1);
        add_owners(allocation, -1);
        allocation = other.allocation;
        return *this;
    }
};

} // namespace Impl

template <class DataType, class... Properties> class View {
  public:
    using value_type = typename Impl::Shape<DataType>::value;
    using non_const_value_type = std::remove_const_t<value_type>;
    using size_type = size_t;
    using memory_space = Impl::find<CudaSpace, Impl::memory_space_of, Properties...>;
    using execution_space = typename memory_space::execution_space;
    using array_layout =
        Impl::find<typename execution_space::array_layout, Impl::layout_of, Properties...>;
    enum { Rank = Impl::Shape<DataType>::rank };
    static constexpr std::integral_constant<size_t, Rank> rank{};

    template <class Space>
    using mirror_in =
        View<typename Impl::WithRank<non_const_value_type, Rank>::type, array_layout, Space>;
    using HostMirror = mirror_in<
        std::conditional_t<std::is_same_v<memory_space, CudaSpace>, HostSpace, memory_space>>;
    using host_mirror_type = HostMirror;

    static_assert(std::is_void_v<Impl::find<void, Impl::atomic_traits, Properties...>>,
                  "the Atomic memory trait " KOKKOS_IMPL_LACKS);

    value_type *pointer = nullptr;
    size_t extents[Rank ? Rank : 1] = {}, strides[Rank ? Rank : 1] = {};
    Impl::Owner owner;

    View() = default;

    template <class... Sizes> explicit View(const ViewAllocation &request, Sizes... sizes) {
        lay_out(sizes...);
        owner.allocation = Impl::allocate<memory_space>(request, size() * sizeof(value_type));
        pointer = (value_type *)owner.allocation->bytes;
    }

    // Wraps memory that someone else owns.
    template <class... Sizes> explicit View(value_type *memory, Sizes... sizes) : pointer(memory) {
        lay_out(sizes...);
    }

    template <class OtherType, class... Others>
    KOKKOS_FUNCTION View(const View<OtherType, Others...> &other)
        : pointer(other.pointer), owner(other.owner) {
        using Other = View<OtherType, Others...>;
        static_assert((int)Other::Rank == Rank, "these Views differ in rank");
        static_assert(std::is_same_v<typename Other::memory_space, memory_space> ||
                          std::is_same_v<typename Other::memory_space, CudaUVMSpace>,
                      "these Views are in different memory spaces: use deep_copy");
        using OtherLayout = typename Other::array_layout;
        constexpr bool is_strided = std::is_same_v<array_layout, LayoutStride>;
        static_assert(Rank < 2 || is_strided || std::is_same_v<OtherLayout, array_layout> ||
                          std::is_same_v<OtherLayout, LayoutStride>,
                      "these Views differ in layout: use deep_copy");
        for (int d = 0; d < Rank; d++) extents[d] = other.extents[d], strides[d] = other.strides[d];
        constexpr int fastest = std::is_same_v<array_layout, LayoutRight> && Rank ? Rank - 1 : 0;
        assert((is_strided || extents[fastest] < 2 || strides[fastest] == 1) &&
               "this slice can only be assigned to a View with LayoutStride");
    }

    template <class... Indices> KOKKOS_FUNCTION value_type &operator()(Indices... indices) const {
        static_assert(sizeof...(Indices) == Rank, "a View takes one index for each dimension");
        return at(std::make_index_sequence<Rank>(), indices...);
    }
    template <class Index> KOKKOS_FUNCTION value_type &operator[](Index i) const {
        return (*this)(i);
    }

    KOKKOS_FUNCTION value_type *data() const { return pointer; }
    KOKKOS_FUNCTION bool is_allocated() const { return pointer; }
    KOKKOS_FUNCTION size_t extent(int d) const { return d < Rank ? extents[d] : 1; }
    KOKKOS_FUNCTION int extent_int(int d) const { return (int)extent(d); }
    KOKKOS_FUNCTION size_t stride(int d) const { return strides[d]; }
    KOKKOS_FUNCTION size_t size() const {
        size_t count = 1;
        for (int d = 0; d < Rank; d++) count *= extents[d];
        return count;
    }
    KOKKOS_FUNCTION size_t span() const {
        size_t last = 0;
        for (int d = 0; d < Rank; d++) last += (extents[d] - 1) * strides[d];
        return size() ? last + 1 : 0;
    }
    KOKKOS_FUNCTION bool span_is_contiguous() const { return span() == size(); }
    std::string label() const { return owner.allocation ? owner.allocation->label : ""; }
    int use_count() const { return owner.allocation ? owner.allocation->owners : 0; }

  private:
    template <size_t... d, class... Indices>
    KOKKOS_FUNCTION value_type &at(std::index_sequence<d...>, Indices... indices) const {
        return pointer[(ptrdiff_t)(0 + ... + (indices * strides[d]))];
    }

    template <class... Sizes> void lay_out(Sizes... sizes) {
        static_assert(sizeof...(Sizes) <= Rank, "more extents than the View has dimensions");
        static_assert(sizeof...(Sizes) + std::rank_v<DataType> >= Rank,
                      "a View needs an extent for each * in its type");
        int given = 0;
        ((extents[given++] = (size_t)sizes), ...);
        Impl::fixed_extents<DataType>(extents + Rank - std::rank_v<DataType>);
        size_t step = 1;
        for (int i = 0; i < Rank; i++) {
            int d = std::is_same_v<array_layout, LayoutRight> ? Rank - 1 - i : i;
            strides[d] = step;
            step *= extents[d];
        }
    }
};

template <class First, class Second> struct pair {
    First first;
    Second second;
    pair() = default;
    KOKKOS_FUNCTION pair(First a, Second b) : first(a), second(b) {}
};
template <class First, class Second>
KOKKOS_FUNCTION pair<First, Second> make_pair(First a, Second b) {
    return {a, b};
}

struct ALL_t {
    KOKKOS_FUNCTION constexpr ALL_t operator()() const { return {}; }
};
constexpr ALL_t ALL;

namespace Impl {

template <class Part, class Slice>
KOKKOS_FUNCTION void cut(Part &part, int &kept, size_t extent, size_t stride, Slice slice) {
    if constexpr (std::is_integral_v<Slice>) {
        part.pointer += slice * stride;
    } else {
        if constexpr (!std::is_same_v<Slice, ALL_t>) {
            part.pointer += slice.first * stride;
            extent = slice.second - slice.first;
        }
        part.extents[kept] = extent;
        part.strides[kept++] = stride;
    }
}

} // namespace Impl

// Each slice is an index, which drops its dimension; a pair of first and end; or ALL.
template <class Source, class... Slices>
KOKKOS_FUNCTION auto subview(const Source &source, Slices... slices) {
    static_assert(sizeof...(Slices) == Source::Rank, "subview takes one slice for each dimension");
    constexpr int rank = (0 + ... + !std::is_integral_v<Slices>);
    View<typename Impl::WithRank<typename Source::value_type, rank>::type, LayoutStride,
         typename Source::memory_space>
        part;
    part.pointer = source.pointer;
    part.owner = source.owner;
    int d = 0, kept = 0;
    ((Impl::cut(part, kept, source.extents[d], source.strides[d], slices), d++), ...);
    return part;
}

} // namespace Kokkos
