#include "sim/bytecode.h"

static void kernel_free(Kernel *kernel) {
    for (ptrdiff_t i = 0; i < arrlen(kernel->variables); i++) arrfree(kernel->variables[i].scope);
    for (ptrdiff_t i = 0; i < arrlen(kernel->loops); i++)
        arrfree(kernel->loops[i].changed_variables);
    arrfree(kernel->parameters);
    arrfree(kernel->code);
    arrfree(kernel->functions);
    arrfree(kernel->constants);
    arrfree(kernel->argument_rows);
    arrfree(kernel->variables);
    arrfree(kernel->calls);
    arrfree(kernel->call_at);
    arrfree(kernel->loops);
    arrfree(kernel->updates);
    arrfree(kernel->shared_objects);
}

void module_free(Module *module) {
    if (!module) return;
    for (ptrdiff_t i = 0; i < arrlen(module->kernels); i++) kernel_free(&module->kernels[i]);
    for (ptrdiff_t i = 0; i < arrlen(module->objects); i++) free(module->objects[i].initial);
    for (ptrdiff_t i = 0; i < arrlen(module->strings); i++) free(module->strings[i]);
    for (ptrdiff_t i = 0; i < arrlen(module->types); i++) {
        arrfree(module->types[i]->fields);
        free(module->types[i]);
    }
    arrfree(module->kernels);
    arrfree(module->objects);
    arrfree(module->sites);
    arrfree(module->site_kinds);
    arrfree(module->types);
    arrfree(module->strings);
    free(module);
}

SiteKind module_site_kind(const Module *module, Site site) {
    return site < arrlenu(module->site_kinds) ? module->site_kinds[site] : SITE_USERS;
}

const Kernel *module_find_kernel(const Module *module, const char *symbol) {
    for (ptrdiff_t i = 0; i < arrlen(module->kernels); i++)
        if (!strcmp(module->kernels[i].symbol, symbol)) return &module->kernels[i];
    return NULL;
}
