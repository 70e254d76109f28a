// inlay edit
#include "cli/job.h"
#include "cli/report.h"
#include "editor/server/server.h"
#include "host/system.h"

#include <stdio.h>

enum { HIGHEST_PORT = 65535 };

static inlay_status run(Invocation *invocation, Arguments *arguments) {
    inlay_log *log = invocation->log;
    EditorStart start = {.atlas = arguments_value(arguments, "atlas"), .flags = arguments->options};
    inlay_status status = job_find_project(arguments, &start.project, log);
    status = status || start.project ? status : job_set_inputs(arguments, log);
    int port = 0;
    status = status ? status : arguments_number(arguments, "port", HIGHEST_PORT, &port, log);
    process_catch_interrupts();
    memory_prefer_small_footprint();
    Server *server = NULL;
    status = status ? status : server_start(&start, port, &server, log);
    if (status != INLAY_OK) {
        return status;
    }
    report_messages(log, false);
    inlay_log_clear(log);
    puts(server_address(server));
    fflush(stdout);
    bool has_window =
        !arguments_have(arguments, "no-open") && process_open_window(server_launch_address(server));
    fputs(has_window ? "The editor is opening. Close its window, or press Ctrl+C, to end it.\n"
                     : "Open that address in a browser. Press Ctrl+C to end the editor.\n",
          stderr);
    server_run(server, has_window);
    return INLAY_OK;
}

static const Flag flags[] = {
    {"port", "N", "Listen on this port of 127.0.0.1; the default, 0, takes a free one"},
    {"no-open", NULL, "Only print the address, and run until interrupted"},
    {"atlas", "NAME", "Start with this atlas of the project"},
    {NULL},
};

const Command edit_command = {
    .name = "edit",
    .operands = "[INPUT...] [OPTIONS]",
    .summary = "Open the visual editor",
    .details = "An input is a folder, an image, an atlas's data file, a .tps or a project file.\n"
               "With none, it is ./inlay.json if there is one.\n"
               "The editor's address is the first line of the output. Edits are saved to the project file\n"
               "as you make them; for folders and images, the first edit writes inlay.json.\n",
    .flags = flags,
    .takes_options = true,
    .most_operands = SIZE_MAX,
    .run = run,
};
