// The trial bounds Lua's matcher only if it makes the same moves, so the two must find the same matches.
#include "base/buffer.h"
#include "base/hash.h"
#include "export/script/pattern_cost.h"
#include "testing.h"

#include <lauxlib.h>
#include <lualib.h>

static void append_random(Buffer *out, Random *random, const char *const *parts, size_t count, int most) {
    out->size = 0;
    for (int left = random_below(random, most + 1); left > 0; left--) {
        buffer_text(out, parts[random_below(random, (int)count)]);
    }
    buffer_string(out);
}

// -1 if Lua refuses the pattern.
static int64_t count_with_lua(lua_State *lua, const char *subject, const char *pattern) {
    lua_settop(lua, 1);
    lua_getfield(lua, 1, "gsub");
    lua_pushstring(lua, subject);
    lua_pushstring(lua, pattern);
    lua_pushliteral(lua, "");
    return lua_pcall(lua, 3, 2, 0) == LUA_OK ? lua_tointeger(lua, -1) : -1;
}

static void finds_what_lua_finds(void **state) {
    (void)state;
    static const char *const letters[] = {"a", "a", "b", "B", "1", " ", "(",
                                          ")", "]", "-", "^", "$", "z", "%"};
    static const char *const items[] = {"a",  "b",    ".",     "*",    "+",      "-",    "?",      "(",  ")",
                                        "()", "(a*)", "(.)",   "%1",   "%2",     "%a",   "%D",     "%s", "%u",
                                        "%p", "%z",   "%Z",    "%",    "%b()",   "%baa", "%f[%a]", "%f", "[",
                                        "]",  "[^",   "[a-z]", "[]a]", "[^%d-]", "$",    "z"};
    lua_State *lua = luaL_newstate();
    luaL_requiref(lua, "string", luaopen_string, false);
    Random random = {1};
    Buffer subject = {0};
    Buffer pattern = {0};
    int matched = 0;
    for (int round = 0; round < 100000; round++) {
        append_random(&subject, &random, letters, COUNT_OF(letters), 12);
        append_random(&pattern, &random, items, COUNT_OF(items), 5);
        PatternSearch search = {buffer_bytes(&subject), buffer_bytes(&pattern), 0, INT64_MAX, INT64_MAX};
        int64_t found = pattern_cost(&search).matches;
        int64_t wanted = count_with_lua(lua, buffer_string(&subject), buffer_string(&pattern));
        if (wanted >= 0 && found != wanted) {
            fail_msg("\"%s\" in \"%s\"", buffer_string(&pattern), buffer_string(&subject));
        }
        matched += wanted > 0 && pattern.size > 0;
    }
    assert_true(matched > 5000);
    buffer_free(&subject);
    buffer_free(&pattern);
    lua_close(lua);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_what_lua_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
