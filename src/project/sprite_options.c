#include "project/sprite_options.h"

#include "base/text.h"
#include "model/atlas.h"

/** For a source's lists: how many entries each has room for, or 0 while it is a rule's or a file's own. */
typedef struct Capacities {
    size_t points, boxes, data;
} Capacities;

// Repeated names stay until drop_replaced, so that the cost does not grow with the rules before.
static bool add_entries(Arena *arena, EntryList *list, size_t *capacity, const EntryList *later) {
    if (!later->is_set) {
        return true;
    }
    if (later->replaces || list->count == 0 || !list->items[0].name) {
        *list = *later;
        *capacity = 0;
        return true;
    }
    if (list->count + later->count > *capacity) {
        *capacity = list->count + max_size(list->count, later->count);
        Entry *grown = ARENA_ARRAY(arena, Entry, *capacity);
        if (!grown) {
            return false;
        }
        list->items = memcpy(grown, list->items, list->count * sizeof(Entry));
    }
    for (size_t i = 0; i < later->count; i++) {
        ((Entry *)list->items)[list->count++] = later->items[i];
    }
    return true;
}

// A name keeps its first place, and takes its last value.
static bool drop_replaced(const Arena *arena, EntryList *list, size_t capacity) {
    return capacity == 0 ||
           keep_last_of_each_name(arena->allocator, (Entry *)list->items, &list->count, sizeof(Entry));
}

// Repeats are dropped, so that many rules do not make a long list of few patterns.
static bool add_texts(Arena *arena, TextList *list, TextList more) {
    const char **items = ARENA_ARRAY(arena, const char *, list->count + more.count);
    for (size_t i = 0; items && i < list->count + more.count; i++) {
        items[i] = i < list->count ? list->items[i] : more.items[i - list->count];
    }
    *list = items ? (TextList){items, texts_sort_unique(items, list->count + more.count)} : *list;
    return items != NULL;
}

static bool apply_rule(Arena *arena, SpriteOptions *options, Capacities *capacity, const Rule *rule) {
    Bits rest = rule->options_set;
    for (size_t row = 0; bits_take(&rest, &row);) {
        const Option *option = option_at(row);
        size_t offset = option_sprite_offset(option);
        void *field = (char *)&options->settings + offset;
        const void *value = (const char *)&rule->options.settings + offset;
        if (!bits_have(&rule->options_added, row)) {
            memcpy(field, value, option->size);
        } else if (!add_texts(arena, field, *(const TextList *)value)) {
            return false;
        }
    }
    options->slice = rule->sets_slice ? rule->options.slice : options->slice;
    options->content = rule->sets_content ? rule->options.content : options->content;
    options->outlines = rule->sets_outlines ? rule->options.outlines : options->outlines;
    if (rule->sets_regions) {
        options->settings.sheet.regions = rule->options.settings.sheet.regions;
        options->settings.sheet.region_count = rule->options.settings.sheet.region_count;
    }
    options->group = rule->sets_group ? rule->options.group : options->group;
    return add_entries(arena, &options->points, &capacity->points, &rule->options.points) &&
           add_entries(arena, &options->boxes, &capacity->boxes, &rule->options.boxes) &&
           add_entries(arena, &options->data, &capacity->data, &rule->options.data);
}

typedef struct RuleMatcher {
    Arena *arena;
    Sources *sources;
    const SpriteOptions *common;
    const Sources *files;   /**< If the sources are parts: those that they came from. */
    Capacities *capacities; /**< By source. */
    size_t *first_part;     /**< By file. Like the next, an index plus one. */
    size_t *next_part;      /**< By part: another of the same file. */
    NameList names, file_names;
} RuleMatcher;

// Sources share the common options until something touches them.
static SpriteOptions *own_options(const RuleMatcher *matcher, Source *source) {
    if (source->options == matcher->common) {
        source->options = arena_copy(matcher->arena, matcher->common, sizeof(SpriteOptions));
    }
    return (SpriteOptions *)source->options;
}

static bool apply_to_source(const RuleMatcher *matcher, size_t index, const Rule *rule) {
    SpriteOptions *own = own_options(matcher, &matcher->sources->items[index]);
    return own && apply_rule(matcher->arena, own, &matcher->capacities[index], rule);
}

static bool apply_to_matches(const RuleMatcher *matcher, const Rule *rule, const Pattern *pattern,
                             bool *used) {
    NameSearch search;
    bool done = name_search_start(&search, matcher->names, pattern->text, matcher->arena);
    for (size_t i = 0; done && name_search_next(&search, &i);) {
        done = apply_to_source(matcher, i, rule);
        used[pattern->number] = true;
    }
    return done;
}

// A rule that names a file is for all its parts.
static bool apply_by_file(const RuleMatcher *matcher, const Rule *rule, const Pattern *pattern) {
    NameSearch search;
    bool done = name_search_start(&search, matcher->file_names, pattern->text, matcher->arena);
    for (size_t i = 0; done && name_search_next(&search, &i);) {
        for (size_t part = matcher->first_part[i]; done && part; part = matcher->next_part[part - 1]) {
            done = apply_to_source(matcher, part - 1, rule);
        }
    }
    return done;
}

static bool start_from_file(Arena *arena, SpriteOptions *options, const inlay_logic *logic) {
    Entry *entries = ARENA_ARRAY(arena, Entry, logic->point_count + logic->box_count + 1);
    if (!options || !entries) {
        return false;
    }
    if (logic->pivot && options->settings.pivot.kind == PIVOT_UNSET) {
        options->settings.pivot = (Pivot){PIVOT_PIXELS, *logic->pivot};
    }
    options->slice = logic->slice;
    options->content = logic->content;
    options->points = (EntryList){entries, logic->point_count};
    for (size_t i = 0; i < logic->point_count; i++) {
        *entries++ = (Entry){logic->points[i].name, .numbers = {logic->points[i].x, logic->points[i].y}};
    }
    options->boxes = (EntryList){entries, logic->box_count};
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        *entries++ = (Entry){box->name, .numbers = {box->x, box->y, box->w, box->h}};
    }
    entries->json = logic->data;
    options->data = (EntryList){entries, logic->data != NULL};
    return true;
}

static bool start_parts(RuleMatcher *matcher) {
    matcher->first_part = ARENA_ARRAY(matcher->arena, size_t, matcher->files->count);
    matcher->next_part = ARENA_ARRAY(matcher->arena, size_t, matcher->sources->count);
    bool done = matcher->first_part && matcher->next_part;
    for (size_t i = 0; done && i < matcher->sources->count; i++) {
        Source *source = &matcher->sources->items[i];
        const inlay_logic *logic = &source->part->logic;
        size_t *first = &matcher->first_part[source->whole - matcher->files->items];
        matcher->next_part[i] = *first;
        *first = source->whole->parts_stand_alone ? 0 : i + 1;
        if (logic->pivot || logic->slice || logic->point_count || logic->box_count || logic->data) {
            done = start_from_file(matcher->arena, own_options(matcher, source), logic);
        }
    }
    return done;
}

bool index_names_for_rules(const RuleLists *lists, NameIndex *index, NameList *names) {
    for (size_t i = 0; i < lists->rule_count; i++) {
        name_index_expect(index, rule_at(lists, i)->patterns, rule_at(lists, i)->pattern_count);
    }
    return name_index_finish(index, names);
}

inlay_status assign_sprite_options(const inlay_options *options, Arena *arena, Sources *sources,
                                   const Sources *files, bool *used, inlay_log *log) {
    SpriteOptions *common = arena_copy(arena, &(SpriteOptions){options->settings.sprite}, sizeof *common);
    size_t ruled_count = options->lists.rule_count ? sources->count : 0;
    RuleMatcher matcher = {arena, sources, common, files, ARENA_ARRAY(arena, Capacities, ruled_count)};
    for (size_t i = 0; i < sources->count; i++) {
        sources->items[i].options = common;
    }
    bool done = common && matcher.capacities && (!files || start_parts(&matcher));
    NameIndex indices[] = {name_index_start(arena->allocator), name_index_start(arena->allocator)};
    matcher.names = NAME_LIST(sources->items, sources->count);
    done = done && index_names_for_rules(&options->lists, &indices[0], &matcher.names);
    if (done && files) {
        matcher.file_names = NAME_LIST(files->items, files->count);
        done = index_names_for_rules(&options->lists, &indices[1], &matcher.file_names);
    }
    for (size_t i = 0; done && i < options->lists.rule_count; i++) {
        const Rule *rule = rule_at(&options->lists, i);
        for (size_t j = 0; done && j < rule->pattern_count; j++) {
            done = apply_to_matches(&matcher, rule, &rule->patterns[j], used) &&
                   (!files || apply_by_file(&matcher, rule, &rule->patterns[j]));
        }
    }
    name_index_free(&indices[0]);
    name_index_free(&indices[1]);
    for (size_t i = 0; done && i < ruled_count; i++) {
        SpriteOptions *own = (SpriteOptions *)sources->items[i].options;
        Capacities capacity = matcher.capacities[i];
        done = drop_replaced(arena, &own->points, capacity.points) &&
               drop_replaced(arena, &own->boxes, capacity.boxes) &&
               drop_replaced(arena, &own->data, capacity.data);
    }
    return done ? INLAY_OK : log_no_memory(log);
}
