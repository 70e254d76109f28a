// inlay pack --watch
#ifndef INLAY_CLI_WATCH_H
#define INLAY_CLI_WATCH_H

#include "cli/command.h"

/** Packs after every change until it is interrupted. `project` is NULL if the inputs are given directly. */
inlay_status pack_and_watch(Invocation *invocation, const char *project);

#endif
