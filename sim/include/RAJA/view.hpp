// RAJA subset: View, which indexes someone else's array by several indices, the last fastest.
#pragma once
#include "forall.hpp"

namespace RAJA {

// The third argument only tells the compiler which stride is 1.
template <size_t rank, class Index = Index_type, int = -1> struct Layout {
    Index sizes[rank];
    template <class... Sizes>
    RAJA_HOST_DEVICE constexpr Layout(Sizes... given) : sizes{(Index)given...} {
        static_assert(sizeof...(Sizes) == rank, "a Layout takes one size for each dimension");
    }
    template <class... Indices> RAJA_HOST_DEVICE Index operator()(Indices... indices) const {
        static_assert(sizeof...(Indices) == rank, "a View takes one index for each dimension");
        Index offset = 0, d = 0;
        // A size of 0 drops its dimension: any index there gives the same element.
        ((offset = sizes[d] ? offset * sizes[d] + indices : offset, d++), ...);
        return offset;
    }
};

template <class T, class Shape> struct View {
    T *data;
    Shape layout;
    template <class... Sizes>
    RAJA_HOST_DEVICE View(T *array, Sizes... sizes) : data(array), layout(sizes...) {}
    template <class... Indices> RAJA_HOST_DEVICE T &operator()(Indices... indices) const {
        return data[layout(indices...)];
    }
};

} // namespace RAJA
