// Full-size programs for bench/big_runs.sh, which also builds this file as plain C++.
// usage: big_runs.cu -- NAME
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#ifdef __CUDACC__
#define EACH [=] __device__(int i)
template <class Body> __global__ void each(int count, Body body) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) body(i);
}
template <class Body> void for_all(int count, Body body) {
    each<<<(count + 255) / 256, 256>>>(count, body);
}
#else
#define EACH [=](int i)
template <class Body> [[gnu::noinline]] void for_all(int count, Body body) {
    for (int i = 0; i < count; i++) body(i);
}
template <class T> void cudaMalloc(T **cells, size_t size) { *cells = (T *)new char[size]; }
#define cudaMemcpy(to, from, size, kind) memcpy(to, from, size)
#endif

constexpr int SIDE = 1024, CELLS = SIDE * SIDE;

template <class T> T *scattered(int count, unsigned below) {
    T *cells;
    cudaMalloc(&cells, count * sizeof(T));
    for_all(count, EACH { cells[i] = (i * 2654435761u >> 8) % below; });
    return cells;
}

template <class T> double total(const T *cells, int count) {
    std::vector<T> copy(count);
    cudaMemcpy(copy.data(), cells, count * sizeof(T), cudaMemcpyDeviceToHost);
    double sum = 0;
    for (int i = 0; i < count; i++) sum += copy[i] * (i % 5 + 1.0);
    return sum;
}

double life() {
    unsigned char *in = scattered<unsigned char>(CELLS, 2),
                  *out = scattered<unsigned char>(CELLS, 1);
    for (int step = 0; step < 100; step++, std::swap(in, out))
        for_all(
            CELLS, EACH {
                int alive = -in[i];
                for (int row = -SIDE; row <= SIDE; row += SIDE)
                    for (int column = -1; column <= 1; column++)
                        alive += in[(i + row + column) & (CELLS - 1)];
                out[i] = alive == 3 || (alive == 2 && in[i]);
            });
    return total(in, CELLS);
}

double mandelbrot() {
    int *rounds = scattered<int>(CELLS, 1);
    for_all(
        CELLS, EACH {
            double x = 3.0 * (i % SIDE) / SIDE - 2, y = 3.0 * (i / SIDE) / SIDE - 1.5, re = 0,
                   im = 0;
            int round = 0;
            for (double next; round < 2000 && re * re + im * im < 4; round++, re = next) {
                next = re * re - im * im + x;
                im = 2 * re * im + y;
            }
            rounds[i] = round;
        });
    return total(rounds, CELLS);
}

double bitonic() {
    const int count = 4 * CELLS;
    float *keys = scattered<float>(count, 1 << 20);
    for (int run = 2; run <= count; run *= 2)
        for (int gap = run / 2; gap; gap /= 2)
            for_all(
                count, EACH {
                    int other = i ^ gap;
                    if (other < i || (keys[i] > keys[other]) != !(i & run)) return;
                    float own = keys[i];
                    keys[i] = keys[other], keys[other] = own;
                });
    return total(keys, count);
}

double waves() {
    float *cells = scattered<float>(CELLS, 10);
    for (int step = 0; step < 80; step++)
        for_all(CELLS, EACH { cells[i] += sinf(cells[i]) * expf(-cells[i] / 8) / 64; });
    return total(cells, CELLS);
}

double host_product() {
    std::vector<float> a(CELLS, 1), b(CELLS, 2), c(CELLS);
    for (int row = 0; row < SIDE; row++)
        for (int k = 0; k < SIDE; k++)
            for (int column = 0; column < SIDE; column++)
                c[row * SIDE + column] += a[row * SIDE + k] * b[k * SIDE + column];
    return c[CELLS - 1] + total(scattered<int>(1, 1), 1);
}

int main(int count, char **arguments) {
    if (count < 2) return 0;
    std::string name = arguments[1];
    printf("%.5g\n", name == "life"         ? life()
                     : name == "mandelbrot" ? mandelbrot()
                     : name == "bitonic"    ? bitonic()
                     : name == "waves"      ? waves()
                                            : host_product());
}
