// Changing a JSON file while all the rest of it stays byte for byte: comments, order, spellings, spacing,
// line endings and encoding. Changes are noted against one reading of the file, then applied together.
#ifndef INLAY_BASE_JSON_EDIT_H
#define INLAY_BASE_JSON_EDIT_H

#include "base/json.h"

/** Running out of memory sets `failed`, which json_edit_apply reports. */
typedef struct JsonEdit {
    Buffer file; /**< The file's bytes, as of the last json_edit_apply. */
    JsonDocument document;
    Arena arena; /**< Holds the document. Anything else in it also lasts until the next json_edit_apply. */
    struct JsonChange *changes;
    size_t change_count, change_capacity;
    const char *path;
    bool failed;
} JsonEdit;

/** `path` is for messages, and must outlast the edit. Free the edit whether or not this succeeds. */
inlay_status json_edit_open(JsonEdit *edit, Bytes file, const char *path, inlay_log *log);
void json_edit_free(JsonEdit *edit);

// Each `text` is JSON, and is copied; NULL is taken as a lack of memory. Do not change a value twice, or
// anything inside one that is replaced or removed, before applying.

void json_edit_replace(JsonEdit *edit, const Json *value, const char *text);

/** Comments beside it stay. */
void json_edit_remove(JsonEdit *edit, const Json *parent, const Json *child);

/** Adds a last member, or with no `key` a last item, laid out like those before it. */
void json_edit_append(JsonEdit *edit, const Json *parent, const char *key, const char *text);

/** Makes the changes and reads the file again, so every Json from before is gone. */
inlay_status json_edit_apply(JsonEdit *edit, inlay_log *log);

/** Whether a comment lies within a value, or between it and its key. */
bool json_edit_has_comment(const JsonEdit *edit, const Json *value);

/** A value's own text. This and those below are in the edit's arena; NULL if memory runs out. */
const char *json_edit_source(JsonEdit *edit, const Json *value);

/** A value from any document on one line, spaced as people type it. */
const char *json_edit_format(JsonEdit *edit, const Json *value);

/** Frees the buffer, and gives its text. */
const char *json_edit_keep(JsonEdit *edit, Buffer *text);

/** As a JSON string. */
const char *json_edit_quote(JsonEdit *edit, const char *text);

#endif
