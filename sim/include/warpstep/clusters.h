// Where a block stands in its cluster, the cluster's barrier, and the other blocks' shared memory.
#pragma once
#include "threads.h"

#define WARPSTEP_CLUSTER_REGISTER(variable, name) asm("mov.u32 %0, %%" name ";" : "=r"(variable))
#define WARPSTEP_CLUSTER_EXTENT(function, name)                                                    \
    WARPSTEP_DEVICE dim3 function() {                                                              \
        unsigned x, y, z;                                                                          \
        WARPSTEP_CLUSTER_REGISTER(x, name ".x");                                                   \
        WARPSTEP_CLUSTER_REGISTER(y, name ".y");                                                   \
        WARPSTEP_CLUSTER_REGISTER(z, name ".z");                                                   \
        return {x, y, z};                                                                          \
    }
#define WARPSTEP_CLUSTER_NUMBER(function, name)                                                    \
    WARPSTEP_DEVICE unsigned function() {                                                          \
        unsigned number;                                                                           \
        WARPSTEP_CLUSTER_REGISTER(number, name);                                                   \
        return number;                                                                             \
    }
WARPSTEP_CLUSTER_EXTENT(__clusterDim, "cluster_nctaid")
WARPSTEP_CLUSTER_EXTENT(__clusterRelativeBlockIdx, "cluster_ctaid")
WARPSTEP_CLUSTER_EXTENT(__clusterGridDimInClusters, "nclusterid")
WARPSTEP_CLUSTER_EXTENT(__clusterIdx, "clusterid")
WARPSTEP_CLUSTER_NUMBER(__clusterRelativeBlockRank, "cluster_ctarank")
WARPSTEP_CLUSTER_NUMBER(__clusterSizeInBlocks, "cluster_nctarank")

WARPSTEP_DEVICE void __cluster_barrier_arrive() {
    __warpstep_cluster_barrier(WARPSTEP_BARRIER_ARRIVE);
}
WARPSTEP_DEVICE void __cluster_barrier_arrive_relaxed() { __cluster_barrier_arrive(); }
WARPSTEP_DEVICE void __cluster_barrier_wait() { __warpstep_cluster_barrier(WARPSTEP_BARRIER_WAIT); }

// The same variable in the block of this rank.
WARPSTEP_DEVICE void *__cluster_map_shared_rank(const void *pointer, unsigned rank) {
    void *mapped;
    asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(pointer), "r"(rank));
    return mapped;
}

WARPSTEP_DEVICE unsigned __cluster_query_shared_rank(const void *pointer) {
    unsigned rank;
    asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(pointer));
    return rank;
}
