// The first NaN or infinity that a kernel stores, and the operation that made it. One that is
// thrown away, or that the program put there on purpose, gets no hint.
#include "sim/check/hints/hints.h"
#include "sim/vm/arithmetic.h"
#include "sim/vm/library.h"

// An operation that made one out of ordinary numbers.
typedef struct {
    Site site; // 0 if there has been none in this launch
    Label text, thread;
    const char *cure;
} Birth;

struct NotFinite {
    Reporter *reporter;
    Birth birth;
    unsigned accesses;
    bool is_deliberate; // a kernel has loaded one, or has one among its constants
    bool has_hinted;
};

static double float_in(const Warp *warp, Row row, bool is_double, unsigned lane) {
    return is_double ? double_of_bits(warp_read_64(warp, row, lane))
                     : float_of_bits(warp_row(warp, row)[lane]);
}

static const char *name_of_value(double value) {
    return isnan(value) ? "NaN" : value < 0 ? "-infinity" : "infinity";
}

static Label full_name(const Actor *actor, unsigned lane) {
    const Launch *launch = actor_launch(actor);
    return label_format("%s of block %s",
                        thread_name(launch, actor->warp->first_thread + lane).text,
                        position_label(launch->config.grid, actor->warp->block->index).text);
}

static const char *cure_for_function(const char *name) {
    if (strstr(name, "exp")) return "subtract the largest argument first, as a stable softmax does";
    if (strstr(name, "log")) return "keep the argument above 0, as in fmaxf(x, 1e-30f)";
    return "keep the argument within the function's range; rounding can push it just outside";
}

// The site is 0 if an operand was not finite already.
static Birth describe_birth(const Actor *actor, unsigned lane) {
    const Instruction *check = actor->instruction, *made = check - 1;
    bool is_library = made->opcode == OP_LIBRARY;
    const char *name = is_library ? library_function((int)made->immediate)->name : "sqrt";
    bool divides = made->opcode == OP_DIVIDE_F32 || made->opcode == OP_DIVIDE_F64;
    bool has_two = divides || strstr(name, "pow") || strstr(name, "div") || strstr(name, "fmod");
    double a = float_in(actor->warp, made->a, operand_of(made, 0).count > 1, lane);
    double b = has_two ? float_in(actor->warp, made->b, operand_of(made, 1).count > 1, lane) : 0;
    if (!isfinite(a) || !isfinite(b)) return (Birth){0};
    // An intrinsic's name is like llvm.exp.f32.
    name += starts_with(name, "llvm.") ? strlen("llvm.") : 0;
    int length = (int)strcspn(name, ".");
    Label text = divides   ? label_format("%g / %g", a, b)
                 : has_two ? label_format("%.*s(%g, %g)", length, name, a, b)
                           : label_format("%.*s(%g)", length, name, a);
    return (Birth){
        made->site,
        label_format("%s gives %s", text.text,
                     name_of_value(float_in(actor->warp, check->a, check->size > 1, lane))),
        full_name(actor, lane),
        divides || (strstr(name, "rsqrt") && a == 0)
            ? "test the divisor for 0 first, or add a small number to it"
            : cure_for_function(name)};
}

// Sums and products are too many to check. The last one that wrote the stored register will do.
static Birth guess_birth(const Actor *actor, unsigned lane) {
    const Instruction *code = actor_launch(actor)->config.kernel->code;
    Row row = actor->instruction->c;
    for (const Instruction *made = actor->instruction; made-- > code;) {
        if (!result_rows(made) || made->result != row) continue;
        if (made->opcode == OP_MOVE || made->opcode == OP_MOVE_64) {
            row = made->a;
            continue;
        }
        if (!OPCODE_SHAPES[made->opcode].flops && made->opcode != OP_F64_TO_F32) break;
        return (Birth){made->site, label_format("this, or arithmetic before it, overflows"),
                       full_name(actor, lane),
                       "a float ends near 3.4e38: scale the numbers down, add their logarithms, or "
                       "use double; if they grow at each step, the method is unstable"};
    }
    return (Birth){0};
}

static Finding *hint_at_birth(NotFinite *watch, const Birth *birth) {
    watch->has_hinted = true;
    listen_to_accesses(watch->reporter->machine, watch, NULL);
    Finding *hint = add_hint(watch->reporter, FINDING_NOT_FINITE, birth->site);
    if (!hint) return NULL;
    hint->message = format_text("%s makes the first number that is not finite", birth->thread.text);
    LOCATE(watch->reporter, hint, birth->site, "%s", birth->text.text);
    hint->help = format_text("%s", birth->cure);
    return hint;
}

// A quick way to pass over a buffer whose bits mean nothing here.
static bool holds_integers(const Reporter *reporter, const Object *object) {
    const Type *element =
        object->id < arrlenu(reporter->buffers) ? reporter->buffers[object->id].element : NULL;
    return element && (element->kind == TYPE_SIGNED || element->kind == TYPE_UNSIGNED);
}

static bool holds_floats(const Reporter *reporter, const Access *access, unsigned lane) {
    const Object *object = access->object;
    if (object->id >= arrlenu(reporter->buffers) && !object->declaration) return false;
    Array array = object->declaration ? named_array(reporter, NULL, object, 0)
                                      : reporter->buffers[object->id];
    if (!array.count || !array_contains(&array, object->id, access->offsets[lane])) return false;
    const Type *type = array_cell(&array, array_cell_at(&array, access->offsets[lane])).type;
    return type->kind == TYPE_FLOAT && type->size == access->size;
}

// The first lane whose bits would be a NaN or an infinity, or -1. The high word has the exponent.
static int find_not_finite(const Access *access) {
    const bool is_double = access->size == sizeof(double), writes = access_writes(access->kind);
    const uint32_t exponent = is_double ? 0x7ff00000 : 0x7f800000;
    const uint8_t *high_words = access->bytes + access->size - sizeof(uint32_t);
    FOR_EACH_LANE (lane, access->actor.lanes) {
        uint32_t high;
        memcpy(&high,
               writes ? (const void *)&access->written[is_double][lane]
                      : high_words + access->offsets[lane],
               sizeof high);
        if ((high & exponent) == exponent) return (int)lane;
    }
    return -1;
}

static double written_value(const Access *access, int lane) {
    uint64_t bits = access->written[0][lane] | (uint64_t)access->written[1][lane] << 32;
    return access->size == sizeof(double) ? double_of_bits(bits) : float_of_bits((uint32_t)bits);
}

static void on_access(void *context, const Access *access) {
    NotFinite *watch = context;
    bool is_in_budget = ++watch->accesses <= ACCESS_BUDGET;
    if (!is_in_budget && !watch->birth.site)
        listen_to_accesses(watch->reporter->machine, watch, NULL);
    bool writes = access_writes(access->kind);
    if (!access->object->bytes || access->size < sizeof(float) || (!writes && !is_in_budget) ||
        holds_integers(watch->reporter, access->object))
        return;
    int lane = find_not_finite(access);
    if (lane < 0 || !holds_floats(watch->reporter, access, lane)) return;
    watch->is_deliberate |= !writes;
    if (!writes) return;
    Birth birth = watch->birth;
    if (!birth.site && !watch->is_deliberate && is_in_budget)
        birth = guess_birth(&access->actor, lane);
    Finding *hint = birth.site ? hint_at_birth(watch, &birth) : NULL;
    if (hint)
        LOCATE(watch->reporter, hint, access->actor.instruction->site, "%s is stored in %s",
               name_of_value(written_value(access, lane)),
               cell_name(watch->reporter, actor_launch(&access->actor), access->object,
                         access->offsets[lane], access->size)
                   .text);
}

static void on_check(void *context, const Actor *actor) {
    NotFinite *watch = context;
    if (actor->instruction->variant != WARPSTEP_CHECK_FINITE || watch->has_hinted) return;
    FOR_EACH_LANE (lane, actor->lanes) {
        if (watch->birth.site) return;
        watch->birth = describe_birth(actor, lane);
        if (watch->birth.site) listen_to_accesses(watch->reporter->machine, watch, on_access);
    }
}

static void on_launch_begin(void *context, const Launch *launch) {
    NotFinite *watch = context;
    const Constant *constants = launch->config.kernel->constants;
    for (size_t i = 0; watch->accesses <= ACCESS_BUDGET && i < arrlenu(constants); i++) {
        uint32_t bits = constants[i].value & INT32_MAX; // a float, or a double's high half
        watch->is_deliberate |=
            bits == 0x7f800000 || bits == 0x7fc00000 || bits == 0x7ff00000 || bits == 0x7ff80000;
    }
}

static void on_launch_end(void *context, const Launch *launch) {
    NotFinite *watch = context;
    const char *printed = launch->machine->output;
    if (watch->birth.site && !watch->has_hinted && arrlen(printed) &&
        (strstr(printed, "nan") || strstr(printed, "inf")))
        hint_at_birth(watch, &watch->birth);
    watch->birth.site = 0;
}

NotFinite *watch_not_finite(Machine *machine, Reporter *reporter) {
    NotFinite *watch = allocate(1, sizeof *watch);
    watch->reporter = reporter;
    machine_observe(machine, (Observer){.context = watch,
                                        .launch_begin = on_launch_begin,
                                        .launch_end = on_launch_end,
                                        .access = on_access,
                                        .ignores_shared_accesses = true,
                                        .check = on_check});
    return watch;
}

void not_finite_free(NotFinite *watch) { free(watch); }
