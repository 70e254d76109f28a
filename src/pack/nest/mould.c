#include "pack/nest/mould.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

Figure figure_of(PackRect *piece, const Poses *poses) {
    const Span *rows = poses->upright.rows;
    size_t bytes = rows ? (size_t)piece->size.h * sizeof(Span) : 0;
    Figure figure = {piece, poses, rows ? 0 : size_area(piece->size),
                     hash_bytes(rows, bytes, 2 * (uint64_t)piece->size.w + piece->may_rotate)};
    for (int y = 0; rows && y < piece->size.h; y++) {
        figure.area += rows[y].end - rows[y].start;
    }
    return figure;
}

static int compare_figures(const void *first, const void *second) {
    const Figure *a = first;
    const Figure *b = second;
    int64_t difference = b->area + size_area(b->piece->size) - a->area - size_area(a->piece->size);
    return difference           ? (difference > 0) - (difference < 0)
           : a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash)
                                : (a->piece > b->piece) - (a->piece < b->piece);
}

static bool lines_equal(const Span *a, const Span *b, int count) {
    return a == b || (a && b && !memcmp(a, b, (size_t)count * sizeof(Span)));
}

static bool silhouettes_equal(Silhouette a, Silhouette b, inlay_size size) {
    return lines_equal(a.rows, b.rows, size.h) && lines_equal(a.columns, b.columns, size.w);
}

static bool figures_equal(const Figure *a, const Figure *b) {
    inlay_size size = a->piece->size;
    return a->hash == b->hash && size.w == b->piece->size.w && size.h == b->piece->size.h &&
           a->piece->may_rotate == b->piece->may_rotate &&
           silhouettes_equal(a->poses->upright, b->poses->upright, size) &&
           silhouettes_equal(a->poses->turned, b->poses->turned, size_turned(size, true));
}

// Weighed by the length of their sides, along which coarse lanes lose area.
static int typical_side(FigureList figures) {
    int64_t area = 0;
    int64_t length = 0;
    for (size_t i = 0; i < figures.count; i++) {
        area += size_area(figures.items[i].piece->size);
        length += side_of_square(size_area(figures.items[i].piece->size));
    }
    return (int)(area / (length ? length : 1));
}

static bool create_profiles(Mould *mould, int lane_width, Arena *arena) {
    const Figure *figure = mould->figures;
    bool done = true;
    for (int turned = 0; turned <= figure->piece->may_rotate; turned++) {
        const Silhouette *silhouette = turned ? &figure->poses->turned : &figure->poses->upright;
        for (int transposed = 0; transposed <= 1; transposed++) {
            done &= profile_create(transposed ? silhouette->rows : silhouette->columns,
                                   size_turned(figure->piece->size, turned != transposed), lane_width, arena,
                                   &mould->profiles[transposed][turned]);
        }
    }
    return done;
}

bool moulds_create(LayoutJob *job, FigureList figures, int lanes, Arena *arena, Moulds *moulds) {
    int side = typical_side(figures);
    int cell = max_int(job->rules->cell, 1);
    *moulds = (Moulds){JOB_ARRAY(job, arena, Mould, figures.count), .piece_count = (int)figures.count,
                       .side = side, .lane_width = round_up(max_int(side / lanes, 1), cell), .cell = cell};
    qsort(figures.items, figures.count, sizeof(Figure), compare_figures);
    for (size_t i = 0; i < figures.count && !job_failed(job); i++) {
        const Figure *figure = &figures.items[i];
        if (!i || !figures_equal(figure - 1, figure)) {
            Mould *mould = &moulds->items[moulds->count++];
            mould->figures = figure;
            job->outcome = create_profiles(mould, moulds->lane_width, arena) ? LAYOUT_DONE : LAYOUT_NO_MEMORY;
        }
        moulds->items[moulds->count - 1].count++;
        moulds->area += figure->area;
    }
    return !job_failed(job);
}
