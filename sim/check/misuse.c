// Instructions that are used against their rules: tensor cores, barriers, clusters, the heap and
// textures. Each mistake is one row here.
#include "sim/check/reporter.h"

// The message follows the thread's name, and the misuse's number stands in place of its '#'.
// If `site_label` is set, that number is a site instead.
static const struct {
    FindingKind kind;
    const char *message, *help, *site_label;
} WORDS[MISUSE_COUNT] = {
    [MISUSE_PARTIAL_WARP] =
        {.kind = FINDING_WARP_MASK,
         "uses the tensor core with only # of its warp's 32 lanes",
         "a fragment is spread over a whole warp: make the block a multiple of 32 threads, and "
         "let any condition around the call be the same for all lanes of a warp"},
    [MISUSE_BARRIER_COUNTS] =
        {.kind = FINDING_BARRIER_DIVERGENCE,
         "gives a named barrier another count than the # threads that others wait for there",
         "every bar.sync and bar.arrive of one round must count all the threads that take part"},
    [MISUSE_DOUBLE_FREE] = {.kind = FINDING_USE_AFTER_FREE,
                            "frees memory that has been freed already",
                            "let exactly one thread free each allocation",
                            "first freed here"},
    [MISUSE_FAILED_LAUNCH] =
        {.kind = FINDING_API_ERROR,
         "ends without having asked why a launch of its own failed",
         "launch no grid without blocks, and keep a block within 1024 threads and 48 KB of shared "
         "memory; cudaGetLastError() works in a kernel too",
         "this fails with cudaErrorInvalidConfiguration"},
    [MISUSE_PRIVATE_ARGUMENT] =
        {.kind = FINDING_OUT_OF_BOUNDS,
         "passes a pointer to local or shared memory to a kernel that it launches",
         "another grid can reach only global memory: pass the value itself, or put it in memory "
         "from cudaMalloc or malloc"},
    [MISUSE_ENDLESS_LAUNCHES] =
        {.kind = FINDING_STACK_OVERFLOW,
         "launches a kernel, past the limit of # nested launches or launches from one grid",
         "give the recursion a case that ends it, and let each child do more of the work"},
    [MISUSE_BARRIER_NUMBER] = {.kind = FINDING_BARRIER_DIVERGENCE,
                               "uses barrier #, which does not exist",
                               "a block has the barriers 0 to 15, of which __syncthreads() uses 0"},
    [MISUSE_BARRIER_THREADS] = {.kind = FINDING_BARRIER_DIVERGENCE,
                                "gives a named barrier a count of # threads",
                                "a barrier counts whole warps, so give it a multiple of 32"},
    [MISUSE_MBARRIER_SPACE] = {.kind = FINDING_OUT_OF_BOUNDS,
                               "uses an mbarrier that is not in shared memory",
                               "declare the barrier __shared__"},
    [MISUSE_MBARRIER_UNSET] =
        {.kind = FINDING_UNINITIALIZED,
         "uses a barrier that has not been initialised",
         "let one thread call init(&barrier, count), and then all call __syncthreads()"},
    [MISUSE_MBARRIER_ARRIVAL] =
        {.kind = FINDING_BARRIER_DIVERGENCE,
         "arrives too often at a barrier that expects # arrivals",
         "initialise the barrier with the number of arrivals that each phase has"},
    [MISUSE_COPY_SPACES] =
        {.kind = FINDING_OUT_OF_BOUNDS,
         "starts an asynchronous copy between the wrong kinds of memory",
         "cp.async and __pipeline_memcpy_async copy from global memory to shared memory"},
    [MISUSE_CLUSTER_RANK] =
        {.kind = FINDING_OUT_OF_BOUNDS,
         "uses the shared memory of block #, which is not in its cluster",
         "a rank counts within the cluster, from 0 to cluster.num_blocks() - 1"},
    [MISUSE_BLOCK_NOT_STARTED] =
        {.kind = FINDING_RACE,
         "uses the shared memory of its cluster's block #, which may not have started",
         "call cluster.sync() before the first use of another block's shared memory"},
    [MISUSE_BLOCK_ENDED] =
        {.kind = FINDING_USE_AFTER_FREE,
         "uses the shared memory of its cluster's block #, which has ended",
         "call cluster.sync() after the last use of another block's shared memory, so that no "
         "block ends too soon"},
    [MISUSE_BAD_FREE] =
        {.kind = FINDING_OUT_OF_BOUNDS,
         "frees a pointer that did not come from malloc or new in a kernel",
         "pass the very pointer that malloc returned; only the host can free what cudaMalloc gave "
         "to the host"},
    [MISUSE_NO_TEXTURE] = {.kind = FINDING_OUT_OF_BOUNDS,
                           "uses a handle that is no texture or surface",
                           "check that cudaCreateTextureObject or cudaCreateSurfaceObject "
                           "succeeded, and that the kernel gets the right handle"},
    [MISUSE_TEXTURE_DESTROYED] = {.kind = FINDING_USE_AFTER_FREE,
                                  "uses a texture or surface object that has been destroyed",
                                  "destroy it after the last kernel that uses it has ended",
                                  "destroyed here"},
    [MISUSE_SURFACE_RANGE] =
        {.kind = FINDING_OUT_OF_BOUNDS,
         "uses a place outside the surface",
         "guard the access, or pass cudaBoundaryModeClamp or cudaBoundaryModeZero; x counts bytes"},
    [MISUSE_SURFACE_ALIGNMENT] = {.kind = FINDING_MISALIGNED,
                                  "gives a surface an x that is not a multiple of #",
                                  "a surface's x counts bytes: pass x * sizeof(element)"},
};

static void on_fault(void *context, const Fault *fault) {
    if (fault->kind != FAULT_MISUSE && fault->kind != FAULT_FATAL_MISUSE) return;
    Reporter *reporter = context;
    const Actor *actor = &fault->actor;
    Cause cause = cause_at(reporter, WORDS[fault->misuse].kind, fault->kind << 8 | fault->misuse,
                           actor->instruction->site, 0);
    Finding *finding =
        report_in_kernel(reporter, cause, SEVERITY_ERROR, actor, count_lanes(actor->lanes));
    if (!finding) return;
    const char *message = WORDS[fault->misuse].message, *gap = strchr(message, '#');
    finding->message = gap ? format_text("%s %.*s%u%s", actor_name(actor).text,
                                         (int)(gap - message), message, fault->number, gap + 1)
                           : format_text("%s %s", actor_name(actor).text, message);
    finding->counted = "times";
    finding->help = format_text("%s", WORDS[fault->misuse].help);
    LOCATE(reporter, finding, actor->instruction->site, "%s",
           fault->kind == FAULT_MISUSE ? "here" : "the launch ends here");
    if (WORDS[fault->misuse].site_label)
        LOCATE(reporter, finding, fault->number, "%s", WORDS[fault->misuse].site_label);
}

Observer misuse_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .fault = on_fault};
}
