#include "sim/check/reporter.h"

#include <inttypes.h>

static uint32_t line_hash(Reporter *reporter, Site site) {
    while (arrlenu(reporter->line_hashes) <= site) arrput(reporter->line_hashes, 0);
    if (reporter->line_hashes[site]) return reporter->line_hashes[site];
    Place place = machine_place(reporter->machine, site);
    return reporter->line_hashes[site] =
               place.file ? (uint32_t)stbds_hash_string((char *)place.file, 0) + place.line : 1;
}

Cause cause_at(Reporter *reporter, FindingKind kind, uint32_t detail, Site site, Site other) {
    uint32_t a = line_hash(reporter, site), b = line_hash(reporter, other);
    return (Cause){kind, detail, SMALLER(a, b), LARGER(a, b)};
}

void involve_thread(Finding *finding, uint64_t block, unsigned thread) {
    finding->threads[finding->thread_count++] = (FindingThread){block, thread};
}

void involve_cell(Finding *finding, const Object *object, int64_t offset) {
    finding->has_cell = true;
    finding->object = object->id;
    finding->offset = offset;
}

bool is_library_site(const Reporter *reporter, Site site) {
    return module_site_kind(reporter->machine->module, site) == SITE_LIBRARYS;
}

Site users_site(const Reporter *reporter, Site site, const Operation *operation) {
    bool has_call = operation && is_library_site(reporter, site) &&
                    machine_place(reporter->machine, operation->site).file;
    return has_call ? operation->site : site;
}

// A user can hand a library bad memory, but has no say in how its threads work together.
static bool is_librarys_business(const Reporter *reporter, FindingKind kind, Severity severity,
                                 const Actor *actor) {
    bool concerns_threads = kind == FINDING_WARP_MASK || kind == FINDING_BARRIER_DIVERGENCE ||
                            kind == FINDING_ALIASED_SHARED;
    return (concerns_threads || (severity != SEVERITY_ERROR && kind != FINDING_RACE)) &&
           is_library_site(reporter, actor->instruction->site);
}

Finding *report_in_kernel(Reporter *reporter, Cause cause, Severity severity, const Actor *actor,
                          uint64_t count) {
    if (is_librarys_business(reporter, cause.kind, severity, actor)) return NULL;
    reporter->acting = actor_launch(actor)->config.operation;
    Finding *finding = findings_add(reporter->findings, cause, severity, count);
    if (!finding) return NULL;
    const Block *block = actor->warp->block;
    const LaunchConfig *config = &block->launch->config;
    Label loops =
        loop_variables_label(block, actor_thread(actor), actor->instruction - config->kernel->code);
    finding->context = format_text("block %s%s%s", position_label(config->grid, block->index).text,
                                   *loops.text ? ", " : "", loops.text);
    finding->operation = config->operation ? config->operation->sequence : 0;
    finding->move = block->launch->moves;
    involve_thread(finding, block->index, actor_thread(actor));
    return finding;
}

Finding *report_fault(Reporter *reporter, FindingKind kind, const Fault *fault) {
    const Actor *actor = &fault->actor;
    Cause cause = cause_at(reporter, kind, fault->kind, actor->instruction->site, 0);
    return report_in_kernel(reporter, cause, SEVERITY_ERROR, actor, count_lanes(actor->lanes));
}

// A library's kernel, or the path to a pointer in its parameters, can have a name that fills the
// screen and tells the user nothing.
static bool is_template_soup(const char *name) { return strlen(name) > 48 && strchr(name, '<'); }

void locate_launch(const Reporter *reporter, Finding *finding, const Launch *launch) {
    const LaunchConfig *config = &launch->config;
    if (!config->operation) return;
    if (is_template_soup(config->kernel->name)) {
        LOCATE(reporter, finding, config->operation->site, "launched here");
        return;
    }
    LOCATE(reporter, finding, config->operation->site, "launched as %s<<<%s, %s%s>>>",
           config->kernel->name, extent_label(config->grid).text, extent_label(config->block).text,
           config->dynamic_shared_bytes ? label_format(", %u", config->dynamic_shared_bytes).text
                                        : "");
}

Label thread_name(const Launch *launch, unsigned thread) {
    return label_format("thread %s", position_label(launch->config.block, thread).text);
}

Label actor_name(const Actor *actor) {
    return thread_name(actor_launch(actor), actor_thread(actor));
}

const char *access_verb(AccessKind kind) {
    if (kind == ACCESS_ATOMIC_UPDATE) return "updates";
    return kind == ACCESS_READ || kind == ACCESS_ATOMIC_READ ? "reads" : "writes";
}

// A library's kernel reaches the user's data by a path such as driver.m_functor.cells.m_pointer.
// Of such a path only the last part that the user can have named is kept. False if there is none.
static bool shorten_path(Label *name) {
    if (!strstr(name->text, ".m_") && !is_template_soup(name->text)) return true;
    Label path = *name;
    path.text[strcspn(path.text, "<")] = '\0';
    bool is_cut = strchr(name->text, '<');
    for (char *dot; (dot = strrchr(path.text, '.')); *dot = '\0', is_cut = false)
        if (!is_cut && dot[1] != '_' && !starts_with(dot + 1, "m_")) {
            *name = label_format("%s", dot + 1);
            return true;
        }
    return false;
}

Array named_array(const Reporter *reporter, const Launch *launch, const Object *object,
                  int64_t offset) {
    if (!launch && object->id < arrlenu(reporter->buffers) && reporter->buffers[object->id].count)
        return reporter->buffers[object->id];
    Array array = array_at(reporter->machine, launch, object, offset);
    if (launch && !shorten_path(&array.name))
        array.name = array_at(reporter->machine, NULL, object, offset).name;
    return array;
}

Label cell_name(const Reporter *reporter, const Launch *launch, const Object *object,
                int64_t offset, uint64_t size) {
    Array array = named_array(reporter, launch, object, offset);
    return array_part_name(&array, offset, size);
}

static void remember_names(void *context, const Launch *launch) {
    Reporter *reporter = context;
    Array *arrays = parameter_arrays(launch);
    for (size_t i = 0; i < arrlenu(arrays); i++) {
        if (arrays[i].offset) continue; // it has only a part of the buffer
        if (!shorten_path(&arrays[i].name)) continue;
        while (arrlenu(reporter->buffers) <= arrays[i].object)
            arrput(reporter->buffers, (Array){0});
        reporter->buffers[arrays[i].object] = arrays[i];
    }
    arrfree(arrays);
}

Observer names_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .launch_begin = remember_names};
}
