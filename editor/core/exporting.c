#include "editor/core/exporting.h"

#include "base/json_write.h"
#include "base/log_write.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/state.h"

bool export_choice_of_query(Exchange *exchange, ExportChoice *choice) {
    *choice = (ExportChoice){http_query(exchange, "folder"), http_query(exchange, "name"),
                             http_query(exchange, "format")};
    exchange->answer.failed |= !choice->folder || !choice->name || !choice->format;
    return !exchange->answer.failed && (*choice->folder || *choice->name || *choice->format);
}

static inlay_status choose_output(const Workspace *workspace, ExportChoice choice, Arena *arena,
                                  inlay_options *chosen, inlay_log *log) {
    const char *folder = NULL;
    const char *name = NULL;
    if (!state_export_place(workspace, arena, &folder, &name)) {
        return log_no_memory(log);
    }
    name = *choice.name ? choice.name : name;
    if (strpbrk(name, "/\\") || text_equal(name, ".") || text_equal(name, "..")) {
        return log_error(log, INLAY_USAGE, NOWHERE, "\"%s\" is not a file's name; leave out the folders",
                         name);
    }
    const char *path = path_join(arena, *choice.folder ? choice.folder : folder, name);
    const char *relative = path ? path_relative(arena, workspace->folder, path) : NULL;
    if (!relative) {
        return log_no_memory(log);
    }
    bool is_inside = !path_leads_out(relative) && !text_equal(relative, ".");
    return inlay_options_set(chosen, "output", is_inside ? relative : path, log);
}

inlay_status export_read(const Workspace *workspace, ExportChoice choice, Reading *reading, inlay_log *log) {
    Arena arena = {0};
    *reading = (Reading){0};
    inlay_options *chosen = inlay_options_create();
    inlay_status status = chosen ? choose_output(workspace, choice, &arena, chosen, log) : log_no_memory(log);
    status = status || !*choice.format ? status : inlay_options_set(chosen, "format", choice.format, log);
    // An export asks before replacing a file, by a stricter rule than that of pack.
    status = status ? status : inlay_options_set(chosen, "force", "true", log);
    status = status ? status : workspace_read(workspace, project_file_text(&workspace->file), reading, log);
    status = status ? status : inlay_options_override(reading->options, chosen, log);
    inlay_options_destroy(chosen);
    arena_free(&arena);
    return status;
}

inlay_status run_strictly(Workspace *workspace, const inlay_options *options, inlay_log *log) {
    workspace->build_is_shown = false;
    inlay_build_keep_going(workspace->build, false);
    inlay_status status = inlay_build_run(workspace->build, options, log);
    inlay_build_keep_going(workspace->build, true);
    return status;
}

void export_write_files(Buffer *out, const inlay_build *build, const inlay_log *log) {
    const inlay_output *output = NULL;
    buffer_text(out, "\"files\":[");
    size_t bytes = 0;
    for (const inlay_build *own = build; own; own = inlay_build_variant(own, 1)) {
        bytes += inlay_build_summary(own)->output_bytes;
        for (size_t i = 0; (output = inlay_build_output(own, i)); i++) {
            json_text(out, i || own != build ? ",{\"path\":" : "{\"path\":", output->path);
            json_int(out, ",\"bytes\":", (int64_t)output->size);
            buffer_char(out, '}');
        }
    }
    buffer_text(out, build ? "],\"bytes\":" : "],\"bytes\":null");
    if (build) {
        buffer_int(out, (int64_t)bytes);
    }
    buffer_text(out, ",\"messages\":");
    log_write_json(out, log);
    buffer_char(out, '}');
}
