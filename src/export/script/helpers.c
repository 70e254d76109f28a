// The functions that scripts find in the table `inlay`, and their way to the log.
#include "base/json_write.h"
#include "base/unicode.h"
#include "export/escape.h"
#include "export/script/library.h"
#include "export/stable_names.h"

#include <math.h>

enum {
    MOST_MESSAGES = 100,
    MOST_GROWTH = 6,      // of a byte that is escaped
    BYTES_PER_NAME = 256, // besides its text, while identifiers are made
};

static const double LARGEST_FRACTION = 1e10; // for buffer_number

static const struct {
    const char *name;
    void (*write)(Buffer *out, const char *before, const char *text);
    NameFault fault;
} quoters[] = {
    {"json", json_text}, {"xml", xml_attribute, xml_fault},
    {"lua", lua_text},   {"c", c_text},
    {"css", css_text},   {"godot", godot_text},
    {"yaml", yaml_text}, {"rust", rust_text},
};

static const char *const spellings[] = {
    [SPELL_IDENTIFIER] = "identifiers", [SPELL_CONSTANT] = "constants", [SPELL_PATH] = "file_names"};

static void check_text(lua_State *lua, const char *text, size_t length) {
    sandbox_spend(lua, (double)length);
    if (strlen(text) != length || !utf8_is_valid(text)) {
        luaL_argerror(lua, 1, "text must be UTF-8, with no zero byte");
    }
}

static int quote(lua_State *lua) {
    lua_Integer language = lua_tointeger(lua, lua_upvalueindex(1));
    size_t length = 0;
    const char *text = luaL_checklstring(lua, 1, &length);
    check_text(lua, text, length);
    sandbox_expect_bytes(lua, (double)length * MOST_GROWTH);
    const char *fault = quoters[language].fault ? quoters[language].fault(text) : NULL;
    if (fault) {
        json_string(&sandbox_of(lua)->text, text);
        sandbox_push_text(lua);
        return luaL_error(lua, "the name %s %s. Rename it", lua_tostring(lua, -1), fault);
    }
    quoters[language].write(&sandbox_of(lua)->text, "", text);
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
        sandbox_spend(lua, sandbox->earlier ? (double)strlen(sandbox->earlier) / BYTES_PER_STEP : 0);
        names =
            stable_names(arena, (NameRequest){names, count, (Spelling)lua_tointeger(lua, lua_upvalueindex(1)),
                                              .earlier_text = sandbox->earlier,
                                              .log = sandbox->is_quiet ? NULL : sandbox->log});
        sandbox_check_memory(lua, names != NULL);
    }
    for (size_t i = 0; names && i < count; i++) {
        lua_pushstring(lua, names[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    arena_free(arena);
    return 1;
}

static int say(lua_State *lua) {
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

void script_open_helpers(lua_State *lua) {
    lua_pushglobaltable(lua);
    set_function(lua, "print", say, INLAY_NOTE);
    set_function(lua, "warn", say, INLAY_WARNING);
    lua_newtable(lua);
    for (size_t i = 0; i < COUNT_OF(quoters); i++) {
        set_function(lua, quoters[i].name, quote, i);
    }
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        set_function(lua, spellings[i], spell, i);
    }
    set_function(lua, "number", number, 0);
    lua_setfield(lua, -2, "inlay");
    lua_pop(lua, 1);
}
