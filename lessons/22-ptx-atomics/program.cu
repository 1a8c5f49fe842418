// Ten atomic operations, three ways: as inline PTX, as built-ins, and as compare-and-swap loops.
#include <cstdio>
#include <cuda_runtime.h>

enum { ADD, MIN, MAX, INC, DEC, AND, OR, XOR, EXCH, CAS, CELLS };
constexpr unsigned LIMIT = 4;

__device__ void call_builtins(unsigned *cells, unsigned v) {
    atomicAdd(&cells[ADD], v);
    atomicMin(&cells[MIN], v);
    atomicMax(&cells[MAX], v);
    atomicInc(&cells[INC], LIMIT);
    atomicDec(&cells[DEC], LIMIT);
    atomicAnd(&cells[AND], v);
    atomicOr(&cells[OR], v);
    atomicXor(&cells[XOR], v);
    atomicExch(&cells[EXCH], 7);
    atomicCAS(&cells[CAS], 2, 9);
}

#define RED(operation, cell, value)                                                                \
    asm volatile("red.relaxed.gpu." operation " [%0], %1;" ::"l"(&cell), "r"(value) : "memory")

__global__ void with_ptx(unsigned *cells) {
    unsigned v = 1 + blockIdx.x * blockDim.x + threadIdx.x;
#ifdef __CUDA_ARCH__
    RED("add.u32", cells[ADD], v);
    RED("min.u32", cells[MIN], v);
    RED("max.u32", cells[MAX], v);
    RED("inc.u32", cells[INC], LIMIT);
    RED("dec.u32", cells[DEC], LIMIT);
    RED("and.b32", cells[AND], v);
    RED("or.b32", cells[OR], v);
    RED("xor.b32", cells[XOR], v);
    unsigned old;
    asm volatile("atom.relaxed.gpu.exch.b32 %0, [%1], 7;" : "=r"(old) : "l"(&cells[EXCH]));
    asm volatile("atom.relaxed.gpu.cas.b32 %0, [%1], 2, 9;" : "=r"(old) : "l"(&cells[CAS]));
#else
    call_builtins(cells, v);
#endif
}

__global__ void with_builtins(unsigned *cells) {
    call_builtins(cells, 1 + blockIdx.x * blockDim.x + threadIdx.x);
}

__device__ unsigned next_value(int operation, unsigned old, unsigned v) {
    switch (operation) {
    case ADD: return old + v;
    case MIN: return min(old, v);
    case MAX: return max(old, v);
    case INC: return old >= LIMIT ? 0 : old + 1;
    case DEC: return old == 0 || old > LIMIT ? LIMIT : old - 1;
    case AND: return old & v;
    case OR: return old | v;
    case XOR: return old ^ v;
    case EXCH: return 7;
    default: return old == 2 ? 9 : old;
    }
}

__global__ void with_loops(unsigned *cells) {
    unsigned v = 1 + blockIdx.x * blockDim.x + threadIdx.x;
    for (int op = 0; op < CELLS; op++) {
        unsigned guess, seen = 0;
        do {
            guess = seen;
            seen = atomicCAS(&cells[op], guess, next_value(op, guess, v));
        } while (seen != guess);
    }
}

void reset(unsigned *cells) {
    for (int i = 0; i < CELLS; i++) cells[i] = 2;
}

void print(const char *name, const unsigned *cells) {
    cudaDeviceSynchronize();
    printf("%s:", name);
    for (int i = 0; i < CELLS; i++) printf(" %u", cells[i]);
    printf("\n");
}

int main() {
    unsigned *cells;
    cudaMallocManaged(&cells, CELLS * sizeof(unsigned));

    reset(cells);
    with_ptx<<<2, 4>>>(cells);
    print("ptx", cells);

    reset(cells);
    with_builtins<<<2, 4>>>(cells);
    print("built-ins", cells);

    reset(cells);
    with_loops<<<2, 4>>>(cells);
    print("loops", cells);

    cudaFree(cells);
    return 0;
}
