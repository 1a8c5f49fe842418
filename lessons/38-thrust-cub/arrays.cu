// A sum and a scan with no kernel of our own.
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

int main() {
    int numbers[5] = {3, 1, 4, 1, 5};
    thrust::device_vector<int> values(numbers, numbers + 5);
    int total = thrust::reduce(values.begin(), values.end());
    thrust::inclusive_scan(values.begin(), values.end(), values.begin());

    printf("total: %d\nscan:", total);
    for (int i = 0; i < 5; i++) printf(" %d", (int)values[i]);
    printf("\n");
    return 0;
}
