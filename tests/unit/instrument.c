// Where the instrumenter puts its macros.
#include "gpu/tool/instrument.h"
#include "tests/support/test.h"
#include "tests/support/traces.h"

static const char *instrumented(const char *source) {
    struct trace reference = trace_of(SIMULATOR_HEADER "shared 0 \"a\" i32 static \"k.cu\" line 2\n"
                                                       "shared 1 \"b\" f32 static \"k.cu\" line 9\n"
                                                       "shared 2 \"d\" f32 dynamic \"\" line 0\n");
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    instrument(&reference, "k.cu", source, out);
    fclose(out);
    trace_free(&reference);
    return keep(text);
}

// In a case, $a and $b stand where those arrays' macros go, $A where a's goes at file scope, and
// $k where a kernel's does.
static void check(const char *marked) {
    char *source = NULL, *wanted = NULL;
    for (const char *at = marked; *at; at++) {
        if (*at != '$') {
            append_bytes(&source, at, 1);
            append_bytes(&wanted, at, 1);
        } else if (*++at == 'k') {
            append_text(&wanted, " WARPSTEP_KERNEL ");
        } else if (*at == 'A') {
            append_text(&wanted, " WARPSTEP_OUTER_SHARED(a, 0)");
        } else {
            append_text(&wanted, " WARPSTEP_SHARED(%c, %d)", *at, *at - 'a');
        }
    }
    assert_string_equal(instrumented(source), wanted);
    arrfree(source);
    arrfree(wanted);
}

TEST(declarations_of_every_shape) {
    check("__global__ void k(int n = 0) {$k __shared__ int a[8];$a a[0] = 1; }");
    check("void f() { __shared__ float a[T][T + 1],\n unlisted, b;$a$b // tiles\n }");
    check("void f() { static volatile __shared__ Pair<a, 2> b[sizeof(a)];$b }");
    check("void f() { __shared__ struct { int a; } b __attribute__((aligned(8)));$b }");
    check("void f() {\n#if A\n__shared__ int a[1];$a\n#else\n__shared__ int a[2];$a\n#endif\n}");
    check("\xef\xbb\xbfvoid f() {\r\n\t__shared__ int a[1'024];$a // \xed\x83\x80\r\n}");
}

TEST(dynamic_arrays_and_prototypes_are_left_alone) {
    check("void f() { extern __shared__ int a[]; __shared__ extern int d[]; }");
    check("__global__ void k(int *a); int f() { return 0; }");
}

TEST(comments_and_strings_are_left_alone) {
    check("void f() { // __shared__ int a; \\\n __shared__ int a;\n /* __shared__ int a; */ }");
    check("void f() { puts(\"\\\" __shared__ int a;\"); g('\"', '}'); __shared__ int b;$b }");
    check("auto s = R\"x(\" )\" __shared__ int a;)x\"; void f() { __shared__ int b;$b }");
}

TEST(file_scope_is_told_from_a_function) {
    check("__shared__ int a[4];$A");
    check("namespace n { void f() { if (1) {} } } __shared__ int a[4];$A");
    assert_contains(
        instrumented("namespace m::n\n{ namespace { extern \"C\" { __shared__ int a[4]; }}}"),
        "a[4]; } } } WARPSTEP_OUTER_SHARED(m ::n ::a, 0) namespace m ::n { namespace { extern "
        "\"C\" { }}}");
    check("using namespace std; extern \"C\" void f() { __shared__ int a[4];$a }");
}

TEST(declarations_made_by_macros) {
    check("#define TILE __shared__ int a[4];$a \\\n int c;\nvoid f() { TILE }");
    check("#define TILE(n) __shared__ int n[4]\nvoid f() { TILE(a);$a a[0] = a[1]; }");
    check("#define SHARED __shared__\nvoid f() { SHARED int a[4];$a }");
    check("void f() {\nif (x) a[0] = 1; else g(a); }");
}

TEST(any_text_keeps_its_lines) {
    static const char *const pieces[] = {
        "__shared__ ", "__global__ ", "a",  "b",  "M",   ";", ",",  "{",
        "}",           "[",           "]",  "(",  "\n",  "#", "\\", "\"",
        "'",           "/*",          "*/", "//", "R\"", " ", "<",  "namespace "};
    uint64_t seed = 7;
    for (int round = 0; round < 2000; round++) {
        char *source = NULL;
        for (int i = 0; i < 30; i++)
            append_text(&source, "%s", pieces[next_random(&seed) % COUNT_OF(pieces)]);
        assert_int_equal(count_occurrences(instrumented(source), "\n"),
                         count_occurrences(source, "\n"));
        arrfree(source);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declarations_of_every_shape),
        cmocka_unit_test(dynamic_arrays_and_prototypes_are_left_alone),
        cmocka_unit_test(comments_and_strings_are_left_alone),
        cmocka_unit_test(file_scope_is_told_from_a_function),
        cmocka_unit_test(declarations_made_by_macros),
        cmocka_unit_test(any_text_keeps_its_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
