// cocos2d's plist, formats 0 to 3.
#include "import/readers/readers.h"

#include <math.h>
#include <stdlib.h>

// The offset runs from centre to centre, y up. Old writers rounded it, and gave the exact corner beside it.
static void place_trim(Parsing *parsing, const Json *entry, inlay_vector offset, inlay_frame *frame) {
    double x = (frame->source.w - frame->trim.w) / 2.0 + offset.x;
    double y = (frame->source.h - frame->trim.h) / 2.0 - offset.y;
    const Json *stated = field(entry, "sourceColorRect");
    inlay_rect exact = as_listed_rect(parsing, stated);
    bool agrees = stated && fabs(exact.x - x) < 1 && fabs(exact.y - y) < 1;
    frame->trim.x = agrees ? exact.x : (int)floor(x);
    frame->trim.y = agrees ? exact.y : (int)floor(y);
}

static size_t count_words(const Json *value) {
    size_t count = 0;
    for (const char *at = value && value->text ? value->text : ""; *(at += strspn(at, " \t\r\n")); count++) {
        at += strcspn(at, " \t\r\n");
    }
    return count;
}

static double *read_list(Parsing *parsing, const Json *value, size_t count) {
    double *numbers = SCRATCH_ARRAY(parsing, double, count);
    if (numbers) {
        as_numbers(parsing, value, numbers, count);
    }
    return numbers;
}

static void read_mesh(Parsing *parsing, const Json *entry, ImportedMesh *mesh) {
    const Json *triangles = field(entry, "triangles");
    size_t count = count_words(field(entry, "vertices")) / 2;
    const double *vertices = read_list(parsing, need(parsing, entry, "vertices"), 2 * count);
    const double *uvs = read_list(parsing, need(parsing, entry, "verticesUV"), 2 * count);
    const double *corners = read_list(parsing, triangles, count_words(triangles));
    if (!imported_make_mesh(parsing, mesh, count, count_words(triangles)) || !vertices || !uvs || !corners) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        mesh->vertices[i] = (inlay_vector){vertices[2 * i], vertices[2 * i + 1]};
        mesh->uvs[i] = (inlay_vector){uvs[2 * i], uvs[2 * i + 1]};
    }
    for (size_t i = 0; i < mesh->corner_count; i++) {
        mesh->corners[i] = whole_number(parsing, triangles, corners[i]);
    }
}

static ImportedFrame read_oldest_geometry(Parsing *parsing, const Json *entry) {
    ImportedFrame imported = imported_frame_at(as_rect(parsing, entry));
    inlay_size source = {abs(as_int(parsing, field(entry, "originalWidth"))),
                         abs(as_int(parsing, field(entry, "originalHeight")))};
    if (source.w && source.h) {
        imported.frame.source = source;
        inlay_vector offset = {as_number(parsing, field(entry, "offsetX")),
                               as_number(parsing, field(entry, "offsetY"))};
        place_trim(parsing, entry, offset, &imported.frame);
    }
    return imported;
}

// In format 3 the size is spriteSize, whatever the rectangle's. Format 1 has no turns.
static ImportedFrame read_geometry(Parsing *parsing, const Json *entry, int format) {
    bool is_newest = format == 3;
    inlay_rect block = as_listed_rect(parsing, need(parsing, entry, is_newest ? "textureRect" : "frame"));
    if (is_newest && field(entry, "spriteSize")) {
        inlay_size size = as_listed_size(parsing, field(entry, "spriteSize"));
        block = (inlay_rect){block.x, block.y, size.w, size.h};
    }
    ImportedFrame imported = imported_frame_at(block);
    bool is_turned = format > 1 && as_flag(parsing, field(entry, is_newest ? "textureRotated" : "rotated"));
    imported.frame.rotation = is_turned ? INLAY_CLOCKWISE : INLAY_UPRIGHT;
    const Json *source = field(entry, is_newest ? "spriteSourceSize" : "sourceSize");
    if (source) {
        imported.frame.source = as_listed_size(parsing, source);
        place_trim(parsing, entry,
                   as_listed_vector(parsing, field(entry, is_newest ? "spriteOffset" : "offset")),
                   &imported.frame);
    }
    return imported;
}

static void read_frame(Parsing *parsing, inlay_atlas *atlas, const Json *entry, int format) {
    parsing->sprite = as_key(parsing, entry);
    ImportedFrame imported =
        format ? read_geometry(parsing, entry, format) : read_oldest_geometry(parsing, entry);
    const inlay_frame *frame = &imported.frame;
    if (parsing->sprite && strstr(parsing->sprite, ".9.png")) {
        log_warning(parsing->log, ((Place){parsing->document.path, parsing->sprite}),
                    "\"%s\" keeps the guides of its nine-patch as pixels, which only cocos2d reads. For "
                    "another format, pack the .9.png file itself",
                    parsing->sprite);
    }
    if (field(entry, "anchor")) {
        inlay_vector anchor = as_listed_vector(parsing, field(entry, "anchor"));
        imported.logic.pivot =
            imported_pivot_of_fractions(parsing, (inlay_vector){anchor.x, 1 - anchor.y}, frame->source);
    }
    if (field(entry, "triangles")) {
        read_mesh(parsing, entry, &imported.mesh);
    }
    imported_add_frame(parsing, atlas, entry, imported);
    size_t original = atlas->frame_count - 1;
    PARSING_EACH (parsing, alias, field(entry, "aliases")) {
        parsing->sprite = as_text(parsing, alias);
        imported_add_frame(parsing, atlas, alias, atlas->frames[original]);
    }
}

void import_cocos2d(Parsing *parsing, inlay_atlas *atlas) {
    const Json *root =
        xml_keyed_value(parsing, need(parsing, field(parsing->document.root, "plist"), "dict"));
    const Json *frames = field(root, "frames");
    const Json *metadata = field(root, "metadata");
    int format = as_int(parsing, field(metadata, "format"));
    if (!frames) {
        parsing_fail(parsing, NULL, "this plist has no \"frames\", so it is not an atlas");
    } else if (format < 0 || format > 3) {
        parsing_fail(parsing, metadata, "plist format %d is not read; export it as format 2 or 3", format);
    }
    atlas->format = "cocos2d";
    const Json *image = field(metadata, "realTextureFileName");
    imported_add_page(parsing, atlas, image ? image : field(metadata, "textureFileName"),
                      as_listed_size(parsing, field(metadata, "size")),
                      as_flag(parsing, field(metadata, "premultiplyAlpha")));
    PARSING_EACH (parsing, entry, frames) {
        read_frame(parsing, atlas, entry, format);
    }
}
