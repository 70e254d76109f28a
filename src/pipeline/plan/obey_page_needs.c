// Pages are stored in a way that every consumer draws right: by default, or else the run is refused.
#include "export/page_needs.h"
#include "pipeline/plan/obey.h"

/** Those that keep all levels of alpha, best first. */
static const PixelFormat usual_pixel_formats[] = {PIXEL_FORMAT_BC7, PIXEL_FORMAT_BC3, PIXEL_FORMAT_RGBA8};

static const inlay_format_info *first_not_loading(const FormatCaps *consumers, TextureKind kind,
                                                  PixelFormat pixel_format) {
    for (size_t i = 0; i < consumers->count; i++) {
        if (!needs_allow_texture(consumers->formats[i]->info.needs, kind, pixel_format)) {
            return &consumers->formats[i]->info;
        }
    }
    return NULL;
}

static const inlay_format_info *first_not_blending(const FormatCaps *consumers, TextureKind kind) {
    for (size_t i = 0; i < consumers->count; i++) {
        if (!needs_allow_premultiplied(consumers->formats[i]->info.needs, kind)) {
            return &consumers->formats[i]->info;
        }
    }
    return NULL;
}

// Auto if there is none.
static PixelFormat best_loaded_by_all(const FormatCaps *consumers, TextureKind kind) {
    for (size_t i = 0; i < COUNT_OF(usual_pixel_formats); i++) {
        if (!first_not_loading(consumers, kind, usual_pixel_formats[i])) {
            return usual_pixel_formats[i];
        }
    }
    return PIXEL_FORMAT_AUTO;
}

static bool kind_holds(TextureKind kind, PixelFormat pixel_format) {
    return kind == TEXTURE_KTX2 ||
           pixel_format <= (kind == TEXTURE_DDS ? PIXEL_FORMAT_BC7 : PIXEL_FORMAT_RGBA8);
}

static bool try_texture(const FormatCaps *consumers, TextureKind kind, PixelFormat pixel_format,
                        TextureSettings *texture) {
    texture->kind = (int)kind;
    texture->pixel_format = (int)pixel_format;
    return kind_holds(kind, pixel_format) && !(pixel_format == PIXEL_FORMAT_BC1 && texture->bleed) &&
           !first_not_loading(consumers, kind, pixel_format);
}

// Whoever asked for a GPU's format is offered the same in the other file, then one for the same GPUs, then
// any that saves video memory.
static bool find_loaded_texture(const FormatCaps *consumers, TextureSettings *texture) {
    PixelFormat asked = texture->pixel_format;
    PixelFormat formats[] = {asked, texture_is_astc(texture) ? PIXEL_FORMAT_ASTC_4X4 : asked,
                             PIXEL_FORMAT_BC7, PIXEL_FORMAT_BC3};
    bool is_for_gpu = texture_holds_blocks(texture) || asked > PIXEL_FORMAT_RGBA8;
    bool is_dds = texture->kind == TEXTURE_DDS;
    for (size_t i = 0; is_for_gpu && i < COUNT_OF(formats); i++) {
        if (try_texture(consumers, is_dds ? TEXTURE_DDS : TEXTURE_KTX2, formats[i], texture) ||
            try_texture(consumers, is_dds ? TEXTURE_KTX2 : TEXTURE_DDS, formats[i], texture)) {
            return true;
        }
    }
    for (int kind = 0; texture_names[kind]; kind++) {
        for (int format = kind_holds_blocks(kind); pixel_format_names[format]; format++) {
            if (try_texture(consumers, kind, format, texture)) {
                return true;
            }
        }
    }
    return false;
}

static const inlay_format_info *first_needing_pot(const FormatCaps *consumers,
                                                  const TextureSettings *texture) {
    for (size_t i = 0; i < consumers->count && texture->mipmaps; i++) {
        const inlay_page_needs *needs = consumers->formats[i]->info.needs;
        // On a GPU that lacks ASTC, Godot's decoder fails at a level of odd area.
        if (needs->pot_mipmaps ||
            (needs->whole_mip_chain && texture->pixel_format == PIXEL_FORMAT_ASTC_4X4)) {
            return &consumers->formats[i]->info;
        }
    }
    return NULL;
}

static bool is_power_of_two(int number) {
    return number > 0 && !(number & (number - 1));
}

// Pages that share a layout are as far apart in size as their scales.
static bool scales_allow_pot(const Settings *settings) {
    for (size_t i = 1; settings->share_layout && i < settings->scale.count; i++) {
        int first = scale_parse(settings->scale.items[0]);
        int other = scale_parse(settings->scale.items[i]);
        int least = min_int(first, other);
        int most = max_int(first, other);
        if (least > 0 && (most % least || !is_power_of_two(most / least))) {
            return false;
        }
    }
    return true;
}

static bool may_turn_on_pot(const Run *run) {
    return !run->settings->size.w && !options_was_set(run->options, "pot") &&
           is_power_of_two(run->settings->align) && scales_allow_pot(run->settings);
}

// An engine that makes the levels itself can do without powers of two on some targets, but stored ones must
// load. NULL if they do.
static const char *remedy_for_stored_levels(const Run *run, const TextureSettings *texture) {
    const Settings *settings = run->settings;
    if (!texture_holds_blocks(texture) || !first_needing_pot(&run->consumers, texture) ||
        may_turn_on_pot(run) || settings->pot ||
        (is_power_of_two(settings->size.w) && is_power_of_two(settings->size.h))) {
        return NULL;
    }
    if (!scales_allow_pot(settings)) {
        return "--no-share-layout";
    }
    return settings->size.w                   ? "a --size whose sides are powers of two"
           : is_power_of_two(settings->align) ? "--pot"
                                              : "--pot with an --align that is a power of two";
}

static void write_remedy(Buffer *out, const Run *run) {
    const TextureSettings *asked = &run->settings->texture;
    TextureSettings other = *asked;
    if (!find_loaded_texture(&run->consumers, &other)) {
        buffer_text(out, "these formats have no texture in common, so pack them in separate runs");
        return;
    }
    buffer_printf(out, "use --texture %s", texture_names[other.kind]);
    if (other.pixel_format || (asked->pixel_format && options_was_set(run->options, "pixel-format"))) {
        buffer_printf(out, " --pixel-format %s", pixel_format_names[other.pixel_format]);
    }
    if (asked->premultiply && first_not_blending(&run->consumers, other.kind)) {
        buffer_text(out, " --no-premultiply");
    }
    const char *sizing = remedy_for_stored_levels(run, &other);
    if (sizing) {
        buffer_printf(out, "%s%s", *sizing == '-' ? " " : ", and ", sizing);
    }
}

static inlay_status check_texture(const Run *run, const TextureSettings *texture) {
    const inlay_format_info *format =
        first_not_loading(&run->consumers, texture->kind, texture->pixel_format);
    const char *kind = texture_names[texture->kind];
    const char *pixels = pixel_format_names[texture->pixel_format];
    bool has_blocks = texture_holds_blocks(texture);
    Buffer text = {0};
    if (!kind_holds(texture->kind, texture->pixel_format)) {
        buffer_printf(&text, "--texture %s cannot take %s; ", kind,
                      texture_is_astc(texture) ? "ASTC" : pixels);
    } else if (format) {
        buffer_printf(&text, "%s cannot draw %s%s%s pages; ", format->name, has_blocks ? pixels : "",
                      has_blocks ? " " : "", kind);
    } else {
        return INLAY_OK;
    }
    write_remedy(&text, run);
    inlay_status status = text.failed ? log_no_memory(run->log)
                                      : log_error(run->log, INLAY_USAGE, NOWHERE, "%s", buffer_string(&text));
    buffer_free(&text);
    return status;
}

#define GLOW "lossy WebP spills colour onto clear pixels, which glow when premultiplied"

static inlay_status check_premultiplied(const Run *run, const TextureSettings *texture) {
    const inlay_format_info *format = first_not_blending(&run->consumers, texture->kind);
    if (format) {
        return log_error(run->log, INLAY_USAGE, NOWHERE,
                         "%s multiplies colour by alpha itself, so --premultiply would darken soft edges; "
                         "use --no-premultiply",
                         format->name);
    }
    if (texture->kind != TEXTURE_WEBP || !texture->quality) {
        return INLAY_OK;
    }
    // A format that takes any page may have a shader of the game's own, which can clear them.
    for (size_t i = 0; i < run->consumers.count; i++) {
        format = &run->consumers.formats[i]->info;
        if (format->needs->textures) {
            return log_error(run->log, INLAY_USAGE, NOWHERE, "in %s, " GLOW "; use --no-premultiply",
                             format->name);
        }
    }
    log_warning(run->log, NOWHERE, GLOW ". Use --bleed instead, or drop --quality");
    return INLAY_OK;
}

static inlay_status size_for_mipmaps(const Run *run, Settings *settings) {
    const inlay_format_info *format = first_needing_pot(&run->consumers, &settings->texture);
    const char *remedy = remedy_for_stored_levels(run, &settings->texture);
    if (format && remedy) {
        return log_error(run->log, INLAY_USAGE, NOWHERE,
                         "%s loads stored mip levels only if a page's sides are powers of two; use %s",
                         format->name, remedy);
    }
    settings->pot |= format && may_turn_on_pot(run);
    return INLAY_OK;
}

inlay_status obey_page_needs(Run *run) {
    Settings *settings = &run->options->settings;
    TextureSettings *texture = &settings->texture;
    if (texture_holds_blocks(texture) && !texture->pixel_format) {
        PixelFormat best = best_loaded_by_all(&run->consumers, texture->kind);
        texture->pixel_format = (int)(best ? best : usual_pixel_formats[0]);
    }
    inlay_status status = check_texture(run, texture);
    if (status != INLAY_OK) {
        return status;
    }
    if (texture->pixel_format == PIXEL_FORMAT_BC1 && !options_was_set(run->options, "premultiply") &&
        !options_was_set(run->options, "bleed")) {
        // Its clear pixels are black, which leaves no rim only if it is blended as premultiplied.
        texture->premultiply = !first_not_blending(&run->consumers, texture->kind);
    }
    bool records_filter = false;
    for (size_t i = 0; i < run->consumers.count; i++) {
        const inlay_page_needs *needs = run->consumers.formats[i]->info.needs;
        texture->shows_clear_color |= needs_show_clear_color(needs, texture->kind);
        texture->color_png |= needs->color_png;
        texture->unorm_ktx2 |= needs->unorm_ktx2;
        texture->whole_mip_chain |= needs->whole_mip_chain;
        records_filter |= needs->filter;
    }
    if (texture->filter && !records_filter && run->consumers.count) {
        log_warning(run->log, NOWHERE, "%s cannot record --filter, so set it in the engine",
                    run->consumers.formats[0]->info.name);
    }
    status = texture->premultiply ? check_premultiplied(run, texture) : INLAY_OK;
    return status ? status : size_for_mipmaps(run, settings);
}
