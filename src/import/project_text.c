#include "import/project_text.h"

#include "base/containers.h"
#include "base/json.h"

enum { LONGEST_LINE = 100 };

void write_texts(Buffer *out, const char *before, const char *const *texts, size_t count) {
    size_t line_start = out->size;
    buffer_printf(out, "%s[", before);
    for (size_t i = 0; i < count; i++) {
        bool wraps = i > 0 && out->size - line_start + strlen(texts[i]) > LONGEST_LINE;
        line_start = wraps ? out->size : line_start;
        json_text(out, wraps ? ",\n        " : i ? ", " : "", texts[i]);
    }
    buffer_char(out, ']');
}

void write_numbers(Buffer *out, const char *before, const double *numbers, size_t count) {
    buffer_printf(out, "%s[", before);
    for (size_t i = 0; i < count; i++) {
        json_number(out, i ? ", " : "", numbers[i]);
    }
    buffer_char(out, ']');
}

void write_insets(Buffer *out, const char *before, const inlay_insets *insets) {
    if (insets) {
        write_numbers(out, before, (double[]){insets->left, insets->top, insets->right, insets->bottom}, 4);
    }
}

// Gives each rule the index of the next that is alike, or 0, and tells which are the first of their kind.
static bool link_alike(const SpriteRule *rules, size_t count, size_t *next, bool *is_first) {
    TextMap kinds = {0};
    bool done = text_map_reserve(&kinds, count);
    for (size_t i = 0; i < count && done; i++) {
        is_first[i] = text_map_add(&kinds, rules[i].members, i) == i;
    }
    for (size_t i = count; done && i-- > 0;) {
        if (!is_first[i]) {
            size_t first = text_map_find(&kinds, rules[i].members);
            next[i] = next[first];
            next[first] = i;
        }
    }
    text_map_free(&kinds);
    return done;
}

void write_rules(Buffer *out, const char *indent, const SpriteRule *rules, size_t count) {
    Arena arena = {0};
    size_t *next = ARENA_ARRAY(&arena, size_t, count);
    bool *is_first = ARENA_ARRAY(&arena, bool, count);
    const char **names = ARENA_ARRAY(&arena, const char *, count);
    bool is_linked = next && is_first && names && link_alike(rules, count, next, is_first);
    bool is_open = false;
    out->failed |= !is_linked;
    for (size_t i = 0; is_linked && i < count; i++) {
        if (!is_first[i] || !*rules[i].members) {
            continue;
        }
        size_t name_count = 0;
        for (size_t at = i; name_count == 0 || at != 0; at = next[at]) {
            names[name_count++] = rules[at].name;
        }
        buffer_printf(out, ",\n%s", indent);
        if (!is_open) {
            buffer_printf(out, "\"rules\": [\n%s", indent);
        }
        if (name_count == 1) {
            json_text(out, "  { \"match\": ", names[0]);
        } else {
            write_texts(out, "  { \"match\": ", names, name_count);
        }
        buffer_printf(out, "%s }", rules[i].members);
        is_open = true;
    }
    if (is_open) {
        buffer_printf(out, "\n%s]", indent);
    }
    arena_free(&arena);
}
