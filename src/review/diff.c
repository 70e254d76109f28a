// Two atlases on disk, compared.
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "import/pages.h"
#include "review/diff_picture.h"
#include "review/difference.h"

enum { LOSSY_TOLERANCE = 32, HEADER_REACH = 80 };

// JPEG, or WebP with no lossless picture in it.
static bool is_lossy(const char *path) {
    uint8_t start[HEADER_REACH] = {0};
    size_t size = 0;
    file_read_start(AMBIENT_FILES, path, start, sizeof start, &size);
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
            *has_lossy_page |= is_lossy(path);
            status = page_load_companions(atlas, &atlas->pages[i], log);
        }
    }
    return status;
}

typedef struct Comparison {
    const Diff *diff;
    int tolerance;
    Scratch before, after;
    inlay_findings *findings;
} Comparison;

static void compare_plane(Comparison *comparison, Change *change, Plane plane) {
    const char *name = change->after->frame.name;
    const ImportedPage *old_page =
        page_plane(&comparison->diff->before->pages[change->before->frame.page], plane);
    const ImportedPage *new_page =
        page_plane(&comparison->diff->after->pages[change->after->frame.page], plane);
    if (!old_page || !new_page || !old_page->pixels.pixels || !new_page->pixels.pixels) {
        return;
    }
    TrimmedImage was;
    TrimmedImage is;
    if (!frame_rebuild(change->before, old_page->pixels, &comparison->before, &was) ||
        !frame_rebuild(change->after, new_page->pixels, &comparison->after, &is)) {
        comparison->findings->failed = true;
        return;
    }
    Difference difference = (plane == PLANE_MASK ? difference_between_masks : difference_between)(&was, &is);
    size_t count = difference.pixel_count;
    if (comparison->tolerance ? difference.error <= comparison->tolerance : count == 0) {
        return;
    }
    inlay_finding about = {"repainted", .sprite = name};
    if (plane == PLANE_COLOR) {
        finding_add(comparison->findings, about, "\"%s\" differs in %zu pixel%s", name, count, plural(count));
    } else {
        finding_add(comparison->findings, about, "the %s map of \"%s\" differs in %zu pixel%s",
                    plane_names[plane], name, count, plural(count));
    }
    change->is_repainted = true;
}

static void compare_pixels(Comparison *comparison, Change *change) {
    const inlay_frame *a = &change->before->frame;
    const inlay_frame *b = &change->after->frame;
    if (!sizes_equal(a->source, b->source)) {
        change->is_repainted = true;
        finding_add(comparison->findings, (inlay_finding){"repainted", .sprite = b->name},
                    "\"%s\" was %dx%d and is %dx%d", b->name, a->source.w, a->source.h, b->source.w,
                    b->source.h);
        return;
    }
    compare_plane(comparison, change, PLANE_COLOR);
    // Companions are cut to the colour's box, so in another box they differ anyway.
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT && rects_equal(a->trim, b->trim); plane++) {
        compare_plane(comparison, change, plane);
    }
}

static void compare_companions(const Diff *diff, inlay_findings *findings) {
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        const ImportedPage *was = imported_companion(diff->before, plane);
        const ImportedPage *is = imported_companion(diff->after, plane);
        if (was && !is) {
            finding_add(findings, (inlay_finding){"removed", .file = was->data_path}, "its %s maps are gone",
                        plane_names[plane]);
        } else if (is && !was) {
            finding_add(findings, (inlay_finding){"added", .file = is->data_path}, "its %s maps are new",
                        plane_names[plane]);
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
    Arena arena = {0};
    size_t first = findings->count;
    Diff diff = {before, after, find_changes(before, after, &arena, findings)};
    Comparison comparison = {&diff, max_int(tolerance, 0), .findings = findings};
    for (Change *change = diff.changes.items; change < diff.changes.items + diff.changes.count; change++) {
        if (change->before && change->after) {
            compare_pixels(&comparison, change);
        }
    }
    scratch_free(&comparison.before);
    scratch_free(&comparison.after);
    compare_companions(&diff, findings);
    findings_put_moves_last(findings, first);
    status = findings_status(findings, log);
    status = status || !picture ? status : diff_write_picture(&diff, picture, replace, log);
    arena_free(&arena);
    return status;
}

inlay_status inlay_atlas_diff(inlay_atlas *before, inlay_atlas *after, int tolerance, const char *picture,
                              inlay_findings *findings, inlay_log *log) {
    return inlay_atlas_diff_replacing(before, after, tolerance, picture, false, findings, log);
}
