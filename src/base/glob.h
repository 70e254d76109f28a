// Wildcard patterns for names whose parts are separated by slashes.
//   ?  one character     *  any run within a part     **  any run, across parts
//   [a-z] [!a-z]  one character in or not in a set    {a,b}  either text
#ifndef INLAY_BASE_GLOB_H
#define INLAY_BASE_GLOB_H

#include "base/buffer.h"

/** A bracket or brace that is never closed stands for itself. The time taken is at most quadratic. */
bool glob_match(const char *pattern, const char *text, size_t length);

/** How many bytes come before the first wildcard. */
size_t glob_literal_length(const char *pattern);

/**
 * A bit for each pair of neighbouring bytes. A text has all the clues of a pattern that matches it, or its
 * start, so most of the others are ruled out far more quickly than by matching.
 */
typedef uint64_t GlobClues;

GlobClues glob_clues_of_text(const char *text, size_t length);
GlobClues glob_clues_of_pattern(const char *pattern);

static inline bool glob_may_match(GlobClues pattern, GlobClues text) {
    return (pattern & ~text) == 0;
}

#define GLOB_GAP "\1"

/**
 * Appends a text with its terminator for each way through the pattern's braces and small sets, with GLOB_GAP
 * for the other wildcards. Whatever the pattern matches holds all the runs between the gaps of one of them.
 */
void glob_list_runs(const char *pattern, Buffer *runs);

/**
 * A pattern for just this text, or NULL if memory runs out. A backslash or a control character becomes "?",
 * since a project file would read either as a slash.
 */
char *glob_escape(Arena *arena, const char *text);
char *glob_unescape(Arena *arena, const char *pattern);

/** A pattern for just this file, and none of its name in other folders. NULL if memory runs out. */
const char *glob_for_file(Arena *arena, const char *file);

#endif
