// The editor without a transport: it answers the requests of docs/editor-routes.md. An HTTP server or a
// browser's worker carries them. It is for one thread at a time, except where it says otherwise.
#ifndef INLAY_EDITOR_CORE_EDITOR_H
#define INLAY_EDITOR_CORE_EDITOR_H

#include "base/host.h"
#include "editor/core/request.h"

typedef struct Workspace Editor;

/** How a transport stops long work and learns which files to watch. Any of them may be NULL. */
typedef struct EditorHooks {
    void *context;

    /**
     * Asked often during a build, on any thread. `job` is the number that the page gave a running export, or
     * 0. Work that `may_yield` is asked for again later, so it should stop if a change is waiting.
     */
    bool (*should_stop)(void *context, int job, bool may_yield);

    /** The route `cancel`, which may come while that job runs. */
    void (*cancel)(void *context, int job);

    /** Before a build, so that no change to the project file or to an atlas's inputs is missed. */
    void (*watch_inputs)(void *context, const char *project_path, inlay_project *project);

    /**
     * After a build, for the other files that it read. `*stamp` must change when one of them does. True if
     * some were not watched until now, so that a change may have been missed.
     */
    bool (*watch_others)(void *context, const inlay_build *build, const inlay_options *options,
                         uint64_t *stamp);
} EditorHooks;

/** What it points to must outlast the editor. */
typedef struct EditorSetup {
    const Host *host;
    const char *recent_list; /**< The absolute path of the list of recent projects; NULL to keep none. */
    EditorHooks hooks;
} EditorSetup;

/** What a command line asks to open. With no project, inputs or options, that is nothing. */
typedef struct EditorStart {
    const char *project; /**< A project file, or NULL. */
    const char *atlas;   /**< The name of one of its atlases, or NULL for the first. */
    /** Not NULL. They override the project. With no project, their inputs lead to one or make a new one. */
    const inlay_options *flags;
} EditorStart;

/** `start` may be NULL. Opening a project, now or later, makes its folder the current one of the files. */
inlay_status editor_create(const EditorSetup *setup, const EditorStart *start, Editor **editor,
                           inlay_log *log);
void editor_destroy(Editor *editor);

/** What a transport must know before it reads a request's body. */
typedef struct RouteNeeds {
    size_t most_body_bytes; /**< 0 if the body is ignored. */
    bool is_exclusive;      /**< If not, editor_answer may take it at any time, on any thread. */
} RouteNeeds;

RouteNeeds editor_route_needs(const char *method, const char *path);

Response editor_answer(Editor *editor, const Request *request);

/** It grows whenever the state changes. The transport then tells the page. */
int64_t editor_revision(const Editor *editor);

typedef struct ChangedFiles {
    bool project, art, others;
} ChangedFiles;

/** Takes up changes that were made elsewhere, and packs again if need be. */
void editor_notice_changes(Editor *editor, ChangedFiles changed);

#endif
