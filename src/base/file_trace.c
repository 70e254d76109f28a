#include "base/file_trace.h"

#include "base/hash.h"
#include "host/open_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct TraceLane {
    struct TraceLane *next;
    Arena paths;
    Fact *facts;
    size_t count, capacity;
    bool has_lost_facts;
} TraceLane;

typedef struct Listing {
    FolderVisitor visit;
    void *context;
    uint64_t hash;
} Listing;

// Set only within a call into the library, so no state passes from one call to another.
static _Thread_local struct {
    FileTrace *trace;
    TraceLane *lane;
} current;

FileTrace *file_trace_enter(FileTrace *trace) {
    FileTrace *before = current.trace;
    current.trace = trace;
    current.lane = NULL;
    return before;
}

FileTrace *file_trace_current(void) {
    return current.trace;
}

void file_trace_spoil(void) {
    if (current.trace) {
        current.trace->is_spoiled = true;
    }
}

static TraceLane *own_lane(void) {
    if (!current.lane && (current.lane = calloc(1, sizeof(TraceLane)))) {
        current.lane->next = atomic_exchange(&current.trace->lanes, current.lane);
    }
    return current.lane;
}

static void note(Fact fact, int error) {
    TraceLane *lane = own_lane();
    if (!lane || (error && error != ENOENT && error != ENOTDIR)) {
        file_trace_spoil();
    }
    if (!lane) {
        return;
    }
    fact.kind = error ? FILE_MISSING : fact.kind;
    fact.path = arena_text(&lane->paths, fact.path);
    if (fact.path && array_make_room(&lane->facts, &lane->capacity, lane->count, sizeof fact)) {
        lane->facts[lane->count++] = fact;
    } else {
        lane->has_lost_facts = true;
    }
}

bool file_trace_gather(FileTrace *trace) {
    size_t count = 0;
    bool is_whole = true;
    for (const TraceLane *lane = trace->lanes; lane; lane = lane->next) {
        count += lane->count;
        is_whole &= !lane->has_lost_facts;
    }
    Fact *facts = malloc((count + 1) * sizeof(Fact));
    trace->facts = (Facts){facts, facts ? count : 0};
    for (const TraceLane *lane = trace->lanes; facts && lane; lane = lane->next) {
        for (size_t i = 0; i < lane->count; i++) {
            facts[fact_is_input(&lane->facts[i]) ? trace->input_count++ : --count] = lane->facts[i];
        }
    }
    return is_whole && facts;
}

void file_trace_free(FileTrace *trace) {
    for (TraceLane *lane = trace->lanes, *next = NULL; lane; lane = next) {
        next = lane->next;
        arena_free(&lane->paths);
        free(lane->facts);
        free(lane);
    }
    free(trace->facts.items);
    *trace = (FileTrace){0};
}

void file_trace_kind(const char *path, FileKind kind) {
    if (current.trace) {
        note((Fact){path, .question = ASK_KIND, .kind = (uint8_t)kind}, 0);
    }
}

void file_trace_content(const char *path, int error, Bytes content, const FileInfo *info) {
    if (current.trace) {
        uint64_t answer = !error && current.trace->hashes_content ? answer_for_content(content) : 0;
        note((Fact){path, answer, content.size, file_stamp(info, current.trace->started_ns), ASK_CONTENT,
                    FILE_REGULAR},
             error);
    }
}

void file_trace_start(const char *path, int error, Bytes start, size_t capacity) {
    if (current.trace) {
        note((Fact){path, answer_for_content(start), capacity, 0, ASK_START, FILE_REGULAR}, error);
    }
}

void file_trace_real_path(const char *path, const char *real) {
    if (current.trace) {
        note((Fact){path, real ? hash_text(real) : 0, .question = ASK_REAL_PATH, .kind = FILE_SPECIAL},
             real ? 0 : ENOMEM);
    }
}

static bool hash_entry(void *context, const char *name, FileKind kind) {
    Listing *listing = context;
    listing->hash += answer_for_entry(name, kind);
    return listing->visit(listing->context, name, kind);
}

int file_trace_entries(const char *path, FolderVisitor visit, void *context) {
    Listing listing = {visit, context};
    int error = system_folder_list(path, hash_entry, &listing);
    note((Fact){path, listing.hash, .question = ASK_ENTRIES, .kind = FILE_FOLDER}, error);
    return error;
}
