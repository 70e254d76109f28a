#include "pipeline/option_audit.h"

#include "base/containers.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "pipeline/load/read.h"
#include "project/scan.h"
#include "project/sprite_options.h"

#include <assert.h>

enum { MOST_WARNINGS = 20 };

/* What each option needs in order to have an effect */

struct ValueTest;

typedef enum NeedScope {
    NEED_OF_ART,     /**< The test is asked once. */
    NEED_OF_FILE,    /**< It is asked of each file that the value applies to, until one passes. */
    NEED_OF_SPRITE,  /**< Likewise of each sprite. */
    NEED_OF_OPTIONS, /**< It is asked once, and reads only the options, so the cache need not keep it. */
} NeedScope;

typedef struct Need {
    const char *option;
    NeedScope scope;
    bool (*is_met)(struct ValueTest *test);
    const char *complaint; /**< Words to follow the option, or the option and its pattern. */
    bool is_pattern;
    NameKind names; /**< If so. */
} Need;

/** An option's value, or one item of a list. */
typedef struct Value {
    const Need *need;
    const char *text; /**< Of a pattern. */
    size_t index;     /**< In its list. */
    const char *at;   /**< In the project file's text, of the value or its rule; NULL for a flag. */
    const Rule *rule; /**< NULL for the atlas's own. */
} Value;

typedef struct Values {
    const Allocator *allocator; /**< Of the items. */
    Value *items;
    size_t count, capacity;
    size_t art_count; /**< Those of NEED_OF_OPTIONS come after so many. */
} Values;

/** The value that is being tested, and the file or sprite that it is tried on. */
typedef struct ValueTest {
    const Plan *plan;
    const Value *value;
    // The rest is not set for NEED_OF_OPTIONS.
    const Art *art;
    const Usage *usage;
    const Source *source;
    bool is_frame; /**< The sprite is in an animation. */

    Arena arena;
    bool *frames; /**< By sprite. */
    Exclusions exclusions;
    NameList files, sprites;
    bool lacks_memory;
} ValueTest;

// What lies in an excluded folder or file is never looked at.
static bool leaves_something_out(ValueTest *test) {
    if (test->usage->exclusions[test->value->index]) {
        return true;
    }
    char *path = path_use_slashes(glob_unescape(&test->arena, test->value->text));
    test->lacks_memory |= !path;
    for (size_t length = path ? strlen(path) : 0; length-- > 1;) {
        if (path[length] == '/' || path[length] == '#') {
            path[length] = '\0';
            if (is_excluded(&test->exclusions, path, path_name(path))) {
                return true;
            }
        }
    }
    return false;
}

static bool renames_something(ValueTest *test) {
    return test->usage->replacements[test->value->index];
}

static bool matches_within_file(ValueTest *test) {
    return inventory_has_match(test->source->inventory, test->value->need->names, test->value->text);
}

static bool has_layers(ValueTest *test) {
    return test->source->inventory != NULL;
}

static bool has_companion(ValueTest *test) {
    for (size_t i = 0; i < test->art->extra_count; i++) {
        if (test->plan->settings->suffixes[test->art->extras[i].plane] == test->value->text) {
            return true;
        }
    }
    return false;
}

static bool is_sheet(ValueTest *test) {
    return source_is_sheet(test->source);
}

static bool had_color_key(ValueTest *test) {
    return test->source->parts && test->source->parts->had_color_key;
}

static bool has_grid(ValueTest *test) {
    const SheetSettings *sheet = &test->source->options->settings.sheet;
    return sheet->cell.w || sheet->count.w;
}

static bool has_islands(ValueTest *test) {
    return test->source->options->settings.sheet.islands;
}

static bool is_trimmed(ValueTest *test) {
    return trim_threshold(&test->plan->caps, test->source) != TRIM_OFF;
}

static bool is_trimmed_frame(ValueTest *test) {
    return test->is_frame && is_trimmed(test);
}

// In a rule it always counts, since it outlasts a pivot that the editor moves or removes.
static bool is_frame_with_found_pivot(ValueTest *test) {
    PivotKind kind = test->source->options->settings.pivot.kind;
    return test->value->rule || (test->is_frame && (kind == PIVOT_FEET || kind == PIVOT_CENTROID));
}

static bool times_an_animation(ValueTest *test) {
    const Sprites *sprites = &test->art->sprites;
    for (size_t i = 0; i < sprites->animation_count; i++) {
        if (sprites->animations[i].fps == test->plan->settings->fps) {
            return true;
        }
    }
    return false;
}

static bool has_polygons(ValueTest *test) {
    return test->plan->settings->shape == SHAPE_POLYGON;
}

static bool has_free_size(ValueTest *test) {
    return !options_was_set(test->plan->options, "size");
}

static bool has_choice_of_pixels(ValueTest *test) {
    const TextureSettings *texture = &test->plan->settings->texture;
    return !texture->pixel_format || texture->kind == TEXTURE_PNG || texture_holds_blocks(texture);
}

static bool is_jpg(ValueTest *test) {
    return test->plan->settings->texture.kind == TEXTURE_JPG;
}

static bool is_lossy(ValueTest *test) {
    return is_jpg(test) || test->plan->settings->texture.kind == TEXTURE_WEBP;
}

static bool has_palette(ValueTest *test) {
    return test->plan->settings->texture.kind == TEXTURE_PNG8;
}

static bool has_mipmaps(ValueTest *test) {
    return test->plan->settings->texture.mipmaps;
}

static bool has_scale(ValueTest *test) {
    return test->plan->settings->scale.count > 0;
}

static bool has_several_scales(ValueTest *test) {
    return test->plan->scale_count > 1;
}

static bool is_scaled(ValueTest *test) {
    return has_several_scales(test) || test->plan->views->scale != SCALE_ONE;
}

static bool is_in_project(ValueTest *test) {
    return test->value->at != NULL;
}

// --no-cache for one run says nothing against the project's limit.
static bool has_cache(ValueTest *test) {
    const char *cache = test->plan->settings->cache;
    return is_in_project(test) ||
           (cache ? !text_equal(cache, "false") : test->plan->options->project != NULL);
}

static bool has_depfile(ValueTest *test) {
    return test->plan->settings->depfile != NULL;
}

#define WITHIN_FILE(option, kind, thing) \
    { option, NEED_OF_FILE, matches_within_file, "matches no " thing, true, kind }
#define SUFFIX(option) \
    { option, NEED_OF_ART, has_companion, "ends the name of no sprite's companion", true, NAMES_OF_FILES }
#define SHEET(option) \
    { option, NEED_OF_FILE, is_sheet, "does nothing, since it applies to no whole image file" }
#define WITHOUT(option, scope, test, partner) \
    { option, scope, test, "does nothing without " partner }
#define FOR_LINT(option) \
    { option, NEED_OF_OPTIONS, is_in_project, "is for `inlay lint`, so it does nothing here" }

// An option that is not here always has an effect, or else the stage that cannot follow it says so. Those of
// NEED_OF_OPTIONS come last.
static const Need needs[] = {
    {"exclude", NEED_OF_ART, leaves_something_out, "leaves nothing out", true, NAMES_OF_FILES},
    {"replace", NEED_OF_ART, renames_something, "matches no name", true, NAMES_OF_SPRITES},
    WITHIN_FILE("layers", NAMES_OF_LAYERS, "layer"),
    WITHIN_FILE("exclude-layers", NAMES_OF_LAYERS, "layer"),
    WITHIN_FILE("split-layers", NAMES_OF_LAYERS, "layer"),
    WITHIN_FILE("tags", NAMES_OF_TAGS, "tag"),
    WITHIN_FILE("exclude-tags", NAMES_OF_TAGS, "tag"),
    WITHIN_FILE("split-tags", NAMES_OF_TAGS, "tag"),
    WITHIN_FILE("split-slices", NAMES_OF_SLICES, "slice"),
    SUFFIX("normal-suffix"),
    SUFFIX("emissive-suffix"),
    SUFFIX("mask-suffix"),
    SHEET("grid"),
    SHEET("grid-count"),
    SHEET("islands"),
    {"color-key", NEED_OF_FILE, had_color_key,
     "does nothing, since no whole image file that it applies to has that colour"},
    WITHOUT("hidden-layers", NEED_OF_FILE, has_layers, "an Aseprite or Photoshop file"),
    WITHOUT("grid-margin", NEED_OF_FILE, has_grid, "--grid or --grid-count"),
    WITHOUT("grid-spacing", NEED_OF_FILE, has_grid, "--grid or --grid-count"),
    WITHOUT("island-gap", NEED_OF_FILE, has_islands, "--islands"),
    WITHOUT("alpha-threshold", NEED_OF_SPRITE, is_trimmed, "--trim"),
    WITHOUT("share-trim", NEED_OF_SPRITE, is_trimmed_frame, "an animation whose frames are trimmed"),
    WITHOUT("share-pivot", NEED_OF_SPRITE, is_frame_with_found_pivot,
            "an animation whose --pivot is feet or centroid"),
    WITHOUT("fps", NEED_OF_ART, times_an_animation, "an animation that has no timing of its own"),
    WITHOUT("max-vertices", NEED_OF_OPTIONS, has_polygons, "--shape polygon"),
    WITHOUT("mip-levels", NEED_OF_OPTIONS, has_mipmaps, "--mipmaps"),
    WITHOUT("scale-filter", NEED_OF_OPTIONS, is_scaled, "a --scale other than 1"),
    WITHOUT("hand-drawn", NEED_OF_OPTIONS, has_scale, "--scale"),
    WITHOUT("share-layout", NEED_OF_OPTIONS, has_several_scales, "several scales, as --scale 1,0.5"),
    WITHOUT("cache-limit", NEED_OF_OPTIONS, has_cache, "--cache"),
    WITHOUT("depfile-target", NEED_OF_OPTIONS, has_depfile, "--depfile"),
    {"max-size", NEED_OF_OPTIONS, has_free_size, "does nothing, since --size fixes the size of every page"},
    {"pixel-format", NEED_OF_OPTIONS, has_choice_of_pixels,
     "is for png, ktx2 and dds, so it does nothing here"},
    {"quality", NEED_OF_OPTIONS, is_lossy, "is for webp and jpg, so it does nothing here"},
    {"background", NEED_OF_OPTIONS, is_jpg, "is for jpg, so it does nothing here"},
    {"dither", NEED_OF_OPTIONS, has_palette, "is for png8, so it does nothing here"},
    FOR_LINT("tile-size"),
    FOR_LINT("max-halo"),
    FOR_LINT("clear-edges"),
    FOR_LINT("max-colors"),
    FOR_LINT("allow"),
};

/* Testing the values of one atlas */

// A switch at its default, a zero and an empty text ask for nothing.
static bool asks_for_something(const Option *option, const void *field) {
    const inlay_option_info *info = &option->info;
    if (info->type == INLAY_OPTION_SWITCH) {
        return *(const bool *)field != text_equal(info->default_value, "true");
    }
    if (info->type == INLAY_OPTION_TEXT && !info->is_list) {
        return *(const char *const *)field && **(const char *const *)field;
    }
    static const Settings zero;
    return memcmp(field, &zero, option->size) != 0;
}

// `origins` is NULL for a rule.
static bool add_values(Values *values, Value value, const Option *option, const void *field,
                       const char *const *origins) {
    TextList texts = option->info.is_list ? *(const TextList *)field : (TextList){(const char **)field, 1};
    size_t count = !asks_for_something(option, field) ? 0 : value.need->is_pattern ? texts.count : 1;
    for (; value.index < count; value.index++) {
        value.text = value.need->is_pattern ? texts.items[value.index] : "";
        value.at = origins ? origins[value.index] : value.at;
        if (!ARRAY_ADD(values->allocator, values->items, values->count, values->capacity, value)) {
            return false;
        }
    }
    return true;
}

// The options that are given anywhere, so that a run with few pays for few. Ends with NULL.
static void list_given(const inlay_options *options, const Option **given) {
    Bits in_rules = {0};
    for (size_t i = 0; i < options->lists.rule_count; i++) {
        for (size_t word = 0; word < COUNT_OF(in_rules.words); word++) {
            in_rules.words[word] |= rule_at(&options->lists, i)->options_set.words[word];
        }
    }
    for (size_t row = 0; option_at(row); row++) {
        if (options->texts[row].count > 0 || bits_have(&in_rules, row)) {
            *given++ = option_at(row);
        }
    }
    *given = NULL;
}

static const Option *find_given(const Option *const *given, const char *name) {
    while (*given && !text_equal((*given)->info.name, name)) {
        given++;
    }
    return *given;
}

// The values that were given and have a need. False if memory runs out; free the items either way.
static bool list_values(const inlay_options *options, Values *values) {
    bool done = true;
    const Option *given[MOST_OPTIONS + 1];
    list_given(options, given);
    for (const Need *need = needs; done && need < needs + COUNT_OF(needs); need++) {
        const Option *option = find_given(given, need->option);
        if (!option) {
            continue;
        }
        size_t row = option_index(option);
        done = options->texts[row].count == 0 ||
               add_values(values, (Value){need}, option, (const char *)&options->settings + option->offset,
                          options->origins[row]);
        for (size_t i = 0; done && option_is_for_sprites(option) && i < options->lists.rule_count; i++) {
            const Rule *rule = rule_at(&options->lists, i);
            done = !bits_have(&rule->options_set, row) ||
                   add_values(values, (Value){need, .at = rule->at, .rule = rule}, option,
                              (const char *)&rule->options.settings + option_sprite_offset(option), NULL);
        }
        values->art_count = need->scope == NEED_OF_OPTIONS ? values->art_count : values->count;
    }
    return done;
}

// `names` is the test's list of files, or of sprites. A rule for a file is also for its sprites, whose
// options are not looked up here. But a rule for some of a file's sprites has no say in how the file is read.
static ValueUse try_one(ValueTest *test, const NameList *names, size_t index) {
    const Need *need = test->value->need;
    bool is_sprite = names == &test->sprites;
    test->source = is_sprite ? test->art->sprites.items[index].source : &test->art->files.items[index];
    test->is_frame = is_sprite && test->frames[index];
    return is_sprite == (need->scope == NEED_OF_SPRITE) && need->is_met(test) ? VALUE_USED : VALUE_IDLE;
}

// Tries those of `names` that the value applies to.
static ValueUse try_each(ValueTest *test, const NameList *names) {
    const Rule *rule = test->value->rule;
    ValueUse use = VALUE_UNSEEN;
    for (size_t i = 0; !rule && i < names->count && use != VALUE_USED; i++) {
        use = try_one(test, names, i);
    }
    for (size_t i = 0; rule && i < rule->pattern_count && use != VALUE_USED; i++) {
        NameSearch search;
        test->lacks_memory |= !name_search_start(&search, *names, rule->patterns[i].text, &test->arena);
        for (size_t at = 0; !test->lacks_memory && use != VALUE_USED && name_search_next(&search, &at);) {
            use = try_one(test, names, at);
        }
    }
    return use;
}

static ValueUse try_value(ValueTest *test) {
    const Need *need = test->value->need;
    if (need->scope == NEED_OF_ART) {
        return need->is_met(test) ? VALUE_USED : VALUE_IDLE;
    }
    ValueUse use = need->scope == NEED_OF_FILE ? try_each(test, &test->files) : VALUE_UNSEEN;
    return use ? use : try_each(test, &test->sprites);
}

static bool try_values(ValueTest test, const Values *values, uint8_t *uses) {
    const Plan *plan = test.plan;
    const Art *art = test.art;
    test.files = NAME_LIST(art->files.items, art->files.count);
    test.sprites = NAME_LIST(art->sprites.items, art->sprites.count);
    NameIndex indices[2] = {name_index_start(test.arena.allocator), name_index_start(test.arena.allocator)};
    test.lacks_memory = !(test.frames = ARENA_ARRAY(&test.arena, bool, art->sprites.count)) ||
                        !exclusions_read(&test.exclusions, plan->settings->exclude, false, &test.arena) ||
                        !index_names_for_rules(&plan->options->lists, &indices[0], &test.files) ||
                        !index_names_for_rules(&plan->options->lists, &indices[1], &test.sprites);
    for (size_t i = 0; !test.lacks_memory && i < art->sprites.animation_count; i++) {
        for (size_t j = 0; j < art->sprites.animations[i].frame_count; j++) {
            test.frames[art->sprites.animations[i].frames[j]] = true;
        }
    }
    for (size_t i = 0; !test.lacks_memory && i < values->art_count; i++) {
        test.value = &values->items[i];
        uses[i] = art->sprites.count || test.value->need->is_pattern ? try_value(&test) : VALUE_UNSEEN;
    }
    name_index_free(&indices[0]);
    name_index_free(&indices[1]);
    exclusions_free(&test.exclusions);
    arena_free(&test.arena);
    return !test.lacks_memory;
}

static bool gather_names(const Art *art, NameKind kind, Arena *arena, TextList *names) {
    PathList list = {arena->allocator};
    for (const Source *file = art->files.items; file < art->files.items + art->files.count; file++) {
        TextList within =
            kind <= NAMES_OF_SLICES && file->inventory ? file->inventory->names[kind] : (TextList){0};
        for (size_t i = 0; i < within.count; i++) {
            path_list_add(&list, within.items[i]);
        }
        if (kind == NAMES_OF_FILES && file->path) {
            path_list_add(&list, file->path + file->input_length);
        }
    }
    for (size_t i = 0; i < art->sprites.count; i++) {
        const Source *source = art->sprites.items[i].source;
        if (kind == NAMES_OF_SPRITES) {
            path_list_add(&list, source->name.text);
        } else if (kind == NAMES_OF_FILES && source->part && source->path) {
            path_list_add(&list, arena_printf(arena, "%s#%s", source->path + source->whole->input_length,
                                              source->part_name));
        }
    }
    names->items = list.failed ? NULL : arena_copy(arena, list.items, list.count * sizeof(char *));
    names->count = names->items ? texts_sort_unique(names->items, list.count) : 0;
    path_list_free(&list);
    return names->items != NULL;
}

// To suggest for unused patterns. The cache keeps them, since a result that it gives has no sprites.
static bool note_names(const Plan *plan, const Sprites *sprites, Arena *arena, Usage *usage) {
    if (!memchr(usage->patterns, false, plan_pattern_count(plan))) {
        return true;
    }
    const char **names = ARENA_ARRAY(arena, const char *, sprites->count + sprites->animation_count);
    if (!names) {
        return false;
    }
    usage->sprite_names = (TextList){names, sprites->count};
    usage->animation_names = (TextList){names + sprites->count, sprites->animation_count};
    for (size_t i = 0; i < sprites->count; i++) {
        usage->sprite_names.items[i] = sprites->items[i].name.text;
    }
    for (size_t i = 0; i < sprites->animation_count; i++) {
        usage->animation_names.items[i] = sprites->animations[i].name;
    }
    return true;
}

inlay_status usage_start(const Plan *plan, const Work *work, Usage *usage) {
    *usage = (Usage){ARENA_ARRAY(work->arena, bool, plan_pattern_count(plan)),
                     ARENA_ARRAY(work->arena, atomic_bool, plan->settings->exclude.count),
                     ARENA_ARRAY(work->arena, bool, plan->settings->replace.count)};
    return usage->patterns && usage->exclusions && usage->replacements ? INLAY_OK : log_no_memory(work->log);
}

inlay_status usage_finish(const Plan *plan, const Art *art, const Work *work, Usage *usage) {
    Arena *arena = work->arena;
    Values values = {arena->allocator};
    bool done = list_values(plan->options, &values);
    uint8_t *uses = ARENA_ARRAY(arena, uint8_t, values.art_count);
    ValueTest test = {plan, .art = art, .usage = usage, .arena = {arena->allocator}};
    done = done && uses && (values.art_count == 0 || try_values(test, &values, uses));
    for (size_t i = 0; done && i < values.art_count; i++) {
        const Need *need = values.items[i].need;
        if (uses[i] == VALUE_IDLE && need->is_pattern && !usage->options.names[need->names].items) {
            done = gather_names(art, need->names, arena, &usage->options.names[need->names]);
        }
    }
    usage->options.values = done ? (Bytes){uses, values.art_count} : (Bytes){0};
    memory_free(values.allocator, values.items);
    return done && note_names(plan, &art->sprites, arena, usage) ? INLAY_OK : log_no_memory(work->log);
}

// Lint and the editor's view set the scale and the like for themselves.
static ValueUse use_of_value(const PackResult *result, const Values *values, size_t index, bool writes) {
    const Value *value = &values->items[index];
    Bytes known = result->usage.options.values;
    if (value->need->scope != NEED_OF_OPTIONS) {
        return index < known.size ? known.data[index] : VALUE_USED;
    }
    return !writes || value->need->is_met(&(ValueTest){result->plan, value}) ? VALUE_USED : VALUE_IDLE;
}

/* Warning of values that did nothing in any atlas */

// NULL without a project file.
static const SharedProject *project_of(const PackResult *result) {
    return result->plan ? result->plan->options->project : NULL;
}

/** A value that was idle in some atlas. */
typedef struct IdleValue {
    Value value;
    const SharedProject *project;
    bool is_used; /**< By another atlas. */
} IdleValue;

typedef struct ValueAudit {
    PackResults results;
    bool writes;
    Arena *arena;
    TextMap by_origin;
    IdleValue *idle;
    size_t count, capacity;
} ValueAudit;

// The atlases that share a value have the same place for it, or for a flag none. False if memory runs out.
static bool note_value(ValueAudit *audit, const SharedProject *project, const Value *value, ValueUse use) {
    const char *origin =
        arena_printf(audit->arena, "%p %s %s", (const void *)value->at, value->need->option, value->text);
    size_t index = origin ? text_map_find(&audit->by_origin, origin) : TEXT_MAP_MISSING;
    if (index != TEXT_MAP_MISSING) {
        assert(audit->idle);
        audit->idle[index].is_used |= use == VALUE_USED;
    } else if (origin && use == VALUE_IDLE) {
        IdleValue idle = {*value, project};
        return text_map_add(&audit->by_origin, origin, audit->count) != TEXT_MAP_MISSING &&
               ARRAY_ADD(audit->arena->allocator, audit->idle, audit->count, audit->capacity, idle);
    }
    return origin != NULL;
}

static bool note_values(ValueAudit *audit, ValueUse use) {
    bool done = true;
    for (size_t i = 0; i < audit->results.count && done; i++) {
        const PackResult *result = audit->results.items[i];
        Values values = {audit->arena->allocator};
        done = !result->plan || list_values(result->plan->options, &values);
        for (size_t j = 0; j < values.count && done; j++) {
            done = use_of_value(result, &values, j, audit->writes) != use ||
                   note_value(audit, project_of(result), &values.items[j], use);
        }
        memory_free(values.allocator, values.items);
    }
    return done;
}

// A value of the top level may be meant for an atlas that was not built.
static bool was_tried_everywhere(const ValueAudit *audit, const IdleValue *idle) {
    const SharedProject *project = idle->project;
    const char *at = idle->value.at;
    if (!at || (project->atlases.start && at >= project->atlases.start && at < project->atlases.end)) {
        return true;
    }
    size_t count = 0;
    for (size_t i = 0; i < audit->results.count; i++) {
        count += project_of(audit->results.items[i]) == project;
    }
    return count >= project->atlas_count;
}

static void offer(ValueAudit *audit, Suggestion *suggestion, const char *text, size_t length) {
    const char *kept = text[length] ? arena_substring(audit->arena, text, length) : text;
    if (kept && length > 0 && !text_equal(kept, suggestion->typed)) {
        suggestion_offer(suggestion, kept);
    }
}

// Each folder on the way, unless the path before had it too, and the file, in the form that was typed.
static void offer_path(ValueAudit *audit, Suggestion *suggestion, const char *path, const char *before) {
    const char *typed = suggestion->typed;
    const char *start = path;
    bool is_part = strchr(path, '#') != NULL;
    if (strchr(typed, '#') && !is_part) {
        return;
    }
    for (const char *at = path; *at && *at != '#'; at++) {
        if (*at == '/' && strncmp(path, before, (size_t)(at - path) + 1) != 0) {
            offer(audit, suggestion, start, (size_t)(at - start));
        }
        start = *at == '/' && typed[strcspn(typed, "/#")] != '/' ? at + 1 : start;
    }
    bool keeps_end = is_part || *path_extension(typed);
    offer(audit, suggestion, start, keeps_end ? strlen(start) : (size_t)(path_extension(start) - start));
}

// What follows the last separator in a file's name.
static void offer_ending(ValueAudit *audit, Suggestion *suggestion, const char *path) {
    const char *end = path_extension(path);
    const char *start = end;
    while (start > path_name(path) && char_is_letter_or_digit(start[-1])) {
        start--;
    }
    if (start > path_name(path) && !char_is_digit(*start) && !strchr(path, '#')) {
        offer(audit, suggestion, start - 1, (size_t)(end - start) + 1);
    }
}

static const char *find_nearest(ValueAudit *audit, const Value *value) {
    const Need *need = value->need;
    const char *divider = need->names == NAMES_OF_SPRITES ? strrchr(value->text, '=') : NULL;
    Suggestion suggestion = {
        divider ? arena_substring(audit->arena, value->text, (size_t)(divider - value->text)) : value->text};
    for (size_t i = 0; i < audit->results.count && suggestion.typed; i++) {
        TextList names = audit->results.items[i]->usage.options.names[need->names];
        for (size_t j = 0; j < names.count; j++) {
            const char *name = names.items[j];
            if (text_equal(need->option, "exclude")) {
                offer_path(audit, &suggestion, name, j ? names.items[j - 1] : "");
            } else if (need->names == NAMES_OF_FILES) {
                offer_ending(audit, &suggestion, name);
            } else {
                name = need->names == NAMES_OF_LAYERS && !strchr(value->text, '/') ? path_name(name) : name;
                offer(audit, &suggestion, name, strlen(name));
            }
        }
    }
    return suggestion.best;
}

static void warn_of_idle_value(ValueAudit *audit, const IdleValue *idle, inlay_log *log) {
    const Value *value = &idle->value;
    const Need *need = value->need;
    const char *initial = option_find(need->option)->info.default_value;
    Buffer text = {audit->arena->allocator};
    buffer_text(&text, value->at ? "" : initial && text_equal(initial, "true") ? "--no-" : "--");
    buffer_text(&text, need->option);
    if (need->is_pattern) {
        buffer_printf(&text, " \"%s\"", value->text);
    }
    buffer_printf(&text, " %s", need->complaint);
    if (value->rule && need->is_pattern) {
        buffer_text(&text, " in the whole files that this rule matches");
    }
    const char *nearest = need->is_pattern ? find_nearest(audit, value) : NULL;
    if (nearest) {
        buffer_printf(&text, "; the nearest is \"%s\"", nearest);
    }
    if (text.failed) {
        log_mark_incomplete(log);
    } else {
        log_warning(log, value->at ? json_place(&idle->project->document, value->at) : NOWHERE, "%s",
                    buffer_string(&text));
    }
    buffer_free(&text);
}

void warn_of_idle_values(PackResults results, bool writes, Arena *scratch, inlay_log *log) {
    ValueAudit audit = {results, writes, scratch, {scratch->allocator}};
    bool done = note_values(&audit, VALUE_IDLE) && (audit.count == 0 || note_values(&audit, VALUE_USED));
    size_t idle_count = 0;
    for (size_t i = 0; i < audit.count && done; i++) {
        const IdleValue *idle = &audit.idle[i];
        if (!idle->is_used && was_tried_everywhere(&audit, idle) && ++idle_count <= MOST_WARNINGS) {
            warn_of_idle_value(&audit, idle, log);
        }
    }
    if (idle_count > MOST_WARNINGS) {
        log_warning(log, NOWHERE, "%zu more patterns and options do nothing", idle_count - MOST_WARNINGS);
    }
    if (!done) {
        log_mark_incomplete(log);
    }
    memory_free(scratch->allocator, audit.idle);
    text_map_free(&audit.by_origin);
}

/* Warning of patterns that matched nothing in any atlas */

enum { REPAIR_COUNT = 4 };

typedef struct PatternAudit {
    PackResults results;
    const SharedProject *project;
    Arena *arena;
    size_t *misses; /**< For each pattern, the atlases so far in which it matched nothing. */
    size_t warning_count;
    inlay_log *log;
} PatternAudit;

/** What a pattern that matches nothing may have meant. */
typedef struct Guess {
    Suggestion nearest;
    const char *repairs[REPAIR_COUNT];
    const char *repair, *repaired_name; /**< The first that matches a name, and that name. */
} Guess;

// The usual mistakes: a file's extension, a bare folder, the input folder in front, and the folders left off.
static Guess guess_start(Arena *arena, const char *text) {
    int stem = (int)(path_extension(text) - text);
    const char *slash = strchr(text, '/');
    const char *below = slash && slash - text < stem && glob_literal_length(slash + 1) > 0 ? slash + 1 : text;
    return (Guess){{.typed = text},
                   {arena_printf(arena, "%.*s", stem, text),
                    arena_printf(arena, "%s%s**", text, *path_name(text) ? "/" : ""),
                    arena_printf(arena, "%.*s", stem - (int)(below - text), below),
                    arena_printf(arena, "**/%.*s", stem, text)}};
}

static void guess_offer(Guess *guess, const char *name) {
    suggestion_offer(&guess->nearest, name);
    for (size_t i = 0; i < REPAIR_COUNT && !guess->repair; i++) {
        if (guess->repairs[i] && glob_match(guess->repairs[i], name, strlen(name))) {
            guess->repair = guess->repairs[i];
            guess->repaired_name = name;
        }
    }
}

// `shown` is the pattern that the warning points at. It is for sprites, unless `is_for_animations`.
static void audit_pattern(PatternAudit *audit, const PackResult *result, const Pattern *pattern,
                          const Pattern *shown, bool is_for_animations) {
    if (result->usage.patterns[pattern->number] || ++audit->misses[pattern->number] != pattern->atlas_count ||
        ++audit->warning_count > MOST_WARNINGS) {
        return;
    }
    Place place = json_place(&audit->project->document, shown->at);
    const char *thing = is_for_animations ? "animation" : "sprite";
    Guess guess = guess_start(audit->arena, shown->text);
    for (size_t i = 0; i < audit->results.count; i++) {
        const PackResult *other = audit->results.items[i];
        TextList names = is_for_animations ? other->usage.animation_names : other->usage.sprite_names;
        for (size_t j = 0; project_of(other) == audit->project && j < names.count; j++) {
            guess_offer(&guess, names.items[j]);
        }
    }
    if (guess.repair && strchr(guess.repair, '*')) {
        log_warning(audit->log, place,
                    "\"%s\" matches no %s; the nearest name is \"%s\". Did you mean \"%s\"?", shown->text,
                    thing, guess.repaired_name, guess.repair);
    } else if (guess.nearest.best) {
        log_warning(audit->log, place, "\"%s\" matches no %s; the nearest name is \"%s\"", shown->text, thing,
                    guess.repair ? guess.repaired_name : guess.nearest.best);
    } else {
        log_warning(audit->log, place,
                    "\"%s\" matches no animation, since there are none; list its \"frames\"", shown->text);
    }
}

// The names that "exclude" may have kept out: each tail of its paths, with and without the extension, and
// each part of a file. If memory runs out, there is at worst a needless warning.
static void list_excluded_names(const PackResult *result, Arena *arena, TextMap *names) {
    TextList patterns = result->plan->settings->exclude;
    for (size_t i = 0; i < patterns.count; i++) {
        const char *path = glob_unescape(arena, patterns.items[i]);
        const char *stem =
            path ? arena_printf(arena, "%.*s", (int)(path_extension(path) - path), path) : NULL;
        for (size_t at = 0; stem && path[at]; at++) {
            if (at == 0 || path[at - 1] == '/' || path[at - 1] == '#') {
                text_map_add(names, path + at, 0);
                text_map_add(names, stem + min_size(at, strlen(stem)), 0);
            }
        }
    }
}

// Rules for an excluded sprite are not reported, since it may be put back.
static void audit_atlas(PatternAudit *audit, const PackResult *result) {
    const RuleLists *lists = &result->plan->options->lists;
    TextMap excluded = {audit->arena->allocator};
    if (lists->rule_count > 0) {
        list_excluded_names(result, audit->arena, &excluded);
    }
    for (size_t i = 0; i < lists->rule_count; i++) {
        const Rule *rule = rule_at(lists, i);
        for (const Pattern *each = rule->patterns; each < rule->patterns + rule->pattern_count; each++) {
            if (text_map_find(&excluded, each->text) == TEXT_MAP_MISSING) {
                audit_pattern(audit, result, each, each, false);
            }
        }
    }
    text_map_free(&excluded);
    for (size_t i = 0; i < lists->animation_count; i++) {
        const AnimationRule *rule = animation_rule_at(lists, i);
        const Pattern *named = rule->from ? rule->from : &rule->name;
        audit_pattern(audit, result, &rule->name, rule->frames ? rule->frames : named, !rule->frames);
    }
}

static void audit_project(PatternAudit audit) {
    audit.misses = ARENA_ARRAY(audit.arena, size_t, audit.project->pattern_count);
    if (!audit.misses) {
        log_mark_incomplete(audit.log);
    }
    for (size_t i = 0; audit.misses && i < audit.results.count; i++) {
        if (project_of(audit.results.items[i]) == audit.project) {
            audit_atlas(&audit, audit.results.items[i]);
        }
    }
    if (audit.warning_count > MOST_WARNINGS) {
        log_warning(audit.log, IN_FILE(audit.project->document.path), "%zu more patterns match nothing",
                    audit.warning_count - MOST_WARNINGS);
    }
}

void warn_of_unused_patterns(PackResults results, Arena *scratch, inlay_log *log) {
    for (size_t i = 0; i < results.count; i++) {
        const SharedProject *project = project_of(results.items[i]);
        size_t first = 0;
        while (project_of(results.items[first]) != project) {
            first++;
        }
        if (project && first == i) {
            audit_project((PatternAudit){results, project, scratch, .log = log});
        }
    }
}
