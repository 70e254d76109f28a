#include "pack/rect/job.h"

#include <stdlib.h>
#include <string.h>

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

int job_worker_count(const LayoutJob *job) {
    return pool_worker_count(job->pool);
}

int side_of_square(int64_t area) {
    int64_t side = 0;
    for (int64_t bit = 1 << 29; bit; bit /= 2) {
        side += (side + bit) * (side + bit) <= area ? bit : 0;
    }
    return (int)side;
}

void list_append(RectList *list, RectList more) {
    memcpy(list->pieces + list->count, more.pieces, more.count * sizeof(PackRect *));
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
    qsort(list.pieces, list.count, sizeof(PackRect *), compare_pages);
}

static int label_of(const PackRect *piece, Bond bond) {
    return bond == BOND_PAGE ? piece->at.page + 1 : bond == BOND_FAMILY ? piece->family : piece->group;
}

bool list_gather(LayoutJob *job, RectList list, Bond bond) {
    Arena arena = {0};
    size_t *members = JOB_ARRAY(job, &arena, size_t, list.count + 1);
    size_t *next_place = JOB_ARRAY(job, &arena, size_t, list.count + 1);
    PackRect **gathered = JOB_ARRAY(job, &arena, PackRect *, list.count);
    if (members && next_place && gathered) {
        for (size_t i = 0; i < list.count; i++) {
            members[label_of(list.pieces[i], bond)]++;
        }
        for (size_t i = 0, end = 0; i < list.count; i++) {
            int label = label_of(list.pieces[i], bond);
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

RectList list_run(RectList list, size_t first, Bond bond) {
    if (bond == BOND_FAMILY && !list.pieces[first]->family) {
        bond = BOND_GROUP;
    }
    int label = label_of(list.pieces[first], bond);
    size_t end = first + 1;
    while (label && end < list.count && label_of(list.pieces[end], bond) == label) {
        end++;
    }
    return list_part(list, first, end - first);
}
