#include "import/sift_logic.h"

#include "base/limits.h"
#include "base/text_map.h"
#include "geometry/outlines.h"

#include <math.h>

static bool is_in_range(double x, double y) {
    return fabs(x) <= LIMIT_COORDINATE && fabs(y) <= LIMIT_COORDINATE;
}

static bool sift_points(inlay_logic *logic) {
    TextMap names = {0};
    inlay_point *points = (inlay_point *)logic->points;
    bool done = logic->point_count == 0 || text_map_reserve(&names, logic->point_count);
    for (size_t i = 0; done && i < logic->point_count; i++) {
        if (is_in_range(points[i].x, points[i].y)) {
            points[text_map_add(&names, points[i].name, names.count)] = points[i];
        }
    }
    logic->point_count = names.count;
    text_map_free(&names);
    return done;
}

static bool sift_boxes(inlay_logic *logic) {
    TextMap names = {0};
    inlay_box *boxes = (inlay_box *)logic->boxes;
    bool done = logic->box_count == 0 || text_map_reserve(&names, logic->box_count);
    for (size_t i = 0; done && i < logic->box_count; i++) {
        if (is_in_range(boxes[i].x, boxes[i].y) && boxes[i].w >= 0 && boxes[i].h >= 0) {
            boxes[text_map_add(&names, boxes[i].name, names.count)] = boxes[i];
        }
    }
    logic->box_count = names.count;
    text_map_free(&names);
    return done;
}

static bool sift_data(inlay_logic *logic) {
    Arena arena = {0};
    JsonDocument document;
    Bytes text = {(const uint8_t *)logic->data, strlen(logic->data)};
    inlay_status status = json_read(text, "", &arena, &document, NULL);
    logic->data = status == INLAY_OK ? logic->data : NULL;
    arena_free(&arena);
    return status != INLAY_NO_MEMORY;
}

static bool sift_outlines(inlay_logic *logic, Arena *arena) {
    Outlines made;
    OutlineFault fault = outlines_from_polygons(logic->outlines, logic->outline_count, arena, &made);
    made = fault ? (Outlines){0} : made;
    logic->outlines = made.outlines;
    logic->outline_count = made.outline_count;
    logic->convex_parts = made.convex_parts;
    logic->convex_part_count = made.convex_part_count;
    return fault != OUTLINE_NO_MEMORY;
}

bool sift_logic(ImportedFrame *frame, Arena *arena, inlay_log *log) {
    inlay_logic *logic = &frame->logic;
    inlay_logic before = *logic;
    if (!sift_points(logic) || !sift_boxes(logic) || !sift_outlines(logic, arena) ||
        (logic->data && !sift_data(logic))) {
        return false;
    }
    logic->pivot = logic->pivot && is_in_range(logic->pivot->x, logic->pivot->y) ? logic->pivot : NULL;
    const char *lost = logic->point_count < before.point_count ? "a point"
                       : logic->box_count < before.box_count   ? "a box"
                       : logic->data != before.data            ? "the data"
                       : logic->pivot != before.pivot          ? "the pivot"
                                                               : NULL;
    if (logic->outline_count < before.outline_count) {
        log_warning(log, ((Place){frame->frame.file, frame->frame.name}),
                    "the outlines of \"%s\" are left out, since one is no simple polygon or is out of range",
                    frame->frame.name);
    }
    if (lost) {
        log_warning(log, ((Place){frame->frame.file, frame->frame.name}),
                    "%s of \"%s\" is left out, since it repeats a name or is out of range", lost,
                    frame->frame.name);
    }
    return true;
}
