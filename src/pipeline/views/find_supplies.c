// Telling from their names which files are not sprites, but further pictures of other sprites.
#include "base/containers.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "pipeline/views/supplies.h"
#include "project/scan.h"

// Less its extension, and a nine-patch's ".9".
static size_t stem_length(const char *name) {
    size_t length = (size_t)(path_extension(name) - name);
    return length > 2 && text_starts_with(name + length - 2, ".9.") ? length - 2 : length;
}

static const char *stem_of(Arena *arena, const char *name) {
    return name ? arena_substring(arena, name, stem_length(name)) : NULL;
}

static const char *less_scale(Run *run, const char *name, Supply *kind) {
    const char *start = NULL;
    const char *end = NULL;
    bool is_wanted = run->settings->scale.count && run->settings->hand_drawn;
    int scale = is_wanted ? scale_find_suffix(path_name(name), &start, &end) : 0;
    if (!scale || scale == SCALE_ONE) {
        return name;
    }
    kind->scale = scale;
    return arena_printf(&run->arena, "%.*s%s", (int)(start - name), name, end);
}

// Where one suffix ends with another, the longer wins.
static const char *less_suffix(Run *run, const char *name, Supply *kind) {
    size_t end = stem_length(name);
    size_t longest = 0;
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        const char *suffix = plane_suffix(run->settings, plane);
        size_t length = suffix ? strlen(suffix) : 0;
        if (length > longest && length < end && text_starts_with_any_case(name + end - length, suffix)) {
            kind->plane = plane;
            longest = length;
        }
    }
    return longest ? arena_printf(&run->arena, "%.*s%s", (int)(end - longest), name, name + end) : name;
}

/** The files that others may be for. */
typedef struct Owners {
    TextMap stems;
    Exclusions exclusions;
} Owners;

typedef enum Purpose { PURPOSE_NO_MEMORY, PURPOSE_SPRITE, PURPOSE_SUPPLY, PURPOSE_EXCLUDED } Purpose;

// `path` has the supply's type of file, but its owner may have any.
static Purpose purpose_beside_excluded(Arena *arena, const char *path) {
    if (file_kind(AMBIENT_FILES, path) == FILE_REGULAR) {
        return PURPOSE_EXCLUDED;
    }
    int length = (int)(path_extension(path) - path);
    for (size_t i = 0; inlay_codec(i); i++) {
        for (const char *const *extension = inlay_codec(i)->extensions; *extension; extension++) {
            const char *other = arena_printf(arena, "%.*s%s", length, path, *extension);
            if (!other || file_kind(AMBIENT_FILES, other) == FILE_REGULAR) {
                return other ? PURPOSE_EXCLUDED : PURPOSE_NO_MEMORY;
            }
        }
    }
    return PURPOSE_SPRITE;
}

static Purpose purpose_for(Run *run, const Owners *owners, const Source *source, const char *owner) {
    const char *stem = stem_of(&run->arena, owner);
    if (!stem || text_map_find(&owners->stems, stem) != TEXT_MAP_MISSING) {
        return stem ? PURPOSE_SUPPLY : PURPOSE_NO_MEMORY;
    }
    if (source->origin != SOURCE_FOUND) {
        return PURPOSE_SPRITE;
    }
    int folder_length = (int)(path_name(source->path) - source->path);
    const char *path = arena_printf(&run->arena, "%.*s%s", folder_length, source->path, path_name(owner));
    if (!path) {
        return PURPOSE_NO_MEMORY;
    }
    bool is_left_out = is_excluded(&owners->exclusions, path, path + source->input_length);
    return is_left_out ? purpose_beside_excluded(&run->arena, path) : PURPOSE_SPRITE;
}

// A supply gets the name of the file that it is for, and its kind is set.
static Purpose find_purpose(Run *run, const Owners *owners, Source *source, Supply *kind) {
    const char *name = source->name.text;
    Supply found = {SCALE_ONE};
    const char *unscaled = source->parts_stand_alone ? name : less_scale(run, name, &found);
    const char *plain =
        unscaled && !source->parts_stand_alone ? less_suffix(run, unscaled, &found) : unscaled;
    const char *names[] = {plain, unscaled};
    for (size_t i = 0; i < COUNT_OF(names) && names[i] != name; i++) {
        Purpose purpose = purpose_for(run, owners, source, names[i]);
        if (purpose != PURPOSE_SPRITE) {
            source->name.text = names[i];
            *kind = (Supply){found.scale, .plane = i == 0 ? found.plane : PLANE_COLOR};
            return purpose;
        }
    }
    if (found.plane != PLANE_COLOR) {
        log_note(run->log, IN_FILE(source->path),
                 "it is packed as a sprite, since there is no %s for it to be the companion of",
                 path_name(plain));
    }
    return PURPOSE_SPRITE;
}

inlay_status set_supplies_aside(Run *run) {
    if (!run->next && !run->settings->scale.count) {
        return INLAY_OK;
    }
    sources_sort_by_path(&run->sources); // for the notes' order
    Owners owners = {0};
    bool done = exclusions_read(&owners.exclusions, run->settings->exclude, false, &run->arena) &&
                text_map_reserve(&owners.stems, run->sources.count);
    for (size_t i = 0; done && i < run->sources.count; i++) {
        const char *stem = stem_of(&run->arena, run->sources.items[i].name.text);
        done = stem && text_map_add(&owners.stems, stem, i) != TEXT_MAP_MISSING;
    }
    inlay_status status = done ? INLAY_OK : log_no_memory(run->log);
    size_t kept = 0;
    for (size_t i = 0; i < run->sources.count && status == INLAY_OK; i++) {
        Source source = run->sources.items[i];
        Supply kind = {0};
        Purpose purpose = find_purpose(run, &owners, &source, &kind);
        if (purpose == PURPOSE_NO_MEMORY) {
            status = log_no_memory(run->log);
        } else if (purpose == PURPOSE_SUPPLY) {
            status = supplies_add(run, kind, source);
        } else if (purpose == PURPOSE_SPRITE) {
            run->sources.items[kept++] = source;
        }
    }
    run->sources.count = kept;
    text_map_free(&owners.stems);
    exclusions_free(&owners.exclusions);
    return status;
}
