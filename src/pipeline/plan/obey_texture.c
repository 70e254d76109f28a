// Fits the options to the way that pages are stored.
#include "base/path.h"
#include "base/text.h"
#include "pipeline/plan/obey.h"

static inlay_status refuse(const Run *run, const char *what, const char *remedy) {
    return log_error(run->log, INLAY_USAGE, NOWHERE, "--texture %s cannot take %s; %s",
                     texture_names[run->settings->texture.kind], what, remedy);
}

static inlay_status check_combination(const Run *run, TextureSettings *texture) {
    if (texture->kind == TEXTURE_JPG && (texture->bleed || texture->premultiply)) {
        return refuse(run, "--bleed or --premultiply", "it has no alpha, so use --no-bleed --no-premultiply");
    }
    if (texture->pixel_format == PIXEL_FORMAT_BC1 && texture->bleed) {
        return refuse(run, "--bleed with bc1",
                      "its clear pixels are black, so use --pixel-format bc3, or drop --bleed");
    }
    if (texture->bleed && texture->premultiply) {
        return log_error(run->log, INLAY_USAGE, NOWHERE,
                         "--premultiply makes clear pixels black, which undoes --bleed; choose one");
    }
    if (!color_parse(texture->background, &texture->background_color)) {
        return log_error(run->log, INLAY_USAGE, NOWHERE, "background must be " COLOR_FORMS ", not \"%s\"",
                         texture->background);
    }
    return INLAY_OK;
}

// Lossy WebP and ASTC weigh all clear pixels alike, so black beyond the bled ones would seep into them.
static void settle_bleed(const Run *run, TextureSettings *texture) {
    if (options_was_set(run->options, "bleed")) {
        texture->bleeds_fully = true;
        return;
    }
    bool is_filtered = texture->filter != PAGE_FILTER_NEAREST || texture->mipmaps;
    texture->bleed = texture->shows_clear_color && is_filtered && !texture->premultiply &&
                     texture->pixel_format != PIXEL_FORMAT_BC1;
    texture->bleeds_fully = texture_is_astc(texture) || (texture->kind == TEXTURE_WEBP && texture->quality);
}

// Filtering the smallest level reaches one of its pixels past a sprite, and bleeding must fill that pixel.
static inlay_status make_room_for_cells(Run *run, Settings *settings) {
    const TextureSettings *texture = &settings->texture;
    int cell = texture_cell_side(texture);
    if (cell == 1) {
        return INLAY_OK;
    }
    if ((settings->pot && cell & (cell - 1)) || settings->size.w % cell || settings->size.h % cell ||
        min_int(settings->max_size.w, settings->max_size.h) < cell) {
        return log_error(
            run->log, INLAY_USAGE, NOWHERE,
            "these blocks and mip levels need pages whose sides are multiples of %d. Change --size, "
            "--max-size or --pot, or else --pixel-format or --mip-levels",
            cell);
    }
    if (texture->mipmaps) {
        settings->padding =
            max_int(settings->padding, texture_texel_side(texture) *
                                           (texture->bleed || plane_suffix(settings, PLANE_NORMAL) ? 2 : 1));
    }
    settings->border = round_up(settings->border, cell);
    for (int step = settings->align; settings->align % cell;) {
        settings->align += step;
    }
    return INLAY_OK;
}

// The output's extension is dropped, which would surprise someone who chose a texture by it.
static void warn_of_idle_extension(const Run *run) {
    const char *extension = path_extension(run->settings->output);
    for (int kind = TEXTURE_WEBP; texture_extensions[kind] && !options_was_set(run->options, "texture");
         kind++) {
        if (text_equal_any_case(extension, texture_extensions[kind])) {
            log_warning(run->log, NOWHERE,
                        "the output's extension chooses nothing, so the pages are PNG. Add --texture %s",
                        texture_names[kind]);
        }
    }
}

inlay_status obey_texture(Run *run) {
    Settings *settings = &run->options->settings;
    warn_of_idle_extension(run);
    settings->texture.mipmaps |=
        options_was_set(run->options, "mip-levels") && !options_was_set(run->options, "mipmaps");
    inlay_status status = obey_page_needs(run);
    status = status ? status : check_combination(run, &settings->texture);
    settle_bleed(run, &settings->texture);
    return status ? status : make_room_for_cells(run, settings);
}
