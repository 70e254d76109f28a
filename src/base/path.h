// Paths as text; nothing here touches a disk. Functions that take an arena give NULL when memory runs out.
#ifndef INLAY_BASE_PATH_H
#define INLAY_BASE_PATH_H

#include "base/memory.h"

/** Windows also has drives and backslashes, and ignores case. What these functions add is always a slash. */
#if defined(__wasm__)
extern bool
    system_has_windows_paths; /**< One build runs on every system, so its host sets this at the start. */
#define PATHS_OF_WINDOWS system_has_windows_paths
#elif defined(_WIN32)
enum { PATHS_OF_WINDOWS = true };
#else
enum { PATHS_OF_WINDOWS = false };
#endif

/** The usual disks of macOS ignore case, and how an accented letter is composed. */
#ifdef __APPLE__
enum { PATHS_OF_MACOS = true };
#else
enum { PATHS_OF_MACOS = false };
#endif

/** The length of a leading "/", or on Windows also of "C:/", "C:" or "//server/share/". */
size_t path_root_length(const char *path);

/** Whether it has a root, and so cannot be put below a folder. */
bool path_is_absolute(const char *path);

/** Whether Windows would write to a device or a hidden stream, or under another name. */
bool path_is_forbidden_on_windows(const char *path);

/** Whether it is "~", or starts with "~/". */
bool path_starts_at_home(const char *path);

/** Whether Windows takes the first part for a device, as it does "con" and "aux.png". */
bool path_starts_with_device(const char *path);

/** The part after the last slash; "" if the path ends in one. */
const char *path_name(const char *path);

/** The name's last dot and what follows, or the "" at its end. A dot that starts the name does not count. */
const char *path_extension(const char *path);

/** The name less its extension. */
char *path_stem(Arena *arena, const char *path);

/** The path less its name: "a" for "a/b" and "a/", "/" for "/a", "" for "a". */
char *path_parent(Arena *arena, const char *path);

/** `tail` below `folder`; only `tail` if that is absolute or the folder is "". */
char *path_join(Arena *arena, const char *folder, const char *tail);

/** Turns backslashes, as typed on Windows, into slashes. Returns `path`, which may be NULL. */
char *path_use_slashes(char *path);

/** The same, but only on a system where a backslash cannot be part of a name. */
char *path_from_system(char *path);

/** Without doubled or final slashes, "." parts, or parts that a ".." undoes. "" is the current folder. */
char *path_tidy(Arena *arena, const char *path);

/** path_join and then path_tidy. A NULL folder is taken as a lack of memory. */
char *path_join_tidy(Arena *arena, const char *folder, const char *tail);

/** The tidy way to `path` from `folder`, which must be absolute and tidy; "." if they are the same. */
char *path_relative(Arena *arena, const char *folder, const char *path);

/** Whether a tidy path may lead out of the folder that it is relative to. */
bool path_leads_out(const char *path);

#endif
