// Links objects with our runtime, through the toolkit's libraries as any build file would.
#include "sim/files.h"
#include "sim/front/compile.h"
#include "sim/front/compile/build.h"
#include "sim/front/compile/diagnostics.h"
#include "sim/front/compile/object_file.h"
#include "sim/resources.h"
#include "sim/toolchain.h"

typedef struct {
    bool has_main, needs_cxx;
} Needs;

static Needs read_needs(char **objects) {
    static const char *const CXX_STARTS[] = {"_Z", "__cxa", "__gxx", "__dyn", "__once"};
    Needs needs = {0};
    for (size_t i = 0; i < arrlenu(objects); i++) {
        ObjectSymbol *symbols = object_symbols(objects[i]);
        for (const ObjectSymbol *symbol = symbols; symbol != END_OF(symbols); symbol++) {
            needs.has_main |= symbol->has_size && !strcmp(symbol->name, "main");
            for (size_t j = 0; j < COUNT_OF(CXX_STARTS); j++)
                needs.needs_cxx |= !symbol->has_size && starts_with(symbol->name, CXX_STARTS[j]);
        }
        object_symbols_free(symbols);
    }
    return needs;
}

// The linker knows an object by its place in the cache, and the user by its source.
static char *with_source_names(const Build *build, char **objects, const char *messages) {
    char *text = NULL;
    append_bytes(&text, "", 0);
    for (const char *at = messages; *at;) {
        size_t i = 0;
        while (i < arrlenu(objects) && !starts_with(at, objects[i])) i++;
        if (i < arrlenu(objects)) {
            append_text(&text, "%s", build->units[i].source.path);
            at += strlen(objects[i]);
        } else {
            append_bytes(&text, at++, 1);
        }
    }
    return text;
}

static char *explain_failure(const Build *build, char **objects) {
    char *messages = job_messages(&build->link),
         *named = with_source_names(build, objects, messages);
    char *tidied = tidy_linker_messages(named), *error = job_explain_failure(&build->link, tidied);
    free(tidied);
    arrfree(named);
    free(messages);
    return error;
}

static void plan_link(Build *build, char **objects, const char *libraries, const char *runtime) {
    const Flags *flags = build->flags;
    Job *job = &build->link;
    static const char *const FLAGS[] = {LINKER_COMMAND, "-pthread", "-fno-use-linker-plugin",
                                        "-Wl,--build-id=none"};
    job_add_all(job, FLAGS, COUNT_OF(FLAGS));
    job_add(job, flags->is_shared ? "-shared" : "-pie");
    // Ours comes first, in case the flags name a real toolkit's folder.
    job_add(job, "-L%s", libraries);
    job_add_all(job, (const char *const *)objects, arrlenu(objects));
    // As with nvcc, static libraries may come in any order.
    job_add(job, "-Wl,--start-group");
    job_add_all(job, (const char *const *)flags->link_words, arrlenu(flags->link_words));
    job_add(job, "-Wl,--end-group");
    // Which files the user's own words lead to is unknown, and a job with no inputs is not kept.
    if (!flags->link_words) arrput(job->inputs, format_text("%s", runtime));
}

static bool try_link(Build *build, const char *runtime, bool needs_cxx) {
    job_add_unrecorded(&build->link, "%s", runtime);
    // Reading the C++ library's symbols takes longer than all the rest of the link.
    if (needs_cxx) job_add_unrecorded(&build->link, "-lstdc++");
    job_add_unrecorded(&build->link, "-lm");
    job_start(&build->link, build->cache);
    job_finish(&build->link, build->cache, build->interrupt);
    return build->link.done;
}

static char *run_link(Build *build, char **objects, const char *libraries, const char *runtime) {
    const Flags *flags = build->flags;
    Needs needs = flags->link_words ? (Needs){true, true} : read_needs(objects);
    if (!needs.has_main && !flags->is_shared)
        return format_text("%s: error: the program has no main function\n", flags->sources[0]);
    // gold reads the system's libraries in a third of the time. If it fails or is missing, the
    // usual linker has the last word, and its messages are the ones we read.
    if (!flags->link_words && !flags->is_shared) {
        job_add_unrecorded(&build->link, "-fuse-ld=gold");
        // Through our linker script, gold would record a relative path.
        if (try_link(build, runtime, needs.needs_cxx)) return NULL;
        job_free(&build->link);
        build->link = (Job){0};
        plan_link(build, objects, libraries, runtime);
    }
    return try_link(build, "-lcudart_static", needs.needs_cxx) ? NULL
                                                               : explain_failure(build, objects);
}

char *build_link(Build *build) {
    char *libraries = resource_path("toolkit/lib64"), *runtime = resource_path(HOST_RUNTIME);
    char **objects = NULL, *error = NULL;
    for (size_t i = 0; i < arrlenu(build->units); i++)
        arrput(objects, job_output(&build->units[i].object));
    if (libraries && runtime) {
        plan_link(build, objects, libraries, runtime);
        if (!job_find(&build->link, build->cache))
            error = run_link(build, objects, libraries, runtime);
    } else {
        error = format_text("warpstep: error: its libraries, in lib/warpstep, are missing; "
                            "install it again\n");
    }
    free_texts(objects);
    free(runtime);
    free(libraries);
    return error;
}
