// printf in a kernel. printf.out is what a GPU printed.
#include <cstdio>

__global__ void print(int n, long long big, float zero, double wide_zero, const char *null) {
    printf("[%d] [%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%i]\n", n, n, n, n, -n, -n, n, n);
    printf("[%u] [%x] [%#X] [%#o] [%hd] [%hu] [%c] [%3c] [%%]\n", n, n, -n, -n, 70000, n, 'a', 'b');
    printf("[%ld] [%lld] [%llu] [%llx] [%20lld]\n", (long)big, big, big, big, big);
    printf("[%f] [%.2f] [%10.3e] [%G] [%g] [%#.0f] [%a] [%lf]\n", 1.5f, 2.675, 12345.678, 1e-10,
           100000.0, 3.0, 0.5, 0.1);
    printf("[%s] [%8s] [%-8s] [%.2s] [%p] [%p]\n", "text", "text", "text", "text", (void *)0x1234,
           (void *)0);
    printf("[%*d] [%-*d]\n", 6, n, 6, n);
    printf("[%s]\n", null);
    printf("returns %d\n", printf("%d %d ", 1, 2));
    printf("returns %d\n", printf("plain "));

    float infinity = 1 / zero;
    printf("float: %f %f %f %f %f\n", infinity, -infinity, zero / zero, infinity - infinity,
           zero * infinity);
    printf("float: %f %f %f %f %f\n", sqrtf(zero - 1), logf(zero - 1), powf(zero - 1, 0.5f),
           acosf(zero + 2), fmodf(1, zero));
    double wide = 1 / wide_zero;
    printf("double: %f %f %f\n", wide_zero / wide_zero, wide - wide, wide_zero * wide);
    printf("double: %f %f %f %f\n", sqrt(wide_zero - 1), log(wide_zero - 1),
           pow(wide_zero - 1, 0.5), acos(wide_zero + 2));
}

int main() {
    print<<<1, 1>>>(-42, -1234567890123, 0, 0, nullptr);
    return cudaDeviceSynchronize();
}
