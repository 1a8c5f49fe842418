// printf and assert. A GPU collects what its threads print, and the host writes it out later.
#include "sim/vm/address.h"
#include "sim/vm/printf_format.h"

typedef struct {
    const Executor *executor;
    unsigned lane;
    uint64_t next_address; // clang packs the arguments into a local struct
    char *text;
} Printer;

static char *read_text(const Executor *executor, unsigned lane, uint64_t address) {
    Storage storage = peek_memory(executor, lane, address);
    return storage.size ? strndup((const char *)storage.bytes, storage.size) : NULL;
}

static void require_defined(const Printer *printer, uint64_t address, uint8_t definedness) {
    if (definedness == DEFINED) return;
    const Executor *executor = printer->executor;
    const Object *object = memory_object_at(&executor->launch->machine->memory, address);
    Origin unwritten = {.kind = ORIGIN_MEMORY, .object = object->id, .offset = (uint32_t)address};
    raise_fault(executor->launch,
                (Fault){.kind = FAULT_UNDEFINED_PRINTF,
                        .actor = actor_of(executor, LANE_BIT(printer->lane)),
                        .origin = definedness != NEVER_WRITTEN
                                      ? definedness
                                      : new_origin(executor, printer->lane, unwritten)});
}

static uint64_t next_argument(void *context, unsigned size) {
    Printer *printer = context;
    uint64_t address = round_up(printer->next_address, size), value = 0;
    printer->next_address = address + size;
    Storage storage = peek_memory(printer->executor, printer->lane, address);
    if (!storage.size) return 0;
    memcpy(&value, storage.bytes, SMALLER(size, storage.size));
    require_defined(printer, address, storage.definedness[0]);
    return value;
}

static const char *argument_text(void *context, uint64_t address) {
    Printer *printer = context;
    free(printer->text);
    return printer->text = read_text(printer->executor, printer->lane, address);
}

static uint32_t print_lane(const Executor *executor, unsigned lane) {
    const Warp *warp = executor->warp;
    Machine *machine = executor->launch->machine;
    char *format = read_text(executor, lane, warp_read_64(warp, executor->instruction->a, lane));
    if (!format) return UINT32_MAX;
    Printer printer = {executor, lane, warp_read_64(warp, executor->instruction->b, lane), NULL};
    size_t before = arrlenu(machine->output);
    uint32_t used = format_device_printf(&machine->output, format,
                                         (PrintfArguments){&printer, next_argument, argument_text});
    if (arrlenu(machine->output) > MAX_PENDING_OUTPUT) {
        machine->output_dropped += arrlenu(machine->output) - before;
        arrsetlen(machine->output, before);
        machine->output[before] = '\0';
    }
    free(printer.text);
    free(format);
    return used;
}

void execute_printf(Executor *executor) {
    executor->launch->accesses += count_lanes(executor->lanes); // towards the step limit
    FOR_EACH_LANE (lane, executor->lanes)
        warp_row(executor->warp, executor->instruction->result)[lane] = print_lane(executor, lane);
}

void execute_assert_failed(Executor *executor) {
    unsigned lane = lowest_lane(executor->lanes);
    char *text =
        read_text(executor, lane, warp_read_64(executor->warp, executor->instruction->a, lane));
    raise_fault(executor->launch, (Fault){.kind = FAULT_ASSERT,
                                          .actor = actor_of(executor, executor->lanes),
                                          .text = text ? text : ""});
    free(text);
    warp_add_path(executor->warp, pc_of(executor), executor->lanes);
}
