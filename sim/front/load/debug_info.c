// Source positions and types, from the DWARF-like description that clang attaches to the IR.
#include "sim/front/load/loader.h"

#include "sim/front/library_code.h"
#include "sim/inspect/cells.h"
#include "sim/vm/machine.h"

enum {
    DWARF_ARRAY = 0x01,
    DWARF_CLASS = 0x02,
    DWARF_ENUMERATION = 0x04,
    DWARF_MEMBER = 0x0d,
    DWARF_POINTER = 0x0f,
    DWARF_REFERENCE = 0x10,
    DWARF_STRUCT = 0x13,
    DWARF_TYPEDEF = 0x16,
    DWARF_UNION = 0x17,
    DWARF_INHERITANCE = 0x1c,
    DWARF_BASE = 0x24,
    DWARF_CONST = 0x26,
    DWARF_VOLATILE = 0x35,
    DWARF_RESTRICT = 0x37,
    DWARF_RVALUE_REFERENCE = 0x42,
};

// clang gives a file as a folder, which is "." for the current one, and a name that may be whole.
static char *path_of(LLVMMetadataRef file) {
    unsigned name_length = 0, folder_length = 0;
    const char *name = file ? LLVMDIFileGetFilename(file, &name_length) : NULL;
    const char *folder = name_length ? LLVMDIFileGetDirectory(file, &folder_length) : NULL;
    if (!name_length) return format_text("%s", "");
    if (*name == '/' || !folder_length || *folder != '/')
        return format_text("%.*s", (int)name_length, name);
    return format_text("%.*s/%.*s", (int)folder_length, folder, (int)name_length, name);
}

// Twice the number of its name among the module's strings, plus one if it is the user's.
static uint64_t describe_file(Loader *loader, LLVMMetadataRef file) {
    const void *key = file;
    if (hmgeti(loader->files, key) < 0) {
        char *path = path_of(file), *name = display_path(path);
        bool is_users = !is_library_file(loader->options->library_folders, path);
        uint64_t description = 2 * (uint64_t)string_number(loader, name) + is_users;
        hmput(loader->files, key, description);
        free(name);
        free(path);
    }
    return hmget(loader->files, key);
}

bool is_users_file(Loader *loader, LLVMMetadataRef file) { return describe_file(loader, file) % 2; }

static LLVMMetadataRef without_qualifiers(const Loader *loader, LLVMMetadataRef type) {
    for (; type; type = node_part(loader->context, type, TYPE_BASE)) {
        unsigned tag = LLVMGetDINodeTag(type);
        if (tag != DWARF_TYPEDEF && tag != DWARF_CONST && tag != DWARF_VOLATILE &&
            tag != DWARF_RESTRICT)
            break;
    }
    return type;
}

bool is_reference(const Loader *loader, LLVMMetadataRef variable) {
    LLVMMetadataRef type =
        without_qualifiers(loader, node_part(loader->context, variable, VARIABLE_TYPE));
    unsigned tag = type ? LLVMGetDINodeTag(type) : 0;
    return tag == DWARF_REFERENCE || tag == DWARF_RVALUE_REFERENCE;
}

bool is_named_by_user(Loader *loader, LLVMMetadataRef variable) {
    const char *name = node_text(loader->context, variable, VARIABLE_NAME);
    return *name && !starts_with(name, "__") && strcmp(name, "this") != 0 &&
           without_qualifiers(loader, node_part(loader->context, variable, VARIABLE_TYPE)) &&
           is_users_file(loader, LLVMDIVariableGetFile(variable));
}

bool is_users_variable(Loader *loader, LLVMMetadataRef variable) {
    return is_named_by_user(loader, variable) && !is_reference(loader, variable);
}

static const char *function_around(Loader *loader, LLVMMetadataRef scope) {
    while (scope && (LLVMGetMetadataKind(scope) == LLVMDILexicalBlockMetadataKind ||
                     LLVMGetMetadataKind(scope) == LLVMDILexicalBlockFileMetadataKind))
        scope = node_part(loader->context, scope, SCOPE_PARENT);
    if (!scope || LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind) return NULL;
    return keep_string(loader, node_text(loader->context, scope, SCOPE_NAME));
}

static Site add_site(Loader *loader, const void *key, LLVMMetadataRef file, LLVMMetadataRef scope,
                     Place place) {
    Site site = (Site)hmget(loader->sites, key);
    if (site || !place.line || arrlen(loader->module->sites) == FIRST_HOST_SITE) return site;
    uint64_t name = describe_file(loader, file) / 2;
    place.file = loader->module->strings[name];
    place.function = function_around(loader, scope);
    site = (Site)arrlen(loader->module->sites);
    arrput(loader->module->sites, place);
    arrput(loader->module->site_kinds, is_users_file(loader, file) ? SITE_USERS : SITE_LIBRARYS);
    hmput(loader->sites, key, site);
    return site;
}

Site site_of_location(Loader *loader, LLVMMetadataRef location) {
    if (!location) return 0;
    LLVMMetadataRef scope = LLVMDILocationGetScope(location), file = LLVMDIScopeGetFile(scope);
    LLVMMetadataRef caller = LLVMDILocationGetInlinedAt(location);
    if (caller && !is_users_file(loader, file)) return site_of_location(loader, caller);
    Place place = {.line = (int)LLVMDILocationGetLine(location),
                   .column = (int)LLVMDILocationGetColumn(location)};
    // All inlined copies of one position are one site, so that one mistake is one finding.
    if (caller)
        location = LLVMDIBuilderCreateDebugLocation(loader->context, place.line, place.column,
                                                    scope, NULL);
    return add_site(loader, location, file, scope, place);
}

void note_fence(Loader *loader, LLVMMetadataRef location) {
    const char *called = NULL; // by the user
    for (; location; location = LLVMDILocationGetInlinedAt(location)) {
        LLVMMetadataRef scope = LLVMDILocationGetScope(location);
        if (is_users_file(loader, LLVMDIScopeGetFile(scope))) break;
        called = function_around(loader, scope);
    }
    // A call of __threadfence or its like is the user's own fence.
    Site site = called && !strstr(called, "fence") ? site_of_location(loader, location) : 0;
    if (site) loader->module->site_kinds[site] = SITE_FENCED_CALL;
}

Site site_of_variable(Loader *loader, LLVMMetadataRef variable) {
    return add_site(loader, variable, LLVMDIVariableGetFile(variable),
                    LLVMDIVariableGetScope(variable),
                    (Place){.line = (int)LLVMDIVariableGetLine(variable)});
}

Site site_of_function(Loader *loader, LLVMMetadataRef subprogram) {
    if (!subprogram) return 0;
    return add_site(loader, subprogram, LLVMDIScopeGetFile(subprogram), subprogram,
                    (Place){.line = (int)LLVMDISubprogramGetLine(subprogram)});
}

LLVMMetadataRef description_of_global(LLVMValueRef global) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMMetadataRef description = NULL;
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
            description = LLVMDIGlobalVariableExpressionGetVariable(node);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return description;
}

Site site_of_definition(Loader *loader, LLVMValueRef value) {
    if (LLVMIsAFunction(value)) return site_of_function(loader, LLVMGetSubprogram(value));
    LLVMMetadataRef description = description_of_global(value);
    return description ? site_of_variable(loader, description) : 0;
}

static const Type *convert_type(Loader *loader, LLVMMetadataRef description);

static Type *add_type(Loader *loader, Type type) {
    arrput(loader->module->types, duplicate(&type, sizeof type));
    return arrlast(loader->module->types);
}

static TypeKind kind_of_number(const char *name) {
    if (!strcmp(name, "bool")) return TYPE_BOOL;
    if (strstr(name, "float") || strstr(name, "double")) return TYPE_FLOAT;
    return strstr(name, "unsigned") ? TYPE_UNSIGNED : TYPE_SIGNED;
}

// One node describes all the dimensions; we make an array of arrays.
static void describe_array(Loader *loader, LLVMMetadataRef description, unsigned dimension,
                           Type *array) {
    LLVMMetadataRef ranges = node_part(loader->context, description, TYPE_MEMBERS);
    LLVMValueRef count =
        node_value(loader->context, node_part(loader->context, ranges, dimension), 0);
    array->kind = TYPE_ARRAY;
    if (count && LLVMIsAConstantInt(count))
        array->count = LARGER(LLVMConstIntGetSExtValue(count), 0);
    if (dimension + 1 < node_length(loader->context, ranges)) {
        Type *row = add_type(loader, (Type){.name = ""});
        describe_array(loader, description, dimension + 1, row);
        array->element = row;
    } else {
        array->element = convert_type(loader, node_part(loader->context, description, TYPE_BASE));
    }
    array->size = array->count * array->element->size;
}

static void describe_struct(Loader *loader, LLVMMetadataRef description, Type *type) {
    type->kind = strcmp(type->name, "__half") ? TYPE_STRUCT : TYPE_FLOAT;
    LLVMMetadataRef members = node_part(loader->context, description, TYPE_MEMBERS);
    for (unsigned i = 0; i < node_length(loader->context, members) && type->kind == TYPE_STRUCT;
         i++) {
        LLVMMetadataRef member = node_part(loader->context, members, i);
        unsigned tag = LLVMGetDINodeTag(member);
        if (tag != DWARF_MEMBER && tag != DWARF_INHERITANCE) continue;
        if (LLVMDITypeGetFlags(member) & (LLVMDIFlagStaticMember | LLVMDIFlagBitField)) continue;
        Field field = {keep_string(loader, node_text(loader->context, member, SCOPE_NAME)),
                       (uint32_t)(LLVMDITypeGetOffsetInBits(member) / 8),
                       convert_type(loader, node_part(loader->context, member, TYPE_BASE))};
        if (tag == DWARF_INHERITANCE) field.name = field.type->name;
        arrput(type->fields, field);
    }
}

// A cell has at most 64 bits, so an __int128 shows as its two halves.
static void split_wide_integer(Loader *loader, Type *type) {
    if (!type_is_scalar(type) || type->kind == TYPE_FLOAT || type->size <= sizeof(uint64_t)) return;
    Type half = {.kind = TYPE_UNSIGNED, .name = "", .size = sizeof(uint64_t)};
    arrput(type->fields, ((Field){"low", 0, add_type(loader, half)}));
    half.kind = type->kind;
    arrput(type->fields, ((Field){"high", sizeof(uint64_t), add_type(loader, half)}));
    type->kind = TYPE_STRUCT;
}

static const Type *convert_type(Loader *loader, LLVMMetadataRef description) {
    description = without_qualifiers(loader, description);
    if (!description) return NULL;
    const void *key = description;
    ptrdiff_t found = hmgeti(loader->types, key);
    if (found >= 0) return loader->module->types[loader->types[found].value];
    // It is listed before it is filled in, since a struct may point to its own kind.
    hmput(loader->types, key, arrlenu(loader->module->types));
    const char *name = keep_string(loader, node_text(loader->context, description, SCOPE_NAME));
    Type *type = add_type(loader, (Type){.kind = TYPE_UNSIGNED,
                                         .name = name,
                                         .size = LLVMDITypeGetSizeInBits(description) / 8});
    switch (LLVMGetDINodeTag(description)) {
    case DWARF_BASE:
    case DWARF_ENUMERATION: type->kind = kind_of_number(name); break;
    case DWARF_ARRAY: describe_array(loader, description, 0, type); break;
    case DWARF_CLASS:
    case DWARF_STRUCT:
    case DWARF_UNION: describe_struct(loader, description, type); break;
    case DWARF_POINTER:
    case DWARF_REFERENCE:
    case DWARF_RVALUE_REFERENCE:
        type->kind = TYPE_POINTER;
        type->size = sizeof(uint64_t);
        type->element = convert_type(loader, node_part(loader->context, description, TYPE_BASE));
        break;
    default: break;
    }
    split_wide_integer(loader, type);
    return type;
}

const Type *type_of_variable(Loader *loader, LLVMMetadataRef variable) {
    return convert_type(loader, node_part(loader->context, variable, VARIABLE_TYPE));
}

const char *name_of_variable(Loader *loader, LLVMMetadataRef variable) {
    return keep_string(loader, node_text(loader->context, variable, VARIABLE_NAME));
}

// For want of a description: a number counts as signed, and a struct's fields are numbered.
static const Type *guess_type(Loader *loader, LLVMTypeRef ir_type) {
    Type *type = add_type(loader, (Type){.kind = TYPE_SIGNED, .name = ""});
    type->size = LLVMABISizeOfType(loader->layout, ir_type);
    switch (LLVMGetTypeKind(ir_type)) {
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind: type->kind = TYPE_FLOAT; break;
    case LLVMPointerTypeKind: type->kind = TYPE_POINTER; break;
    case LLVMArrayTypeKind:
        type->kind = TYPE_ARRAY;
        type->count = member_count(ir_type);
        type->element = guess_type(loader, member_type(ir_type, 0));
        break;
    case LLVMStructTypeKind:
        type->kind = TYPE_STRUCT;
        for (unsigned i = 0; i < member_count(ir_type); i++) {
            char *name = format_text("field%u", i);
            Field field = {keep_string(loader, name),
                           (uint32_t)member_offset(loader->layout, ir_type, i),
                           guess_type(loader, member_type(ir_type, i))};
            arrput(type->fields, field);
            free(name);
        }
        break;
    default: break;
    }
    split_wide_integer(loader, type);
    return type;
}

static LLVMMetadataRef location_of_a_use(LLVMValueRef value) {
    if (LLVMIsAInstruction(value)) return LLVMInstructionGetDebugLoc(value);
    LLVMMetadataRef location = NULL;
    FOR_EACH_USE (use, value) { // the last in the list is the first in the source
        LLVMMetadataRef found = location_of_a_use(LLVMGetUser(use));
        if (found) location = found;
    }
    return location;
}

void describe_dynamic_shared(Loader *loader, LLVMValueRef global, StaticObject *object) {
    object->name = readable_name(loader, object->symbol);
    object->type = guess_type(loader, LLVMGlobalGetValueType(global));
    object->declared = site_of_location(loader, location_of_a_use(global));
}
