// The tuned kernels, at small sizes, are free of findings and give the right values.
// run: --warp-size 32
// run: --warp-size 64
#include "../../../gpu/bench/small.cu"
