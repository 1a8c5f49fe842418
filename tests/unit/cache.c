#include "sim/front/compile/cache.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *cache, *sources, *input;
    char **libraries;
} Folders;

static Folders fresh_folders(void) {
    Folders folders = {scratch_folder(), scratch_folder(), NULL, NULL};
    folders.input = write_in(folders.sources, "input.h", "first");
    return folders;
}

// Looks a recipe up, and if it is not there "compiles" it by copying the input. True on a hit.
static bool build(Cache *cache, Folders folders, const char *text, const char **entry) {
    Recipe recipe = {.library_folders = folders.libraries};
    append_text(&recipe.text, "%s", text);
    arrput(recipe.search_folders, keep(format_text("%s/nearer", folders.sources)));
    *entry = cache_find(cache, &recipe);
    bool hit = *entry != NULL;
    if (!hit) {
        const char *draft = cache_draft(cache);
        write_in(draft, "result", contents_of(folders.input));
        char **inputs = NULL;
        arrput(inputs, (char *)folders.input);
        *entry = cache_keep(cache, draft, &recipe, inputs);
        arrfree(inputs);
    }
    arrfree(recipe.text);
    arrfree(recipe.search_folders);
    return hit;
}

static const char *result_in(const char *entry) {
    return contents_of(keep(format_text("%s/result", entry)));
}

static bool hits(Folders folders, const char *recipe) {
    Cache *cache = cache_open(folders.cache);
    const char *entry;
    bool hit = build(cache, folders, recipe, &entry);
    assert_string_equal(result_in(entry), contents_of(folders.input));
    cache_close(cache);
    return hit;
}

static size_t count_items(const char *folder) {
    char **names = list_folder(folder);
    size_t count = arrlenu(names);
    free_texts(names);
    return count;
}

TEST(is_keyed_by_recipe_and_content) {
    Folders folders = fresh_folders();
    assert_false(hits(folders, "a"));
    assert_true(hits(folders, "a"));
    assert_false(hits(folders, "b"));
    write_in(folders.sources, "input.h", "other");
    assert_false(hits(folders, "a"));
    write_in(folders.sources, "input.h", "first");
    assert_true(hits(folders, "a"));
}

TEST(notices_a_changed_library_header_of_the_same_size_and_date) {
    Folders folders = fresh_folders();
    arrput(folders.libraries, (char *)folders.sources);
    assert_false(hits(folders, "a"));
    assert_true(hits(folders, "a"));
    struct stat before;
    assert_int_equal(stat(folders.input, &before), 0);
    usleep(20000); // longer than a tick of the file system's clock
    write_in(folders.sources, "input.h", "other");
    const struct timespec dates[] = {before.st_atim, before.st_mtim};
    assert_int_equal(utimensat(AT_FDCWD, folders.input, dates, 0), 0);
    assert_false(hits(folders, "a"));
    arrfree(folders.libraries);
}

TEST(notices_a_file_that_would_hide_an_input) {
    Folders folders = fresh_folders();
    hits(folders, "a");
    write_in(folders.sources, "nearer/input.h", "");
    assert_false(hits(folders, "a"));
}

TEST(keeps_nothing_made_from_a_file_saved_meanwhile) {
    Folders folders = fresh_folders();
    Cache *cache = cache_open(folders.cache);
    usleep(20000); // longer than a tick of the file system's clock
    write_in(folders.sources, "input.h", "later");
    const char *entry;
    build(cache, folders, "a", &entry);
    assert_string_equal(result_in(entry), "later");
    cache_close(cache);
    assert_int_equal(count_items(folders.cache), 0);
}

TEST(works_without_a_folder_and_leaves_nothing) {
    Folders folders = fresh_folders();
    Cache *cache = cache_open("/dev/null/cache");
    assert_false(cache_is_lasting(cache));
    const char *entry;
    build(cache, folders, "a", &entry);
    assert_string_equal(result_in(entry), "first");
    entry = keep(strdup(entry));
    cache_close(cache);
    assert_int_equal(access(entry, F_OK), -1);
}

static Folders large_input(void) {
    Folders folders = fresh_folders();
    write_in(folders.sources, "input.h", keep(format_text("%200000s", "")));
    return folders;
}

TEST(stays_within_its_limit_but_spares_what_is_in_use_or_not_its_own) {
    setenv("WARPSTEP_CACHE_MIB", "1", true);
    Folders folders = large_input();
    const char *foreign = write_in(folders.cache, "thesis.tex", "mine"), *entry;
    Cache *user = cache_open(folders.cache);
    build(user, folders, "held", &entry);
    assert_status(RUN("touch", "-t", "200001010000", entry, foreign), 0);
    for (int i = 0; i < 20; i++) hits(folders, keep(format_text("%d", i)));

    // It holds 1,024 KiB at most, besides the 200 in use, but is not emptied.
    assert_in_range(strtol(RUN("du", "-sk", folders.cache).output, NULL, 10), 600, 1024 + 220);
    assert_int_equal(strlen(result_in(entry)), 200000);
    assert_string_equal(contents_of(foreign), "mine");
    cache_close(user);
    unsetenv("WARPSTEP_CACHE_MIB");
}

TEST(gives_whole_entries_while_others_add_and_remove) {
    setenv("WARPSTEP_CACHE_MIB", "1", true);
    setenv("CMOCKA_TEST_ABORT", "1", true);
    Folders folders = large_input();
    for (uint64_t seed = 0; seed < 4; seed++) {
        if (fork()) continue;
        for (int i = 0; i < 40; i++)
            hits(folders, keep(format_text("%d", (int)(next_random(&seed) % 8))));
        _exit(0);
    }
    unsetenv("CMOCKA_TEST_ABORT");
    unsetenv("WARPSTEP_CACHE_MIB");
    for (int status; wait(&status) > 0;) assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_keyed_by_recipe_and_content),
        cmocka_unit_test(notices_a_changed_library_header_of_the_same_size_and_date),
        cmocka_unit_test(notices_a_file_that_would_hide_an_input),
        cmocka_unit_test(keeps_nothing_made_from_a_file_saved_meanwhile),
        cmocka_unit_test(works_without_a_folder_and_leaves_nothing),
        cmocka_unit_test(stays_within_its_limit_but_spares_what_is_in_use_or_not_its_own),
        cmocka_unit_test(gives_whole_entries_while_others_add_and_remove),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
