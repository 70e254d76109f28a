#include "codec/deflate/candidates.h"

#include "codec/deflate/compare.h"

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
    if (cpu == CPU_AVX2) {
        find_avx2(history, span, candidates);
    } else if (cpu == CPU_PORTABLE) {
        find(CPU_PORTABLE, history, span, candidates);
    } else {
        find(COMPARE_BASELINE, history, span, candidates);
    }
}
