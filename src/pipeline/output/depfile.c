#include "pipeline/output/depfile.h"

#include "base/containers.h"
#include "base/text.h"

#include <stdlib.h>

typedef struct Depfile {
    const char *path;
    Run *const *runs; /**< From the first that writes it; others are among them. */
    size_t run_count;
    TextMap outputs; /**< To whether it is a page. */
    TextMap is_input;
    const char **inputs;
    size_t input_count, input_capacity;
    Buffer text;
} Depfile;

static bool writes_depfile(const Run *run, const char *path) {
    return run->settings->depfile && text_equal(run->settings->depfile, path);
}

static void add_input(Depfile *depfile, const char *path) {
    size_t count = depfile->input_count;
    bool has_room = array_make_room(&depfile->inputs, &depfile->input_capacity, count, sizeof path);
    size_t index = has_room ? text_map_add(&depfile->is_input, path, count) : TEXT_MAP_MISSING;
    depfile->text.failed |= index == TEXT_MAP_MISSING;
    if (index == count) {
        depfile->inputs[depfile->input_count++] = path;
    }
}

static void note_outputs(Depfile *depfile, const Run *run) {
    for (size_t i = 0; i < run->summary.output_count; i++) {
        depfile->text.failed |= text_map_add(&depfile->outputs, run->outputs[i].info.path,
                                             i < run->summary.page_count) == TEXT_MAP_MISSING;
    }
}

// A folder is listed because its time changes when a file is added or removed. An output that was asked for,
// as the lock is, counts even if it was not there yet.
static void add_inputs(Depfile *depfile, const Run *run) {
    for (const Run *variant = run; variant; variant = variant->next) {
        note_outputs(depfile, variant);
    }
    if (run->options->book) {
        add_input(depfile, run->options->book->document.path);
    }
    for (size_t i = 0; i < run->facts.count; i++) {
        const FileDependency *fact = &run->facts.items[i];
        size_t is_page = text_map_find(&depfile->outputs, fact->path);
        if (is_page == TEXT_MAP_MISSING ? dependency_is_input(fact) && fact->kind != FILE_MISSING
                                        : !is_page) {
            add_input(depfile, *fact->path ? fact->path : ".");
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

static void write_targets(Depfile *depfile) {
    const char *chosen = depfile->runs[0]->settings->depfile_target;
    if (chosen) {
        write_target(depfile, chosen);
        return;
    }
    for (size_t i = 0; i < depfile->run_count; i++) {
        const Run *run = depfile->runs[i];
        for (size_t j = 0; writes_depfile(run, depfile->path) && j < run->summary.output_count; j++) {
            if (text_map_find(&depfile->is_input, run->outputs[j].info.path) == TEXT_MAP_MISSING) {
                write_target(depfile, run->outputs[j].info.path);
            }
        }
    }
}

// Each input also gets an empty rule, without which Make stops when it is removed.
static void write_rules(Depfile *depfile) {
    for (size_t i = 0; i < depfile->run_count; i++) {
        if (writes_depfile(depfile->runs[i], depfile->path)) {
            add_inputs(depfile, depfile->runs[i]);
        }
    }
    depfile->input_count = texts_sort_unique(depfile->inputs, depfile->input_count);
    write_targets(depfile);
    buffer_char(&depfile->text, ':');
    for (size_t i = 0; i < depfile->input_count; i++) {
        buffer_text(&depfile->text, " \\\n  ");
        write_path(&depfile->text, depfile->inputs[i]);
    }
    buffer_text(&depfile->text, "\n\n");
    for (size_t i = 0; i < depfile->input_count; i++) {
        write_path(&depfile->text, depfile->inputs[i]);
        buffer_text(&depfile->text, ":\n");
    }
}

static bool make_depfile(Run *const *runs, size_t count) {
    Run *run = runs[0];
    Depfile depfile = {run->settings->depfile, runs, count};
    write_rules(&depfile);
    run->depfile = output_of_text(depfile.path, &depfile.text, "--depfile", &run->arena);
    text_map_free(&depfile.outputs);
    text_map_free(&depfile.is_input);
    free(depfile.inputs);
    return run->depfile.parts != NULL;
}

inlay_status make_depfiles(Run *const *runs, size_t count, inlay_log *log) {
    for (size_t i = 0; i < count; i++) {
        const char *path = runs[i]->settings->depfile;
        size_t first = 0;
        while (path && !writes_depfile(runs[first], path)) {
            first++;
        }
        if (path && first == i && !make_depfile(runs + i, count - i)) {
            return log_no_memory(log);
        }
    }
    return INLAY_OK;
}
