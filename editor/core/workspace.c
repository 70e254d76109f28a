// Keeping the open project, its build and the state in step with the files.
#include "editor/core/workspace.h"

#include "base/hash.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/state.h"

#include <assert.h>
#include <stdlib.h>

inlay_status workspace_parse_atlas(const Workspace *workspace, Bytes text, size_t atlas,
                                   ParsedProject *parsed, inlay_log *log) {
    assert(workspace->folder);
    *parsed = (ParsedProject){0};
    inlay_status status = inlay_project_parse_with(workspace->host, text.data, text.size,
                                                   workspace->file.path, &parsed->project, log);
    if (status != INLAY_OK) {
        return status;
    }
    parsed->atlas = inlay_project_atlas_name(parsed->project, atlas) ? atlas : 0;
    parsed->options = inlay_project_options(parsed->project, parsed->atlas);
    status = workspace->flags ? inlay_options_override(parsed->options, workspace->flags, log) : INLAY_OK;
    // With this, a build lists the files that it reads.
    return status ? status : inlay_options_set(parsed->options, "watch", "true", log);
}

inlay_status workspace_parse(const Workspace *workspace, Bytes text, ParsedProject *parsed, inlay_log *log) {
    return workspace_parse_atlas(workspace, text, workspace->parsed.atlas, parsed, log);
}

EditedAtlas workspace_edited_atlas_of(const Workspace *workspace, const ParsedProject *parsed,
                                      const inlay_build *build, const inlay_log *messages) {
    return (EditedAtlas){workspace->host, workspace->folder, parsed->atlas,
                         parsed->options, workspace->flags,  build,
                         messages,        parsed->project};
}

const char *resolved_output(const Files *fs, Arena *arena, const inlay_options *options) {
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

const char *atlas_with_same_output(const Files *fs, const ParsedProject *parsed, bool *lacks_memory) {
    if (!inlay_project_options(parsed->project, 1)) {
        return NULL;
    }
    Arena arena = {0};
    const char *own = resolved_output(fs, &arena, parsed->options);
    const char *other_name = NULL;
    const inlay_options *other = NULL;
    for (size_t i = 0; !other_name && (other = inlay_project_options(parsed->project, i)); i++) {
        const char *place = resolved_output(fs, &arena, other);
        *lacks_memory |= !own || !place;
        // With another texture or scale, the pages have other names.
        if (i != parsed->atlas && own && place && text_equal(own, place) &&
            share_option(parsed->options, other, "texture") &&
            share_option(parsed->options, other, "scale")) {
            other_name = inlay_project_atlas_name(parsed->project, i);
        }
    }
    arena_free(&arena);
    return other_name;
}

inlay_status check_output_is_unique(const Files *fs, const ParsedProject *parsed, inlay_log *log) {
    bool lacks_memory = false;
    const char *other_name = atlas_with_same_output(fs, parsed, &lacks_memory);
    if (other_name) {
        return log_error(log, INLAY_USAGE, NOWHERE, "the atlas \"%s\" has the same output. Give each its own",
                         other_name);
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

inlay_status put_full_scale_first(const Host *host, inlay_options *options, inlay_log *log) {
    if (starts_at_full_scale(options)) {
        return INLAY_OK;
    }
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
    inlay_options *own = inlay_options_create_with(host);
    const char *text = buffer_string(&list);
    inlay_status status =
        own && !list.failed ? inlay_options_set(own, "scale", text, log) : log_no_memory(log);
    status = status ? status : inlay_options_override(options, own, log);
    inlay_options_destroy(own);
    buffer_free(&list);
    return status;
}

inlay_status build_preview(Workspace *workspace, Bytes text, const inlay_options *options, BuildStep *step,
                           inlay_log *log) {
    if (starts_at_full_scale(options)) {
        return step(workspace->build, options, log);
    }
    ParsedProject parsed;
    inlay_status status = workspace_parse(workspace, text, &parsed, NULL);
    status = status ? log_no_memory(log) : put_full_scale_first(workspace->host, parsed.options, log);
    status = status ? status : step(workspace->build, parsed.options, log);
    inlay_project_destroy(parsed.project);
    return status;
}

static bool report_progress(void *user, inlay_stage stage, size_t done, size_t total) {
    (void)stage;
    (void)done;
    (void)total;
    const Workspace *workspace = user;
    const EditorHooks *hooks = &workspace->hooks;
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
    inlay_build *build = inlay_build_create_with(workspace->host);
    if (build) {
        inlay_build_on_progress(build, report_progress, workspace);
        inlay_build_keep_going(build, true);
    }
    return build;
}

Workspace *workspace_create(const EditorSetup *setup) {
    Workspace *workspace = malloc(sizeof *workspace);
    if (!workspace) {
        return NULL;
    }
    *workspace = (Workspace){setup->host, setup->host->files, setup->hooks, setup->recent_list};
    if (!(workspace->build = create_build(workspace)) ||
        !(workspace->spare_build = create_build(workspace))) {
        editor_destroy(workspace);
        return NULL;
    }
    state_write_results(&workspace->results, NULL, NULL);
    describe(workspace);
    return workspace;
}

int64_t editor_revision(const Editor *editor) {
    return editor->revision;
}

static void close_project(Workspace *workspace) {
    project_file_free(&workspace->file);
    inlay_project_destroy(workspace->parsed.project);
    inlay_options_destroy(workspace->flags);
    arena_free(&workspace->arena);
}

void editor_destroy(Editor *editor) {
    if (!editor) {
        return;
    }
    close_project(editor);
    inlay_log_destroy(editor->messages);
    inlay_build_destroy(editor->build);
    inlay_build_destroy(editor->spare_build);
    buffer_free(&editor->packed_text);
    buffer_free(&editor->description);
    buffer_free(&editor->results);
    buffer_free(&editor->outputs);
    free(editor);
}

static void forget_results(Workspace *workspace) {
    buffer_free(&workspace->packed_text);
    buffer_free(&workspace->results);
    state_write_results(&workspace->results, NULL, NULL);
    workspace->needs_refresh = true;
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
    status = status ? status
                    : inlay_project_parse_with(workspace->host, text.data, text.size, name, &project, log);
    int error = status ? 0 : files_enter_folder(workspace->fs, folder);
    if (error) {
        status =
            log_error(log, INLAY_BAD_INPUT, IN_FILE(folder), "cannot be opened: %s", file_error_text(error));
    }
    if (status != INLAY_OK) {
        inlay_project_destroy(project);
        inlay_options_destroy(flags);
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
    workspace->parsed = (ParsedProject){project, inlay_project_options(project, 0)};
    workspace->default_atlas = 0;
    workspace->exports = NULL;
    forget_results(workspace);
    return INLAY_OK;
}

// Or to the first, if there is no such one. The next refresh packs it.
static void switch_atlas(Workspace *workspace, size_t index) {
    ParsedProject *parsed = &workspace->parsed;
    index = inlay_project_atlas_name(parsed->project, index) ? index : 0;
    if (index == parsed->atlas) {
        return;
    }
    *parsed = (ParsedProject){parsed->project, inlay_project_options(parsed->project, index), index};
    inlay_build *before = workspace->build;
    workspace->build = workspace->spare_build;
    workspace->spare_build = before;
    workspace->build_is_current = false;
    workspace->state_hash = 0;
    forget_results(workspace);
}

inlay_status workspace_choose_atlas(Workspace *workspace, size_t index, inlay_log *log) {
    if (!workspace->folder || !inlay_project_atlas_name(workspace->parsed.project, index)) {
        return log_error(log, INLAY_USAGE, NOWHERE, "the project has no such atlas");
    }
    workspace->revision += index != workspace->default_atlas;
    workspace->default_atlas = index;
    switch_atlas(workspace, index);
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
        workspace->needs_refresh = true;
        workspace_refresh(workspace);
    }
    size_t index = workspace->default_atlas;
    if (*address.name && !find_atlas(workspace->parsed.project, address, &index)) {
        return log_error(log, EDITOR_GONE, NOWHERE, "the atlas \"%s\" has been renamed or removed",
                         address.name);
    }
    size_t before = workspace->parsed.atlas;
    switch_atlas(workspace, index);
    if (workspace->parsed.atlas != before) {
        workspace_refresh(workspace);
    }
    return INLAY_OK;
}

// The art may be that of any atlas.
void editor_notice_changes(Editor *editor, ChangedFiles changed) {
    int64_t before = editor->revision;
    editor->needs_refresh |= changed.art || changed.others;
    workspace_refresh(editor);
    if (changed.art && editor->revision == before && editor->folder &&
        inlay_project_atlas_name(editor->parsed.project, 1)) {
        editor->revision++;
        buffer_free(&editor->outputs);
    }
}

static void watch_inputs(const Workspace *workspace, inlay_project *project) {
    if (workspace->hooks.watch_inputs) {
        workspace->hooks.watch_inputs(workspace->hooks.context, workspace->file.path, project);
    }
}

/** A text that has been tried, and may become the workspace's. */
typedef struct PackedText {
    ParsedProject parsed;
    inlay_log *log;
    inlay_status status;
    bool was_read;
    bool may_have_missed; /**< A change to a file that was not watched yet. */
} PackedText;

static void pack_text(Workspace *workspace, Bytes text, PackedText *packed) {
    packed->status =
        packed->log ? workspace_parse(workspace, text, &packed->parsed, packed->log) : INLAY_NO_MEMORY;
    packed->was_read = packed->status == INLAY_OK;
    if (!packed->was_read) {
        return;
    }
    const inlay_options *options = packed->parsed.options;
    watch_inputs(workspace, packed->parsed.project);
    workspace->build_is_current = false;
    packed->status = build_preview(workspace, text, options, inlay_build_arrange, packed->log);
    const EditorHooks *hooks = &workspace->hooks;
    packed->may_have_missed = hooks->watch_others && hooks->watch_others(hooks->context, workspace->build,
                                                                         options, &workspace->others_stamp);
}

static void adopt(Workspace *workspace, PackedText *packed) {
    inlay_project_destroy(packed->was_read ? workspace->parsed.project : packed->parsed.project);
    workspace->parsed = packed->was_read ? packed->parsed : workspace->parsed;
    inlay_log_destroy(workspace->messages);
    workspace->messages = packed->log;
    workspace->is_unreadable = !packed->was_read;
    workspace->is_stale = packed->status != INLAY_OK;
    workspace->needs_refresh = packed->may_have_missed;
    if (!workspace->is_stale) {
        Bytes text = project_file_text(&workspace->file);
        workspace->packed_text.size = workspace->results.size = 0;
        workspace->packed_text.failed = workspace->results.failed = false;
        buffer_append(&workspace->packed_text, text.data, text.size);
        state_write_results(&workspace->results, workspace->build, workspace->parsed.options);
        workspace->build_is_current = true;
        workspace->has_sprites = inlay_build_summary(workspace->build)->frame_count > 0;
    }
    describe(workspace);
    // There may be memory by the next request.
    workspace->needs_refresh |= packed->status == INLAY_NO_MEMORY || workspace->packed_text.failed ||
                                workspace->results.failed || workspace->description.failed;
}

void workspace_refresh(Workspace *workspace) {
    if (!workspace->folder) {
        return;
    }
    bool has_changed = false;
    PackedText packed = {.log = inlay_log_create()};
    packed.status = project_file_read(&workspace->file, &has_changed, packed.log);
    if (!has_changed && !workspace->needs_refresh && !workspace->is_unreadable && packed.status == INLAY_OK) {
        inlay_log_destroy(packed.log);
        return;
    }
    if (packed.status == INLAY_OK) {
        pack_text(workspace, project_file_text(&workspace->file), &packed);
    }
    adopt(workspace, &packed);
}

void workspace_restore_build(Workspace *workspace) {
    if (workspace->build_is_current || workspace->packed_text.size == 0) {
        return;
    }
    ParsedProject parsed;
    workspace->build_is_current =
        workspace_parse(workspace, buffer_bytes(&workspace->packed_text), &parsed, NULL) == INLAY_OK &&
        build_preview(workspace, buffer_bytes(&workspace->packed_text), parsed.options, inlay_build_arrange,
                      NULL) == INLAY_OK;
    inlay_project_destroy(parsed.project);
}

inlay_status workspace_require_project(Workspace *workspace, inlay_log *log) {
    if (!workspace->folder) {
        return log_error(log, INLAY_USAGE, NOWHERE, "no project is open; open or create one first");
    }
    workspace_refresh(workspace);
    if (workspace->is_unreadable) {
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
static inlay_status check_packable(const Workspace *workspace, const PackedText *packed) {
    const ParsedProject *before = &workspace->parsed;
    const ParsedProject *after = &packed->parsed;
    bool is_emptied = workspace->has_sprites && inlay_build_summary(workspace->build)->frame_count == 0 &&
                      text_equal(inlay_project_atlas_name(before->project, before->atlas),
                                 inlay_project_atlas_name(after->project, after->atlas));
    bool has_others = inlay_project_options(after->project, 1) != NULL;
    if (is_emptied && !workspace->may_become_empty && inlay_options_get(after->options, "input", 0)) {
        return log_error(packed->log, INLAY_USAGE, NOWHERE, "this would leave the atlas with no sprite. %s",
                         has_others ? "Remove the atlas instead" : "Add other art first");
    }
    return check_output_is_unique(workspace->fs, before, NULL) == INLAY_OK
               ? check_output_is_unique(workspace->fs, after, packed->log)
               : INLAY_OK;
}

inlay_status workspace_change(Workspace *workspace, Bytes text, bool may_add_errors, inlay_log *log) {
    PackedText packed = {.log = inlay_log_create()};
    uint64_t others_stamp = workspace->others_stamp; // a refused text must not leave its own watched
    pack_text(workspace, text, &packed);
    if (!packed.status && !may_add_errors && count_errors(packed.log) > count_errors(workspace->messages)) {
        packed.status = INLAY_BAD_INPUT;
    }
    packed.status = packed.status ? packed.status : check_packable(workspace, &packed);
    // Mending a project that cannot be packed may take several edits.
    inlay_status status = packed.was_read && workspace->is_stale ? INLAY_OK : packed.status;
    if (status == INLAY_NO_MEMORY) {
        log_no_memory(log);
    } else if (status != INLAY_OK) {
        pass_on_errors(workspace, packed.log, log);
    } else if ((status = project_file_save(&workspace->file, text, log)) == INLAY_OK) {
        adopt(workspace, &packed);
        return INLAY_OK;
    }
    workspace->needs_refresh |= status == EDITOR_CONFLICT || workspace->others_stamp != others_stamp;
    watch_inputs(workspace, workspace->parsed.project);
    inlay_project_destroy(packed.parsed.project);
    inlay_log_destroy(packed.log);
    return status;
}
