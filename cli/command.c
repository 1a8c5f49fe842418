#include "cli/command.h"

#include <ctype.h>
#include <stdio.h>

int complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = format_text_list(format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "warpstep: %s\n", message);
    free(message);
    return EXIT_USAGE;
}

enum { LONGEST_WORD = 64 };

// How many letters must be added, dropped, changed or swapped with a neighbour.
static size_t edit_distance(const char *from, const char *to) {
    size_t rows = strnlen(from, LONGEST_WORD), columns = strnlen(to, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (!i || !j) continue;
            bool differ = tolower((unsigned char)from[i - 1]) != tolower((unsigned char)to[j - 1]);
            size_t best = SMALLER(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = SMALLER(best, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                best = SMALLER(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

// "scna" is nearly a part of "10-scan".
static bool resembles_part(const char *word, const char *whole, size_t allowed) {
    bool found = strstr(whole, word) != NULL;
    char *copy = format_text("%s", whole), *rest;
    for (char *part = strtok_r(copy, "-", &rest); part; part = strtok_r(NULL, "-", &rest))
        found |= edit_distance(word, part) <= allowed;
    free(copy);
    return found;
}

const char *closest_word(const char *word, const char *const *candidates, size_t count) {
    const char *closest = NULL;
    size_t allowed = strlen(word) / 3 + (strlen(word) == 2), least = allowed + 1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);
        if (strlen(word) >= 3 && resembles_part(word, candidates[i], allowed))
            distance = SMALLER(distance, allowed);
        if (distance < least) closest = candidates[i], least = distance;
    }
    return closest;
}

// A signal handler has nowhere else to put it.
static volatile sig_atomic_t interrupt;

static void note_interrupt(int signal) { interrupt = signal; }

volatile sig_atomic_t *catch_interrupts(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_interrupt}, before;
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        if (!sigaction(SIGNALS[i], NULL, &before) && before.sa_handler != SIG_IGN) // as by nohup
            sigaction(SIGNALS[i], &action, NULL);
    return &interrupt;
}
