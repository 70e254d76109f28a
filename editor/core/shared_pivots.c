#include "editor/core/shared_pivots.h"

#include "base/json_write.h"
#include "base/text_map.h"
#include "editor/core/trial.h"

/** A sprite that shares its pivot, before the edits. */
typedef struct Sharer {
    const char *name;
    inlay_vector pivot;
    size_t group;
    bool gets_pivot; /**< From an edit. */
    bool is_taken_out, stays;
} Sharer;

typedef struct Group {
    bool moves, loses_one, keeps_one;
} Group;

typedef struct Pinning {
    Arena arena;
    Sharer *sharers;
    size_t count;
    TextMap by_name;
    Group *groups; /**< By inlay_logic.pivot_group. */
} Pinning;

static bool list_sharers(Pinning *pinning, const inlay_build *build) {
    size_t frame_count = inlay_build_summary(build)->frame_count;
    pinning->sharers = ARENA_ARRAY(&pinning->arena, Sharer, frame_count + 1);
    pinning->groups = ARENA_ARRAY(&pinning->arena, Group, frame_count + 1);
    bool done = pinning->sharers && pinning->groups;
    for (size_t i = 0; done && i < frame_count; i++) {
        const inlay_frame *frame = inlay_build_frame(build, i);
        if (frame->logic->pivot_group) {
            const char *name = arena_text(&pinning->arena, frame->name);
            done = name && text_map_add(&pinning->by_name, name, pinning->count) != TEXT_MAP_MISSING;
            pinning->sharers[pinning->count++] =
                (Sharer){name, *frame->logic->pivot, frame->logic->pivot_group};
        }
    }
    return done;
}

static Sharer *sharer_named(const Pinning *pinning, const char *name) {
    size_t index = name ? text_map_find(&pinning->by_name, name) : TEXT_MAP_MISSING;
    return index == TEXT_MAP_MISSING ? NULL : &pinning->sharers[index];
}

static bool sets_only_marks(const Json *set) {
    static const char *const marks[] = {"points", "boxes", "slice", "content", "outline", "outlines"};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        count += find_member(set, marks[i]) != NULL;
    }
    return count == set->count;
}

// Whether sprites that share nothing yet may start to. A pivot in numbers is never shared.
static bool may_start_sharing(const Json *set) {
    const Json *pivot = find_member(set, "pivot");
    return (pivot && pivot->type == JSON_STRING) || find_member(set, "share-pivot") ||
           find_member(set, "find-animations");
}

// False if it cannot move a pivot that should stay. An option is for every sprite, and new art joins in the
// sharing as it does when it appears on disk.
static bool note_edit(const Pinning *pinning, const Json *edit) {
    bool excludes = edit_is(edit, "exclude");
    if (!excludes && !edit_is(edit, "sprites")) {
        return !edit_is(edit, "option") && !edit_is(edit, "add") && !edit_is(edit, "include");
    }
    const Json *names = find_member(edit, "names");
    const Json *set = find_member(edit, "set");
    bool sets_pivot = set && (find_member(set, "pivot") || find_member(set, "share-pivot"));
    bool may_move = set && may_start_sharing(set);
    if (!excludes && set && sets_only_marks(set)) {
        return false;
    }
    for (const Json *name = names ? names->first : NULL; name; name = name->next) {
        Sharer *sharer = sharer_named(pinning, name->text);
        if (sharer) {
            sharer->gets_pivot |= sets_pivot;
            sharer->is_taken_out |= excludes;
            may_move = true;
        }
    }
    return may_move;
}

static void note_results(const Pinning *pinning, const inlay_build *build) {
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(build, i)); i++) {
        Sharer *sharer = sharer_named(pinning, frame->name);
        const inlay_vector *pivot = frame->logic->pivot;
        if (sharer && !sharer->gets_pivot) {
            sharer->stays = pinning->groups[sharer->group].keeps_one = true;
            pinning->groups[sharer->group].moves |=
                !pivot || pivot->x != sharer->pivot.x || pivot->y != sharer->pivot.y;
        }
    }
    for (size_t i = 0; i < pinning->count; i++) {
        pinning->groups[pinning->sharers[i].group].loses_one |= pinning->sharers[i].is_taken_out;
    }
}

// Edits that fail are left for the real attempt to report.
static inlay_status try_edits(const Pinning *pinning, Workspace *workspace, const EditSubject *subject,
                              const Json *edits) {
    JsonEdit trial;
    inlay_status status =
        json_edit_open(&trial, project_file_text(&workspace->file), workspace->file.path, NULL);
    status = status ? status : edits_apply(subject, &trial, edits, NULL);
    if (status == INLAY_OK) {
        status = trial_build(workspace, buffer_bytes(&trial.file), inlay_build_arrange, NULL);
        note_results(pinning, workspace->build);
        workspace_restore_build(workspace);
        status = workspace->build_is_shown ? status : INLAY_NO_MEMORY;
    }
    json_edit_free(&trial);
    return status == INLAY_NO_MEMORY ? status : INLAY_OK;
}

// One that is taken out is pinned with the rest, so that it is in line with them when it is put back.
static bool needs_pin(const Pinning *pinning, const Sharer *sharer) {
    Group group = pinning->groups[sharer->group];
    return (sharer->stays || sharer->is_taken_out) && (group.moves || (group.loses_one && group.keeps_one));
}

// Neighbours with one pivot share an edit, and so a rule.
static void write_pins(Buffer *out, const Pinning *pinning) {
    const Sharer *last = NULL;
    for (const Sharer *each = pinning->sharers; each < pinning->sharers + pinning->count; each++) {
        if (!needs_pin(pinning, each)) {
            continue;
        }
        bool is_alike = last && last->pivot.x == each->pivot.x && last->pivot.y == each->pivot.y;
        if (!is_alike) {
            buffer_printf(out,
                          "%s{\"op\":\"sprites\",\"set\":{\"pivot\":[\"%.12gpx\",\"%.12gpx\"]},\"names\":[",
                          last ? "]}," : "[", each->pivot.x, each->pivot.y);
        }
        json_text(out, is_alike ? "," : "", each->name);
        last = each;
    }
    buffer_text(out, last ? "]}]" : "[]");
}

inlay_status pin_shared_pivots(Workspace *workspace, const EditSubject *subject, JsonEdit *project,
                               const Json *edits, inlay_log *log) {
    Pinning pinning = {0};
    inlay_status status = list_sharers(&pinning, subject->build) ? INLAY_OK : log_no_memory(log);
    bool may_move = false;
    for (const Json *edit = edits->first; edit && pinning.count > 0 && !status; edit = edit->next) {
        may_move |= note_edit(&pinning, edit);
    }
    if (may_move) {
        Buffer text = {0};
        JsonDocument pins;
        bool was_tried = try_edits(&pinning, workspace, subject, edits) == INLAY_OK;
        write_pins(&text, &pinning);
        status = was_tried && !text.failed
                     ? json_read(buffer_bytes(&text), "the edits", &pinning.arena, &pins, log)
                     : log_no_memory(log);
        status = status ? status : edits_apply(subject, project, pins.root, log);
        buffer_free(&text);
    }
    text_map_free(&pinning.by_name);
    arena_free(&pinning.arena);
    return status;
}
