// A layout as one view has it: the frames that exporters see, and the tiles that are drawn on its pages.
#ifndef INLAY_PIPELINE_VIEW_ATLAS_H
#define INLAY_PIPELINE_VIEW_ATLAS_H

#include "pipeline/place/place.h"
#include "pipeline/result.h"

/** `view` is an index into the group. The result is left without companions, pages' pixels and outputs. */
inlay_status make_atlas(SpriteGroup group, size_t view, const Layout *layout, const Work *work,
                        ViewResult *result);

#endif
