// Most changes to single bytes only break a text's syntax, so most of ours change a whole number, word,
// string, group or line. Words come from the dictionary that INLAY_FUZZ_WORDS names.
#include "base/file.h"
#include "base/text.h"
#include "harness.h"
#include "host/system.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static const char NUMBERS[] =
    "0 1 2 3 4 5 8 16 33 90 255 256 -1 -2 -0 0.5 0.01 1.5 1e-9 1e-320 16384 32768 65536 "
    "999999 1000001 2147483647 2147483648 -2147483648 4294967296 1e18 1e19 1e308 "
    "-1e308 1e999 ";
static const char VALUES[] =
    "null true false 0 -1 2 0.5 1e99 [] {} [[]] [{}] [null] [1,2] [1,2,3,4] {x:1,y:2} "
    "\"\" \"a\" \"*\" \"**\" \"..\" \"/\" \"\\\\\" \"\\u0000\" \"\\ud800\" \"\xC3\xA9\" "
    "\"{a,b}*[!c-e]?\" \"%s%n\" [\"a\",\"a\"] ";

typedef struct Text {
    char *data;
    size_t size, room;
    unsigned seed;
} Text;

typedef struct Span {
    size_t start, end;
} Span;

static size_t below(Text *text, size_t count) {
    return (size_t)rand_r(&text->seed) % count;
}

// From a list in which each item ends with `ending`.
static Bytes pick(Text *text, Bytes list, uint8_t ending) {
    size_t start = below(text, list.size);
    while (start > 0 && list.data[start - 1] != ending) {
        start--;
    }
    const uint8_t *end = memchr(list.data + start, ending, list.size - start);
    return (Bytes){list.data + start, end ? (size_t)(end - list.data) - start : 0};
}

static Bytes pick_listed(Text *text, const char *list) {
    return pick(text, (Bytes){(const uint8_t *)list, strlen(list)}, ' ');
}

static Bytes pick_word(Text *text) {
    static Scratch scratch;
    static Bytes words;
    const char *path = words.data ? NULL : system_variable("INLAY_FUZZ_WORDS");
    REQUIRE(!path || file_read(&disk_files, path, INT32_MAX, &scratch, &words, NULL) == 0);
    Bytes quoted = words.data && words.size ? pick(text, words, '\n') : words;
    return quoted.size > 2 ? (Bytes){quoted.data + 1, quoted.size - 2} : pick_listed(text, VALUES);
}

static bool is_in_word(char character) {
    return char_is_letter_or_digit(character) || character == '-' || character == '_' || character == '.';
}

static size_t group_end(const Text *text, size_t at) {
    for (int depth = 0; at < text->size;) {
        char character = text->data[at++];
        depth += (character == '[' || character == '{') - (character == ']' || character == '}');
        if (depth == 0) {
            break;
        }
    }
    return at;
}

// A word; what a bracket or a quote opens; or else the rest of the line.
static Span pick_span(Text *text) {
    size_t at = below(text, text->size);
    char first = text->data[at];
    Span span = {at, at + 1};
    if (is_in_word(first)) {
        for (; span.start > 0 && is_in_word(text->data[span.start - 1]); span.start--) {
        }
        for (; span.end < text->size && is_in_word(text->data[span.end]); span.end++) {
        }
        return span;
    }
    const char *last = memchr(text->data + span.end, first == '"' ? '"' : '\n', text->size - span.end);
    span.end = first == '[' || first == '{' ? group_end(text, at)
               : last                       ? (size_t)(last - text->data) + (first == '"')
                                            : text->size;
    return span;
}

static void replace(Text *text, Span span, Bytes with) {
    size_t size = text->size - (span.end - span.start) + with.size;
    uint8_t *copy =
        with.data && size <= text->room ? malloc(with.size + 1) : NULL; // it may be part of the text
    if (copy) {
        memcpy(copy, with.data, with.size);
        memmove(text->data + span.start + with.size, text->data + span.end, text->size - span.end);
        memcpy(text->data + span.start, copy, with.size);
        text->size = size;
    }
    free(copy);
}

static Bytes bytes_of(const Text *text, Span span) {
    return (Bytes){(const uint8_t *)text->data + span.start, span.end - span.start};
}

static void change(Text *text) {
    Span span = pick_span(text);
    char first = text->data[span.start];
    size_t way = below(text, 6);
    if (way == 0) {
        replace(text, span, bytes_of(text, pick_span(text)));
    } else if (way == 1) {
        replace(text, span, pick_listed(text, VALUES));
    } else if (is_in_word(first)) {
        replace(text, span,
                char_is_digit(first) || first == '-' ? pick_listed(text, NUMBERS) : pick_word(text));
    } else if (way == 2) {
        replace(text, span, bytes_of(text, (Span){0}));
    } else {
        span.end += span.end < text->size && text->data[span.end] == ',';
        replace(text, (Span){span.start, span.start}, bytes_of(text, span));
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    Text text = {(char *)data, size, room, seed};
    if (size > 0 && size <= room && below(&text, 3)) {
        change(&text);
        if (text.size > 0) {
            return text.size;
        }
    }
    return LLVMFuzzerMutate(data, text.size, room);
}
