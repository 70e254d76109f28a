// Comparing, parsing and converting text, the same in every locale.
#ifndef INLAY_BASE_TEXT_H
#define INLAY_BASE_TEXT_H

#include "base/log.h"

static inline bool char_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool char_is_letter_or_digit(char character) {
    return char_is_digit(character) || (character >= 'a' && character <= 'z') ||
           (character >= 'A' && character <= 'Z');
}

static inline char char_lower(char character) {
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

/** -1 if it is no hexadecimal digit. */
static inline int char_hex_value(char character) {
    char lower = char_lower(character);
    return char_is_digit(lower) ? lower - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/** Past any spaces and tabs. */
static inline const char *text_skip_blanks(const char *text) {
    while (*text == ' ' || *text == '\t') {
        text++;
    }
    return text;
}

static inline bool text_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool text_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/** Ignores the case of ASCII letters. */
bool text_equal_any_case(const char *a, const char *b);
bool text_starts_with_any_case(const char *text, const char *start);
/** `list` ends with NULL. */
bool text_is_among_any_case(const char *text, const char *const *list);

/** Also ignores hyphens, underscores and spaces, so that "max-size" is "maxSize". */
bool text_same_words(const char *a, const char *b);

/** Sorts them by their bytes and drops repeats. Gives how many are left. */
size_t texts_sort_unique(const char **texts, size_t count);

bool bytes_contain(Bytes bytes, const char *text);

/**
 * A key for strcmp that puts names in natural order: numbers by value and before other characters, ASCII
 * letters in either case together. Different names may share a key. NULL if memory runs out.
 */
char *text_natural_key(Arena *arena, const char *name, size_t length);

/** Reads a decimal number, after any spaces, and moves `*cursor` past it and the spaces that follow. */
bool text_read_number(const char **cursor, double *value);

/** Whether all of `text` is a number. */
bool text_to_number(const char *text, double *value);

/** Reads exactly `count` hexadecimal digits, at most 8. */
bool text_read_hex(const char *text, int count, uint32_t *value);

/** Finds the nearest of several words to a mistyped one. Start it as {.typed = word}. */
typedef struct Suggestion {
    const char *typed;
    const char *best; /**< NULL until something is offered. */
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

/** Whether the best is near enough to be what was meant. */
bool suggestion_is_close(const Suggestion *suggestion);

// Colours as people type them.

#define COLOR_FORMS "#rrggbb, #rgb, r,g,b or a name such as white"

/** Gives an opaque pixel, with red in its low byte. The # may be left out. */
bool color_parse(const char *text, uint32_t *color);

// Encodings and case. A function that takes an arena gives NULL when memory runs out.

/** The length of the well-formed UTF-8 character that starts `text`, or 0. */
size_t utf8_read(const char *text, int32_t *code_point);
void utf8_write(Buffer *buffer, int32_t code_point);
bool utf8_is_valid(const char *text);

/** Whether it is UTF-8 beyond ASCII, which may have another normal form. */
bool has_accents(const char *text);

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
