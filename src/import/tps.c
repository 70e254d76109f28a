#include "import/tps.h"

#include "base/glob.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "export/format.h"
#include "export/page_needs.h"
#include "import/pages.h"
#include "import/project_text.h"
#include "project/option_value.h"

#include <math.h>

/** One of TexturePacker's exporters. */
typedef struct TpsExporter {
    const char *name;   /**< A pattern. */
    const char *format; /**< Ours that serves the same engine, or NULL. */
    bool drops_extensions;
} TpsExporter;

typedef struct Tps {
    const Host *host;
    Parsing *parsing;
    Buffer *out;
    const Json *root, *sprites; /**< Its settings, and those that are for every sprite. */
    const char *folder;         /**< That of the .tps, as the new project file reaches it. */
    const TpsExporter *exporter;
    const Json *variant; /**< The one at scale 1, or NULL. */
    const Format *format;
    bool keeps_extension, prepends_folder, writes_pivots;
    inlay_vector pivot;
    size_t unwritten_pivots, scaled_sprites; /**< In the atlas at hand. */
} Tps;

/** Adds to the list of what could not be carried over. */
#define TPS_LEAVE_OUT(tps, ...) \
    log_warning((tps)->parsing->log, IN_FILE((tps)->parsing->document.path), "not carried over: " __VA_ARGS__)

// The text of a member, or `usual` if it is missing.
static const char *text_at(const Tps *tps, const Json *object, const char *key, const char *usual) {
    const char *text = as_text(tps->parsing, field(object, key));
    return text ? text : usual;
}

// Whether a setting at the top has this value.
static bool is_set_to(const Tps *tps, const char *key, const char *value) {
    return says(field(tps->root, key), value);
}

static bool has_multipack(const Tps *tps) {
    return is_set_to(tps, "multiPack", "true") || is_set_to(tps, "multiPackMode", "MultiPackAuto");
}

// A path in the file, tidied; "" after a failure.
static const char *tidy_path(const Tps *tps, const char *text) {
    Arena *arena = tps->parsing->arena;
    const char *path = parsing_text(tps->parsing, path_use_slashes(arena_text(arena, text ? text : "")));
    return parsing_text(tps->parsing, path_tidy(arena, path));
}

static const char *path_below(const Tps *tps, const char *folder, const char *path) {
    bool has_drive = path[0] && path[1] == ':';
    const char *joined = path_join(tps->parsing->arena, has_drive ? "" : folder, path);
    joined = tidy_path(tps, parsing_text(tps->parsing, joined));
    return *joined ? joined : ".";
}

static const char *path_from_tps(const Tps *tps, const char *path) {
    Parsing *parsing = tps->parsing;
    return path_below(tps, parsing_text(parsing, path_parent(parsing->arena, parsing->document.path)), path);
}

// How a TexturePacker project stores its pages.

static const char *const gpu_formats[] = {
    [PIXEL_FORMAT_RGBA8] = "RGBA8888",    [PIXEL_FORMAT_BC1] = "DXT1",
    [PIXEL_FORMAT_BC3] = "DXT5",          [PIXEL_FORMAT_ASTC_4X4] = "ASTC_4x4",
    [PIXEL_FORMAT_ASTC_5X5] = "ASTC_5x5", [PIXEL_FORMAT_ASTC_6X6] = "ASTC_6x6",
    [PIXEL_FORMAT_ASTC_8X8] = "ASTC_8x8"};

// Auto if we have no such format for this kind of texture.
static PixelFormat find_pixel_format(TextureKind kind, const char *name) {
    for (size_t i = 0; kind_holds_blocks(kind) && i < COUNT_OF(gpu_formats); i++) {
        if (gpu_formats[i] && text_equal(name, gpu_formats[i]) &&
            (kind == TEXTURE_KTX2 || i < PIXEL_FORMAT_ASTC_4X4)) {
            return (PixelFormat)i;
        }
    }
    return PIXEL_FORMAT_AUTO;
}

static TextureKind write_kind(const Tps *tps, const char *pixels) {
    const char *name = text_at(tps, tps->root, "textureFormat", "png");
    for (int kind = 0; texture_names[kind]; kind++) {
        PixelFormat format = find_pixel_format(kind, pixels);
        if (text_equal(name, texture_names[kind]) &&
            needs_allow_texture(tps->format->info.needs, kind, format ? format : PIXEL_FORMAT_RGBA8)) {
            if (kind != TEXTURE_PNG) {
                json_text(tps->out, PROJECT_KEY("texture"), name);
            }
            return (TextureKind)kind;
        }
    }
    TPS_LEAVE_OUT(tps, "textureFormat is %s. Pages are lossless PNG", name);
    return TEXTURE_PNG;
}

static PixelFormat write_pixel_format(const Tps *tps, TextureKind kind, const char *name) {
    PixelFormat ours = find_pixel_format(kind, name);
    if (kind_holds_blocks(kind)) {
        json_text(tps->out, PROJECT_KEY("pixel-format"),
                  pixel_format_names[ours ? ours : PIXEL_FORMAT_RGBA8]);
    }
    if (!ours && !text_equal(name, "RGBA8888") && !(kind == TEXTURE_JPG && text_equal(name, "RGB888"))) {
        TPS_LEAVE_OUT(tps, "outputFormat is %s. Pages keep 8 bits a channel", name);
    }
    return ours;
}

// Older releases have a switch for this, and one for bleeding.
static bool asks_to_premultiply(const Tps *tps) {
    return is_set_to(tps, "alphaHandling", "PremultiplyAlpha") || is_set_to(tps, "premultiplyAlpha", "true");
}

// Past 100, a WebP is lossless.
static void write_quality(const Tps *tps, TextureKind kind) {
    const Json *quality = field(tps->root, kind == TEXTURE_JPG ? "jpgQuality" : "webpQualityLevel");
    if (!quality || (kind != TEXTURE_JPG && kind != TEXTURE_WEBP) || as_int(tps->parsing, quality) > 100) {
        return;
    }
    if (kind == TEXTURE_WEBP && asks_to_premultiply(tps) &&
        needs_allow_premultiplied(tps->format->info.needs, kind)) {
        TPS_LEAVE_OUT(tps, "webpQualityLevel. Premultiplied pages are lossless, or their clear pixels glow");
    } else {
        json_int(tps->out, PROJECT_KEY("quality"), max_int(as_int(tps->parsing, quality), 1));
    }
}

static void write_alpha(const Tps *tps, TextureKind kind, PixelFormat pixel_format) {
    const Json *handling = field(tps->root, "alphaHandling");
    bool premultiplies = asks_to_premultiply(tps);
    bool bleeds = says(handling, "ReduceBorderArtifacts") || is_set_to(tps, "reduceBorderArtifacts", "true");
    if (kind == TEXTURE_JPG && (premultiplies || bleeds)) {
        TPS_LEAVE_OUT(tps, "%s. A jpg has no alpha, so its sprites lie on \"background\"",
                      premultiplies ? "PremultiplyAlpha" : "ReduceBorderArtifacts");
    } else if (premultiplies && !needs_allow_premultiplied(tps->format->info.needs, kind)) {
        TPS_LEAVE_OUT(tps, "PremultiplyAlpha. The engine multiplies by alpha itself");
    } else if (pixel_format == PIXEL_FORMAT_BC1 && bleeds && !premultiplies) {
        TPS_LEAVE_OUT(tps, "ReduceBorderArtifacts. The clear pixels of DXT1 are black");
    } else {
        write_member_if(tps->out, premultiplies || bleeds, premultiplies ? "premultiply" : "bleed", "true");
    }
}

static void write_texture(const Tps *tps) {
    const char *pixels = text_at(tps, tps->root, "outputFormat", "RGBA8888");
    TextureKind kind = write_kind(tps, pixels);
    PixelFormat pixel_format = write_pixel_format(tps, kind, pixels);
    write_quality(tps, kind);
    write_alpha(tps, kind, pixel_format);
}

// TexturePacker's scale and its scaling variants, as the option "scale".

typedef struct Scales {
    double items[LIMIT_SCALES];
    size_t count;
} Scales;

static double scale_in(const Tps *tps, const Json *object) {
    return field(object, "scale") ? as_number(tps->parsing, field(object, "scale")) : 1;
}

// A variant's scale, times the one that is for all sprites. `variant` may be NULL.
static double variant_scale(const Tps *tps, const Json *variant) {
    return round(scale_in(tps, tps->sprites) * scale_in(tps, variant) * SCALE_ONE) / SCALE_ONE;
}

static bool add_scale(Scales *scales, double scale) {
    bool is_possible =
        scales->count < LIMIT_SCALES && scale * SCALE_ONE >= LEAST_SCALE && scale * SCALE_ONE <= MOST_SCALE;
    for (size_t i = 0; i < scales->count; i++) {
        is_possible &= scales->items[i] != scale;
    }
    if (is_possible) {
        scales->items[scales->count++] = scale;
    }
    return is_possible;
}

static void list_differences(const Tps *tps, const Json *variant, const char *name, const char *scale) {
    const char *filter = text_at(tps, variant, "spriteFilter", "");
    const char *base = text_at(tps, tps->variant, "extension", "");
    const char *ours = SCRATCH_PRINTF(tps->parsing, "%s@%sx", base, scale);
    if (!text_equal(scale, "1") && !text_equal(name, ours)) {
        TPS_LEAVE_OUT(tps, "the name \"%s\" of the variant at scale %s. Its files are named with %s", name,
                      scale, ours);
    }
    if (*filter) {
        TPS_LEAVE_OUT(tps, "the sprite filter of the variant \"%s\". It has all the sprites", name);
    }
    inlay_size most = as_size(tps->parsing, field(variant, "maxTextureSize"));
    if (most.w > 0 || most.h > 0) {
        TPS_LEAVE_OUT(tps, "the page limit of the variant \"%s\". All variants share one", name);
    }
}

static void add_variant(const Tps *tps, const Json *variant, Scales *scales) {
    double scale = variant_scale(tps, variant);
    const char *name = text_at(tps, variant, "extension", "");
    if (!add_scale(scales, scale)) {
        TPS_LEAVE_OUT(tps, "the variant \"%s\". There can be %d scales, all different, from 0.01 to 16", name,
                      LIMIT_SCALES);
        return;
    }
    Buffer digits = {tps->host->allocator};
    buffer_number(&digits, scale);
    list_differences(tps, variant, name,
                     parsing_text(tps->parsing, buffer_move_text(&digits, tps->parsing->arena)));
}

static void write_filter(const Tps *tps) {
    const char *mode = text_at(tps, tps->sprites, "scaleMode", "Smooth");
    if (text_equal(mode, "Smooth")) {
        return;
    }
    buffer_text(tps->out, PROJECT_KEY("scale-filter") "\"nearest\"");
    if (!text_equal(mode, "Fast")) {
        TPS_LEAVE_OUT(tps, "scaleMode is %s. Each new pixel copies the nearest old one", mode);
    }
}

static void write_scales(const Tps *tps) {
    const Json *variants = field(tps->root, "autoSDSettings");
    Scales scales = {0};
    PARSING_EACH (tps->parsing, variant, variants) {
        add_variant(tps, variant, &scales);
    }
    if (child_count(variants) == 0) {
        add_variant(tps, NULL, &scales);
    }
    if (scales.count == 0 || (scales.count == 1 && scales.items[0] == 1)) {
        return;
    }
    write_numbers(tps->out, PROJECT_KEY("scale"), scales.items, scales.count);
    buffer_text(tps->out,
                PROJECT_KEY("hand-drawn") "false"); // to TexturePacker, icon@2x is a sprite of its own
    write_filter(tps);
    bool shares_layout = scales.count > 1 && is_set_to(tps, "forceIdenticalLayout", "true");
    write_member_if(tps->out, shares_layout, "share-layout", "true");
}

// TexturePacker's settings for single sprites, which go by source file, as rules, which go by name.

// Its path below the input that holds it; NULL if none does.
static const char *find_below_input(const Tps *tps, const TextMap *inputs, const char *path) {
    Arena *arena = tps->parsing->arena;
    if (text_map_find(inputs, path) != TEXT_MAP_MISSING) {
        return path_name(path);
    }
    char *folder = parsing_got(tps->parsing, arena_text(arena, path));
    for (char *slash = NULL; folder && *folder;) {
        slash = strrchr(folder, '/');
        *(slash ? slash : folder) = '\0';
        if (text_map_find(inputs, folder) == TEXT_MAP_MISSING) {
            continue;
        }
        const char *below = path + (slash ? slash - folder + 1 : 0);
        const char *resolved =
            tps->prepends_folder ? file_resolve(tps->host->files, arena, path_from_tps(tps, folder)) : "";
        return parsing_got(tps->parsing, resolved ? path_join(arena, path_name(resolved), below) : NULL);
    }
    return NULL;
}

static const char *name_of(const Tps *tps, const char *below) {
    const char *extension = path_extension(below);
    size_t length = (size_t)(extension - below);
    length -= length > 2 && text_equal_any_case(extension - 2, ".9.png") ? 2 : 0;
    return SCRATCH_PRINTF(tps->parsing, "%.*s%s", (int)length, below, tps->keeps_extension ? extension : "");
}

// Both of its rectangles are in the middle of the sprite, so the borders need the sprite's size.
static void write_slice(const Tps *tps, Buffer *out, const Json *settings, const char *path) {
    Arena arena = {out->allocator};
    Image image = {0};
    inlay_status status = image_load(tps->host, path_from_tps(tps, path), TRIM_OFF, &arena, &image, NULL);
    bool is_read = status == INLAY_OK;
    parsing_check_memory(tps->parsing, status != INLAY_NO_MEMORY);
    arena_free(&arena);
    inlay_size size = {image.w, image.h};
    inlay_insets slice =
        insets_around(as_listed_rect(tps->parsing, need(tps->parsing, settings, "scale9Borders")), size);
    if (!is_read || !insets_fit(slice, size)) {
        TPS_LEAVE_OUT(tps, "the nine-slice of %s, %s", path,
                      is_read ? "which does not fit in it" : "which cannot be read");
        return;
    }
    write_insets(out, ", \"slice\": ", &slice);
    // Only libGDX is given the content's place.
    const Json *padding =
        text_equal(tps->format->info.name, "libgdx") ? field(settings, "scale9Paddings") : NULL;
    inlay_insets content = insets_around(as_listed_rect(tps->parsing, padding), size);
    write_insets(out, ", \"content\": ", padding && insets_fit(content, size) ? &content : NULL);
}

// A pivot is stored from the top, even for an exporter that writes it from the bottom.
static const char *members_of(Tps *tps, const Json *settings, const char *path) {
    Buffer out = {tps->host->allocator};
    const Json *own = field(settings, "pivotPoint");
    inlay_vector pivot = own ? as_listed_vector(tps->parsing, own) : tps->pivot;
    bool is_special = pivot.x != tps->pivot.x || pivot.y != tps->pivot.y;
    if (is_special && tps->writes_pivots) {
        write_numbers(&out, ", \"pivot\": ", (double[]){pivot.x, pivot.y}, 2);
    }
    tps->unwritten_pivots += is_special && !tps->writes_pivots;
    tps->scaled_sprites +=
        field(settings, "spriteScale") && as_number(tps->parsing, field(settings, "spriteScale")) != 1;
    // The guides of a .9.png are read when it is packed.
    if (says(field(settings, "scale9Enabled"), "true") && !says(field(settings, "scale9FromFile"), "true")) {
        write_slice(tps, &out, settings, path);
    }
    return parsing_got(tps->parsing, buffer_move_text(&out, tps->parsing->arena));
}

static void write_sprite_rules(Tps *tps, const Json *inputs, const char *indent) {
    Parsing *parsing = tps->parsing;
    const Json *all = field(tps->root, "individualSpriteSettings");
    SpriteRule *rules = PARSING_ARRAY(parsing, SpriteRule, child_count(all));
    TextMap paths = {parsing->arena->allocator};
    PARSING_EACH (parsing, input, inputs) {
        parsing_check_memory(parsing,
                             text_map_add(&paths, tidy_path(tps, input->text), 0) != TEXT_MAP_MISSING);
    }
    tps->unwritten_pivots = tps->scaled_sprites = 0;
    size_t count = 0;
    PARSING_EACH (parsing, settings, all) {
        const char *path = tidy_path(tps, settings->key);
        const char *below = find_below_input(tps, &paths, path);
        if (below) {
            rules[count++] = (SpriteRule){name_of(tps, below), members_of(tps, settings, path)};
        }
    }
    text_map_free(&paths);
    if (parsing->status != INLAY_OK) {
        return;
    }
    write_rules(tps->out, indent, rules, count);
    if (tps->unwritten_pivots) {
        TPS_LEAVE_OUT(tps, "the pivots of %zu sprite%s, since writePivotPoints is off", tps->unwritten_pivots,
                      plural(tps->unwritten_pivots));
    }
    if (tps->scaled_sprites) {
        TPS_LEAVE_OUT(tps, "spriteScale, on %zu sprite%s. Sprites keep their size", tps->scaled_sprites,
                      plural(tps->scaled_sprites));
    }
}

// TexturePacker's settings as our options, and the list of those that have none.

/** A setting that has no option here. */
typedef struct Unmatched {
    const char *group; /**< NULL at the top. */
    const char *key;
    const char *harmless; /**< A pattern for the values that lose nothing. */
    const char *instead;
} Unmatched;

#define SPRITES "globalSpriteSettings"

static const Unmatched unmatched[] = {
    {NULL, "alphaHandling", "{ClearTransparentPixels,ReduceBorderArtifacts,PremultiplyAlpha}",
     "Clear pixels are black"},
    {NULL, "textureSubPath", "", "The data names its image without a folder"},
    {NULL, "backgroundColor", "0", "Pages are clear between the sprites; for a jpg, set \"background\""},
    {NULL, "flipPVR", "false", "Pages are not flipped"},
    {NULL, "shapeDebug", "false", "No outlines are drawn"},
    {NULL, "commonDivisorX", "1", "Sprites keep their widths"},
    {NULL, "commonDivisorY", "1", "Sprites keep their heights"},
    {"algorithmSettings", "algorithm", "{MaxRects,Basic,Grid,Polygon}", "Sprites are packed as rectangles"},
    {SPRITES, "trimMode", "{None,Trim,Polygon}",
     "Sprites are trimmed to rectangles, and keep their source size"},
    {SPRITES, "innerPadding", "0", "Nothing is added inside a frame"},
};

static void list_unmatched(const Tps *tps) {
    for (size_t i = 0; i < COUNT_OF(unmatched); i++) {
        const Unmatched *row = &unmatched[i];
        const char *value =
            as_text(tps->parsing, field(row->group ? field(tps->root, row->group) : tps->root, row->key));
        if (value && !glob_match(row->harmless, value, strlen(value))) {
            TPS_LEAVE_OUT(tps, "%s is %s. %s", row->key, value, row->instead);
        }
    }
    if (*text_at(tps, field(tps->root, "contentProtection"), "key", "")) {
        TPS_LEAVE_OUT(tps, "content protection. Pages are not encrypted");
    }
    if (child_count(field(tps->root, "exporterProperties"))) {
        TPS_LEAVE_OUT(tps, "the exporter's own properties");
    }
}

static void write_format(Tps *tps) {
    tps->format = tps->exporter->format ? format_find(tps->exporter->format) : NULL;
    if (!tps->format) {
        TPS_LEAVE_OUT(tps, "dataFormat is %s. The format is json-hash; `inlay formats` lists the others",
                      field(tps->root, "dataFormat")->text);
        tps->format = format_find("json-hash");
    }
    write_texts(tps->out, PROJECT_KEY("format"), &tps->format->info.name, 1);
}

static void write_sprite_options(const Tps *tps) {
    Parsing *parsing = tps->parsing;
    Buffer *out = tps->out;
    json_int(out, PROJECT_KEY("padding"), as_int(parsing, field(tps->root, "shapePadding")));
    json_int(out, PROJECT_KEY("border"), as_int(parsing, field(tps->root, "borderPadding")));
    json_int(out, PROJECT_KEY("extrude"), as_int(parsing, field(tps->sprites, "extrude")));
    write_member_if(
        out, says(field(tps->sprites, "trimMode"), "None") || says(field(tps->sprites, "allowTrim"), "false"),
        "trim", "false");
    int threshold = as_int(parsing, field(tps->sprites, "trimThreshold"));
    if (threshold > 1) { // it cuts what is below its threshold, and we what is not above ours
        json_int(out, PROJECT_KEY("alpha-threshold"), threshold - 1);
    }
    write_member_if(out, says(field(tps->sprites, "heuristicMask"), "true"), "color-key", "\"corner\"");
    bool rotates = as_flag(parsing, field(tps->root, "allowRotation"));
    if (rotates && tps->format->info.rotation == INLAY_UPRIGHT) {
        TPS_LEAVE_OUT(tps, "allowRotation is true. The %s format keeps sprites upright",
                      tps->format->info.name);
    } else if (rotates) {
        buffer_text(out, PROJECT_KEY("rotate") "true");
    }
    write_member_if(out, is_set_to(tps, "autoAliasEnabled", "false"), "dedupe", "false");
    write_member_if(out, is_set_to(tps, "autodetectAnimations", "false"), "find-animations", "false");
}

// A side that is unset is -1.
static void write_page_options(const Tps *tps) {
    const Json *layout = field(tps->root, "algorithmSettings");
    inlay_size most = as_size(tps->parsing, field(tps->root, "maxTextureSize"));
    inlay_size fixed = as_size(tps->parsing, field(tps->root, "fixedTextureSize"));
    inlay_size size = {fixed.w > 0 ? fixed.w : most.w, fixed.h > 0 ? fixed.h : most.h};
    if ((fixed.w > 0) != (fixed.h > 0)) {
        TPS_LEAVE_OUT(tps, "a fixed size for one side only. It is that side's limit");
    }
    if (max_int(size.w, size.h) > LIMIT_PAGE_SIDE) {
        TPS_LEAVE_OUT(tps, "a page of %dx%d. The limit is %d a side", size.w, size.h, LIMIT_PAGE_SIDE);
    }
    if (size.w > 0 && size.h > 0) {
        buffer_printf(tps->out, "%s\"%dx%d\"",
                      fixed.w > 0 && fixed.h > 0 ? PROJECT_KEY("size") : PROJECT_KEY("max-size"),
                      min_int(size.w, LIMIT_PAGE_SIDE), min_int(size.h, LIMIT_PAGE_SIDE));
    }
    // A fixed size wins over the rules for choosing one.
    const Json *rules = fixed.w > 0 && fixed.h > 0 ? NULL : layout;
    write_member_if(tps->out, says(field(rules, "sizeConstraints"), "POT"), "pot", "true");
    write_member_if(tps->out, says(field(rules, "sizeConstraints"), "MultipleOf4"), "align", "4");
    write_member_if(tps->out, says(field(rules, "forceSquared"), "true"), "square", "true");
    const Json *algorithm = field(layout, "algorithm");
    bool is_by_name = says(field(field(layout, "basic"), "sortBy"), "Name");
    write_member_if(tps->out, says(algorithm, "Grid"), "layout", "\"grid\"");
    write_member_if(tps->out, says(algorithm, "Basic") && is_by_name, "layout", "\"rows\"");
    write_member_if(tps->out, !has_multipack(tps), "max-pages", "1");
}

// With any other algorithm their boxes do not overlap, so the game may well be drawing those.
static void write_shape(const Tps *tps) {
    if (!says(field(tps->sprites, "trimMode"), "Polygon")) {
        return;
    }
    bool interlocks = says(field(field(tps->root, "algorithmSettings"), "algorithm"), "Polygon");
    const char *reason = !tps->format->info.polygons ? "this format has no meshes"
                         : !interlocks || !tps->exporter->format
                             ? "the game may not draw meshes. If it does, set \"shape\" to \"polygon\""
                             : NULL;
    if (reason) {
        TPS_LEAVE_OUT(tps, "trimMode is Polygon. Sprites are rectangles, since %s", reason);
    } else {
        buffer_text(tps->out, PROJECT_KEY("shape") "\"polygon\"");
    }
}

static void write_normal_maps(const Tps *tps) {
    if (!is_set_to(tps, "packNormalMaps", "true")) {
        return;
    }
    const char *suffix = text_at(tps, tps->root, "normalMapSuffix", "");
    if (*suffix) {
        json_text(tps->out, PROJECT_KEY("normal-suffix"), suffix);
    } else {
        TPS_LEAVE_OUT(tps, "packNormalMaps with no suffix. Normal maps are ordinary sprites until you set "
                           "\"normal-suffix\"");
    }
}

// TexturePacker's * also crosses folders.
static const char *as_exclusion(const Tps *tps, const char *pattern) {
    Buffer text = {tps->host->allocator};
    for (const char *at = tidy_path(tps, pattern); *at; at++) {
        buffer_text(&text, *at == '*' && strchr(pattern, '/') ? "*" : "");
        buffer_char(&text, *at);
    }
    return parsing_got(tps->parsing, buffer_move_text(&text, tps->parsing->arena));
}

static void write_exclusions(const Tps *tps) {
    const Json *list = field(tps->root, "ignoreFileList");
    const char **patterns = PARSING_ARRAY(tps->parsing, const char *, child_count(list));
    size_t count = 0;
    PARSING_EACH (tps->parsing, item, list) {
        patterns[count] = item->text && *item->text ? as_exclusion(tps, item->text) : NULL;
        count += patterns[count] != NULL;
    }
    if (count) {
        write_texts(tps->out, PROJECT_KEY("exclude"), patterns, count);
    }
}

static void write_naming(Tps *tps) {
    tps->keeps_extension = !tps->exporter->drops_extensions && !is_set_to(tps, "trimSpriteNames", "true");
    tps->prepends_folder = is_set_to(tps, "prependSmartFolderName", "true");
    write_member_if(tps->out, tps->keeps_extension, "keep-extension", "true");
    write_member_if(tps->out, tps->prepends_folder, "folders", "\"prefix\"");
    if (child_count(field(tps->root, "replaceList"))) {
        TPS_LEAVE_OUT(tps,
                      "replaceList. Write each as REGEX=TEXT in \"replace\", and the new names in \"rules\"");
    }
}

// In older releases one preset serves all sprites, and its default is also that of the engines.
static void write_pivot(Tps *tps) {
    const char *preset = text_at(tps, tps->sprites, "pivotPoint", "Center");
    Pivot pivot = {0};
    tps->writes_pivots = says(field(tps->sprites, "writePivotPoints"), "true");
    tps->pivot = as_listed_vector(tps->parsing, field(tps->sprites, "defaultPivotPoint"));
    if (!text_equal(preset, "Center") && pivot_parse(preset, &pivot) && pivot.kind == PIVOT_FRACTIONS) {
        tps->writes_pivots = true;
        tps->pivot = pivot.at;
    }
    if (tps->writes_pivots) {
        write_numbers(tps->out, PROJECT_KEY("pivot"), (double[]){tps->pivot.x, tps->pivot.y}, 2);
    }
}

static void write_settings(Tps *tps) {
    write_exclusions(tps);
    write_format(tps);
    write_sprite_options(tps);
    write_page_options(tps);
    write_texture(tps);
    write_shape(tps);
    write_normal_maps(tps);
    write_scales(tps);
    write_naming(tps);
    write_pivot(tps);
    list_unmatched(tps);
}

// The new project's inputs and outputs, for one atlas or several.

// The first that matches counts.
static const TpsExporter exporters[] = {
    {"{json,phaser-json-hash,unity,unreal-paper2d}", "json-hash"},
    {"{json-array,phaser-json-array,melonjs}", "json-array"},
    {"phaser", "phaser"},
    {"pixijs*", "pixi"},
    {"libgdx", "libgdx", .drops_extensions = true},
    {"spine", "spine", .drops_extensions = true},
    {"{sparrow,starling}", "starling", .drops_extensions = true},
    {"cocos2d*", "cocos2d"},
    {"unity-texture2d", "unity", .drops_extensions = true},
    {"godot*", "godot"},
    {"love2d", "love"},
    {"css*", "css"},
    {"defold*", NULL, .drops_extensions = true},
    {"**", NULL},
};

static void write_inputs(Tps *tps, const char *before, const Json *inputs) {
    const char **paths = PARSING_ARRAY(tps->parsing, const char *, child_count(inputs));
    size_t count = 0;
    PARSING_EACH (tps->parsing, input, inputs) {
        const char *path = tidy_path(tps, input->text);
        paths[count++] = path_below(tps, tps->folder, path);
        if (file_kind(tps->host->files, path_from_tps(tps, path)) == FILE_MISSING) {
            log_warning(tps->parsing->log, IN_FILE(tps->parsing->document.path),
                        "its input %s is missing; put it there, or correct \"input\" in the project", path);
        }
    }
    write_texts(tps->out, before, paths, count);
}

// {n} and {n1} stand for a page or a sheet, and {v} for a variant. One that stands for nothing takes its
// hyphen along.
static const char *fill_in(const Tps *tps, const char *pattern, const char *sheet) {
    static const char *const marks[] = {"{n}", "{n0}", "{n1}", "{v}"};
    Buffer text = {tps->host->allocator};
    const char *end = path_extension(pattern);
    for (const char *at = pattern; at < end;) {
        size_t mark = 0;
        while (mark < COUNT_OF(marks) && !text_starts_with(at, marks[mark])) {
            mark++;
        }
        if (mark == COUNT_OF(marks)) {
            buffer_char(&text, *at++);
            continue;
        }
        at += strlen(marks[mark]);
        const char *filling = marks[mark][1] == 'n' ? sheet : text_at(tps, tps->variant, "extension", "");
        if (filling && *filling) {
            buffer_text(&text, filling);
        } else if (text.size && strchr("-_", text.data[text.size - 1])) {
            text.size--;
        } else if (!text.size || text.data[text.size - 1] == '/') {
            at += at < end && strchr("-_/", *at);
        }
    }
    return parsing_text(tps->parsing, buffer_move_text(&text, tps->parsing->arena));
}

// Exporters name their files' roles freely, and most call the main one "data".
static const char *data_pattern(const Tps *tps) {
    const Json *files = field(tps->root, "dataFileNames");
    const char *name = tidy_path(tps, text_at(tps, field(files, "data"), "name", ""));
    PARSING_EACH (tps->parsing, file, files) {
        name = *name ? name : tidy_path(tps, text_at(tps, file, "name", ""));
    }
    name = *name ? name : tidy_path(tps, text_at(tps, tps->root, "dataFileName", ""));
    return *name ? name : path_name(tps->parsing->document.path);
}

static void write_output(Tps *tps, const char *before, const char *sheet) {
    const char *pattern = data_pattern(tps);
    const char *output = fill_in(tps, pattern, sheet);
    const char *image = fill_in(tps, tidy_path(tps, text_at(tps, tps->root, "textureFileName", "")), sheet);
    if (*image && !text_equal(image, output)) {
        TPS_LEAVE_OUT(tps, "the image's own name, %s. Pages are named after the data file", image);
    }
    const char *mark = strstr(path_name(pattern), "{n");
    if (!sheet && mark && has_multipack(tps) && strstr(pattern, "{n") == mark && !strstr(mark + 1, "{n")) {
        output = fill_in(tps, pattern, mark[2] == '1' ? "{n1}" : "{n}"); // the game loads its pages by number
    } else if (sheet && !strstr(pattern, "{n")) {
        output = SCRATCH_PRINTF(tps->parsing, "%s-%s", output, sheet);
    } else if (!*path_name(output)) {
        output = parsing_text(tps->parsing, path_join(tps->parsing->arena, output, "atlas"));
    }
    json_text(tps->out, before, path_below(tps, tps->folder, output));
}

static void write_sheets(Tps *tps, const Json *sheets) {
    const char *before = PROJECT_KEY("atlases") "[\n    {\n      \"name\": ";
    PARSING_EACH (tps->parsing, sheet, sheets) {
        const Json *inputs = field(sheet, "files");
        if (child_count(inputs) && sheet->key) {
            json_text(tps->out, before, sheet->key);
            write_inputs(tps, ",\n      \"input\": ", inputs);
            write_output(tps, ",\n      \"output\": ", sheet->key);
            write_sprite_rules(tps, inputs, "      ");
            before = "\n    },\n    {\n      \"name\": ";
        }
    }
    buffer_text(tps->out, "\n    }\n  ]");
}

static void write_project(Tps *tps) {
    const Json *sheets = field(tps->root, "fileLists");
    const Json *inputs = field(tps->root, "fileList");
    size_t sheet_count = 0;
    PARSING_EACH (tps->parsing, sheet, sheets) {
        if (child_count(field(sheet, "files")) && sheet->key) {
            inputs = field(sheet, "files");
            sheet_count++;
        }
    }
    if (!child_count(inputs)) {
        parsing_fail(tps->parsing, NULL,
                     "it lists no sprites; start from their folder with `inlay init DIR`");
    }
    PARSING_EACH (tps->parsing, variant, field(tps->root, "autoSDSettings")) {
        tps->variant = !tps->variant && variant_scale(tps, variant) == 1 ? variant : tps->variant;
    }
    buffer_text(tps->out, "{\n  \"version\": 1");
    if (sheet_count <= 1) {
        write_inputs(tps, PROJECT_KEY("input"), inputs);
        write_output(tps, PROJECT_KEY("output"), NULL);
    }
    write_settings(tps);
    if (sheet_count <= 1) {
        write_sprite_rules(tps, inputs, "  ");
    } else {
        write_sheets(tps, sheets);
    }
    buffer_text(tps->out, "\n}\n");
}

inlay_status tps_convert(const Host *host, Bytes file, const char *path, const char *folder, Buffer *out,
                         inlay_log *log) {
    Parsing parsing = {.scratch = {host->allocator}, .log = log};
    parsing.arena = &parsing.scratch;
    if (parsing_start(&parsing, file, path)) {
        xml_read(&parsing);
    }
    const Json *root = xml_keyed_value(&parsing, field(field(parsing.document.root, "data"), "struct"));
    const char *exporter = as_text(&parsing, field(root, "dataFormat"));
    if (!exporter) {
        parsing_fail(&parsing, NULL, "it is not a TexturePacker project; name the .tps file that it saved");
    } else {
        Tps tps = {host, &parsing, out, root, field(root, "globalSpriteSettings"), folder, exporters};
        while (!glob_match(tps.exporter->name, exporter, strlen(exporter))) {
            tps.exporter++;
        }
        write_project(&tps);
    }
    parsing_check_memory(&parsing, !out->failed);
    arena_free(&parsing.scratch);
    return parsing.status;
}

// The relative path from the project's folder to that of the .tps.
static const char *relative_folder(const Files *fs, Arena *arena, const char *project_path,
                                   const char *path) {
    const char *folders[] = {path_parent(arena, project_path), path_parent(arena, path)};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        folders[i] = folders[i] ? file_resolve(fs, arena, *folders[i] ? folders[i] : ".") : NULL;
    }
    return folders[0] && folders[1] ? path_relative(arena, folders[0], folders[1]) : NULL;
}

inlay_status inlay_project_import_with(const Host *host, const char *path, const char *project_path,
                                       inlay_project **project, inlay_log *log) {
    Arena arena = {host->allocator};
    Buffer text = {host->allocator};
    Bytes file;
    *project = NULL;
    const char *folder = relative_folder(host->files, &arena, project_path, path);
    inlay_status status = folder ? parsing_load(host->files, path, &arena, &file, log) : log_no_memory(log);
    status = status ? status : tps_convert(host, file, path, folder, &text, log);
    inlay_log *faults = status ? NULL : log_create(host->allocator);
    if (status == INLAY_OK &&
        (status = inlay_project_parse_with(host, text.data, text.size, project_path, project, faults))) {
        const inlay_message *fault = inlay_log_message(faults, 0);
        status = fault
                     ? log_error(log, INLAY_BAD_INPUT, IN_FILE(path),
                                 "a setting cannot be converted: %s. Change it in TexturePacker", fault->text)
                     : log_no_memory(log);
    }
    inlay_log_destroy(faults);
    buffer_free(&text);
    arena_free(&arena);
    return status;
}
