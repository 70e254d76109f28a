// Laying out around the places that the lock records, and recording them anew.
#include "pipeline/place/place.h"

enum { MOST_OWNERS_TRIED = 16 };

// A fresh pack is worth a word if it needs less than this share of the area.
static const double WORTHWHILE_SHARE = 0.85;

/* The file */

static const char *lock_path(const View *view, Arena *arena) {
    return view_file_path(view, view->output.name, LOCK_EXTENSION, arena);
}

inlay_status load_lock(const View *view, const Files *files, const Work *work, Lock *lock) {
    *lock = (Lock){0};
    if (!view_keeps_layout(view)) {
        return INLAY_OK;
    }
    bool is_needed = !view->settings->repack;
    const char *path = lock_path(view, work->arena);
    Scratch scratch = {work->arena->allocator};
    Bytes file;
    int error = path ? file_read(files, path, LIMIT_LOCK_BYTES, &scratch, &file, NULL) : ENOMEM;
    inlay_status status =
        error ? INLAY_OK : lock_read(file, path, work->arena, lock, is_needed ? work->log : NULL);
    scratch_free(&scratch);
    if (error == ENOMEM || (!is_needed && status == INLAY_NO_MEMORY)) {
        return log_no_memory(work->log);
    }
    if (is_needed && error && error != ENOENT && error != ENOTDIR) {
        return log_error(work->log, INLAY_BAD_INPUT, IN_FILE(path),
                         "cannot be read: %s. Fix that, or start afresh with --repack",
                         error == EFBIG ? "it is over the limit of 256 MiB" : file_error_text(error));
    }
    lock->count = status ? 0 : lock->count;
    return is_needed ? status : INLAY_OK;
}

static inlay_placement within_margin(inlay_placement at, const Piece *piece) {
    return (inlay_placement){at.page, at.x + piece->margin, at.y + piece->margin, at.rotated};
}

LockEntry lock_entry_for(const Placer *placer, const Arrangement *arrangement, size_t sprite) {
    const Piece *piece =
        arrangement->diced ? arrangement->diced[sprite].pieces.items : &placer->pieces->whole[sprite];
    inlay_placement at = placement_of(arrangement, sprite);
    bool has_outline = arrangement->outlines && arrangement->outlines[arrangement->box_of[sprite]];
    return (LockEntry){placer->sprites[sprite].name.text,
                       piece->images ? (inlay_placement){at.page} : within_margin(at, piece),
                       image_size(placer->sprites[sprite].trimmed.image),
                       .form = arrangement->diced ? LOCK_DICE
                               : has_outline      ? LOCK_OUTLINE
                                                  : LOCK_RECT};
}

Bytes write_lock(const Placer *placer, const Arrangement *arrangement) {
    Buffer out = {placer->scratch->allocator};
    Scratch scratch = {placer->scratch->allocator};
    lock_write_head(&out, !arrangement->diced && !arrangement->outlines);
    for (size_t i = 0; i < placer->count; i++) {
        LockEntry entry = lock_entry_for(placer, arrangement, i);
        entry.hash = group_lock_hash(placer->group, i);
        const DicedSprite *diced = arrangement->diced ? &arrangement->diced[i] : NULL;
        if (diced && diced->pieces.items->images) {
            LockDie *dice = scratch_reserve(&scratch, diced->pieces.count * sizeof(LockDie));
            for (; dice && entry.die_count < diced->pieces.count; entry.die_count++) {
                const Piece *piece = &diced->pieces.items[entry.die_count];
                dice[entry.die_count] = (LockDie){
                    piece->rect, within_margin(arrangement->boxes[diced->boxes[entry.die_count]].at, piece)};
            }
            entry.dice = dice;
            out.failed |= !dice;
        }
        lock_write_entry(&out, &entry);
    }
    scratch_free(&scratch);
    return buffer_move_to(&out, placer->work->arena);
}

/* Which whole sprites stay where the lock has them */

typedef enum Change { UNTOUCHED, NO_LARGER, LARGER, UNUSABLE } Change;

typedef struct Pin {
    inlay_placement at;   /**< Of its box. */
    size_t earlier_owner; /**< If it has a box of its own, the twin that got one before it, plus one. */
    bool is_banned;       /**< It must move, whatever the lock says. */
} Pin;

typedef struct Pinner {
    const Placer *placer;
    Lock lock;
    const size_t *matches; /**< By entry, its sprite. */
    bool uses_outlines;
    inlay_size cell;
    /* By sprite. */
    Pin *pins;
    bool *stays;
    size_t *owners; /**< The twin whose box it shares. Equal pictures in two places both stay. */

    /* For one round. */
    Occupancy *occupancy;
    int *group_pages, *family_pages; /**< By first sprite: the page of the first pinned member, plus one. */
    size_t *latest_owner;            /**< By first twin, the last of them to get a box, plus one. */
    bool lacks_memory;
} Pinner;

static Change change_of(const Pinner *pinner, size_t index) {
    const LockEntry *entry = &pinner->lock.entries[index];
    size_t sprite = pinner->matches[index];
    if (sprite == TEXT_MAP_MISSING || entry->die_count) {
        return UNUSABLE;
    }
    bool fits = size_within(image_size(pinner->placer->sprites[sprite].trimmed.image), entry->size);
    return is_untouched(pinner->placer->group, sprite, entry) ? UNTOUCHED : fits ? NO_LARGER : LARGER;
}

// The pages as they were: a sprite that has grown stays only if it fits within them.
static Occupancy *occupancy_for_sprites(const Pinner *pinner, Arena *arena) {
    const Placer *placer = pinner->placer;
    size_t most = most_locked_pages(&placer->rules, pinner->lock.count);
    inlay_size *reaches = ARENA_ARRAY(arena, inlay_size, most);
    for (size_t i = 0; reaches && i < pinner->lock.count; i++) {
        const LockEntry *entry = &pinner->lock.entries[i];
        size_t sprite = pinner->matches[i];
        int extrude = sprite == TEXT_MAP_MISSING ? placer->view->settings->sprite.extrude
                                                 : placer->pieces->whole[sprite].margin;
        inlay_size size = box_size(placer->view, size_turned(entry->size, entry->at.rotated), extrude);
        if ((size_t)entry->at.page < most && !entry->die_count) {
            reaches[entry->at.page] =
                size_covering(reaches[entry->at.page], entry->at.x - extrude, entry->at.y - extrude,
                              size_covering(size, 0, 0, pinner->cell));
        }
    }
    return reaches ? locked_occupancy(&placer->rules, reaches, most, arena) : NULL;
}

static bool claim_place(Pinner *pinner, size_t sprite, inlay_placement at) {
    const Placer *placer = pinner->placer;
    const Outline *outline = placer->pieces->whole[sprite].outline;
    inlay_size size = pinner->cell.w ? pinner->cell : sprite_box_size(placer->view, &placer->sprites[sprite]);
    if (!outline || !pinner->uses_outlines || !placer_nests(placer)) {
        return occupancy_claim(pinner->occupancy, at, size);
    }
    Arena scratch = {placer->scratch->allocator};
    Footprint footprint =
        outline_footprint(outline, placer->group, sprite, padded_size(&placer->rules, size),
                          at.rotated ? placer->view->caps.rotation : INLAY_UPRIGHT, false, &scratch);
    for (size_t i = 0; i < footprint.count; i++) {
        footprint.parts[i] = rect_in_whole_cells(footprint.parts[i], placer->rules.cell);
    }
    pinner->lacks_memory |= !footprint.parts;
    bool is_free = footprint.parts &&
                   occupancy_claim_parts(pinner->occupancy, at, size, footprint.parts, footprint.count);
    arena_free(&scratch);
    return is_free;
}

static void give_own_box(Pinner *pinner, size_t sprite) {
    size_t *latest = &pinner->latest_owner[pinner->placer->twins[sprite]];
    pinner->owners[sprite] = sprite;
    pinner->pins[sprite].earlier_owner = *latest;
    *latest = sprite + 1;
}

static bool have_same_margin(const Pinner *pinner, size_t a, size_t b) {
    return pinner->placer->pieces->whole[a].margin == pinner->placer->pieces->whole[b].margin;
}

static bool share_place(Pinner *pinner, size_t sprite, inlay_placement at) {
    size_t next = pinner->latest_owner[pinner->placer->twins[sprite]];
    for (; next; next = pinner->pins[next - 1].earlier_owner) {
        if (placements_equal(pinner->pins[next - 1].at, at) && have_same_margin(pinner, sprite, next - 1)) {
            pinner->owners[sprite] = next - 1;
            return true;
        }
    }
    return false;
}

static void try_pin(Pinner *pinner, size_t sprite, inlay_placement at) {
    const Placer *placer = pinner->placer;
    int *group_page = &pinner->group_pages[placer->groups[sprite]];
    int *family_page = &pinner->family_pages[placer->families[sprite]];
    at.x -= placer->pieces->whole[sprite].margin;
    at.y -= placer->pieces->whole[sprite].margin;
    if (pinner->stays[sprite] || pinner->pins[sprite].is_banned ||
        (*group_page && *group_page != at.page + 1) ||
        (at.rotated && !sprite_may_rotate(placer->view, &placer->sprites[sprite]))) {
        return;
    }
    if (claim_place(pinner, sprite, at)) {
        give_own_box(pinner, sprite);
    } else if (!share_place(pinner, sprite, at)) {
        return;
    }
    pinner->stays[sprite] = true;
    pinner->pins[sprite].at = at;
    *group_page = at.page + 1;
    *family_page = *family_page ? *family_page : *group_page;
}

// The page that it is drawn to, plus one; 0 if there is none.
static int home_of(const Pinner *pinner, size_t sprite) {
    int page = pinner->group_pages[pinner->placer->groups[sprite]];
    return page ? page : pinner->family_pages[pinner->placer->families[sprite]];
}

// Sharing must not pull a sprite away from its group or animation, nor tie two groups together.
static bool may_share(const Pinner *pinner, size_t sprite, size_t owner) {
    const Placer *placer = pinner->placer;
    inlay_placement at = pinner->pins[owner].at;
    if (!have_same_margin(pinner, sprite, owner) ||
        (pinner->stays[owner] && at.rotated && !sprite_may_rotate(placer->view, &placer->sprites[sprite]))) {
        return false;
    }
    if (placer->sprites[sprite].source->options->group) {
        size_t group = placer->groups[sprite];
        return pinner->stays[owner] ? pinner->group_pages[group] == at.page + 1
                                    : group == placer->groups[owner];
    }
    return !home_of(pinner, sprite) || home_of(pinner, sprite) == home_of(pinner, owner);
}

static void share_or_own(Pinner *pinner, size_t sprite) {
    size_t next = pinner->latest_owner[pinner->placer->twins[sprite]];
    for (int tries = 0; next && tries < MOST_OWNERS_TRIED;
         next = pinner->pins[next - 1].earlier_owner, tries++) {
        if (may_share(pinner, sprite, next - 1)) {
            pinner->owners[sprite] = next - 1;
            return;
        }
    }
    give_own_box(pinner, sprite);
}

// Untouched sprites come first, then repainted ones that still fit. False if memory runs out.
static bool pin_sprites(Pinner *pinner) {
    size_t count = pinner->placer->count;
    Arena arena = {pinner->placer->scratch->allocator};
    bool done = (pinner->occupancy = occupancy_for_sprites(pinner, &arena)) &&
                (pinner->group_pages = ARENA_ARRAY(&arena, int, count)) &&
                (pinner->family_pages = ARENA_ARRAY(&arena, int, count)) &&
                (pinner->latest_owner = ARENA_ARRAY(&arena, size_t, count));
    memset(pinner->stays, false, count);
    for (Change turn = UNTOUCHED; done && turn < UNUSABLE; turn++) {
        for (size_t i = 0; i < pinner->lock.count; i++) {
            if (change_of(pinner, i) == turn) {
                try_pin(pinner, pinner->matches[i], pinner->lock.entries[i].at);
            }
        }
    }
    for (size_t i = 0; done && i < count; i++) {
        if (!pinner->stays[i]) {
            share_or_own(pinner, i);
        }
    }
    arena_free(&arena);
    return done && !pinner->lacks_memory;
}

/* Laying out the other sprites */

static void lay_out_around_pins(const Placer *placer, Arrangement *kept) {
    Pool *pool = placer->work->pool;
    kept->outcome = kept->poses ? nest_around(&kept->rules, kept->boxes, kept->poses, kept->count, pool,
                                              placer->scratch, &kept->layout)
                                : layout_around(&kept->rules, kept->boxes, kept->count, pool, placer->scratch,
                                                &kept->layout);
}

// False if no sprite is pinned.
static bool lay_out(Pinner *pinner, Arrangement *arrangement) {
    const Placer *placer = pinner->placer;
    arrangement->outcome = LAYOUT_NO_MEMORY;
    if (!pin_sprites(pinner) || !make_boxes(placer, pinner->owners, arrangement)) {
        return true;
    }
    bool do_all_fit = true;
    for (size_t i = 0; i < placer->count; i++) {
        PackRect *box = &arrangement->boxes[arrangement->box_of[i]];
        box->size = pinner->cell.w ? pinner->cell : box->size;
        if (pinner->stays[i]) {
            box->at = pinner->pins[i].at;
            box->is_pinned = arrangement->is_kept = true;
        } else {
            do_all_fit = do_all_fit && layout_piece_fits(&placer->rules, box);
        }
    }
    if (!arrangement->is_kept) {
        return false;
    }
    if (pinner->uses_outlines && !do_all_fit) { // nesting does not check for that
        arrangement->outcome = LAYOUT_PIECE_TOO_LARGE;
    } else if (!pinner->uses_outlines || add_outlines(placer, arrangement)) {
        lay_out_around_pins(placer, arrangement);
    }
    return true;
}

// A group that has outgrown its page moves as a whole. False if it has no place to give up.
static bool release_group(Pinner *pinner, const Arrangement *arrangement) {
    const Placer *placer = pinner->placer;
    int group = arrangement->boxes[arrangement->layout.culprit].group;
    bool had_place = false;
    for (size_t i = 0; i < placer->count; i++) {
        if (placer->sprites[i].source->options->group &&
            arrangement->boxes[arrangement->box_of[i]].group == group) {
            had_place |= pinner->stays[i];
            pinner->pins[i].is_banned = true;
        }
    }
    return had_place;
}

static bool start_pinner(Pinner *pinner, const Placer *placer, Lock lock, Arrangement *arrangement) {
    *arrangement = (Arrangement){placer->rules, .outcome = LAYOUT_NO_MEMORY};
    *pinner = (Pinner){placer,
                       lock,
                       match_lock_entries(placer->group, lock, placer->scratch),
                       .cell = grid_cell(placer),
                       ARENA_ARRAY(placer->scratch, Pin, placer->count),
                       ARENA_ARRAY(placer->scratch, bool, placer->count),
                       ARENA_ARRAY(placer->scratch, size_t, placer->count)};
    return pinner->matches && pinner->pins && pinner->stays && pinner->owners;
}

static bool keep_whole_sprites(Pinner *pinner, Arrangement *arrangement) {
    bool is_kept = lay_out(pinner, arrangement);
    while (is_kept && arrangement->outcome == LAYOUT_GROUP_TOO_LARGE && release_group(pinner, arrangement)) {
        is_kept = lay_out(pinner, arrangement);
    }
    return is_kept;
}

// Dice lie edge to edge, and rectangles a padding apart, so they cannot share a page. A lock of rectangles
// keeps them, unless a sprite must be diced to fit.
static bool keep_dice(Pinner *pinner, Arrangement *arrangement) {
    const Placer *placer = pinner->placer;
    if (placer->pieces->dice.locked) {
        return arrange_dice_around_lock(placer, pinner->lock, pinner->stays, arrangement);
    }
    if (!lock_has_form(pinner->lock, LOCK_OUTLINE) && keep_whole_sprites(pinner, arrangement) &&
        (arrangement->outcome != LAYOUT_PIECE_TOO_LARGE || !placer->pieces->dice.is_any_fresh)) {
        return true;
    }
    memset(pinner->stays, false, placer->count);
    return false;
}

/* What the user is told */

static void warn_of_moves(const Pinner *pinner) {
    const Placer *placer = pinner->placer;
    size_t first = SIZE_MAX;
    size_t count = 0;
    for (size_t i = 0; i < pinner->lock.count; i++) {
        size_t sprite = pinner->matches[i];
        if (sprite != TEXT_MAP_MISSING && !pinner->stays[sprite] &&
            is_untouched(placer->group, sprite, &pinner->lock.entries[i])) {
            pinner->stays[sprite] = true; // it may have several lines
            first = min_size(first, sprite);
            count++;
        }
    }
    if (count) {
        const char *name = placer->sprites[first].name.text;
        log_warning(placer->work->log, ((Place){lock_path(placer->view, placer->scratch), name}),
                    "%zu untouched sprite%s had to move, starting with \"%s\": the lock's place is taken by "
                    "another, or breaks the options or a group",
                    count, plural(count), name);
    }
}

// No layout of its pieces can be smaller.
static double filled_area(const Arrangement *kept) {
    double filled = 0;
    for (size_t i = 0; i < kept->count; i++) {
        inlay_size size = kept->diced ? kept->boxes[i].size : padded_size(&kept->rules, kept->boxes[i].size);
        const Span *rows = kept->poses ? kept->poses[i].upright.rows : NULL;
        for (int y = 0; rows && y < size.h; y++) {
            filled += rows[y].end - rows[y].start;
        }
        filled += rows ? 0 : (double)size_area(size);
    }
    return filled;
}

static void suggest_repack(const Placer *placer, const Arrangement *kept) {
    int padding = kept->rules.padding;
    double area = layout_area(&kept->layout, padding);
    bool would_dice = placer->pieces->dice.is_any_fresh && !kept->diced;
    double worthwhile = would_dice ? area : WORTHWHILE_SHARE * area;
    if (!would_dice && filled_area(kept) >= worthwhile) {
        return;
    }
    Arrangement fresh = *kept;
    fresh.rules.effort = EFFORT_FAST;
    fresh = would_dice || kept->diced ? arrange_dice(placer, EFFORT_FAST) : lay_out_again(placer, fresh);
    if (fresh.outcome == LAYOUT_DONE && layout_area(&fresh.layout, padding) < worthwhile) {
        log_note(placer->work->log, IN_FILE(lock_path(placer->view, placer->scratch)),
                 "%sa fresh pack would take about %d%% less area. --repack makes one, and moves the sprites",
                 would_dice ? "it keeps the sprites as rectangles; with dice, " : "",
                 (int)(100 - 100 * layout_area(&fresh.layout, padding) / area));
    }
}

bool arrange_around_lock(const Placer *placer, Lock lock, Arrangement *arrangement) {
    const Settings *settings = placer->view->settings;
    Pinner pinner;
    if (!lock.count || !start_pinner(&pinner, placer, lock, arrangement)) {
        return lock.count > 0;
    }
    pinner.uses_outlines = settings->shape == SHAPE_POLYGON;
    bool is_kept = settings->shape == SHAPE_DICE ? keep_dice(&pinner, arrangement)
                                                 : keep_whole_sprites(&pinner, arrangement);
    if (!settings->repack && (!is_kept || arrangement->outcome == LAYOUT_DONE)) {
        warn_of_moves(&pinner);
        if (is_kept) {
            suggest_repack(placer, arrangement);
        }
    }
    return is_kept;
}

bool arrange_around_places(const Placer *placer, Lock places, Arrangement *arrangement) {
    Pinner pinner;
    return places.count &&
           (!start_pinner(&pinner, placer, places, arrangement) || keep_whole_sprites(&pinner, arrangement));
}
