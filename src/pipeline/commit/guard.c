// Refusing, before anything is written, outputs that would destroy something or are over the budget.
#include "base/path.h"
#include "base/text.h"
#include "pipeline/commit/commit.h"
#include "project/option_value.h"

#include <errno.h>
#include <stdlib.h>

enum { FIRST_KEY_REACH = 12 };

typedef struct Target {
    FileId id; /**< Of the file that is there now; all zero if there is none. */
    const Output *output;
    const OutputSet *set;
} Target;

typedef struct Guard {
    const Files *fs;
    Arena *arena;
    TextMap by_path;
    Target *targets;
    size_t count;
    inlay_log *log;
} Guard;

static const char *maker_of(const Target *target) {
    static const char *const makers[] = {[OUTPUT_PAGE] = "a page",
                                         [OUTPUT_LOCK] = "--keep-layout",
                                         [OUTPUT_DEPFILE] = "--depfile",
                                         [OUTPUT_REPORT] = "--report"};
    const Format *format = output_format(target->set->view, target->output);
    return format ? format->info.name : makers[target->output->kind];
}

static inlay_status fail_shared_path(const Guard *guard, const Target *first, const Target *second) {
    Place place = IN_FILE(second->output->info.path);
    if (first->set != second->set) {
        return log_error(guard->log, INLAY_USAGE, place,
                         "two atlases would both write it. Give each its own output");
    }
    return log_error(
        guard->log, INLAY_USAGE, place,
        "%s and %s would both write it. Pack them to different outputs, in separate runs or atlases",
        maker_of(first), maker_of(second));
}

static inlay_status add_targets(Guard *guard, const OutputSet *set) {
    const char *folder = file_resolve(guard->fs, guard->arena, set->view->output.folder);
    for (size_t i = 0; i < set->count; i++) {
        const Output *output = &set->files[i];
        const char *path = output->info.path;
        const char *resolved =
            output_is_extra(output) ? file_resolve(guard->fs, guard->arena, path)
            : folder ? path_join(guard->arena, folder, name_below(set->view->output.folder, path))
                     : NULL;
        if (resolved && (PATHS_OF_WINDOWS || PATHS_OF_MACOS) && utf8_is_valid(resolved)) {
            resolved = unicode_fold(guard->arena, resolved);
        }
        size_t first = resolved ? text_map_add(&guard->by_path, resolved, guard->count) : TEXT_MAP_MISSING;
        if (first == TEXT_MAP_MISSING) {
            return log_no_memory(guard->log);
        }
        FileInfo info;
        file_info(guard->fs, path, &info);
        guard->targets[guard->count] = (Target){info.id, output, set};
        if (first != guard->count++) {
            return fail_shared_path(guard, &guard->targets[first], &guard->targets[guard->count - 1]);
        }
    }
    return INLAY_OK;
}

static int compare_ids(const void *first, const void *second) {
    return file_id_compare(((const Target *)first)->id, ((const Target *)second)->id);
}

static const Target *target_at(const Guard *guard, FileId id) {
    return id.number ? bsearch(&(Target){id}, guard->targets, guard->count, sizeof(Target), compare_ids)
                     : NULL;
}

static inlay_status check_source(const Guard *guard, SourceFile file) {
    const Target *target = target_at(guard, file.id);
    if (!target) {
        return INLAY_OK;
    }
    Place place = {target->output->info.path, file.sprite};
    if (file.sprite) {
        return log_error(guard->log, INLAY_USAGE, place,
                         "this output would overwrite an input, the source of sprite \"%s\". Choose another "
                         "output; or if it is an old atlas, remove it or leave it out of the inputs",
                         place.sprite);
    }
    return log_error(guard->log, INLAY_USAGE, place,
                     "this output would overwrite %s%s. Choose another output",
                     file.whole ? "a part of the input " : "an input", file.whole ? file.whole : "");
}

// `path` may be NULL.
static inlay_status check_named(const Guard *guard, const char *path, const char *what) {
    FileInfo info;
    const Target *target = path && file_info(guard->fs, path, &info) == 0 ? target_at(guard, info.id) : NULL;
    return target ? log_error(guard->log, INLAY_USAGE, IN_FILE(target->output->info.path),
                              "this output would overwrite %s. Choose another output", what)
                  : INLAY_OK;
}

static inlay_status check_inputs(const Guard *guard, const PackResult *result) {
    const SharedProject *project = result->plan->options->project;
    inlay_status status = check_named(guard, project ? project->document.path : NULL, "the project file");
    for (size_t i = 0; i < result->sources.count && status == INLAY_OK; i++) {
        status = check_source(guard, result->sources.items[i]);
    }
    for (size_t i = 0; i < result->plan->caps.count && status == INLAY_OK; i++) {
        status = check_named(guard, result->plan->caps.formats[i]->script, "the exporter");
    }
    return status;
}

// With `-o game`, game.json may well be a project, though not this run's. A file that starts as the output
// does is an earlier output, and is not worth parsing.
static inlay_status check_other_project(const Guard *guard, const Target *target) {
    const char *path = target->output->info.path;
    Bytes ours = target->output->parts[0];
    uint8_t start[FIRST_KEY_REACH];
    size_t size = 0;
    if (!target->id.number || !text_equal(path_extension(path), ".json") ||
        file_read_start(guard->fs, path, start, sizeof start, &size) != 0 || size == 0 ||
        (size <= ours.size && memcmp(start, ours.data, size) == 0)) {
        return INLAY_OK;
    }
    Scratch scratch = {guard->arena->allocator};
    Arena arena = {guard->arena->allocator};
    Bytes text;
    JsonDocument document;
    int error = file_read(guard->fs, path, LIMIT_PROJECT_BYTES, &scratch, &text, NULL);
    inlay_status status =
        error ? INLAY_BAD_INPUT : json_read_with_repeats(text, path, &arena, &document, NULL);
    bool is_project = text_equal(path_name(path), "inlay.json") ||
                      (status == INLAY_OK && document.root->type == JSON_OBJECT &&
                       (find_member(document.root, "input") || find_member(document.root, "atlases")));
    arena_free(&arena);
    scratch_free(&scratch);
    if (error == ENOMEM || status == INLAY_NO_MEMORY) {
        return log_no_memory(guard->log);
    }
    return is_project ? log_error(guard->log, INLAY_USAGE, IN_FILE(path),
                                  "this output would overwrite a project file. Choose another output")
                      : INLAY_OK;
}

inlay_status validate_output_paths(OutputSets *sets, inlay_log *log) {
    Guard guard = {sets->fs, &sets->arena, {sets->arena.allocator}, .log = log};
    size_t output_count = 0;
    for (size_t i = 0; i < sets->count; i++) {
        output_count += sets->items[i].count;
    }
    guard.targets = ARENA_ARRAY(guard.arena, Target, output_count);
    inlay_status status = guard.targets ? INLAY_OK : log_no_memory(log);
    for (size_t i = 0; i < sets->count && status == INLAY_OK; i++) {
        status = add_targets(&guard, &sets->items[i]);
    }
    if (status == INLAY_OK) {
        qsort(guard.targets, guard.count, sizeof(Target), compare_ids);
    }
    for (size_t i = 0; i < sets->results.count && status == INLAY_OK; i++) {
        status = check_inputs(&guard, sets->results.items[i]);
    }
    for (size_t i = 0; i < guard.count && status == INLAY_OK; i++) {
        status = check_other_project(&guard, &guard.targets[i]);
    }
    text_map_free(&guard.by_path);
    return status;
}

/* The "budget" option */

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

static inlay_status fail_limit(const char *page, BudgetKind kind, uint64_t used, uint64_t limit,
                               inlay_log *log) {
    Buffer text = {log_allocator(log)};
    write_amount(&text, kind, used);
    buffer_text(&text, ", which is ");
    write_amount(&text, kind, used - limit);
    buffer_text(&text, " over the budget of ");
    write_amount(&text, kind, limit);
    inlay_status status =
        text.failed
            ? log_no_memory(log)
            : log_error(log, INLAY_CHECK_FAILED, IN_FILE(page),
                        "%s %s. Remove art, %s, or raise --budget; --report shows what takes the room",
                        words[kind].subject, buffer_string(&text), words[kind].remedy);
    buffer_free(&text);
    return status;
}

inlay_status validate_budget(const PackResult *result, const View *view, inlay_log *log) {
    if (view->plane != PLANE_COLOR) { // counted with its colour
        return INLAY_OK;
    }
    Budget budget = {0};
    for (size_t i = 0; i < view->settings->budget.count; i++) {
        budget_parse(view->settings->budget.items[i], &budget);
    }
    const ViewResult *own = &result->views[view->index];
    uint64_t used[BUDGET_KIND_COUNT] = {[BUDGET_PAGES] = own->summary.page_count};
    for (const ViewResult *other = own; other < result->views + result->view_count; other++) {
        if (other->view->color == view) {
            used[BUDGET_GPU] += other->summary.gpu_bytes;
            used[BUDGET_BYTES] += other->summary.output_bytes;
        }
    }
    inlay_status status = INLAY_OK;
    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT && status != INLAY_NO_MEMORY; kind++) {
        if (budget.limits[kind] && used[kind] > budget.limits[kind]) {
            status = fail_limit(own->outputs.items[0].info.path, kind, used[kind], budget.limits[kind], log);
        }
    }
    return status;
}
