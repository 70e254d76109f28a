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
 * A bit for each pair of neighbouring bytes. A text has all the pairs of a pattern that matches it, or its
 * start, so most of the others are ruled out far more quickly than by matching.
 */
typedef uint64_t GlobPairs;

GlobPairs glob_pairs_of_text(const char *text, size_t length);
GlobPairs glob_pairs_of_pattern(const char *pattern);

static inline bool glob_may_match(GlobPairs pattern, GlobPairs text) {
    return (pattern & ~text) == 0;
}

/**
 * A pattern for just this text, or NULL if memory runs out. A backslash or a control character becomes "?",
 * since a project file would read either as a slash.
 */
char *glob_escape(Arena *arena, const char *text);
char *glob_unescape(Arena *arena, const char *pattern);

/** A pattern for just this file, and none of its name in other folders. NULL if memory runs out. */
const char *glob_for_file(Arena *arena, const char *file);

// Narrows many patterns down to the few that may match a text, by the plain runs of text that they hold.

/** One expansion of a pattern's braces. It is filed under its rarest run, which is its key. */
typedef struct PatternEntry {
    size_t pattern; /**< The caller's number. The entries of one pattern are neighbours. */
    size_t runs_at; /**< Where its runs start in the index's text. */
    uint32_t key;   /**< A node of the trie; 0 if it has no plain text, and so may match anything. */
    size_t next;    /**< Another entry with that key, plus one. */
} PatternEntry;

/** It starts as {{allocator}}. Once finished, any thread may search it. */
typedef struct PatternIndex {
    Buffer runs;
    PatternEntry *entries;
    size_t entry_count, entry_capacity;
    struct TrieNode *nodes;
    size_t node_count, node_capacity;
    bool failed;
} PatternIndex;

/** `glob` may match anywhere in a text, and in either case of ASCII letters. */
void pattern_index_add(PatternIndex *index, const char *glob, size_t pattern);

/** False if memory ran out at any point. */
bool pattern_index_finish(PatternIndex *index);

/** `first` is the first entry that has the key; see pattern_index_next. */
typedef void KeyVisitor(void *context, const PatternEntry *first);

/** Visits each key that occurs in `text`, once for each time that it does. */
void pattern_index_search(const PatternIndex *index, const char *text, KeyVisitor *visit, void *context);

/** The first entry that has the same key as this one. */
size_t pattern_index_first(const PatternIndex *index, size_t entry);

static inline const PatternEntry *pattern_index_next(const PatternIndex *index, const PatternEntry *entry) {
    return entry->next ? &index->entries[entry->next - 1] : NULL;
}

void pattern_index_free(PatternIndex *index);

#endif
