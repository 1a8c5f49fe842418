// Looks at a stopped machine in the terms of the user's source: where each thread stands, what its
// variables hold, and what the kernel calls each piece of memory. Nothing here changes anything.
#ifndef SIM_INSPECT_INSPECT_H
#define SIM_INSPECT_INSPECT_H

#include "sim/inspect/cells.h"
#include "sim/vm/launch.h"

// ---- Threads, numbered within their block

typedef enum {
    THREAD_READY,
    THREAD_MASKED, // other lanes of its warp are on another path, which runs first
    THREAD_AT_BARRIER,
    THREAD_AT_COLLECTIVE,
    THREAD_POLLING,
    THREAD_EXITED,
} ThreadState;

ThreadState thread_state(const Block *block, unsigned thread);
// What it will carry out next or waits at; for an exited thread, its last line.
uint32_t thread_pc(const Block *block, unsigned thread);
Site thread_site(const Block *block, unsigned thread);
// How many calls that could not be inlined the thread is within.
unsigned thread_call_depth(const Block *block, unsigned thread);
// How many calls of any kind it is within, at an instruction of its present function.
unsigned thread_nesting(const Block *block, unsigned thread, uint32_t pc);
// Where it stands, and then where each call around that was made. An stb_ds array.
Site *thread_call_stack(const Block *block, unsigned thread, uint32_t pc);
// From an address to the end of its object, as the thread sees it; empty if it lies in none.
Storage thread_storage_at(const Block *block, unsigned thread, uint64_t address);
// The lowest thread that has not exited; 0 if all have.
unsigned first_live_thread(const Block *block);

// "5" if the extent has one dimension, else "(1,2)" or "(1,2,0)". For threads and for blocks.
Label position_label(Extent extent, uint64_t index);
// "8", or "(16,16)".
Label extent_label(Extent extent);
// Its name, without template arguments if those are long.
Label kernel_label(const Kernel *kernel);
// "scan<<<2,8>>>"
Label launch_label(const LaunchConfig *config);
// "scan.cu:12", without the folders.
Label place_label(Place place);

// ---- Variables

bool variable_in_scope(const Variable *variable, uint32_t pc);
// Whether it is the variable of this name, or a part of it: "p.pos.x" is within "p" and "p.pos".
bool variable_is_within(const Variable *variable, const char *name, size_t length);
// The innermost variable within this name that is visible at `pc`, or NULL.
const Variable *variable_find(const Kernel *kernel, uint32_t pc, const char *name);
// Of a variable that is in memory, or of what a reference refers to.
uint64_t variable_address(const Block *block, unsigned thread, const Variable *variable);
// Its first cell, if it has several. The caller decides if it is in scope.
Value variable_value(const Block *block, unsigned thread, const Variable *variable);
Value variable_cell(const Block *block, unsigned thread, const Variable *variable, uint64_t index);

// A loop variable is a local that a loop around `pc` changes, that steers a branch or an address in
// that loop, and that is the same across the block. Threads that stand at different places may be
// in different rounds, so each is compared with those beside it. Returns an stb_ds array, outermost
// loop first.
const Variable **loop_variables(const Block *block, uint32_t pc);
// "k = 16, offset = 2" as this thread has them at `pc`, or "".
Label loop_variables_label(const Block *block, unsigned thread, uint32_t pc);

// ---- Memory

// A static object under its declared name. For an allocation, the launch's pointer that lies
// nearest before `offset`: a parameter, a field of one, or a pointer that those lead to. Failing
// that, or with no launch, its allocation's file and line: "buffer@scan.cu:41".
Array array_at(const Machine *machine, const Launch *launch, const Object *object, int64_t offset);
// array_at and array_part_name in one: "tile[2][3]", "out[17]".
Label memory_name(const Machine *machine, const Launch *launch, const Object *object,
                  int64_t offset, uint64_t size);
// Like value_label, but a pointer into an object reads "&out[3]".
Label value_label_in(const Launch *launch, Value value);

// These return stb_ds arrays.
// Every part of an object: several if several of the launch's pointers divide it among them.
Array *object_arrays(const Machine *machine, const Launch *launch, const Object *object);
// The buffers that the launch's parameters point at, in their order.
Array *parameter_arrays(const Launch *launch);
// The block's shared memory in source order. Dynamic shared memory that the kernel has carved up
// with pointers of other types goes by the names of those pointers.
Array *shared_arrays(const Block *block);

// The bytes behind an array, for array_value. `block` may be NULL unless the array is shared.
Storage array_storage(const Machine *machine, const Block *block, const Array *array);
// A cell's value; none (a NULL type) if the array is freed or has no such cell.
Value array_read(const Machine *machine, const Block *block, const Array *array, uint64_t index);

#endif
