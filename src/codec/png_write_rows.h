// Pixels to the rows that PNG compresses: packed to the colour type, then filtered.
#ifndef INLAY_CODEC_PNG_WRITE_ROWS_H
#define INLAY_CODEC_PNG_WRITE_ROWS_H

#include "base/host.h"
#include "codec/png_write.h"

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

#endif
