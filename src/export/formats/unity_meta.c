#include "export/formats/unity_meta.h"

#include "base/limits.h"
#include "base/text.h"

#include <stdlib.h>

enum { SPRITE_KEY_COLUMN = 6, LAST_CODE_POINT = 0x10FFFF };

size_t unity_meta_find(const UnityMeta *meta, size_t start, const char *key) {
    while (start < meta->line_count && !text_starts_with(meta->lines[start], key)) {
        start++;
    }
    return start;
}

size_t unity_meta_block_end(const UnityMeta *meta, size_t start) {
    size_t column = strspn(meta->lines[start], " -");
    size_t end = start + 1;
    for (; end < meta->line_count; end++) {
        const char *line = meta->lines[end];
        size_t indent = strspn(line, " ");
        // A list's dashes stand in the column of its key.
        if (line[indent] && indent <= column &&
            !(indent == column && text_starts_with(line + indent, "- "))) {
            break;
        }
    }
    return end;
}

const char *unity_meta_value(const char *line) {
    const char *colon = line + strcspn(line, ":");
    return *colon ? colon + 1 + strspn(colon + 1, " ") : colon;
}

static bool split_lines(Arena *arena, char *text, UnityMeta *meta) {
    size_t count = 1;
    for (const char *at = text; (at = strpbrk(at, "\r\n")); at++) {
        count++;
    }
    if (!(meta->lines = ARENA_ARRAY(arena, const char *, count))) {
        return false;
    }
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        char *next = text + length + (text_starts_with(text + length, "\r\n") ? 2 : text[length] != '\0');
        text[length] = '\0';
        meta->lines[meta->line_count++] = text;
        text = next;
    }
    return true;
}

// `at` follows a backslash. Gives the end of the escape.
static const char *read_escape(const char *at, Buffer *out) {
    static const char letters[] = "abtnvfreN_LP";
    static const int32_t codes[] = {7, 8, 9, 10, 11, 12, 13, 27, 0x85, 0xA0, 0x2028, 0x2029};
    size_t digits = *at == 'x' ? 2 : *at == 'u' ? 4 : *at == 'U' ? 8 : 0;
    uint32_t code = 0;
    if (digits > 0 && text_read_hex(at + 1, (int)digits, &code)) {
        utf8_write(out, (int32_t)min_size(code, LAST_CODE_POINT));
        return at + 1 + digits;
    }
    const char *letter = strchr(letters, *at);
    if (letter) {
        utf8_write(out, codes[letter - letters]);
    } else {
        buffer_char(out, *at);
    }
    return at + 1;
}

// Gives true if the line ends in a backslash, which joins the next to it with no space.
static bool read_scalar_line(const char *at, char quote, Buffer *out) {
    while (*at) {
        if (quote == '"' && *at == '\\') {
            if (!at[1]) {
                return true;
            }
            at = read_escape(at + 1, out);
        } else if (*at == quote && !(quote == '\'' && at[1] == '\'')) {
            break;
        } else {
            buffer_char(out, *at);
            at += *at == quote ? 2 : 1;
        }
    }
    return false;
}

// Unity quotes a name only where it must, and folds a long one over several lines.
static char *read_name(Arena *arena, const UnityMeta *meta, size_t start) {
    const char *value = unity_meta_value(meta->lines[start]);
    char quote = *value == '"' || *value == '\'' ? *value : '\0';
    Buffer name = {arena->allocator};
    bool is_joined = read_scalar_line(value + (quote != '\0'), quote, &name);
    for (size_t i = start + 1, end = unity_meta_block_end(meta, start); i < end; i++) {
        buffer_text(&name, is_joined ? "" : " ");
        is_joined = read_scalar_line(meta->lines[i] + strspn(meta->lines[i], " "), quote, &name);
    }
    return buffer_move_text(&name, arena);
}

static const char *id_on(const char *line) {
    const char *value = unity_meta_value(line);
    return value[strspn(value, "0")] ? value : NULL;
}

static void read_rect(const UnityMeta *meta, size_t start, inlay_rect *rect) {
    static const char *const keys[] = {"x:", "y:", "width:", "height:"};
    int *values[] = {&rect->x, &rect->y, &rect->w, &rect->h};
    for (size_t i = start + 1, end = unity_meta_block_end(meta, start); i < end; i++) {
        for (size_t key = 0; key < COUNT_OF(keys); key++) {
            if (text_starts_with(text_skip_blanks(meta->lines[i]), keys[key])) {
                *values[key] =
                    (int)min_size(strtoul(unity_meta_value(meta->lines[i]), NULL, 10), LIMIT_PAGE_SIDE);
            }
        }
    }
}

static bool read_sprites(Arena *arena, UnityMeta *meta, size_t start) {
    size_t end = unity_meta_block_end(meta, start);
    size_t sprite = 0;
    if (!(meta->ids = ARENA_ARRAY(arena, SpriteIds, end - start)) ||
        !(meta->rects = ARENA_ARRAY(arena, inlay_rect, end - start))) {
        return false;
    }
    for (size_t i = start + 1; i < end; i++) {
        const char *line = meta->lines[i];
        if (text_starts_with(line, "    - ")) {
            meta->ids[++sprite].line = i;
        }
        const char *key = strspn(line, " -") == SPRITE_KEY_COLUMN ? line + SPRITE_KEY_COLUMN : "";
        if (text_starts_with(key, "internalID:")) {
            meta->ids[sprite].internal_id = id_on(key);
        } else if (text_starts_with(key, "spriteID:")) {
            meta->ids[sprite].sprite_id = id_on(key);
        } else if (text_starts_with(key, "rect:")) {
            read_rect(meta, i, &meta->rects[sprite]);
        } else if (text_starts_with(key, "name:")) {
            const char *name = meta->ids[sprite].name = read_name(arena, meta, i);
            meta->id_count = sprite + 1;
            if (!name || text_map_add(&meta->sprite_names, name, sprite) == TEXT_MAP_MISSING) {
                return false;
            }
        }
    }
    return true;
}

inlay_status unity_meta_read(Bytes file, const char *path, Arena *arena, UnityMeta *meta, inlay_log *log) {
    *meta = (UnityMeta){.sprite_names = {arena->allocator}};
    size_t length = 0;
    char *text = NULL;
    inlay_status status = utf8_read_file(file, path, arena, &text, &length, log);
    if (!text || !split_lines(arena, text, meta)) {
        return status ? status : log_no_memory(log);
    }
    size_t sprites = unity_meta_find(meta, 0, "    sprites:");
    return sprites == meta->line_count || read_sprites(arena, meta, sprites) ? INLAY_OK : log_no_memory(log);
}
