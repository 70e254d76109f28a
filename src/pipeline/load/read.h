// From the sources that the scan found to sprites, in the order of the steps.
#ifndef INLAY_PIPELINE_LOAD_READ_H
#define INLAY_PIPELINE_LOAD_READ_H

#include "pipeline/run/run.h"
#include "pipeline/store/picture_store.h"

/** Finds the inputs that are atlases, and leaves one source for them. */
inlay_status gather_atlas_inputs(Run *run);

/** Drops the working files that have a flat image of the same name beside them. Sources must be files. */
inlay_status prefer_exports(Run *run);

/** Sources to sprites. */
inlay_status read_sprites(Run *run, PictureStore *store);

/** Finds the animations that the files hold, once the sprites are settled. */
inlay_status gather_file_animations(Run *run);

#endif
