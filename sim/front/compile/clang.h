// clang's command lines. Each source is compiled twice: natively for the host, and to LLVM IR for
// the device.
#ifndef SIM_FRONT_COMPILE_CLANG_H
#define SIM_FRONT_COMPILE_CLANG_H

#include "sim/front/compile.h"
#include "sim/front/compile/job.h"
#include "sim/front/compile/source.h"

typedef enum { SIDE_HOST, SIDE_DEVICE } Side;

typedef struct {
    const CompileOptions *options;
    char *identity; // changes when clang or warpstep does
    char *header_folder;
    bool joins_device_code; // there are several files with kernels
} Clang;

// NULL if it is ready; otherwise lines that say what is missing, which the caller frees.
char *clang_open(Clang *clang, const CompileOptions *options);
void clang_free(Clang *clang);

// The command for one side of the program's `index`th source. One of the next two must follow.
void clang_compile(const Clang *clang, Job *job, const Source *source, size_t index, Side side);
void clang_force_header(const Clang *clang, Job *job, const Source *source);
void clang_force_precompiled(Job *job, const Job *precompiled);

// The command that precompiles our header and the source's preamble.
void clang_precompile(const Clang *clang, Job *job, const Source *source, Side side);

#endif
