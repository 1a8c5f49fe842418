// The small change of writing LLVM IR as text.
#include "sim/native/generate.h"

#include <stdio.h>

// !1 and !2 tell clang that the kernel's memory and our own records do not overlap, and !3 that a
// branch nearly always goes the first way. They are defined in generate.c.

Name name_of_text(const char *format, ...) {
    Name name;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return name;
}

PRINTF_LIKE(2, 0) static void end_line(Generator *generator, const char *format, va_list values) {
    char *line = format_text_list(format, values);
    append_bytes(&generator->body, line, strlen(line));
    append_bytes(&generator->body, "\n", 1);
    free(line);
}

void write_line(Generator *generator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    end_line(generator, format, arguments);
    va_end(arguments);
}

Name write_value_of(Generator *generator, const char *format, ...) {
    Name name = name_of_text("%%t%u", generator->names++);
    append_text(&generator->body, "%s = ", name.text);
    va_list arguments;
    va_start(arguments, format);
    end_line(generator, format, arguments);
    va_end(arguments);
    return name;
}

Name new_label(Generator *generator) { return name_of_text("l%u", generator->names++); }

void write_label(Generator *generator, Name label) { write_line(generator, "%s:", label.text); }

void continue_if(Generator *generator, Name condition, Name otherwise) {
    Name next = new_label(generator);
    write_line(generator, "br i1 %s, label %%%s, label %%%s, !prof !3", condition.text, next.text,
               otherwise.text);
    write_label(generator, next);
}

void define_once(Generator *generator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    if (shgeti(generator->defined, text) < 0) {
        shput(generator->defined, text, true);
        append_text(&generator->definitions, "%s\n", text);
    }
    free(text);
}

Name in_no_lane(Generator *generator, Name holds) {
    holds = write_value_of(generator, "and <$ x i1> %s, %s", holds.text, generator->mask.text);
    Name lanes = write_value_of(generator, "bitcast <$ x i1> %s to i$", holds.text);
    return write_value_of(generator, "icmp eq i$ %s, 0", lanes.text);
}

Name pointer_plus(Generator *generator, const char *pointer, size_t offset) {
    return write_value_of(generator, "getelementptr i8, ptr %s, i64 %zu", pointer, offset);
}

Name load_field(Generator *generator, const char *type, const char *pointer, size_t offset) {
    return write_value_of(generator, "load %s, ptr %s, !tbaa !2", type,
                          pointer_plus(generator, pointer, offset).text);
}

void store_field(Generator *generator, const char *type, const char *value, size_t offset) {
    write_line(generator, "store %s %s, ptr %s, !tbaa !2", type, value,
               pointer_plus(generator, "%group", offset).text);
}

Name masked_load(Generator *generator, unsigned count, unsigned bits, Name pointer, Name mask) {
    Name type = name_of_text("<%u x i%u>", count, bits);
    define_once(generator, "declare %s @llvm.masked.load.v%ui%u.p0(ptr, i32, <%u x i1>, %s)",
                type.text, count, bits, count, type.text);
    return write_value_of(generator,
                          "call %s @llvm.masked.load.v%ui%u.p0(ptr %s, i32 1, <%u x i1> %s, "
                          "%s zeroinitializer), !tbaa !1",
                          type.text, count, bits, pointer.text, count, mask.text, type.text);
}

void masked_store(Generator *generator, unsigned count, unsigned bits, Name value, Name pointer,
                  Name mask) {
    Name type = name_of_text("<%u x i%u>", count, bits);
    define_once(generator, "declare void @llvm.masked.store.v%ui%u.p0(%s, ptr, i32, <%u x i1>)",
                count, bits, type.text, count);
    write_line(generator,
               "call void @llvm.masked.store.v%ui%u.p0(%s %s, ptr %s, i32 1, <%u x i1> %s), "
               "!tbaa !1",
               count, bits, type.text, value.text, pointer.text, count, mask.text);
}
