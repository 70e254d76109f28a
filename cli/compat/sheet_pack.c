// inlay sheet-pack: the command line of sheet-pack.py, and what it prints, which other programs read.
#include "base/file.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/compat/python_style.h"
#include "cli/compat/single_sheet.h"
#include "cli/report.h"
#include "host/system.h"

#include <stdio.h>

#define SHEET_PACK_SCHEMA "claude-mods.isometric-ops.sheet-pack/v1"

static const char *error_code(inlay_status status) {
    return status == INLAY_BAD_INPUT  ? "VALIDATION"
           : status == INLAY_NO_CODEC ? "MISSING_DEPENDENCY"
                                      : inlay_status_name(status);
}

static void print_warnings(const inlay_log *log) {
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(log, i)); i++) {
        if (message->severity != INLAY_ERROR) {
            Buffer line = {0};
            log_write_message(&line, message);
            fprintf(stderr, "WARNING: %s\n", buffer_string(&line));
            buffer_free(&line);
        }
    }
}

// The envelope has one message, so each fault is a line of it.
static void write_failure(Buffer *out, const inlay_log *log, inlay_status status, bool as_json) {
    Buffer faults = {0};
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(log, i)); i++) {
        if (message->severity == INLAY_ERROR) {
            buffer_text(&faults, faults.size ? "\n" : "");
            log_write_message(&faults, message);
        }
    }
    const char *text = *buffer_string(&faults) ? buffer_string(&faults) : "out of memory";
    fprintf(stderr, "ERROR: %s\n", text);
    if (as_json) {
        json_text(out, "{\"error\": {\"code\": ", error_code(status));
        json_ascii_text(out, ", \"message\": ", text);
        buffer_text(out, ", \"details\": {}}}\n");
    }
    buffer_free(&faults);
}

static void write_success(Buffer *out, const SheetJob *job, SheetSettings settings, bool as_json) {
    inlay_size size = inlay_build_page(job->build, 0)->size;
    fprintf(stderr, "packed %zu frame(s) into %dx%d sheet (%spadding=%d%s)\n", job->file_count, size.w,
            size.h, settings.trim ? "trimmed, " : "", settings.padding, settings.pot ? ", pot" : "");
    if (!as_json) {
        buffer_printf(out, "%s\n%s\n", job->sheet_path, job->data_path);
        return;
    }
    json_ascii_text(out, "{\n  \"data\": {\n    \"sheet\": ", job->sheet_path);
    json_ascii_text(out, ",\n    \"atlas\": ", job->data_path);
    json_int(out, ",\n    \"frame_count\": ", (int64_t)job->file_count);
    json_int(out, ",\n    \"size\": {\n      \"w\": ", size.w);
    json_int(out, ",\n      \"h\": ", size.h);
    buffer_text(out, "\n    }\n  },\n  \"meta\": {\n    \"schema\": \"" SHEET_PACK_SCHEMA "\"\n  }\n}\n");
}

// Prints the warnings, and then the result or the errors. Gives the exit status.
static int sheet_pack_report(const SheetJob *job, SheetSettings settings, bool as_json, inlay_status status) {
    Buffer out = {0};
    print_warnings(job->log);
    if (status == INLAY_OK) {
        write_success(&out, job, settings, as_json);
    } else {
        write_failure(&out, job->log, status, as_json);
    }
    const Invocation without_log = {0};
    inlay_status printing = report_result(&without_log, &out);
    return report_end(&without_log, status ? status : printing);
}

static const Tool script = {
    .format = "sheet-pack",
    .layout = "rows",
    .suffixes = (const char *const[]){".bmp", ".png", ".tga", ".tif", ".tiff", ".webp", NULL},
    .size_remedy = "Bring --max-width nearer to 16384, lower --padding, or pack fewer or smaller images",
    .keys = {"meta/schema", SHEET_PACK_SCHEMA, "meta/image", "meta/size/w", "meta/size/h"},
};

typedef struct Request {
    const char *folder, *out;
    SheetSettings sheet;
    bool json;
} Request;

static inlay_status check_ranges(const Request *request, inlay_log *log) {
    if (request->sheet.padding < 0) {
        return log_error(log, INLAY_USAGE, NOWHERE, "--padding must be >= 0");
    }
    if (request->sheet.row_width < 1) {
        return log_error(log, INLAY_USAGE, NOWHERE, "--max-width must be >= 1");
    }
    if (!*request->out || strchr(request->out, '"')) {
        return log_error(log, INLAY_USAGE, NOWHERE, "--out cannot be empty or hold a double quote");
    }
    return INLAY_OK;
}

// Scripts may rely on these names, so they stay.
static void warn_of_surprising_name(const SheetJob *job, const char *out, const char *dropped) {
    const char *name = path_name(out);
    if (!*name || text_equal(name, ".") || text_equal(name, "..")) {
        log_warning(job->log, NOWHERE,
                    "--out %s names a folder, so the sheet is %s, beside it. Add a name to write inside it",
                    out, job->sheet_path);
    } else if (*dropped && !text_equal_any_case(dropped, ".png") && !text_equal_any_case(dropped, ".json")) {
        log_warning(job->log, NOWHERE,
                    "--out %s loses its suffix %s, so the sheet is %s. Add .png to keep it", out, dropped,
                    job->sheet_path);
    }
}

static inlay_status name_outputs(SheetJob *job, const char *out) {
    const char *base = file_resolve(&disk_files, &job->arena, out);
    if (!base) {
        return log_no_memory(job->log);
    }
    if (!*path_name(base)) {
        return log_error(job->log, INLAY_USAGE, NOWHERE,
                         "--out %s is the root folder; add a name for the sheet", out);
    }
    const char *suffix = python_suffix(base);
    job->sheet_path = arena_printf(&job->arena, "%.*s.png", (int)(suffix - base), base);
    job->data_path = arena_printf(&job->arena, "%.*s.json", (int)(suffix - base), base);
    if (!job->sheet_path || !job->data_path) {
        return log_no_memory(job->log);
    }
    warn_of_surprising_name(job, out, suffix);
    return INLAY_OK;
}

static inlay_status refuse_existing(const SheetJob *job, const char *path) {
    return file_kind(&disk_files, path) == FILE_MISSING
               ? INLAY_OK
               : log_error(job->log, INLAY_BAD_INPUT, NOWHERE,
                           "%s already exists (pass --force to overwrite)", path);
}

// The build wraps at the limit of a page at the latest. Where --max-width asks for a longer row, that is a
// different layout from the one asked for.
static inlay_status refuse_early_wraps(SheetJob *job, SheetSettings sheet) {
    struct Row {
        int first_width, end;
    } *rows = ARENA_ARRAY(&job->arena, struct Row, LIMIT_PAGE_SIDE); // by their tops
    if (!rows) {
        return log_no_memory(job->log);
    }
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(job->build, i)); i++) {
        struct Row *row = &rows[frame->y];
        row->first_width = frame->x == sheet.padding ? frame->trim.w : row->first_width;
        row->end = max_int(row->end, frame->x + frame->trim.w + sheet.padding);
    }
    for (int y = sheet.padding + 1, above = sheet.padding; y < LIMIT_PAGE_SIDE; y++) {
        if (rows[y].end && rows[above].end + rows[y].first_width + sheet.padding <= sheet.row_width) {
            return log_error(
                job->log, INLAY_BAD_INPUT, NOWHERE,
                "the sheet would be wider than the limit of %d pixels. Lower --max-width to that",
                LIMIT_PAGE_SIDE);
        }
        above = rows[y].end ? y : above;
    }
    return INLAY_OK;
}

static inlay_status check_width(SheetJob *job, SheetSettings sheet) {
    int width = inlay_build_page(job->build, 0)->size.w;
    if (width > sheet.row_width) {
        log_warning(job->log, NOWHERE,
                    "the sheet is %d pixels wide, since --max-width %d only says where rows wrap. For a hard "
                    "limit, use `inlay pack --max-size`",
                    width, sheet.row_width);
    }
    return sheet.row_width > LIMIT_PAGE_SIDE ? refuse_early_wraps(job, sheet) : INLAY_OK;
}

static inlay_status pack(SheetJob *job, const Request *request) {
    inlay_status status = check_ranges(request, job->log);
    status = status ? status : sheet_job_choose_folder(job, request->folder);
    status = status ? status : name_outputs(job, request->out);
    status = status || request->sheet.force ? status : refuse_existing(job, job->sheet_path);
    status = status || request->sheet.force ? status : refuse_existing(job, job->data_path);
    status = status ? status : sheet_job_find_files(job);
    if (status != INLAY_OK) {
        return status;
    }
    fprintf(stderr, "packing %zu tile(s) from %s...\n", job->file_count, sheet_job_folder_label(job));
    status = sheet_job_run(job, request->sheet);
    status = status ? status : check_width(job, request->sheet);
    return status ? status : inlay_build_commit(job->build, job->log);
}

static const Flag flags[] = {
    {"out", "PATH", "Write PATH.png and PATH.json; a suffix of PATH is replaced (default: atlas)"},
    {"trim", NULL, "Cut away clear margins"},
    {"padding", "N", "Gap between frames and at the sheet's edge (default: 1)"},
    {"pot", NULL, "Round each side of the sheet up to a power of two"},
    {"max-width", "N", "Where rows wrap (default: 4096)"},
    {"force", NULL, "Replace outputs that exist"},
    {"json", NULL, "Print the result, or the error, as JSON"},
    {NULL},
};

static int run_alone(char **words) {
    Request request = {.out = "atlas", .sheet = {.padding = 1, .row_width = 4096}};
    const FlagTarget targets[COUNT_OF(flags)] = {
        {.text = &request.out},
        {.is_on = &request.sheet.trim},
        {.number = &request.sheet.padding},
        {.is_on = &request.sheet.pot},
        {.number = &request.sheet.row_width},
        {.is_on = &request.sheet.force},
        {.is_on = &request.json},
    };
    int exit_status = 0;
    if (python_read_arguments(&sheet_pack_command, words, targets, &request.folder, &exit_status)) {
        SheetJob job;
        inlay_status status = sheet_job_open(&job, &script);
        status = status ? status : pack(&job, &request);
        exit_status = sheet_pack_report(&job, request.sheet, request.json, status);
        sheet_job_close(&job);
    }
    return exit_status;
}

const Command sheet_pack_command = {
    .name = "sheet-pack",
    .operands = "DIR [--out PATH] [--trim] [--padding N] [--pot] [--max-width N] [--force] [--json]",
    .summary = "Stand in for sheet-pack.py",
    .details =
        "Sets the PNG, BMP, TGA, TIFF and WebP files of one folder in rows, in name order, and prints\n"
        "the paths of the sheet and its JSON. A flag may be cut to any unique prefix.\n",
    .flags = flags,
    .run_alone = run_alone,
};
