// The atlas as Lua tables. Each `set` function adds a field to the table on top of the stack.
#include "base/json_read.h"
#include "base/text.h"
#include "export/script/library.h"
#include "export/steps.h"

#include <math.h>

// A whole number is an integer, so that it prints as 4 and not as 4.0.
static void push_number(lua_State *lua, double value) {
    lua_Integer whole = 0;
    if (value == floor(value) && lua_numbertointeger(value, &whole)) {
        lua_pushinteger(lua, whole);
    } else {
        lua_pushnumber(lua, value);
    }
}

static void set_number(lua_State *lua, const char *key, double value) {
    push_number(lua, value);
    lua_setfield(lua, -2, key);
}

static void set_text(lua_State *lua, const char *key, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void set_bool(lua_State *lua, const char *key, bool value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

/** Pushes a table with a field for each letter of `keys`. */
static void push_record(lua_State *lua, const char *keys, const double *values) {
    lua_createtable(lua, 0, (int)strlen(keys));
    for (; *keys; keys++) {
        set_number(lua, (char[]){*keys, '\0'}, *values++);
    }
}

static void add_item(lua_State *lua, size_t index) {
    lua_rawseti(lua, -2, (lua_Integer)index + 1);
}

static void set_insets(lua_State *lua, const char *key, const inlay_insets *insets) {
    if (insets) {
        lua_newtable(lua);
        set_number(lua, "left", insets->left);
        set_number(lua, "top", insets->top);
        set_number(lua, "right", insets->right);
        set_number(lua, "bottom", insets->bottom);
        lua_setfield(lua, -2, key);
    }
}

static void set_polygons(lua_State *lua, const char *key, const inlay_polygon *polygons, size_t count) {
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        lua_newtable(lua);
        for (size_t j = 0; j < polygons[i].vertex_count; j++) {
            push_record(lua, "xy", (double[]){polygons[i].vertices[j].x, polygons[i].vertices[j].y});
            add_item(lua, j);
        }
        add_item(lua, i);
    }
    lua_setfield(lua, -2, key);
}

static void set_points_and_boxes(lua_State *lua, const inlay_logic *logic) {
    lua_newtable(lua);
    for (size_t i = 0; i < logic->point_count; i++) {
        push_record(lua, "xy", (double[]){logic->points[i].x, logic->points[i].y});
        set_text(lua, "name", logic->points[i].name);
        add_item(lua, i);
    }
    lua_setfield(lua, -2, "points");
    lua_newtable(lua);
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        push_record(lua, "xywh", (double[]){box->x, box->y, box->w, box->h});
        set_text(lua, "name", box->name);
        add_item(lua, i);
    }
    lua_setfield(lua, -2, "boxes");
}

static void push_json(lua_State *lua, const Json *value) {
    luaL_checkstack(lua, 2, NULL);
    if (value->type == JSON_ARRAY || value->type == JSON_OBJECT) {
        size_t index = 0;
        lua_newtable(lua);
        JSON_EACH (item, value) {
            push_json(lua, item);
            if (item->key) {
                lua_setfield(lua, -2, item->key);
            } else {
                add_item(lua, index++);
            }
        }
    } else if (value->type == JSON_STRING) {
        lua_pushstring(lua, value->text);
    } else if (value->type == JSON_BOOLEAN) {
        lua_pushboolean(lua, text_equal(value->text, "true"));
    } else if (value->type == JSON_NULL || !lua_stringtonumber(lua, value->text)) {
        lua_pushnil(lua);
    }
}

static void set_data(lua_State *lua, const char *json) {
    Arena *arena = &sandbox_of(lua)->arena;
    JsonDocument document;
    bool was_read =
        json_read((Bytes){(const uint8_t *)json, strlen(json)}, "", arena, &document, NULL) == INLAY_OK;
    sandbox_check_memory(lua, was_read);
    if (was_read) {
        push_json(lua, document.root);
        lua_setfield(lua, -2, "data");
    }
    set_text(lua, "data_json", json);
    arena_free(arena);
}

static void set_mesh(lua_State *lua, const inlay_mesh *mesh) {
    lua_newtable(lua);
    set_bool(lua, "diced", mesh->is_diced);
    lua_newtable(lua);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        push_record(lua, "xyuv",
                    (double[]){mesh->vertices[i].x, mesh->vertices[i].y, mesh->uvs[i].x, mesh->uvs[i].y});
        add_item(lua, i);
    }
    lua_setfield(lua, -2, "vertices");
    lua_newtable(lua);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        lua_createtable(lua, 3, 0);
        for (size_t corner = 0; corner < 3; corner++) {
            lua_pushinteger(lua, (lua_Integer)mesh->indices[3 * i + corner] + 1);
            add_item(lua, corner);
        }
        add_item(lua, i);
    }
    lua_setfield(lua, -2, "triangles");
    lua_setfield(lua, -2, "mesh");
}

static void push_frame(lua_State *lua, const inlay_frame *frame, size_t index) {
    inlay_rect block = frame_block(frame);
    inlay_rect trim = frame->trim;
    const inlay_logic *logic = frame->logic;
    push_record(lua, "xywh", (double[]){block.x, block.y, block.w, block.h});
    set_text(lua, "name", frame->name);
    set_number(lua, "index", (double)index + 1);
    set_number(lua, "page", frame->page + 1);
    set_bool(lua, "rotated", frame->rotation != INLAY_UPRIGHT);
    set_bool(lua, "trimmed", frame_is_trimmed(frame));
    push_record(lua, "xywh", (double[]){trim.x, trim.y, trim.w, trim.h});
    lua_setfield(lua, -2, "trim");
    push_record(lua, "wh", (double[]){frame->source.w, frame->source.h});
    lua_setfield(lua, -2, "source");
    if (logic->pivot) {
        push_record(lua, "xy", (double[]){logic->pivot->x, logic->pivot->y});
        lua_setfield(lua, -2, "pivot");
    }
    set_insets(lua, "slice", logic->slice);
    set_insets(lua, "content", logic->content);
    set_points_and_boxes(lua, logic);
    set_polygons(lua, "outlines", logic->outlines, logic->outline_count);
    set_polygons(lua, "convex_parts", logic->convex_parts, logic->convex_part_count);
    if (logic->data) {
        set_data(lua, logic->data);
    }
    if (frame->mesh) {
        set_mesh(lua, frame->mesh);
    }
}

// `all_frames` is the place on the stack of the list of every frame.
static void set_frames(lua_State *lua, int all_frames, const size_t *indices, size_t count) {
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, all_frames, (lua_Integer)indices[i] + 1);
        add_item(lua, i);
    }
    lua_setfield(lua, -2, "frames");
}

static void push_animation(lua_State *lua, const Atlas *atlas, const inlay_animation *animation,
                           int all_frames) {
    lua_newtable(lua);
    set_text(lua, "name", animation->name);
    set_frames(lua, all_frames, animation->frames, animation->frame_count);
    set_bool(lua, "loop", animation->loop);
    set_text(lua, "direction", direction_names[animation->direction]);
    if (animation->fps > 0) {
        set_number(lua, "fps", animation->fps);
    }
    if (animation->durations) {
        lua_newtable(lua);
        for (size_t i = 0; i < animation->frame_count; i++) {
            push_number(lua, animation->durations[i]);
            add_item(lua, i);
        }
        lua_setfield(lua, -2, "durations");
    }
    lua_newtable(lua);
    for (size_t i = 0; i < animation_step_count(animation); i++) {
        AnimationStep step = animation_step(animation, i);
        lua_createtable(lua, 0, 2);
        lua_rawgeti(lua, all_frames, (lua_Integer)step.frame + 1);
        lua_setfield(lua, -2, "frame");
        set_number(lua, "duration", step.milliseconds);
        add_item(lua, i);
    }
    lua_setfield(lua, -2, "steps");
    const inlay_animation *before = animation_unrolled_from(atlas, animation);
    if (before) {
        lua_newtable(lua);
        set_frames(lua, all_frames, before->frames, before->frame_count);
        set_text(lua, "direction", direction_names[before->direction]);
        set_number(lua, "passes", before->repeat);
        lua_setfield(lua, -2, "unrolled_from");
    }
}

void script_push_atlas(lua_State *lua, const Atlas *atlas) {
    lua_createtable(lua, (int)atlas->frame_count, 0);
    int all_frames = lua_gettop(lua);
    for (size_t i = 0; i < atlas->frame_count; i++) {
        push_frame(lua, &atlas->frames[i], i);
        add_item(lua, i);
    }
    lua_newtable(lua);
    set_text(lua, "name", atlas->name);
    set_number(lua, "scale", atlas_stated_scale(atlas));
    const TextureSettings *texture = &atlas->settings->texture;
    lua_newtable(lua);
    for (size_t i = 0; i < atlas->page_count; i++) {
        push_record(lua, "wh", (double[]){atlas->pages[i].size.w, atlas->pages[i].size.h});
        set_text(lua, "image", atlas->pages[i].image);
        set_text(lua, "filter", texture->filter ? page_filter_names[texture->filter] : NULL);
        set_bool(lua, "mipmaps", texture->mipmaps);
        set_bool(lua, "premultiplied", texture->premultiply);
        for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
            if (atlas->companions[plane]) {
                set_text(lua, plane_names[plane], atlas->companions[plane]->pages[i].image);
            }
        }
        set_frames(lua, all_frames, atlas->page_frames[i].items, atlas->page_frames[i].count);
        add_item(lua, i);
    }
    lua_setfield(lua, -2, "pages");
    lua_newtable(lua);
    for (size_t i = 0; i < atlas->animation_count; i++) {
        push_animation(lua, atlas, &atlas->animations[i], all_frames);
        add_item(lua, i);
    }
    lua_setfield(lua, -2, "animations");
    lua_insert(lua, all_frames);
    lua_setfield(lua, -2, "frames");
}
