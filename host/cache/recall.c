// Finding an entry whose facts still hold, and taking its results.
#include "host/cache/cache.h"

#include "base/path.h"
#include "base/text.h"
#include "base/transaction.h"

#include <errno.h>

typedef struct Checker {
    _Alignas(64) Scratch file; // a cache line of its own
} Checker;

typedef struct Check {
    Facts facts;
    FileId *ids;
    int64_t started_ns;
    _Atomic(const Fact *) broken;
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
    Fact *fact = &check->facts.items[index];
    uint64_t stamp = fact->stamp;
    if (check->broken) {
        return;
    }
    if (!fact_holds(fact, check->started_ns, &check->checkers[worker].file, &check->ids[index])) {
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
    const Fact *broken = check->broken;
    *suspect = broken ? arena_text(&run->arena, broken->path) : NULL;
    return status;
}

// A format that builds on its earlier output gives the entry's result only from that result, or from nothing.
static bool suits_earlier_output(const Run *run, const CacheEntry *entry) {
    bool matters = false;
    for (size_t i = 0; i < run->consumers.count; i++) {
        matters |= run->consumers.formats[i]->reads_earlier;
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
