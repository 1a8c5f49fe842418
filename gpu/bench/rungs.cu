// Prints the microseconds of every rung at 2^24 values, timed as make bench-gpu does it. Under
// warpstep those are estimates: see docs/estimate.md. The argument is how many runs to take.
#include "ladders.cuh"
#include "timing.cuh"

int main(int argc, char **argv) {
    const Chip h100 = {132, 2048};
    int runs = argc > 1 ? std::max(atoi(argv[1]), 1) : 1;
    Problem problem(h100, 1 << 24);
    DeviceTimer timer;
    for (const Ladder &ladder : {scan_ladder(), convolution_ladder(), reduction_ladder()})
        for (const Rung &rung : ladder.rungs)
            printf("%s: %s\t%.1f\n", ladder.subject, rung.name,
                   timer.microseconds(problem.stream, [&] { rung.run(problem); }, runs));
}
