// A package is a Header; its source, its suffix and its library folders, each followed by a NUL;
// the device side's bitcode; and the host side's.
#include "sim/front/compile/package.h"

#include "sim/resources.h"

// The bitcode calls this version's built-ins, so no other version can use it.
static const char VERSION[] = "warpstep " WARPSTEP_VERSION " package 1";

typedef struct {
    char version[40];
    uint64_t warp_size, text_size, device_size, host_size;
} Header;

static void append_name(char **text, const char *name) {
    append_bytes(text, name, strlen(name) + 1);
}

void package_write(char **bytes, const Package *package) {
    char *text = NULL;
    append_name(&text, package->source);
    append_name(&text, package->device.suffix);
    for (size_t i = 0; i < arrlenu(package->library_folders); i++)
        append_name(&text, package->library_folders[i]);
    Header header = {"", package->warp_size, arrlenu(text), package->device.size,
                     package->host_size};
    memcpy(header.version, VERSION, sizeof VERSION);
    append_bytes(bytes, &header, sizeof header);
    append_bytes(bytes, text, header.text_size);
    if (header.device_size) append_bytes(bytes, package->device.bitcode, header.device_size);
    if (header.host_size) append_bytes(bytes, package->host_bitcode, header.host_size);
    arrfree(text);
}

static bool is_sound(const Header *header, const char *text, size_t room) {
    return !strncmp(header->version, VERSION, sizeof header->version) && header->text_size &&
           header->text_size <= room && header->device_size <= room - header->text_size &&
           header->host_size <= room - header->text_size - header->device_size &&
           !text[header->text_size - 1] && strlen(text) + 1 < header->text_size;
}

bool packages_read(Package **packages, char *bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        Header header;
        if (size - at < sizeof header) return false;
        memcpy(&header, bytes + at, sizeof header);
        at += sizeof header;
        char *text = bytes + at;
        if (!is_sound(&header, text, size - at)) return false;
        char *end = text + header.text_size, *suffix = text + strlen(text) + 1;
        Package package = {text,
                           (unsigned)header.warp_size,
                           {end, header.device_size, suffix},
                           end + header.device_size,
                           header.host_size,
                           NULL};
        for (char *name = suffix + strlen(suffix) + 1; name < end; name += strlen(name) + 1)
            arrput(package.library_folders, name);
        arrput(*packages, package);
        at += header.text_size + header.device_size + header.host_size;
    }
    return true;
}

void packages_free(Package *packages) {
    for (size_t i = 0; i < arrlenu(packages); i++) arrfree(packages[i].library_folders);
    arrfree(packages);
}
