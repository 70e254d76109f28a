// What the outputs were made from, as a rule in the syntax that Make, Ninja and CMake share.
#include "base/text.h"
#include "pipeline/commit/commit.h"

typedef struct Depfile {
    TextMap outputs; /**< To whether it is a page. */
    TextMap is_input;
    PathList inputs;
    Buffer text;
} Depfile;

static void add_input(Depfile *depfile, const char *path) {
    size_t index = text_map_add(&depfile->is_input, path, depfile->inputs.count);
    if (index == depfile->inputs.count) {
        path_list_add(&depfile->inputs, path);
    }
    depfile->text.failed |= index == TEXT_MAP_MISSING || depfile->inputs.failed;
}

// A folder is listed because its time changes when a file is added or removed. An output that was asked for,
// as the lock is, counts even if it was not there yet.
static void add_inputs(Depfile *depfile, const PackResult *result) {
    for (size_t i = 0; i < result->view_count; i++) {
        const Outputs *outputs = &result->views[i].outputs;
        for (const Output *output = outputs->items; output < outputs->items + outputs->count; output++) {
            depfile->text.failed |= text_map_add(&depfile->outputs, output->info.path,
                                                 output->kind == OUTPUT_PAGE) == TEXT_MAP_MISSING;
        }
    }
    const SharedProject *project = result->plan->options->project;
    if (project) {
        add_input(depfile, project->document.path);
    }
    for (size_t i = 0; i < result->dependencies.count; i++) {
        const FileDependency *file = &result->dependencies.items[i];
        size_t is_page = text_map_find(&depfile->outputs, file->path);
        if (is_page == TEXT_MAP_MISSING ? dependency_is_input(file) && file->kind != FILE_MISSING
                                        : !is_page) {
            add_input(depfile, *file->path ? file->path : ".");
        }
    }
}

// What the syntax cannot hold becomes "?". Make takes that as a wildcard, and so finds the file; Ninja finds
// none, and so always runs.
static void write_path(Buffer *out, const char *path) {
    for (const char *at = path; *at; at++) {
        bool is_drive = *at == ':' && at == path + 1 && at[1] == '/';
        if (strchr("=;|%\\\t\r\n", *at)) {
            buffer_char(out, '?');
            continue;
        }
        buffer_text(out, *at == '$' ? "$" : strchr(" #:", *at) && !is_drive ? "\\" : "");
        buffer_char(out, *at);
        buffer_text(out, *at == ')' && !at[1] ? "/." : ""); // a folder, and not a member of an archive
    }
}

static void write_target(Depfile *depfile, const char *path) {
    buffer_text(&depfile->text, depfile->text.size ? " " : "");
    write_path(&depfile->text, path);
}

static void write_view_targets(Depfile *depfile, const Outputs *outputs) {
    for (size_t i = 0; i < outputs->count; i++) {
        if (text_map_find(&depfile->is_input, outputs->items[i].info.path) == TEXT_MAP_MISSING) {
            write_target(depfile, outputs->items[i].info.path);
        }
    }
}

// The first view of every atlas comes before the others.
static void write_targets(Depfile *depfile, PackResults results) {
    const char *chosen = results.items[0]->plan->settings->depfile_target;
    if (chosen) {
        write_target(depfile, chosen);
        return;
    }
    for (size_t i = 0; i < results.count; i++) {
        write_view_targets(depfile, &results.items[i]->views[0].outputs);
    }
    for (size_t i = 0; i < results.count; i++) {
        for (size_t j = 1; j < results.items[i]->view_count; j++) {
            write_view_targets(depfile, &results.items[i]->views[j].outputs);
        }
    }
}

// Each input also gets an empty rule, without which Make stops when it is removed.
static void write_inputs(Buffer *out, PathList inputs) {
    size_t count = inputs.items ? texts_sort_unique(inputs.items, inputs.count) : 0;
    buffer_char(out, ':');
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, " \\\n  ");
        write_path(out, inputs.items[i]);
    }
    buffer_text(out, "\n\n");
    for (size_t i = 0; i < count; i++) {
        write_path(out, inputs.items[i]);
        buffer_text(out, ":\n");
    }
}

inlay_status make_depfile(PackResults results, Arena *arena, inlay_log *log, Output *output) {
    Depfile depfile = {{arena->allocator}, {arena->allocator}, {arena->allocator}, {arena->allocator}};
    for (size_t i = 0; i < results.count; i++) {
        add_inputs(&depfile, results.items[i]);
    }
    write_targets(&depfile, results);
    write_inputs(&depfile.text, depfile.inputs);
    *output =
        output_from_text(OUTPUT_DEPFILE, results.items[0]->plan->settings->depfile, &depfile.text, arena);
    text_map_free(&depfile.outputs);
    text_map_free(&depfile.is_input);
    path_list_free(&depfile.inputs);
    return output->parts ? INLAY_OK : log_no_memory(log);
}
