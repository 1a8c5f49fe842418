#include "sim/front/compile/object_file.h"

#include <elf.h>
#include <fcntl.h>
#include <llvm-c/Core.h>
#include <llvm-c/Object.h>
#include <unistd.h>

typedef struct {
    LLVMMemoryBufferRef bytes;
    LLVMBinaryRef binary; // NULL if the file cannot be read
} ObjectFile;

bool is_elf_file(const char *path) {
    char start[SELFMAG] = {0};
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0) return false;
    bool is_elf = pread(file, start, SELFMAG, 0) == SELFMAG && !memcmp(start, ELFMAG, SELFMAG);
    close(file);
    return is_elf;
}

static ObjectFile object_open(const char *path) {
    ObjectFile object = {0};
    char *message = NULL;
    if (is_elf_file(path) &&
        !LLVMCreateMemoryBufferWithContentsOfFile(path, &object.bytes, &message))
        object.binary = LLVMCreateBinary(object.bytes, NULL, &message);
    LLVMDisposeMessage(message);
    return object;
}

static void object_close(ObjectFile object) {
    if (object.binary) LLVMDisposeBinary(object.binary);
    if (object.bytes) LLVMDisposeMemoryBuffer(object.bytes);
}

char *object_section(const char *path, const char *name, size_t *size) {
    ObjectFile object = object_open(path);
    LLVMSectionIteratorRef section =
        object.binary ? LLVMObjectFileCopySectionIterator(object.binary) : NULL;
    char *bytes = NULL;
    *size = 0;
    for (; section && !bytes && !LLVMObjectFileIsSectionIteratorAtEnd(object.binary, section);
         LLVMMoveToNextSection(section)) {
        const char *found = LLVMGetSectionName(section);
        if (!found || strcmp(found, name) != 0) continue;
        *size = LLVMGetSectionSize(section);
        bytes = duplicate(LLVMGetSectionContents(section), *size);
    }
    if (section) LLVMDisposeSectionIterator(section);
    object_close(object);
    return bytes;
}

ObjectSymbol *object_symbols(const char *path) {
    ObjectFile object = object_open(path);
    LLVMSymbolIteratorRef symbol =
        object.binary ? LLVMObjectFileCopySymbolIterator(object.binary) : NULL;
    ObjectSymbol *symbols = NULL;
    for (; symbol && !LLVMObjectFileIsSymbolIteratorAtEnd(object.binary, symbol);
         LLVMMoveToNextSymbol(symbol)) {
        ObjectSymbol found = {format_text("%s", LLVMGetSymbolName(symbol)),
                              LLVMGetSymbolSize(symbol) > 0};
        arrput(symbols, found);
    }
    if (symbol) LLVMDisposeSymbolIterator(symbol);
    object_close(object);
    return symbols;
}

void object_symbols_free(ObjectSymbol *symbols) {
    for (size_t i = 0; i < arrlenu(symbols); i++) free(symbols[i].name);
    arrfree(symbols);
}
