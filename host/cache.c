// Where a run's cache is, and the key of its entries.
#include "host/cache.h"
#include "base/containers.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "host/system.h"

#include <errno.h>

/** Written by cmake/source_hash.cmake. */
extern const char library_source_hash[];

// Every other option counts, so a new one is safe without a thought.
static bool can_change_results(const char *option) {
    static const char *const harmless[] = {"jobs",           "json",  "quiet",       "timings", "depfile",
                                           "depfile-target", "cache", "cache-limit", "force"};
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (text_equal(option, harmless[i])) {
            return false;
        }
    }
    return true;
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
    key = mix_text(key ^ options->book->text_hash, options->book->document.path);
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
    uint64_t key = mix_text(0, library_source_hash);
    for (size_t i = 0; option_at(i); i++) {
        TextList texts = can_change_results(option_at(i)->info.name) ? options->texts[i] : (TextList){0};
        key = mix_number(key, texts.count);
        for (size_t j = 0; j < texts.count; j++) {
            key = mix_text(key, texts.items[j]);
        }
    }
    return options->book ? mix_rules(key, options) : key;
}

const char *cache_folder_of(const inlay_options *options, Arena *arena) {
    const char *folder = options->settings.cache;
    const RuleBook *book = options->book;
    if (folder ? text_equal(folder, "true") : book != NULL) {
        const char *beside = book ? path_parent(arena, book->document.path) : "";
        return beside ? path_join(arena, beside, ".inlay-cache") : NULL;
    }
    return folder && !text_equal(folder, "false") ? folder : NULL;
}

void cache_open(Run *run) {
    const char *folder = cache_folder_of(run->options, &run->arena);
    if (folder) {
        run->cache = (RunCache){folder, {.key = key_of(run->options)}};
    }
}

// Finding an entry whose facts still hold, and taking its results.

typedef struct Checker {
    _Alignas(64) Scratch file; // a cache line of its own
} Checker;

typedef struct Check {
    FileDependencies facts;
    FileId *ids;
    int64_t started_ns;
    _Atomic(const FileDependency *) broken;
    atomic_bool has_new_stamps;
    Checker checkers[POOL_MOST_WORKERS];
} Check;

// An entry is not trusted to say where files go.
static bool stays_in_output_folder(Run *run, const CacheEntry *entry) {
    const char *start = path_join(&run->arena, run->output.folder, "");
    for (size_t i = 0; start && i < entry->summary.output_count; i++) {
        const char *path = entry->outputs[i].info.path;
        const char *below =
            text_starts_with(path, start) ? path_tidy(&run->arena, path + strlen(start)) : NULL;
        if (!below || path_leads_out(below)) {
            return false;
        }
    }
    return start != NULL;
}

static bool suits_variants(Run *run, const CacheEntry *entry) {
    for (; run && entry && stays_in_output_folder(run, entry); run = run->next) {
        entry = entry->next;
    }
    return !run && !entry;
}

static bool load_entry(Run *run, CacheFile file, CacheEntry *entry) {
    const char *path = cache_file_path(&run->arena, run->cache.folder, file);
    Bytes content;
    int error =
        path ? file_read(AMBIENT_FILES, path, file.size, &run->cache.content, &content, NULL) : ENOMEM;
    if (!error && cache_entry_read(content, &run->arena, entry) && entry->key == file.key &&
        entry->patterns_used.size == run_pattern_count(run) && suits_variants(run, entry)) {
        return true;
    }
    if (!error || error == EFBIG) {
        file_remove(AMBIENT_FILES, path);
    }
    return false;
}

static void check_fact(void *context, size_t index, int worker) {
    Check *check = context;
    FileDependency *fact = &check->facts.items[index];
    uint64_t stamp = fact->stamp;
    if (check->broken) {
        return;
    }
    if (!dependency_holds(&disk_files, fact, check->started_ns, &check->checkers[worker].file,
                          &check->ids[index])) {
        check->broken = fact;
    } else if (fact->stamp && fact->stamp != stamp) {
        check->has_new_stamps = true;
    }
}

// What ruled out one version most likely rules out the next, so it is asked first. It becomes NULL if all
// hold.
static inlay_status check_facts(Run *run, Check *check, const char **suspect) {
    for (size_t i = 0; *suspect && i < check->facts.count; i++) {
        if (text_equal(check->facts.items[i].path, *suspect)) {
            check_fact(check, i, 0);
        }
    }
    inlay_status status = check->broken ? INLAY_OK : run_on_pool(run, check->facts.count, check_fact, check);
    for (int i = 0; i < run->worker_count; i++) {
        scratch_free(&check->checkers[i].file);
    }
    const FileDependency *broken = check->broken;
    *suspect = broken ? arena_text(&run->arena, broken->path) : NULL;
    return status;
}

// A format that builds on its earlier output gives the entry's result only from that result, or from nothing.
static bool suits_earlier_output(const Run *run, const CacheEntry *entry) {
    bool matters = false;
    for (size_t i = 0; i < run->consumers.count; i++) {
        matters |= run->consumers.formats[i]->reads_previous;
    }
    bool is_all_written = true;
    bool is_all_missing = true;
    for (; matters && entry; entry = entry->next) {
        for (size_t i = 0; i < entry->summary.output_count; i++) {
            const Output *output = &entry->outputs[i];
            is_all_missing = is_all_missing && file_kind(AMBIENT_FILES, output->info.path) == FILE_MISSING;
            is_all_written = is_all_written &&
                             (i < entry->summary.page_count ||
                              file_is_written(AMBIENT_FILES, &(FileToWrite){output->info.path, output->parts,
                                                                            output->part_count}));
        }
    }
    return is_all_written || is_all_missing;
}

static void adopt(Run *run, const CacheEntry *entry, FileId *ids) {
    RunCache *cache = &run->cache;
    cache->entry = *entry;
    cache->sources = ids;
    for (size_t i = 0; i < entry->facts.count; i++) {
        if (entry->facts.items[i].is_source) {
            cache->sources[cache->source_count++] = ids[i];
        }
    }
    for (size_t i = 0; i < entry->message_count; i++) {
        log_repeat(run->log, &entry->messages[i], "");
    }
    for (size_t i = 0; i < entry->patterns_used.size; i++) {
        run->patterns_used[i] = entry->patterns_used.data[i] != 0;
    }
    run->option_use = entry->option_use;
    run->facts = entry->facts;
    for (; run && entry; run = run->next, entry = entry->next) {
        run->cache.is_recalled = true;
        run->summary = entry->summary;
        run->summary.is_cached = true;
        run->outputs = entry->outputs;
        run->atlas.pages = entry->pages;
        run->atlas.page_count = entry->summary.page_count;
    }
}

inlay_status cache_recall(Run *run, FolderIndex *caches) {
    RunCache *cache = &run->cache;
    CacheFile files[CACHE_VERSIONS];
    size_t count = cache_folder_find(caches, cache->folder, cache->entry.key, files);
    const char *suspect = NULL;
    for (size_t i = 0; i < count; i++) {
        CacheEntry entry;
        FileId *ids =
            load_entry(run, files[i], &entry) ? ARENA_ARRAY(&run->arena, FileId, entry.facts.count) : NULL;
        if (!ids) {
            continue;
        }
        Check check = {entry.facts, ids, system_time_ns()};
        inlay_status status = check_facts(run, &check, &suspect);
        if (status != INLAY_OK) {
            return status;
        }
        if (!check.broken && suits_earlier_output(run, &entry)) {
            cache->file = files[i];
            cache->is_due = check.has_new_stamps;
            adopt(run, &entry, ids);
            return INLAY_OK;
        }
    }
    scratch_free(&cache->content);
    while (inlay_log_message(run->log, cache->first_message)) {
        cache->first_message++;
    }
    return INLAY_OK;
}

// Recording a run, so that a later one can be taken from the cache.

// So that a run from the cache can refuse to overwrite them, as any other does.
static bool mark_sources(const Run *run) {
    TextMap paths = {0};
    bool done = text_map_reserve(&paths, run->sprites.count);
    for (size_t i = 0; done && i < run->sprites.count; i++) {
        text_map_add(&paths, run->sprites.items[i].source->path, 0);
    }
    for (size_t i = 0; done && i < run->sources.count; i++) {
        const Parts *parts = run->sources.items[i].parts;
        for (size_t j = 0; parts && j < parts->file_count; j++) {
            done &= text_map_add(&paths, parts->files[j].path, 0) != TEXT_MAP_MISSING;
        }
    }
    for (const Supply *supply = run->supplies; supply; supply = supply->next) {
        for (size_t i = 0; done && i < run->sprites.count; i++) {
            const Sprite *sprite = supply->for_sprite[i];
            done = !sprite || text_map_add(&paths, sprite->source->path, 0) != TEXT_MAP_MISSING;
        }
    }
    for (size_t i = 0; done && i < run->facts.count; i++) {
        FileDependency *fact = &run->facts.items[i];
        fact->is_source =
            fact->query == QUERY_CONTENT && text_map_find(&paths, fact->path) != TEXT_MAP_MISSING;
    }
    text_map_free(&paths);
    return done;
}

static bool note_names(Run *run, CacheEntry *entry) {
    const Atlas *atlas = &run->atlas;
    const char **names = ARENA_ARRAY(&run->arena, const char *, atlas->frame_count + atlas->animation_count);
    if (!names || !memchr(entry->patterns_used.data, false, entry->patterns_used.size)) {
        return names != NULL;
    }
    entry->sprite_names = (TextList){names, atlas->frame_count};
    entry->animation_names = (TextList){names + atlas->frame_count, atlas->animation_count};
    for (size_t i = 0; i < atlas->frame_count; i++) {
        entry->sprite_names.items[i] = atlas->frames[i].name;
    }
    for (size_t i = 0; i < atlas->animation_count; i++) {
        entry->animation_names.items[i] = atlas->animations[i].name;
    }
    return true;
}

static bool note_messages(Run *run, CacheEntry *entry) {
    size_t first = run->cache.first_message;
    while (inlay_log_message(run->log, first + entry->message_count)) {
        entry->message_count++;
    }
    bool done = (entry->messages = ARENA_ARRAY(&run->arena, inlay_message, entry->message_count)) != NULL;
    for (size_t i = 0; done && i < entry->message_count; i++) {
        entry->messages[i] = *inlay_log_message(run->log, first + i);
        const char **texts[] = {&entry->messages[i].text, &entry->messages[i].file,
                                &entry->messages[i].sprite};
        for (size_t j = 0; j < COUNT_OF(texts); j++) {
            done &= !*texts[j] || (*texts[j] = arena_text(&run->arena, *texts[j]));
        }
    }
    return done;
}

void cache_note_run(Run *run) {
    CacheEntry *entry = &run->cache.entry;
    *entry = (CacheEntry){.key = entry->key,
                          .facts = run->facts,
                          .patterns_used = {(const uint8_t *)run->patterns_used, run_pattern_count(run)},
                          .option_use = run->option_use,
                          .summary = run->summary,
                          .pages = run->atlas.pages,
                          .outputs = run->outputs};
    for (Run *variant = run; variant->next; variant = variant->next) {
        Run *next = variant->next;
        next->cache.entry =
            (CacheEntry){.summary = next->summary, .pages = next->atlas.pages, .outputs = next->outputs};
        variant->cache.entry.next = &next->cache.entry;
    }
    // An entry would keep a lost warning hidden from every later run.
    run->cache.is_due = !log_is_incomplete(run->log) && mark_sources(run) && note_names(run, entry) &&
                        note_messages(run, entry);
}

static int write_entry(Run *run, uint64_t limit) {
    const RunCache *cache = &run->cache;
    Buffer head = {0};
    size_t part_count = 0;
    const Bytes *parts = cache_entry_write(&cache->entry, &head, &run->arena, &part_count);
    int error = parts ? cache_folder_add(cache->folder, cache->entry.key, parts, part_count, limit) : ENOMEM;
    buffer_free(&head);
    const char *older = cache->is_recalled ? cache_file_path(&run->arena, cache->folder, cache->file) : NULL;
    if (older && !error) {
        file_remove(AMBIENT_FILES, older);
    }
    return error;
}

static uint64_t limit_of(const Run *run) {
    return (uint64_t)run->settings->cache_limit * 1000000;
}

static void keep_run(Run *run, inlay_log *log) {
    RunCache *cache = &run->cache;
    int error = cache->is_due ? write_entry(run, limit_of(run)) : 0;
    if (!cache->is_due && cache->is_recalled) {
        cache_folder_touch(cache->folder, cache->file);
    }
    cache->is_due = false;
    if (error && run->settings->cache) { // a project in a read-only folder is no cause for alarm
        log_warning(log, IN_FILE(cache->folder),
                    "the cache cannot be written: %s. Fix that, or use --no-cache", file_error_text(error));
    }
}

void cache_keep(Run *const *runs, size_t count, inlay_log *log) {
    for (size_t i = 0; i < count; i++) {
        if (runs[i]->cache.folder) {
            keep_run(runs[i], log);
        }
    }
    TextMap folders = {0};
    for (size_t i = 0; i < count; i++) {
        if (runs[i]->cache.folder && text_map_add(&folders, runs[i]->cache.folder, i) == i) {
            cache_folder_evict(runs[i]->cache.folder, limit_of(runs[i]));
        }
    }
    text_map_free(&folders);
}
