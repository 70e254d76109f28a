// The state that the page draws, as JSON: first the project and its settings, then the results of packing.
#include "editor/core/state.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/edits.h"
#include "editor/core/file_kinds.h"
#include "editor/core/request.h"

#include <inttypes.h>
#include <stdio.h>

// New files in such a folder would not be packed.
static bool is_narrowed(const Workspace *workspace, Arena *arena, const char *folder) {
    const char *path = NULL;
    for (size_t i = 0; (path = inlay_options_get(workspace->parsed.options, "only", i)); i++) {
        path = path_relative(arena, workspace->folder, path);
        if (path && input_holds(folder, path)) {
            return true;
        }
    }
    return false;
}

const char *workspace_art_folder(const Workspace *workspace, Arena *arena, bool *is_input) {
    const char *input = NULL;
    for (size_t i = 0; (input = inlay_options_get(workspace->parsed.options, "input", i)); i++) {
        const char *path = path_relative(arena, workspace->folder, input);
        FileKind kind = file_kind(workspace->fs, input);
        bool is_folder = kind == FILE_FOLDER || (kind == FILE_MISSING && !is_image_name(input));
        if (!path || (is_folder && !path_leads_out(path) && !is_narrowed(workspace, arena, path))) {
            *is_input = true;
            return path;
        }
    }
    *is_input = false;
    const ParsedProject *parsed = &workspace->parsed;
    const char *name = inlay_project_atlas_name(parsed->project, parsed->atlas);
    return inlay_project_atlas_name(parsed->project, 1) && is_plain_name(name)
               ? arena_printf(arena, "%s-sprites", name)
               : "sprites";
}

bool state_export_place(const Workspace *workspace, Arena *arena, const char **folder, const char **name) {
    OutputPath output;
    if (!output_path_split(arena, inlay_options_get(workspace->parsed.options, "output", 0), &output)) {
        return false;
    }
    *folder = path_join_tidy(arena, workspace->folder, output.folder);
    *name = output.pattern;
    return *folder != NULL;
}

static void write_project(Buffer *out, const Workspace *workspace, Arena *arena) {
    const char *art = workspace_art_folder(workspace, arena, &(bool){0});
    const char *folder = NULL;
    const char *name = NULL;
    out->failed |= !art || !state_export_place(workspace, arena, &folder, &name);
    json_text(out, "{\"folder\":", workspace->folder);
    json_text(out, ",\"file\":", workspace->file.path);
    json_text(out, ",\"path\":", workspace->path);
    json_bool(out, ",\"saved\":", workspace->file.is_saved);
    json_text(out, ",\"art\":", art);
    for (size_t i = 0; inlay_project_atlas_name(workspace->parsed.project, i); i++) {
        json_text(out, i ? "," : ",\"atlases\":[", inlay_project_atlas_name(workspace->parsed.project, i));
    }
    json_int(out, "],\"atlas\":", (int64_t)workspace->parsed.atlas);
    json_text(out, ",\"export\":{\"folder\":", folder);
    json_text(out, ",\"name\":", name);
    buffer_text(out, "}}");
}

static void write_settings(Buffer *out, const inlay_options *options) {
    const inlay_option_info *option = NULL;
    for (size_t i = 0; (option = inlay_option(i)); i++) {
        json_text(out, i ? "," : ",\"settings\":{", option->name);
        if (!option->is_list) {
            json_text(out, ":", inlay_options_get(options, option->name, 0));
            continue;
        }
        buffer_text(out, ":[");
        for (size_t j = 0; inlay_options_get(options, option->name, j); j++) {
            json_text(out, j ? "," : "", inlay_options_get(options, option->name, j));
        }
        buffer_char(out, ']');
    }
    buffer_text(out, "},\"changed\":[");
    for (size_t i = 0, count = 0; (option = inlay_option(i)); i++) {
        if (inlay_options_is_set(options, option->name) &&
            !text_equal(option->name, "watch")) { // the editor's own
            json_text(out, count++ ? "," : "", option->name);
        }
    }
    buffer_char(out, ']');
}

// The options that the top level of a project with several atlases sets, and what this atlas makes of each.
static void write_shared(Buffer *out, const Workspace *workspace, Arena *arena) {
    const inlay_project *project = workspace->folder ? workspace->parsed.project : NULL;
    const char *text = project ? inlay_project_text(project) : "{}";
    JsonDocument document;
    buffer_text(out, ",\"shared\":{");
    bool may_share = strstr(text, "tlases") != NULL; // most projects need not be read again
    out->failed |=
        may_share && json_read((Bytes){(const uint8_t *)text, strlen(text)}, "", arena, &document, NULL);
    const Json *atlas =
        may_share && !out->failed ? atlas_entry(document.root, workspace->parsed.atlas) : NULL;
    for (size_t i = 0, count = 0; atlas && inlay_option(i); i++) {
        const char *name = inlay_option(i)->name;
        if (find_member(document.root, name)) {
            json_text(out, count++ ? "," : "", name);
            json_text(out, ":", find_member(atlas, name) ? "overridden" : "inherited");
        }
    }
    buffer_char(out, '}');
}

// The files that other atlases name one by one.
static bool list_moved(const ParsedProject *parsed, TextMap *moved) {
    static const char *const keys[] = {"input", "only"};
    const inlay_options *other = NULL;
    bool has_memory = true;
    for (size_t i = 0; parsed->project && (other = inlay_project_options(parsed->project, i)); i++) {
        for (size_t key = 0; i != parsed->atlas && key < COUNT_OF(keys); key++) {
            const char *path = NULL;
            for (size_t j = 0; (path = inlay_options_get(other, keys[key], j)); j++) {
                has_memory &= text_map_add(moved, path, 0) != TEXT_MAP_MISSING;
            }
        }
    }
    return has_memory;
}

static void write_excluded(Buffer *out, const ParsedProject *parsed, const inlay_options *options,
                           Arena *arena) {
    TextMap moved = {0};
    out->failed |= inlay_options_get(options, "exclude", 0) && !list_moved(parsed, &moved);
    buffer_text(out, ",\"excluded\":[");
    const char *pattern = NULL;
    for (size_t i = 0; (pattern = inlay_options_get(options, "exclude", i)); i++) {
        json_text(out, i ? ",{\"pattern\":" : "{\"pattern\":", pattern);
        const char *label = exclusion_path(arena, pattern);
        out->failed |= !label;
        json_text(out, ",\"label\":", label);
        buffer_text(out,
                    label && text_map_find(&moved, label) != TEXT_MAP_MISSING ? ",\"moved\":true}" : "}");
    }
    text_map_free(&moved);
    buffer_char(out, ']');
}

void state_write_description(Buffer *out, const Workspace *workspace) {
    Arena arena = {0};
    inlay_options *defaults = inlay_options_create_with(workspace->host);
    const inlay_options *options = workspace->folder ? workspace->parsed.options : defaults;
    buffer_text(out, workspace->folder ? ",\"project\":" : ",\"project\":null");
    if (workspace->folder) {
        write_project(out, workspace, &arena);
    }
    json_bool(out, ",\"canUndo\":", workspace->file.current > 0);
    json_bool(out, ",\"canRedo\":", workspace->file.current + 1 < workspace->file.count);
    json_bool(out, ",\"stale\":", workspace->is_stale);
    out->failed |= !options;
    if (options) {
        write_settings(out, options);
        write_shared(out, workspace, &arena);
        write_excluded(out, &workspace->parsed, options, &arena);
    }
    buffer_text(out, ",\"messages\":");
    log_write_json(out, workspace->messages);
    inlay_options_destroy(defaults);
    arena_free(&arena);
}

static bool are_packed_alike(const inlay_sprite_settings *a, const inlay_sprite_settings *b) {
    return a->trim == b->trim && a->rotate == b->rotate && a->extrude == b->extrude &&
           (a->group && b->group ? text_equal(a->group, b->group) : a->group == b->group);
}

// An entry holds from its frame up to the next entry's, so that most atlases need few.
static void write_packing(Buffer *out, const inlay_build *build) {
    inlay_sprite_settings sprite;
    inlay_sprite_settings before = {0};
    buffer_text(out, ",\"packing\":[");
    for (size_t i = 0; build && inlay_build_sprite_settings(build, i, &sprite); i++) {
        if (i == 0 || !are_packed_alike(&sprite, &before)) {
            json_int(out, i ? ",{\"from\":" : "{\"from\":", (int64_t)i);
            json_bool(out, ",\"trim\":", sprite.trim);
            json_int(out, ",\"extrude\":", sprite.extrude);
            json_bool(out, ",\"rotate\":", sprite.rotate);
            json_text(out, ",\"group\":", sprite.group);
            buffer_char(out, '}');
            before = sprite;
        }
    }
    buffer_char(out, ']');
}

static void write_texts(Buffer *out, const char *before, const char *key, inlay_texts texts) {
    buffer_printf(out, "%s\"%s\":[", before, key);
    for (size_t i = 0; i < texts.count; i++) {
        json_text(out, i ? "," : "", texts.items[i]);
    }
    buffer_char(out, ']');
}

static void write_file(Buffer *out, const char *file, const inlay_sprite_settings *sprite) {
    json_text(out, "{\"file\":", file);
    json_text(out, ",\"name\":", sprite->file_name);
    write_texts(out, ",", "layers", sprite->layers_in_file);
    write_texts(out, ",", "tags", sprite->tags_in_file);
    write_texts(out, ",", "slices", sprite->slices_in_file);
    json_bool(out, ",\"hiddenLayers\":", sprite->hidden_layers);
    for (size_t i = 0; i < FILE_LIST_COUNT; i++) {
        write_texts(out, i ? "," : ",\"chosen\":{", file_list_keys[i], file_list(sprite, i));
    }
    buffer_text(out, "}}");
}

static void write_files(Buffer *out, const inlay_build *build) {
    TextMap files = {0};
    inlay_sprite_settings sprite;
    buffer_text(out, ",\"files\":[");
    for (size_t i = 0; build && inlay_build_sprite_settings(build, i, &sprite); i++) {
        const char *file = inlay_build_frame(build, i)->file;
        size_t first = sprite.has_layers ? text_map_add(&files, file, i) : 0;
        out->failed |= first == TEXT_MAP_MISSING;
        if (sprite.has_layers && first == i) {
            buffer_text(out, files.count > 1 ? "," : "");
            write_file(out, file, &sprite);
        }
    }
    buffer_char(out, ']');
    text_map_free(&files);
}

#define NUMBERS(out, before, ...)                             \
    write_numbers(out, before, (const double[]){__VA_ARGS__}, \
                  sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static void write_numbers(Buffer *out, const char *before, const double *numbers, size_t count) {
    buffer_text(out, before);
    for (size_t i = 0; i < count; i++) {
        json_number(out, i ? "," : "[", numbers[i]);
    }
    buffer_char(out, ']');
}

static void write_insets(Buffer *out, const char *before, const inlay_insets *insets) {
    if (insets) {
        NUMBERS(out, before, insets->left, insets->top, insets->right, insets->bottom);
    }
}

static void write_outlines(Buffer *out, const inlay_logic *logic) {
    for (size_t i = 0; i < logic->outline_count; i++) {
        const inlay_polygon *outline = &logic->outlines[i];
        buffer_text(out, i ? ",[" : ",\"outlines\":[[");
        for (size_t j = 0; j < outline->vertex_count; j++) {
            NUMBERS(out, j ? "," : "", outline->vertices[j].x, outline->vertices[j].y);
        }
        buffer_text(out, i + 1 < logic->outline_count ? "]" : "]]");
    }
}

static void write_logic(Buffer *out, const inlay_logic *logic) {
    if (logic->pivot) {
        NUMBERS(out, ",\"pivot\":", logic->pivot->x, logic->pivot->y);
    }
    buffer_text(out, logic->pivot_group ? ",\"pivotIsShared\":true" : "");
    write_insets(out, ",\"slice\":", logic->slice);
    write_insets(out, ",\"content\":", logic->content);
    for (size_t i = 0; i < logic->point_count; i++) {
        json_text(out, i ? "," : ",\"points\":{", logic->points[i].name);
        NUMBERS(out, ":", logic->points[i].x, logic->points[i].y);
    }
    buffer_text(out, logic->point_count ? "}" : "");
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        json_text(out, i ? "," : ",\"boxes\":{", box->name);
        NUMBERS(out, ":", box->x, box->y, box->w, box->h);
    }
    buffer_text(out, logic->box_count ? "}" : "");
    write_outlines(out, logic);
    if (logic->outline_limit) {
        json_int(out, ",\"outlineLimit\":", logic->outline_limit);
    }
    buffer_text(out, logic->outlines_are_drawn ? ",\"outlinesDrawn\":true" : "");
    if (logic->data) {
        buffer_printf(out, ",\"data\":%s", logic->data);
    }
}

static void write_piece(Buffer *out, const char *before, inlay_vector corner, inlay_rect trim,
                        inlay_rotation rotation) {
    buffer_text(out, before);
    json_int(out, "\"x\":", (int64_t)corner.x);
    json_int(out, ",\"y\":", (int64_t)corner.y);
    NUMBERS(out, ",\"trim\":", trim.x, trim.y, trim.w, trim.h);
    if (rotation != INLAY_UPRIGHT) {
        json_text(out, ",\"rotation\":", rotation == INLAY_CLOCKWISE ? "clockwise" : "counterclockwise");
    }
}

// Where a quad's first and third corners lie on the page tells how it is turned.
static void write_dice(Buffer *out, const inlay_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i += 4) {
        const inlay_vector *quad = mesh->vertices + i;
        const inlay_vector *uv = mesh->uvs + i;
        inlay_rotation rotation = uv[0].x > uv[2].x   ? INLAY_CLOCKWISE
                                  : uv[0].y > uv[2].y ? INLAY_COUNTERCLOCKWISE
                                                      : INLAY_UPRIGHT;
        inlay_vector corner = {uv[rotation == INLAY_CLOCKWISE ? 2 : 0].x,
                               uv[rotation == INLAY_COUNTERCLOCKWISE ? 2 : 0].y};
        inlay_rect trim = {(int)quad[0].x, (int)quad[0].y, (int)(quad[2].x - quad[0].x),
                           (int)(quad[2].y - quad[0].y)};
        write_piece(out, i ? "},{" : ",\"pieces\":[{", corner, trim, rotation);
    }
    buffer_text(out, mesh->vertex_count ? "}]" : "");
}

static void write_polygon(Buffer *out, const inlay_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        NUMBERS(out, i ? "," : ",\"polygon\":{\"vertices\":[", mesh->vertices[i].x, mesh->vertices[i].y);
    }
    for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3) {
        NUMBERS(out, i ? "," : "],\"triangles\":[", mesh->indices[i], mesh->indices[i + 1],
                mesh->indices[i + 2]);
    }
    buffer_text(out, "]}");
}

static void write_frame(Buffer *out, const inlay_frame *frame) {
    json_text(out, "{\"name\":", frame->name);
    json_text(out, ",\"file\":", frame->file);
    json_int(out, ",\"page\":", frame->page);
    NUMBERS(out, ",\"source\":", frame->source.w, frame->source.h);
    write_piece(out, ",", (inlay_vector){frame->x, frame->y}, frame->trim, frame->rotation);
    if (frame->mesh) {
        (frame->mesh->is_diced ? write_dice : write_polygon)(out, frame->mesh);
    }
    write_logic(out, frame->logic);
    buffer_char(out, '}');
}

static void write_animation(Buffer *out, const inlay_animation *animation) {
    json_text(out, "{\"name\":", animation->name);
    for (size_t i = 0; i < animation->frame_count; i++) {
        json_int(out, i ? "," : ",\"frames\":[", (int64_t)animation->frames[i]);
    }
    json_positive(out, "],\"fps\":", animation->fps);
    buffer_text(out, animation->durations ? "" : ",\"durations\":null");
    if (animation->durations) {
        write_numbers(out, ",\"durations\":", animation->durations, animation->frame_count);
    }
    json_bool(out, ",\"loop\":", animation->loop);
    json_int(out, ",\"repeat\":", animation->repeat);
    json_int(out, ",\"missing\":", (int64_t)animation->missing_count);
    json_text(out, ",\"direction\":", direction_words[animation->direction]);
    buffer_char(out, '}');
}

void state_page_id(const inlay_build *build, size_t index, char id[PAGE_ID_SIZE]) {
    snprintf(id, PAGE_ID_SIZE, "%016" PRIx64, inlay_build_page_hash(build, index));
}

void state_write_pages(Buffer *out, const inlay_build *build) {
    buffer_text(out, ",\"pages\":[");
    for (const inlay_build *variant = build; variant; variant = inlay_build_variant(variant, 1)) {
        const inlay_summary *summary = inlay_build_summary(variant);
        const inlay_page *page = NULL;
        for (size_t i = 0; (page = inlay_build_page(variant, i)); i++) {
            char id[PAGE_ID_SIZE];
            state_page_id(variant, i, id);
            json_text(out, i || variant != build ? ",{\"id\":" : "{\"id\":", id);
            json_text(out, ",\"image\":", page->image);
            json_int(out, ",\"w\":", page->size.w);
            json_int(out, ",\"h\":", page->size.h);
            json_number(out, ",\"scale\":", inlay_build_scale(variant));
            json_text(out, ",\"companion\":", inlay_build_companion(variant));
            json_int(out, ",\"summary\":{\"merged\":", (int64_t)summary->merged_count);
            json_number(out, ",\"occupancy\":", summary->occupancy);
            json_int(out, ",\"gpuBytes\":", (int64_t)summary->gpu_bytes);
            buffer_text(out, "}}");
        }
    }
    buffer_char(out, ']');
}

static void write_adjusted(Buffer *out, const inlay_build *build, const inlay_options *options) {
    char value[32];
    buffer_text(out, ",\"adjusted\":{");
    for (size_t i = 0, count = 0; build && inlay_option(i); i++) {
        if (inlay_build_adjusted_option(build, options, inlay_option(i)->name, value, sizeof value)) {
            json_text(out, count++ ? "," : "", inlay_option(i)->name);
            json_text(out, ":", value);
        }
    }
    buffer_char(out, '}');
}

void state_write_results(Buffer *out, const inlay_build *build, const inlay_options *options) {
    inlay_summary summary = build ? *inlay_build_summary(build) : (inlay_summary){0};
    state_write_pages(out, build);
    buffer_text(out, ",\"frames\":[");
    for (size_t i = 0; i < summary.frame_count; i++) {
        buffer_text(out, i ? "," : "");
        write_frame(out, inlay_build_frame(build, i));
    }
    buffer_text(out, "],\"animations\":[");
    for (size_t i = 0; i < summary.animation_count; i++) {
        buffer_text(out, i ? "," : "");
        write_animation(out, inlay_build_animation(build, i));
    }
    buffer_char(out, ']');
    write_packing(out, build);
    write_files(out, build);
    write_adjusted(out, build, options);
}
