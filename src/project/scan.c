#include "project/scan.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "project/folder_search.h"

#include <stdlib.h>

typedef struct Scan {
    const Settings *settings;
    Pool *pool;
    Arena *arena;
    Sources *sources;
    inlay_log *log;
    Searcher *searchers; /**< One for each worker. */
    int searcher_count;
    Folder **level; /**< The folders of one depth, which are searched side by side. From malloc. */
    size_t level_count, level_capacity;
    size_t link_count;
    Remarks remarks;
    bool *only_is_held; /**< By entry of "only": whether an input folder has it. */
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
    if (!source.name.text ||
        !array_make_room(&sources->items, &sources->capacity, sources->count, sizeof source)) {
        return log_no_memory(log);
    }
    sources->items[sources->count++] = source;
    return INLAY_OK;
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
    if (!folder ||
        !array_make_room(&scan->level, &scan->level_capacity, scan->level_count, sizeof(Folder *))) {
        return false;
    }
    scan->level[scan->level_count++] = folder;
    return true;
}

static inlay_status take_findings(Scan *scan, Searcher *searcher) {
    bool has_memory = !searcher->lacks_memory;
    for (Folder *folder = searcher->subfolders; folder && has_memory; folder = folder->next) {
        has_memory = add_to_level(scan, folder);
    }
    for (size_t i = 0; i < searcher->remarks.count && has_memory; i++) {
        has_memory = remarks_add(&scan->remarks, searcher->remarks.items[i]);
    }
    inlay_status status = has_memory ? INLAY_OK : log_no_memory(scan->log);
    for (size_t i = 0; i < searcher->found.count && status == INLAY_OK; i++) {
        status = sources_add(scan->sources, searcher->found.items[i], scan->log);
    }
    searcher->subfolders = NULL;
    scan->link_count += searcher->link_count;
    searcher->found.count = searcher->remarks.count = searcher->link_count = 0;
    return status;
}

static void search_folder(void *context, size_t index, int worker) {
    Scan *scan = context;
    Searcher *searcher = &scan->searchers[worker];
    searcher_list(searcher, scan->level[index]);
}

static inlay_status search_level(Scan *scan) {
    if (!pool_run(scan->pool, scan->level_count, search_folder, scan)) {
        return INLAY_CANCELLED;
    }
    scan->level_count = 0;
    inlay_status status = INLAY_OK;
    for (int i = 0; i < scan->searcher_count && status == INLAY_OK; i++) {
        status = take_findings(scan, &scan->searchers[i]);
    }
    return status;
}

static inlay_status scan_folder(Scan *scan, const char *input) {
    const char *resolved =
        scan->settings->folders == FOLDERS_PREFIX ? file_resolve(AMBIENT_FILES, scan->arena, input) : "";
    const char *path = text_equal(input, ".") ? "" : input;
    const char *with_slash = path_join(scan->arena, path, "");
    if (!resolved || !with_slash) {
        return log_no_memory(scan->log);
    }
    Folder top = {path, strlen(with_slash), path_name(resolved)};
    inlay_status status =
        add_to_level(scan, arena_copy(scan->arena, &top, sizeof top)) ? INLAY_OK : log_no_memory(scan->log);
    while (status == INLAY_OK && scan->level_count > 0) {
        status = search_level(scan);
        if (status == INLAY_OK && scan->link_count > LIMIT_FOLDER_LINKS) {
            scan->remarks.count = 0; // most would be about the same links
            return log_error(scan->log, INLAY_BAD_INPUT, IN_FILE(input),
                             "it leads past the limit of %d links to folders; leave them out with --exclude",
                             LIMIT_FOLDER_LINKS);
        }
    }
    return status;
}

static const char *absolute_path(const Scan *scan, const char *here, const char *path) {
    const char *joined = here ? path_join(scan->arena, here, path) : NULL;
    return joined ? path_tidy(scan->arena, joined) : NULL;
}

// Lists the entries of "only" that lie in an input folder, as paths below it.
static bool list_wanted(const Scan *scan, const char *input, TextMap *wanted) {
    TextList only = scan->settings->only;
    const char *here = file_resolve(AMBIENT_FILES, scan->arena, ".");
    const char *folder = absolute_path(scan, here, input);
    for (size_t i = 0; folder && i < only.count; i++) {
        const char *path = absolute_path(scan, here, only.items[i]);
        const char *below = path ? path_relative(scan->arena, folder, path) : NULL;
        if (!below || (!path_leads_out(below) && text_map_add(wanted, below, 0) == TEXT_MAP_MISSING)) {
            return false;
        }
        scan->only_is_held[i] |= !path_leads_out(below);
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
    TextMap wanted = {0};
    Sources *sources = scan->sources;
    size_t first_source = sources->count;
    size_t first_remark = scan->remarks.count;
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
        kept = first_remark;
        for (size_t i = first_remark; i < scan->remarks.count; i++) {
            const char *path = (scan->remarks.items[kept] = scan->remarks.items[i]).path;
            kept += !text_starts_with(path, start) || is_wanted(&wanted, path + strlen(start));
        }
        scan->remarks.count = kept;
    }
    text_map_free(&wanted);
    return status;
}

static void warn_of_unmet_only(const Scan *scan) {
    for (size_t i = 0; i < scan->settings->only.count; i++) {
        const char *path = scan->settings->only.items[i];
        if (!scan->only_is_held[i] || file_kind(AMBIENT_FILES, path) == FILE_MISSING) {
            log_warning(scan->log, IN_FILE(path), "--only names it, but %s. Correct or remove that entry",
                        scan->only_is_held[i] ? "it does not exist" : "it is in no input folder");
        }
    }
}

// What a shell's * brings along beside the art.
static bool is_system_litter(const char *name) {
    return text_starts_with(name, "._") || text_equal_any_case(name, "Thumbs.db") ||
           text_equal_any_case(name, "desktop.ini") || text_equal(name, ".DS_Store");
}

static inlay_status scan_input(Scan *scan, const char *input) {
    FileInfo info;
    int error = file_info(AMBIENT_FILES, input, &info);
    if (error) {
        searcher_remark_unreadable(scan->searchers, input, error);
        return take_findings(scan, scan->searchers);
    }
    if (info.kind == FILE_FOLDER) {
        return scan->settings->only.count ? scan_narrowed_folder(scan, input) : scan_folder(scan, input);
    }
    if (is_system_litter(path_name(input)) ||
        is_excluded(scan->searchers->exclusions, input, path_name(input))) {
        return INLAY_OK;
    }
    Source source = {.name.text = path_name(input), .path = input, .origin = SOURCE_NAMED};
    source.input_length = (size_t)(source.name.text - input);
    return sources_add(scan->sources, source, scan->log);
}

static inlay_status scan_each_input(Scan *scan, const Exclusions *exclusions) {
    for (Searcher *searcher = scan->searchers; searcher < scan->searchers + scan->searcher_count;
         searcher++) {
        searcher->exclusions = exclusions;
    }
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < scan->settings->input.count && status == INLAY_OK; i++) {
        status = scan_input(scan, scan->settings->input.items[i]);
    }
    for (Searcher *searcher = scan->searchers; searcher < scan->searchers + scan->searcher_count;
         searcher++) {
        arena_absorb(scan->arena, &searcher->arena);
        free(searcher->found.items);
        free(searcher->remarks.items);
    }
    free(scan->level);
    return status;
}

static int compare_remarks(const void *a, const void *b) {
    return strcmp(((const Remark *)a)->path, ((const Remark *)b)->path);
}

static inlay_status report_remarks(Remarks remarks, inlay_status status, inlay_log *log) {
    if (remarks.count) {
        qsort(remarks.items, remarks.count, sizeof(Remark), compare_remarks);
    }
    for (size_t i = 0; i < remarks.count; i++) {
        const Remark *said = &remarks.items[i];
        log_add(log, said->status ? INLAY_ERROR : INLAY_WARNING, said->status, IN_FILE(said->path), "%s",
                said->text);
        status = status ? status : said->status;
    }
    return status;
}

inlay_status scan_inputs(const Settings *settings, Pool *pool, Arena *arena, Sources *sources,
                         atomic_bool *exclusions_used, inlay_log *log) {
    int count = pool_worker_count(pool);
    Scan scan = {settings, pool, arena, sources, log, ARENA_ARRAY(arena, Searcher, (size_t)count), count};
    scan.only_is_held = ARENA_ARRAY(arena, bool, settings->only.count + 1);
    Exclusions exclusions;
    bool has_memory =
        exclusions_read(&exclusions, settings->exclude, false, arena) && scan.searchers && scan.only_is_held;
    exclusions.used = exclusions_used;
    inlay_status status = has_memory ? scan_each_input(&scan, &exclusions) : log_no_memory(log);
    exclusions_free(&exclusions);
    if (status == INLAY_OK) {
        warn_of_unmet_only(&scan);
    }
    status = report_remarks(scan.remarks, status, log);
    free(scan.remarks.items);
    return status;
}
