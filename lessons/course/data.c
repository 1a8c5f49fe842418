#include "lessons/course/data.h"

#include "lessons/course/harness.h"
#include "lessons/course/pool.h"
#include "lessons/course/syntax.h"
#include "sim/front/compile/job.h"
#include "sim/process.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum { REFERENCE_SECONDS = 60 };

// ---- The reference

typedef void ReferenceCall(uint8_t **arrays, const int64_t *numbers);

static void append_entry(char **text, const Exercise *exercise, const char *entry,
                         const char *function) {
    append_text(text, "extern \"C\" void %s(void **arrays, const long long *numbers) {", entry);
    if (function) append_text(text, " %s(", function);
    for (ptrdiff_t i = 0; function && i < arrlen(exercise->arguments); i++) {
        const Argument *argument = &exercise->arguments[i];
        if (argument->is_array)
            append_text(text, "(%s *)arrays[%td]", argument->type.name, i);
        else if (argument->type.kind == TYPE_FLOAT)
            append_text(text, "__builtin_bit_cast(double, numbers[%td])", i);
        else
            append_text(text, "(%s)numbers[%td]", argument->type.name, i);
        append_text(text, i + 1 < arrlen(exercise->arguments) ? ", " : ");");
    }
    append_text(text, "}\n");
}

// Through the cache, which notices when a header that the reference includes has changed.
static const char *compile_library(Loader *loader, const char *source) {
    const char *const command[] = {
        clang_command(), "--driver-mode=g++", "-std=c++17", "-O1",   "-fsigned-char",
        "-fwrapv",       "-ffp-contract=off", "-shared",    "-fPIC", source};
    if (!loader->cache) loader->cache = cache_open(NULL);
    Job job = {.recipe.reads_headers = true};
    job_add_all(&job, command, COUNT_OF(command));
    job_find(&job, loader->cache);
    job_start(&job, loader->cache);
    job_finish(&job, loader->cache, NULL);
    const char *library = job.done ? loader_keep(loader, job_output(&job)) : NULL;
    if (job.process < 0)
        loader_fail(loader, "cannot run %s; install it with: %s", command[0],
                    CLANG_INSTALL_COMMAND);
    else if (!library)
        loader_fail(loader, "it does not compile:\n%s", loader_keep(loader, job_messages(&job)));
    job_free(&job);
    return library;
}

const char *reference_compile(Exercise *exercise) {
    Loader *loader = &exercise->loader;
    const char *library =
        loader_keep(loader, format_text("%s/" COMPILED_REFERENCE, exercise->folder));
    if (!access(library, F_OK)) return library;
    const char *reference = loader_read_in(loader, exercise->folder, "reference.cpp");
    if (!reference) return NULL;
    char *text = NULL;
    append_line_marker(&text, "reference.cpp");
    append_text(&text, "%s\n", reference);
    append_entry(&text, exercise, "warpstep_prepare",
                 source_has_name(reference, "prepare") ? "prepare" : NULL);
    append_entry(&text, exercise, "warpstep_solve", exercise->function);
    const char *source = stage_file(loader, "reference.cpp", text, arrlenu(text));
    arrfree(text);
    return source ? compile_library(loader, source) : NULL;
}

// ---- One case

static size_t size_of(const Exercise *exercise, const CaseData *data, size_t index) {
    const Argument *argument = &exercise->arguments[index];
    return argument->is_array ? data->lengths[index] * argument->type.size : 0;
}

static void fill_cells(const Argument *array, Interval range, uint8_t *bytes, int64_t count,
                       uint64_t state) {
    uint64_t choices = (uint64_t)(int64_t)range.high - (uint64_t)(int64_t)range.low + 1;
    for (int64_t i = 0; i < count; i++, bytes += array->type.size) {
        uint64_t random = next_random(&state);
        int64_t whole = (int64_t)range.low + (int64_t)(random % choices);
        double real = range.low + (range.high - range.low) * (double)(random >> 11) * 0x1p-53;
        float single = (float)real;
        const void *cell = array->type.size == sizeof single ? (void *)&single : &real;
        memcpy(bytes, array->type.kind == TYPE_FLOAT ? cell : &whole, array->type.size);
    }
}

typedef struct {
    const Exercise *exercise;
    const char *reference;
    CaseData *data;
    uint64_t seed;
} Request;

static bool call_reference(const Request *request, void *library, const char *entry, FILE *report) {
    ReferenceCall *call;
    void *symbol = dlsym(library, entry);
    memcpy(&call, &symbol, sizeof call);
    if (!call) return false;
    call(request->data->given, request->data->lengths);
    for (size_t i = 0; i < arrlenu(request->exercise->arguments); i++)
        (void)fwrite(request->data->given[i], 1, size_of(request->exercise, request->data, i),
                     report);
    return true;
}

// Reports every array as it is given, and then every array as the reference leaves it.
static bool run_reference(void *context, size_t index, FILE *report) {
    (void)index;
    Request *request = context;
    CaseData *data = request->data;
    for (size_t i = 0; i < arrlenu(request->exercise->arguments); i++) {
        const Argument *argument = &request->exercise->arguments[i];
        uint64_t stream = next_random(&request->seed);
        data->given[i] = allocate(size_of(request->exercise, data, i), 1);
        const Case *test = data->sizes.test;
        Interval range = test->has_range[i] ? test->ranges[i] : argument->range;
        if (argument->is_filled)
            fill_cells(argument, range, data->given[i], data->lengths[i], stream);
    }
    void *library = dlopen(request->reference, RTLD_NOW);
    return library && call_reference(request, library, "warpstep_prepare", report) &&
           call_reference(request, library, "warpstep_solve", report);
}

static bool fail_case(Exercise *exercise, const char *file, const char *message) {
    Loader *loader = &exercise->loader;
    loader->path = loader_keep(loader, format_text("%s/%s", exercise->folder, file));
    loader->line = 0;
    return loader_fail(loader, "%s", message);
}

static double cell_at(const Argument *array, const uint8_t *bytes, int64_t index) {
    return value_number(value_load(&array->type, bytes + index * array->type.size, NULL));
}

static void work_out_tolerances(CaseData *data, const Exercise *exercise) {
    const Argument *arguments = exercise->arguments;
    double largest_input = 0;
    for (ptrdiff_t i = 0; i < arrlen(arguments); i++)
        for (int64_t j = 0; arguments[i].is_filled && j < data->lengths[i] && largest_input < 1;
             j++)
            largest_input = fmax(largest_input, fabs(cell_at(&arguments[i], data->given[i], j)));
    for (ptrdiff_t i = 0; i < arrlen(arguments); i++) {
        const Argument *array = &arguments[i];
        if (!array->is_compared || array->type.kind != TYPE_FLOAT) continue;
        double *expected = NULL;
        for (int64_t j = 0; j < data->lengths[i]; j++)
            arrput(expected, cell_at(array, data->expected[i], j));
        data->tolerances[i] =
            tolerance_of(exercise, array->has_tolerance ? array->tolerance : exercise->tolerance,
                         expected, largest_input);
        arrfree(expected);
    }
}

bool case_data_make(CaseData *data, Exercise *exercise, const char *reference, const Sizes *sizes,
                    uint64_t seed) {
    *data = (CaseData){.sizes = *sizes};
    size_t count = arrlenu(exercise->arguments), total = 0;
    for (size_t i = 0; i < count; i++) {
        const char *length = exercise->arguments[i].length;
        data->lengths[i] = length ? exercise_evaluate(exercise, sizes, length) : sizes->values[i];
        if (!length) continue;
        if (data->lengths[i] < 0 || data->lengths[i] > MAX_CASE_CELLS)
            return fail_case(exercise, "checks.txt", "an array needs from 0 to 16777216 cells");
        data->cell_count += data->lengths[i];
        total += size_of(exercise, data, i);
    }
    Request request = {exercise, reference, data, seed};
    WorkResult result = pool_run_one(
        &(Pool){.context = &request, .work = run_reference, .seconds = REFERENCE_SECONDS});
    data->storage = result.report;
    if (!result.succeeded || arrlenu(result.report) != 2 * total)
        return fail_case(exercise, "reference.cpp",
                         "it crashed, or did not end, on one of the cases");
    uint8_t *at = (uint8_t *)data->storage;
    for (size_t i = 0; i < count; at += size_of(exercise, data, i++)) {
        data->given[i] = at;
        data->expected[i] = at + total;
        if (exercise->arguments[i].is_unordered)
            sort_cells(&exercise->arguments[i].type, data->expected[i], data->lengths[i]);
    }
    work_out_tolerances(data, exercise);
    return true;
}

void case_data_free(CaseData *data) { arrfree(data->storage); }

void case_data_append(char **bytes, const Exercise *exercise, const CaseData *data) {
    for (size_t i = 0; i < arrlenu(exercise->arguments); i++) {
        append_bytes(bytes, &data->lengths[i], sizeof data->lengths[i]);
        if (exercise->arguments[i].is_filled)
            append_bytes(bytes, data->given[i], size_of(exercise, data, i));
    }
}

// ---- Comparing

static int compare_values(const void *one, const void *other) {
    Value a = *(const Value *)one, b = *(const Value *)other;
    double first = value_number(a), second = value_number(b);
    if (isnan(first) || isnan(second)) return !!isnan(first) - !!isnan(second);
    if (first != second) return first < second ? -1 : 1;
    return (a.bits > b.bits) - (a.bits < b.bits); // too wide for a double to tell apart
}

void sort_cells(const Type *type, uint8_t *bytes, size_t count) {
    Value *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = value_load(type, bytes + i * type->size, NULL);
    qsort(values, count, sizeof *values, compare_values);
    for (size_t i = 0; i < count; i++) memcpy(bytes + i * type->size, &values[i].bits, type->size);
    free(values);
}

bool cell_is_right(Value found, Value expected, Tolerance tolerance) {
    if (!found.defined) return false;
    if (found.type->kind != TYPE_FLOAT) return found.bits == expected.bits;
    return is_close(value_number(found), value_number(expected), tolerance);
}
