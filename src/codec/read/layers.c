#include "codec/read/layers.h"

#include "base/glob.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"

enum { LONGEST_NAME = 255 };

char *tidy_name(Arena *arena, Bytes text) {
    size_t length = min_size(text.size, LONGEST_NAME);
    while (length < text.size && length > 0 && (text.data[length] & 0xC0) == 0x80) {
        length--;
    }
    char *name = arena_substring(arena, length ? (const char *)text.data : "", length);
    if (!name || !name[strspn(name, ".")]) {
        return name ? arena_text(arena, "_") : NULL;
    }
    for (char *at = name; *at; at++) {
        if (*at == '/' || *at == '\\' || (uint8_t)*at < ' ') {
            *at = '_';
        }
    }
    return utf8_is_valid(name) ? name : utf8_repair(arena, name);
}

const char *unique_name(Arena *arena, TextMap *taken, const char *name) {
    const char *tried = name;
    // Many alike skip ahead, so that they do not take quadratic time.
    for (size_t number = 2; tried && text_map_find(taken, tried) != TEXT_MAP_MISSING; number++) {
        number = number > 16 ? max_size(number, taken->count) : number;
        tried = arena_printf(arena, "%s~%zu", name, number);
    }
    return tried && text_map_add(taken, tried, 0) != TEXT_MAP_MISSING ? tried : NULL;
}

static bool matches(const char *pattern, const char *name) {
    return text_equal(pattern, name) || glob_match(pattern, name, strlen(name));
}

bool matches_any(TextList patterns, const char *name) {
    for (size_t i = 0; i < patterns.count; i++) {
        if (matches(patterns.items[i], name)) {
            return true;
        }
    }
    return false;
}

inlay_status check_layer_limits(Reader *reader, size_t count, size_t depth) {
    if (count > LIMIT_LAYERS || depth > LIMIT_LAYER_DEPTH) {
        reader_explain(reader, "it is past the limit of %d layers, in groups up to %d deep; merge some",
                       LIMIT_LAYERS, LIMIT_LAYER_DEPTH);
        return INLAY_BAD_INPUT;
    }
    return INLAY_OK;
}

typedef enum Match { MATCH_NONE, MATCH_BY_WILDCARD, MATCH_EXACTLY } Match;

// A pattern with a slash is for the layer's path, and one without is for its name at any depth.
static Match match_path(const char *pattern, const char *path) {
    const char *text = strchr(pattern, '/') ? path : path_name(path);
    pattern += *pattern == '/';
    return text_equal(pattern, text) ? MATCH_EXACTLY
           : matches(pattern, text)  ? MATCH_BY_WILDCARD
                                     : MATCH_NONE;
}

bool inventory_has_match(const Inventory *inventory, NameKind kind, const char *pattern) {
    for (size_t i = 0; inventory && i < inventory->names[kind].count; i++) {
        const char *name = inventory->names[kind].items[i];
        if (kind == NAMES_OF_LAYERS ? match_path(pattern, name) != MATCH_NONE : matches(pattern, name)) {
            return true;
        }
    }
    return false;
}

static Match match_layer(TextList patterns, const Layer *layer) {
    Match best = MATCH_NONE;
    for (size_t i = 0; i < patterns.count && best != MATCH_EXACTLY; i++) {
        Match match = match_path(patterns.items[i], layer->path);
        best = match ? match : best;
    }
    return best;
}

/** What a layer passes on to those inside it. */
typedef struct Standing {
    bool is_seen;  /**< In the file as it was saved. */
    bool is_shown; /**< Visible, or asked for. */
    bool is_wanted, is_excluded;
    int view;
} Standing;

static Standing judge(const Selection *selection, const Layer *layer, Standing outer) {
    Match wanted = match_layer(selection->layers, layer);
    bool is_named = wanted == MATCH_EXACTLY || match_layer(selection->split_layers, layer) == MATCH_EXACTLY;
    return (Standing){
        .is_seen = outer.is_seen && layer->is_visible && !layer->is_reference,
        .is_shown = is_named || selection->hidden_layers || (outer.is_shown && layer->is_visible),
        .is_wanted = outer.is_wanted || wanted,
        .is_excluded =
            outer.is_excluded || layer->is_reference || match_layer(selection->exclude_layers, layer),
        .view = outer.view,
    };
}

static bool place_layer(const Selection *selection, Stack *stack, int index, Standing *standings,
                        Arena *arena, TextMap *names) {
    Layer *layer = &stack->layers[index];
    bool is_inner = layer->parent != NO_LAYER;
    layer->path =
        is_inner ? arena_printf(arena, "%s/%s", stack->layers[layer->parent].path, layer->name) : layer->name;
    if (!layer->path) {
        return false;
    }
    Standing outer =
        is_inner ? standings[layer->parent] : (Standing){true, true, selection->layers.count == 0};
    if (layer->base != NO_LAYER) { // it goes where its base goes
        outer = standings[layer->base];
    }
    Standing own = judge(selection, layer, outer);
    if (layer->base == NO_LAYER && match_layer(selection->split_layers, layer)) {
        own.view = stack->view_count++;
        if (!(stack->view_names[own.view] =
                  unique_name(arena, names, arena_printf(arena, "/%s", layer->path)))) {
            return false;
        }
    }
    standings[index] = own;
    layer->view = own.is_shown && own.is_wanted && !own.is_excluded ? own.view : NO_VIEW;
    stack->is_as_saved &= layer->is_group || layer->view == (own.is_seen ? 0 : NO_VIEW);
    return true;
}

bool list_in_inventory(Reader *reader, NameKind kind, const char *const *first, size_t count, size_t stride) {
    Inventory **inventory = &reader->decoded->inventory;
    *inventory = *inventory ? *inventory : ARENA_ARRAY(reader->arena, Inventory, 1);
    const char **names = *inventory ? ARENA_ARRAY(reader->arena, const char *, count) : NULL;
    for (size_t i = 0; names && i < count; i++) {
        names[i] = arena_text(reader->arena, *(const char *const *)((const char *)first + i * stride));
        names = names[i] ? names : NULL;
    }
    if (names) {
        (*inventory)->names[kind] = (TextList){names, count};
    }
    return names != NULL;
}

inlay_status stack_choose(Reader *reader, Stack *stack, Arena *arena) {
    Standing *standings = ARENA_ARRAY(arena, Standing, (size_t)stack->count);
    stack->view_names = ARENA_ARRAY(arena, const char *, (size_t)stack->count + 1);
    if (!standings || !stack->view_names) {
        return reader_no_memory(reader);
    }
    stack->view_names[0] = "";
    stack->view_count = 1;
    stack->is_as_saved = true;
    TextMap names = {0};
    bool done = true;
    for (int i = 0; i < stack->count && done; i++) {
        done = place_layer(&reader->request->selection, stack, i, standings, arena, &names);
    }
    text_map_free(&names);
    done = done && LIST_IN_INVENTORY(reader, NAMES_OF_LAYERS, stack->layers, (size_t)stack->count, path);
    return done ? INLAY_OK : reader_no_memory(reader);
}
