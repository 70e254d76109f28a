#include "editor/core/project_file.h"
#include "base/limits.h"
#include "base/text.h"

#include <assert.h>
#include <errno.h>

enum { MOST_HISTORY_BYTES = 32 << 20 };

static bool is_current(const ProjectFile *file, Bytes text) {
    Bytes known = project_file_text(file);
    return file->count > 0 && known.size == text.size &&
           (!text.size || memcmp(known.data, text.data, text.size) == 0);
}

static void keep_first(ProjectFile *file, size_t count) {
    while (file->count > count) {
        buffer_free(&file->versions[--file->count]);
    }
}

void project_file_free(ProjectFile *file) {
    keep_first(file, 0);
    file->current = 0;
}

static bool has_room(const ProjectFile *file) {
    size_t bytes = 0;
    for (size_t i = 0; i < file->count; i++) {
        bytes += file->versions[i].size;
    }
    return file->count <= 1 || (file->count < MOST_VERSIONS && bytes < MOST_HISTORY_BYTES);
}

static void add_version(ProjectFile *file, Buffer version) {
    keep_first(file, file->current + 1);
    while (!has_room(file)) {
        buffer_free(&file->versions[0]);
        memmove(file->versions, file->versions + 1, --file->count * sizeof(Buffer));
    }
    assert(file->count < MOST_VERSIONS);
    file->current = file->count++;
    file->versions[file->current] = version;
}

inlay_status project_file_draft(ProjectFile *file, Bytes text, inlay_log *log) {
    Buffer version = {0};
    buffer_append(&version, text.data, text.size);
    if (version.failed) {
        return log_no_memory(log);
    }
    project_file_free(file);
    add_version(file, version);
    return INLAY_OK;
}

inlay_status project_file_read(ProjectFile *file, bool *has_changed, inlay_log *log) {
    Scratch scratch = {0};
    Bytes text;
    int error = file_read(file->fs, file->path, LIMIT_PROJECT_BYTES, &scratch, &text, NULL);
    bool differs = !error && !is_current(file, text);
    inlay_status status = differs ? project_file_draft(file, text, log) : INLAY_OK;
    scratch_free(&scratch);
    if (error == ENOMEM) {
        return log_no_memory(log);
    }
    *has_changed = differs || file->is_saved != !error;
    file->is_saved = !error;
    if (error && (error != ENOENT || file->count == 0)) {
        return log_error(log, error == ENOENT ? INLAY_NOT_FOUND : INLAY_BAD_INPUT, IN_FILE(file->path),
                         "cannot be read: %s", file_error_text(error));
    }
    return status;
}

static inlay_status write_text(ProjectFile *file, Bytes text, inlay_log *log) {
    bool has_changed = false;
    inlay_status status = project_file_read(file, &has_changed, log);
    if (status != INLAY_OK || has_changed) {
        return status ? status
                      : log_error(log, EDITOR_CONFLICT, IN_FILE(file->path),
                                  "it was just changed elsewhere, and is left as it is. Try again");
    }
    size_t failed = 0;
    int error =
        files_write_together(file->fs, &(FileToWrite){file->path, &text, 1, .is_durable = true}, 1, &failed);
    if (error) {
        return log_error(log, INLAY_CANNOT_WRITE, IN_FILE(file->path),
                         "cannot be written: %s. Nothing was changed", file_error_text(error));
    }
    file->is_saved = true;
    return INLAY_OK;
}

inlay_status project_file_save(ProjectFile *file, Bytes text, inlay_log *log) {
    if (is_current(file, text)) {
        return file->is_saved ? INLAY_OK : write_text(file, text, log);
    }
    Buffer version = {0};
    buffer_append(&version, text.data, text.size);
    inlay_status status = version.failed ? log_no_memory(log) : write_text(file, text, log);
    if (status == INLAY_OK) {
        add_version(file, version);
    } else {
        buffer_free(&version);
    }
    return status;
}

inlay_status project_file_step(ProjectFile *file, int step, inlay_log *log) {
    assert(step == -1 || step == 1);
    size_t wanted = file->current + (size_t)step;
    if (wanted >= file->count) {
        return log_error(log, EDITOR_CONFLICT, NOWHERE, "there is nothing to %s", step < 0 ? "undo" : "redo");
    }
    inlay_status status = write_text(file, buffer_bytes(&file->versions[wanted]), log);
    file->current = status ? file->current : wanted;
    return status;
}

inlay_status write_all_files(const Files *fs, const FileToWrite *files, size_t count, inlay_log *log) {
    size_t failed = 0;
    int error = files_write_together(fs, files, count, &failed);
    return error ? log_error(log, INLAY_CANNOT_WRITE, IN_FILE(files[failed].path), "cannot be written: %s",
                             file_error_text(error))
                 : INLAY_OK;
}

inlay_status project_from_tps(const Host *host, const char *tps, const char *path, Buffer *text,
                              inlay_log *log) {
    inlay_project *project = NULL;
    inlay_status status = inlay_project_import_with(host, tps, path, &project, log);
    buffer_text(text, project ? inlay_project_text(project) : "");
    inlay_project_destroy(project);
    return status;
}

bool project_key_is_for_atlas(const char *key) {
    return *key != '$' && !text_same_words(key, "version") && !text_same_words(key, "atlases");
}

// As they were typed, with the comments inside them. The top level's go two levels further in.
static void write_members(Buffer *out, const Json *object, bool is_top_level, size_t *count) {
    JSON_EACH (member, object) {
        if (!project_key_is_for_atlas(member->key) || (!is_top_level && text_equal(member->key, "name"))) {
            continue;
        }
        buffer_text(out, (*count)++ ? ",\n      " : "\n      ");
        for (const char *at = member->key_span.start; at < member->span.end; at++) {
            buffer_char(out, *at);
            buffer_text(out, *at == '\n' && is_top_level ? "    " : "");
        }
    }
}

void project_write_atlas(Buffer *out, const Json *root, const Json *atlas) {
    size_t count = 0;
    buffer_char(out, '{');
    write_members(out, root, true, &count);
    if (atlas) {
        write_members(out, atlas, false, &count);
    }
    buffer_text(out, "\n    }");
}
