// The same launch four times: an exact repeat, then new texels, and then a destroyed texture.
#include "common.h"

constexpr int SIDE = 64;

__global__ void shift(cudaTextureObject_t image, float *out) {
    int x = threadIdx.x, y = blockIdx.x;
    out[y * SIDE + x] = tex2D<float>(image, x + 1.25f, y + 0.75f);
}

int main() {
    static float pixels[SIDE][SIDE];
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    cudaMallocArray(&resource.res.array.array, &format, SIDE, SIDE);
    cudaTextureDesc how = {};
    how.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t image;
    cudaCreateTextureObject(&image, &resource, &how, nullptr);
    float *out;
    cudaMalloc(&out, sizeof pixels);

    for (int round = 0; round < 4; round++) {
        if (round % 2 == 0) {
            for (int i = 0; i < SIDE * SIDE; i++) pixels[i / SIDE][i % SIDE] = i % 37 + round;
            cudaMemcpy2DToArray(resource.res.array.array, 0, 0, pixels, sizeof *pixels,
                                sizeof *pixels, SIDE, cudaMemcpyHostToDevice);
        }
        if (round == 3) cudaDestroyTextureObject(image);
        shift<<<SIDE, SIDE>>>(image, out);
        if (cudaMemcpy(pixels, out, sizeof pixels, cudaMemcpyDeviceToHost) != cudaSuccess) return 0;
        print_hash("shifted", *pixels, SIDE * SIDE);
    }
}
