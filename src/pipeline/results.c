// Reading a build's results.
#include "base/hash.h"
#include "base/path.h"
#include "codec/decode.h"
#include "codec/texture/texture.h"
#include "pipeline/run/handle.h"
#include "project/options.h"

#include <stdio.h>

const char *inlay_stage_name(inlay_stage stage) {
    static const char *const names[STAGE_COUNT] = {"scan", "read", "layout", "encode", "commit"};
    return (size_t)stage < STAGE_COUNT ? names[stage] : NULL;
}

double inlay_build_seconds(const inlay_build *build, inlay_stage stage) {
    return (size_t)stage < STAGE_COUNT ? build->seconds[stage] : 0;
}

const inlay_build *inlay_build_variant(const inlay_build *build, size_t index) {
    for (; build && index > 0; index--) {
        build = next_variant(build);
    }
    return build;
}

double inlay_build_scale(const inlay_build *build) {
    return build->run.atlas.scale ? scale_factor(build->run.atlas.scale) : 1;
}

const char *inlay_build_companion(const inlay_build *build) {
    return plane_names[build->run.plane];
}

const inlay_summary *inlay_build_summary(const inlay_build *build) {
    return &build->run.summary;
}

const inlay_frame *inlay_build_frame(const inlay_build *build, size_t index) {
    return index < build->run.atlas.frame_count ? &build->run.atlas.frames[index] : NULL;
}

static inlay_texts texts_of(TextList list) {
    return (inlay_texts){list.items, list.count};
}

bool inlay_build_sprite_settings(const inlay_build *build, size_t index, inlay_sprite_settings *settings) {
    if (index >= build->run.atlas.frame_count) {
        return false;
    }
    const Source *source = build->run.sprites.items[index].source;
    const Source *file = source->whole && !source->whole->parts_stand_alone ? source->whole : source;
    const SpriteSettings *own = &source->traits->settings;
    const Selection *chosen = &file->traits->settings.selection;
    Inventory inventory = file->inventory ? *file->inventory : (Inventory){0};
    *settings = (inlay_sprite_settings){
        .trim = own->trim && build->run.consumers.allows_trim,
        .rotate = own->rotate,
        .extrude = own->extrude,
        .group = source->traits->group,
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
    if (!option || !build->run.settings) {
        return false;
    }
    Settings used = *build->run.settings;
    used.sprite.trim &= build->run.consumers.allows_trim;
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
    return index < build->run.atlas.animation_count ? &build->run.atlas.animations[index] : NULL;
}

const inlay_page *inlay_build_page(const inlay_build *build, size_t index) {
    return index < build->run.atlas.page_count ? &build->run.atlas.pages[index] : NULL;
}

const inlay_output *inlay_build_output(const inlay_build *build, size_t index) {
    return index < build->run.summary.output_count ? &build->run.outputs[index].info : NULL;
}

const char *inlay_build_input(const inlay_build *build, size_t index) {
    return index < build->trace.input_count ? build->trace.dependencies.items[index].path : NULL;
}

bool inlay_build_copy_page(const inlay_build *build, size_t index, uint8_t *rgba) {
    const inlay_page *page = inlay_build_page(build, index);
    if (!page || build->run.cache.is_recalled) {
        return false;
    }
    TileList tiles = build->run.page_tiles[index];
    image_compose((Image){(Pixel *)(void *)rgba, page->size.w, page->size.h}, tiles.items, tiles.count);
    return true;
}

static inlay_status decode_file(Bytes file, Image page, inlay_log *log) {
    Arena arena = {0};
    Decoder *decoder = decoder_create();
    Decoded decoded;
    inlay_status status =
        decoder ? decoder_read(decoder, file, "", TRIM_OFF, &arena, &decoded) : INLAY_NO_MEMORY;
    if (status == INLAY_OK) {
        image_paste(page, decoded.trimmed.image, 0, 0);
    } else {
        status = status == INLAY_NO_MEMORY ? log_no_memory(log)
                                           : log_error(log, status, NOWHERE, "%s", decoded.fault);
    }
    decoder_destroy(decoder);
    arena_free(&arena);
    return status;
}

inlay_status inlay_build_copy_texture(const inlay_build *build, size_t index, uint8_t *rgba, inlay_log *log) {
    const Run *run = &build->run;
    if (!run->outputs || run->cache.is_recalled || index >= run->atlas.page_count) {
        return log_error(log, INLAY_USAGE, NOWHERE, "there is no such page image; run the build first");
    }
    const TextureSettings *texture = &run->settings->texture;
    Image page = {(Pixel *)(void *)rgba, run->atlas.pages[index].size.w, run->atlas.pages[index].size.h};
    if (texture_is_png(texture)) {
        image_compose(page, run->stored_tiles[index].items, run->stored_tiles[index].count);
        return INLAY_OK;
    }
    Bytes file = run->outputs[index].parts[0];
    return texture_holds_blocks(texture) ? texture_read_blocks(texture, file, page, log)
                                         : decode_file(file, page, log);
}

uint64_t inlay_build_page_hash(const inlay_build *build, size_t index) {
    const inlay_page *page = inlay_build_page(build, index);
    if (!page || build->run.cache.is_recalled) {
        return 0;
    }
    const Settings *settings = build->run.settings;
    const TextureSettings *texture = &settings->texture;
    int64_t facts[] = {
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
    uint64_t hash = hash_bytes(facts, sizeof facts, 0);
    TileList tiles = build->run.page_tiles[index];
    for (const Tile *tile = tiles.items; tile < tiles.items + tiles.count; tile++) {
        hash += tile_key(tile, 0);
    }
    return hash;
}

bool inlay_build_copy_output(const inlay_build *build, size_t index, void *bytes) {
    if (!inlay_build_output(build, index)) {
        return false;
    }
    const Output *output = &build->run.outputs[index];
    uint8_t *out = bytes;
    for (size_t i = 0; i < output->part_count; out += output->parts[i++].size) {
        if (output->parts[i].size) {
            memcpy(out, output->parts[i].data, output->parts[i].size);
        }
    }
    return true;
}
