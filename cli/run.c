#include "cli/sampling.h"
#include "cli/simulation.h"

static int run(const Invocation *invocation) {
    Simulation simulation;
    int status = EXIT_USAGE;
    if (simulation_open(&simulation, invocation, false)) {
        simulation_run_big(&simulation);
        status = simulation_report(&simulation);
    }
    simulation_close(&simulation);
    return status;
}

const Command RUN_COMMAND = {
    .name = "run",
    .operands = "FILE... [-- ARGS]",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .passes_arguments = true,
    .summary = "run a CUDA or HIP program and report its mistakes",
    .details = "FILE may be a program that `warpstep with` built. With sources, nvcc's usual\n"
               "flags are taken too, such as -std=c++20, -arch=sm_80 and -lm.\n"
               "Standard output is the program's alone; findings go to standard error.\n"
               "The exit status is the program's own if that is not 0; otherwise 1 if there is\n"
               "an error finding, and 2 for bad usage or a program that does not compile.\n",
    .example = "warpstep run scan.cu --schedule thread",
    .options = {SOURCE_OPTIONS, SIMULATION_OPTIONS, SAMPLING_OPTIONS},
    .main = run,
};
