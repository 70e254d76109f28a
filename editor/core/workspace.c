// Keeping the open project, its build and the state in step with the files.
#include "editor/core/workspace.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/state.h"
#include "host/system.h"

inlay_status workspace_read_atlas(const Workspace *workspace, Bytes text, size_t atlas, Reading *reading,
                                  inlay_log *log) {
    *reading = (Reading){0};
    inlay_status status =
        inlay_project_parse(text.data, text.size, workspace->file.path, &reading->project, log);
    if (status != INLAY_OK) {
        return status;
    }
    reading->atlas = inlay_project_atlas_name(reading->project, atlas) ? atlas : 0;
    reading->options = inlay_project_options(reading->project, reading->atlas);
    status = workspace->flags ? inlay_options_override(reading->options, workspace->flags, log) : INLAY_OK;
    // With this, a build lists the files that it reads.
    return status ? status : inlay_options_set(reading->options, "watch", "true", log);
}

inlay_status workspace_read(const Workspace *workspace, Bytes text, Reading *reading, inlay_log *log) {
    return workspace_read_atlas(workspace, text, workspace->reading.atlas, reading, log);
}

EditSubject workspace_subject_of(const Workspace *workspace, const Reading *reading, const inlay_build *build,
                                 const inlay_log *messages) {
    return (EditSubject){workspace->setup.host,
                         workspace->folder,
                         reading->atlas,
                         reading->options,
                         workspace->flags,
                         build,
                         messages,
                         reading->project};
}

const char *output_place(const Files *fs, Arena *arena, const inlay_options *options) {
    OutputPath output;
    const char *folder = output_path_split(arena, inlay_options_get(options, "output", 0), &output)
                             ? file_resolve(fs, arena, output.folder)
                             : NULL;
    return folder ? path_join(arena, folder, output.name) : NULL;
}

static bool share_option(const inlay_options *first, const inlay_options *second, const char *name) {
    const char *values[] = {inlay_options_get(first, name, 0), inlay_options_get(second, name, 0)};
    return text_equal(values[0] ? values[0] : "", values[1] ? values[1] : "");
}

const char *reading_rival(const Files *fs, const Reading *reading, bool *lacks_memory) {
    if (!inlay_project_options(reading->project, 1)) {
        return NULL;
    }
    Arena arena = {0};
    const char *own = output_place(fs, &arena, reading->options);
    const char *rival = NULL;
    const inlay_options *other = NULL;
    for (size_t i = 0; !rival && (other = inlay_project_options(reading->project, i)); i++) {
        const char *place = output_place(fs, &arena, other);
        *lacks_memory |= !own || !place;
        // With another texture or scale, the pages have other names.
        if (i != reading->atlas && own && place && text_equal(own, place) &&
            share_option(reading->options, other, "texture") &&
            share_option(reading->options, other, "scale")) {
            rival = inlay_project_atlas_name(reading->project, i);
        }
    }
    arena_free(&arena);
    return rival;
}

inlay_status reading_check_output(const Files *fs, const Reading *reading, inlay_log *log) {
    bool lacks_memory = false;
    const char *rival = reading_rival(fs, reading, &lacks_memory);
    if (rival) {
        return log_error(log, INLAY_USAGE, NOWHERE, "the atlas \"%s\" has the same output. Give each its own",
                         rival);
    }
    return lacks_memory ? log_no_memory(log) : INLAY_OK;
}

static bool starts_with_one(const char *scales) {
    double scale = 0;
    return text_read_number(&scales, &scale) && scale == 1;
}

bool starts_at_full_scale(const inlay_options *options) {
    const char *scales = inlay_options_get(options, "scale", 0);
    return !scales || starts_with_one(scales);
}

inlay_status put_full_scale_first(inlay_options *options, inlay_log *log) {
    Buffer list = {0};
    buffer_char(&list, '1');
    const char *scales = NULL;
    for (size_t i = 0; (scales = inlay_options_get(options, "scale", i)); i++) {
        for (size_t length = 0; *scales; scales += length + (scales[length] == ',')) {
            length = strcspn(scales, ",");
            if (!starts_with_one(scales)) {
                buffer_printf(&list, ",%.*s", (int)length, scales);
            }
        }
    }
    inlay_options *own = inlay_options_create();
    const char *text = buffer_string(&list);
    inlay_status status =
        own && !list.failed ? inlay_options_set(own, "scale", text, log) : log_no_memory(log);
    status = status ? status : inlay_options_override(options, own, log);
    inlay_options_destroy(own);
    buffer_free(&list);
    return status;
}

inlay_status build_for_showing(Workspace *workspace, Bytes text, const inlay_options *options,
                               BuildStep *step, inlay_log *log) {
    if (starts_at_full_scale(options)) {
        return step(workspace->build, options, log);
    }
    Reading reading;
    inlay_status status = workspace_read(workspace, text, &reading, NULL);
    status = status ? log_no_memory(log) : put_full_scale_first(reading.options, log);
    status = status ? status : step(workspace->build, reading.options, log);
    inlay_project_destroy(reading.project);
    return status;
}

static bool should_go_on(void *user, inlay_stage stage, size_t done, size_t total) {
    (void)stage;
    (void)done;
    (void)total;
    const Workspace *workspace = user;
    const EditorHooks *hooks = &workspace->setup.hooks;
    return !hooks->should_stop || !hooks->should_stop(hooks->context, workspace->job, workspace->may_yield);
}

static void describe(Workspace *workspace) {
    buffer_free(&workspace->description);
    buffer_free(&workspace->outputs);
    state_write_description(&workspace->description, workspace);
    uint64_t hash =
        hash_bytes(workspace->description.data, workspace->description.size, workspace->others_stamp);
    hash = hash_bytes(workspace->results.data, workspace->results.size, hash);
    Bytes text = project_file_text(&workspace->file);
    uint64_t text_hash = hash_bytes(text.data, text.size, 0);
    workspace->revision +=
        text_hash != workspace->text_hash || (workspace->state_hash && hash != workspace->state_hash);
    workspace->state_hash = hash;
    workspace->text_hash = text_hash;
}

static inlay_build *create_build(Workspace *workspace) {
    inlay_build *build = inlay_build_create();
    if (build) {
        inlay_build_on_progress(build, should_go_on, workspace);
        inlay_build_keep_going(build, true);
    }
    return build;
}

inlay_status workspace_start(Workspace *workspace, const EditorSetup *setup, inlay_log *log) {
    workspace->setup = *setup;
    workspace->fs = setup->host->files;
    workspace->build = create_build(workspace);
    workspace->spare_build = create_build(workspace);
    if (!workspace->build || !workspace->spare_build) {
        return log_no_memory(log);
    }
    state_write_results(&workspace->results, NULL, NULL);
    describe(workspace);
    return INLAY_OK;
}

static void close_project(Workspace *workspace) {
    project_file_free(&workspace->file);
    inlay_project_destroy(workspace->reading.project);
    inlay_options_destroy(workspace->flags);
    arena_free(&workspace->arena);
}

void workspace_free(Workspace *workspace) {
    close_project(workspace);
    inlay_log_destroy(workspace->messages);
    inlay_build_destroy(workspace->build);
    inlay_build_destroy(workspace->spare_build);
    buffer_free(&workspace->packed_text);
    buffer_free(&workspace->description);
    buffer_free(&workspace->results);
    buffer_free(&workspace->outputs);
}

static void forget_results(Workspace *workspace) {
    buffer_free(&workspace->packed_text);
    buffer_free(&workspace->results);
    state_write_results(&workspace->results, NULL, NULL);
    workspace->is_due = true;
}

static inlay_status enter_folder(const Files *fs, const char *folder, inlay_log *log) {
    int error = files_enter_folder(fs, folder);
    return error ? log_error(log, INLAY_BAD_INPUT, IN_FILE(folder), "cannot be opened: %s",
                             file_error_text(error))
                 : INLAY_OK;
}

inlay_status workspace_open(Workspace *workspace, const char *path, Bytes draft, inlay_options *flags,
                            inlay_log *log) {
    Arena arena = {0};
    const char *parent = path_parent(&arena, path);
    const char *folder = parent ? file_resolve(workspace->fs, &arena, parent) : NULL;
    const char *name = arena_text(&arena, path_name(path));
    const char *whole = folder && name ? path_join(&arena, folder, name) : NULL;
    ProjectFile file = {workspace->fs, path};
    inlay_project *project = NULL;
    bool has_changed = false;
    inlay_status status = whole ? INLAY_OK : log_no_memory(log);
    status = status || !draft.data ? status : project_file_draft(&file, draft, log);
    status = status ? status : project_file_read(&file, &has_changed, log);
    Bytes text = project_file_text(&file);
    status = status ? status : inlay_project_parse(text.data, text.size, name, &project, log);
    status = status ? status : enter_folder(workspace->fs, folder, log);
    if (status != INLAY_OK) {
        inlay_project_destroy(project);
        project_file_free(&file);
        arena_free(&arena);
        return status;
    }
    close_project(workspace);
    workspace->arena = arena;
    workspace->folder = folder;
    workspace->path = whole;
    workspace->file = file;
    workspace->file.path = name;
    workspace->flags = flags;
    workspace->reading = (Reading){project, inlay_project_options(project, 0)};
    workspace->default_atlas = 0;
    workspace->exports = NULL;
    forget_results(workspace);
    return INLAY_OK;
}

void workspace_turn_to(Workspace *workspace, size_t index) {
    Reading *reading = &workspace->reading;
    index = inlay_project_atlas_name(reading->project, index) ? index : 0;
    if (index == reading->atlas) {
        return;
    }
    *reading = (Reading){reading->project, inlay_project_options(reading->project, index), index};
    inlay_build *before = workspace->build;
    workspace->build = workspace->spare_build;
    workspace->spare_build = before;
    workspace->build_is_shown = false;
    workspace->state_hash = 0;
    forget_results(workspace);
}

inlay_status workspace_choose_atlas(Workspace *workspace, size_t index, inlay_log *log) {
    if (!workspace->folder || !inlay_project_atlas_name(workspace->reading.project, index)) {
        return log_error(log, INLAY_USAGE, NOWHERE, "the project has no such atlas");
    }
    workspace->revision += index != workspace->default_atlas;
    workspace->default_atlas = index;
    workspace_turn_to(workspace, index);
    return INLAY_OK;
}

bool find_atlas(const inlay_project *project, AtlasAddress address, size_t *index) {
    const char *name = inlay_project_atlas_name(project, *index = address.index);
    if (name && text_equal(name, address.name)) {
        return true;
    }
    for (*index = 0; (name = inlay_project_atlas_name(project, *index)); ++*index) {
        if (text_equal(name, address.name)) {
            return true;
        }
    }
    return false;
}

inlay_status workspace_address(Workspace *workspace, AtlasAddress address, inlay_log *log) {
    if (!workspace->folder) {
        return INLAY_OK;
    }
    if (*address.project && !text_equal(address.project, workspace->path)) {
        return log_error(log, EDITOR_GONE, NOWHERE, "another window has opened a different project");
    }
    bool has_changed = false;
    if (project_file_read(&workspace->file, &has_changed, NULL) != INLAY_OK || has_changed) {
        workspace->is_due = true;
        workspace_refresh(workspace);
    }
    size_t index = workspace->default_atlas;
    if (*address.name && !find_atlas(workspace->reading.project, address, &index)) {
        return log_error(log, EDITOR_GONE, NOWHERE, "the atlas \"%s\" has been renamed or removed",
                         address.name);
    }
    size_t before = workspace->reading.atlas;
    workspace_turn_to(workspace, index);
    if (workspace->reading.atlas != before) {
        workspace_refresh(workspace);
    }
    return INLAY_OK;
}

void workspace_notice_changes(Workspace *workspace, ChangedFiles changed) {
    int64_t before = workspace->revision;
    workspace->is_due |= changed.art || changed.others;
    workspace_refresh(workspace);
    if (changed.art && workspace->revision == before && workspace->folder &&
        inlay_project_atlas_name(workspace->reading.project, 1)) {
        workspace->revision++;
        buffer_free(&workspace->outputs);
    }
}

static void watch_inputs(const Workspace *workspace, inlay_project *project) {
    const EditorHooks *hooks = &workspace->setup.hooks;
    if (hooks->watch_inputs) {
        hooks->watch_inputs(hooks->context, workspace->file.path, project);
    }
}

/** A text that has been tried, and may become the workspace's. */
typedef struct Attempt {
    Reading reading;
    inlay_log *log;
    inlay_status status;
    bool was_read;
    bool may_have_missed; /**< A change to a file that was not watched yet. */
} Attempt;

static void try_text(Workspace *workspace, Bytes text, Attempt *attempt) {
    attempt->status =
        attempt->log ? workspace_read(workspace, text, &attempt->reading, attempt->log) : INLAY_NO_MEMORY;
    attempt->was_read = attempt->status == INLAY_OK;
    if (!attempt->was_read) {
        return;
    }
    const inlay_options *options = attempt->reading.options;
    watch_inputs(workspace, attempt->reading.project);
    workspace->build_is_shown = false;
    attempt->status = build_for_showing(workspace, text, options, inlay_build_arrange, attempt->log);
    const EditorHooks *hooks = &workspace->setup.hooks;
    attempt->may_have_missed = hooks->watch_others && hooks->watch_others(hooks->context, workspace->build,
                                                                          options, &workspace->others_stamp);
}

static void adopt(Workspace *workspace, Attempt *attempt) {
    inlay_project_destroy(attempt->was_read ? workspace->reading.project : attempt->reading.project);
    workspace->reading = attempt->was_read ? attempt->reading : workspace->reading;
    inlay_log_destroy(workspace->messages);
    workspace->messages = attempt->log;
    workspace->is_broken = !attempt->was_read;
    workspace->is_stale = attempt->status != INLAY_OK;
    workspace->is_due = attempt->may_have_missed;
    if (!workspace->is_stale) {
        Bytes text = project_file_text(&workspace->file);
        workspace->packed_text.size = workspace->results.size = 0;
        workspace->packed_text.failed = workspace->results.failed = false;
        buffer_append(&workspace->packed_text, text.data, text.size);
        state_write_results(&workspace->results, workspace->build, workspace->reading.options);
        workspace->build_is_shown = true;
        workspace->has_sprites = inlay_build_summary(workspace->build)->frame_count > 0;
    }
    describe(workspace);
    // There may be memory by the next request.
    workspace->is_due |= attempt->status == INLAY_NO_MEMORY || workspace->packed_text.failed ||
                         workspace->results.failed || workspace->description.failed;
}

void workspace_refresh(Workspace *workspace) {
    if (!workspace->folder) {
        return;
    }
    bool has_changed = false;
    Attempt attempt = {.log = inlay_log_create()};
    attempt.status = project_file_read(&workspace->file, &has_changed, attempt.log);
    if (!has_changed && !workspace->is_due && !workspace->is_broken && attempt.status == INLAY_OK) {
        inlay_log_destroy(attempt.log);
        return;
    }
    if (attempt.status == INLAY_OK) {
        try_text(workspace, project_file_text(&workspace->file), &attempt);
    }
    adopt(workspace, &attempt);
}

void workspace_restore_build(Workspace *workspace) {
    if (workspace->build_is_shown || workspace->packed_text.size == 0) {
        return;
    }
    Reading reading;
    workspace->build_is_shown =
        workspace_read(workspace, buffer_bytes(&workspace->packed_text), &reading, NULL) == INLAY_OK &&
        build_for_showing(workspace, buffer_bytes(&workspace->packed_text), reading.options,
                          inlay_build_arrange, NULL) == INLAY_OK;
    inlay_project_destroy(reading.project);
}

inlay_status workspace_require_project(Workspace *workspace, inlay_log *log) {
    if (!workspace->folder) {
        return log_error(log, INLAY_USAGE, NOWHERE, "no project is open; open or create one first");
    }
    workspace_refresh(workspace);
    if (workspace->is_broken) {
        log_append(log, workspace->messages);
        return EDITOR_CONFLICT;
    }
    return INLAY_OK;
}

// Their lines and columns are in a text that nobody will see.
static void pass_on_errors(const Workspace *workspace, const inlay_log *from, inlay_log *log) {
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(from, i)); i++) {
        bool is_in_text = message->file && text_equal(message->file, workspace->file.path);
        if (message->severity == INLAY_ERROR) {
            log_add(log, INLAY_ERROR, message->status,
                    (Place){is_in_text ? NULL : message->file, message->sprite}, "%s", message->text);
        }
    }
}

static size_t count_errors(const inlay_log *log) {
    size_t count = 0;
    for (size_t i = 0; inlay_log_message(log, i); i++) {
        count += inlay_log_message(log, i)->severity == INLAY_ERROR;
    }
    return count;
}

// `inlay pack` stops at an atlas whose inputs give no sprite, and at two with one output.
static inlay_status check_packable(const Workspace *workspace, const Attempt *attempt) {
    const Reading *before = &workspace->reading;
    const Reading *after = &attempt->reading;
    bool is_emptied = workspace->has_sprites && inlay_build_summary(workspace->build)->frame_count == 0 &&
                      text_equal(inlay_project_atlas_name(before->project, before->atlas),
                                 inlay_project_atlas_name(after->project, after->atlas));
    bool has_others = inlay_project_options(after->project, 1) != NULL;
    if (is_emptied && !workspace->awaits_upload && inlay_options_get(after->options, "input", 0)) {
        return log_error(attempt->log, INLAY_USAGE, NOWHERE, "this would leave the atlas with no sprite. %s",
                         has_others ? "Remove the atlas instead" : "Add other art first");
    }
    return reading_check_output(workspace->fs, before, NULL) == INLAY_OK
               ? reading_check_output(workspace->fs, after, attempt->log)
               : INLAY_OK;
}

inlay_status workspace_change(Workspace *workspace, Bytes text, bool may_add_errors, inlay_log *log) {
    Attempt attempt = {.log = inlay_log_create()};
    uint64_t others_stamp = workspace->others_stamp; // a refused text must not leave its own watched
    try_text(workspace, text, &attempt);
    if (!attempt.status && !may_add_errors && count_errors(attempt.log) > count_errors(workspace->messages)) {
        attempt.status = INLAY_BAD_INPUT;
    }
    attempt.status = attempt.status ? attempt.status : check_packable(workspace, &attempt);
    // Mending a project that cannot be packed may take several edits.
    inlay_status status = attempt.was_read && workspace->is_stale ? INLAY_OK : attempt.status;
    if (status == INLAY_NO_MEMORY) {
        log_no_memory(log);
    } else if (status != INLAY_OK) {
        pass_on_errors(workspace, attempt.log, log);
    } else if ((status = project_file_save(&workspace->file, text, log)) == INLAY_OK) {
        adopt(workspace, &attempt);
        return INLAY_OK;
    }
    workspace->is_due |= status == EDITOR_CONFLICT || workspace->others_stamp != others_stamp;
    watch_inputs(workspace, workspace->reading.project);
    inlay_project_destroy(attempt.reading.project);
    inlay_log_destroy(attempt.log);
    return status;
}
