// The open project, and the one of its atlases that the current request is about. The current folder is the
// project's, so paths mean what they do to `inlay pack` run there.
#ifndef INLAY_EDITOR_CORE_WORKSPACE_H
#define INLAY_EDITOR_CORE_WORKSPACE_H

#include "editor/core/editor.h"
#include "editor/core/edits.h"
#include "editor/core/file_kinds.h"
#include "editor/core/project_file.h"

/** A project's text, parsed, and one of its atlases. */
typedef struct ParsedProject {
    inlay_project *project;
    inlay_options *options; /**< Of the chosen atlas, with the flags. They belong to the project. */
    size_t atlas;
} ParsedProject;

/** Where an atlas was exported since the project was opened. */
typedef struct ExportRecord {
    const char *place, *atlas;
    const struct ExportRecord *earlier;
} ExportRecord;

typedef struct Workspace {
    const Host *host;
    const Files *fs; /**< The host's. */
    EditorHooks hooks;
    const char *recent_list;

    Arena arena;
    const char *folder; /**< Absolute; NULL until a project is open. */
    const char *path;   /**< Of the project file, absolute. */
    ProjectFile file;
    inlay_options *flags;
    ParsedProject parsed; /**< The last that succeeded. */
    size_t default_atlas; /**< For requests that name none. */
    inlay_log *messages;
    bool is_unreadable;    /**< The project file cannot be read. */
    bool is_stale;         /**< The results are from before the last change. */
    bool has_sprites;      /**< Among the results. */
    bool may_become_empty; /**< An upload follows, so the edit may take out the last sprite. */
    bool needs_refresh;    /**< Files have changed since the last refresh. */

    inlay_build *build;
    inlay_build *spare_build; /**< Of the atlas before, so that two windows do not evict each other's art. */
    Buffer packed_text;       /**< The project that gave the results. */
    bool build_is_current;    /**< False while the build holds something else, such as an export. */

    Buffer description, results; /**< Members of the state: the project's, and the atlas's. */
    Buffer outputs;              /**< The answer to `outputs`, once it is known. */
    uint64_t state_hash;         /**< 0 after a switch to another atlas, which is no change. */
    uint64_t text_hash;
    int64_t revision;
    uint64_t others_stamp; /**< Of the files, other than art, that the build read. */

    bool may_yield; /**< The running build may stop for a change. */
    int job;        /**< The number that the page gave the running export, or 0. */
    const ExportRecord *exports;
} Workspace;

/** With no project open. NULL if memory runs out. editor_destroy frees it. */
Workspace *workspace_create(const EditorSetup *setup);

/**
 * Opens a project file, which need not exist if it is given a draft. It takes over `flags`, which may be
 * NULL. After a failure the workspace is as it was.
 */
inlay_status workspace_open(Workspace *workspace, const char *path, Bytes draft, inlay_options *flags,
                            inlay_log *log);

/** Switches to an atlas, and makes it the default. */
inlay_status workspace_choose_atlas(Workspace *workspace, size_t index, inlay_log *log);

/** How a request names its atlas. A member that it leaves out is "". */
typedef struct AtlasAddress {
    const char *project; /**< The project file's absolute path. */
    const char *name;
    size_t index; /**< Decides between atlases of one name. */
} AtlasAddress;

bool find_atlas(const inlay_project *project, AtlasAddress address, size_t *index);

/** Switches to the atlas and packs it, if it is another. Fails if the project or the atlas has gone. */
inlay_status workspace_address(Workspace *workspace, AtlasAddress address, inlay_log *log);

/** The caller destroys the parsed project. */
inlay_status workspace_parse(const Workspace *workspace, Bytes text, ParsedProject *parsed, inlay_log *log);
inlay_status workspace_parse_atlas(const Workspace *workspace, Bytes text, size_t atlas,
                                   ParsedProject *parsed, inlay_log *log);

/** Opens the project's current text for changes. Free the edit whether or not this succeeds. */
static inline inlay_status workspace_edit_text(const Workspace *workspace, JsonEdit *edit, inlay_log *log) {
    return json_edit_open(edit, project_file_text(&workspace->file), workspace->file.path, log);
}

/** For editing an atlas that `build` holds, with these messages. */
EditedAtlas workspace_edited_atlas_of(const Workspace *workspace, const ParsedProject *parsed,
                                      const inlay_build *build, const inlay_log *messages);

/** For editing the current atlas. */
static inline EditedAtlas workspace_edited_atlas(const Workspace *workspace) {
    return workspace_edited_atlas_of(workspace, &workspace->parsed, workspace->build, workspace->messages);
}

/** The folder, with its links followed, and the base name of an atlas's files. NULL if memory runs out. */
const char *resolved_output(const Files *fs, Arena *arena, const inlay_options *options);

/** The name of another atlas that writes the pages of this one, or NULL. */
const char *atlas_with_same_output(const Files *fs, const ParsedProject *parsed, bool *lacks_memory);

/** Fails if there is one. */
inlay_status check_output_is_unique(const Files *fs, const ParsedProject *parsed, inlay_log *log);

/** Takes up any change to the project file, and packs again if that is due. */
void workspace_refresh(Workspace *workspace);

/** Makes the build hold the results in the state again, if it can. */
void workspace_restore_build(Workspace *workspace);

/** Refreshes, and fails unless a project is open and can be read. */
inlay_status workspace_require_project(Workspace *workspace, inlay_log *log);

/** Saves a new text for the project, unless that would stop it from being read or packed. */
inlay_status workspace_change(Workspace *workspace, Bytes text, bool may_add_errors, inlay_log *log);

/** Sprites are edited in source pixels, so the page always shows scale 1 first. */
bool starts_at_full_scale(const inlay_options *options);
inlay_status put_full_scale_first(const Host *host, inlay_options *options, inlay_log *log);

/** inlay_build_arrange or inlay_build_run. */
typedef inlay_status BuildStep(inlay_build *build, const inlay_options *options, inlay_log *log);

/** `options` were read from `text`. */
inlay_status build_preview(Workspace *workspace, Bytes text, const inlay_options *options, BuildStep *step,
                           inlay_log *log);

#endif
