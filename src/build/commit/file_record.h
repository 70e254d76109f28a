// The files of a Lua exporter have no place for a mark, so a hidden file beside the pages lists them. Each
// has a hash of its content, so that a file which has since taken its name is not mistaken for it.
#ifndef INLAY_BUILD_COMMIT_FILE_RECORD_H
#define INLAY_BUILD_COMMIT_FILE_RECORD_H

#include "base/buffer.h"
#include "base/json_read.h"
#include "base/text_map.h"

/** It starts zeroed, as {0}. */
typedef struct FileRecord {
    const char *path;
    bool exists; /**< As a record, and not as some other file. */
    const Json
        *list;       /**< An object from each file's name to its hash, or to "page". NULL if there is none. */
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

/** Adds a line as the old record has it. */
void file_record_copy(Buffer *out, const Json *entry);

void file_record_finish(Buffer *out);

#endif
