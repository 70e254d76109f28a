#include "pipeline/load/scan.h"

#include "base/path.h"
#include "base/text.h"
#include "codec/decode.h"
#include "codec/page_mark.h"
#include "project/naming.h"
#include "project/scan.h"
#include "project/sprite_options.h"

/* Added files */

// As in a folder, a file is left out with any folder that it lies in. `name` is changed and put back.
static bool is_left_out(const Exclusions *exclusions, char *name) {
    for (char *part = name;;) {
        char *slash = strchr(part, '/');
        if (slash) {
            *slash = '\0';
        }
        bool is_out = is_excluded(exclusions, name, name) || *part == '.';
        if (slash) {
            *slash = '/';
        }
        if (is_out || !slash) {
            return is_out;
        }
        part = slash + 1;
    }
}

static inlay_status list_added_files(const Plan *plan, const Inputs *inputs, const Work *work, Usage *usage,
                                     Sources *sources) {
    size_t kept = sources->count;
    inlay_status status = additions_list(inputs->additions, SOURCE_NAMED, work, sources);
    if (status || sources->count == kept) {
        return status;
    }
    Exclusions exclusions;
    bool done = exclusions_read(&exclusions, plan->settings->exclude, false, work->arena);
    exclusions.used = usage->exclusions;
    for (size_t i = kept; done && i < sources->count; i++) {
        char *name = arena_text(work->arena, sources->items[i].name.text);
        done = name != NULL;
        if (done && !is_left_out(&exclusions, name)) {
            sources->items[kept++] = sources->items[i];
        }
    }
    sources->count = kept;
    exclusions_free(&exclusions);
    return done ? INLAY_OK : log_no_memory(work->log);
}

/* Atlases as inputs */

// They are read together, since a page's file may lead to other pages, or list their frames in an animation.
static inlay_status gather_atlas_inputs(const Plan *plan, const Inputs *inputs, const Work *work,
                                        ScanResult *scan) {
    TextList *paths = &scan->atlas_inputs;
    size_t most = plan->settings->input.count + inputs->additions->encoded_count;
    if (!(paths->items = ARENA_ARRAY(work->arena, const char *, most))) {
        return log_no_memory(work->log);
    }
    size_t kept = 0;
    bool lacks_memory = false;
    for (size_t i = 0; i < scan->sources.count; i++) {
        Source source = scan->sources.items[i];
        source.parts_stand_alone = source.origin == SOURCE_NAMED &&
                                   inlay_atlas_detect_with(&inputs->reader, source.path, &lacks_memory);
        if (source.parts_stand_alone) {
            paths->items[paths->count++] = source.path;
        }
        if (!source.parts_stand_alone || paths->count == 1) {
            scan->sources.items[kept++] = source;
        }
    }
    scan->sources.count = kept;
    return lacks_memory ? log_no_memory(work->log) : INLAY_OK;
}

/* Working files and their exports */

static bool is_working_file(const Source *source) {
    return codec_is_for_working_files(path_extension(source->path));
}

static size_t find_stem(const TextMap *stems, const Source *source) {
    return text_map_find_start(stems, source->path, (size_t)(path_extension(source->path) - source->path));
}

// `exports` is by stem. A page that inlay wrote is no export, and goes, so that its name cannot clash.
static void find_exports(const Files *fs, const TextMap *stems, Sources *sources, const char **exports) {
    size_t kept = 0;
    for (size_t i = 0; i < sources->count; i++) {
        Source source = sources->items[i];
        bool is_flat = !is_working_file(&source) && codec_reads_extension(path_extension(source.path));
        size_t index = is_flat ? find_stem(stems, &source) : TEXT_MAP_MISSING;
        if (index != TEXT_MAP_MISSING) {
            if (source.origin == SOURCE_FOUND && mark_is_on_file(fs, source.path, NULL)) {
                continue;
            }
            exports[index] = source.path;
        }
        sources->items[kept++] = source;
    }
    sources->count = kept;
}

static void drop_exported(const TextMap *stems, const char *const *exports, Sources *sources,
                          inlay_log *log) {
    size_t kept = 0;
    for (size_t i = 0; i < sources->count; i++) {
        Source source = sources->items[i];
        const char *export = is_working_file(&source) ? exports[find_stem(stems, &source)] : NULL;
        if (export) {
            log_note(log, IN_FILE(source.path),
                     "skipped: %s is packed in its place. To pack this file, --exclude that one",
                     path_name(export));
        } else {
            sources->items[kept++] = source;
        }
    }
    sources->count = kept;
}

// Where hero.png lies beside hero.psd, it is the artist's export of that file, and is packed in its place.
static inlay_status prefer_exports(const Files *fs, const Work *work, Sources *sources) {
    TextMap stems = {work->arena->allocator};
    bool done = true;
    for (size_t i = 0; i < sources->count && done; i++) {
        const char *path = sources->items[i].path;
        if (is_working_file(&sources->items[i])) {
            const char *stem = arena_substring(work->arena, path, (size_t)(path_extension(path) - path));
            done = stem && text_map_add(&stems, stem, stems.count) != TEXT_MAP_MISSING;
        }
    }
    const char **exports = done ? ARENA_ARRAY(work->arena, const char *, stems.count) : NULL;
    if (exports && stems.count > 0) {
        sources_sort_by_path(sources); // for the notes' order
        find_exports(fs, &stems, sources, exports);
        drop_exported(&stems, exports, sources, work->log);
    }
    text_map_free(&stems);
    return exports ? INLAY_OK : log_no_memory(work->log);
}

/* Files that are extra images of other files, as their names tell */

// Without its extension, and a nine-patch's ".9".
static size_t stem_length(const char *name) {
    size_t length = (size_t)(path_extension(name) - name);
    return length > 2 && text_starts_with(name + length - 2, ".9.") ? length - 2 : length;
}

static const char *without_scale(const Settings *settings, const char *name, Arena *arena, ExtraFiles *kind) {
    const char *start = NULL;
    const char *end = NULL;
    bool is_wanted = settings->scale.count && settings->hand_drawn;
    int scale = is_wanted ? scale_find_suffix(path_name(name), &start, &end) : 0;
    if (!scale || scale == SCALE_ONE) {
        return name;
    }
    kind->scale = scale;
    return arena_printf(arena, "%.*s%s", (int)(start - name), name, end);
}

// Where one suffix ends with another, the longer wins.
static const char *without_suffix(const Settings *settings, const char *name, Arena *arena,
                                  ExtraFiles *kind) {
    size_t end = stem_length(name);
    size_t longest = 0;
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        const char *suffix = plane_suffix(settings, plane);
        size_t length = suffix ? strlen(suffix) : 0;
        if (length > longest && length < end && text_starts_with_any_case(name + end - length, suffix)) {
            kind->plane = plane;
            longest = length;
        }
    }
    return longest ? arena_printf(arena, "%.*s%s", (int)(end - longest), name, name + end) : name;
}

/** The files that may have extra images. */
typedef struct BaseFiles {
    const Inputs *inputs;
    TextMap stems;
    Exclusions exclusions;
} BaseFiles;

typedef enum Role { ROLE_NO_MEMORY, ROLE_SPRITE, ROLE_EXTRA, ROLE_EXCLUDED } Role;

// An extra image is excluded with its base file. `path` has the extra's extension, but the base may have any.
static Role role_beside_excluded(const Files *fs, Arena *arena, const char *path) {
    if (file_kind(fs, path) == FILE_REGULAR) {
        return ROLE_EXCLUDED;
    }
    int length = (int)(path_extension(path) - path);
    for (size_t i = 0; codec_extensions(i); i++) {
        for (const char *const *extension = codec_extensions(i); *extension; extension++) {
            const char *other = arena_printf(arena, "%.*s%s", length, path, *extension);
            if (!other || file_kind(fs, other) == FILE_REGULAR) {
                return other ? ROLE_EXCLUDED : ROLE_NO_MEMORY;
            }
        }
    }
    return ROLE_SPRITE;
}

static Role role_beside(const BaseFiles *bases, const char *base, const Source *source, Arena *arena) {
    if (!base || text_map_find_start(&bases->stems, base, stem_length(base)) != TEXT_MAP_MISSING) {
        return base ? ROLE_EXTRA : ROLE_NO_MEMORY;
    }
    if (source->origin != SOURCE_FOUND && !is_added_file(bases->inputs, source->path)) {
        return ROLE_SPRITE;
    }
    int folder_length = (int)(path_name(source->path) - source->path);
    const char *path = arena_printf(arena, "%.*s%s", folder_length, source->path, path_name(base));
    if (!path) {
        return ROLE_NO_MEMORY;
    }
    bool is_out = is_excluded(&bases->exclusions, path, path + source->input_length);
    return is_out ? role_beside_excluded(bases->inputs->reader.files, arena, path) : ROLE_SPRITE;
}

// An extra image gets the name of its base file, and `kind` gets its scale and plane.
static Role find_role(const Settings *settings, const BaseFiles *bases, const Work *work, Source *source,
                      ExtraFiles *kind) {
    const char *name = source->name.text;
    ExtraFiles found = {SCALE_ONE};
    const char *unscaled = without_scale(settings, name, work->arena, &found);
    const char *plain = unscaled ? without_suffix(settings, unscaled, work->arena, &found) : NULL;
    const char *names[] = {plain, unscaled};
    for (size_t i = 0; i < COUNT_OF(names) && names[i] != name; i++) {
        Role role = role_beside(bases, names[i], source, work->arena);
        if (role != ROLE_SPRITE) {
            source->name.text = names[i];
            *kind = (ExtraFiles){found.scale, i == 0 ? found.plane : PLANE_COLOR};
            return role;
        }
    }
    if (found.plane != PLANE_COLOR) {
        log_note(work->log, IN_FILE(source->path),
                 "it is packed as a sprite, since there is no %s for it to be the companion of",
                 path_name(plain));
    }
    return ROLE_SPRITE;
}

static inlay_status add_extra_file(ExtraFiles kind, Source source, const Work *work, ExtraFiles **at) {
    while (*at && ((*at)->plane != kind.plane ? (*at)->plane < kind.plane : (*at)->scale < kind.scale)) {
        at = &(*at)->next;
    }
    if (!*at || (*at)->plane != kind.plane || (*at)->scale != kind.scale) {
        kind.next = *at;
        kind.sources.allocator = work->arena->allocator;
        ExtraFiles *made = arena_copy(work->arena, &kind, sizeof kind);
        if (!made) {
            return log_no_memory(work->log);
        }
        *at = made;
    }
    source.plane = kind.plane;
    return sources_add(&(*at)->sources, source, work->log);
}

// The sources are not named yet.
static inlay_status set_extra_files_aside(const Plan *plan, const Inputs *inputs, const Work *work,
                                          ScanResult *scan) {
    if (plan->view_count == 1 && !plan->settings->scale.count) {
        return INLAY_OK;
    }
    Sources *sources = &scan->sources;
    sources_sort_by_path(sources); // for the notes' order
    BaseFiles bases = {inputs, {work->arena->allocator}};
    bool done = exclusions_read(&bases.exclusions, plan->settings->exclude, false, work->arena) &&
                text_map_reserve(&bases.stems, sources->count);
    for (size_t i = 0; done && i < sources->count; i++) {
        const char *name = sources->items[i].name.text;
        const char *stem = arena_substring(work->arena, name, stem_length(name));
        done = stem && text_map_add(&bases.stems, stem, i) != TEXT_MAP_MISSING;
    }
    inlay_status status = done ? INLAY_OK : log_no_memory(work->log);
    size_t kept = 0;
    for (size_t i = 0; i < sources->count && status == INLAY_OK; i++) {
        Source source = sources->items[i];
        ExtraFiles kind = {0};
        Role role =
            source.parts_stand_alone ? ROLE_SPRITE : find_role(plan->settings, &bases, work, &source, &kind);
        if (role == ROLE_NO_MEMORY) {
            status = log_no_memory(work->log);
        } else if (role == ROLE_EXTRA) {
            status = add_extra_file(kind, source, work, &scan->extras);
        } else if (role == ROLE_SPRITE) {
            sources->items[kept++] = source;
        }
    }
    sources->count = kept;
    text_map_free(&bases.stems);
    exclusions_free(&bases.exclusions);
    return status;
}

/* The stage */

inlay_status name_and_match_rules(const Plan *plan, const Inputs *inputs, const Sources *wholes,
                                  const Work *work, Usage *usage, Sources *sources) {
    inlay_status status = name_sources(plan->settings, inputs->reader.files, work->arena, sources,
                                       usage->replacements, work->log);
    if (unless_keeping_going(plan, status) != INLAY_OK) {
        return status;
    }
    return assign_sprite_options(plan->options, work->arena, sources, wholes, usage->patterns, work->log);
}

inlay_status scan_sources(const Plan *plan, const Inputs *inputs, const Work *work, Usage *usage,
                          ScanResult *scan) {
    const Settings *settings = plan->settings;
    Sources *sources = &scan->sources;
    *scan = (ScanResult){.sources.allocator = work->arena->allocator};
    if (settings->input.count == 0 && inputs->additions->count == 0 && !plan->keeps_going) {
        const SharedProject *project = plan->options->project;
        return log_error(work->log, INLAY_USAGE, IN_FILE(project ? project->document.path : NULL),
                         "there is nothing to pack; set \"input\" to a folder of images");
    }
    inlay_status status = scan_inputs(settings, inputs->host->files, work->pool, work->arena, sources,
                                      usage->exclusions, work->log);
    status = unless_keeping_going(plan, status);
    status = status ? status : list_added_files(plan, inputs, work, usage, sources);
    status = status ? status : gather_atlas_inputs(plan, inputs, work, scan);
    status = status ? status : prefer_exports(inputs->reader.files, work, sources);
    status = status ? status : set_extra_files_aside(plan, inputs, work, scan);
    status = status ? status : additions_list(inputs->additions, SOURCE_ADDED, work, sources);
    return status ? status : name_and_match_rules(plan, inputs, NULL, work, usage, sources);
}

void scan_free(ScanResult *scan) {
    for (ExtraFiles *extra = scan->extras; extra; extra = extra->next) {
        memory_free(extra->sources.allocator, extra->sources.items);
    }
    memory_free(scan->sources.allocator, scan->sources.items);
    *scan = (ScanResult){0};
}
