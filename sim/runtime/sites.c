// Places in host code. They arrive as return addresses. Turning one into a line takes another
// program, so that waits until someone asks, which in most runs is never.
#include "sim/front/library_code.h"
#include "sim/process.h"
#include "sim/runtime/runtime.h"
#include "sim/runtime/start.h"
#include "sim/toolchain.h"

enum { ADDRESSES_PER_COMMAND = 2000 };

Site host_site(Session *session, Callers callers) {
    if (!callers.addresses[0]) return 0;
    ptrdiff_t index = hmgeti(session->sites.known, callers);
    if (index >= 0) return session->sites.known[index].value;
    Site site = FIRST_HOST_SITE + (Site)hmlen(session->sites.known);
    hmput(session->sites.known, callers, site);
    return site;
}

// "FILE:LINE:COLUMN", which this cuts up. No file unless it is the user's.
static Place read_place(Session *session, const char *function, char *text) {
    int numbers[2] = {0};
    for (int i = 1; i >= 0; i--) {
        char *colon = strrchr(text, ':');
        if (!colon) return (Place){0};
        numbers[i] = (int)strtol(colon + 1, NULL, 10);
        *colon = '\0';
    }
    if (!numbers[0] || is_library_file(session->options.program->library_folders, text))
        return (Place){0};
    char *name = display_path(text);
    Place place = {keep_name(session, name), numbers[0], numbers[1], keep_name(session, function)};
    free(name);
    return place;
}

// For each address there is a function and a place, a line each; then the same for each call that
// it was inlined into; and then an empty line.
static void read_places(Session *session, char *text, const uint32_t *addresses, size_t count) {
    for (size_t i = 0; i < count && text; i++) {
        Place place = {0};
        for (char *function; (function = strsep(&text, "\n")) && *function && text;) {
            char *where = strsep(&text, "\n");
            if (!place.file) place = read_place(session, function, where);
        }
        hmput(session->sites.by_address, addresses[i], place);
    }
}

// All of the addresses lie in one image.
static void look_up(Session *session, const uint32_t *addresses, size_t count) {
    const Program *program = session->options.program;
    // Sources keep the names that the user gave them. A built program may be run from anywhere.
    const char *const start[] = {SYMBOLIZER_COMMAND,
                                 "--no-debuginfod",
                                 "--functions=short",
                                 program->is_built ? "--inlines" : "--relativenames",
                                 "--obj",
                                 host_image(session, addresses[0] >> IMAGE_SHIFT)};
    char **command = allocate(COUNT_OF(start) + count + 1, sizeof *command), *output = NULL;
    memcpy(command, start, sizeof start);
    for (size_t i = 0; i < count; i++)
        command[COUNT_OF(start) + i] = format_text("%#x", addresses[i] % (1U << IMAGE_SHIFT));
    if (process_capture((const char *const *)command, &output) == 0)
        read_places(session, output, addresses, count);
    for (size_t i = 0; i < count; i++) free(command[COUNT_OF(start) + i]);
    free(command);
    free(output);
}

static void look_up_in_image(Session *session, size_t image) {
    HostSites *sites = &session->sites;
    uint32_t *addresses = NULL;
    for (ptrdiff_t i = arrlen(sites->places); i < hmlen(sites->known); i++)
        for (int depth = 0; depth < MAX_CALLERS; depth++) {
            uint32_t address = sites->known[i].key.addresses[depth];
            if (!address || address >> IMAGE_SHIFT != image ||
                hmgeti(sites->by_address, address) >= 0)
                continue;
            hmput(sites->by_address, address, (Place){0});
            arrput(addresses, address);
        }
    for (size_t done = 0; done < arrlenu(addresses); done += ADDRESSES_PER_COMMAND)
        look_up(session, addresses + done,
                SMALLER(arrlenu(addresses) - done, ADDRESSES_PER_COMMAND));
    arrfree(addresses);
}

static void look_up_new_sites(Session *session) {
    HostSites *sites = &session->sites;
    for (size_t i = 0; host_image(session, i); i++) look_up_in_image(session, i);
    // Code in a library's header, or in ours, counts as the line that called it.
    for (ptrdiff_t i = arrlen(sites->places); i < hmlen(sites->known); i++) {
        Place place = {0};
        for (int depth = 0; depth < MAX_CALLERS && !place.file; depth++)
            place = hmget(sites->by_address, sites->known[i].key.addresses[depth]);
        arrput(sites->places, place);
    }
}

Place find_host_place(void *context, Site site) {
    Session *session = context;
    size_t index = site - FIRST_HOST_SITE;
    if (index >= hmlenu(session->sites.known)) return (Place){0};
    if (index >= arrlenu(session->sites.places)) look_up_new_sites(session);
    return session->sites.places[index];
}

Site first_site_like(Session *session, Site site) {
    Place place = find_host_place(session, site);
    for (ptrdiff_t i = 0; place.file && i < arrlen(session->sites.places); i++) {
        Place other = session->sites.places[i];
        if (other.file == place.file && other.line == place.line && other.column == place.column)
            return FIRST_HOST_SITE + (Site)i;
    }
    return site;
}

void host_sites_free(HostSites *sites) {
    hmfree(sites->known);
    arrfree(sites->places);
    hmfree(sites->by_address);
}
