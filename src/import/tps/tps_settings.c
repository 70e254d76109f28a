// TexturePacker's settings as our options, and the list of those that have none.
#include "base/glob.h"
#include "base/json_write.h"
#include "base/limits.h"
#include "base/text.h"
#include "import/project_text.h"
#include "import/tps/tps.h"
#include "project/pivot.h"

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
    const char *key = as_text(tps->parsing, field(field(tps->root, "contentProtection"), "key"));
    if (key && *key) {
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
    if (says(field(tps->sprites, "trimMode"), "None") || says(field(tps->sprites, "allowTrim"), "false")) {
        buffer_text(out, PROJECT_KEY("trim") "false");
    }
    int threshold = as_int(parsing, field(tps->sprites, "trimThreshold"));
    if (threshold > 1) { // it cuts what is below its threshold, and we what is not above ours
        json_int(out, PROJECT_KEY("alpha-threshold"), threshold - 1);
    }
    if (says(field(tps->sprites, "heuristicMask"), "true")) {
        buffer_text(out, PROJECT_KEY("color-key") "\"corner\"");
    }
    bool rotates = as_flag(parsing, field(tps->root, "allowRotation"));
    if (rotates && tps->format->info.rotation == INLAY_UPRIGHT) {
        TPS_LEAVE_OUT(tps, "allowRotation is true. The %s format keeps sprites upright",
                      tps->format->info.name);
    } else if (rotates) {
        buffer_text(out, PROJECT_KEY("rotate") "true");
    }
    buffer_text(out,
                says(field(tps->root, "autoAliasEnabled"), "false") ? PROJECT_KEY("dedupe") "false" : "");
    buffer_text(out, says(field(tps->root, "autodetectAnimations"), "false")
                         ? PROJECT_KEY("find-animations") "false"
                         : "");
}

// A side that is unset is -1.
static void write_page_size(const Tps *tps) {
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
    const Json *rules = fixed.w > 0 && fixed.h > 0 ? NULL : field(tps->root, "algorithmSettings");
    buffer_text(tps->out, says(field(rules, "sizeConstraints"), "POT") ? PROJECT_KEY("pot") "true" : "");
    buffer_text(tps->out,
                says(field(rules, "sizeConstraints"), "MultipleOf4") ? PROJECT_KEY("align") "4" : "");
    buffer_text(tps->out, says(field(rules, "forceSquared"), "true") ? PROJECT_KEY("square") "true" : "");
}

static void write_page_options(const Tps *tps) {
    const Json *layout = field(tps->root, "algorithmSettings");
    write_page_size(tps);
    if (says(field(layout, "algorithm"), "Grid")) {
        buffer_text(tps->out, PROJECT_KEY("layout") "\"grid\"");
    } else if (says(field(layout, "algorithm"), "Basic") &&
               says(field(field(layout, "basic"), "sortBy"), "Name")) {
        buffer_text(tps->out, PROJECT_KEY("layout") "\"rows\"");
    }
    if (!tps_has_multipack(tps)) {
        buffer_text(tps->out, PROJECT_KEY("max-pages") "1");
    }
}

// With any other algorithm their boxes do not overlap, so the game may well be drawing those.
static bool write_shape(const Tps *tps, bool has_blocks) {
    if (!says(field(tps->sprites, "trimMode"), "Polygon")) {
        return false;
    }
    bool interlocks = says(field(field(tps->root, "algorithmSettings"), "algorithm"), "Polygon");
    const char *obstacle = !tps->format->info.polygons ? "this format has no meshes"
                           : has_blocks                ? "this texture's blocks would mix them"
                           : !interlocks || !tps->exporter->format
                               ? "the game may not draw meshes. If it does, set \"shape\" to \"polygon\""
                               : NULL;
    if (obstacle) {
        TPS_LEAVE_OUT(tps, "trimMode is Polygon. Sprites are rectangles, since %s", obstacle);
    } else {
        buffer_text(tps->out, PROJECT_KEY("shape") "\"polygon\"");
    }
    return !obstacle;
}

static void write_normal_maps(const Tps *tps, bool has_polygons) {
    if (!says(field(tps->root, "packNormalMaps"), "true")) {
        return;
    }
    const char *suffix = as_text(tps->parsing, field(tps->root, "normalMapSuffix"));
    if (has_polygons) {
        TPS_LEAVE_OUT(tps, "packNormalMaps is true. Beside polygons, normal maps are ordinary sprites");
    } else if (suffix && *suffix) {
        json_text(tps->out, PROJECT_KEY("normal-suffix"), suffix);
    } else {
        TPS_LEAVE_OUT(tps, "packNormalMaps with no suffix. Normal maps are ordinary sprites until you set "
                           "\"normal-suffix\"");
    }
}

// TexturePacker's * also crosses folders.
static const char *as_exclusion(const Tps *tps, const char *pattern) {
    Buffer text = {0};
    for (const char *at = tps_path(tps, pattern); *at; at++) {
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
    tps->keeps_extension =
        !tps->exporter->drops_extensions && !says(field(tps->root, "trimSpriteNames"), "true");
    tps->prepends_folder = says(field(tps->root, "prependSmartFolderName"), "true");
    buffer_text(tps->out, tps->keeps_extension ? PROJECT_KEY("keep-extension") "true" : "");
    buffer_text(tps->out, tps->prepends_folder ? PROJECT_KEY("folders") "\"prefix\"" : "");
    if (child_count(field(tps->root, "replaceList"))) {
        TPS_LEAVE_OUT(tps,
                      "replaceList. Write each as REGEX=TEXT in \"replace\", and the new names in \"rules\"");
    }
}

// In older releases one preset serves all sprites, and its default is also that of the engines.
static void write_pivot(Tps *tps) {
    const char *preset = as_text(tps->parsing, field(tps->sprites, "pivotPoint"));
    Pivot pivot = {0};
    tps->writes_pivots = says(field(tps->sprites, "writePivotPoints"), "true");
    tps->pivot = as_listed_vector(tps->parsing, field(tps->sprites, "defaultPivotPoint"));
    if (preset && !text_equal(preset, "Center") && pivot_parse(preset, &pivot) &&
        pivot.kind == PIVOT_FRACTIONS) {
        tps->writes_pivots = true;
        tps->pivot = pivot.at;
    }
    if (tps->writes_pivots) {
        write_numbers(tps->out, PROJECT_KEY("pivot"), (double[]){tps->pivot.x, tps->pivot.y}, 2);
    }
}

void tps_write_settings(Tps *tps) {
    write_exclusions(tps);
    write_format(tps);
    write_sprite_options(tps);
    write_page_options(tps);
    bool has_blocks = tps_write_texture(tps);
    bool has_polygons = write_shape(tps, has_blocks);
    write_normal_maps(tps, has_polygons);
    tps_write_scales(tps, has_polygons);
    write_naming(tps);
    write_pivot(tps);
    list_unmatched(tps);
}
