// inlay check, lint and diff: the commands that print findings.
#include "base/file.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/job.h"
#include "cli/report.h"
#include "editor/core/tables.h"
#include "host/system.h"

#include <stdlib.h>

typedef struct Listing {
    const char *all_clear; /**< The last line if nothing was found. */
    const char *remedy;    /**< Otherwise, what follows the counts. */
    size_t most_of_a_kind; /**< That the text lists. */
    unsigned allowed;      /**< A bit for each of `diff_kinds` that is passed over. */
} Listing;

typedef inlay_status (*Review)(const Job *job, inlay_findings *findings, inlay_log *log);

enum { MOST_KINDS = 32 };

typedef struct Tally {
    const char *kinds[MOST_KINDS];
    size_t counts[MOST_KINDS];
    size_t kind_count;
} Tally;

// Gives how many of its kind there have been.
static size_t tally_add(Tally *tally, const char *kind) {
    size_t at = 0;
    while (at < min_size(tally->kind_count, MOST_KINDS - 1) && !text_equal(tally->kinds[at], kind)) {
        at++;
    }
    tally->kinds[at] = kind;
    tally->kind_count = max_size(tally->kind_count, at + 1);
    return ++tally->counts[at];
}

static const char *const diff_kinds[] = {"added", "removed", "repainted", "logic", "moved", "animation"};

// Its bit among `diff_kinds`, or 0.
static unsigned kind_bit(const char *kind, size_t length) {
    for (size_t i = 0; i < COUNT_OF(diff_kinds); i++) {
        if (strlen(diff_kinds[i]) == length && text_starts_with_any_case(kind, diff_kinds[i])) {
            return 1U << i;
        }
    }
    return 0;
}

// The first from `*index` on that counts, or NULL. It leaves `*index` there.
static const inlay_finding *find_from(const inlay_findings *findings, Listing listing, size_t *index) {
    const inlay_finding *finding = NULL;
    while ((finding = inlay_findings_item(findings, *index)) &&
           (listing.allowed & kind_bit(finding->kind, strlen(finding->kind)))) {
        ++*index;
    }
    return finding;
}

static bool is_clear(const inlay_findings *findings, Listing listing) {
    return !find_from(findings, listing, &(size_t){0});
}

static void write_text(Buffer *out, const inlay_findings *findings, Listing listing, bool quiet) {
    Tally tally = {0};
    size_t unlisted = 0;
    const inlay_finding *finding = NULL;
    for (size_t i = 0; (finding = find_from(findings, listing, &i)); i++) {
        if (tally_add(&tally, finding->kind) > listing.most_of_a_kind) {
            unlisted++;
            continue;
        }
        buffer_printf(out, "%s: ", finding->kind);
        log_write_message(out, &(inlay_message){.text = finding->text, .file = finding->file});
        buffer_char(out, '\n');
    }
    if (unlisted) {
        buffer_printf(out, "and %zu more, which --json lists\n", unlisted);
    }
    for (size_t i = 0; i < tally.kind_count && !quiet; i++) {
        buffer_printf(out, "%s%zu %s", i ? ", " : "Found: ", tally.counts[i], tally.kinds[i]);
    }
    if (!quiet) {
        buffer_printf(out, tally.kind_count ? ".%s%s\n" : "%s%s\n",
                      tally.kind_count && *listing.remedy ? " " : "",
                      tally.kind_count ? listing.remedy : listing.all_clear);
    }
}

static void write_json(Buffer *out, const inlay_findings *findings, Listing listing, const inlay_log *log) {
    Tally tally = {0};
    json_bool(out, "{\"data\":{\"ok\":", is_clear(findings, listing));
    buffer_text(out, ",\"findings\":[");
    const inlay_finding *finding = NULL;
    for (size_t i = 0; (finding = find_from(findings, listing, &i)); i++) {
        buffer_text(out, tally.kind_count ? "," : "");
        tally_add(&tally, finding->kind);
        finding_write_json(out, finding, false);
    }
    buffer_text(out, "],\"counts\":{");
    for (size_t i = 0; i < tally.kind_count; i++) {
        json_text(out, i ? "," : "", tally.kinds[i]);
        json_int(out, ":", (int64_t)tally.counts[i]);
    }
    buffer_text(out, "},\"messages\":");
    log_write_json(out, log);
    buffer_text(out, "}}\n");
}

// Gives INLAY_CHECK_FAILED if there are any findings.
static inlay_status findings_report(Invocation *invocation, const inlay_findings *findings, Listing listing) {
    Buffer result = {0};
    if (invocation->json) {
        write_json(&result, findings, listing, invocation->log);
    } else {
        write_text(&result, findings, listing, invocation->quiet);
    }
    inlay_status status = report_result(invocation, &result);
    invocation->json = false; // the one object has been printed
    return status || is_clear(findings, listing) ? status : INLAY_CHECK_FAILED;
}

// The whole of a command that takes the arguments of pack.
static inlay_status findings_of_job(Invocation *invocation, Arguments *arguments, Review review,
                                    Listing listing) {
    Job job = {0};
    inlay_findings *findings = inlay_findings_create();
    inlay_status status =
        findings ? job_open(arguments, &job, invocation->log) : log_no_memory(invocation->log);
    if (status == INLAY_OK) {
        invocation->json = job_wants(&job, "json");
        invocation->quiet = job_wants(&job, "quiet");
        status = review(&job, findings, invocation->log);
    }
    status = status ? status : findings_report(invocation, findings, listing);
    inlay_findings_destroy(findings);
    job_free(&job);
    return status;
}

// inlay check

// One new sprite can move thousands.
enum { MOST_LISTED = 20 };

static inlay_status check(const Job *job, inlay_findings *findings, inlay_log *log) {
    inlay_status status = job_run_builds(job, log);
    return status ? status : inlay_builds_check(job->builds, job->count, findings, log);
}

static inlay_status run_check(Invocation *invocation, Arguments *arguments) {
    Listing listing = {"The outputs are up to date.",
                       "`inlay pack` with the same arguments renews the outputs, if they are within budget.",
                       MOST_LISTED};
    return findings_of_job(invocation, arguments, check, listing);
}

const Command check_command = {
    .name = "check",
    .operands = "[INPUT...] [OPTIONS]",
    .summary = "Tell whether the outputs are stale or wrong, and write nothing",
    .details =
        "It takes the arguments of `inlay pack`, rebuilds each sprite from the outputs on disk and compares\n"
        "it with its source. The exit status is 1 if anything is missing, stale, wrong or over budget.\n\n"
        "Examples:\n"
        "  inlay check                                     Check ./inlay.json\n"
        "  inlay check sprites -o dist/game --budget pages=2,gpu=32MB\n",
    .flags = job_flags,
    .takes_options = true,
    .most_operands = SIZE_MAX,
    .run = run_check,
};

// inlay lint

// The art is judged as it was drawn, and where it would be placed does not matter.
static inlay_status lint(const Job *job, inlay_findings *findings, inlay_log *log) {
    inlay_options *plain = inlay_options_create();
    inlay_status status = plain ? inlay_options_set(plain, "scale", "1", log) : log_no_memory(log);
    status = status ? status : inlay_options_set(plain, "effort", "fast", log);
    for (size_t i = 0; i < job->count && status == INLAY_OK; i++) {
        status = inlay_options_override(job->options[i], plain, log);
    }
    status = status ? status
                    : inlay_builds_arrange(job->builds, (const inlay_options *const *)job->options,
                                           job->count, log);
    for (size_t i = 0; i < job->count && status == INLAY_OK; i++) {
        status = inlay_build_lint(job->builds[i], findings, log);
    }
    inlay_options_destroy(plain);
    return status;
}

static inlay_status run_lint(Invocation *invocation, Arguments *arguments) {
    Listing listing = {"No faults found.", "What is meant can be passed with --allow KIND, or in a rule.",
                       SIZE_MAX};
    return findings_of_job(invocation, arguments, lint, listing);
}

const Command lint_command = {
    .name = "lint",
    .operands = "[INPUT...] [OPTIONS]",
    .summary = "Find faults and waste in the art",
    .details =
        "It takes the arguments of `inlay pack` and writes nothing. It looks for these kinds: stray-pixel,\n"
        "blank, duplicate, gap, frame-size, pivot-jump and name-clash; and on request normal-map,\n"
        "tile-size, halo, edge-contact and colors. The exit status is 1 if it finds any.\n\n"
        "Examples:\n"
        "  inlay lint sprites --allow duplicate\n"
        "  inlay lint tiles --tile-size 32 --max-colors 16 --max-halo 1\n",
    .flags = job_flags,
    .takes_options = true,
    .most_operands = SIZE_MAX,
    .run = run_lint,
};

// inlay diff

enum { MOST_TOLERANCE = 255 };

// NAME.json and NAME-0.json both stand for the files of all the pages.
static inlay_status open_atlas(const char *path, Arena *arena, inlay_atlas **atlas, inlay_log *log) {
    PathList files = {0};
    if (page_file_is_first(&disk_files, path) || file_kind(&disk_files, path) == FILE_MISSING) {
        page_files_list(&disk_files, arena, page_files_base(arena, path), path_extension(path), &files);
    }
    if (files.count == 0) {
        path_list_add(&files, path);
    }
    inlay_status status =
        files.failed ? log_no_memory(log) : inlay_atlas_open(files.items, files.count, atlas, log);
    free(files.items);
    return status;
}

static inlay_status allow_kinds(const char *list, unsigned *allowed, inlay_log *log) {
    for (size_t length = 0; *(list += strspn(list, ", ")); list += length) {
        length = strcspn(list, ", ");
        if (!kind_bit(list, length)) {
            return log_error(
                log, INLAY_USAGE, NOWHERE,
                "allow takes added, removed, repainted, logic, moved and animation, not \"%.*s\"",
                (int)length, list);
        }
        *allowed |= kind_bit(list, length);
    }
    return INLAY_OK;
}

static inlay_status run_diff(Invocation *invocation, Arguments *arguments) {
    inlay_log *log = invocation->log;
    if (arguments->operand_count != 2) {
        return log_error(log, INLAY_USAGE, NOWHERE,
                         "name two data files, as in `inlay diff old/atlas.json new/atlas.json`");
    }
    invocation->quiet = arguments_have(arguments, "quiet");
    inlay_atlas *atlases[2] = {0};
    int tolerance = -1;
    inlay_status status = arguments_number(arguments, "tolerance", MOST_TOLERANCE, &tolerance, log);
    unsigned allowed = 0;
    for (size_t i = 0; i < arguments->use_count && status == INLAY_OK; i++) {
        const FlagUse *use = &arguments->uses[i];
        status = text_equal(use->flag->name, "allow") ? allow_kinds(use->value, &allowed, log) : INLAY_OK;
    }
    inlay_findings *findings = inlay_findings_create();
    status = status || findings ? status : log_no_memory(log);
    for (size_t i = 0; i < 2 && status == INLAY_OK; i++) {
        status = open_atlas(arguments->operands[i], &arguments->arena, &atlases[i], log);
    }
    const char *picture = arguments_value(arguments, "picture");
    status = status ? status
                    : inlay_atlas_diff_replacing(atlases[0], atlases[1], tolerance, picture,
                                                 arguments_have(arguments, "force"), findings, log);
    inlay_atlas_destroy(atlases[0]);
    inlay_atlas_destroy(atlases[1]);
    Listing listing = {allowed ? "No other differences." : "No differences.", "", SIZE_MAX, allowed};
    status = status ? status : findings_report(invocation, findings, listing);
    inlay_findings_destroy(findings);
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
    .most_operands = 2,
    .run = run_diff,
};
