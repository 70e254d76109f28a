// The routes that only show things: the state, where undo would lead, a page's pixels, and for the sheet
// cutter a picture's pixels and cells.
#include "base/path.h"
#include "base/text.h"
#include "editor/core/routes.h"
#include "editor/core/state.h"

static inlay_status write_state(Workspace *workspace, Buffer *out, const inlay_log *notes) {
    workspace_refresh(workspace);
    json_int(out, "{\"revision\":", workspace->revision);
    buffer_append(out, workspace->description.data, workspace->description.size);
    buffer_append(out, workspace->results.data, workspace->results.size);
    out->failed |= workspace->description.failed || workspace->results.failed;
    if (inlay_log_message(notes, 0)) {
        buffer_text(out, ",\"notes\":");
        log_write_json(out, notes);
    }
    buffer_char(out, '}');
    return INLAY_OK;
}

inlay_status route_state(Workspace *workspace, Exchange *exchange) {
    return write_state(workspace, &exchange->answer, NULL);
}

inlay_status route_state_with_notes(Workspace *workspace, Exchange *exchange) {
    return write_state(workspace, &exchange->answer, exchange->log);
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
    size_t shown = workspace->parsed.atlas;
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

inlay_status route_history(Workspace *workspace, Exchange *exchange) {
    size_t current = workspace->file.current;
    json_int(&exchange->answer, "{\"undo\":", (int64_t)atlas_of_step(workspace, current - 1, exchange));
    json_int(&exchange->answer, ",\"redo\":", (int64_t)atlas_of_step(workspace, current + 1, exchange));
    buffer_char(&exchange->answer, '}');
    return INLAY_OK;
}

// Gives the variant that has a page with this id, or NULL.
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
    const inlay_options *options = workspace->parsed.options;
    if (!workspace->build_is_current || workspace->is_stale ||
        text_equal(inlay_options_get(options, "texture", 0), "png")) {
        return false;
    }
    workspace->build_is_current = inlay_build_output(workspace->build, 0) ||
                                  build_preview(workspace, buffer_bytes(&workspace->packed_text), options,
                                                inlay_build_run, NULL) == INLAY_OK;
    return workspace->build_is_current;
}

static void arrange_as_chosen(Workspace *workspace, ExportChoice choice) {
    ParsedProject parsed;
    if (export_parse(workspace, choice, &parsed, NULL) == INLAY_OK) {
        workspace->build_is_current = false;
        inlay_build_arrange(workspace->build, parsed.options, NULL);
    }
    inlay_project_destroy(parsed.project);
}

// Makes the answer that many RGBA pixels, for the caller to fill in. NULL, and a failed answer, without
// memory.
static uint8_t *answer_with_pixels(Exchange *exchange, inlay_size size) {
    size_t bytes = (size_t)size.w * (size_t)size.h * 4;
    uint8_t *pixels = buffer_reserve(&exchange->answer, bytes);
    exchange->answer.size = pixels ? bytes : 0;
    exchange->type = "application/octet-stream";
    return pixels;
}

inlay_status route_pixels(Workspace *workspace, Exchange *exchange) {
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
    const inlay_build *build = find_page(workspace->build, path_name(exchange->request->path), &index);
    if (!build) {
        return log_error(exchange->log, INLAY_NOT_FOUND, NOWHERE, "the atlas no longer has this page");
    }
    uint8_t *pixels = answer_with_pixels(exchange, inlay_build_page(build, index)->size);
    if (!pixels) {
        return log_no_memory(exchange->log);
    }
    if (!has_textures || inlay_build_copy_texture(build, index, pixels, NULL) != INLAY_OK) {
        inlay_build_copy_page(build, index, pixels);
    } else if (!inlay_build_companion(build) &&
               text_equal(inlay_options_get(workspace->parsed.options, "premultiply", 0), "true")) {
        undo_premultiplying(pixels, exchange->answer.size);
    }
    return INLAY_OK;
}

/** A larger picture is sent with only some of its pixels, so that a browser can hold it. */
enum { MOST_PIXELS_SENT = 1 << 25 };

static inlay_size size_at_step(inlay_size size, int step) {
    return (inlay_size){divide_up(size.w, step), divide_up(size.h, step)};
}

static int step_for(inlay_size size) {
    int step = 1;
    while ((int64_t)size_at_step(size, step).w * size_at_step(size, step).h > MOST_PIXELS_SENT) {
        step++;
    }
    return step;
}

static inlay_status read_sheet(const Host *host, const inlay_options *options, const char *file,
                               inlay_sheet **sheet, inlay_log *log) {
    inlay_status status = inlay_sheet_open_with(host, options, file, sheet, log);
    return status ? status : inlay_sheet_read(*sheet, log);
}

inlay_status route_sheet_pixels(Workspace *workspace, Exchange *exchange) {
    const char *file = exchange_query(exchange, "file");
    inlay_sheet *sheet = NULL;
    inlay_status status =
        file ? workspace_require_project(workspace, exchange->log) : log_no_memory(exchange->log);
    status =
        status ? status : read_sheet(workspace->host, workspace->parsed.options, file, &sheet, exchange->log);
    if (status == INLAY_OK) {
        int step = step_for(inlay_sheet_describe(sheet)->size);
        uint8_t *pixels = answer_with_pixels(exchange, size_at_step(inlay_sheet_describe(sheet)->size, step));
        if (pixels) {
            inlay_sheet_copy(sheet, step, pixels);
        }
    }
    inlay_sheet_destroy(sheet);
    return status;
}

static void write_size(Buffer *out, const char *key, inlay_size size, bool is_set) {
    if (is_set) {
        buffer_printf(out, ",\"%s\":[%d,%d]", key, size.w, size.h);
    } else {
        buffer_printf(out, ",\"%s\":null", key);
    }
}

static void write_region(Buffer *out, const inlay_region *region, size_t index) {
    inlay_rect area = region->area;
    json_text(out, index ? ",{\"name\":" : "{\"name\":", region->name);
    buffer_printf(out, ",\"area\":[%d,%d,%d,%d]}", area.x, area.y, area.w, area.h);
}

static void write_sheet(Buffer *out, const inlay_sheet *sheet, const inlay_log *messages) {
    const inlay_sheet_info *info = inlay_sheet_describe(sheet);
    json_text(out, "{\"name\":", info->name);
    write_size(out, "size", info->size, true);
    json_int(out, ",\"step\":", step_for(info->size));
    write_size(out, "grid", info->grid, info->grid.w);
    write_size(out, "gridCount", info->grid_count, info->grid_count.w);
    write_size(out, "gridMargin", info->grid_margin, true);
    write_size(out, "gridSpacing", info->grid_spacing, true);
    json_bool(out, ",\"islands\":", info->islands);
    json_int(out, ",\"islandGap\":", info->island_gap);
    json_text(out, ",\"colorKey\":", info->color_key);
    json_bool(out, ",\"findAnimations\":", info->find_animations);
    buffer_text(out, ",\"regions\":[");
    for (size_t i = 0; i < info->region_count; i++) {
        write_region(out, &info->regions[i], i);
    }
    buffer_text(out, "],\"cells\":[");
    for (size_t i = 0; inlay_sheet_cell(sheet, i); i++) {
        write_region(out, inlay_sheet_cell(sheet, i), i);
    }
    buffer_text(out, "],\"messages\":");
    log_write_json(out, messages);
    buffer_char(out, '}');
}

// The project as it would be after the edit.
static inlay_status try_edit(Workspace *workspace, const Json *request, ParsedProject *parsed,
                             inlay_log *log) {
    EditedAtlas edited = workspace_edited_atlas(workspace);
    JsonEdit project;
    inlay_status status = workspace_edit_text(workspace, &project, log);
    status = status ? status : edits_apply_to_sheet(&edited, &project, request, log);
    inlay_log *errors = status ? NULL : inlay_log_create();
    if (errors) {
        status = workspace_parse(workspace, buffer_bytes(&project.file), parsed, errors);
        // Their lines and columns are in a text that nobody will see.
        for (size_t i = 0; status && inlay_log_message(errors, i); i++) {
            log_add(log, INLAY_ERROR, status, NOWHERE, "%s", inlay_log_message(errors, i)->text);
        }
    }
    inlay_log_destroy(errors);
    json_edit_free(&project);
    return status || errors ? status : log_no_memory(log);
}

// A cut that does not fit the picture is part of the answer, so that the cutter can open on it.
inlay_status route_sheet(Workspace *workspace, Exchange *exchange) {
    const Json *request = exchange->json;
    inlay_log *log = exchange->log;
    ParsedProject tried = {0};
    inlay_sheet *sheet = NULL;
    inlay_status status = workspace_require_project(workspace, log);
    status = status || !find_member(request, "set") ? status : try_edit(workspace, request, &tried, log);
    status = status ? status
                    : read_sheet(workspace->host, tried.options ? tried.options : workspace->parsed.options,
                                 request_text(request, "file", ""), &sheet, log);
    status = status || inlay_sheet_cut(sheet, log) != INLAY_NO_MEMORY ? status : INLAY_NO_MEMORY;
    if (status == INLAY_OK) {
        write_sheet(&exchange->answer, sheet, log);
    }
    inlay_sheet_destroy(sheet);
    inlay_project_destroy(tried.project);
    return status;
}
