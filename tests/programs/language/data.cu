// Structs, unions, bit-fields and copies. Padding and unset neighbours must raise no alarm.
// schedules: all
#include <stdio.h>
#include <string.h>

struct Padded {
    char tag;
    double value;
    short count;
};
struct Flags {
    unsigned kind : 3, is_last : 1;
    int offset : 12;
};
struct __attribute__((packed)) Packed {
    char tag;
    int value;
};
union Bits {
    float real;
    unsigned whole;
    unsigned char bytes[4];
};
struct Node {
    int value;
    const Node *next;
};
enum class Colour : unsigned char { red = 1, blue = 200 };

__device__ Node last = {7, nullptr}, first = {35, &last};
__constant__ short table[2][3] = {{1, -2, 3}, {-4, 5, -6}};
__device__ const char *names[] = {"zero", "one", "two"};

__global__ void data(Padded *padded, Flags *flags, Packed *packed, char *text, int *out) {
    int t = threadIdx.x;
    Padded mine;
    mine.tag = 'a' + t;
    mine.value = t * 1.5;
    mine.count = -t;
    __shared__ Padded exchanged[4];
    exchanged[t] = mine;
    __syncthreads();
    padded[t] = exchanged[3 - t];

    Flags set;
    set.kind = t + 6;
    set.is_last = t == 3;
    set.offset = -100 * t;
    if (set.kind != 1) flags[t] = set;
    else flags[t] = {1, 1, 1};
    packed[t] = {'p', t * 100000};

    Bits bits;
    for (int i = 0; i < 4; i++) bits.bytes[i] = i == 3 ? 0x40 + t : i;
    char word[8];
    memset(word, '-', sizeof word);
    memcpy(word + 1, names[t % 3], 3);
    memcpy(text + t * 8, word, sizeof word);

    static int visits;
    atomicAdd(&visits, 1);
    __syncthreads();
    int sum = visits, grid[3][4] = {};
    for (const Node *node = &first; node; node = node->next) sum += node->value;
    grid[t % 3][t] = table[t % 2][t % 3];
    for (auto &row : grid)
        for (int cell : row) sum = sum * 2 + cell;
    Colour colour = t % 2 ? Colour::red : Colour::blue;
    out[t] = sum + (int)bits.real + (int)colour + packed[t].value;
}

int main() {
    Padded *padded;
    Flags *flags;
    Packed *packed;
    char *text;
    int *out;
    cudaMallocManaged(&padded, 4 * sizeof *padded);
    cudaMallocManaged(&flags, 4 * sizeof *flags);
    cudaMallocManaged(&packed, 4 * sizeof *packed);
    cudaMallocManaged(&text, 32);
    cudaMallocManaged(&out, 4 * sizeof *out);
    data<<<1, 4>>>(padded, flags, packed, text, out);
    cudaDeviceSynchronize();
    for (int t = 0; t < 4; t++) {
        Padded copy = padded[t];
        printf("%c %g %d | %u %u %d | %c %d | %.8s | %d\n", copy.tag, copy.value, copy.count,
               flags[t].kind, flags[t].is_last, flags[t].offset, packed[t].tag, packed[t].value,
               text + t * 8, out[t]);
    }
}
