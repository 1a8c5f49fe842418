// Files keep their static names apart and share the rest.
// run: parts/other.cpp parts/plain.c -Iparts/include
#include "shared.cuh"

static __device__ int hidden = 1;
static __global__ void same_name() { printf("first %d %d\n", hidden, twice(counter++)); }

int main() {
    int value = 2;
    cudaMemcpyToSymbol(hidden, &value, sizeof value);
    same_name<<<1, 1>>>(); // output: first 2 20
    launch_other();        // output: second 200 11
    // output: template 4
    exported<<<1, 1>>>(); // output: exported 12
    in_both<4><<<1, 1>>>(); // output: template 4
    cudaMemcpyFromSymbol(&value, counter, sizeof value);
    printf("%d %d\n", value, from_c()); // output: 12 5
}
