// Bounds, pointers and undefined values.
#include "cases.cuh"

__global__ void number(int *out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
__global__ void branch(int *cells, int *out) {
    if (cells[threadIdx.x] == 0) out[threadIdx.x] = 1;
}

__global__ void unguarded(int *out) {
    if (CURED && threadIdx.x >= 5) return;
    int old = out[threadIdx.x];
    out[threadIdx.x] = old + 1;
}
CASE(past_the_end, "guard the access") {
    int *out = zeros(5);
    unguarded<<<1, 8>>>(out);
    return waited() && out[4] == 1;
}

CASE(allocated_in_elements, "allocate n * sizeof(element)") {
    int *out;
    cudaMalloc(&out, CURED ? 10 * sizeof(int) : 10);
    number<<<1, 10>>>(out, 10);
    return waited();
}

__global__ void left(const int *in, int *out) {
    int t = threadIdx.x;
    out[t] = CURED && t == 0 ? 0 : in[t - 1];
}
CASE(negative_index, "guard the first threads") {
    left<<<1, 4>>>(zeros(4), zeros(4));
    return waited();
}

__global__ void wrapping(const int *in, int *out) {
    std::conditional_t<CURED, int, unsigned> t = threadIdx.x;
    if (t - 1 >= 0) out[t] = in[t - 1];
}
CASE(unsigned_index, "copy them to an int") {
    wrapping<<<1, 4>>>(zeros(4), zeros(4));
    return waited();
}

__global__ void spread(char *out, int n) {
    std::conditional_t<CURED, long long, int> i = 3000;
    out[i * n / 4096] = 1;
}
CASE(overflowing_index, "cast one factor") {
    char *out = zeros<char>(1 << 20);
    spread<<<1, 1>>>(out, 1 << 20);
    return waited() && out[3000 << 8] == 1;
}

__global__ void dynamic() {
    extern __shared__ int cells[];
    cells[threadIdx.x] = 1;
}
CASE(dynamic_size, "the third value in <<< >>>") {
    dynamic<<<1, 8, CURED ? 8 * sizeof(int) : 8>>>();
    return waited();
}

__global__ void declared() {
    __shared__ int cells[CURED ? 8 : 4];
    cells[threadIdx.x] = 1;
}
CASE(small_array, "make the array large enough") {
    declared<<<1, 8>>>();
    return waited();
}

// The overrun lands in a cell of another thread's, and the race is no finding of its own.
__global__ void halo(int *out) {
    __shared__ int tile[3][CURED ? 5 : 4];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = y;
    if (x == 3) tile[y][x + 1] = 9;
    __syncthreads();
    if (x == 0) out[y] = tile[y][0];
}
CASE(narrow_row, "make the row wide enough") {
    int *out = zeros(2);
    halo<<<1, dim3(4, 2)>>>(out);
    return waited() && out[1] == 1;
}

struct Pair {
    int before, values[4];
};
__global__ void before_field(const Pair *pair, int *out) {
    int x = threadIdx.x;
    out[x] = CURED && x == 0 ? 0 : pair->values[x - 1];
}
CASE(before_a_field, "guard the first column") {
    Pair *pair = zeros<Pair>(1);
    int *out = zeros(4);
    pair->before = 7;
    before_field<<<1, 4>>>(pair, out);
    return waited() && out[0] == 0;
}

__global__ void two_names(int *out) {
    extern __shared__ int first[];
#if CURED
    int *second = &first[blockDim.x];
#else
    extern __shared__ int second[];
#endif
    first[threadIdx.x] = 1;
    second[7 - threadIdx.x] = 2;
    __syncthreads();
    out[threadIdx.x] = first[threadIdx.x] + second[threadIdx.x];
}
CASE(aliased, "declare one array and point into it") {
    int *out = zeros(8);
    two_names<<<1, 8, 16 * sizeof(int)>>>(out);
    return waited() && out[0] == 3;
}

__device__ int *kept;
__global__ void keep(int *buffer) {
    __shared__ int cell;
    kept = CURED ? buffer : &cell;
    *kept = 5;
}
__global__ void use_kept(int *out) { *out = *kept; }
CASE(stale_shared, "in a buffer from cudaMalloc") {
    int *out = zeros(1);
    keep<<<1, 1>>>(zeros(1));
    use_kept<<<1, 1>>>(out);
    return waited() && *out == 5;
}

CASE(freed_early, "free a buffer only after its last use") {
    int *out = zeros(4);
    if (!CURED) cudaFree(out);
    number<<<1, 4>>>(out, 4);
    return waited();
}

CASE(null_pointer, "give the pointer a buffer") {
    number<<<1, 4>>>(CURED ? zeros(4) : nullptr, 4);
    return waited();
}

CASE(host_pointer, "pass a buffer from cudaMalloc") {
    int host[4];
    number<<<1, 4>>>(CURED ? zeros(4) : host, 4);
    return waited();
}

__global__ void follow(int **pointer) { **pointer = 1; }
CASE(shallow_copy, "give each pointer a buffer") {
    int host, **pointer = zeros<int *>(1);
    *pointer = CURED ? zeros(1) : &host;
    follow<<<1, 1>>>(pointer);
    return waited();
}

__global__ void pairs(int *cells) {
    if (CURED)
        cells[1] = cells[2] = 1;
    else
        *(int2 *)(cells + 1) = make_int2(1, 1);
}
CASE(misaligned, "use the narrower type") {
    int *cells = zeros(4);
    pairs<<<1, 1>>>(cells);
    return waited() && cells[2] == 1;
}

#if CURED
__device__ int setting;
#else
__constant__ int setting;
#endif
__global__ void change() { setting = 1; }
CASE(constant, "a kernel can write a __device__ variable") {
    change<<<1, 1>>>();
    return waited();
}

CASE(host_reads_device, "copy it with cudaMemcpy") {
    int *out, last;
    cudaMalloc(&out, 4 * sizeof(int));
    number<<<1, 4>>>(out, 4);
    if (!CURED) return out[3] == 3;
    cudaMemcpy(&last, out + 3, sizeof last, cudaMemcpyDeviceToHost);
    return last == 3;
}

__device__ int total;
__global__ void set_total() { total = 6; }
CASE(host_reads_variable, "cudaMemcpyFromSymbol") {
    int seen = 0;
    set_total<<<1, 1>>>();
    if (!CURED) return waited() && total == 6;
    cudaMemcpyFromSymbol(&seen, total, sizeof seen);
    return seen == 6;
}

CASE(wrong_free, "release it with cudaFree") {
    int *cells = zeros(4);
    if (CURED) return cudaFree(cells) == cudaSuccess;
    free(cells);
    return true;
}

CASE(host_overruns, "check the index against the allocation") {
    int *cells = zeros(4);
    for (int i = 0; i < (CURED ? 4 : 5); i++) cells[i] = i;
    return cells[3] == 3;
}

CASE(small_local, "make the array as large as the copy") {
    int host[CURED ? 8 : 4] = {};
    return cudaMemcpy(zeros(8), host, 8 * sizeof(int), cudaMemcpyHostToDevice) == cudaSuccess;
}

CASE(small_heap_block, "copy no more than is left") {
    int *host = (int *)calloc(8, sizeof(int));
    return !cudaMemcpy(zeros(8), host + 6, (CURED ? 2 : 4) * sizeof(int), cudaMemcpyHostToDevice);
}

__global__ void unset(int *out) {
    int sum;
    if (CURED) sum = 0;
    if (sum + 1 == 1) *out = 1;
}
CASE(unset_variable, "give sum a value") {
    int *out = zeros(1);
    unset<<<1, 1>>>(out);
    return waited() && *out;
}

__global__ void unset_local(int *out) {
#if CURED
    int bins[4] = {0};
#else
    int bins[4];
#endif
    if (bins[threadIdx.x] == 0) *out = 1;
}
CASE(unset_array, "= {0}") {
    int *out = zeros(1);
    unset_local<<<1, 1>>>(out);
    return waited() && *out;
}

__global__ void unset_shared(int *out) {
    __shared__ int cells[4];
    if (CURED) cells[threadIdx.x] = 0;
    __syncthreads();
    if (cells[3 - threadIdx.x] == 0) out[threadIdx.x] = 1;
}
CASE(unset_shared, "write every cell that is read") {
    int *out = zeros(4);
    unset_shared<<<1, 4>>>(out);
    return waited() && out[3];
}

CASE(unset_buffer, "fill it with cudaMemset") {
    int *cells, *out = zeros(8);
    cudaMalloc(&cells, 8 * sizeof(int));
    if (CURED) cudaMemset(cells, 0, 8 * sizeof(int));
    branch<<<1, 8>>>(cells, out);
    return waited() && out[7];
}

CASE(filled_in_elements, "n * sizeof(element), not n") {
    int *cells, *out = zeros(8);
    cudaMalloc(&cells, 8 * sizeof(int));
    cudaMemset(cells, 0, CURED ? 8 * sizeof(int) : 8);
    branch<<<1, 8>>>(cells, out);
    return waited() && out[7];
}

CASE(unfilled_on_the_host, "clear it with calloc") {
    int *host = (int *)(CURED ? calloc(8, sizeof(int)) : malloc(8 * sizeof(int)));
    int *cells, *out = zeros(8);
    cudaMalloc(&cells, 8 * sizeof(int));
    cudaMemcpy(cells, host, 8 * sizeof(int), cudaMemcpyHostToDevice);
    branch<<<1, 8>>>(cells, out);
    return waited() && out[7];
}

CASE(too_few_threads, "its threads cover every element") {
    int host[8], *out;
    cudaMalloc(&out, sizeof host);
    number<<<1, CURED ? 8 : 4>>>(out, 8);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    return host[7] == 7;
}

CASE(flag_never_cleared, "give it a first value") {
    int *found;
    cudaMallocManaged(&found, sizeof *found);
    if (CURED) *found = 0;
    number<<<1, 1>>>(found, 0);
    return waited() && !*found;
}
