// Host loops that get hot, and two mistakes that come only in their last rounds.
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <vector>

constexpr int COUNT = 1 << 20, ROUNDS = 12;
static unsigned seed = 1;
static unsigned next() { return seed = seed * 1664525 + 1013904223; }

__global__ void fill(int *cells) { cells[blockIdx.x * 256 + threadIdx.x] = 1; }

// It is left by a `return`, a `break` or an exception.
static long search(const std::vector<unsigned> &values, unsigned wanted, size_t limit) {
    long looks = 0;
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0;; i++, looks++) {
            if (i == limit) break;
            if (values.at(i) == wanted && round == ROUNDS - 1) return -looks;
        }
    return looks;
}

// Optimised, the loop may keep a pointer in a register, but not one that it changes through a
// union.
union Word {
    int *pointer;
    unsigned halves[2];
};

static long walk(Word *to_read, Word *to_write, std::vector<int> &cells) {
    long sum = 0;
    for (int i = 0; i < ROUNDS * COUNT; i++) {
        cells[i % 2] = i % 5 + i % 2;
        sum += *to_read->pointer;
        to_write->halves[0] ^= sizeof(int);
    }
    return sum;
}

int main() {
    std::vector<int> pair(2);
    Word word = {pair.data()};
    printf("%ld\n", walk(&word, &word, pair));
    std::vector<unsigned> values(COUNT);
    for (int round = 0; round < ROUNDS; round++)
        for (unsigned &value : values) value = next();
    printf("%ld %ld\n", search(values, values[5000], COUNT), search(values, 0, COUNT));
    try {
        search(values, 0, COUNT + 1);
    } catch (const std::out_of_range &) {
        puts("thrown");
    }
    std::sort(values.begin(), values.begin() + COUNT / 8);
    printf("%u %u\n", values[1000], seed);

    int *cells, *managed;
    cudaMalloc(&cells, (COUNT + 1) * sizeof(int));
    fill<<<COUNT / 256, 256>>>(cells);
    std::vector<int> copy(COUNT + 1);
    cudaMemcpy(copy.data(), cells, copy.size() * sizeof(int), cudaMemcpyDeviceToHost);
    long sum = 0;
    for (int round = 1; round <= ROUNDS; round++)
        for (int i = 0; i < COUNT + round / ROUNDS; i++) {
            sum += round;
            sum += copy[i];
        }
    cudaMallocManaged(&managed, (COUNT - 1) * sizeof(int));
    for (int round = 1; round <= ROUNDS; round++)
        for (int i = 0; i < COUNT - 1 + round / ROUNDS; i++) {
            sum += round > 1 && i < COUNT - 1 ? managed[i] : 0;
            managed[i] = round;
        }
    printf("%ld\n", sum);
}
