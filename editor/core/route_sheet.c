// The routes of the sheet cutter: a picture's pixels, and the cells that a way of cutting it would give.
#include "base/json_write.h"
#include "base/log_write.h"
#include "editor/core/edits.h"
#include "editor/core/routes.h"

/** A larger picture is sent with only some of its pixels, so that a browser can hold it. */
enum { MOST_PIXELS_SENT = 1 << 25 };

static inlay_size size_at_step(inlay_size size, int step) {
    return (inlay_size){(size.w + step - 1) / step, (size.h + step - 1) / step};
}

static int step_for(inlay_size size) {
    int step = 1;
    while ((int64_t)size_at_step(size, step).w * size_at_step(size, step).h > MOST_PIXELS_SENT) {
        step++;
    }
    return step;
}

static inlay_status read_sheet(const inlay_options *options, const char *file, inlay_sheet **sheet,
                               inlay_log *log) {
    inlay_status status = inlay_sheet_open(options, file, sheet, log);
    return status ? status : inlay_sheet_read(*sheet, log);
}

inlay_status route_sheet_pixels(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)request;
    const char *file = http_query(exchange, "file");
    inlay_sheet *sheet = NULL;
    inlay_status status =
        file ? workspace_require_project(workspace, exchange->log) : log_no_memory(exchange->log);
    status = status ? status : read_sheet(workspace->reading.options, file, &sheet, exchange->log);
    if (status == INLAY_OK) {
        int step = step_for(inlay_sheet_describe(sheet)->size);
        inlay_size size = size_at_step(inlay_sheet_describe(sheet)->size, step);
        size_t bytes = (size_t)size.w * (size_t)size.h * 4;
        uint8_t *pixels = buffer_reserve(&exchange->answer, bytes);
        if (pixels) {
            inlay_sheet_copy(sheet, step, pixels);
            exchange->answer.size = bytes;
            exchange->type = "application/octet-stream";
        }
        status = pixels ? INLAY_OK : log_no_memory(exchange->log);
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
static inlay_status try_edit(Workspace *workspace, const Json *request, Reading *reading, inlay_log *log) {
    EditSubject subject = workspace_subject(workspace);
    JsonEdit project;
    inlay_status status =
        json_edit_open(&project, project_file_text(&workspace->file), workspace->file.path, log);
    status = status ? status : edits_apply_to_sheet(&subject, &project, request, log);
    inlay_log *faults = status ? NULL : inlay_log_create();
    if (faults) {
        status = workspace_read(workspace, buffer_bytes(&project.file), reading, faults);
        // Their lines and columns are in a text that nobody will see.
        for (size_t i = 0; status && inlay_log_message(faults, i); i++) {
            log_add(log, INLAY_ERROR, status, NOWHERE, "%s", inlay_log_message(faults, i)->text);
        }
    }
    inlay_log_destroy(faults);
    json_edit_free(&project);
    return status || faults ? status : log_no_memory(log);
}

// A cut that does not fit the picture is part of the answer, so that the cutter can open on it.
inlay_status route_sheet(Workspace *workspace, Exchange *exchange, const Json *request) {
    inlay_log *log = exchange->log;
    Reading tried = {0};
    inlay_sheet *sheet = NULL;
    inlay_status status = workspace_require_project(workspace, log);
    status = status || !find_member(request, "set") ? status : try_edit(workspace, request, &tried, log);
    status = status ? status
                    : read_sheet(tried.options ? tried.options : workspace->reading.options,
                                 request_text(request, "file", ""), &sheet, log);
    if (status == INLAY_OK && inlay_sheet_cut(sheet, log) == INLAY_NO_MEMORY) {
        status = INLAY_NO_MEMORY;
    }
    if (status == INLAY_OK) {
        write_sheet(&exchange->answer, sheet, log);
    }
    inlay_sheet_destroy(sheet);
    inlay_project_destroy(tried.project);
    return status;
}
