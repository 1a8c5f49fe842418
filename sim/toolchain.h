// The other programs that warpstep runs. They are the system's, which PATH leads to, unless it was
// built with `make TOOLCHAIN=FOLDER`. Then they all lie in that folder, a conda environment.
#ifndef SIM_TOOLCHAIN_H
#define SIM_TOOLCHAIN_H

// The folder, or "" for the system's tools.
extern const char TOOLCHAIN[];
// Its headers, such as Thrust's, or "". clang finds the system's by itself.
extern const char TOOLCHAIN_HEADERS[];

extern const char CLANG_COMMAND[], SYMBOLIZER_COMMAND[];
extern const char LINKER_COMMAND[], OBJCOPY_COMMAND[], ARCHIVER_COMMAND[];
extern const char BUBBLEWRAP_COMMAND[];

#endif
