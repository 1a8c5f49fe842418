// The tensor core's matrices, in the lanes view: each cell's value, and the lane that holds it.
#include "tui/views/views.h"

#include <math.h>

enum { GRID_GAP = 3, LANE_COLUMNS = 3 };

typedef struct {
    const Matrix *matrix;
    uint8_t lanes[MAX_MATRIX_CELLS];
    unsigned chosen_lane, first_lane;
    int value_columns;
} Grid;

static Label cell_text(const Matrix *matrix, unsigned index) {
    if (matrix->origins[index]) return (Label){"?"};
    double number = cell_number(matrix->layout.type, matrix->cells[index]);
    return label_format(number == rint(number) && fabs(number) < 1e10 ? "%.0f" : "%.3g", number);
}

static void measure(Grid *grid) {
    const FragmentLayout *layout = &grid->matrix->layout;
    for (unsigned lane = 0; lane < MATRIX_LANES; lane++)
        for (unsigned element = 0; element < layout->elements; element++) {
            MatrixCell cell = fragment_cell(layout, lane, element);
            unsigned index = cell.row * layout->columns + cell.column;
            grid->lanes[index] = (uint8_t)lane;
            int columns = 1 + text_columns(cell_text(grid->matrix, index).text);
            grid->value_columns = LARGER(grid->value_columns, columns);
        }
}

// Neighbouring lanes alternate in shade, so that a lane's run of cells can be seen.
static void write_row(Page *page, const Grid *grid, unsigned row, int left, bool shows_values) {
    unsigned columns = grid->matrix->layout.columns;
    int width = shows_values ? grid->value_columns : LANE_COLUMNS;
    for (unsigned column = 0; column < columns; column++) {
        unsigned index = row * columns + column, lane = grid->lanes[index];
        Label text = shows_values ? cell_text(grid->matrix, index)
                                  : label_format("%u", grid->first_lane + lane);
        Style style = lane == grid->chosen_lane ? STYLE_WRITTEN
                      : lane % 2                ? STYLE_FAINT
                                                : STYLE_PLAIN;
        area_put(page->area, left + (int)(column + 1) * width - text_columns(text.text), page->y,
                 style, text.text);
    }
}

static void write_elements(Page *page, const Grid *grid) {
    const FragmentLayout *layout = &grid->matrix->layout;
    char *text = NULL;
    for (unsigned element = 0; element < layout->elements; element++) {
        MatrixCell cell = fragment_cell(layout, grid->chosen_lane, element);
        append_text(&text, "%s(%u,%u)", element ? " " : "", cell.row, cell.column);
    }
    page_write(page, STYLE_WRITTEN, "Lane %u has, from x[0] on, (row,column): %s",
               grid->first_lane + grid->chosen_lane, text);
    arrfree(text);
}

static void write_matrix(Page *page, const char *name, Grid grid) {
    const FragmentLayout *layout = &grid.matrix->layout;
    measure(&grid);
    int left = (int)layout->columns * LANE_COLUMNS + GRID_GAP;
    bool is_beside = left + (int)layout->columns * grid.value_columns <= page->area.width;
    page_write(page, STYLE_STRONG,
               "%s, %u by %u of %s: the lane that holds each cell, and %s its value", name,
               layout->rows, layout->columns, cell_type_name(layout->type),
               is_beside ? "beside it" : "below it");
    write_elements(page, &grid);
    for (unsigned row = 0; row < layout->rows; row++, page->y++) {
        write_row(page, &grid, row, 0, false);
        if (is_beside) write_row(page, &grid, row, left, true);
    }
    if (!is_beside) page_write(page, STYLE_PLAIN, "%s", "");
    for (unsigned row = 0; !is_beside && row < layout->rows; row++, page->y++)
        write_row(page, &grid, row, 0, true);
    page_write(page, STYLE_PLAIN, "%s", "");
}

void write_fragments(const Scene *scene, Page *page, const SeenMatrices *seen, unsigned lane) {
    static const char *const NAMES[] = {"A", "B", "C", "D"};
    static const WarpstepOperand ORDER[] = {WARPSTEP_D, WARPSTEP_A, WARPSTEP_B, WARPSTEP_C};
    const Instruction *instruction = &scene->kernel->code[seen->pc];
    bool multiplies = instruction->opcode == OP_MMA;
    bool moves_rows = matrices_of(instruction).options & WARPSTEP_ROW_POINTERS;
    page_write(
        page, STYLE_ACCENT, "Line %d, warp %u: %s", scene_place(scene, seen->pc).line, seen->warp,
        multiplies                              ? "the tensor core computes D = A B + C"
        : instruction->opcode == OP_LOAD_MATRIX ? "a matrix is loaded into the lanes' registers"
                                                : "a matrix is stored from the lanes' registers");
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        if (!seen->has[ORDER[i]]) continue;
        const char *name = moves_rows                              ? "Tiles side by side"
                           : !multiplies && ORDER[i] >= WARPSTEP_C ? "The accumulator"
                                                                   : NAMES[ORDER[i]];
        write_matrix(page, name,
                     (Grid){&seen->matrices[ORDER[i]], .chosen_lane = lane % MATRIX_LANES,
                            .first_lane = seen->first_lane});
    }
}
