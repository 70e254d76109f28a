// Messages go to standard error, and results to standard output.
#ifndef INLAY_CLI_REPORT_H
#define INLAY_CLI_REPORT_H

#include "base/json.h"
#include "cli/command.h"

/** Prints the log's messages; with `quiet`, only errors. */
void report_messages(const inlay_log *log, bool quiet);

/** Prints the log and then the result, and empties both. */
inlay_status report_result(const Invocation *invocation, Buffer *result);

/** Prints what is left in the log, and a failure as JSON if that was asked for. Gives the exit status. */
int report_end(const Invocation *invocation, inlay_status status);

#endif
