// Fits the options to what every chosen format can express, and to the way that pages are stored. A default
// that does not suit is changed quietly; what the user asked for gets a warning, or is refused.
#include "pipeline/plan/plan.h"

#include "base/path.h"
#include "base/text.h"
#include "export/page_needs.h"
#include "export/script/script_format.h"

#include <stdio.h>

/* Formats */

static bool is_chosen(const FormatCaps *caps, const char *name) {
    for (size_t i = 0; i < caps->count; i++) {
        const Format *format = caps->formats[i];
        if (format->script ? text_equal(format->script, name) : format == format_find(name)) {
            return true;
        }
    }
    return false;
}

static inlay_status choose_formats(TextList names, const Host *host, const Work *work, FormatCaps *caps) {
    caps->formats = ARENA_ARRAY(work->arena, const Format *, names.count);
    inlay_status status = caps->formats ? INLAY_OK : log_no_memory(work->log);
    for (size_t i = 0; i < names.count && status == INLAY_OK; i++) {
        if (!is_chosen(caps, names.items[i])) {
            const Format *format = format_find(names.items[i]);
            status =
                format ? INLAY_OK : script_format_load(host, work->arena, names.items[i], &format, work->log);
            caps->formats[caps->count++] = format;
        }
    }
    return status;
}

// Whether the user turned on a switch, for all sprites or by a rule.
static bool asked_for(const inlay_options *options, const char *name) {
    const Option *option = option_find(name);
    size_t offset = option_sprite_offset(option);
    bool asked = options_was_set(options, name) && *((const bool *)&options->settings.sprite + offset);
    for (size_t i = 0; i < options->lists.rule_count && !asked; i++) {
        const Rule *rule = rule_at(&options->lists, i);
        asked = bits_have(&rule->options_set, option_index(option)) &&
                *((const bool *)&rule->options.settings + offset);
    }
    return asked;
}

static inlay_rotation common_rotation(const FormatCaps *caps, inlay_log *log) {
    const inlay_format_info *first = NULL;
    for (size_t i = 0; i < caps->count; i++) {
        const inlay_format_info *format = &caps->formats[i]->info;
        if (caps->formats[i]->is_names_only) {
            continue;
        }
        first = first ? first : format;
        if (format->rotation == INLAY_UPRIGHT) {
            log_warning(log, NOWHERE, "%s cannot express rotation, so no sprite is rotated", format->name);
            return INLAY_UPRIGHT;
        }
        if (format->rotation != first->rotation) {
            log_warning(log, NOWHERE,
                        "%s and %s turn sprites in opposite directions, so no sprite is rotated. Pack them "
                        "in separate runs to rotate",
                        first->name, format->name);
            return INLAY_UPRIGHT;
        }
    }
    return first ? first->rotation : caps->formats[caps->count - 1]->info.rotation;
}

static void resolve_trim_and_pages(const inlay_options *options, FormatCaps *caps, inlay_log *log) {
    caps->allows_trim = true;
    for (size_t i = 0; i < caps->count; i++) {
        const Format *format = caps->formats[i];
        if (!format->info.trim && asked_for(options, "trim")) {
            log_warning(log, NOWHERE, "%s cannot express trimming, so no sprite is trimmed",
                        format->info.name);
        }
        caps->allows_trim &= format->info.trim;
        caps->numbers_tiles |= format->numbers_tiles;
        caps->keeps_blanks_whole |= format->keeps_blanks_whole;
        if (!format->info.pages && options_was_set(options, "max-pages") && options->settings.max_pages > 1) {
            log_warning(log, NOWHERE, "%s holds only one page, so --max-pages is 1", format->info.name);
        }
        caps->single_page = format->info.pages ? caps->single_page : format;
    }
}

bool asks_for_animations(const inlay_options *options) {
    const RuleLists *lists = &options->lists;
    bool asks = options->settings.fps > 0;
    for (size_t i = 0; i < lists->animation_count && !asks; i++) {
        asks = !animation_rule_at(lists, i)->removes;
    }
    return asks;
}

static void warn_of_lost_logic(const inlay_options *options, const FormatCaps *caps, inlay_log *log) {
    enum { PIVOTS, SLICES, BOXES, ANIMATIONS, OUTLINES, DATA, KIND_COUNT };
    static const char *const names[KIND_COUNT] = {"pivots",     "nine-slices",        "points and boxes",
                                                  "animations", "collision outlines", "a rule's data"};
    bool asked[KIND_COUNT] = {[PIVOTS] = options->settings.sprite.pivot.kind != PIVOT_UNSET,
                              [ANIMATIONS] = asks_for_animations(options),
                              [OUTLINES] = options->settings.sprite.outline > 0};
    for (size_t i = 0; i < options->lists.rule_count; i++) {
        const SpriteOptions *own = &rule_at(&options->lists, i)->options;
        asked[PIVOTS] |= own->settings.pivot.kind != PIVOT_UNSET;
        asked[SLICES] |= own->slice != NULL;
        asked[BOXES] |= own->points.count > 0 || own->boxes.count > 0;
        asked[OUTLINES] |= own->settings.outline > 0 || (own->outlines && own->outlines->outline_count > 0);
        asked[DATA] |= own->data.count > 0;
    }
    for (size_t i = 0; i < caps->count; i++) {
        const inlay_format_info *format = &caps->formats[i]->info;
        bool carried[KIND_COUNT] = {format->pivots,     format->slices,   format->points_and_boxes,
                                    format->animations, format->outlines, format->data};
        Buffer lost = {options->arena.allocator};
        for (size_t kind = 0; kind < KIND_COUNT; kind++) {
            if (asked[kind] && !carried[kind]) {
                buffer_printf(&lost, "%s%s", lost.size ? ", nor " : "", names[kind]);
            }
        }
        if (lost.size && !caps->formats[i]->is_names_only) {
            log_warning(log, NOWHERE, "%s cannot express %s, so its files leave them out", format->name,
                        buffer_string(&lost));
        }
        buffer_free(&lost);
    }
}

static inlay_status set_default(inlay_options *options, const char *name, const char *value, inlay_log *log) {
    return options_was_set(options, name) ? INLAY_OK : inlay_options_set(options, name, value, log);
}

static inlay_status apply_defaults(inlay_options *options, const FormatCaps *caps, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < caps->count; i++) {
        for (const OptionDefault *own = caps->formats[i]->defaults; own && own->name && !status; own++) {
            status = set_default(options, own->name, own->value, log);
        }
    }
    if (caps->single_page && status == INLAY_OK) {
        char largest[16];
        snprintf(largest, sizeof largest, "%d", LIMIT_PAGE_SIDE);
        options->settings.max_pages = 1;
        status = set_default(options, "max-size", largest, log);
    }
    return status;
}

// A format fixes the width only if no other option shapes the page.
static void resolve_width(Settings *settings, const FormatCaps *caps) {
    bool is_free = !settings->size.w && !settings->pot && !settings->square && settings->align == 1;
    for (size_t i = 0; i < caps->count && is_free; i++) {
        if (caps->formats[i]->fills_row_width) {
            settings->size.w = min_int(settings->row_width, settings->max_size.w);
        }
    }
}

static inlay_status validate_page_names(const Settings *settings, const FormatCaps *caps, inlay_log *log) {
    for (size_t i = 0; settings->hash_names && i < caps->count; i++) {
        if (caps->formats[i]->needs_fixed_names) {
            return log_error(log, INLAY_USAGE, NOWHERE,
                             "%s loses its references when a page is renamed; leave out --hash-names",
                             caps->formats[i]->info.name);
        }
    }
    return INLAY_OK;
}

/* Textures */

/** Those that keep all levels of alpha, best first. */
static const PixelFormat usual_pixel_formats[] = {PIXEL_FORMAT_BC7, PIXEL_FORMAT_BC3, PIXEL_FORMAT_RGBA8};

static const inlay_format_info *first_not_loading(const FormatCaps *caps, TextureKind kind,
                                                  PixelFormat pixel_format) {
    for (size_t i = 0; i < caps->count; i++) {
        if (!needs_allow_texture(caps->formats[i]->info.needs, kind, pixel_format)) {
            return &caps->formats[i]->info;
        }
    }
    return NULL;
}

static const inlay_format_info *first_not_blending(const FormatCaps *caps, TextureKind kind) {
    for (size_t i = 0; i < caps->count; i++) {
        if (!needs_allow_premultiplied(caps->formats[i]->info.needs, kind)) {
            return &caps->formats[i]->info;
        }
    }
    return NULL;
}

// The best of all if there is none.
static PixelFormat best_loaded_by_all(const FormatCaps *caps, TextureKind kind) {
    for (size_t i = 0; i < COUNT_OF(usual_pixel_formats); i++) {
        if (!first_not_loading(caps, kind, usual_pixel_formats[i])) {
            return usual_pixel_formats[i];
        }
    }
    return usual_pixel_formats[0];
}

static bool kind_holds(TextureKind kind, PixelFormat pixel_format) {
    return kind == TEXTURE_KTX2 ||
           pixel_format <= (kind == TEXTURE_DDS ? PIXEL_FORMAT_BC7 : PIXEL_FORMAT_RGBA8);
}

static bool try_texture(const FormatCaps *caps, TextureKind kind, PixelFormat pixel_format,
                        TextureSettings *texture) {
    texture->kind = (int)kind;
    texture->pixel_format = (int)pixel_format;
    return kind_holds(kind, pixel_format) && !(pixel_format == PIXEL_FORMAT_BC1 && texture->bleed) &&
           !first_not_loading(caps, kind, pixel_format);
}

// Whoever asked for a GPU's format is offered the same in the other file, then one for the same GPUs, then
// any that saves video memory.
static bool find_loaded_texture(const FormatCaps *caps, TextureSettings *texture) {
    PixelFormat asked = texture->pixel_format;
    PixelFormat formats[] = {asked, texture_is_astc(texture) ? PIXEL_FORMAT_ASTC_4X4 : asked,
                             PIXEL_FORMAT_BC7, PIXEL_FORMAT_BC3};
    bool is_for_gpu = texture_holds_blocks(texture) || asked > PIXEL_FORMAT_RGBA8;
    bool is_dds = texture->kind == TEXTURE_DDS;
    for (size_t i = 0; is_for_gpu && i < COUNT_OF(formats); i++) {
        if (try_texture(caps, is_dds ? TEXTURE_DDS : TEXTURE_KTX2, formats[i], texture) ||
            try_texture(caps, is_dds ? TEXTURE_KTX2 : TEXTURE_DDS, formats[i], texture)) {
            return true;
        }
    }
    for (int kind = 0; texture_names[kind]; kind++) {
        for (int format = kind_holds_blocks(kind); pixel_format_names[format]; format++) {
            if (try_texture(caps, kind, format, texture)) {
                return true;
            }
        }
    }
    return false;
}

static const inlay_format_info *first_needing_pot(const FormatCaps *caps, const TextureSettings *texture) {
    for (size_t i = 0; i < caps->count && texture->mipmaps; i++) {
        const inlay_page_needs *needs = caps->formats[i]->info.needs;
        // On a GPU that lacks ASTC, Godot's decoder fails at a level of odd area.
        if (needs->pot_mipmaps ||
            (needs->whole_mip_chain && texture->pixel_format == PIXEL_FORMAT_ASTC_4X4)) {
            return &caps->formats[i]->info;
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

static bool may_turn_on_pot(const inlay_options *options) {
    return !options->settings.size.w && !options_was_set(options, "pot") &&
           is_power_of_two(options->settings.align) && scales_allow_pot(&options->settings);
}

// An engine that makes the levels itself can do without powers of two on some targets, but stored ones must
// load. NULL if they do.
static const char *remedy_for_stored_levels(const inlay_options *options, const FormatCaps *caps,
                                            const TextureSettings *texture) {
    const Settings *settings = &options->settings;
    if (!texture_holds_blocks(texture) || !first_needing_pot(caps, texture) || may_turn_on_pot(options) ||
        settings->pot || (is_power_of_two(settings->size.w) && is_power_of_two(settings->size.h))) {
        return NULL;
    }
    if (!scales_allow_pot(settings)) {
        return "--no-share-layout";
    }
    return settings->size.w                   ? "a --size whose sides are powers of two"
           : is_power_of_two(settings->align) ? "--pot"
                                              : "--pot with an --align that is a power of two";
}

static void write_remedy(Buffer *out, const inlay_options *options, const FormatCaps *caps) {
    const TextureSettings *asked = &options->settings.texture;
    TextureSettings other = *asked;
    if (!find_loaded_texture(caps, &other)) {
        buffer_text(out, "these formats have no texture in common, so pack them in separate runs");
        return;
    }
    buffer_printf(out, "use --texture %s", texture_names[other.kind]);
    if (other.pixel_format || (asked->pixel_format && options_was_set(options, "pixel-format"))) {
        buffer_printf(out, " --pixel-format %s", pixel_format_names[other.pixel_format]);
    }
    if (asked->premultiply && first_not_blending(caps, other.kind)) {
        buffer_text(out, " --no-premultiply");
    }
    const char *sizing = remedy_for_stored_levels(options, caps, &other);
    if (sizing) {
        buffer_printf(out, "%s%s", *sizing == '-' ? " " : ", and ", sizing);
    }
}

static inlay_status validate_texture(const inlay_options *options, const FormatCaps *caps, inlay_log *log) {
    const TextureSettings *texture = &options->settings.texture;
    const inlay_format_info *format = first_not_loading(caps, texture->kind, texture->pixel_format);
    const char *kind = texture_names[texture->kind];
    const char *pixels = pixel_format_names[texture->pixel_format];
    bool has_blocks = texture_holds_blocks(texture);
    Buffer text = {options->arena.allocator};
    if (!kind_holds(texture->kind, texture->pixel_format)) {
        buffer_printf(&text, "--texture %s cannot take %s; ", kind,
                      texture_is_astc(texture) ? "ASTC" : pixels);
    } else if (format) {
        buffer_printf(&text, "%s cannot draw %s%s%s pages; ", format->name, has_blocks ? pixels : "",
                      has_blocks ? " " : "", kind);
    } else {
        return INLAY_OK;
    }
    write_remedy(&text, options, caps);
    inlay_status status =
        text.failed ? log_no_memory(log) : log_error(log, INLAY_USAGE, NOWHERE, "%s", buffer_string(&text));
    buffer_free(&text);
    return status;
}

#define GLOW "lossy WebP spills colour onto clear pixels, which glow when premultiplied"

static inlay_status validate_premultiplied(const TextureSettings *texture, const FormatCaps *caps,
                                           inlay_log *log) {
    const inlay_format_info *format = first_not_blending(caps, texture->kind);
    if (format) {
        return log_error(log, INLAY_USAGE, NOWHERE,
                         "%s multiplies colour by alpha itself, so --premultiply would darken soft edges; "
                         "use --no-premultiply",
                         format->name);
    }
    if (texture->kind != TEXTURE_WEBP || !texture->quality) {
        return INLAY_OK;
    }
    // A format that takes any page may have a shader of the game's own, which can clear them.
    for (size_t i = 0; i < caps->count; i++) {
        format = &caps->formats[i]->info;
        if (format->needs->textures) {
            return log_error(log, INLAY_USAGE, NOWHERE, "in %s, " GLOW "; use --no-premultiply",
                             format->name);
        }
    }
    log_warning(log, NOWHERE, GLOW ". Use --bleed instead, or drop --quality");
    return INLAY_OK;
}

static inlay_status size_for_mipmaps(inlay_options *options, const FormatCaps *caps, inlay_log *log) {
    Settings *settings = &options->settings;
    const inlay_format_info *format = first_needing_pot(caps, &settings->texture);
    const char *remedy = remedy_for_stored_levels(options, caps, &settings->texture);
    if (format && remedy) {
        return log_error(log, INLAY_USAGE, NOWHERE,
                         "%s loads stored mip levels only if a page's sides are powers of two; use %s",
                         format->name, remedy);
    }
    settings->pot |= format && may_turn_on_pot(options);
    return INLAY_OK;
}

// Makes the defaults such that every engine draws the pages right, and refuses choices that one would not.
static inlay_status apply_page_needs(inlay_options *options, const FormatCaps *caps, inlay_log *log) {
    TextureSettings *texture = &options->settings.texture;
    if (texture_holds_blocks(texture) && !texture->pixel_format) {
        texture->pixel_format = (int)best_loaded_by_all(caps, texture->kind);
    }
    inlay_status status = validate_texture(options, caps, log);
    if (status != INLAY_OK) {
        return status;
    }
    if (texture->pixel_format == PIXEL_FORMAT_BC1 && !options_was_set(options, "premultiply") &&
        !options_was_set(options, "bleed")) {
        // Its clear pixels are black, which leaves no rim only if it is blended as premultiplied.
        texture->premultiply = !first_not_blending(caps, texture->kind);
    }
    bool records_filter = false;
    for (size_t i = 0; i < caps->count; i++) {
        const inlay_page_needs *needs = caps->formats[i]->info.needs;
        texture->shows_clear_color |= needs_show_clear_color(needs, texture->kind);
        texture->color_png |= needs->color_png;
        texture->unorm_ktx2 |= needs->unorm_ktx2;
        texture->whole_mip_chain |= needs->whole_mip_chain;
        records_filter |= needs->filter;
    }
    if (texture->filter && !records_filter && caps->count) {
        log_warning(log, NOWHERE, "%s cannot record --filter, so set it in the engine",
                    caps->formats[0]->info.name);
    }
    status = texture->premultiply ? validate_premultiplied(texture, caps, log) : INLAY_OK;
    return status ? status : size_for_mipmaps(options, caps, log);
}

static inlay_status refuse(const TextureSettings *texture, const char *what, const char *remedy,
                           inlay_log *log) {
    return log_error(log, INLAY_USAGE, NOWHERE, "--texture %s cannot take %s; %s",
                     texture_names[texture->kind], what, remedy);
}

static inlay_status resolve_alpha(TextureSettings *texture, inlay_log *log) {
    if (texture->kind == TEXTURE_JPG && (texture->bleed || texture->premultiply)) {
        return refuse(texture, "--bleed or --premultiply",
                      "it has no alpha, so use --no-bleed --no-premultiply", log);
    }
    if (texture->pixel_format == PIXEL_FORMAT_BC1 && texture->bleed) {
        return refuse(texture, "--bleed with bc1",
                      "its clear pixels are black, so use --pixel-format bc3, or drop --bleed", log);
    }
    if (texture->bleed && texture->premultiply) {
        return log_error(log, INLAY_USAGE, NOWHERE,
                         "--premultiply makes clear pixels black, which undoes --bleed; choose one");
    }
    if (!color_parse(texture->background, &texture->background_color)) {
        return log_error(log, INLAY_USAGE, NOWHERE, "background must be " COLOR_FORMS ", not \"%s\"",
                         texture->background);
    }
    return INLAY_OK;
}

// Lossy WebP and ASTC weigh all clear pixels alike, so black beyond the bled ones would seep into them.
static void resolve_bleed(const inlay_options *options, TextureSettings *texture) {
    if (options_was_set(options, "bleed")) {
        texture->bleeds_fully = true;
        return;
    }
    bool is_filtered = texture->filter != PAGE_FILTER_NEAREST || texture->mipmaps;
    texture->bleed = texture->shows_clear_color && is_filtered && !texture->premultiply &&
                     texture->pixel_format != PIXEL_FORMAT_BC1;
    texture->bleeds_fully = texture_is_astc(texture) || (texture->kind == TEXTURE_WEBP && texture->quality);
}

// Filtering the smallest level reaches one of its pixels past a sprite, and bleeding must fill that pixel.
static inlay_status make_room_for_cells(Settings *settings, inlay_log *log) {
    const TextureSettings *texture = &settings->texture;
    int cell = texture_cell_side(texture);
    if (cell == 1) {
        return INLAY_OK;
    }
    if ((settings->pot && cell & (cell - 1)) || settings->size.w % cell || settings->size.h % cell ||
        min_int(settings->max_size.w, settings->max_size.h) < cell) {
        return log_error(
            log, INLAY_USAGE, NOWHERE,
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
static void warn_of_ignored_extension(const inlay_options *options, inlay_log *log) {
    const char *extension = path_extension(options->settings.output);
    for (int kind = TEXTURE_WEBP; texture_extensions[kind] && !options_was_set(options, "texture"); kind++) {
        if (text_equal_any_case(extension, texture_extensions[kind])) {
            log_warning(log, NOWHERE,
                        "the output's extension chooses nothing, so the pages are PNG. Add --texture %s",
                        texture_names[kind]);
        }
    }
}

/* Shapes */

static bool can_express(const Format *format, ShapeKind shape) {
    return format->is_names_only || (shape == SHAPE_DICE ? format->info.dice : format->info.polygons);
}

static inlay_status refuse_format(const Format *format, ShapeKind shape, const char *name, inlay_log *log) {
    if (format->script) {
        return log_error(
            log, INLAY_USAGE, IN_FILE(format->script),
            "this exporter does not take the meshes of --shape %s. Use --shape rect, or have it write "
            "frame.mesh and declare polygons = true or dice = true",
            name);
    }
    Buffer able = {log_allocator(log)};
    for (size_t i = 0; format_at(i); i++) {
        if (can_express(format_at(i), shape) && !format_at(i)->is_names_only) {
            buffer_printf(&able, "%s%s", able.size ? ", " : "", format_at(i)->info.name);
        }
    }
    log_add(log, INLAY_ERROR, INLAY_USAGE, NOWHERE,
            "%s cannot express the meshes of --shape %s. Use --shape rect, or one of these formats: %s",
            format->info.name, name, buffer_string(&able));
    buffer_free(&able);
    return INLAY_USAGE;
}

static inlay_status check_shape(const Settings *settings, const FormatCaps *caps, inlay_log *log) {
    if (settings->shape == SHAPE_RECT) {
        return INLAY_OK;
    }
    const char *name = settings->shape == SHAPE_DICE ? "dice" : "polygon";
    for (size_t i = 0; i < caps->count; i++) {
        if (!can_express(caps->formats[i], settings->shape)) {
            return refuse_format(caps->formats[i], settings->shape, name, log);
        }
    }
    if (settings->layout == LAYOUT_GRID) {
        return log_error(
            log, INLAY_USAGE, NOWHERE,
            "--layout grid gives each sprite an equal cell, so it cannot go with --shape %s; drop "
            "one of them",
            name);
    }
    return INLAY_OK;
}

/* The steps in order */

inlay_status apply_format_limits(inlay_options *options, const Host *host, const Work *work,
                                 FormatCaps *caps) {
    Settings *settings = &options->settings;
    inlay_log *log = work->log;
    inlay_status status = choose_formats(settings->format, host, work, caps);
    status = status ? status : validate_page_names(settings, caps, log);
    if (status != INLAY_OK) {
        return status;
    }
    caps->rotation = asked_for(options, "rotate") ? common_rotation(caps, log) : INLAY_UPRIGHT;
    resolve_trim_and_pages(options, caps, log);
    warn_of_lost_logic(options, caps, log);
    if ((status = apply_defaults(options, caps, log)) != INLAY_OK) {
        return status;
    }
    resolve_width(settings, caps);

    warn_of_ignored_extension(options, log);
    settings->texture.mipmaps |=
        options_was_set(options, "mip-levels") && !options_was_set(options, "mipmaps");
    status = apply_page_needs(options, caps, log);
    status = status ? status : resolve_alpha(&settings->texture, log);
    resolve_bleed(options, &settings->texture);
    status = status ? status : make_room_for_cells(settings, log);
    return status ? status : check_shape(settings, caps, log);
}
