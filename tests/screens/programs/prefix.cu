// A scan unlike the lesson's: floats, six threads and other names.
#include <cstdio>

__global__ void prefix(float *data, float *totals, unsigned count) {
    __shared__ float stage[6];
    unsigned me = threadIdx.x, at = blockIdx.x * 6 + me;
    stage[me] = at < count ? data[at] : 0;
    for (unsigned hop = 1; hop < 6; hop <<= 1) {
        __syncthreads();
        float other = me >= hop ? stage[me - hop] : 0;
#ifndef RACY
        __syncthreads();
#endif
        stage[me] += other;
    }
    if (at < count) data[at] = stage[me];
    if (me == 5) totals[blockIdx.x] = stage[me];
}

__global__ void carry(float *values, const float *totals) { values[6 + threadIdx.x] += totals[0]; }

int main(int argc, char **) {
    float host[10], *data, *totals;
    for (int i = 0; i < 10; i++) host[i] = i * 0.5f;
    if (argc > 1) host[2] = 9;
    cudaMalloc(&data, sizeof host);
    cudaMalloc(&totals, 2 * sizeof(float));
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
    prefix<<<2, 6>>>(data, totals, 10);
    carry<<<1, 4>>>(data, totals);
    cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
    printf("last: %g\n", host[9]);
    if (argc > 1) puts("\033[2J\033]0;title\007stays text");
}
