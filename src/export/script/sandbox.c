#include "export/script/sandbox.h"

#include "base/text.h"
#include "export/script/pattern_cost.h"

#include <lualib.h>
#include <stdlib.h>

enum {
    BASE_STEPS = 50000000,
    STEPS_PER_FRAME = 20000,
    BASE_BYTES = 128 << 20,
    BYTES_PER_FRAME = 4096,
    // Memory is checked between instructions, where garbage can be collected first and the line is known.
    // Within one instruction it may reach this multiple of the cap.
    HARD_CAP_FACTOR = 3,
    // A last resort, for the few instructions whose cost no count shows, such as comparing huge strings.
    MOST_SECONDS = 120,
    STEPS_PER_CHECK = 500,
};

static int64_t step_cap(const Sandbox *sandbox) {
    return BASE_STEPS + (int64_t)sandbox->frame_count * STEPS_PER_FRAME;
}

static size_t byte_cap(const Sandbox *sandbox) {
    return BASE_BYTES + sandbox->frame_count * BYTES_PER_FRAME;
}

Sandbox *sandbox_of(lua_State *lua) {
    void *sandbox = NULL;
    lua_getallocf(lua, &sandbox);
    return sandbox;
}

int sandbox_line(lua_State *lua) {
    lua_Debug call;
    for (int level = 0; lua_getstack(lua, level, &call); level++) {
        if (lua_getinfo(lua, "Sl", &call) && text_equal(call.source, "=" SCRIPT_CHUNK)) {
            return max_int(call.currentline, 0);
        }
    }
    return 0;
}

static void check_caps(lua_State *lua, lua_Debug *call);

static void check_after(lua_State *lua, int instructions) {
    if (lua_gethookcount(lua) != instructions) { // setting a hook visits every call on the stack
        lua_sethook(lua, check_caps, LUA_MASKCOUNT, instructions);
    }
}

// Every later instruction fails too, so that pcall cannot carry on past a cap.
static void stop(lua_State *lua, Cap cap) {
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->reached == CAP_NONE) {
        sandbox->reached = cap;
        sandbox->error_line = sandbox_line(lua);
    }
    check_after(lua, 1);
    lua_pushnil(lua);
    lua_error(lua);
}

void sandbox_spend(lua_State *lua, double steps) {
    Sandbox *sandbox = sandbox_of(lua);
    if (steps > (double)sandbox->steps_left) {
        stop(lua, CAP_WORK);
    }
    sandbox->steps_left -= steps > 0 ? (int64_t)steps : 0;
}

void sandbox_expect_bytes(lua_State *lua, double bytes) {
    Sandbox *sandbox = sandbox_of(lua);
    if ((double)sandbox->bytes_used + bytes > (double)sandbox->most_bytes) {
        lua_gc(lua, LUA_GCCOLLECT);
        sandbox->steps_left -= (int64_t)(sandbox->bytes_used / BYTES_PER_STEP);
        if ((double)sandbox->bytes_used + bytes > (double)sandbox->most_bytes) {
            stop(lua, CAP_MEMORY);
        }
    }
}

static void check_caps(lua_State *lua, lua_Debug *call) {
    (void)call;
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->reached != CAP_NONE || host_seconds(sandbox->host) > sandbox->deadline) {
        stop(lua, CAP_TIME);
    }
    sandbox_expect_bytes(lua, 0);
    sandbox_spend(lua, STEPS_PER_CHECK);
    check_after(lua, STEPS_PER_CHECK);
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    Sandbox *sandbox = context;
    old_size = block ? old_size : 0; // for a new block it is a type's tag
    if (size == 0) {
        memory_free(sandbox->host->allocator, block);
        sandbox->bytes_used -= old_size;
        return NULL;
    }
    bool is_counted = sandbox->most_bytes > 0 && size > old_size;
    if (is_counted &&
        (double)sandbox->bytes_used + (double)size > HARD_CAP_FACTOR * (double)sandbox->most_bytes) {
        sandbox->reached = sandbox->reached ? sandbox->reached : CAP_MEMORY;
        check_after(sandbox->lua, 1);
        return NULL;
    }
    void *moved = memory_resize(sandbox->host->allocator, block, min_size(old_size, size), size);
    sandbox->bytes_used += moved ? (uint64_t)size - old_size : 0;
    if (is_counted) {
        sandbox->steps_left -= (int64_t)(size / BYTES_PER_STEP);
        if (sandbox->steps_left < 0 || sandbox->bytes_used > sandbox->most_bytes) {
            check_after(sandbox->lua, 1);
        }
    }
    return moved;
}

void sandbox_start_counting(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    sandbox->steps_left = step_cap(sandbox);
    sandbox->most_bytes = sandbox->bytes_used + byte_cap(sandbox);
    sandbox->deadline = host_seconds(sandbox->host) + MOST_SECONDS;
    check_after(lua, STEPS_PER_CHECK);
}

void sandbox_check_memory(lua_State *lua, bool was_enough) {
    if (!was_enough) {
        sandbox_of(lua)->text.failed = true;
        stop(lua, CAP_MEMORY);
    }
}

void sandbox_push_text(lua_State *lua) {
    Buffer *text = &sandbox_of(lua)->text;
    size_t size = text->size;
    sandbox_check_memory(lua, !text->failed);
    text->size = 0;
    lua_pushlstring(lua, size ? (const char *)text->data : "", size);
}

static int note_error_line(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->reached == CAP_NONE) {
        sandbox->error_line = sandbox_line(lua);
    }
    return 1;
}

// Lua puts "CHUNK:LINE: " before a message, and again each time that it is raised anew.
static const char *take_places(const char *message, int *line) {
    for (;;) {
        bool is_script = text_starts_with(message, SCRIPT_CHUNK ":");
        if (!is_script && !text_starts_with(message, LIBRARY_CHUNK ":")) {
            return message;
        }
        char *rest = NULL;
        long number = strtol(strchr(message, ':') + 1, &rest, 10);
        if (!text_starts_with(rest, ": ")) {
            return message;
        }
        *line = is_script ? (int)number : *line;
        message = rest + 2;
    }
}

const char *sandbox_tidy_message(Sandbox *sandbox, const char *message) {
    const char *start = arena_printf(&sandbox->arena, "%.*s", LONGEST_MESSAGE, message);
    return start ? utf8_repair(&sandbox->arena, start) : NULL;
}

static inlay_status report(Sandbox *sandbox) {
    Place place = {.file = sandbox->path,
                   .line = sandbox->error_line ? sandbox->error_line : sandbox->result_line};
    if (sandbox->reached == CAP_WORK) {
        return log_error(sandbox->log, INLAY_BAD_INPUT, place,
                         "the exporter passed its limit of %d million steps of work. Look for a loop that "
                         "never ends, or a pattern that backtracks",
                         (int)(step_cap(sandbox) / 1000000));
    }
    if (sandbox->reached == CAP_MEMORY) {
        return log_error(sandbox->log, INLAY_BAD_INPUT, place,
                         "the exporter passed its limit of %zu MiB of memory. Look for a table or a string "
                         "that grows without end",
                         byte_cap(sandbox) >> 20);
    }
    if (sandbox->reached == CAP_TIME) {
        return log_error(sandbox->log, INLAY_BAD_INPUT, place,
                         "the exporter passed its limit of %d seconds. Look for a loop that never ends",
                         MOST_SECONDS);
    }
    const char *message = lua_type(sandbox->lua, -1) == LUA_TSTRING
                              ? take_places(lua_tostring(sandbox->lua, -1), &place.line)
                              : "the exporter raised an error that is not a string";
    message = sandbox_tidy_message(sandbox, message);
    return message ? log_error(sandbox->log, INLAY_BAD_INPUT, place, "%s", message)
                   : log_no_memory(sandbox->log);
}

inlay_status sandbox_run(Sandbox *sandbox, lua_CFunction body, void *context) {
    sandbox->text.allocator = sandbox->arena.allocator = sandbox->host->allocator;
    lua_State *lua = sandbox->lua = lua_newstate(allocate, sandbox);
    if (!lua) {
        return log_no_memory(sandbox->log);
    }
    sandbox->steps_left = INT64_MAX;
    lua_pushcfunction(lua, note_error_line);
    lua_pushcfunction(lua, body);
    lua_pushlightuserdata(lua, context);
    int outcome = lua_pcall(lua, 1, 0, 1);
    inlay_status status = INLAY_OK;
    if (sandbox->text.failed || (outcome == LUA_ERRMEM && sandbox->reached == CAP_NONE)) {
        status = log_no_memory(sandbox->log);
    } else if (outcome != LUA_OK || sandbox->reached != CAP_NONE) {
        status = report(sandbox);
    }
    sandbox->most_bytes = 0;
    lua_close(lua);
    buffer_free(&sandbox->text);
    arena_free(&sandbox->arena);
    return status;
}

// Lua's own order of keys changes from run to run, and its sort picks pivots by the clock.
static const char DETERMINISTIC_LIBRARY[] =
    "local any_next, type, error = next, type, error\n"
    "local ranks = {number = 1, string = 2, boolean = 3}\n"
    "local function is_before(a, b)\n"
    "  local first, second = ranks[type(a)], ranks[type(b)]\n"
    "  if not (first and second) then error('keys that are tables or functions have no order') end\n"
    "  if first ~= second then return first < second end\n"
    "  if first == ranks.boolean then return b and not a end\n"
    "  return a < b\n"
    "end\n"
    "local function need_table(value, name)\n"
    "  if type(value) ~= 'table' then error(name .. ' needs a table, not ' .. type(value)) end\n"
    "end\n"
    "local function is_less(a, b) return a < b end\n"
    "local function merge_sort(list, low, high, less, spare)\n"
    "  if low >= high then return end\n"
    "  local middle = (low + high) // 2\n"
    "  merge_sort(list, low, middle, less, spare)\n"
    "  merge_sort(list, middle + 1, high, less, spare)\n"
    "  for i = low, middle do spare[i - low + 1] = list[i] end\n"
    "  local left, right = 1, middle + 1\n"
    "  for to = low, high do\n"
    "    if to == right then return end\n"
    "    if right <= high and less(list[right], spare[left]) then\n"
    "      list[to], right = list[right], right + 1\n"
    "    else\n"
    "      list[to], left = spare[left], left + 1\n"
    "    end\n"
    "  end\n"
    "end\n"
    "function table.sort(list, less)\n"
    "  need_table(list, 'table.sort')\n"
    "  merge_sort(list, 1, #list, less or is_less, {})\n"
    "end\n"
    "function pairs(map)\n"
    "  need_table(map, 'pairs')\n"
    "  local keys, at = {}, 0\n"
    "  for key in any_next, map do keys[#keys + 1] = key end\n"
    "  merge_sort(keys, 1, #keys, is_before, {})\n"
    "  return function()\n"
    "    repeat at = at + 1 until keys[at] == nil or map[keys[at]] ~= nil\n"
    "    if keys[at] ~= nil then return keys[at], map[keys[at]] end\n"
    "  end\n"
    "end\n"
    "function next(map, after)\n"
    "  need_table(map, 'next')\n"
    "  local least, found\n"
    "  for key, value in any_next, map do\n"
    "    if (after == nil or is_before(after, key)) and (least == nil or is_before(key, least)) then\n"
    "      least, found = key, value\n"
    "    end\n"
    "  end\n"
    "  return least, found\n"
    "end\n";

static Bytes text_argument(lua_State *lua, int index) {
    Bytes text = {0};
    text.data = (const uint8_t *)luaL_checklstring(lua, index, &text.size);
    return text;
}

static PatternSearch search_from(lua_State *lua, lua_Integer start, int64_t most_matches) {
    PatternSearch search = {text_argument(lua, 1), text_argument(lua, 2), .most_matches = most_matches,
                            .most_steps = sandbox_of(lua)->steps_left};
    lua_Integer size = (lua_Integer)search.subject.size;
    search.start = (size_t)(start > 0 ? start - 1 : start == 0 || start < -size ? 0 : size + start);
    return search;
}

static PatternCost cost_with_anchor(PatternSearch search) {
    search.is_anchored = !search.is_plain && *search.pattern.data == '^';
    search.pattern =
        (Bytes){search.pattern.data + search.is_anchored, search.pattern.size - search.is_anchored};
    return pattern_cost(&search);
}

static double cost_of_match(lua_State *lua) {
    return (double)cost_with_anchor(search_from(lua, luaL_optinteger(lua, 3, 1), 1)).steps;
}

static double cost_of_find(lua_State *lua) {
    static const char special[] = "^$*+?.([%-";
    PatternSearch search = search_from(lua, luaL_optinteger(lua, 3, 1), 1);
    size_t plain = 0;
    while (plain < search.pattern.size && !memchr(special, search.pattern.data[plain], sizeof special - 1)) {
        plain++;
    }
    search.is_plain = lua_toboolean(lua, 4) || plain == search.pattern.size;
    return (double)plain + (double)cost_with_anchor(search).steps;
}

static double cost_of_gmatch(lua_State *lua) {
    PatternSearch search = search_from(lua, luaL_optinteger(lua, 3, 1), INT64_MAX);
    return (double)pattern_cost(&search).steps;
}

static double cost_of_gsub(lua_State *lua) {
    PatternCost cost = cost_with_anchor(search_from(lua, 1, luaL_optinteger(lua, 4, LUA_MAXINTEGER)));
    double replacement = lua_type(lua, 3) == LUA_TSTRING ? (double)lua_rawlen(lua, 3) : 1;
    return (double)cost.steps + (double)cost.matches * replacement;
}

static double cost_of_rep(lua_State *lua) {
    double count = (double)luaL_checkinteger(lua, 2);
    size_t separator = 0;
    luaL_optlstring(lua, 3, "", &separator);
    sandbox_expect_bytes(lua, count * (double)(text_argument(lua, 1).size + separator));
    return count / 4;
}

static double cost_of_scan(lua_State *lua) {
    return lua_type(lua, 1) == LUA_TSTRING ? (double)lua_rawlen(lua, 1) / BYTES_PER_STEP : 0;
}

// In a format of string.pack, l, L, T and a bare s would take the machine's sizes. Here all have 8 bytes.
static double cost_of_packing(lua_State *lua) {
    Bytes format = text_argument(lua, 1);
    luaL_Buffer fixed;
    luaL_buffinit(lua, &fixed);
    for (const char *at = (const char *)format.data; *at; at++) {
        if (strchr("lLT", *at) || (*at == 's' && !char_is_digit(at[1]))) {
            luaL_addstring(&fixed, *at == 's' ? "s8" : *at == 'l' ? "i8 " : "I8 ");
        } else {
            luaL_addchar(&fixed, *at);
        }
    }
    luaL_pushresult(&fixed);
    lua_replace(lua, 1);
    return cost_of_scan(lua);
}

// A __len could give one length here and another to the function itself.
static double list_length(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argcheck(lua, luaL_getmetafield(lua, 1, "__len") == LUA_TNIL, 1, "it cannot have a __len");
    return (double)lua_rawlen(lua, 1);
}

static double cost_of_insert(lua_State *lua) {
    return lua_gettop(lua) > 2 ? list_length(lua) - (double)luaL_checkinteger(lua, 2) : 0;
}

static double cost_of_remove(lua_State *lua) {
    double length = list_length(lua);
    return lua_isnoneornil(lua, 2) ? 0 : length - (double)luaL_checkinteger(lua, 2);
}

static double span(lua_Integer first, lua_Integer last) {
    return last > first ? (double)((lua_Unsigned)last - (lua_Unsigned)first) : 0;
}

static double cost_of_concat(lua_State *lua) {
    list_length(lua);
    return span(luaL_optinteger(lua, 3, 1), luaL_optinteger(lua, 4, (lua_Integer)lua_rawlen(lua, 1)));
}

static double cost_of_move(lua_State *lua) {
    return span(luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
}

// A finaliser runs where nothing is counted, and a weak table would show when garbage is collected.
static double cost_of_setmetatable(lua_State *lua) {
    static const char *const refused[] = {"__gc", "__mode"};
    for (size_t i = 0; i < COUNT_OF(refused) && lua_istable(lua, 2); i++) {
        lua_pushstring(lua, refused[i]);
        if (lua_rawget(lua, 2) != LUA_TNIL) {
            luaL_error(lua, "an exporter cannot use %s", refused[i]);
        }
        lua_pop(lua, 1);
    }
    return 0;
}

/** A function that can work for long without allocating. Each of its results costs a step too. */
typedef struct Metered {
    const char *library, *name;
    double (*cost)(lua_State *lua);
} Metered;

static const Metered metered[] = {
    {"string", "find", cost_of_find},
    {"string", "match", cost_of_match},
    {"string", "gmatch", cost_of_gmatch},
    {"string", "gsub", cost_of_gsub},
    {"string", "rep", cost_of_rep},
    {"string", "byte"},
    {"string", "pack", cost_of_packing},
    {"string", "packsize", cost_of_packing},
    {"string", "unpack", cost_of_packing},
    {"table", "insert", cost_of_insert},
    {"table", "remove", cost_of_remove},
    {"table", "concat", cost_of_concat},
    {"table", "move", cost_of_move},
    {"table", "unpack"},
    {"utf8", "len", cost_of_scan},
    {"utf8", "offset", cost_of_scan},
    {"utf8", "codepoint"},
    {LUA_GNAME, "tonumber", cost_of_scan},
    {LUA_GNAME, "setmetatable", cost_of_setmetatable},
};

// xpcall's handler would run uncounted after a cap.
static const Metered removed[] = {
    {LUA_GNAME, "dofile"}, {LUA_GNAME, "loadfile"}, {LUA_GNAME, "load"}, {LUA_GNAME, "collectgarbage"},
    {LUA_GNAME, "xpcall"}, {"string", "dump"},      {"math", "random"},  {"math", "randomseed"},
};

// The original is called in this frame, so that its errors keep their function's name and line.
static int call_metered(lua_State *lua) {
    const Metered *function = &metered[lua_tointeger(lua, lua_upvalueindex(2))];
    sandbox_spend(lua, function->cost ? function->cost(lua) : 0);
    int result_count = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    sandbox_of(lua)->steps_left -= result_count;
    return result_count;
}

void sandbox_open_library(lua_State *lua) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {"string", luaopen_string},
                                         {"table", luaopen_table},
                                         {"math", luaopen_math},
                                         {"utf8", luaopen_utf8}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    for (size_t i = 0; i < COUNT_OF(removed); i++) {
        lua_getglobal(lua, removed[i].library);
        lua_pushnil(lua);
        lua_setfield(lua, -2, removed[i].name);
        lua_pop(lua, 1);
    }
    for (size_t i = 0; i < COUNT_OF(metered); i++) {
        lua_getglobal(lua, metered[i].library);
        lua_getfield(lua, -1, metered[i].name);
        lua_pushinteger(lua, (lua_Integer)i);
        lua_pushcclosure(lua, call_metered, 2);
        lua_setfield(lua, -2, metered[i].name);
        lua_pop(lua, 1);
    }
    if (luaL_loadbufferx(lua, DETERMINISTIC_LIBRARY, sizeof DETERMINISTIC_LIBRARY - 1, "=" LIBRARY_CHUNK,
                         "t") != LUA_OK) {
        lua_error(lua);
    }
    lua_call(lua, 0, 0);
}
