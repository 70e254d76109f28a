// The .atlas text that libGDX (from 1.9.13) and Spine (from 4.0) share.
#include "base/containers.h"
#include "base/json.h"
#include "base/text.h"
#include "export/formats/built_in.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_INDEX_DIGITS = 9, BYTE_ORDER_MARK = 0xFEFF };

/** A frame's place in an animation, which libGDX knows as a region with a shared name and an index. */
typedef struct IndexedRegion {
    const inlay_animation *animation;
    long index;
    double milliseconds;
    struct IndexedRegion *next;
} IndexedRegion;

typedef struct FrameRegions {
    IndexedRegion *first;
    bool replace_name; /**< The frame has no region under its own name. */
} FrameRegions;

static bool is_trimmed_by_readers(const char *character) {
    int32_t code = 0;
    utf8_read(character, &code);
    return code <= ' ' || code == BYTE_ORDER_MARK || (code > 0x7F && unicode_is_space(code));
}

static const char *name_fault(const char *name) {
    size_t length = strcspn(name, ":\r\n");
    if (name[length]) {
        return name[length] == ':' ? "contains a colon" : "contains a line break";
    }
    size_t last = length - (length > 0);
    while (last > 0 && ((uint8_t)name[last] & 0xC0) == 0x80) {
        last--;
    }
    return is_trimmed_by_readers(name) || is_trimmed_by_readers(name + last) ? "starts or ends with a space"
                                                                             : NULL;
}

// The number of "run_12" in the animation "run", or -1.
static long index_in_name(const char *name, const inlay_animation *animation) {
    size_t length = strlen(animation->name);
    if (!text_starts_with(name, animation->name) || name[length] != '_') {
        return -1;
    }
    const char *number = name + length + 1;
    size_t digits = strspn(number, "0123456789");
    return digits > 0 && digits <= MOST_INDEX_DIGITS && !number[digits] ? strtol(number, NULL, 10) : -1;
}

// Whether libGDX's own packer would make the same animation of these names.
static bool follows_convention(const Atlas *atlas, const inlay_animation *animation) {
    long previous = -1;
    for (size_t i = 0; i < animation->frame_count; i++) {
        long index = index_in_name(atlas->frames[animation->frames[i]].name, animation);
        if (index <= previous) {
            return false;
        }
        previous = index;
    }
    return animation->direction == INLAY_FORWARD;
}

static void index_animation(Export *export, const inlay_animation *animation, FrameRegions *regions) {
    const Atlas *atlas = export->atlas;
    bool is_conventional = follows_convention(atlas, animation);
    if (!is_conventional && animation_is_plain(atlas, animation)) {
        return;
    }
    size_t count = animation_step_count(animation);
    IndexedRegion *steps = ARENA_ARRAY(&export->arena, IndexedRegion, count);
    if (!export_check_memory(export, steps != NULL)) {
        return;
    }
    for (size_t i = count; i-- > 0;) {
        AnimationStep step = animation_step(animation, i);
        long index = is_conventional ? index_in_name(atlas->frames[step.frame].name, animation) : (long)i;
        steps[i] = (IndexedRegion){animation, index, step.milliseconds, regions[step.frame].first};
        regions[step.frame].first = &steps[i];
        regions[step.frame].replace_name |= is_conventional;
    }
    export_check_name(export, name_fault, "animation", animation->name, NULL);
}

static void index_animations(Export *export, FrameRegions *regions) {
    const Atlas *atlas = export->atlas;
    TextMap sprites = {export->arena.allocator};
    if (atlas->animation_count == 0 ||
        !export_check_memory(export, text_map_reserve(&sprites, atlas->frame_count))) {
        return;
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        text_map_add(&sprites, atlas->frames[i].name, i);
    }
    for (size_t i = 0; i < atlas->animation_count && !export->status; i++) {
        const inlay_animation *animation = &atlas->animations[i];
        if (text_map_find(&sprites, animation->name) == TEXT_MAP_MISSING) {
            index_animation(export, animation, regions);
        } else if (!animation_is_plain(atlas, animation)) {
            log_warning(export->log, NOWHERE,
                        "libgdx cannot tell the animation \"%s\" from the sprite of that name, so its file "
                        "leaves the animation out. Rename one",
                        animation->name);
        }
    }
    text_map_free(&sprites);
}

// Both readers take only whole numbers.
static void write_values(Buffer *out, const char *key, const double *values, size_t count) {
    buffer_text(out, key);
    for (size_t i = 0; i < count; i++) {
        json_int(out, i ? "," : ":", llround(values[i]));
    }
    buffer_char(out, '\n');
}

static void write_insets(Buffer *out, const char *key, const inlay_insets *insets) {
    if (insets) {
        write_values(out, key, (double[]){insets->left, insets->right, insets->top, insets->bottom}, 4);
    }
}

// Keys of our own, for AtlasRegion.findValue. Like the offsets, they count from the bottom-left.
static void write_logic(Buffer *out, const inlay_logic *logic, int height) {
    if (logic->pivot) {
        write_values(out, "pivot", (double[]){logic->pivot->x, height - logic->pivot->y}, 2);
    }
    for (size_t i = 0; i < logic->point_count; i++) {
        const inlay_point *point = &logic->points[i];
        buffer_text(out, "point.");
        write_values(out, point->name, (double[]){point->x, height - point->y}, 2);
    }
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        buffer_text(out, "box.");
        write_values(out, box->name, (double[]){box->x, height - box->y - box->h, box->w, box->h}, 4);
    }
}

static void write_region(Buffer *out, const char *name, const inlay_frame *frame, bool with_logic) {
    inlay_rect trim = frame->trim;
    inlay_size source = frame->source;
    buffer_text(out, name);
    write_values(out, "\nbounds", (double[]){frame->x, frame->y, trim.w, trim.h}, 4);
    if (frame_is_trimmed(frame)) {
        write_values(out, "offsets", (double[]){trim.x, source.h - trim.y - trim.h, source.w, source.h}, 4);
    }
    buffer_text(out, frame->rotation == INLAY_UPRIGHT ? "" : "rotate:90\n");
    write_insets(out, "split", frame->logic->slice);
    write_insets(out, "pad", frame->logic->content);
    if (with_logic) {
        write_logic(out, frame->logic, source.h);
    }
}

static void write_indexed_regions(Buffer *out, const inlay_frame *frame, const IndexedRegion *region) {
    for (; region; region = region->next) {
        write_region(out, region->animation->name, frame, true);
        write_values(out, "index", (double[]){region->index}, 1);
        if (region->animation->durations) {
            write_values(out, "duration", &region->milliseconds, 1);
        }
        buffer_text(out, region->animation->loop ? "" : "loop:0\n");
    }
}

// For shrinking, then for enlarging. The first also tells the engine to make mip levels.
static const char *filter_words(const TextureSettings *texture, PageFilter usual) {
    if (texture->mipmaps) {
        return texture->filter == PAGE_FILTER_NEAREST ? "MipMapNearestLinear,Nearest"
                                                      : "MipMapLinearLinear,Linear";
    }
    return (texture->filter ? (PageFilter)texture->filter : usual) == PAGE_FILTER_NEAREST ? "Nearest,Nearest"
                                                                                          : "Linear,Linear";
}

// Spine passes no `regions`, since a skeleton finds each region by its whole name.
static void write_pages(Export *export, PageFilter usual_filter, const FrameRegions *regions) {
    const Atlas *atlas = export->atlas;
    Buffer *out = export_atlas_file(export, ".atlas");
    const char *filter = filter_words(&atlas->settings->texture, usual_filter);
    for (size_t page = 0; page < atlas->page_count; page++) {
        const inlay_page *image = &atlas->pages[page];
        buffer_printf(out, "%s%s\nsize:%d,%d\nfilter:%s\n", page ? "\n" : "", image->image, image->size.w,
                      image->size.h, filter);
        // Spine 4 leaves this default out, so by it a filtered page is known for libGDX's.
        buffer_text(out, regions && !text_equal(filter, "Nearest,Nearest") ? "repeat:none\n" : "");
        buffer_text(out, atlas->settings->texture.premultiply ? "pma:true\n" : "");
        if (!regions && atlas_stated_scale(atlas) != 1) {
            buffer_format(out, "scale:%g\n", atlas_stated_scale(atlas));
        }
        for (size_t i = 0; i < atlas->page_frames[page].count; i++) {
            size_t index = atlas->page_frames[page].items[i];
            const inlay_frame *frame = &atlas->frames[index];
            if (!regions || !regions[index].replace_name) {
                write_region(out, frame->name, frame, regions != NULL);
            }
            write_indexed_regions(out, frame, regions ? regions[index].first : NULL);
        }
    }
}

static void write_libgdx(Export *export) {
    FrameRegions *regions = ARENA_ARRAY(&export->arena, FrameRegions, export->atlas->frame_count);
    export_check_names(export, name_fault);
    export_check_logic_names(export, name_fault);
    if (export_check_memory(export, regions != NULL)) {
        index_animations(export, regions);
        write_pages(export, PAGE_FILTER_NEAREST, regions);
    }
}

static void write_spine(Export *export) {
    export_check_names(export, name_fault);
    write_pages(export, PAGE_FILTER_LINEAR, NULL);
}

const Format libgdx_format = {
    .info = {.name = "libgdx",
             .needs = &libgdx_needs,
             .description = "libGDX TextureAtlas; an animation's frames share a name",
             .extension = ".atlas",
             .rotation = INLAY_COUNTERCLOCKWISE,
             .trim = true,
             .pages = true,
             .pivots = true,
             .slices = true,
             .points_and_boxes = true,
             .animations = true},
    .write = write_libgdx,
    .signature = "\nfilter:",
};

const Format spine_format = {
    .info = {.name = "spine",
             .needs = &spine_needs,
             .description = "Atlas for the Spine 4 runtimes",
             .extension = ".atlas",
             .rotation = INLAY_COUNTERCLOCKWISE,
             .trim = true,
             .pages = true,
             .slices = true},
    .write = write_spine,
    .signature = "\nfilter:",
};
