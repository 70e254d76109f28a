// The layers of a Photoshop file: their tagged blocks, their records, and the groups that those form.
#include "base/limits.h"
#include "base/text.h"
#include "codec/read/psd.h"

#include <math.h>

bool psd_key_is(Bytes key, const char *keys) {
    for (; key.size == 4 && *keys; keys += keys[4] ? 5 : 4) {
        if (memcmp(key.data, keys, 4) == 0) {
            return true;
        }
    }
    return false;
}

bool psd_next_block(const PsdFile *file, Cursor *blocks, Bytes *key, Cursor *content) {
    while (blocks->rest.size > 0 && blocks->rest.data[0] == 0) { // writers differ in how they pad
        cursor_u8(blocks);
    }
    if (!psd_key_is(cursor_bytes(blocks, 4), "8BIM 8B64")) {
        return false;
    }
    *key = cursor_bytes(blocks, 4);
    bool may_be_long = psd_key_is(*key, "LMsk Lr16 Lr32 Layr Mt16 Mt32 Mtrn Alph FMsk lnk2 FEid FXid PxSD");
    *content = cursor_section(blocks, may_be_long ? psd_length(file, blocks) : cursor_u32(blocks));
    return !blocks->ran_out;
}

// What follows the first key and type, as "Top doub", in a descriptor. It has run out if there is none.
static Cursor psd_find_value(Bytes descriptor, const char *key_and_type) {
    size_t length = strlen(key_and_type);
    size_t at = 0;
    while (at < descriptor.size && !bytes_match(descriptor, at, key_and_type, length)) {
        at++;
    }
    Cursor value = {descriptor, .is_big_endian = true};
    cursor_bytes(&value, at + length);
    return value;
}

// What one record of a Photoshop file says about its layer. What cannot be drawn becomes the layer's
// `unsupported`.

enum { SECTION_NONE, SECTION_OPEN, SECTION_CLOSED, SECTION_BOTTOM };

static double psd_double(Cursor *cursor) {
    uint64_t bits = cursor_number(cursor, sizeof bits);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/** One entry of the list of layers. */
typedef struct PsdRecord {
    Layer layer;
    PsdLayer pixels;
    Cursor channel_list;
    bool is_group_bottom, is_clipped, has_fill_opacity;
    bool passes_through;     /**< A group whose layers blend with what lies below it. */
    bool blends_clips_apart; /**< What is clipped to it does not share its blend mode and fill. */
    bool uses_mask[PSD_MOST_MASKS];
    Pixel background; /**< An artboard's, or 0. */
} PsdRecord;

/** What is gathered from a record's blocks, and only matters in combination. */
typedef struct RecordBlocks {
    uint32_t section;
    Bytes mode;
    int fill_opacity;
    bool is_text, is_shape, has_outline, has_outline_off;
    bool mask_is_outline; /**< The first mask holds the vector mask, as pixels. */
    bool is_feathered[PSD_MOST_MASKS];
    bool has_old_effects, has_new_effects;
    bool ignores_transparency;
} RecordBlocks;

static inlay_rect read_bounds(Cursor *cursor) {
    int top = cursor_coordinate(cursor);
    int left = cursor_coordinate(cursor);
    int bottom = cursor_coordinate(cursor);
    int right = cursor_coordinate(cursor);
    return right > left && bottom > top ? (inlay_rect){left, top, right - left, bottom - top}
                                        : (inlay_rect){0};
}

static bool has_channel(const PsdFile *file, Cursor list, int id) {
    while (list.rest.size > 0) {
        if (cursor_s16(&list) == id) {
            return true;
        }
        psd_length(file, &list);
    }
    return false;
}

// The painted mask's density and feather come before the vector mask's. Each has a bit if it is there.
static void read_mask_parameters(Cursor *data, PsdRecord *record, RecordBlocks *details) {
    int present = cursor_u8(data);
    const size_t owners[] = {details->mask_is_outline, !details->mask_is_outline};
    for (size_t i = 0; i < COUNT_OF(owners); i++, present >>= 2) {
        record->pixels.masks[owners[i]].density = present & 1 ? cursor_u8(data) : 255;
        details->is_feathered[owners[i]] = present & 2 && psd_double(data) > 0;
    }
}

// Photoshop writes the second mask before the parameters, though its specification has it after them.
static void read_masks(const PsdFile *file, Cursor data, PsdRecord *record, RecordBlocks *details) {
    enum { IS_OFF = 2, IS_OUTLINE = 8, HAS_PARAMETERS = 16 };
    PsdMask *masks = record->pixels.masks;
    masks[0].density = masks[1].density = 255;
    masks[0].area = read_bounds(&data);
    masks[0].outside = cursor_u8(&data);
    int flags = cursor_u8(&data);
    record->uses_mask[0] = !data.ran_out && !(flags & IS_OFF);
    details->mask_is_outline = flags & IS_OUTLINE;
    if (has_channel(file, record->channel_list, PSD_CHANNEL_SECOND_MASK)) {
        record->uses_mask[1] = !(cursor_u8(&data) & IS_OFF);
        masks[1].outside = cursor_u8(&data);
        masks[1].area = read_bounds(&data);
        record->layer.unsupported = data.ran_out ? "a second mask of unknown size" : NULL;
    }
    if (flags & HAS_PARAMETERS) {
        read_mask_parameters(&data, record, details);
    }
}

static void read_blend_ranges(Cursor ranges, PsdRecord *record) {
    while (ranges.rest.size >= 4) {
        if (cursor_u32(&ranges) != 0xFFFF) {
            record->layer.unsupported = "\"Blend If\" ranges";
        }
    }
}

static const char *read_wide_name(Arena *arena, Cursor *content) {
    Buffer text = {arena->allocator};
    for (uint32_t left = cursor_u32(content); left > 0 && !content->ran_out; left--) {
        int32_t unit = cursor_u16(content);
        if (unit >> 10 == 0xD800 >> 10 && left > 1) {
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (cursor_u16(content) & 0x3FF));
            left--;
        }
        utf8_write(&text, unit >= 0xD800 && unit < 0xE000 ? 0xFFFD : unit);
    }
    const char *name = text.failed ? NULL : tidy_name(arena, buffer_bytes(&text));
    buffer_free(&text);
    return name;
}

// Effects that are switched off stay in the file.
static bool has_effects(Bytes descriptor) {
    return bytes_contain(descriptor, "masterFXSwitchbool\1") && bytes_contain(descriptor, "enabbool\1");
}

// Rounded, and held within `low` to `high`.
static int find_number(Bytes descriptor, const char *key, int low, int high) {
    Cursor value = psd_find_value(descriptor, key);
    return (int)lround(fmin(fmax(psd_double(&value), low), high));
}

static void read_artboard(Bytes descriptor, PsdRecord *record) {
    enum { WHITE = 1, BLACK, CLEAR, CHOSEN, REACH = 1 << 24 };
    int left = find_number(descriptor, "Leftdoub", -REACH, REACH);
    int top = find_number(descriptor, "Top doub", -REACH, REACH);
    record->pixels.is_artboard = true;
    record->pixels.frame = (inlay_rect){left, top, find_number(descriptor, "Rghtdoub", left, REACH) - left,
                                        find_number(descriptor, "Btomdoub", top, REACH) - top};
    Cursor value = psd_find_value(descriptor, "artboardBackgroundTypelong");
    uint32_t kind = cursor_u32(&value);
    Pixel chosen = pixel_make((unsigned)find_number(descriptor, "Rd  doub", 0, 255),
                              (unsigned)find_number(descriptor, "Grn doub", 0, 255),
                              (unsigned)find_number(descriptor, "Bl  doub", 0, 255), 255);
    record->background = kind == WHITE    ? pixel_make(255, 255, 255, 255)
                         : kind == BLACK  ? pixel_make(0, 0, 0, 255)
                         : kind == CHOSEN ? chosen
                                          : 0;
    if (kind == CHOSEN && psd_find_value(descriptor, "Rd  doub").ran_out) {
        record->layer.unsupported = "an artboard colour that is not RGB";
    }
}

static const char *unsupported_in(Bytes key, Cursor content) {
    static const char adjustments[] =
        "brit levl curv expA vibA hue  hue2 blnc blwh phfl mixr clrL nvrt post thrs grdm selc";
    return psd_key_is(key, "lfx2 lmfx lfxs") && has_effects(content.rest) ? "layer effects"
           : psd_key_is(key, "knko") && cursor_u8(&content)               ? "a knockout"
           : psd_key_is(key, "brst") && content.rest.size > 0             ? "channels left out of blending"
           : psd_key_is(key, adjustments)                                 ? "an adjustment"
                                                                          : NULL;
}

static void read_block(PsdFile *file, Bytes key, Cursor content, PsdRecord *record, RecordBlocks *details) {
    enum { OUTLINE_IS_OFF = 4 };
    const char *unsupported = unsupported_in(key, content);
    record->layer.unsupported = unsupported ? unsupported : record->layer.unsupported;
    details->is_shape |= psd_key_is(key, "SoCo GdFl PtFl vscg");
    details->is_text |= psd_key_is(key, "TySh");
    details->has_old_effects |= psd_key_is(key, "lrFX");
    details->has_new_effects |= psd_key_is(key, "lfx2 lmfx lfxs");
    if (psd_key_is(key, "luni")) {
        record->layer.name = read_wide_name(&file->arena, &content);
    } else if (psd_key_is(key, "lsct lsdk")) {
        details->section = cursor_u32(&content);
        cursor_bytes(&content, 4);
        details->mode = content.rest.size >= 4 ? cursor_bytes(&content, 4) : details->mode;
    } else if (psd_key_is(key, "iOpa")) {
        details->fill_opacity = cursor_u8(&content);
    } else if (psd_key_is(key, "clbl")) {
        record->blends_clips_apart = !cursor_u8(&content);
    } else if (psd_key_is(key, "tsly")) {
        details->ignores_transparency = !cursor_u8(&content);
    } else if (psd_key_is(key, "vmsk vsms")) {
        details->has_outline_off = cursor_number(&content, 8) & OUTLINE_IS_OFF;
        details->has_outline = !details->has_outline_off;
    } else if (psd_key_is(key, "artb artd abdd")) {
        read_artboard(content.rest, record);
    }
}

// Gives the feature that cannot be drawn, or NULL.
static const char *resolve_blending(const PsdFile *file, PsdRecord *record, const RecordBlocks *details) {
    static const char *const keys[] = {"norm pass", "mul ", "scrn", "over", "dark", "lite", "div ",
                                       "idiv",      "hLit", "sLit", "diff", "smud", "hue ", "sat ",
                                       "colr",      "lum ", "lddg", "fsub", "fdiv", "lbrn", "vLit",
                                       "lLit",      "pLit", "hMix", "dkCl", "lgCl"};
    size_t mode = 0;
    while (mode < COUNT_OF(keys) && !psd_key_is(details->mode, keys[mode])) {
        mode++;
    }
    Blend *blend = &record->layer.blend;
    *blend = (Blend){(BlendMode)(mode % COUNT_OF(keys)), byte_product(blend->opacity, details->fill_opacity)};
    blend->is_text = details->is_text && !file->predates_text_gamma;
    record->passes_through =
        psd_key_is(details->mode, "pass") && !record->is_clipped && !record->pixels.is_artboard;
    record->has_fill_opacity = details->fill_opacity < 255;
    record->blends_clips_apart &= mode != BLEND_NORMAL || record->has_fill_opacity;
    if (mode == COUNT_OF(keys)) {
        return psd_key_is(details->mode, "diss") ? "the blend mode Dissolve" : "an unknown blend mode";
    }
    if (mode != BLEND_NORMAL && file->mode == PSD_CMYK) {
        return "a blend mode in CMYK";
    }
    // In these modes, fill weakens the layer's colours before they blend, which opacity does not.
    if (psd_key_is(details->mode, "div  idiv lddg lbrn vLit lLit hMix diff")) {
        return record->has_fill_opacity ? "a fill opacity in a dodge, burn, light or difference blend mode"
               : details->ignores_transparency ? "\"Transparency Shapes Layer\" switched off"
                                               : NULL;
    }
    return NULL;
}

// Gives the feature that cannot be drawn, or NULL.
static const char *resolve_masks(PsdRecord *record, const RecordBlocks *details) {
    bool is_outline = details->mask_is_outline;
    record->uses_mask[0] &= !(is_outline && details->has_outline_off);
    for (size_t i = 0; i < PSD_MOST_MASKS; i++) {
        if (record->uses_mask[i] && details->is_feathered[i]) {
            return "a mask with a feather";
        }
    }
    const PsdMask *masks = record->pixels.masks;
    if (!details->is_shape && record->uses_mask[0] && record->uses_mask[1] && is_outline) {
        record->uses_mask[1] = false; // the first holds both
        bool is_painted = rect_area(masks[1].area) || masks[1].outside < 255;
        return is_painted && min_int(masks[0].density, masks[1].density) < 255 ? "two masks with a density"
                                                                               : NULL;
    }
    if (!details->is_shape) {
        return details->has_outline && !is_outline ? "a vector mask that is not stored as pixels" : NULL;
    }
    // A shape's pixels are already cut to its outline.
    size_t outline = !is_outline;
    record->uses_mask[0] &= !is_outline;
    return !rect_area(record->pixels.area) ? "a fill that is not stored as pixels"
           : masks[outline].density < 255 && !record->uses_mask[outline]
               ? "a shape whose outline has a density"
               : NULL;
}

static void resolve_record(const PsdFile *file, PsdRecord *record, const RecordBlocks *details) {
    Layer *layer = &record->layer;
    const char *obstacles[] = {resolve_blending(file, record, details), resolve_masks(record, details),
                               details->has_old_effects && !details->has_new_effects ? "layer effects"
                                                                                     : NULL};
    for (size_t i = 0; i < COUNT_OF(obstacles) && !layer->unsupported; i++) {
        layer->unsupported = obstacles[i];
    }
    record->is_group_bottom = details->section == SECTION_BOTTOM;
    layer->is_group = details->section == SECTION_OPEN || details->section == SECTION_CLOSED;
    layer->is_isolated = layer->is_group && (!record->passes_through || layer->blend.opacity < 255 ||
                                             record->uses_mask[0] || record->uses_mask[1]);
}

/** Takes the next record from `info`. Its channels are yet to be found. */
static inlay_status psd_read_record(Reader *reader, PsdFile *file, Cursor *info, PsdRecord *record) {
    enum { IS_HIDDEN = 2 };
    RecordBlocks details = {.fill_opacity = 255};
    *record = (PsdRecord){.layer.base = NO_LAYER, .pixels.area = read_bounds(info)};
    record->channel_list = cursor_section(info, (uint64_t)cursor_u16(info) * (file->is_big ? 10 : 6));
    bool is_signed = psd_key_is(cursor_bytes(info, 4), "8BIM");
    details.mode = cursor_bytes(info, 4);
    record->layer.blend.opacity = cursor_u8(info);
    record->is_clipped = cursor_u8(info);
    record->layer.is_visible = !(cursor_u8(info) & IS_HIDDEN);
    cursor_u8(info);
    Cursor extra = cursor_section(info, cursor_u32(info));
    read_masks(file, cursor_section(&extra, cursor_u32(&extra)), record, &details);
    read_blend_ranges(cursor_section(&extra, cursor_u32(&extra)), record);
    size_t name_length = (size_t)cursor_u8(&extra);
    record->layer.name = tidy_name(&file->arena, cursor_bytes(&extra, name_length));
    if (!is_signed || extra.ran_out) {
        return reader_damaged(reader, "a layer's record is invalid");
    }
    cursor_bytes(&extra, 3 - name_length % 4);
    Bytes key;
    for (Cursor content; psd_next_block(file, &extra, &key, &content);) {
        read_block(file, key, content, record, &details);
    }
    resolve_record(file, record, &details);
    return record->layer.name ? INLAY_OK : reader_no_memory(reader);
}

// The layer records of a Photoshop file. They run from the bottom up, and a group's follows its layers.

static inlay_status find_channels(Reader *reader, const PsdFile *file, Cursor *info, PsdRecord *record) {
    PsdLayer *pixels = &record->pixels;
    for (Cursor *list = &record->channel_list; list->rest.size > 0;) {
        int id = cursor_s16(list);
        Bytes channel = cursor_bytes(info, psd_length(file, list));
        if (id >= 0 && id < file->color_count) {
            pixels->colors[id] = channel;
        }
        pixels->alpha = id == PSD_CHANNEL_ALPHA ? channel : pixels->alpha;
        int mask = PSD_CHANNEL_MASK - id;
        if (mask >= 0 && mask < PSD_MOST_MASKS && record->uses_mask[mask]) {
            pixels->masks[mask].channel = channel;
        }
    }
    inlay_status status = info->ran_out ? reader_damaged(reader, "a layer's pixels are missing") : INLAY_OK;
    const inlay_rect areas[] = {pixels->area, pixels->masks[0].area, pixels->masks[1].area};
    for (size_t i = 0; i < COUNT_OF(areas) && !status; i++) {
        status = rect_area(areas[i]) ? reader_set_size(reader, areas[i].w, areas[i].h) : INLAY_OK;
    }
    return status;
}

/** A group whose own record is yet to come. It has the place of the record that marks its bottom. */
typedef struct OpenGroup {
    int index;
    int base; /**< The last layer in it that is not clipped. */
    bool has_blend_modes;
    bool base_blends_clips_apart;
} OpenGroup;

static void place_record(PsdFile *file, const PsdRecord *record, int index, OpenGroup *outer) {
    Layer *layer = &file->stack.layers[index];
    *layer = record->layer;
    layer->parent = outer->index;
    layer->order = index;
    layer->base = record->is_clipped ? outer->base : NO_LAYER;
    outer->base = layer->base == NO_LAYER ? index : outer->base;
    outer->base_blends_clips_apart =
        layer->base == NO_LAYER ? record->blends_clips_apart : outer->base_blends_clips_apart;
    outer->has_blend_modes |= layer->blend.mode != BLEND_NORMAL && layer->base == NO_LAYER;
    if (layer->base != NO_LAYER) {
        Layer *base = &file->stack.layers[layer->base];
        base->is_clipping_base |= layer->is_visible;
        base->is_isolated = base->is_group;
        if (outer->base_blends_clips_apart) {
            layer->unsupported = "a clipping base with \"Blend Clipped Layers as Group\" switched off";
        }
    }
    file->layers[index] = record->pixels;
    if (!layer->is_group) {
        file->cels[file->cel_count++] = (Cel){index, record->pixels.area, 255};
    }
}

// It is a layer like any other, so that it can be left out or split off. Its group's bottom made room for it.
static void add_background(PsdFile *file, const PsdRecord *artboard, int group) {
    inlay_rect area = rect_overlap(artboard->pixels.frame, (inlay_rect){0, 0, file->size.w, file->size.h});
    PsdRecord record = {{"artboard background", .is_visible = true, .blend.opacity = 255},
                        {.area = area, .fill = artboard->background}};
    int index = file->stack.count++;
    place_record(file, &record, index, &(OpenGroup){group, NO_LAYER});
    file->stack.layers[index].order = group;
}

static inlay_status stack_records(Reader *reader, PsdFile *file, PsdRecord *records, size_t count) {
    OpenGroup groups[LIMIT_LAYER_DEPTH + 1] = {{NO_LAYER, NO_LAYER}};
    size_t depth = 0;
    for (PsdRecord *record = records; record < records + count; record++) {
        if (record->is_group_bottom) {
            if (++depth > LIMIT_LAYER_DEPTH) {
                return check_layer_limits(reader, 0, depth);
            }
            groups[depth] = (OpenGroup){file->stack.count++, NO_LAYER};
        } else if (!record->layer.is_group) {
            place_record(file, record, file->stack.count++, &groups[depth]);
        } else if (depth == 0) {
            return reader_damaged(reader, "a group of layers has no bottom");
        } else {
            OpenGroup own = groups[depth--];
            bool passes_modes = own.has_blend_modes && record->passes_through;
            record->layer.sees_backdrop = passes_modes;
            if (passes_modes && record->has_fill_opacity) {
                record->layer.unsupported = "a fill opacity together with pass-through blending";
            }
            groups[depth].has_blend_modes |= passes_modes;
            place_record(file, record, own.index, &groups[depth]);
            if (record->background) {
                add_background(file, record, own.index);
            }
        }
    }
    return depth ? reader_damaged(reader, "a group of layers has no top") : INLAY_OK;
}

inlay_status psd_read_layers(Reader *reader, PsdFile *file) {
    Cursor info = file->layer_info;
    int signed_count = cursor_s16(&info);
    size_t count = (size_t)max_int(signed_count, -signed_count);
    inlay_status status = check_layer_limits(reader, count, 0);
    if (status) {
        return status;
    }
    PsdRecord *records = ARENA_ARRAY(&file->arena, PsdRecord, count);
    file->stack.layers = ARENA_ARRAY(&file->arena, Layer, count);
    file->layers = ARENA_ARRAY(&file->arena, PsdLayer, count);
    file->cels = ARENA_ARRAY(&file->arena, Cel, count);
    if (!records || !file->stack.layers || !file->layers || !file->cels) {
        return reader_no_memory(reader);
    }
    for (size_t i = 0; i < count && !status; i++) {
        status = psd_read_record(reader, file, &info, &records[i]);
    }
    for (size_t i = 0; i < count && !status; i++) {
        status = find_channels(reader, file, &info, &records[i]);
    }
    return status ? status : stack_records(reader, file, records, count);
}
