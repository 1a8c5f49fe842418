// A struct that is passed by value arrives whole, however the function is inlined.
// output: 23 23 23 23 23 | 11 11
struct Pair { int tens, ones; };
struct Digits { int at[5]; };

__device__ __forceinline__ int forced(Pair pair) { return 10 * pair.tens + pair.ones; }
__device__ __noinline__ int apart(Pair pair) { return 10 * pair.tens + pair.ones; }
__device__ inline __attribute__((always_inline)) int nested(Pair pair) { return forced(pair); }
__device__ __forceinline__ int of_array(Digits digits) { return 10 * digits.at[0] + digits.at[4]; }
template <class T> __device__ __forceinline__ int of_vector(T v) { return 10 * v.x + v.y; }
__device__ __forceinline__ int changes_its_copy(Pair pair) { return pair.tens += 9; }

__global__ void kernel(Pair pair) {
    printf("%d %d %d %d %d | ", forced(pair), apart(pair), nested(pair), of_array({{2, 0, 0, 0, 3}}),
           of_vector(make_int2(2, 3)));
    int first = changes_its_copy(pair);
    printf("%d %d\n", first, changes_its_copy(pair));
}

int main() {
    kernel<<<1, 1>>>({2, 3});
    cudaDeviceSynchronize();
}
