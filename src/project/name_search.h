// Finding the names that a pattern matches, without trying them all.
#ifndef INLAY_PROJECT_NAME_SEARCH_H
#define INLAY_PROJECT_NAME_SEARCH_H

#include "base/glob.h"
#include "model/source.h"

/** The names in an array of structs that each start with a Name, in natural order. */
typedef struct NameList {
    const void *items;
    size_t count, item_size;
    const struct NameIndex *index; /**< Or NULL. */
} NameList;

#define NAME_LIST(array, length) ((NameList){(array), (length), sizeof *(array)})

static inline const Name *name_list_at(NameList list, size_t index) {
    return (const Name *)((const char *)list.items + index * list.item_size);
}

/** For each of many patterns, the names that it may match. */
typedef struct NameIndex {
    PatternIndex patterns;
    TextMap first_entries;              /**< By pattern. */
    struct NameIndices *names_with_key; /**< By entry; only the first with each key has them. */
    GlobPairs *clues;                   /**< By name. */
    Arena arena;
} NameIndex;

static inline NameIndex name_index_start(const Allocator *allocator) {
    return (NameIndex){{.runs = {allocator}}, {allocator}, .arena = {allocator}};
}

/** Says which patterns, which must outlast it, will be searched for. Others can be too, but slowly. */
void name_index_expect(NameIndex *index, const Pattern *patterns, size_t count);

/** Makes the list use the index. False if memory runs out; free it either way. */
bool name_index_finish(NameIndex *index, NameList *list);
void name_index_free(NameIndex *index);

typedef struct NameSearch {
    NameList names;
    const char *pattern;
    size_t next, end;
    bool is_literal;
    GlobPairs clues;
    size_t first_entry; /**< Of the pattern in the index, or TEXT_MAP_MISSING. */
} NameSearch;

/**
 * A pattern matches a name with or without its kept extension. One that is exactly some name matches only
 * that, so "icon[1]" needs no escaping. False if memory runs out.
 */
bool name_search_start(NameSearch *search, NameList names, const char *pattern, Arena *arena);

/** Gives the matches in order. */
bool name_search_next(NameSearch *search, size_t *index);

static inline bool name_search_finds_any(NameSearch search) {
    return name_search_next(&search, &(size_t){0});
}

/** The name most like a pattern that matched none, or NULL if there are no names. */
const char *name_nearest(NameList names, const char *pattern);

#endif
