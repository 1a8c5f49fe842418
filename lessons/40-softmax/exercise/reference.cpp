#include <math.h>

// Rows take turns to be very high, ordinary and very low.
void prepare(float *in, float *out, int rows, int width) {
    for (int i = 0; i < rows * width; i++) in[i] += 290 * (1 - i / width % 3);
}

void solve(const float *in, float *out, int rows, int width) {
    for (int row = 0; row < rows; row++, in += width, out += width) {
        double sum = 0;
        for (int j = 0; j < width; j++) sum += exp((double)in[j]);
        for (int j = 0; j < width; j++) out[j] = exp((double)in[j]) / sum;
    }
}
