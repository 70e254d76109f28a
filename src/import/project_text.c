#include "import/project_text.h"

#include "base/containers.h"
#include "base/json.h"

enum { LONGEST_LINE = 100 };

void write_member_if(Buffer *out, bool condition, const char *key, const char *value) {
    if (condition) {
        buffer_printf(out, PROJECT_KEY("%s") "%s", key, value);
    }
}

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

void write_rules(Buffer *out, const char *indent, const SpriteRule *rules, size_t count) {
    Arena arena = {out->allocator};
    TextMap firsts = {out->allocator};
    size_t *next = ARENA_ARRAY(&arena, size_t, count); // the next rule that is alike, or 0
    size_t *last = ARENA_ARRAY(&arena, size_t, count); // by the first that is alike
    const char **names = ARENA_ARRAY(&arena, const char *, count);
    bool has_memory = next && last && names && text_map_reserve(&firsts, count);
    for (size_t i = 0; has_memory && i < count; i++) {
        size_t first = text_map_add(&firsts, rules[i].members, i);
        if (first != i) {
            next[last[first]] = i;
        }
        last[first] = i;
    }
    bool is_open = false;
    out->failed |= !has_memory;
    for (size_t i = 0; has_memory && i < count; i++) {
        if (!*rules[i].members || text_map_find(&firsts, rules[i].members) != i) {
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
    text_map_free(&firsts);
    arena_free(&arena);
}
