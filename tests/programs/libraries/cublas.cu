// cuBLAS on small whole numbers, whose sums are exact. cublas.out is what an H200 printed.
#include <cstdio>
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <vector>

constexpr int CELLS = 1024, M = 8, N = 4, K = 12, LD = 16;
constexpr cublasOperation_t AS_IS = CUBLAS_OP_N, TURNED = CUBLAS_OP_T;

template <class T> struct Buffer {
    T *cells;
    explicit Buffer(int step) {
        std::vector<T> host(CELLS);
        for (int i = 0; i < CELLS; i++) host[i] = T(float(i * step % 7 - 3));
        cudaMalloc(&cells, CELLS * sizeof(T));
        cublasSetMatrix(32, 32, sizeof(T), host.data(), 32, cells, 32);
    }
    ~Buffer() { cudaFree(cells); }
    operator T *() const { return cells; }
    void show(const char *name, cublasStatus_t status) const {
        std::vector<T> host(CELLS);
        cublasGetVector(CELLS, sizeof(T), cells, 1, host.data(), 1);
        double sum = 0;
        for (int i = 0; i < CELLS; i++) sum += (float)host[i] * (i % 23 + 1);
        printf("%s: %d %.0f\n", name, status, sum);
    }
};

static void level_1(cublasHandle_t h) {
    Buffer<float> x(3), y(5);
    float two = 2, three = 3, result = -1;
    int position = -1;
    y.show("axpy", cublasSaxpy(h, 50, &two, x, -2, y, 3));
    y.show("scal", cublasSscal(h, 40, &three, y, 2));
    y.show("scal backwards", cublasSscal(h, 40, &three, y, -1));
    y.show("copy", cublasScopy(h, 9, x, 1, y, -5));
    x.show("swap", cublasSswap(h, 30, x, 2, y, 1));
    y.show("rot", cublasSrot(h, 20, x, 1, y, 1, &two, &three));
    cublasSdot(h, 33, x, 1, y, -1, &result), printf("dot %g", result);
    cublasSasum(h, 33, y, 2, &result), printf(", asum %g", result);
    cublasSnrm2(h, 33, y, 2, &result), printf(", nrm2 %.3f", result);
    cublasSdot(h, 0, x, 1, y, 1, &result), printf(", empty %g", result);
    cublasIsamax(h, 60, y, 1, &position), printf(", amax %d", position);
    cublasIsamin(h, 60, y, 1, &position), printf(", amin %d\n", position);
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
    y.show("dot on the device", cublasSdot(h, 10, x, 1, x, 1, y + 999));
    y.show("alpha on the device", cublasSaxpy(h, 10, y + 999, x, 1, y, 1));
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
}

static void products(cublasHandle_t h) {
    Buffer<double> a(3), b(5), c(2);
    double two = 2, less = -1, zero = 0;
    c.show("gemv", cublasDgemv(h, TURNED, M, K, &two, a, LD, b, -2, &less, c, 3));
    c.show("ger", cublasDger(h, M, N, &two, a, 2, b, 3, c, LD));
    c.show("geam", cublasDgeam(h, TURNED, AS_IS, M, N, &two, a, LD, &less, b, LD, c, M));
    c.show("gemm", cublasDgemm(h, TURNED, TURNED, M, N, K, &two, a, LD, b, LD, &less, c, LD));
    c.show("no depth", cublasDgemm(h, AS_IS, AS_IS, M, N, 0, &two, a, LD, b, LD, &two, c, LD));
    c.show("strided", cublasDgemmStridedBatched(h, AS_IS, TURNED, M, N, K, &two, a, LD, 200, b, LD,
                                                0, &zero, c, M, 40, 3));
    double *host[] = {a, a + 7, b + 1, b, c + 500, c}, **pointers;
    cudaMalloc(&pointers, sizeof host);
    cudaMemcpy(pointers, host, sizeof host, cudaMemcpyHostToDevice);
    c.show("batched", cublasDgemmBatched(h, AS_IS, AS_IS, M, N, K, &two, pointers, LD, pointers + 2,
                                         LD, &less, pointers + 4, LD, 2));
    cudaFree(pointers);
    cuDoubleComplex factor = {1, 2}, dot, *za = (cuDoubleComplex *)a.cells,
                    *zb = (cuDoubleComplex *)b.cells;
    c.show("complex", cublasZgemm(h, CUBLAS_OP_C, AS_IS, M, N, K, &factor, za, LD, zb, LD, &factor,
                                  (cuDoubleComplex *)c.cells, LD));
    cublasZdotc(h, 9, za, 1, zb, 1, &dot), printf("dotc %g %g\n", dot.x, dot.y);
}

static void mixed_types(cublasHandle_t h) {
    Buffer<__half> a(3), b(5), c(2);
    Buffer<__nv_bfloat16> wide(3);
    Buffer<signed char> bytes(4);
    Buffer<float> sums(1);
    Buffer<int> counts(1);
    __half two = 2.0f;
    float one = 1;
    int three = 3;
    c.show("hgemm", cublasHgemm(h, AS_IS, AS_IS, M, N, K, &two, a, LD, b, LD, &two, c, LD));
    sums.show("half", cublasGemmEx(h, AS_IS, TURNED, M, N, K, &one, a, CUDA_R_16F, LD, b,
                                   CUDA_R_16F, LD, &one, sums, CUDA_R_32F, LD, CUBLAS_COMPUTE_32F,
                                   CUBLAS_GEMM_DEFAULT));
    sums.show("bfloat", cublasGemmStridedBatchedEx(h, TURNED, AS_IS, M, N, K, &one, wide,
                                                   CUDA_R_16BF, LD, 64, wide, CUDA_R_16BF, LD, 32,
                                                   &one, sums, CUDA_R_32F, LD, 128, 4,
                                                   CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    counts.show("bytes", cublasGemmEx(h, TURNED, AS_IS, M, N, K, &three, bytes, CUDA_R_8I, LD,
                                      bytes, CUDA_R_8I, LD, &three, counts, CUDA_R_32I, LD,
                                      CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
    sums.show("mismatch", cublasGemmEx(h, AS_IS, AS_IS, M, N, K, &one, a, CUDA_R_16F, LD, sums,
                                       CUDA_R_32F, LD, &one, sums, CUDA_R_32F, LD,
                                       CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

static void with_epilogue() {
    Buffer<float> a(3), b(5), bias(4), d(2);
    cublasLtHandle_t handle;
    cublasLtMatmulDesc_t matmul;
    cublasLtMatrixLayout_t left, right, result;
    cublasLtCreate(&handle);
    cublasLtMatmulDescCreate(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_RELU_BIAS;
    cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_TRANSA, &TURNED, sizeof TURNED);
    cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, 4);
    cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias.cells, 8);
    cublasLtMatrixLayoutCreate(&left, CUDA_R_32F, K, M, LD);
    cublasLtMatrixLayoutCreate(&right, CUDA_R_32F, K, N, LD);
    cublasLtMatrixLayoutCreate(&result, CUDA_R_32F, M, N, LD);
    float two = 2;
    d.show("lt", cublasLtMatmul(handle, matmul, &two, a, left, b, right, &two, d, result, d, result,
                                nullptr, nullptr, 0, 0));
    for (cublasLtMatrixLayout_t layout : {left, right, result}) cublasLtMatrixLayoutDestroy(layout);
    cublasLtMatmulDescDestroy(matmul);
    cublasLtDestroy(handle);
}

int main() {
    cublasHandle_t handle;
    cublasCreate(&handle);
    level_1(handle);
    products(handle);
    mixed_types(handle);
    with_epilogue();
    for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16})
        printf("%s: %s\n", cublasGetStatusName((cublasStatus_t)status),
               cublasGetStatusString((cublasStatus_t)status));
    cublasDestroy(handle);
}
