// Much that could make a replay go astray: undefined values, atomics, shuffles, blocks and streams
// that wait for each other, a host that feeds a kernel, recursion, and memory that comes and goes.
struct Pair {
    float x;
    short y[2];
};

__device__ int calls;

__device__ int depth(int n) { return n < 2 ? atomicAdd(&calls, 1) : depth(n - 1) + 1; }

__global__ void mix(int *out, Pair *pairs) {
    __shared__ int tile[40];
    int t = threadIdx.x, maybe, kept[2];
    if (t % 3) tile[t] = t + blockIdx.x;
    if (t % 5) maybe = t;
    kept[t & 1] = maybe;
    for (int hop = 1; hop < 4; hop *= 2) {
        __syncthreads();
        if (t >= hop) tile[t] += tile[t - hop];
    }
    int sum = t < 32 ? __shfl_xor_sync(0xffffffff, t, 1) : depth(t % 4);
    out[blockIdx.x * 40 + t] = tile[t] + sum;
    if (t < 3) pairs[t] = Pair{0.5f * t, {(short)t, (short)kept[0]}};
}

__global__ void relay(volatile int *flags) {
    if (threadIdx.x == 0 && blockIdx.x < 2)
        while (!flags[blockIdx.x + 1]) continue;
    __syncthreads();
    if (threadIdx.x == 1) flags[blockIdx.x] = blockIdx.x + 1;
}

__global__ void serve(volatile int *mail, int *out) {
    for (int job = 1; job <= 12; job++) {
        while (mail[0] < job) continue;
        out[job] += mail[0];
        mail[1] = job;
    }
}

__global__ void wait_for(volatile int *flag, int *out) {
    while (*flag != 9) continue;
    out[0] = *flag;
}

__global__ void raise_flag(volatile int *flag) { *flag = 9; }

int main() {
    int *out, *flags, *mail;
    Pair *pairs;
    cudaMalloc(&out, 2000 * sizeof(int));
    cudaMalloc(&pairs, 3 * sizeof(Pair));
    mix<<<3, 40>>>(out, pairs);
    cudaFree(pairs);
    cudaMalloc(&flags, 3 * sizeof(int));
    cudaMemset(flags, 0, 3 * sizeof(int));
    relay<<<3, 2>>>(flags);

    cudaMallocHost(&mail, 2 * sizeof(int));
    volatile int *box = mail;
    box[0] = box[1] = 0;
    serve<<<1, 1>>>(mail, out + 1500);
    for (int job = 1; job <= 12; job++)
        for (box[0] = job; box[1] < job;) continue;
    cudaDeviceSynchronize();

    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    wait_for<<<1, 1, 0, first>>>(flags, out);
    raise_flag<<<1, 1, 0, second>>>(flags);
    cudaDeviceSynchronize();
}
