#include "import/imported.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "export/identifiers.h"
#include "geometry/rect.h"
#include "project/naming.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

// Fractions are written to as few as six digits, which moves a pivot off its whole or half pixel.
static const double FRACTION_ERROR = 1e-6;

static const char *as_path(Parsing *parsing, const Json *value) {
    const char *text = as_text(parsing, value);
    return text && *text ? parsing_got(parsing, path_use_slashes(arena_text(parsing->arena, text))) : NULL;
}

static const char *decode_url(Arena *arena, const char *url) {
    char *name = arena_substring(arena, url, strcspn(url, "?#"));
    char *end = name;
    for (const char *at = name; at && *at; at++) {
        uint32_t code = 0;
        bool is_escape = *at == '%' && text_read_hex(at + 1, 2, &code);
        *end++ = is_escape ? (char)code : *at;
        at += is_escape ? 2 : 0;
    }
    if (end) {
        *end = '\0';
    }
    return name;
}

// Data files often keep a path from the machine that made them.
const char *find_beside(inlay_atlas *atlas, const char *data_path, const char *name, bool *lacks_memory) {
    Arena *arena = &atlas->arena;
    const char *folder = path_parent(arena, data_path);
    const char *guesses[] = {name, name ? decode_url(arena, name) : NULL, name ? path_name(name) : NULL};
    for (size_t i = 0; name && i < COUNT_OF(guesses); i++) {
        const char *path = folder && guesses[i] ? path_join(arena, folder, guesses[i]) : NULL;
        *lacks_memory |= !path;
        // On Windows, even looking at //host/share would reach out to that host.
        if (path && strspn(guesses[i], "/\\") < 2 && file_kind(atlas->host->files, path) == FILE_REGULAR) {
            return path;
        }
    }
    return NULL;
}

void imported_link(Parsing *parsing, inlay_atlas *atlas, const char *name, bool is_optional) {
    bool lacks_memory = false;
    const char *path = find_beside(atlas, parsing->document.path, name, &lacks_memory);
    parsing_check_memory(parsing, !lacks_memory);
    if (!path && is_optional) {
        return;
    }
    if (name && !path) {
        log_warning(parsing->log, IN_FILE(parsing->document.path),
                    "it links to %s, which is missing, so that page's sprites are left out", name);
    }
    for (size_t i = 0; path && i < atlas->file_count; i++) {
        path = text_equal(atlas->files[i], path) ? NULL : path;
    }
    if (atlas->file_count >= LIMIT_ATLAS_PAGES) {
        parsing_fail(parsing, NULL, "its links pass the limit of %d data files", LIMIT_ATLAS_PAGES);
    }
    parsing_check_memory(parsing, !path || ARRAY_ADD(atlas->host->allocator, atlas->files, atlas->file_count,
                                                     atlas->file_capacity, path));
}

void imported_add_page(Parsing *parsing, inlay_atlas *atlas, const Json *image, inlay_size size,
                       bool is_premultiplied) {
    ImportedPage page = {.page.size = size,
                         .image = as_path(parsing, image),
                         .data_path = parsing->document.path,
                         .is_premultiplied = is_premultiplied,
                         .arena = {atlas->host->allocator}};
    if (atlas->page_count >= LIMIT_ATLAS_PAGES) {
        parsing_fail(parsing, image, "this is past the limit of %d pages; split the atlas",
                     LIMIT_ATLAS_PAGES);
    }
    parsing_check_memory(parsing, ARRAY_ADD(atlas->host->allocator, atlas->pages, atlas->page_count,
                                            atlas->page_capacity, page));
}

void imported_add_companion(Parsing *parsing, inlay_atlas *atlas, Plane plane, const Json *image) {
    const char *name = image && image->type == JSON_STRING ? as_path(parsing, image) : NULL;
    if (!name || parsing->status != INLAY_OK) {
        return;
    }
    ImportedPage *page = &atlas->pages[atlas->page_count - 1];
    ImportedPage companion = {.page.size = page->page.size,
                              .image = name,
                              .data_path = page->data_path,
                              .is_premultiplied = page->is_premultiplied && !plane_is_data(plane),
                              .arena = {atlas->host->allocator}};
    page->companions[plane] = parsing_got(parsing, arena_copy(parsing->arena, &companion, sizeof companion));
}

const ImportedPage *imported_companion(const inlay_atlas *atlas, Plane plane) {
    for (size_t i = 0; i < atlas->page_count; i++) {
        if (atlas->pages[i].companions[plane]) {
            return atlas->pages[i].companions[plane];
        }
    }
    return NULL;
}

const char *imported_path(const inlay_atlas *atlas, size_t index) {
    if (index < atlas->file_count) {
        return atlas->files[index];
    }
    size_t image = index - atlas->file_count;
    const ImportedPage *page = page_plane(&atlas->pages[image / PLANE_COUNT], (Plane)(image % PLANE_COUNT));
    return page ? page->path : NULL;
}

void imported_note_scale(Parsing *parsing, inlay_atlas *atlas, const Json *scale) {
    double number = 0;
    const char *text = scale && scale->text ? scale->text : "";
    if (!text_read_number(&text, &number) || !(number > 0)) { // Pixi then goes by an @2x in the name
        int suffix = scale_find_suffix(path_name(parsing->document.path), &text, &text);
        number = suffix ? scale_factor(suffix) : 1;
    }
    if (number > scale_factor(MOST_SCALE) || number < scale_factor(LEAST_SCALE)) {
        parsing_warn_unused(parsing, scale, "A scale is from 0.01 to 16");
    } else if (atlas->art_scale == 0) {
        atlas->art_scale = number;
    } else if (atlas->art_scale != number) {
        log_warning(parsing->log, IN_FILE(parsing->document.path),
                    "its pages differ in scale, and all are taken to have that of the first. Take each scale "
                    "on its own");
    }
}

ImportedFrame imported_frame_at(inlay_rect block) {
    return (ImportedFrame){
        .frame = {
            .source = {block.w, block.h}, .trim = {0, 0, block.w, block.h}, .x = block.x, .y = block.y}};
}

ImportedAnimation *imported_add_animation(Parsing *parsing, inlay_atlas *atlas, const char *name,
                                          size_t frame_count) {
    if ((atlas->step_count += frame_count + 1) > LIMIT_ATLAS_STEPS) {
        parsing_fail(parsing, NULL, "its animations pass the limit of %d frames in all", LIMIT_ATLAS_STEPS);
        return NULL;
    }
    double *durations = PARSING_ARRAY(parsing, double, frame_count);
    name = parsing_got(parsing, arena_text(parsing->arena, name && *name ? name : "unnamed"));
    ImportedAnimation animation = {
        .animation = {.name = name, .frame_count = frame_count, .durations = durations, .loop = true},
        .frames = PARSING_ARRAY(parsing, size_t, frame_count),
        .durations = durations,
        .data_path = parsing->document.path,
    };
    parsing_check_memory(parsing, ARRAY_ADD(atlas->host->allocator, atlas->animations, atlas->animation_count,
                                            atlas->animation_capacity, animation));
    atlas->lists_all_animations = true;
    return parsing->status ? NULL : &atlas->animations[atlas->animation_count - 1];
}

inlay_direction as_direction(Parsing *parsing, const Json *value) {
    const char *text = as_text(parsing, value);
    for (size_t i = 0; text && direction_names[i]; i++) {
        if (text_same_words(text, direction_names[i])) {
            return (inlay_direction)i;
        }
    }
    if (text) {
        parsing_fail(parsing, value, "\"%s\" is not a direction; use forward, reverse or pingpong", text);
    }
    return INLAY_FORWARD;
}

const inlay_vector *imported_pivot(Parsing *parsing, inlay_vector pixels) {
    if (fmax(fabs(pixels.x), fabs(pixels.y)) > LIMIT_COORDINATE) {
        parsing_fail(parsing, NULL, "the pivot is past the limit of %d pixels from the corner",
                     LIMIT_COORDINATE);
    }
    return parsing_got(parsing, arena_copy(parsing->arena, &pixels, sizeof pixels));
}

static double pixels_of(double fraction, int length) {
    double nearest = round(2 * fraction * length) / 2;
    return fabs(nearest - fraction * length) <= FRACTION_ERROR * length ? nearest : fraction * length;
}

const inlay_vector *imported_pivot_of_fractions(Parsing *parsing, inlay_vector fractions, inlay_size source) {
    return imported_pivot(parsing,
                          (inlay_vector){pixels_of(fractions.x, source.w), pixels_of(fractions.y, source.h)});
}

const inlay_insets *imported_insets(Parsing *parsing, inlay_insets insets) {
    return parsing_got(parsing, arena_copy(parsing->arena, &insets, sizeof insets));
}

bool imported_make_mesh(Parsing *parsing, ImportedMesh *mesh, size_t vertex_count, size_t corner_count) {
    *mesh = (ImportedMesh){PARSING_ARRAY(parsing, inlay_vector, vertex_count),
                           PARSING_ARRAY(parsing, inlay_vector, vertex_count), vertex_count,
                           PARSING_ARRAY(parsing, int, corner_count), corner_count};
    return parsing->status == INLAY_OK;
}

inlay_vector frame_to_page(const ImportedFrame *imported, inlay_vector point) {
    const inlay_frame *frame = &imported->frame;
    double u = imported->mirrors_x ? frame->trim.x + frame->trim.w - point.x : point.x - frame->trim.x;
    double v = imported->mirrors_y ? frame->trim.y + frame->trim.h - point.y : point.y - frame->trim.y;
    if (frame->rotation == INLAY_CLOCKWISE) {
        return (inlay_vector){frame->x + frame->trim.h - v, frame->y + u};
    }
    if (frame->rotation == INLAY_COUNTERCLOCKWISE) {
        return (inlay_vector){frame->x + v, frame->y + frame->trim.w - u};
    }
    return (inlay_vector){frame->x + u, frame->y + v};
}

inlay_rect mesh_triangle_bounds(const ImportedMesh *mesh, size_t first_corner, inlay_rect within) {
    PointSpan span = NO_SPAN;
    for (size_t i = first_corner; i < first_corner + 3; i++) {
        span = span_with(span, mesh->vertices[mesh->corners[i]]);
    }
    int x = (int)floor(span.low.x);
    int y = (int)floor(span.low.y);
    return rect_overlap((inlay_rect){x, y, (int)ceil(span.high.x) - x, (int)ceil(span.high.y) - y}, within);
}

// Checking a frame that was read, and correcting what other tools are known to get wrong.

static void check_mesh(Parsing *parsing, inlay_atlas *atlas, const Json *at, const ImportedFrame *frame) {
    const ImportedMesh *mesh = &frame->mesh;
    bool is_valid = mesh->corner_count % 3 == 0;
    for (size_t i = 0; i < mesh->corner_count; i++) {
        is_valid &= mesh->corners[i] >= 0 && (size_t)mesh->corners[i] < mesh->vertex_count;
    }
    if (!is_valid) {
        parsing_fail(parsing, at, "a triangle lacks one of its vertices; export the file again");
    }
    for (size_t i = 0; is_valid && i < mesh->corner_count; i += 3) {
        atlas->pixel_count += rect_area(mesh_triangle_bounds(mesh, i, frame->frame.trim));
    }
}

// Some packers measure vertices from the trimmed corner.
static void fix_mesh_origin(ImportedFrame *frame) {
    ImportedMesh *mesh = &frame->mesh;
    inlay_rect trim = frame->frame.trim;
    PointSpan box = NO_SPAN;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        box = span_with(box, mesh->vertices[i]);
    }
    if (box.low.x == trim.x && box.low.y == trim.y && box.high.x == trim.x + trim.w &&
        box.high.y == trim.y + trim.h) {
        return;
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        inlay_vector uv =
            frame_to_page(frame, (inlay_vector){mesh->vertices[i].x + trim.x, mesh->vertices[i].y + trim.y});
        if (uv.x != mesh->uvs[i].x || uv.y != mesh->uvs[i].y) {
            return;
        }
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        mesh->vertices[i].x += trim.x;
        mesh->vertices[i].y += trim.y;
    }
}

// Adobe Animate lets the stored part stick out of the source. Games lay out by the stated size, so that
// stays.
static void cut_to_source(inlay_atlas *atlas, ImportedFrame *imported) {
    inlay_frame *frame = &imported->frame;
    inlay_rect trim = frame->trim;
    frame->source.w = frame->source.w ? frame->source.w : max_int(trim.x + trim.w, 1);
    frame->source.h = frame->source.h ? frame->source.h : max_int(trim.y + trim.h, 1);
    inlay_rect kept = {max_int(trim.x, 0), max_int(trim.y, 0)};
    kept.w = min_int(trim.x + trim.w, frame->source.w) - kept.x;
    kept.h = min_int(trim.y + trim.h, frame->source.h) - kept.y;
    if (kept.w != trim.w || kept.h != trim.h) {
        imported->uncut_block = frame_block(frame);
        atlas->pixel_count += rect_area(trim);
        inlay_vector a = frame_to_page(imported, (inlay_vector){kept.x, kept.y});
        inlay_vector b = frame_to_page(imported, (inlay_vector){kept.x + kept.w, kept.y + kept.h});
        frame->x = (int)fmin(a.x, b.x);
        frame->y = (int)fmin(a.y, b.y);
    }
    frame->trim = kept.w > 0 && kept.h > 0 ? kept : (inlay_rect){0};
}

static void drop_unless_fits(Parsing *parsing, const inlay_frame *frame, const inlay_insets **insets) {
    if (*insets && !insets_fit(**insets, frame->source)) {
        log_warning(parsing->log, ((Place){frame->file, frame->name}),
                    "the nine-slice borders of \"%s\" do not fit in it, and are left out", frame->name);
        *insets = NULL;
    }
}

static void check_limits(Parsing *parsing, inlay_atlas *atlas, const Json *at, inlay_size source) {
    uint64_t pixels = (uint64_t)source.w * (uint64_t)source.h;
    if (max_int(source.w, source.h) > LIMIT_SOURCE_SIDE || pixels > LIMIT_SOURCE_PIXELS) {
        parsing_fail(parsing, at,
                     "the size %dx%d is past the limit of %d pixels a side and 268 million in all", source.w,
                     source.h, LIMIT_SOURCE_SIDE);
    }
    if ((atlas->pixel_count += pixels) > LIMIT_ATLAS_PIXELS) {
        parsing_fail(parsing, at,
                     "the sprites pass the limit of 4,294 million pixels in all; split the atlas");
    }
    if (atlas->frame_count >= LIMIT_SPRITES) {
        parsing_fail(parsing, at, "the atlas passes the limit of %d sprites; split it", LIMIT_SPRITES);
    }
}

void imported_add_frame(Parsing *parsing, inlay_atlas *atlas, const Json *at, ImportedFrame frame) {
    inlay_frame *own = &frame.frame;
    assert(atlas->page_count > 0 || parsing->status != INLAY_OK);
    own->name = parsing->sprite;
    own->file = parsing->document.path;
    own->page = (int)atlas->page_count - 1;
    frame.number = atlas->frame_count;
    if (!own->name || !*own->name) {
        parsing->sprite = NULL;
        parsing_fail(parsing, at, "this frame has no name; give it one");
    } else if (min_int(min_int(own->trim.w, own->trim.h), min_int(own->source.w, own->source.h)) < 0) {
        parsing_fail(parsing, at, "a size is negative; export the file again");
    }
    if (parsing->status == INLAY_OK) {
        fix_mesh_origin(&frame);
        cut_to_source(atlas, &frame);
        drop_unless_fits(parsing, own, &frame.logic.slice);
        drop_unless_fits(parsing, own, &frame.logic.content);
        check_mesh(parsing, atlas, at, &frame);
        check_limits(parsing, atlas, at, own->source);
    }
    parsing_check_memory(parsing, ARRAY_ADD(atlas->host->allocator, atlas->frames, atlas->frame_count,
                                            atlas->frame_capacity, frame));
    parsing->sprite = NULL;
}

static bool is_in_range(double x, double y) {
    return fabs(x) <= LIMIT_COORDINATE && fabs(y) <= LIMIT_COORDINATE;
}

static bool drop_bad_points_and_boxes(inlay_logic *logic, const Allocator *allocator) {
    inlay_point *points = (inlay_point *)logic->points;
    inlay_box *boxes = (inlay_box *)logic->boxes;
    size_t kept = 0;
    for (size_t i = 0; i < logic->point_count; i++) {
        points[kept] = points[i];
        kept += is_in_range(points[i].x, points[i].y);
    }
    logic->point_count = kept;
    kept = 0;
    for (size_t i = 0; i < logic->box_count; i++) {
        boxes[kept] = boxes[i];
        kept += is_in_range(boxes[i].x, boxes[i].y) && boxes[i].w >= 0 && boxes[i].h >= 0;
    }
    logic->box_count = kept;
    return keep_last_of_each_name(allocator, points, &logic->point_count, sizeof *points) &&
           keep_last_of_each_name(allocator, boxes, &logic->box_count, sizeof *boxes);
}

static bool drop_bad_data(inlay_logic *logic, const Allocator *allocator) {
    Arena arena = {allocator};
    JsonDocument document;
    Bytes text = {(const uint8_t *)logic->data, strlen(logic->data)};
    inlay_status status = json_read(text, "", &arena, &document, NULL);
    logic->data = status == INLAY_OK ? logic->data : NULL;
    arena_free(&arena);
    return status != INLAY_NO_MEMORY;
}

static bool drop_bad_outlines(inlay_logic *logic, Arena *arena) {
    Outlines made;
    OutlineFault fault = outlines_from_polygons(logic->outlines, logic->outline_count, arena, &made);
    made = fault ? (Outlines){0} : made;
    logic->outlines = made.outlines;
    logic->outline_count = made.outline_count;
    logic->convex_parts = made.convex_parts;
    logic->convex_part_count = made.convex_part_count;
    return fault != OUTLINE_NO_MEMORY;
}

// Other tools' files can say what no project file could, such as two points of one name. That is left out,
// with a warning. False if memory runs out.
static bool drop_bad_logic(ImportedFrame *frame, Arena *arena, inlay_log *log) {
    inlay_logic *logic = &frame->logic;
    inlay_logic before = *logic;
    if (!drop_bad_points_and_boxes(logic, arena->allocator) || !drop_bad_outlines(logic, arena) ||
        (logic->data && !drop_bad_data(logic, arena->allocator))) {
        return false;
    }
    logic->pivot = logic->pivot && is_in_range(logic->pivot->x, logic->pivot->y) ? logic->pivot : NULL;
    const char *lost = logic->point_count < before.point_count ? "a point"
                       : logic->box_count < before.box_count   ? "a box"
                       : logic->data != before.data            ? "the data"
                       : logic->pivot != before.pivot          ? "the pivot"
                                                               : NULL;
    Place place = {frame->frame.file, frame->frame.name};
    if (logic->outline_count < before.outline_count) {
        log_warning(log, place,
                    "the outlines of \"%s\" are left out, since one is no simple polygon or is out of range",
                    place.sprite);
    }
    if (lost) {
        log_warning(log, place, "%s of \"%s\" is left out, since it repeats a name or is out of range", lost,
                    place.sprite);
    }
    return true;
}

// From frames and animations as they were read to the order and names that callers see.

static int compare_names(const void *a, const void *b) {
    return name_compare(a, b);
}

static bool is_repeat(const ImportedFrame *first, const ImportedFrame *second) {
    const inlay_frame *a = &first->frame;
    const inlay_frame *b = &second->frame;
    return first->mirrors_x == second->mirrors_x && first->mirrors_y == second->mirrors_y &&
           a->page == b->page && a->x == b->x && a->y == b->y && a->rotation == b->rotation &&
           rects_equal(a->trim, b->trim) && sizes_equal(a->source, b->source);
}

// A frame that is listed twice is one frame. `same_as` leads from each number to the one that stays.
static void drop_repeats(inlay_atlas *atlas, const TextMap *by_name, size_t *same_as) {
    for (size_t i = 0; i < atlas->frame_count; i++) {
        size_t first = text_map_find(by_name, atlas->frames[i].frame.name);
        same_as[i] = is_repeat(&atlas->frames[first], &atlas->frames[i]) ? first : i;
    }
    size_t kept = 0;
    for (size_t i = 0; i < atlas->frame_count; i++) {
        if (same_as[i] == i) {
            atlas->frames[kept++] = atlas->frames[i];
        }
    }
    atlas->frame_count = kept;
}

static bool sort_frames(inlay_atlas *atlas, inlay_log *log) {
    const char **names = ARENA_ARRAY(&atlas->arena, const char *, atlas->frame_count);
    for (size_t i = 0; names && i < atlas->frame_count; i++) {
        names[i] = atlas->frames[i].frame.name;
    }
    names = identifiers_from(&atlas->arena, names, atlas->frame_count, SPELL_AS_IS);
    bool done = names != NULL;
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        inlay_frame *frame = &atlas->frames[i].frame;
        if (names[i] != frame->name) {
            log_warning(log, ((Place){frame->file, names[i]}),
                        "two frames are named \"%s\"; the later one becomes \"%s\"", frame->name, names[i]);
        }
        frame->name = names[i];
        // An image's extension is not part of the stem, as when --keep-extension adds it.
        const char *extension = path_extension(names[i]);
        size_t stem = codec_reads_extension(extension) ? (size_t)(extension - names[i]) : strlen(names[i]);
        done = name_make(&atlas->arena, names[i], stem, &atlas->frames[i].name);
    }
    if (done) {
        qsort(atlas->frames, atlas->frame_count, sizeof(ImportedFrame), compare_names);
    }
    return done;
}

static bool find_frames(ImportedAnimation *animation, const TextMap *by_name, inlay_log *log) {
    for (size_t i = 0; animation->frame_names && i < animation->animation.frame_count; i++) {
        if ((animation->frames[i] = text_map_find(by_name, animation->frame_names[i])) == TEXT_MAP_MISSING) {
            log_warning(log, IN_FILE(animation->data_path),
                        "the animation \"%s\" is left out, since its frame \"%s\" is missing. If that is on "
                        "another page, name that page's data file too",
                        animation->animation.name, animation->frame_names[i]);
            return false;
        }
    }
    return animation->animation.frame_count > 0;
}

// A time that is missing, or that no project could hold, leaves the whole animation untimed.
static void check_timing(inlay_animation *animation) {
    bool is_timed = true;
    for (size_t i = 0; is_timed && i < animation->frame_count; i++) {
        is_timed = animation->durations[i] >= 0.001 && animation->durations[i] <= LIMIT_COORDINATE;
    }
    animation->durations = is_timed ? animation->durations : NULL;
    animation->fps = animation->fps >= 0.001 && animation->fps <= 1000 ? animation->fps : 0;
    animation->repeat = animation->repeat > 0 && animation_has_count(animation)
                            ? min_int(animation->repeat, LIMIT_REPEAT)
                            : 0;
}

// Each page's file may list the same animation.
static bool is_listed(const inlay_atlas *atlas, TextMap *listed, size_t index) {
    const inlay_animation *own = &atlas->animations[index].animation;
    size_t first = text_map_add(listed, own->name, index);
    const inlay_animation *other = &atlas->animations[first].animation;
    return first != index && other->frame_count == own->frame_count &&
           memcmp(other->frames, own->frames, own->frame_count * sizeof(size_t)) == 0;
}

static bool finish_animations(inlay_atlas *atlas, const TextMap *by_name, const size_t *places,
                              inlay_log *log) {
    TextMap listed = {atlas->host->allocator};
    const char **names = ARENA_ARRAY(&atlas->arena, const char *, atlas->animation_count);
    bool done = names && text_map_reserve(&listed, atlas->animation_count);
    size_t kept = 0;
    for (size_t i = 0; i < atlas->animation_count && done; i++) {
        ImportedAnimation *animation = &atlas->animations[kept];
        *animation = atlas->animations[i];
        if (find_frames(animation, by_name, log)) {
            for (size_t step = 0; step < animation->animation.frame_count; step++) {
                animation->frames[step] = places[animation->frames[step]];
            }
            animation->animation.frames = animation->frames;
            check_timing(&animation->animation);
            names[kept] = animation->animation.name;
            kept += !is_listed(atlas, &listed, kept);
        }
    }
    text_map_free(&listed);
    atlas->animation_count = kept;
    done = done && (names = identifiers_from(&atlas->arena, names, kept, SPELL_AS_IS));
    for (size_t i = 0; i < kept && done; i++) {
        atlas->animations[i].animation.name = names[i];
        done = name_make(&atlas->arena, names[i], strlen(names[i]), &atlas->animations[i].name);
    }
    if (done && kept > 1) {
        qsort(atlas->animations, kept, sizeof(ImportedAnimation), compare_names);
    }
    return done;
}

static bool list_frames_by_page(inlay_atlas *atlas) {
    size_t *indices = ARENA_ARRAY(&atlas->arena, size_t, atlas->frame_count);
    if (!indices) {
        return false;
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        atlas->pages[atlas->frames[i].frame.page].frames.count++;
    }
    for (size_t i = 0; i < atlas->page_count; i++) {
        size_t count = atlas->pages[i].frames.count;
        atlas->pages[i].frames = (IndexList){indices};
        indices += count;
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        IndexList *list = &atlas->pages[atlas->frames[i].frame.page].frames;
        list->items[list->count++] = i;
    }
    return true;
}

// Within one file a repeat is that tool's mistake; between files, two atlases have been named together.
static inlay_status check_names(const inlay_atlas *atlas, TextMap *by_name, inlay_log *log) {
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const inlay_frame *frame = &atlas->frames[i].frame;
        const inlay_frame *first = &atlas->frames[text_map_add(by_name, frame->name, i)].frame;
        if (first->file != frame->file) {
            return log_error(
                log, INLAY_BAD_INPUT, ((Place){frame->file, frame->name}),
                "it has a sprite named \"%s\", and so has %s. Take the two atlases one at a time",
                frame->name, first->file);
        }
    }
    return INLAY_OK;
}

inlay_status imported_finish(inlay_atlas *atlas, inlay_log *log) {
    size_t count = atlas->frame_count;
    if (count == 0) {
        return log_error(log, INLAY_BAD_INPUT, IN_FILE(atlas->file_count ? atlas->files[0] : NULL),
                         "it lists no frames; export the atlas again");
    }
    TextMap by_name = {atlas->host->allocator};
    size_t *same_as = ARENA_ARRAY(&atlas->arena, size_t, count);
    size_t *places = ARENA_ARRAY(&atlas->arena, size_t, count); // by number
    bool done = same_as && places && text_map_reserve(&by_name, count);
    inlay_status status = done ? check_names(atlas, &by_name, log) : log_no_memory(log);
    if (status != INLAY_OK) {
        text_map_free(&by_name);
        return status;
    }
    drop_repeats(atlas, &by_name, same_as);
    done = sort_frames(atlas, log) && list_frames_by_page(atlas);
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        atlas->frames[i].frame.logic = &atlas->frames[i].logic;
        places[atlas->frames[i].number] = i;
        done = drop_bad_logic(&atlas->frames[i], &atlas->arena, log);
    }
    for (size_t i = 0; i < count && done; i++) {
        places[i] = places[same_as[i]];
    }
    done = done && finish_animations(atlas, &by_name, places, log);
    text_map_free(&by_name);
    return done ? INLAY_OK : log_no_memory(log);
}
