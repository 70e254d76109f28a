// Narrows many patterns down to the few that may match a text, by the plain runs of text that they hold.
#ifndef INLAY_BASE_PATTERN_INDEX_H
#define INLAY_BASE_PATTERN_INDEX_H

#include "base/buffer.h"

/** One way through a pattern's braces. It is filed under its rarest run, which is its key. */
typedef struct PatternEntry {
    size_t pattern; /**< The caller's number. The entries of one pattern are neighbours. */
    size_t runs_at; /**< Where its runs start in the index's text. */
    uint32_t key;   /**< A node of the trie; 0 if it has no plain text, and so may match anything. */
    size_t next;    /**< Another entry with that key, plus one. */
} PatternEntry;

/** It starts zeroed, as {0}. Once finished, any thread may search it. */
typedef struct PatternIndex {
    Buffer runs;
    PatternEntry *entries;
    size_t entry_count, entry_capacity;
    struct TrieNode *nodes;
    size_t node_count, node_capacity;
    bool failed;
} PatternIndex;

/** `glob` is as in base/glob.h. It may match anywhere in a text, and in either case of ASCII letters. */
void pattern_index_add(PatternIndex *index, const char *glob, size_t pattern);

/** False if memory ran out at any point. */
bool pattern_index_finish(PatternIndex *index);

/** `first` is the first entry that has the key; see pattern_index_next. */
typedef void KeyVisitor(void *context, const PatternEntry *first);

/** Visits each key that occurs in `text`, once for each time that it does. */
void pattern_index_search(const PatternIndex *index, const char *text, KeyVisitor *visit, void *context);

static inline const PatternEntry *pattern_index_next(const PatternIndex *index, const PatternEntry *entry) {
    return entry->next ? &index->entries[entry->next - 1] : NULL;
}

void pattern_index_free(PatternIndex *index);

#endif
