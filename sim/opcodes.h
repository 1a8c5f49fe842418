// Every instruction of the machine.
//
// An instruction is carried out by a whole warp at once. Its operands a, b, c, d and its result
// are *rows*: one 32-bit register for each lane. A 64-bit value takes two rows, low half first.
// Narrower integers are kept zero-extended. Lanes that are masked off keep their old registers
// and touch no memory.
#ifndef SIM_OPCODES_H
#define SIM_OPCODES_H

// X(name, result type, type of a, of b, of c, what one lane computes).
// U, S and F are unsigned, signed and floating-point; NO is an unused operand.
// Edge cases (division by zero, long shifts, NaN) give what an NVIDIA GPU gives.
// clang-format off
#define ARITHMETIC_OPCODES(X)                                                       \
    X(MOVE,            U32, U32, NO,  NO,  a)                                       \
    X(SELECT,          U32, U32, U32, U32, a ? b : c)                               \
    X(ADD,             U32, U32, U32, NO,  a + b)                                   \
    X(SUBTRACT,        U32, U32, U32, NO,  a - b)                                   \
    X(MULTIPLY,        U32, U32, U32, NO,  a * b)                                   \
    X(MULTIPLY_ADD,    U32, U32, U32, U32, a * b + c)                               \
    X(DIVIDE_U,        U32, U32, U32, NO,  divide_unsigned(a, b))                   \
    X(DIVIDE_S,        S32, S32, S32, NO,  divide_signed(a, b))                     \
    X(REMAINDER_U,     U32, U32, U32, NO,  remainder_unsigned(a, b))                \
    X(REMAINDER_S,     S32, S32, S32, NO,  remainder_signed(a, b))                  \
    X(AND,             U32, U32, U32, NO,  a & b)                                   \
    X(OR,              U32, U32, U32, NO,  a | b)                                   \
    X(XOR,             U32, U32, U32, NO,  a ^ b)                                   \
    X(SHIFT_LEFT,      U32, U32, U32, NO,  (a << (b & 31)) & -(uint32_t)(b < 32))   \
    X(SHIFT_RIGHT_U,   U32, U32, U32, NO,  (a >> (b & 31)) & -(uint32_t)(b < 32))   \
    X(SHIFT_RIGHT_S,   S32, S32, U32, NO,  a >> SMALLER(b, 31))                     \
    X(EQUAL,           U32, U32, U32, NO,  a == b)                                  \
    X(NOT_EQUAL,       U32, U32, U32, NO,  a != b)                                  \
    X(LESS_U,          U32, U32, U32, NO,  a < b)                                   \
    X(LESS_S,          U32, S32, S32, NO,  a < b)                                   \
    X(AT_MOST_U,       U32, U32, U32, NO,  a <= b)                                  \
    X(AT_MOST_S,       U32, S32, S32, NO,  a <= b)                                  \
    X(MOVE_64,         U64, U64, NO,  NO,  a)                                       \
    X(WIDEN_U,         U64, U32, NO,  NO,  a)                                       \
    X(WIDEN_S,         S64, S32, NO,  NO,  a)                                       \
    X(ADD_64,          U64, U64, U64, NO,  a + b)                                   \
    X(SUBTRACT_64,     U64, U64, U64, NO,  a - b)                                   \
    X(MULTIPLY_64,     U64, U64, U64, NO,  a * b)                                   \
    X(OFFSET_S,        U64, U64, S32, S32, a + (uint64_t)((int64_t)b * c))          \
    X(OFFSET_U,        U64, U64, U32, U32, a + (uint64_t)b * c)                     \
    X(DIVIDE_U64,      U64, U64, U64, NO,  divide_unsigned_64(a, b))                \
    X(DIVIDE_S64,      S64, S64, S64, NO,  divide_signed_64(a, b))                  \
    X(REMAINDER_U64,   U64, U64, U64, NO,  b ? a % b : UINT64_MAX)                  \
    X(REMAINDER_S64,   S64, S64, S64, NO,  remainder_signed_64(a, b))               \
    X(SHIFT_LEFT_64,   U64, U64, U32, NO,  b < 64 ? a << (b & 63) : 0)              \
    X(SHIFT_RIGHT_U64, U64, U64, U32, NO,  b < 64 ? a >> (b & 63) : 0)              \
    X(SHIFT_RIGHT_S64, S64, S64, U32, NO,  a >> SMALLER(b, 63))                     \
    X(EQUAL_64,        U32, U64, U64, NO,  a == b)                                  \
    X(NOT_EQUAL_64,    U32, U64, U64, NO,  a != b)                                  \
    X(LESS_U64,        U32, U64, U64, NO,  a < b)                                   \
    X(LESS_S64,        U32, S64, S64, NO,  a < b)                                   \
    X(AT_MOST_U64,     U32, U64, U64, NO,  a <= b)                                  \
    X(AT_MOST_S64,     U32, S64, S64, NO,  a <= b)                                  \
    X(ADD_F32,         F32, F32, F32, NO,  a + b)                                   \
    X(SUBTRACT_F32,    F32, F32, F32, NO,  a - b)                                   \
    X(MULTIPLY_F32,    F32, F32, F32, NO,  a * b)                                   \
    X(DIVIDE_F32,      F32, F32, F32, NO,  a / b)                                   \
    X(FUSED_F32,       F32, F32, F32, F32, fmaf(a, b, c))                           \
    X(ROOT_F32,        F32, F32, NO,  NO,  sqrtf(a))                                \
    X(SMALLER_F32,     F32, F32, F32, NO,  extreme_float(a, b, false))              \
    X(LARGER_F32,      F32, F32, F32, NO,  extreme_float(a, b, true))               \
    X(EQUAL_F32,       U32, F32, F32, NO,  a == b)                                  \
    X(LESS_F32,        U32, F32, F32, NO,  a < b)                                   \
    X(AT_MOST_F32,     U32, F32, F32, NO,  a <= b)                                  \
    X(ADD_F64,         F64, F64, F64, NO,  a + b)                                   \
    X(SUBTRACT_F64,    F64, F64, F64, NO,  a - b)                                   \
    X(MULTIPLY_F64,    F64, F64, F64, NO,  a * b)                                   \
    X(DIVIDE_F64,      F64, F64, F64, NO,  a / b)                                   \
    X(FUSED_F64,       F64, F64, F64, F64, fma(a, b, c))                            \
    X(ROOT_F64,        F64, F64, NO,  NO,  sqrt(a))                                 \
    X(EQUAL_F64,       U32, F64, F64, NO,  a == b)                                  \
    X(LESS_F64,        U32, F64, F64, NO,  a < b)                                   \
    X(AT_MOST_F64,     U32, F64, F64, NO,  a <= b)                                  \
    X(F32_TO_F64,      F64, F32, NO,  NO,  (double)a)                               \
    X(F64_TO_F32,      F32, F64, NO,  NO,  (float)a)                                \
    X(S32_TO_F32,      F32, S32, NO,  NO,  (float)a)                                \
    X(U32_TO_F32,      F32, U32, NO,  NO,  (float)a)                                \
    X(S64_TO_F32,      F32, S64, NO,  NO,  (float)a)                                \
    X(U64_TO_F32,      F32, U64, NO,  NO,  (float)a)                                \
    X(S32_TO_F64,      F64, S32, NO,  NO,  (double)a)                               \
    X(U32_TO_F64,      F64, U32, NO,  NO,  (double)a)                               \
    X(S64_TO_F64,      F64, S64, NO,  NO,  (double)a)                               \
    X(U64_TO_F64,      F64, U64, NO,  NO,  (double)a)                               \
    X(F32_TO_S32,      S32, F32, NO,  NO,  saturate_signed(a, 0))                   \
    X(F32_TO_U32,      U32, F32, NO,  NO,  saturate_unsigned(a, 0))                 \
    X(F64_TO_S32,      S32, F64, NO,  NO,  saturate_signed(a, INT32_MIN))           \
    X(F64_TO_U32,      U32, F64, NO,  NO,  saturate_unsigned(a, 0x80000000))        \
    X(FLUSH_SUBNORMAL, U32, U32, NO,  NO,  (a & 0x7f800000) ? a : a & 0x80000000)   \
    X(F64_TO_S64,      S64, F64, NO,  NO,  saturate_signed_64(a))                   \
    X(F64_TO_U64,      U64, F64, NO,  NO,  saturate_unsigned_64(a))

// X(name, the function execute_... that carries it out, rows of the result, of a, b, c and d,
//   OpcodeProperty flags).
// A count of rows is a number, or depends on the instruction:
//   SIZE   its `size`                 VALUE  one row for up to 4 bytes of `size`, else two
//   SCALE  its `scale`                INDEX  one if it has the flag HAS_INDEX
//   TYPED  two if the operand's bit is set in `variant`, else one
// "The address" is the pointer in a, plus row b times `scale`, plus `immediate`.
#define OTHER_OPCODES(X)                                                                           \
    /* result = `size` bytes at the address */                                                     \
    X(LOAD,            load,            VALUE, 2,     INDEX, 0,     0,     ADDRESS_IN_A)           \
    /* `size` bytes at the address = c */                                                          \
    X(STORE,           store,           0,     2,     INDEX, VALUE, 0,     ADDRESS_IN_A)           \
    /* lane by lane: result = old bytes; new = `variant`(old, c, d) */                             \
    X(ATOMIC,          atomic,          VALUE, 2,     INDEX, VALUE, VALUE, ADDRESS_IN_A|HAS_ORDER) \
    /* c bytes at pointer a = those at pointer b, which is aligned to `variant` */                 \
    X(COPY,            copy,            0,     2,     2,     1,     0,     ADDRESS_IN_A_AND_B)     \
    /* the same, but asynchronously, and with zeros after the first d bytes */                     \
    X(COPY_ASYNC,      copy,            0,     2,     2,     1,     1,     ADDRESS_IN_A_AND_B)     \
    /* ends the thread's present group of asynchronous copies */                                   \
    X(COMMIT_COPIES,   commit_copies,   0,     0,     0,     0,     0,     0)                      \
    /* waits for all but its last a groups */                                                      \
    X(AWAIT_COPIES,    await_copies,    0,     1,     0,     0,     0,     0)                      \
    /* c bytes at pointer a = b */                                                                 \
    X(FILL,            fill,            0,     2,     1,     1,     0,     ADDRESS_IN_A)           \
    /* result = this call's instance of static object `immediate` */                               \
    X(LOCAL_ADDRESS,   local_address,   2,     0,     0,     0,     0,     DEFINES | PURE)         \
    /* result is undefined: variable `immediate`, or with `variant` a field of it */               \
    X(UNDEFINE,        undefine,        SIZE,  0,     0,     0,     0,     BOOKKEEPING | PURE)     \
    /* the same for the local object at pointer a */                                               \
    X(UNDEFINE_MEMORY, undefine_memory, 0,     2,     0,     0,     0,     BOOKKEEPING)            \
    /* result = a, counted as defined: the other bits of a bit-field's word */                     \
    X(DEFINE,          define,          1,     1,     0,     0,     0,     BOOKKEEPING | DEFINES)  \
    /* result = library function `immediate` of a, b, c */                                         \
    X(LIBRARY,         library,         SIZE,  TYPED, TYPED, TYPED, 0,     COMPUTES)               \
    /* result = the 64-bit opcode `variant` of a and b, done in 128 bits */                        \
    X(WIDE,            wide,            SIZE,  4,     4,     0,     0,     COMPUTES)               \
    /* result = the number of moves that the launch has made */                                    \
    X(CLOCK,           clock,           2,     0,     0,     0,     0,     DEFINES)                \
    /* prints the format at pointer a with the arguments at pointer b */                           \
    X(PRINTF,          printf,          1,     2,     2,     0,     0,     DEFINES)                \
    /* nothing; the checkers look at a, in the way that `variant` says (WarpstepCheck) */          \
    X(CHECK,           check,           0,     SIZE,  0,     0,     0,     BOOKKEEPING)            \
    /* result = the WarpstepTextureUse `variant` of texture a, with the operands in b */           \
    X(TEXTURE,         texture,         4,     2,     SCALE, 0,     0,     COMPUTES)               \
    /* result = the WarpstepSpace of pointer a */                                                  \
    X(SPACE_OF,        space_of,        1,     2,     0,     0,     0,     COMPUTES)               \
    /* result = the WarpstepRuntimeCall `variant` of a */                                          \
    X(RUNTIME_CALL,    runtime_call,    2,     2,     0,     0,     0,     COMPUTES)               \
    /* launches kernel `immediate`, with the configuration and the arguments in a */               \
    X(LAUNCH,          launch,          0,     SCALE, 0,     0,     0,     0)                      \
    /* orders the thread's memory accesses */                                                      \
    X(FENCE,           fence,           0,     0,     0,     0,     0,     HAS_ORDER)              \
    /* the lanes in mask a meet; result = `variant`(b, selector c, width d) */                     \
    X(COLLECTIVE,      collective,      2,     2,     2,     1,     1,     STEERS)                 \
    /* In these three the lanes in mask a meet, and `immediate` is a WarpstepMatrices. */          \
    /* result = the fragment of A B + C, whose fragments are in b */                               \
    X(MMA,             collective,      SIZE,  2,     SCALE, 0,     0,     STEERS)                 \
    /* result = the fragment of the matrix at pointer b, with stride c */                          \
    X(LOAD_MATRIX,     collective,      SIZE,  2,     2,     1,     0,     STEERS | ADDRESS_IN_B)  \
    /* that matrix = the fragments in d */                                                         \
    X(STORE_MATRIX,    collective,      0,     2,     2,     1,     SCALE, STEERS | ADDRESS_IN_B)  \
    /* the block meets, and goes to `target`; result = count of a, if `size` */                    \
    X(BARRIER,         barrier,         SIZE,  SIZE,  0,     0,     0,     STEERS | HAS_TARGET)    \
    /* the grid meets, and goes to `target` */                                                     \
    X(GRID_BARRIER,    barrier,         0,     0,     0,     0,     0,     STEERS | HAS_TARGET)    \
    /* the warp arrives at barrier a for b threads, and by `variant` waits; result = count of c */ \
    X(NAMED_BARRIER,   named_barrier,   1,     1,     1,     1,     0,     STEERS | DEFINES)       \
    /* by `variant`, the lanes arrive at their cluster's barrier, or wait for its round to end */  \
    X(CLUSTER_BARRIER, cluster_barrier, 0,     0,     0,     0,     0,     STEERS)                 \
    /* result = `variant`(the mbarrier at pointer a, c) */                                         \
    X(MBARRIER,        mbarrier,        2,     2,     0,     2,     0,                             \
      STEERS | DEFINES | ADDRESS_IN_A)                                                             \
    /* calls the function at pointer a with the arguments in b */                                  \
    X(CALL,            call,            SIZE,  2,     SCALE, 0,     0,     STEERS | ADDRESS_IN_A)  \
    /* gives a to the CALL's result */                                                             \
    X(RETURN,          return,          0,     SIZE,  0,     0,     0,     STEERS | ENDS)          \
    /* the lanes are done */                                                                       \
    X(EXIT,            exit,            0,     0,     0,     0,     0,     STEERS | ENDS)          \
    /* ends the launch; a points at the condition's text */                                        \
    X(ASSERT_FAILED,   assert_failed,   0,     2,     0,     0,     0,     STEERS | ENDS)          \
    /* ends the launch */                                                                          \
    X(TRAP,            trap,            0,     0,     0,     0,     0,     STEERS | ENDS)

// The same columns. The interpreter's own loop follows these two, so they have no function.
#define JUMP_OPCODES(X)                                                                            \
    /* goes to `target` */                                                                         \
    X(JUMP,            none,            0,     0,     0,     0,     0,     HAS_TARGET|BOOKKEEPING) \
    /* lanes where `variant`(a, b) go to `target`, and the others to `other_target` */             \
    X(BRANCH,          none,            0,     1,     1,     0,     0,     HAS_TARGET)
// clang-format on

typedef enum {
    // Its operands are checked: an undefined pointer or index is a finding.
    ADDRESS_IN_A = 1 << 0,
    ADDRESS_IN_B = 1 << 1,
    ADDRESS_IN_A_AND_B = ADDRESS_IN_A | ADDRESS_IN_B,
    // Whether its result is defined. With neither of these, its function decides.
    COMPUTES = 1 << 2, // only if all of the lane's operands are
    DEFINES = 1 << 3,  // always
    // Where its lanes go next. With none of these, to the next instruction.
    STEERS = 1 << 4,     // its function decides, and puts them there
    HAS_TARGET = 1 << 5, // to `target`, and never simply on
    ENDS = 1 << 6,       // nowhere in this function

    HAS_ORDER = 1 << 7,   // it has the operand `ordering`
    PURE = 1 << 8,        // it may be dropped if nothing uses its result
    BOOKKEEPING = 1 << 9, // it is the simulator's own, and a GPU would do no work for it
} OpcodeProperty;

typedef enum {
#define X(name, ...) OP_##name,
    ARITHMETIC_OPCODES(X) OTHER_OPCODES(X) JUMP_OPCODES(X)
#undef X
} Opcode;

enum { ARITHMETIC_OPCODE_COUNT = OP_LOAD, OPCODE_COUNT = OP_BRANCH + 1 };

#endif
