// The route that moves sprites to another atlas. The result is packed there, and saved only if all arrive.
// If that atlas's rules or options change their logic data or timing, further edits restore those.
#include "base/text.h"
#include "editor/core/move.h"
#include "editor/core/routes.h"

#include <stdlib.h>

static const inlay_frame *moving_sprite(const Move *move, const char *name) {
    size_t index = text_map_find(&move->from.frames, name);
    return index != TEXT_MAP_MISSING && move->moves[index] ? move_frame(move, index) : NULL;
}

// A point is a box with no size. False past the last.
static bool mark_at(const inlay_logic *logic, bool is_box, size_t index, inlay_box *mark) {
    if (index >= (is_box ? logic->box_count : logic->point_count)) {
        return false;
    }
    const inlay_point *point = is_box ? NULL : &logic->points[index];
    *mark = point ? (inlay_box){point->name, point->x, point->y} : logic->boxes[index];
    return true;
}

static void write_marks(Buffer *out, const inlay_logic *logic, const inlay_logic *other, bool is_box) {
    inlay_box mark;
    size_t count = 0;
    buffer_char(out, '{');
    for (; mark_at(logic, is_box, count, &mark); count++) {
        const double numbers[] = {mark.x, mark.y, mark.w, mark.h};
        json_text(out, count ? "," : "", mark.name);
        for (size_t i = 0; i < (is_box ? 4U : 2U); i++) {
            json_number(out, i ? "," : ":[", numbers[i]);
        }
        buffer_char(out, ']');
    }
    inlay_box extra;
    for (size_t i = 0; mark_at(other, is_box, i, &extra); i++) {
        bool is_own = false;
        for (size_t j = 0; mark_at(logic, is_box, j, &mark); j++) {
            is_own |= text_equal(mark.name, extra.name);
        }
        if (!is_own) {
            json_text(out, count++ ? "," : "", extra.name);
            buffer_text(out, ":null");
        }
    }
    buffer_char(out, '}');
}

typedef enum LogicKey { PIVOT, SLICE, POINTS, BOXES, LOGIC_KEY_COUNT } LogicKey;

// A value of `logic` as a rule has it. `other` gives the names of points and boxes that must be removed.
static void write_logic(Buffer *out, LogicKey key, const inlay_logic *logic, const inlay_logic *other) {
    const inlay_insets *slice = logic->slice;
    if (key == POINTS || key == BOXES) {
        write_marks(out, logic, other, key == BOXES);
    } else if (key == SLICE && slice) {
        buffer_printf(out, "[%d,%d,%d,%d]", slice->left, slice->top, slice->right, slice->bottom);
    } else if (key == PIVOT && logic->pivot) {
        json_number(out, "\"", logic->pivot->x);
        json_number(out, "px,", logic->pivot->y);
        buffer_text(out, "px\"");
    } else {
        buffer_text(out, "null");
    }
}

static void write_sprite_edits(Buffer *out, const Move *move, const inlay_build *arrived) {
    static const char *const keys[LOGIC_KEY_COUNT] = {"pivot", "slice", "points", "boxes"};
    const inlay_frame *after = NULL;
    for (size_t i = 0; (after = inlay_build_frame(arrived, i)); i++) {
        const inlay_frame *before = moving_sprite(move, after->name);
        for (LogicKey key = PIVOT; before && key < LOGIC_KEY_COUNT; key++) {
            Buffer wanted = {0};
            Buffer found = {0};
            write_logic(&wanted, key, before->logic, after->logic);
            write_logic(&found, key, after->logic, after->logic);
            if (!text_equal(buffer_string(&wanted), buffer_string(&found))) {
                json_text(out, ",{\"op\":\"sprites\",\"names\":[", after->name);
                buffer_printf(out, "],\"set\":{\"%s\":%s}}", keys[key], buffer_string(&wanted));
            }
            out->failed |= wanted.failed || found.failed;
            buffer_free(&wanted);
            buffer_free(&found);
        }
    }
}

static bool has_only_moving_sprites(const Move *move, const inlay_build *build,
                                    const inlay_animation *animation) {
    size_t i = 0;
    while (i < animation->frame_count && moving_sprite(move, animation_frame_name(build, animation, i))) {
        i++;
    }
    return i == animation->frame_count;
}

static void restore_frames(Buffer *out, const Move *move, const inlay_animation *before,
                           const inlay_build *arrived) {
    const inlay_build *build = move->from.edited->build;
    const inlay_animation *after = animation_named(arrived, before->name);
    bool is_same = after && after->frame_count == before->frame_count;
    for (size_t i = 0; is_same && i < before->frame_count; i++) {
        is_same = text_equal(animation_frame_name(build, before, i), animation_frame_name(arrived, after, i));
    }
    // With other sprites, it has joined one that was there.
    if (is_same || (after && !has_only_moving_sprites(move, arrived, after))) {
        return;
    }
    buffer_printf(out, ",{\"op\":\"%s\"", after ? "animation-frames" : "add-animation");
    json_text(out, ",\"name\":", before->name);
    for (size_t i = 0; i < before->frame_count; i++) {
        json_text(out, i ? "," : ",\"frames\":[", animation_frame_name(build, before, i));
    }
    buffer_text(out, "]}");
}

static void write_frame_edits(Buffer *out, const Move *move, const inlay_build *arrived) {
    const inlay_animation *animation = NULL;
    for (size_t i = 0; (animation = inlay_build_animation(move->from.edited->build, i)); i++) {
        if (move_takes_animation(move, animation)) {
            restore_frames(out, move, animation, arrived);
        }
    }
    for (size_t i = 0; (animation = inlay_build_animation(arrived, i)); i++) {
        if (has_only_moving_sprites(move, arrived, animation) &&
            !animation_named(move->from.edited->build, animation->name)) {
            json_text(out, ",{\"op\":\"remove-animation\",\"name\":", animation->name);
            buffer_char(out, '}');
        }
    }
}

// What a frame had in the animation of the same name; 0 if it had no timing, or did not move. Each occurrence
// of a repeated frame has its own.
static double duration_before(const Move *move, const inlay_animation *before, const inlay_build *arrived,
                              const inlay_animation *after, size_t position) {
    const char *name = animation_frame_name(arrived, after, position);
    size_t occurrence = 0;
    for (size_t i = 0; i < position; i++) {
        occurrence += after->frames[i] == after->frames[position];
    }
    for (size_t i = 0; before->durations && moving_sprite(move, name) && i < before->frame_count; i++) {
        if (text_equal(animation_frame_name(move->from.edited->build, before, i), name) &&
            occurrence-- == 0) {
            return before->durations[i];
        }
    }
    return 0;
}

static void start_animation_edit(Buffer *out, const inlay_animation *animation, const char *key) {
    json_text(out, ",{\"op\":\"animation\",\"name\":", animation->name);
    buffer_printf(out, ",\"set\":{\"%s\":", key);
}

static void restore_durations(Buffer *out, const Move *move, const inlay_animation *before,
                              const inlay_build *arrived, const inlay_animation *after) {
    size_t start = out->size;
    bool differs = false;
    start_animation_edit(out, after, "durations");
    for (size_t i = 0; i < after->frame_count; i++) {
        double wanted = duration_before(move, before, arrived, after, i);
        differs |= wanted > 0 && (!after->durations || after->durations[i] != wanted);
        json_positive(out, i ? "," : "[", wanted);
    }
    buffer_text(out, "]}}");
    out->size = differs || out->failed ? out->size : start;
}

static void restore_playback(Buffer *out, const inlay_animation *before, const inlay_animation *after) {
    if (before->fps > 0 && before->fps != after->fps) {
        start_animation_edit(out, after, "fps");
        json_number(out, "", before->fps);
        buffer_text(out, "}}");
    }
    if (before->loop != after->loop || before->repeat != after->repeat) {
        start_animation_edit(out, after, before->repeat ? "repeat" : "loop");
        if (before->repeat) {
            buffer_printf(out, "%d}}", before->repeat);
        } else {
            buffer_text(out, before->loop ? "true}}" : "false}}");
        }
    }
    if (before->direction != after->direction) {
        start_animation_edit(out, after, "direction");
        buffer_printf(out, "\"%s\"}}", direction_words[before->direction]);
    }
}

static void write_timing_edits(Buffer *out, const Move *move, const inlay_build *arrived) {
    const inlay_animation *after = NULL;
    for (size_t i = 0; (after = inlay_build_animation(arrived, i)); i++) {
        const inlay_animation *before = animation_named(move->from.edited->build, after->name);
        bool is_new = before && has_only_moving_sprites(move, arrived, after);
        if (is_new) {
            restore_playback(out, before, after);
        }
        if (before && !(is_new && before->fps > 0)) {
            restore_durations(out, move, before, arrived, after);
        }
    }
}

/** The atlas that the sprites move to, packed from the text as it is so far. */
typedef struct Destination {
    ParsedProject parsed;
    EditedAtlas edited;
    inlay_log *messages;
} Destination;

static void destination_free(Destination *destination) {
    inlay_project_destroy(destination->parsed.project);
    inlay_log_destroy(destination->messages);
    *destination = (Destination){0};
}

static inlay_status pack_destination(Workspace *workspace, Bytes text, size_t atlas, Destination *destination,
                                     inlay_log *log) {
    destination_free(destination);
    destination->messages = inlay_log_create();
    inlay_status status = destination->messages
                              ? workspace_parse_atlas(workspace, text, atlas, &destination->parsed, log)
                              : log_no_memory(log);
    status = status ? status : put_full_scale_first(workspace->host, destination->parsed.options, log);
    if (status == INLAY_OK) {
        status =
            inlay_build_arrange(workspace->spare_build, destination->parsed.options, destination->messages);
        log_append(status ? log : NULL, destination->messages);
    }
    destination->edited = workspace_edited_atlas_of(workspace, &destination->parsed, workspace->spare_build,
                                                    destination->messages);
    return status;
}

// The names are copied, since the builds run again.
static inlay_status list_frames(Editing *side) {
    const inlay_frame *frame = NULL;
    for (size_t i = 0; (frame = inlay_build_frame(side->edited->build, i)); i++) {
        const char *name = arena_text(&side->arena, frame->name);
        if (!name || text_map_add(&side->frames, name, i) == TEXT_MAP_MISSING) {
            return log_no_memory(side->log);
        }
    }
    return INLAY_OK;
}

// Also writes the edit that takes them out.
static inlay_status choose_moving_sprites(Move *move, const Json *names, Buffer *exclusion) {
    Editing *from = &move->from;
    TextMap files = {0};
    move->moves = ARENA_ARRAY(&from->arena, bool, from->frames.count + 1);
    inlay_status status = move->moves ? INLAY_OK : log_no_memory(from->log);
    for (const Json *name = names->first; name && status == INLAY_OK; name = name->next) {
        const inlay_frame *frame = move_frame(move, text_map_find(&from->frames, name->text));
        status = !frame                                                     ? fail_no_sprite(from, name->text)
                 : text_map_add(&files, frame->file, 0) == TEXT_MAP_MISSING ? log_no_memory(from->log)
                                                                            : INLAY_OK;
    }
    buffer_text(exclusion, ",{\"op\":\"exclude\",\"names\":[");
    const inlay_frame *frame = NULL;
    for (size_t i = 0; status == INLAY_OK && (frame = move_frame(move, i)); i++) {
        if (!(move->moves[i] = set_has(&files, frame->file))) {
            continue;
        }
        json_text(exclusion, move->files.count ? "," : "", frame->name);
        const char *file = arena_text(&from->arena, frame->file);
        if (set_has(&move->to.frames, frame->name)) {
            status = fail_edit(from, "that atlas has a sprite \"%s\" already. Take it out there first",
                               frame->name);
        } else if (!file || text_map_add(&move->files, file, i) == TEXT_MAP_MISSING) {
            status = log_no_memory(from->log);
        }
    }
    buffer_text(exclusion, "]}");
    text_map_free(&files);
    return status;
}

static inlay_status fail_missing_sprite(const Destination *destination, const inlay_frame *frame,
                                        inlay_log *log) {
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(destination->messages, i)); i++) {
        if (message->status && message->file && text_equal(message->file, frame->file)) {
            return log_error(log, INLAY_BAD_INPUT, IN_FILE(frame->file), "in that atlas, %s", message->text);
        }
    }
    return log_error(log, INLAY_USAGE, NOWHERE,
                     "\"%s\" would be left out of that atlas, or have another name there. Compare the two "
                     "atlases' settings for exclusions and names",
                     frame->name);
}

static inlay_status check_arrival(const Move *move, const Destination *destination, inlay_log *log) {
    TextMap arrived = {0};
    const inlay_frame *frame = NULL;
    inlay_status status = index_frames(destination->edited.build, &arrived) ? INLAY_OK : log_no_memory(log);
    size_t expected = move->to.frames.count;
    for (size_t i = 0; status == INLAY_OK && (frame = move_frame(move, i)); i++) {
        expected += move->moves[i];
        if (move->moves[i] && !set_has(&arrived, frame->name)) {
            status = fail_missing_sprite(destination, frame, log);
        }
    }
    if (status == INLAY_OK && arrived.count != expected) {
        status = log_error(log, INLAY_USAGE, NOWHERE,
                           "that atlas would gain or lose other sprites too, since the two have overlapping "
                           "input folders. Give them the same folder, or separate ones");
    }
    text_map_free(&arrived);
    return status;
}

static inlay_status change_both(Workspace *workspace, Move *move, const Json *names) {
    Editing *from = &move->from;
    Buffer text = {0};
    const Json *exclusion = NULL;
    const Json *inclusion = NULL;
    inlay_status status = list_frames(from);
    status = status ? status : list_frames(&move->to);
    status = status ? status : choose_moving_sprites(move, names, &text);
    status = status ? status : edits_parse(&text, &from->arena, &exclusion, from->log);
    status = status ? status : move_find_excluded(move, &text);
    status = status ? status : edits_parse(&text, &from->arena, &inclusion, from->log);
    buffer_free(&text);
    status =
        status ? status : pin_shared_pivots(workspace, from->edited, from->project, exclusion, from->log);
    status = status ? status : move_files_in(move);
    status = status ? status : edits_apply(from->edited, from->project, inclusion, from->log);
    status = status ? status : edits_apply(from->edited, from->project, exclusion, from->log);
    status = status ? status : move_files_out(move);
    return status ? status : move_rules(move);
}

static inlay_status move_sprites(Workspace *workspace, JsonEdit *project, const Json *request, size_t atlas,
                                 inlay_log *log) {
    // Frames go first, since shared pivots and durations depend on them.
    static void (*const writers[])(Buffer *, const Move *, const inlay_build *) = {
        write_frame_edits, write_sprite_edits, write_timing_edits};
    EditedAtlas edited = workspace_edited_atlas(workspace);
    Destination destination = {0};
    Move move = {{&edited, project, .log = log}, {&destination.edited, project, .log = log}};
    const Json *names = editing_argument(&move.from, request, "names", JSON_ARRAY);
    inlay_status status =
        names ? pack_destination(workspace, buffer_bytes(&project->file), atlas, &destination, log)
              : INLAY_USAGE;
    status = status || names->count ? status : log_error(log, INLAY_USAGE, NOWHERE, "select sprites to move");
    status = status ? status : change_both(workspace, &move, names);
    for (size_t i = 0; i < COUNT_OF(writers) && status == INLAY_OK; i++) {
        Buffer text = {0};
        status = pack_destination(workspace, buffer_bytes(&project->file), atlas, &destination, log);
        status = status ? status : check_arrival(&move, &destination, log);
        if (status == INLAY_OK) {
            writers[i](&text, &move, destination.edited.build);
            status = edits_apply_text(&destination.edited, project, &text, log);
        }
    }
    destination_free(&destination);
    text_map_free(&move.files);
    text_map_free(&move.stems);
    path_list_free(&move.extra_images);
    path_list_free(&move.folders);
    editing_free(&move.from);
    editing_free(&move.to);
    return status;
}

static inlay_status choose_atlas(const Workspace *workspace, JsonEdit *project, const Json *request,
                                 size_t *atlas, inlay_log *log) {
    const ParsedProject *parsed = &workspace->parsed;
    AtlasAddress to = {"", request_text(request, "to", ""),
                       strtoul(request_text(request, "index", "0"), NULL, 10)};
    if (!request_wants(request, "create")) {
        return find_atlas(parsed->project, to, atlas) && *atlas != parsed->atlas
                   ? INLAY_OK
                   : log_error(log, INLAY_USAGE, NOWHERE, "the project has no other atlas \"%s\"", to.name);
    }
    while (inlay_project_atlas_name(parsed->project, *atlas)) {
        ++*atlas;
    }
    Buffer text = {0};
    EditedAtlas edited = workspace_edited_atlas(workspace);
    json_text(&text, ",{\"op\":\"add-atlas\",\"name\":", to.name);
    buffer_char(&text, '}');
    return edits_apply_text(&edited, project, &text, log);
}

// The other atlas's format may not take the names that arrive.
static inlay_status try_export_of(Workspace *workspace, size_t atlas, Bytes text, inlay_log *log) {
    size_t shown = workspace->parsed.atlas;
    workspace->parsed.atlas = atlas;
    inlay_status status = check_exportable(workspace, text, log);
    workspace->parsed.atlas = shown;
    return status;
}

inlay_status route_move(Workspace *workspace, Exchange *exchange) {
    inlay_log *log = exchange->log;
    inlay_status status = workspace_require_project(workspace, log);
    if (status == INLAY_OK && workspace->is_stale) {
        return log_error(log, INLAY_USAGE, NOWHERE, "this atlas cannot be packed. Mend its errors first");
    }
    workspace_restore_build(workspace);
    status = status || workspace->build_is_current ? status : log_no_memory(log);
    JsonEdit project = {0};
    size_t atlas = 0;
    status = status ? status : workspace_edit_text(workspace, &project, log);
    status = status ? status : choose_atlas(workspace, &project, exchange->json, &atlas, log);
    status = status ? status : move_sprites(workspace, &project, exchange->json, atlas, log);
    if (status != INLAY_OK && project.failed) { // a refusal may rest on what could not be read
        inlay_log_clear(log);
        status = log_no_memory(log);
    }
    status = status ? status : try_export_of(workspace, atlas, buffer_bytes(&project.file), log);
    status = status ? status : workspace_change(workspace, buffer_bytes(&project.file), true, log);
    json_edit_free(&project);
    return status ? status : route_state(workspace, exchange);
}
