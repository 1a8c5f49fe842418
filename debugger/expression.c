// Reads a C expression by recursive descent, and works it out on the way.
#include "debugger/operands.h"

#include <ctype.h>
#include <math.h>

enum { MAX_NESTING = 100, MAX_ARGUMENTS = 2 };

typedef struct {
    Evaluation evaluation;
    const char *next;
    int nesting;
    bool is_mistake;
} Parser;

static Operand parse_expression(Parser *parser);
static Operand parse_unary(Parser *parser);

// ---- Words and symbols

static void skip_spaces(Parser *parser) { parser->next += strspn(parser->next, " \t\r\n"); }

static bool accept(Parser *parser, const char *symbol) {
    skip_spaces(parser);
    if (!starts_with(parser->next, symbol)) return false;
    parser->next += strlen(symbol);
    return true;
}

// Nothing more is read after this.
static Operand fail_to_parse(Parser *parser, const char *wanted) {
    Evaluation *evaluation = &parser->evaluation;
    if (!parser->is_mistake) evaluation->error = (Label){""};
    parser->is_mistake = true;
    const char *rest = parser->next;
    parser->next = "";
    return *rest ? fail_evaluation(evaluation, "expected %s before '%.24s'", wanted, rest)
                 : fail_evaluation(evaluation, "expected %s at the end", wanted);
}

static void require(Parser *parser, const char *symbol) {
    if (!accept(parser, symbol)) fail_to_parse(parser, symbol);
}

// "" if no name comes next.
static Label read_name(Parser *parser) {
    skip_spaces(parser);
    const char *start = parser->next;
    while (isalpha((unsigned char)*parser->next) || *parser->next == '_' || *parser->next & 0x80 ||
           (parser->next > start && isdigit((unsigned char)*parser->next)))
        parser->next++;
    Label name = {""};
    memcpy(name.text, start, SMALLER((size_t)(parser->next - start), sizeof name.text - 1));
    return name;
}

static Operand load(Parser *parser, Operand operand) {
    return operand_load(&parser->evaluation, operand);
}

static Operand an_int(uint64_t number, bool defined) {
    return integer_operand(number_type(TYPE_SIGNED, 4), number, defined);
}

// ---- Operands

static Operand parse_number(Parser *parser) {
    const char *start = parser->next;
    char *end, *float_end;
    uint64_t number = strtoull(start, &end, 0);
    double real = strtod(start, &float_end);
    if (float_end > end) {
        parser->next = float_end;
        bool is_float = tolower((unsigned char)*float_end) == 'f';
        parser->next += is_float;
        return float_operand(number_type(TYPE_FLOAT, is_float ? 4 : 8), real, true);
    }
    bool is_unsigned = false, is_long = false, is_decimal = *start != '0';
    for (parser->next = end; *parser->next && strchr("uUlL", *parser->next); parser->next++)
        *(tolower((unsigned char)*parser->next) == 'u' ? &is_unsigned : &is_long) = true;
    is_long |= number > (is_unsigned || !is_decimal ? UINT32_MAX : INT32_MAX);
    is_unsigned |= number > (is_long ? INT64_MAX : INT32_MAX);
    return integer_operand(number_type(is_unsigned ? TYPE_UNSIGNED : TYPE_SIGNED, is_long ? 8 : 4),
                           number, true);
}

static Operand parse_call(Parser *parser, const char *name) {
    Operand arguments[MAX_ARGUMENTS];
    size_t count = 0;
    do arguments[count++] = load(parser, parse_expression(parser));
    while (count < MAX_ARGUMENTS && accept(parser, ","));
    require(parser, ")");
    return operand_call(&parser->evaluation, name, arguments, count);
}

static Operand parse_whole(Parser *parser, const char *text) {
    char *expanded = expand_macros(parser->evaluation.viewpoint.definitions, text);
    const char *rest = parser->next;
    parser->next = expanded;
    Operand result = parse_expression(parser);
    skip_spaces(parser);
    if (*parser->next) fail_to_parse(parser, "an operator");
    parser->next = parser->is_mistake ? "" : rest;
    arrfree(expanded);
    return result;
}

static Operand parse_name(Parser *parser, Label name) {
    Evaluation *evaluation = &parser->evaluation;
    Operand found;
    if (accept(parser, "(")) return parse_call(parser, name.text);
    if (find_operand(evaluation, name.text, &found)) return found;
    if (!strcmp(name.text, "true") || !strcmp(name.text, "false"))
        return an_int(*name.text == 't', true);
    if (!strcmp(name.text, "INFINITY"))
        return float_operand(number_type(TYPE_FLOAT, 4), INFINITY, true);
    const Definition *definition =
        find_definition(evaluation->viewpoint.definitions, name.text, strlen(name.text));
    if (definition && definition->is_ambiguous)
        return fail_evaluation(evaluation, "%s is defined more than once; type its value",
                               name.text);
    if (definition && !definition->is_macro && !evaluation->error.text[0])
        return parse_whole(parser, definition->text);
    if (accept(parser, ".")) {
        Label member = label_format("%s.%s", name.text, read_name(parser).text);
        if (find_operand(evaluation, member.text, &found)) return found;
    }
    return fail_evaluation(evaluation, "there is no %s here", name.text);
}

static Operand parse_primary(Parser *parser) {
    if (accept(parser, "(")) {
        Operand inner = parse_expression(parser);
        require(parser, ")");
        return inner;
    }
    const char *next = parser->next;
    if (isdigit((unsigned char)next[*next == '.'])) return parse_number(parser);
    if (next[0] == '\'' && next[1] && next[2] == '\'') {
        parser->next += 3;
        return an_int((unsigned char)next[1], true);
    }
    Label name = read_name(parser);
    return name.text[0] ? parse_name(parser, name) : fail_to_parse(parser, "a name or a number");
}

static Operand parse_postfix(Parser *parser) {
    Evaluation *evaluation = &parser->evaluation;
    for (Operand operand = parse_primary(parser);;) {
        if (accept(parser, "[")) {
            operand = operand_element(evaluation, operand, load(parser, parse_expression(parser)));
            require(parser, "]");
            continue;
        }
        if (accept(parser, "->"))
            operand = operand_element(evaluation, operand, an_int(0, true));
        else if (!accept(parser, "."))
            return operand;
        Label name = read_name(parser);
        operand = name.text[0] ? operand_member(evaluation, operand, name.text)
                               : fail_to_parse(parser, "a member's name");
    }
}

// ---- Operators

// Narrows `type` by one more word of its name. False if it is no such word.
static bool apply_type_word(const char *word, Type *type) {
    static const struct {
        const char *word;
        TypeKind kind; // TYPE_SIGNED and a size of 0 leave those as they are
        uint64_t size;
    } WORDS[] = {{"const", TYPE_SIGNED, 0},      {"int", TYPE_SIGNED, 0},
                 {"signed", TYPE_SIGNED, 0},     {"unsigned", TYPE_UNSIGNED, 0},
                 {"char", TYPE_SIGNED, 1},       {"short", TYPE_SIGNED, 2},
                 {"long", TYPE_SIGNED, 8},       {"bool", TYPE_BOOL, 1},
                 {"float", TYPE_FLOAT, 4},       {"double", TYPE_FLOAT, 8},
                 {"size_t", TYPE_UNSIGNED, 8},   {"uint8_t", TYPE_UNSIGNED, 1},
                 {"uint32_t", TYPE_UNSIGNED, 4}, {"uint64_t", TYPE_UNSIGNED, 8},
                 {"int32_t", TYPE_SIGNED, 4},    {"int64_t", TYPE_SIGNED, 8}};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strcmp(word, WORDS[i].word) != 0) continue;
        if (WORDS[i].kind != TYPE_SIGNED) type->kind = WORDS[i].kind;
        if (WORDS[i].size) type->size = WORDS[i].size;
        return true;
    }
    return false;
}

// "(unsigned char *)". NULL, with nothing read, if no cast comes next.
static const Type *parse_cast(Parser *parser) {
    const char *start = parser->next;
    Type named = {.kind = TYPE_SIGNED, .size = 4};
    if (!accept(parser, "(") || !apply_type_word(read_name(parser).text, &named)) {
        parser->next = start;
        return NULL;
    }
    for (Label word; (word = read_name(parser)).text[0];)
        if (!apply_type_word(word.text, &named)) fail_to_parse(parser, "a type");
    const Type *type = number_type(named.kind, named.size);
    while (accept(parser, "*")) type = pointer_to(&parser->evaluation, type);
    require(parser, ")");
    return type;
}

static Operand parse_prefixed(Parser *parser) {
    Evaluation *evaluation = &parser->evaluation;
    const Type *cast = parse_cast(parser);
    if (cast) return operand_convert(load(parser, parse_unary(parser)), cast);
    skip_spaces(parser);
    char symbol = *parser->next;
    if (!symbol || !strchr("&*!~-+", symbol)) return parse_postfix(parser);
    if (strchr("-+", symbol) && parser->next[1] == symbol)
        return fail_to_parse(parser, "something that changes nothing");
    parser->next++;
    Operand operand = parse_unary(parser);
    if (symbol == '&') return operand_address(evaluation, operand);
    if (symbol == '*') return operand_element(evaluation, operand, an_int(0, true));
    operand = load(parser, operand);
    if (symbol == '!') return an_int(!operand_is_true(operand), operand.defined);
    return operand_combine(evaluation, operand, symbol == '~' ? "^" : "*",
                           an_int(symbol == '+' ? 1 : UINT64_MAX, true));
}

static Operand parse_unary(Parser *parser) {
    Operand operand = ++parser->nesting > MAX_NESTING ? fail_to_parse(parser, "less nesting")
                                                      : parse_prefixed(parser);
    parser->nesting--;
    return operand;
}

typedef struct {
    const char *symbol;
    int precedence;
} Operator;

// A longer symbol comes before those that it starts with.
static const Operator OPERATORS[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7},
                                     {">=", 7}, {"<<", 8}, {">>", 8}, {"|", 3},  {"^", 4},
                                     {"&", 5},  {"<", 7},  {">", 7},  {"+", 9},  {"-", 9},
                                     {"*", 10}, {"/", 10}, {"%", 10}};

static const Operator *accept_operator(Parser *parser, int lowest) {
    skip_spaces(parser);
    for (const Operator *each = OPERATORS; each < OPERATORS + COUNT_OF(OPERATORS); each++)
        if (starts_with(parser->next, each->symbol))
            return each->precedence >= lowest && accept(parser, each->symbol) ? each : NULL;
    return NULL;
}

static Operand parse_binary(Parser *parser, int lowest) {
    Evaluation *evaluation = &parser->evaluation;
    Operand left = parse_unary(parser);
    for (const Operator *found; (found = accept_operator(parser, lowest));) {
        left = load(parser, left);
        bool is_or = found->precedence == 1, is_logical = found->precedence <= 2;
        bool is_settled = is_logical && (!left.defined || operand_is_true(left) == is_or);
        bool was_skipped = evaluation->is_skipped;
        evaluation->is_skipped |= is_settled;
        Operand right = load(parser, parse_binary(parser, found->precedence + 1));
        evaluation->is_skipped = was_skipped;
        Operand decider = is_settled ? left : right;
        left = is_logical ? an_int(operand_is_true(decider), decider.defined)
                          : operand_combine(evaluation, left, found->symbol, right);
    }
    return left;
}

static Operand parse_branch(Parser *parser, bool is_taken) {
    bool was_skipped = parser->evaluation.is_skipped;
    parser->evaluation.is_skipped |= !is_taken;
    parser->nesting++;
    Operand operand = load(parser, parse_expression(parser));
    parser->nesting--;
    parser->evaluation.is_skipped = was_skipped;
    return operand;
}

static Operand parse_expression(Parser *parser) {
    Operand condition = parse_binary(parser, 1);
    if (!accept(parser, "?")) return condition;
    condition = load(parser, condition);
    bool is_true = operand_is_true(condition);
    Operand first = parse_branch(parser, condition.defined && is_true);
    require(parser, ":");
    Operand second = parse_branch(parser, condition.defined && !is_true);
    Operand result =
        operand_convert(is_true ? first : second, common_type(first.type, second.type));
    result.defined &= condition.defined;
    return result;
}

Answer expression_in_full(Viewpoint viewpoint, const char *text, char **value) {
    Parser parser = {.evaluation.viewpoint = viewpoint, .next = ""};
    Evaluation *evaluation = &parser.evaluation;
    Operand result = parse_whole(&parser, text);
    Answer answer = {.is_mistake = parser.is_mistake,
                     .is_scalar = result.type && type_is_scalar(result.type)};
    if (answer.is_scalar) {
        result = operand_load(evaluation, result);
        answer.is_true = result.defined && operand_is_true(result) && !evaluation->error.text[0];
        answer.text = value_label_in(viewpoint.block->launch, operand_value(result));
        if (result.type->kind != TYPE_POINTER) answer.value = operand_value(result);
    }
    if (value && !evaluation->error.text[0]) append_operand(evaluation, result, value);
    answer.error = evaluation->error;
    answer.is_accident = evaluation->is_accident && !answer.is_mistake;
    return answer;
}

Answer expression_value(Viewpoint viewpoint, const char *text) {
    return expression_in_full(viewpoint, text, NULL);
}
