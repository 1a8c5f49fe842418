// The library's interface, which plain C++ can include.
#pragma once
#include <cuda_runtime.h>

cudaError_t set_weight(int weight);
// Adds to each cell its weighted left neighbour. With `is_careless`, it has a race.
cudaError_t add_left(int *cells, int count, bool is_careless);
