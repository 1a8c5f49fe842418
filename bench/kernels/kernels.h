// Kernels for timing simulators, in words that both CUDA and OpenCL understand. Each takes
// (out, in, n), and runs n threads in blocks of 256.
#define THREADS 256

#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#define KERNEL(name) __kernel void name(__global float *out, __global const float *in, int n)
#define FUNCTION
#define GLOBAL __global
#define SHARED __local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD ((int)get_local_id(0))
#define BLOCK ((int)get_group_id(0))
#define atomicAdd atomic_add
#define sqrtf sqrt
#else
#define KERNEL(name) __global__ void name(float *out, const float *in, int n)
#define FUNCTION __device__
#define GLOBAL
#define SHARED __shared__
#define BARRIER() __syncthreads()
#define THREAD ((int)threadIdx.x)
#define BLOCK ((int)blockIdx.x)
#endif

// Global memory alone.
KERNEL(blend) {
    int i = BLOCK * THREADS + THREAD;
    if (i > 0 && i < n - 1) out[i] = 0.25f * (in[i - 1] + in[i + 1]) + 0.5f * in[i];
}

// Barriers, with ever fewer threads at work.
KERNEL(reduce) {
    SHARED float partial[THREADS];
    int t = THREAD;
    partial[t] = in[BLOCK * THREADS + t];
    BARRIER();
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (t < stride) partial[t] += partial[t + stride];
        BARRIER();
    }
    if (t == 0) out[BLOCK] = partial[0];
}

// Scattered shared accesses under branches that depend on the data.
KERNEL(sort) {
    SHARED float keys[THREADS];
    int t = THREAD;
    keys[t] = in[BLOCK * THREADS + t];
    BARRIER();
    for (int run = 2; run <= THREADS; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int other = t ^ gap;
            if (other > t && (keys[t] > keys[other]) == ((t & run) == 0)) {
                float kept = keys[t];
                keys[t] = keys[other];
                keys[other] = kept;
            }
            BARRIER();
        }
    out[BLOCK * THREADS + t] = keys[t];
}

// Two-dimensional tiles, and strided global accesses. The matrix is 256 wide.
KERNEL(transpose) {
    SHARED float tile[16][17];
    // Oclgrind's checker cannot run what its compiler makes of a / and a % of the same value.
    int x = THREAD & 15, y = THREAD >> 4, left = (BLOCK & 15) * 16, top = (BLOCK >> 4) * 16;
    tile[y][x] = in[(top + y) * 256 + left + x];
    BARRIER();
    out[(left + y) * (n / 256) + top + x] = tile[x][y];
}

typedef struct {
    float x, y, z;
} Vector;

FUNCTION Vector vector(float x, float y, float z) {
    Vector v;
    v.x = x;
    v.y = y;
    v.z = z;
    return v;
}

FUNCTION Vector pull(Vector on, Vector by) {
    Vector gap = vector(by.x - on.x, by.y - on.y, by.z - on.z);
    float strength = 1 / sqrtf(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z + 0.5f);
    return vector(gap.x * strength, gap.y * strength, gap.z * strength);
}

// Floats, structs and calls.
KERNEL(bodies) {
    SHARED Vector places[THREADS];
    int t = THREAD, i = BLOCK * THREADS + t;
    Vector own = vector(in[i], in[n - 1 - i], in[i / 2]), force = vector(0, 0, 0);
    places[t] = own;
    BARRIER();
    for (int j = 0; j < 32; j++) {
        Vector part = pull(own, places[j]);
        force = vector(force.x + part.x, force.y + part.y, force.z + part.z);
    }
    out[i] = force.x + force.y + force.z;
}

// Every thread loops a different number of times.
KERNEL(escape) {
    int i = BLOCK * THREADS + THREAD, steps = 0;
    float cx = in[i] * 2 - 1.5f, cy = in[n - 1 - i], x = 0, y = 0;
    for (; steps < 64 && x * x + y * y < 4; steps++) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    out[i] = steps;
}

// Atomics that collide, in global memory.
KERNEL(count) {
    int i = BLOCK * THREADS + THREAD;
    atomicAdd((GLOBAL int *)out + (int)(in[i] * 100), 1);
}
