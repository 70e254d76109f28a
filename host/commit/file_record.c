#include "host/commit/file_record.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/json_write.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "export/export.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#define PAGE "page"
#define SURPLUS "surplus"

enum { HASH_SIZE = 17 };

// White space is left out, since git changes line ends and formatters change the rest.
static void hash_content(Bytes content, char text[HASH_SIZE]) {
    uint8_t block[256];
    size_t size = 0;
    uint64_t hash = 0;
    for (size_t i = 0; i < content.size; i++) {
        block[size] = content.data[i];
        size += !content.data[i] || !strchr(" \t\r\n", content.data[i]);
        if (size == sizeof block) {
            hash = hash_bytes(block, size, hash);
            size = 0;
        }
    }
    snprintf(text, HASH_SIZE, "%016" PRIx64, hash_bytes(block, size, hash));
}

static bool index_entries(FileRecord *record, const Json *list) {
    if (!(record->values = ARENA_ARRAY(&record->arena, const char *, list->count)) ||
        !text_map_reserve(&record->by_name, list->count)) {
        return false;
    }
    size_t count = 0;
    JSON_EACH (entry, list) {
        record->values[count] = entry->type == JSON_STRING ? entry->text : "";
        record->has_surplus |= text_equal(record->values[count], SURPLUS);
        text_map_add(&record->by_name, entry->key, count++);
    }
    record->list = list;
    return true;
}

bool file_record_load(FileRecord *record, const char *folder, const char *output_name) {
    const char *name = arena_printf(&record->arena, ".%s.inlay-files", output_name);
    record->path = name ? path_join(&record->arena, folder, name) : NULL;
    Scratch scratch = {0};
    Bytes file;
    int error = record->path
                    ? file_read(AMBIENT_FILES, record->path, LIMIT_PROJECT_BYTES, &scratch, &file, NULL)
                    : ENOMEM;
    record->exists = !error && bytes_contain(file, WRITER_MARK);
    JsonDocument document;
    inlay_status status =
        record->exists ? json_read(file, record->path, &record->arena, &document, NULL) : INLAY_BAD_INPUT;
    scratch_free(&scratch);
    if (status == INLAY_OK && document.root->type == JSON_OBJECT) {
        return index_entries(record, document.root);
    }
    return error != ENOMEM && status != INLAY_NO_MEMORY;
}

void file_record_free(FileRecord *record) {
    text_map_free(&record->by_name);
    arena_free(&record->arena);
    *record = (FileRecord){0};
}

static const char *value_of(const FileRecord *record, const char *name) {
    size_t index = text_map_find(&record->by_name, name);
    return index == TEXT_MAP_MISSING ? NULL : record->values[index];
}

bool file_record_has(const FileRecord *record, const char *name, Bytes content) {
    const char *value = value_of(record, name);
    char hash[HASH_SIZE];
    if (value) {
        hash_content(content, hash);
    }
    return value && text_equal(value, hash);
}

bool file_record_has_page(const FileRecord *record, const char *name) {
    const char *value = value_of(record, name);
    return value && (text_equal(value, PAGE) || text_equal(value, SURPLUS));
}

static void write_entry(Buffer *out, const char *name, const char *value) {
    json_text(out,
              out->size ? ",\n  "
                        : "// " WRITER_MARK ": the files that it may replace. Keep this with them.\n{\n  ",
              name);
    json_text(out, ": ", value);
}

void file_record_write(Buffer *out, const char *name, const Bytes *content) {
    char hash[HASH_SIZE] = PAGE;
    if (content) {
        hash_content(*content, hash);
    }
    write_entry(out, name, hash);
}

void file_record_write_surplus(Buffer *out, const char *name) {
    write_entry(out, name, SURPLUS);
}

void file_record_copy(Buffer *out, const Json *entry) {
    write_entry(out, entry->key, entry->type == JSON_STRING ? entry->text : "");
}

void file_record_finish(Buffer *out) {
    buffer_text(out, out->size ? "\n}\n" : "");
}
