#include "tests/support/random_kernels.h"

#include "tests/support/random_writer.h"

// The grammar is a table of patterns, in which a $ and a letter stand for a random choice:
//   $e an unsigned expression   $w a 64-bit one   $f a float   $c a condition
//   $v a variable   $k a constant   $n a small number   $p a shuffle's width
//   $s statements that any thread may skip   $u statements that the whole block runs
//   $i a loop counter, the same one throughout a pattern
// clang-format off
static const char *const LEAVES[] = {"$v", "$v", "$v", "$v", "$k", "$n", "t", "blockIdx.x", "threadIdx.y", "pair.low"};

static const char *const EXPRESSIONS[] = {
    "($e + $e)", "($e - $e)", "($e * $e)", "($e ^ $e)", "($e & $e)", "($e | $e)", "(~$e)",
    "($e << ($e & 31))", "($e >> ($e & 31))", "(unsigned)((int)$e >> ($e & 31))",
    "($e / ($e | 1))", "($e % ($e | 1))", "($e / 8)", "($e % 16)",
    "(unsigned)((int)$e / (int)($e % 1000 + 1))", "(unsigned)((int)$e % -(int)($e % 1000 + 2))",
    "(unsigned)(signed char)$e", "(unsigned)(short)$e", "(unsigned)(unsigned char)$e",
    "(unsigned)((short)$e * (signed char)$e)", "($c ? $e : $e)", "(unsigned)$c",
    "min($e, $e)", "(unsigned)max((int)$e, (int)$e)", "(unsigned)__popc($e)", "(unsigned)__clz($e)",
    "__brev($e)", "__umulhi($e, $e)", "(unsigned)($w >> 32)", "(unsigned)$w",
    "__float_as_uint($f + 0.0f)", "(unsigned)(int)$f", "local[$e % 4]", "in[$e % 64]",
    "mix($e, $e)", "gcd($e % 97, $e % 89)", "swapped(Pair{$e, $w}).low",
    "(unsigned)(long long)((double)$f / (double)($e | 1) * 1e6)",
};

static const char *const WIDE_EXPRESSIONS[] = {
    "wide", "pair.high", "(u64)$e", "(u64)(int)$e", "($w + $w)", "($w - $w)", "($w * $w)", "($w ^ $w)",
    "($w << ($e & 63))", "($w >> ($e & 63))", "(u64)((long long)$w >> ($e & 63))", "($w / ($w | 1))",
    "($w % ($w | 1))", "(u64)((long long)$w / (long long)($e % 999 + 1))",
};

// They stay finite, and small enough for an int.
static const char *const FLOAT_EXPRESSIONS[] = {
    "real", "(float)($e % 1000)", "((float)(int)$e * 0x1p-22f)", "($f + $f)", "($f - $f)",
    "($f * 0.37f)", "($f / (float)($e % 50 + 1))", "sqrtf(fabsf($f))", "fminf($f, 12.5f)", "floorf($f)",
    "fmaf($f, 0.61f, $f)", "((float)$w * 0x1p-56f)",
};

static const char *const CONDITIONS[] = {
    "(t % $n == 0)", "($v & 1)", "($e < $e)", "((int)$e >= (int)$e)", "($e % 3 != 1)", "($w > $w)",
    "($f <= $f)", "($c && $c)", "($c || $c)", "(!$c)", "((long long)$w < 0)",
};

static const char *const ASSIGNMENTS[] = {
    "$v += $e;\n", "$v ^= $e;\n", "$v = $v * 31 + $e;\n", "wide += $w;\n", "real = $f * 0.1f;\n",
    "local[$e % 4] += $e;\n", "pair = swapped(pair); pair.low += $e;\n", "bump(&$v, $k);\n",
    "atomicAdd(&totals[$e % 4], $e);\n", "atomicMax(&totals[4], $e);\n",
};

static const char *const DIVERGENT_STATEMENTS[] = {
    "if ($c) {\n$s}\n", "if ($c) {\n$s} else {\n$s}\n",
    "for (unsigned $i = $e % 5; $i < 6; $i++) {\n$sif ($c) continue;\n$v += $i;\n}\n",
    "for (unsigned $i = 0; $i < t % 7; $i++) {\nif ($c) break;\n$s}\n",
    "{ unsigned $i = $e % 4; do {\n$s} while ($i-- && $c); }\n",
    "switch ($e % 5) {\ncase 0: $sbreak;\ncase 1: $scase 3: $sbreak;\ndefault: $s}\n",
    "if ($c) goto skip_$i;\n{ $s}\nskip_$i:;\n",
};

static const char *const BLOCK_STATEMENTS[] = {
    "$s", "$s", "$s",
    "tile[t] = $e;\n__syncthreads();\n$v += tile[$e % threads];\n__syncthreads();\n",
    "for (unsigned $i = 0; $i < 1 + blockIdx.x; $i++) {\n$u}\n",
    "if (__syncthreads_count($c) % 2) {\n$u}\n",
    "$v += __shfl_sync(~0u, $e, $e % 32, $p);\n", "$v ^= __shfl_up_sync(~0u, $e, $n, $p);\n",
    "$v += __shfl_down_sync(~0u, $e, $n, $p);\n", "wide += __shfl_xor_sync(~0u, $w, $n, $p);\n",
    "$v ^= __ballot_sync(~0u, $c);\n", "$v += __match_any_sync(~0u, $e % 5);\n",
    ("{ bool joins = $c; unsigned mask = __ballot_sync(~0u, joins);\n"
    "if (joins) { $v += __shfl_sync(mask, $e, __ffs(mask) - 1); $v += __reduce_add_sync(mask, $e); } }\n"),
    "tile[t] = $e;\n__syncwarp();\n$v += tile[t ^ $n];\n__syncthreads();\n",
};

static const char PROLOGUE[] =
    "#include <stdio.h>\n"
    "typedef unsigned long long u64;\n"
    "struct Pair { unsigned low; u64 high; };\n"
    "__device__ Pair swapped(Pair p) { return {(unsigned)(p.high >> 7), p.high * 3 + p.low}; }\n"
    "__device__ unsigned mix(unsigned a, unsigned b) { if (a & 4) return a * 9 + b; return b ^ a >> 3; }\n"
    // Not recursive: nvcc 13.0's optimiser mishandles a shuffle after a divergent recursive call.
    "__device__ unsigned gcd(unsigned a, unsigned b) {\n"
    "  unsigned steps = 0;\n"
    "  for (; b; steps++) { unsigned rest = a % b; a = b; b = rest; }\n"
    "  return a + steps;\n"
    "}\n"
    "__device__ void bump(unsigned *cell, unsigned by) { *cell += by; }\n"
    "typedef void (*Kernel)(const unsigned *, unsigned *, unsigned *);\n"
    "void run(unsigned seed, Kernel kernel, dim3 block) {\n"
    "  enum { BLOCKS = 2, CELLS = 5 + BLOCKS * 96 };\n"
    "  unsigned cells[CELLS], *in, *out;\n"
    "  for (unsigned i = 0; i < 64; i++) cells[i] = (i + seed) * 2654435761u >> i % 24;\n"
    "  cudaMalloc(&in, 64 * 4);\n  cudaMalloc(&out, sizeof cells);\n"
    "  cudaMemcpy(in, cells, 64 * 4, cudaMemcpyHostToDevice);\n  cudaMemset(out, 0, sizeof cells);\n"
    "  kernel<<<BLOCKS, block>>>(in, out + 5, out);\n"
    "  u64 hash = cudaMemcpy(cells, out, sizeof cells, cudaMemcpyDeviceToHost);\n"
    "  for (unsigned cell : cells) hash = (hash ^ cell) * 1099511628211u + 1;\n"
    "  printf(\"kernel %u: %016llx\\n\", seed, hash);\n"
    "  cudaFree(in);\n  cudaFree(out);\n"
    "}\n";

static const char KERNEL_BODY[] =
    "__shared__ unsigned tile[96];\n"
    "const unsigned threads = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x;\n"
    "unsigned a = in[t % 64], b = t * $k, c = $k, d = in[(t + blockIdx.x) % 64] + t;\n"
    "unsigned local[4] = {a, $k, t, $k};\n"
    "u64 wide = (u64)a << 29 | b;\nfloat real = t * 0.25f;\nPair pair = {d, wide * 5};\n"
    "$u$u$u$u"
    "if (t % 16 == 15 && $c) return;\n$s"
    "out[blockIdx.x * threads + t] = a + b * 3 + c * 5 + d * 7 + local[0] + local[1] * 9 + local[2] * 11 +\n"
    "    local[3] * 13 + (wide ^ wide >> 32) + __float_as_uint(real + 0.0f) + pair.low + pair.high;\n";
// clang-format on

static void expand_statements(Writer *writer, int depth) {
    for (unsigned count = 1 + below(writer, 2); count--;) {
        if (depth > 1 && below(writer, 2))
            CHOOSE(DIVERGENT_STATEMENTS, 1);
        else
            expand(writer, ASSIGNMENTS[below(writer, COUNT_OF(ASSIGNMENTS))], 2);
    }
}

static void expand_choice(Writer *writer, char letter, int depth, unsigned pattern) {
    (void)pattern;
    switch (letter) {
    case 'e':
        if (depth > 0 && below(writer, 4))
            CHOOSE(EXPRESSIONS, 1);
        else
            expand(writer, LEAVES[below(writer, COUNT_OF(LEAVES))], 0);
        break;
    case 'w': CHOOSE(WIDE_EXPRESSIONS, 4); break;
    case 'f': CHOOSE(FLOAT_EXPRESSIONS, 3); break;
    case 'c': CHOOSE(CONDITIONS, 5); break;
    case 's': expand_statements(writer, depth); break;
    case 'u':
        for (unsigned count = 1 + below(writer, 2); count--;) CHOOSE(BLOCK_STATEMENTS, 4);
        break;
    case 'v': append_text(&writer->text, "%c", 'a' + below(writer, 4)); break;
    case 'k': append_text(&writer->text, "%uu", below(writer, UINT32_MAX)); break;
    case 'n': append_text(&writer->text, "%uu", 1 + below(writer, 19)); break;
    default: append_text(&writer->text, "%u", 32 >> below(writer, 4)); break;
    }
}

char *random_program(unsigned first_seed, unsigned count) {
    static const char *const BLOCK_SHAPES[] = {"32", "64", "96", "dim3(16, 4)", "dim3(8, 12)"};
    Writer writer = {.choose = expand_choice};
    char *calls = NULL;
    append_text(&writer.text, "%s", PROLOGUE);
    append_text(&calls, "int main() {\n");
    for (unsigned seed = first_seed; seed < first_seed + count; seed++) {
        writer.state = seed;
        append_text(
            &writer.text,
            "__global__ void kernel_%u(const unsigned *in, unsigned *out, unsigned *totals) {\n",
            seed);
        expand(&writer, KERNEL_BODY, 4);
        append_text(&writer.text, "}\n");
        append_text(&calls, "  run(%u, kernel_%u, %s);\n", seed, seed,
                    BLOCK_SHAPES[below(&writer, COUNT_OF(BLOCK_SHAPES))]);
    }
    append_text(&writer.text, "%s}\n", calls);
    arrfree(calls);
    return writer.text;
}
