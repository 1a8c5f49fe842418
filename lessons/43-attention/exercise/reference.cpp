#include <math.h>

// Every other query is strong enough to overflow a plain exp.
void prepare(float *queries, float *keys, float *values, float *out, int n) {
    for (int i = 0; i < 4 * n; i++) queries[i] *= i / 4 % 2 ? 50 : 1;
}

void solve(const float *queries, const float *keys, const float *values, float *out, int n) {
    for (int i = 0; i < n; i++) {
        double total = 0, sum[4] = {};
        for (int j = 0; j < n; j++) {
            double score = 0;
            for (int d = 0; d < 4; d++) score += (double)queries[4 * i + d] * keys[4 * j + d];
            total += exp(score);
            for (int d = 0; d < 4; d++) sum[d] += exp(score) * values[4 * j + d];
        }
        for (int d = 0; d < 4; d++) out[4 * i + d] = sum[d] / total;
    }
}
