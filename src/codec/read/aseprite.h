// What an Aseprite file's chunks say. Pixels stay compressed until a frame is drawn.
#ifndef INLAY_CODEC_READ_ASEPRITE_H
#define INLAY_CODEC_READ_ASEPRITE_H

#include "codec/read/layers.h"

typedef struct AseTileset {
    uint32_t id, count;
    inlay_size tile;
    const uint8_t *samples; /**< NULL if the tiles are in another file. */
    bool starts_empty;      /**< Tile 0 is no tile. */
} AseTileset;

typedef struct AseLayer {
    bool is_background, is_tilemap;
    uint32_t tileset;
    int depth;
    int child_count;
} AseLayer;

/** A cel's content, which linked cels share. */
typedef struct AseImage {
    inlay_size size; /**< In tiles, for a tilemap. */
    Bytes data;
    bool is_compressed, is_tilemap;
    uint32_t id_mask, flip_x, flip_y, flip_diagonal;
} AseImage;

typedef struct AseFrame {
    int milliseconds;
    Cel *cels;
    size_t cel_count;
    Pixel *palette;
} AseFrame;

typedef struct AseTag {
    const char *name;
    int first, last;
    inlay_direction direction;
    int repeat; /**< 0 for ever. */
} AseTag;

/** It holds from its frame until the next key's. */
typedef struct AseSliceKey {
    uint32_t frame;
    inlay_rect bounds; /**< Empty while the slice is hidden. */
    inlay_rect centre; /**< From the corner of the bounds, like the pivot. */
    int pivot_x, pivot_y;
} AseSliceKey;

typedef struct AseSlice {
    const char *name;
    bool has_centre, has_pivot;
    AseSliceKey *keys;
    size_t key_count;
} AseSlice;

typedef struct AseFile {
    Arena arena;
    inlay_size size;
    size_t pixel_size; /**< 4 for RGBA, 2 for grey and alpha, 1 for an index. */
    int clear_index;
    Stack stack;
    AseLayer *layers;
    AseFrame *frames;
    size_t frame_count;
    AseTag *tags;
    size_t tag_count;
    AseSlice *slices;
    size_t slice_count;
    AseTileset *tilesets;
    size_t tileset_count;
} AseFile;

/** `bytes` must last as long as the result. Names of slices go to the reader's arena, all else to its own. */
inlay_status aseprite_read_chunks(Reader *reader, Bytes bytes, AseFile *file);

#endif
