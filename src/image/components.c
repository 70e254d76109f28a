// Connected components, found on runs of visible pixels.
#include "image/components.h"
#include "base/containers.h"
#include "geometry/scan.h"

#include <stdlib.h>
#include <string.h>

typedef struct Blob {
    inlay_rect box;
    size_t leader; /**< Of its spans. */
    int line;      /**< Of the sheet, as it is read. */
} Blob;

typedef struct Search {
    Arena arena;
    Image image;
    Span *spans;
    size_t *row_starts; /**< Indices of spans, with one more for the end. */
    size_t *sets;
    size_t *blob_of; /**< By leader. */
    Blob *blobs;
    size_t blob_count;
} Search;

// Only counts them while there is no room. A span bridges the gaps within its row.
static size_t list_spans(Search *search, int gap) {
    size_t count = 0;
    const Pixel *row = search->image.pixels;
    for (int y = 0; y < search->image.h; y++, row += search->image.w) {
        search->row_starts[y] = count;
        for (int x = 0, end = -gap - 1; x < search->image.w; x++) {
            if (!pixel_alpha(row[x])) {
                continue;
            }
            bool is_new = x - end > gap;
            count += is_new;
            end = x + 1;
            if (search->spans) {
                search->spans[count - 1] = (Span){is_new ? x : search->spans[count - 1].start, end};
            }
        }
    }
    return search->row_starts[search->image.h] = count;
}

static void join_rows(const Search *search, int upper, int lower, int gap) {
    size_t i = search->row_starts[upper];
    size_t j = search->row_starts[lower];
    while (i < search->row_starts[upper + 1] && j < search->row_starts[lower + 1]) {
        Span above = search->spans[i];
        Span below = search->spans[j];
        if (above.start <= below.end + gap && below.start <= above.end + gap) {
            sets_join(search->sets, i, j);
        }
        i += above.end < below.end;
        j += above.end >= below.end;
    }
}

// They come out by their tops, since a leader is the first span of its set.
static void measure_blobs(Search *search) {
    size_t count = 0;
    for (int y = 0; y < search->image.h; y++) {
        for (size_t i = search->row_starts[y]; i < search->row_starts[y + 1]; i++) {
            size_t leader = sets_find(search->sets, i);
            search->blob_of[i] = leader == i ? count++ : search->blob_of[leader];
            Blob *blob = &search->blobs[search->blob_of[i]];
            Span span = search->spans[i];
            *blob =
                (Blob){rect_around(blob->box, (inlay_rect){span.start, y, span.end - span.start, 1}), leader};
        }
    }
}

static bool holds(inlay_rect outer, inlay_rect inner) {
    return rect_area(rect_overlap(outer, inner)) == rect_area(inner);
}

static void absorb_inner_blobs(Search *search) {
    Blob *blobs = search->blobs;
    for (size_t i = 0; i < search->blob_count; i++) {
        for (size_t j = i + 1;
             blobs[i].box.w && j < search->blob_count && blobs[j].box.y < blobs[i].box.y + blobs[i].box.h;
             j++) {
            Blob *inner = !blobs[j].box.w                     ? NULL
                          : holds(blobs[i].box, blobs[j].box) ? &blobs[j]
                          : holds(blobs[j].box, blobs[i].box) ? &blobs[i]
                                                              : NULL;
            if (inner) {
                sets_join(search->sets, blobs[i].leader, blobs[j].leader);
                inner->box.w = 0;
            }
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < search->blob_count; i++) {
        blobs[kept] = blobs[i];
        kept += blobs[i].box.w > 0;
    }
    search->blob_count = kept;
}

static int compare_blobs(const void *first, const void *second) {
    const Blob *a = first;
    const Blob *b = second;
    return a->line != b->line     ? a->line - b->line
           : a->box.x != b->box.x ? a->box.x - b->box.x
                                  : a->box.y - b->box.y;
}

// A line goes on for as long as one row of pixels passes through all its components.
static void sort_for_reading(Search *search) {
    int line = 0;
    int floor = 0;
    for (Blob *blob = search->blobs; blob < search->blobs + search->blob_count; blob++) {
        bool is_new = blob->box.y >= floor;
        line += is_new;
        floor = is_new ? blob->box.y + blob->box.h : min_int(floor, blob->box.y + blob->box.h);
        blob->line = line;
    }
    qsort(search->blobs, search->blob_count, sizeof(Blob), compare_blobs);
}

static bool copy_components(const Search *search, Arena *arena, Components *components) {
    components->corners = ARENA_ARRAY(arena, Point, search->blob_count);
    Image *images = components->items =
        components->corners ? ARENA_ARRAY(arena, Image, search->blob_count) : NULL;
    for (size_t i = 0; images && i < search->blob_count; i++) {
        inlay_rect box = search->blobs[i].box;
        components->corners[i] = (Point){box.x, box.y};
        search->blob_of[sets_find(search->sets, search->blobs[i].leader)] = i;
        if (!(images[i] = (Image){ARENA_ARRAY(arena, Pixel, rect_area(box)), box.w, box.h}).pixels) {
            return false;
        }
    }
    const Pixel *row = search->image.pixels;
    for (int y = 0; images && y < search->image.h; y++, row += search->image.w) {
        for (size_t i = search->row_starts[y]; i < search->row_starts[y + 1]; i++) {
            size_t index = search->blob_of[sets_find(search->sets, i)];
            Span span = search->spans[i];
            memcpy(images[index].pixels + rect_index(search->blobs[index].box, span.start, y),
                   row + span.start, (size_t)(span.end - span.start) * sizeof(Pixel));
        }
    }
    return images != NULL;
}

static bool connect_spans(Search *search, int gap) {
    if (!(search->row_starts = ARENA_ARRAY(&search->arena, size_t, (size_t)search->image.h + 1))) {
        return false;
    }
    size_t count = list_spans(search, gap);
    search->spans = ARENA_ARRAY(&search->arena, Span, count);
    search->sets = sets_create(&search->arena, count);
    search->blob_of = ARENA_ARRAY(&search->arena, size_t, count);
    if (!search->spans || !search->sets || !search->blob_of) {
        return false;
    }
    list_spans(search, gap);
    for (int y = 1; y < search->image.h; y++) {
        for (int upper = max_int(y - gap - 1, 0); upper < y; upper++) {
            join_rows(search, upper, y, gap);
        }
    }
    for (size_t i = 0; i < count; i++) {
        search->blob_count += search->sets[i] == i;
    }
    return true;
}

bool image_find_components(Image image, int gap, size_t most, uint64_t most_pixels, Arena *arena,
                           Components *components) {
    Search search = {{arena->allocator}, image};
    bool done = connect_spans(&search, gap);
    *components = (Components){.count = search.blob_count};
    if (done && search.blob_count <= most &&
        (done = (search.blobs = ARENA_ARRAY(&search.arena, Blob, search.blob_count)))) {
        measure_blobs(&search);
        absorb_inner_blobs(&search);
        sort_for_reading(&search);
        components->count = search.blob_count;
        for (size_t i = 0; i < search.blob_count; i++) {
            components->pixels += rect_area(search.blobs[i].box);
        }
        done = components->pixels > most_pixels || copy_components(&search, arena, components);
    }
    arena_free(&search.arena);
    return done;
}
