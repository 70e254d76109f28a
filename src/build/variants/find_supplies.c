// Telling from their names which files are not sprites, but further pictures of other sprites.
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "build/variants/supplies.h"
#include "codec/decode.h"
#include "project/exclusions.h"
#include "project/scan.h"

#include <errno.h>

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
    TextMap excluded; /**< The stems of their paths, in the folders that have been listed. */
    TextMap listed;
} Owners;

typedef struct Listing {
    Arena *arena;
    Owners *owners;
    const char *folder;
    size_t input_length;
    bool lacks_memory;
} Listing;

static bool leaves_out(Listing *listing, const char *name) {
    const char *path = name ? path_join(listing->arena, listing->folder, name) : NULL;
    listing->lacks_memory |= !path;
    return path && is_excluded(&listing->owners->exclusions, path, path + listing->input_length);
}

// To exclude *.psd is to pass over a type of file, not over the sprites that were exported from it.
static bool is_excluded_by_name(Listing *listing, const char *name) {
    return leaves_out(listing, name) &&
           !leaves_out(listing, arena_printf(listing->arena, "\1%s", path_extension(name)));
}

static bool note_if_excluded(void *context, const char *name, FileKind kind) {
    Listing *listing = context;
    if (kind == FILE_REGULAR && codec_reads_extension(path_extension(name)) &&
        is_excluded_by_name(listing, name)) {
        const char *stem = stem_of(listing->arena, path_join(listing->arena, listing->folder, name));
        listing->lacks_memory |=
            !stem || text_map_add(&listing->owners->excluded, stem, 0) == TEXT_MAP_MISSING;
    }
    return !listing->lacks_memory;
}

// The owner's file may be of any type, so only its folder can tell. False if memory runs out.
static bool list_excluded(Listing listing) {
    TextMap *listed = &listing.owners->listed;
    const char *key = arena_printf(listing.arena, "%zu %s", listing.input_length, listing.folder);
    size_t next = listed->count;
    size_t index = key ? text_map_add(listed, key, next) : TEXT_MAP_MISSING;
    if (index != next) {
        return index != TEXT_MAP_MISSING;
    }
    return folder_list(listing.folder, note_if_excluded, &listing) != ENOMEM && !listing.lacks_memory;
}

typedef enum Purpose { PURPOSE_NO_MEMORY, PURPOSE_SPRITE, PURPOSE_SUPPLY, PURPOSE_EXCLUDED } Purpose;

static Purpose purpose_for(Run *run, Owners *owners, const Source *source, const char *owner) {
    const char *stem = stem_of(&run->arena, owner);
    if (!stem || text_map_find(&owners->stems, stem) != TEXT_MAP_MISSING) {
        return stem ? PURPOSE_SUPPLY : PURPOSE_NO_MEMORY;
    }
    if (source->origin != SOURCE_FOUND || run->settings->exclude.count == 0) {
        return PURPOSE_SPRITE;
    }
    const char *folder = path_parent(&run->arena, source->path);
    const char *path = folder ? path_join(&run->arena, folder, path_name(stem)) : NULL;
    if (!path || !list_excluded((Listing){&run->arena, owners, folder, source->input_length})) {
        return PURPOSE_NO_MEMORY;
    }
    return text_map_find(&owners->excluded, path) != TEXT_MAP_MISSING ? PURPOSE_EXCLUDED : PURPOSE_SPRITE;
}

// A supply gets the name of the file that it is for, and its kind is set.
static Purpose find_purpose(Run *run, Owners *owners, Source *source, Supply *kind) {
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
    text_map_free(&owners.excluded);
    text_map_free(&owners.listed);
    exclusions_free(&owners.exclusions);
    return status;
}
