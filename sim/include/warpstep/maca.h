// MetaX's MXMACA is CUDA with 64 lanes and its own atomics: __maca_atomic_fetch_add(address,
// value, order, scope) and the rest of that family.
#pragma once
#include "scoped_atomics.h"

// The numbers are clang's, so __MEMORY_SCOPE_DEVICE and its like work too.
enum {
    memory_scope_system = __MEMORY_SCOPE_SYSTEM,
    memory_scope_device = __MEMORY_SCOPE_DEVICE,
    memory_scope_block = __MEMORY_SCOPE_WRKGRP,
    memory_scope_warp = __MEMORY_SCOPE_WVFRNT,
    memory_scope_single_thread = __MEMORY_SCOPE_SINGLE,
};

// The machine has no scope for a warp, and uses the block's.
#define WARPSTEP_MACA_SCOPE(scope)                                                                 \
    (WARPSTEP_SCOPE_SYSTEM - (scope) + ((scope) >= memory_scope_warp))
WARPSTEP_VENDOR_ATOMICS(__maca_atomic, WARPSTEP_MACA_SCOPE)
