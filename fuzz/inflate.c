// Any bytes as a deflate stream. Where libdeflate and we both take it, the results must be the same.
#include "codec/read/inflate.h"

#include "support/harness.h"

#include <libdeflate.h>
#include <string.h>

enum { MOST_BYTES = 40000 }; // past the longest distance

static Inflated inflate_and_compare(CpuLevel cpu, Bytes stream, size_t room, Bytes expected) {
    Inflater *inflater = inflater_create(NULL);
    uint8_t *output = malloc(room + INFLATE_SLACK);
    REQUIRE(inflater && output);
    Inflated inflated = inflater_run(inflater, cpu, stream, output, room);
    if (inflated.status == INFLATE_DONE) {
        REQUIRE(inflated.used <= stream.size && inflated.made <= room);
        REQUIRE(!expected.data ||
                (inflated.made == expected.size && memcmp(output, expected.data, expected.size) == 0));
    }
    free(output);
    free(inflater);
    return inflated;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint8_t theirs[MOST_BYTES];
    static struct libdeflate_decompressor *decompressor;
    decompressor = decompressor ? decompressor : libdeflate_alloc_decompressor();
    size_t made = 0;
    bool is_taken = libdeflate_deflate_decompress(decompressor, data, size, theirs, MOST_BYTES, &made) ==
                    LIBDEFLATE_SUCCESS;
    Bytes stream = {data, size};
    Bytes expected = {is_taken ? theirs : NULL, made};
    Inflated roomy = inflate_and_compare(CPU_PORTABLE, stream, MOST_BYTES, expected);
    bool is_done = roomy.status == INFLATE_DONE;
    Inflated tight = inflate_and_compare(system_cpu_level(), stream, is_done ? roomy.made : size, expected);
    REQUIRE((tight.status == INFLATE_DONE) == is_done);
    if (is_done && roomy.made > 0) {
        REQUIRE(inflate_and_compare(system_cpu_level(), stream, roomy.made - 1, expected).status ==
                INFLATE_NEEDS_ROOM);
    }
    return 0;
}
