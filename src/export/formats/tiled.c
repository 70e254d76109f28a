// A grid where Tiled would find every tile by its id; otherwise a collection of sub-rectangles.
#include "export/formats/tiled.h"

#include "base/json_write.h"
#include "export/formats/built_in.h"
#include "export/name_check.h"
#include "export/steps.h"

#include <math.h>

typedef struct Grid {
    inlay_size tile;
    int margin, spacing, columns, rows;
} Grid;

typedef struct Tileset {
    Export *export;
    const Atlas *atlas;
    Buffer *out;
    bool is_grid;
    const inlay_animation **animations; /**< For each frame, the one that its tile plays, or NULL. */
    int object_count;                   /**< In the tile being written. */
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

static void write_image(Buffer *out, const char *indent, const inlay_page *page) {
    buffer_text(out, indent);
    xml_attribute(out, "<image source=", page->image);
    xml_number(out, " width=", page->size.w);
    xml_number(out, " height=", page->size.h);
    buffer_text(out, "/>\n");
}

static void start_object(Tileset *tileset, const char *name, double x, double y) {
    Buffer *out = tileset->out;
    buffer_text(out, tileset->object_count ? "" : "  <objectgroup draworder=\"index\">\n");
    xml_number(out, "   <object id=", ++tileset->object_count);
    xml_attribute(out, " name=", name);
    xml_number(out, " x=", x);
    xml_number(out, " y=", y);
}

// What Tiled's collision editor shows.
static void write_objects(Tileset *tileset, const inlay_logic *logic) {
    Buffer *out = tileset->out;
    tileset->object_count = 0;
    for (size_t i = 0; i < logic->point_count; i++) {
        start_object(tileset, logic->points[i].name, logic->points[i].x, logic->points[i].y);
        buffer_text(out, "><point/></object>\n");
    }
    for (size_t i = 0; i < logic->box_count; i++) {
        start_object(tileset, logic->boxes[i].name, logic->boxes[i].x, logic->boxes[i].y);
        xml_number(out, " width=", logic->boxes[i].w);
        xml_number(out, " height=", logic->boxes[i].h);
        buffer_text(out, "/>\n");
    }
    for (size_t i = 0; i < logic->outline_count; i++) {
        start_object(tileset, "outline", 0, 0);
        for (size_t j = 0; j < logic->outlines[i].vertex_count; j++) {
            json_number(out, j ? " " : "><polygon points=\"", logic->outlines[i].vertices[j].x);
            json_number(out, ",", logic->outlines[i].vertices[j].y);
        }
        buffer_text(out, "\"/></object>\n");
    }
    buffer_text(out, tileset->object_count ? "  </objectgroup>\n" : "");
}

static void write_animation(const Tileset *tileset, const inlay_animation *animation) {
    buffer_text(tileset->out, "  <animation>\n");
    for (size_t i = 0; i < animation_step_count(animation); i++) {
        AnimationStep step = animation_step(animation, i);
        xml_number(tileset->out, "   <frame tileid=", (double)tileset->atlas->tiles.ids[step.frame]);
        xml_number(tileset->out, " duration=", fmax(round(step.milliseconds), 1));
        buffer_text(tileset->out, "/>\n");
    }
    buffer_text(tileset->out, "  </animation>\n");
}

static void write_tile(Tileset *tileset, size_t index) {
    Buffer *out = tileset->out;
    const inlay_frame *frame = &tileset->atlas->frames[index];
    xml_number(out, " <tile id=", (double)tileset->atlas->tiles.ids[index]);
    if (!tileset->is_grid) {
        xml_number(out, " x=", frame->x);
        xml_number(out, " y=", frame->y);
        xml_number(out, " width=", frame->trim.w);
        xml_number(out, " height=", frame->trim.h);
    }
    xml_attribute(out, ">\n  <properties><property name=\"name\" value=", frame->name);
    if (frame->logic->data) {
        xml_attribute(out, "/><property name=\"data\" value=", frame->logic->data);
    }
    buffer_text(out, "/></properties>\n");
    if (!tileset->is_grid) {
        write_image(out, "  ", &tileset->atlas->pages[frame->page]);
    }
    write_objects(tileset, frame->logic);
    if (tileset->animations[index]) {
        write_animation(tileset, tileset->animations[index]);
    }
    buffer_text(out, " </tile>\n");
}

// Only timed ones: grass_1 and grass_2 are more often variants than frames.
static void assign_animations(const Tileset *tileset) {
    const Atlas *atlas = tileset->atlas;
    for (size_t i = 0; i < atlas->animation_count; i++) {
        const inlay_animation *animation = &atlas->animations[i];
        const inlay_animation **played = &tileset->animations[animation->frames[0]];
        if (animation->durations && *played) {
            log_warning(
                tileset->export->log, NOWHERE,
                "a tile plays one animation, so tiled leaves out \"%s\", which starts on the same tile "
                "as \"%s\"",
                animation->name, (*played)->name);
        } else if (animation->durations) {
            *played = animation;
        }
    }
}

static void write_tileset(Tileset *tileset) {
    const Atlas *atlas = tileset->atlas;
    Buffer *out = tileset->out;
    Grid grid = grid_of(atlas);
    tileset->is_grid = tiles_lie_on(atlas, &grid);
    buffer_text(out, XML_DECLARATION XML_MARK "\n");
    xml_attribute(out, "<tileset version=", tileset->is_grid ? "1.8" : "1.9");
    xml_attribute(out, " name=", atlas->name);
    buffer_printf(out, " tilewidth=\"%d\" tileheight=\"%d\"", grid.tile.w, grid.tile.h);
    if (tileset->is_grid) {
        buffer_printf(out, " spacing=\"%d\" margin=\"%d\" tilecount=\"%d\" columns=\"%d\">\n", grid.spacing,
                      grid.margin, grid.columns * grid.rows, grid.columns);
        write_image(out, " ", &atlas->pages[0]);
    } else {
        buffer_printf(out, " tilecount=\"%zu\" columns=\"0\">\n", atlas->frame_count);
        buffer_text(out, " <grid orientation=\"orthogonal\" width=\"1\" height=\"1\"/>\n");
        log_note(tileset->export->log, NOWHERE,
                 "the tileset is made of sub-rectangles, which need Tiled 1.9 or later, because %s",
                 atlas->tiles.has_cells
                     ? "Tiled would see one more column in this page's border or spare width"
                     : atlas->tiles.why_no_cells);
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        write_tile(tileset, i);
    }
    buffer_text(out, "</tileset>\n");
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
    Tileset tileset = {export, atlas, export_atlas_file(export, ".tsx"),
                       .animations =
                           ARENA_ARRAY(&export->arena, const inlay_animation *, atlas->frame_count)};
    inlay_status status =
        tileset.animations ? export_check_names(export, xml_fault) : log_no_memory(export->log);
    status = status ? status : export_check_logic_names(export, xml_fault);
    if (status == INLAY_OK) {
        assign_animations(&tileset);
        write_tileset(&tileset);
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
    .mark = XML_MARK,
    .numbers_tiles = true,
};
