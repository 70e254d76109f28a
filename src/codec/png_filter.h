// Pixels to the rows that PNG compresses: packed to the colour type, then filtered as suits them.
#ifndef INLAY_CODEC_PNG_FILTER_H
#define INLAY_CODEC_PNG_FILTER_H

#include "base/host.h"
#include "codec/png_write.h"

#include <libdeflate.h>

typedef enum RowFilter {
    FILTER_NONE,
    FILTER_SUB,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH,
    FILTER_COUNT
} RowFilter;

typedef struct PackedRows {
    const uint8_t *data;
    size_t stride, row_size;
    int count;
    int pixel_size; /**< In bytes, rounded up. */
} PackedRows;

/** Packs each row in its place. */
PackedRows png_pack_rows(const PngPlan *plan, Pixel *canvas, int count);

/**
 * Writes each row with its filter byte. The first refers to no row above it. The output may overlap the
 * input, if each row's output ends before the input of the row above starts.
 */
void png_filter_rows(CpuLevel cpu, PackedRows rows, RowFilter filter, uint8_t *output);

/**
 * Chooses a band's filter from a small sample of it. FILTER_PAETH means that the rows have few repeats, and
 * are best written mostly as literals.
 */
RowFilter png_choose_filter(CpuLevel cpu, PackedRows rows);

typedef struct FilterTrial {
    CpuLevel cpu;
    struct libdeflate_compressor *quick, *careful;
    uint8_t *filtered, *output; /**< With room for the whole band. */
} FilterTrial;

/** Chooses a filter by compressing parts of a band with each. */
RowFilter png_try_filters(FilterTrial trial, PackedRows rows);

/** Filters and compresses into the trial's output, and gives the size. SIZE_MAX if that does not fit. */
size_t png_compress_filtered(FilterTrial trial, struct libdeflate_compressor *compressor, PackedRows rows,
                             RowFilter filter);

#endif
