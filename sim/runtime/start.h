// How a program and the simulator find each other.
//
// The simulator starts the program with START_VARIABLE set. A program that finds it unset was
// started by a shell, and replaces itself with the simulator, which then starts it again.
#ifndef SIM_RUNTIME_START_H
#define SIM_RUNTIME_START_H

// Its lines are: the size of the mailbox, which tells versions of the protocol apart; 1 or 0 for
// Program.has_plain_code; and the path of each of Program.images.
#define START_VARIABLE "WARPSTEP_SIMULATOR"

// The name under which the program calls the simulator. The arguments are the program's path and
// then its own, from argv[0].
#define PROGRAM_COMMAND "warpstep-program"

// An address in Callers is an image's number, and below that an address in the image's file.
enum { IMAGE_SHIFT = 26, MAX_IMAGES = 64 };

#endif
