#include "base/pattern_index.h"

#include "base/glob.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

/** The first is the root, so 0 also stands for none. */
typedef struct TrieNode {
    uint32_t child, sibling;
    uint32_t users; /**< The entries that hold the run which ends here. */
    char character;
    size_t first_entry; /**< Plus one. */
} TrieNode;

void pattern_index_add(PatternIndex *index, const char *glob, size_t pattern) {
    size_t at = index->runs.size;
    glob_list_runs(glob, &index->runs);
    index->failed |= index->runs.failed;
    for (; !index->failed && at < index->runs.size; at += strlen((char *)index->runs.data + at) + 1) {
        index->failed = !array_make_room(&index->entries, &index->entry_capacity, index->entry_count,
                                         sizeof(PatternEntry));
        if (!index->failed) {
            index->entries[index->entry_count++] = (PatternEntry){pattern, at};
        }
    }
}

static uint32_t find_child(const PatternIndex *index, uint32_t node, char character) {
    uint32_t child = index->nodes[node].child;
    while (child && index->nodes[child].character != character) {
        child = index->nodes[child].sibling;
    }
    return child;
}

static uint32_t add_node(PatternIndex *index, TrieNode node) {
    if (index->node_count == UINT32_MAX ||
        !array_make_room(&index->nodes, &index->node_capacity, index->node_count, sizeof node)) {
        index->failed = true;
        return 0;
    }
    index->nodes[index->node_count] = node;
    return (uint32_t)index->node_count++;
}

static uint32_t add_run(PatternIndex *index, const char *run, size_t length) {
    uint32_t node = 0;
    for (size_t i = 0; i < length && !index->failed; i++) {
        char character = char_lower(run[i]);
        uint32_t child = find_child(index, node, character);
        if (!child) {
            child = add_node(index, (TrieNode){.sibling = index->nodes[node].child, .character = character});
            index->nodes[node].child = child;
        }
        node = child;
    }
    return node;
}

// With `counts`, it adds the entry's runs. Otherwise it takes the rarest for the key, and of those the
// longest.
static void pass_over_runs(PatternIndex *index, PatternEntry *entry, bool counts) {
    size_t key_length = 0;
    for (const char *at = (char *)index->runs.data + entry->runs_at; *at && !index->failed;) {
        size_t length = strcspn(at, GLOB_GAP);
        uint32_t node = add_run(index, at, length);
        uint32_t users = index->nodes[node].users;
        uint32_t fewest = index->nodes[entry->key].users;
        index->nodes[node].users += counts;
        if (!counts && node && (!entry->key || users < fewest || (users == fewest && length > key_length))) {
            entry->key = node;
            key_length = length;
        }
        at += max_size(length, 1);
    }
}

bool pattern_index_finish(PatternIndex *index) {
    if (index->entry_count > 0) {
        add_node(index, (TrieNode){0});
    }
    for (size_t i = 0; i < index->entry_count; i++) {
        pass_over_runs(index, &index->entries[i], true);
    }
    for (size_t i = index->entry_count; i-- > 0 && !index->failed;) {
        PatternEntry *entry = &index->entries[i];
        pass_over_runs(index, entry, false);
        entry->next = index->nodes[entry->key].first_entry;
        index->nodes[entry->key].first_entry = i + 1;
    }
    buffer_free(&index->runs);
    return !index->failed;
}

static void visit_node(const PatternIndex *index, uint32_t node, KeyVisitor *visit, void *context) {
    if (index->nodes[node].first_entry) {
        visit(context, &index->entries[index->nodes[node].first_entry - 1]);
    }
}

void pattern_index_search(const PatternIndex *index, const char *text, KeyVisitor *visit, void *context) {
    if (index->entry_count == 0) {
        return;
    }
    visit_node(index, 0, visit, context);
    for (const char *start = text; *start; start++) {
        uint32_t node = 0;
        for (const char *at = start; *at && (node = find_child(index, node, char_lower(*at))); at++) {
            visit_node(index, node, visit, context);
        }
    }
}

void pattern_index_free(PatternIndex *index) {
    buffer_free(&index->runs);
    free(index->entries);
    free(index->nodes);
    *index = (PatternIndex){0};
}
