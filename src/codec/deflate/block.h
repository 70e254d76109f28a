// Tokens to deflate blocks.
#ifndef INLAY_CODEC_DEFLATE_BLOCK_H
#define INLAY_CODEC_DEFLATE_BLOCK_H

#include "base/host.h"
#include "codec/deflate/token.h"

/** Writes `tokens`, which stand for `raw`, with Huffman codes of their own; or stores `raw` if that is
 * smaller. */
void block_write(CpuLevel cpu, BitWriter *writer, const Token *tokens, size_t count, Bytes raw);

#endif
