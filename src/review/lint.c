// Looking for faults and waste in the art of an arranged atlas.
#include "base/path.h"
#include "base/text.h"
#include "geometry/rect.h"
#include "image/trace.h"
#include "pipeline/build.h"
#include "project/animations.h"
#include "review/changes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct Lint {
    const PackResult *result;
    const Atlas *atlas;
    Sprites sprites; /**< A copy, in which none is indexed. */
    inlay_findings *findings;
    inlay_log *log;
    Arena arena;
    const char *kind;     /**< Of the test that is running. */
    bool *is_frame;       /**< By sprite: whether an animation has it. */
    size_t *visible_area; /**< By sprite. */
} Lint;

/** Adds a finding of the running kind, unless the sprite's settings allow that. `animation` may be NULL. */
#define LINT_ADD(lint, about, animation, ...)                                                         \
    (is_allowed(lint, about) ? (void)0                                                                \
                             : finding_add((lint)->findings,                                          \
                                           (inlay_finding){(lint)->kind, NULL, (about)->source->path, \
                                                           (about)->name.text, animation},            \
                                           __VA_ARGS__))

enum { LONGEST_KIND = 32 };

static size_t lint_index(const Lint *lint, const Sprite *sprite) {
    return (size_t)(sprite - lint->sprites.items);
}

// Copies the next word of a list with commas, and gives what follows it.
static const char *next_word(const char *list, char *word, size_t capacity) {
    list += strspn(list, " ");
    size_t length = strcspn(list, ",");
    size_t kept = min_size(length, capacity - 1);
    memcpy(word, list, kept);
    word[kept] = '\0';
    return list + length + (list[length] == ',');
}

static bool is_allowed(const Lint *lint, const Sprite *sprite) {
    TextList allowed = sprite_settings(sprite)->lint.allow;
    char word[LONGEST_KIND];
    for (size_t i = 0; i < allowed.count; i++) {
        for (const char *rest = allowed.items[i]; *rest;) {
            rest = next_word(rest, word, sizeof word);
            if (text_same_words(word, lint->kind)) {
                return true;
            }
        }
    }
    return false;
}

/* One sprite's pixels */

// A stray is faint, and has hardly any visible neighbours. Many of them are a glow's dithered rim.
enum { FAINT_ALPHA = 24, STRAY_REACH = 4, MOST_NEIGHBORS = 4, MOST_STRAYS = 8, LEAST_WASTE = 64 };
static const double LEAST_WASTED_SHARE = 0.2;

static unsigned alpha_at(Image image, int x, int y) {
    bool is_inside = x >= 0 && y >= 0 && x < image.w && y < image.h;
    return is_inside ? pixel_alpha(image.pixels[(size_t)y * (size_t)image.w + (size_t)x]) : 0;
}

static bool is_stray(Image image, int x, int y) {
    int neighbors = 0;
    for (int v = y - STRAY_REACH; v <= y + STRAY_REACH && neighbors <= MOST_NEIGHBORS; v++) {
        for (int u = x - STRAY_REACH; u <= x + STRAY_REACH; u++) {
            unsigned alpha = alpha_at(image, u, v);
            neighbors += alpha > FAINT_ALPHA ? MOST_NEIGHBORS + 1 : alpha > 0;
        }
    }
    return neighbors <= MOST_NEIGHBORS;
}

static inlay_rect box_without_strays(Image image) {
    inlay_rect box = {0};
    for (int y = 0; y < image.h; y++) {
        for (int x = 0; x < image.w; x++) {
            if (!rect_holds(box, x, y) && alpha_at(image, x, y) && !is_stray(image, x, y)) {
                box = rect_around(box, (inlay_rect){x, y, 1, 1});
            }
        }
    }
    return box;
}

static void lint_stray_pixels(Lint *lint, const Sprite *sprite) {
    const TrimmedImage *trimmed = &sprite->trimmed;
    Image image = trimmed->image;
    if (trim_threshold(&lint->result->plan->caps, sprite->source) == TRIM_OFF) {
        return;
    }
    inlay_rect art = box_without_strays(image);
    inlay_rect all = art;
    inlay_rect first = {0};
    size_t count = 0;
    unsigned strongest = 0;
    for (int y = 0; rect_area(art) && y < image.h; y++) {
        for (int x = 0; x < image.w; x++) {
            unsigned alpha = rect_holds(art, x, y) ? 0 : alpha_at(image, x, y);
            if (alpha) {
                first = count++ ? first : (inlay_rect){x, y};
                all = rect_around(all, (inlay_rect){x, y, 1, 1});
                strongest = alpha > strongest ? alpha : strongest;
            }
        }
    }
    size_t waste = rect_area(all) - rect_area(art);
    if (count <= MOST_STRAYS && waste >= LEAST_WASTE &&
        (double)waste >= LEAST_WASTED_SHARE * (double)rect_area(all)) {
        LINT_ADD(
            lint, sprite, NULL,
            "\"%s\" trims to %dx%d and not to %dx%d, because of %zu faint pixel%s %s %d,%d. Erase %s, or "
            "set --alpha-threshold %u",
            sprite->name.text, all.w, all.h, art.w, art.h, count, plural(count),
            count == 1 ? "at" : "starting at", trimmed->x + first.x, trimmed->y + first.y,
            count == 1 ? "it" : "them", strongest);
    }
}

// A blank frame is a blink or a pause.
static void lint_blank(Lint *lint, const Sprite *sprite) {
    size_t index = lint_index(lint, sprite);
    if (lint->visible_area[index] == 0 && !lint->is_frame[index] && !sprite->source->part) {
        LINT_ADD(lint, sprite, NULL,
                 "\"%s\" has no visible pixel. Export it again with its layers shown, or remove it",
                 sprite->name.text);
    }
}

static void lint_normal_map(Lint *lint, const Sprite *sprite) {
    const char *suffix = plane_suffix(lint->atlas->settings, PLANE_NORMAL);
    if (suffix && !lint->result->has_normal_map[lint_index(lint, sprite)]) {
        LINT_ADD(lint, sprite, NULL,
                 "\"%s\" has no normal map, so it is lit as flat. Add a file that ends in %s",
                 sprite->name.text, suffix);
    }
}

static void lint_tile_size(Lint *lint, const Sprite *sprite) {
    inlay_size tile = sprite_settings(sprite)->lint.tile_size;
    inlay_size size = sprite->trimmed.source;
    if (tile.w && (size.w % tile.w || size.h % tile.h)) {
        LINT_ADD(lint, sprite, NULL, "\"%s\" is %dx%d, which is no multiple of %dx%d. Make its canvas %dx%d",
                 sprite->name.text, size.w, size.h, tile.w, tile.h, round_up(size.w, tile.w),
                 round_up(size.h, tile.h));
    }
}

// Only the rim of the solid art counts, so a soft shadow or a pane of glass is no halo.
static void lint_halo(Lint *lint, const Sprite *sprite) {
    int most = sprite_settings(sprite)->lint.max_halo;
    Image image = sprite->trimmed.image;
    size_t rim = 0;
    for (int y = 0; most && y < image.h; y++) {
        for (int x = 0; x < image.w; x++) {
            unsigned alpha = alpha_at(image, x, y);
            rim += alpha > 0 && alpha < 255 &&
                   (alpha_at(image, x - 1, y) == 255 || alpha_at(image, x + 1, y) == 255 ||
                    alpha_at(image, x, y - 1) == 255 || alpha_at(image, x, y + 1) == 255);
        }
    }
    size_t visible = lint->visible_area[lint_index(lint, sprite)];
    if (rim * 100 > visible * (size_t)most) {
        LINT_ADD(lint, sprite, NULL,
                 "a partly clear fringe makes up %zu%% of \"%s\", and %d%% is allowed. Export it without "
                 "anti-aliasing, or clean its edge",
                 (rim * 100 + visible - 1) / visible, sprite->name.text, most);
    }
}

static bool shows_in(const Sprite *sprite, inlay_rect part) {
    const TrimmedImage *trimmed = &sprite->trimmed;
    part = rect_overlap(part, trimmed_box(trimmed));
    bool shows = false;
    for (int y = part.y; y < part.y + part.h; y++) {
        for (int x = part.x; x < part.x + part.w; x++) {
            shows |= alpha_at(trimmed->image, x - trimmed->x, y - trimmed->y) > 0;
        }
    }
    return shows;
}

// A tile or a nine-slice that fills its canvas is meant to.
static void lint_edge_contact(Lint *lint, const Sprite *sprite) {
    int w = sprite->trimmed.source.w;
    int h = sprite->trimmed.source.h;
    if (!sprite_settings(sprite)->lint.clear_edges || sprite->slice ||
        lint->visible_area[lint_index(lint, sprite)] == (size_t)w * (size_t)h) {
        return;
    }
    const struct {
        const char *name;
        inlay_rect pixels;
    } edges[] = {{"left", {0, 0, 1, h}},
                 {"top", {0, 0, w, 1}},
                 {"right", {w - 1, 0, 1, h}},
                 {"bottom", {0, h - 1, w, 1}}};
    Buffer touched = {lint->arena.allocator};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        if (shows_in(sprite, edges[i].pixels)) {
            buffer_printf(&touched, "%s%s", touched.size ? ", " : "", edges[i].name);
        }
    }
    if (touched.size) {
        LINT_ADD(lint, sprite, NULL,
                 "\"%s\" touches the edge of its canvas (%s), so it may be cut off. Enlarge the canvas",
                 sprite->name.text, buffer_string(&touched));
    }
    lint->findings->failed |= touched.failed;
    buffer_free(&touched);
}

static int compare_pixels(const void *first, const void *second) {
    Pixel a = *(const Pixel *)first;
    Pixel b = *(const Pixel *)second;
    return (a > b) - (a < b);
}

static void lint_colors(Lint *lint, const Sprite *sprite) {
    size_t most = (size_t)sprite_settings(sprite)->lint.max_colors;
    Image image = sprite->trimmed.image;
    size_t area = image_area(image);
    Pixel *sorted =
        most ? findings_need(lint->findings, memory_alloc(lint->arena.allocator, area * sizeof(Pixel)))
             : NULL;
    if (!sorted) {
        return;
    }
    memcpy(sorted, image.pixels, area * sizeof(Pixel));
    qsort(sorted, area, sizeof(Pixel), compare_pixels);
    size_t count = 0;
    for (size_t i = 0; i < area; i++) {
        count += pixel_alpha(sorted[i]) && (i == 0 || sorted[i] != sorted[i - 1]);
    }
    memory_free(lint->arena.allocator, sorted);
    if (count > most) {
        LINT_ADD(lint, sprite, NULL, "\"%s\" has %zu colours, and %zu are allowed. Reduce it to its palette",
                 sprite->name.text, count, most);
    }
}

/* One animation */

// Numbered names are as often a set of tiles or variants, which need not match, so these tests look for the
// odd one out in what is otherwise regular.

enum { MOST_MISSING = 2, LEAST_JUMP = 3 };
static const double LEAST_JUMP_SHARE = 0.15;

static const Sprite *frame_at(const Lint *lint, const inlay_animation *animation, size_t step) {
    return &lint->sprites.items[animation->frames[step]];
}

// Negative if it has none, or is not of the first frame's series.
static long number_of(const Lint *lint, const inlay_animation *animation, size_t step) {
    const Sprite *sprite = frame_at(lint, animation, step);
    const Name *first = &frame_at(lint, animation, 0)->name;
    size_t start = name_number_start(&sprite->name);
    if (sprite->source->part || start == SIZE_MAX || start != name_number_start(first) ||
        strncmp(first->text, sprite->name.text, start) != 0) {
        return -1;
    }
    return name_number(&sprite->name);
}

// A list in the project file may skip a frame that is there.
static bool skips_a_sprite(const inlay_animation *animation, const Lint *lint, size_t step) {
    const Name *next = &lint->sprites.items[animation->frames[step - 1] + 1].name;
    const Name *own = &frame_at(lint, animation, step)->name;
    size_t start = name_number_start(own);
    return next != own && name_number_start(next) == start && strncmp(next->text, own->text, start) == 0;
}

static void lint_gap(Lint *lint, const inlay_animation *animation) {
    long missing = 0;
    for (size_t i = 1; i < animation->frame_count && missing <= MOST_MISSING; i++) {
        long before = number_of(lint, animation, i - 1);
        long number = number_of(lint, animation, i);
        if (before < 0 || number <= before || animation->frames[i] <= animation->frames[i - 1] ||
            skips_a_sprite(animation, lint, i)) {
            return;
        }
        missing += number - before - 1;
    }
    if (missing > MOST_MISSING || (size_t)missing * 2 >= animation->frame_count) {
        return;
    }
    for (size_t i = 1; i < animation->frame_count; i++) {
        long before = number_of(lint, animation, i - 1);
        if (number_of(lint, animation, i) > before + 1) {
            LINT_ADD(lint, frame_at(lint, animation, i), animation->name,
                     "the animation \"%s\" goes from %ld to %ld. Add the missing frame, or renumber the rest",
                     animation->name, before, number_of(lint, animation, i));
        }
    }
}

// The majority's size, if there is one (Boyer and Moore's vote).
static inlay_size usual_size(const Lint *lint, const inlay_animation *animation) {
    inlay_size leader = {0};
    size_t lead = 0;
    for (size_t i = 0; i < animation->frame_count; i++) {
        inlay_size size = frame_at(lint, animation, i)->trimmed.source;
        leader = lead ? leader : size;
        lead = sizes_equal(size, leader) ? lead + 1 : lead - 1;
    }
    return leader;
}

// Frames that were cut to their art differ by nature. So do those that a pivot from the art holds steady.
static bool has_own_size(const Lint *lint, const Sprite *sprite) {
    PivotKind kind = sprite_settings(sprite)->pivot.kind;
    size_t canvas = (size_t)sprite->trimmed.source.w * (size_t)sprite->trimmed.source.h;
    bool is_cut_to_art = trim_threshold(&lint->result->plan->caps, sprite->source) != TRIM_OFF &&
                         rect_area(trimmed_box(&sprite->trimmed)) == canvas &&
                         lint->visible_area[lint_index(lint, sprite)] < canvas;
    return is_cut_to_art || kind == PIVOT_FEET || kind == PIVOT_CENTROID || sprite->source->part;
}

static void lint_frame_size(Lint *lint, const inlay_animation *animation) {
    inlay_size usual = usual_size(lint, animation);
    size_t odd_count = 0;
    for (size_t i = 0; i < animation->frame_count; i++) {
        odd_count += !sizes_equal(frame_at(lint, animation, i)->trimmed.source, usual);
    }
    bool is_declared = animation->durations && lint->atlas->settings->fps == 0;
    bool is_regular = odd_count == 1 && animation->frame_count >= 3;
    for (size_t i = 0; (is_declared || is_regular) && i < animation->frame_count; i++) {
        const Sprite *sprite = frame_at(lint, animation, i);
        inlay_size size = sprite->trimmed.source;
        if (!sizes_equal(size, usual) && !has_own_size(lint, sprite)) {
            LINT_ADD(lint, sprite, animation->name,
                     "\"%s\" is %dx%d where \"%s\" is otherwise %dx%d, so it may jump. Give the frames one "
                     "canvas size",
                     sprite->name.text, size.w, size.h, animation->name, usual.w, usual.h);
        }
    }
}

static inlay_vector middle_of_art(const Sprite *sprite) {
    inlay_vector middle = {0};
    image_find_centroid(sprite->trimmed.image, &middle);
    return (inlay_vector){sprite->trimmed.x + middle.x, sprite->trimmed.y + middle.y};
}

// A pivot that follows the art is doing its job. One that moves away from it makes the art jump.
static double jump_between(const Sprite *a, const Sprite *b) {
    inlay_vector moved = {b->logic->pivot->x - a->logic->pivot->x, b->logic->pivot->y - a->logic->pivot->y};
    inlay_vector from = middle_of_art(a);
    inlay_vector to = middle_of_art(b);
    inlay_vector drawn = {to.x - from.x, to.y - from.y};
    double seen = hypot(drawn.x - moved.x, drawn.y - moved.y);
    int extent = max_int(a->trimmed.image.w, a->trimmed.image.h);
    return seen - hypot(drawn.x, drawn.y) >= fmax(LEAST_JUMP, LEAST_JUMP_SHARE * extent) ? seen : 0;
}

static void lint_pivot_jump(Lint *lint, const inlay_animation *animation) {
    for (size_t i = 1; i < animation->frame_count; i++) {
        const Sprite *a = frame_at(lint, animation, i - 1);
        const Sprite *b = frame_at(lint, animation, i);
        if (!a->logic->pivot != !b->logic->pivot) {
            const Sprite *without = a->logic->pivot ? b : a;
            LINT_ADD(lint, without, animation->name,
                     "\"%s\" has no pivot, but other frames of \"%s\" have. Widen the rule that sets it",
                     without->name.text, animation->name);
            return;
        }
        bool is_comparable = a->logic->pivot && sizes_equal(a->trimmed.source, b->trimmed.source) &&
                             lint->visible_area[lint_index(lint, a)] &&
                             lint->visible_area[lint_index(lint, b)];
        double jump = is_comparable ? jump_between(a, b) : 0;
        if (jump > 0) {
            LINT_ADD(lint, b, animation->name,
                     "the pivot of \"%s\" makes the art jump %d pixels from \"%s\". Correct it; for feet and "
                     "centroid pivots, set --share-pivot",
                     b->name.text, (int)lround(jump), a->name.text);
            return;
        }
    }
}

/* Between sprites: copies, and names that a file system cannot tell apart */

// A few merged copies may be a wrong export. More are taken as deliberate.
enum { MOST_ACCIDENTAL_COPIES = 5 };

static bool is_copy(const Sprite *a, const Sprite *b) {
    return sizes_equal(a->trimmed.source, b->trimmed.source) && a->trimmed.x == b->trimmed.x &&
           a->trimmed.y == b->trimmed.y && images_equal(a->trimmed.image, b->trimmed.image);
}

// For each sprite, the earlier one that it repeats, or NULL. Animations hold and share poses, which costs
// nothing once they are merged.
static size_t find_copies(Lint *lint, const Sprite **originals) {
    Sprites sprites = lint->sprites;
    size_t count = 0;
    TextMap seen = {lint->arena.allocator};
    lint->findings->failed |= !text_map_reserve(&seen, sprites.count);
    for (size_t i = 0; i < sprites.count && !lint->findings->failed; i++) {
        const Sprite *sprite = &sprites.items[i];
        if (lint->visible_area[i] == 0 ||
            (lint->atlas->settings->dedupe && (lint->is_frame[i] || sprite->source->part))) {
            continue;
        }
        const char *key =
            findings_need(lint->findings, arena_printf(&lint->arena, "%" PRIx64 " %d %d", sprite->hash,
                                                       sprite->trimmed.x, sprite->trimmed.y));
        const Sprite *first = key ? &sprites.items[text_map_add(&seen, key, i)] : sprite;
        originals[i] = first != sprite && is_copy(first, sprite) && !is_allowed(lint, sprite) ? first : NULL;
        count += originals[i] != NULL;
    }
    text_map_free(&seen);
    return count;
}

static void lint_duplicates(Lint *lint) {
    Sprites sprites = lint->sprites;
    bool merges = lint->atlas->settings->dedupe;
    const Sprite **originals =
        findings_need(lint->findings, ARENA_ARRAY(&lint->arena, const Sprite *, sprites.count));
    size_t count = originals ? find_copies(lint, originals) : 0;
    if (merges && count > MOST_ACCIDENTAL_COPIES) {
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
            is_folder ? "the folders of " : "", name, lint->sprites.items[first].name.text);
    } else if (fault && !sprite->source->part && sprite->source->path &&
               strstr(sprite->source->path, path_name(path))) {
        LINT_ADD(lint, sprite, NULL, "Windows cannot have a %s named \"%s\": %s. Rename it",
                 is_folder ? "folder" : "file", path_name(path), fault);
    }
    return first == index;
}

static void lint_names(Lint *lint) {
    Spellings spellings = {{lint->arena.allocator}, {lint->arena.allocator}};
    for (size_t i = 0; i < lint->sprites.count; i++) {
        const Sprite *sprite = &lint->sprites.items[i];
        const char *name = sprite->name.text;
        size_t length = strcspn(name, "/");
        while (lint_name_part(lint, sprite, length, &spellings) && name[length]) {
            length += 1 + strcspn(name + length + 1, "/");
        }
    }
    text_map_free(&spellings.exact);
    text_map_free(&spellings.folded);
}

/* Running the tests */

/** Each has one of the three functions. */
typedef struct Test {
    const char *kind;
    void (*of_sprite)(Lint *lint, const Sprite *sprite);
    void (*of_animation)(Lint *lint, const inlay_animation *animation);
    void (*of_all)(Lint *lint);
} Test;

static const Test tests[] = {
    {"stray-pixel", lint_stray_pixels},
    {"blank", lint_blank},
    {"duplicate", .of_all = lint_duplicates},
    {"gap", .of_animation = lint_gap},
    {"frame-size", .of_animation = lint_frame_size},
    {"pivot-jump", .of_animation = lint_pivot_jump},
    {"name-clash", .of_all = lint_names},
    {"normal-map", lint_normal_map},
    {"tile-size", lint_tile_size},
    {"halo", lint_halo},
    {"edge-contact", lint_edge_contact},
    {"colors", lint_colors},
};

static inlay_status validate_kinds(const char *list, inlay_log *log) {
    char word[LONGEST_KIND];
    while (*list) {
        list = next_word(list, word, sizeof word);
        Suggestion suggestion = {.typed = word};
        bool is_known = false;
        for (size_t i = 0; i < COUNT_OF(tests); i++) {
            is_known |= text_same_words(word, tests[i].kind);
            suggestion_offer(&suggestion, tests[i].kind);
        }
        if (!is_known) {
            return log_error(log, INLAY_USAGE, NOWHERE,
                             "allow names \"%s\", which is no kind of finding; the nearest is \"%s\"", word,
                             suggestion.best);
        }
    }
    return INLAY_OK;
}

static inlay_status validate_allow_lists(Sprites sprites, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < sprites.count; i++) {
        TextList allowed = sprite_settings(&sprites.items[i])->lint.allow;
        for (size_t j = 0; j < allowed.count && status == INLAY_OK; j++) {
            status = validate_kinds(allowed.items[j], log);
        }
    }
    return status;
}

static bool prepare_sprites(Lint *lint) {
    size_t count = lint->sprites.count;
    Sprite *sprites = lint->sprites.items =
        arena_copy(&lint->arena, lint->sprites.items, count * sizeof(Sprite));
    lint->is_frame = ARENA_ARRAY(&lint->arena, bool, count);
    lint->visible_area = ARENA_ARRAY(&lint->arena, size_t, count);
    bool done = sprites && lint->is_frame && lint->visible_area;
    for (size_t i = 0; done && i < count; i++) {
        done = picture_expand(&sprites[i], &lint->arena);
        lint->visible_area[i] = done ? image_visible_area(sprites[i].trimmed.image) : 0;
    }
    for (size_t i = 0; done && i < lint->atlas->animation_count; i++) {
        for (size_t j = 0; j < lint->atlas->animations[i].frame_count; j++) {
            lint->is_frame[lint->atlas->animations[i].frames[j]] = true;
        }
    }
    return done;
}

static bool run_test(const inlay_build *build, Lint *lint, const Test *test) {
    lint->kind = test->kind;
    for (size_t i = 0; test->of_sprite && i < lint->sprites.count; i++) {
        if (build->progress &&
            !build->progress(build->progress_user, INLAY_STAGE_READ, i, lint->sprites.count)) {
            return false;
        }
        test->of_sprite(lint, &lint->sprites.items[i]);
    }
    for (size_t i = 0; test->of_animation && i < lint->atlas->animation_count; i++) {
        test->of_animation(lint, &lint->atlas->animations[i]);
    }
    if (test->of_all) {
        test->of_all(lint);
    }
    return true;
}

inlay_status inlay_build_lint(const inlay_build *build, inlay_findings *findings, inlay_log *log) {
    const ViewResult *view = build_view(build);
    Lint lint = {build_result(build), &view->atlas, view->sprites, findings, log, {build->host->allocator}};
    if (!view->atlas.frames) {
        return log_error(log, INLAY_USAGE, NOWHERE, "there is nothing to lint; arrange the build first");
    }
    inlay_status status = validate_allow_lists(lint.sprites, log);
    status = status || prepare_sprites(&lint) ? status : log_no_memory(log);
    for (size_t i = 0; i < COUNT_OF(tests) && status == INLAY_OK; i++) {
        status = run_test(build, &lint, &tests[i]) ? INLAY_OK
                                                   : log_error(log, INLAY_CANCELLED, NOWHERE, "cancelled");
    }
    arena_free(&lint.arena);
    return status ? status : findings_status(findings, log);
}
