// The warp's matrix instructions: MMA, LOAD_MATRIX and STORE_MATRIX. The lanes meet as they do for
// a shuffle. Then their fragments are put together into whole matrices, and taken apart again.
#include "sim/vm/address.h"
#include "sim/vm/tensor_core.h"

enum { WORD_BITS = 32, ROW_ALIGNMENT = 16 };

// 32 lanes at one instruction: a whole warp, or half of a wide one.
typedef struct {
    Executor executor;
    unsigned first_lane;
    WarpstepMatrices matrices;
} Team;

// Where each lane's cell is in a Matrix, counted from that of the first lane.
static void find_lane_steps(const FragmentLayout *layout, unsigned steps[MATRIX_LANES]) {
    unsigned along_line = layout->run * (layout->lines_are_columns ? layout->columns : 1);
    unsigned next_line = layout->lines_are_columns ? 1 : layout->columns;
    for (unsigned lane = 0; lane < MATRIX_LANES; lane++)
        steps[lane] = lane / LANES_PER_LINE * next_line + lane % LANES_PER_LINE * along_line;
}

static unsigned index_of(const FragmentLayout *layout, MatrixCell cell) {
    return cell.row * layout->columns + cell.column;
}

static uint64_t low_bits(unsigned count) { return UINT64_MAX >> (64 - count); }

static void announce(const Team *team, WarpstepOperand operand, const Matrix *matrix) {
    MatrixUse use = {actor_of(&team->executor, team->executor.lanes), operand, matrix};
    NOTIFY(team->executor.launch->machine, matrix, &use);
}

// From the fragments in the rows from `first`.
static void gather(const Team *team, Row first, Matrix *matrix) {
    const Warp *warp = team->executor.warp;
    const FragmentLayout layout = matrix->layout;
    unsigned steps[MATRIX_LANES], rows = rows_for_bytes(layout.bits / 8);
    find_lane_steps(&layout, steps);
    memset(matrix->origins, 0, (size_t)layout.rows * layout.columns);
    for (unsigned element = 0; element < layout.elements; element++) {
        unsigned base = index_of(&layout, fragment_cell(&layout, 0, element));
        unsigned shift = element * layout.bits % WORD_BITS;
        Row row = first + element * layout.bits / WORD_BITS;
        for (unsigned lane = 0; lane < MATRIX_LANES; lane++)
            matrix->cells[base + steps[lane]] =
                read_value(warp, row, rows, team->first_lane + lane) >> shift &
                low_bits(layout.bits);
        FOR_EACH_LANE (lane, warp->undefined[row] & team->executor.lanes)
            matrix->origins[base + steps[lane - team->first_lane]] =
                origin_of(warp, row, rows, lane);
    }
}

// Into the instruction's result. As with any load, a register is defined if a part of it is.
static void scatter(const Team *team, const Matrix *matrix) {
    Warp *warp = team->executor.warp;
    const FragmentLayout layout = matrix->layout;
    unsigned steps[MATRIX_LANES], rows = rows_for_bytes(layout.bits / 8);
    find_lane_steps(&layout, steps);
    for (unsigned element = 0; element < layout.elements; element++) {
        unsigned base = index_of(&layout, fragment_cell(&layout, 0, element));
        unsigned shift = element * layout.bits % WORD_BITS;
        Row row = team->executor.instruction->result + element * layout.bits / WORD_BITS;
        FOR_EACH_LANE (lane, team->executor.lanes) {
            unsigned cell = base + steps[lane - team->first_lane];
            uint64_t below = shift ? warp_row(warp, row)[lane] : 0;
            write_value(warp, row, rows, lane, below | matrix->cells[cell] << shift);
            uint8_t origin = matrix->origins[cell];
            if (has_lane(warp->undefined[row], lane) || (origin && !shift))
                for (unsigned i = 0; i < rows; i++) mark_undefined(warp, row + i, lane, origin);
        }
    }
}

// A cell of D is undefined if anything in its row of A, its column of B or its cell of C is.
static void flow_through_product(Matrix matrices[4]) {
    const Matrix *a = &matrices[WARPSTEP_A], *b = &matrices[WARPSTEP_B];
    unsigned k = a->layout.columns, n = b->layout.columns;
    uint8_t by_row[MATRIX_LANES] = {0}, by_column[MATRIX_LANES] = {0};
    for (unsigned i = 0; i < a->layout.rows * k; i++)
        if (a->origins[i]) by_row[i / k] = a->origins[i];
    for (unsigned i = 0; i < k * n; i++)
        if (b->origins[i]) by_column[i % n] = b->origins[i];
    for (unsigned row = 0; row < a->layout.rows; row++)
        for (unsigned column = 0; column < n; column++) {
            uint8_t origin = matrices[WARPSTEP_C].origins[row * n + column];
            if (!origin) origin = by_row[row] ? by_row[row] : by_column[column];
            matrices[WARPSTEP_D].origins[row * n + column] = origin;
        }
}

static void multiply(const Team *team) {
    Matrix matrices[4];
    Row row = team->executor.instruction->b;
    for (WarpstepOperand operand = WARPSTEP_A; operand <= WARPSTEP_C; operand++) {
        matrices[operand].layout = fragment_layout(team->matrices, operand);
        gather(team, row, &matrices[operand]);
        announce(team, operand, &matrices[operand]);
        row += matrices[operand].layout.words;
    }
    matrices[WARPSTEP_D].layout = fragment_layout(team->matrices, WARPSTEP_D);
    multiply_accumulate(matrices, team->matrices.options & WARPSTEP_SATURATES);
    flow_through_product(matrices);
    announce(team, WARPSTEP_D, &matrices[WARPSTEP_D]);
    scatter(team, &matrices[WARPSTEP_D]);
}

// ---- Loads and stores

// One request of the warp: each lane moves `count` cells that are neighbours in memory.
typedef struct {
    unsigned cells[MAX_LANES]; // by lane: the index of its first
    unsigned count, step;      // and how far apart they are in the Matrix
    MemoryRequest request;
} Piece;

static uint64_t cell_address(const Team *team, const FragmentLayout *layout, unsigned lane,
                             MatrixCell cell) {
    const Warp *warp = team->executor.warp;
    const Instruction *instruction = team->executor.instruction;
    bool by_columns = team->matrices.options & WARPSTEP_BY_COLUMNS;
    uint64_t stride = warp_row(warp, instruction->c)[lane];
    if (team->matrices.options & WARPSTEP_ROW_POINTERS) {
        unsigned tile_start = cell.column / TILE_LINES * TILE_LINES;
        cell.column -= tile_start;
        lane = team->first_lane + tile_start + (by_columns ? cell.column : cell.row);
        stride = 0;
    }
    uint64_t cells = by_columns ? cell.column * stride + cell.row : cell.row * stride + cell.column;
    return warp_read_64(warp, instruction->b, lane) + cells * layout->bits / 8;
}

// The request that starts with this element of each fragment. Where a lane's cells lie apart in
// memory, the hardware still moves 16-bit cells in pairs, and transposes each tile on the way.
static void plan_piece(const Team *team, const FragmentLayout *layout, unsigned element,
                       Piece *piece) {
    bool by_columns = team->matrices.options & WARPSTEP_BY_COLUMNS;
    bool lies_apart = by_columns != layout->lines_are_columns;
    bool transposes = lies_apart && layout->bits == 16;
    piece->count = lies_apart && !transposes ? 1 : SMALLER(layout->run, 64 / layout->bits);
    piece->step = by_columns ? layout->columns : 1;
    piece->request.lanes = team->executor.lanes;
    piece->request.size = piece->request.alignment = piece->count * layout->bits / 8;
    MatrixCell corner = fragment_cell(layout, 0, element);
    FOR_EACH_LANE (lane, team->executor.lanes) {
        unsigned line = lane % MATRIX_LANES / LANES_PER_LINE;
        unsigned place = lane % LANES_PER_LINE * layout->run;
        MatrixCell cell = layout->lines_are_columns != transposes
                              ? (MatrixCell){corner.row + place, corner.column + line}
                              : (MatrixCell){corner.row + line, corner.column + place};
        piece->cells[lane] = index_of(layout, cell);
        piece->request.addresses[lane] = cell_address(team, layout, lane, cell);
    }
}

static void read_piece(const Executor *executor, Piece *piece, Matrix *matrix) {
    unsigned bits = matrix->layout.bits, size = piece->request.size;
    piece->request.kind = ACCESS_READ;
    for (Span span; next_span(executor, &piece->request, &span);) {
        announce_read(executor, &span, size);
        FOR_EACH_LANE (lane, span.lanes) {
            Storage cell = span_cell(executor, &span, lane);
            uint64_t value = read_bytes(cell.bytes, size);
            for (unsigned i = 0; i < piece->count; i++)
                matrix->cells[piece->cells[lane] + i * piece->step] =
                    value >> i * bits & low_bits(bits);
            if (read_bytes(cell.definedness, size) == low_bits(8 * size)) continue;
            for (unsigned i = 0; i < piece->count; i++, span.offsets[lane] += bits / 8)
                matrix->origins[piece->cells[lane] + i * piece->step] =
                    origin_in_memory(executor, &span, lane, LARGER(bits / 8, 1));
        }
    }
}

static void write_piece(const Executor *executor, Piece *piece, const Matrix *matrix) {
    unsigned bits = matrix->layout.bits, size = piece->request.size;
    uint64_t values[MAX_LANES] = {0};
    uint32_t halves[2][MAX_LANES] = {0};
    FOR_EACH_LANE (lane, piece->request.lanes) {
        for (unsigned i = 0; i < piece->count; i++)
            values[lane] |= matrix->cells[piece->cells[lane] + i * piece->step] << i * bits;
        halves[0][lane] = (uint32_t)values[lane];
        halves[1][lane] = (uint32_t)(values[lane] >> 32);
    }
    piece->request.kind = ACCESS_WRITE;
    for (Span span; next_span(executor, &piece->request, &span);) {
        Access access = describe_write(executor, &span, size, halves[0], halves[1]);
        announce_access(executor, &span, &access);
        FOR_EACH_LANE (lane, span.lanes) {
            Storage cell = span_cell(executor, &span, lane);
            write_cell(executor, cell, values[lane], size);
            for (unsigned i = 0; i < piece->count; i++) {
                uint8_t origin = matrix->origins[piece->cells[lane] + i * piece->step];
                memset(cell.definedness + i * bits / 8, stored_definedness(executor, origin),
                       bits / 8);
            }
        }
    }
}

// ldmatrix moves a row in one piece, so each must start at a multiple of its 16 bytes.
static void check_row_pointers(const Team *team, AccessKind kind) {
    const Executor *executor = &team->executor;
    MemoryRequest request = {.kind = kind, .size = ROW_ALIGNMENT, .alignment = ROW_ALIGNMENT};
    FOR_EACH_LANE (lane, executor->lanes & first_lanes(team->first_lane + team->matrices.k)) {
        request.addresses[lane] = warp_read_64(executor->warp, executor->instruction->b, lane);
        if (request.addresses[lane] % ROW_ALIGNMENT) request.lanes |= LANE_BIT(lane);
    }
    for (Span span; next_span(executor, &request, &span);) continue;
}

// One lane may well move a cell that another wrote, and the instruction waits for the whole warp.
static void order_lanes(const Executor *executor) {
    Actor actor = actor_of(executor, executor->lanes);
    NOTIFY(executor->launch->machine, lanes_meet, &actor);
}

static void load_or_store(const Team *team, bool stores) {
    const Executor *executor = &team->executor;
    WarpstepOperand operand = team->matrices.options & WARPSTEP_OPERAND_BITS;
    Matrix matrix;
    matrix.layout = fragment_layout(team->matrices, operand);
    size_t cells = (size_t)matrix.layout.rows * matrix.layout.columns;
    memset(matrix.cells, 0, cells * sizeof *matrix.cells);
    memset(matrix.origins, 0, cells);
    if (stores) gather(team, executor->instruction->d, &matrix);
    if (team->matrices.options & WARPSTEP_ROW_POINTERS)
        check_row_pointers(team, stores ? ACCESS_WRITE : ACCESS_READ);
    order_lanes(executor);
    Piece piece;
    for (unsigned element = 0; element < matrix.layout.elements; element += piece.count) {
        plan_piece(team, &matrix.layout, element, &piece);
        if (stores)
            write_piece(executor, &piece, &matrix);
        else
            read_piece(executor, &piece, &matrix);
    }
    order_lanes(executor);
    announce(team, operand, &matrix);
    if (!stores) scatter(team, &matrix);
}

static void carry_out(Warp *warp, LaneMask lanes) {
    const Instruction *instruction = parked_instruction(warp, lowest_lane(lanes));
    Team team = {
        {.lanes = lanes, .instruction = instruction, .warp = warp, .launch = warp->block->launch},
        lowest_lane(lanes) / MATRIX_LANES * MATRIX_LANES,
        matrices_of(instruction)};
    if (count_lanes(lanes) < MATRIX_LANES)
        raise_misuse(&team.executor, lanes, MISUSE_PARTIAL_WARP, count_lanes(lanes));
    if (instruction->opcode == OP_MMA)
        multiply(&team);
    else
        load_or_store(&team, instruction->opcode == OP_STORE_MATRIX);
}

void meet_for_matrices(Warp *warp, LaneMask party) {
    for (LaneMask rest = party, lanes; rest; rest &= ~lanes) {
        LaneMask lower = rest & first_lanes(MATRIX_LANES);
        lanes = warp_parked_with(warp, lower ? lower : rest);
        carry_out(warp, lanes);
        warp_add_path(warp, warp->parked_at[lowest_lane(lanes)] + 1, lanes);
    }
    warp->at_collective &= ~party;
}
