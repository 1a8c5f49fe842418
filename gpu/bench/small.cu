// Checks every rung at sizes that suit the simulator: warpstep run gpu/bench/small.cu
#include "ladders.cuh"

int main() {
    // A tiny chip, so that resident blocks take several tickets each.
    const Chip chip = {2, 1024};
    const Ladder ladders[] = {scan_ladder(), convolution_ladder(), reduction_ladder(),
                              jobs_ladder()};
    // Part of a quad; a little over one small tile; two of the largest tiles and part of a third.
    for (int n : {3, 261, 20002}) {
        Problem problem(chip, n);
        for (const Ladder &ladder : ladders) {
            check_ladder(ladder, problem);
            printf("%s, %d values: %zu rungs right\n", ladder.subject, n, ladder.rungs.size());
        }
    }
}
