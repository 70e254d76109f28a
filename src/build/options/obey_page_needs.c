// Pages are stored in a way that every consumer draws right: by default, or else the run is refused.
#include "build/options/obey.h"
#include "export/page_needs.h"

/** Those that keep all levels of alpha, best first. */
static const PixelFormat usual_pixel_formats[] = {PIXEL_FORMAT_BC7, PIXEL_FORMAT_BC3, PIXEL_FORMAT_RGBA8};

static const inlay_format_info *first_not_loading(const Consumers *consumers, TextureKind kind,
                                                  PixelFormat pixel_format) {
    for (size_t i = 0; i < consumers->count; i++) {
        if (!needs_allow_texture(consumers->formats[i]->info.needs, kind, pixel_format)) {
            return &consumers->formats[i]->info;
        }
    }
    return NULL;
}

static const inlay_format_info *first_not_blending(const Consumers *consumers, TextureKind kind) {
    for (size_t i = 0; i < consumers->count; i++) {
        if (!needs_allow_premultiplied(consumers->formats[i]->info.needs, kind)) {
            return &consumers->formats[i]->info;
        }
    }
    return NULL;
}

// Auto if there is none.
static PixelFormat best_loaded_by_all(const Consumers *consumers, TextureKind kind, size_t choice_count) {
    for (size_t i = 0; i < choice_count; i++) {
        if (!first_not_loading(consumers, kind, usual_pixel_formats[i])) {
            return usual_pixel_formats[i];
        }
    }
    return PIXEL_FORMAT_AUTO;
}

// Whoever asked for a GPU's format wants to save video memory, so compressed ones are offered first.
static bool find_loaded_texture(const Consumers *consumers, TextureSettings *texture) {
    TextureKind kinds[] = {texture->kind, texture->kind == TEXTURE_DDS ? TEXTURE_KTX2 : TEXTURE_DDS};
    for (size_t i = 0; i < COUNT_OF(kinds) && texture_holds_blocks(texture); i++) {
        PixelFormat found = best_loaded_by_all(consumers, kinds[i], COUNT_OF(usual_pixel_formats) - 1);
        if (found) {
            *texture = (TextureSettings){.kind = (int)kinds[i], .pixel_format = (int)found};
            return true;
        }
    }
    for (int kind = 0; texture_names[kind]; kind++) {
        for (int format = kind_holds_blocks(kind); pixel_format_names[format]; format++) {
            *texture = (TextureSettings){.kind = kind, .pixel_format = format};
            if (!(kind == TEXTURE_DDS && texture_is_astc(texture)) &&
                !first_not_loading(consumers, kind, format)) {
                return true;
            }
        }
    }
    return false;
}

static inlay_status refuse_texture(const Run *run, const inlay_format_info *format) {
    const TextureSettings *asked = &run->settings->texture;
    TextureSettings other = *asked;
    bool has_blocks = texture_holds_blocks(asked);
    Buffer remedy = {0};
    if (find_loaded_texture(&run->consumers, &other)) {
        buffer_printf(&remedy, "use --texture %s", texture_names[other.kind]);
        if (other.pixel_format || (has_blocks && options_was_set(run->options, "pixel-format"))) {
            buffer_printf(&remedy, " --pixel-format %s", pixel_format_names[other.pixel_format]);
        }
        if (asked->premultiply && first_not_blending(&run->consumers, other.kind)) {
            buffer_text(&remedy, " --no-premultiply");
        }
    } else {
        buffer_text(&remedy, "these formats have no texture in common, so pack them in separate runs");
    }
    inlay_status status =
        remedy.failed ? log_no_memory(run->log)
                      : log_error(run->log, INLAY_USAGE, NOWHERE, "%s cannot draw %s%s%s pages; %s",
                                  format->name, has_blocks ? pixel_format_names[asked->pixel_format] : "",
                                  has_blocks ? " " : "", texture_names[asked->kind], buffer_string(&remedy));
    buffer_free(&remedy);
    return status;
}

static inlay_status check_texture(const Run *run, const TextureSettings *texture) {
    const inlay_format_info *format =
        first_not_loading(&run->consumers, texture->kind, texture->pixel_format);
    if (format) {
        return refuse_texture(run, format);
    }
    format = texture->premultiply ? first_not_blending(&run->consumers, texture->kind) : NULL;
    return format ? log_error(run->log, INLAY_USAGE, NOWHERE,
                              "%s multiplies colour by alpha itself, so --premultiply would darken soft "
                              "edges; use --no-premultiply",
                              format->name)
                  : INLAY_OK;
}

static bool is_power_of_two(int number) {
    return number > 0 && !(number & (number - 1));
}

// An engine that makes the levels itself can do without on some targets, but stored ones must load.
static inlay_status size_for_mipmaps(const Run *run, Settings *settings) {
    inlay_size size = settings->size;
    bool is_free = !size.w && !options_was_set(run->options, "pot") && is_power_of_two(settings->align);
    bool is_pot = settings->pot || (is_power_of_two(size.w) && is_power_of_two(size.h));
    for (size_t i = 0; i < run->consumers.count && settings->texture.mipmaps; i++) {
        const inlay_format_info *format = &run->consumers.formats[i]->info;
        // On a GPU that lacks ASTC, Godot's decoder fails at a level of odd area.
        bool needs_pot =
            format->needs->pot_mipmaps ||
            (format->needs->whole_mip_chain && settings->texture.pixel_format == PIXEL_FORMAT_ASTC_4X4);
        if (needs_pot && is_free) {
            settings->pot = true;
        } else if (needs_pot && !is_pot && texture_holds_blocks(&settings->texture)) {
            return log_error(run->log, INLAY_USAGE, NOWHERE,
                             "%s loads stored mip levels only if a page's sides are powers of two; use %s",
                             format->name,
                             size.w                             ? "such a --size"
                             : is_power_of_two(settings->align) ? "--pot"
                                                                : "such an --align");
        }
    }
    return INLAY_OK;
}

inlay_status obey_page_needs(Run *run) {
    Settings *settings = &run->options->settings;
    TextureSettings *texture = &settings->texture;
    if (texture_holds_blocks(texture) && !texture->pixel_format) {
        PixelFormat best = best_loaded_by_all(&run->consumers, texture->kind, COUNT_OF(usual_pixel_formats));
        texture->pixel_format = (int)(best ? best : usual_pixel_formats[0]);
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
    inlay_status status = check_texture(run, texture);
    return status ? status : size_for_mipmaps(run, settings);
}
