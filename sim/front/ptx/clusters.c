// PTX's registers and addresses for clusters. Their barrier is in threads.c.
#include "sim/front/ptx/translation.h"

#include "sim/include/warpstep/operations.h"

static LLVMValueRef special(Ptx *ptx, unsigned which) {
    return PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U32), "__warpstep_special",
                    ptx_number(ptx, 32, which));
}

static LLVMValueRef per_cluster(Ptx *ptx, LLVMOpcode operation, WarpstepSpecial x, unsigned axis) {
    return ptx_apply(ptx, operation, special(ptx, x + axis),
                     special(ptx, WARPSTEP_CLUSTER_SIZE_X + axis));
}

static LLVMValueRef own_rank(Ptx *ptx) {
    LLVMValueRef rank = ptx_number(ptx, 32, 0);
    for (unsigned axis = 3; axis--;)
        rank =
            ptx_apply(ptx, LLVMAdd,
                      ptx_apply(ptx, LLVMMul, rank, special(ptx, WARPSTEP_CLUSTER_SIZE_X + axis)),
                      per_cluster(ptx, LLVMURem, WARPSTEP_BLOCK_X, axis));
    return rank;
}

LLVMValueRef ptx_cluster_register(Ptx *ptx, const char *name) {
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!strcmp(name, PTX_NAME("%%clusterid.%c", 'x' + axis)))
            return per_cluster(ptx, LLVMUDiv, WARPSTEP_BLOCK_X, axis);
        if (!strcmp(name, PTX_NAME("%%nclusterid.%c", 'x' + axis)))
            return per_cluster(ptx, LLVMUDiv, WARPSTEP_GRID_SIZE_X, axis);
        if (!strcmp(name, PTX_NAME("%%cluster_ctaid.%c", 'x' + axis)))
            return per_cluster(ptx, LLVMURem, WARPSTEP_BLOCK_X, axis);
        if (!strcmp(name, PTX_NAME("%%cluster_nctaid.%c", 'x' + axis)))
            return special(ptx, WARPSTEP_CLUSTER_SIZE_X + axis);
    }
    if (!strcmp(name, "%cluster_ctarank")) return own_rank(ptx);
    if (strcmp(name, "%cluster_nctarank") != 0) return NULL;
    LLVMValueRef area = ptx_apply(ptx, LLVMMul, special(ptx, WARPSTEP_CLUSTER_SIZE_X),
                                  special(ptx, WARPSTEP_CLUSTER_SIZE_Y));
    return ptx_apply(ptx, LLVMMul, area, special(ptx, WARPSTEP_CLUSTER_SIZE_Z));
}

static LLVMValueRef read_pointer(Ptx *ptx, bool is_packed) {
    LLVMValueRef address = ptx_read(ptx, 1, PTX_U64);
    return is_packed ? ptx_unpack_shared(ptx, address) : address;
}

// The rank plus 1, or 0 in a pointer to the block's own memory.
static LLVMValueRef rank_field(Ptx *ptx, LLVMValueRef pointer) {
    LLVMValueRef offset = ptx_apply_number(ptx, LLVMAdd, ptx_to_bits(ptx, pointer, 32, false),
                                           1 << (WARPSTEP_RANK_SHIFT - 1));
    return ptx_apply_number(ptx, LLVMLShr, offset, WARPSTEP_RANK_SHIFT);
}

static void map_address(Ptx *ptx) {
    bool is_packed = ptx_take(ptx, "shared::cluster");
    LLVMValueRef pointer = read_pointer(ptx, is_packed), rank = ptx_read(ptx, 2, PTX_U32);
    LLVMValueRef field =
        ptx_select(ptx, LLVMBuildICmp(ptx->builder, LLVMIntEQ, rank, own_rank(ptx), ""),
                   ptx_number(ptx, 32, 0), ptx_apply_number(ptx, LLVMAdd, rank, 1));
    LLVMValueRef change =
        ptx_to_bits(ptx, ptx_apply(ptx, LLVMSub, field, rank_field(ptx, pointer)), 64, true);
    pointer = ptx_apply(ptx, LLVMAdd, pointer,
                        ptx_apply_number(ptx, LLVMShl, change, WARPSTEP_RANK_SHIFT));
    ptx_write(ptx, ptx->type, is_packed ? ptx_pack_shared(ptx, pointer) : pointer);
}

static void find_rank(Ptx *ptx) {
    LLVMValueRef field = rank_field(ptx, read_pointer(ptx, ptx_take(ptx, "shared::cluster")));
    ptx_write(ptx, PTX_U32,
              ptx_select(ptx, ptx_compare_number(ptx, LLVMIntEQ, field, 0), own_rank(ptx),
                         ptx_apply_number(ptx, LLVMSub, field, 1)));
}

const PtxInstruction PTX_CLUSTERS[] = {
    {"mapa", "u", 3, map_address, 0},
    {"getctarank", "u", 2, find_rank, 0},
    {0},
};
