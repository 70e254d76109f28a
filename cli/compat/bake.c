// inlay bake: the command line of Texture Atlas Baker.
#include "base/limits.h"
#include "base/path.h"
#include "cli/compat/python_style.h"
#include "cli/compat/single_sheet.h"
#include "cli/report.h"

static const Tool baker = {
    .format = "baker",
    .layout = "shelf",
    .suffixes = (const char *const[]){".png", NULL},
    .size_remedy = "Raise --width, lower --padding, or bake fewer or smaller sprites",
    .keys = {"sprites", NULL, "image", "width", "height"},
};

typedef struct Request {
    const char *input, *output;
    SheetSettings sheet;
} Request;

static inlay_status bake(SheetJob *job, const Request *request) {
    if (request->sheet.row_width < 1 || request->sheet.row_width > LIMIT_PAGE_SIDE) {
        return log_error(job->log, INLAY_USAGE, NOWHERE, "--width must be from 1 to %d", LIMIT_PAGE_SIDE);
    }
    if (request->sheet.padding < 0) {
        return log_error(job->log, INLAY_USAGE, NOWHERE, "--padding cannot be negative");
    }
    const char *folder = python_path(&job->arena, request->output);
    job->sheet_path = folder ? path_join(&job->arena, folder, "atlas.png") : NULL;
    job->data_path = folder ? path_join(&job->arena, folder, "atlas.json") : NULL;
    inlay_status status = job->sheet_path && job->data_path ? sheet_job_choose_folder(job, request->input)
                                                            : log_no_memory(job->log);
    status = status ? status : sheet_job_find_files(job);
    status = status ? status : sheet_job_run(job, request->sheet);
    status = status ? status : sheet_job_commit(job);
    if (status != INLAY_OK) {
        return status;
    }
    inlay_size size = inlay_build_page(job->build, 0)->size;
    Buffer result = {0};
    buffer_printf(&result,
                  "Texture Atlas Baker\n--------------------\nFound %zu sprites.\nAtlas size: %dx%d\n"
                  "Created: %s\nCreated: %s\nDone.\n",
                  job->file_count, size.w, size.h, job->sheet_path, job->data_path);
    return report_result(&(Invocation){.log = job->log}, &result);
}

static const Flag flags[] = {
    {"input", "DIR", "The folder of PNG sprites (default: assets/sprites)"},
    {"output", "DIR", "The folder for atlas.png and atlas.json (default: output)"},
    {"width", "N", "The atlas is exactly this wide (default: 2048)"},
    {"padding", "N", "Gap between sprites and at the atlas's edge (default: 2)"},
    {NULL},
};

static int run_alone(char **words) {
    Request request = {"assets/sprites", "output", {.padding = 2, .row_width = 2048}};
    const FlagTarget targets[COUNT_OF(flags)] = {
        {.text = &request.input},
        {.text = &request.output},
        {.number = &request.sheet.row_width},
        {.number = &request.sheet.padding},
    };
    int exit_status = 0;
    if (python_read_arguments(&bake_command, words, targets, NULL, &exit_status)) {
        SheetJob job;
        inlay_status status = sheet_job_open(&job, &baker);
        status = status ? status : bake(&job, &request);
        exit_status = report_end(&(Invocation){.log = job.log}, status);
        sheet_job_close(&job);
    }
    return exit_status;
}

const Command bake_command = {
    .name = "bake",
    .operands = "[--input DIR] [--output DIR] [--width N] [--padding N]",
    .summary = "Stand in for Texture Atlas Baker",
    .details = "Sets the PNG files of one folder in rows, tallest first, untrimmed.\n",
    .flags = flags,
    .run_alone = run_alone,
};
