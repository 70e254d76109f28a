#include "project/regex_glob.h"

#include "base/text.h"

enum { DEEPEST_GROUP = 6 }; // within the depth of braces that a pattern may have

typedef struct Translation {
    const char *at, *end;
    Buffer *glob;
    bool ignores_case;
    bool is_lost;
} Translation;

static bool take(Translation *translation, const char *text) {
    bool is_there = (size_t)(translation->end - translation->at) >= strlen(text) &&
                    text_starts_with(translation->at, text);
    translation->at += is_there ? strlen(text) : 0;
    return is_there;
}

static void replace_with_gap(Translation *translation, size_t start) {
    translation->glob->size = min_size(start, translation->glob->size);
    buffer_char(translation->glob, '?');
}

// Where case is ignored, K and S also match the Kelvin sign and the long s.
static void read_character(Translation *translation) {
    const char *start = translation->at++;
    while (translation->at < translation->end && (*translation->at & 0xC0) == 0x80) {
        translation->at++;
    }
    bool has_other_cases = (uint8_t)*start >= 0x80 || strchr("kKsS", *start);
    if (strchr("*?[{},", *start) || (translation->ignores_case && has_other_cases)) {
        buffer_char(translation->glob, '?');
    } else {
        buffer_append(translation->glob, start, (size_t)(translation->at - start));
    }
}

static void read_escape(Translation *translation) {
    if (!char_is_letter_or_digit(*translation->at)) {
        read_character(translation);
        return;
    }
    translation->is_lost |= !strchr("dDwWsShHbBAzZ", *translation->at++);
    buffer_char(translation->glob, '?');
}

static void read_class(Translation *translation) {
    take(translation, "^");
    take(translation, "]");
    while (translation->at < translation->end && !take(translation, "]")) {
        bool is_escape = take(translation, "\\");
        translation->is_lost |= strchr(is_escape ? "QEc" : "[", *translation->at) != NULL;
        translation->at++;
    }
    buffer_char(translation->glob, '?');
}

static void read_alternatives(Translation *translation, int depth);

static void read_group(Translation *translation, int depth) {
    size_t start = translation->glob->size;
    bool only_looks = take(translation, "?=") || take(translation, "?!") || take(translation, "?<=") ||
                      take(translation, "?<!");
    if (!only_looks && !take(translation, "?:")) {
        translation->is_lost |= strchr("?*", *translation->at) != NULL;
    }
    translation->is_lost |= depth == DEEPEST_GROUP;
    if (!translation->is_lost) {
        read_alternatives(translation, depth + 1);
        take(translation, ")");
    }
    if (only_looks) {
        replace_with_gap(translation, start);
    }
}

// What may be absent, or repeated, becomes a gap.
static void read_quantifiers(Translation *translation, size_t start) {
    while (translation->at < translation->end && strchr("*?+{", *translation->at)) {
        if (*translation->at++ == '{') {
            translation->at += strspn(translation->at, "0123456789,");
            translation->is_lost |= !take(translation, "}");
        }
        replace_with_gap(translation, start);
    }
}

static void read_atom(Translation *translation, int depth) {
    if (take(translation, "(")) {
        read_group(translation, depth);
    } else if (take(translation, "[")) {
        read_class(translation);
    } else if (take(translation, "\\")) {
        read_escape(translation);
    } else if (take(translation, ".") || take(translation, "^") || take(translation, "$")) {
        buffer_char(translation->glob, '?');
    } else {
        read_character(translation);
    }
}

// Braces are written only round a real choice, since those within a choice count as a gap.
static void read_alternatives(Translation *translation, int depth) {
    Buffer *glob = translation->glob;
    size_t opening = glob->size;
    bool has_choice = false;
    buffer_char(glob, '{');
    while (translation->at < translation->end && *translation->at != ')' && !translation->is_lost) {
        size_t start = glob->size;
        if (take(translation, "|")) {
            has_choice = true;
            buffer_char(glob, ',');
        } else {
            read_atom(translation, depth);
            read_quantifiers(translation, start);
        }
    }
    if (has_choice) {
        buffer_char(glob, '}');
    } else if (!glob->failed) {
        memmove(glob->data + opening, glob->data + opening + 1, --glob->size - opening);
    }
}

void regex_as_glob(const char *regex, const char *end, Buffer *glob) {
    size_t start = glob->size;
    Translation translation = {regex, end, glob};
    translation.ignores_case = take(&translation, "(?i)");
    read_alternatives(&translation, 0);
    if (translation.is_lost || translation.at != end) {
        glob->size = start;
        buffer_char(glob, '*');
    }
}
