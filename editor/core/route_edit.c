// The routes that change the project. An edit is first tried on a copy of the text, to see whether it would
// move shared pivots or stop the export.
#include "base/text.h"
#include "editor/core/flags.h"
#include "editor/core/routes.h"

#include <assert.h>

static inlay_status build_once(Workspace *workspace, Bytes text, BuildStep *step, bool cheaply,
                               inlay_log *log) {
    static const char *const cheapest[][2] = {
        {"effort", "fast"}, {"texture", "png"}, {"pixel-format", "auto"}};
    ParsedProject parsed;
    inlay_status status = workspace_parse(workspace, text, &parsed, log);
    for (size_t i = 0; cheaply && i < COUNT_OF(cheapest) && status == INLAY_OK; i++) {
        status = inlay_options_set(parsed.options, cheapest[i][0], cheapest[i][1], log);
    }
    if (status == INLAY_OK) {
        workspace->build_is_current = false;
        status = build_preview(workspace, text, parsed.options, step, log);
    }
    inlay_project_destroy(parsed.project);
    return status;
}

// Builds a text only to learn what would come of it: with the least effort and plain pages, if those will do.
// The workspace's build holds the result until it is restored.
static inlay_status build_dry_run(Workspace *workspace, Bytes text, BuildStep *step, inlay_log *log) {
    inlay_status status = build_once(workspace, text, step, true, NULL);
    // The cheap settings may be the cause of a failure, as with pages that only a better layout fills.
    return status ? build_once(workspace, text, step, false, log) : INLAY_OK;
}

// Whether `set` names a point, or else a box, that no sprite has yet.
static bool names_new_mark(const inlay_build *build, const Json *set, bool is_box) {
    const Json *marks = set ? find_member(set, is_box ? "boxes" : "points") : NULL;
    bool is_new = false;
    for (const Json *mark = marks ? marks->first : NULL; mark && !is_new; mark = mark->next) {
        is_new = mark->key && mark->type != JSON_NULL;
        for (size_t i = 0; is_new && inlay_build_frame(build, i); i++) {
            const inlay_logic *logic = inlay_build_frame(build, i)->logic;
            for (size_t j = 0; j < (is_box ? logic->box_count : logic->point_count); j++) {
                is_new &= !text_equal(is_box ? logic->boxes[j].name : logic->points[j].name, mark->key);
            }
        }
    }
    return is_new;
}

// Whether these edits may give the data files a name or a format that `build` does not have yet.
static bool edits_may_stop_export(const inlay_build *build, const Json *edits) {
    JSON_EACH (edit, edits) {
        const Json *set = find_member(edit, "set");
        if (edit_is(edit, "add-animation") || edit_is(edit, "rename-animation") || edit_is(edit, "include") ||
            edit_is(edit, "files") || (edit_is(edit, "sheet") && set && find_member(set, "regions")) ||
            (edit_is(edit, "option") && text_equal(request_text(edit, "name", ""), "format")) ||
            names_new_mark(build, set, false) || names_new_mark(build, set, true)) {
            return true;
        }
    }
    return false;
}

inlay_status check_exportable(Workspace *workspace, Bytes text, inlay_log *log) {
    inlay_log *errors = inlay_log_create();
    inlay_status status = errors ? build_dry_run(workspace, text, inlay_build_run, errors) : INLAY_NO_MEMORY;
    inlay_status before =
        status ? build_dry_run(workspace, project_file_text(&workspace->file), inlay_build_run, NULL)
               : INLAY_OK;
    if (status == INLAY_NO_MEMORY || before == INLAY_NO_MEMORY) {
        status = log_no_memory(log);
    } else if (status != INLAY_OK && before == INLAY_OK) {
        log_append(log, errors);
    } else {
        status = INLAY_OK;
    }
    inlay_log_destroy(errors);
    return status;
}

/** A sprite that shares its pivot, before the edits. */
typedef struct SharedPivot {
    const char *name;
    inlay_vector pivot;
    size_t group;
    bool gets_pivot; /**< From an edit. */
    bool is_excluded, stays;
} SharedPivot;

typedef struct PivotGroup {
    bool moves, loses_one, keeps_one;
} PivotGroup;

typedef struct PivotTable {
    Arena arena;
    SharedPivot *pivots;
    size_t count;
    TextMap by_name;
    PivotGroup *groups; /**< By inlay_logic.pivot_group. */
} PivotTable;

static bool list_shared_pivots(PivotTable *table, const inlay_build *build) {
    size_t frame_count = inlay_build_summary(build)->frame_count;
    table->pivots = ARENA_ARRAY(&table->arena, SharedPivot, frame_count + 1);
    table->groups = ARENA_ARRAY(&table->arena, PivotGroup, frame_count + 1);
    bool done = table->pivots && table->groups;
    for (size_t i = 0; done && i < frame_count; i++) {
        const inlay_frame *frame = inlay_build_frame(build, i);
        if (frame->logic->pivot_group) {
            const char *name = arena_text(&table->arena, frame->name);
            done = name && text_map_add(&table->by_name, name, table->count) != TEXT_MAP_MISSING;
            table->pivots[table->count++] =
                (SharedPivot){name, *frame->logic->pivot, frame->logic->pivot_group};
        }
    }
    return done;
}

static SharedPivot *shared_pivot_named(const PivotTable *table, const char *name) {
    size_t index = name ? text_map_find(&table->by_name, name) : TEXT_MAP_MISSING;
    return index == TEXT_MAP_MISSING ? NULL : &table->pivots[index];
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
static bool note_edit(const PivotTable *table, const Json *edit) {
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
        SharedPivot *shared = shared_pivot_named(table, name->text);
        if (shared) {
            shared->gets_pivot |= sets_pivot;
            shared->is_excluded |= excludes;
            may_move = true;
        }
    }
    return may_move;
}

static void note_results(const PivotTable *table, const inlay_build *build) {
    assert(table->pivots && table->groups);
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(build, i)); i++) {
        SharedPivot *shared = shared_pivot_named(table, frame->name);
        const inlay_vector *pivot = frame->logic->pivot;
        if (shared && !shared->gets_pivot) {
            shared->stays = table->groups[shared->group].keeps_one = true;
            table->groups[shared->group].moves |=
                !pivot || pivot->x != shared->pivot.x || pivot->y != shared->pivot.y;
        }
    }
    for (size_t i = 0; i < table->count; i++) {
        table->groups[table->pivots[i].group].loses_one |= table->pivots[i].is_excluded;
    }
}

// Edits that fail are left for the real attempt to report. False if memory runs out.
static bool try_edits(const PivotTable *table, Workspace *workspace, const EditedAtlas *edited,
                      const Json *edits) {
    JsonEdit copy;
    inlay_status status = workspace_edit_text(workspace, &copy, NULL);
    status = status ? status : edits_apply(edited, &copy, edits, NULL);
    if (status == INLAY_OK) {
        status = build_dry_run(workspace, buffer_bytes(&copy.file), inlay_build_arrange, NULL);
        note_results(table, workspace->build);
        workspace_restore_build(workspace);
        status = workspace->build_is_current ? status : INLAY_NO_MEMORY;
    }
    json_edit_free(&copy);
    return status != INLAY_NO_MEMORY;
}

// One that is taken out is pinned with the rest, so that it is in line with them when it is put back.
static bool needs_pin(const PivotTable *table, const SharedPivot *shared) {
    PivotGroup group = table->groups[shared->group];
    return (shared->stays || shared->is_excluded) && (group.moves || (group.loses_one && group.keeps_one));
}

// Neighbours with one pivot share an edit, and so a rule.
static void write_pins(Buffer *out, const PivotTable *table) {
    const SharedPivot *last = NULL;
    for (const SharedPivot *each = table->pivots; each < table->pivots + table->count; each++) {
        if (!needs_pin(table, each)) {
            continue;
        }
        bool is_alike = last && last->pivot.x == each->pivot.x && last->pivot.y == each->pivot.y;
        if (!is_alike) {
            buffer_printf(out,
                          "%s{\"op\":\"sprites\",\"set\":{\"pivot\":[\"%.12gpx\",\"%.12gpx\"]},\"names\":[",
                          last ? "]}," : ",", each->pivot.x, each->pivot.y);
        }
        json_text(out, is_alike ? "," : "", each->name);
        last = each;
    }
    buffer_text(out, last ? "]}" : "");
}

inlay_status pin_shared_pivots(Workspace *workspace, const EditedAtlas *edited, JsonEdit *project,
                               const Json *edits, inlay_log *log) {
    PivotTable table = {0};
    inlay_status status = list_shared_pivots(&table, edited->build) ? INLAY_OK : log_no_memory(log);
    bool may_move = false;
    for (const Json *edit = edits->first; edit && table.count > 0 && !status; edit = edit->next) {
        may_move |= note_edit(&table, edit);
    }
    if (may_move) {
        Buffer text = {.failed = !try_edits(&table, workspace, edited, edits)};
        write_pins(&text, &table);
        status = edits_apply_text(edited, project, &text, log);
    }
    text_map_free(&table.by_name);
    arena_free(&table.arena);
    return status;
}

// A flag would hide an edit of its option, so the edit takes its place. NULL if memory runs out.
static inlay_options *unedited_flags(const Host *host, const inlay_options *flags, const Json *edits) {
    inlay_options *rest = flags_copy(host, flags);
    JSON_EACH (edit, edits) {
        const char *name = request_text(edit, "name", "");
        if (edit_is(edit, "option") && inlay_options_is_set(flags, name)) {
            flags_drop(host, &rest, name);
        }
    }
    return rest;
}

static inlay_status check_added_paths(const Host *host, const Json *edits, inlay_log *log) {
    JSON_EACH (edit, edits) {
        const char *path = edit_is(edit, "add") ? request_text(edit, "path", NULL) : NULL;
        if (path && file_kind(host->files, path) == FILE_MISSING) {
            return log_error(log, INLAY_NOT_FOUND, IN_FILE(path), "no such file or folder; check the path");
        }
        bool lacks_memory = false;
        if (path && file_kind(host->files, path) != FILE_FOLDER && !is_image_name(path) &&
            !inlay_atlas_detect_with(host, path, &lacks_memory)) {
            return lacks_memory ? log_no_memory(log)
                                : log_error(log, INLAY_BAD_INPUT, IN_FILE(path),
                                            "it is neither a folder nor an image, nor an atlas");
        }
    }
    return INLAY_OK;
}

// Faults that come in with art are shown beside it. One in a typed slice, timing or page size is a mistake,
// and is refused.
static bool must_fit_the_art(const Json *edits) {
    JSON_EACH (edit, edits) {
        const inlay_option_info *option =
            edit_is(edit, "option") ? option_named(request_text(edit, "name", "")) : NULL;
        if (edit_is(edit, "sprites") || edit_is(edit, "sheet") || edit_is(edit, "folder") ||
            edit_is(edit, "files") || edit_is(edit, "animation") ||
            (option && text_equal(option->section, "Pages"))) {
            return true;
        }
    }
    return false;
}

static inlay_status change_text(Workspace *workspace, const Json *edits, inlay_log *log) {
    EditedAtlas edited = workspace_edited_atlas(workspace);
    JsonEdit project;
    inlay_status status = workspace_edit_text(workspace, &project, log);
    status = status ? status : pin_shared_pivots(workspace, &edited, &project, edits, log);
    status = status ? status : edits_apply(&edited, &project, edits, log);
    if (status == INLAY_OK && edits_may_stop_export(workspace->build, edits)) {
        status = check_exportable(workspace, buffer_bytes(&project.file), log);
    }
    status = status ? status
                    : workspace_change(workspace, buffer_bytes(&project.file), !must_fit_the_art(edits), log);
    json_edit_free(&project);
    return status;
}

// Makes a list of edits and saves them, as one step to undo.
static inlay_status make_edits(Workspace *workspace, const Json *edits, inlay_log *log) {
    if (!edits || edits->type != JSON_ARRAY) {
        return log_error(log, INLAY_USAGE, NOWHERE, "\"edits\" must be a list");
    }
    inlay_status status = workspace_require_project(workspace, log);
    status = status ? status : check_added_paths(workspace->host, edits, log);
    if (status != INLAY_OK) {
        return status;
    }
    workspace_restore_build(workspace);
    inlay_options *before = workspace->flags;
    workspace->flags = before ? unedited_flags(workspace->host, before, edits) : NULL;
    status = before && !workspace->flags ? log_no_memory(log) : change_text(workspace, edits, log);
    inlay_options_destroy(status ? workspace->flags : before);
    workspace->flags = status ? before : workspace->flags;
    return status;
}

inlay_status make_edits_from_text(Workspace *workspace, Buffer *text, Exchange *exchange) {
    const Json *edits = NULL;
    inlay_status status = edits_parse(text, &exchange->arena, &edits, exchange->log);
    return status ? status : make_edits(workspace, edits, exchange->log);
}

inlay_status route_edit(Workspace *workspace, Exchange *exchange) {
    inlay_status status = make_edits(workspace, find_member(exchange->json, "edits"), exchange->log);
    return status ? status : route_state(workspace, exchange);
}

inlay_status route_undo_or_redo(Workspace *workspace, Exchange *exchange) {
    int step = text_equal(exchange->request->path, "undo") ? -1 : 1;
    inlay_status status = workspace_require_project(workspace, exchange->log);
    status = status ? status : project_file_step(&workspace->file, step, exchange->log);
    workspace->needs_refresh = true;
    return status ? status : route_state(workspace, exchange);
}
