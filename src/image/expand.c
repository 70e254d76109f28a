// A vector kernel does as much of a row as it can and returns how much; portable code does the rest.
#include "image/expand.h"
#include "image/vector.h"

#ifdef HAS_VECTORS
static size_t rgba_vectors(const uint8_t *rgba, size_t count, Pixel *pixels) {
    size_t done = 0;
    for (; done + 4 <= count; done += 4) {
        WordVector four = (WordVector)vector_load(rgba + 4 * done);
        vector_store(pixels + done, (ByteVector)(four & ~(WordVector)(four >> 24 == 0)));
    }
    return done;
}

// Gathering is no faster than plain loads, but sprites are full of stretches of one colour.
static size_t indices_vectors(const uint8_t *indices, size_t count, const Pixel *palette, Pixel *pixels) {
    size_t done = 0;
    for (; done + 16 <= count; done += 16) {
        if (vector_bits((ByteVector)(vector_load(indices + done) == indices[done])) == 0xFFFF) {
            ByteVector four = vector_repeat(palette[indices[done]]);
            for (size_t i = 0; i < 16; i += 4) {
                vector_store(pixels + done + i, four);
            }
            continue;
        }
        for (size_t i = done; i < done + 16; i += 4) {
            WordVector four = {palette[indices[i]], palette[indices[i + 1]], palette[indices[i + 2]],
                               palette[indices[i + 3]]};
            vector_store(pixels + i, (ByteVector)four);
        }
    }
    return done;
}
#endif

#ifdef HAS_AVX2
// The last block of a row overlaps the one before it.
USES_AVX2 static void rgba_avx2(const uint8_t *rgba, size_t count, Pixel *pixels) {
    for (size_t next = 0; next < count; next += 8) {
        size_t at = min_size(next, count - 8);
        __m256i eight = _mm256_loadu_si256((const void *)(rgba + 4 * at));
        _mm256_storeu_si256((void *)(pixels + at), _mm256_sign_epi32(eight, _mm256_srli_epi32(eight, 24)));
    }
}

USES_AVX2 static size_t rgb_avx2(const uint8_t *rgb, size_t count, Pixel *pixels) {
    const __m128i spread = _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
    size_t done = 0;
    for (; done + 6 <= count; done += 4) { // a load spans more than five pixels
        ByteVector four = (ByteVector)_mm_shuffle_epi8((__m128i)vector_load(rgb + 3 * done), spread);
        vector_store(pixels + done, four | vector_repeat(pixel_make(0, 0, 0, 255)));
    }
    return done;
}
#endif

void expand_rgba(CpuLevel cpu, const uint8_t *rgba, size_t count, Pixel *pixels) {
    size_t done = 0;
#ifdef HAS_AVX2
    if (cpu == CPU_AVX2 && count >= 8) {
        rgba_avx2(rgba, count, pixels);
        return;
    }
#endif
#ifdef HAS_VECTORS
    done = cpu == CPU_PORTABLE ? 0 : rgba_vectors(rgba, count, pixels);
#endif
    (void)cpu;
    for (; done < count; done++) {
        Pixel pixel = 0;
        memcpy(&pixel, rgba + 4 * done, sizeof pixel);
        pixels[done] = pixel_alpha(pixel) ? pixel : 0;
    }
}

void expand_rgb(CpuLevel cpu, const uint8_t *rgb, size_t count, Pixel *pixels) {
    size_t done = 0;
#ifdef HAS_AVX2
    done = cpu == CPU_AVX2 ? rgb_avx2(rgb, count, pixels) : 0;
#endif
    (void)cpu;
    for (; done < count; done++) {
        pixels[done] = pixel_make(rgb[3 * done], rgb[3 * done + 1], rgb[3 * done + 2], 255);
    }
}

void expand_grey_alpha(const uint8_t *restrict samples, size_t count, Pixel *restrict pixels) {
    for (size_t i = 0; i < count; i++) {
        uint16_t both = 0;
        memcpy(&both, samples + 2 * i, sizeof both);
        pixels[i] = (Pixel)both << 16 | (uint16_t)(both << 8 | (both & 255));
    }
}

void expand_indices(CpuLevel cpu, const uint8_t *indices, size_t count, const Pixel palette[PALETTE_SIZE],
                    Pixel *pixels) {
    size_t done = 0;
#ifdef HAS_VECTORS
    done = cpu == CPU_PORTABLE ? 0 : indices_vectors(indices, count, palette, pixels);
#endif
    (void)cpu;
    for (; done < count; done++) {
        pixels[done] = palette[indices[done]];
    }
}

SPECIALISED void unpack(const uint8_t *restrict packed, size_t count, size_t depth,
                        uint8_t *restrict samples) {
    size_t per_byte = 8 / depth;
    size_t whole = count / per_byte;
    for (size_t i = 0; i < whole; i++) {
        for (size_t part = 0; part < per_byte; part++) {
            samples[i * per_byte + part] = (uint8_t)(packed[i] << part * depth) >> (8 - depth);
        }
    }
    for (size_t part = 0; part < count % per_byte; part++) {
        samples[whole * per_byte + part] = (uint8_t)(packed[whole] << part * depth) >> (8 - depth);
    }
}

void expand_bits(const uint8_t *packed, size_t count, int depth, uint8_t *samples) {
    if (depth == 1) {
        unpack(packed, count, 1, samples);
    } else if (depth == 2) {
        unpack(packed, count, 2, samples);
    } else if (depth == 4) {
        unpack(packed, count, 4, samples);
    } else {
        memcpy(samples, packed, count);
    }
}

bool image_expand(Image *image, Arena *arena) {
    if (!image->indexed) {
        return true;
    }
    Pixel *pixels = arena_alloc(arena, image_bytes(*image));
    if (pixels) {
        image_copy_pixels(system_cpu_level(), image, 0, image_area(*image), pixels);
        *image = (Image){pixels, image->w, image->h};
    }
    return pixels != NULL;
}
