// Host code that ends, or fails to, in the way that the argument names.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__global__ void set(int *value) { *value = 1; }
__global__ void say() { printf("from the kernel\n"); }
__global__ void wait_for(volatile int *flag) {
    while (!*flag) {
    }
}

static int recurse(int depth) { return depth < 0 ? 0 : recurse(depth + 1) + 1; }

int main(int, char **arguments) {
    auto is = [=](const char *name) { return !strcmp(arguments[1], name); };
    int *device, *pinned, *null = nullptr;
    cudaMalloc(&device, sizeof(int)), cudaMallocHost(&pinned, sizeof(int));
    *pinned = 0;
    set<<<1, 1>>>(device);
    printf("started\n");
    if (is("null")) *null = 1;
    if (is("abort")) abort();
    if (is("recurse")) return recurse(0);
    if (is("exit")) exit(7);
    if (is("library")) puts((char *)device);
    if (is("echo"))
        for (int letter; (letter = getchar()) != EOF;) putchar(letter);
    if (is("unfetched")) say<<<1, 1>>>();
    if (is("loop"))
        for (volatile int forever = 1; forever;) {
        }
    if (is("flood"))
        for (int line = 0; line < 100000; line++) puts("more");
    if (is("interrupt")) kill(getppid(), SIGINT), pause();
    if (is("poll"))
        while (!*(volatile int *)pinned) {
        }
    if (is("leave") || is("wait") || is("query")) wait_for<<<1, 1>>>(pinned);
    if (is("query"))
        while (cudaStreamQuery(0) == cudaErrorNotReady) {
        }
    if (is("wait")) puts(cudaGetErrorName(cudaDeviceSynchronize()));
    if (is("fork")) {
        fflush(stdout);
        if (!fork()) exit(puts(cudaGetErrorName(cudaMalloc(&device, 4))) < 0);
        wait(nullptr);
        puts(cudaGetErrorName(cudaMalloc(&device, 4)));
        pid_t sleeper = fork();
        if (!sleeper) pause();
        printf("sleeper %d\n", sleeper);
    }
    if (is("exhaust")) {
        int count = 0;
        while (cudaMallocManaged(&device, 1 << 29) == cudaSuccess) count++;
        printf("%s after %s\n", cudaGetErrorName(cudaGetLastError()), count ? "some" : "none");
        puts(cudaGetErrorName(cudaMalloc(&device, 1ull << 40)));
    }
}
