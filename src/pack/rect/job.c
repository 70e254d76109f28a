// What the layout methods share: memory and tasks, lists of pieces, and page sizes.
#include "pack/rect/job.h"
#include "base/limits.h"

#include <assert.h>
#include <string.h>

LayoutJob job_start(const LayoutRules *rules, Pool *pool, const Allocator *allocator) {
    return (LayoutJob){rules, page_room(rules, layout_largest_page(rules)), pool, allocator,
                       .cpu = system_cpu_level()};
}

void *job_alloc(LayoutJob *job, Arena *arena, size_t count, size_t item_size) {
    void *items = arena_zeroed(arena, max_size(count, 1), item_size);
    if (!items) {
        job->outcome = LAYOUT_NO_MEMORY;
    }
    return items;
}

bool job_run(LayoutJob *job, size_t count, PoolTask task, void *context) {
    if (job_failed(job)) {
        return false;
    }
    if (!pool_run(job->pool, count, task, context)) {
        job->outcome = LAYOUT_CANCELLED;
    }
    return !job_failed(job);
}

static void do_nothing(void *context, size_t index, int worker) {
    (void)context, (void)index, (void)worker;
}

bool job_continues(LayoutJob *job) {
    return job_run(job, 1, do_nothing, NULL); // the pool asks its watcher after a task
}

Scratch *job_create_scratches(LayoutJob *job, Arena *arena) {
    Scratch *scratches = JOB_ARRAY(job, arena, Scratch, (size_t)pool_worker_count(job->pool));
    for (int i = 0; scratches && i < pool_worker_count(job->pool); i++) {
        scratches[i].allocator = job->allocator;
    }
    return scratches;
}

void job_free_scratches(const LayoutJob *job, Scratch *scratches) {
    for (int i = 0; i < pool_worker_count(job->pool); i++) {
        scratch_free(&scratches[i]);
    }
}

int side_of_square(int64_t area) {
    int64_t side = 0;
    for (int64_t bit = 1 << 29; bit; bit /= 2) {
        side += (side + bit) * (side + bit) <= area ? bit : 0;
    }
    return (int)side;
}

/* Lists of pieces */

void list_append(RectList *list, RectList more) {
    memmove(list->pieces + list->count, more.pieces, more.count * sizeof(PackRect *));
    list->count += more.count;
}

int64_t list_area(RectList list) {
    int64_t area = 0;
    for (size_t i = 0; i < list.count; i++) {
        area += size_area(list.pieces[i]->size);
    }
    return area;
}

inlay_size list_largest(RectList list) {
    inlay_size largest = {0, 0};
    for (size_t i = 0; i < list.count; i++) {
        largest = size_covering(largest, 0, 0, list.pieces[i]->size);
    }
    return largest;
}

inlay_size list_extent(RectList list) {
    inlay_size extent = {0, 0};
    for (size_t i = 0; i < list.count; i++) {
        const PackRect *piece = list.pieces[i];
        extent = size_covering(extent, piece->at.x, piece->at.y, size_turned(piece->size, piece->at.rotated));
    }
    return extent;
}

void levels_cover(uint16_t *levels, inlay_rect rect) {
    uint16_t level = (uint16_t)(rect.y + rect.h);
    for (int x = rect.x; x < rect.x + rect.w; x++) {
        levels[x] = levels[x] > level ? levels[x] : level;
    }
}

void list_levels(RectList list, uint16_t *levels, int width) {
    memset(levels, 0, (size_t)width * sizeof(uint16_t));
    for (size_t i = 0; i < list.count; i++) {
        levels_cover(levels, piece_rect(list.pieces[i]));
    }
}

void list_set_page(RectList list, int page) {
    for (size_t i = 0; i < list.count; i++) {
        list.pieces[i]->at.page = page;
    }
}

static int compare_pages(const void *first, const void *second) {
    const PackRect *a = *(PackRect *const *)first;
    const PackRect *b = *(PackRect *const *)second;
    return a->at.page != b->at.page ? a->at.page - b->at.page : (a > b) - (a < b);
}

void list_sort_by_page(RectList list) {
    sort_in_place(list.pieces, list.count, sizeof(PackRect *), compare_pages);
}

static int label_of(const PackRect *piece, GroupBy by) {
    return by == BY_PAGE ? piece->at.page + 1 : by == BY_FAMILY ? piece->family : piece->group;
}

bool list_gather(LayoutJob *job, RectList list, GroupBy by) {
    Arena arena = {job->allocator};
    size_t *members = JOB_ARRAY(job, &arena, size_t, list.count + 1);
    size_t *next_place = JOB_ARRAY(job, &arena, size_t, list.count + 1);
    PackRect **gathered = JOB_ARRAY(job, &arena, PackRect *, list.count);
    if (members && next_place && gathered) {
        for (size_t i = 0; i < list.count; i++) {
            members[label_of(list.pieces[i], by)]++;
        }
        for (size_t i = 0, end = 0; i < list.count; i++) {
            int label = label_of(list.pieces[i], by);
            if (!label || !next_place[label]) {
                next_place[label] = end;
                end += label ? members[label] : 1;
            }
            gathered[next_place[label]++] = list.pieces[i];
        }
        memcpy(list.pieces, gathered, list.count * sizeof(PackRect *));
    }
    arena_free(&arena);
    return !job_failed(job);
}

RectList list_run(RectList list, size_t first, GroupBy by) {
    assert(first < list.count);
    if (by == BY_FAMILY && !list.pieces[first]->family) {
        by = BY_GROUP;
    }
    int label = label_of(list.pieces[first], by);
    size_t end = first + 1;
    while (label && end < list.count && label_of(list.pieces[end], by) == label) {
        end++;
    }
    return list_part(list, first, end - first);
}

/* Page sizes */

static int legal_side(const LayoutRules *rules, int side) {
    if (!rules->pot) {
        return round_up(side, rules->align);
    }
    int power = 1;
    while (power < side || power < rules->align) {
        power *= 2;
    }
    return power;
}

// The longest legal side; 0 if there is none.
static int longest_side(const LayoutRules *rules, int fixed, int limit) {
    int wanted = min_int(fixed ? fixed : limit, LIMIT_PAGE_SIDE);
    if (wanted < rules->align) {
        return 0;
    }
    int side = rules->pot ? legal_side(rules, wanted + 1) / 2 : wanted - wanted % rules->align;
    return side % rules->align || (fixed && side != fixed) ? 0 : side;
}

inlay_size layout_largest_page(const LayoutRules *rules) {
    inlay_size page = {longest_side(rules, rules->size.w, rules->max_size.w),
                       longest_side(rules, rules->size.h, rules->max_size.h)};
    if (rules->square) {
        page.w = page.h = min_int(page.w, page.h);
    }
    return page.w && page.h && size_within(rules->size, page) ? page : (inlay_size){0, 0};
}

inlay_size page_room(const LayoutRules *rules, inlay_size page) {
    int gain = rules->padding - 2 * rules->border;
    return (inlay_size){page.w + gain, page.h + gain};
}

inlay_size page_around(const LayoutRules *rules, inlay_size extent) {
    int margin = 2 * rules->border - rules->padding;
    inlay_size page = {rules->size.w ? rules->size.w : legal_side(rules, max_int(extent.w + margin, 1)),
                       rules->size.h ? rules->size.h : legal_side(rules, max_int(extent.h + margin, 1))};
    if (rules->square) {
        page.w = page.h = max_int(page.w, page.h);
    }
    return page;
}

LayoutOutcome pages_around_pieces(const LayoutRules *rules, const PackRect *pieces, size_t count,
                                  Arena *arena, RectLayout *layout) {
    if (!(layout->pages = ARENA_ARRAY(arena, inlay_size, layout->page_count))) {
        return LAYOUT_NO_MEMORY;
    }
    int gain = rules->padding - rules->border;
    for (const PackRect *piece = pieces; piece < pieces + count; piece++) {
        inlay_size *page = &layout->pages[piece->at.page];
        *page = size_covering(*page, piece->at.x + gain, piece->at.y + gain,
                              size_turned(piece->size, piece->at.rotated));
    }
    for (size_t i = 0; i < layout->page_count; i++) {
        layout->pages[i] = page_around(rules, layout->pages[i]);
    }
    return rules->max_pages && layout->page_count > (size_t)rules->max_pages ? LAYOUT_TOO_MANY_PAGES
                                                                             : LAYOUT_DONE;
}

PageNeeds page_needs(const LayoutJob *job, RectList list) {
    PageNeeds needs = {.rules = job->rules, .room = job->room, .area = list_area(list)};
    for (size_t i = 0; i < list.count; i++) {
        inlay_size size = list.pieces[i]->size;
        if (list.pieces[i]->may_rotate) {
            size.w = size.h = min_int(size.w, size.h);
        }
        needs.least = size_covering(needs.least, 0, 0, size);
    }
    inlay_size forced = page_around(job->rules, list_largest(list));
    bool fixed = job->rules->size.w || job->rules->size.h;
    needs.forced_side = fixed ? LIMIT_PAGE_SIDE : max_int(forced.w, forced.h);
    return needs;
}

static int64_t padded_area(const LayoutRules *rules, inlay_size page) {
    return (int64_t)(page.w + rules->padding) * (page.h + rules->padding);
}

int64_t page_cost(const PageNeeds *needs, inlay_size extent) {
    inlay_size page = page_around(needs->rules, extent);
    int longer = max_int(page.w, page.h);
    if (longer > 2 * min_int(page.w, page.h) && longer > needs->forced_side) {
        return padded_area(needs->rules, (inlay_size){longer, longer});
    }
    return padded_area(needs->rules, page);
}

bool page_has_good_aspect(const PageNeeds *needs, inlay_size extent) {
    return page_cost(needs, extent) == padded_area(needs->rules, page_around(needs->rules, extent));
}

WidthRange page_widths(const PageNeeds *needs, bool transposed, int64_t cost) {
    const LayoutRules *rules = needs->rules;
    inlay_size room = size_turned(needs->room, transposed);
    inlay_size least = size_turned(needs->least, transposed);
    inlay_size fixed = size_turned(rules->size, transposed);
    if (fixed.w) {
        return (WidthRange){room.w, room.w};
    }
    int64_t tallest = rules->square ? side_of_square(needs->area) : side_of_square(2 * needs->area);
    tallest = fixed.h ? room.h : min_int(max_int((int)tallest, least.h), room.h);
    int64_t low = needs->area / tallest;
    int64_t high = fixed.h ? cost / room.h : side_of_square(rules->square ? cost : 2 * cost);
    WidthRange range = {low < room.w ? max_int((int)low, least.w) : room.w,
                        high < room.w ? (int)high : room.w};
    range.high = max_int(range.low, range.high);
    return range;
}

int page_round_width(const PageNeeds *needs, bool transposed, int width) {
    inlay_size page = page_around(needs->rules, size_turned((inlay_size){width, 1}, transposed));
    return size_turned(page_room(needs->rules, page), transposed).w;
}

int page_height_below(const PageNeeds *needs, bool transposed, int width, int64_t cost) {
    int low = 0;
    for (int high = size_turned(needs->room, transposed).h; low < high;) {
        int middle = (low + high + 1) / 2;
        inlay_size page = page_around(needs->rules, size_turned((inlay_size){width, middle}, transposed));
        if (padded_area(needs->rules, page) < cost) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

bool page_room_to_beat(const PageNeeds *needs, bool transposed, int width, int64_t height, int64_t cost,
                       inlay_size *room) {
    height = min_int64(height, page_height_below(needs, transposed, width, cost));
    inlay_size extent = size_turned((inlay_size){width, (int)height}, transposed);
    *room = page_room(needs->rules, page_around(needs->rules, extent));
    return height && size_area(*room) >= needs->area && size_within(needs->least, *room) &&
           page_cost(needs, *room) < cost;
}
