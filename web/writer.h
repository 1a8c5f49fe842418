// What the files that write a page's data share. web/app/format.js describes that data.
#ifndef WEB_WRITER_H
#define WEB_WRITER_H

#include "debugger/dataflow.h"
#include "debugger/debugger.h"
#include "web/selection.h"

#include <jansson.h>

// ---- Texts (texts.c)

// Values repeat a lot, so the page has each text once and refers to it by number.
typedef struct {
    json_t *list;
    struct {
        char *key;
        uint32_t value;
    } *by_text;
    struct {
        struct NumberKey {
            uint64_t bits, type;
        } key;
        uint32_t value;
    } *by_number;
} Texts;

enum { NO_TEXT = 0 }; // ""

Texts texts_start(void);
void texts_free(Texts *texts);
uint32_t text_number(Texts *texts, const char *text);
// As the terminal writes it.
uint32_t value_text_number(Texts *texts, const Scene *scene, Value value);
// Bytes that are not UTF-8 become U+FFFD, and control characters their pictures. NULL gives "".
json_t *page_text(const char *text);
void append_number(json_t *array, int64_t number);

// ---- Sheets (sheets.c)

// Cells that the page shows together: an array, or one variable across the threads.
typedef struct {
    enum { SHEET_STATE, SHEET_NEXT_LINE, SHEET_VARIABLE, SHEET_ARRAY } kind;
    const Variable *variable;
    uint64_t part;
    Array array;
    uint64_t *cells; // stb_ds arrays: those that the page holds, in rising order
    uint32_t *texts; // and what it was last told of each
} Sheet;

typedef struct {
    Sheet *list;
    size_t first_array;     // the sheets from here on are the dataflow's arrays
    ptrdiff_t *by_variable; // the first sheet of each of the kernel's variables, or -1
} Sheets;

// The debugger stands at the block's start. Appends each sheet's description to `descriptions`.
Sheets sheets_make(Debugger *debugger, const Dataflow *flow, json_t *descriptions);
void sheets_free(Sheets *sheets);

// ---- Clips (clip.c)

// One block's frames. `ends` gets the count of moves at each, as an stb_ds array.
json_t *write_clip(Debugger *debugger, Texts *texts, const SelectedBlock *block, uint64_t *budget,
                   uint64_t **ends);
// Its index among the debugger's sources; -1 if it is not one.
ptrdiff_t source_number(const Debugger *debugger, const char *file);

// ---- The file (html.c)

// An stb_ds array of char; NULL if warpstep's own files for it are missing.
char *wrap_in_html(const json_t *data);

#endif
