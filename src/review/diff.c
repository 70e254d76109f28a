// Comparing two stored atlases, and drawing the differences.
#include "base/path.h"
#include "base/text.h"
#include "codec/page_mark.h"
#include "codec/png_write.h"
#include "geometry/rect.h"
#include "import/pages.h"
#include "review/changes.h"

#include <math.h>

typedef struct Diff {
    const inlay_atlas *before, *after; /**< With their pages loaded, if those can be read. */
    Changes changes;
    int tolerance;
    inlay_findings *findings;
    Arena arena;
    Scratch was, is; /**< The two pictures of a sprite. */
} Diff;

/* The picture: old pages on the left, new ones on the right, and a coloured frame round each change */

enum { GAP = 16, LINE = 2, CHECKER = 8, FULL = 255, FADED = 50 };
enum { WANTED_PAGE_SIDE = 800, MOST_ZOOM = 8, MOST_WIDTH = 4096, MOST_HEIGHT = 8192 };

// As 0xAABBGGRR.
static const Pixel ADDED = 0xFF5EC522, REMOVED = 0xFF4444EF, REPAINTED = 0xFF0BB0FA, LOGIC = 0xFFEF46D9,
                   MOVED = 0xFFF6923B, BACKDROP = 0xFF171312, CHECKER_SHADES[] = {0xFF2F2724, 0xFF39302C};

typedef struct Panel {
    const ImportedPage *page; /**< NULL if that atlas has fewer. */
    int x, y;
} Panel;

typedef struct Drawing {
    Image image;
    double scale;
    Panel (*rows)[2]; /**< For each page, the old and the new. */
    size_t row_count;
} Drawing;

static Pixel color_of(const Change *change) {
    return !change->before           ? ADDED
           : !change->after          ? REMOVED
           : change->is_repainted    ? REPAINTED
           : change->has_other_logic ? LOGIC
           : change->is_moved        ? MOVED
                                     : 0;
}

static inlay_size panel_size(const Panel *panel) {
    return panel->page ? panel->page->page.size : (inlay_size){0};
}

static inlay_rect on_picture(const Drawing *drawing, const Panel *panel, inlay_rect rect) {
    int x = (int)floor(rect.x * drawing->scale);
    int y = (int)floor(rect.y * drawing->scale);
    inlay_rect scaled = {panel->x + x, panel->y + y, (int)ceil((rect.x + rect.w) * drawing->scale) - x,
                         (int)ceil((rect.y + rect.h) * drawing->scale) - y};
    return rect_overlap(scaled, (inlay_rect){0, 0, drawing->image.w, drawing->image.h});
}

static Pixel over(Pixel top, unsigned strength, Pixel ground) {
    unsigned alpha = pixel_alpha(top) * strength / FULL;
    Pixel mixed = pixel_make(0, 0, 0, 255);
    for (int shift = 0; shift < 24; shift += 8) {
        mixed |= ((top >> shift & 0xFF) * alpha + (ground >> shift & 0xFF) * (255 - alpha)) / 255 << shift;
    }
    return mixed;
}

static void draw_art(const Drawing *drawing, const Panel *panel, inlay_rect part, unsigned strength) {
    inlay_rect area = on_picture(drawing, panel, part);
    Image page = panel->page->pixels;
    for (int y = area.y; y < area.y + area.h; y++) {
        int v = (int)((y - panel->y + 0.5) / drawing->scale);
        for (int x = area.x; x < area.x + area.w; x++) {
            int u = (int)((x - panel->x + 0.5) / drawing->scale);
            Pixel art =
                u >= 0 && v >= 0 && u < page.w && v < page.h ? page.pixels[(size_t)v * page.w + u] : 0;
            drawing->image.pixels[(size_t)y * drawing->image.w + x] =
                over(art, strength, CHECKER_SHADES[(x / CHECKER + y / CHECKER) % 2]);
        }
    }
}

static void mark_part(const Drawing *drawing, const Panel *panel, inlay_rect part, Pixel color) {
    if (color != MOVED) {
        draw_art(drawing, panel, part, FULL);
    }
    inlay_rect area = on_picture(drawing, panel, part);
    int line = color == MOVED ? 1 : LINE; // a fresh pack moves nearly all, which must not drown the rest
    for (int y = 0; y < area.h; y++) {
        Pixel *row = drawing->image.pixels + (size_t)(area.y + y) * drawing->image.w + area.x;
        for (int x = 0; x < area.w; x++) {
            row[x] = y < line || y >= area.h - line || x < line || x >= area.w - line ? color : row[x];
        }
    }
}

// The page pixels around some of a mesh's corners.
static inlay_rect mesh_part(const ImportedMesh *mesh, size_t first, size_t count) {
    PointSpan span = NO_SPAN;
    for (size_t i = first; i < first + count; i++) {
        span = span_with(span, mesh->uvs[mesh->corners[i]]);
    }
    return (inlay_rect){(int)span.low.x, (int)span.low.y, (int)(span.high.x - span.low.x),
                        (int)(span.high.y - span.low.y)};
}

static void mark_sprite(const Drawing *drawing, const ImportedFrame *frame, int side, Pixel color) {
    const Panel *panel = &drawing->rows[frame->frame.page][side];
    const ImportedMesh *mesh = &frame->mesh;
    if (mesh->corner_count == 0) {
        mark_part(drawing, panel, frame_block(&frame->frame), color);
        return;
    }
    // Diced quads have four vertices to two triangles; a polygon's triangles share more of theirs.
    size_t step = mesh->vertex_count * 6 == mesh->corner_count * 4 ? 6 : mesh->corner_count;
    for (size_t i = 0; i + step <= mesh->corner_count; i += step) {
        mark_part(drawing, panel, mesh_part(mesh, i, step), color);
    }
}

// Sets the scale, the panels and the picture's size.
static void arrange_panels(const Diff *diff, Drawing *drawing) {
    int widest = 1;
    double height = 1;
    for (size_t i = 0; i < drawing->row_count; i++) {
        Panel *row = drawing->rows[i];
        row[0].page = i < diff->before->page_count ? &diff->before->pages[i] : NULL;
        row[1].page = i < diff->after->page_count ? &diff->after->pages[i] : NULL;
        widest = max_int(widest, max_int(panel_size(&row[0]).w, panel_size(&row[1]).w));
        height += max_int(panel_size(&row[0]).h, panel_size(&row[1]).h);
    }
    double zoom = fmax(1, fmin(MOST_ZOOM, floor(WANTED_PAGE_SIDE / fmax(widest, height))));
    drawing->scale = fmin(zoom, fmin(MOST_WIDTH / 2.0 / widest, MOST_HEIGHT / height));
    int column = (int)ceil(widest * drawing->scale) + GAP;
    int gap = drawing->row_count > MOST_HEIGHT / GAP ? 0 : GAP;
    double y = GAP;
    for (size_t i = 0; i < drawing->row_count; i++) {
        Panel *row = drawing->rows[i];
        row[0] = (Panel){row[0].page, GAP, (int)y};
        row[1] = (Panel){row[1].page, GAP + column, (int)y};
        y += max_int(panel_size(&row[0]).h, panel_size(&row[1]).h) * drawing->scale + gap;
    }
    drawing->image = (Image){NULL, GAP + 2 * column, (int)ceil(y)};
}

static void draw_changes(const Diff *diff, const Drawing *drawing, bool moved_ones) {
    for (size_t i = 0; i < diff->changes.count; i++) {
        const Change *change = &diff->changes.items[i];
        const ImportedFrame *frames[] = {change->before, change->after};
        Pixel color = color_of(change);
        for (int side = 0; side < 2 && color && (color == MOVED) == moved_ones; side++) {
            if (frames[side]) {
                mark_sprite(drawing, frames[side], side, color);
            }
        }
    }
}

static void draw(const Diff *diff, const Drawing *drawing) {
    for (size_t i = 0; i < image_area(drawing->image); i++) {
        drawing->image.pixels[i] = BACKDROP;
    }
    for (size_t i = 0; i < 2 * drawing->row_count; i++) {
        const Panel *panel = &drawing->rows[i / 2][i % 2];
        if (panel->page) {
            draw_art(drawing, panel, (inlay_rect){0, 0, panel_size(panel).w, panel_size(panel).h}, FADED);
        }
    }
    draw_changes(diff, drawing, true);
    draw_changes(diff, drawing, false);
}

static bool is_file_of(const inlay_atlas *atlas, FileId id) {
    for (size_t i = 0; i < imported_path_count(atlas); i++) {
        FileInfo info;
        const char *path = imported_path(atlas, i);
        if (path && file_info(atlas->host->files, path, &info) == 0 && file_id_equal(info.id, id)) {
            return true;
        }
    }
    return false;
}

static inlay_status check_path(const Diff *diff, const char *path, bool replace, inlay_log *log) {
    const Files *fs = diff->after->host->files;
    FileInfo info;
    if (!text_equal_any_case(path_extension(path), ".png")) {
        return log_error(log, INLAY_USAGE, IN_FILE(path),
                         "the picture is a PNG file; end its name with .png");
    }
    if (file_info(fs, path, &info) != 0) {
        return INLAY_OK;
    }
    if (is_file_of(diff->before, info.id) || is_file_of(diff->after, info.id)) {
        return log_error(log, INLAY_USAGE, IN_FILE(path),
                         "the picture would overwrite a page of an atlas. Choose another name");
    }
    if (!replace && info.kind == FILE_REGULAR && info.size > 0 &&
        !mark_is_on_file(fs, path, DIFF_PICTURE_OWNER)) {
        return log_error(log, INLAY_CANNOT_WRITE, IN_FILE(path),
                         "it already exists, and is no picture of an earlier diff. Choose another name, or "
                         "replace it with --force");
    }
    return INLAY_OK;
}

static inlay_status save(const Files *fs, Image image, const char *path, Arena *arena, inlay_log *log) {
    const char *mark = mark_text(arena, DIFF_PICTURE_OWNER, path_name(path));
    Buffer png = {arena->allocator};
    PngEncoder *encoder = png_encoder_create(arena->allocator);
    bool is_encoded = encoder && mark && png_write_image(encoder, image, mark, &png);
    Bytes content = buffer_bytes(&png);
    int error =
        is_encoded ? files_write_together(fs, &(FileToWrite){path, &content, 1}, 1, &(size_t){0}) : ENOMEM;
    png_encoder_destroy(encoder);
    buffer_free(&png);
    if (error && error != ENOMEM) {
        return log_error(log, INLAY_CANNOT_WRITE, IN_FILE(path),
                         "cannot be written: %s. Fix that, or choose another name", file_error_text(error));
    }
    return error ? log_no_memory(log) : INLAY_OK;
}

static inlay_status write_picture(Diff *diff, const char *path, inlay_log *log) {
    Drawing drawing = {.row_count = max_size(diff->before->page_count, diff->after->page_count)};
    if ((drawing.rows = arena_zeroed(&diff->arena, drawing.row_count, sizeof *drawing.rows))) {
        arrange_panels(diff, &drawing);
        drawing.image.pixels = ARENA_ARRAY(&diff->arena, Pixel, image_area(drawing.image));
    }
    if (!drawing.image.pixels) {
        return log_no_memory(log);
    }
    draw(diff, &drawing);
    return save(diff->after->host->files, drawing.image, path, &diff->arena, log);
}

/* The comparison */

enum { LOSSY_TOLERANCE = 32, HEADER_REACH = 80 };

// JPEG, or WebP with no lossless picture in it.
static bool is_lossy(const Files *fs, const char *path) {
    uint8_t start[HEADER_REACH] = {0};
    size_t size = 0;
    file_read_start(fs, path, start, sizeof start, &size);
    Bytes header = {start, size};
    return memcmp(start, "\xFF\xD8\xFF", 3) == 0 ||
           (memcmp(start + 8, "WEBP", 4) == 0 &&
            (bytes_contain(header, "VP8 ") || bytes_contain(header, "ALPH")));
}

// A GPU texture cannot be decoded, but the data can still be compared.
static inlay_status load_pages(inlay_atlas *atlas, bool *has_lossy_page, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < atlas->page_count && status == INLAY_OK; i++) {
        const char *path = atlas->pages[i].path;
        if (path && !codec_reads_extension(path_extension(path))) {
            log_warning(log, IN_FILE(path),
                        "this kind of page cannot be read, so repainted sprites on it go unnoticed");
        } else if ((status = page_load(atlas, &atlas->pages[i], log)) == INLAY_OK) {
            *has_lossy_page |= is_lossy(atlas->host->files, path);
            status = page_load_companions(atlas, &atlas->pages[i], log);
        }
    }
    return status;
}

static void compare_plane(Diff *diff, Change *change, Plane plane) {
    const char *name = change->after->frame.name;
    const ImportedPage *old_page = page_plane(&diff->before->pages[change->before->frame.page], plane);
    const ImportedPage *new_page = page_plane(&diff->after->pages[change->after->frame.page], plane);
    if (!old_page || !new_page || !old_page->pixels.pixels || !new_page->pixels.pixels) {
        return;
    }
    TrimmedImage was;
    TrimmedImage is;
    if (!frame_rebuild(change->before, old_page->pixels, &diff->was, &was) ||
        !frame_rebuild(change->after, new_page->pixels, &diff->is, &is)) {
        diff->findings->failed = true;
        return;
    }
    Difference difference = difference_between(&was, &is, plane == PLANE_MASK);
    size_t count = difference.pixel_count;
    if (diff->tolerance ? difference.error <= diff->tolerance : count == 0) {
        return;
    }
    inlay_finding about = {"repainted", .sprite = name};
    if (plane == PLANE_COLOR) {
        finding_add(diff->findings, about, "\"%s\" differs in %zu pixel%s", name, count, plural(count));
    } else {
        finding_add(diff->findings, about, "the %s map of \"%s\" differs in %zu pixel%s", plane_names[plane],
                    name, count, plural(count));
    }
    change->is_repainted = true;
}

static void compare_pixels(Diff *diff, Change *change) {
    const inlay_frame *a = &change->before->frame;
    const inlay_frame *b = &change->after->frame;
    if (!sizes_equal(a->source, b->source)) {
        change->is_repainted = true;
        finding_add(diff->findings, (inlay_finding){"repainted", .sprite = b->name},
                    "\"%s\" was %dx%d and is %dx%d", b->name, a->source.w, a->source.h, b->source.w,
                    b->source.h);
        return;
    }
    compare_plane(diff, change, PLANE_COLOR);
    // Companions are cut to the colour's box, so in another box they differ anyway.
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT && rects_equal(a->trim, b->trim); plane++) {
        compare_plane(diff, change, plane);
    }
}

static void compare_companions(const Diff *diff) {
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        const ImportedPage *was = imported_companion(diff->before, plane);
        const ImportedPage *is = imported_companion(diff->after, plane);
        if (was && !is) {
            finding_add(diff->findings, (inlay_finding){"removed", .file = was->data_path},
                        "its %s maps are gone", plane_names[plane]);
        } else if (is && !was) {
            finding_add(diff->findings, (inlay_finding){"added", .file = is->data_path},
                        "its %s maps are new", plane_names[plane]);
        }
    }
}

inlay_status inlay_atlas_diff_replacing(inlay_atlas *before, inlay_atlas *after, int tolerance,
                                        const char *picture, bool replace, inlay_findings *findings,
                                        inlay_log *log) {
    bool has_lossy_page = false;
    inlay_status status = load_pages(before, &has_lossy_page, log);
    status = status ? status : load_pages(after, &has_lossy_page, log);
    if (status != INLAY_OK) {
        return status;
    }
    if (tolerance < 0 && has_lossy_page) {
        tolerance = LOSSY_TOLERANCE;
        log_note(log, NOWHERE, "a page is lossy, so slight changes are passed over; --tolerance is %d",
                 tolerance);
    }
    size_t first = findings->count;
    const Allocator *allocator = after->host->allocator;
    Diff diff = {before, after, {0}, max_int(tolerance, 0), findings, {allocator}, {allocator}, {allocator}};
    diff.changes = find_changes(before, after, &diff.arena, findings);
    for (Change *change = diff.changes.items; change < diff.changes.items + diff.changes.count; change++) {
        if (change->before && change->after) {
            compare_pixels(&diff, change);
        }
    }
    scratch_free(&diff.was);
    scratch_free(&diff.is);
    compare_companions(&diff);
    findings_put_moves_last(findings, first);
    status = findings_status(findings, log);
    status = status || !picture ? status : check_path(&diff, picture, replace, log);
    status = status || !picture ? status : write_picture(&diff, picture, log);
    arena_free(&diff.arena);
    return status;
}

inlay_status inlay_atlas_diff(inlay_atlas *before, inlay_atlas *after, int tolerance, const char *picture,
                              inlay_findings *findings, inlay_log *log) {
    return inlay_atlas_diff_replacing(before, after, tolerance, picture, false, findings, log);
}
