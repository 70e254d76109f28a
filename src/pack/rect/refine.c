// Pieces that are alike compress far better in the same rows. So they are joined into bars, and the bars are
// packed. They come apart again only at the far end of the page, where small pieces are needed.
#include "pack/rect/refine.h"

#include "pack/rect/deep_search.h"
#include "pack/rect/page_size.h"
#include "pack/rect/shuffle.h"

#include <stdlib.h>

enum {
    LEAST_JOINED_SHARE = 4, // bars are tried if one part in this many of the area would be joined
    AREA_TO_SPARE = 4,      // thousandths by which a page of bars may be larger
};

// The fewest bars across a square page, in the first try and in the second.
enum { LONG_BARS = 3, SHORT_BARS = 8 };

// A search gives the places for one size to its pieces in the order of their addresses. Searching on copies
// sets that order.
typedef struct Copies {
    RectList list;
    PackRect *items;
    PackRect **originals;
} Copies;

static int compare_likeness(const void *first, const void *second) {
    const PackRect *a = *(PackRect *const *)first;
    const PackRect *b = *(PackRect *const *)second;
    return a->likeness != b->likeness ? a->likeness - b->likeness : (a > b) - (a < b);
}

static int compare_places(const void *first, const void *second) {
    inlay_placement a = (*(PackRect *const *)first)->at;
    inlay_placement b = (*(PackRect *const *)second)->at;
    return a.y != b.y ? a.y - b.y : a.x - b.x;
}

static Copies copy_in_order(LayoutJob *job, Arena *arena, RectList list,
                            int (*compare)(const void *, const void *)) {
    Copies copies = {{JOB_ARRAY(job, arena, PackRect *, list.count)},
                     JOB_ARRAY(job, arena, PackRect, list.count),
                     JOB_ARRAY(job, arena, PackRect *, list.count)};
    if (job_failed(job)) {
        return (Copies){0};
    }
    for (size_t i = 0; i < list.count; i++) {
        copies.originals[i] = list.pieces[i];
    }
    qsort(copies.originals, list.count, sizeof(PackRect *), compare);
    for (size_t i = 0; i < list.count; i++) {
        copies.items[i] = *copies.originals[i];
        copies.list.pieces[copies.list.count++] = &copies.items[i];
    }
    return copies;
}

static void copy_back(Copies copies) {
    for (size_t i = 0; i < copies.list.count; i++) {
        copies.originals[i]->at = copies.items[i].at;
    }
}

static bool follows(const PackRect *piece) {
    return piece->likeness == piece[-1].likeness + 1 && piece->size.h == piece[-1].size.h;
}

// The pieces from `first` that make one bar. A long run is cut into bars of about one width.
static size_t bar_length(Copies pieces, size_t first, int widest) {
    const PackRect *items = pieces.items;
    int run = items[first].size.w;
    for (size_t i = first + 1; i < pieces.list.count && follows(&items[i]) && run < 2 * widest; i++) {
        run += items[i].size.w;
    }
    int wanted = run > widest && run < 2 * widest ? (run + 1) / 2 : widest;
    size_t end = first + 1;
    for (int width = items[first].size.w; end < pieces.list.count && follows(&items[end]); end++) {
        if (width >= wanted || (width += items[end].size.w) > widest) {
            break;
        }
    }
    return end - first;
}

// Returns no bars if too little would be joined.
static RectList join_bars(LayoutJob *job, Arena *arena, Copies pieces, int across) {
    int64_t area = list_area(pieces.list), joined = 0;
    int widest = min_int(side_of_square(area), job->room.w) / across;
    PackRect *items = JOB_ARRAY(job, arena, PackRect, pieces.list.count);
    RectList bars = {JOB_ARRAY(job, arena, PackRect *, pieces.list.count)};
    for (size_t first = 0; first < pieces.list.count && !job_failed(job);) {
        PackRect *bar = bars.pieces[bars.count] = &items[bars.count];
        bars.count++;
        *bar = pieces.items[first];
        for (size_t end = first + bar_length(pieces, first, widest); ++first < end;) {
            bar->size.w += pieces.items[first].size.w;
            bar->may_rotate = false;
            joined += size_area(pieces.items[first].size);
        }
    }
    return joined * LEAST_JOINED_SHARE >= area ? bars : (RectList){0};
}

static void part_bars(RectList bars, Copies pieces) {
    PackRect *piece = pieces.items;
    for (size_t i = 0; i < bars.count; i++) {
        for (int x = 0; x < bars.pieces[i]->size.w; x += piece++->size.w) {
            piece->at = bars.pieces[i]->at;
            piece->at.x += x;
        }
    }
}

static int64_t page_area(const LayoutJob *job, RectList list) {
    return size_area(page_around(job->rules, list_extent(list)));
}

// Gives the pieces' originals new places, if it finds a page of at most `most_area`.
static bool try_bars(LayoutJob *job, Arena *arena, RectList bars, Copies pieces, int64_t work,
                     int64_t most_area) {
    if (!bars.count || !deep_search(job, bars, DEEP_FROM_THE_TOP, work / 3 * 2)) {
        return false;
    }
    part_bars(bars, pieces);
    Copies parted = copy_in_order(job, arena, pieces.list, compare_places);
    if (job_failed(job)) {
        return false;
    }
    deep_search(job, parted.list, DEEP_FAR_END, work / 3);
    PageNeeds needs = page_needs(job, parted.list);
    if (page_area(job, parted.list) > most_area || !page_is_shapely(&needs, list_extent(parted.list))) {
        return false;
    }
    copy_back(parted);
    copy_back(pieces);
    return true;
}

static void shrink(LayoutJob *job, RectList list, int64_t work) {
    bool shuffles = shuffle_suits(job->rules, list.count);
    deep_search(job, list, DEEP_SMALLER, shuffles ? work / 2 : work);
    if (shuffles) {
        shuffle_page(job, list, work);
    }
}

void refine_page(LayoutJob *job, RectList list, int64_t work) {
    Arena arena = {0};
    int64_t first_area = page_area(job, list);
    Copies pieces = copy_in_order(job, &arena, list, compare_likeness);
    RectList bars = join_bars(job, &arena, pieces, LONG_BARS);
    if (!job_failed(job)) {
        shrink(job, pieces.list, bars.count ? work / 3 : work);
    }
    if (page_area(job, pieces.list) <= first_area) { // the searches count the padding, and the page's shape
        copy_back(pieces);
    }
    int64_t most_area = min_int64(first_area, page_area(job, list) * (1000 + AREA_TO_SPARE) / 1000);
    if (bars.count && !try_bars(job, &arena, bars, pieces, work / 2, most_area)) {
        try_bars(job, &arena, join_bars(job, &arena, pieces, SHORT_BARS), pieces, work / 4, most_area);
    }
    arena_free(&arena);
}
