#include "export/formats/unity_edits.h"

#include "base/hash.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>

#define HASHES_START "inlay-wrote-"
#define PIVOT_KEY "pivot:"

enum { HASH_DIGITS = 8, KEY_COLUMN = 6, CENTER = 0, CUSTOM = 9, THOUSANDTHS = 1000 };

static const char *const part_keys[PART_COUNT] = {[PART_PIVOT] = "alignment:",
                                                  [PART_BORDER] = "border:",
                                                  [PART_OUTLINE] = "outline:",
                                                  [PART_PHYSICS_SHAPE] = "physicsShape:"};

/** The numbers in a part's lines. */
typedef struct Numbers {
    char hash[HASH_DIGITS + 1];
    double first;
    bool is_usual; /**< It is what a sprite has if nobody sets it. */
} Numbers;

bool unity_is_own_user_data(const char *line) {
    return text_starts_with(line, USER_KEY) &&
           (!*unity_meta_value(line) || text_starts_with(unity_meta_value(line), HASHES_START));
}

bool unity_edits_open(UnityEdits *edits, const UnityMeta *old, Arena *arena) {
    *edits = (UnityEdits){old};
    buffer_text(&edits->user_data, USER_KEY " " HASHES_START);
    size_t line = unity_meta_find(old, 0, USER_KEY " " HASHES_START);
    edits->has_hashes = line < old->line_count;
    const char *hashes = edits->has_hashes ? unity_meta_value(old->lines[line]) + strlen(HASHES_START) : "";
    for (size_t at = 0, end = strspn(hashes, "0123456789abcdef"); at + HASH_DIGITS <= end;
         at += HASH_DIGITS) {
        const char *hash = arena_substring(arena, hashes + at, HASH_DIGITS);
        if (!hash || text_map_add(&edits->written, hash, 0) == TEXT_MAP_MISSING) {
            return false;
        }
    }
    return true;
}

void unity_edits_free(UnityEdits *edits) {
    text_map_free(&edits->written);
    buffer_free(&edits->user_data);
}

// Unity holds them as floats, and spells them in its own way.
static Numbers read_numbers(const char *text, const char *name, SpritePart part) {
    Numbers numbers = {.is_usual = true};
    uint64_t hash = hash_bytes(name, strlen(name), part);
    size_t count = 0;
    for (double value = 0; (text = strstr(text, ": "));) {
        text += strlen(": ");
        if (text_read_number(&text, &value) && fabs(value) < INT32_MAX) {
            hash = hash_bytes("", 0, hash + (uint64_t)llround((double)(float)value * THOUSANDTHS));
            numbers.first = count ? numbers.first : value;
            numbers.is_usual &= value == (part != PART_PIVOT ? 0 : count ? 0.5 : CUSTOM);
            count++;
        }
    }
    numbers.is_usual |= part == PART_PIVOT && numbers.first == CENTER;
    snprintf(numbers.hash, sizeof numbers.hash, "%08lx", (unsigned long)(hash >> 32));
    return numbers;
}

static bool is_of_part(const char *key, SpritePart part) {
    return text_starts_with(key, part_keys[part]) || (part == PART_PIVOT && text_starts_with(key, PIVOT_KEY));
}

static bool is_unitys_own(const char *key) {
    static const char *const ours[] = {"serializedVersion:", "name:", "rect:", "spriteID:", "internalID:"};
    bool is_ours = false;
    for (size_t i = 0; i < COUNT_OF(ours); i++) {
        is_ours |= text_starts_with(key, ours[i]);
    }
    for (SpritePart part = PART_PIVOT; part < PART_COUNT; part++) {
        is_ours |= is_of_part(key, part);
    }
    return !is_ours;
}

// PART_COUNT stands for the keys that only Unity writes.
static void copy_lines(const UnityMeta *old, size_t sprite, SpritePart part, Buffer *out) {
    bool is_wanted = false;
    for (size_t i = old->ids[sprite].line + 1; i < old->line_count; i++) {
        const char *line = old->lines[i];
        size_t indent = strspn(line, " ");
        if (indent < KEY_COLUMN) {
            return;
        }
        if (indent == KEY_COLUMN && line[indent] != '-') {
            is_wanted = part == PART_COUNT ? is_unitys_own(line + indent) : is_of_part(line + indent, part);
        }
        if (is_wanted) {
            buffer_char(out, '\n');
            buffer_text(out, line);
        }
    }
}

// With no hashes to go by, a custom pivot may be the one that we gave a trimmed sprite.
static bool was_set_in_unity(const UnityEdits *edits, Numbers found, size_t sprite, const inlay_frame *frame,
                             SpritePart part) {
    inlay_rect rect = edits->old->rects[sprite];
    bool may_be_ours = edits->has_hashes ? text_map_find(&edits->written, found.hash) != TEXT_MAP_MISSING
                                         : part == PART_PIVOT && found.first == CUSTOM &&
                                               (rect.w != frame->source.w || rect.h != frame->source.h);
    return !found.is_usual && !may_be_ours;
}

void unity_edits_merge(UnityEdits *edits, Buffer *out, size_t start, const inlay_frame *frame,
                       SpritePart part, bool is_from_project) {
    const char *text = buffer_string(out);
    Numbers ours = read_numbers(out->failed ? "" : text + start, frame->name, part);
    size_t sprite = text_map_find(&edits->old->sprite_names, frame->name);
    if (!is_from_project && sprite != TEXT_MAP_MISSING && !out->failed) {
        size_t end = out->size;
        copy_lines(edits->old, sprite, part, out);
        text = buffer_string(out);
        Numbers found = read_numbers(out->failed ? "" : text + end, frame->name, part);
        if (!text_equal(found.hash, ours.hash) && was_set_in_unity(edits, found, sprite, frame, part)) {
            memmove(out->data + start, out->data + end, out->size - end);
            out->size -= end - start;
            return;
        }
        out->size = end;
    }
    buffer_text(&edits->user_data, ours.is_usual ? "" : ours.hash);
}

void unity_edits_copy_rest(const UnityEdits *edits, Buffer *out, const char *name) {
    size_t sprite = text_map_find(&edits->old->sprite_names, name);
    if (sprite != TEXT_MAP_MISSING) {
        copy_lines(edits->old, sprite, PART_COUNT, out);
    }
}
