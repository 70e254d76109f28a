#include "image/halve.h"

#include "image/light.h"

static Pixel mean_of_four(const Pixel *four, Halving halving) {
    unsigned coverage =
        pixel_alpha(four[0]) + pixel_alpha(four[1]) + pixel_alpha(four[2]) + pixel_alpha(four[3]);
    Pixel mean = (coverage + 2) / 4 << 24;
    for (int shift = 0; shift < 24; shift += 8) {
        unsigned plain = 0;
        unsigned light = 0;
        for (int i = 0; i < 4; i++) {
            plain += four[i] >> shift & 255;
            light += light_of_srgb[four[i] >> shift & 255] * pixel_alpha(four[i]);
        }
        bool is_plain = halving == HALVE_EVENLY || coverage == 0;
        mean |= (is_plain ? (plain + 2) / 4 : srgb_of_light((light + coverage / 2) / coverage)) << shift;
    }
    return mean;
}

// An odd side skips its middle, so that the level stays centred.
static int first_of_pair(int index, int side) {
    return 2 * index + (side % 2 && side > 1 && index >= (side + 2) / 4);
}

Image image_halve(Image image, Halving halving) {
    Image half = {image.pixels, max_int(image.w / 2, 1), max_int(image.h / 2, 1)};
    Pixel *out = image.pixels;
    int across = image.w > 1;
    for (int y = 0; y < half.h; y++) {
        const Pixel *upper = image.pixels + (size_t)first_of_pair(y, image.h) * (size_t)image.w;
        const Pixel *lower = image.h > 1 ? upper + image.w : upper;
        for (int column = 0; column < half.w; column++) {
            int x = first_of_pair(column, image.w);
            Pixel four[] = {upper[x], upper[x + across], lower[x], lower[x + across]};
            bool is_flat = four[0] == four[1] && four[0] == four[2] && four[0] == four[3];
            *out++ = is_flat ? four[0] : mean_of_four(four, halving);
        }
    }
    return half;
}
