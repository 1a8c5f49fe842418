// Each asm statement becomes a small function, which the loader then inlines. PTX's registers are
// that function's locals, and a predicate or a `bra` is an ordinary branch in it.
#include "sim/front/ptx.h"

#include "sim/front/ptx/translation.h"

#include <ctype.h>
#include <stdio.h>

enum { MAX_NUMBERED_REGISTERS = 256, MAX_ASM_OPERANDS = 64 };

// "u32" and its like. The kind is 0 if the word is not a type.
static PtxType parse_type(const char *word) {
    if (strncmp(word, "pred.", 5) == 0) return PTX_PREDICATE;
    if (!*word || !strchr("busf", *word) || !isdigit((unsigned char)word[1])) return (PtxType){0};
    char *end;
    unsigned long width = strtoul(word + 1, &end, 10);
    bool known = width == 16 || width == 32 || width == 64 || (width == 8 && *word != 'f');
    return known && *end == '.' ? (PtxType){*word, width} : (PtxType){0};
}

// Splits "ld.global.u32" into its type and its other modifiers. Returns the length of "ld".
static size_t split_opcode(Ptx *ptx) {
    const char *opcode = ptx->statement.opcode;
    size_t length = 1 + strcspn(opcode + 1, ".");
    snprintf(ptx->modifiers, sizeof ptx->modifiers, "%s.", opcode + length);
    ptx->type = ptx->second_type = (PtxType){0};
    for (char *dot = ptx->modifiers; dot[1];) {
        PtxType type = parse_type(dot + 1);
        char *next = strchr(dot + 1, '.');
        if (type.kind && !ptx->second_type.kind) {
            *(ptx->type.kind ? &ptx->second_type : &ptx->type) = type;
            memmove(dot, next, strlen(next) + 1);
        } else {
            dot = next;
        }
    }
    ptx->flushes = ptx_take(ptx, "ftz");
    ptx->saturates = ptx->type.kind == 'f' && ptx->type.width == 32 && ptx_take(ptx, "sat");
    return length;
}

static void declare_registers(Ptx *ptx) {
    for (unsigned i = 0; i < ptx->statement.operand_count; i++) {
        const PtxTerm *term = &ptx->statement.operands[i].terms[0];
        ptx_require(ptx, term->kind == TERM_NAME && term->integer <= MAX_NUMBERED_REGISTERS);
        if (term->integer == 0) ptx_declare(ptx, term->name, ptx->type.width);
        for (unsigned n = 0; n < term->integer && !ptx->failed; n++)
            ptx_declare(ptx, PTX_NAME("%s%u", term->name, n), ptx->type.width);
    }
}

// A label's block is made when it is first named, which may be before it is reached.
static LLVMBasicBlockRef label_block(Ptx *ptx, const char *label) {
    const char *name = PTX_NAME(":%s", label);
    LLVMValueRef known = ptx_find_register(ptx, name);
    if (known) return LLVMValueAsBasicBlock(known);
    LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(ptx->context, ptx->function, "");
    PtxRegister added = {.slot = LLVMBasicBlockAsValue(block)};
    ptx_format(added.name, "%s", name);
    arrput(ptx->registers, added);
    return block;
}

static void continue_in(Ptx *ptx, LLVMBasicBlockRef block) {
    LLVMBuildBr(ptx->builder, block);
    LLVMPositionBuilderAtEnd(ptx->builder, block);
}

static void branch(Ptx *ptx) {
    ptx_take(ptx, "uni");
    LLVMBuildBr(ptx->builder, label_block(ptx, ptx->statement.operands[0].terms[0].name));
    LLVMPositionBuilderAtEnd(ptx->builder,
                             LLVMAppendBasicBlockInContext(ptx->context, ptx->function, ""));
}

static const PtxInstruction CONTROL[] = {
    {".reg", "busfp", 0, declare_registers, 0},
    {"bra", "", 1, branch, 0},
    {0},
};

static const PtxInstruction *find_instruction(const Ptx *ptx, const char *name) {
    const PtxInstruction *tables[] = {PTX_SMALL_FLOATS, CONTROL,    PTX_ARITHMETIC,
                                      PTX_BITS,         PTX_MEMORY, PTX_THREADS,
                                      PTX_MATRICES,     PTX_ASYNC,  PTX_CLUSTERS};
    // 'h' stands for the half, which only a few instructions accept.
    char kind = ptx->type.kind == 'f' && ptx->type.width == 16 ? 'h' : ptx->type.kind;
    for (size_t i = !ptx_has_small_floats(ptx->statement.opcode); i < COUNT_OF(tables); i++)
        for (const PtxInstruction *row = tables[i]; row->name; row++)
            if (strcmp(row->name, name) == 0 &&
                (*row->kinds == '*' || (kind ? strchr(row->kinds, kind) != NULL : !*row->kinds)))
                return row;
    return NULL;
}

static void translate_instruction(Ptx *ptx) {
    int length = (int)split_opcode(ptx);
    const PtxInstruction *row =
        find_instruction(ptx, PTX_NAME("%.*s", length, ptx->statement.opcode));
    ptx_require(ptx, row && (row->operands == 0 || row->operands == ptx->statement.operand_count));
    if (!row || ptx->failed) return;
    ptx->variant = row->variant;
    row->translate(ptx);
    ptx_require(ptx, strcmp(ptx->modifiers, ".") == 0);
}

static void translate_statement(Ptx *ptx) {
    const PtxStatement *statement = &ptx->statement;
    if (statement->is_label) {
        LLVMBasicBlockRef block = label_block(ptx, statement->opcode);
        ptx_require(ptx,
                    !LLVMGetFirstInstruction(block) && block != LLVMGetInsertBlock(ptx->builder));
        continue_in(ptx, block);
    } else if (statement->is_guarded) {
        LLVMBasicBlockRef taken = LLVMAppendBasicBlockInContext(ptx->context, ptx->function, "");
        LLVMBasicBlockRef after = LLVMAppendBasicBlockInContext(ptx->context, ptx->function, "");
        LLVMBuildCondBr(ptx->builder, ptx_read_term(ptx, &statement->guard, PTX_PREDICATE), taken,
                        after);
        LLVMPositionBuilderAtEnd(ptx->builder, taken);
        translate_instruction(ptx);
        continue_in(ptx, after);
    } else {
        translate_instruction(ptx);
    }
}

// 0 for a type that no register can hold.
static unsigned register_width(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type) <= 64 ? LLVMGetIntTypeWidth(type) : 0;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind: return 64;
    default: return 0;
    }
}

// Several outputs are the fields of a struct.
static unsigned list_outputs(LLVMTypeRef result, LLVMTypeRef *outputs) {
    if (LLVMGetTypeKind(result) == LLVMVoidTypeKind) return 0;
    outputs[0] = result;
    if (LLVMGetTypeKind(result) != LLVMStructTypeKind) return 1;
    unsigned count = LLVMCountStructElementTypes(result);
    if (count <= MAX_ASM_OPERANDS) LLVMGetStructElementTypes(result, outputs);
    return count;
}

// Constraints read like "=r,=l,r,n,0,~{memory}": outputs, inputs, and then inputs that start in an
// output's register. Operand $N is the Nth of them, and is register N of the translation.
static void bind_operands(Ptx *ptx, LLVMValueRef call, const LLVMTypeRef *outputs,
                          unsigned output_count) {
    size_t length;
    const char *constraint = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    ptx_require(ptx, output_count <= MAX_ASM_OPERANDS && !strchr(constraint, '*'));
    for (unsigned n = 0; n < output_count + LLVMGetNumArgOperands(call) && !ptx->failed; n++) {
        LLVMValueRef input =
            n < output_count ? NULL : LLVMGetParam(ptx->function, n - output_count);
        unsigned width = register_width(input ? LLVMTypeOf(input) : outputs[n]);
        ptx_require(ptx, width != 0);
        if (ptx->failed) return;
        LLVMValueRef slot = ptx_declare(ptx, PTX_NAME("$%u", n), width);
        if (input && isdigit((unsigned char)*constraint)) {
            slot = ptx->registers[strtoul(constraint, NULL, 10)].slot;
            width = LLVMGetIntTypeWidth(LLVMGetAllocatedType(slot));
        }
        if (input && strchr("ni", *constraint) &&
            LLVMIsAConstantInt(LLVMGetOperand(call, n - output_count)))
            arrlast(ptx->registers).slot = LLVMGetOperand(call, n - output_count);
        else if (input)
            LLVMBuildStore(ptx->builder, ptx_to_bits(ptx, input, width, false), slot);
        constraint += strcspn(constraint, ",");
        constraint += *constraint == ',';
    }
}

static void return_outputs(Ptx *ptx, const LLVMTypeRef *outputs, unsigned count) {
    LLVMValueRef values[MAX_ASM_OPERANDS];
    for (unsigned n = 0; n < count; n++) {
        LLVMValueRef slot = ptx->registers[n].slot;
        LLVMValueRef bits = LLVMBuildLoad2(ptx->builder, LLVMGetAllocatedType(slot), slot, "");
        values[n] = ptx_from_bits(ptx, bits, outputs[n]);
    }
    if (count == 0) LLVMBuildRetVoid(ptx->builder);
    if (count == 1) LLVMBuildRet(ptx->builder, values[0]);
    if (count > 1) LLVMBuildAggregateRet(ptx->builder, values, count);
}

static void start_function(Ptx *ptx, LLVMValueRef call) {
    ptx->function = LLVMAddFunction(ptx->module, "__warpstep_ptx", LLVMGetCalledFunctionType(call));
    LLVMSetLinkage(ptx->function, LLVMInternalLinkage);
    unsigned always_inline =
        LLVMGetEnumAttributeKindForName("alwaysinline", strlen("alwaysinline"));
    LLVMAddAttributeAtIndex(ptx->function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(ptx->context, always_inline, 0));
    LLVMPositionBuilderAtEnd(ptx->builder,
                             LLVMAppendBasicBlockInContext(ptx->context, ptx->function, ""));
}

// On failure, returns what to call the cause, which the caller frees.
static char *translate(Ptx *ptx, LLVMValueRef call) {
    LLVMTypeRef outputs[MAX_ASM_OPERANDS] = {0};
    unsigned output_count = list_outputs(LLVMTypeOf(call), outputs);
    bind_operands(ptx, call, outputs, output_count);
    if (ptx->failed) return format_text("this kind of asm operand");

    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    while (*text) {
        ptx->failed = !ptx_read_statement(&text, &ptx->statement);
        if (ptx->failed) return format_text("PTX '%s' written in this way", ptx->statement.opcode);
        if (*ptx->statement.opcode) translate_statement(ptx);
        if (ptx->failed && ptx->unknown_name)
            return format_text("PTX '%s' with the register '%s'", ptx->statement.opcode,
                               ptx->unknown_name);
        if (ptx->failed) return format_text("PTX '%s'", ptx->statement.opcode);
    }
    return_outputs(ptx, outputs, output_count);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(ptx->function); block;
         block = LLVMGetNextBasicBlock(block))
        if (!LLVMGetBasicBlockTerminator(block))
            return format_text("PTX 'bra' out of its asm statement");
    return NULL;
}

static void refuse(Ptx *ptx, LLVMValueRef call, const char *what) {
    LLVMDeleteFunction(ptx->function);
    start_function(ptx, call);
    ptx->failed = false;
    PTX_CALL_VOID(ptx, "__warpstep_unsupported", LLVMBuildGlobalStringPtr(ptx->builder, what, ""));
    bool is_void = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind;
    LLVMBuildRet(ptx->builder, is_void ? NULL : LLVMConstNull(LLVMTypeOf(call)));
}

static void expand_call(LLVMModuleRef module, LLVMValueRef call) {
    Ptx ptx = {.module = module, .context = LLVMGetModuleContext(module)};
    ptx.builder = LLVMCreateBuilderInContext(ptx.context);
    start_function(&ptx, call);
    char *unsupported = translate(&ptx, call);
    if (unsupported) refuse(&ptx, call, unsupported);
    // The callee is a call's last operand. clang's claim that asm without `volatile` touches no
    // memory would let the passes drop a load that the checks should see.
    LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, ptx.function);
    LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex,
                                    LLVMGetEnumAttributeKindForName("memory", strlen("memory")));
    free(unsupported);
    arrfree(ptx.registers);
    LLVMDisposeBuilder(ptx.builder);
}

void ptx_expand(LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
            if (LLVMIsACallInst(at) && LLVMIsAInlineAsm(LLVMGetCalledValue(at)))
                expand_call(LLVMGetGlobalParent(function), at);
}
