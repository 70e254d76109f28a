#include "project/scan.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "codec/decode.h"

#include <stdlib.h>

static bool add_pattern(Exclusions *exclusions, Exclusion exclusion) {
    Exclusion *items = exclusions->items;
    const char *pattern = exclusion.pattern;
    size_t index = exclusions->count++;
    items[index] = exclusion;
    items[index].clues = glob_pairs_of_pattern(pattern);
    if (pattern[glob_literal_length(pattern)]) {
        pattern_index_add(&exclusions->index, pattern, index);
        return true;
    }
    size_t first =
        text_map_add(exclusion.has_folder ? &exclusions->paths : &exclusions->names, pattern, index);
    if (first != index && first != TEXT_MAP_MISSING) {
        items[index].repeat = items[first].repeat;
        items[first].repeat = &items[index];
    }
    return first != TEXT_MAP_MISSING;
}

// An accent may be one character or two, and nobody can see which, so both forms are excluded.
static bool add_each_form(Exclusions *exclusions, Exclusion exclusion) {
    const char *typed = exclusion.pattern;
    bool done = add_pattern(exclusions, exclusion);
    for (int form = 0; form < 2 && done && has_accents(typed); form++) {
        exclusion.pattern = unicode_normalise(exclusions->arena, typed, form == 0);
        done =
            exclusion.pattern && (text_equal(exclusion.pattern, typed) || add_pattern(exclusions, exclusion));
    }
    return done;
}

bool exclusions_read(Exclusions *exclusions, TextList patterns, bool for_parts, Arena *arena) {
    *exclusions =
        (Exclusions){arena, for_parts, {arena->allocator}, {arena->allocator}, {{arena->allocator}}};
    exclusions->items = ARENA_ARRAY(arena, Exclusion, 3 * patterns.count);
    for (size_t i = 0; exclusions->items && i < patterns.count; i++) {
        if (for_parts && !strchr(patterns.items[i], '#')) {
            continue;
        }
        const char *typed = path_use_slashes(arena_text(arena, patterns.items[i]));
        const char *pattern = typed ? path_tidy(arena, typed) : NULL;
        if (!pattern) {
            return false;
        }
        bool has_folder = memchr(typed, '/', for_parts ? strcspn(typed, "#") : strlen(typed)) &&
                          (strchr(pattern, '/') || text_starts_with(typed, "./"));
        if (!add_each_form(exclusions, (Exclusion){pattern, i, has_folder})) {
            return false;
        }
    }
    return exclusions->items && pattern_index_finish(&exclusions->index);
}

void exclusions_free(Exclusions *exclusions) {
    text_map_free(&exclusions->paths);
    text_map_free(&exclusions->names);
    pattern_index_free(&exclusions->index);
}

/** One text, to try with the patterns that have a folder, or with those that have none. */
typedef struct ExclusionQuery {
    const Exclusions *exclusions;
    const char *text;
    size_t length, stem_length;
    GlobPairs clues;
    bool has_folder;
    bool is_matched;
} ExclusionQuery;

static void note_match(ExclusionQuery *query, size_t index) {
    const Exclusions *exclusions = query->exclusions;
    if (index == TEXT_MAP_MISSING) {
        return;
    }
    query->is_matched = true;
    for (const Exclusion *each = &exclusions->items[index]; each && exclusions->used; each = each->repeat) {
        exclusions->used[each->number] = true;
    }
}

// After a match, a pattern is tried only to learn whether it is of any use.
static void try_patterns(void *context, const PatternEntry *entry) {
    ExclusionQuery *query = context;
    const Exclusions *exclusions = query->exclusions;
    for (; entry; entry = pattern_index_next(&exclusions->index, entry)) {
        const Exclusion *exclusion = &exclusions->items[entry->pattern];
        if (exclusion->has_folder == query->has_folder && glob_may_match(exclusion->clues, query->clues) &&
            (!query->is_matched || (exclusions->used && !exclusions->used[exclusion->number])) &&
            (glob_match(exclusion->pattern, query->text, query->length) ||
             glob_match(exclusion->pattern, query->text, query->stem_length))) {
            note_match(query, entry->pattern);
        }
    }
}

// A path that ends in an image's extension is that of one file, so "./a.png" keeps "a.png.png".
static size_t length_without_extension(const char *text, bool has_folder) {
    const char *end = path_extension(text);
    const char *dot = end;
    while (has_folder && dot > text && *--dot != '.' && *dot != '/') {
    }
    char inner[16];
    bool is_doubled = dot != end && *dot == '.' && (size_t)(end - dot) < sizeof inner;
    if (is_doubled) {
        memcpy(inner, dot, (size_t)(end - dot));
        inner[end - dot] = '\0';
    }
    return is_doubled && codec_reads_extension(inner) ? strlen(text) : (size_t)(end - text);
}

// A part is named in full, so that leaving out "gem" keeps "gem.1".
static bool is_matched(const Exclusions *exclusions, const char *text, bool has_folder) {
    size_t length = strlen(text);
    size_t stem_length = exclusions->for_parts ? length : length_without_extension(text, has_folder);
    ExclusionQuery query = {exclusions, text, length, stem_length, .has_folder = has_folder};
    if (exclusions->index.entry_count > 0) {
        query.clues = glob_pairs_of_text(text, length);
        pattern_index_search(&exclusions->index, text, try_patterns, &query);
    }
    const TextMap *plain = has_folder ? &exclusions->paths : &exclusions->names;
    if (plain->count > 0) {
        note_match(&query, text_map_find(plain, text));
        note_match(&query, text_map_find_start(plain, text, stem_length));
    }
    return query.is_matched;
}

// A pattern may also be written from above the input, as in sprites/old/*.
static bool any_tail_is_excluded(const Exclusions *exclusions, const char *path, const char *below_input,
                                 const char *name) {
    bool is_found = is_matched(exclusions, name, false);
    for (const char *tail = path; tail <= below_input; tail++) {
        is_found |= (tail == path || tail[-1] == '/') && is_matched(exclusions, tail, true);
    }
    return is_found;
}

bool is_excluded(const Exclusions *exclusions, const char *path, const char *below_input) {
    return exclusions->count > 0 && any_tail_is_excluded(exclusions, path, below_input, path_name(path));
}

bool find_if_part_is_excluded(const Exclusions *exclusions, const Source *part, bool *excluded) {
    *excluded = false;
    if (exclusions->count == 0) {
        return true;
    }
    const char *path = arena_printf(exclusions->arena, "%s#%s", part->path, part->part_name);
    *excluded = path && any_tail_is_excluded(exclusions, path, path + part->whole->input_length,
                                             path + (path_name(part->path) - part->path));
    return path != NULL;
}

// Listing folders for image files. Each thread has a searcher of its own.

/** A message that waits until all are known, so that their order does not depend on that of listing. */
typedef struct ScanMessage {
    const char *path;
    const char *text;
    inlay_status status;
    const struct ScanMessage *next; /**< Among those of one searcher. */
} ScanMessage;

typedef struct Folder {
    const char *path;
    size_t input_length;    /**< Of the start of `path` that is the input, with its slash. */
    const char *input_name; /**< What goes before each name. */
    const struct Folder *parent;
    struct Folder *next; /**< Among those that one searcher has found. */
    FileId id;           /**< Once it is searched. */
} Folder;

typedef struct Searcher {
    Arena arena; /**< For all that it finds. */
    const Files *fs;
    const Exclusions *exclusions;
    const Folder *folder; /**< The one that it is listing. */
    Sources found;        /**< It stops once they are past the limit on sprites. */
    Folder *subfolders;
    size_t link_count; /**< Among those; it also stops past the limit on these. */
    const ScanMessage *messages;
    bool lacks_memory;
} Searcher;

static void report(Searcher *searcher, inlay_status status, const char *path, const char *text) {
    ScanMessage message = {path, text, status, searcher->messages};
    searcher->messages = arena_copy(&searcher->arena, &message, sizeof message);
    searcher->lacks_memory |= !text || !searcher->messages;
}

static void report_unreadable(Searcher *searcher, const char *path, int error) {
    if (error == ENOMEM) {
        searcher->lacks_memory = true;
    } else if (error == ENOENT || error == ENOTDIR) {
        report(searcher, INLAY_NOT_FOUND, path,
               strchr(path, '*') ? "no such file or folder; an input is not a pattern. Name the folder, and "
                                   "leave files out with exclude"
                                 : "no such file or folder; check the path");
    } else {
        report(searcher, INLAY_BAD_INPUT, path,
               arena_printf(&searcher->arena, "cannot be read: %s. Fix that, or leave it out with --exclude",
                            file_error_text(error)));
    }
}

static void add_image(Searcher *searcher, const char *path, FileKind kind) {
    const Folder *folder = searcher->folder;
    if (kind == FILE_MISSING && file_info(searcher->fs, path, &(FileInfo){0}) == EACCES) {
        report_unreadable(searcher, path, EACCES);
        return;
    }
    if (kind != FILE_REGULAR) {
        report(searcher, INLAY_OK, path,
               kind == FILE_MISSING ? "skipped: it is a link that leads nowhere"
                                    : "skipped: it is a pipe or a device, not a file");
        return;
    }
    const char *below = path + folder->input_length;
    const char *name = *folder->input_name ? path_join(&searcher->arena, folder->input_name, below) : below;
    Sources *found = &searcher->found;
    Source source = {.name.text = name, .path = path, .input_length = folder->input_length};
    searcher->lacks_memory |=
        !name || !ARRAY_ADD(found->allocator, found->items, found->count, found->capacity, source);
}

static void add_subfolder(Searcher *searcher, const Folder *parent, const char *path) {
    Folder folder = {path, parent->input_length, parent->input_name, parent, searcher->subfolders};
    searcher->subfolders = arena_copy(&searcher->arena, &folder, sizeof folder);
    searcher->lacks_memory |= !searcher->subfolders;
    searcher->link_count += file_is_link(searcher->fs, path);
}

static bool can_continue(const Searcher *searcher) {
    return !searcher->lacks_memory && searcher->found.count <= LIMIT_SPRITES &&
           searcher->link_count <= LIMIT_FOLDER_LINKS;
}

static bool visit_entry(void *context, const char *name, FileKind kind) {
    Searcher *searcher = context;
    const Folder *folder = searcher->folder;
    bool is_image = kind != FILE_FOLDER && codec_reads_extension(path_extension(name));
    const char *unread =
        kind == FILE_REGULAR && !is_image ? codec_unsupported_format(path_extension(name)) : NULL;
    bool is_ignored = name[0] == '.' || (kind != FILE_FOLDER && !is_image && !unread);
    if (is_ignored && searcher->exclusions->count == 0) { // an exclusion that matches it is no typo
        return true;
    }
    const char *path = path_join(&searcher->arena, folder->path, name);
    if (!path) {
        searcher->lacks_memory = true;
    } else if (is_excluded(searcher->exclusions, path, path + folder->input_length) || is_ignored) {
        return true;
    } else if (kind == FILE_FOLDER) {
        add_subfolder(searcher, folder, path);
    } else if (is_image) {
        add_image(searcher, path, kind);
    } else {
        report(searcher, INLAY_OK, path,
               arena_printf(&searcher->arena,
                            "skipped: %s files are not read. Export it as PNG, or --exclude it", unread));
    }
    return can_continue(searcher);
}

// Adds what lies directly in the folder.
static void list_folder(Searcher *searcher, Folder *folder) {
    if (!can_continue(searcher)) {
        return;
    }
    FileInfo info;
    int error = file_info(searcher->fs, folder->path, &info);
    folder->id = info.id;
    for (const Folder *above = folder->parent; above && !error; above = above->parent) {
        if (file_id_equal(above->id, folder->id)) {
            report(searcher, INLAY_OK, folder->path, "skipped: it is a link to a folder that holds it");
            return;
        }
    }
    searcher->folder = folder;
    if (error || (error = folder_list(searcher->fs, folder->path, visit_entry, searcher))) {
        report_unreadable(searcher, folder->path, error);
    }
}

typedef struct Scan {
    const Settings *settings;
    const Files *fs;
    Pool *pool;
    Arena *arena;
    Sources *sources;
    inlay_log *log;
    Searcher *searchers; /**< One for each worker. */
    int searcher_count;
    Folder **level; /**< The folders of one depth, which are searched side by side. */
    size_t level_count, level_capacity;
    size_t link_count;
    ScanMessage *messages;
    size_t message_count, message_capacity;
    bool *only_is_found; /**< By entry of "only": whether an input folder has it. */
} Scan;

inlay_status check_sprite_count(size_t count, const char *path, inlay_log *log) {
    if (count > LIMIT_SPRITES) {
        return log_error(log, INLAY_BAD_INPUT, IN_FILE(path),
                         "this is past the limit of %d sprites; split them among several atlases",
                         LIMIT_SPRITES);
    }
    return INLAY_OK;
}

inlay_status sources_add(Sources *sources, Source source, inlay_log *log) {
    inlay_status status = check_sprite_count(sources->count + 1, source.path, log);
    if (status != INLAY_OK) {
        return status;
    }
    bool is_added = source.name.text &&
                    ARRAY_ADD(sources->allocator, sources->items, sources->count, sources->capacity, source);
    return is_added ? INLAY_OK : log_no_memory(log);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const Source *)a)->path, ((const Source *)b)->path);
}

void sources_sort_by_path(Sources *sources) {
    if (sources->count) {
        qsort(sources->items, sources->count, sizeof(Source), compare_paths);
    }
}

static bool add_to_level(Scan *scan, Folder *folder) {
    return folder &&
           ARRAY_ADD(scan->arena->allocator, scan->level, scan->level_count, scan->level_capacity, folder);
}

static inlay_status collect_results(Scan *scan, Searcher *searcher) {
    bool has_memory = !searcher->lacks_memory;
    for (Folder *folder = searcher->subfolders; folder && has_memory; folder = folder->next) {
        has_memory = add_to_level(scan, folder);
    }
    for (const ScanMessage *each = searcher->messages; each && has_memory; each = each->next) {
        has_memory = ARRAY_ADD(scan->arena->allocator, scan->messages, scan->message_count,
                               scan->message_capacity, *each);
    }
    inlay_status status = has_memory ? INLAY_OK : log_no_memory(scan->log);
    for (size_t i = 0; i < searcher->found.count && status == INLAY_OK; i++) {
        status = sources_add(scan->sources, searcher->found.items[i], scan->log);
    }
    searcher->subfolders = NULL;
    searcher->messages = NULL;
    scan->link_count += searcher->link_count;
    searcher->found.count = searcher->link_count = 0;
    return status;
}

static void search_folder(void *context, size_t index, int worker) {
    Scan *scan = context;
    list_folder(&scan->searchers[worker], scan->level[index]);
}

static inlay_status scan_folder(Scan *scan, const char *input) {
    const char *resolved =
        scan->settings->folders == FOLDERS_PREFIX ? file_resolve(scan->fs, scan->arena, input) : "";
    const char *path = text_equal(input, ".") ? "" : input;
    const char *with_slash = path_join(scan->arena, path, "");
    if (!resolved || !with_slash) {
        return log_no_memory(scan->log);
    }
    Folder top = {path, strlen(with_slash), path_name(resolved)};
    inlay_status status =
        add_to_level(scan, arena_copy(scan->arena, &top, sizeof top)) ? INLAY_OK : log_no_memory(scan->log);
    while (status == INLAY_OK && scan->level_count > 0) {
        status = pool_run(scan->pool, scan->level_count, search_folder, scan) ? INLAY_OK : INLAY_CANCELLED;
        scan->level_count = 0;
        for (int i = 0; i < scan->searcher_count && status == INLAY_OK; i++) {
            status = collect_results(scan, &scan->searchers[i]);
        }
        if (status == INLAY_OK && scan->link_count > LIMIT_FOLDER_LINKS) {
            scan->message_count = 0; // most would be about the same links
            return log_error(scan->log, INLAY_BAD_INPUT, IN_FILE(input),
                             "it leads past the limit of %d links to folders; leave them out with --exclude",
                             LIMIT_FOLDER_LINKS);
        }
    }
    return status;
}

// Lists the entries of "only" that lie in an input folder, as paths below it.
static bool list_wanted(const Scan *scan, const char *input, TextMap *wanted) {
    TextList only = scan->settings->only;
    const char *here = file_resolve(scan->fs, scan->arena, ".");
    const char *folder = path_join_tidy(scan->arena, here, input);
    for (size_t i = 0; folder && i < only.count; i++) {
        const char *path = path_join_tidy(scan->arena, here, only.items[i]);
        const char *below = path ? path_relative(scan->arena, folder, path) : NULL;
        if (!below || (!path_leads_out(below) && text_map_add(wanted, below, 0) == TEXT_MAP_MISSING)) {
            return false;
        }
        scan->only_is_found[i] |= !path_leads_out(below);
    }
    return folder != NULL;
}

static bool is_wanted(const TextMap *wanted, const char *below) {
    for (const char *slash = below; (slash = strchr(slash, '/')); slash++) {
        if (text_map_find_start(wanted, below, (size_t)(slash - below)) != TEXT_MAP_MISSING) {
            return true;
        }
    }
    return text_map_find(wanted, below) != TEXT_MAP_MISSING;
}

// The whole folder is searched, so that what is kept is named and excluded as it would be without "only".
static inlay_status scan_narrowed_folder(Scan *scan, const char *input) {
    TextMap wanted = {scan->arena->allocator};
    Sources *sources = scan->sources;
    size_t first_source = sources->count;
    size_t first_message = scan->message_count;
    const char *start = path_join(scan->arena, text_equal(input, ".") ? "" : input, "");
    inlay_status status =
        start && list_wanted(scan, input, &wanted) ? scan_folder(scan, input) : log_no_memory(scan->log);
    if (status == INLAY_OK && wanted.count > 0 && text_map_find(&wanted, ".") == TEXT_MAP_MISSING) {
        size_t kept = first_source;
        for (size_t i = first_source; i < sources->count; i++) {
            sources->items[kept] = sources->items[i];
            kept += is_wanted(&wanted, sources->items[i].path + strlen(start));
        }
        sources->count = kept;
        kept = first_message;
        for (size_t i = first_message; i < scan->message_count; i++) {
            const char *path = (scan->messages[kept] = scan->messages[i]).path;
            kept += !text_starts_with(path, start) || is_wanted(&wanted, path + strlen(start));
        }
        scan->message_count = kept;
    }
    text_map_free(&wanted);
    return status;
}

static void warn_of_unused_only(const Scan *scan) {
    for (size_t i = 0; i < scan->settings->only.count; i++) {
        const char *path = scan->settings->only.items[i];
        if (!scan->only_is_found[i] || file_kind(scan->fs, path) == FILE_MISSING) {
            log_warning(scan->log, IN_FILE(path), "--only names it, but %s. Correct or remove that entry",
                        scan->only_is_found[i] ? "it does not exist" : "it is in no input folder");
        }
    }
}

// Files that a shell's * matches beside the art.
static bool is_system_file(const char *name) {
    return text_starts_with(name, "._") || text_equal_any_case(name, "Thumbs.db") ||
           text_equal_any_case(name, "desktop.ini") || text_equal(name, ".DS_Store");
}

static inlay_status scan_input(Scan *scan, const char *input) {
    FileInfo info;
    int error = file_info(scan->fs, input, &info);
    if (error) {
        report_unreadable(scan->searchers, input, error);
        return collect_results(scan, scan->searchers);
    }
    if (info.kind == FILE_FOLDER) {
        return scan->settings->only.count ? scan_narrowed_folder(scan, input) : scan_folder(scan, input);
    }
    if (is_system_file(path_name(input)) ||
        is_excluded(scan->searchers->exclusions, input, path_name(input))) {
        return INLAY_OK;
    }
    Source source = {.name.text = path_name(input), .path = input, .origin = SOURCE_NAMED};
    source.input_length = (size_t)(source.name.text - input);
    return sources_add(scan->sources, source, scan->log);
}

static inlay_status scan_each_input(Scan *scan, const Exclusions *exclusions) {
    const Allocator *allocator = scan->arena->allocator;
    for (int i = 0; i < scan->searcher_count; i++) {
        scan->searchers[i] = (Searcher){{allocator}, scan->fs, exclusions, .found.allocator = allocator};
    }
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < scan->settings->input.count && status == INLAY_OK; i++) {
        status = scan_input(scan, scan->settings->input.items[i]);
    }
    for (int i = 0; i < scan->searcher_count; i++) {
        arena_absorb(scan->arena, &scan->searchers[i].arena);
        memory_free(allocator, scan->searchers[i].found.items);
    }
    memory_free(allocator, scan->level);
    return status;
}

static int compare_messages(const void *a, const void *b) {
    return strcmp(((const ScanMessage *)a)->path, ((const ScanMessage *)b)->path);
}

static inlay_status log_messages(const Scan *scan, inlay_status status) {
    if (scan->message_count) {
        qsort(scan->messages, scan->message_count, sizeof(ScanMessage), compare_messages);
    }
    for (size_t i = 0; i < scan->message_count; i++) {
        ScanMessage message = scan->messages[i];
        log_add(scan->log, message.status ? INLAY_ERROR : INLAY_WARNING, message.status,
                IN_FILE(message.path), "%s", message.text);
        status = status ? status : message.status;
    }
    return status;
}

inlay_status scan_inputs(const Settings *settings, const Files *fs, Pool *pool, Arena *arena,
                         Sources *sources, atomic_bool *exclusions_used, inlay_log *log) {
    int count = pool_worker_count(pool);
    Scan scan = {settings, fs, pool, arena, sources, log, ARENA_ARRAY(arena, Searcher, (size_t)count), count};
    scan.only_is_found = ARENA_ARRAY(arena, bool, settings->only.count + 1);
    Exclusions exclusions;
    bool has_memory =
        exclusions_read(&exclusions, settings->exclude, false, arena) && scan.searchers && scan.only_is_found;
    exclusions.used = exclusions_used;
    inlay_status status = has_memory ? scan_each_input(&scan, &exclusions) : log_no_memory(log);
    exclusions_free(&exclusions);
    if (status == INLAY_OK) {
        warn_of_unused_only(&scan);
    }
    status = log_messages(&scan, status);
    memory_free(arena->allocator, scan.messages);
    return status;
}
