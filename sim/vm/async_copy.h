// Copies that are in flight: see async_copy.c.
#ifndef SIM_VM_ASYNC_COPY_H
#define SIM_VM_ASYNC_COPY_H

#include "sim/vm/address.h"

// Puts off a lane's write to a span. The caller has filled in where it goes, and what.
void start_copy_piece(const Executor *executor, const Span *span, unsigned lane, PendingCopy piece);
void land_all_copies(Warp *warp, LaneMask lanes);

// The lane's copies so far will have landed when this phase of an mbarrier is over.
void tie_copies(const Executor *executor, unsigned lane, uint64_t barrier, unsigned phase);
// Lands those that were tied to its earlier phases. Returns the lanes that had tied some.
Actor land_tied_copies(Warp *warp, uint64_t barrier, unsigned present_phase);

#endif
