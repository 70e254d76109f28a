// What the open project says, without changing the workspace.
#include "base/file.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/request.h"
#include "editor/core/watch_list.h"
#include "editor/core/workspace.h"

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

EditSubject workspace_subject(const Workspace *workspace) {
    const Reading *reading = &workspace->reading;
    return (EditSubject){workspace->folder, reading->atlas,      reading->options, workspace->flags,
                         workspace->build,  workspace->messages, reading->project};
}

const char *output_place(Arena *arena, const inlay_options *options) {
    OutputPath output;
    const char *folder = output_path_split(arena, inlay_options_get(options, "output", 0), &output)
                             ? file_resolve(AMBIENT_FILES, arena, output.folder)
                             : NULL;
    return folder ? path_join(arena, folder, output.name) : NULL;
}

static bool share_option(const inlay_options *first, const inlay_options *second, const char *name) {
    const char *values[] = {inlay_options_get(first, name, 0), inlay_options_get(second, name, 0)};
    return text_equal(values[0] ? values[0] : "", values[1] ? values[1] : "");
}

const char *reading_rival(const Reading *reading, bool *lacks_memory) {
    if (!inlay_project_options(reading->project, 1)) {
        return NULL;
    }
    Arena arena = {0};
    const char *own = output_place(&arena, reading->options);
    const char *rival = NULL;
    const inlay_options *other = NULL;
    for (size_t i = 0; !rival && (other = inlay_project_options(reading->project, i)); i++) {
        const char *place = output_place(&arena, other);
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

inlay_status reading_check_output(const Reading *reading, inlay_log *log) {
    bool lacks_memory = false;
    const char *rival = reading_rival(reading, &lacks_memory);
    if (rival) {
        return log_error(log, INLAY_USAGE, NOWHERE, "the atlas \"%s\" has the same output. Give each its own",
                         rival);
    }
    return lacks_memory ? log_no_memory(log) : INLAY_OK;
}

// New files in such a folder would not be packed.
static bool is_narrowed(const Workspace *workspace, Arena *arena, const char *folder) {
    const char *path = NULL;
    for (size_t i = 0; (path = inlay_options_get(workspace->reading.options, "only", i)); i++) {
        path = path_relative(arena, workspace->folder, path);
        if (path && input_holds(folder, path)) {
            return true;
        }
    }
    return false;
}

const char *workspace_art_folder(const Workspace *workspace, Arena *arena, bool *is_input) {
    const char *input = NULL;
    for (size_t i = 0; (input = inlay_options_get(workspace->reading.options, "input", i)); i++) {
        const char *path = path_relative(arena, workspace->folder, input);
        FileKind kind = file_kind(AMBIENT_FILES, input);
        bool is_folder = kind == FILE_FOLDER || (kind == FILE_MISSING && !is_image_name(input));
        if (!path || (is_folder && !path_leads_out(path) && !is_narrowed(workspace, arena, path))) {
            *is_input = true;
            return path;
        }
    }
    *is_input = false;
    const Reading *reading = &workspace->reading;
    const char *name = inlay_project_atlas_name(reading->project, reading->atlas);
    return inlay_project_atlas_name(reading->project, 1) && is_plain_name(name)
               ? arena_printf(arena, "%s-sprites", name)
               : "sprites";
}
