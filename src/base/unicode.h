// Encodings and case. A function that takes an arena gives NULL when memory runs out.
#ifndef INLAY_BASE_UNICODE_H
#define INLAY_BASE_UNICODE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/log.h"

/** The length of the well-formed UTF-8 character that starts `text`, or 0. */
size_t utf8_read(const char *text, int32_t *code_point);
void utf8_write(Buffer *buffer, int32_t code_point);
bool utf8_is_valid(const char *text);

/** A copy with U+FFFD for each byte that is not UTF-8. */
char *utf8_repair(Arena *arena, const char *text);

/** How a file holds its text. Only a byte order mark says so; nothing is guessed. */
typedef enum Encoding { ENCODING_UTF8, ENCODING_UTF8_MARKED, ENCODING_UTF16_LE, ENCODING_UTF16_BE } Encoding;

Encoding encoding_of(Bytes file);

/** Appends valid UTF-8 as a whole file in that encoding, with its mark. */
void encoding_write(Buffer *buffer, Encoding encoding, const char *text);

/** A file's text with no mark, and UTF-16 turned into UTF-8. What is not text stays invalid. */
char *utf8_from_file(Arena *arena, Bytes file, size_t *length);

/** The same, but a zero or a byte that is not UTF-8 is an error at its line, and `*text` is then NULL. */
inlay_status utf8_read_file(Bytes file, const char *path, Arena *arena, char **text, size_t *length,
                            inlay_log *log);

/** The line and column of a byte of a file's text. */
Place utf8_place(const char *path, const char *text, const char *at);

/** Equal for two valid names that differ only in case or in how their accents are composed. */
char *unicode_fold(Arena *arena, const char *text);

/** Valid text with its accents composed, as keyboards give them, or apart, as macOS has named files. */
char *unicode_normalise(Arena *arena, const char *text, bool composes);

/** Valid text in lower case by Unicode's full rules for no language, as Python's str.lower gives it. */
char *unicode_lower(Arena *arena, const char *text);

/** The value of a decimal digit of any script, or -1. */
int unicode_digit_value(int32_t code_point);
bool unicode_is_space(int32_t code_point);

#endif
