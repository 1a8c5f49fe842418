// Kokkos subset: mirrors and deep_copy, the only way that data moves between spaces.
#pragma once
#include "for.hpp"
#include "view.hpp"

namespace Kokkos {
namespace Impl {

template <class Mirror, class Source, size_t... d>
Mirror shaped_like(const Source &source, std::index_sequence<d...>) {
    Mirror mirror(source.label() + "_mirror", source.extents[d]...);
    // The mirror of a slice has no gaps, and its dimensions lie in the same order.
    if constexpr (std::is_same_v<typename Mirror::array_layout, LayoutStride>)
        for (int i = 0; i < Mirror::Rank; i++) {
            mirror.strides[i] = 1;
            for (int k = 0; k < Mirror::Rank; k++)
                if (source.strides[k] < source.strides[i]) mirror.strides[i] *= source.extents[k];
        }
    return mirror;
}

// The nth element of a View, counting with the first index fastest.
template <class V> KOKKOS_FUNCTION auto &element(const V &view, size_t n) {
    size_t offset = 0;
    for (int d = 0; d < V::Rank; d++) {
        offset += n % view.extents[d] * view.strides[d];
        n /= view.extents[d];
    }
    return view.pointer[offset];
}

template <class To, class From> struct Copy {
    To to;
    From from;
    KOKKOS_FUNCTION void operator()(int64_t n) const { element(to, n) = element(from, n); }
};

template <class To> struct Fill {
    To to;
    typename To::value_type value;
    KOKKOS_FUNCTION void operator()(int64_t n) const { element(to, n) = value; }
};

// Copies the elements that both Views have.
template <class V> struct CopyOverlap {
    V to, from;
    KOKKOS_FUNCTION void operator()(int64_t n) const {
        size_t offset = 0, rest = n;
        for (int d = 0; d < V::Rank; rest /= from.extents[d++]) {
            if (rest % from.extents[d] >= to.extents[d]) return;
            offset += rest % from.extents[d] * to.strides[d];
        }
        to.pointer[offset] = element(from, n);
    }
};

template <class V, class Space>
constexpr bool lives_in = std::is_same_v<typename V::memory_space, Space>;

} // namespace Impl

template <class Space, class... Traits>
auto create_mirror(const Space &, const View<Traits...> &source) {
    using Mirror = typename View<Traits...>::template mirror_in<typename Space::memory_space>;
    return Impl::shaped_like<Mirror>(source, std::make_index_sequence<Mirror::Rank>());
}

// Unlike create_mirror, this gives the View itself if it is already in the right space.
template <class Space, class... Traits>
auto create_mirror_view(const Space &space, const View<Traits...> &source) {
    using Source = View<Traits...>;
    if constexpr (Impl::lives_in<Source, typename Space::memory_space> &&
                  !std::is_const_v<typename Source::value_type>)
        return source;
    else
        return create_mirror(space, source);
}

template <class... Traits> auto create_mirror(const View<Traits...> &source) {
    return create_mirror(typename View<Traits...>::HostMirror::memory_space(), source);
}
template <class... Traits> auto create_mirror_view(const View<Traits...> &source) {
    return create_mirror_view(typename View<Traits...>::HostMirror::memory_space(), source);
}

// With an execution space as its first argument, deep_copy waits for nothing.
template <class... ToTraits, class... FromTraits>
void deep_copy(const Cuda &, const View<ToTraits...> &to, const View<FromTraits...> &from) {
    using To = View<ToTraits...>;
    using From = View<FromTraits...>;
    static_assert((int)To::Rank == (int)From::Rank, "deep_copy needs Views of the same rank");
    static_assert(std::is_same_v<typename To::value_type, typename From::non_const_value_type>,
                  "deep_copy needs Views of the same type, and must be able to write the first");
    std::string what = "deep_copy from \"" + from.label() + "\" to \"" + to.label() + "\"";
    bool same_layout = to.span_is_contiguous() && from.span_is_contiguous();
    for (int d = 0; d < To::Rank; d++) {
        if (to.extents[d] != from.extents[d]) Impl::stop(what + ": their extents differ");
        same_layout &= to.strides[d] == from.strides[d] || to.extents[d] == 1;
    }
    if (to.size() == 0 || (same_layout && to.data() == from.data())) return;

    constexpr bool on_host = Impl::lives_in<To, HostSpace> || Impl::lives_in<From, HostSpace>;
    constexpr bool on_device = Impl::lives_in<To, CudaSpace> || Impl::lives_in<From, CudaSpace>;
    if (same_layout)
        Impl::check(cudaMemcpyAsync(to.data(), from.data(), to.size() * sizeof *to.data(),
                                    cudaMemcpyDefault, 0));
    else if constexpr (on_host && on_device)
        Impl::stop(what + ": between host and device the layouts must match; use a mirror");
    else
        parallel_for(RangePolicy<std::conditional_t<on_host, Serial, Cuda>>(0, to.size()),
                     Impl::Copy<To, From>{to, from});
}

template <class... Traits>
void deep_copy(const Cuda &, const View<Traits...> &to,
               const typename View<Traits...>::value_type &value) {
    using To = View<Traits...>;
    parallel_for(RangePolicy<typename To::execution_space>(0, to.size()),
                 Impl::Fill<To>{to, value});
}

template <class... Traits>
void deep_copy(const Cuda &space, typename View<Traits...>::non_const_value_type &value,
               const View<Traits...> &from) {
    deep_copy(space, View<std::remove_reference_t<decltype(value)>, HostSpace>(&value), from);
}

template <class To, class From> void deep_copy(To &&to, const From &from) {
    fence();
    deep_copy(Cuda(), to, from);
    fence();
}

template <class Space, class... Traits>
auto create_mirror_view_and_copy(const Space &space, const View<Traits...> &source) {
    auto mirror = create_mirror_view(space, source);
    deep_copy(mirror, source);
    return mirror;
}

template <class... Traits, class... Sizes> void realloc(View<Traits...> &view, Sizes... sizes) {
    view = View<Traits...>(view.label(), sizes...);
}

template <class... Traits, class... Sizes> void resize(View<Traits...> &view, Sizes... sizes) {
    using V = View<Traits...>;
    int d = 0;
    if (view.data() && ((view.extents[d++] == (size_t)sizes) && ...)) return;
    V old = view;
    Kokkos::realloc(view, sizes...);
    parallel_for(RangePolicy<typename V::execution_space>(0, old.size()),
                 Impl::CopyOverlap<V>{view, old});
    fence();
}

template <class Space = CudaSpace> void *kokkos_malloc(const std::string &label, size_t size) {
    Impl::Allocation *allocation =
        Impl::allocate<typename Space::memory_space>({label, false}, size);
    void *bytes = allocation->bytes;
    delete allocation;
    return bytes;
}
template <class Space = CudaSpace> void *kokkos_malloc(size_t size) {
    return kokkos_malloc<Space>("no-label", size);
}
template <class Space = CudaSpace> void kokkos_free(void *bytes) {
    if (std::is_same_v<typename Space::memory_space, HostSpace>)
        std::free(bytes);
    else
        Impl::check(cudaFree(bytes));
}

} // namespace Kokkos
