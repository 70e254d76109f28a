// An engine keeps a page's id and import settings in a sidecar file, which must follow the page to a new
// name.
#ifndef INLAY_PIPELINE_RUN_EARLIER_PAGE_H
#define INLAY_PIPELINE_RUN_EARLIER_PAGE_H

#include "pipeline/run/run.h"

/**
 * The path of the sidecar that holds what is known of a page: its own, or if that is not there, the one under
 * the name that the page had with another numbering or texture. NULL if memory runs out.
 */
const char *earlier_sidecar(Run *run, const Format *format, size_t page);

/** Whether the sidecar of an image is there, and belongs to the run's atlas. */
bool is_own_sidecar(const Run *run, const Format *format, const char *image, const char *sidecar);

#endif
