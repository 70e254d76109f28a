// Walks an Aseprite file's frames and their chunks, as in the program's docs/ase-file-specs.md.
#include "codec/read/aseprite.h"
#include "codec/read/color.h"
#include "codec/read/cursor.h"

enum { HEADER_SIZE = 128, FRAME_HEAD = 16, CHUNK_HEAD = 6, FRAME_MAGIC = 0xF1FA };
enum { HAS_OPACITY = 1, ISOLATES_GROUPS = 2 };
enum {
    CHUNK_OLD_PALETTE = 0x0004,
    CHUNK_SIX_BIT_PALETTE = 0x0011,
    CHUNK_LAYER = 0x2004,
    CHUNK_CEL = 0x2005,
    CHUNK_COLOR_PROFILE = 0x2007,
    CHUNK_TAGS = 0x2018,
    CHUNK_PALETTE = 0x2019,
    CHUNK_SLICE = 0x2022,
    CHUNK_TILESET = 0x2023
};

typedef struct Walk {
    Reader *reader;
    AseFile *file;
    uint32_t flags;
    int usual_milliseconds;
    AseFrame *frame;
    bool has_new_palette;
    int top_count;
    uint64_t tileset_pixels;
    TextMap tag_names, slice_names;
} Walk;

static inlay_status cut_chunk(const Walk *walk) {
    return reader_damaged(walk->reader, "a chunk is shorter than its content");
}

// An arena's array that has room for the next power of two.
static bool make_room(Arena *arena, void *items, size_t count, size_t item_size) {
    if (count & (count - 1)) {
        return true;
    }
    void *old = NULL;
    void *fresh = arena_zeroed(arena, max_size(2 * count, 1), item_size);
    memcpy(&old, items, sizeof old);
    if (fresh && count) {
        memcpy(fresh, old, count * item_size);
    }
    memcpy(items, &fresh, sizeof fresh);
    return fresh != NULL;
}

static const char *read_name(Arena *arena, Cursor *chunk) {
    return tidy_name(arena, cursor_bytes(chunk, (size_t)cursor_u16(chunk)));
}

static int find_parent(const AseFile *file, int depth) {
    int parent = file->stack.count - 1;
    while (parent != NO_LAYER &&
           (file->layers[parent].depth >= depth || !file->stack.layers[parent].is_group)) {
        parent = file->stack.layers[parent].parent;
    }
    return parent;
}

static inlay_status read_layer(Walk *walk, Cursor *chunk) {
    enum { VISIBLE = 1, BACKGROUND = 8, REFERENCE = 64, TYPE_GROUP = 1, TYPE_TILEMAP = 2 };
    AseFile *file = walk->file;
    int flags = cursor_u16(chunk);
    int type = cursor_u16(chunk);
    int depth = cursor_u16(chunk);
    cursor_bytes(chunk, 4);
    int mode = cursor_u16(chunk);
    int opacity = cursor_u8(chunk);
    cursor_bytes(chunk, 3);
    Layer layer = {read_name(&file->arena, chunk),
                   find_parent(file, depth),
                   type == TYPE_GROUP,
                   flags & VISIBLE,
                   flags & REFERENCE,
                   type == TYPE_GROUP && walk->flags & ISOLATES_GROUPS,
                   NO_LAYER};
    size_t index = (size_t)file->stack.count;
    inlay_status status = check_layer_limits(walk->reader, index + 1, (size_t)depth);
    if (status || type > TYPE_TILEMAP || mode > BLEND_DIVIDE) {
        return status ? status : reader_unsupported(walk->reader, "an unknown kind of layer or blend mode");
    }
    if (!layer.name || !make_room(&file->arena, &file->stack.layers, index, sizeof(Layer)) ||
        !make_room(&file->arena, &file->layers, index, sizeof(AseLayer))) {
        return reader_no_memory(walk->reader);
    }
    int *siblings = layer.parent == NO_LAYER ? &walk->top_count : &file->layers[layer.parent].child_count;
    bool needs_color = mode >= BLEND_HUE && mode <= BLEND_LUMINOSITY;
    layer.order = walk->flags & ISOLATES_GROUPS ? (*siblings)++ : file->stack.count;
    layer.blend = (Blend){needs_color && file->pixel_size == 2 ? BLEND_NORMAL : (BlendMode)mode,
                          walk->flags & HAS_OPACITY ? opacity : 255, true};
    if (flags & BACKGROUND) {
        layer.blend = (Blend){BLEND_NORMAL, 255, true};
        layer.order = 2 * INT16_MIN; // no z-index takes a cel below it
    }
    file->stack.layers[file->stack.count++] = layer;
    file->layers[index] = (AseLayer){flags & BACKGROUND, type == TYPE_TILEMAP,
                                     type == TYPE_TILEMAP ? cursor_u32(chunk) : 0, depth};
    return INLAY_OK;
}

static const AseImage *linked_image(const Walk *walk, int layer, int number) {
    const AseFrame *frames = walk->file->frames;
    for (size_t i = 0; number < walk->frame - frames && i < frames[number].cel_count; i++) {
        if (frames[number].cels[i].layer == layer) {
            return frames[number].cels[i].content;
        }
    }
    return NULL;
}

static inlay_status read_cel_image(Walk *walk, Cursor *chunk, int type, Cel *cel) {
    enum { RAW, LINKED, COMPRESSED, TILEMAP };
    if (type == LINKED) {
        cel->content = linked_image(walk, cel->layer, cursor_u16(chunk));
        return cel->content ? INLAY_OK
                            : reader_damaged(walk->reader, "a cel is linked to one that is missing");
    }
    AseImage image = {.is_compressed = type != RAW, .is_tilemap = type == TILEMAP};
    image.size.w = cursor_u16(chunk);
    image.size.h = cursor_u16(chunk);
    if (type > TILEMAP || (image.is_tilemap && cursor_u16(chunk) != 32)) {
        return reader_unsupported(walk->reader, "an unknown kind of cel");
    }
    if (image.is_tilemap) {
        image.id_mask = cursor_u32(chunk);
        image.flip_x = cursor_u32(chunk);
        image.flip_y = cursor_u32(chunk);
        image.flip_diagonal = cursor_u32(chunk);
        cursor_bytes(chunk, 10);
    }
    image.data = chunk->rest;
    cel->content = arena_copy(&walk->file->arena, &image, sizeof image);
    return cel->content ? INLAY_OK : reader_no_memory(walk->reader);
}

static inlay_status read_cel(Walk *walk, Cursor *chunk) {
    AseFile *file = walk->file;
    AseFrame *frame = walk->frame;
    Cel cel = {cursor_u16(chunk)};
    cel.area.x = cursor_s16(chunk);
    cel.area.y = cursor_s16(chunk);
    cel.opacity = cursor_u8(chunk);
    int type = cursor_u16(chunk);
    cel.lift = cursor_s16(chunk);
    cursor_bytes(chunk, 5);
    if (cel.layer >= file->stack.count || file->stack.layers[cel.layer].is_group ||
        frame->cel_count >= (size_t)file->stack.count) {
        return reader_damaged(walk->reader, "a cel has no layer of its own");
    }
    if (!make_room(&file->arena, &frame->cels, frame->cel_count, sizeof cel)) {
        return reader_no_memory(walk->reader);
    }
    inlay_status status = read_cel_image(walk, chunk, type, &cel);
    frame->cels[frame->cel_count++] = cel;
    return status;
}

// Frames share a palette until one changes it.
static Pixel *own_palette(const Walk *walk) {
    AseFrame *frame = walk->frame;
    if (frame > walk->file->frames && frame->palette == frame[-1].palette) {
        frame->palette = arena_copy(&walk->file->arena, frame->palette, PALETTE_SIZE * sizeof(Pixel));
    }
    return frame->palette;
}

static inlay_status read_palette(Walk *walk, Cursor *chunk) {
    Pixel *palette = own_palette(walk);
    cursor_u32(chunk);
    uint64_t first = cursor_u32(chunk);
    uint64_t last = cursor_u32(chunk);
    cursor_bytes(chunk, 8);
    walk->has_new_palette = true;
    for (uint64_t i = first; palette && i <= last && i < PALETTE_SIZE; i++) {
        bool has_name = cursor_u16(chunk) & 1;
        palette[i] = cursor_u32(chunk);
        cursor_bytes(chunk, has_name ? (size_t)cursor_u16(chunk) : 0);
    }
    return palette ? INLAY_OK : reader_no_memory(walk->reader);
}

static inlay_status read_old_palette(Walk *walk, Cursor *chunk, bool has_six_bits) {
    Pixel *palette = own_palette(walk);
    int index = 0;
    for (int packets = cursor_u16(chunk); palette && packets > 0 && !chunk->ran_out; packets--) {
        index += cursor_u8(chunk);
        for (int count = (cursor_u8(chunk) + 255) % 256 + 1; count > 0 && index < PALETTE_SIZE; count--) {
            Pixel color = (Pixel)cursor_number(chunk, 3);
            color = has_six_bits ? (color & 0x3F3F3F) << 2 | (color >> 4 & 0x030303) : color;
            palette[index++] = color | pixel_make(0, 0, 0, 255);
        }
    }
    return palette ? INLAY_OK : reader_no_memory(walk->reader);
}

static inlay_status read_tags(Walk *walk, Cursor *chunk) {
    AseFile *file = walk->file;
    int count = cursor_u16(chunk);
    cursor_bytes(chunk, 8);
    for (; count > 0 && !chunk->ran_out; count--) {
        AseTag tag = {.first = cursor_u16(chunk)};
        tag.last = min_int(cursor_u16(chunk), (int)file->frame_count - 1);
        int direction = cursor_u8(chunk);
        tag.direction = direction <= INLAY_PINGPONG_REVERSE ? (inlay_direction)direction : INLAY_FORWARD;
        tag.repeat = cursor_u16(chunk);
        cursor_bytes(chunk, 10);
        tag.name = unique_name(&file->arena, &walk->tag_names, read_name(&file->arena, chunk));
        if (!tag.name || !make_room(&file->arena, &file->tags, file->tag_count, sizeof tag)) {
            return reader_no_memory(walk->reader);
        }
        file->tags[file->tag_count] = tag;
        file->tag_count += tag.first <= tag.last;
    }
    return INLAY_OK;
}

static inlay_rect read_rect(Cursor *chunk) {
    inlay_rect rect = {cursor_coordinate(chunk)};
    rect.y = cursor_coordinate(chunk);
    rect.w = cursor_coordinate(chunk);
    rect.h = cursor_coordinate(chunk);
    return rect;
}

static inlay_status read_slice(Walk *walk, Cursor *chunk) {
    enum { SMALLEST_KEY = 20 };
    AseFile *file = walk->file;
    Arena *lasting = walk->reader->arena;
    AseSlice slice = {.key_count = cursor_u32(chunk)};
    uint32_t flags = cursor_u32(chunk);
    cursor_u32(chunk);
    slice.name = unique_name(lasting, &walk->slice_names, read_name(lasting, chunk));
    slice.has_centre = flags & 1;
    slice.has_pivot = flags & 2;
    if (slice.key_count > chunk->rest.size / SMALLEST_KEY) {
        return cut_chunk(walk);
    }
    slice.keys = ARENA_ARRAY(&file->arena, AseSliceKey, slice.key_count);
    if (!slice.name || !slice.keys ||
        !make_room(&file->arena, &file->slices, file->slice_count, sizeof slice)) {
        return reader_no_memory(walk->reader);
    }
    for (size_t i = 0; i < slice.key_count; i++) {
        AseSliceKey *key = &slice.keys[i];
        key->frame = cursor_u32(chunk);
        key->bounds = read_rect(chunk);
        key->centre = slice.has_centre ? read_rect(chunk) : key->centre;
        key->pivot_x = slice.has_pivot ? cursor_coordinate(chunk) : 0;
        key->pivot_y = slice.has_pivot ? cursor_coordinate(chunk) : 0;
    }
    file->slices[file->slice_count++] = slice;
    return INLAY_OK;
}

static inlay_status read_tileset(Walk *walk, Cursor *chunk) {
    enum { IS_LINKED = 1, IS_INSIDE = 2, STARTS_EMPTY = 4 };
    AseFile *file = walk->file;
    AseTileset set = {cursor_u32(chunk)};
    uint32_t flags = cursor_u32(chunk);
    set.count = cursor_u32(chunk);
    set.tile.w = cursor_u16(chunk);
    set.tile.h = cursor_u16(chunk);
    set.starts_empty = flags & STARTS_EMPTY;
    cursor_bytes(chunk, 16);
    cursor_bytes(chunk, (size_t)cursor_u16(chunk) + (flags & IS_LINKED ? 8 : 0));
    uint64_t pixels =
        flags & IS_INSIDE ? (uint64_t)set.count * (uint64_t)set.tile.w * (uint64_t)set.tile.h : 0;
    inlay_status status = reader_check_frames(walk->reader, 0, pixels);
    status = status ? status
                    : reader_check_frames(walk->reader, file->tileset_count, walk->tileset_pixels += pixels);
    if (!status && pixels) {
        uint64_t size = pixels * file->pixel_size;
        status = reader_inflate(walk->reader, cursor_bytes(chunk, cursor_u32(chunk)), size);
        set.samples = status ? NULL : arena_copy(&file->arena, walk->reader->decoder->samples.data, size);
    }
    if (status || (pixels && !set.samples) ||
        !make_room(&file->arena, &file->tilesets, file->tileset_count, sizeof set)) {
        return status ? status : reader_no_memory(walk->reader);
    }
    set.samples = !pixels && flags & IS_INSIDE ? (const uint8_t *)"" : set.samples;
    file->tilesets[file->tileset_count++] = set;
    return INLAY_OK;
}

static inlay_status read_color_profile(const Walk *walk, Cursor *chunk) {
    enum { TYPE_ICC = 2, HAS_GAMMA = 1 };
    int type = cursor_u16(chunk);
    bool has_gamma = cursor_u16(chunk) & HAS_GAMMA;
    double gamma = cursor_u32(chunk) / 65536.0;
    cursor_bytes(chunk, 8);
    if (type == TYPE_ICC) {
        return color_space_from_icc(walk->reader, cursor_bytes(chunk, cursor_u32(chunk)),
                                    walk->file->pixel_size == 2 ? 1 : 3);
    }
    Transfer transfer = has_gamma && gamma > 0 ? TRANSFER_GAMMA : TRANSFER_SRGB;
    return color_space_from_numbers(walk->reader, (ColorSpace){{0}, transfer, gamma, srgb_chromaticities});
}

static inlay_status read_chunk(Walk *walk, int type, Cursor *chunk) {
    switch (type) {
    case CHUNK_OLD_PALETTE:
    case CHUNK_SIX_BIT_PALETTE:
        return walk->has_new_palette ? INLAY_OK
                                     : read_old_palette(walk, chunk, type == CHUNK_SIX_BIT_PALETTE);
    case CHUNK_PALETTE:
        return read_palette(walk, chunk);
    case CHUNK_LAYER:
        return read_layer(walk, chunk);
    case CHUNK_CEL:
        return read_cel(walk, chunk);
    case CHUNK_COLOR_PROFILE:
        return read_color_profile(walk, chunk);
    case CHUNK_TAGS:
        return read_tags(walk, chunk);
    case CHUNK_SLICE:
        return read_slice(walk, chunk);
    case CHUNK_TILESET:
        return read_tileset(walk, chunk);
    default:
        return INLAY_OK;
    }
}

static inlay_status read_frame(Walk *walk, Cursor *rest) {
    uint32_t size = cursor_u32(rest);
    Cursor frame = cursor_section(rest, size < FRAME_HEAD ? 0 : size - 4);
    if (rest->ran_out) {
        return reader_cut_short(walk->reader);
    }
    if (cursor_u16(&frame) != FRAME_MAGIC) {
        return reader_damaged(walk->reader, "a frame has no header");
    }
    uint32_t short_count = (uint32_t)cursor_u16(&frame);
    int milliseconds = cursor_u16(&frame);
    cursor_u16(&frame);
    uint32_t long_count = cursor_u32(&frame);
    walk->frame->milliseconds = milliseconds ? milliseconds : walk->usual_milliseconds;
    inlay_status status = INLAY_OK;
    for (uint32_t left = long_count ? long_count : short_count; left > 0 && !status; left--) {
        uint32_t chunk_size = cursor_u32(&frame);
        int type = cursor_u16(&frame);
        Cursor chunk = cursor_section(&frame, (uint64_t)chunk_size - CHUNK_HEAD);
        if (frame.ran_out) {
            return reader_damaged(walk->reader, "a chunk runs past the end of its frame");
        }
        status = read_chunk(walk, type, &chunk);
        status = chunk.ran_out ? cut_chunk(walk) : status;
    }
    return status;
}

static inlay_status read_header(Walk *walk, Cursor header) {
    AseFile *file = walk->file;
    cursor_bytes(&header, 6);
    file->frame_count = (size_t)cursor_u16(&header);
    int w = cursor_u16(&header);
    int h = cursor_u16(&header);
    int depth = cursor_u16(&header);
    walk->flags = cursor_u32(&header);
    int speed = cursor_u16(&header);
    walk->usual_milliseconds = speed ? speed : USUAL_FRAME_MILLISECONDS;
    cursor_bytes(&header, 8);
    file->clear_index = cursor_u8(&header);
    file->pixel_size = (size_t)depth / 8;
    if (header.ran_out || file->frame_count > walk->reader->file.size / FRAME_HEAD) {
        return reader_cut_short(walk->reader);
    }
    if (file->frame_count == 0 || (depth != 8 && depth != 16 && depth != 32)) {
        return reader_damaged(walk->reader, "it has no frames, or no known colour depth");
    }
    file->size = (inlay_size){w, h};
    return reader_set_size(walk->reader, w, h);
}

inlay_status aseprite_read_chunks(Reader *reader, Bytes bytes, AseFile *file) {
    Cursor rest = {bytes};
    Walk walk = {reader, file, .tag_names = {file->arena.allocator}, .slice_names = {file->arena.allocator}};
    inlay_status status = read_header(&walk, cursor_section(&rest, HEADER_SIZE));
    if (status) {
        return status;
    }
    Pixel *palette = ARENA_ARRAY(&file->arena, Pixel, PALETTE_SIZE);
    file->frames = ARENA_ARRAY(&file->arena, AseFrame, file->frame_count);
    status = palette && file->frames ? INLAY_OK : reader_no_memory(reader);
    for (size_t i = 0; i < file->frame_count && !status; i++) {
        walk.frame = &file->frames[i];
        walk.frame->palette = i ? walk.frame[-1].palette : palette;
        status = read_frame(&walk, &rest);
    }
    text_map_free(&walk.tag_names);
    text_map_free(&walk.slice_names);
    return status;
}
