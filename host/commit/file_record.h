// A hidden file beside the pages lists the files that can show no mark: those of a Lua exporter, and surplus
// pages that an optimiser saved. An exporter's have a hash of their content, so that a file which has since
// taken the name is not mistaken for one.
#ifndef INLAY_HOST_COMMIT_FILE_RECORD_H
#define INLAY_HOST_COMMIT_FILE_RECORD_H

#include "base/buffer.h"
#include "base/json_read.h"
#include "base/text_map.h"

/** It starts zeroed, as {0}. */
typedef struct FileRecord {
    const char *path;
    bool exists; /**< As a record, and not as some other file. */
    bool has_surplus;
    /** An object from each file's name to its hash, "page" or "surplus". NULL if there is none. */
    const Json *list;
    TextMap by_name; /**< To an index of `values`. */
    const char **values;
    Arena arena;
} FileRecord;

/** What cannot be read as a record lists nothing. False if memory runs out. */
bool file_record_load(FileRecord *record, const char *folder, const char *output_name);
void file_record_free(FileRecord *record);

bool file_record_has(const FileRecord *record, const char *name, Bytes content);
bool file_record_has_page(const FileRecord *record, const char *name);

/** Adds a line to a record's text. `content` is NULL for a page. */
void file_record_write(Buffer *out, const char *name, const Bytes *content);

void file_record_write_surplus(Buffer *out, const char *name);

/** Adds a line as the old record has it. */
void file_record_copy(Buffer *out, const Json *entry);

void file_record_finish(Buffer *out);

#endif
