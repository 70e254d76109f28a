// A header of constant tables for C99 and C++. It names no engine's types.
#include "base/json.h"
#include "base/text.h"
#include "export/formats/built_in.h"
#include "export/previous_output.h"

// Shared by every atlas in a program, so that one drawing function serves them all.
static const char TYPES[] =
    "#ifndef INLAY_SPRITE_TYPES\n"
    "#define INLAY_SPRITE_TYPES\n"
    "typedef enum InlayFilter { INLAY_FILTER_AUTO, INLAY_FILTER_NEAREST, INLAY_FILTER_LINEAR } InlayFilter;\n"
    "typedef struct InlayPage {\n"
    "    const char *image; int w, h;\n"
    "    InlayFilter filter;\n"
    "    int mipmaps;       /* 1 if it is to be drawn with mip levels. */\n"
    "    int premultiplied; /* 1 if its colours are multiplied by alpha. */\n"
    "} InlayPage;\n"
    "typedef struct InlayInsets { int left, top, right, bottom; } InlayInsets;\n"
    "typedef struct InlayPoint { const char *name; float x, y; } InlayPoint;\n"
    "typedef struct InlayBox { const char *name; float x, y, w, h; } InlayBox;\n"
    "typedef struct InlayPolygon { const float *xy; int vertex_count; } InlayPolygon;\n"
    "\n"
    "/* In pixels of the untrimmed, upright sprite, y down. A pointer is null where nothing is set. */\n"
    "typedef struct InlayLogic {\n"
    "    const InlayInsets *slice, *content;\n"
    "    const InlayPoint *points; int point_count;\n"
    "    const InlayBox *boxes; int box_count;\n"
    "    const InlayPolygon *outlines; int outline_count;\n"
    "    const InlayPolygon *convex_parts; int convex_part_count;\n"
    "    const char *data; /* JSON */\n"
    "} InlayLogic;\n"
    "\n"
    "/* x, y in pixels of the untrimmed, upright sprite; u, v in pixels of the page. */\n"
    "typedef struct InlayVertex { float x, y, u, v; } InlayVertex;\n"
    "typedef struct InlayMesh {\n"
    "    const InlayVertex *vertices; int vertex_count;\n"
    "    const unsigned short *indices; int index_count; /* Three for each triangle. */\n"
    "} InlayMesh;\n"
    "\n"
    "typedef struct InlaySprite {\n"
    "    const char *name;\n"
    "    int page, x, y, w, h;     /* The block as it is stored. */\n"
    "    int rotated;              /* 1 if that is a quarter turn clockwise. */\n"
    "    float origin_x, origin_y; /* The pivot, from the block's top-left. */\n"
    "    int source_w, source_h, trim_x, trim_y;\n"
    "    float pivot_x, pivot_y;   /* The pivot, from the untrimmed sprite's top-left. */\n"
    "    const InlayLogic *logic;  /* Null if it has none. */\n"
    "    const InlayMesh *mesh;    /* If not null, draw this in place of the block. */\n"
    "} InlaySprite;\n"
    "\n"
    "typedef struct InlayStep { int sprite; float milliseconds; } InlayStep;\n"
    "typedef struct InlayAnimation {\n"
    "    const char *name;\n"
    "    const InlayStep *steps; int step_count;\n"
    "    int loop;\n"
    "} InlayAnimation;\n"
    "#endif\n";

typedef struct Header {
    Buffer *out;
    const Atlas *atlas;
    const char *lower, *upper; /**< The prefixes of tables and of constants. */
} Header;

static void write_floats(Buffer *out, const char *before, const char *between, const double *values,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, i ? between : before);
        size_t start = out->size;
        buffer_number(out, values[i]);
        buffer_text(out, !out->failed && memchr(out->data + start, '.', out->size - start) ? "f" : "");
    }
}

static void start_array(const Header *header, const char *type, const char *kind, size_t index) {
    buffer_format(header->out, "static const %s %s_%s_%zu[] = {", type, header->lower, kind, index);
}

static void write_link(const Header *header, const char *before, const char *kind, size_t index,
                       bool exists) {
    if (exists) {
        buffer_format(header->out, "%s%s_%s_%zu", before, header->lower, kind, index);
    } else {
        buffer_format(header->out, "%sNULL", before);
    }
}

static void write_counted_link(const Header *header, const char *kind, size_t index, size_t count) {
    write_link(header, ", ", kind, index, count > 0);
    json_int(header->out, ", ", (int64_t)count);
}

static void write_insets(const Header *header, const char *kind, size_t index, const inlay_insets *insets) {
    if (insets) {
        start_array(header, "InlayInsets", kind, index);
        buffer_format(header->out, "{%d, %d, %d, %d}};\n", insets->left, insets->top, insets->right,
                      insets->bottom);
    }
}

// Starts one of an array's named items, and the array with the first.
static void start_item(const Header *header, const char *type, const char *kind, size_t index, size_t item) {
    if (item == 0) {
        start_array(header, type, kind, index);
    }
    buffer_text(header->out, item ? ", {" : "{");
}

static void write_points_and_boxes(const Header *header, size_t index, const inlay_logic *logic) {
    Buffer *out = header->out;
    for (size_t i = 0; i < logic->point_count; i++) {
        start_item(header, "InlayPoint", "points", index, i);
        quote_text(out, LANGUAGE_C, "", logic->points[i].name);
        write_floats(out, ", ", ", ", (double[]){logic->points[i].x, logic->points[i].y}, 2);
        buffer_text(out, i + 1 < logic->point_count ? "}" : "}};\n");
    }
    for (size_t i = 0; i < logic->box_count; i++) {
        start_item(header, "InlayBox", "boxes", index, i);
        const inlay_box *box = &logic->boxes[i];
        quote_text(out, LANGUAGE_C, "", box->name);
        write_floats(out, ", ", ", ", (double[]){box->x, box->y, box->w, box->h}, 4);
        buffer_text(out, i + 1 < logic->box_count ? "}" : "}};\n");
    }
}

static void write_polygons(const Header *header, const char *kind, size_t index,
                           const inlay_polygon *polygons, size_t count) {
    Buffer *out = header->out;
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, "static const float %s_%s_%zu_%zu[] = ", header->lower, kind, index, i);
        for (size_t j = 0; j < polygons[i].vertex_count; j++) {
            inlay_vector at = polygons[i].vertices[j];
            write_floats(out, j ? ", " : "{", ",", (double[]){at.x, at.y}, 2);
        }
        buffer_text(out, "};\n");
    }
    for (size_t i = 0; i < count; i++) {
        start_item(header, "InlayPolygon", kind, index, i);
        buffer_format(out, "%s_%s_%zu_%zu, %zu%s", header->lower, kind, index, i, polygons[i].vertex_count,
                      i + 1 < count ? "}" : "}};\n");
    }
}

static bool has_logic(const inlay_logic *logic) {
    return logic->slice || logic->content || logic->point_count || logic->box_count || logic->outline_count ||
           logic->data;
}

static void write_logic(const Header *header, size_t index, const inlay_logic *logic) {
    buffer_char(header->out, '\n');
    write_insets(header, "slice", index, logic->slice);
    write_insets(header, "content", index, logic->content);
    write_points_and_boxes(header, index, logic);
    write_polygons(header, "outlines", index, logic->outlines, logic->outline_count);
    write_polygons(header, "parts", index, logic->convex_parts, logic->convex_part_count);
    start_item(header, "InlayLogic", "logic", index, 0);
    write_link(header, "", "slice", index, logic->slice != NULL);
    write_link(header, ", ", "content", index, logic->content != NULL);
    write_counted_link(header, "points", index, logic->point_count);
    write_counted_link(header, "boxes", index, logic->box_count);
    write_counted_link(header, "outlines", index, logic->outline_count);
    write_counted_link(header, "parts", index, logic->convex_part_count);
    if (logic->data) {
        quote_text(header->out, LANGUAGE_C, ", ", logic->data);
    }
    buffer_text(header->out, logic->data ? "}};\n" : ", NULL}};\n");
}

static void write_mesh(const Header *header, size_t index, const inlay_mesh *mesh) {
    Buffer *out = header->out;
    buffer_char(out, '\n');
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        start_item(header, "InlayVertex", "vertices", index, i);
        double vertex[] = {mesh->vertices[i].x, mesh->vertices[i].y, mesh->uvs[i].x, mesh->uvs[i].y};
        write_floats(out, "", ",", vertex, 4);
        buffer_text(out, i + 1 < mesh->vertex_count ? "}" : "}};\n");
    }
    start_array(header, "unsigned short", "indices", index);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        json_int(out, i ? "," : "", mesh->indices[i]);
    }
    buffer_text(out, "};\n");
    start_item(header, "InlayMesh", "mesh", index, 0);
    write_link(header, "", "vertices", index, true);
    json_int(out, ", ", (int64_t)mesh->vertex_count);
    write_counted_link(header, "indices", index, 3 * mesh->triangle_count);
    buffer_text(out, "}};\n");
}

static void write_sprite(const Header *header, size_t index) {
    Buffer *out = header->out;
    const inlay_frame *frame = &header->atlas->frames[index];
    inlay_rect block = frame_block(frame);
    inlay_vector origin = block_origin(frame);
    inlay_vector pivot = pivot_or_corner(frame);
    quote_text(out, LANGUAGE_C, "    {", frame->name);
    buffer_format(out, ", %d, %d, %d, %d, %d, %d", frame->page, block.x, block.y, block.w, block.h,
                  frame->rotation != INLAY_UPRIGHT);
    write_floats(out, ", ", ", ", (double[]){origin.x, origin.y}, 2);
    buffer_format(out, ", %d, %d, %d, %d", frame->source.w, frame->source.h, frame->trim.x, frame->trim.y);
    write_floats(out, ", ", ", ", (double[]){pivot.x, pivot.y}, 2);
    write_link(header, ", ", "logic", index, has_logic(frame->logic));
    write_link(header, ", ", "mesh", index, frame->mesh != NULL);
    buffer_text(out, "},\n");
}

// The count is not NAME_SPRITE_COUNT, which would be the constant of a sprite named "count".
static void write_constants(const Header *header, const char *kind, const char **names, size_t count) {
    buffer_text(header->out, "\nenum {\n");
    for (size_t i = 0; i < count; i++) {
        buffer_format(header->out, "    %s_%s_%s,\n", header->upper, kind, names[i]);
    }
    buffer_format(header->out, "    %s_NUM_%sS = %zu\n};\n", header->upper, kind, count);
}

static void write_pages_and_sprites(const Header *header) {
    static const char *const filters[] = {"AUTO", "NEAREST", "LINEAR"};
    const Atlas *atlas = header->atlas;
    const TextureSettings *texture = &atlas->settings->texture;
    Buffer *out = header->out;
    buffer_format(out, "\nstatic const InlayPage %s_pages[] = {\n", header->lower);
    for (size_t i = 0; i < atlas->page_count; i++) {
        quote_text(out, LANGUAGE_C, "    {", atlas->pages[i].image);
        buffer_format(out, ", %d, %d, INLAY_FILTER_%s, %d, %d},\n", atlas->pages[i].size.w,
                      atlas->pages[i].size.h, filters[texture->filter], texture->mipmaps,
                      texture->premultiply);
    }
    buffer_text(out, "};\n");
    for (size_t i = 0; i < atlas->frame_count; i++) {
        if (has_logic(atlas->frames[i].logic)) {
            write_logic(header, i, atlas->frames[i].logic);
        }
        if (atlas->frames[i].mesh) {
            write_mesh(header, i, atlas->frames[i].mesh);
        }
    }
    buffer_format(out, "\nstatic const InlaySprite %s_sprites[] = {\n", header->lower);
    for (size_t i = 0; i < atlas->frame_count; i++) {
        write_sprite(header, i);
    }
    buffer_text(out, "};\n");
}

static void write_animations(const Header *header) {
    const Atlas *atlas = header->atlas;
    Buffer *out = header->out;
    buffer_char(out, '\n');
    for (size_t i = 0; i < atlas->animation_count; i++) {
        size_t count = animation_step_count(&atlas->animations[i]);
        for (size_t j = 0; j < count; j++) {
            AnimationStep step = animation_step(&atlas->animations[i], j);
            start_item(header, "InlayStep", "steps", i, j);
            buffer_int(out, (int64_t)step.frame);
            write_floats(out, ", ", "", &step.milliseconds, 1);
            buffer_text(out, j + 1 < count ? "}" : "}};\n");
        }
    }
    buffer_format(out, "\nstatic const InlayAnimation %s_animations[] = {\n", header->lower);
    for (size_t i = 0; i < atlas->animation_count; i++) {
        quote_text(out, LANGUAGE_C, "    {", atlas->animations[i].name);
        write_counted_link(header, "steps", i, animation_step_count(&atlas->animations[i]));
        buffer_text(out, atlas->animations[i].loop ? ", 1},\n" : ", 0},\n");
    }
    buffer_text(out, "};\n");
}

static void write_header(Export *export) {
    const Atlas *atlas = export->atlas;
    const char *prefix = export_text(export, identifier_of(&export->arena, atlas->name, SPELL_CONSTANT));
    const char *upper = EXPORT_PRINTF(export, "%s%s", char_is_digit(*prefix) ? "ATLAS_" : "", prefix);
    const char *lower = export_text(export, unicode_lower(&export->arena, upper));
    Header header = {export_atlas_file(export, ".h"), atlas, lower, upper};
    AtlasNames names;
    if (!names_for_c(export, upper, &names)) {
        return;
    }
    buffer_format(header.out,
                  "/* " CODE_BANNER " */\n"
                  "#ifndef %s_INLAY_H\n#define %s_INLAY_H\n\n#include <stddef.h>\n\n%s",
                  upper, upper, TYPES);
    buffer_format(header.out, "\nenum { %s_NUM_PAGES = %zu };\n", upper, atlas->page_count);
    write_constants(&header, "SPRITE", names.sprites, atlas->frame_count);
    write_constants(&header, "ANIMATION", names.animations, atlas->animation_count);
    write_pages_and_sprites(&header);
    if (atlas->animation_count) { // C has no empty arrays
        write_animations(&header);
    }
    buffer_text(header.out, "\n#endif\n");
}

// One header. The formats differ in the pages that they allow.
#define HEADER_FORMAT(name, needs, description)                                         \
    {                                                                                   \
        .info = CODE_TABLE_INFO(name, needs, description, ".h"), .write = write_header, \
        .reads_previous = true,                                                         \
    }

const Format c_header_format = HEADER_FORMAT("c", &c_needs, "A C and C++ header, for any loader of pages");
const Format sdl_format = HEADER_FORMAT("sdl", &sdl_needs, "That header, with pages that SDL 2 and 3 draw");
const Format raylib_format =
    HEADER_FORMAT("raylib", &raylib_needs, "That header, with pages that raylib draws");
