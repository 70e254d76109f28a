// What a file holds when it is more than one plain picture: frames, layers, cells, or an atlas's sprites.
#ifndef INLAY_MODEL_PARTS_H
#define INLAY_MODEL_PARTS_H

#include "base/file.h"
#include "image/trim.h"
#include "model/texture.h"

/** It becomes a sprite. */
typedef struct Part {
    const char *name;     /**< UTF-8. It follows the file's name, as "_3" or "", unless that stands alone. */
    TrimmedImage trimmed; /**< With nothing visible cut away; rules trim it further, or restore it. */
    inlay_logic logic;    /**< Options and rules override it. */
    inlay_rect area;      /**< Where it lies, if it was cut from a sheet. */
} Part;

/** A further file that the parts were read from. */
typedef struct PartFile {
    const char *path;
    FileInfo info;
} PartFile;

/** All that it points to lies in the arena that it was read into. */
typedef struct Parts {
    Part *items;
    size_t count;
    /** Named like the parts, and their frames, at least one each, are indices of parts. */
    inlay_animation *animations;
    size_t animation_count;
    bool lists_all_animations; /**< None is to be found from the parts' numbered names. */
    const PartFile *files;
    size_t file_count;
    double art_scale;   /**< What an atlas says of its pages, or 0. */
    PageFilter filter;  /**< Likewise. */
    bool has_mipmaps;   /**< Its engine makes mip levels of its pages. */
    int columns;        /**< If the parts are all the cells of a grid, row by row; otherwise 0. */
    bool had_color_key; /**< Some pixel matched the key, and was cleared. */
} Parts;

#endif
