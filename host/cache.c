#include "host/cache.h"
#include "base/path.h"
#include "base/text.h"
#include "host/cache_file.h"
#include "host/system.h"

typedef struct CacheUse {
    const char *folder;
    CacheEntry entry;
    bool needs_storing;
    size_t first_message; /**< Of those that the entry is to repeat. */
    CacheFile file;       /**< The one that the result came from, if any. */
} CacheUse;

/* The key */

/** Written by cmake/source_hash.cmake. */
extern const char library_source_hash[];

// Every other option counts, so a new one is safe without a thought.
static bool can_change_results(const char *option) {
    static const char *const harmless[] = {"jobs",           "json",  "quiet",       "timings", "depfile",
                                           "depfile-target", "cache", "cache-limit", "force",   NULL};
    return !text_is_among_any_case(option, harmless);
}

static uint64_t mix_text(uint64_t key, const char *text) {
    return hash_bytes(text, strlen(text) + 1, key);
}

static uint64_t mix_number(uint64_t key, size_t number) {
    return hash_bytes(&number, sizeof number, key);
}

// The patterns' numbers say which of the file's rules are this atlas's.
static uint64_t mix_rules(uint64_t key, const inlay_options *options) {
    const RuleLists *lists = &options->lists;
    key = mix_text(key ^ options->project->text_hash, options->project->document.path);
    for (size_t i = 0; i < lists->rule_count; i++) {
        const Rule *rule = rule_at(lists, i);
        key = rule->pattern_count ? mix_number(key, rule->patterns[0].number) : key;
    }
    for (size_t i = 0; i < lists->animation_count; i++) {
        key = mix_number(key, animation_rule_at(lists, i)->name.number);
    }
    return key;
}

static uint64_t key_of(const inlay_options *options) {
    uint64_t key = mix_text(sizeof(size_t), library_source_hash); // WebAssembly draws SVG otherwise
    for (size_t i = 0; option_at(i); i++) {
        TextList texts = can_change_results(option_at(i)->info.name) ? options->texts[i] : (TextList){0};
        key = mix_number(key, texts.count);
        for (size_t j = 0; j < texts.count; j++) {
            key = mix_text(key, texts.items[j]);
        }
    }
    return options->project ? mix_rules(key, options) : key;
}

/* Loading */

typedef struct CheckWorker {
    _Alignas(64) Scratch file; // a cache line of its own
} CheckWorker;

typedef struct DependencyCheck {
    FileDependencies dependencies;
    FileId *ids;
    int64_t started_ns;
    _Atomic(const FileDependency *) broken;
    atomic_bool has_new_stamps;
    CheckWorker workers[POOL_MOST_WORKERS];
} DependencyCheck;

// An entry is not trusted to say where files go.
static bool suits_view(const View *view, const CachedView *cached, Arena *arena) {
    const char *start = path_join(arena, view->output.folder, "");
    for (size_t i = 0; start && i < cached->summary.output_count; i++) {
        const Output *output = &cached->outputs[i];
        const char *path = output->info.path;
        const char *below = text_starts_with(path, start) ? path_tidy(arena, path + strlen(start)) : NULL;
        if (!below || path_leads_out(below) ||
            (output->kind == OUTPUT_DATA && output->format >= view->caps.count)) {
            return false;
        }
    }
    return start != NULL;
}

static bool suits_plan(const Plan *plan, const CacheEntry *entry, Arena *arena) {
    bool suits =
        entry->view_count == plan->view_count && entry->patterns_used.size == plan_pattern_count(plan);
    for (size_t i = 0; suits && i < plan->view_count; i++) {
        suits = suits_view(&plan->views[i], &entry->views[i], arena);
    }
    return suits;
}

// A damaged file is removed.
static bool read_entry(PackResult *result, CacheFile file, Arena *arena, CacheEntry *entry) {
    const char *path = cache_file_path(arena, result->cache->folder, file);
    Bytes content;
    int error = path ? file_read(&disk_files, path, file.size, &result->cache_file, &content, NULL) : ENOMEM;
    if (!error && cache_entry_read(content, arena, entry) && entry->key == file.key &&
        suits_plan(result->plan, entry, arena)) {
        return true;
    }
    if (!error || error == EFBIG) {
        file_remove(&disk_files, path);
    }
    return false;
}

static void check_dependency(void *context, size_t index, int worker) {
    DependencyCheck *check = context;
    FileDependency *dependency = &check->dependencies.items[index];
    uint64_t stamp = dependency->stamp;
    if (check->broken) {
        return;
    }
    if (!dependency_holds(&disk_files, dependency, check->started_ns, &check->workers[worker].file,
                          &check->ids[index])) {
        check->broken = dependency;
    } else if (dependency->stamp && dependency->stamp != stamp) {
        check->has_new_stamps = true;
    }
}

// The path that ruled out one version most likely rules out the next, so `*suspect` is checked first. It
// becomes NULL if all hold.
static inlay_status check_dependencies(DependencyCheck *check, const Work *work, const char **suspect) {
    for (int i = 0; i < work->worker_count; i++) {
        check->workers[i].file = (Scratch){work->arena->allocator};
    }
    for (size_t i = 0; *suspect && i < check->dependencies.count; i++) {
        if (text_equal(check->dependencies.items[i].path, *suspect)) {
            check_dependency(check, i, 0);
        }
    }
    inlay_status status =
        check->broken ? INLAY_OK : work_run(work, check->dependencies.count, check_dependency, check);
    for (int i = 0; i < work->worker_count; i++) {
        scratch_free(&check->workers[i].file);
    }
    const FileDependency *broken = check->broken;
    *suspect = broken ? arena_text(work->arena, broken->path) : NULL;
    return status;
}

// A format that builds on its earlier output gives the entry's result only from that result, or from nothing.
static bool suits_earlier_output(const Plan *plan, const CacheEntry *entry) {
    bool matters = false;
    for (size_t i = 0; i < plan->caps.count; i++) {
        matters |= plan->caps.formats[i]->reads_previous;
    }
    bool is_all_written = true;
    bool is_all_missing = true;
    for (size_t i = 0; matters && i < entry->view_count; i++) {
        for (size_t j = 0; j < entry->views[i].summary.output_count; j++) {
            const Output *output = &entry->views[i].outputs[j];
            is_all_missing = is_all_missing && file_kind(&disk_files, output->info.path) == FILE_MISSING;
            is_all_written =
                is_all_written && (output->kind == OUTPUT_PAGE || output_is_written(&disk_files, output));
        }
    }
    return is_all_written || is_all_missing;
}

// `ids` go with the entry's dependencies.
static inlay_status restore_result(const CacheEntry *entry, const FileId *ids, const Work *work,
                                   PackResult *result) {
    size_t source_count = 0;
    for (size_t i = 0; i < entry->dependencies.count; i++) {
        source_count += entry->dependencies.items[i].is_source;
    }
    SourceFiles sources = {ARENA_ARRAY(work->arena, SourceFile, source_count)};
    ViewResult *views = ARENA_ARRAY(work->arena, ViewResult, entry->view_count);
    bool *patterns = ARENA_ARRAY(work->arena, bool, entry->patterns_used.size);
    if (!sources.items || !views || !patterns) {
        return log_no_memory(work->log);
    }
    for (size_t i = 0; i < entry->dependencies.count; i++) {
        if (entry->dependencies.items[i].is_source) {
            sources.items[sources.count++].id = ids[i];
        }
    }
    for (size_t i = 0; i < entry->patterns_used.size; i++) {
        patterns[i] = entry->patterns_used.data[i] != 0;
    }
    for (size_t i = 0; i < entry->view_count; i++) {
        const CachedView *cached = &entry->views[i];
        views[i] = (ViewResult){&result->plan->views[i],
                                .atlas = {.pages = cached->pages, .page_count = cached->summary.page_count},
                                .outputs = {cached->outputs, cached->summary.output_count, cached->pages},
                                .summary = cached->summary};
        views[i].summary.is_cached = true;
    }
    for (size_t i = 0; i < entry->message_count; i++) {
        log_repeat(work->log, &entry->messages[i], "");
    }
    result->views = views;
    result->view_count = entry->view_count;
    result->sources = sources;
    result->usage =
        (Usage){patterns, .options = entry->option_use, entry->sprite_names, entry->animation_names};
    result->dependencies = entry->dependencies;
    return INLAY_OK;
}

static size_t message_count(const inlay_log *log) {
    size_t count = 0;
    while (inlay_log_message(log, count)) {
        count++;
    }
    return count;
}

inlay_status cache_load(const char *folder, FolderIndex *listings, const Work *work, PackResult *result) {
    CacheUse use = {arena_text(work->arena, folder),
                    {key_of(result->plan->options)},
                    .first_message = message_count(work->log)};
    if (!use.folder || !(result->cache = arena_copy(work->arena, &use, sizeof use))) {
        return log_no_memory(work->log);
    }
    result->cache_file = (Scratch){work->arena->allocator};
    CacheFile files[CACHE_VERSIONS];
    size_t count = cache_folder_find(listings, folder, use.entry.key, files);
    const char *suspect = NULL;
    for (size_t i = 0; i < count; i++) {
        CacheEntry entry;
        FileId *ids = read_entry(result, files[i], work->arena, &entry)
                          ? ARENA_ARRAY(work->arena, FileId, entry.dependencies.count)
                          : NULL;
        if (!ids) {
            continue;
        }
        DependencyCheck check = {entry.dependencies, ids, system_time_ns()};
        inlay_status status = check_dependencies(&check, work, &suspect);
        if (status != INLAY_OK) {
            return status;
        }
        if (!check.broken && suits_earlier_output(result->plan, &entry)) {
            *result->cache = (CacheUse){use.folder, entry, check.has_new_stamps, .file = files[i]};
            return restore_result(&entry, ids, work, result);
        }
    }
    scratch_free(&result->cache_file);
    return INLAY_OK;
}

/* Storing */

// So that a result from the cache can refuse to overwrite them, as any other does.
static bool mark_sources(SourceFiles sources, FileDependencies dependencies) {
    TextMap paths = {0};
    bool done = text_map_reserve(&paths, sources.count);
    for (size_t i = 0; done && i < sources.count; i++) {
        done = !sources.items[i].path || text_map_add(&paths, sources.items[i].path, 0) != TEXT_MAP_MISSING;
    }
    for (size_t i = 0; done && i < dependencies.count; i++) {
        FileDependency *file = &dependencies.items[i];
        file->is_source =
            file->query == QUERY_CONTENT && text_map_find(&paths, file->path) != TEXT_MAP_MISSING;
    }
    text_map_free(&paths);
    return done;
}

static bool copy_messages(const Work *work, size_t first, CacheEntry *entry) {
    entry->message_count = message_count(work->log) - first;
    bool done = (entry->messages = ARENA_ARRAY(work->arena, inlay_message, entry->message_count)) != NULL;
    for (size_t i = 0; done && i < entry->message_count; i++) {
        inlay_message *message = &entry->messages[i];
        *message = *inlay_log_message(work->log, first + i);
        const char **texts[] = {&message->text, &message->file, &message->sprite};
        for (size_t j = 0; j < COUNT_OF(texts); j++) {
            done &= !*texts[j] || (*texts[j] = arena_text(work->arena, *texts[j]));
        }
    }
    return done;
}

void cache_prepare(const PackResult *result, const Work *work) {
    CacheUse *use = result->cache;
    const Usage *usage = &result->usage;
    CachedView *views = ARENA_ARRAY(work->arena, CachedView, result->view_count);
    for (size_t i = 0; views && i < result->view_count; i++) {
        const ViewResult *own = &result->views[i];
        views[i] = (CachedView){own->summary, own->outputs.pages, own->outputs.items};
    }
    use->entry =
        (CacheEntry){.key = use->entry.key,
                     .dependencies = result->dependencies,
                     .patterns_used = {(const uint8_t *)usage->patterns, plan_pattern_count(result->plan)},
                     .sprite_names = usage->sprite_names,
                     .animation_names = usage->animation_names,
                     .option_use = usage->options,
                     .views = views,
                     .view_count = result->view_count};
    // An entry would keep a lost warning hidden from every later run.
    use->needs_storing = views && !log_is_incomplete(work->log) &&
                         mark_sources(result->sources, result->dependencies) &&
                         copy_messages(work, use->first_message, &use->entry);
}

static uint64_t size_limit(const PackResult *result) {
    return (uint64_t)result->plan->settings->cache_limit * 1000000;
}

// It takes the place of the one that the result came from.
static int write_entry(const PackResult *result) {
    const CacheUse *use = result->cache;
    Arena arena = {result->cache_file.allocator};
    Buffer head = {arena.allocator};
    size_t part_count = 0;
    const Bytes *parts = cache_entry_write(&use->entry, &head, &arena, &part_count);
    int error =
        parts ? cache_folder_add(use->folder, use->entry.key, parts, part_count, size_limit(result)) : ENOMEM;
    if (!error && result_is_cached(result)) {
        cache_folder_remove(use->folder, use->file);
    }
    buffer_free(&head);
    arena_free(&arena);
    return error;
}

static void store_result(const PackResult *result, inlay_log *log) {
    CacheUse *use = result->cache;
    int error = use->needs_storing ? write_entry(result) : 0;
    if (!use->needs_storing && result_is_cached(result)) {
        cache_folder_touch(use->folder, use->file);
    }
    use->needs_storing = false;
    if (error && result->plan->settings->cache) { // a project in a read-only folder is no cause for alarm
        log_warning(log, IN_FILE(use->folder), "the cache cannot be written: %s. Fix that, or use --no-cache",
                    file_error_text(error));
    }
}

void cache_store(PackResults results, inlay_log *log) {
    for (size_t i = 0; i < results.count; i++) {
        if (results.items[i]->cache) {
            store_result(results.items[i], log);
        }
    }
    TextMap folders = {0};
    for (size_t i = 0; i < results.count; i++) {
        const CacheUse *use = results.items[i]->cache;
        if (use && text_map_add(&folders, use->folder, i) == i) {
            cache_folder_evict(use->folder, size_limit(results.items[i]));
        }
    }
    text_map_free(&folders);
}
