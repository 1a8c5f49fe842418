// What `export` and `gpu` have in common.
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include "cli/command.h"
#include "gpu/trace/trace.h"

// --limits
extern const Option RECORDING_OPTIONS[];

// What a GPU machine must know of a program.
typedef struct {
    struct trace trace;
    bool uses_device_runtime; // see Module
} Reference;

// Runs the operands under several schedules, and gives one trace with the cells that depend on
// order marked. Returns an exit status; unless it is 0, it has complained and there is no trace.
int simulate_reference(const Invocation *invocation, Reference *reference);

// Simulates the operands, and fills `folder` with all that a GPU machine needs. An exit status.
int export_program(const Invocation *invocation, const char *folder);

typedef struct {
    char *path; // below the export's source folder
    char *text;
    size_t size;
} ExportedFile;

// A program's files, laid out so that each #include still finds what it found. stb_ds arrays.
typedef struct {
    ExportedFile *files; // the operands first, in order
    char **include_folders;
} ExportedSources;

// False, with a complaint, if an operand cannot be read. Free the result in either case.
bool collect_sources(const char *const *operands, size_t operand_count,
                     const char *const *include_folders, size_t folder_count,
                     ExportedSources *sources);
void exported_sources_free(ExportedSources *sources);

#endif
