// What the tests of reading and trimming share.
#ifndef INLAY_TESTS_DECODING_H
#define INLAY_TESTS_DECODING_H

#include "base/hash.h"
#include "codec/decode.h"

enum { LEVEL_COUNT = 3 };

/** The portable level, this machine's plain vectors, and its best ones. */
CpuLevel level_at(int index);

/** One decoder for each level, and an arena for the test. */
typedef struct Decoders {
    Decoder *at_level[LEVEL_COUNT];
    Arena arena;
} Decoders;

Decoders decoders_create(void);
void decoders_destroy(Decoders *decoders);

/** Decodes an exact-size copy of `file` at the best level, untrimmed. */
inlay_status decoders_read(Decoders *decoders, Bytes file, Decoded *decoded);

/** Asserts that `file` is refused as bad input, with `words` in the fault. */
void assert_refused(Decoders *decoders, Bytes file, const char *words);

/** Asserts that `trimmed` is what trimming `source` pixel by pixel gives. */
void assert_trimmed_from(const TrimmedImage *trimmed, Image source, int threshold);

typedef void (*FileCheck)(Decoders *decoders, const char *name, Bytes file);

/** Checks every file below a folder of the public test data that has one of `codec`'s extensions; gives their
 * number. */
int check_test_files(const char *folder, const char *codec, FileCheck check);

/** Bytes with runs, repeats near and far, and noise, as in images. */
void fill_like_image(Random *random, uint8_t *bytes, size_t size);

#endif
