// Calls of every kind: recursive, mutual, through pointers, virtual, and with structs.
// schedules: all
#include <stdio.h>

struct Big {
    int cells[80];
    double scale;
};
struct Range {
    long long low, high;
};

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ bool is_odd(unsigned n);
__device__ bool is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
__device__ bool is_odd(unsigned n) { return n != 0 && is_even(n - 1); }

// Each call reaches into the array of the one above it.
__device__ int chain(int depth, int *above) {
    int mine[3] = {depth, depth * 2, above[depth % 3]};
    above[0] += 1;
    return depth ? chain(depth - 1, mine) + mine[0] + mine[2] : mine[2];
}

__device__ Range widen(Range range, int times) {
    range.low -= times;
    range.high += 1LL << 33;
    return times ? widen(range, times - 1) : range;
}

__device__ int twice(int x) { return 2 * x; }
__device__ int square(int x) { return x * x; }
__device__ int (*operations[])(int) = {twice, square, fibonacci};
__device__ int apply(int (*operation)(int), int x) { return operation(x) + x; }
__device__ int apply_twice(int x) { return apply(twice, x + 1); }

struct Shape {
    int size;
    __device__ Shape(int size) : size(size) {}
    __device__ virtual int area() const = 0;
};
struct Square : Shape {
    using Shape::Shape;
    __device__ int area() const override { return size * size; }
};
struct Triangle : Shape {
    using Shape::Shape;
    __device__ int area() const override { return size * size / 2; }
};

__device__ int spoil(Big big, int i) { return big.cells[i] += 1000; }

template <typename Body> __device__ void repeat(int count, Body body) {
    for (int i = 0; i < count; i++) body(i);
}

__global__ void calls(long long *out, Big big, Range range, bool flag, char letter) {
    int t = threadIdx.x, top[3] = {t, 5, 9};
    long long *row = out + t * 8;
    row[0] = fibonacci(t + 5) + is_even(t * 3);
    row[1] = chain(t + 1, top);
    row[1] = row[1] * 100 + top[0];
    range = widen(range, t);
    row[2] = range.high - range.low;
    row[3] = operations[t % 3](t + 4) * 1000 + apply(apply_twice, t);
    Square a(t + 2);
    Triangle b(t + 2);
    const Shape *shape = t % 2 ? (const Shape *)&a : &b;
    row[4] = shape->area();
    big.cells[t] += 1;
    row[5] = spoil(big, t) + big.cells[t] + big.cells[t + 1] * big.scale;
    int sum = 0;
    repeat(t, [&](int i) { repeat(i, [&, i](int j) { sum += i * j; }); });
    row[6] = sum;
    row[7] = flag ? letter + t : 0;
}

int main() {
    Big big = {{}, 2.5};
    for (int i = 0; i < 80; i++) big.cells[i] = i * i;
    long long *out;
    cudaMallocManaged(&out, 6 * 8 * sizeof *out);
    calls<<<1, 6>>>(out, big, {-3, 4}, true, 'a');
    cudaDeviceSynchronize();
    for (int i = 0; i < 6 * 8; i++) printf("%lld%c", out[i], i % 8 == 7 ? '\n' : ' ');
}
