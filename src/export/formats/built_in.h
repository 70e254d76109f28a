// The formats that format.c lists.
#ifndef INLAY_EXPORT_FORMATS_BUILT_IN_H
#define INLAY_EXPORT_FORMATS_BUILT_IN_H

#include "export/export.h"
#include "export/page_needs.h"

extern const Format json_hash_format, json_array_format, phaser_format, pixi_format, aseprite_format;
extern const Format godot_format, godot3_format, unity_format, tiled_format;
extern const Format libgdx_format, spine_format, cocos2d_format, starling_format;
extern const Format love_format, c_header_format, sdl_format, raylib_format, typescript_format, css_format;

/** Those of the tools that inlay stands in for. Like those tools, all write 8-bit RGBA pages. */
extern const Format logicatlas_format, baker_format, sheet_pack_format;

#endif
