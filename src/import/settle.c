// From frames and animations as they were read to the order and names that callers see.
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "import/imported.h"
#include "import/sift_logic.h"
#include "project/naming.h"

#include <stdlib.h>

bool make_distinct(Arena *arena, const char **names, size_t count) {
    TextMap taken = {0};
    size_t *repeats = ARENA_ARRAY(arena, size_t, count);
    bool done = repeats && text_map_reserve(&taken, count);
    for (size_t i = 0; i < count && done; i++) {
        text_map_add(&taken, names[i], i);
    }
    for (size_t i = 0; i < count && done; i++) {
        size_t first = text_map_find(&taken, names[i]);
        for (size_t owner = first; done && owner != i;) {
            names[i] = arena_printf(arena, "%s_%zu", names[first], 1 + ++repeats[first]);
            done = names[i] && (owner = text_map_add(&taken, names[i], i)) != TEXT_MAP_MISSING;
        }
    }
    text_map_free(&taken);
    return done;
}

// An image's extension is not part of the stem, as when --keep-extension adds it.
static bool set_name(Arena *arena, const char *text, Name *name) {
    const char *extension = path_extension(text);
    size_t stem_length = codec_reads_extension(extension) ? (size_t)(extension - text) : strlen(text);
    *name = (Name){text, stem_length, text_natural_key(arena, text, stem_length)};
    return name->key != NULL;
}

static int compare_names(const void *a, const void *b) {
    return name_compare(a, b);
}

static bool is_repeat(const ImportedFrame *first, const ImportedFrame *second) {
    const inlay_frame *a = &first->frame;
    const inlay_frame *b = &second->frame;
    return first->mirrors_x == second->mirrors_x && first->mirrors_y == second->mirrors_y &&
           a->page == b->page && a->x == b->x && a->y == b->y && a->rotation == b->rotation &&
           memcmp(&a->trim, &b->trim, sizeof a->trim) == 0 && a->source.w == b->source.w &&
           a->source.h == b->source.h;
}

// A frame that is listed twice is one frame. `same_as` leads from each number to the one that stays.
static void drop_repeats(inlay_atlas *atlas, const TextMap *by_name, size_t *same_as) {
    for (size_t i = 0; i < atlas->frame_count; i++) {
        size_t first = text_map_find(by_name, atlas->frames[i].frame.name);
        same_as[i] = is_repeat(&atlas->frames[first], &atlas->frames[i]) ? first : i;
    }
    size_t kept = 0;
    for (size_t i = 0; i < atlas->frame_count; i++) {
        if (same_as[i] == i) {
            atlas->frames[kept++] = atlas->frames[i];
        }
    }
    atlas->frame_count = kept;
}

static bool sort_frames(inlay_atlas *atlas, inlay_log *log) {
    const char **names = ARENA_ARRAY(&atlas->arena, const char *, atlas->frame_count);
    for (size_t i = 0; names && i < atlas->frame_count; i++) {
        names[i] = atlas->frames[i].frame.name;
    }
    bool done = names && make_distinct(&atlas->arena, names, atlas->frame_count);
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        inlay_frame *frame = &atlas->frames[i].frame;
        if (names[i] != frame->name) {
            log_warning(log, ((Place){frame->file, names[i]}),
                        "two frames are named \"%s\"; the later one becomes \"%s\"", frame->name, names[i]);
        }
        frame->name = names[i];
        done = set_name(&atlas->arena, names[i], &atlas->frames[i].name);
    }
    if (done) {
        qsort(atlas->frames, atlas->frame_count, sizeof(ImportedFrame), compare_names);
    }
    return done;
}

static bool find_frames(ImportedAnimation *animation, const TextMap *by_name, inlay_log *log) {
    for (size_t i = 0; animation->frame_names && i < animation->animation.frame_count; i++) {
        if ((animation->frames[i] = text_map_find(by_name, animation->frame_names[i])) == TEXT_MAP_MISSING) {
            log_warning(log, IN_FILE(animation->data_path),
                        "the animation \"%s\" is left out, since its frame \"%s\" is missing. If that is on "
                        "another page, name that page's data file too",
                        animation->animation.name, animation->frame_names[i]);
            return false;
        }
    }
    return animation->animation.frame_count > 0;
}

// A time that is missing, or that no project could hold, leaves the whole animation untimed.
static void settle_timing(inlay_animation *animation) {
    bool is_timed = animation->durations != NULL;
    for (size_t i = 0; is_timed && i < animation->frame_count; i++) {
        is_timed = animation->durations[i] >= 0.001 && animation->durations[i] <= LIMIT_COORDINATE;
    }
    animation->durations = is_timed ? animation->durations : NULL;
    animation->fps = animation->fps >= 0.001 && animation->fps <= 1000 ? animation->fps : 0;
    animation->repeat = animation->repeat > 0 && animation_has_count(animation)
                            ? min_int(animation->repeat, LIMIT_REPEAT)
                            : 0;
}

// Each page's file may list the same animation.
static bool is_listed(const inlay_atlas *atlas, TextMap *listed, size_t index) {
    const inlay_animation *own = &atlas->animations[index].animation;
    size_t first = text_map_add(listed, own->name, index);
    const inlay_animation *other = &atlas->animations[first].animation;
    return first != index && other->frame_count == own->frame_count &&
           memcmp(other->frames, own->frames, own->frame_count * sizeof(size_t)) == 0;
}

static bool settle_animations(inlay_atlas *atlas, const TextMap *by_name, const size_t *places,
                              inlay_log *log) {
    TextMap listed = {0};
    const char **names = ARENA_ARRAY(&atlas->arena, const char *, atlas->animation_count);
    bool done = names && text_map_reserve(&listed, atlas->animation_count);
    size_t kept = 0;
    for (size_t i = 0; i < atlas->animation_count && done; i++) {
        ImportedAnimation *animation = &atlas->animations[kept];
        *animation = atlas->animations[i];
        if (find_frames(animation, by_name, log)) {
            for (size_t step = 0; step < animation->animation.frame_count; step++) {
                animation->frames[step] = places[animation->frames[step]];
            }
            animation->animation.frames = animation->frames;
            settle_timing(&animation->animation);
            names[kept] = animation->animation.name;
            kept += !is_listed(atlas, &listed, kept);
        }
    }
    text_map_free(&listed);
    atlas->animation_count = kept;
    done = done && make_distinct(&atlas->arena, names, kept);
    for (size_t i = 0; i < kept && done; i++) {
        size_t length = strlen(names[i]);
        atlas->animations[i].animation.name = names[i];
        atlas->animations[i].name =
            (Name){names[i], length, text_natural_key(&atlas->arena, names[i], length)};
        done = atlas->animations[i].name.key != NULL;
    }
    if (done && kept > 1) {
        qsort(atlas->animations, kept, sizeof(ImportedAnimation), compare_names);
    }
    return done;
}

static bool list_frames_by_page(inlay_atlas *atlas) {
    size_t *indices = ARENA_ARRAY(&atlas->arena, size_t, atlas->frame_count);
    if (!indices) {
        return false;
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        atlas->pages[atlas->frames[i].frame.page].frames.count++;
    }
    for (size_t i = 0; i < atlas->page_count; i++) {
        size_t count = atlas->pages[i].frames.count;
        atlas->pages[i].frames = (IndexList){indices};
        indices += count;
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        IndexList *list = &atlas->pages[atlas->frames[i].frame.page].frames;
        list->items[list->count++] = i;
    }
    return true;
}

// Within one file a repeat is that tool's slip; between files, two atlases have been named together.
static inlay_status check_names(const inlay_atlas *atlas, TextMap *by_name, inlay_log *log) {
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const inlay_frame *frame = &atlas->frames[i].frame;
        const inlay_frame *first = &atlas->frames[text_map_add(by_name, frame->name, i)].frame;
        if (first->file != frame->file) {
            return log_error(
                log, INLAY_BAD_INPUT, ((Place){frame->file, frame->name}),
                "it has a sprite named \"%s\", and so has %s. Take the two atlases one at a time",
                frame->name, first->file);
        }
    }
    return INLAY_OK;
}

inlay_status imported_settle(inlay_atlas *atlas, inlay_log *log) {
    size_t count = atlas->frame_count;
    if (count == 0) {
        return log_error(log, INLAY_BAD_INPUT, IN_FILE(atlas->file_count ? atlas->files[0] : NULL),
                         "it lists no frames; export the atlas again");
    }
    TextMap by_name = {0};
    size_t *same_as = ARENA_ARRAY(&atlas->arena, size_t, count);
    size_t *places = ARENA_ARRAY(&atlas->arena, size_t, count); // by number
    bool done = same_as && places && text_map_reserve(&by_name, count);
    inlay_status status = done ? check_names(atlas, &by_name, log) : log_no_memory(log);
    if (status != INLAY_OK) {
        text_map_free(&by_name);
        return status;
    }
    drop_repeats(atlas, &by_name, same_as);
    done = sort_frames(atlas, log) && list_frames_by_page(atlas);
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        atlas->frames[i].frame.logic = &atlas->frames[i].logic;
        places[atlas->frames[i].number] = i;
        done = sift_logic(&atlas->frames[i], &atlas->arena, log);
    }
    for (size_t i = 0; i < count && done; i++) {
        places[i] = places[same_as[i]];
    }
    done = done && settle_animations(atlas, &by_name, places, log);
    text_map_free(&by_name);
    return done ? INLAY_OK : log_no_memory(log);
}
