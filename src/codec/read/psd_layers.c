// The layer records of a Photoshop file. They run from the bottom up, and a group's follows its layers.
#include "base/limits.h"
#include "codec/read/psd.h"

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
            layer->obstacle = "a clipping base with \"Blend Clipped Layers as Group\" switched off";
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
                record->layer.obstacle = "a fill opacity together with pass-through blending";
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
