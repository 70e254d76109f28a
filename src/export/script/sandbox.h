// A Lua state that has caps on its work and its memory, and can reach nothing outside itself.
#ifndef INLAY_EXPORT_SCRIPT_SANDBOX_H
#define INLAY_EXPORT_SCRIPT_SANDBOX_H

#include "base/host.h"
#include "base/log.h"

#include <lauxlib.h>
#include <lua.h>

/** The names of chunks, with which Lua starts its messages. */
#define SCRIPT_CHUNK "script"
#define LIBRARY_CHUNK "library"

/** One step is an instruction, a move of the pattern matcher, or this many bytes allocated or scanned. */
enum { BYTES_PER_STEP = 64 };

enum { LONGEST_MESSAGE = 2000 };

typedef enum Cap { CAP_NONE, CAP_WORK, CAP_MEMORY, CAP_TIME } Cap;

/** Start it with the first group of fields, and the rest zeroed. */
typedef struct Sandbox {
    const Host *host; /**< For its clock. The script reaches none of it. */
    const char *path; /**< Of the script, for messages. */
    inlay_log *log;
    size_t frame_count;   /**< The caps grow with it. */
    const char *previous; /**< The text of its previous output, or NULL. */
    bool is_quiet;        /**< What the script prints is dropped. */

    /** For C functions, whose own memory would leak when Lua unwinds them. */
    Buffer text;
    Arena arena;

    lua_State *lua;
    int64_t steps_left;
    uint64_t bytes_used, most_bytes;
    double deadline;
    Cap reached;
    int error_line;
    int result_line; /**< Blamed for an error that comes after the script has returned. */
    size_t message_count;
} Sandbox;

/** Calls `body` in a fresh state, with `context` as its light userdata argument, and logs any error. */
inlay_status sandbox_run(Sandbox *sandbox, lua_CFunction body, void *context);

Sandbox *sandbox_of(lua_State *lua);

/** Starts the caps. What was made until now does not count. */
void sandbox_start_counting(lua_State *lua);

/** Counts work that a C function is about to do, and stops the script if that is too much. */
void sandbox_spend(lua_State *lua, double steps);

/** The same for memory. */
void sandbox_expect_bytes(lua_State *lua, double bytes);

/** The line of the script that is running, or 0. */
int sandbox_line(lua_State *lua);

/** A script's words for the log: cut to LONGEST_MESSAGE, and valid UTF-8. NULL if memory runs out. */
const char *sandbox_tidy_message(Sandbox *sandbox, const char *message);

/** Pushes the sandbox's text, and empties it. */
void sandbox_push_text(lua_State *lua);

/** Raises an error if an allocation outside Lua failed. */
void sandbox_check_memory(lua_State *lua, bool was_enough);

/** Opens the parts of Lua's library that reach nothing outside, metered and made deterministic. */
void sandbox_open_library(lua_State *lua);

#endif
