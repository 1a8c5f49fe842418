// Adds two vectors with RAJA. The memory is ours to manage, and the policy picks the launch.
#include <RAJA/RAJA.hpp>
#include <cstdio>

using Policy = RAJA::cuda_exec<4>;

int main() {
    constexpr int n = 10;
    int *a, *b, *c;
    cudaMallocManaged(&a, n * sizeof(int));
    cudaMallocManaged(&b, n * sizeof(int));
    cudaMallocManaged(&c, n * sizeof(int));
    for (int i = 0; i < n; i++) {
        a[i] = i;
        b[i] = 10 * i;
    }

    auto add = [=] RAJA_HOST_DEVICE(int i) { c[i] = a[i] + b[i]; };
    RAJA::forall<Policy>(RAJA::RangeSegment(0, n), add);

    printf("c:");
    for (int i = 0; i < n; i++) printf(" %d", c[i]);
    printf("\n");

    cudaFree(a);
    cudaFree(b);
    cudaFree(c);
    return 0;
}
