// Holding a run to its "budget" option.
#include "host/commit/commit.h"

#include "project/budget.h"

static const struct {
    const char *subject, *remedy;
} words[BUDGET_KIND_COUNT] = {
    [BUDGET_PAGES] = {"the number of pages is", "allow --rotate or a larger --max-size"},
    [BUDGET_GPU] = {"the pages' GPU memory is", "compress them with --texture ktx2"},
    [BUDGET_BYTES] = {"the size of the files is", "try --effort best or --texture webp"},
};

static void write_amount(Buffer *out, BudgetKind kind, uint64_t amount) {
    if (kind == BUDGET_PAGES) {
        buffer_int(out, (int64_t)amount);
    } else {
        buffer_byte_count(out, amount);
    }
}

static inlay_status fail_limit(const Run *run, BudgetKind kind, uint64_t used, uint64_t limit,
                               inlay_log *log) {
    Buffer text = {0};
    write_amount(&text, kind, used);
    buffer_text(&text, ", which is ");
    write_amount(&text, kind, used - limit);
    buffer_text(&text, " over the budget of ");
    write_amount(&text, kind, limit);
    inlay_status status =
        text.failed
            ? log_no_memory(log)
            : log_error(log, INLAY_CHECK_FAILED, IN_FILE(run->outputs[0].info.path),
                        "%s %s. Remove art, %s, or raise --budget; --report shows what takes the room",
                        words[kind].subject, buffer_string(&text), words[kind].remedy);
    buffer_free(&text);
    return status;
}

inlay_status obey_budget(const Run *run, inlay_log *log) {
    if (run->plane != PLANE_COLOR) { // counted with its colour
        return INLAY_OK;
    }
    Budget budget = {0};
    for (size_t i = 0; i < run->settings->budget.count; i++) {
        budget_parse(run->settings->budget.items[i], &budget);
    }
    const inlay_summary *summary = &run->summary;
    uint64_t used[] = {summary->page_count, summary->gpu_bytes, summary->output_bytes};
    for (const Run *other = run->next; other; other = other->next) {
        if (other->plane != PLANE_COLOR && other->atlas.scale == run->atlas.scale) {
            used[BUDGET_GPU] += other->summary.gpu_bytes;
            used[BUDGET_BYTES] += other->summary.output_bytes;
        }
    }
    inlay_status status = INLAY_OK;
    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT && status != INLAY_NO_MEMORY; kind++) {
        if (budget.limits[kind] && used[kind] > budget.limits[kind]) {
            status = fail_limit(run, kind, used[kind], budget.limits[kind], log);
        }
    }
    return status;
}
