// The modes are those of the W3C's "Compositing and Blending Level 1", with ten more from paint programs.
#include "image/blend.h"

#include <math.h>
#include <stdlib.h>

static int channel_of(Pixel pixel, int index) {
    return (int)(pixel >> 8 * index & 255);
}

static int quotient(int part, int whole) {
    return part == 0 ? 0 : part >= whole ? 255 : (part * 255 + whole / 2) / whole;
}

static int screen(int below, int above) {
    return below + above - byte_product(below, above);
}

static int hard_light(int below, int above) {
    return above < 128 ? byte_product(below, 2 * above) : screen(below, 2 * above - 255);
}

static int soft_light(int below, int above) {
    double base = below / 255.0;
    double light = above / 255.0;
    double lifted = base <= 0.25 ? ((16 * base - 12) * base + 4) * base : sqrt(base);
    double lit =
        light <= 0.5 ? base - (1 - 2 * light) * base * (1 - base) : base + (2 * light - 1) * (lifted - base);
    return (int)floor(lit * 255 + 0.5);
}

static int vivid_light(int below, int above) {
    if (above == 0 || above == 255) {
        return above;
    }
    return above < 128 ? 255 - quotient(255 - below, 2 * above) : quotient(below, 2 * (255 - above));
}

static int mix_channel(BlendMode mode, int below, int above) {
    switch (mode) {
    case BLEND_MULTIPLY:
        return byte_product(below, above);
    case BLEND_SCREEN:
        return screen(below, above);
    case BLEND_OVERLAY:
        return hard_light(above, below);
    case BLEND_DARKEN:
        return min_int(below, above);
    case BLEND_LIGHTEN:
        return max_int(below, above);
    case BLEND_COLOR_DODGE:
        return quotient(below, 255 - above);
    case BLEND_COLOR_BURN:
        return 255 - quotient(255 - below, above);
    case BLEND_HARD_LIGHT:
        return hard_light(below, above);
    case BLEND_SOFT_LIGHT:
        return soft_light(below, above);
    case BLEND_DIFFERENCE:
        return abs(below - above);
    case BLEND_EXCLUSION:
        return below + above - 2 * byte_product(below, above);
    case BLEND_ADD:
        return min_int(below + above, 255);
    case BLEND_SUBTRACT:
        return max_int(below - above, 0);
    case BLEND_DIVIDE:
        return quotient(below, above);
    case BLEND_LINEAR_BURN:
        return max_int(below + above - 255, 0);
    case BLEND_VIVID_LIGHT:
        return vivid_light(below, above);
    case BLEND_LINEAR_LIGHT:
        return min_int(max_int(below + 2 * above - 255, 0), 255);
    case BLEND_PIN_LIGHT:
        return above < 128 ? min_int(below, 2 * above) : max_int(below, 2 * above - 255);
    case BLEND_HARD_MIX:
        return below + above + (below > 127) > 255 ? 255 : 0;
    default:
        return above;
    }
}

typedef struct Color {
    double at[3];
} Color;

static Color color_of(Pixel pixel) {
    return (Color){
        {channel_of(pixel, 0) / 255.0, channel_of(pixel, 1) / 255.0, channel_of(pixel, 2) / 255.0}};
}

static double luminosity(Color color) {
    return 0.3 * color.at[0] + 0.59 * color.at[1] + 0.11 * color.at[2];
}

static double lowest(Color color) {
    return fmin(color.at[0], fmin(color.at[1], color.at[2]));
}

static double highest(Color color) {
    return fmax(color.at[0], fmax(color.at[1], color.at[2]));
}

static Color with_luminosity(Color color, double wanted) {
    double shift = wanted - luminosity(color);
    color = (Color){{color.at[0] + shift, color.at[1] + shift, color.at[2] + shift}};
    double level = luminosity(color);
    double low = lowest(color);
    double high = highest(color);
    for (int i = 0; i < 3; i++) {
        if (low < 0 && level > low) {
            color.at[i] = level + (color.at[i] - level) * level / (level - low);
        }
        if (high > 1 && high > level) {
            color.at[i] = level + (color.at[i] - level) * (1 - level) / (high - level);
        }
    }
    return color;
}

static Color with_saturation(Color color, Color model) {
    double wanted = highest(model) - lowest(model);
    double low = lowest(color);
    double range = highest(color) - low;
    for (int i = 0; i < 3; i++) {
        color.at[i] = range > 0 ? (color.at[i] - low) * wanted / range : 0;
    }
    return color;
}

static Pixel mix_whole_colors(Blend blend, Pixel below, Pixel above) {
    Color base = color_of(below);
    Color top = color_of(above);
    Color mixed = blend.mode == BLEND_HUE          ? with_saturation(top, base)
                  : blend.mode == BLEND_SATURATION ? with_saturation(base, top)
                  : blend.mode == BLEND_COLOR      ? top
                                                   : base;
    mixed = with_luminosity(mixed, luminosity(blend.mode == BLEND_LUMINOSITY ? top : base));
    Pixel result = 0;
    for (int i = 0; i < 3; i++) {
        result |= (Pixel)fmin(fmax(255 * mixed.at[i] + (blend.as_aseprite ? 0 : 0.5), 0), 255) << 8 * i;
    }
    return result;
}

// The colour that the mode makes, with the alpha of `above`.
static Pixel mix_colors(Blend blend, Pixel below, Pixel above) {
    Pixel mixed = above & pixel_make(0, 0, 0, 255);
    if (blend.mode >= BLEND_HUE && blend.mode <= BLEND_LUMINOSITY) {
        return mixed | mix_whole_colors(blend, below, above);
    }
    if (blend.mode == BLEND_DARKER_COLOR || blend.mode == BLEND_LIGHTER_COLOR) {
        double gain = luminosity(color_of(above)) - luminosity(color_of(below));
        bool wins = blend.mode == BLEND_DARKER_COLOR ? gain < 0 : gain > 0;
        return wins ? above : mixed | (below & pixel_make(255, 255, 255, 0));
    }
    for (int i = 0; i < 3; i++) {
        mixed |= (Pixel)mix_channel(blend.mode, channel_of(below, i), channel_of(above, i)) << 8 * i;
    }
    return mixed;
}

// `share` of the way, out of 255.
static Pixel move_toward(Pixel from, Pixel to, int share) {
    Pixel moved = 0;
    for (int i = 0; i < 4; i++) {
        int start = channel_of(from, i);
        moved |= (Pixel)(start + byte_product(channel_of(to, i) - start, share)) << 8 * i;
    }
    return moved;
}

// Neither `below` nor `cover` is clear.
static Pixel cover_with(Pixel below, Pixel color, int cover, bool as_aseprite) {
    int under = (int)pixel_alpha(below);
    int alpha = cover + under - byte_product(under, cover);
    int total = cover * 255 + under * (255 - cover);
    Pixel result = (Pixel)alpha << 24;
    for (int i = 0; i < 3; i++) {
        int start = channel_of(below, i);
        int step = (channel_of(color, i) - start) * cover;
        result |=
            (Pixel)(as_aseprite ? start + step / alpha : (start * total + step * 255 + total / 2) / total)
            << 8 * i;
    }
    return result;
}

static Pixel cover_with_text(Pixel below, Pixel color, int cover) {
    const double gamma = 1.45;
    Pixel result = cover_with(below, color, cover, false) & pixel_make(0, 0, 0, 255);
    double share = cover * 255.0 / (cover * 255 + (int)pixel_alpha(below) * (255 - cover));
    for (int i = 0; i < 3; i++) {
        double mean =
            pow(channel_of(below, i), gamma) * (1 - share) + pow(channel_of(color, i), gamma) * share;
        result |= (Pixel)lround(pow(mean, 1 / gamma)) << 8 * i;
    }
    return result;
}

static Pixel blend_pixel(Pixel below, Pixel above, int cover, Blend blend) {
    if (blend.mode == BLEND_NORMAL && blend.is_text) {
        return cover_with_text(below, above, cover);
    }
    if (blend.mode == BLEND_NORMAL) {
        return cover_with(below, above, cover, blend.as_aseprite);
    }
    int under = (int)pixel_alpha(below);
    Pixel mixed = mix_colors(blend, below, above);
    if (!blend.as_aseprite) {
        return cover_with(below, move_toward(above, mixed, under), cover, false);
    }
    Pixel blended = cover_with(below, mixed, cover, true);
    Pixel partly = move_toward(cover_with(below, above, cover, true), blended, under);
    return move_toward(partly, blended, byte_product(under, cover));
}

void blend_row(Pixel *below, const Pixel *above, size_t count, Blend blend) {
    for (size_t i = 0; i < count; i++) {
        int cover = byte_product((int)pixel_alpha(above[i]), blend.opacity);
        if (cover == 0) {
            continue;
        }
        if (pixel_alpha(below[i]) == 0 || (cover == 255 && blend.mode == BLEND_NORMAL)) {
            below[i] = (above[i] & pixel_make(255, 255, 255, 0)) | (Pixel)cover << 24;
        } else {
            below[i] = blend_pixel(below[i], above[i], cover, blend);
        }
    }
}

Pixel blend_remove_backdrop(Pixel whole, Pixel backdrop, int alpha) {
    int shown = (int)pixel_alpha(backdrop) * (255 - alpha);
    int own = alpha * 255;
    Pixel result = (Pixel)alpha << 24;
    for (int i = 0; i < 3 && alpha; i++) {
        int color = (channel_of(whole, i) * (shown + own) - channel_of(backdrop, i) * shown + own / 2) / own;
        result |= (Pixel)min_int(max_int(color, 0), 255) << 8 * i;
    }
    return result;
}
