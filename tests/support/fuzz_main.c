// A quick, repeatable stand-in for libFuzzer: each seed, and then random edits of the seeds.
// The linker takes this main only for a program that has none.
#include "sim/files.h"
#include "tests/support/fuzz.h"

#include <stdio.h>

enum { ROUNDS = 2000, MOST_EDITS = 4, LONGEST_PIECE = 24 };

static void edit(char **bytes, const char *donor, uint64_t *random) {
    if (!arrlenu(*bytes) || !arrlenu(donor)) return;
    size_t size = arrlenu(*bytes), at = next_random(random) % size;
    size_t length = 1 + next_random(random) % LONGEST_PIECE;
    size_t from = next_random(random) % arrlenu(donor);
    switch (next_random(random) % 4) {
    case 0: (*bytes)[at] = (char)next_random(random); break;
    case 1: arrdeln(*bytes, at, SMALLER(length, size - at - 1)); break;
    case 2: arrsetlen(*bytes, at + 1); break;
    default:
        length = SMALLER(length, arrlenu(donor) - from);
        append_bytes(bytes, donor, length); // makes room
        memmove(*bytes + at + length, *bytes + at, size - at);
        memcpy(*bytes + at, donor + from, length);
    }
}

// The copy has no slack, so that the sanitizer sees a read past its end.
static void try_input(const char *bytes) {
    uint8_t *exact = duplicate(bytes, arrlenu(bytes));
    LLVMFuzzerTestOneInput(exact, arrlenu(bytes));
    free(exact);
}

static char **read_seeds(const char *folder) {
    char **names = list_folder(folder), **seeds = NULL;
    for (size_t i = 0; i < arrlenu(names); i++) {
        size_t size;
        char *path = format_text("%s/%s", folder, names[i]), *bytes = read_file(path, &size);
        if (bytes && size) {
            arrput(seeds, NULL);
            append_bytes(&arrlast(seeds), bytes, size);
        }
        free(bytes);
        free(path);
    }
    free_texts(names);
    return seeds;
}

int main(int count, char **arguments) {
    char *folder = format_text("tests/fuzz/%s", path_name(arguments[0]));
    char **seeds = read_seeds(count > 1 ? arguments[1] : folder);
    size_t seed_count = arrlenu(seeds);
    if (!seed_count) printf("%s holds no seeds\n", folder);
    uint64_t random = 1;
    for (size_t round = 0; seed_count && round < ROUNDS; round++) {
        char *bytes = NULL;
        append_bytes(&bytes, seeds[round % seed_count], arrlenu(seeds[round % seed_count]));
        size_t edits = round < seed_count ? 0 : 1 + next_random(&random) % MOST_EDITS;
        while (edits--) edit(&bytes, seeds[next_random(&random) % seed_count], &random);
        try_input(bytes);
        arrfree(bytes);
    }
    for (size_t i = 0; i < seed_count; i++) arrfree(seeds[i]);
    arrfree(seeds);
    if (seed_count) printf("[       OK ] %d edits of the inputs in %s\n", ROUNDS, folder);
    free(folder);
    return !seed_count;
}
