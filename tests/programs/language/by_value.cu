// A struct that is passed by value arrives whole, however the function is inlined.
// output: 23 23 23 23 23 | 11 11
// output: 703710 4886718345 9
struct Pair { int tens, ones; };
struct Digits { int at[5]; };
// Runs of bit-fields that take three bytes and five.
struct __attribute__((packed)) Odd { unsigned narrow : 20; char between; unsigned long long wide : 36; };
__device__ Odd odd[2];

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
    odd[0].between = 9;
    odd[0].narrow = 0xabcde;
    odd[0].wide = 0x123456789;
    odd[1] = odd[0];
    printf("%d %llu %d\n", odd[1].narrow, (unsigned long long)odd[1].wide, odd[1].between);
}

int main() {
    kernel<<<1, 1>>>({2, 3});
    cudaDeviceSynchronize();
}
