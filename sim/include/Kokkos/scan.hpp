// Kokkos subset: parallel_scan. One launch sums each block, the host scans those sums, and a second
// launch gives every index what lies before it. That is why the body is called more than once, and
// must write its results only when `final` is true.
#pragma once
#include "reduce.hpp"

namespace Kokkos {

template <bool final, class Policy, class Body, class Reducer, class T>
__global__ void parallel_scan_kernel(Policy policy, Body body, Reducer reducer, T *block_sums) {
    __shared__ Impl::Shareable<T> partial[Impl::BLOCK_SIZE];
    T *sums = (T *)partial, mine;
    reducer.init(mine);
    int64_t n = Impl::thread_number();
    unsigned t = threadIdx.x;
    if (n < policy.count()) policy.run(body, n, mine, false);
    sums[t] = mine;
    __syncthreads();
    for (unsigned offset = 1; offset < Impl::BLOCK_SIZE; offset *= 2) {
        if (t >= offset) {
            mine = sums[t - offset];
            reducer.join(mine, sums[t]);
        }
        __syncthreads();
        sums[t] = mine;
        __syncthreads();
    }
    if constexpr (final) {
        T before = block_sums[blockIdx.x];
        if (t > 0) reducer.join(before, sums[t - 1]);
        if (n < policy.count()) policy.run(body, n, before, true);
    } else if (t == Impl::BLOCK_SIZE - 1) {
        block_sums[blockIdx.x] = mine;
    }
}

template <class Range, class Body, class Target, class = Impl::unless_label<Range>>
void parallel_scan(const Range &range, const Body &body, Target &&target) {
    Impl::require_running("parallel_scan is called");
    auto policy = Impl::as_policy<Body>(range);
    auto reducer = Impl::as_reducer<typename decltype(policy)::work_tag>(target, body);
    using T = typename decltype(reducer)::value_type;
    T total;
    reducer.init(total);
    if constexpr (decltype(policy)::on_host) {
        for (int64_t n = 0; n < policy.count(); n++) policy.run(body, n, total, true);
    } else if (unsigned blocks = Impl::blocks_for(policy.count())) {
        View<T *> sums(view_alloc(WithoutInitializing, "block sums"), blocks);
        parallel_scan_kernel<false>
            <<<blocks, Impl::BLOCK_SIZE>>>(policy, body, reducer, sums.data());
        auto on_host = create_mirror_view_and_copy(HostSpace(), sums);
        for (unsigned block = 0; block < blocks; block++) {
            T own = on_host(block);
            on_host(block) = total;
            reducer.join(total, own);
        }
        deep_copy(sums, on_host);
        parallel_scan_kernel<true>
            <<<blocks, Impl::BLOCK_SIZE>>>(policy, body, reducer, sums.data());
        fence();
    }
    reducer.deliver(total);
}

namespace Impl {

// With no total asked for, the type of the sum is that of the body's second parameter.
template <class Body, class Index, class T> T scanned_type(void (Body::*)(Index, T &, bool) const);

} // namespace Impl

template <class Range, class Body> void parallel_scan(const Range &range, const Body &body) {
    decltype(Impl::scanned_type(&Body::operator())) unused;
    parallel_scan(range, body, unused);
}

template <class Range, class Body, class... Total>
void parallel_scan(const std::string &, const Range &range, const Body &body, Total &&...total) {
    parallel_scan(range, body, total...);
}

} // namespace Kokkos
