// A host function that tells the program that it has run orders the stream's work before what the
// program does next. One that tells nobody does not.
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

__global__ void produce(int *cell, int value) { *cell = value; }

int *cell;
bool is_done;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_t helper;
sem_t semaphore;

void produce_then(int value, cudaHostFn_t function) {
    cudaDeviceSynchronize();
    is_done = false;
    produce<<<1, 1>>>(cell, value);
    cudaLaunchHostFunc(0, function, nullptr);
}

void *print_later(void *) {
    usleep(20000);
    printf("%d\n", *cell);
    return nullptr;
}

int main() {
    cudaMallocHost(&cell, sizeof(int));
    sem_init(&semaphore, 0, 0);

    produce_then(1, [](void *) { __atomic_store_n(&is_done, true, __ATOMIC_RELEASE); });
    while (!__atomic_load_n(&is_done, __ATOMIC_ACQUIRE)) {}
    printf("%d\n", *cell); // output: 1

    produce_then(2, [](void *) {
        pthread_mutex_lock(&mutex);
        is_done = true;
        pthread_mutex_unlock(&mutex);
    });
    for (bool seen = false; !seen; pthread_mutex_unlock(&mutex)) {
        pthread_mutex_lock(&mutex);
        seen = is_done;
    }
    printf("%d\n", *cell); // output: 2

    produce_then(3, [](void *) { sem_post(&semaphore); });
    sem_wait(&semaphore);
    printf("%d\n", *cell); // output: 3

    produce_then(4, [](void *) { printf("%d\n", *cell); }); // output: 4
    printf("%d\n", *cell); // error: unsynchronized-host-access

    // output: 4
    // output: 5
    produce_then(5, [](void *) { pthread_create(&helper, nullptr, print_later, nullptr); });
    pthread_join(helper, nullptr);
}
