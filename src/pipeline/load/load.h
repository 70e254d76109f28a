// The load stage: the sources' pixels as sprites, with the extra images that views will need.
#ifndef INLAY_PIPELINE_LOAD_LOAD_H
#define INLAY_PIPELINE_LOAD_LOAD_H

#include "pipeline/load/picture_store.h"
#include "pipeline/load/scan.h"
#include "pipeline/plan/sprites.h"

/** More images of the sprites, for one scale and plane: companions, hand-drawn art, or vector art. */
typedef struct ExtraImages {
    int scale;
    Plane plane;
    bool is_vector;            /**< They are the sprites' own files, drawn again at the scale. */
    const Sprite **for_sprite; /**< By sprite; NULL where it has none. */
} ExtraImages;

/** All that was loaded. Its pixels may lie in the picture stores. */
typedef struct Art {
    Sources files;   /**< The scan's, with the images in memory. */
    Sprites sprites; /**< At scale 1. */
    FileAnimations file_animations;
    ExtraImages *extras; /**< Those made by hand come first. */
    size_t extra_count;
    int largest_scale; /**< At which a view is made from the sprites' own pixels; 0 if none is. */
    InheritedSettings inherited;
    size_t reused_count; /**< Of files that were not decoded again. */
} Art;

/** scan_sources, while other workers check the store's pictures against their files. */
inlay_status scan_and_check_store(const Plan *plan, const Inputs *inputs, PictureStore *store,
                                  const Work *work, Usage *usage, ScanResult *scan);

/**
 * The scan's sources get the parts that they turn out to have, and must outlast the art. `store` must have
 * been checked. It grows a further store for each set of extra images.
 */
inlay_status load_art(const Plan *plan, ScanResult *scan, const Inputs *inputs, PictureStore *store,
                      const Work *work, Usage *usage, Art *art);

/** Reports and takes out each extra image whose size does not suit its sprite and scale. */
inlay_status drop_missized_extras(const Plan *plan, const Work *work, Art *art);

/**
 * Whether load_art leaves out or refuses the sprites that fit no page. A preview goes on without them, and
 * vector art should not be drawn at each scale in vain. Otherwise it is a fault of the layout.
 */
static inline bool load_checks_sizes(const Plan *plan) {
    return plan->keeps_going || plan->settings->scale.count;
}

/* Animations and logic data, in pixels of the untrimmed sprite */

/** Sets the animations: those found from names, those that files hold, and those of the project file. */
inlay_status add_animations(const Plan *plan, FileAnimations from_files, const Work *work, Usage *usage,
                            Sprites *sprites);

/** Gives each sprite its logic data. Needs the animations. */
inlay_status add_logic(const Plan *plan, const Work *work, Sprites *sprites);

/** A copy in pixels of a view, or NULL if memory runs out. `size` is the sprite's, at scale 1. */
const inlay_logic *logic_at_scale(const inlay_logic *logic, inlay_size size, int scale, Arena *arena);

#endif
