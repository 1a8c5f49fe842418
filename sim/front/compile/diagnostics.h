// Rewrites what clang and the linker print for someone who has never seen our headers.
#ifndef SIM_FRONT_COMPILE_DIAGNOSTICS_H
#define SIM_FRONT_COMPILE_DIAGNOSTICS_H

// Both return whole lines, or "", which the caller frees.
char *tidy_compiler_messages(const char *messages, char **library_folders);
char *tidy_linker_messages(const char *messages);

#endif
