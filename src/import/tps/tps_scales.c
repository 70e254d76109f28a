// TexturePacker's scale and its scaling variants, as the option "scale".
#include "base/limits.h"
#include "base/text.h"
#include "import/project_text.h"
#include "import/tps/tps.h"
#include "model/settings.h"

#include <math.h>

typedef struct Scales {
    double items[LIMIT_SCALES];
    size_t count;
} Scales;

static double scale_in(const Tps *tps, const Json *holder) {
    return field(holder, "scale") ? as_number(tps->parsing, field(holder, "scale")) : 1;
}

double tps_variant_scale(const Tps *tps, const Json *variant) {
    return round(scale_in(tps, tps->sprites) * scale_in(tps, variant) * SCALE_ONE) / SCALE_ONE;
}

static bool add_scale(Scales *scales, double scale) {
    bool is_possible =
        scales->count < LIMIT_SCALES && scale * SCALE_ONE >= LEAST_SCALE && scale * SCALE_ONE <= MOST_SCALE;
    for (size_t i = 0; i < scales->count; i++) {
        is_possible &= scales->items[i] != scale;
    }
    if (is_possible) {
        scales->items[scales->count++] = scale;
    }
    return is_possible;
}

static void list_differences(const Tps *tps, const Json *variant, const char *name, const char *scale) {
    const char *filter = as_text(tps->parsing, field(variant, "spriteFilter"));
    const char *base = as_text(tps->parsing, field(tps->variant, "extension"));
    const char *ours =
        or_empty(tps->parsing, arena_printf(tps->parsing->arena, "%s@%sx", base ? base : "", scale));
    if (!text_equal(scale, "1") && !text_equal(name, ours)) {
        TPS_LEAVE_OUT(tps, "the name \"%s\" of the variant at scale %s. Its files are named with %s", name,
                      scale, ours);
    }
    if (filter && *filter) {
        TPS_LEAVE_OUT(tps, "the sprite filter of the variant \"%s\". It has all the sprites", name);
    }
    inlay_size most = as_size(tps->parsing, field(variant, "maxTextureSize"));
    if (most.w > 0 || most.h > 0) {
        TPS_LEAVE_OUT(tps, "the page limit of the variant \"%s\". All variants share one", name);
    }
}

static void add_variant(const Tps *tps, const Json *variant, Scales *scales) {
    double scale = tps_variant_scale(tps, variant);
    const char *name = as_text(tps->parsing, field(variant, "extension"));
    if (!add_scale(scales, scale)) {
        TPS_LEAVE_OUT(tps, "the variant \"%s\". There can be %d scales, all different, from 0.01 to 16",
                      name ? name : "", LIMIT_SCALES);
        return;
    }
    Buffer digits = {0};
    buffer_number(&digits, scale);
    list_differences(tps, variant, name ? name : "",
                     or_empty(tps->parsing, buffer_move_text(&digits, tps->parsing->arena)));
}

static void write_filter(const Tps *tps) {
    const char *mode = as_text(tps->parsing, field(tps->sprites, "scaleMode"));
    if (!mode || text_equal(mode, "Smooth")) {
        return;
    }
    buffer_text(tps->out, PROJECT_KEY("scale-filter") "\"nearest\"");
    if (!text_equal(mode, "Fast")) {
        TPS_LEAVE_OUT(tps, "scaleMode is %s. Each new pixel copies the nearest old one", mode);
    }
}

void tps_write_scales(const Tps *tps, bool has_polygons) {
    const Json *variants = field(tps->root, "autoSDSettings");
    Scales scales = {0};
    PARSING_EACH (tps->parsing, variant, variants) {
        add_variant(tps, variant, &scales);
    }
    if (child_count(variants) == 0) {
        add_variant(tps, NULL, &scales);
    }
    if (scales.count == 0 || (scales.count == 1 && scales.items[0] == 1)) {
        return;
    }
    write_numbers(tps->out, PROJECT_KEY("scale"), scales.items, scales.count);
    buffer_text(tps->out,
                PROJECT_KEY("hand-drawn") "false"); // to TexturePacker, icon@2x is a sprite of its own
    write_filter(tps);
    bool shares_layout = scales.count > 1 && says(field(tps->root, "forceIdenticalLayout"), "true");
    if (shares_layout && has_polygons) {
        TPS_LEAVE_OUT(tps, "forceIdenticalLayout. Polygons are laid out anew at each scale");
    } else if (shares_layout) {
        buffer_text(tps->out, PROJECT_KEY("share-layout") "true");
    }
}
