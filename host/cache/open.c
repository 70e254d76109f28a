// Where a run's cache is, and the key of its entries.
#include "host/cache/cache.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"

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
