// Recording a run, so that a later one can be taken from the cache.
#include "host/cache/cache.h"

#include "base/text_map.h"

#include <errno.h>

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
        Fact *fact = &run->facts.items[i];
        fact->is_source =
            fact->question == ASK_CONTENT && text_map_find(&paths, fact->path) != TEXT_MAP_MISSING;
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
