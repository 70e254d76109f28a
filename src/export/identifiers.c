#include "export/identifiers.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "base/unicode.h"

// File systems allow 255 bytes, which leaves room for a number and an extension.
enum { LONGEST_PATH_PART = 200 };

// With no underscore doubled or at either end, since C and C++ reserve such names.
static void spell_words(Buffer *out, const char *name, bool in_capitals) {
    bool is_word_due = false;
    for (size_t length = 1; *name; name += length) {
        int32_t code_point = (uint8_t)*name;
        length = code_point < 0x80 ? 1 : max_size(utf8_read(name, &code_point), 1);
        bool is_foreign = code_point >= 0x80;
        if (!is_foreign && !char_is_letter_or_digit(*name)) {
            is_word_due = true;
            continue;
        }
        if (is_word_due && out->size) {
            buffer_char(out, '_');
        }
        is_word_due = false;
        if (is_foreign) {
            buffer_printf(out, "%c%04X", in_capitals ? 'U' : 'u', (unsigned)code_point);
        } else {
            buffer_char(out, (char)(in_capitals && *name >= 'a' ? *name - 'a' + 'A' : *name));
        }
    }
    if (!out->size) {
        buffer_text(out, in_capitals ? "UNNAMED" : "unnamed");
    }
}

static void spell_identifier(Buffer *out, const char *name) {
    spell_words(out, name, false);
    if (!out->failed && char_is_digit((char)out->data[0]) && buffer_reserve(out, 1)) {
        memmove(out->data + 1, out->data, out->size++);
        out->data[0] = '_';
    }
}

// A folder keeps no dot, so that it cannot have the name of another sprite's file.
static void spell_path_part(Buffer *out, const char *part, size_t length) {
    bool is_folder = part[length] == '/';
    while (length > LONGEST_PATH_PART || ((uint8_t)part[length] >> 6 == 2 && length > 0)) {
        length--;
    }
    if (length == 0 || path_starts_with_device(part)) {
        buffer_char(out, '_');
    }
    for (size_t i = 0; i < length; i++) {
        bool is_outermost = i == 0 || i + 1 == length;
        bool is_unsafe = (uint8_t)part[i] < ' ' || strchr("<>:\"\\|?*\x7F", part[i]) ||
                         (part[i] == '.' && (is_outermost || is_folder)) || (part[i] == ' ' && is_outermost);
        buffer_char(out, (char)(is_unsafe ? '_' : part[i]));
    }
}

static void spell_path(Buffer *out, const char *name) {
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(name, '/')) {
        spell_path_part(out, name, (size_t)(slash - name));
        buffer_char(out, '/');
        name = slash + 1;
    }
    spell_path_part(out, name, strlen(name));
}

static void spell_class(Buffer *out, const char *name) {
    for (; *name; name++) {
        buffer_char(out, (char)((uint8_t)*name <= ' ' || *name == '/' ? '-' : *name));
    }
}

static void spell(Buffer *out, const char *name, Spelling spelling) {
    if (spelling == SPELL_PATH) {
        spell_path(out, name);
    } else if (spelling == SPELL_CLASS) {
        spell_class(out, name);
    } else if (spelling == SPELL_IDENTIFIER) {
        spell_identifier(out, name);
    } else {
        spell_words(out, name, true);
    }
}

const char *identifier_of(Arena *arena, const char *name, Spelling spelling) {
    Buffer text = {0};
    spell(&text, name, spelling);
    return buffer_move_text(&text, arena);
}

const char *identifier_key(Arena *arena, const char *identifier, Spelling spelling) {
    return identifier && spelling == SPELL_PATH ? unicode_fold(arena, identifier) : identifier;
}

typedef struct Naming {
    Arena *arena;
    Spelling spelling;
    const char **results;
    size_t *owners;       /**< For each name, the one that has its identifier: itself once it is settled. */
    size_t *last_numbers; /**< For each owner, how many numbered forms of its identifier have been tried. */
    TextMap taken;
} Naming;

static bool clean_all(Naming *naming, const char *const *names, size_t count) {
    Buffer text = {0};
    bool done = true;
    for (size_t i = 0; i < count && done; i++) {
        text.size = 0;
        spell(&text, names[i], naming->spelling);
        naming->results[i] = arena_text(naming->arena, buffer_string(&text));
        done = naming->results[i] && !text.failed;
    }
    buffer_free(&text);
    return done;
}

static bool claim(Naming *naming, size_t index) {
    const char *key = identifier_key(naming->arena, naming->results[index], naming->spelling);
    naming->owners[index] = key ? text_map_add(&naming->taken, key, index) : TEXT_MAP_MISSING;
    return naming->owners[index] != TEXT_MAP_MISSING;
}

static bool claim_numbered(Naming *naming, size_t index) {
    const char *plain = naming->results[index];
    size_t *last_number = &naming->last_numbers[naming->owners[index]];
    bool done = true;
    while (done && naming->owners[index] != index) {
        naming->results[index] = arena_printf(naming->arena, "%s_%zu", plain, 1 + ++*last_number);
        done = claim(naming, index);
    }
    return done;
}

static bool make_distinct(Naming *naming, const char *const *names, size_t count) {
    bool done = text_map_reserve(&naming->taken, count);
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < count && done; i++) {
            bool is_unchanged = naming->spelling == SPELL_CONSTANT
                                    ? text_equal_any_case(names[i], naming->results[i])
                                    : text_equal(names[i], naming->results[i]);
            done = is_unchanged != (round == 0) || claim(naming, i);
        }
    }
    for (size_t i = 0; i < count && done; i++) {
        done = claim_numbered(naming, i);
    }
    text_map_free(&naming->taken);
    return done;
}

const char **identifiers_from(Arena *arena, const char *const *names, size_t count, Spelling spelling) {
    Naming naming = {arena, spelling, ARENA_ARRAY(arena, const char *, count),
                     ARENA_ARRAY(arena, size_t, count), ARENA_ARRAY(arena, size_t, count)};
    bool done = names && naming.results && naming.owners && naming.last_numbers &&
                clean_all(&naming, names, count) && make_distinct(&naming, names, count);
    return done ? naming.results : NULL;
}
