// A Lua file that returns the atlas as plain data.
#include "base/json.h"
#include "export/formats/built_in.h"

// LuaJIT allows a function 65,536 constants, so a longer table is built in parts, each by its own function.
enum { ENTRIES_IN_PART = 1000 };

static const char JOIN[] = "local function join(parts)\n"
                           "  local all = {}\n"
                           "  for _, part in ipairs(parts) do\n"
                           "    for name, value in pairs(part()) do all[name] = value end\n"
                           "  end\n"
                           "  return all\n"
                           "end\n\n";

static void write_value(Buffer *out, const Json *value) {
    if (value->type == JSON_STRING) {
        quote_text(out, LANGUAGE_LUA, "", value->text);
    } else if (value->type == JSON_ARRAY || value->type == JSON_OBJECT) {
        buffer_char(out, '{');
        JSON_EACH (item, value) {
            if (item->key) {
                quote_text(out, LANGUAGE_LUA, "[", item->key);
                buffer_text(out, "]=");
            }
            write_value(out, item);
            buffer_text(out, item->next ? ", " : "");
        }
        buffer_char(out, '}');
    } else {
        buffer_text(out, value->type == JSON_NULL ? "nil" : value->text);
    }
}

static void write_data(Buffer *out, const char *json) {
    Arena arena = {out->allocator};
    JsonDocument document;
    if (json_read((Bytes){(const uint8_t *)json, strlen(json)}, "data", &arena, &document, NULL) ==
        INLAY_OK) {
        buffer_text(out, ", data=");
        write_value(out, document.root);
    } else {
        out->failed = true; // we wrote the text, so only memory can be lacking
    }
    arena_free(&arena);
}

static void write_insets(Buffer *out, const char *key, const inlay_insets *insets) {
    if (insets) {
        buffer_format(out, ", %s={left=%d, top=%d, right=%d, bottom=%d}", key, insets->left, insets->top,
                      insets->right, insets->bottom);
    }
}

static void write_points_and_boxes(Buffer *out, const inlay_logic *logic) {
    for (size_t i = 0; i < logic->point_count; i++) {
        quote_text(out, LANGUAGE_LUA, i ? ", [" : ", points={[", logic->points[i].name);
        buffer_format(out, "]={x=%g, y=%g}%s", logic->points[i].x, logic->points[i].y,
                      i + 1 < logic->point_count ? "" : "}");
    }
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        quote_text(out, LANGUAGE_LUA, i ? ", [" : ", boxes={[", box->name);
        buffer_format(out, "]={x=%g, y=%g, w=%g, h=%g}%s", box->x, box->y, box->w, box->h,
                      i + 1 < logic->box_count ? "" : "}");
    }
}

// Flat lists, as love.physics and love.graphics take them.
static void write_polygons(Buffer *out, const char *before, const inlay_polygon *polygons, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, i ? ", " : before);
        for (size_t j = 0; j < polygons[i].vertex_count; j++) {
            buffer_format(out, "%s%g,%g", j ? ", " : "{", polygons[i].vertices[j].x,
                          polygons[i].vertices[j].y);
        }
        buffer_text(out, i + 1 < count ? "}" : "}}");
    }
}

// As love.graphics.newMesh and Mesh:setVertexMap take them, but flat and in pixels.
static void write_mesh(Buffer *out, const inlay_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        buffer_format(out, "%s%g,%g,%g,%g", i ? ", " : ", vertices={", mesh->vertices[i].x,
                      mesh->vertices[i].y, mesh->uvs[i].x, mesh->uvs[i].y);
    }
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        json_int(out, i ? "," : "}, triangles={", mesh->indices[i] + 1);
    }
    buffer_char(out, '}');
}

static void write_sprite(Buffer *out, const Atlas *atlas, size_t index) {
    const inlay_frame *frame = &atlas->frames[index];
    const inlay_logic *logic = frame->logic;
    inlay_rect block = frame_block(frame);
    quote_text(out, LANGUAGE_LUA, "    [", frame->name);
    buffer_format(out, "] = {page=%d, x=%d, y=%d, w=%d, h=%d, rotated=%s", frame->page + 1, block.x, block.y,
                  block.w, block.h, bool_text(frame->rotation != INLAY_UPRIGHT));
    buffer_format(out, ", ox=%g, oy=%g", block_origin(frame).x, block_origin(frame).y);
    buffer_format(out, ", sourceW=%d, sourceH=%d, trimX=%d, trimY=%d", frame->source.w, frame->source.h,
                  frame->trim.x, frame->trim.y);
    buffer_format(out, ", pivotX=%g, pivotY=%g", pivot_or_corner(frame).x, pivot_or_corner(frame).y);
    write_insets(out, "slice", logic->slice);
    write_insets(out, "content", logic->content);
    write_points_and_boxes(out, logic);
    write_polygons(out, ", outlines={", logic->outlines, logic->outline_count);
    write_polygons(out, ", convexParts={", logic->convex_parts, logic->convex_part_count);
    if (logic->data) {
        write_data(out, logic->data);
    }
    if (frame->mesh) {
        write_mesh(out, frame->mesh);
    }
    buffer_text(out, "},\n");
}

static void write_animation(Buffer *out, const Atlas *atlas, size_t index) {
    const inlay_animation *animation = &atlas->animations[index];
    size_t count = animation_step_count(animation);
    quote_text(out, LANGUAGE_LUA, "    [", animation->name);
    json_bool(out, "] = {loop=", animation->loop);
    for (size_t i = 0; i < count; i++) {
        quote_text(out, LANGUAGE_LUA, i ? ", " : ", frames={",
                   atlas->frames[animation_step(animation, i).frame].name);
    }
    for (size_t i = 0; i < count; i++) {
        json_number(out, i ? ", " : "}, durations={", animation_step(animation, i).milliseconds / 1000);
    }
    buffer_text(out, "}},\n");
}

static void write_table(Buffer *out, const char *key, const Atlas *atlas, size_t count,
                        void (*write_entry)(Buffer *out, const Atlas *atlas, size_t index)) {
    bool is_in_parts = count > ENTRIES_IN_PART;
    buffer_format(out, "  %s = %s{\n", key, is_in_parts ? "join{function() return " : "");
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, i && i % ENTRIES_IN_PART == 0 ? "  } end, function() return {\n" : "");
        write_entry(out, atlas, i);
    }
    buffer_text(out, is_in_parts ? "  } end},\n" : "  },\n");
}

static void write_love(Export *export) {
    const Atlas *atlas = export->atlas;
    const TextureSettings *texture = &atlas->settings->texture;
    Buffer *out = export_atlas_file(export, ".lua");
    buffer_text(out, "-- " CODE_BANNER "\n");
    buffer_text(out, max_size(atlas->frame_count, atlas->animation_count) > ENTRIES_IN_PART ? JOIN : "");
    buffer_text(out, "return {\n  pages = {\n");
    for (size_t i = 0; i < atlas->page_count; i++) {
        quote_text(out, LANGUAGE_LUA, "    {image=", atlas->pages[i].image);
        buffer_format(out, ", w=%d, h=%d", atlas->pages[i].size.w, atlas->pages[i].size.h);
        if (texture->filter) {
            quote_text(out, LANGUAGE_LUA, ", filter=", page_filter_names[texture->filter]);
        }
        buffer_text(out, texture->mipmaps ? ", mipmaps=true" : "");
        buffer_text(out, texture->premultiply ? ", premultiplied=true},\n" : "},\n");
    }
    buffer_text(out, "  },\n");
    write_table(out, "sprites", atlas, atlas->frame_count, write_sprite);
    write_table(out, "animations", atlas, atlas->animation_count, write_animation);
    buffer_text(out, "}\n");
}

const Format love_format = {
    .info = CODE_TABLE_INFO("love", &love_needs, "A Lua table for Love2D", ".lua"),
    .write = write_love,
};
