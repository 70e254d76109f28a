#include "project/option_table.h"

#include "base/limits.h"
#include "base/text.h"

static const char *const layouts[] = {"dense", "shelf", "rows", "grid", NULL};
static const char *const scale_filters[] = {"smooth", "nearest", NULL};
static const char *const color_profiles[] = {"note", "keep", "convert", NULL};
static const char *const shapes[] = {"rect", "dice", "polygon", NULL};
static const char *const efforts[] = {"fast", "good", "best", NULL};
static const char *const folder_names[] = {"keep", "drop", "prefix", NULL};

static const char *const pivot_names[] = {"top-left",
                                          "top-center",
                                          "top-right",
                                          "center-left",
                                          "center",
                                          "center-right",
                                          "bottom-left",
                                          "bottom-center",
                                          "bottom-right",
                                          "TL",
                                          "TC",
                                          "TR",
                                          "CL",
                                          "C",
                                          "CR",
                                          "BL",
                                          "BC",
                                          "BR",
                                          "feet",
                                          "centroid",
                                          NULL};

#define OPTION(option_name, field, kind, ...)                                                  \
    {                                                                                          \
        {.name = (option_name), .type = INLAY_OPTION_##kind, .section = SECTION, __VA_ARGS__}, \
            offsetof(Settings, field), sizeof(((Settings *)NULL)->field)                       \
    }

#define SWITCH(option_name, field, initial, text) \
    OPTION(option_name, field, SWITCH, .default_value = (initial), .help = (text))

#define INTEGER(option_name, field, initial, low, high, text)                                            \
    OPTION(option_name, field, INTEGER, .value_name = "N", .default_value = (initial), .minimum = (low), \
           .maximum = (high), .help = (text))

#define CHOICE(option_name, field, initial, names, text)                                                     \
    OPTION(option_name, field, CHOICE, .value_name = "NAME", .default_value = (initial), .choices = (names), \
           .help = (text))

#define SIZE(option_name, field, initial, text)                                                       \
    OPTION(option_name, field, SIZE, .value_name = "N|WxH", .default_value = (initial), .minimum = 1, \
           .maximum = LIMIT_PAGE_SIDE, .help = (text))

#define PATTERNS(option_name, field, ...)                                                       \
    OPTION(option_name, sprite.selection.field, PATTERN, .is_list = true, .value_name = "GLOB", \
           .help = __VA_ARGS__)

#define GRID_SIZE(option_name, field, initial, low, text)                                            \
    OPTION(option_name, sprite.sheet.field, SIZE, .value_name = "N|WxH", .default_value = (initial), \
           .minimum = (low), .maximum = LIMIT_SOURCE_SIDE, .help = (text))

static const Option options[] = {
#define SECTION "Input and output"
    OPTION("input", input, PATH, .is_list = true, .value_name = "PATH",
           .help = "A folder, searched with its subfolders, an image or an atlas's data file"),
    OPTION("only", only, PATH, .is_list = true, .value_name = "PATH",
           .help = "Of the input folder that has it, take only this file or folder. Names stay as they are"),
    OPTION("exclude", exclude, PATTERN, .is_list = true, .adds_up = true, .value_name = "GLOB",
           .help = "Leave out files, folders or FILE#SPRITE. Without a slash, it matches at any depth"),
    OPTION("output", output, PATH, .short_name = 'o', .value_name = "PATH", .default_value = "atlas",
           .help = "PATH.png and PATH.json, then PATH-1.png and so on; {n} or {n1} numbers every page"),
    OPTION("format", format, FORMAT, .is_list = true, .value_name = "A[,B]", .default_value = "json-hash",
           .help = "Data formats, which `inlay formats` lists, or your own as FILE.lua"),
    SWITCH("hash-names", hash_names, "false", "Put a hash of each page in its name, for web caches"),
#undef SECTION
#define SECTION "Sprites"
    SWITCH("trim", sprite.trim, "true", "Cut away clear margins"),
    INTEGER("alpha-threshold", sprite.alpha_threshold, "0", 0, 254, "Trimming takes alpha up to N as clear"),
    CHOICE("color-profile", sprite.color_profile, "note", color_profiles,
           "For art that is not sRGB: keep its numbers and name it; only keep them; or convert it to sRGB"),
    SWITCH("dedupe", dedupe, "true", "Store equal pixels once"),
    SWITCH("rotate", sprite.rotate, "false", "Allow quarter turns"),
    CHOICE("shape", shape, "rect", shapes,
           "What is packed: rectangles, or pieces or outlines of sprites that the game draws as meshes"),
    INTEGER("max-vertices", max_vertices, "12", 4, 256, "Most vertices in an outline of --shape polygon"),
    INTEGER("padding", padding, "2", 0, LIMIT_PAGE_SIDE, "Gap between sprites"),
    INTEGER("border", border, "0", 0, LIMIT_PAGE_SIDE, "Margin at the page's edge"),
    INTEGER("extrude", sprite.extrude, "0", 0, LIMIT_PAGE_SIDE, "Repeat each sprite's edge pixels outward"),
#undef SECTION
#define SECTION "Pages"
    SIZE("max-size", max_size, "4096", "Largest page; what does not fit goes on further pages"),
    SIZE("size", size, NULL, "Make every page exactly this size"),
    SWITCH("pot", pot, "false", "Page sides are powers of two"),
    SWITCH("square", square, "false", "Pages are square"),
    INTEGER("align", align, "1", 1, LIMIT_PAGE_SIDE, "Page sides are multiples of N"),
    INTEGER("max-pages", max_pages, NULL, 1, LIMIT_SPRITES, "Fail if more than N pages are needed"),
    CHOICE("layout", layout, "dense", layouts,
           "Best fit; rows by height; rows in name order; equal cells in name order"),
    INTEGER("row-width", row_width, NULL, 1, LIMIT_PAGE_SIDE,
            "The shelf, rows and grid layouts wrap at N pixels"),
    CHOICE("effort", effort, "good", efforts, "Work spent on layout and compression"),
    SWITCH("keep-layout", keep_layout, "false", "Record places in PATH.lock, and keep sprites in them"),
    SWITCH("repack", repack, "false", "Lay out afresh, and record the new places in PATH.lock"),
#undef SECTION
#define SECTION "Page images"
    CHOICE("texture", texture.kind, "png", texture_names, "The pages' file format"),
    CHOICE("pixel-format", texture.pixel_format, "auto", pixel_format_names,
           "How pages store colour; auto is the smallest lossless way, or in ktx2 and dds the best that the "
           "engine loads"),
    INTEGER("quality", texture.quality, NULL, 1, 100, "For webp, which is lossless if unset, and jpg (90)"),
    OPTION("background", texture.background, TEXT, .value_name = "COLOR", .default_value = "black",
           .help = "What a jpg shows through clear pixels: #rrggbb or a name"),
    SWITCH("dither", texture.dither, "false", "For png8: hide colour bands with fine grain"),
    SWITCH("bleed", texture.bleed, "false",
           "Spread colour under all clear pixels, against dark rims; edges get it unasked where needed"),
    SWITCH("premultiply", texture.premultiply, "false", "Multiply colour by alpha"),
    CHOICE("filter", texture.filter, "auto", page_filter_names,
           "How the engine is to sample pages, for formats that record it; nearest is for pixel art"),
    SWITCH("mipmaps", texture.mipmaps, "false",
           "Space sprites for mip levels, and store those in ktx2 and dds"),
    INTEGER("mip-levels", texture.mip_levels, "3", 2, MOST_MIP_LEVELS,
            "How many there are, with the page itself; each doubles the spacing"),
#undef SECTION
#define SECTION "Variants"
    OPTION("scale", scale, TEXT, .is_list = true, .value_name = "S[,S]",
           .help = "Make the atlas at each of these scales, as PATH@2x.png; scale 1 has no suffix"),
    OPTION("art-scale", art_scale, NUMBER, .value_name = "S", .maximum = 16,
           .help = "The scale that the art is drawn at, for the data to state; no pixel changes"),
    CHOICE("scale-filter", sprite.scale_filter, "smooth", scale_filters,
           "How sprites are scaled; nearest is for pixel art"),
    SWITCH("share-layout", share_layout, "false", "All scales have one layout, so their UVs are the same"),
    SWITCH("hand-drawn", hand_drawn, "true", "With --scale, take a file NAME@2x in place of scaling NAME"),
    OPTION("normal-suffix", suffixes[PLANE_NORMAL], TEXT, .value_name = "TEXT",
           .help = "Files whose names end so, as _n, are normal maps, and go on pages of their own"),
    OPTION("emissive-suffix", suffixes[PLANE_EMISSIVE], TEXT, .value_name = "TEXT",
           .help = "The same for emissive maps"),
    OPTION("mask-suffix", suffixes[PLANE_MASK], TEXT, .value_name = "TEXT", .help = "The same for masks"),
#undef SECTION
#define SECTION "Logic data"
    OPTION("pivot", sprite.pivot, PIVOT, .value_name = "X,Y|NAME", .choices = pivot_names,
           .help = "Fractions of the untrimmed sprite, pixels (12px,30px), a preset (TL, C, BC, bottom-left "
                   "and so on), feet or centroid"),
    INTEGER("outline", sprite.outline, NULL, 0, 1024, "Trace a collision outline of at most N vertices"),
    SWITCH("find-animations", sprite.find_animations, "true",
           "Make animations of numbered names, such as run_1, run_2"),
    OPTION("fps", fps, NUMBER, .value_name = "N", .maximum = 1000,
           .help = "Frames a second, for animations with no timing of their own"),
    SWITCH("share-pivot", sprite.share_pivot, "false",
           "An animation's frames share one feet or centroid pivot, so that it does not jitter"),
    SWITCH("share-trim", sprite.share_trim, "false", "An animation's frames share one trim box"),
#undef SECTION
#define SECTION "Layers and tags"
    PATTERNS("layers", layers, "Draw only these layers or groups of Aseprite and Photoshop files"),
    PATTERNS("exclude-layers", exclude_layers, "Leave out these layers or groups", .adds_up = true),
    PATTERNS("split-layers", split_layers, "Make each of these layers or groups a sprite of its own"),
    SWITCH("hidden-layers", sprite.selection.hidden_layers, "false", "Take hidden layers as visible"),
    PATTERNS("tags", tags, "Take only the frames of these Aseprite tags"),
    PATTERNS("exclude-tags", exclude_tags, "Leave out these tags with their frames", .adds_up = true),
    PATTERNS("split-tags", split_tags, "Name the frames of these tags after the tag, as hero/walk_0"),
    PATTERNS("split-slices", split_slices, "Make each of these Aseprite slices a sprite of its own"),
#undef SECTION
#define SECTION "Sheets"
    GRID_SIZE("grid", cell, NULL, 1, "Cut each image into cells of this size"),
    GRID_SIZE("grid-count", count, NULL, 1, "Cut each image into this many columns and rows"),
    GRID_SIZE("grid-margin", margin, "0", 0, "Pixels between a sheet's edge and its cells"),
    GRID_SIZE("grid-spacing", spacing, "0", 0, "Pixels between a sheet's cells"),
    SWITCH("islands", sprite.sheet.islands, "false", "Cut each image into its islands of visible pixels"),
    INTEGER("island-gap", sprite.sheet.island_gap, "0", 0, 64, "Islands up to N pixels apart are one sprite"),
    OPTION("color-key", sprite.sheet.color_key, TEXT, .value_name = "COLOR",
           .help = "Make this colour clear: #ff00ff, magenta, cyan, black, white, or corner for the top-left "
                   "pixel's"),
#undef SECTION
#define SECTION "Names"
    SWITCH("keep-extension", keep_extension, "false", "Names end with the file's extension"),
    CHOICE("folders", folders, "keep", folder_names,
           "Names keep the folders below the input, drop them, or also start with the input's name"),
    OPTION("prefix", prefix, TEXT, .value_name = "TEXT", .help = "Put TEXT before every name"),
    OPTION("replace", replace, TEXT, .is_list = true, .value_name = "REGEX=TEXT",
           .help = "Replace every match in a name; $1 is the first group"),
#undef SECTION
#define SECTION "Checks"
    OPTION("budget", budget, TEXT, .is_list = true, .value_name = "KIND=N",
           .help = "Fail if an atlas outgrows a limit, such as pages=2, gpu=32MB or bytes=500kB"),
    OPTION("report", report, PATH, .value_name = "FILE",
           .help = "Also write a web page with the atlas and the sprites that waste most of it"),
    SIZE("tile-size", sprite.lint.tile_size, NULL, "For lint: each sprite's size must be a multiple of this"),
    INTEGER("max-halo", sprite.lint.max_halo, NULL, 1, 100,
            "For lint: a partly clear fringe may be at most N percent of a sprite"),
    SWITCH("clear-edges", sprite.lint.clear_edges, "false", "For lint: art may not touch its canvas's edge"),
    INTEGER("max-colors", sprite.lint.max_colors, NULL, 1, 1 << 24,
            "For lint: at most N colours in a sprite"),
    OPTION("allow", sprite.lint.allow, TEXT, .is_list = true, .value_name = "KIND[,KIND]",
           .help = "For lint: pass over these kinds of finding"),
#undef SECTION
#define SECTION "Running"
    SWITCH("watch", watch, "false", "Pack again whenever an input changes, until Ctrl+C"),
    OPTION("cache", cache, PATH, .value_name = "DIR",
           .help = "Keep results here; a project uses .inlay-cache beside it. --no-cache turns it off"),
    INTEGER("cache-limit", cache_limit, "500", 1, 1000000, "Keep the cache within N megabytes"),
    OPTION("depfile", depfile, PATH, .value_name = "FILE",
           .help = "List what was read, for Make, Ninja or CMake"),
    OPTION("depfile-target", depfile_target, PATH, .value_name = "PATH",
           .help = "The depfile's target, such as a stamp file, in place of the outputs"),
    INTEGER("jobs", jobs, NULL, 0, 4096, "Threads to use; all cores if unset or 0"),
    SWITCH("force", force, "false", "Also replace files that do not belong to this atlas"),
    SWITCH("json", json, "false", "Print the result as one JSON object"),
    SWITCH("quiet", quiet, "false", "Print only errors"),
    SWITCH("timings", timings, "false", "Print how long each stage took"),
#undef SECTION
};

_Static_assert(COUNT_OF(options) <= MOST_OPTIONS, "sets of options need more bits");

const Option *option_at(size_t index) {
    return index < COUNT_OF(options) ? &options[index] : NULL;
}

size_t option_index(const Option *option) {
    return (size_t)(option - options);
}

const Option *option_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (text_same_words(name, options[i].info.name)) {
            return &options[i];
        }
    }
    return NULL;
}

bool option_is_for_sprites(const Option *option) {
    return option->offset >= offsetof(Settings, sprite) &&
           option_sprite_offset(option) < sizeof(SpriteSettings);
}

const inlay_option_info *inlay_option(size_t index) {
    return index < COUNT_OF(options) ? &options[index].info : NULL;
}
