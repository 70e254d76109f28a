// A deflate decoder (RFC 1951) for what sprites hold: tiny streams, long runs, and matches one pixel back.
#ifndef INLAY_CODEC_READ_INFLATE_H
#define INLAY_CODEC_READ_INFLATE_H

#include "base/host.h"
#include "base/memory.h"

/** How far past its room the output may be written. */
enum { INFLATE_SLACK = 384 };

typedef struct Inflater Inflater;

/** Free it with memory_free. */
Inflater *inflater_create(const Allocator *allocator);

typedef enum InflateStatus { INFLATE_DONE, INFLATE_INVALID, INFLATE_NEEDS_ROOM } InflateStatus;

typedef struct Inflated {
    InflateStatus status;
    size_t used, made; /**< Bytes read and written, if it is done. */
} Inflated;

Inflated inflater_run(Inflater *inflater, CpuLevel cpu, Bytes stream, uint8_t *output, size_t room);

#endif
