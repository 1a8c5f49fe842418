// Turns the device side's LLVM IR into bytecode. A kernel is lowered only when it is first needed,
// so the hundreds of unused kernels of a template library cost little and refuse nothing.
#ifndef SIM_FRONT_LOAD_H
#define SIM_FRONT_LOAD_H

#include "sim/bytecode.h"

// The device side of one source file, compiled with -O0 -g.
typedef struct {
    const char *bitcode;
    size_t size;
    // Unless it was compiled for linking with others (nvcc's -rdc), its names are its own. Each
    // of its kernels and variables then has this, which starts with $, after its symbol. Otherwise
    // this is "".
    const char *suffix;
} DeviceUnit;

// Everything that it points to must outlive the loader.
typedef struct {
    const DeviceUnit *units;
    size_t unit_count;
    char **library_folders;  // see is_library_file
    bool keep_all_variables; // also track struct fields and references, for viewing
} LoadOptions;

// Of something that is defined twice, whether the loader or the host's linker finds it.
#define BY_EACH_INCLUDER "once by each source file that includes this header"
#define HELP_ONE_COPY                                                                              \
    "help: define it in one source file only; in a header, mark a function `inline`, and "         \
    "declare a variable `extern`"

typedef struct ModuleLoader ModuleLoader;

// A module that has its variables, and kernels that have names and parameters but no code yet.
// NULL on failure; then *error, which the caller frees, is one line. The module is the caller's to
// free, and may outlive the loader.
Module *module_load(const LoadOptions *options, ModuleLoader **loader, char **error);
void module_loader_free(ModuleLoader *loader);

// From now on, kernels are optimised as a GPU's compiler would. That is for estimating their time,
// and hides their mistakes.
void module_optimise(ModuleLoader *loader);
// Whether that parameter of the kernel is a `__restrict__` pointer.
bool module_restricts(const ModuleLoader *loader, const Kernel *kernel, unsigned parameter);

// Asked now and then during a long job. `must_stop` may be NULL.
typedef struct {
    bool (*must_stop)(void *context);
    void *context;
} StopCheck;

// Gives a kernel of the module its code, unless it has that already. This adds sites, types and
// local objects to the module; its kernels and objects never move. False if the kernel is refused
// or the work was stopped.
bool module_lower(ModuleLoader *loader, const Kernel *kernel, StopCheck stop);
// Lowers every kernel, if the module is so small that this takes a few milliseconds. Whether it is
// depends on the module alone, since the order of lowering decides the addresses of local objects.
void module_lower_if_small(ModuleLoader *loader, StopCheck stop);
// "FILE:LINE:COLUMN: error: WHAT is not supported"; NULL unless lowering has refused the kernel.
const char *module_refusal(const ModuleLoader *loader, const Kernel *kernel);

#endif
