#include "cli/job.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/file_kinds.h"
#include "host/system.h"

static const char USUAL_OUTPUT[] = "atlas";

const Flag job_flags[] = {
    {"atlas", "NAME", "Take only this atlas of the project; may be repeated"},
    {NULL},
};

static bool is_project_file(const char *path, bool *lacks_memory) {
    const char *extension = path_extension(path);
    return (text_equal_any_case(extension, ".json") || text_equal_any_case(extension, ".jsonc")) &&
           file_kind(&disk_files, path) != FILE_FOLDER && !inlay_atlas_detect(path, lacks_memory);
}

inlay_status job_find_project(const Arguments *arguments, const char **path, inlay_log *log) {
    bool lacks_memory = false;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (is_project_file(arguments->operands[i], &lacks_memory)) {
            *path = arguments->operands[i];
        }
    }
    if (lacks_memory) {
        return log_no_memory(log);
    }
    if (*path && arguments->operand_count > 1) {
        return log_error(log, INLAY_USAGE, IN_FILE(*path),
                         "a project file must be the only input. List further art in its \"input\", and "
                         "further atlases in its \"atlases\"");
    }
    if (arguments->operand_count == 0 &&
        (file_kind(&disk_files, USUAL_PROJECT) != FILE_MISSING || file_is_link(&disk_files, USUAL_PROJECT))) {
        *path = USUAL_PROJECT;
    }
    return INLAY_OK;
}

static inlay_status require_input(const Arguments *arguments, const char **path, inlay_log *log) {
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (is_tps_name(arguments->operands[i])) {
            return log_error(log, INLAY_USAGE, IN_FILE(arguments->operands[i]),
                             "convert this TexturePacker project first, with `inlay init %s`",
                             arguments->operands[i]);
        }
    }
    inlay_status status = job_find_project(arguments, path, log);
    if (!*path && arguments->operand_count == 0 && !inlay_options_get(arguments->options, "input", 0)) {
        return log_error(
            log, INLAY_NOT_FOUND, NOWHERE,
            "no input was given, and there is no %s here. Name a folder, as in `inlay pack sprites`, or "
            "write a project with `inlay init sprites`",
            USUAL_PROJECT);
    }
    return status;
}

inlay_status job_set_inputs(Arguments *arguments, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < arguments->operand_count && status == INLAY_OK; i++) {
        status = inlay_options_set(arguments->options, "input", arguments->operands[i], log);
    }
    return status;
}

static inlay_status make_room(Job *job, size_t count, Arena *arena, inlay_log *log) {
    job->names = ARENA_ARRAY(arena, const char *, count);
    job->options = ARENA_ARRAY(arena, inlay_options *, count);
    job->builds = ARENA_ARRAY(arena, inlay_build *, count);
    return job->names && job->options && job->builds ? INLAY_OK : log_no_memory(log);
}

static inlay_status add_atlas(Job *job, const char *name, inlay_options *options, inlay_log *log) {
    job->names[job->count] = name;
    job->options[job->count] = options;
    job->builds[job->count] = inlay_build_create_with(job->host);
    return job->builds[job->count++] ? INLAY_OK : log_no_memory(log);
}

static inlay_status check_atlas_name(const inlay_project *project, const char *path, const char *wanted,
                                     inlay_log *log) {
    Buffer names = {0};
    const char *name = NULL;
    for (size_t i = 0; (name = inlay_project_atlas_name(project, i)) && !text_equal(name, wanted); i++) {
        buffer_printf(&names, "%s\"%s\"", i ? ", " : "", name);
    }
    inlay_status status = name
                              ? INLAY_OK
                              : log_error(log, INLAY_USAGE, IN_FILE(path),
                                          "it has no atlas \"%s\"; it has %s", wanted, buffer_string(&names));
    buffer_free(&names);
    return status;
}

static bool is_chosen(inlay_texts chosen, const char *name) {
    for (size_t i = 0; i < chosen.count; i++) {
        if (text_equal(chosen.items[i], name)) {
            return true;
        }
    }
    return chosen.count == 0;
}

// An atlas starts so when the editor adds it. It must not hold up the others.
static bool is_awaiting_art(inlay_project *project, size_t index) {
    bool any_has_art = false;
    for (size_t i = 0; !any_has_art && inlay_project_options(project, i); i++) {
        any_has_art = inlay_options_get(inlay_project_options(project, i), "input", 0) != NULL;
    }
    return any_has_art && !inlay_options_get(inlay_project_options(project, index), "input", 0);
}

inlay_status job_choose_atlases(Job *job, const char *path, inlay_texts chosen,
                                const inlay_options *overrides, Arena *arena, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < chosen.count && status == INLAY_OK; i++) {
        status = check_atlas_name(job->project, path, chosen.items[i], log);
    }
    size_t count = 0;
    while (status == INLAY_OK && inlay_project_atlas_name(job->project, count)) {
        count++;
    }
    status = status ? status : make_room(job, count, arena, log);
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        const char *name = inlay_project_atlas_name(job->project, i);
        inlay_options *options = inlay_project_options(job->project, i);
        status = inlay_options_override(options, overrides, log);
        if (status == INLAY_OK && chosen.count == 0 && is_awaiting_art(job->project, i)) {
            log_note(log, IN_FILE(path), "the atlas \"%s\" has no input yet, and is skipped", name);
        } else if (status == INLAY_OK && is_chosen(chosen, name)) {
            status = add_atlas(job, name, options, log);
        }
    }
    return status;
}

static inlay_status open_project(Arguments *arguments, const char *path, Job *job, inlay_log *log) {
    const char **names = ARENA_ARRAY(&arguments->arena, const char *, arguments->use_count + 1);
    size_t count = 0;
    for (size_t i = 0; names && i < arguments->use_count; i++) {
        if (text_equal(arguments->uses[i].flag->name, "atlas")) {
            names[count++] = arguments->uses[i].value;
        }
    }
    inlay_status status = names ? inlay_project_load(path, &job->project, log) : log_no_memory(log);
    return status ? status
                  : job_choose_atlases(job, path, (inlay_texts){names, count}, arguments->options,
                                       &arguments->arena, log);
}

static bool note_project_at(const char *path, inlay_log *log) {
    bool is_there = path && file_kind(&disk_files, path) == FILE_REGULAR;
    if (is_there) {
        log_note(log, IN_FILE(path),
                 "this project is not used, since images were named. To build it, name it in their place");
    }
    return is_there;
}

// After `inlay init sprites`, `inlay pack sprites` writes the same files, but without the rules.
static void note_unused_project(Arguments *arguments, inlay_log *log) {
    bool is_done = !text_equal(inlay_options_get(arguments->options, "output", 0), USUAL_OUTPUT) ||
                   note_project_at(USUAL_PROJECT, log);
    for (size_t i = 0; i < arguments->operand_count && !is_done; i++) {
        is_done = note_project_at(path_join(&arguments->arena, arguments->operands[i], USUAL_PROJECT), log);
    }
}

inlay_status job_open(Arguments *arguments, Job *job, inlay_log *log) {
    const char *path = NULL;
    *job = (Job){&system_host};
    inlay_status status = require_input(arguments, &path, log);
    if (status != INLAY_OK || path) {
        return status ? status : open_project(arguments, path, job, log);
    }
    if (arguments_have(arguments, "atlas")) {
        return log_error(log, INLAY_USAGE, NOWHERE,
                         "--atlas picks from a project file; to name the output, use -o");
    }
    note_unused_project(arguments, log);
    status = job_set_inputs(arguments, log);
    status = status ? status : make_room(job, 1, &arguments->arena, log);
    return status ? status : add_atlas(job, NULL, arguments->options, log);
}

// Any build gives the right result, but the one at the same index most likely holds the same pictures.
void job_take_builds(Job *job, Job *earlier) {
    for (size_t i = 0; i < min_size(job->count, earlier->count); i++) {
        inlay_build *fresh = job->builds[i];
        job->builds[i] = earlier->builds[i];
        earlier->builds[i] = fresh;
    }
}

void job_free(Job *job) {
    for (size_t i = 0; i < job->count; i++) {
        inlay_build_destroy(job->builds[i]);
    }
    inlay_project_destroy(job->project);
}

inlay_status job_run_builds(const Job *job, inlay_log *log) {
    return inlay_builds_run(job->builds, (const inlay_options *const *)job->options, job->count, log);
}

bool job_wants(const Job *job, const char *name) {
    return job->count > 0 && text_equal(inlay_options_get(job->options[0], name, 0), "true");
}
