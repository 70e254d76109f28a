// Making the build hold what the page shows. Sprites are edited in source pixels, so scale 1 always comes
// first.
#ifndef INLAY_EDITOR_CORE_SHOWING_H
#define INLAY_EDITOR_CORE_SHOWING_H

#include "editor/core/workspace.h"

/** Whether these options give that as they are. */
bool starts_at_full_scale(const inlay_options *options);

inlay_status put_full_scale_first(inlay_options *options, inlay_log *log);

/** inlay_build_arrange or inlay_build_run. */
typedef inlay_status BuildStep(inlay_build *build, const inlay_options *options, inlay_log *log);

/** `options` were read from `text`. */
inlay_status build_for_showing(Workspace *workspace, Bytes text, const inlay_options *options,
                               BuildStep *step, inlay_log *log);

#endif
