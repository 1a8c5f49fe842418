// Which lane a shuffle reads from.
#ifndef SIM_VM_SHUFFLE_H
#define SIM_VM_SHUFFLE_H

#include "sim/include/warpstep/operations.h"
#include "sim/vm/lanes.h"

INLINED bool is_shuffle(WarpstepCollective kind) {
    return kind >= WARPSTEP_SHUFFLE_INDEX && kind <= WARPSTEP_SHUFFLE_XOR;
}

// `width` cuts the warp into segments. A lane whose source would lie past its segment keeps its own
// value; only an XOR may reach back into an earlier segment.
INLINED unsigned source_lane(WarpstepCollective kind, unsigned lane, uint32_t selector,
                             uint32_t width, unsigned warp_size) {
    unsigned segment_bits = (warp_size - width) & (warp_size - 1);
    unsigned first = lane & segment_bits, last = first | ((warp_size - 1) & ~segment_bits);
    selector &= warp_size - 1;
    unsigned indexed = first | (selector & ~segment_bits);
    unsigned up = lane >= first + selector ? lane - selector : lane;
    unsigned onward = kind == WARPSTEP_SHUFFLE_DOWN ? lane + selector : lane ^ selector;
    // A switch would stop the compiler from doing all lanes at once.
    unsigned source = onward <= last ? onward : lane;
    source = kind == WARPSTEP_SHUFFLE_UP ? up : source;
    return kind == WARPSTEP_SHUFFLE_INDEX ? indexed : source;
}

#endif
