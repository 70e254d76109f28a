#include "project/sprite_options.h"
#include "base/containers.h"
#include "base/text.h"

#include <string.h>

/** For a source's lists: how many entries each has room for, or 0 while it is a rule's or a file's own. */
typedef struct Room {
    size_t points, boxes, data;
} Room;

// Repeated names stay until drop_replaced, so that the cost does not grow with the rules before.
static bool add_entries(Arena *arena, EntryList *list, size_t *room, const EntryList *later) {
    if (!later->is_set) {
        return true;
    }
    if (later->replaces || list->count == 0 || !list->items[0].name) {
        *list = *later;
        *room = 0;
        return true;
    }
    if (list->count + later->count > *room) {
        *room = list->count + max_size(list->count, later->count);
        Entry *grown = ARENA_ARRAY(arena, Entry, *room);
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
static bool drop_replaced(EntryList *list, size_t room) {
    TextMap places = {0};
    if (room == 0 || !text_map_reserve(&places, list->count)) {
        return room == 0;
    }
    Entry *entries = (Entry *)list->items;
    for (size_t i = 0; i < list->count; i++) {
        entries[text_map_add(&places, entries[i].name, places.count)] = entries[i];
    }
    list->count = places.count;
    text_map_free(&places);
    return true;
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

static bool apply_rule(Arena *arena, SpriteOptions *traits, Room *room, const Rule *rule) {
    Bits rest = rule->options_set;
    for (size_t row = 0; bits_take(&rest, &row);) {
        const Option *option = option_at(row);
        size_t offset = option_sprite_offset(option);
        void *field = (char *)&traits->settings + offset;
        const void *value = (const char *)&rule->traits.settings + offset;
        if (!bits_have(&rule->options_added, row)) {
            memcpy(field, value, option->size);
        } else if (!add_texts(arena, field, *(const TextList *)value)) {
            return false;
        }
    }
    traits->slice = rule->sets_slice ? rule->traits.slice : traits->slice;
    traits->content = rule->sets_content ? rule->traits.content : traits->content;
    traits->outlines = rule->sets_outlines ? rule->traits.outlines : traits->outlines;
    if (rule->sets_regions) {
        traits->settings.sheet.regions = rule->traits.settings.sheet.regions;
        traits->settings.sheet.region_count = rule->traits.settings.sheet.region_count;
    }
    traits->group = rule->sets_group ? rule->traits.group : traits->group;
    return add_entries(arena, &traits->points, &room->points, &rule->traits.points) &&
           add_entries(arena, &traits->boxes, &room->boxes, &rule->traits.boxes) &&
           add_entries(arena, &traits->data, &room->data, &rule->traits.data);
}

typedef struct Assigning {
    Arena *arena;
    Sources *sources;
    const SpriteOptions *common;
    const Sources *files; /**< If the sources are parts: those that they came from. */
    Room *rooms;          /**< By source. */
    size_t *first_part;   /**< By file. Like the next, an index plus one. */
    size_t *next_part;    /**< By part: another of the same file. */
    NameList names, file_names;
} Assigning;

// Sources share the common traits until something touches them.
static SpriteOptions *own_traits(const Assigning *assigning, Source *source) {
    if (source->traits == assigning->common) {
        source->traits = arena_copy(assigning->arena, assigning->common, sizeof(SpriteOptions));
    }
    return (SpriteOptions *)source->traits;
}

static bool apply_to_source(const Assigning *assigning, size_t index, const Rule *rule) {
    SpriteOptions *own = own_traits(assigning, &assigning->sources->items[index]);
    return own && apply_rule(assigning->arena, own, &assigning->rooms[index], rule);
}

static bool apply_to_matches(const Assigning *assigning, const Rule *rule, const Pattern *pattern,
                             bool *used) {
    NameSearch search;
    bool done = name_search_start(&search, assigning->names, pattern->text, assigning->arena);
    for (size_t i = 0; done && name_search_next(&search, &i);) {
        done = apply_to_source(assigning, i, rule);
        used[pattern->number] = true;
    }
    return done;
}

// A rule that names a file is for all its parts.
static bool apply_by_file(const Assigning *assigning, const Rule *rule, const Pattern *pattern) {
    NameSearch search;
    bool done = name_search_start(&search, assigning->file_names, pattern->text, assigning->arena);
    for (size_t i = 0; done && name_search_next(&search, &i);) {
        for (size_t part = assigning->first_part[i]; done && part; part = assigning->next_part[part - 1]) {
            done = apply_to_source(assigning, part - 1, rule);
        }
    }
    return done;
}

static bool start_from_file(Arena *arena, SpriteOptions *traits, const inlay_logic *logic) {
    Entry *entries = ARENA_ARRAY(arena, Entry, logic->point_count + logic->box_count + 1);
    if (!traits || !entries) {
        return false;
    }
    if (logic->pivot && traits->settings.pivot.kind == PIVOT_UNSET) {
        traits->settings.pivot = (Pivot){PIVOT_PIXELS, *logic->pivot};
    }
    traits->slice = logic->slice;
    traits->content = logic->content;
    traits->points = (EntryList){entries, logic->point_count};
    for (size_t i = 0; i < logic->point_count; i++) {
        *entries++ = (Entry){logic->points[i].name, .numbers = {logic->points[i].x, logic->points[i].y}};
    }
    traits->boxes = (EntryList){entries, logic->box_count};
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        *entries++ = (Entry){box->name, .numbers = {box->x, box->y, box->w, box->h}};
    }
    entries->json = logic->data;
    traits->data = (EntryList){entries, logic->data != NULL};
    return true;
}

static bool start_parts(Assigning *assigning) {
    assigning->first_part = ARENA_ARRAY(assigning->arena, size_t, assigning->files->count);
    assigning->next_part = ARENA_ARRAY(assigning->arena, size_t, assigning->sources->count);
    bool done = assigning->first_part && assigning->next_part;
    for (size_t i = 0; done && i < assigning->sources->count; i++) {
        Source *source = &assigning->sources->items[i];
        const inlay_logic *logic = &source->part->logic;
        size_t *first = &assigning->first_part[source->whole - assigning->files->items];
        assigning->next_part[i] = *first;
        *first = source->whole->parts_stand_alone ? 0 : i + 1;
        if (logic->pivot || logic->slice || logic->point_count || logic->box_count || logic->data) {
            done = start_from_file(assigning->arena, own_traits(assigning, source), logic);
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
    Assigning assigning = {arena, sources, common, files, ARENA_ARRAY(arena, Room, ruled_count)};
    for (size_t i = 0; i < sources->count; i++) {
        sources->items[i].traits = common;
    }
    bool done = common && assigning.rooms && (!files || start_parts(&assigning));
    NameIndex indices[2] = {0};
    assigning.names = NAME_LIST(sources->items, sources->count);
    done = done && index_names_for_rules(&options->lists, &indices[0], &assigning.names);
    if (done && files) {
        assigning.file_names = NAME_LIST(files->items, files->count);
        done = index_names_for_rules(&options->lists, &indices[1], &assigning.file_names);
    }
    for (size_t i = 0; done && i < options->lists.rule_count; i++) {
        const Rule *rule = rule_at(&options->lists, i);
        for (size_t j = 0; done && j < rule->pattern_count; j++) {
            done = apply_to_matches(&assigning, rule, &rule->patterns[j], used) &&
                   (!files || apply_by_file(&assigning, rule, &rule->patterns[j]));
        }
    }
    name_index_free(&indices[0]);
    name_index_free(&indices[1]);
    for (size_t i = 0; done && i < ruled_count; i++) {
        SpriteOptions *traits = (SpriteOptions *)sources->items[i].traits;
        Room room = assigning.rooms[i];
        done = drop_replaced(&traits->points, room.points) && drop_replaced(&traits->boxes, room.boxes) &&
               drop_replaced(&traits->data, room.data);
    }
    return done ? INLAY_OK : log_no_memory(log);
}
