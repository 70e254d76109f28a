// What one record of a Photoshop file says about its layer. What cannot be drawn becomes the layer's
// obstacle.
#include "base/text.h"
#include "base/unicode.h"
#include "codec/read/psd.h"

#include <math.h>

enum { SECTION_NONE, SECTION_OPEN, SECTION_CLOSED, SECTION_BOTTOM };

/** What is gathered from a record's blocks, and only matters in combination. */
typedef struct Details {
    uint32_t section;
    Bytes mode;
    int fill_opacity;
    bool is_text, is_shape, has_outline, has_outline_off;
    bool mask_is_outline; /**< The first mask holds the vector mask, as pixels. */
    bool is_feathered[PSD_MOST_MASKS];
    bool has_old_effects, has_new_effects;
    bool ignores_transparency;
} Details;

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
static void read_mask_parameters(Cursor *data, PsdRecord *record, Details *details) {
    int present = cursor_u8(data);
    const size_t owners[] = {details->mask_is_outline, !details->mask_is_outline};
    for (size_t i = 0; i < COUNT_OF(owners); i++, present >>= 2) {
        record->pixels.masks[owners[i]].density = present & 1 ? cursor_u8(data) : 255;
        details->is_feathered[owners[i]] = present & 2 && psd_double(data) > 0;
    }
}

// Photoshop writes the second mask before the parameters, though its specification has it after them.
static void read_masks(const PsdFile *file, Cursor data, PsdRecord *record, Details *details) {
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
        record->layer.obstacle = data.ran_out ? "a second mask of unknown size" : NULL;
    }
    if (flags & HAS_PARAMETERS) {
        read_mask_parameters(&data, record, details);
    }
}

static void read_blend_ranges(Cursor ranges, PsdRecord *record) {
    while (ranges.rest.size >= 4) {
        if (cursor_u32(&ranges) != 0xFFFF) {
            record->layer.obstacle = "\"Blend If\" ranges";
        }
    }
}

static const char *read_wide_name(Arena *arena, Cursor *content) {
    Buffer text = {0};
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
        record->layer.obstacle = "an artboard colour that is not RGB";
    }
}

static const char *obstacle_in(Bytes key, Cursor content) {
    static const char adjustments[] =
        "brit levl curv expA vibA hue  hue2 blnc blwh phfl mixr clrL nvrt post thrs grdm selc";
    return psd_key_is(key, "lfx2 lmfx lfxs") && has_effects(content.rest) ? "layer effects"
           : psd_key_is(key, "knko") && cursor_u8(&content)               ? "a knockout"
           : psd_key_is(key, "brst") && content.rest.size > 0             ? "channels left out of blending"
           : psd_key_is(key, adjustments)                                 ? "an adjustment"
                                                                          : NULL;
}

static void read_block(PsdFile *file, Bytes key, Cursor content, PsdRecord *record, Details *details) {
    enum { OUTLINE_IS_OFF = 4 };
    const char *obstacle = obstacle_in(key, content);
    record->layer.obstacle = obstacle ? obstacle : record->layer.obstacle;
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

// Gives the obstacle, or NULL.
static const char *resolve_blending(const PsdFile *file, PsdRecord *record, const Details *details) {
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

// Gives the obstacle, or NULL.
static const char *resolve_masks(PsdRecord *record, const Details *details) {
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

static void resolve_record(const PsdFile *file, PsdRecord *record, const Details *details) {
    Layer *layer = &record->layer;
    const char *obstacles[] = {resolve_blending(file, record, details), resolve_masks(record, details),
                               details->has_old_effects && !details->has_new_effects ? "layer effects"
                                                                                     : NULL};
    for (size_t i = 0; i < COUNT_OF(obstacles) && !layer->obstacle; i++) {
        layer->obstacle = obstacles[i];
    }
    record->is_group_bottom = details->section == SECTION_BOTTOM;
    layer->is_group = details->section == SECTION_OPEN || details->section == SECTION_CLOSED;
    layer->is_isolated = layer->is_group && (!record->passes_through || layer->blend.opacity < 255 ||
                                             record->uses_mask[0] || record->uses_mask[1]);
}

inlay_status psd_read_record(Reader *reader, PsdFile *file, Cursor *info, PsdRecord *record) {
    enum { IS_HIDDEN = 2 };
    Details details = {.fill_opacity = 255};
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
