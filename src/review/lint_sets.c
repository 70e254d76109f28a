// Faults that lie between sprites: copies, and names that a file system cannot tell apart.
#include "base/path.h"
#include "base/text_map.h"
#include "base/unicode.h"
#include "pipeline/run/picture.h"
#include "review/changes.h"
#include "review/lint.h"

#include <inttypes.h>

// A few merged copies may be a wrong export. More are a way of working.
enum { MOST_SLIPS = 5 };

static bool is_copy(const Sprite *a, const Sprite *b) {
    return sizes_equal(a->trimmed.source, b->trimmed.source) && a->trimmed.x == b->trimmed.x &&
           a->trimmed.y == b->trimmed.y && images_equal(a->trimmed.image, b->trimmed.image);
}

// For each sprite, the earlier one that it repeats, or NULL. Animations hold and share poses, which costs
// nothing once they are merged.
static size_t find_copies(Lint *lint, const Sprite **originals) {
    Sprites sprites = lint->run->sprites;
    size_t count = 0;
    TextMap seen = {0};
    lint->findings->failed |= !text_map_reserve(&seen, sprites.count);
    for (size_t i = 0; i < sprites.count && !lint->findings->failed; i++) {
        const Sprite *sprite = &sprites.items[i];
        if (lint->visible_area[i] == 0 ||
            (lint->run->settings->dedupe && (lint->is_frame[i] || sprite->source->part))) {
            continue;
        }
        const char *key =
            findings_need(lint->findings, arena_printf(&lint->arena, "%" PRIx64 " %d %d", sprite->hash,
                                                       sprite->trimmed.x, sprite->trimmed.y));
        const Sprite *first = key ? &sprites.items[text_map_add(&seen, key, i)] : sprite;
        originals[i] = first != sprite && is_copy(first, sprite) && !lint_allows(lint, sprite) ? first : NULL;
        count += originals[i] != NULL;
    }
    text_map_free(&seen);
    return count;
}

void lint_duplicates(Lint *lint) {
    Sprites sprites = lint->run->sprites;
    bool merges = lint->run->settings->dedupe;
    const Sprite **originals =
        findings_need(lint->findings, ARENA_ARRAY(&lint->arena, const Sprite *, sprites.count));
    size_t count = originals ? find_copies(lint, originals) : 0;
    if (merges && count > MOST_SLIPS) {
        log_note(lint->log, NOWHERE,
                 "%zu sprites repeat others. So many are taken as meant, and each picture is stored once; "
                 "--no-dedupe lists them",
                 count);
        return;
    }
    for (size_t i = 0; count && i < sprites.count; i++) {
        if (originals[i]) {
            LINT_ADD(lint, &sprites.items[i], NULL, "\"%s\" is the same picture as \"%s\". %s",
                     sprites.items[i].name.text, originals[i]->name.text,
                     merges ? "It is stored once; if it was meant to differ, export it again"
                            : "Remove it, or store it once with --dedupe");
        }
    }
}

// Why Windows cannot have a file or folder of this name; NULL if it can.
static const char *fault_on_windows(const char *part, bool is_folder) {
    size_t length = strlen(part);
    for (size_t i = 0; i < length; i++) {
        if ((uint8_t)part[i] < ' ' || strchr("<>:\"|?*\\", part[i])) {
            return "it holds one of < > : \" | ? * \\ or a control character";
        }
    }
    if (is_folder && length > 0 && strchr(". ", part[length - 1])) {
        return "it ends with a dot or a space";
    }
    return path_starts_with_device(part) ? "it is the name of a device" : NULL;
}

typedef struct Spellings {
    TextMap exact;  /**< Each folder and name met so far. */
    TextMap folded; /**< To the first sprite that has it. */
} Spellings;

// The first `length` bytes of the sprite's name are a folder, or all of it.
static bool lint_name_part(Lint *lint, const Sprite *sprite, size_t length, Spellings *spellings) {
    const char *name = sprite->name.text;
    bool is_folder = name[length] != '\0';
    char *path = arena_substring(&lint->arena, name, length);
    const char *key = path ? arena_printf(&lint->arena, "%s%s", path, is_folder ? "/" : "") : NULL;
    if (key && text_map_find(&spellings->exact, key) != TEXT_MAP_MISSING) {
        return true;
    }
    size_t index = lint_index(lint, sprite);
    const char *folded = key ? unicode_fold(&lint->arena, key) : NULL;
    size_t first = folded ? text_map_add(&spellings->folded, folded, index) : TEXT_MAP_MISSING;
    if (first == TEXT_MAP_MISSING || text_map_add(&spellings->exact, key, index) == TEXT_MAP_MISSING) {
        lint->findings->failed = true;
        return false;
    }
    const char *fault = fault_on_windows(path_name(path), is_folder);
    if (first != index) {
        LINT_ADD(
            lint, sprite, NULL,
            "%s\"%s\" and \"%s\" differ only in case or Unicode form, so they clash on Windows and macOS. "
            "Rename one",
            is_folder ? "the folders of " : "", name, lint->run->sprites.items[first].name.text);
    } else if (fault && !sprite->source->part && sprite->source->path &&
               strstr(sprite->source->path, path_name(path))) {
        LINT_ADD(lint, sprite, NULL, "Windows cannot have a %s named \"%s\": %s. Rename it",
                 is_folder ? "folder" : "file", path_name(path), fault);
    }
    return first == index;
}

void lint_names(Lint *lint) {
    Spellings spellings = {0};
    for (size_t i = 0; i < lint->run->sprites.count; i++) {
        const Sprite *sprite = &lint->run->sprites.items[i];
        const char *name = sprite->name.text;
        size_t length = strcspn(name, "/");
        while (lint_name_part(lint, sprite, length, &spellings) && name[length]) {
            length += 1 + strcspn(name + length + 1, "/");
        }
    }
    text_map_free(&spellings.exact);
    text_map_free(&spellings.folded);
}
