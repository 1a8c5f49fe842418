// Writes a trace as text, one record a line. docs/traces.md describes the records.
#include "gpu/trace/internal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { SHORTEST_RUN = 4 };

// A record is put together in memory, because its check covers the whole line.
struct writer {
    FILE *file, *record;
    char *text;
    size_t length;
    uint64_t lines;
    bool failed;
};

static void end_record(struct writer *writer) {
    writer->failed |= fflush(writer->record) != 0;
    if (writer->failed) return;
    fprintf(writer->file, "%.*s #%04x\n", (int)writer->length, writer->text,
            trace_line_check(writer->text, writer->length));
    writer->failed |= fseek(writer->record, 0, SEEK_SET) != 0;
    writer->lines++;
}

static bool identical(struct trace_cell a, struct trace_cell b) {
    return a.state == b.state && (a.state != TRACE_DEFINED || a.bits == b.bits);
}

static void end_with_cells(struct writer *writer, const struct trace_row *row) {
    fprintf(writer->record, " cells %" PRIu64 " :", row->total_cells);
    for (size_t i = 0; i < row->cell_count;) {
        char text[TRACE_CELL_TEXT_SIZE];
        trace_cell_text(row->type, row->cells[i], text);
        size_t run = 1;
        while (i + run < row->cell_count && identical(row->cells[i], row->cells[i + run])) run++;
        fprintf(writer->record, " %s", text);
        if (run >= SHORTEST_RUN) fprintf(writer->record, "*%zu", run);
        i += run >= SHORTEST_RUN ? run : 1;
    }
    end_record(writer);
}

static void write_header(struct writer *writer, const struct trace *trace) {
    FILE *record = writer->record;
    if (trace->from_hardware)
        fprintf(record, "hardware \"%s\" driver \"%s\"", trace->device, trace->driver);
    else
        fputs("simulator", record);
    fprintf(record, " lanes %" PRIu32, trace->lanes);
    end_record(writer);
    fprintf(record, "source %016" PRIx64, trace->source_hash);
    end_record(writer);
    const struct trace_limits *limits = &trace->limits;
    fprintf(record,
            "limits launches=%" PRIu64 ",blocks=%" PRIu64 ",cells=%" PRIu64 ",history=%" PRIu64,
            limits->launches, limits->blocks, limits->cells, limits->history);
    end_record(writer);
    for (size_t i = 0; i < trace->array_count; i++) {
        const struct trace_array *array = &trace->arrays[i];
        fprintf(record, "shared %zu \"%s\" %s %s \"%s\" line %" PRIu32, i, array->name,
                trace_type_name(array->type), array->dynamic ? "dynamic" : "static", array->file,
                array->line);
        end_record(writer);
    }
}

static void write_launch(struct writer *writer, const struct trace_launch *launch, size_t index) {
    FILE *record = writer->record;
    fprintf(record, "launch %zu \"%s\" grid", index + 1, launch->kernel);
    for (int axis = 0; axis < 3; axis++) fprintf(record, " %" PRIu32, launch->grid[axis]);
    fputs(" threads", record);
    for (int axis = 0; axis < 3; axis++) fprintf(record, " %" PRIu32, launch->threads[axis]);
    if (launch->barriers_vary) fputs(" barriers-vary", record);
    end_record(writer);

    for (size_t i = 0; i < launch->block_count; i++) {
        const struct trace_block *block = &launch->blocks[i];
        if (block->barrier_count == 0) continue;
        fprintf(record, "block %zu barriers %" PRIu64, i, block->barrier_count);
        end_record(writer);
        for (size_t j = 0; j < block->row_count; j++) {
            const struct trace_row *row = &block->rows[j];
            fprintf(record, "barrier %" PRIu64 " line %" PRIu32 " shared %zu", row->barrier,
                    row->line, row->array);
            end_with_cells(writer, row);
        }
    }
    for (size_t i = 0; i < launch->buffer_count; i++) {
        const struct trace_row *row = &launch->buffers[i];
        fprintf(record, "buffer %" PRIu64 " \"%s\" %s", row->allocation, row->name,
                trace_type_name(row->type));
        end_with_cells(writer, row);
    }
}

bool trace_write(const struct trace *trace, FILE *file) {
    if (trace->out_of_memory) {
        errno = ENOMEM;
        return false;
    }
    struct writer writer = {.file = file, .lines = 1};
    writer.record = open_memstream(&writer.text, &writer.length);
    if (!writer.record) return false;
    fprintf(file, "warpstep-trace %d\n", TRACE_VERSION);
    write_header(&writer, trace);
    for (size_t i = 0; i < trace->launch_count; i++) write_launch(&writer, &trace->launches[i], i);
    fprintf(writer.record, "end launches %" PRIu64 " lines %" PRIu64, trace->total_launches,
            writer.lines + 1);
    end_record(&writer);
    fclose(writer.record);
    free(writer.text);
    return !writer.failed && fflush(file) == 0 && !ferror(file);
}

bool trace_save(const struct trace *trace, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) return false;
    bool written = trace_write(trace, file);
    return fclose(file) == 0 && written;
}
