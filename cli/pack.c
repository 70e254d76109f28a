// inlay pack
#include "base/file.h"
#include "base/memory.h"
#include "base/system.h"
#include "base/text.h"
#include "cli/pack_steps.h"
#include "cli/watch.h"

static inlay_status run(Invocation *invocation) {
    double started = system_seconds();
    Arguments arguments;
    Job job = {0};
    inlay_status status = arguments_read(invocation, SIZE_MAX, &arguments);
    const char *project = NULL;
    status = status ? status : job_find_project(&arguments, &project, invocation->log);
    inlay_status opened = status ? status : job_open(&arguments, &job, invocation->log);
    // A project file with a fault in it can be mended while it is watched.
    bool watches = opened == INLAY_OK
                       ? job_wants(&job, "watch")
                       : !status && project && file_kind(AMBIENT_FILES, project) == FILE_REGULAR &&
                             text_equal(inlay_options_get(arguments.options, "watch", 0), "true");
    if (watches) {
        status = pack_and_watch(invocation, project);
    } else {
        memory_prefer_speed();
        status = opened ? opened : pack_build(invocation, &job);
        status = status ? status : pack_report(invocation, &job, started);
    }
    job_free(&job);
    arguments_free(&arguments);
    return status;
}

const Command pack_command = {
    .name = "pack",
    .operands = "[INPUT...] [OPTIONS]",
    .summary = "Pack images into atlas pages and their data",
    .details =
        "An input is a folder, an image, an atlas's data file or a project file. With none, it is "
        "./inlay.json.\n"
        "Flags override the project file, and each switch has a --no- form.\n\n"
        "Examples:\n"
        "  inlay pack sprites                              Write atlas.png and atlas.json\n"
        "  inlay pack sprites -o dist/game --pivot BC      Name the output, and stand sprites on their feet\n"
        "  inlay pack art --exclude '*_old' --max-size 2048 --pot --rotate\n"
        "  inlay pack tiles --layout grid --no-trim --no-dedupe --extrude 1\n",
    .flags = job_flags,
    .takes_options = true,
    .run = run,
};
