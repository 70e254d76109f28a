// inlay diff
#include "base/file.h"
#include "base/page_files.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/findings.h"

#include <stdlib.h>

enum { MOST_TOLERANCE = 255 };

// NAME.json and NAME-0.json both stand for the files of all the pages.
static inlay_status open_atlas(const char *path, Arena *arena, inlay_atlas **atlas, inlay_log *log) {
    PathList files = {0};
    if (page_file_is_first(AMBIENT_FILES, path) || file_kind(AMBIENT_FILES, path) == FILE_MISSING) {
        page_files_list(AMBIENT_FILES, arena, page_files_base(arena, path), path_extension(path), &files);
    }
    if (files.count == 0) {
        path_list_add(&files, path);
    }
    inlay_status status =
        files.failed ? log_no_memory(log) : inlay_atlas_open(files.items, files.count, atlas, log);
    free(files.items);
    return status;
}

static const char *const kinds[] = {"added", "removed", "repainted", "logic", "moved", "animation"};

static inlay_status allow_kinds(const char *list, bool *is_allowed, inlay_log *log) {
    while (*(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ", ");
        size_t kind = 0;
        while (kind < COUNT_OF(kinds) &&
               !(strlen(kinds[kind]) == length && text_starts_with_any_case(list, kinds[kind]))) {
            kind++;
        }
        if (kind == COUNT_OF(kinds)) {
            return log_error(
                log, INLAY_USAGE, NOWHERE,
                "allow takes added, removed, repainted, logic, moved and animation, not \"%.*s\"",
                (int)length, list);
        }
        is_allowed[kind] = true;
        list += length;
    }
    return INLAY_OK;
}

static inlay_status read_allowed(const Arguments *arguments, const char **allowed, inlay_log *log) {
    bool is_allowed[COUNT_OF(kinds)] = {0};
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < arguments->use_count && status == INLAY_OK; i++) {
        const FlagUse *use = &arguments->uses[i];
        status = text_equal(use->flag->name, "allow") ? allow_kinds(use->value, is_allowed, log) : INLAY_OK;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (is_allowed[i]) {
            *allowed++ = kinds[i];
        }
    }
    return status;
}

static inlay_status diff(Invocation *invocation, Arguments *arguments, inlay_findings *findings) {
    inlay_log *log = invocation->log;
    if (arguments->operand_count != 2) {
        return log_error(log, INLAY_USAGE, NOWHERE,
                         "name two data files, as in `inlay diff old/atlas.json new/atlas.json`");
    }
    invocation->quiet = arguments_have(arguments, "quiet");
    inlay_atlas *atlases[2] = {0};
    int tolerance = -1;
    inlay_status status = arguments_number(arguments, "tolerance", MOST_TOLERANCE, &tolerance, log);
    const char *allowed[COUNT_OF(kinds) + 1] = {0};
    status = status ? status : read_allowed(arguments, allowed, log);
    for (size_t i = 0; i < 2 && status == INLAY_OK; i++) {
        status = open_atlas(arguments->operands[i], &arguments->arena, &atlases[i], log);
    }
    const char *picture = arguments_value(arguments, "picture");
    status = status ? status
                    : inlay_atlas_diff_replacing(atlases[0], atlases[1], tolerance, picture,
                                                 arguments_have(arguments, "force"), findings, log);
    inlay_atlas_destroy(atlases[0]);
    inlay_atlas_destroy(atlases[1]);
    Verdict verdict = {*allowed ? "No other differences." : "No differences.", "", SIZE_MAX, allowed};
    return status ? status : findings_report(invocation, findings, verdict);
}

static inlay_status run(Invocation *invocation) {
    Arguments arguments;
    inlay_status status = arguments_read(invocation, 2, &arguments);
    inlay_findings *findings = inlay_findings_create();
    status = status || findings ? status : log_no_memory(invocation->log);
    status = status ? status : diff(invocation, &arguments, findings);
    inlay_findings_destroy(findings);
    arguments_free(&arguments);
    return status;
}

static const Flag flags[] = {
    {"picture", "FILE", "Also draw the changes as a PNG file, with the old pages beside the new", 'o'},
    {"allow", "KIND[,KIND]", "Pass over these: added, removed, repainted, logic, moved or animation"},
    {"tolerance", "N", "Pass over colour errors up to N of 255; by default 0, or 32 with a lossy page"},
    {"force", NULL, "Let the picture replace a file that is not an earlier one"},
    {"json", NULL, "Print the result as one JSON object"},
    {"quiet", NULL, "Print only the differences and errors"},
    {NULL},
};

const Command diff_command = {
    .name = "diff",
    .operands = "OLD NEW [--picture FILE.png]",
    .summary = "List the sprites that were added, removed, moved or repainted",
    .details =
        "OLD and NEW are data files that `inlay unpack` reads; the first page's stands for them all. "
        "Changed\n"
        "pivots, slices, points, boxes and animations are listed too. The exit status is 1 if they differ.\n"
        "In the picture, green is added, red removed, amber repainted, magenta other logic data, blue "
        "moved.\n\n"
        "Examples:\n"
        "  inlay diff old/game.json dist/game.json --allow moved    Do both draw the same?\n",
    .flags = flags,
    .run = run,
};
