// The .atlas of libGDX and Spine, old and new. A line with a colon is a field of the name above it, and a
// name after a blank line is a page.
#include "base/text.h"
#include "import/readers/readers.h"

#include <stdlib.h>

/** A region with an index: one frame of the animation of its name. */
typedef struct Step {
    const char *name;
    int index;
    size_t frame;
    double milliseconds; /**< 0 if it is not timed. */
    bool ends;
} Step;

typedef struct Steps {
    Step *items;
    size_t count;
} Steps;

static const char *stripped(Parsing *parsing, const char *start, const char *end) {
    while (start < end && (uint8_t)*start <= ' ') {
        start++;
    }
    while (start < end && (uint8_t)end[-1] <= ' ') {
        end--;
    }
    return scratch_text(parsing, start, end);
}

// Before 1.9.13 a region's name could hold a colon. It is known by the two indented fields that followed it.
static bool precedes_old_fields(const char *end) {
    static const char *const fields[] = {"  rotate:", "  xy:"};
    for (size_t i = 0; i < COUNT_OF(fields); i++, end += strcspn(end, "\r\n")) {
        end += strspn(end, "\r\n");
        if (!text_starts_with(end, fields[i])) {
            return false;
        }
    }
    return true;
}

// Gives the root an object for each page and region, with its name as text, and "page" or "region" as key.
static void read_lines(Parsing *parsing) {
    Branch blocks = {parsing->document.root};
    Branch fields = {0};
    bool is_page_due = true;
    for (const char *line = parsing->document.text; *line && parsing->status == INLAY_OK;) {
        const char *end = line + strcspn(line, "\r\n");
        const char *colon = memchr(line, ':', (size_t)(end - line));
        colon = colon && (uint8_t)*line > ' ' && precedes_old_fields(end) ? NULL : colon;
        const char *name = stripped(parsing, line, colon ? colon : end);
        Json *node = NULL;
        if (colon && fields.parent && (node = branch_add(parsing, &fields, JSON_STRING, name, line))) {
            node->text = stripped(parsing, colon + 1, end);
        } else if (!colon && !*name) {
            is_page_due = true;
        } else if (!colon && (node = branch_add(parsing, &blocks, JSON_OBJECT,
                                                is_page_due ? "page" : "region", line))) {
            is_page_due = false;
            node->text = name;
            fields = (Branch){node};
        }

        line = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    }
}

static void read_rotation(Parsing *parsing, const Json *value, ImportedFrame *frame) {
    int degrees = says(value, "true") ? 90 : says(value, "false") ? 0 : as_int(parsing, value);
    if (degrees < 0 || degrees > 270 || degrees % 90) {
        parsing_fail(parsing, value, "a turn of %d degrees is not read; export it with quarter turns",
                     degrees);
    }
    frame->frame.rotation = degrees == 90    ? INLAY_COUNTERCLOCKWISE
                            : degrees == 270 ? INLAY_CLOCKWISE
                                             : INLAY_UPRIGHT;
    frame->mirrors_x = frame->mirrors_y = degrees == 180;
}

// The new syntax has in one field what the old has in two.
static inlay_rect read_rect(Parsing *parsing, const Json *whole, const Json *corner, const Json *size) {
    inlay_size at = as_listed_size(parsing, corner);
    inlay_size extent = as_listed_size(parsing, size);
    return whole ? as_listed_rect(parsing, whole) : (inlay_rect){at.w, at.h, extent.w, extent.h};
}

// The order is left, right, top, bottom, on the stored part. A side of -1 is unset.
static const inlay_insets *read_insets(Parsing *parsing, const Json *value, const inlay_frame *frame,
                                       const inlay_insets *unset) {
    if (!value) {
        return NULL;
    }
    inlay_rect sides = as_listed_rect(parsing, value);
    inlay_insets cut = insets_around(frame->trim, frame->source);
    inlay_insets other = unset ? *unset : (inlay_insets){0};
    return imported_insets(parsing, (inlay_insets){sides.x < 0 ? other.left : cut.left + sides.x,
                                                   sides.w < 0 ? other.top : cut.top + sides.w,
                                                   sides.y < 0 ? other.right : cut.right + sides.y,
                                                   sides.h < 0 ? other.bottom : cut.bottom + sides.h});
}

// Fields of our own exporter, which count from the bottom like the offsets.
static void read_logic(Parsing *parsing, const Json *region, int height, inlay_logic *logic) {
    inlay_point *points = NULL;
    inlay_box *boxes = NULL;
    PARSING_EACH (parsing, line, region) {
        const char *dot = strchr(line->key, '.');
        const char *name = dot ? parsing_got(parsing, arena_text(parsing->arena, dot + 1)) : NULL;
        if (text_equal(line->key, "pivot")) {
            inlay_vector at = as_listed_vector(parsing, line);
            logic->pivot = imported_pivot(parsing, (inlay_vector){at.x, height - at.y});
        } else if (text_starts_with(line->key, "point.") &&
                   (points ||
                    (logic->points = points = PARSING_ARRAY(parsing, inlay_point, region->count)))) {
            inlay_vector at = as_listed_vector(parsing, line);
            points[logic->point_count++] = (inlay_point){name, at.x, height - at.y};
        } else if (text_starts_with(line->key, "box.") &&
                   (boxes || (logic->boxes = boxes = PARSING_ARRAY(parsing, inlay_box, region->count)))) {
            inlay_rect box = as_listed_rect(parsing, line);
            boxes[logic->box_count++] = (inlay_box){name, box.x, height - box.y - box.h, box.w, box.h};
        }
    }
}

static void read_name(Parsing *parsing, const Json *region, size_t frame, Steps *steps) {
    const char *name = parsing->sprite = as_text(parsing, region);
    int index = field(region, "index") ? as_int(parsing, field(region, "index")) : -1;
    if (name && index >= 0) {
        steps->items[steps->count++] =
            (Step){name, index, frame, as_number(parsing, field(region, "duration")),
                   says(field(region, "loop"), "0")};
        parsing->sprite = parsing_got(parsing, arena_printf(parsing->arena, "%s_%d", name, index));
    }
}

static void read_region(Parsing *parsing, inlay_atlas *atlas, const Json *region, Steps *steps) {
    read_name(parsing, region, atlas->frame_count, steps);
    const Json *bounds = field(region, "bounds");
    if (!bounds && !(field(region, "xy") && field(region, "size"))) {
        need(parsing, region, field(region, "xy") ? "size" : field(region, "size") ? "xy" : "bounds");
    }
    ImportedFrame imported =
        imported_frame_at(read_rect(parsing, bounds, field(region, "xy"), field(region, "size")));
    inlay_frame *frame = &imported.frame;
    read_rotation(parsing, field(region, "rotate"), &imported);
    inlay_rect offsets =
        read_rect(parsing, field(region, "offsets"), field(region, "offset"), field(region, "orig"));
    if (offsets.w || offsets.h) {
        frame->source = (inlay_size){offsets.w, offsets.h};
        frame->trim.x = offsets.x;
        frame->trim.y = offsets.h - offsets.y - frame->trim.h; // it is given from the bottom
    }
    imported.logic.slice = read_insets(parsing, field(region, "split"), frame, NULL);
    imported.logic.content = read_insets(parsing, field(region, "pad"), frame, imported.logic.slice);
    read_logic(parsing, region, frame->source.h, &imported.logic);
    imported_add_frame(parsing, atlas, region, imported);
}

// libGDX converts the image to the page's format as it loads it.
static void read_page(Parsing *parsing, inlay_atlas *atlas, const Json *block) {
    imported_add_page(parsing, atlas, block, as_listed_size(parsing, field(block, "size")),
                      as_flag(parsing, field(block, "pma")));
    imported_note_scale(parsing, atlas, field(block, "scale"));
    if (parsing->status == INLAY_OK) {
        const Json *format = field(block, "format");
        atlas->pages[atlas->page_count - 1].is_opaque = says(format, "RGB888") || says(format, "RGB565");
    }
}

static int compare_steps(const void *first, const void *second) {
    const Step *a = first;
    const Step *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : a->index != b->index ? a->index - b->index : a->frame < b->frame ? -1 : 1;
}

static void add_animations(Parsing *parsing, inlay_atlas *atlas, Steps steps) {
    qsort(steps.items, steps.count, sizeof(Step), compare_steps);
    for (size_t first = 0, end = 0; first < steps.count; first = end) {
        while (end < steps.count && text_equal(steps.items[end].name, steps.items[first].name)) {
            end++;
        }
        ImportedAnimation *added =
            imported_add_animation(parsing, atlas, steps.items[first].name, end - first);
        for (size_t i = first; added && i < end; i++) {
            added->frames[i - first] = steps.items[i].frame;
            added->durations[i - first] = steps.items[i].milliseconds;
            added->animation.loop = !steps.items[first].ends;
        }
    }
}

static bool is_logic(const Json *line) {
    return text_equal(line->key, "pivot") || text_starts_with(line->key, "point.") ||
           text_starts_with(line->key, "box.");
}

// Nothing names the writer. Only Spine states a scale; it has no indices or logic data, and its pages rarely
// say how they repeat or go unfiltered. In doubt it is libGDX, whose format loses nothing.
static bool is_from_spine(Parsing *parsing, size_t step_count) {
    const Json *page = parsing->document.root->first;
    bool has_logic = step_count > 0;
    PARSING_EACH (parsing, block, parsing->document.root) {
        PARSING_EACH (parsing, line, block) {
            has_logic |= is_logic(line);
        }
    }
    const Json *filter = field(page, "filter");
    bool is_filtered = filter && !says(filter, "Nearest,Nearest");
    return !has_logic && (field(page, "scale") || (is_filtered && !field(page, "repeat")));
}

// A region may have any further field, which a game reads with findValue.
static bool is_unused(const Json *line) {
    static const char *const known[] = {"size",    "filter",   "pma",  "scale",  "bounds", "xy",
                                        "offsets", "offset",   "orig", "rotate", "index",  "split",
                                        "pad",     "duration", "loop", NULL};
    return !text_is_among_any_case(line->key, known) && !is_logic(line) &&
           !(text_equal(line->key, "repeat") && says(line, "none")) &&
           !(text_equal(line->key, "format") && (says(line, "RGBA8888") || says(line, "RGB888")));
}

static const char *remedy_for(const Json *line) {
    return text_equal(line->key, "repeat")   ? "Pages do not wrap"
           : text_equal(line->key, "format") ? "New pages are loaded as RGBA8888"
                                             : "To keep it, add it to a rule as a point or as \"data\"";
}

// Each field is named once, however many regions have it.
static void warn_of_unused(Parsing *parsing) {
    enum { MOST_NAMED = 8 };
    const char *named[MOST_NAMED + 1] = {0};
    size_t count = 0;
    PARSING_EACH (parsing, block, parsing->document.root) {
        PARSING_EACH (parsing, line, block) {
            if (count < MOST_NAMED && is_unused(line) && !text_is_among_any_case(line->key, named)) {
                named[count++] = line->key;
                parsing_warn_unused(parsing, line, remedy_for(line));
            }
        }
    }
}

void import_libgdx(Parsing *parsing, inlay_atlas *atlas) {
    read_lines(parsing);
    if (parsing->status != INLAY_OK) {
        return;
    }
    const Json *root = parsing->document.root;
    Steps steps = {SCRATCH_ARRAY(parsing, Step, root->count)};
    PARSING_EACH (parsing, block, root) {
        // A blank line that strayed between two regions starts no page.
        bool is_region = field(block, "bounds") || field(block, "xy");
        if (text_equal(block->key, "page") && !(is_region && block != root->first)) {
            read_page(parsing, atlas, block);
        } else {
            read_region(parsing, atlas, block, &steps);
        }
    }
    warn_of_unused(parsing);
    const Json *filter = field(root->first, "filter");
    // The second is for magnifying, where the two look most different. Both engines default to nearest.
    const char *comma = filter ? strchr(filter->text, ',') : NULL;
    atlas->filter = !filter || (comma && strstr(comma, "Nearest")) ? PAGE_FILTER_NEAREST : PAGE_FILTER_LINEAR;
    atlas->has_mipmaps = filter && text_starts_with(filter->text, "MipMap");
    atlas->lists_all_animations = true;
    atlas->format = is_from_spine(parsing, steps.count) ? "spine" : "libgdx";
    if (parsing->status == INLAY_OK) {
        add_animations(parsing, atlas, steps);
    }
}
