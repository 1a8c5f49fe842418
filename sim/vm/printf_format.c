#include "sim/vm/printf_format.h"

#include "sim/vm/arithmetic.h"

enum { MAX_FIELD = 4096, NO_PRECISION = -1 };

typedef struct {
    char flags[8];
    int width, precision;
    unsigned size; // of an integer
    char letter;
} Conversion;

typedef struct {
    const char *cursor;
    PrintfArguments arguments;
    unsigned used;
} Parser;

static uint64_t next_argument(Parser *parser, unsigned size) {
    parser->used++;
    return parser->arguments.next(parser->arguments.context, size);
}

static int parse_number(Parser *parser) {
    long number = 0;
    if (*parser->cursor == '*') {
        parser->cursor++;
        number = (int32_t)next_argument(parser, 4);
    } else {
        for (; *parser->cursor >= '0' && *parser->cursor <= '9'; parser->cursor++)
            number = SMALLER(number * 10 + *parser->cursor - '0', MAX_FIELD);
    }
    return (int)LARGER(SMALLER(number, MAX_FIELD), -MAX_FIELD);
}

static Conversion parse_conversion(Parser *parser) {
    Conversion conversion = {.precision = NO_PRECISION, .size = 4};
    for (; *parser->cursor && strchr("-+ #0", *parser->cursor); parser->cursor++)
        if (!strchr(conversion.flags, *parser->cursor))
            conversion.flags[strlen(conversion.flags)] = *parser->cursor;
    conversion.width = parse_number(parser);
    if (*parser->cursor == '.') {
        parser->cursor++;
        conversion.precision = parse_number(parser);
    }
    for (; *parser->cursor && strchr("hlLzjt", *parser->cursor); parser->cursor++)
        conversion.size = *parser->cursor == 'h' ? LARGER(conversion.size / 2, 1) : 8;
    conversion.letter = *parser->cursor;
    if (conversion.letter) parser->cursor++;
    return conversion;
}

// The format is built from checked pieces, so the host's printf can do the rest.
static void append_converted(char **output, const Conversion *conversion, const char *middle, ...) {
    char *format = format_text("%%%s%s%c", conversion->flags, middle, conversion->letter);
    va_list arguments;
    va_start(arguments, middle);
    char *(*format_unchecked)(const char *, va_list) = format_text_list;
    char *text = format_unchecked(format, arguments);
    va_end(arguments);
    append_bytes(output, text, strlen(text));
    free(text);
    free(format);
}

static void append_integer(char **output, const Conversion *conversion, Parser *parser) {
    unsigned spare_bits = 64 - 8 * conversion->size;
    uint64_t bits = next_argument(parser, LARGER(conversion->size, 4)) << spare_bits;
    bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    long long value = is_signed ? (int64_t)bits >> spare_bits : (int64_t)(bits >> spare_bits);
    append_converted(output, conversion, "*.*ll", conversion->width, conversion->precision, value);
}

static bool append_conversion(char **output, Conversion conversion, Parser *parser) {
    int width = conversion.width, precision = conversion.precision;
    if (!conversion.letter) return false;
    if (conversion.letter == '%') {
        append_bytes(output, "%", 1);
    } else if (strchr("diouxX", conversion.letter)) {
        append_integer(output, &conversion, parser);
    } else if (strchr("aAeEfFgG", conversion.letter)) {
        double value = double_of_bits(next_argument(parser, 8));
        append_converted(output, &conversion, "*.*", width, precision, value);
    } else if (conversion.letter == 'c') {
        append_converted(output, &conversion, "*", width, (int)next_argument(parser, 4));
    } else if (conversion.letter == 'p') {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only printed.
        append_converted(output, &conversion, "*", width, (void *)next_argument(parser, 8));
    } else if (conversion.letter == 's') {
        const char *text =
            parser->arguments.text(parser->arguments.context, next_argument(parser, 8));
        append_converted(output, &conversion, "*.*", width, precision, text ? text : "(null)");
    } else {
        return false;
    }
    return true;
}

unsigned format_device_printf(char **output, const char *format, PrintfArguments arguments) {
    Parser parser = {format, arguments, 0};
    for (;;) {
        size_t plain = strcspn(parser.cursor, "%");
        append_bytes(output, parser.cursor, plain);
        const char *start = parser.cursor + plain;
        if (!*start) return parser.used;
        parser.cursor = start + 1;
        if (!append_conversion(output, parse_conversion(&parser), &parser))
            append_bytes(output, start, parser.cursor - start);
    }
}
