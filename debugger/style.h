// What a piece of text means. A face also says it in characters, never by colour alone.
#ifndef DEBUGGER_STYLE_H
#define DEBUGGER_STYLE_H

typedef enum {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_STRONG,
    STYLE_ACCENT, // keys, headings, the present moment
    STYLE_BAR,
    STYLE_SELECTED,
    STYLE_WRITTEN,
    STYLE_READ,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_ERROR,
    STYLE_COUNT,
} Style;

#endif
