// The routes that show the atlas.
#include "base/json_write.h"
#include "base/log_write.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/exporting.h"
#include "editor/core/routes.h"
#include "editor/core/showing.h"
#include "editor/core/state.h"

inlay_status route_state(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)request;
    workspace_refresh(workspace);
    state_write(&exchange->answer, workspace);
    return INLAY_OK;
}

inlay_status route_state_with_notes(Workspace *workspace, Exchange *exchange, const Json *request) {
    Buffer *answer = &exchange->answer;
    inlay_status status = route_state(workspace, exchange, request);
    if (inlay_log_message(exchange->log, 0) && answer->size > 0) {
        answer->size--; // the closing brace
        buffer_text(answer, ",\"notes\":");
        log_write_json(answer, exchange->log);
        buffer_char(answer, '}');
    }
    return status;
}

static const Json *atlas_entries(Arena *arena, const Buffer *version, bool *lacks_memory) {
    JsonDocument document;
    inlay_status status = json_read(buffer_bytes(version), "the project", arena, &document, NULL);
    *lacks_memory |= status == INLAY_NO_MEMORY;
    return status ? NULL : find_member(document.root, "atlases");
}

static bool same_text(JsonSpan first, JsonSpan second) {
    return first.end - first.start == second.end - second.start &&
           memcmp(first.start, second.start, (size_t)(first.end - first.start)) == 0;
}

// The atlas in which to see a step through the history. It is the one on show, unless only others change.
static size_t atlas_of_step(const Workspace *workspace, size_t version, Exchange *exchange) {
    const ProjectFile *file = &workspace->file;
    size_t shown = workspace->reading.atlas;
    if (version >= file->count) {
        return shown;
    }
    const Json *now =
        atlas_entries(&exchange->arena, &file->versions[file->current], &exchange->answer.failed);
    const Json *then = atlas_entries(&exchange->arena, &file->versions[version], &exchange->answer.failed);
    if (!now || !then || now->count != then->count) {
        return shown;
    }
    size_t found = shown;
    size_t index = 0;
    for (now = now->first, then = then->first; now; now = now->next, then = then->next, index++) {
        if (!same_text(now->span, then->span)) {
            found = index;
            if (index == shown) {
                break;
            }
        }
    }
    return found;
}

inlay_status route_history(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)request;
    size_t current = workspace->file.current;
    json_int(&exchange->answer, "{\"undo\":", (int64_t)atlas_of_step(workspace, current - 1, exchange));
    json_int(&exchange->answer, ",\"redo\":", (int64_t)atlas_of_step(workspace, current + 1, exchange));
    buffer_char(&exchange->answer, '}');
    return INLAY_OK;
}

// Gives the variant that has it, or NULL.
static const inlay_build *find_page(const inlay_build *build, const char *wanted, size_t *index) {
    for (; build; build = inlay_build_variant(build, 1)) {
        for (*index = 0; inlay_build_page(build, *index); ++*index) {
            char id[PAGE_ID_SIZE];
            state_page_id(build, *index, id);
            if (text_equal(id, wanted)) {
                return build;
            }
        }
    }
    return NULL;
}

static void undo_premultiplying(uint8_t *pixels, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        int alpha = pixels[i | 3];
        pixels[i] = i % 4 == 3 || alpha == 0 ? pixels[i]
                                             : (uint8_t)min_int((pixels[i] * 255 + alpha / 2) / alpha, 255);
    }
}

// If the texture cannot be made, the exact page is shown, and the figures say why.
static bool make_textures(Workspace *workspace) {
    const inlay_options *options = workspace->reading.options;
    if (!workspace->build_is_shown || workspace->is_stale ||
        text_equal(inlay_options_get(options, "texture", 0), "png")) {
        return false;
    }
    workspace->build_is_shown = inlay_build_output(workspace->build, 0) ||
                                build_for_showing(workspace, buffer_bytes(&workspace->packed_text), options,
                                                  inlay_build_run, NULL) == INLAY_OK;
    return workspace->build_is_shown;
}

static void arrange_as_chosen(Workspace *workspace, ExportChoice choice) {
    Reading reading;
    if (export_read(workspace, choice, &reading, NULL) == INLAY_OK) {
        workspace->build_is_shown = false;
        inlay_build_arrange(workspace->build, reading.options, NULL);
    }
    inlay_project_destroy(reading.project);
}

inlay_status route_pixels(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)request;
    ExportChoice choice;
    bool has_textures = false;
    if (workspace->folder && export_choice_of_query(exchange, &choice)) {
        arrange_as_chosen(workspace, choice);
    } else {
        workspace_restore_build(workspace);
        has_textures = make_textures(workspace);
        workspace_restore_build(workspace);
    }
    size_t index = 0;
    const inlay_build *build = find_page(workspace->build, path_name(exchange->path), &index);
    if (!build) {
        return log_error(exchange->log, INLAY_NOT_FOUND, NOWHERE, "the atlas no longer has this page");
    }
    inlay_size size = inlay_build_page(build, index)->size;
    size_t bytes = (size_t)size.w * (size_t)size.h * 4;
    uint8_t *pixels = buffer_reserve(&exchange->answer, bytes);
    if (!pixels) {
        return log_no_memory(exchange->log);
    }
    if (!has_textures || inlay_build_copy_texture(build, index, pixels, NULL) != INLAY_OK) {
        inlay_build_copy_page(build, index, pixels);
    } else if (!inlay_build_companion(build) &&
               text_equal(inlay_options_get(workspace->reading.options, "premultiply", 0), "true")) {
        undo_premultiplying(pixels, bytes);
    }
    exchange->answer.size = bytes;
    exchange->type = "application/octet-stream";
    return INLAY_OK;
}
