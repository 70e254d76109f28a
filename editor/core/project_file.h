// The project file's bytes, kept in step with the disk, and their earlier and later versions for undo.
#ifndef INLAY_EDITOR_CORE_PROJECT_FILE_H
#define INLAY_EDITOR_CORE_PROJECT_FILE_H

#include "base/buffer.h"
#include "base/file.h"
#include "editor/core/request.h"

enum { MOST_VERSIONS = 500 };

/** It starts zeroed but for `fs` and `path`, and holds nothing until it is read or given a draft. */
typedef struct ProjectFile {
    const Files *fs;
    const char *path;
    Buffer versions[MOST_VERSIONS]; /**< Oldest first. */
    size_t count, current;
    bool is_saved; /**< Whether the current version is on disk. */
} ProjectFile;

void project_file_free(ProjectFile *file);

static inline Bytes project_file_text(const ProjectFile *file) {
    return buffer_bytes(&file->versions[file->current]);
}

/** Gives a file that does not exist yet its first version. */
inlay_status project_file_draft(ProjectFile *file, Bytes text, inlay_log *log);

/**
 * Takes up a change made elsewhere, and then forgets the other versions, since going back to one would undo
 * that change. If the file was deleted, its text is kept as a draft.
 */
inlay_status project_file_read(ProjectFile *file, bool *has_changed, inlay_log *log);

/** Writes a new version. Like project_file_step, it fails if the file was changed elsewhere since it was
 * read. */
inlay_status project_file_save(ProjectFile *file, Bytes text, inlay_log *log);

/** Writes the version before (-1) or after (1). */
inlay_status project_file_step(ProjectFile *file, int step, inlay_log *log);

#endif
