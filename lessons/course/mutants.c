#include "lessons/course/mutants.h"

#include "lessons/course/syntax.h"

enum { SHOWN_LENGTH = 60 };

typedef enum { BARRIER, FENCE, WAIT, LAUNCH, ONE_BLOCK, GUARD, INDEX, ZERO, KIND_COUNT } Kind;
static const char *const KIND_NAMES[KIND_COUNT] = {"barrier",   "fence", "wait",  "launch",
                                                   "one-block", "guard", "index", "zero"};

// Calls that are dropped.
static const char *const DROPPED[KIND_COUNT] = {
    [BARRIER] = " __syncthreads __syncwarp sync ",
    [FENCE] = " __threadfence __threadfence_block __threadfence_system atomic_thread_fence ",
    [WAIT] =
        (" cudaStreamWaitEvent cudaEventSynchronize cudaStreamSynchronize cudaDeviceSynchronize "
         "hipStreamWaitEvent hipEventSynchronize hipStreamSynchronize hipDeviceSynchronize "
         "__pipeline_wait_prior "),
    [LAUNCH] = (" cudaMemset cudaMemsetAsync hipMemset hipMemsetAsync hipLaunchKernelGGL "
                "parallel_for parallel_reduce parallel_scan "),
};

typedef struct {
    Loader *loader;
    const char *source;
    Mutant *mutants;
    unsigned counts[KIND_COUNT];
    Token statement;   // the first token of the one that is being read
    Token conditional; // the first of what may turn out to stand before a `?`
    unsigned shifted_line;
} Mutator;

// Some tokens in a row: from `first` up to, but without, `end`.
typedef struct {
    Token first, end;
} Stretch;

static const char *shown(Mutator *mutator, Stretch stretch) {
    char *text = NULL;
    for (const char *at = stretch.first.text;
         at < stretch.end.text && arrlen(text) < SHOWN_LENGTH;) {
        size_t blanks = strspn(at, " \t\n");
        if (at + blanks < stretch.end.text) append_bytes(&text, blanks ? " " : at, 1);
        at += LARGER(blanks, 1);
    }
    const char *kept =
        loader_keep(mutator->loader, format_text("%s%s", text ? text : "",
                                                 arrlen(text) < SHOWN_LENGTH ? "" : "..."));
    arrfree(text);
    return kept;
}

static void replace(Mutator *mutator, Kind kind, Stretch stretch, const char *with, char *change) {
    Loader *loader = mutator->loader;
    const char *source = mutator->source;
    Mutant mutant = {
        loader_keep(loader, format_text("%s-%u", KIND_NAMES[kind], ++mutator->counts[kind])),
        loader_keep(loader, format_text("%.*s%s %s", (int)(stretch.first.text - source), source,
                                        with, stretch.end.text)),
        stretch.first.line, loader_keep(loader, change)};
    arrput(mutator->mutants, mutant);
}

static void swap(Mutator *mutator, Kind kind, Stretch stretch, const char *with) {
    replace(mutator, kind, stretch, with,
            format_text("with `%s` for `%s`", with, shown(mutator, stretch)));
}

// The next of these tokens outside any brackets, or the bracket that closes those around the start.
static Token find_among(Token token, const char *words) {
    while (token.length && !token_is_among(token, words) && !token_is_among(token, " ) ] } "))
        token = token_after(token_closing(token));
    return token;
}

// ---- Statements

static void drop_statement(Mutator *mutator, Kind kind) {
    Stretch statement = {mutator->statement, find_among(mutator->statement, " ; ")};
    if (token_is(statement.end, ";"))
        replace(mutator, kind, statement, "(void)0",
                format_text("without `%s`", shown(mutator, statement)));
}

static void mutate_launch(Mutator *mutator, Token chevrons) {
    drop_statement(mutator, LAUNCH);
    Token grid = token_after(token_after(token_after(chevrons)));
    Stretch stretch = {grid, find_among(grid, " , ; ")};
    if (strcmp(shown(mutator, stretch), "1") != 0) swap(mutator, ONE_BLOCK, stretch, "1");
}

static void weaken_order(Mutator *mutator, Token order) {
    Stretch stretch = {order, token_after(order)};
    if (token_is_among(order,
                       " __ATOMIC_ACQUIRE __ATOMIC_RELEASE __ATOMIC_ACQ_REL __ATOMIC_SEQ_CST "))
        swap(mutator, FENCE, stretch, "__ATOMIC_RELAXED");
    if (token_is_among(order, " memory_order_acquire memory_order_release memory_order_acq_rel "))
        swap(mutator, FENCE, stretch, "memory_order_relaxed");
}

// `out[i] = ...`, `out(i) += ...` and `*out = ...` store a zero instead.
static void zero_store(Mutator *mutator, Token first) {
    bool is_pointed = token_is(first, "*");
    Token name = is_pointed ? token_after(first) : first, token = token_after(name);
    if (!token_is_word(name) || token_is_among(name, " if for while switch return ") ||
        !(is_pointed || token_is_among(token, " [ ( ")))
        return;
    while (token_is_among(token, " [ ( ")) token = token_after(token_closing(token));
    if (token_is(token, "+")) token = token_after(token);
    if (!token_is(token, "=") || token.text[1] == '=') return;
    Stretch value = {token_after(token), find_among(token, " ; ")};
    if (strcmp(shown(mutator, value), "0") != 0) swap(mutator, ZERO, value, "0");
}

// ---- Guards and indices

static bool is_order_test(Stretch stretch) {
    for (Token token = stretch.first; token.text < stretch.end.text;
         token = token_after(token_closing(token))) {
        bool is_pair = token.text[1] == token.text[0] || token.text[-1] == token.text[0] ||
                       token.text[-1] == '-';
        if (token_is_among(token, " < > ") && !is_pair) return true;
    }
    return false;
}

static bool is_joint(Token token) {
    return starts_with(token.text, "&&") || starts_with(token.text, "||");
}

// Each comparison of a condition in turn lets everything through.
static void open_guards(Mutator *mutator, Stretch condition, bool keeps_out) {
    Token first = condition.first;
    for (Token token = first; token.length; token = token_after(token_closing(token))) {
        bool is_last = token.text >= condition.end.text;
        if (!is_last && !is_joint(token)) continue;
        Stretch part = {first, token};
        bool is_alone = is_last && first.text == condition.first.text;
        if (is_alone || is_order_test(part))
            swap(mutator, GUARD, part, keeps_out ? "false" : "true");
        if (is_last) return;
        token = token_after(token);
        first = token_after(token);
    }
}

static void mutate_if(Mutator *mutator, Token bracket) {
    Stretch condition = {token_after(bracket), token_closing(bracket)};
    Token body = token_after(condition.end);
    if (token_is(body, "{")) body = token_after(body);
    open_guards(mutator, condition, token_is_among(body, " return continue break "));
}

// One on each line is enough: nearly all of them fail at once.
static void shift_index(Mutator *mutator, Token bracket) {
    Stretch index = {token_after(bracket), token_closing(bracket)};
    if (bracket.line == mutator->shifted_line || index.first.text == index.end.text) return;
    mutator->shifted_line = bracket.line;
    const char *with = loader_keep(
        mutator->loader,
        format_text("(%.*s) + 1", (int)(index.end.text - index.first.text), index.first.text));
    replace(mutator, INDEX, index, with,
            format_text("with 1 added to the index `%s`", shown(mutator, index)));
}

// In "int tile[32], more[4];" the brackets hold no indices, though in "int a = b[4];" they do.
static bool declares_arrays(Token statement) {
    if (!token_is_word(statement) || !token_is_word(token_after(statement)) ||
        token_is(statement, "return"))
        return false;
    return token_is(find_among(statement, " [ = ; { ( "), "[");
}

// ---- The walk

static void mutate_at(Mutator *mutator, Token token, Token before) {
    Token next = token_after(token);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (DROPPED[kind] && token_is_among(token, DROPPED[kind]) && token_is(next, "("))
            drop_statement(mutator, kind);
    weaken_order(mutator, token);
    if (starts_with(token.text, "<<<")) mutate_launch(mutator, token);
    if (token_is(token, "if") && token_is(next, "(")) mutate_if(mutator, next);
    if (token.text == mutator->statement.text) zero_store(mutator, token);
    if (token_is(token, "?") && is_order_test((Stretch){mutator->conditional, token}))
        open_guards(mutator, (Stretch){mutator->conditional, token}, false);
    if (token_is(token, "[") && (token_is_word(before) || token_is_among(before, " ] ) ")) &&
        !declares_arrays(mutator->statement))
        shift_index(mutator, token);
}

static bool is_assignment(Token token) {
    return token_is(token, "=") && token.text[1] != '=' && !strchr("=!<>", token.text[-1]);
}

// Reads up to the bracket that closes the present one, and returns that.
static Token mutate_within(Mutator *mutator, Token token, unsigned depth) {
    enum { MAX_DEPTH = 200 };
    Token before = {.text = ""};
    mutator->conditional = token;
    for (; token.length && !token_is_among(token, " ) ] } ");
         before = token, token = token_after(token)) {
        if (depth && !token.directive) mutate_at(mutator, token, before);
        bool ends_head = token_is(token, "(") && token_is_among(before, " if for while ");
        bool is_block = token_is(token, "{") && !token_is(before, "=");
        if (token_is_among(token, " ( [ { ") && depth < MAX_DEPTH) {
            Token statement = mutator->statement, conditional = mutator->conditional;
            if (is_block) mutator->statement = token_after(token);
            // Outside a function's body, brackets hold only declarations.
            token = depth || is_block ? mutate_within(mutator, token_after(token), depth + 1)
                                      : token_closing(token);
            mutator->statement = statement;
            mutator->conditional = conditional;
        }
        bool ends_statement =
            ends_head || is_block || token.directive || token_is_among(token, " ; else do ");
        if (ends_statement) mutator->statement = token_after(token);
        if (ends_statement || token_is_among(token, " , return ") ||
            (depth && is_assignment(token)))
            mutator->conditional = token_after(token);
    }
    return token;
}

Mutant *mutants_of(Loader *loader, const char *source) {
    Mutator mutator = {loader, source, .statement = first_token(source)};
    mutate_within(&mutator, mutator.statement, 0);
    return mutator.mutants;
}
