// What the parts of the Photoshop reader share. The layout is that of Adobe's "Photoshop File Formats
// Specification"; PSB is the same with some wider numbers.
#ifndef INLAY_CODEC_READ_PSD_H
#define INLAY_CODEC_READ_PSD_H

#include "codec/read/cursor.h"
#include "codec/read/layers.h"

typedef enum PsdMode { PSD_BITMAP, PSD_GREY, PSD_INDEXED, PSD_RGB, PSD_CMYK } PsdMode;

enum { PSD_MOST_COLORS = 4 };
enum { PSD_CHANNEL_ALPHA = -1, PSD_CHANNEL_MASK = -2, PSD_CHANNEL_SECOND_MASK = -3 };

typedef struct PsdMask {
    Bytes channel; /**< NULL data if there is no such mask. */
    inlay_rect area;
    int outside; /**< Its value beyond its area. */
    int density; /**< From 0, where it hides nothing, to 255. */
} PsdMask;

/** A layer with both a vector mask and a painted one stores their product, and then the painted one. */
enum { PSD_MOST_MASKS = 2 };

/** Each Bytes is a channel with its compression method; NULL data if there is none. */
typedef struct PsdLayer {
    Bytes colors[PSD_MOST_COLORS], alpha;
    inlay_rect area;
    PsdMask masks[PSD_MOST_MASKS];
    Pixel fill; /**< If not 0, all its pixels: it is an artboard's background. */
    bool is_artboard;
    inlay_rect frame; /**< An artboard shows only this. */
} PsdLayer;

typedef struct PsdFile {
    Arena arena;
    bool is_big; /**< PSB */
    inlay_size size;
    PsdMode mode;
    int depth, channel_count, color_count;
    Pixel palette[PALETTE_SIZE];
    const Converter *inks;
    bool lacks_merged, declares_merged; /**< Other programs than Photoshop may say neither. */
    bool predates_text_gamma;
    bool names_channels;      /**< Those after the colours. */
    bool has_saved_selection; /**< The first channel after the colours is one. */
    bool declares_alpha;      /**< That channel is the merged picture's transparency. */
    Cursor layer_info, merged;
    Stack stack;
    PsdLayer *layers;
    Cel *cels;
    size_t cel_count;
} PsdFile;

/** A length, which PSB doubles in width. */
static inline uint64_t psd_length(const PsdFile *file, Cursor *cursor) {
    return cursor_number(cursor, file->is_big ? 8 : 4);
}

/** Takes the next of a run of tagged blocks. False at its end. */
bool psd_next_block(const PsdFile *file, Cursor *blocks, Bytes *key, Cursor *content);

/** Whether a key is among those that `keys` lists, with a space after each. */
bool psd_key_is(Bytes key, const char *keys);

inlay_status psd_read_layers(Reader *reader, PsdFile *file);

#endif
