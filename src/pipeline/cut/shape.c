#include "pipeline/cut/shape.h"

#include "pipeline/cut/dice_sprites.h"
#include "pipeline/cut/polygon_sprites.h"

// By ShapeKind.
static const Shape shapes[] = {
    {"rect"},
    {"dice", offsetof(inlay_format_info, dice), seat_diced, true},
    {"polygon", offsetof(inlay_format_info, polygons), seat_polygons},
};

static bool can_express(const Format *format, const Shape *shape) {
    return format->is_names_only || *((const bool *)&format->info + shape->ability);
}

static inlay_status refuse_format(const Run *run, const Format *format, const Shape *shape) {
    if (format->script) {
        return log_error(
            run->log, INLAY_USAGE, IN_FILE(format->script),
            "this exporter does not take the meshes of --shape %s. Use --shape rect, or have it write "
            "frame.mesh and declare polygons = true or dice = true",
            shape->name);
    }
    Buffer able = {0};
    for (size_t i = 0; format_at(i); i++) {
        if (can_express(format_at(i), shape) && !format_at(i)->is_names_only) {
            buffer_printf(&able, "%s%s", able.size ? ", " : "", format_at(i)->info.name);
        }
    }
    log_add(run->log, INLAY_ERROR, INLAY_USAGE, NOWHERE,
            "%s cannot express the meshes of --shape %s. Use --shape rect, or one of these formats: %s",
            format->info.name, shape->name, buffer_string(&able));
    buffer_free(&able);
    return INLAY_USAGE;
}

inlay_status check_shape(const Run *run) {
    const Shape *shape = &shapes[run->settings->shape];
    if (!shape->seat) {
        return INLAY_OK;
    }
    for (size_t i = 0; i < run->consumers.count; i++) {
        if (!can_express(run->consumers.formats[i], shape)) {
            return refuse_format(run, run->consumers.formats[i], shape);
        }
    }
    if (keeps_layout(run)) {
        return log_error(
            run->log, INLAY_USAGE, NOWHERE,
            "%s records one rectangle for each sprite, so it cannot go with --shape %s; drop one "
            "of them",
            run->settings->keep_layout ? "--keep-layout" : "--repack", shape->name);
    }
    if (!shape->takes_mipmaps && run->settings->texture.mipmaps) {
        return log_error(
            run->log, INLAY_USAGE, NOWHERE,
            "mip levels would spread the art beyond the outlines of --shape %s. Use --shape dice, "
            "or drop --mipmaps",
            shape->name);
    }
    if (run->settings->layout == LAYOUT_GRID) {
        return log_error(
            run->log, INLAY_USAGE, NOWHERE,
            "--layout grid gives each sprite an equal cell, so it cannot go with --shape %s; drop "
            "one of them",
            shape->name);
    }
    return INLAY_OK;
}

inlay_status seat_by_shape(Run *run, const Arrangement *plain, Seating *seating) {
    const Shape *shape = &shapes[run->settings->shape];
    *seating = (Seating){0};
    if (!shape->seat || plain->outcome == LAYOUT_NO_MEMORY || plain->outcome == LAYOUT_CANCELLED) {
        return INLAY_OK;
    }
    inlay_status status = shape->seat(run, plain, seating);
    if (status != INLAY_OK) {
        return status == INLAY_NO_MEMORY ? log_no_memory(run->log) : status;
    }
    if (!seating->draws_less && !beats_plain(run, (RectLayout){seating->pages, seating->page_count}, plain)) {
        *seating = (Seating){0};
        if (plain->outcome == LAYOUT_DONE) {
            log_note(run->log, NOWHERE, "--shape %s saves no area here, so the sprites are plain rectangles",
                     shape->name);
        }
    }
    return INLAY_OK;
}
