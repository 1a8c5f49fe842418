// Compiles the host's hot loops in the background: see sim/front/plugin/loops.hpp. The program asks
// about once a millisecond, and goes on unoptimised until the answer is ready.
#include "sim/runtime/hot_loops.h"

#include "sim/files.h"
#include "sim/front/compile/job.h"
#include "sim/resources.h"
#include "sim/runtime/runtime.h"
#include "sim/runtime/start.h"

#include <stdio.h>

// The first request only looks in the cache, since most loops end before clang could.
enum { REQUESTS_BEFORE_COMPILING = 16, LONGEST_BITCODE = 1 << 28 };

typedef struct {
    uint64_t bitcode, number; // as in the request
    Job job;
    unsigned requests;
    NestProgress progress;
    uint32_t image;
} Nest;

struct HotLoops {
    Cache *cache;
    Nest *nests;   // stb_ds array, as is the next
    char **images; // the paths of those that are ready
};

static bool describe_job(Session *session, Job *job) {
    static const char *const FLAGS[] = {"-xir",  "-",       "-O2", "-ffp-contract=off",
                                        "-fPIC", "-shared", "-lm", "-Wno-override-module"};
    Request request = session->request;
    char *plugin = resource_path(LOOPS_PLUGIN);
    uint8_t *bitcode = request.size <= LONGEST_BITCODE ? malloc(request.size + 1) : NULL;
    bool has_input =
        plugin && bitcode && child_read(session, request.address, bitcode, request.size);
    if (has_input) {
        job_add(job, "%s", clang_command());
        job_add_all(job, FLAGS, COUNT_OF(FLAGS));
        job_add_processor(job);
        // The first makes the plug-in's options known.
        job_add(job, "-fplugin=%s", plugin);
        job_add(job, "-fpass-plugin=%s", plugin);
        job_add(job, "-mllvm=-warpstep-nest=%u", (unsigned)(request.nest / 2));
        job_add(job, "-mllvm=-warpstep-watched=%u", (unsigned)(request.nest % 2));
        job_give_input(job, NULL, bitcode, request.size);
        append_bytes(&job->recipe.text, bitcode, request.size);
        arrput(job->inputs, format_text("%s", plugin));
    }
    free(plugin);
    free(bitcode);
    return has_input;
}

static Nest *find_nest(Session *session) {
    HotLoops *loops = session->hot_loops;
    for (Nest *nest = loops->nests; nest < END_OF(loops->nests); nest++)
        if (nest->bitcode == session->request.address && nest->number == session->request.nest)
            return nest;
    Nest nest = {session->request.address, .number = session->request.nest};
    if (describe_job(session, &nest.job))
        job_find(&nest.job, loops->cache);
    else
        nest.progress = NEST_FAILED;
    arrput(loops->nests, nest);
    return &arrlast(loops->nests);
}

static bool is_being_compiled(const Nest *nest) {
    return nest->progress == NEST_COMPILING && nest->requests >= REQUESTS_BEFORE_COMPILING;
}

static void advance(Session *session, Nest *nest) {
    HotLoops *loops = session->hot_loops;
    if (++nest->requests == REQUESTS_BEFORE_COMPILING) job_start(&nest->job, loops->cache);
    if (!nest->job.done && (!is_being_compiled(nest) || job_is_running(&nest->job))) return;
    job_finish(&nest->job, loops->cache, NULL);
    nest->image = (uint32_t)(arrlenu(session->options.program->images) + arrlenu(loops->images));
    nest->progress = nest->job.done && nest->image < MAX_IMAGES ? NEST_READY : NEST_FAILED;
    if (nest->progress == NEST_READY) arrput(loops->images, job_output(&nest->job));
}

cudaError_t serve_compile_nest(Session *session, Answer *answer) {
    answer->value = NEST_FAILED;
    if (!session->options.optimises_host) return cudaSuccess;
    if (!session->hot_loops) {
        session->hot_loops = allocate(1, sizeof *session->hot_loops);
        session->hot_loops->cache = cache_open(NULL);
    }
    Nest *nest = find_nest(session);
    if (nest->progress == NEST_COMPILING) advance(session, nest);
    answer->value = nest->progress;
    answer->address = nest->image;
    if (nest->progress == NEST_READY)
        (void)snprintf((char *)session->child.mailbox->window, WINDOW_BYTES, "%s",
                       host_image(session, nest->image));
    return cudaSuccess;
}

const char *host_image(const Session *session, size_t index) {
    size_t built = arrlenu(session->options.program->images);
    if (index < built) return session->options.program->images[index];
    const HotLoops *loops = session->hot_loops;
    return loops && index - built < arrlenu(loops->images) ? loops->images[index - built] : NULL;
}

// What clang has finished by now is kept for the next run.
void hot_loops_free(HotLoops *loops) {
    static const volatile sig_atomic_t AT_ONCE = 1;
    if (!loops) return;
    for (Nest *nest = loops->nests; nest < END_OF(loops->nests); nest++) {
        if (is_being_compiled(nest))
            job_finish(&nest->job, loops->cache, job_is_running(&nest->job) ? &AT_ONCE : NULL);
        job_free(&nest->job);
    }
    arrfree(loops->nests);
    free_texts(loops->images);
    cache_close(loops->cache);
    free(loops);
}
