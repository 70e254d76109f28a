#include "pipeline/option_needs.h"

#include "base/path.h"
#include "base/text.h"
#include "pipeline/load/reading.h"
#include "pipeline/run/picture.h"

// What lies in an excluded folder or file is never looked at.
static bool leaves_something_out(Trial *trial) {
    if (trial->run->exclusions_used[trial->value->index]) {
        return true;
    }
    char *path = path_use_slashes(glob_unescape(&trial->arena, trial->value->text));
    trial->lacks_memory |= !path;
    for (size_t length = path ? strlen(path) : 0; length-- > 1;) {
        if (path[length] == '/' || path[length] == '#') {
            path[length] = '\0';
            if (is_excluded(&trial->exclusions, path, path_name(path))) {
                return true;
            }
        }
    }
    return false;
}

static bool renames_something(Trial *trial) {
    return trial->run->replacements_used[trial->value->index];
}

static bool matches_within_file(Trial *trial) {
    return inventory_has_match(trial->source->inventory, trial->value->need->names, trial->value->text);
}

static bool has_layers(Trial *trial) {
    return trial->source->inventory != NULL;
}

static bool has_companion(Trial *trial) {
    for (const Supply *supply = trial->run->supplies; supply; supply = supply->next) {
        if (trial->settings->suffixes[supply->plane] == trial->value->text) {
            return true;
        }
    }
    return false;
}

static bool is_sheet(Trial *trial) {
    return source_is_sheet(trial->source);
}

static bool had_color_key(Trial *trial) {
    return trial->source->parts && trial->source->parts->had_color_key;
}

static bool has_grid(Trial *trial) {
    const SheetSettings *sheet = &trial->source->traits->settings.sheet;
    return sheet->cell.w || sheet->count.w;
}

static bool has_islands(Trial *trial) {
    return trial->source->traits->settings.sheet.islands;
}

static bool is_trimmed(Trial *trial) {
    return trim_threshold(trial->run, trial->source) != TRIM_OFF;
}

static bool is_trimmed_frame(Trial *trial) {
    return trial->is_frame && is_trimmed(trial);
}

// A rule's is let be, since it outlasts a pivot that the editor moves or removes.
static bool is_frame_with_found_pivot(Trial *trial) {
    PivotKind kind = trial->source->traits->settings.pivot.kind;
    return trial->value->rule || (trial->is_frame && (kind == PIVOT_FEET || kind == PIVOT_CENTROID));
}

static bool times_an_animation(Trial *trial) {
    const Atlas *atlas = &trial->run->atlas;
    for (size_t i = 0; i < atlas->animation_count; i++) {
        if (atlas->animations[i].fps == trial->settings->fps) {
            return true;
        }
    }
    return false;
}

static bool has_polygons(Trial *trial) {
    return trial->settings->shape == SHAPE_POLYGON;
}

static bool has_free_size(Trial *trial) {
    return !options_was_set(trial->run->options, "size");
}

static bool has_choice_of_pixels(Trial *trial) {
    const TextureSettings *texture = &trial->settings->texture;
    return !texture->pixel_format || texture->kind == TEXTURE_PNG || texture_holds_blocks(texture);
}

static bool is_jpg(Trial *trial) {
    return trial->settings->texture.kind == TEXTURE_JPG;
}

static bool is_lossy(Trial *trial) {
    return is_jpg(trial) || trial->settings->texture.kind == TEXTURE_WEBP;
}

static bool has_palette(Trial *trial) {
    return trial->settings->texture.kind == TEXTURE_PNG8;
}

static bool has_mipmaps(Trial *trial) {
    return trial->settings->texture.mipmaps;
}

static bool has_scale(Trial *trial) {
    return trial->settings->scale.count > 0;
}

static bool has_several_scales(Trial *trial) {
    return next_scale(trial->run) != NULL;
}

static bool is_scaled(Trial *trial) {
    return has_several_scales(trial) || trial->run->atlas.scale != SCALE_ONE;
}

static bool is_in_project(Trial *trial) {
    return trial->value->at != NULL;
}

// --no-cache for one run says nothing against the project's limit.
static bool has_cache(Trial *trial) {
    const char *cache = trial->settings->cache;
    return is_in_project(trial) || (cache ? !text_equal(cache, "false") : trial->run->options->book != NULL);
}

static bool has_depfile(Trial *trial) {
    return trial->settings->depfile != NULL;
}

#define WITHIN_FILE(option, kind, thing) \
    { option, NEED_OF_FILE, matches_within_file, "matches no " thing, true, kind }
#define SUFFIX(option) \
    { option, NEED_OF_ART, has_companion, "ends the name of no sprite's companion", true, NAMES_OF_FILES }
#define SHEET(option) \
    { option, NEED_OF_FILE, is_sheet, "does nothing, since it applies to no whole image file" }
#define WITHOUT(option, scope, test, partner) \
    { option, scope, test, "does nothing without " partner }
#define FOR_LINT(option) \
    { option, NEED_OF_OPTIONS, is_in_project, "is for `inlay lint`, so it does nothing here" }

// An option that is not here always has an effect, or else the stage that cannot obey it says so.
static const Need needs[] = {
    {"exclude", NEED_OF_ART, leaves_something_out, "leaves nothing out", true, NAMES_OF_FILES},
    {"replace", NEED_OF_ART, renames_something, "matches no name", true, NAMES_OF_SPRITES},
    WITHIN_FILE("layers", NAMES_OF_LAYERS, "layer"),
    WITHIN_FILE("exclude-layers", NAMES_OF_LAYERS, "layer"),
    WITHIN_FILE("split-layers", NAMES_OF_LAYERS, "layer"),
    WITHIN_FILE("tags", NAMES_OF_TAGS, "tag"),
    WITHIN_FILE("exclude-tags", NAMES_OF_TAGS, "tag"),
    WITHIN_FILE("split-tags", NAMES_OF_TAGS, "tag"),
    WITHIN_FILE("split-slices", NAMES_OF_SLICES, "slice"),
    SUFFIX("normal-suffix"),
    SUFFIX("emissive-suffix"),
    SUFFIX("mask-suffix"),
    SHEET("grid"),
    SHEET("grid-count"),
    SHEET("islands"),
    {"color-key", NEED_OF_FILE, had_color_key,
     "does nothing, since no whole image file that it applies to has that colour"},
    WITHOUT("hidden-layers", NEED_OF_FILE, has_layers, "an Aseprite or Photoshop file"),
    WITHOUT("grid-margin", NEED_OF_FILE, has_grid, "--grid or --grid-count"),
    WITHOUT("grid-spacing", NEED_OF_FILE, has_grid, "--grid or --grid-count"),
    WITHOUT("island-gap", NEED_OF_FILE, has_islands, "--islands"),
    WITHOUT("alpha-threshold", NEED_OF_SPRITE, is_trimmed, "--trim"),
    WITHOUT("share-trim", NEED_OF_SPRITE, is_trimmed_frame, "an animation whose frames are trimmed"),
    WITHOUT("share-pivot", NEED_OF_SPRITE, is_frame_with_found_pivot,
            "an animation whose --pivot is feet or centroid"),
    WITHOUT("fps", NEED_OF_ART, times_an_animation, "an animation that has no timing of its own"),
    WITHOUT("max-vertices", NEED_OF_OPTIONS, has_polygons, "--shape polygon"),
    WITHOUT("mip-levels", NEED_OF_OPTIONS, has_mipmaps, "--mipmaps"),
    WITHOUT("scale-filter", NEED_OF_OPTIONS, is_scaled, "a --scale other than 1"),
    WITHOUT("hand-drawn", NEED_OF_OPTIONS, has_scale, "--scale"),
    WITHOUT("share-layout", NEED_OF_OPTIONS, has_several_scales, "several scales, as --scale 1,0.5"),
    WITHOUT("cache-limit", NEED_OF_OPTIONS, has_cache, "--cache"),
    WITHOUT("depfile-target", NEED_OF_OPTIONS, has_depfile, "--depfile"),
    {"max-size", NEED_OF_OPTIONS, has_free_size, "does nothing, since --size fixes the size of every page"},
    {"pixel-format", NEED_OF_OPTIONS, has_choice_of_pixels,
     "is for png, ktx2 and dds, so it does nothing here"},
    {"quality", NEED_OF_OPTIONS, is_lossy, "is for webp and jpg, so it does nothing here"},
    {"background", NEED_OF_OPTIONS, is_jpg, "is for jpg, so it does nothing here"},
    {"dither", NEED_OF_OPTIONS, has_palette, "is for png8, so it does nothing here"},
    FOR_LINT("tile-size"),
    FOR_LINT("max-halo"),
    FOR_LINT("clear-edges"),
    FOR_LINT("max-colors"),
    FOR_LINT("allow"),
};

const Need *need_at(size_t index) {
    return index < COUNT_OF(needs) ? &needs[index] : NULL;
}
