// The members of a group share a copy, and wait() for it together. As on a GPU, only a copy of
// whole words from global to shared memory is asynchronous.
#pragma once
#include "../cooperative_groups.h"
#include "../cuda_pipeline.h"

namespace cooperative_groups {

template <size_t piece, class Group>
WARPSTEP_DEVICE void __copy_in_pieces(const Group &group, char *to, const char *from,
                                      size_t bytes) {
    for (size_t i = group.thread_rank() * piece; i < bytes; i += group.size() * piece)
        if constexpr (piece == 1)
            to[i] = from[i];
        else
            __pipeline_memcpy_async(to + i, from + i, piece);
}

// `Size` is a number of bytes, or a cuda::aligned_size_t.
template <class Group, class Size>
WARPSTEP_DEVICE void memcpy_async(const Group &group, void *to, const void *from,
                                  const Size &size) {
    size_t bytes = size, low_bits = (size_t)to | (size_t)from | bytes;
    if (!__isShared(to) || !__isGlobal(from) || low_bits % 4)
        __copy_in_pieces<1>(group, (char *)to, (const char *)from, bytes);
    else if (low_bits % 16)
        __copy_in_pieces<4>(group, (char *)to, (const char *)from, bytes);
    else
        __copy_in_pieces<16>(group, (char *)to, (const char *)from, bytes);
    __pipeline_commit();
}

// Here the sizes count elements, and the smaller is copied.
template <class Group, class T, class Room, class Count>
WARPSTEP_DEVICE void memcpy_async(const Group &group, T *to, const Room &room, const T *from,
                                  const Count &count) {
    memcpy_async(group, to, from, min((size_t)room, (size_t)count) * sizeof(T));
}

template <unsigned spared, class Group> WARPSTEP_DEVICE void wait_prior(const Group &group) {
    __pipeline_wait_prior(spared);
    group.sync();
}
template <class Group> WARPSTEP_DEVICE void wait(const Group &group) { wait_prior<0>(group); }

} // namespace cooperative_groups
