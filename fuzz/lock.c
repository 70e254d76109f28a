// Any bytes as what a pack keeps for the next: a layout lock or, if they start like JSON, a list of tile ids.
// A lock must survive being written and read again, and neither may make sprites overlap.
#include "project/lock.h"

#include "geometry/rect.h"
#include "support/harness.h"
#include "support/scratch_folder.h"
#include "support/sprites.h"

#include <stdlib.h>

static bool rewrite(Bytes file, Buffer *out, size_t *count, const char **shape) {
    Arena arena = {0};
    Lock lock;
    bool is_read = lock_read(file, "atlas.lock", &arena, &lock, NULL) == INLAY_OK;
    lock_write_head(out, lock.version < 2);
    for (size_t i = 0; i < lock.count; i++) {
        lock_write_entry(out, &lock.entries[i]);
    }
    *count = lock.count;
    *shape = lock_has_form(lock, LOCK_DICE) ? "dice" : lock_has_form(lock, LOCK_OUTLINE) ? "polygon" : "rect";
    arena_free(&arena);
    return is_read;
}

static size_t count_entries(Bytes file, const char **shape) {
    Buffer first = {0};
    Buffer second = {0};
    size_t count = 0;
    size_t count_again = 0;
    if (rewrite(file, &first, &count, shape)) {
        REQUIRE(rewrite(buffer_bytes(&first), &second, &count_again, shape) && count == count_again);
        REQUIRE(strcmp(buffer_string(&first), buffer_string(&second)) == 0);
    }
    buffer_free(&first);
    buffer_free(&second);
    return count;
}

static size_t piece_count(const inlay_frame *frame) {
    return frame->mesh && frame->mesh->is_diced ? frame->mesh->vertex_count / 4 : 1;
}

// The first and third vertices of a quad are opposite corners, however it is turned.
static inlay_rect covered(const inlay_frame *frame, size_t piece) {
    if (frame->mesh && frame->mesh->is_diced) {
        inlay_vector a = frame->mesh->uvs[4 * piece];
        inlay_vector b = frame->mesh->uvs[4 * piece + 2];
        return (inlay_rect){min_int((int)a.x, (int)b.x), min_int((int)a.y, (int)b.y), abs((int)(a.x - b.x)),
                            abs((int)(a.y - b.y))};
    }
    inlay_rect trim = frame->trim;
    return (inlay_rect){frame->x, frame->y, frame->rotation ? trim.h : trim.w,
                        frame->rotation ? trim.w : trim.h};
}

// Equal dice share a place, and so do the two heroes. The boxes of outlines may overlap.
static void check_apart(const inlay_frame *frame, inlay_rect a, const inlay_frame *other) {
    bool is_nested = (frame->mesh && !frame->mesh->is_diced) || (other->mesh && !other->mesh->is_diced);
    bool may_share = frame->mesh || other->mesh || (*frame->name == 'h' && *other->name == 'h');
    for (size_t piece = 0; piece < piece_count(other) && frame->page == other->page && !is_nested; piece++) {
        inlay_rect b = covered(other, piece);
        REQUIRE(!rect_area(rect_overlap(a, b)) || ((may_share || frame == other) && rects_equal(a, b)));
    }
}

static void check_places(const inlay_build *build) {
    for (size_t i = 0; i < SAMPLE_SPRITES; i++) {
        const inlay_frame *frame = inlay_build_frame(build, i);
        const inlay_page *page = inlay_build_page(build, (size_t)frame->page);
        for (size_t piece = 0; piece < piece_count(frame); piece++) {
            inlay_rect a = covered(frame, piece);
            REQUIRE(page && a.x >= 0 && a.y >= 0 && a.x + a.w <= page->size.w && a.y + a.h <= page->size.h);
            for (size_t j = 0; j <= i; j++) {
                check_apart(frame, a, inlay_build_frame(build, j));
            }
        }
    }
}

static void pack_beside(const char *path, Bytes file, const char *const *settings) {
    scratch_folder_enter();
    write_file(path, file);
    inlay_log *log = inlay_log_create();
    inlay_options *options = quick_options(settings);
    inlay_build *build = build_of_sprites();
    if (inlay_build_arrange(build, options, log) == INLAY_OK) {
        check_places(build);
    } else {
        REQUIRE(inlay_log_message(log, 0));
    }
    inlay_build_destroy(build);
    inlay_options_destroy(options);
    inlay_log_destroy(log);
    scratch_folder_leave();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes file = {data, size};
    const char *shape = "rect";
    if (size > 0 && (*data == '[' || *data == '/')) {
        pack_beside("atlas.tile-ids", file,
                    (const char *[]){"format", "tiled", size % 2 ? "layout" : NULL, "grid", NULL});
    } else if (count_entries(file, &shape) > 0) {
        const char *const settings[][9] = {
            {"keep-layout", "true", "shape", shape},
            {"keep-layout", "true", "shape", shape, "rotate", "true", "max-size", "16"},
            {"keep-layout", "true", "shape", shape, "extrude", "1", "border", "1"},
            {"keep-layout", "true", "layout", "grid", "max-size", "32"},
        };
        pack_beside("atlas.lock", file, settings[size % COUNT_OF(settings)]);
    }
    return 0;
}
