// A grid where Tiled would find every tile by its id; otherwise a collection of sub-rectangles. Where
// the file exists it is changed in place, so that what was added in Tiled stays.
#include "export/formats/tiled.h"

#include "base/json_write.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "export/earlier.h"
#include "export/formats/built_in.h"
#include "export/formats/tiled_tile.h"
#include "export/name_check.h"
#include "export/steps.h"

#include <stdlib.h>

typedef struct Grid {
    inlay_size tile;
    int margin, spacing, columns, rows;
} Grid;

typedef struct Tileset {
    Export *export;
    const Atlas *atlas;
    const char *path;
    XmlTree tree; /**< The earlier file, which is brought up to date. */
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
    if (tile_retire(&tileset->tree, tile)) {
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
    TextMap ids = {0};
    size_t *moves = ARENA_ARRAY(arena, size_t, count);
    const XmlNode **holders = ARENA_ARRAY(arena, const XmlNode *, count);
    if (!moves || !holders || !text_map_reserve(&ids, names.count)) {
        return false;
    }
    for (size_t id = 0; id < names.count; id++) {
        text_map_add(&ids, names.items[id], id);
    }
    XML_EACH (tile, tileset->root) {
        size_t id = xml_is(tile, "tile") ? text_map_find(&ids, tile_name(tile)) : TEXT_MAP_MISSING;
        size_t earlier = id_in(tile, "id");
        if (id != TEXT_MAP_MISSING && !holders[id] && earlier < count) {
            holders[id] = tile;
            moves[earlier] = moves[earlier] == earlier + 1 ? moves[earlier] : id + 1;
            xml_set_number(&tileset->tree, tile, "id", (double)id);
        }
    }
    text_map_free(&ids);
    size_t spare = count;
    XML_EACH (tile, tileset->root) {
        size_t id = xml_is(tile, "tile") ? id_in(tile, "id") : count;
        if (id < count && holders[id] && holders[id] != tile) {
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
            tile_update(tileset->export, tree, tile, frames[id],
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
static inlay_status read_earlier(Tileset *tileset, Bytes file) {
    XmlTree *tree = &tileset->tree;
    int line = 0;
    const char *fault = file.size ? xml_tree_read(tree, file, &line) : NULL;
    if (fault && bytes_contain(file, "<tileset ") && !tileset->atlas->settings->force) {
        return log_error(tileset->export->log, INLAY_BAD_INPUT, ((Place){tileset->path, .line = line}),
                         "%s, so what was added in Tiled cannot be kept. Repair the file, or delete it to "
                         "start afresh",
                         bytes_contain(file, "\n<<<<<<<") ? "it has a merge conflict" : fault);
    }
    tileset->root = fault ? NULL : xml_child(&tree->document, "tileset");
    return INLAY_OK;
}

static bool is_mark(const char *comment) {
    const char *words = &XML_MARK[strlen("<!--")];
    return strlen(comment) + strlen("-->") == strlen(words) && text_starts_with(words, comment);
}

static void write_tree(Buffer *out, const XmlTree *tree) {
    buffer_text(out, XML_DECLARATION XML_MARK "\n");
    XML_EACH (node, &tree->document) {
        if (node->name || !is_mark(node->text)) {
            xml_tree_write(out, node);
        }
    }
}

static inlay_status build_tileset(Tileset *tileset, Buffer *out) {
    XmlTree *tree = &tileset->tree;
    if (!tileset->root) {
        tree->document = (XmlNode){0};
        tileset->root = xml_need_child(tree, &tree->document, "tileset");
    }
    update_head(tileset);
    if (tree->failed || !renumber_tiles(tileset) || !update_tiles(tileset) || tree->failed) {
        return log_no_memory(tileset->export->log);
    }
    write_tree(out, tree);
    return INLAY_OK;
}

// A file that needs no change keeps its bytes, as Tiled saved them.
static inlay_status write_tileset(Tileset *tileset) {
    Export *export = tileset->export;
    const char *name = arena_printf(&export->arena, "%s.tsx", tileset->atlas->name);
    tileset->path = name ? path_join(&export->arena, export->folder, name) : NULL;
    Bytes file = {0};
    inlay_status status = export_read_earlier(export, tileset->path ? name : NULL, &file);
    status = status ? status : read_earlier(tileset, file);
    if (status != INLAY_OK) {
        return status;
    }
    Buffer *out = export_file(export, name);
    Buffer before = {0};
    if (tileset->root) {
        write_tree(&before, &tileset->tree);
    }
    status = build_tileset(tileset, out);
    out->failed |= before.failed;
    if (!status && !out->failed && before.size && before.size == out->size &&
        memcmp(before.data, out->data, out->size) == 0) {
        out->size = 0;
        buffer_append(out, file.data, file.size);
    }
    buffer_free(&before);
    return status;
}

static void write_ids(Buffer *out, TextList names) {
    buffer_text(out, "// A tile's id is its place in this list, from 0. Keep this file with your maps.\n");
    for (size_t i = 0; i < names.count; i++) {
        json_text(out, i ? ",\n  " : "[\n  ", names.items[i]);
    }
    buffer_text(out, "\n]\n");
}

static inlay_status write_tiled(Export *export) {
    const Atlas *atlas = export->atlas;
    Tileset tileset = {export, atlas, .tree = {&export->arena},
                       .animations =
                           ARENA_ARRAY(&export->arena, const inlay_animation *, atlas->frame_count)};
    inlay_status status =
        tileset.animations ? export_check_names(export, xml_fault) : log_no_memory(export->log);
    status = status ? status : export_check_logic_names(export, xml_fault);
    if (status == INLAY_OK) {
        assign_animations(&tileset);
        status = write_tileset(&tileset);
        write_ids(export_atlas_file(export, TILE_IDS_EXTENSION), atlas->tiles.names);
    }
    return status;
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
    .reads_earlier = true,
};
