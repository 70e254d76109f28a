// Refusing, before anything is written, outputs that would destroy something.
#include "base/containers.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "pipeline/commit/commit.h"
#include "pipeline/commit/ownership.h"
#include "project/option_value.h"

#include <errno.h>
#include <stdlib.h>

enum { FIRST_KEY_REACH = 12 };

typedef struct Target {
    FileId id; /**< Of the file that is there now; all zero if there is none. */
    const Output *output;
    const Run *run;
} Target;

typedef struct Guard {
    Arena arena;
    TextMap by_path;
    Target *targets;
    size_t count;
    inlay_log *log;
} Guard;

static inlay_status fail_shared_path(const Guard *guard, const Target *first, const Target *second) {
    Place place = IN_FILE(second->output->info.path);
    if (first->run != second->run) {
        return log_error(guard->log, INLAY_USAGE, place,
                         "two atlases would both write it. Give each its own output");
    }
    return log_error(
        guard->log, INLAY_USAGE, place,
        "%s and %s would both write it. Pack them to different outputs, in separate runs or atlases",
        first->output->maker ? first->output->maker : "a page", second->output->maker);
}

static inlay_status add_targets(Guard *guard, const Run *run) {
    const char *folder = file_resolve(AMBIENT_FILES, &guard->arena, run->output.folder);
    for (size_t i = 0; run_file(run, i); i++) {
        const Output *output = run_file(run, i);
        const char *path = output->info.path;
        const char *resolved =
            i >= run->summary.output_count ? file_resolve(AMBIENT_FILES, &guard->arena, path)
            : folder ? path_join(&guard->arena, folder, name_below(run->output.folder, path))
                     : NULL;
        if (resolved && PATHS_OF_WINDOWS && utf8_is_valid(resolved)) {
            resolved = unicode_fold(&guard->arena, resolved);
        }
        size_t first = resolved ? text_map_add(&guard->by_path, resolved, guard->count) : TEXT_MAP_MISSING;
        if (first == TEXT_MAP_MISSING) {
            return log_no_memory(guard->log);
        }
        FileInfo info;
        file_info(AMBIENT_FILES, path, &info);
        guard->targets[guard->count] = (Target){info.id, output, run};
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

inlay_status visit_source_files(const Run *run, SourceFileVisitor visit, void *context) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; !status && i < run->sprites.count; i++) {
        status = visit(context, (SourceFile){run->sprites.items[i].file, &run->sprites.items[i]});
    }
    for (size_t i = 0; !status && i < run->cache.source_count; i++) {
        status = visit(context, (SourceFile){run->cache.sources[i]});
    }
    for (size_t i = 0; !status && i < run->sources.count; i++) {
        const Source *whole = &run->sources.items[i];
        for (size_t j = 0; !status && whole->parts && j < whole->parts->file_count; j++) {
            status = visit(context, (SourceFile){whole->parts->files[j].info.id, .whole = whole});
        }
    }
    return status;
}

static inlay_status check_source(void *context, SourceFile file) {
    const Guard *guard = context;
    const Target *target = target_at(guard, file.id);
    if (!target) {
        return INLAY_OK;
    }
    Place place = {target->output->info.path, file.sprite ? file.sprite->name.text : NULL};
    if (file.sprite) {
        return log_error(guard->log, INLAY_USAGE, place,
                         "this output would overwrite an input, the source of sprite \"%s\". Choose another "
                         "output; or if it is an old atlas, remove it or leave it out of the inputs",
                         place.sprite);
    }
    return log_error(guard->log, INLAY_USAGE, place,
                     "this output would overwrite %s%s. Choose another output",
                     file.whole ? "a part of the input " : "an input", file.whole ? file.whole->path : "");
}

// `path` may be NULL.
static inlay_status check_named(const Guard *guard, const char *path, const char *what) {
    FileInfo info;
    const Target *target =
        path && file_info(AMBIENT_FILES, path, &info) == 0 ? target_at(guard, info.id) : NULL;
    return target ? log_error(guard->log, INLAY_USAGE, IN_FILE(target->output->info.path),
                              "this output would overwrite %s. Choose another output", what)
                  : INLAY_OK;
}

static inlay_status check_inputs(Guard *guard, const Run *run) {
    const RuleBook *book = run->options->book;
    inlay_status status = check_named(guard, book ? book->document.path : NULL, "the project file");
    status = status ? status : visit_source_files(run, check_source, guard);
    for (size_t i = 0; i < run->consumers.count && status == INLAY_OK; i++) {
        status = check_named(guard, run->consumers.formats[i]->script, "the exporter");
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
        file_read_start(AMBIENT_FILES, path, start, sizeof start, &size) != 0 || size == 0 ||
        (size <= ours.size && memcmp(start, ours.data, size) == 0)) {
        return INLAY_OK;
    }
    Scratch scratch = {0};
    Arena arena = {0};
    Bytes text;
    JsonDocument document;
    int error = file_read(AMBIENT_FILES, path, LIMIT_PROJECT_BYTES, &scratch, &text, NULL);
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

inlay_status guard_outputs(Run *const *runs, size_t count, inlay_log *log) {
    Guard guard = {.log = log};
    size_t output_count = 0;
    for (size_t i = 0; i < count; i++) {
        output_count += runs[i]->summary.output_count + MOST_SIDE_FILES;
    }
    guard.targets = ARENA_ARRAY(&guard.arena, Target, output_count);
    inlay_status status = guard.targets ? INLAY_OK : log_no_memory(log);
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        status = add_targets(&guard, runs[i]);
    }
    if (status == INLAY_OK) {
        qsort(guard.targets, guard.count, sizeof(Target), compare_ids);
    }
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        status = check_inputs(&guard, runs[i]);
    }
    for (size_t i = 0; i < guard.count && status == INLAY_OK; i++) {
        status = check_other_project(&guard, &guard.targets[i]);
    }
    text_map_free(&guard.by_path);
    arena_free(&guard.arena);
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

inlay_status validate_budget(const Run *run, inlay_log *log) {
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
