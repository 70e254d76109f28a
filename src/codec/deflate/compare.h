// Comparing bytes with earlier ones, in each set of vector instructions. `cpu` should be a constant.
#ifndef INLAY_CODEC_DEFLATE_COMPARE_H
#define INLAY_CODEC_DEFLATE_COMPARE_H

#include "base/host.h"
#include "codec/deflate/format.h"

/** The vector instructions that every processor of the architecture has. */
#if defined(__x86_64__)
#include <immintrin.h>
#define COMPARE_BASELINE CPU_SSE2
#elif defined(__aarch64__)
#include <arm_neon.h>
#define COMPARE_BASELINE CPU_NEON
#else
#define COMPARE_BASELINE CPU_PORTABLE
#endif

enum { COMPARE_BYTES = 32, COMPARE_PIXELS = 32 };

#if defined(__x86_64__)
DEFLATE_AVX2 static inline __m256i same_avx2(const uint8_t *a, const uint8_t *b, size_t pixel_size) {
    __m256i first = _mm256_loadu_si256((const void *)a);
    __m256i second = _mm256_loadu_si256((const void *)b);
    return pixel_size == 4 ? _mm256_cmpeq_epi32(first, second) : _mm256_cmpeq_epi8(first, second);
}

DEFLATE_AVX2 static inline uint32_t equal_start_avx2(const uint8_t *a, const uint8_t *b, size_t pixel_size) {
    return _tzcnt_u32((uint32_t)_mm256_movemask_epi8(same_avx2(a, b, pixel_size)) + 1);
}

DEFLATE_AVX2 static inline uint32_t equal_pixels_avx2(const uint8_t *a, const uint8_t *b) {
    __m256i front = _mm256_packs_epi32(same_avx2(a, b, 4), same_avx2(a + 32, b + 32, 4));
    __m256i back = _mm256_packs_epi32(same_avx2(a + 64, b + 64, 4), same_avx2(a + 96, b + 96, 4));
    __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(_mm256_packs_epi16(front, back), order));
}

DEFLATE_INLINE __m128i same_sse2(const uint8_t *a, const uint8_t *b, size_t pixel_size) {
    __m128i first = _mm_loadu_si128((const void *)a);
    __m128i second = _mm_loadu_si128((const void *)b);
    return pixel_size == 4 ? _mm_cmpeq_epi32(first, second) : _mm_cmpeq_epi8(first, second);
}

DEFLATE_INLINE uint32_t equal_start_baseline(const uint8_t *a, const uint8_t *b, size_t pixel_size) {
    uint64_t front = (uint32_t)_mm_movemask_epi8(same_sse2(a, b, pixel_size));
    uint64_t back = (uint32_t)_mm_movemask_epi8(same_sse2(a + 16, b + 16, pixel_size));
    return (uint32_t)__builtin_ctzll((front | back << 16) + 1);
}

DEFLATE_INLINE uint32_t equal_16_pixels(const uint8_t *a, const uint8_t *b) {
    __m128i front = _mm_packs_epi32(same_sse2(a, b, 4), same_sse2(a + 16, b + 16, 4));
    __m128i back = _mm_packs_epi32(same_sse2(a + 32, b + 32, 4), same_sse2(a + 48, b + 48, 4));
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(front, back));
}
#elif defined(__aarch64__)
DEFLATE_INLINE uint32_t equal_start_baseline(const uint8_t *a, const uint8_t *b, size_t pixel_size) {
    // An equal byte's place is replaced by one past the end, so the least is the first that differs.
    static const uint8_t places[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint8x16_t past_end = vdupq_n_u8(COMPARE_BYTES);
    uint8x16_t front = vbslq_u8(vceqq_u8(vld1q_u8(a), vld1q_u8(b)), past_end, vld1q_u8(places));
    uint8x16_t back = vbslq_u8(vceqq_u8(vld1q_u8(a + 16), vld1q_u8(b + 16)), past_end,
                               vaddq_u8(vld1q_u8(places), vdupq_n_u8(16)));
    return vminvq_u8(vminq_u8(front, back)) & (pixel_size == 4 ? ~3U : ~0U);
}

DEFLATE_INLINE uint32_t equal_16_pixels(const uint8_t *a, const uint8_t *b) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    uint32x4_t mask = vdupq_n_u32(0);
    for (int i = 48; i >= 0; i -= 16) {
        uint32x4_t same =
            vceqq_u32(vreinterpretq_u32_u8(vld1q_u8(a + i)), vreinterpretq_u32_u8(vld1q_u8(b + i)));
        mask = vorrq_u32(vshlq_n_u32(mask, 4), vandq_u32(same, vld1q_u32(bits)));
    }
    return vaddvq_u32(mask);
}
#endif

DEFLATE_INLINE uint32_t equal_start_portable(const uint8_t *a, const uint8_t *b, size_t pixel_size) {
    for (uint32_t i = 0; i < COMPARE_BYTES; i += 8) {
        uint64_t difference = deflate_load_64(a + i) ^ deflate_load_64(b + i);
        if (difference) {
            return (i + (uint32_t)__builtin_ctzll(difference) / 8) & (pixel_size == 4 ? ~3U : ~0U);
        }
    }
    return COMPARE_BYTES;
}

/** How many of COMPARE_BYTES are equal before any that is not. Pixels of four bytes count only whole. */
DEFLATE_INLINE uint32_t compare_equal_start(CpuLevel cpu, const uint8_t *a, const uint8_t *b,
                                            size_t pixel_size) {
    switch (cpu) {
#ifdef __x86_64__
    case CPU_AVX2:
        return equal_start_avx2(a, b, pixel_size);
#endif
#if defined(__x86_64__) || defined(__aarch64__)
    case COMPARE_BASELINE:
        return equal_start_baseline(a, b, pixel_size);
#endif
    default:
        return equal_start_portable(a, b, pixel_size);
    }
}

/** A bit for each of COMPARE_PIXELS pixels of four bytes, set if they are equal. */
DEFLATE_INLINE uint32_t compare_equal_pixels(CpuLevel cpu, const uint8_t *a, const uint8_t *b) {
    uint32_t mask = 0;
    switch (cpu) {
#ifdef __x86_64__
    case CPU_AVX2:
        return equal_pixels_avx2(a, b);
#endif
#if defined(__x86_64__) || defined(__aarch64__)
    case COMPARE_BASELINE:
        return equal_16_pixels(a, b) | equal_16_pixels(a + 64, b + 64) << 16;
#endif
    default:
        for (int x = 0; x < COMPARE_PIXELS; x++) {
            mask |= (uint32_t)(deflate_load_32(a + 4 * x) == deflate_load_32(b + 4 * x)) << x;
        }
        return mask;
    }
}

/** The same for twice as many. */
DEFLATE_INLINE uint64_t compare_equal_group(CpuLevel cpu, const uint8_t *a, const uint8_t *b) {
    enum { HALF = 4 * COMPARE_PIXELS };
    return compare_equal_pixels(cpu, a, b) | (uint64_t)compare_equal_pixels(cpu, a + HALF, b + HALF)
                                                 << COMPARE_PIXELS;
}

#endif
