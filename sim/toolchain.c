#include "sim/toolchain.h"

#ifdef TOOLCHAIN_FOLDER
#define FOLDER(name) TOOLCHAIN_FOLDER name
#else
#define FOLDER(name) ""
#endif

// conda rewrites the folder in these strings when it installs the program. They are arrays in a
// file of their own so that no code assumes their lengths, and no other string shares their ends.
const char TOOLCHAIN[] = FOLDER("");
const char TOOLCHAIN_HEADERS[] = FOLDER("/include");

const char CLANG_COMMAND[] = FOLDER("/bin/") "clang-19";
const char SYMBOLIZER_COMMAND[] = FOLDER("/bin/") "llvm-symbolizer-19";
// gcc starts in a millisecond, and clang in tens of them.
const char LINKER_COMMAND[] = FOLDER("/bin/") "gcc";
const char OBJCOPY_COMMAND[] = FOLDER("/bin/") "objcopy";
const char ARCHIVER_COMMAND[] = FOLDER("/bin/") "ar";
const char BUBBLEWRAP_COMMAND[] = FOLDER("/bin/") "bwrap";
