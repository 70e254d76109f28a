#include "codec/deflate/match.h"

#include "base/host.h"
#include "codec/deflate/format.h"

// Comparing bytes with earlier ones, in each set of vector instructions. `cpu` should be a constant.

/** The vector instructions that every processor of the architecture has. */
#if defined(__x86_64__)
#include <immintrin.h>
#define COMPARE_BASELINE CPU_SSE2
#elif defined(__aarch64__)
#include <arm_neon.h>
#define COMPARE_BASELINE CPU_NEON
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define COMPARE_BASELINE CPU_SIMD128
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
#elif defined(__wasm_simd128__)
DEFLATE_INLINE v128_t same_simd128(const uint8_t *a, const uint8_t *b, size_t pixel_size) {
    v128_t first = wasm_v128_load(a);
    v128_t second = wasm_v128_load(b);
    return pixel_size == 4 ? wasm_i32x4_eq(first, second) : wasm_i8x16_eq(first, second);
}

DEFLATE_INLINE uint32_t equal_start_baseline(const uint8_t *a, const uint8_t *b, size_t pixel_size) {
    uint32_t front = wasm_i8x16_bitmask(same_simd128(a, b, pixel_size));
    uint32_t back = wasm_i8x16_bitmask(same_simd128(a + 16, b + 16, pixel_size));
    return (uint32_t)__builtin_ctzll((uint64_t)(front | back << 16) + 1);
}

DEFLATE_INLINE uint32_t equal_16_pixels(const uint8_t *a, const uint8_t *b) {
    v128_t front = wasm_i16x8_narrow_i32x4(same_simd128(a, b, 4), same_simd128(a + 16, b + 16, 4));
    v128_t back = wasm_i16x8_narrow_i32x4(same_simd128(a + 32, b + 32, 4), same_simd128(a + 48, b + 48, 4));
    return wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(front, back));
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
#if defined(__x86_64__) || defined(__aarch64__) || defined(__wasm_simd128__)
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
#if defined(__x86_64__) || defined(__aarch64__) || defined(__wasm_simd128__)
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

/** What is hashed: a pixel in the lower half and the next in the upper. Short pixels go several to a half. */
DEFLATE_INLINE uint64_t load_context(const uint8_t *pixel, size_t pixel_size) {
    uint64_t bytes = deflate_load_64(pixel);
    return pixel_size % 2 ? (bytes & 0xFFFFFF) | (bytes & 0xFFFFFF000000) << 8 : bytes;
}

/** A bit for each pixel of a group, set if it only continues a run. */
DEFLATE_INLINE uint64_t find_repeats(CpuLevel cpu, const uint8_t *group, size_t pixel_size) {
    if (pixel_size == 4) {
        return compare_equal_group(cpu, group, group - 4);
    }
    uint8_t repeats[GROUP_PIXELS]; // bytes first, so that the compiler can make vector code
    for (size_t x = 0; x < GROUP_PIXELS; x++) {
        const uint8_t *pixel = group + x * pixel_size;
        const uint8_t *left = pixel - pixel_size;
        repeats[x] = (pixel[0] == left[0]) & (pixel[1] == left[1]) & (pixel[2] == left[2]) &
                     (pixel_size % 2 || pixel[3] == left[3]);
    }
    uint64_t mask = 0;
    for (size_t x = 0; x < GROUP_PIXELS; x += 8) {
        mask |= deflate_load_64(repeats + x) * 0x0102040810204080U >> 56 << x;
    }
    return mask;
}

DEFLATE_INLINE Candidates swap_places(History *history, uint64_t context, size_t position) {
    // The lower half of the product depends only on the lower half of the context.
    uint64_t product = context * 0x9E3779B185EBCA6BU;
    uint16_t *single = &history->singles[(uint32_t)product >> (32 - SINGLE_HASH_BITS)];
    uint16_t *pair = &history->pairs[product >> (64 - PAIR_HASH_BITS)];
    // A place that has left the window turns into some other place inside it.
    Candidates found = {(Nearness)(*single - position) | DEFLATE_WINDOW,
                        (Nearness)(*pair - position) | DEFLATE_WINDOW};
    *single = (uint16_t)position;
    *pair = (uint16_t)position;
    return found;
}

DEFLATE_INLINE void find_sized(CpuLevel cpu, History *history, Span span, Candidates *found,
                               size_t pixel_size) {
    size_t done = span.start <= pixel_size; // the very first pixel has none to its left
    found[0] = (Candidates){NEARNESS_BASE - 1, NEARNESS_BASE - 1};
    Nearness left = (Nearness)(NEARNESS_BASE - pixel_size);
    for (; done < span.count; done += GROUP_PIXELS) {
        size_t start = span.start + done * pixel_size;
        const uint8_t *group = span.data + start;
        Candidates *group_found = found + done;
        for (size_t x = 0; x < GROUP_PIXELS; x++) {
            group_found[x] = (Candidates){left, left};
        }
        uint64_t in_span = UINT64_MAX >> (GROUP_PIXELS - min_size(span.count - done, GROUP_PIXELS));
        uint64_t repeats = find_repeats(cpu, group, pixel_size);
        if (span.seeks_run_ends) {
            repeats &= repeats >> 1 | 1ULL << (GROUP_PIXELS - 1);
        }
        for (uint64_t rest = in_span & ~repeats; rest; rest &= rest - 1) {
            size_t x = (unsigned)__builtin_ctzll(rest);
            group_found[x] = swap_places(history, load_context(group + x * pixel_size, pixel_size),
                                         start + x * pixel_size);
        }
    }
}

DEFLATE_INLINE void find(CpuLevel cpu, History *history, Span span, Candidates *found) {
    switch (span.pixel_size) {
    case 1:
        find_sized(cpu, history, span, found, 1);
        break;
    case 2:
        find_sized(cpu, history, span, found, 2);
        break;
    case 3:
        find_sized(cpu, history, span, found, 3);
        break;
    default:
        find_sized(cpu, history, span, found, 4);
    }
}

DEFLATE_AVX2 static void find_avx2(History *history, Span span, Candidates *found) {
    find(CPU_AVX2, history, span, found);
}

void candidates_find(CpuLevel cpu, History *history, Span span, Candidates *candidates) {
    if (cpu_is(cpu, CPU_AVX2)) {
        find_avx2(history, span, candidates);
    } else if (cpu_is(cpu, CPU_PORTABLE)) {
        find(CPU_PORTABLE, history, span, candidates);
    } else {
        find(COMPARE_BASELINE, history, span, candidates);
    }
}

/** The longest match that is a whole number of comparisons. */
enum { LONGEST = 256 };

DEFLATE_INLINE uint32_t choice_length(Choice choice) {
    return (uint32_t)choice >> 16;
}

DEFLATE_INLINE uint32_t whole_pixels(uint32_t length, size_t unit) {
    return unit == 4 ? length : length - length % (uint32_t)unit;
}

DEFLATE_INLINE Choice try_short(CpuLevel cpu, const uint8_t *here, size_t nearness, size_t unit) {
    return choice_make(
        whole_pixels(compare_equal_start(cpu, here, here + nearness - NEARNESS_BASE, unit), unit), nearness);
}

DEFLATE_INLINE Choice try_long(CpuLevel cpu, const uint8_t *here, size_t nearness, size_t unit) {
    uint32_t length = 0;
    uint32_t more = COMPARE_BYTES;
    for (uint32_t done = 0; done < LONGEST && more == COMPARE_BYTES; done += COMPARE_BYTES) {
        more = compare_equal_start(cpu, here + done, here + done + nearness - NEARNESS_BASE, unit);
        length += more;
    }
    return choice_make(whole_pixels(length, unit), nearness);
}

/** Follows `nearest`, which fills a comparison, to its end; and any rival that matches at that end. */
DEFLATE_INLINE Choice choose_long(CpuLevel cpu, const uint8_t *here, Nearness nearest, const Nearness *rivals,
                                  size_t unit) {
    Choice best = try_long(cpu, here, nearest, unit);
    for (int i = 0; i < 2; i++) {
        const uint8_t *end = here + choice_length(best) - 4;
        if (choice_length(best) < whole_pixels(LONGEST, unit) &&
            deflate_load_32(end + unit) == deflate_load_32(end + unit + rivals[i] - NEARNESS_BASE)) {
            best = max_int(best, try_long(cpu, here, rivals[i], unit));
        }
    }
    return best;
}

/** Makes the choice at byte `at` of a lane's span, and gives the byte of the next. */
DEFLATE_INLINE size_t step(CpuLevel cpu, Lane *lane, const uint8_t *start, size_t at, size_t index,
                           size_t unit) {
    const uint8_t *here = start + at;
    const Candidates *found =
        unit == 4 ? (const void *)((const uint8_t *)lane->candidates + at) : lane->candidates + at / unit;
    Choice best = max_int(
        max_int(try_short(cpu, here, lane->span.above, unit), try_short(cpu, here, found->single, unit)),
        try_short(cpu, here, found->pair, unit));
    if (lane->seeks_diagonals) {
        best = max_int(best, max_int(try_short(cpu, here, lane->span.above - unit, unit),
                                     try_short(cpu, here, lane->span.above + unit, unit)));
    }
    lane->pixels[index] = deflate_load_32(here);
    if (__builtin_expect(best >= choice_make(whole_pixels(COMPARE_BYTES, unit), 0), 0)) {
        best = choose_long(cpu, here, (Nearness)best, (Nearness[]){lane->span.above, found->pair}, unit);
    }
    lane->choices[index] = best;
    uint32_t length = choice_length(best);
    return at + (unit < DEFLATE_SHORTEST_MATCH ? (length < DEFLATE_SHORTEST_MATCH ? unit : length)
                                               : max_size(length, unit));
}

DEFLATE_INLINE void finish_lane(CpuLevel cpu, Lane *lane, size_t at, size_t count, size_t unit) {
    const uint8_t *start = lane->span.data + lane->span.start;
    size_t size = lane->span.count * unit;
    while (at < size) {
        at = step(cpu, lane, start, at, count++, unit);
    }
    if (at > size) { // the last match ran past the end
        lane->choices[count - 1] -= (Choice)((at - size) << 16);
        if (unit == 1 && choice_length(lane->choices[count - 1]) == 2) { // it is two literals now
            lane->choices[count] = 0;
            lane->pixels[count++] = start[size - 1];
        }
    }
    lane->choice_count = count;
}

#ifdef __wasm__
// An engine optimises a whole function while slow code stands in, and has few registers to spare. So each
// size has a small function of its own, which takes one lane at a time.
#define PARSE_OF_SIZE(unit)                                          \
    __attribute__((noinline)) static void parse_##unit(Lane *lane) { \
        finish_lane(CPU_SIMD128, lane, 0, 0, unit);                  \
    }
PARSE_OF_SIZE(1)
PARSE_OF_SIZE(2)
PARSE_OF_SIZE(3)
PARSE_OF_SIZE(4)

DEFLATE_INLINE void parse(CpuLevel cpu, Lane *lanes) {
    static void (*const by_size[])(Lane *) = {parse_1, parse_2, parse_3, parse_4};
    (void)cpu;
    for (int i = 0; i < PARSE_LANES; i++) {
        by_size[lanes->span.pixel_size - 1](lanes + i);
    }
}
#else
DEFLATE_INLINE bool all_below(const size_t *places, size_t end) {
#pragma GCC unroll 4
    for (int i = 0; i < PARSE_LANES; i++) {
        if (places[i] >= end) {
            return false;
        }
    }
    return true;
}

DEFLATE_INLINE void parse_pixels(CpuLevel cpu, Lane *lanes, size_t unit) {
    const uint8_t *starts[PARSE_LANES];
    size_t places[PARSE_LANES] = {0};
    size_t shortest = SIZE_MAX;
    for (int i = 0; i < PARSE_LANES; i++) {
        starts[i] = lanes[i].span.data + lanes[i].span.start;
        shortest = min_size(shortest, lanes[i].span.count * unit);
    }
    size_t count = 0;
    for (; all_below(places, shortest); count++) {
#pragma GCC unroll 4
        for (int i = 0; i < PARSE_LANES; i++) {
            places[i] = step(cpu, lanes + i, starts[i], places[i], count, unit);
        }
    }
#pragma GCC unroll 4
    for (int i = 0; i < PARSE_LANES; i++) {
        finish_lane(cpu, lanes + i, places[i], count, unit);
    }
}

DEFLATE_INLINE void parse(CpuLevel cpu, Lane *lanes) {
    switch (lanes->span.pixel_size) {
    case 1:
        parse_pixels(cpu, lanes, 1);
        break;
    case 2:
        parse_pixels(cpu, lanes, 2);
        break;
    case 3:
        parse_pixels(cpu, lanes, 3);
        break;
    default:
        parse_pixels(cpu, lanes, 4);
    }
}
#endif

DEFLATE_AVX2 static void parse_avx2(Lane *lanes) {
    parse(CPU_AVX2, lanes);
}

void parse_lanes(CpuLevel cpu, Lane *lanes) {
    if (cpu_is(cpu, CPU_AVX2)) {
        parse_avx2(lanes);
    } else if (cpu_is(cpu, CPU_PORTABLE)) {
        parse(CPU_PORTABLE, lanes);
    } else {
        parse(COMPARE_BASELINE, lanes);
    }
}

DEFLATE_INLINE void make_tokens(const Lane *restrict lane, int single_reach, Token *restrict tokens) {
    uint32_t unit = (uint32_t)lane->span.pixel_size;
    Choice least = unit < DEFLATE_SHORTEST_MATCH ? choice_make(DEFLATE_SHORTEST_MATCH, 0)
                                                 : choice_make(unit, (size_t)(NEARNESS_BASE - single_reach));
    Token filler = token_make(0, unit > 1 ? 0 : SYMBOL_NOTHING, unit > 2 ? 0 : SYMBOL_NOTHING,
                              unit > 3 ? 0 : SYMBOL_NOTHING);
    uint32_t mask = UINT32_MAX >> (32 - 8 * unit);
    for (size_t i = 0; i < lane->choice_count; i++) {
        Choice choice = lane->choices[i];
        Token match = token_match(choice_length(choice), ~(uint32_t)choice & 0xFFFF);
        Token literals = token_literals(lane->pixels[i] & mask, 4);
        bool is_match = choice >= least;
        tokens[i].front = is_match ? match.front : literals.front | filler.front;
        tokens[i].back = is_match ? match.back : literals.back | filler.back;
    }
}

DEFLATE_AVX2 static void make_tokens_avx2(const Lane *lane, int single_reach, Token *tokens) {
    make_tokens(lane, single_reach, tokens);
}

void parse_make_tokens(CpuLevel cpu, const Lane *lane, int single_reach, Token *tokens) {
    if (cpu_is(cpu, CPU_AVX2)) {
        make_tokens_avx2(lane, single_reach, tokens);
    } else {
        make_tokens(lane, single_reach, tokens);
    }
}

enum { UNIT = 4 };

/** Where a choice starts: the byte in its span, plus one of these. */
enum { FROM_ELSEWHERE, FROM_LEFT, FROM_ABOVE, SOURCE_MASK = UNIT - 1 };

/** What the vector loop needs, to make a span's choices. */
typedef struct Starts {
    uint32_t places[SPAN_PIXELS + 1];
    uint64_t last_seen[SPAN_PIXELS];
} Starts;

/** A bit for each pixel of a group, set if a match from there covers it. */
typedef struct Cover {
    uint64_t left, above;
} Cover;

// The row above has the first claim; but a run, once it is needed, is followed to its end.
DEFLATE_INLINE Cover cover_group(CpuLevel cpu, const uint8_t *group, Nearness above) {
    uint64_t like_left = compare_equal_group(cpu, group, group - UNIT);
    uint64_t like_above = compare_equal_group(cpu, group, group + above - NEARNESS_BASE);
    uint64_t needed = like_left & (~like_above | (like_left == UINT64_MAX));
    uint64_t left = (((like_left + needed) ^ like_left) & like_left) | needed;
    return (Cover){left, like_above & ~left};
}

DEFLATE_INLINE size_t list_starts(CpuLevel cpu, Span span, uint32_t *restrict places) {
    const uint8_t *pixels = span.data + span.start;
    size_t done = span.count > 0 && span.start <= UNIT; // the very first pixel has none to its left
    size_t count = done;
    places[0] = 0;
    for (; done < span.count; done += GROUP_PIXELS) {
        Cover cover = cover_group(cpu, pixels + done * UNIT, span.above);
        uint64_t goes_on = (cover.left & cover.left << 1) | (cover.above & cover.above << 1);
        uint64_t in_span = UINT64_MAX >> (GROUP_PIXELS - min_size(span.count - done, GROUP_PIXELS));
        for (uint64_t rest = in_span & ~goes_on; rest; rest &= rest - 1) {
            unsigned x = (unsigned)__builtin_ctzll(rest);
            places[count++] = (uint32_t)((done + x) * UNIT + (cover.left >> x & 1) * FROM_LEFT +
                                         (cover.above >> x & 1) * FROM_ABOVE);
        }
    }
    places[count] = (uint32_t)(span.count * UNIT);
    return count;
}

DEFLATE_INLINE void skim(CpuLevel cpu, LastSeen *restrict last_seen, Lane *restrict lane) {
    Span span = lane->span;
    Starts starts;
    size_t count = lane->choice_count = list_starts(cpu, span, starts.places);
    uint32_t first = (uint32_t)span.start + DEFLATE_WINDOW;
    for (size_t i = 0; i < count; i++) {
        uint32_t at = starts.places[i] & ~SOURCE_MASK;
        uint32_t pixel = lane->pixels[i] = deflate_load_32(span.data + span.start + at);
        uint64_t *last = &last_seen->last[pixel * 0x85EBCA6BU >> (32 - LAST_SEEN_HASH_BITS)];
        starts.last_seen[i] = *last;
        *last = (uint64_t)(first + at) << 32 | pixel;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t at = starts.places[i] & ~SOURCE_MASK;
        uint32_t source = starts.places[i] & SOURCE_MASK;
        uint32_t length = (starts.places[i + 1] & ~SOURCE_MASK) - at;
        uint32_t distance = first + at - (uint32_t)(starts.last_seen[i] >> 32);
        bool is_seen = ((uint32_t)starts.last_seen[i] == lane->pixels[i]) & (distance <= DEFLATE_WINDOW);
        Choice nearby = choice_make(length, source == FROM_LEFT ? NEARNESS_BASE - UNIT : span.above);
        Choice elsewhere = is_seen ? choice_make(UNIT, NEARNESS_BASE - distance) : 0;
        lane->choices[i] = source == FROM_ELSEWHERE ? elsewhere : nearby;
    }
}

DEFLATE_AVX2 static void skim_avx2(LastSeen *last_seen, Lane *lane) {
    skim(CPU_AVX2, last_seen, lane);
}

void parse_lane_fast(CpuLevel cpu, LastSeen *last_seen, Lane *lane) {
    if (cpu_is(cpu, CPU_AVX2)) {
        skim_avx2(last_seen, lane);
    } else if (cpu_is(cpu, CPU_PORTABLE)) {
        skim(CPU_PORTABLE, last_seen, lane);
    } else {
        skim(COMPARE_BASELINE, last_seen, lane);
    }
}
