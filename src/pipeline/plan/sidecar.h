// Sidecar files, in which an engine keeps a page's id and import settings. They follow a page to a new name.
#ifndef INLAY_PIPELINE_PLAN_SIDECAR_H
#define INLAY_PIPELINE_PLAN_SIDECAR_H

#include "base/file.h"
#include "pipeline/plan/plan.h"

/**
 * The path of the sidecar that holds what is known of a page: its own, or if that is not there, the one under
 * the name that the page had with another numbering or texture. NULL if memory runs out.
 */
const char *earlier_sidecar(const Files *fs, const View *view, const Format *format, size_t page,
                            Arena *arena);

/** Whether the sidecar of an image is there, and belongs to the view's atlas. */
bool is_own_sidecar(const Files *fs, const View *view, const Format *format, const char *image,
                    const char *sidecar);

#endif
