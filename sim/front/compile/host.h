// The host side's object files: linking them, and looking inside them.
#ifndef SIM_FRONT_COMPILE_HOST_H
#define SIM_FRONT_COMPILE_HOST_H

#include "sim/front/compile/job.h"

// The command that links an stb_ds array of objects with our runtime.
void host_link(Job *job, char **objects, const char *library);
// Completes it, once it has to be run. False if no object defines main().
bool host_link_complete(Job *job, char **objects);

#endif
