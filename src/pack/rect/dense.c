#include "pack/rect/dense.h"

#include "pack/rect/deep_search.h"
#include "pack/rect/page_search.h"
#include "pack/rect/refine.h"
#include "pack/rect/repage.h"
#include "pack/rect/spread.h"

// The work allowed follows the time that reading and encoding the same pieces takes.
enum { WORK_FOR_TEN_PIXELS = 7, WORK_FOR_A_SIDE = 1400, WORK_FOR_A_PIECE = 700, WORK_AT_MOST = 350000000 };

// A few pieces have few arrangements, however large they are.
enum { MOST_WORK_FOR_A_PAIR = 5000 };

static int64_t allowed_work(Effort effort, RectList list) {
    int64_t area = list_area(list);
    int64_t count = (int64_t)list.count;
    int64_t work = area * WORK_FOR_TEN_PIXELS / 10 + (int64_t)side_of_square(area) * WORK_FOR_A_SIDE +
                   count * WORK_FOR_A_PIECE;
    work = min_int64(min_int64(work, count * count * MOST_WORK_FOR_A_PAIR), WORK_AT_MOST);
    return effort == EFFORT_FAST ? work / 10 : work;
}

static bool gather(LayoutJob *job, RectList list) {
    return list_gather(job, list, BOND_GROUP) && list_gather(job, list, BOND_FAMILY);
}

// The best effort goes on from the result of the usual one, so it is never worse.
void dense_lay_out(LayoutJob *job, RectList list) {
    int64_t work = allowed_work(job->rules->effort, list);
    size_t page_count = 1;
    if (!page_search(job, list, PAGE_SMALLEST, work) && !job_failed(job) && gather(job, list)) {
        page_count = spread_lay_out(job, list, work);
    }
    if (job->rules->effort != EFFORT_BEST || job_failed(job)) {
        return;
    }
    if (page_count == 1) {
        refine_page(job, list, deep_work(job->rules, list.count));
    } else if (gather(job, list)) {
        repage(job, list, page_count, work);
    }
}
