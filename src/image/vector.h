// Sixteen-byte vectors, on SSE2, NEON or WebAssembly. The compiler's operators work on them lane by lane.
#ifndef INLAY_IMAGE_VECTOR_H
#define INLAY_IMAGE_VECTOR_H

#include "base/common.h"

#include <string.h>

/** For a body that is compiled once for each kernel or constant that it is given. */
#define SPECIALISED static inline __attribute__((always_inline))

#if defined(__x86_64__)
#include <immintrin.h>
#define HAS_VECTORS 1
#define HAS_AVX2 1
#define USES_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#elif defined(__aarch64__)
#include <arm_neon.h>
#define HAS_VECTORS 1
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define HAS_VECTORS 1
#endif

#ifdef HAS_VECTORS
typedef uint8_t ByteVector __attribute__((vector_size(16)));
typedef int16_t ShortVector __attribute__((vector_size(16)));
typedef uint32_t WordVector __attribute__((vector_size(16)));

static inline ByteVector vector_load(const void *from) {
    ByteVector vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

static inline void vector_store(void *to, ByteVector vector) {
    memcpy(to, &vector, sizeof vector);
}

static inline ByteVector vector_repeat(uint32_t word) {
    return (ByteVector)(WordVector){word, word, word, word};
}

#ifdef __x86_64__
static inline ByteVector vector_max_bytes(ByteVector a, ByteVector b) {
    return (ByteVector)_mm_max_epu8((__m128i)a, (__m128i)b);
}

static inline ShortVector vector_max_shorts(ShortVector a, ShortVector b) {
    return (ShortVector)_mm_max_epi16((__m128i)a, (__m128i)b);
}

static inline ShortVector vector_min_shorts(ShortVector a, ShortVector b) {
    return (ShortVector)_mm_min_epi16((__m128i)a, (__m128i)b);
}

/** One bit for each lane of a comparison's result. */
static inline uint32_t vector_bits(ByteVector lanes) {
    return (uint32_t)_mm_movemask_epi8((__m128i)lanes);
}

/** The low eight bytes. */
static inline ShortVector vector_widen(ByteVector bytes) {
    return (ShortVector)_mm_unpacklo_epi8((__m128i)bytes, _mm_setzero_si128());
}

/** To the low eight bytes, from lanes of 0 to 255. */
static inline ByteVector vector_narrow(ShortVector shorts) {
    return (ByteVector)_mm_packus_epi16((__m128i)shorts, (__m128i)shorts);
}

/** Moves each byte `count` lanes up, and fills with zeros. */
#define VECTOR_SHIFT_UP(bytes, count) ((ByteVector)_mm_slli_si128((__m128i)(bytes), count))
#elif defined(__wasm_simd128__)
static inline ByteVector vector_max_bytes(ByteVector a, ByteVector b) {
    return (ByteVector)wasm_u8x16_max((v128_t)a, (v128_t)b);
}

static inline ShortVector vector_max_shorts(ShortVector a, ShortVector b) {
    return (ShortVector)wasm_i16x8_max((v128_t)a, (v128_t)b);
}

static inline ShortVector vector_min_shorts(ShortVector a, ShortVector b) {
    return (ShortVector)wasm_i16x8_min((v128_t)a, (v128_t)b);
}

static inline uint32_t vector_bits(ByteVector lanes) {
    return wasm_i8x16_bitmask((v128_t)lanes);
}

static inline ShortVector vector_widen(ByteVector bytes) {
    return (ShortVector)wasm_u16x8_extend_low_u8x16((v128_t)bytes);
}

static inline ByteVector vector_narrow(ShortVector shorts) {
    return (ByteVector)wasm_u8x16_narrow_i16x8((v128_t)shorts, (v128_t)shorts);
}

#define FOUR_LANES_FROM(first) (first), (first) + 1, (first) + 2, (first) + 3
#define VECTOR_SHIFT_UP(bytes, count)                                                     \
    __builtin_shufflevector((ByteVector){0}, bytes, FOUR_LANES_FROM(16 - (count)),        \
                            FOUR_LANES_FROM(20 - (count)), FOUR_LANES_FROM(24 - (count)), \
                            FOUR_LANES_FROM(28 - (count)))
#else
static inline ByteVector vector_max_bytes(ByteVector a, ByteVector b) {
    return (ByteVector)vmaxq_u8((uint8x16_t)a, (uint8x16_t)b);
}

static inline ShortVector vector_max_shorts(ShortVector a, ShortVector b) {
    return (ShortVector)vmaxq_s16((int16x8_t)a, (int16x8_t)b);
}

static inline ShortVector vector_min_shorts(ShortVector a, ShortVector b) {
    return (ShortVector)vminq_s16((int16x8_t)a, (int16x8_t)b);
}

static inline uint32_t vector_bits(ByteVector lanes) {
    const ByteVector weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = (uint8x16_t)(lanes & weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

static inline ShortVector vector_widen(ByteVector bytes) {
    return (ShortVector)vmovl_u8(vget_low_u8((uint8x16_t)bytes));
}

static inline ByteVector vector_narrow(ShortVector shorts) {
    uint8x8_t bytes = vmovn_u16((uint16x8_t)shorts);
    return (ByteVector)vcombine_u8(bytes, bytes);
}

#define VECTOR_SHIFT_UP(bytes, count) ((ByteVector)vextq_u8(vdupq_n_u8(0), (uint8x16_t)(bytes), 16 - (count)))
#endif
#endif

#endif
