// The heap, from which malloc and new take memory in a kernel. It is one object, with all of the
// allocator's state in its own bytes, so a snapshot of memory holds that too.
#ifndef SIM_VM_HEAP_H
#define SIM_VM_HEAP_H

#include "sim/vm/memory.h"

// The size of the object that gives kernels this many bytes.
uint64_t heap_object_size(uint64_t limit);

// The offset of the new allocation, or 0 if there is no room. If it may reuse memory that was
// freed, `*starts_lap` is set: no earlier access has any bearing on the accesses to come.
uint32_t heap_allocate(Object *heap, uint64_t size, Site site, bool *starts_lap);
// `offset` is the start of a live allocation.
void heap_release(Object *heap, uint32_t offset, Site site);

// The allocation that this offset is in or next to, described as an object of its own. If there is
// none, it has no bytes and was allocated nowhere.
Object heap_allocation_at(const Object *heap, int64_t offset);

#endif
