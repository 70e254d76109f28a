// A frame as the properties of an AtlasTexture or MeshTexture, in the spelling of Godot 3 or 4.
#ifndef INLAY_EXPORT_FORMATS_GODOT_TEXTURE_H
#define INLAY_EXPORT_FORMATS_GODOT_TEXTURE_H

#include "base/buffer.h"
#include "inlay.h"

typedef struct GodotDialect {
    int format;
    const char *texture_type, *polygon_type;
    const char *id_quote;
    const char *name_sign;    /**< Before the name of an animation. */
    const char *slice_prefix; /**< Of a style box's borders. */
    const char *meta_start, *meta_key_start, *meta_key_end, *meta_between, *meta_end;
    const char *mipmaps_key; /**< In a page's import settings, from the start of its line. */
    bool has_durations;      /**< A frame of an animation can last longer than the others. */
} GodotDialect;

/** Writes `before`, then a resource's id. Pages and frames are numbered from 1. */
void godot_id(Buffer *out, const GodotDialect *dialect, const char *before, size_t index);

/** Writes `before`, then a Rect2. */
void godot_rect(Buffer *out, const char *before, double x, double y, double w, double h);

/** How a sprite lies in its texture. */
typedef struct GodotPlacing {
    inlay_vector origin; /**< The point of the source that is the texture's centre. */
    inlay_vector size;
    inlay_vector shift; /**< Where the source's top-left is. */
} GodotPlacing;

GodotPlacing godot_placing(const inlay_frame *frame);

static inline const char *godot_texture_type(const inlay_frame *frame) {
    return frame->mesh ? "MeshTexture" : "AtlasTexture";
}

/** `mesh_id` is that of the ArrayMesh, if the frame has a mesh. */
void godot_texture(Buffer *out, const GodotDialect *dialect, const inlay_frame *frame, size_t mesh_id);

#endif
