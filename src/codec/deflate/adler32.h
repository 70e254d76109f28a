// The checksum of zlib streams (RFC 1950).
#ifndef INLAY_CODEC_DEFLATE_ADLER32_H
#define INLAY_CODEC_DEFLATE_ADLER32_H

#include "base/common.h"

/** A stream's checksum starts at 1. */
uint32_t adler32_update(uint32_t adler, const uint8_t *data, size_t size);

#endif
