// The images of an imported atlas: finding and decoding its pages, and drawing sprites back from them.
#ifndef INLAY_IMPORT_PAGES_H
#define INLAY_IMPORT_PAGES_H

#include "import/imported.h"

/** Sets the paths of a page's images, if they are there. `is_only_page` is among those of its data file. */
inlay_status page_find(inlay_atlas *atlas, ImportedPage *page, bool is_only_page, inlay_log *log);

/** A whole image file. */
inlay_status image_load(const Host *host, const char *path, int threshold, Arena *arena, Image *image,
                        inlay_log *log);

/** Decodes a page unless it is loaded, and checks that it is the one that the data describes. */
inlay_status page_load(const inlay_atlas *atlas, ImportedPage *page, inlay_log *log);

/** The same for its companions. One that is missing, or of a kind that is not read, gets only a warning. */
inlay_status page_load_companions(const inlay_atlas *atlas, const ImportedPage *page, inlay_log *log);

/** With its companions. */
void page_unload(ImportedPage *page);

/** Whether all that the frame takes from its page lies on one of this size. */
bool frame_is_on_page(const ImportedFrame *frame, inlay_size page);

/**
 * Draws the stored part of a frame that is on its page, upright. `corner` is where the part's top-left goes,
 * in clear pixels whose rows are `stride` apart.
 */
void frame_restore(const ImportedFrame *frame, Image page, Pixel *corner, size_t stride);

/** The same at source size, into `source.w * source.h` pixels that need not be clear. */
void frame_restore_whole(const ImportedFrame *frame, Image page, Pixel *pixels);

#endif
