#include "export/script/script_format.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "export/format_words.h"
#include "export/page_needs.h"
#include "export/previous_output.h"
#include "export/script/sandbox.h"

#include <math.h>

enum {
    MOST_MESSAGES = 100,
    MOST_GROWTH = 6,      // of a byte that is escaped
    BYTES_PER_NAME = 256, // besides its text, while identifiers are made
};

static const double LARGEST_FRACTION = 1e10; // for buffer_number

// The functions that scripts find in the table `inlay`, and their way to the log.

static const char *const languages[] = {
    [LANGUAGE_XML] = "xml",     [LANGUAGE_LUA] = "lua",   [LANGUAGE_C] = "c",       [LANGUAGE_CSS] = "css",
    [LANGUAGE_GODOT] = "godot", [LANGUAGE_YAML] = "yaml", [LANGUAGE_RUST] = "rust", [LANGUAGE_JSON] = "json"};

static const char *const spellings[] = {
    [SPELL_IDENTIFIER] = "identifiers", [SPELL_CONSTANT] = "constants", [SPELL_PATH] = "file_names"};

static void check_text(lua_State *lua, const char *text, size_t length) {
    sandbox_spend(lua, (double)length);
    if (strlen(text) != length || !utf8_is_valid(text)) {
        luaL_argerror(lua, 1, "text must be UTF-8, with no zero byte");
    }
}

static int quote(lua_State *lua) {
    Language language = (Language)lua_tointeger(lua, lua_upvalueindex(1));
    size_t length = 0;
    const char *text = luaL_checklstring(lua, 1, &length);
    check_text(lua, text, length);
    sandbox_expect_bytes(lua, (double)length * MOST_GROWTH);
    const char *fault = language == LANGUAGE_XML ? xml_fault(text) : NULL;
    if (fault) {
        json_string(&sandbox_of(lua)->text, text);
        sandbox_push_text(lua);
        return luaL_error(lua, "the name %s %s. Rename it", lua_tostring(lua, -1), fault);
    }
    quote_text(&sandbox_of(lua)->text, language, "", text);
    sandbox_push_text(lua);
    return 1;
}

static int number(lua_State *lua) {
    double value = luaL_checknumber(lua, 1);
    luaL_argcheck(lua, fabs(value) < LARGEST_FRACTION, 1, "it must be a number below 10^10 either way");
    buffer_number(&sandbox_of(lua)->text, value);
    sandbox_push_text(lua);
    return 1;
}

// The string stays alive in the list, or in the item that holds it.
static const char *name_of_item(lua_State *lua, size_t index, double *bytes) {
    int top = lua_gettop(lua);
    if (lua_rawgeti(lua, 1, (lua_Integer)index + 1) == LUA_TTABLE) {
        lua_pushliteral(lua, "name");
        lua_rawget(lua, -2);
    }
    luaL_argcheck(lua, lua_type(lua, -1) == LUA_TSTRING, 1, "each item must be a string, or have a name");
    size_t length = 0;
    const char *name = lua_tolstring(lua, -1, &length);
    check_text(lua, name, length);
    *bytes += (double)length * MOST_GROWTH + BYTES_PER_NAME;
    lua_settop(lua, top);
    return name;
}

static int spell(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    size_t count = lua_rawlen(lua, 1);
    sandbox_spend(lua, (double)count * 4);
    const char **names = lua_newuserdatauv(lua, count * sizeof *names, 0);
    double bytes = 0;
    for (size_t i = 0; i < count; i++) {
        names[i] = name_of_item(lua, i, &bytes);
    }
    sandbox_expect_bytes(lua, bytes);
    Arena *arena = &sandbox_of(lua)->arena;
    lua_createtable(lua, (int)count, 0);
    if (count > 0) {
        const Sandbox *sandbox = sandbox_of(lua);
        sandbox_spend(lua, sandbox->previous ? (double)strlen(sandbox->previous) / BYTES_PER_STEP : 0);
        names = stable_names(
            arena, (NameRequest){names, count, (Spelling)lua_tointeger(lua, lua_upvalueindex(1)),
                                 .previous = {arena->allocator}, .previous_text = sandbox->previous,
                                 .fs = sandbox->host->files, .log = sandbox->is_quiet ? NULL : sandbox->log});
        sandbox_check_memory(lua, names != NULL);
    }
    for (size_t i = 0; names && i < count; i++) {
        lua_pushstring(lua, names[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    arena_free(arena);
    return 1;
}

static int log_message(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->is_quiet || ++sandbox->message_count > MOST_MESSAGES + 1) {
        return 0;
    }
    int count = lua_gettop(lua);
    luaL_Buffer words;
    luaL_buffinit(lua, &words);
    for (int i = 1; i <= count && luaL_bufflen(&words) < LONGEST_MESSAGE; i++) {
        luaL_addstring(&words, i > 1 ? "\t" : "");
        luaL_tolstring(lua, i, NULL);
        luaL_addvalue(&words);
    }
    luaL_pushresult(&words);
    const char *text = sandbox_tidy_message(sandbox, lua_tostring(lua, -1));
    sandbox_check_memory(lua, text != NULL);
    log_add(sandbox->log, (inlay_severity)lua_tointeger(lua, lua_upvalueindex(1)), INLAY_OK,
            (Place){.file = sandbox->path, .line = sandbox_line(lua)}, "%s",
            sandbox->message_count > MOST_MESSAGES ? "further messages are left out" : text);
    return 0;
}

static void set_function(lua_State *lua, const char *name, lua_CFunction function, size_t variant) {
    lua_pushinteger(lua, (lua_Integer)variant);
    lua_pushcclosure(lua, function, 1);
    lua_setfield(lua, -2, name);
}

static void open_helpers(lua_State *lua) {
    lua_pushglobaltable(lua);
    set_function(lua, "print", log_message, INLAY_NOTE);
    set_function(lua, "warn", log_message, INLAY_WARNING);
    lua_newtable(lua);
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        set_function(lua, languages[i], quote, i);
    }
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        set_function(lua, spellings[i], spell, i);
    }
    set_function(lua, "number", number, 0);
    lua_setfield(lua, -2, "inlay");
    lua_pop(lua, 1);
}

// The atlas as Lua tables. Each `set` function adds a field to the table on top of the stack.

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

static void push_atlas(lua_State *lua, const Atlas *atlas) {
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

// Loading a script, and running it.

enum { MOST_SCRIPT_BYTES = 16 << 20, LONGEST_EXTENSION = 32, MOST_TEXTURE_WORDS = 32 };

typedef struct ScriptFormat {
    Format format; /**< First, so that a Format leads to its ScriptFormat. */
    const char *source;
    size_t source_size;
    char extension[LONGEST_EXTENSION + 1];
    inlay_page_needs needs;
    const char *textures[MOST_TEXTURE_WORDS + 1];
    Arena *arena;
} ScriptFormat;

bool format_is_script(const char *name, size_t length) {
    static const char extension[] = ".lua";
    return length >= strlen(extension) &&
           text_starts_with_any_case(name + length - strlen(extension), extension);
}

// Leaves the table that the script returns on the stack, with its write function above it.
static void run_script(lua_State *lua, const ScriptFormat *script) {
    sandbox_open_library(lua);
    open_helpers(lua);
    sandbox_start_counting(lua);
    if (luaL_loadbufferx(lua, script->source, script->source_size, "=" SCRIPT_CHUNK, "t") != LUA_OK) {
        lua_error(lua);
    }
    lua_call(lua, 0, 1);
    if (!lua_istable(lua, -1) || lua_getfield(lua, -1, "write") != LUA_TFUNCTION) {
        luaL_error(lua, "an exporter must end like this: return { extension = \".txt\", write = "
                        "function(atlas) return \"text\" end }");
    }
}

// The keys of the table on top of the stack, in an order that is the same on each run. They last as long as
// the table and the block that this pushes.
static const char **push_sorted_keys(lua_State *lua, size_t *count, const char *fault) {
    int table = lua_gettop(lua);
    *count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1), ++*count) {
        if (lua_type(lua, -2) != LUA_TSTRING || strlen(lua_tostring(lua, -2)) != lua_rawlen(lua, -2) ||
            !utf8_is_valid(lua_tostring(lua, -2))) {
            luaL_error(lua, "%s", fault);
        }
    }
    const char **keys = lua_newuserdatauv(lua, *count * sizeof *keys, 0);
    const char **key = keys;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        *key++ = lua_tostring(lua, -2);
    }
    texts_sort_unique(keys, *count);
    return keys;
}

static int push_raw_field(lua_State *lua, int table, const char *key) {
    lua_pushstring(lua, key);
    return lua_rawget(lua, table);
}

// False if the key is none of these switches, which are then offered in its place.
static bool declare_switch(lua_State *lua, Suggestion *key, void *row, const FormatSwitch *switches,
                           size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal(key->typed, switches[i].name)) {
            if (!lua_isboolean(lua, -1)) {
                luaL_error(lua, "%s must be true or false", key->typed);
            }
            *((bool *)row + switches[i].offset) = lua_toboolean(lua, -1);
            return true;
        }
        suggestion_offer(key, switches[i].name);
    }
    return false;
}

static void declare_ability(lua_State *lua, const char *key, ScriptFormat *script) {
    static const char *const other_keys[] = {"rotation", "extension", "alpha", "textures"};
    Suggestion suggestion = {.typed = key};
    if (declare_switch(lua, &suggestion, &script->format.info, abilities, COUNT_OF(abilities)) ||
        declare_switch(lua, &suggestion, &script->needs, need_switches, COUNT_OF(need_switches))) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(other_keys); i++) {
        suggestion_offer(&suggestion, other_keys[i]);
    }
    luaL_error(lua, "an exporter has no key \"%s\"; the nearest is \"%s\"", key, suggestion.best);
}

static size_t find_word(lua_State *lua, const char *text, const char *const *words, size_t count,
                        const char *fault) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal(text, words[i])) {
            return i;
        }
    }
    return (size_t)luaL_error(lua, "%s", fault);
}

static bool is_texture_word(const char *word) {
    bool is_known = false;
    for (int kind = 0; texture_names[kind]; kind++) {
        for (int format = PIXEL_FORMAT_RGBA8; pixel_format_names[format]; format++) {
            is_known |= texture_word_covers(word, kind, format);
        }
    }
    return is_known;
}

static void declare_textures(lua_State *lua, ScriptFormat *script) {
    static const char fault[] = "textures must be a list of \"png\", \"webp\", \"jpg\", \"dds\" and "
                                "\"ktx2\"; the last two may name a pixel format, as \"dds/bc3\"";
    size_t count = lua_istable(lua, -1) ? lua_rawlen(lua, -1) : 0;
    if (count == 0 || count > MOST_TEXTURE_WORDS) {
        luaL_error(lua, "%s", fault);
    }
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        if (lua_rawgeti(lua, -1, (lua_Integer)i + 1) != LUA_TSTRING ||
            !is_texture_word(lua_tostring(lua, -1))) {
            luaL_error(lua, "%s", fault);
        }
        script->textures[i] = arena_text(script->arena, lua_tostring(lua, -1));
        sandbox_check_memory(lua, script->textures[i] != NULL);
    }
    script->needs.textures = script->textures;
}

// The value is on top of the stack.
static void declare(lua_State *lua, const char *key, ScriptFormat *script) {
    const char *text = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
    if (text_equal(key, "extension")) {
        if (text[0] != '.' || !text[1] || strlen(text) > LONGEST_EXTENSION || strpbrk(text, "/\\:") ||
            !utf8_is_valid(text)) {
            luaL_error(lua, "extension must be a dot and a few letters, as \".txt\"");
        }
        memcpy(script->extension, text, strlen(text) + 1);
    } else if (text_equal(key, "rotation")) {
        script->format.info.rotation =
            (inlay_rotation)find_word(lua, text, rotations, COUNT_OF(rotations),
                                      "rotation must be \"none\", \"clockwise\" or \"counterclockwise\"");
    } else if (text_equal(key, "alpha")) {
        script->needs.alpha =
            (inlay_alpha_use)find_word(lua, text, alpha_uses, COUNT_OF(alpha_uses),
                                       "alpha must be \"straight\", \"bled\", \"multiplied\" or \"unknown\"");
    } else if (text_equal(key, "textures")) {
        declare_textures(lua, script);
    } else if (!text_equal(key, "write")) {
        declare_ability(lua, key, script);
    }
}

static int read_declarations(lua_State *lua) {
    ScriptFormat *script = lua_touserdata(lua, 1);
    run_script(lua, script);
    lua_pop(lua, 1);
    int table = lua_gettop(lua);
    size_t count = 0;
    const char **keys = push_sorted_keys(lua, &count, "the keys of an exporter's table must be names");
    for (size_t i = 0; i < count; i++) {
        push_raw_field(lua, table, keys[i]);
        declare(lua, keys[i], script);
        lua_pop(lua, 1);
    }
    return 0;
}

// The content is on top of the stack.
static void keep_file(lua_State *lua, Export *export, const char *name) {
    size_t size = 0;
    const char *content = lua_tolstring(lua, -1, &size);
    buffer_append(export_file(export, name), content, size);
}

// A script reaches only files that are named after its output, so it cannot replace others in that folder.
static void check_file_names(lua_State *lua, Export *export, const char **names, size_t count) {
    const char *output = export->atlas->name;
    size_t length = strlen(output);
    const char **endings = lua_newuserdatauv(lua, count * sizeof *endings, 0);
    for (size_t i = 0; i < count; i++) {
        if (!text_starts_with(names[i], output) || !names[i][length] || !strchr(".-_/", names[i][length])) {
            luaL_error(lua, "the file name \"%s\" must start with atlas.name, and then one of . - _ /",
                       names[i]);
        }
        endings[i] = arena_printf(&export->arena, "a%s", names[i] + length); // any output's name is allowed
        sandbox_check_memory(lua, endings[i] != NULL);
    }
    const char **cleaned = identifiers_from(&export->arena, endings, count, SPELL_PATH);
    sandbox_check_memory(lua, cleaned != NULL);
    for (size_t i = 0; cleaned && i < count; i++) {
        if (!text_equal(cleaned[i], endings[i])) {
            luaL_error(lua,
                       "the file name \"%s\" is not safe and distinct on every system; use inlay.file_names",
                       names[i]);
        }
    }
}

static void keep_files(lua_State *lua, Export *export) {
    int table = lua_gettop(lua);
    size_t count = 0;
    const char **names = push_sorted_keys(
        lua, &count, "write must return text, or a table from file names to text. table.concat joins a list");
    if (count == 0) {
        luaL_error(lua, "write returned no files");
    }
    check_file_names(lua, export, names, count);
    double bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (push_raw_field(lua, table, names[i]) != LUA_TSTRING) {
            luaL_error(lua, "the content of \"%s\" must be a string", names[i]);
        }
        bytes += (double)lua_rawlen(lua, -1); // one string may be the content of many files
        sandbox_expect_bytes(lua, bytes);
        keep_file(lua, export, arena_text(&export->arena, names[i]));
        lua_pop(lua, 1);
    }
}

static int call_write(lua_State *lua) {
    Export *export = lua_touserdata(lua, 1);
    push_atlas(lua, export->atlas);
    run_script(lua, (const ScriptFormat *)export->format);
    lua_Debug write;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &write);
    sandbox_of(lua)->result_line = max_int(write.linedefined, 0);
    lua_pushvalue(lua, 2);
    lua_call(lua, 1, 1);
    if (lua_type(lua, -1) == LUA_TSTRING) {
        keep_file(lua, export,
                  arena_printf(&export->arena, "%s%s", export->atlas->name, export->format->info.extension));
    } else if (lua_istable(lua, -1)) {
        keep_files(lua, export);
    } else {
        luaL_error(lua, "write must return text, or a table from file names to text, not %s",
                   luaL_typename(lua, -1));
    }
    return 0;
}

// For the sandbox's caps, a few vertices of a mesh count as one more frame.
static size_t weigh_frames(const Atlas *atlas) {
    size_t weight = atlas->frame_count;
    for (size_t i = 0; i < atlas->frame_count; i++) {
        weight += atlas->frames[i].mesh ? atlas->frames[i].mesh->vertex_count / 4 : 0;
    }
    return weight;
}

static void write_by_script(Export *export) {
    Sandbox sandbox = {export->host, export->format->script, export->log, weigh_frames(export->atlas),
                       export_previous_text(export)};
    inlay_status status = export->status ? export->status : sandbox_run(&sandbox, call_write, export);
    export->status = export->status ? export->status : status;
}

static inlay_status read_source(const Files *fs, Arena *arena, ScriptFormat *script, inlay_log *log) {
    Place place = IN_FILE(script->format.script);
    Scratch scratch = {arena->allocator};
    Bytes file = {0};
    int error = file_read(fs, place.file, MOST_SCRIPT_BYTES, &scratch, &file, NULL);
    char *source = NULL;
    inlay_status status =
        error ? INLAY_OK : utf8_read_file(file, place.file, arena, &source, &script->source_size, log);
    scratch_free(&scratch);
    if (error == ENOENT || error == ENOTDIR) {
        return log_error(
            log, INLAY_NOT_FOUND, place,
            "no such exporter. Its path is relative to the project file if it is named there, or "
            "else to the current folder");
    }
    if (error && error != ENOMEM) {
        return log_error(log, INLAY_BAD_INPUT, place, "this exporter cannot be read: %s",
                         file_error_text(error));
    }
    if (source && text_starts_with(source, "#!")) {
        source[0] = source[1] = '-';
    }
    script->source = source;
    return error ? log_no_memory(log) : status;
}

inlay_status script_format_load(const Host *host, Arena *arena, const char *path, const Format **format,
                                inlay_log *log) {
    ScriptFormat *script = ARENA_ARRAY(arena, ScriptFormat, 1);
    if (!script) {
        return log_no_memory(log);
    }
    // Whatever would mislead a script that has not heard of it is off until declared.
    *script = (ScriptFormat){.format = {.info = {.name = path_name(path),
                                                 .description = "",
                                                 .needs = &script->needs,
                                                 .extension = script->extension,
                                                 .pivots = true,
                                                 .slices = true,
                                                 .points_and_boxes = true,
                                                 .animations = true,
                                                 .outlines = true,
                                                 .data = true},
                                        .write = write_by_script,
                                        .reads_previous = true,
                                        .script = path},
                             .extension = ".txt",
                             .needs = any_needs,
                             .arena = arena};
    *format = &script->format;
    inlay_status status = read_source(host->files, arena, script, log);
    Sandbox sandbox = {host, path, log, .is_quiet = true}; // its top level runs again before it writes
    return status ? status : sandbox_run(&sandbox, read_declarations, script);
}
