#include "export/script/script_format.h"

#include "base/file.h"
#include "base/format_words.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "export/earlier.h"
#include "export/export.h"
#include "export/page_needs.h"
#include "export/script/library.h"

#include <errno.h>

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
    script_open_library(lua);
    script_open_helpers(lua);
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
    script_push_atlas(lua, export->atlas);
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

static inlay_status write_by_script(Export *export) {
    Sandbox sandbox = {export->format->script, export->log, weigh_frames(export->atlas)};
    inlay_status status = export_read_earlier_text(export, &sandbox.earlier);
    return status ? status : sandbox_run(&sandbox, call_write, export);
}

static inlay_status read_source(Arena *arena, ScriptFormat *script, inlay_log *log) {
    Place place = IN_FILE(script->format.script);
    Scratch scratch = {0};
    Bytes file = {0};
    int error = file_read(AMBIENT_FILES, place.file, MOST_SCRIPT_BYTES, &scratch, &file, NULL);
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

inlay_status script_format_load(Arena *arena, const char *path, const Format **format, inlay_log *log) {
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
                                        .reads_earlier = true,
                                        .script = path},
                             .extension = ".txt",
                             .needs = any_needs,
                             .arena = arena};
    *format = &script->format;
    inlay_status status = read_source(arena, script, log);
    Sandbox sandbox = {path, log, .is_quiet = true}; // its top level runs again before it writes
    return status ? status : sandbox_run(&sandbox, read_declarations, script);
}
