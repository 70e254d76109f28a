// Undoing PNG's row filters.
#ifndef INLAY_CODEC_READ_UNFILTER_H
#define INLAY_CODEC_READ_UNFILTER_H

#include "base/host.h"

/**
 * Restores `count` rows in place. Each is a filter byte and then `row_size` bytes, a multiple of `pixel_size`
 * (1 to 8). False if a filter is unknown.
 */
bool unfilter_rows(CpuLevel cpu, uint8_t *rows, int count, size_t row_size, size_t pixel_size);

#endif
