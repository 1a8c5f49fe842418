// `warpstep explain KIND` prints docs/findings/KIND.md for a terminal.
#include "cli/command.h"
#include "sim/finding.h"
#include "sim/resources.h"

#include <stdio.h>

// The caller frees it. Complains if it is missing.
static char *read_page(FindingKind kind) {
    char *name = format_text("docs/findings/%s.md", FINDING_KIND_NAMES[kind]);
    char *path = resource_path(name);
    char *page = path ? read_file(path, NULL) : NULL;
    if (!page) complain("%s is missing from this installation", name);
    free(path);
    free(name);
    return page;
}

// Markdown reads well as it is. Only the fences go, and the code is indented in their place.
static void print_page(const char *page) {
    bool in_code = false;
    for (size_t length; *page; page += length + (page[length] == '\n')) {
        if (starts_with(page, "# ")) page += 2;
        length = strcspn(page, "\n");
        if (starts_with(page, "```"))
            in_code = !in_code;
        else
            printf("%s%.*s\n", in_code && length ? "    " : "", (int)length, page);
    }
}

// A page's title is "# KIND: what it means".
static int list_kinds(void) {
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        char *page = read_page(kind);
        if (!page) return EXIT_USAGE;
        const char *summary = page + strcspn(page, ":");
        summary += strspn(summary, ": ");
        printf("%-27s %.*s\n", FINDING_KIND_NAMES[kind], (int)strcspn(summary, "\n"), summary);
        free(page);
    }
    return EXIT_SUCCESS;
}

static int explain(const Invocation *invocation) {
    if (!arrlen(invocation->operands)) return list_kinds();
    const char *name = invocation->operands[0];
    FindingKind kind;
    if (!finding_kind_named(name, &kind)) {
        const char *closest = closest_word(name, FINDING_KIND_NAMES, FINDING_KIND_COUNT);
        return closest ? complain("no finding is called '%s'; did you mean '%s'?", name, closest)
                       : complain("no finding is called '%s'; `warpstep explain` lists them", name);
    }
    char *page = read_page(kind);
    if (!page) return EXIT_USAGE;
    print_page(page);
    free(page);
    return EXIT_SUCCESS;
}

const Command EXPLAIN_COMMAND = {
    .name = "explain",
    .operands = "[KIND]",
    .most_operands = 1,
    .summary = "say what a finding means, with a wrong and a right program",
    .details = "KIND is the word in brackets in a finding. Without it, lists the kinds.\n",
    .example = "warpstep explain race",
    .main = explain,
};
