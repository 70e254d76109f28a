// The project file's bytes, kept in step with the files, and their earlier and later versions for undo.
#ifndef INLAY_EDITOR_CORE_PROJECT_FILE_H
#define INLAY_EDITOR_CORE_PROJECT_FILE_H

#include "base/host.h"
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

/** files_write_together, with a message for a failure. */
inlay_status write_all_files(const Files *fs, const FileToWrite *files, size_t count, inlay_log *log);

/** Appends the text of a project at `path` that is made from a TexturePacker project. */
inlay_status project_from_tps(const Host *host, const char *tps, const char *path, Buffer *text,
                              inlay_log *log);

/** Whether a key of the top level describes an atlas, and not the project as a whole. */
bool project_key_is_for_atlas(const char *key);

/**
 * Writes an entry for another project's "atlases", from a project's top level and one of its own entries,
 * which may be NULL. That one's name could be taken there, so it is left out. `inlay init` uses this too.
 */
void project_write_atlas(Buffer *out, const Json *root, const Json *atlas);

#endif
