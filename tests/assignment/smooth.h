// Sets each cell of `out` to the mean of that of `in` and the next. The last is copied.
void smooth(const float *in, float *out, int n);
