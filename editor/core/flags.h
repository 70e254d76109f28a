// The options of the editor's command line. A function that gives a copy gives NULL if memory runs out.
#ifndef INLAY_EDITOR_CORE_FLAGS_H
#define INLAY_EDITOR_CORE_FLAGS_H

#include "base/buffer.h"
#include "base/host.h"
#include "inlay.h"

inlay_options *flags_copy(const Host *host, const inlay_options *flags);

/** Replaces `*flags` with a copy that lacks one option. NULL stays NULL. */
void flags_drop(const Host *host, inlay_options **flags, const char *name);

/** With their paths restated from `folder`. NULL for that is taken as a lack of memory. */
inlay_options *flags_seen_from(const Host *host, const inlay_options *flags, const char *folder,
                               bool with_inputs);

/** Only those that say how to run, and not what to make. */
inlay_options *flags_for_running(const Host *host, const inlay_options *flags);

/** Whether there are any others. */
bool flags_describe_an_atlas(const inlay_options *flags);

/** A project file that holds those others. */
void flags_write_project(Buffer *out, const inlay_options *options);

#endif
