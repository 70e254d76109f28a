// Nesting pieces that are to stay on the pages where they were.
#ifndef INLAY_PIPELINE_CUT_NEST_BY_PAGE_H
#define INLAY_PIPELINE_CUT_NEST_BY_PAGE_H

#include "pack/nest/nest.h"
#include "pipeline/cut/arrangement.h"

/** Lays out an arrangement's pieces anew, by its `earlier_pages`, and sets its layout and outcome. */
void nest_by_page(Run *run, const Poses *poses, Arrangement *arrangement);

#endif
