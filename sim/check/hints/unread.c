// Results and inputs that nobody reads. Each word of device memory remembers who wrote it, and
// whether a kernel has read it since.
#include "sim/check/hints/hints.h"

enum { WORD = 4, WORD_BUDGET = 1 << 23, MAX_WRITERS = 127, WAS_READ = 0x80 };

// A line of host code that launches a kernel or uploads data.
typedef struct {
    Site site, overwritten;
    const Kernel *kernel; // NULL for an upload
    size_t arguments;     // a hash of the first launch's
    bool has_read, has_written, is_used;
    bool fills_buffer; // an upload of less may be a header, as before a Kokkos View's elements
    uint32_t object;   // the id of the first that it wrote
} Writer;

enum { NOBODY, MANAGED_BY_HOST, FIRST_WRITER };

typedef struct {
    uint8_t *words; // a writer's number, plus WAS_READ; NULL until the object is used
    size_t count;
    Site read_at;
    uint64_t reads, consecutive_reads; // by warps
    uint64_t downloaded;               // the longest copy from its start
    Site download;
} Shadow;

struct Unread {
    Reporter *reporter;
    Writer *writers; // stb_ds array, by number
    Shadow *shadows; // stb_ds array, by Object.id
    const Launch *launch;
    uint8_t launch_writer;
    uint64_t accesses, words;
    bool has_given_up, has_launched, has_copied;
};

static void give_up(Unread *unread) {
    unread->has_given_up = true;
    listen_to_accesses(unread->reporter->machine, unread, NULL);
}

static uint8_t find_writer(Unread *unread, Writer writer) {
    for (size_t i = FIRST_WRITER; i < arrlenu(unread->writers); i++)
        if (unread->writers[i].site == writer.site && unread->writers[i].kernel == writer.kernel)
            return (uint8_t)i;
    if (arrlen(unread->writers) == MAX_WRITERS || !writer.site) give_up(unread);
    if (unread->has_given_up) return NOBODY;
    arrput(unread->writers, writer);
    return (uint8_t)(arrlen(unread->writers) - 1);
}

// NULL if the object is not followed.
static Shadow *shadow_of(Unread *unread, const Object *object) {
    while (arrlenu(unread->shadows) <= object->id) arrput(unread->shadows, (Shadow){0});
    Shadow *shadow = &unread->shadows[object->id];
    if (shadow->words) return shadow;
    shadow->count = (object->size + WORD - 1) / WORD;
    unread->words += shadow->count;
    if (unread->words > WORD_BUDGET) give_up(unread);
    if (unread->has_given_up) return NULL;
    shadow->words = allocate(shadow->count, 1);
    // The host's own writes are not reported, but they have left their mark.
    for (size_t i = 0; object->space == SPACE_MANAGED && !object->declaration && i < shadow->count;
         i++)
        if (object->definedness[i * WORD] == DEFINED) shadow->words[i] = MANAGED_BY_HOST;
    return shadow;
}

// What an access does to each word that it touches.
typedef struct {
    bool reads, writes;
    bool is_copy; // which reads a result, but makes no use of an input
    uint8_t actor;
    Site site;
} Use;

static uint8_t use_word(Unread *unread, uint8_t word, const Use *use) {
    uint8_t number = word % WAS_READ;
    Writer *writer = &unread->writers[number];
    // A launch that only reads what the same line wrote before is no use to anyone.
    if (use->reads && number != use->actor) writer->is_used = true;
    if (use->reads && !use->is_copy) word |= WAS_READ;
    if (!use->writes) return word;
    if (number != use->actor && !writer->overwritten) writer->overwritten = use->site;
    // A kernel that reads nothing may only be clearing the buffer for the next.
    if (number != use->actor && writer->kernel && !writer->has_read && !use->is_copy)
        writer->is_used = true;
    return use->actor | (unread->writers[use->actor].kernel ? word & WAS_READ : 0);
}

// Neighbouring words nearly always have the same history.
static void use_bytes(Unread *unread, Shadow *shadow, uint64_t offset, uint64_t size,
                      const Use *use) {
    uint8_t *words = shadow->words + offset / WORD;
    size_t count = (offset + size - 1) / WORD - offset / WORD + 1;
    if (count > 1 && !memcmp(words, words + 1, count - 1))
        memset(words, use_word(unread, *words, use), count);
    else
        for (size_t i = 0; i < count; i++) words[i] = use_word(unread, words[i], use);
}

// The rows of a tile are runs of neighbours, and each run is dealt with at once.
static void use_scattered_bytes(Unread *unread, Shadow *shadow, const Access *access,
                                const Use *use) {
    uint64_t start = access->offsets[lowest_lane(access->actor.lanes)], end = start;
    FOR_EACH_LANE (lane, access->actor.lanes) {
        if (access->offsets[lane] != end) {
            use_bytes(unread, shadow, start, end - start, use);
            start = access->offsets[lane];
        }
        end = access->offsets[lane] + access->size;
    }
    use_bytes(unread, shadow, start, end - start, use);
}

static void note_writer(Writer *writer, const Object *object) {
    if (!writer->has_written) writer->object = object->id;
    writer->has_written = true;
    // Whether the host looks at these is not reported.
    writer->is_used |= object->space == SPACE_MANAGED || object->space == SPACE_PINNED;
}

static bool has_other_effects(const Kernel *kernel) {
    for (const Instruction *each = kernel->code; each != END_OF(kernel->code); each++)
        if (each->opcode == OP_PRINTF || each->opcode == OP_ASSERT_FAILED) return true;
    return false;
}

static void on_block(void *context, const Block *block) {
    Unread *unread = context;
    const LaunchConfig *config = &block->launch->config;
    if (unread->launch == block->launch || unread->has_given_up) return;
    unread->launch = block->launch;
    unread->has_launched = true;
    Writer writer = {.site = config->operation ? config->operation->site : 0,
                     .kernel = config->kernel,
                     .arguments = stbds_hash_bytes((void *)config->arguments,
                                                   config->kernel->argument_bytes, 0)};
    unread->launch_writer = find_writer(unread, writer);
}

static void on_launch_end(void *context, const Launch *launch) {
    (void)launch;
    ((Unread *)context)->launch = NULL;
}

static void on_access(void *context, const Access *access) {
    Unread *unread = context;
    if (++unread->accesses > ACCESS_BUDGET) give_up(unread);
    Shadow *shadow = access->object->bytes ? shadow_of(unread, access->object) : NULL;
    if (!shadow) return;
    Writer *writer = &unread->writers[unread->launch_writer];
    Use use = {.reads = access->kind != ACCESS_WRITE && access->kind != ACCESS_ATOMIC_WRITE,
               .writes = access_writes(access->kind),
               .actor = unread->launch_writer,
               .site = writer->site};
    LaneMask lanes = access->actor.lanes;
    unsigned first = lowest_lane(lanes), count = count_lanes(lanes);
    if (use.reads) {
        writer->has_read = true;
        if (!shadow->reads++) shadow->read_at = access->actor.instruction->site;
        shadow->consecutive_reads += access->contiguous && count > 1;
    }
    if (use.writes) note_writer(writer, access->object);
    // Its threads signal to each other, which may be all that it is for.
    writer->is_used |= actor_launch(&access->actor)->config.kernel->polls;
    if (access->contiguous && highest_lane(lanes) - first + 1 == count)
        use_bytes(unread, shadow, access->offsets[first], (uint64_t)count * access->size, &use);
    else
        use_scattered_bytes(unread, shadow, access, &use);
}

static void on_range_access(void *context, const RangeAccess *access) {
    Unread *unread = context;
    Shadow *shadow = unread->has_given_up ? NULL : shadow_of(unread, access->object);
    if (!shadow || access->operation->stream == HOST_STREAM) return;
    unread->accesses += 1 + access->size / 1024;
    if (unread->accesses > ACCESS_BUDGET) give_up(unread);
    // Anything else, such as a library's routine, is taken to read as a kernel does.
    bool is_copy = strstr(access->operation->name, "Memcpy") != NULL;
    unread->has_copied |= is_copy;
    uint8_t number = NOBODY;
    if (is_copy && access_writes(access->kind))
        number = find_writer(unread, (Writer){.site = access->site});
    if (number != NOBODY) {
        note_writer(&unread->writers[number], access->object);
        unread->writers[number].fills_buffer |= access->size == access->object->size;
    }
    if (is_copy && access->kind == ACCESS_READ && !access->offset &&
        access->size > shadow->downloaded) {
        shadow->downloaded = access->size;
        shadow->download = access->site;
    }
    Use use = {access->kind != ACCESS_WRITE, access_writes(access->kind), is_copy, number,
               access->site};
    if (access->size) use_bytes(unread, shadow, access->offset, access->size, &use);
}

static Array array_of(const Unread *unread, uint32_t id) {
    return named_array(unread->reporter, NULL, unread->reporter->machine->memory.objects[id], 0);
}

// A first launch that only warms the GPU up is repeated later, in earnest.
static bool is_repeated(const Unread *unread, const Writer *writer) {
    for (const Writer *other = unread->writers; other != END_OF(unread->writers); other++)
        if (other->is_used && other->kernel == writer->kernel &&
            other->arguments == writer->arguments)
            return true;
    return false;
}

static void hint_at_result(const Unread *unread, const Writer *writer) {
    Reporter *reporter = unread->reporter;
    // A program that never copies anything is only there to be watched.
    if (!unread->has_copied || is_repeated(unread, writer) || has_other_effects(writer->kernel))
        return;
    Finding *hint = add_hint(reporter, FINDING_UNREAD, writer->site);
    if (!hint) return;
    Label name = array_of(unread, writer->object).name;
    hint->message = format_text("nobody reads what this launch of %s writes to %s",
                                kernel_label(writer->kernel).text, name.text);
    LOCATE(reporter, hint, writer->site, "its results are never used");
    LOCATE(reporter, hint, writer->overwritten, "this overwrites them");
    hint->help = format_text("fetch them with cudaMemcpy(host, device, bytes, "
                             "cudaMemcpyDeviceToHost), or pass that buffer to the next kernel as "
                             "its input");
}

static void hint_at_upload(const Unread *unread, const Writer *writer) {
    if (writer->overwritten || !writer->fills_buffer || !unread->has_launched) return;
    Finding *hint = add_hint(unread->reporter, FINDING_UNREAD, writer->site);
    if (!hint) return;
    hint->message = format_text("no kernel reads what this copy puts in %s",
                                array_of(unread, writer->object).name.text);
    LOCATE(unread->reporter, hint, writer->site, "the data is never used");
    hint->help = format_text("check which buffers the launch passes, and which the kernel reads");
}

static bool is_input(const Unread *unread, uint8_t word) {
    uint8_t writer = word % WAS_READ;
    return writer != NOBODY && !unread->writers[writer].kernel;
}

// Warps have swept through an input, and missed its start or its end; or they started late and
// missed most of it. A table or a sparse array is read here and there instead.
static void hint_at_missed_part(const Unread *unread, uint32_t id) {
    const Shadow *shadow = &unread->shadows[id];
    if (!shadow->reads || shadow->consecutive_reads * 2 <= shadow->reads) return;
    size_t first = shadow->count, end = 0, read = 0;
    for (size_t i = 0; i < shadow->count; i++) {
        if (!(shadow->words[i] & WAS_READ)) {
            if (!is_input(unread, shadow->words[i])) return;
            continue;
        }
        first = SMALLER(first, i);
        end = i + 1;
        read++;
    }
    bool has_gaps = read < end - first;
    if (!read ||
        (has_gaps ? !first || read * 2 > shadow->count : (first > 0) == (end < shadow->count)))
        return;
    Array array = array_of(unread, id);
    if (first && array.first_index < 0) return; // a header lies before it, as in a Kokkos View
    uint64_t from = first ? 0 : end * WORD, to = first ? first * WORD : shadow->count * WORD;
    // A shift or a difference leaves out an element or two on purpose.
    if (to - from <= 2 * array.element->size || !array_contains(&array, id, from) ||
        !array_contains(&array, id, to - 1))
        return;
    Finding *hint = add_hint(unread->reporter, FINDING_UNREAD, shadow->read_at);
    if (!hint) return;
    Label range =
        array_range_name(&array, array_cell_at(&array, from), array_cell_at(&array, to - 1) + 1);
    hint->message = format_text("no thread reads %s, though other elements are read", range.text);
    LOCATE(unread->reporter, hint, shadow->read_at, "this misses the %s", first ? "start" : "end");
    hint->help = format_text(
        "%s", first ? "the first thread's index should be 0: blockIdx.x * blockDim.x + threadIdx.x"
                    : "let the index count the blocks, as in blockIdx.x * blockDim.x + "
                      "threadIdx.x, and launch (n + threads - 1) / threads of them");
}

static void hint_at_short_download(const Unread *unread, uint32_t id) {
    const Shadow *shadow = &unread->shadows[id];
    if (!shadow->downloaded) return;
    const Object *object = unread->reporter->machine->memory.objects[id];
    Array array = array_of(unread, id);
    uint64_t size = array.element->size, bytes = shadow->downloaded;
    const char *slip = bytes * size == object->size ? "one for each element"
                       : bytes == sizeof(void *)    ? "the size of a pointer"
                       : size == sizeof(double) && bytes * 2 == object->size
                           ? "as if its elements had four"
                           : NULL;
    if (!slip || bytes <= size || bytes >= object->size || !type_is_scalar(array.element)) return;
    uint8_t last = shadow->words[shadow->count - 1];
    if (!unread->writers[last % WAS_READ].kernel) return;
    Finding *hint = add_hint(unread->reporter, FINDING_UNREAD, shadow->download);
    if (!hint) return;
    hint->message = format_text("this copy fetches only %s of %s, %s", amount(bytes, "byte").text,
                                array.name.text, slip);
    LOCATE(unread->reporter, hint, shadow->download, "the other results stay on the device");
    hint->help = format_text("the size is in bytes: n * sizeof(element)");
}

// A library leaves scratch data behind, and sets variables of its own that few kernels need.
static bool is_librarys(const Unread *unread, const Writer *writer) {
    const Reporter *reporter = unread->reporter;
    const StaticObject *variable = reporter->machine->memory.objects[writer->object]->declaration;
    return (writer->kernel && is_library_site(reporter, writer->kernel->declared)) ||
           (variable && is_library_site(reporter, variable->declared));
}

static void on_program_end(void *context, bool has_exited) {
    const Unread *unread = context;
    if (!has_exited || unread->has_given_up || unread->reporter->machine->has_unobserved_work)
        return;
    for (uint32_t id = 0; id < arrlenu(unread->shadows); id++) {
        hint_at_missed_part(unread, id);
        hint_at_short_download(unread, id);
    }
    for (const Writer *writer = unread->writers + FIRST_WRITER; writer < END_OF(unread->writers);
         writer++) {
        if (!writer->has_written || writer->is_used || is_librarys(unread, writer)) continue;
        if (writer->kernel)
            hint_at_result(unread, writer);
        else if (!arrlen(unread->reporter->findings->hints))
            hint_at_upload(unread, writer);
    }
}

Unread *watch_unread(Machine *machine, Reporter *reporter) {
    Unread *unread = allocate(1, sizeof *unread);
    unread->reporter = reporter;
    while (arrlen(unread->writers) < FIRST_WRITER) arrput(unread->writers, (Writer){0});
    machine_observe(machine, (Observer){.context = unread,
                                        .block_begin = on_block,
                                        .block_resume = on_block,
                                        .launch_end = on_launch_end,
                                        .access = on_access,
                                        .ignores_shared_accesses = true,
                                        .range_access = on_range_access,
                                        .program_end = on_program_end});
    return unread;
}

void unread_free(Unread *unread) {
    for (size_t i = 0; i < arrlenu(unread->shadows); i++) free(unread->shadows[i].words);
    arrfree(unread->shadows);
    arrfree(unread->writers);
    free(unread);
}
