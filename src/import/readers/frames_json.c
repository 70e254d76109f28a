// TexturePacker's JSON as a hash, an array or Phaser's multiatlas, and the many tools that follow it.
#include "base/path.h"
#include "import/readers/readers.h"

static void read_mesh(Parsing *parsing, const Json *entry, ImportedMesh *mesh) {
    const Json *vertices = need(parsing, entry, "vertices");
    const Json *uvs = need(parsing, entry, "verticesUV");
    const Json *triangles = field(entry, "triangles");
    if (child_count(vertices) != child_count(uvs)) {
        parsing_fail(parsing, uvs, "vertices and verticesUV differ in number; export the file again");
    }
    imported_make_mesh(parsing, mesh, child_count(vertices), 3 * child_count(triangles));
    size_t count = 0;
    PARSING_EACH (parsing, vertex, vertices) {
        mesh->vertices[count++] = as_pair(parsing, vertex);
    }
    count = 0;
    PARSING_EACH (parsing, uv, uvs) {
        mesh->uvs[count++] = as_pair(parsing, uv);
    }
    count = 0;
    PARSING_EACH (parsing, triangle, triangles) {
        if (triangle->count != 3) {
            parsing_fail(parsing, triangle, "a triangle should list three vertices; export the file again");
        }
        PARSING_EACH (parsing, corner, triangle) {
            mesh->corners[count++] = as_int(parsing, corner);
        }
    }
}

static bool is_from_aseprite(const Json *meta, const Json *frames) {
    const Json *app = field(meta, "app");
    return field(meta, "frameTags") || field(first_child(frames), "duration") ||
           (app && app->text && strstr(app->text, "aseprite"));
}

// Aseprite's frame includes its inner padding. For a cell of a grid, it gives the place in the whole canvas.
static void mend_aseprite_frame(Parsing *parsing, const Json *stated, inlay_frame *frame) {
    inlay_size art = {as_int(parsing, field(stated, "w")), as_int(parsing, field(stated, "h"))};
    int spare = frame->trim.w - art.w;
    if (art.w > 0 && art.h > 0 && spare > 0 && spare % 2 == 0 && frame->trim.h - art.h == spare) {
        frame->x += spare / 2;
        frame->y += spare / 2;
        frame->trim.w = art.w;
        frame->trim.h = art.h;
    }
    if (!frame_is_trimmed(frame)) {
        frame->trim.x = frame->trim.y = 0;
    }
}

static void read_frame(Parsing *parsing, inlay_atlas *atlas, const Json *entry, bool is_aseprite) {
    const Json *name = field(entry, "filename") ? field(entry, "filename") : field(entry, "name");
    parsing->sprite = entry->key ? as_key(parsing, entry) : as_text(parsing, name);
    ImportedFrame imported = imported_frame_at(as_rect(parsing, need(parsing, entry, "frame")));
    inlay_frame *frame = &imported.frame;
    frame->rotation = as_flag(parsing, field(entry, "rotated")) ? INLAY_CLOCKWISE : INLAY_UPRIGHT;
    if (field(entry, "sourceSize")) {
        frame->source = as_size(parsing, field(entry, "sourceSize"));
        const Json *trim = field(entry, "spriteSourceSize");
        frame->trim.x = as_int(parsing, field(trim, "x"));
        frame->trim.y = as_int(parsing, field(trim, "y"));
    }
    if (is_aseprite) {
        mend_aseprite_frame(parsing, field(entry, "spriteSourceSize"), frame);
    }
    // Some tools put other things in those two when nothing was cut, and Phaser and Pixi ignore them.
    if (says(field(entry, "trimmed"), "false") && !field(entry, "triangles")) {
        frame->trim.x = frame->trim.y = 0;
        frame->source = (inlay_size){frame->trim.w, frame->trim.h};
    }
    if (field(entry, "triangles")) {
        read_mesh(parsing, entry, &imported.mesh);
    }
    import_logic(parsing, entry, &imported);
    imported_add_frame(parsing, atlas, entry, imported);
}

static void read_page(Parsing *parsing, inlay_atlas *atlas, const Json *facts, const Json *frames) {
    static const char *const companion_keys[PLANE_COUNT] = {NULL, "normalMap", "emissiveMap", "maskMap"};
    imported_add_page(parsing, atlas, field(facts, "image"), as_size(parsing, field(facts, "size")),
                      as_flag(parsing, field(facts, "premultipliedAlpha")));
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        imported_add_companion(parsing, atlas, plane, field(facts, companion_keys[plane]));
    }
    imported_note_scale(parsing, atlas, field(facts, "scale"));
    bool is_aseprite = is_from_aseprite(facts, frames);
    PARSING_EACH (parsing, entry, frames) {
        read_frame(parsing, atlas, entry, is_aseprite);
    }
}

static bool has_anchors(const Json *frames) {
    return field(first_child(frames), "anchor") && !field(first_child(frames), "pivot");
}

void import_frames_json(Parsing *parsing, inlay_atlas *atlas) {
    const Json *root = parsing->document.root;
    const Json *meta = field(root, "meta");
    const Json *frames = field(root, "frames");
    const Json *links = field(meta, "related_multi_packs");
    atlas->format = frames->type == JSON_ARRAY     ? "json-array"
                    : links || has_anchors(frames) ? "pixi"
                                                   : "json-hash";
    if (says(field(meta, "app"), "isometric-ops/sheet-pack.py")) {
        atlas->format = "sheet-pack";
    }
    read_page(parsing, atlas, meta, frames);
    import_animations(parsing, atlas, root);
    if (parsing->status == INLAY_OK && is_from_aseprite(meta, frames)) {
        import_aseprite(parsing, atlas);
    }
    PARSING_EACH (parsing, link, links) {
        imported_link(parsing, atlas, as_text(parsing, link));
    }
}

void import_multiatlas(Parsing *parsing, inlay_atlas *atlas) {
    const Json *root = parsing->document.root;
    atlas->format = "phaser";
    if (says(field(field(root, "meta"), "dataformat"), "monogame-extended")) {
        parsing_fail(parsing, NULL, "MonoGame.Extended's own JSON is not read; export it as JSON (hash)");
    }
    PARSING_EACH (parsing, texture, field(root, "textures")) {
        read_page(parsing, atlas, texture, need(parsing, texture, "frames"));
        import_animations(parsing, atlas, texture);
    }
    import_animations(parsing, atlas, root);
    const char *stem = parsing_got(parsing, path_stem(&parsing->scratch, parsing->document.path));
    const char *name =
        stem ? parsing_got(parsing, arena_printf(&parsing->scratch, "%s.anims.json", stem)) : NULL;
    if (find_linked(parsing, name)) {
        imported_link(parsing, atlas, name);
    }
}
