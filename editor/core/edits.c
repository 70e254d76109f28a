#include "base/text.h"
#include "editor/core/editing.h"

bool edit_is(const Json *edit, const char *op) {
    const Json *member = find_member(edit, "op");
    return member && member->type == JSON_STRING && text_equal(member->text, op);
}

static inlay_status make_edit(Editing *editing, const Json **cursor) {
    static const struct {
        const char *op;
        EditHandler *handler;
    } kinds[] = {
        {"option", edit_option},
        {"sprites", edit_sprites},
        {"folder", edit_folder},
        {"files", edit_files},
        {"animation", edit_animation},
        {"sheet", edit_sheet},
        {"add", edit_add},
        {"exclude", edit_exclude},
        {"include", edit_include},
        {"add-atlas", edit_add_atlas},
        {"rename-atlas", edit_rename_atlas},
        {"remove-atlas", edit_remove_atlas},
        {"add-animation", edit_add_animation},
        {"rename-animation", edit_rename_animation},
        {"remove-animation", edit_remove_animation},
        {"animation-frames", edit_animation_frames},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (edit_is(*cursor, kinds[i].op)) {
            inlay_status status = kinds[i].handler(editing, cursor);
            return status ? status : editing_apply(editing);
        }
    }
    return log_error(editing->log, INLAY_USAGE, NOWHERE,
                     "an edit's \"op\" must be one that the manual lists, such as option or sprites");
}

inlay_status edits_apply(const EditSubject *subject, JsonEdit *project, const Json *edits, inlay_log *log) {
    Editing editing = {subject, project, .log = log};
    size_t count = inlay_build_summary(subject->build)->frame_count;
    inlay_status status = text_map_reserve(&editing.frames, count) ? INLAY_OK : log_no_memory(log);
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        text_map_add(&editing.frames, inlay_build_frame(subject->build, i)->name, i);
    }
    for (const Json *edit = edits->first; edit && status == INLAY_OK; edit = edit->next) {
        status = make_edit(&editing, &edit);
    }
    if (status != INLAY_OK && project->failed) { // a refusal may rest on what could not be read
        inlay_log_clear(log);
        status = log_no_memory(log);
    }
    text_map_free(&editing.frames);
    arena_free(&editing.arena);
    return status;
}
