#include "codec/read/layers.h"
#include "base/glob.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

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
        return READER_REFUSE(reader, "it is past the limit of %d layers, in groups up to %d deep; merge some",
                             LIMIT_LAYERS, LIMIT_LAYER_DEPTH);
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
typedef struct Visibility {
    bool is_seen;  /**< In the file as it was saved. */
    bool is_shown; /**< Visible, or asked for. */
    bool is_wanted, is_excluded;
    int view;
} Visibility;

static Visibility find_visibility(const Selection *selection, const Layer *layer, Visibility outer) {
    Match wanted = match_layer(selection->layers, layer);
    bool is_named = wanted == MATCH_EXACTLY || match_layer(selection->split_layers, layer) == MATCH_EXACTLY;
    return (Visibility){
        .is_seen = outer.is_seen && layer->is_visible && !layer->is_reference,
        .is_shown = is_named || selection->hidden_layers || (outer.is_shown && layer->is_visible),
        .is_wanted = outer.is_wanted || wanted,
        .is_excluded =
            outer.is_excluded || layer->is_reference || match_layer(selection->exclude_layers, layer),
        .view = outer.view,
    };
}

static bool place_layer(const Selection *selection, Stack *stack, int index, Visibility *visibilities,
                        Arena *arena, TextMap *names) {
    Layer *layer = &stack->layers[index];
    bool is_inner = layer->parent != NO_LAYER;
    layer->path =
        is_inner ? arena_printf(arena, "%s/%s", stack->layers[layer->parent].path, layer->name) : layer->name;
    if (!layer->path) {
        return false;
    }
    Visibility outer =
        is_inner ? visibilities[layer->parent] : (Visibility){true, true, selection->layers.count == 0};
    if (layer->base != NO_LAYER) { // it goes where its base goes
        outer = visibilities[layer->base];
    }
    Visibility own = find_visibility(selection, layer, outer);
    if (layer->base == NO_LAYER && match_layer(selection->split_layers, layer)) {
        own.view = stack->view_count++;
        if (!(stack->view_names[own.view] =
                  unique_name(arena, names, arena_printf(arena, "/%s", layer->path)))) {
            return false;
        }
    }
    visibilities[index] = own;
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
    Visibility *visibilities = ARENA_ARRAY(arena, Visibility, (size_t)stack->count);
    stack->view_names = ARENA_ARRAY(arena, const char *, (size_t)stack->count + 1);
    if (!visibilities || !stack->view_names) {
        return reader_no_memory(reader);
    }
    stack->view_names[0] = "";
    stack->view_count = 1;
    stack->is_as_saved = true;
    TextMap names = {arena->allocator};
    bool done = true;
    for (int i = 0; i < stack->count && done; i++) {
        done = place_layer(&reader->request->selection, stack, i, visibilities, arena, &names);
    }
    text_map_free(&names);
    done = done && LIST_IN_INVENTORY(reader, NAMES_OF_LAYERS, stack->layers, (size_t)stack->count, path);
    return done ? INLAY_OK : reader_no_memory(reader);
}

// Drawing a scene, on no more of the canvas than its cels cover.

/** Layers may pile this deep, on average, before they count against the limit on a file's pixels. */
enum { FREE_DEPTH = 16 };

/** A cel or an isolated group, in the order of drawing. */
typedef struct Item {
    int surface; /**< The isolated group that it is drawn on, or NO_LAYER. */
    int order, lift;
    int layer;
    const Cel *cel;
} Item;

typedef struct Painting {
    const Allocator *allocator;
    Reader *reader;
    const Scene *scene;
    const Layer *layers;
    inlay_rect box;
    Item *items;
    size_t count;
    bool needs_only_alpha; /**< Of a group that is drawn a second time for its colours. */
} Painting;

static bool shows(const Scene *scene, const Cel *cel) {
    const Layer *layer = &scene->stack->layers[cel->layer];
    return layer->view == scene->view &&
           (layer->unsupported || rect_area(rect_overlap(cel->area, scene->window)));
}

static inlay_rect covered_box(const Scene *scene, uint64_t *cel_pixels) {
    inlay_rect box = {0};
    for (size_t i = 0; i < scene->cel_count; i++) {
        if (shows(scene, &scene->cels[i])) {
            box = rect_around(box, rect_overlap(scene->cels[i].area, scene->window));
            *cel_pixels += rect_area(scene->cels[i].area) + FREE_DEPTH;
        }
    }
    return box;
}

uint64_t scene_cost(const Scene *scene) {
    uint64_t cel_pixels = 0;
    uint64_t area = rect_area(covered_box(scene, &cel_pixels));
    return area > cel_pixels / FREE_DEPTH ? area : cel_pixels / FREE_DEPTH;
}

static Item item_for(const Painting *painting, int layer, const Cel *cel) {
    int surface = painting->layers[layer].parent;
    while (surface != NO_LAYER && !painting->layers[surface].is_isolated) {
        surface = painting->layers[surface].parent;
    }
    int lift = cel ? cel->lift : 0;
    return (Item){surface, painting->layers[layer].order + lift, lift, layer, cel};
}

static inlay_status add_cel(Painting *painting, const Cel *cel, bool *is_listed) {
    painting->items[painting->count++] = item_for(painting, cel->layer, cel);
    for (int at = cel->layer; at != NO_LAYER && !is_listed[at]; at = painting->layers[at].parent) {
        const Layer *layer = &painting->layers[at];
        is_listed[at] = true;
        if (layer->unsupported) {
            return READER_REFUSE(
                painting->reader,
                "the layer \"%s\" has %s, which cannot be drawn apart from the merged picture; "
                "rasterise or merge it, or leave it out with --exclude-layers",
                layer->name, layer->unsupported);
        }
        if (layer->is_isolated) {
            painting->items[painting->count++] = item_for(painting, at, NULL);
        }
    }
    return INLAY_OK;
}

static int compare_items(const void *first, const void *second) {
    const Item *a = first;
    const Item *b = second;
    return a->surface != b->surface ? a->surface - b->surface
           : a->order != b->order   ? a->order - b->order
                                    : a->lift - b->lift;
}

static inlay_status list_items(Painting *painting) {
    const Scene *scene = painting->scene;
    size_t layer_count = (size_t)scene->stack->count;
    bool *is_listed = memory_zeroed(painting->allocator, layer_count + 1, sizeof(bool));
    painting->items = memory_zeroed(painting->allocator, scene->cel_count + layer_count + 1, sizeof(Item));
    inlay_status status = is_listed && painting->items ? INLAY_OK : reader_no_memory(painting->reader);
    for (size_t i = 0; i < scene->cel_count && !status; i++) {
        status = shows(scene, &scene->cels[i]) ? add_cel(painting, &scene->cels[i], is_listed) : INLAY_OK;
    }
    if (!status) {
        qsort(painting->items, painting->count, sizeof(Item), compare_items);
    }
    memory_free(painting->allocator, is_listed);
    return status;
}

static void blend_area(const Painting *painting, Pixel *target, const Pixel *pixels, inlay_rect area,
                       Blend blend) {
    inlay_rect shared = rect_overlap(area, painting->box);
    for (int y = shared.y; y < shared.y + shared.h; y++) {
        blend_row(target + rect_index(painting->box, shared.x, y), pixels + rect_index(area, shared.x, y),
                  (size_t)shared.w, blend);
    }
}

static inlay_status draw_surface(const Painting *painting, int surface, Pixel *target);

// Gives a group that was drawn alone the colours that make, laid over `backdrop`, what its blend modes would.
static inlay_status blend_with_backdrop(const Painting *painting, int group, const Pixel *backdrop,
                                        Pixel *pixels) {
    size_t area = rect_area(painting->box);
    Pixel *whole = memory_alloc(painting->allocator, (area + 1) * sizeof(Pixel));
    if (!whole) {
        return reader_no_memory(painting->reader);
    }
    inlay_status status = draw_surface(painting, group, memcpy(whole, backdrop, area * sizeof(Pixel)));
    for (size_t i = 0; i < area && !status; i++) {
        pixels[i] = blend_remove_backdrop(whole[i], backdrop[i], (int)pixel_alpha(pixels[i]));
    }
    memory_free(painting->allocator, whole);
    return status;
}

// `backdrop` is NULL unless a group is to blend with it.
static inlay_status draw_item(const Painting *painting, const Item *item, const Pixel *backdrop,
                              Pixel *target, Blend blend) {
    const Scene *scene = painting->scene;
    inlay_rect area = item->cel ? item->cel->area : painting->box;
    Pixel *own = item->cel ? NULL : memory_zeroed(painting->allocator, rect_area(area) + 1, sizeof(Pixel));
    Pixel *pixels = own;
    bool blends_through =
        backdrop && painting->layers[item->layer].sees_backdrop && !painting->needs_only_alpha;
    Painting inner = *painting;
    inner.needs_only_alpha |= blends_through;
    inlay_status status = item->cel ? scene->load(painting->reader, scene, item->cel, &pixels)
                          : own     ? draw_surface(&inner, item->layer, own)
                                    : reader_no_memory(painting->reader);
    if (!status && blends_through) {
        status = blend_with_backdrop(painting, item->layer, backdrop, pixels);
    }
    if (!status && scene->mask) {
        status = scene->mask(painting->reader, scene, item->layer, pixels, area);
    }
    if (!status) {
        blend.opacity = byte_product(blend.opacity, item->cel ? item->cel->opacity : 255);
        blend_area(painting, target, pixels, area, blend);
    }
    memory_free(painting->allocator, own);
    return status;
}

// The layers that are clipped to a base change its colours, and it keeps its alpha.
static inlay_status draw_clipped(const Painting *painting, const Item *base, size_t clipped_count,
                                 Pixel *target) {
    size_t area = rect_area(painting->box);
    Pixel *shape = memory_zeroed(painting->allocator, 2 * area + 1, sizeof(Pixel));
    if (!shape) {
        return reader_no_memory(painting->reader);
    }
    const Pixel alpha = pixel_make(0, 0, 0, 255);
    Pixel *colors = shape + area;
    inlay_status status = draw_item(painting, base, target, shape, (Blend){BLEND_NORMAL, 255});
    for (size_t i = 0; i < area; i++) {
        colors[i] = shape[i] | alpha;
    }
    for (size_t i = 1; i <= clipped_count && !status; i++) {
        status = draw_item(painting, &base[i], NULL, colors, painting->layers[base[i].layer].blend);
    }
    for (size_t i = 0; i < area; i++) {
        colors[i] &= shape[i] | ~alpha;
    }
    blend_area(painting, target, colors, painting->box, painting->layers[base->layer].blend);
    memory_free(painting->allocator, shape);
    return status;
}

static inlay_status draw_surface(const Painting *painting, int surface, Pixel *target) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < painting->count && !status; i++) {
        const Item *item = &painting->items[i];
        const Layer *layer = &painting->layers[item->layer];
        if (item->surface != surface || layer->base != NO_LAYER) {
            continue;
        }
        size_t clipped = 0;
        while (i + clipped + 1 < painting->count &&
               painting->layers[item[clipped + 1].layer].base == item->layer) {
            clipped++;
        }
        status = clipped ? draw_clipped(painting, item, clipped, target)
                         : draw_item(painting, item, target, target, layer->blend);
    }
    return status;
}

inlay_status scene_draw(Reader *reader, const Scene *scene, int threshold, TrimmedImage *trimmed) {
    uint64_t cel_pixels = 0;
    inlay_rect window = scene->window;
    inlay_rect box = threshold < 0 ? window : covered_box(scene, &cel_pixels);
    box = rect_area(box) ? box : (inlay_rect){window.x, window.y, 1, 1};
    Pixel *screen = scratch_reserve(&reader->decoder->screen, rect_area(box) * sizeof(Pixel));
    if (!screen) {
        return reader_no_memory(reader);
    }
    memset(screen, 0, rect_area(box) * sizeof(Pixel));
    Painting painting = {reader->decoder->allocator, reader, scene, scene->stack->layers, box};
    inlay_status status = list_items(&painting);
    status = status ? status : draw_surface(&painting, NO_LAYER, screen);
    memory_free(painting.allocator, painting.items);
    TrimmedImage drawn = {{window.w, window.h}, box.x - window.x, box.y - window.y, {screen, box.w, box.h}};
    if (!status && !image_trim_further(reader->decoder->cpu, drawn, threshold, reader->arena, trimmed)) {
        return reader_no_memory(reader);
    }
    return status;
}
