// Photoshop: the merged picture that the file stores, or the layers that were asked for.
#include "codec/read/psd.h"
#include "codec/read/color.h"
#include "codec/read/sample.h"

#include <stdlib.h>

// The channels of a Photoshop file: of the merged picture, of layers, and of masks.

enum { METHOD_RAW, METHOD_RUNS, METHOD_ZIP, METHOD_ZIP_DELTAS, RUNS_BEST_RATIO = 64 };

static bool unpack_runs(Cursor packed, uint8_t *row, size_t size) {
    size_t done = 0;
    while (done < size && !packed.ran_out) {
        int code = cursor_u8(&packed);
        size_t count = code == 128 ? 0 : (size_t)(code < 128 ? code + 1 : 257 - code);
        Bytes given = cursor_bytes(&packed, code > 128 ? 1 : count);
        count = packed.ran_out ? 0 : min_size(count, size - done);
        if (count && code > 128) {
            memset(row + done, *given.data, count);
        } else if (count) {
            memcpy(row + done, given.data, count);
        }
        done += count;
    }
    return done == size;
}

static inlay_status read_runs(Reader *reader, const PsdFile *file, Cursor data, size_t row_size,
                              size_t stored_rows, size_t rows) {
    size_t width = file->is_big ? 4 : 2;
    Cursor sizes = cursor_section(&data, (uint64_t)stored_rows * width);
    if (data.ran_out || row_size * rows / RUNS_BEST_RATIO > data.rest.size) {
        return reader_cut_short(reader);
    }
    uint8_t *samples = scratch_reserve(&reader->decoder->samples, row_size * rows);
    for (size_t y = 0; samples && y < rows; y++) {
        if (!unpack_runs(cursor_section(&data, cursor_number(&sizes, width)), samples + y * row_size,
                         row_size)) {
            return data.ran_out ? reader_cut_short(reader)
                                : reader_damaged(reader, "a row has too few pixels");
        }
    }
    return samples ? INLAY_OK : reader_no_memory(reader);
}

static void add_up_deltas(uint8_t *row, size_t size, int depth) {
    for (size_t i = 1; depth == 8 && i < size; i++) {
        row[i] += row[i - 1];
    }
    for (size_t i = 2; depth == 16 && i < size; i += 2) {
        uint32_t sum = big_endian_16(row + i) + big_endian_16(row + i - 2);
        row[i] = (uint8_t)(sum >> 8);
        row[i + 1] = (uint8_t)sum;
    }
}

static size_t row_size_of(const PsdFile *file, int w) {
    return ((size_t)w * (size_t)file->depth + 7) / 8;
}

/** Gives the first `rows` of the `stored_rows` in `channel`. They may lie in the decoder's `samples`. */
static inlay_status read_rows(Reader *reader, const PsdFile *file, Bytes channel, int w, size_t stored_rows,
                              size_t rows, const uint8_t **samples) {
    Cursor data = {channel, .is_big_endian = true};
    int method = cursor_u16(&data);
    size_t row_size = row_size_of(file, w);
    if (method == METHOD_RAW) {
        *samples = cursor_bytes(&data, row_size * rows).data;
        return data.ran_out ? reader_cut_short(reader) : INLAY_OK;
    }
    inlay_status status = method == METHOD_RUNS ? read_runs(reader, file, data, row_size, stored_rows, rows)
                          : method > METHOD_ZIP_DELTAS
                              ? reader_damaged(reader, "a channel's compression is unknown")
                              : reader_inflate(reader, data.rest, (uint64_t)row_size * stored_rows);
    uint8_t *own = reader->decoder->samples.data;
    for (size_t y = 0; !status && method == METHOD_ZIP_DELTAS && y < rows; y++) {
        add_up_deltas(own + y * row_size, row_size, file->depth);
    }
    *samples = own;
    return status;
}

static unsigned sample_at(const PsdFile *file, const uint8_t *row, size_t x) {
    return file->depth == 1 ? (row[x / 8] << x % 8 & 0x80 ? 0 : 255) : row[x * (size_t)file->depth / 8];
}

// Channels come in order, colours first and then alpha. The first makes the pixels opaque.
static Pixel add_sample(const PsdFile *file, Pixel pixel, int channel, unsigned value) {
    if (channel == 0) {
        return file->mode == PSD_INDEXED ? file->palette[value] : pixel_make(value, value, value, 255);
    }
    if (channel == 3 && file->mode == PSD_CMYK) {
        return pixel_from_inks(file->inks, pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, value, 255);
    }
    int shift = channel == file->color_count ? 24 : 8 * channel;
    return (pixel & ~(255U << shift)) | value << shift;
}

static void add_channel(const PsdFile *file, int channel, const uint8_t *samples, Image image) {
    Pixel *pixel = image.pixels;
    for (int y = 0; y < image.h; y++, samples += row_size_of(file, image.w)) {
        for (size_t x = 0; x < (size_t)image.w; x++, pixel++) {
            *pixel = add_sample(file, channel ? *pixel : 0, channel, sample_at(file, samples, x));
        }
    }
}

// The merged colours are stored as they look over white.
static void remove_white_matte(Pixel *pixels, size_t count) {
    const Pixel white = pixel_make(255, 255, 255, 0);
    for (size_t i = 0; i < count; i++) {
        unsigned alpha = pixel_alpha(pixels[i]);
        if (alpha < 255) {
            pixels[i] = alpha ? pixel_straighten(pixels[i] ^ white) ^ white : 0;
        }
    }
}

/** Ends a reading. */
static inlay_status psd_read_merged(Reader *reader, const PsdFile *file) {
    bool has_extra = file->channel_count > file->color_count;
    bool has_alpha = has_extra && (file->declares_alpha || !file->has_saved_selection);
    // A saved selection is where an artist paints the fourth number of a mask.
    int count = file->color_count + (has_alpha || (has_extra && reader->trim_threshold == TRIM_RAW));
    size_t h = (size_t)file->size.h;
    const uint8_t *samples = NULL;
    reader->size = file->size;
    inlay_status status = read_rows(reader, file, file->merged.rest, file->size.w,
                                    h * (size_t)file->channel_count, h * (size_t)count, &samples);
    Image image = {status ? NULL : reader_canvas(reader), file->size.w, file->size.h};
    if (!image.pixels) {
        return status ? status : reader_no_memory(reader);
    }
    for (int channel = 0; channel < count; channel++) {
        add_channel(file, channel, samples + (size_t)channel * h * row_size_of(file, image.w), image);
    }
    remove_white_matte(image.pixels, has_alpha ? reader_pixel_count(reader) : 0);
    return reader_keep_canvas(reader);
}

static inlay_status load_fill(Reader *reader, const PsdLayer *layer, Pixel **pixels) {
    *pixels = scratch_reserve(&reader->decoder->canvas, rect_area(layer->area) * sizeof(Pixel));
    for (size_t i = 0; *pixels && i < rect_area(layer->area); i++) {
        (*pixels)[i] = layer->fill;
    }
    return *pixels ? INLAY_OK : reader_no_memory(reader);
}

static inlay_status load_layer(Reader *reader, const Scene *scene, const Cel *cel, Pixel **pixels) {
    const PsdFile *file = scene->context;
    const PsdLayer *layer = &file->layers[cel->layer];
    inlay_rect area = layer->area;
    if (layer->fill) {
        return load_fill(reader, layer, pixels);
    }
    for (int channel = 0; channel < file->color_count + (layer->alpha.data != NULL); channel++) {
        Bytes bytes = channel < file->color_count ? layer->colors[channel] : layer->alpha;
        const uint8_t *samples = NULL;
        inlay_status status =
            read_rows(reader, file, bytes, area.w, (size_t)area.h, (size_t)area.h, &samples);
        if (status ||
            !(*pixels = scratch_reserve(&reader->decoder->canvas, rect_area(area) * sizeof(Pixel)))) {
            return status ? status : reader_no_memory(reader);
        }
        add_channel(file, channel, samples, (Image){*pixels, area.w, area.h});
    }
    return INLAY_OK;
}

static inlay_status apply_mask(Reader *reader, const PsdFile *file, const PsdMask *mask, Pixel *pixels,
                               inlay_rect area) {
    inlay_rect own = mask->area;
    const uint8_t *samples = NULL;
    inlay_status status =
        rect_area(own) ? read_rows(reader, file, mask->channel, own.w, (size_t)own.h, (size_t)own.h, &samples)
                       : INLAY_OK;
    for (int y = area.y; !status && y < area.y + area.h; y++) {
        bool has_row = samples && y >= own.y && y < own.y + own.h;
        const uint8_t *row = has_row ? samples + (size_t)(y - own.y) * row_size_of(file, own.w) : NULL;
        for (int x = area.x - own.x; x < area.x - own.x + area.w; x++, pixels++) {
            int value = row && x >= 0 && x < own.w ? (int)sample_at(file, row, (size_t)x) : mask->outside;
            int share = 255 - byte_product(255 - value, mask->density);
            *pixels = add_sample(file, *pixels, file->color_count,
                                 (unsigned)byte_product((int)pixel_alpha(*pixels), share));
        }
    }
    return status;
}

static inlay_status apply_masks(Reader *reader, const Scene *scene, int index, Pixel *pixels,
                                inlay_rect area) {
    const PsdFile *file = scene->context;
    const PsdLayer *layer = &file->layers[index];
    inlay_status status = INLAY_OK;
    for (const PsdMask *mask = layer->masks; mask < layer->masks + PSD_MOST_MASKS && !status; mask++) {
        status = mask->channel.data ? apply_mask(reader, file, mask, pixels, area) : INLAY_OK;
    }
    for (int y = area.y; layer->is_artboard && y < area.y + area.h; y++) {
        for (int x = area.x; x < area.x + area.w; x++, pixels++) {
            *pixels = rect_holds(layer->frame, x, y) ? *pixels : 0;
        }
    }
    return status;
}

static Scene psd_scene(const PsdFile *file, int view) {
    inlay_rect window = {0, 0, file->size.w, file->size.h};
    return (Scene){&file->stack, file->cels, file->cel_count, view, window, file, load_layer, apply_masks};
}

// The sections of the file.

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
        return reader_unsupported(reader, mode > PSD_CMYK ? "Lab, duotone or multichannel colour"
                                                          : "32 bits a channel");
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
    file->declares_merged = cursor_u8(&content);
    file->lacks_merged = !file->declares_merged;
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
    Arena arena = {reader->decoder->allocator};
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
        reader->decoded->warning =
            "its layers, as inlay draws them, do not add up to the merged picture that it stores; Photoshop "
            "may blend them with a gamma of its own, or in CMYK. Check the sprites, or merge the layers "
            "that overlap";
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
        reader->decoded->warning =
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
    return status || !file->declares_merged ? status : compare_with_merged(reader, file);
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
    PsdFile file = {{reader->decoder->allocator}};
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
