#include "sim/check/portability/suspects.h"

#include "gpu/tool/tokens.h"

#include <ctype.h>

typedef struct source_token Token;

typedef struct {
    const char *source;
    Token *tokens;     // stb_ds array, with empty ones at both ends so that neighbours exist
    Token *warp_sized; // stb_ds array: warpSize, and the names that are defined from it
    bool may_rename;   // it may define CUDA's names as HIP's
    unsigned open_ifs;
    Suspect *suspects;
} Scan;

enum { MARGIN = 3 };

#define IS_ANY(token, ...) is_any(token, (const char *const[]){__VA_ARGS__, NULL})
static bool is_any(Token token, const char *const *words) {
    while (*words && !token_is(token, *words)) words++;
    return *words != NULL;
}

static bool is_name(Token token) {
    return token.length && (isalpha((unsigned char)*token.text) || *token.text == '_');
}

static bool is_same(Token a, Token b) {
    return a.length == b.length && !strncmp(a.text, b.text, a.length);
}

static Label text_of(Token token) { return label_format("%.*s", (int)token.length, token.text); }

static void suspect(Scan *scan, SuspectKind kind, Token at) {
    const char *start = at.text;
    while (start > scan->source && start[-1] != '\n') start--;
    arrput(scan->suspects, ((Suspect){kind, (int)at.line, (int)(at.text - start) + 1, text_of(at),
                                      scan->open_ifs > 0}));
}

// The first token of its statement or directive.
static const Token *statement_start(const Token *token) {
    while (token[-1].length && token[-1].directive == token->directive &&
           (token->directive || !IS_ANY(token[-1], ";", "{", "}")))
        token--;
    return token;
}

// ---- Masks

// The `~0`, `-1` or `0xffffffff` that starts here, if that is all of the expression.
static bool is_short_literal(const Token *token) {
    while (IS_ANY(*token, "~", "-", "(")) token++;
    if (!token->length || !isdigit((unsigned char)*token->text)) return false;
    Label text = text_of(*token);
    bool ends = IS_ANY(token[1], ",", ")") || token[1].directive != token->directive;
    return ends && !strpbrk(text.text, "lL") && strtoull(text.text, NULL, 0) <= UINT32_MAX;
}

// Whether the name is defined somewhere, and each time with 32 bits.
static bool is_short_name(const Scan *scan, Token name) {
    bool is_defined = false;
    for (const Token *token = scan->tokens + MARGIN; token->length; token++) {
        if (!is_same(*token, name) || !is_name(token[-1]) || token_is(token[-1], "return"))
            continue;
        if (token_is(token[-1], "define")
                ? !is_short_literal(token + 1)
                : !IS_ANY(token[-1], "unsigned", "int", "uint32_t") || token_is(token[-2], "long"))
            return false;
        is_defined = true;
    }
    return is_defined;
}

static void scan_call(Scan *scan, const Token *token) {
    Label name = text_of(*token);
    if (IS_ANY(*token, "__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any",
               "__all"))
        suspect(scan, SUSPECT_MASKLESS, *token);
    else if (token_is(*token, "__syncwarp"))
        suspect(scan, SUSPECT_SYNCWARP, *token);
    else if (starts_with(name.text, "__") && strstr(name.text, "_sync") &&
             !starts_with(name.text, "__sync") &&
             (is_short_literal(token + 2) ||
              (token_is(token[3], ",") && is_short_name(scan, token[2]))))
        suspect(scan, SUSPECT_SHORT_MASK, *token);
    else if (starts_with(name.text, "cuda") && isupper((unsigned char)name.text[4]) &&
             !scan->may_rename)
        suspect(scan, SUSPECT_CUDA_NAME, *token);
}

// ---- warpSize, which CUDA and ROCm 7 know only at run time

static bool is_warp_sized(const Scan *scan, const Token *token) {
    bool is_member =
        token_is(token[-1], ".") || (token_is(token[-1], ">") && token_is(token[-2], "-"));
    for (size_t i = 0; !is_member && i < arrlenu(scan->warp_sized); i++)
        if (is_same(*token, scan->warp_sized[i])) return true;
    return false;
}

// A name that is defined twice may have another value in the branch that was compiled.
static void define_from_warp_size(Scan *scan, const Token *name) {
    for (const Token *token = scan->tokens + MARGIN; token->length; token++)
        if (token != name && is_same(*token, *name) &&
            (token_is(token[-1], "define") || (is_name(token[-1]) && token_is(token[1], "="))))
            return;
    arrput(scan->warp_sized, *name);
}

static void scan_warp_size(Scan *scan, const Token *token) {
    const Token *start = statement_start(token), *bracket = NULL, *assigned = NULL;
    bool is_constexpr = false;
    for (const Token *each = start; each < token; each++) {
        is_constexpr |= token_is(*each, "constexpr") && !token_is(each[-1], "if");
        if (token_is(*each, "=") && !assigned) assigned = each - 1;
        if (token_is(*each, "[") && !token_is(each[-1], "]")) bracket = each;
    }
    if (token->directive) {
        if (token_is(start[1], "define") && token > start + 2)
            define_from_warp_size(scan, start + 2);
    } else if (bracket && !assigned) {
        suspect(scan, SUSPECT_WARP_SIZED_ARRAY, bracket[-1]);
    } else if ((is_constexpr && assigned) || (token_is(token[-1], "<") && token_is(token[1], ">") &&
                                              IS_ANY(token[2], "(", "<"))) {
        suspect(scan, SUSPECT_CONSTANT_WARP, *token);
    } else if (assigned && token_is(*start, "const") && is_name(*assigned)) {
        define_from_warp_size(scan, assigned);
    }
}

// ---- The rest

// Only keywords and one word for the type: a macro could stand for __device__.
static bool declares_host_table(const Token *name) {
    unsigned others = 0;
    bool is_constant = false;
    for (const Token *each = statement_start(name); each < name; each++) {
        is_constant |= IS_ANY(*each, "const", "constexpr");
        if (!IS_ANY(*each, "const", "constexpr", "static", "inline", "unsigned", "long"))
            others += each + 1 == name ? 1 : 2;
    }
    return is_constant && others <= 1;
}

static void scan_token(Scan *scan, const Token *token) {
    if (token->directive && token_is(token[-1], "#")) {
        scan->open_ifs += IS_ANY(*token, "if", "ifdef", "ifndef");
        scan->open_ifs -= scan->open_ifs && token_is(*token, "endif");
        scan->may_rename |= (token_is(*token, "include") && *token[1].text == '"') ||
                            (token_is(*token, "define") && starts_with(token[1].text, "cuda"));
    }
    if (!is_name(*token)) return;
    if (is_warp_sized(scan, token)) scan_warp_size(scan, token);
    if (token->directive) return;
    if (IS_ANY(*token, "asm", "__asm__", "__asm")) {
        const Token *text = token + (token_is(token[1], "(") ? 2 : 3);
        if (text->length > 2 && *text->text == '"') suspect(scan, SUSPECT_ASSEMBLY, *token);
    } else if (token_is(token[1], "(")) {
        scan_call(scan, token);
    } else if (token_is(token[1], "[") && is_name(token[-1]) && declares_host_table(token)) {
        suspect(scan, SUSPECT_HOST_TABLE, *token);
    }
}

Suspect *find_suspects(const char *source) {
    Scan scan = {.source = source};
    const Token none = {.text = ""}, warp_size = {"warpSize", .length = strlen("warpSize")};
    bool has_own_warp_size = false;
    for (int i = 0; i < MARGIN; i++) arrput(scan.tokens, none);
    for (Token token = first_token(source); token.length; token = token_after(token)) {
        has_own_warp_size |=
            is_same(token, warp_size) &&
            IS_ANY(arrlast(scan.tokens), "int", "unsigned", "auto", "define", "size_t", "uint32_t");
        arrput(scan.tokens, token);
    }
    for (int i = 0; i < MARGIN; i++) arrput(scan.tokens, none);
    if (!has_own_warp_size) arrput(scan.warp_sized, warp_size);
    for (const Token *token = scan.tokens + MARGIN; token->length; token++)
        scan_token(&scan, token);
    arrfree(scan.tokens);
    arrfree(scan.warp_sized);
    return scan.suspects;
}
