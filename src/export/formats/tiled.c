// A tileset for the Tiled map editor: a grid where Tiled would find every tile by its id, and otherwise a
// collection of sub-rectangles. An existing file is changed in place, so that what was added in Tiled stays.
#include "base/containers.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "export/formats/built_in.h"
#include "export/previous_output.h"
#include "export/xml_tree.h"

#include <math.h>
#include <stdlib.h>

/** A property of a tile that lists the parts which came from its sprite. All else is the user's. */
#define RECORD "written_by_inlay"

typedef struct TileEdit {
    XmlTree *tree;
    XmlNode *tile;
    const char *previous; /**< The record as it was, such as "data;animation;1=hand;" with objects by id. */
    Buffer record;
    XmlNode *last_claimed;
    long last_object_id, object_count;
} TileEdit;

static XmlNode *find_property(const XmlNode *tile, const char *name) {
    XmlNode *properties = xml_child(tile, "properties");
    XmlNode *property = xml_first(properties);
    while (property && !text_equal(xml_get(property, "name"), name)) {
        property = property->next;
    }
    return property;
}

// Tiled saves a value of several lines as the element's text.
static const char *value_of(const XmlNode *property) {
    return property && property->text ? property->text : xml_get(property, "value");
}

// NULL removes it.
static void set_property(const TileEdit *edit, const char *name, const char *value) {
    XmlNode *properties = xml_need_child(edit->tree, edit->tile, "properties");
    XmlNode *property = find_property(edit->tile, name);
    if (!value) {
        xml_remove(properties, property);
    } else if (!property || !text_equal(value_of(property), value)) {
        property = property ? property : xml_append(properties, xml_new(edit->tree, "property"));
        *property = (XmlNode){property->name, .next = property->next};
        xml_set(edit->tree, property, "name", name);
        xml_set(edit->tree, property, "value", value);
    }
}

// The sprite's name as the tile has it, or "".
static const char *tile_name(const XmlNode *tile) {
    return value_of(find_property(tile, "name"));
}

static bool record_has(const char *record, const char *part) {
    for (const char *at = strstr(record, part); at; at = strstr(at + 1, part)) {
        if ((at == record || at[-1] == ';') && at[strlen(part)] == ';') {
            return true;
        }
    }
    return false;
}

static const char *object_part(const TileEdit *edit, const XmlNode *object) {
    const char *part =
        arena_printf(edit->tree->arena, "%s=%s", xml_get(object, "id"), xml_get(object, "name"));
    edit->tree->failed |= !part;
    return part ? part : "=";
}

static long id_of(const XmlNode *object) {
    return (long)min_size(strtoul(xml_get(object, "id"), NULL, 10), INT32_MAX / 2);
}

// It was written before, and has not been brought up to date.
static bool is_outdated(TileEdit *edit, const XmlNode *object) {
    const char *part = object_part(edit, object);
    return record_has(edit->previous, part) && !record_has(buffer_string(&edit->record), part);
}

// An object that was written before keeps its id, class and properties. On a tile with no record it is known
// by having the name and the id that a new tile would give it.
static XmlNode *claim_object(TileEdit *edit, const char *name, double x, double y) {
    XmlTree *tree = edit->tree;
    XmlNode *group = xml_child(edit->tile, "objectgroup");
    if (!group) {
        group = xml_need_child(tree, edit->tile, "objectgroup");
        xml_set(tree, group, "draworder", "index");
    }
    edit->object_count++;
    bool follows = edit->last_claimed && text_equal(xml_get(edit->last_claimed, "name"), name);
    XmlNode *object = follows ? edit->last_claimed->next : group->first;
    while (object && !(xml_is(object, "object") && text_equal(xml_get(object, "name"), name) &&
                       (*edit->previous ? is_outdated(edit, object) : id_of(object) == edit->object_count))) {
        object = object->next;
    }
    if (!object) {
        object = xml_append(group, xml_new(tree, "object"));
        xml_set_number(tree, object, "id", (double)++edit->last_object_id);
        xml_set(tree, object, "name", name);
    }
    xml_set_number(tree, object, "x", x);
    xml_set_number(tree, object, "y", y);
    buffer_format(&edit->record, "%s;", object_part(edit, object));
    edit->last_claimed = object;
    return object;
}

// `shape` is NULL for a rectangle.
static XmlNode *set_shape(XmlTree *tree, XmlNode *object, const char *shape) {
    static const char *const shapes[] = {"point", "polygon", "polyline", "ellipse"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        xml_remove(object, shape && text_equal(shape, shapes[i]) ? NULL : xml_child(object, shapes[i]));
    }
    if (!shape) {
        return object;
    }
    xml_unset(object, "width");
    xml_unset(object, "height");
    return xml_need_child(tree, object, shape);
}

// What Tiled's collision editor shows.
static void update_objects(TileEdit *edit, const inlay_logic *logic) {
    XmlTree *tree = edit->tree;
    XmlNode *group = xml_child(edit->tile, "objectgroup");
    XML_EACH (object, group) {
        edit->last_object_id = id_of(object) > edit->last_object_id ? id_of(object) : edit->last_object_id;
    }
    for (size_t i = 0; i < logic->point_count; i++) {
        const inlay_point *point = &logic->points[i];
        set_shape(tree, claim_object(edit, point->name, point->x, point->y), "point");
    }
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        XmlNode *object = set_shape(tree, claim_object(edit, box->name, box->x, box->y), NULL);
        xml_set_number(tree, object, "width", box->w);
        xml_set_number(tree, object, "height", box->h);
    }
    for (size_t i = 0; i < logic->outline_count; i++) {
        Buffer points = {tree->arena->allocator};
        for (size_t j = 0; j < logic->outlines[i].vertex_count; j++) {
            inlay_vector at = logic->outlines[i].vertices[j];
            buffer_format(&points, "%s%g,%g", j ? " " : "", at.x, at.y);
        }
        xml_set(tree, set_shape(tree, claim_object(edit, "outline", 0, 0), "polygon"), "points",
                buffer_move_text(&points, tree->arena));
    }
    group = xml_child(edit->tile, "objectgroup");
    XML_EACH (object, group) {
        if (is_outdated(edit, object)) {
            xml_remove(group, object);
        }
    }
    xml_remove(edit->tile, group && !group->first ? group : NULL);
}

static bool is_same_animation(const XmlNode *a, const XmlNode *b) {
    for (a = a->first, b = b->first; a && b; a = a->next, b = b->next) {
        if (!text_equal(xml_get(a, "tileid"), xml_get(b, "tileid")) ||
            !text_equal(xml_get(a, "duration"), xml_get(b, "duration"))) {
            return false;
        }
    }
    return !a && !b;
}

static void warn_of_users_part(const Export *export, const inlay_frame *frame, const char *part) {
    log_warning(export->log, (Place){.sprite = frame->name},
                "the tile \"%s\" has %s that was set in Tiled, which stays in place of the sprite's. To use "
                "the sprite's, remove it in Tiled",
                frame->name, part);
}

static void update_animation(TileEdit *edit, const Export *export, const inlay_frame *frame,
                             const inlay_animation *animation) {
    XmlTree *tree = edit->tree;
    XmlNode *previous = xml_child(edit->tile, "animation");
    if (!animation) {
        xml_remove(edit->tile, record_has(edit->previous, "animation") ? previous : NULL);
        return;
    }
    XmlNode steps = {0};
    inlay_animation looped = *animation;
    looped.loop = true;
    for (size_t i = 0; i < animation_step_count(&looped); i++) {
        AnimationStep step = animation_step(&looped, i);
        XmlNode *node = xml_append(&steps, xml_new(tree, "frame"));
        xml_set_number(tree, node, "tileid", (double)export->atlas->tiles.ids[step.frame]);
        xml_set_number(tree, node, "duration", fmax(round(step.milliseconds), 1));
    }
    if (previous && !record_has(edit->previous, "animation") && !is_same_animation(previous, &steps)) {
        warn_of_users_part(export, frame, "an animation");
        return;
    }
    XmlNode *node = xml_need_child(tree, edit->tile, "animation");
    node->first = steps.first;
    node->last = steps.last;
    buffer_text(&edit->record, "animation;");
}

static void update_data(TileEdit *edit, const Export *export, const inlay_frame *frame) {
    const char *data = frame->logic->data;
    const XmlNode *previous = find_property(edit->tile, "data");
    if (!previous || record_has(edit->previous, "data") || (data && text_equal(value_of(previous), data))) {
        set_property(edit, "data", data);
        buffer_text(&edit->record, data ? "data;" : "");
    } else if (data) {
        warn_of_users_part(export, frame, "a property \"data\"");
    }
}

// Brings a tile's properties, objects and animation up to date. `animation` may be NULL.
static void update_tile(Export *export, XmlTree *tree, XmlNode *tile, const inlay_frame *frame,
                        const inlay_animation *animation) {
    TileEdit edit = {tree, tile, value_of(find_property(tile, RECORD)), {tree->arena->allocator}};
    set_property(&edit, "name", frame->name);
    update_data(&edit, export, frame);
    update_objects(&edit, frame->logic);
    update_animation(&edit, export, frame, animation);
    const char *record = buffer_move_text(&edit.record, tree->arena);
    tree->failed |= !record;
    set_property(&edit, RECORD, record && *record ? record : NULL);
}

// For a tile whose sprite is gone. False if nothing of the user's is left.
// The name stays, so that the user's parts find their sprite again.
static bool strip_tile(XmlTree *tree, XmlNode *tile) {
    const char *name = tile_name(tile);
    update_tile(NULL, tree, tile, &(inlay_frame){.name = *name ? name : NULL, .logic = &(inlay_logic){0}},
                NULL);
    XmlNode *properties = xml_child(tile, "properties");
    bool has_more = tile->attributes && tile->attributes->next;
    XML_EACH (child, tile) {
        has_more |= child != properties || (child->first && (!*name || child->first != child->last));
    }
    xml_remove(tile, properties && !properties->first ? properties : NULL);
    return has_more;
}

typedef struct Grid {
    inlay_size tile;
    int margin, spacing, columns, rows;
} Grid;

typedef struct Tileset {
    Export *export;
    const Atlas *atlas;
    const char *path;
    XmlTree tree; /**< The previous file, which is brought up to date. */
    XmlNode *root;
    bool is_grid;
    const inlay_animation **animations; /**< For each frame, the one that its tile plays, or NULL. */
} Tileset;

// As Tiled cuts the page. It ignores the counts in the file.
static Grid grid_of(const Atlas *atlas) {
    Grid grid = {.margin = atlas->settings->border + atlas->tiles.extrude,
                 .spacing = atlas->settings->padding + 2 * atlas->tiles.extrude};
    for (size_t i = 0; i < atlas->frame_count; i++) {
        grid.tile.w = max_int(grid.tile.w, atlas->frames[i].trim.w);
        grid.tile.h = max_int(grid.tile.h, atlas->frames[i].trim.h);
    }
    grid.columns = (atlas->pages[0].size.w - grid.margin + grid.spacing) / (grid.tile.w + grid.spacing);
    grid.rows = (atlas->pages[0].size.h - grid.margin + grid.spacing) / (grid.tile.h + grid.spacing);
    return grid;
}

static bool tiles_lie_on(const Atlas *atlas, const Grid *grid) {
    bool all = atlas->tiles.has_cells && atlas->page_count == 1 && grid->columns > 0;
    for (size_t i = 0; i < atlas->frame_count && all; i++) {
        int id = (int)atlas->tiles.ids[i];
        all = atlas->frames[i].x == grid->margin + id % grid->columns * (grid->tile.w + grid->spacing) &&
              atlas->frames[i].y == grid->margin + id / grid->columns * (grid->tile.h + grid->spacing);
    }
    return all;
}

// A new file's attributes come in the order that Tiled gives them.
static void update_image(XmlTree *tree, XmlNode *parent, const inlay_page *page) {
    XmlNode *image = xml_need_child(tree, parent, "image");
    xml_set(tree, image, "source", page->image);
    xml_set_number(tree, image, "width", page->size.w);
    xml_set_number(tree, image, "height", page->size.h);
}

// `frame` is NULL where the tile is a cell of the grid, or has no sprite.
static void update_rectangle(Tileset *tileset, XmlNode *tile, const inlay_frame *frame) {
    static const char *const keys[] = {"x", "y", "width", "height"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (frame) {
            const int values[] = {frame->x, frame->y, frame->trim.w, frame->trim.h};
            xml_set_number(&tileset->tree, tile, keys[i], values[i]);
        } else {
            xml_unset(tile, keys[i]);
        }
    }
    if (frame) {
        xml_need_child(&tileset->tree, tile, "properties");
        update_image(&tileset->tree, tile, &tileset->atlas->pages[frame->page]);
    } else {
        xml_remove(tile, xml_child(tile, "image"));
    }
}

static void keep_without_sprite(Tileset *tileset, XmlNode *tile) {
    update_rectangle(tileset, tile, NULL);
    if (strip_tile(&tileset->tree, tile)) {
        xml_append(tileset->root, tile);
    }
}

// Not plain ones: grass_1 and grass_2 are more often variants than frames.
static void assign_animations(const Tileset *tileset) {
    const Atlas *atlas = tileset->atlas;
    const char *ending = NULL;
    size_t ending_count = 0;
    for (size_t i = 0; i < atlas->animation_count; i++) {
        const inlay_animation *animation = &atlas->animations[i];
        const inlay_animation **played = &tileset->animations[animation->frames[0]];
        if (animation_is_plain(atlas, animation)) {
            continue;
        }
        if (*played) {
            log_warning(
                tileset->export->log, NOWHERE,
                "a tile plays one animation, so tiled leaves out \"%s\", which starts on the same tile "
                "as \"%s\"",
                animation->name, (*played)->name);
        } else {
            *played = animation;
            ending = !animation->loop && ending_count++ == 0 ? animation->name : ending;
        }
    }
    if (ending) {
        log_warning(tileset->export->log, NOWHERE,
                    "tiled cannot express an animation that ends, so \"%s\" loops%s", ending,
                    ending_count > 1 ? ", as do the others like it" : "");
    }
}

static void update_head(Tileset *tileset) {
    const Atlas *atlas = tileset->atlas;
    XmlTree *tree = &tileset->tree;
    XmlNode *root = tileset->root;
    Grid grid = grid_of(atlas);
    bool is_grid = tileset->is_grid = tiles_lie_on(atlas, &grid);
    if (!*xml_get(root, "tiledversion")) {
        xml_set(tree, root, "version", is_grid ? "1.8" : "1.9");
    }
    if (!*xml_get(root, "name")) {
        xml_set(tree, root, "name", atlas->name);
    }
    xml_set_number(tree, root, "tilewidth", grid.tile.w);
    xml_set_number(tree, root, "tileheight", grid.tile.h);
    const char *const keys[] = {"spacing", "margin"};
    const int gaps[] = {grid.spacing, grid.margin};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        // Tiled leaves out a gap of 0.
        if (!is_grid || (gaps[i] == 0 && *xml_get(root, "tiledversion"))) {
            xml_unset(root, keys[i]);
        } else {
            xml_set_number(tree, root, keys[i], gaps[i]);
        }
    }
    long columns = strtol(xml_get(root, "columns"), NULL, 10);
    if (is_grid && atlas->tiles.sheet_columns == grid.columns && columns > 0 && columns != grid.columns) {
        log_warning(tileset->export->log, IN_FILE(tileset->path),
                    "it had %ld columns, and the sheet has %d. If the sheet's width has changed, its cells "
                    "have new ids: restore the width, and add rows instead",
                    columns, grid.columns);
    }
    xml_set_number(tree, root, "tilecount", is_grid ? grid.columns * grid.rows : (double)atlas->frame_count);
    xml_set_number(tree, root, "columns", is_grid ? grid.columns : 0);
    if (is_grid) {
        update_image(tree, root, &atlas->pages[0]);
        return;
    }
    xml_remove(root, xml_child(root, "image"));
    if (!xml_child(root, "grid")) {
        XmlNode *node = xml_need_child(tree, root, "grid");
        xml_set(tree, node, "orientation", "orthogonal");
        xml_set(tree, node, "width", "1");
        xml_set(tree, node, "height", "1");
    }
    log_note(tileset->export->log, NOWHERE,
             "the tileset is made of sub-rectangles, which need Tiled 1.9 or later, because %s",
             atlas->tiles.has_cells ? "Tiled would see one more column in this page's border or spare width"
                                    : atlas->tiles.why_no_cells);
}

static size_t id_in(const XmlNode *node, const char *key) {
    return strtoul(xml_get(node, key), NULL, 10);
}

// Below `node`, in animations and Wang sets. `moves` has the new id plus one, or 0.
static void follow_moves(XmlTree *tree, XmlNode *node, const size_t *moves, size_t count) {
    const char *key = xml_is(node, "wangset") || xml_is(node, "wangcolor") ? "tile" : "tileid";
    size_t id = id_in(node, key);
    if (char_is_digit(*xml_get(node, key)) && id < count && moves[id]) {
        xml_set_number(tree, node, key, (double)moves[id] - 1);
    }
    XML_EACH (child, node) {
        follow_moves(tree, child, moves, count);
    }
}

// Where the tiles were numbered afresh, or two branches gave out one id, what the user added goes with the
// sprite's name. Any other tile takes an id past the last if its own is needed.
static bool renumber_tiles(Tileset *tileset) {
    TextList names = tileset->atlas->tiles.names;
    Arena *arena = &tileset->export->arena;
    size_t count = names.count;
    XML_EACH (tile, tileset->root) {
        count =
            xml_is(tile, "tile") ? max_size(count, min_size(id_in(tile, "id"), LIMIT_SPRITES) + 1) : count;
    }
    TextMap ids = {arena->allocator};
    size_t *moves = ARENA_ARRAY(arena, size_t, count);
    const XmlNode **tiles_by_id = ARENA_ARRAY(arena, const XmlNode *, count);
    if (!moves || !tiles_by_id || !text_map_reserve(&ids, names.count)) {
        return false;
    }
    for (size_t id = 0; id < names.count; id++) {
        text_map_add(&ids, names.items[id], id);
    }
    XML_EACH (tile, tileset->root) {
        size_t id = xml_is(tile, "tile") ? text_map_find(&ids, tile_name(tile)) : TEXT_MAP_MISSING;
        size_t previous = id_in(tile, "id");
        if (id != TEXT_MAP_MISSING && !tiles_by_id[id] && previous < count) {
            tiles_by_id[id] = tile;
            moves[previous] = moves[previous] == previous + 1 ? moves[previous] : id + 1;
            xml_set_number(&tileset->tree, tile, "id", (double)id);
        }
    }
    text_map_free(&ids);
    size_t spare = count;
    XML_EACH (tile, tileset->root) {
        size_t id = xml_is(tile, "tile") ? id_in(tile, "id") : count;
        if (id < count && tiles_by_id[id] && tiles_by_id[id] != tile) {
            xml_set_number(&tileset->tree, tile, "id", (double)spare++);
            moves[id] = moves[id] ? moves[id] : spare;
        }
    }
    follow_moves(&tileset->tree, tileset->root, moves, count);
    return true;
}

// Tiled reads in order: the image, then the tiles by id, then the Wang sets that refer to them.
static bool update_tiles(Tileset *tileset) {
    const Atlas *atlas = tileset->atlas;
    XmlTree *tree = &tileset->tree;
    XmlNode *root = tileset->root;
    size_t count = atlas->tiles.names.count;
    XmlNode **tiles = ARENA_ARRAY(tree->arena, XmlNode *, count);
    const inlay_frame **frames = ARENA_ARRAY(tree->arena, const inlay_frame *, count);
    if (!tiles || !frames) {
        return false;
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        frames[atlas->tiles.ids[i]] = &atlas->frames[i];
    }
    XmlNode last = {0};
    XmlNode *next = root->first;
    root->first = root->last = NULL;
    for (XmlNode *node = next; node; node = next) {
        next = node->next;
        size_t id = xml_is(node, "tile") ? id_in(node, "id") : count;
        if (id < count && !tiles[id]) {
            tiles[id] = node;
        } else {
            xml_append(xml_is(node, "tile") || xml_is(node, "wangsets") ? &last : root, node);
        }
    }
    for (size_t id = 0; id < count; id++) {
        if (frames[id]) {
            XmlNode *tile = xml_append(root, tiles[id] ? tiles[id] : xml_new(tree, "tile"));
            xml_set_number(tree, tile, "id", (double)id);
            update_rectangle(tileset, tile, tileset->is_grid ? NULL : frames[id]);
            update_tile(tileset->export, tree, tile, frames[id],
                        tileset->animations[frames[id] - atlas->frames]);
        } else if (tiles[id]) {
            keep_without_sprite(tileset, tiles[id]);
        }
    }
    for (XmlNode *node = last.first; node; node = next) {
        next = node->next;
        if (xml_is(node, "tile")) {
            keep_without_sprite(tileset, node);
        } else {
            xml_append(root, node);
        }
    }
    return true;
}

// A file that is no tileset is left to the rule on whose files may be replaced.
static void parse_previous(Tileset *tileset, Bytes file) {
    XmlTree *tree = &tileset->tree;
    int line = 0;
    const char *fault = file.size ? xml_tree_read(tree, file, &line) : NULL;
    if (fault && bytes_contain(file, "<tileset ") && !tileset->atlas->settings->force) {
        tileset->export->status =
            log_error(tileset->export->log, INLAY_BAD_INPUT, ((Place){tileset->path, .line = line}),
                      "%s, so what was added in Tiled cannot be kept. Repair the file, or delete it to "
                      "start afresh",
                      bytes_contain(file, "\n<<<<<<<") ? "it has a merge conflict" : fault);
    }
    tileset->root = fault ? NULL : xml_child(&tree->document, "tileset");
}

static void write_tree(Buffer *out, const XmlTree *tree) {
    buffer_text(out, XML_DECLARATION XML_MARK "\n");
    XML_EACH (node, &tree->document) {
        if (node->name || !text_equal(node->text, " " WRITER_MARK " ")) {
            xml_tree_write(out, node, 0);
        }
    }
}

// A file that needs no change keeps its bytes, as Tiled saved them.
static void write_tileset(Tileset *tileset, Bytes previous, Buffer *out) {
    XmlTree *tree = &tileset->tree;
    Buffer before = {tree->arena->allocator};
    if (tileset->root) {
        write_tree(&before, tree);
    } else {
        tree->document = (XmlNode){0};
        tileset->root = xml_need_child(tree, &tree->document, "tileset");
    }
    update_head(tileset);
    bool is_updated = !tree->failed && renumber_tiles(tileset) && update_tiles(tileset);
    if (export_check_memory(tileset->export, is_updated && !tree->failed && !before.failed)) {
        write_tree(out, tree);
    }
    if (!out->failed && before.size && before.size == out->size &&
        memcmp(before.data, out->data, out->size) == 0) {
        out->size = 0;
        buffer_append(out, previous.data, previous.size);
    }
    buffer_free(&before);
}

static void write_ids(Buffer *out, TextList names) {
    buffer_text(out, "// A tile's id is its place in this list, from 0. Keep this file with your maps.\n");
    for (size_t i = 0; i < names.count; i++) {
        json_text(out, i ? ",\n  " : "[\n  ", names.items[i]);
    }
    buffer_text(out, "\n]\n");
}

static void write_tiled(Export *export) {
    const Atlas *atlas = export->atlas;
    Arena *arena = &export->arena;
    const char *name = EXPORT_PRINTF(export, "%s.tsx", atlas->name);
    Tileset tileset = {export,
                       atlas,
                       path_join(arena, export->folder, name),
                       {arena},
                       .animations = ARENA_ARRAY(arena, const inlay_animation *, atlas->frame_count)};
    export_check_names(export, xml_fault);
    export_check_logic_names(export, xml_fault);
    if (!export_check_memory(export, tileset.path && tileset.animations)) {
        return;
    }
    assign_animations(&tileset);
    Bytes previous = export_read_previous(export, name);
    parse_previous(&tileset, previous);
    if (export->status == INLAY_OK) {
        write_tileset(&tileset, previous, export_file(export, name));
        write_ids(export_atlas_file(export, TILE_IDS_EXTENSION), atlas->tiles.names);
    }
}

const Format tiled_format = {
    .info = {.name = "tiled",
             .needs = &tiled_needs,
             .description = "A Tiled tileset whose tiles keep their ids",
             .extension = ".tsx",
             .pages = true,
             .points_and_boxes = true,
             .animations = true,
             .outlines = true,
             .data = true},
    .write = write_tiled,
    .repeats = REPEATS_ALWAYS,
    .signature = "<tileset",
    .is_resaved = true,
    .numbers_tiles = true,
    .reads_previous = true,
};
