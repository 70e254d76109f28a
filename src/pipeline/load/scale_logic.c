// Logic data is settled once, at scale 1, so that a game plays the same with every variant.
#include "model/settings.h"
#include "pipeline/load/logic.h"

typedef struct LogicScaling {
    int scale;
    double factor;
    Arena *arena;
    bool failed;
} LogicScaling;

// NULL if there is nothing to copy.
static void *copy(LogicScaling *scaling, const void *items, size_t size) {
    void *made = items && size ? arena_copy(scaling->arena, items, size) : NULL;
    scaling->failed |= items && size && !made;
    return made;
}

static const inlay_vector *scale_vectors(LogicScaling *scaling, const inlay_vector *vectors, size_t count) {
    inlay_vector *made = copy(scaling, vectors, count * sizeof *made);
    for (size_t i = 0; made && i < count; i++) {
        made[i] = (inlay_vector){made[i].x * scaling->factor, made[i].y * scaling->factor};
    }
    return made;
}

static const inlay_polygon *scale_polygons(LogicScaling *scaling, const inlay_polygon *polygons,
                                           size_t count) {
    inlay_polygon *made = copy(scaling, polygons, count * sizeof *made);
    for (size_t i = 0; made && i < count; i++) {
        made[i].vertices = scale_vectors(scaling, made[i].vertices, made[i].vertex_count);
    }
    return made;
}

// Each cut goes to the nearest pixel. While there is room, neither a border nor the middle vanishes.
static void scale_borders(int scale, int side, int new_side, int *before, int *after) {
    int room = new_side - (*before + *after < side);
    int near = max_int(length_at_scale(*before, scale), *before > 0);
    int far = *after ? max_int(new_side - length_at_scale(side - *after, scale), 1) : 0;
    int excess = max_int(near + far - room, 0);
    *before = min_int(max_int(near - excess / 2, 0), room);
    *after = min_int(far, room - *before);
}

static const inlay_insets *scale_insets(LogicScaling *scaling, const inlay_insets *insets, inlay_size size) {
    inlay_insets *made = copy(scaling, insets, sizeof *made);
    inlay_size new_size = size_at_scale(size, scaling->scale);
    if (made) {
        scale_borders(scaling->scale, size.w, new_size.w, &made->left, &made->right);
        scale_borders(scaling->scale, size.h, new_size.h, &made->top, &made->bottom);
    }
    return made;
}

const inlay_logic *logic_at_scale(const inlay_logic *logic, inlay_size size, int scale, Arena *arena) {
    if (scale == SCALE_ONE ||
        !(logic->pivot || logic->slice || logic->point_count || logic->box_count || logic->outline_count)) {
        return logic;
    }
    double factor = scale_factor(scale);
    LogicScaling scaling = {scale, factor, arena};
    inlay_point *points = copy(&scaling, logic->points, logic->point_count * sizeof *points);
    inlay_box *boxes = copy(&scaling, logic->boxes, logic->box_count * sizeof *boxes);
    for (size_t i = 0; points && i < logic->point_count; i++) {
        points[i] = (inlay_point){points[i].name, points[i].x * factor, points[i].y * factor};
    }
    for (size_t i = 0; boxes && i < logic->box_count; i++) {
        inlay_box box = boxes[i];
        boxes[i] = (inlay_box){box.name, box.x * factor, box.y * factor, box.w * factor, box.h * factor};
    }
    inlay_logic made = *logic;
    made.points = points;
    made.boxes = boxes;
    made.pivot = scale_vectors(&scaling, logic->pivot, 1);
    made.slice = scale_insets(&scaling, logic->slice, size);
    made.content = scale_insets(&scaling, logic->content, size);
    made.outlines = scale_polygons(&scaling, logic->outlines, logic->outline_count);
    made.convex_parts = scale_polygons(&scaling, logic->convex_parts, logic->convex_part_count);
    return scaling.failed ? NULL : arena_copy(arena, &made, sizeof made);
}
