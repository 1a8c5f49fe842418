#include "sim/front/compile/cache.h"

#include "sim/files.h"
#include "sim/front/compile/lookups.h"
#include "sim/front/library_code.h"

#include <fcntl.h>
#include <llvm-c/blake3.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DIGEST_BYTES = 16, NAME_LENGTH = 2 * DIGEST_BYTES, DEFAULT_LIMIT_MIB = 512, PAGE = 4096 };

typedef struct {
    uint8_t bytes[DIGEST_BYTES];
} Digest;

struct Cache {
    char *folder;  // may be NULL
    bool writable; // if not, drafts are made in $TMPDIR and never become entries
    struct timespec opened;
    char **drafts, **entries;
    int *locks;
    uint64_t bytes_added;
    struct {
        char *key;
        Digest value;
    } *digests; // of the files read so far: both sides include much the same headers
};

char *cache_default_folder(void) {
    const char *chosen = getenv("WARPSTEP_CACHE");
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (chosen && *chosen) return format_text("%s", chosen);
    if (base && *base) return format_text("%s/warpstep", base);
    return home && *home ? format_text("%s/.cache/warpstep", home) : NULL;
}

Cache *cache_open(const char *folder) {
    Cache *cache = allocate(1, sizeof *cache);
    char *named = folder ? format_text("%s", folder) : cache_default_folder();
    if (named && make_folders(named)) cache->folder = realpath(named, NULL);
    free(named);
    cache->writable = cache->folder && !access(cache->folder, W_OK);
    clock_gettime(CLOCK_REALTIME, &cache->opened);
    sh_new_strdup(cache->digests);
    return cache;
}

bool cache_is_lasting(const Cache *cache) { return cache->writable; }

bool cache_give_up_if_full(Cache *cache) {
    enum { ROOM_FOR_A_COMPILE = 64 << 20 };
    if (!cache->writable) return false;
    char *path = format_text("%s/warpstep-XXXXXX", cache->folder);
    int probe = mkstemp(path);
    if (probe >= 0) unlink(path);
    cache->writable = probe >= 0 && !posix_fallocate(probe, 0, ROOM_FOR_A_COMPILE);
    if (probe >= 0) close(probe);
    free(path);
    return !cache->writable;
}

static bool hash_contents(llvm_blake3_hasher *hasher, const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0) return false;
    struct stat status;
    ssize_t size = fstat(file, &status) || !S_ISREG(status.st_mode) ? -1 : 1;
    for (char chunk[1 << 16]; size > 0 && (size = read(file, chunk, sizeof chunk)) > 0;)
        llvm_blake3_hasher_update(hasher, chunk, size);
    close(file);
    return size == 0;
}

// The time of the last change is one that no program can set back.
static bool hash_size_and_times(llvm_blake3_hasher *hasher, const char *path) {
    struct stat status;
    if (stat(path, &status)) return false;
    const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                             status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    llvm_blake3_hasher_update(hasher, facts, sizeof facts);
    return true;
}

// A library's headers are many and seldom change. To read them all would take as long as the rest
// of a small program's run.
static bool digest_file(Cache *cache, const Recipe *recipe, const char *path, Digest *digest) {
    if (shgeti(cache->digests, path) >= 0) {
        *digest = shget(cache->digests, path);
        return true;
    }
    llvm_blake3_hasher hasher;
    llvm_blake3_hasher_init(&hasher);
    bool is_library = is_library_file(recipe->library_folders, path);
    if (!(is_library ? hash_size_and_times : hash_contents)(&hasher, path)) return false;
    llvm_blake3_hasher_finalize(&hasher, digest->bytes, DIGEST_BYTES);
    shput(cache->digests, path, *digest);
    return true;
}

static char *path_named_by(const Cache *cache, llvm_blake3_hasher *hasher, const char *suffix) {
    Digest digest;
    char name[NAME_LENGTH + 1];
    llvm_blake3_hasher_finalize(hasher, digest.bytes, DIGEST_BYTES);
    for (int i = 0; i < DIGEST_BYTES; i++) (void)snprintf(name + 2 * i, 3, "%02x", digest.bytes[i]);
    return format_text("%s/%s%s", cache->folder, name, suffix);
}

static llvm_blake3_hasher hash_recipe(const Recipe *recipe) {
    llvm_blake3_hasher hasher;
    llvm_blake3_hasher_init(&hasher);
    llvm_blake3_hasher_update(&hasher, recipe->text, arrlenu(recipe->text));
    return hasher;
}

// The file that lists a recipe's inputs, an empty name, and its lookups, each followed by a NUL.
static char *list_path(const Cache *cache, const Recipe *recipe) {
    llvm_blake3_hasher hasher = hash_recipe(recipe);
    return path_named_by(cache, &hasher, ".inputs");
}

// NULL if an input cannot be read.
static char *entry_path(Cache *cache, const Recipe *recipe, const char *list, size_t size) {
    llvm_blake3_hasher hasher = hash_recipe(recipe);
    llvm_blake3_hasher_update(&hasher, list, size);
    const char *path = list;
    for (; path < list + size && *path; path += strlen(path) + 1) {
        Digest digest;
        if (!digest_file(cache, recipe, path, &digest)) return NULL;
        llvm_blake3_hasher_update(&hasher, &digest, sizeof digest);
    }
    for (path++; path < list + size; path += strlen(path) + 1)
        llvm_blake3_hasher_update(&hasher, access(path, F_OK) ? "-" : "+", 1);
    return path_named_by(cache, &hasher, "");
}

// Locks a folder against removal, and marks it as just used.
static bool hold(Cache *cache, const char *path) {
    int folder = open(path, O_RDONLY | O_CLOEXEC);
    if (folder < 0) return false;
    arrput(cache->locks, folder);
    flock(folder, LOCK_SH);
    struct stat held, named;
    if (fstat(folder, &held) || stat(path, &named) || held.st_ino != named.st_ino) return false;
    futimens(folder, NULL);
    return true;
}

// The name, size and time of each of an entry's files. A file in the entry keeps this text.
static const char MANIFEST[] = "manifest";

static char *describe_entry(const char *entry) {
    char **names = list_folder(entry), *text = NULL;
    append_bytes(&text, "", 0);
    for (size_t i = 0; i < arrlenu(names); i++) {
        char *path = format_text("%s/%s", entry, names[i]);
        struct stat status;
        if (strcmp(names[i], MANIFEST) != 0 && !stat(path, &status))
            append_text(&text, "%s %lld %lld.%ld\n", names[i], (long long)status.st_size,
                        (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
        free(path);
    }
    free_texts(names);
    return text;
}

static bool write_manifest(const char *entry) {
    char *path = format_text("%s/%s", entry, MANIFEST), *text = describe_entry(entry);
    bool written = write_scratch_file(path, text, arrlenu(text));
    arrfree(text);
    free(path);
    return written;
}

static bool is_whole(const char *entry) {
    char *path = format_text("%s/%s", entry, MANIFEST), *kept = read_file(path, NULL);
    char *found = describe_entry(entry);
    bool whole = kept && *kept && !strcmp(kept, found);
    arrfree(found);
    free(kept);
    free(path);
    return whole;
}

static void evict(const Cache *cache, const char *path);

const char *cache_find(Cache *cache, const Recipe *recipe) {
    if (!cache->folder) return NULL;
    size_t size;
    char *path = list_path(cache, recipe), *list = read_file(path, &size);
    char *entry = list ? entry_path(cache, recipe, list, size) : NULL;
    utimensat(AT_FDCWD, path, NULL, 0);
    free(list);
    free(path);
    arrput(cache->entries, entry);
    if (entry && is_whole(entry)) return hold(cache, entry) ? entry : NULL;
    if (entry) evict(cache, entry);
    return NULL;
}

const char *cache_draft(Cache *cache) {
    char *draft = cache->writable ? make_temporary_folder(cache->folder) : NULL;
    if (!draft) {
        cache->writable = false;
        draft = make_temporary_folder(NULL);
    }
    if (!draft) return NULL;
    arrput(cache->drafts, draft);
    hold(cache, draft);
    return draft;
}

// If the user saved a file while we compiled it, nobody knows which version clang read.
static bool changed_since(const char *path, struct timespec moment) {
    struct stat status;
    if (stat(path, &status)) return true;
    struct timespec changed = status.st_ctim;
    return changed.tv_sec != moment.tv_sec ? changed.tv_sec > moment.tv_sec
                                           : changed.tv_nsec > moment.tv_nsec;
}

// Of a file, or of a folder and the files in it.
static uint64_t disk_usage(const char *path) {
    struct stat status;
    if (lstat(path, &status)) return 0;
    uint64_t bytes = round_up(status.st_size, PAGE);
    char **names = S_ISDIR(status.st_mode) ? list_folder(path) : NULL;
    for (size_t i = 0; i < arrlenu(names); i++) {
        char *inner = format_text("%s/%s", path, names[i]);
        bytes += disk_usage(inner);
        free(inner);
    }
    free_texts(names);
    return bytes;
}

const char *cache_keep(Cache *cache, const char *draft, const Recipe *recipe, char **inputs) {
    if (!cache->writable || !inputs) return draft;
    char *list = NULL, **lookups = list_lookups(recipe, inputs);
    for (size_t i = 0; i < arrlenu(inputs); i++)
        append_bytes(&list, inputs[i], strlen(inputs[i]) + 1);
    append_bytes(&list, "", 1);
    for (size_t i = 0; i < arrlenu(lookups); i++)
        append_bytes(&list, lookups[i], strlen(lookups[i]) + 1);
    free_texts(lookups);
    char *entry = entry_path(cache, recipe, list, arrlenu(list));
    arrput(cache->entries, entry);
    for (size_t i = 0; entry && i < arrlenu(inputs); i++)
        if (changed_since(inputs[i], cache->opened)) entry = NULL;
    if (entry && !write_manifest(draft)) entry = NULL;

    if (entry) {
        char *path = list_path(cache, recipe);
        write_scratch_file(path, list, arrlenu(list));
        cache->bytes_added += disk_usage(draft) + disk_usage(path);
        free(path);
        chmod(draft, 0755);
    }
    arrfree(list);
    // If another run got there first, this one goes on with its own draft.
    return entry && !rename(draft, entry) ? entry : draft;
}

typedef struct {
    char *path;
    uint64_t bytes;
    time_t used;
} Item;

static int newest_first(const void *a, const void *b) {
    time_t first = ((const Item *)a)->used, second = ((const Item *)b)->used;
    return (first < second) - (first > second);
}

// The user may have named a folder that holds other things too.
static bool is_ours(const char *name) {
    size_t digits = strspn(name, "0123456789abcdef");
    if (digits == NAME_LENGTH) return !name[digits] || !strncmp(name + digits, ".inputs", 7);
    return !strncmp(name, "warpstep-", 9) && strlen(name) == strlen("warpstep-XXXXXX");
}

static void evict(const Cache *cache, const char *path) {
    int item = open(path, O_RDONLY);
    if (item < 0) return;
    char *bin = flock(item, LOCK_EX | LOCK_NB) ? NULL : make_temporary_folder(cache->folder);
    // The name goes first, so that nobody ever finds half an entry.
    if (bin && rename(path, bin)) unlink(path);
    if (bin) remove_tree(bin);
    free(bin);
    close(item);
}

static void trim(const Cache *cache, uint64_t limit) {
    char **names = list_folder(cache->folder);
    Item *items = NULL;
    for (size_t i = 0; i < arrlenu(names); i++) {
        char *path = format_text("%s/%s", cache->folder, names[i]);
        struct stat status;
        // A draft that has just been made may not be locked yet.
        bool fair = is_ours(names[i]) && !lstat(path, &status) &&
                    (*names[i] != 'w' || status.st_mtime < cache->opened.tv_sec - 60);
        if (fair)
            arrput(items, ((Item){path, disk_usage(path), status.st_mtime}));
        else
            free(path);
    }
    if (items) qsort(items, arrlenu(items), sizeof *items, newest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < arrlenu(items); i++) {
        total += items[i].bytes;
        if (total > limit) evict(cache, items[i].path);
        free(items[i].path);
    }
    arrfree(items);
    free_texts(names);
}

// Measuring the whole cache on every run would be slow. A file grows by a byte for each page
// added, and the cache is trimmed when that comes to an eighth of its limit.
static void account(const Cache *cache) {
    const char *chosen = getenv("WARPSTEP_CACHE_MIB");
    uint64_t limit = (chosen && *chosen ? strtoull(chosen, NULL, 10) : DEFAULT_LIMIT_MIB) << 20;
    char *path = format_text("%s/pages-added", cache->folder);
    FILE *tally = fopen(path, "a");
    if (tally) {
        (void)fprintf(tally, "%*s", (int)(cache->bytes_added / PAGE), "");
        bool due = (uint64_t)ftell(tally) * PAGE > limit / 8;
        if (fclose(tally) || due) {
            unlink(path);
            trim(cache, limit - limit / 8);
        }
    }
    free(path);
}

void cache_close(Cache *cache) {
    if (!cache) return;
    for (size_t i = 0; i < arrlenu(cache->drafts); i++) remove_tree(cache->drafts[i]);
    for (size_t i = 0; i < arrlenu(cache->locks); i++) close(cache->locks[i]);
    if (cache->bytes_added) account(cache);
    free_texts(cache->drafts);
    free_texts(cache->entries);
    arrfree(cache->locks);
    shfree(cache->digests);
    free(cache->folder);
    free(cache);
}
