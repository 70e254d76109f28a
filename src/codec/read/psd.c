// Photoshop: the merged picture that the file stores, or the layers that were asked for.
#include "codec/read/psd.h"

#include "codec/read/color_space.h"

#include <stdlib.h>

static inlay_status read_header(Reader *reader, Cursor *rest, PsdFile *file) {
    static const int color_counts[] = {
        [PSD_BITMAP] = 1, [PSD_GREY] = 1, [PSD_INDEXED] = 1, [PSD_RGB] = 3, [PSD_CMYK] = 4};
    cursor_bytes(rest, 4);
    int version = cursor_u16(rest);
    cursor_bytes(rest, 6);
    file->channel_count = cursor_u16(rest);
    uint32_t h = cursor_u32(rest);
    uint32_t w = cursor_u32(rest);
    file->depth = cursor_u16(rest);
    int mode = cursor_u16(rest);
    if (rest->ran_out) {
        return reader_cut_short(reader);
    }
    if (mode > PSD_CMYK || file->depth == 32) {
        return reader_unread(reader,
                             mode > PSD_CMYK ? "Lab, duotone or multichannel colour" : "32 bits a channel");
    }
    file->is_big = version == 2;
    file->mode = (PsdMode)mode;
    file->color_count = color_counts[mode];
    bool is_depth_known = mode == PSD_BITMAP ? file->depth == 1 : file->depth == 8 || file->depth == 16;
    if (version < 1 || version > 2 || !is_depth_known || file->channel_count < file->color_count) {
        return reader_damaged(reader, "its version, depth or number of channels is invalid");
    }
    inlay_status status = reader_set_size(reader, w, h);
    file->size = reader->size;
    return status;
}

static void read_palette(Bytes planes, PsdFile *file) {
    const uint8_t *greens = planes.data + planes.size / 3;
    for (size_t i = 0; i < min_size(planes.size / 3, PALETTE_SIZE); i++) {
        file->palette[i] = pixel_make(planes.data[i], greens[i], greens[planes.size / 3 + i], 255);
    }
}

// The name of the program that wrote the file comes second, in UTF-16. Text has had a gamma since CS6.
static void read_version(Cursor content, PsdFile *file) {
    file->vouches_for_merged = cursor_u8(&content);
    file->lacks_merged = !file->vouches_for_merged;
    cursor_bytes(&content, 2 * (uint64_t)cursor_u32(&content));
    Bytes name = cursor_bytes(&content, 2 * (uint64_t)cursor_u32(&content));
    size_t edition = 2 * strlen("Adobe Photoshop ");
    file->predates_text_gamma = BYTES_MATCH(name, edition, "\0C\0S") && !BYTES_MATCH(name, edition + 5, "6");
}

static inlay_status read_resources(Reader *reader, Cursor resources, PsdFile *file) {
    Bytes profile = {0};
    enum {
        ALPHA_NAMES = 1006,
        WIDE_ALPHA_NAMES = 1045,
        ICC_PROFILE = 1039,
        CLEAR_INDEX = 1047,
        ALPHA_IDS = 1053,
        VERSION_INFO = 1057
    };
    while (resources.rest.size > 0) {
        cursor_bytes(&resources, 4);
        int id = cursor_u16(&resources);
        cursor_bytes(&resources, (size_t)cursor_u8(&resources) | 1); // its name, padded
        uint32_t size = cursor_u32(&resources);
        Cursor content = cursor_section(&resources, size);
        cursor_bytes(&resources, size % 2);
        if (id == CLEAR_INDEX && size == 2) {
            file->palette[cursor_u16(&content) % PALETTE_SIZE] = 0;
        } else if (id == ALPHA_NAMES || id == WIDE_ALPHA_NAMES) {
            file->names_channels |= size > 0;
        } else if (id == ICC_PROFILE) {
            profile = content.rest;
        } else if (id == ALPHA_IDS) {
            file->has_saved_selection = cursor_u32(&content) != 0;
        } else if (id == VERSION_INFO && cursor_u32(&content)) {
            read_version(content, file);
        }
    }
    inlay_status status =
        color_space_from_icc(reader, profile, file->mode == PSD_INDEXED ? 3 : file->color_count);
    file->inks = reader->inks;
    return status;
}

static inlay_status find_layers(Reader *reader, Cursor section, PsdFile *file) {
    if (section.rest.size == 0) {
        return INLAY_OK;
    }
    file->layer_info = cursor_section(&section, psd_length(file, &section));
    cursor_bytes(&section, cursor_u32(&section));
    Bytes key;
    for (Cursor content; psd_next_block(file, &section, &key, &content);) {
        file->layer_info = psd_key_is(key, "Lr16 Layr") ? content : file->layer_info;
        file->declares_alpha |= psd_key_is(key, "Mtrn Mt16");
    }
    Cursor start = file->layer_info;
    int count = cursor_s16(&start);
    file->declares_alpha |= count < 0;
    file->has_saved_selection |= count > 0 && file->names_channels; // some writers never negate the count
    return file->layer_info.ran_out ? reader_damaged(reader, "its layers run past their section") : INLAY_OK;
}

static inlay_status read_sections(Reader *reader, PsdFile *file) {
    Cursor rest = {reader->file, .is_big_endian = true};
    inlay_status status = read_header(reader, &rest, file);
    if (status) {
        return status;
    }
    read_palette(cursor_bytes(&rest, cursor_u32(&rest)), file);
    status = read_resources(reader, cursor_section(&rest, cursor_u32(&rest)), file);
    if (status) {
        return status;
    }
    Cursor layers = cursor_section(&rest, psd_length(file, &rest));
    file->merged = rest;
    return rest.ran_out ? reader_cut_short(reader) : find_layers(reader, layers, file);
}

static inlay_status check_views(Reader *reader, const PsdFile *file) {
    uint64_t pixels = 0;
    for (int view = 0; view < file->stack.view_count; view++) {
        Scene scene = psd_scene(file, view);
        pixels += scene_cost(&scene);
    }
    return reader_check_frames(reader, (size_t)file->stack.view_count, pixels);
}

static bool loses_clipped_layers(const Stack *stack) {
    for (const Layer *layer = stack->layers; layer < stack->layers + stack->count; layer++) {
        for (int at = layer->view == NO_VIEW ? NO_LAYER : layer->parent; at != NO_LAYER;
             at = stack->layers[at].parent) {
            if (stack->layers[at].is_clipping_base && stack->layers[at].view != layer->view) {
                return true;
            }
        }
    }
    return false;
}

// With colours weighted by alpha. Rounding stays below this limit.
static bool look_alike(Image a, Image b) {
    enum { MOST_DIFFERENCE = 8 };
    for (size_t i = 0; i < image_area(a); i++) {
        for (int shift = 0; shift < 32 && a.pixels[i] != b.pixels[i]; shift += 8) {
            int seen[2];
            for (int side = 0; side < 2; side++) {
                Pixel pixel = (side ? b : a).pixels[i];
                seen[side] =
                    byte_product((int)((pixel | 0xFF000000) >> shift & 255), (int)pixel_alpha(pixel));
            }
            if (abs(seen[0] - seen[1]) > MOST_DIFFERENCE) {
                return false;
            }
        }
    }
    return true;
}

// Some of what changes Photoshop's picture is in its preferences, and not in the file. Where all the visible
// layers can be drawn, the merged picture shows whether that matters here.
static inlay_status compare_with_merged(Reader *reader, const PsdFile *file) {
    Arena arena = {0};
    Decoded merged = {0};
    Reader trial = {reader->decoder, reader->file, reader->format,          TRIM_OFF,
                    &arena,          &merged,      .request = &(Request){0}};
    Stack saved = file->stack;
    saved.layers = arena_copy(&arena, saved.layers, (size_t)saved.count * sizeof(Layer));
    Scene scene = psd_scene(file, 0);
    scene.stack = &saved;
    TrimmedImage drawn;
    inlay_status status = saved.layers ? stack_choose(&trial, &saved, &arena) : INLAY_NO_MEMORY;
    status = status ? status : reader_check_frames(&trial, 1, scene_cost(&scene));
    status = status ? status : psd_read_merged(&trial, file);
    status = status ? status : scene_draw(&trial, &scene, TRIM_OFF, &drawn);
    if (!status && !look_alike(drawn.image, merged.trimmed.image)) {
        reader->decoded->doubt = "its layers, as inlay draws them, do not add up to the merged picture that "
                                 "it stores; Photoshop may "
                                 "blend them with a gamma of its own, or in CMYK. Check the sprites, or "
                                 "merge the layers that overlap";
    }
    arena_free(&arena);
    return status == INLAY_NO_MEMORY ? reader_no_memory(reader) : INLAY_OK;
}

static inlay_status draw_views(Reader *reader, const PsdFile *file) {
    Parts *parts = ARENA_ARRAY(reader->arena, Parts, 1);
    if (!parts || !(parts->items = ARENA_ARRAY(reader->arena, Part, (size_t)file->stack.view_count))) {
        return reader_no_memory(reader);
    }
    reader->decoded->parts = parts;
    if (loses_clipped_layers(&file->stack)) {
        reader->decoded->doubt =
            "a layer that is split from its group does not show what is clipped to that group";
    }
    inlay_status status = INLAY_OK;
    for (int view = 0; view < file->stack.view_count && !status; view++) {
        Scene scene = psd_scene(file, view);
        if (scene_cost(&scene) > 0) {
            Part *part = &parts->items[parts->count++];
            part->name = arena_text(reader->arena, file->stack.view_names[view]);
            status = part->name ? scene_draw(reader, &scene, 0, &part->trimmed) : reader_no_memory(reader);
            parts->count -= part->trimmed.blank;
        }
    }
    return status || !file->vouches_for_merged ? status : compare_with_merged(reader, file);
}

static inlay_status read_pictures(Reader *reader, PsdFile *file) {
    const Selection *selection = &reader->request->selection;
    bool chooses = selection->layers.count || selection->exclude_layers.count ||
                   selection->split_layers.count || selection->hidden_layers;
    if (!chooses && !file->lacks_merged) {
        return psd_read_merged(reader, file);
    }
    inlay_status status = psd_read_layers(reader, file);
    status = status ? status : stack_choose(reader, &file->stack, &file->arena);
    status = status ? status : check_views(reader, file);
    if (status) {
        return status;
    }
    if (!file->stack.is_as_saved) {
        return draw_views(reader, file);
    }
    if (!file->lacks_merged || file->stack.count == 0) {
        return psd_read_merged(reader, file);
    }
    Scene scene = psd_scene(file, 0);
    return scene_draw(reader, &scene, reader->trim_threshold, &reader->decoded->trimmed);
}

static inlay_status read_psd(Reader *reader) {
    PsdFile file = {0};
    inlay_status status = read_sections(reader, &file);
    status = status ? status : read_pictures(reader, &file);
    arena_free(&file.arena);
    return status;
}

static bool is_psd(Bytes file) {
    return BYTES_MATCH(file, 0, "8BPS");
}

const Codec psd_codec = {
    {"Photoshop", (const char *const[]){".psd", ".psb", NULL}, .is_working_file = true}, is_psd, read_psd};
