// libdeflate has vector code for this, but none for WebAssembly.
#include "codec/deflate/adler32.h"

#include <libdeflate.h>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>

/** With more vectors, the sum of a column of bytes could pass 15 bits. */
enum { VECTOR = 16, MOST_VECTORS = 128, MODULUS = 65521 };

static uint32_t add_lanes(v128_t lanes) {
    return wasm_u32x4_extract_lane(lanes, 0) + wasm_u32x4_extract_lane(lanes, 1) +
           wasm_u32x4_extract_lane(lanes, 2) + wasm_u32x4_extract_lane(lanes, 3);
}

// The second sum counts each byte 16 times for each later vector, and once for each byte from it to its own's
// end.
__attribute__((noinline)) static uint32_t add_vectors(uint32_t adler, const uint8_t *data, size_t count) {
    v128_t front_columns = wasm_i32x4_splat(0);
    v128_t back_columns = front_columns;
    v128_t sums = front_columns;
    v128_t earlier_sums = front_columns;
    for (const uint8_t *at = data; at < data + count * VECTOR; at += VECTOR) {
        v128_t front = wasm_u16x8_load8x8(at);
        v128_t back = wasm_u16x8_load8x8(at + VECTOR / 2);
        earlier_sums = wasm_i32x4_add(earlier_sums, sums);
        sums = wasm_i32x4_add(sums, wasm_u32x4_extadd_pairwise_u16x8(wasm_i16x8_add(front, back)));
        front_columns = wasm_i16x8_add(front_columns, front);
        back_columns = wasm_i16x8_add(back_columns, back);
    }
    v128_t within =
        wasm_i32x4_add(wasm_i32x4_dot_i16x8(front_columns, wasm_i16x8_const(16, 15, 14, 13, 12, 11, 10, 9)),
                       wasm_i32x4_dot_i16x8(back_columns, wasm_i16x8_const(8, 7, 6, 5, 4, 3, 2, 1)));
    uint32_t first = adler & 0xFFFF;
    uint32_t second = (adler >> 16) + VECTOR * (first * count + add_lanes(earlier_sums)) + add_lanes(within);
    return (second % MODULUS) << 16 | (first + add_lanes(sums)) % MODULUS;
}
#endif

uint32_t adler32_update(uint32_t adler, const uint8_t *data, size_t size) {
#ifdef __wasm_simd128__
    for (size_t count = 0; (count = min_size(size / VECTOR, MOST_VECTORS)); size -= count * VECTOR) {
        adler = add_vectors(adler, data, count);
        data += count * VECTOR;
    }
#endif
    return libdeflate_adler32(adler, data, size);
}
