// The editor's core, for editor/browser/worker/core.js. An instance has one editor, whose disk is the
// worker's mirror of a project.
#include "editor/core/editor.h"
#include "editor/core/file_kinds.h"
#include "editor/server/watching.h"
#include "host/system.h"
#include "host/wasm/imports.h"

bool IMPORTED(editor_should_stop)(int job, bool may_yield);

/** Before each build, for each atlas of the project. Paths are from the project's folder. */
void IMPORTED(editor_note_input)(const char *path);
void IMPORTED(editor_note_output)(const char *path);

/** After a build, for each file that it read and that is no image. */
void IMPORTED(editor_note_read)(const char *path);

static Host host;
static Editor *editor;
static Response response;

static bool should_stop(void *context, int job, bool may_yield) {
    (void)context;
    return js_editor_should_stop(job, may_yield);
}

static void watch_inputs(void *context, const char *project_path, inlay_project *project) {
    (void)context;
    js_editor_note_read(project_path);
    const inlay_options *options = NULL;
    for (size_t atlas = 0; (options = inlay_project_options(project, atlas)); atlas++) {
        js_editor_note_output(inlay_options_get(options, "output", 0));
        for (size_t i = 0; inlay_options_get(options, "input", i); i++) {
            js_editor_note_input(inlay_options_get(options, "input", i));
        }
    }
}

// The mirror watches all that it has been asked for, so no change is missed.
static bool watch_others(void *context, const inlay_build *build, const inlay_options *options,
                         uint64_t *stamp) {
    (void)context;
    (void)options;
    *stamp = 0;
    const char *path = NULL;
    for (size_t i = 0; (path = inlay_build_input(build, i)); i++) {
        if (!is_image_name(path) && file_kind(host.files, path) == FILE_REGULAR) {
            *stamp += watch_stamp(path);
            js_editor_note_read(path);
        }
    }
    return false;
}

inlay_status EXPORTED(browser_start)(void);
inlay_status browser_start(void) {
    host = system_host;
    host.storage = NULL; // the worker takes the locks, and there is no cache
    EditorSetup setup = {
        .host = &host,
        .hooks = {.should_stop = should_stop, .watch_inputs = watch_inputs, .watch_others = watch_others},
    };
    return editor_create(&setup, NULL, &editor, NULL);
}

size_t EXPORTED(browser_most_body_bytes)(const char *method, const char *path);
size_t browser_most_body_bytes(const char *method, const char *path) {
    return editor_route_needs(method, path).most_body_bytes;
}

typedef struct Answer {
    int status;
    const char *type;
    Bytes body;
} Answer;

/** It lasts until browser_forget_answer. */
const Answer *EXPORTED(browser_answer)(const char *method, const char *path, const char *query,
                                       const uint8_t *body, size_t size);
const Answer *browser_answer(const char *method, const char *path, const char *query, const uint8_t *body,
                             size_t size) {
    static Answer answer;
    response = editor_answer(editor, &(Request){method, path, query, {body, size}});
    answer = (Answer){response.status, response.type, buffer_bytes(&response.body)};
    return &answer;
}

void EXPORTED(browser_forget_answer)(void);
void browser_forget_answer(void) {
    buffer_free(&response.body);
}

double EXPORTED(browser_revision)(void);
double browser_revision(void) {
    return (double)editor_revision(editor);
}

void EXPORTED(browser_notice_changes)(void);
void browser_notice_changes(void) {
    editor_notice_changes(editor, (ChangedFiles){.project = true, .art = true, .others = true});
}
