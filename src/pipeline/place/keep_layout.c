#include "pipeline/place/keep_layout.h"

#include "base/limits.h"
#include "base/path.h"
#include "pipeline/place/pins.h"
#include "pipeline/run/run.h"

#include <errno.h>
#include <stdlib.h>

// A fresh pack is worth a word if it needs less than this share of the area.
static const double WORTHWHILE_SHARE = 0.85;

static const char *lock_path(Run *run) {
    const char *name = arena_printf(&run->arena, "%s" LOCK_EXTENSION, run->output.name);
    return name ? path_join(&run->arena, run->output.folder, name) : NULL;
}

inlay_status load_lock(Run *run, Lock *lock) {
    *lock = (Lock){0};
    if (!keeps_layout(run)) {
        return INLAY_OK;
    }
    bool is_needed = !run->settings->repack;
    const char *path = lock_path(run);
    Scratch scratch = {0};
    Bytes file;
    int error = path ? file_read(AMBIENT_FILES, path, LIMIT_LOCK_BYTES, &scratch, &file, NULL) : ENOMEM;
    inlay_status status =
        error ? INLAY_OK : lock_read(file, path, &run->arena, lock, is_needed ? run->log : NULL);
    scratch_free(&scratch);
    if (!is_needed) {
        lock->count = status ? 0 : lock->count;
        return error == ENOMEM || status == INLAY_NO_MEMORY ? log_no_memory(run->log) : INLAY_OK;
    }
    if (error == 0 || error == ENOENT || error == ENOTDIR) {
        return status;
    }
    return error == ENOMEM
               ? log_no_memory(run->log)
               : log_error(run->log, INLAY_BAD_INPUT, IN_FILE(path),
                           "cannot be read: %s. Fix that, or start afresh with --repack",
                           error == EFBIG ? "it is over the limit of 256 MiB" : file_error_text(error));
}

// False if no sprite is pinned.
static bool lay_out(Run *run, Lock lock, Pin *pins, Arrangement *arrangement) {
    Pieces *pieces = &arrangement->pieces;
    arrangement->outcome = LAYOUT_NO_MEMORY;
    if (!pins_settle(run, &arrangement->rules, lock, pins) ||
        !pieces_cut(run, &arrangement->rules, MERGE_ALL, pieces)) {
        return true;
    }
    inlay_size cell = grid_cell(run, &arrangement->rules);
    bool is_any_pinned = false;
    for (size_t i = 0; i < run->sprites.count; i++) {
        PackRect *piece = &pieces->items[pieces->piece_of[i]];
        piece->size = cell.w ? cell : piece->size;
        if (pins[i].is_set) {
            piece->at = pins[i].at;
            piece->is_pinned = is_any_pinned = true;
        }
    }
    if (is_any_pinned) {
        arrangement->outcome = layout_around(&arrangement->rules, pieces->items, pieces->count, run->pool,
                                             &run->arena, &arrangement->layout);
    }
    return is_any_pinned;
}

// A group that has outgrown its page moves as a whole. False if it has no place to give up.
static bool release_group(const Run *run, const Arrangement *arrangement, Pin *pins) {
    const Pieces *pieces = &arrangement->pieces;
    int group = pieces->items[arrangement->layout.culprit].group;
    bool had_place = false;
    for (size_t i = 0; i < run->sprites.count; i++) {
        if (run->sprites.items[i].source->traits->group &&
            pieces->items[pieces->piece_of[i]].group == group) {
            had_place |= pins[i].is_set;
            pins[i].is_banned = true;
        }
    }
    return had_place;
}

static void warn_of_moves(Run *run, const Pin *pins) {
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = run->sprites.count; i-- > 0;) {
        if (pins[i].is_untouched && !pins[i].is_set) {
            first = run->sprites.items[i].name.text;
            count++;
        }
    }
    if (count) {
        log_warning(run->log, ((Place){lock_path(run), first}),
                    "%zu untouched sprite%s had to move, starting with \"%s\": the lock's place is taken by "
                    "another, or breaks the options or a group",
                    count, plural(count), first);
    }
}

static void suggest_repack(Run *run, const Arrangement *kept) {
    int padding = kept->rules.padding;
    double worthwhile = WORTHWHILE_SHARE * layout_area(&kept->layout, padding);
    double filled = 0;
    for (size_t i = 0; i < kept->pieces.count; i++) {
        filled += (double)(kept->pieces.items[i].size.w + padding) * (kept->pieces.items[i].size.h + padding);
    }
    PackRect *pieces = filled < worthwhile ? arena_copy(&run->arena, kept->pieces.items,
                                                        kept->pieces.count * sizeof(PackRect))
                                           : NULL;
    LayoutRules rules = kept->rules;
    rules.effort = EFFORT_FAST;
    RectLayout fresh = {0};
    if (pieces &&
        layout_pieces(&rules, pieces, kept->pieces.count, run->pool, &run->arena, &fresh) == LAYOUT_DONE &&
        layout_area(&fresh, padding) < worthwhile) {
        log_note(run->log, IN_FILE(lock_path(run)),
                 "a fresh pack would take about %d%% less area. --repack makes one, and moves the sprites",
                 (int)(100 - 100 * layout_area(&fresh, padding) / layout_area(&kept->layout, padding)));
    }
}

static bool pin_and_lay_out(Run *run, const LayoutRules *rules, Lock lock, bool is_quiet,
                            Arrangement *arrangement) {
    *arrangement = (Arrangement){.rules = *rules, .outcome = LAYOUT_NO_MEMORY, .is_kept = true};
    Pin *pins = lock.count ? ARENA_ARRAY(&run->arena, Pin, run->sprites.count) : NULL;
    if (!pins) {
        return lock.count > 0;
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        pins[i].picture = run->sprites.items[i].picture;
    }
    bool is_kept = lay_out(run, lock, pins, arrangement);
    while (is_kept && arrangement->outcome == LAYOUT_GROUP_TOO_LARGE &&
           release_group(run, arrangement, pins)) {
        is_kept = lay_out(run, lock, pins, arrangement);
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        run->sprites.items[i].picture = pins[i].picture;
    }
    if (!is_quiet && (!is_kept || arrangement->outcome == LAYOUT_DONE)) {
        warn_of_moves(run, pins);
    }
    if (!is_quiet && is_kept && arrangement->outcome == LAYOUT_DONE) {
        suggest_repack(run, arrangement);
    }
    return is_kept;
}

bool arrange_around_lock(Run *run, const LayoutRules *rules, Lock lock, Arrangement *arrangement) {
    return pin_and_lay_out(run, rules, lock, false, arrangement);
}

bool arrange_around_places(Run *run, const LayoutRules *rules, Lock places, Arrangement *arrangement) {
    return pin_and_lay_out(run, rules, places, true, arrangement);
}

void write_lock(const Run *run, Buffer *out) {
    lock_write_head(out);
    for (size_t i = 0; i < run->atlas.frame_count; i++) {
        const inlay_frame *frame = &run->atlas.frames[i];
        lock_write_entry(out,
                         &(LockEntry){frame->name,
                                      {frame->page, frame->x, frame->y, frame->rotation != INLAY_UPRIGHT},
                                      {frame->trim.w, frame->trim.h},
                                      picture_lock_hash(&run->sprites.items[i])});
    }
}
