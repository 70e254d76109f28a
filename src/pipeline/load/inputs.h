// Where sprites come from: the host's files, and what the library's caller adds to a build.
#ifndef INLAY_PIPELINE_LOAD_INPUTS_H
#define INLAY_PIPELINE_LOAD_INPUTS_H

#include "base/containers.h"
#include "base/host.h"
#include "model/source.h"
#include "pipeline/plan/work.h"

typedef enum AdditionKind { ADDED_NOTHING, ADDED_PIXELS, ADDED_PATH, ADDED_ENCODED } AdditionKind;

typedef struct Addition {
    char *name;
    AdditionKind kind; /**< ADDED_NOTHING once it is removed. */
    void *data;        /**< The pixels, the path or the file's bytes. */
    size_t size;
    inlay_size image_size;
    uint64_t version; /**< No other addition to the build has had it. */
} Addition;

/** It starts as {allocator}. */
typedef struct Additions {
    const Allocator *allocator;
    Addition *items; /**< Removed ones stay for a while, so that the map need not be made again each time. */
    size_t item_count, capacity;
    size_t count, encoded_count; /**< Without the removed ones. */
    uint64_t version;
    TextMap by_name;
} Additions;

/** A new entry, in place of any of that name, with `size` bytes of data for the caller to fill. */
inlay_status additions_add(Additions *additions, const char *name, AdditionKind kind, size_t size,
                           Addition **added, inlay_log *log);

/** False if there is no such entry. */
bool additions_remove(Additions *additions, const char *name);

void additions_free(Additions *additions);

/** Adds a source for each of an origin: SOURCE_NAMED for the encoded files, SOURCE_ADDED for the others. */
inlay_status additions_list(const Additions *additions, SourceOrigin origin, const Work *work,
                            Sources *sources);

/** Read-only files in which the encoded additions lie over those of `inner`. */
typedef struct AddedFiles {
    Files files;
    const Files *inner;
    const Additions *additions;
} AddedFiles;

/** It may not move once it is started. */
typedef struct Inputs {
    const Host *host;
    const Additions *additions;
    Host reader;             /**< The host, with the encoded additions among its files. */
    const Files *unrecorded; /**< The reader's files, for asking what must not become a dependency. */
    AddedFiles layers[2];
} Inputs;

void inputs_start(Inputs *inputs, const Host *host, const Additions *additions);

bool is_added_file(const Inputs *inputs, const char *path);

/** Records that the result depends on a file that was not read again. For any thread. */
void inputs_note_reused(const Inputs *inputs, const char *path);

#endif
