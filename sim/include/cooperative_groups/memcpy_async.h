// The members share a copy. It is done at once, but reading another member's part of it before
// wait() is still a race.
#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {

template <class Group, class T>
WARPSTEP_DEVICE void memcpy_async(const Group &group, T *to, const __warpstep::same<T> *from,
                                  size_t bytes) {
    size_t whole = bytes / sizeof(T);
    for (size_t i = group.thread_rank(); i < whole; i += group.size()) to[i] = from[i];
    for (size_t i = whole * sizeof(T) + group.thread_rank(); i < bytes; i += group.size())
        ((char *)to)[i] = ((const char *)from)[i];
}

template <class Group>
WARPSTEP_DEVICE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
    memcpy_async<Group, char>(group, (char *)to, (const char *)from, bytes);
}

// Here the sizes count elements, and the smaller is copied.
template <class Group, class T>
WARPSTEP_DEVICE void memcpy_async(const Group &group, T *to, size_t room, const T *from,
                                  size_t count) {
    memcpy_async(group, to, from, min(room, count) * sizeof(T));
}

template <class Group> WARPSTEP_DEVICE void wait(const Group &group) { group.sync(); }
template <unsigned, class Group> WARPSTEP_DEVICE void wait_prior(const Group &group) {
    group.sync();
}

} // namespace cooperative_groups
