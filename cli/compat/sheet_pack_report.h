// What sheet-pack.py prints, which other programs read.
#ifndef INLAY_CLI_COMPAT_SHEET_PACK_REPORT_H
#define INLAY_CLI_COMPAT_SHEET_PACK_REPORT_H

#include "cli/compat/stand_in.h"

#define SHEET_PACK_SCHEMA "claude-mods.isometric-ops.sheet-pack/v1"

/** Prints the warnings, and then the result or the errors. Gives the exit status. */
int sheet_pack_report(const StandIn *job, SheetSettings settings, bool as_json, inlay_status status);

#endif
