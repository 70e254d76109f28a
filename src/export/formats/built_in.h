// The built-in formats, which format.c lists, and what several of them share.
#ifndef INLAY_EXPORT_FORMATS_BUILT_IN_H
#define INLAY_EXPORT_FORMATS_BUILT_IN_H

#include "export/export.h"
#include "export/page_needs.h"

extern const Format json_hash_format, json_array_format, phaser_format, pixi_format, aseprite_format;
extern const Format godot_format, godot3_format, unity_format, tiled_format;
extern const Format libgdx_format, spine_format, cocos2d_format, starling_format;
extern const Format love_format, c_header_format, sdl_format, raylib_format, typescript_format, css_format;

/** Those of the tools that inlay can replace. Like those tools, all write 8-bit RGBA pages. */
extern const Format logicatlas_format, baker_format, sheet_pack_format;

// For formats that are source code, whose frameworks draw a block of a page about an origin.

/** The top-left where none is set, as in these frameworks. */
static inline inlay_vector pivot_or_corner(const inlay_frame *frame) {
    return frame->logic->pivot ? *frame->logic->pivot : (inlay_vector){0, 0};
}

/** Where the pivot lies, from the top-left of the block as it is stored: upright, or turned clockwise. */
static inline inlay_vector block_origin(const inlay_frame *frame) {
    inlay_vector pivot = pivot_or_corner(frame);
    inlay_vector upright = {pivot.x - frame->trim.x, pivot.y - frame->trim.y};
    return frame->rotation == INLAY_UPRIGHT ? upright : (inlay_vector){frame->trim.h - upright.y, upright.x};
}

#define CODE_TABLE_INFO(format_name, format_needs, format_description, format_extension)                \
    {                                                                                                   \
        .name = (format_name), .needs = (format_needs), .description = (format_description),            \
        .extension = (format_extension), .rotation = INLAY_CLOCKWISE, .trim = true, .pages = true,      \
        .pivots = true, .slices = true, .points_and_boxes = true, .animations = true, .outlines = true, \
        .data = true, .polygons = true, .dice = true                                                    \
    }

/** Of the file that records the tiles' ids: a JSON list of names, in which an id is a position. */
#define TILE_IDS_EXTENSION ".tile-ids"

/** By these, a later run knows JSON as ours. */
#define FRAMES_JSON_MARK "\"app\": \"inlay\""
/** As a minifier leaves it. */
#define FRAMES_JSON_TIGHT_MARK "\"app\":\"inlay\""

#endif
