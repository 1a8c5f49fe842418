#include "sim/front/ptx/syntax.h"

#include <ctype.h>

static void skip_blanks(const char **text) {
    for (;;) {
        *text += strspn(*text, " \t\r\n");
        if (strncmp(*text, "//", 2) == 0) {
            *text += strcspn(*text, "\n");
        } else if (strncmp(*text, "/*", 2) == 0 && strstr(*text + 2, "*/")) {
            *text = strstr(*text + 2, "*/") + 2;
        } else {
            return;
        }
    }
}

static bool accept(const char **text, char mark) {
    skip_blanks(text);
    if (**text != mark) return false;
    ++*text;
    return true;
}

// Appends to `name`. LLVM writes some operands as ${0}, and "%=" as ${:uid}.
static bool read_name(const char **text, char *name) {
    skip_blanks(text);
    size_t start = strlen(name), length = start;
    while (length < PTX_NAME_SIZE - 2) {
        const char *at = *text;
        if (strncmp(at, "${", 2) == 0 && strchr(at, '}')) {
            name[length++] = '$';
            for (at += 2; isdigit((unsigned char)*at) && length < PTX_NAME_SIZE - 2; at++)
                name[length++] = *at;
            *text = strchr(at, '}') + 1;
        } else if (strncmp(at, "::", 2) == 0) {
            name[length++] = *(*text)++;
            name[length++] = *(*text)++;
        } else if (isalnum((unsigned char)*at) || (*at && strchr("_$%.", *at))) {
            name[length++] = *(*text)++;
        } else {
            return length > start;
        }
    }
    return false;
}

// 0f3f800000 and 0d3ff0000000000000 give a float's or a double's bits.
static void read_number(const char **text, PtxTerm *term) {
    const char *at = *text;
    char prefix = at[0] == '0' ? (char)tolower((unsigned char)at[1]) : '\0', *end;
    if (prefix == 'f' || prefix == 'd') {
        union {
            uint64_t bits;
            float single;
            double twice;
        } number = {.bits = strtoull(at + 2, &end, 16)};
        term->kind = TERM_REAL;
        term->real = prefix == 'f' ? number.single : number.twice;
    } else if (prefix != 'x' && strspn(at, "0123456789") < strspn(at, "0123456789.eE")) {
        term->kind = TERM_REAL;
        term->real = strtod(at, &end);
    } else {
        term->kind = TERM_INTEGER;
        term->integer = prefix == 'b' ? strtoull(at + 2, &end, 2) : strtoull(at, &end, 0);
    }
    *text = end + (*end == 'U');
}

static bool read_term(const char **text, PtxTerm *term) {
    term->negated = accept(text, '!');
    bool minus = accept(text, '-');
    skip_blanks(text);
    if (isdigit((unsigned char)**text)) {
        read_number(text, term);
        if (minus) term->integer = -term->integer;
        if (minus) term->real = -term->real;
        return true;
    }
    if (minus || !read_name(text, term->name)) return false;
    if (!accept(text, '<')) return true;
    PtxTerm count = {0};
    read_number(text, &count);
    term->integer = count.integer;
    return accept(text, '>');
}

static bool read_address(const char **text, PtxOperand *operand) {
    operand->is_address = true;
    if (!read_term(text, &operand->terms[operand->term_count++])) return false;
    if (accept(text, ']')) return true;
    if (!accept(text, '+') && **text != '-') return false;
    return read_term(text, &operand->terms[operand->term_count++]) && accept(text, ']');
}

static bool read_operand(const char **text, PtxOperand *operand) {
    if (accept(text, '[')) return read_address(text, operand);
    bool is_vector = accept(text, '{');
    do {
        if (operand->term_count == PTX_MAX_TERMS) return false;
        if (!read_term(text, &operand->terms[operand->term_count++])) return false;
    } while (accept(text, is_vector ? ',' : '|'));
    return !is_vector || accept(text, '}');
}

bool ptx_read_statement(const char **text, PtxStatement *statement) {
    memset(statement, 0, sizeof *statement);
    // Braces only limit where a name is known, and the latest declaration of a name serves as well.
    while (accept(text, '{') || accept(text, '}') || accept(text, ';')) continue;
    if (**text == '\0') return true;

    statement->is_guarded = accept(text, '@');
    if (statement->is_guarded && !read_term(text, &statement->guard)) return false;
    do {
        if (!read_name(text, statement->opcode)) return false;
        skip_blanks(text);
    } while (**text == '.');
    statement->is_label = accept(text, ':');
    if (statement->is_label || accept(text, ';')) return true;

    do {
        if (statement->operand_count == PTX_MAX_OPERANDS) return false;
        if (!read_operand(text, &statement->operands[statement->operand_count++])) return false;
    } while (accept(text, ','));
    return accept(text, ';');
}
