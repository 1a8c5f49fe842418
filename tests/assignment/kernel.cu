#include "smooth.h"

void smooth(const float *in, float *out, int n) {
    // TODO: write a kernel, and launch it.
}
