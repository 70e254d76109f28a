// The functions of inlay.h that read a build's results.
#include "base/hash.h"
#include "base/path.h"
#include "codec/decode.h"
#include "pipeline/build.h"
#include "project/options.h"

#include <stdio.h>

const char *inlay_stage_name(inlay_stage stage) {
    static const char *const names[STAGE_COUNT] = {"scan", "read", "layout", "encode", "commit"};
    return (size_t)stage < STAGE_COUNT ? names[stage] : NULL;
}

double inlay_build_seconds(const inlay_build *build, inlay_stage stage) {
    return (size_t)stage < STAGE_COUNT ? build->seconds[stage] : 0;
}

double inlay_build_scale(const inlay_build *build) {
    const View *view = build_view(build)->view;
    return view ? scale_factor(view->scale) : 1;
}

const char *inlay_build_companion(const inlay_build *build) {
    const View *view = build_view(build)->view;
    return view ? plane_names[view->plane] : NULL;
}

const inlay_summary *inlay_build_summary(const inlay_build *build) {
    return &build->summary;
}

const inlay_frame *inlay_build_frame(const inlay_build *build, size_t index) {
    const Atlas *atlas = &build_view(build)->atlas;
    return index < atlas->frame_count ? &atlas->frames[index] : NULL;
}

static inlay_texts texts_of(TextList list) {
    return (inlay_texts){list.items, list.count};
}

bool inlay_build_sprite_settings(const inlay_build *build, size_t index, inlay_sprite_settings *settings) {
    const ViewResult *result = build_view(build);
    if (index >= result->atlas.frame_count) {
        return false;
    }
    const Source *source = result->sprites.items[index].source;
    const Source *file = source->whole && !source->whole->parts_stand_alone ? source->whole : source;
    const SpriteSettings *own = &source->options->settings;
    const Selection *chosen = &file->options->settings.selection;
    Inventory inventory = file->inventory ? *file->inventory : (Inventory){0};
    *settings = (inlay_sprite_settings){
        .trim = own->trim && result->view->caps.allows_trim,
        .rotate = own->rotate,
        .extrude = own->extrude,
        .group = source->options->group,
        .file_name = file->name.text,
        .has_layers = file->path && codec_is_for_working_files(path_extension(file->path)),
        .hidden_layers = chosen->hidden_layers,
        .layers = texts_of(chosen->layers),
        .exclude_layers = texts_of(chosen->exclude_layers),
        .split_layers = texts_of(chosen->split_layers),
        .tags = texts_of(chosen->tags),
        .exclude_tags = texts_of(chosen->exclude_tags),
        .split_tags = texts_of(chosen->split_tags),
        .split_slices = texts_of(chosen->split_slices),
        .layers_in_file = texts_of(inventory.names[NAMES_OF_LAYERS]),
        .tags_in_file = texts_of(inventory.names[NAMES_OF_TAGS]),
        .slices_in_file = texts_of(inventory.names[NAMES_OF_SLICES]),
    };
    return true;
}

bool inlay_build_adjusted_option(const inlay_build *build, const inlay_options *options, const char *name,
                                 char *value, size_t capacity) {
    const Option *option = option_find(name);
    const ViewResult *result = build_view(build);
    if (!option || !result->view) {
        return false;
    }
    Settings used = *(result->atlas.settings ? result->atlas.settings : result->view->settings);
    used.sprite.trim &= result->view->caps.allows_trim;
    const void *field = (const char *)&used + option->offset;
    if (memcmp(field, (const char *)&options->settings + option->offset, option->size) == 0) {
        return false;
    }
    const inlay_size *size = field;
    switch (option->info.type) {
    case INLAY_OPTION_SWITCH:
        return snprintf(value, capacity, "%s", *(const bool *)field ? "true" : "false") > 0;
    case INLAY_OPTION_INTEGER:
        return snprintf(value, capacity, "%d", *(const int *)field) > 0;
    case INLAY_OPTION_CHOICE:
        return snprintf(value, capacity, "%s", option->info.choices[*(const int *)field]) > 0;
    case INLAY_OPTION_SIZE: // a format may fix the width alone, which no text says
        return size->h > 0 && snprintf(value, capacity, "%dx%d", size->w, size->h) > 0;
    default:
        return false;
    }
}

const inlay_animation *inlay_build_animation(const inlay_build *build, size_t index) {
    const Atlas *atlas = &build_view(build)->atlas;
    return index < atlas->animation_count ? &atlas->animations[index] : NULL;
}

const inlay_page *inlay_build_page(const inlay_build *build, size_t index) {
    const Atlas *atlas = &build_view(build)->atlas;
    return index < atlas->page_count ? &atlas->pages[index] : NULL;
}

const inlay_output *inlay_build_output(const inlay_build *build, size_t index) {
    const Outputs *outputs = &build_view(build)->outputs;
    return index < outputs->count ? &outputs->items[index].info : NULL;
}

const char *inlay_build_input(const inlay_build *build, size_t index) {
    return index < build->recorder.input_count ? build->recorder.dependencies.items[index].path : NULL;
}

bool inlay_build_copy_page(const inlay_build *build, size_t index, uint8_t *rgba) {
    const inlay_page *page = inlay_build_page(build, index);
    const TileList *tiles = build_view(build)->tiles;
    if (page && tiles) {
        image_compose((Image){(Pixel *)(void *)rgba, page->size.w, page->size.h}, tiles[index].items,
                      tiles[index].count);
    }
    return page && tiles;
}

inlay_status inlay_build_copy_texture(const inlay_build *build, size_t index, uint8_t *rgba, inlay_log *log) {
    const ViewResult *result = build_view(build);
    if (index >= result->pages.count) {
        return log_error(log, INLAY_USAGE, NOWHERE, "there is no such page image; run the build first");
    }
    return decode_page(result->view, &result->pages.items[index], result->outputs.items[index].parts[0],
                       (Pixel *)(void *)rgba, build->host->allocator, log);
}

uint64_t inlay_build_page_hash(const inlay_build *build, size_t index) {
    const inlay_page *page = inlay_build_page(build, index);
    const ViewResult *result = build_view(build);
    if (!page || !result->tiles) {
        return 0;
    }
    const Settings *settings = result->view->settings;
    const TextureSettings *texture = &settings->texture;
    int64_t inputs[] = {
        page->size.w,
        page->size.h,
        texture->kind,
        texture->pixel_format,
        texture->quality,
        texture->background_color,
        texture->dither,
        texture->premultiply,
        texture_level_count(texture),
        texture->bleed ? settings->padding : -1,
        texture->bleeds_fully,
        texture->kind == TEXTURE_PNG ? 0 : settings->effort,
    };
    uint64_t hash = hash_bytes(inputs, sizeof inputs, 0);
    TileList tiles = result->tiles[index];
    for (const Tile *tile = tiles.items; tile < tiles.items + tiles.count; tile++) {
        hash += tile_key(tile, 0);
    }
    return hash;
}

bool inlay_build_copy_output(const inlay_build *build, size_t index, void *bytes) {
    const Outputs *outputs = &build_view(build)->outputs;
    if (index < outputs->count) {
        output_copy(&outputs->items[index], bytes);
    }
    return index < outputs->count;
}
