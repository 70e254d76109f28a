#include "project/naming.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "base/unicode.h"
#include "codec/decode.h"
#include "project/replace.h"

#include <stdlib.h>

typedef struct Naming {
    const Settings *settings;
    Arena *arena;
    Replacer *replacer;
    inlay_log *log;
} Naming;

int name_compare(const Name *a, const Name *b) {
    int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->text, b->text);
}

// boom.9.png is a frame, not a nine-patch, if boom.8.png or boom.10.png lies beside it.
static bool is_nine_patch(Arena *arena, const char *path) {
    const char *extension = path_extension(path);
    if (extension - path_name(path) < 3 || !text_equal_any_case(extension - 2, ".9.png")) {
        return false;
    }
    for (int number = 8; number <= 10; number += 2) {
        const char *sibling =
            arena_printf(arena, "%.*s%d%s", (int)(extension - path - 1), path, number, extension);
        if (sibling && file_kind(AMBIENT_FILES, sibling) == FILE_REGULAR) {
            return false;
        }
    }
    return true;
}

static inlay_status finish_name(const Naming *naming, const char *stem, const char *extension,
                                const char *file, Name *result) {
    const Settings *settings = naming->settings;
    const char *name = stem;
    if (name && (settings->prefix || *extension)) {
        name =
            arena_printf(naming->arena, "%s%s%s", settings->prefix ? settings->prefix : "", name, extension);
    }
    inlay_status status = name ? replacer_apply(naming->replacer, naming->arena, &name, naming->log)
                               : log_no_memory(naming->log);
    if (status != INLAY_OK) {
        return status;
    }
    if (!*name) {
        return log_error(naming->log, INLAY_USAGE, IN_FILE(file),
                         "--replace leaves nothing of its name; change the pattern");
    }
    result->text = name;
    result->stem_length =
        strlen(name) - (text_equal(path_extension(name), extension) ? strlen(extension) : 0);
    return INLAY_OK;
}

static const char *less_folders(const Naming *naming, const char *path) {
    return naming->settings->folders == FOLDERS_DROP ? path_name(path) : path;
}

static inlay_status name_file(const Naming *naming, Source *source) {
    const char *path = less_folders(naming, source->name.text);
    if (!utf8_is_valid(path)) {
        return log_error(naming->log, INLAY_BAD_INPUT, IN_FILE(source->path),
                         "%s name is not UTF-8; rename the %s",
                         utf8_is_valid(path_name(path)) ? "its folder's" : "its",
                         utf8_is_valid(path_name(path)) ? "folder" : "file");
    }
    source->given = path;
    source->is_nine_patch = is_nine_patch(naming->arena, source->path);
    const char *extension = path_extension(path);
    size_t stem_length = (size_t)(extension - path) - (source->is_nine_patch ? 2 : 0);
    return finish_name(naming, arena_substring(naming->arena, path, stem_length),
                       naming->settings->keep_extension ? extension : "", source->path, &source->name);
}

// A whole name is treated as the path of the file that it once was, but keeps its extension: a game asks for
// it by that name.
static inlay_status name_within(const Naming *naming, const Source *whole, const char *own, bool is_sprite,
                                Name *name) {
    const char *path = whole->parts_stand_alone ? less_folders(naming, own) : whole->given;
    const char *extension = path_extension(path);
    if (whole->parts_stand_alone && !codec_reads_extension(extension)) {
        extension += strlen(extension);
    }
    const char *stem = arena_printf(naming->arena, "%.*s%s", (int)(extension - path), path,
                                    whole->parts_stand_alone ? "" : own);
    bool keeps_extension = whole->parts_stand_alone || (is_sprite && naming->settings->keep_extension);
    return finish_name(naming, stem, keeps_extension ? extension : "", whole->path, name);
}

static inlay_status name_all(const Naming *naming, Sources *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        Source *source = &sources->items[i];
        Name *name = &source->name;
        name->stem_length = strlen(name->text);
        inlay_status status = source->part
                                  ? name_within(naming, source->whole, source->part->name, true, name)
                              : source->origin == SOURCE_ADDED ? INLAY_OK
                                                               : name_file(naming, source);
        if (status != INLAY_OK) {
            return status;
        }
        if (!(name->key = text_natural_key(naming->arena, name->text, name->stem_length))) {
            return log_no_memory(naming->log);
        }
    }
    return INLAY_OK;
}

static const char *describe(const Source *source) {
    return source->path ? source->path : "an image in memory";
}

static int compare_sources(const void *first, const void *second) {
    const Source *a = first;
    const Source *b = second;
    int order = name_compare(&a->name, &b->name);
    order = order ? order : (int)b->origin - (int)a->origin;
    return order ? order : strcmp(describe(a), describe(b));
}

static bool is_same_file(const Source *a, const Source *b) {
    FileInfo a_info;
    FileInfo b_info;
    return a->path && b->path && file_info(AMBIENT_FILES, a->path, &a_info) == 0 &&
           file_info(AMBIENT_FILES, b->path, &b_info) == 0 && file_id_equal(a_info.id, b_info.id);
}

inlay_status fail_name_clash(const Source *first, const Source *second, inlay_log *log) {
    Place place = {second->path, second->name.text};
    if (first->whole && first->whole == second->whole) {
        return log_error(
            log, INLAY_BAD_INPUT, place,
            "two of its sprites would be named \"%s\". Rename one, or change the options for names",
            second->name.text);
    }
    return log_error(log, INLAY_BAD_INPUT, place,
                     "its sprite would be named \"%s\", and so would that of %s. Rename one, or --exclude it",
                     second->name.text, describe(first));
}

// One file that two inputs lead to is one sprite.
static inlay_status drop_repeats(Sources *sources, inlay_log *log) {
    inlay_status status = INLAY_OK;
    size_t kept = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const Source *source = &sources->items[i];
        const Source *before = kept ? &sources->items[kept - 1] : NULL;
        bool is_taken = before && text_equal(before->name.text, source->name.text);
        if (is_taken && !source->part && is_same_file(before, source)) {
            continue;
        }
        if (is_taken && !before->parts_stand_alone && !source->parts_stand_alone) {
            status = fail_name_clash(before, source, log);
        } else {
            sources->items[kept++] = *source;
        }
    }
    sources->count = kept;
    return status;
}

static inlay_status warn_of_lookalikes(const Sources *sources, inlay_log *log) {
    Arena arena = {0};
    TextMap folded_names = {0};
    bool has_memory = text_map_reserve(&folded_names, sources->count);
    for (size_t i = 0; i < sources->count && has_memory; i++) {
        const Source *source = &sources->items[i];
        if (source->parts_stand_alone) {
            continue;
        }
        Place place = {source->path, source->name.text};
        const char *folded = unicode_fold(&arena, source->name.text);
        has_memory = folded != NULL;
        size_t first = folded ? text_map_add(&folded_names, folded, i) : i;
        if (first != i) {
            log_warning(log, place,
                        "its name differs only in case or Unicode form from that of %s, so the two clash on "
                        "Windows and macOS. Rename one",
                        describe(&sources->items[first]));
        }
        if (source->part && strstr(source->name.text, "\uFFFD")) {
            log_warning(
                log, place,
                "a name within it is not UTF-8, so a sprite is called \"%s\". Rename that layer or slice",
                source->name.text);
        }
    }
    text_map_free(&folded_names);
    arena_free(&arena);
    return has_memory ? INLAY_OK : log_no_memory(log);
}

inlay_status name_sources(const Settings *settings, Arena *arena, Sources *sources, bool *used,
                          inlay_log *log) {
    Replacer *replacer = replacer_create(settings->replace, used);
    inlay_status status =
        replacer ? name_all(&(Naming){settings, arena, replacer, log}, sources) : log_no_memory(log);
    replacer_destroy(replacer);
    if (status != INLAY_OK || sources->count == 0) {
        return status;
    }
    qsort(sources->items, sources->count, sizeof(Source), compare_sources);
    status = drop_repeats(sources, log);
    return status == INLAY_OK ? warn_of_lookalikes(sources, log) : status;
}

inlay_status name_animations(const Settings *settings, Arena *arena, FileAnimations animations, bool *used,
                             inlay_log *log) {
    Replacer *replacer = replacer_create(settings->replace, used);
    inlay_status status = replacer ? INLAY_OK : log_no_memory(log);
    for (size_t i = 0; i < animations.count && status == INLAY_OK; i++) {
        FileAnimation *own = &animations.items[i];
        Name name = {0};
        status = name_within(&(Naming){settings, arena, replacer, log}, own->whole, own->animation.name,
                             false, &name);
        own->animation.name = name.text;
    }
    replacer_destroy(replacer);
    return status;
}
