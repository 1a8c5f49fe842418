// Random kernels in the C++ that people write. Each has three struct types of its own, and
// functions that take them by value, reference and pointer, under every inlining attribute and
// across two files. Expressions change nothing, so the order in which a compiler evaluates them
// does not matter.
#include "sim/files.h"
#include "tests/support/random_kernels.h"
#include "tests/support/random_writer.h"

enum { TYPES = 3, FUNCTIONS = 5 };

// Every function has the numbers a and b, the array `local`, and an object of each type: p0, p1,
// p2.
//   $e an unsigned expression   $c a condition   $s a statement   $k a constant   $v a or b
//   $t a type's number, the same throughout a pattern   $o an object of that type   $l a scalar in
//   p$t $f a call that changes nothing   $F any call   $a an inlining attribute
// clang-format off
static const char *const EXPRESSIONS[] = {
    "$v", "$k", "(unsigned)$l", "(unsigned)$l", "($e + $e)", "($e * $e)", "($e ^ $e >> 3)", "($c ? $e : $e)",
    "local[$e % 4]", "digest($o)", "$o.total()", "$o($e)", "$f", "$f", "Box<T$t, 2>{{$o, $o}}.fold()",
    "Bits{$e}.bytes[$e % 4]", "low_half(Bits{$e})", "digest_all($o, p0, p2)",
    "([=](unsigned v) { return v + digest(p$t); })($e)", "([&](auto v) { return v.total() ^ a; })($o)",
    "apply([p$t, b](T$t v) { return digest(v + p$t) + b; }, $o)", "apply(Scale{$e}, $o)",
};

static const char *const OBJECTS[] = {
    "p$t", "p$t", "make$t($e)", "($o + $o)", "($c ? $o : $o)", "repeated<2>($o)", "bumped($o, $e)",
    "Box<T$t, 2>{{$o, $o}}[$e % 2]",
};

static const char *const CONDITIONS[] = {"($v & 4)", "($v % 3 == 1)", "($e < $e)", "($o < $o)"};

static const char *const STATEMENTS[] = {
    "$v += $e;\n", "$v = $v * 31 + $F;\n", "$v ^= $F;\n", "{ unsigned $i = $e % 4096; $l = $i; }\n", "p$t = $o;\n",
    "p$t += $o;\n", "p$t.bump($k).bump(a);\n", "local[a % 4] ^= $e;\n",
    "if ($c) { $s} else { $s}\n", "for (unsigned $i = $e % 3; $i < 3; $i++) { $s}\n",
    "{ T$t other = $o; exchange(p$t, other); $v += other.total(); }\n",
    "{ T$t row[3] = {$o, p$t, $o}; for (auto &each : row) each.bump(b); p$t = row[a % 3]; }\n",
    "{ auto change = [&](unsigned by) { p$t.bump(by); b += by; }; change($e); change(3); }\n",
    "{ auto count = [p$t](unsigned by) mutable { return p$t.bump(by).total(); }; a += count(1); b += count(a); }\n",
    "{ auto [first, second] = Both<T$t, unsigned>{$o, $e}; p$t = first; b += second; }\n",
    "{ Bits bits; bits.whole = $e; bits.halves[a & 1] += 7; b += low_half(bits) + bits.whole; }\n",
    "{ Counted guard{&b}; if ($c) { $s} }\n",
    "{ Doubler one; Adder two; two.by = $e; const Step &step = a & 2 ? (Step &)one : two; b = step.on(b); }\n",
    "{ unsigned (*pick)(T$t) = a & 1 ? digest_twice<T$t> : digest_less<T$t>; b += pick($o); }\n",
};

static const char *const ATTRIBUTES[] = {"inline", "__forceinline__", "inline __noinline__",
                                         "inline __attribute__((always_inline))"};

// A field's declaration, and the scalars in it; # is its name.
static const struct { const char *declaration, *scalars[5]; } FIELDS[] = {
    {"unsigned #;", {"#"}}, {"unsigned char #;", {"#"}}, {"short #;", {"#"}}, {"u64 #;", {"#"}},
    {"float #;", {"#"}}, {"double #;", {"#"}}, {"bool #;", {"#"}}, {"unsigned # : 5;", {"#"}},
    {"unsigned #[3];", {"#[0]", "#[1]", "#[2]"}}, {"signed char #[2][1];", {"#[0][0]", "#[1][0]"}},
    {"float2 #;", {"#.x", "#.y"}}, {"uchar4 #;", {"#.x", "#.y", "#.z", "#.w"}},
    {"Bits #;", {"#.whole", "#.bytes[1]", "#.halves[1]"}}, {"alignas(16) int #;", {"#"}},
};

// How a function takes an object, makes p# of it, and is given it; # is the type's number.
typedef struct { const char *parameter, *prologue, *argument; bool changes; } Passing;
static const Passing PASSINGS[] = {
    {"", "T# p# = make#(a + #);\n", "", false},
    {", T# p#", "", ", $O#", false}, {", T# p#", "", ", $O#", false},
    {", const T# &given#", "T# p# = given#;\n", ", $O#", false},
    {", T# &&p#", "", ", T#($O#)", false},
    {", T# &p#", "", ", p#", true},
    {", T# *given#", "T# &p# = *given#;\n", ", &p#", true},
};

static const char PROLOGUE[] =
    "#include <stdio.h>\n"
    "typedef unsigned long long u64;\n"
    "#define BOTH __host__ __device__\n"
    "union Bits { unsigned whole; unsigned char bytes[4]; unsigned short halves[2]; };\n"
    "__device__ __forceinline__ unsigned low_half(Bits bits) { return bits.halves[0]; }\n"
    "template <class A, class B> struct Both { A first; B second; };\n"
    "template <class T, int N> struct Box {\n"
    "  T items[N];\n"
    "  __device__ T operator[](unsigned i) const { return items[i]; }\n"
    "  __device__ unsigned fold() const { unsigned s = 0; for (T each : items) s = s * 3 + digest(each); return s; }\n"
    "};\n"
    "struct Scale { unsigned by; template <class T> __device__ unsigned operator()(T v) const { return v.total() * by; } };\n"
    "struct Counted { unsigned *count; __device__ ~Counted() { *count += 5; } };\n"
    "struct Step { __device__ virtual unsigned on(unsigned v) const { return v; } };\n"
    "struct Doubler : Step { __device__ unsigned on(unsigned v) const override { return 2 * v; } };\n"
    "struct Adder : Step { unsigned by; __device__ unsigned on(unsigned v) const override { return v + by; } };\n"
    "template <class F, class T> __device__ __forceinline__ unsigned apply(F f, T v) { return f(v); }\n"
    "template <class T> __device__ void exchange(T &x, T &y) { T kept = x; x = y; y = kept; }\n"
    "template <class T> __device__ __noinline__ T bumped(T v, unsigned by) { return v.bump(by); }\n"
    "template <int N, class T> __device__ __forceinline__ T repeated(T v) {\n"
    "  if constexpr (N) return repeated<N - 1>(v + v); else return v;\n"
    "}\n"
    "template <class... T> __device__ unsigned digest_all(T... v) { return (digest(v) + ...); }\n"
    "template <class T> __device__ unsigned digest_twice(T v) { return digest(v.bump(1)) * 2; }\n"
    "template <class T> __device__ unsigned digest_less(T v) { return digest(v) - 9; }\n"
    "template <class T, class U> void run(unsigned seed, void (*kernel)(T, U *, unsigned *), T given) {\n"
    "  unsigned cells[64], *out;\n  U *spare;\n"
    "  cudaMalloc(&out, sizeof cells);\n  cudaMalloc(&spare, 64 * sizeof(U));\n"
    "  kernel<<<2, 32>>>(given, spare, out);\n"
    "  u64 hash = cudaMemcpy(cells, out, sizeof cells, cudaMemcpyDeviceToHost);\n"
    "  for (unsigned cell : cells) hash = (hash ^ cell) * 1099511628211u + 1;\n"
    "  printf(\"objects %u: %016llx\\n\", seed, hash);\n"
    "  cudaFree(out);\n  cudaFree(spare);\n"
    "}\n";

// Objects go through the kernel's parameter, global memory and shared memory too.
static const char KERNEL[] =
    "#ifndef OTHER_FILE\n"
    "__global__ void kernel(T0 p0, T1 *spare, unsigned *out) {\n"
    "__shared__ T0 tile[32];\n"
    "unsigned t = blockIdx.x * 32 + threadIdx.x, a = t * $k, b = $k + t, local[4] = {a, 1, b, t};\n"
    "T1 p1 = make1(a);\nT2 p2 = make2(b);\n$s$s"
    "tile[t % 32] = p0;\nspare[t] = p1;\n__syncthreads();\np0 += tile[(t + 5) % 32];\np1 = p1 + spare[t ^ 1];\n$s$s"
    "out[t] = a + 3 * b + local[t % 4] + digest(p0) + 5 * digest(p1) + 7 * p2.total();\n"
    "}\n#endif\n";
// clang-format on

typedef struct {
    const Passing *passings[TYPES];
    bool shares_array, changes;
    int returns; // a type's number, or -1 for unsigned
} Signature;

typedef struct {
    Writer writer;   // first, so that the writer leads here
    unsigned *types; // stb_ds array: of each pattern's $t, or TYPES until it is chosen
    char **scalars[TYPES];
    Signature functions[FUNCTIONS];
    unsigned function_count;
} Grammar;

static char *with_name(const char *pattern, const char *name) {
    char *text = NULL;
    append_bytes(&text, "", 0);
    for (; *pattern; pattern++)
        append_bytes(&text, *pattern == '#' ? name : pattern, *pattern == '#' ? strlen(name) : 1);
    char *copy = format_text("%s", text);
    arrfree(text);
    return copy;
}

static void write_for_type(Writer *writer, const char *pattern, unsigned type) {
    char *text = with_name(pattern, (char[]){(char)('0' + type), 0});
    append_text(&writer->text, "%s", text);
    free(text);
}

static unsigned type_of(Grammar *grammar, unsigned pattern) {
    while (arrlenu(grammar->types) <= pattern) arrput(grammar->types, TYPES);
    if (grammar->types[pattern] == TYPES) grammar->types[pattern] = below(&grammar->writer, TYPES);
    return grammar->types[pattern];
}

static void write_object(Grammar *grammar, unsigned type, int depth) {
    Writer *writer = &grammar->writer;
    type_of(grammar, writer->patterns);
    grammar->types[writer->patterns] = type;
    CHOOSE(OBJECTS, 2);
}

static void write_argument(Grammar *grammar, const Passing *passing, unsigned type, int depth) {
    const char *object = strstr(passing->argument, "$O#");
    char *start =
        strndup(passing->argument, object ? (size_t)(object - passing->argument) : SIZE_MAX / 2);
    write_for_type(&grammar->writer, start, type);
    free(start);
    if (!object) return;
    write_object(grammar, type, depth);
    append_text(&grammar->writer.text, "%s", object + strlen("$O#"));
}

static void write_call(Grammar *grammar, bool may_change, int depth) {
    Writer *writer = &grammar->writer;
    unsigned number = below(writer, LARGER(grammar->function_count, 1));
    const Signature *callee = &grammar->functions[number];
    if (number >= grammar->function_count || (callee->changes && !may_change)) {
        expand(writer, "$o.total()", depth - 1);
        return;
    }
    append_text(&writer->text, "%s(f%u(", callee->returns < 0 ? "" : "digest", number);
    expand(writer, "$e", depth - 1);
    for (unsigned type = 0; type < TYPES; type++)
        write_argument(grammar, callee->passings[type], type, depth - 1);
    append_text(&writer->text, "%s))", callee->shares_array ? ", local" : "");
}

static void expand_choice(Writer *writer, char letter, int depth, unsigned pattern) {
    Grammar *grammar = (Grammar *)writer;
    unsigned type = type_of(grammar, pattern);
    char **scalars = grammar->scalars[type];
    switch (letter) {
    case 'e': CHOOSE(EXPRESSIONS, 4); break;
    case 'c': CHOOSE(CONDITIONS, 2); break;
    case 's': CHOOSE(STATEMENTS, 8); break;
    case 'a': CHOOSE(ATTRIBUTES, COUNT_OF(ATTRIBUTES)); break;
    case 'o': write_object(grammar, type, depth); break;
    case 'f':
    case 'F': write_call(grammar, letter == 'F', depth); break;
    case 't': append_text(&writer->text, "%u", type); break;
    case 'l':
        append_text(&writer->text, "p%u.%s", type, scalars[below(writer, arrlenu(scalars))]);
        break;
    case 'v': append_text(&writer->text, "%c", 'a' + below(writer, 2)); break;
    default: append_text(&writer->text, "%uu", below(writer, UINT32_MAX)); break;
    }
}

// A later type may derive from the one before, or hold one.
static void write_fields(Grammar *grammar, unsigned type) {
    Writer *writer = &grammar->writer;
    unsigned kinship = type ? below(writer, 4) : 2;
    append_text(&writer->text, "struct T%u", type);
    append_text(&writer->text,
                kinship == 0   ? " : T%u {\n"
                : kinship == 1 ? " {\nT%u inner;\n"
                               : " {\n",
                type - 1);
    for (size_t i = 0; kinship < 2 && i < arrlenu(grammar->scalars[type - 1]); i++)
        arrput(grammar->scalars[type],
               format_text("%s%s", kinship ? "inner." : "", grammar->scalars[type - 1][i]));
    for (unsigned count = 1 + below(writer, 3); count--;) {
        unsigned kind = below(writer, COUNT_OF(FIELDS));
        char *name = format_text("m%u%u", type, count),
             *declaration = with_name(FIELDS[kind].declaration, name);
        append_text(&writer->text, "%s\n", declaration);
        for (const char *const *scalar = FIELDS[kind].scalars; *scalar; scalar++)
            arrput(grammar->scalars[type], with_name(*scalar, name));
        free(declaration);
        free(name);
    }
}

// Writes `pattern` for each scalar, whose path stands for #.
static void write_each_scalar(Grammar *grammar, unsigned type, const char *pattern) {
    for (size_t i = 0; i < arrlenu(grammar->scalars[type]); i++) {
        char *text = with_name(pattern, grammar->scalars[type][i]);
        expand(&grammar->writer, text, 0);
        free(text);
    }
}

static void write_head(Writer *writer, const char *side, const char *head, unsigned type) {
    append_text(&writer->text, "%s ", side);
    expand(writer, *side == 'B' ? "inline " : "$a ", 0);
    write_for_type(writer, head, type);
}

static void write_type(Grammar *grammar, unsigned type) {
    Writer *writer = &grammar->writer;
    write_fields(grammar, type);
    // A destructor changes how an object is passed: by the address of a copy that the caller makes.
    if (type == 2 && below(writer, 2)) append_text(&writer->text, "BOTH ~T2() {}\n");
    write_head(writer, "__device__", "unsigned total() const { unsigned s = 0; ", type);
    write_each_scalar(grammar, type, "s = s * 33 + (unsigned)#; ");
    write_head(writer, "return s; }\n__device__", "T# &bump(unsigned by) { ", type);
    write_each_scalar(grammar, type, "# = ((unsigned)# + by + $k) % 100; ");
    write_head(writer, "return *this; }\n__device__", "void operator+=(T# other) { ", type);
    write_each_scalar(grammar, type, "# = ((unsigned)# * 3 + (unsigned)other.#) % 101; ");
    write_head(writer, "}\n__device__",
               "unsigned operator()(unsigned v) const { return total() ^ v; }\n};\n", type);

    write_head(writer, "BOTH", "T# make#(unsigned v) { T# made; ", type);
    write_each_scalar(grammar, type, "made.# = (v = v * 5 + $k) % 99; ");
    write_head(writer, "return made; }\n__device__", "unsigned digest(T# v) { unsigned s = 1; ",
               type);
    write_each_scalar(grammar, type, "s = s * 29 + (unsigned)v.#; ");
    write_head(writer, "return s; }\n__device__",
               "T# operator+(T# x, const T# &y) { x += y; return x; }\n", type);
    write_head(writer, "__device__",
               "bool operator<(T# x, T# y) { return x.total() < y.total(); }\n", type);
}

static void write_signature(Writer *writer, const Signature *signature, unsigned number) {
    append_text(&writer->text, signature->returns < 0 ? "unsigned" : "T%d", signature->returns);
    append_text(&writer->text, " f%u(unsigned a", number);
    for (unsigned type = 0; type < TYPES; type++)
        write_for_type(writer, signature->passings[type]->parameter, type);
    append_text(&writer->text, "%s)", signature->shares_array ? ", unsigned (&local)[4]" : "");
}

static Signature choose_signature(Writer *writer) {
    Signature signature = {.returns = (int)below(writer, TYPES + 1) - 1};
    bool may_change = below(writer, 2);
    signature.changes = signature.shares_array = may_change && below(writer, 2);
    for (unsigned type = 0; type < TYPES; type++) {
        signature.passings[type] =
            &PASSINGS[below(writer, COUNT_OF(PASSINGS) - (may_change ? 0 : 2))];
        signature.changes |= signature.passings[type]->changes;
    }
    return signature;
}

// A function that is not inline is declared in both files, and defined in one.
static void write_function(Grammar *grammar) {
    static const char *const HOMES[] = {"#ifdef OTHER_FILE\n__device__ ",
                                        "#ifndef OTHER_FILE\n__device__ __noinline__ ",
                                        "#if 1\nstatic __device__ ", "#if 1\n__device__ $a "};
    Writer *writer = &grammar->writer;
    Signature signature = choose_signature(writer);
    unsigned home = below(writer, COUNT_OF(HOMES)), number = grammar->function_count;
    if (home < 2) {
        append_text(&writer->text, "__device__ ");
        write_signature(writer, &signature, number);
        append_text(&writer->text, ";\n");
    }
    expand(writer, HOMES[home], 0);
    write_signature(writer, &signature, number);
    expand(writer, " {\nunsigned b = a ^ $k;\n", 0);
    if (!signature.shares_array) append_text(&writer->text, "unsigned local[4] = {a, b};\n");
    for (unsigned type = 0; type < TYPES; type++)
        write_for_type(writer, signature.passings[type]->prologue, type);
    expand(writer, "$s$s", 2);
    if (signature.returns >= 0)
        write_for_type(writer,
                       "if (b & 8) return p#;\nreturn p#.bump(a + b + digest_all(p0, p1, p2));\n",
                       signature.returns);
    else
        expand(writer, "return a + b + $e + digest_all(p0, p1, p2);\n", 1);
    append_text(&writer->text, "}\n#endif\n");
    grammar->functions[grammar->function_count++] = signature;
}

char *random_objects_program(unsigned first_seed, unsigned count) {
    char *text = NULL, *calls = NULL;
    append_text(&text, "%s", PROLOGUE);
    for (unsigned seed = first_seed; seed < first_seed + count; seed++) {
        Grammar grammar = {.writer = {text, seed, .choose = expand_choice}};
        append_text(&grammar.writer.text, "namespace k%u {\n", seed);
        for (unsigned type = 0; type < TYPES; type++) write_type(&grammar, type);
        while (grammar.function_count < FUNCTIONS) write_function(&grammar);
        expand(&grammar.writer, KERNEL, 3);
        append_text(&grammar.writer.text, "}\n");
        append_text(&calls, "  run(%u, k%u::kernel, k%u::make0(%u));\n", seed, seed, seed, seed);
        for (unsigned type = 0; type < TYPES; type++) free_texts(grammar.scalars[type]);
        arrfree(grammar.types);
        text = grammar.writer.text;
    }
    append_text(&text, "#ifndef OTHER_FILE\nint main() {\n%s}\n#endif\n", calls ? calls : "");
    arrfree(calls);
    return text;
}
