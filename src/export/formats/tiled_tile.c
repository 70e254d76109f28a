#include "export/formats/tiled_tile.h"

#include "base/json_write.h"
#include "base/text.h"
#include "export/steps.h"

#include <math.h>
#include <stdlib.h>

#define RECORD "written_by_inlay"

typedef struct TileEdit {
    XmlTree *tree;
    XmlNode *tile;
    const char *earlier; /**< The record as it was, such as "data;animation;1=hand;" with objects by id. */
    Buffer record;
    XmlNode *last_claimed;
    long last_object_id, object_count;
} TileEdit;

static XmlNode *find_property(const XmlNode *tile, const char *name) {
    XmlNode *properties = xml_child(tile, "properties");
    XmlNode *property = properties ? properties->first : NULL;
    while (property && !text_equal(xml_get(property, "name"), name)) {
        property = property->next;
    }
    return property;
}

// Tiled saves a value of several lines as the element's text.
static const char *value_of(const XmlNode *property) {
    return property && property->text ? property->text : xml_get(property, "value");
}

// NULL removes it.
static void set_property(const TileEdit *edit, const char *name, const char *value) {
    XmlNode *properties = xml_need_child(edit->tree, edit->tile, "properties");
    XmlNode *property = find_property(edit->tile, name);
    if (!value) {
        xml_remove(properties, property);
    } else if (!property || !text_equal(value_of(property), value)) {
        property = property ? property : xml_append(properties, xml_new(edit->tree, "property"));
        *property = (XmlNode){property->name, .next = property->next};
        xml_set(edit->tree, property, "name", name);
        xml_set(edit->tree, property, "value", value);
    }
}

const char *tile_name(const XmlNode *tile) {
    return value_of(find_property(tile, "name"));
}

static bool lists(const char *record, const char *part) {
    for (const char *at = strstr(record, part); at; at = strstr(at + 1, part)) {
        if ((at == record || at[-1] == ';') && at[strlen(part)] == ';') {
            return true;
        }
    }
    return false;
}

static bool was_written(const TileEdit *edit, const char *part) {
    return lists(edit->earlier, part);
}

static const char *object_part(const TileEdit *edit, const XmlNode *object) {
    const char *part =
        arena_printf(edit->tree->arena, "%s=%s", xml_get(object, "id"), xml_get(object, "name"));
    edit->tree->failed |= !part;
    return part ? part : "=";
}

static long id_of(const XmlNode *object) {
    return (long)min_size(strtoul(xml_get(object, "id"), NULL, 10), INT32_MAX / 2);
}

static void find_last_object_id(TileEdit *edit) {
    XmlNode *group = xml_child(edit->tile, "objectgroup");
    for (XmlNode *object = group ? group->first : NULL; object; object = object->next) {
        edit->last_object_id = id_of(object) > edit->last_object_id ? id_of(object) : edit->last_object_id;
    }
}

// It was written before, and has not been brought up to date.
static bool is_outdated(TileEdit *edit, const XmlNode *object) {
    const char *part = object_part(edit, object);
    return was_written(edit, part) && !lists(buffer_string(&edit->record), part);
}

static void note_written(TileEdit *edit, const char *part) {
    buffer_printf(&edit->record, "%s;", part);
}

// An object that was written before keeps its id, class and properties. On a tile with no record it is known
// by having the name and the id that a new tile would give it.
static XmlNode *claim_object(TileEdit *edit, const char *name, double x, double y) {
    XmlTree *tree = edit->tree;
    XmlNode *group = xml_child(edit->tile, "objectgroup");
    if (!group) {
        group = xml_need_child(tree, edit->tile, "objectgroup");
        xml_set(tree, group, "draworder", "index");
    }
    edit->object_count++;
    bool follows = edit->last_claimed && text_equal(xml_get(edit->last_claimed, "name"), name);
    XmlNode *object = follows ? edit->last_claimed->next : group->first;
    while (object && !(xml_is(object, "object") && text_equal(xml_get(object, "name"), name) &&
                       (*edit->earlier ? is_outdated(edit, object) : id_of(object) == edit->object_count))) {
        object = object->next;
    }
    if (!object) {
        object = xml_append(group, xml_new(tree, "object"));
        xml_set_number(tree, object, "id", (double)++edit->last_object_id);
        xml_set(tree, object, "name", name);
    }
    xml_set_number(tree, object, "x", x);
    xml_set_number(tree, object, "y", y);
    note_written(edit, object_part(edit, object));
    edit->last_claimed = object;
    return object;
}

// `shape` is NULL for a rectangle.
static XmlNode *set_shape(XmlTree *tree, XmlNode *object, const char *shape) {
    static const char *const shapes[] = {"point", "polygon", "polyline", "ellipse"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        xml_remove(object, shape && text_equal(shape, shapes[i]) ? NULL : xml_child(object, shapes[i]));
    }
    if (!shape) {
        return object;
    }
    xml_unset(object, "width");
    xml_unset(object, "height");
    return xml_need_child(tree, object, shape);
}

// What Tiled's collision editor shows.
static void update_objects(TileEdit *edit, const inlay_logic *logic) {
    XmlTree *tree = edit->tree;
    find_last_object_id(edit);
    for (size_t i = 0; i < logic->point_count; i++) {
        const inlay_point *point = &logic->points[i];
        set_shape(tree, claim_object(edit, point->name, point->x, point->y), "point");
    }
    for (size_t i = 0; i < logic->box_count; i++) {
        const inlay_box *box = &logic->boxes[i];
        XmlNode *object = set_shape(tree, claim_object(edit, box->name, box->x, box->y), NULL);
        xml_set_number(tree, object, "width", box->w);
        xml_set_number(tree, object, "height", box->h);
    }
    for (size_t i = 0; i < logic->outline_count; i++) {
        Buffer points = {0};
        for (size_t j = 0; j < logic->outlines[i].vertex_count; j++) {
            json_number(&points, j ? " " : "", logic->outlines[i].vertices[j].x);
            json_number(&points, ",", logic->outlines[i].vertices[j].y);
        }
        xml_set(tree, set_shape(tree, claim_object(edit, "outline", 0, 0), "polygon"), "points",
                buffer_move_text(&points, tree->arena));
    }
    XmlNode *group = xml_child(edit->tile, "objectgroup");
    for (XmlNode *object = group ? group->first : NULL; object; object = object->next) {
        if (is_outdated(edit, object)) {
            xml_remove(group, object);
        }
    }
    xml_remove(edit->tile, group && !group->first ? group : NULL);
}

static bool is_same_animation(const XmlNode *a, const XmlNode *b) {
    for (a = a->first, b = b->first; a && b; a = a->next, b = b->next) {
        if (!text_equal(xml_get(a, "tileid"), xml_get(b, "tileid")) ||
            !text_equal(xml_get(a, "duration"), xml_get(b, "duration"))) {
            return false;
        }
    }
    return !a && !b;
}

static void warn_of_users_part(const Export *export, const inlay_frame *frame, const char *part) {
    log_warning(export->log, (Place){.sprite = frame->name},
                "the tile \"%s\" has %s that was set in Tiled, which stays in place of the sprite's. To use "
                "the sprite's, remove it in Tiled",
                frame->name, part);
}

static void update_animation(TileEdit *edit, const Export *export, const inlay_frame *frame,
                             const inlay_animation *animation) {
    XmlTree *tree = edit->tree;
    XmlNode *earlier = xml_child(edit->tile, "animation");
    if (!animation) {
        xml_remove(edit->tile, was_written(edit, "animation") ? earlier : NULL);
        return;
    }
    XmlNode steps = {0};
    inlay_animation looped = *animation;
    looped.loop = true;
    for (size_t i = 0; i < animation_step_count(&looped); i++) {
        AnimationStep step = animation_step(&looped, i);
        XmlNode *node = xml_append(&steps, xml_new(tree, "frame"));
        xml_set_number(tree, node, "tileid", (double)export->atlas->tiles.ids[step.frame]);
        xml_set_number(tree, node, "duration", fmax(round(step.milliseconds), 1));
    }
    if (earlier && !was_written(edit, "animation") && !is_same_animation(earlier, &steps)) {
        warn_of_users_part(export, frame, "an animation");
        return;
    }
    XmlNode *node = xml_need_child(tree, edit->tile, "animation");
    node->first = steps.first;
    node->last = steps.last;
    note_written(edit, "animation");
}

static void update_data(TileEdit *edit, const Export *export, const inlay_frame *frame) {
    const char *data = frame->logic->data;
    const XmlNode *earlier = find_property(edit->tile, "data");
    if (!earlier || was_written(edit, "data") || (data && text_equal(value_of(earlier), data))) {
        set_property(edit, "data", data);
        if (data) {
            note_written(edit, "data");
        }
    } else if (data) {
        warn_of_users_part(export, frame, "a property \"data\"");
    }
}

void tile_update(Export *export, XmlTree *tree, XmlNode *tile, const inlay_frame *frame,
                 const inlay_animation *animation) {
    TileEdit edit = {tree, tile, value_of(find_property(tile, RECORD))};
    set_property(&edit, "name", frame->name);
    update_data(&edit, export, frame);
    update_objects(&edit, frame->logic);
    update_animation(&edit, export, frame, animation);
    const char *record = buffer_move_text(&edit.record, tree->arena);
    tree->failed |= !record;
    set_property(&edit, RECORD, record && *record ? record : NULL);
}

// The name stays, so that the user's parts find their sprite again.
bool tile_retire(XmlTree *tree, XmlNode *tile) {
    const char *name = tile_name(tile);
    tile_update(NULL, tree, tile, &(inlay_frame){.name = *name ? name : NULL, .logic = &(inlay_logic){0}},
                NULL);
    XmlNode *properties = xml_child(tile, "properties");
    bool has_more = tile->attributes && tile->attributes->next;
    XML_EACH (child, tile) {
        has_more |= child != properties || (child->first && (!*name || child->first != child->last));
    }
    xml_remove(tile, properties && !properties->first ? properties : NULL);
    return has_more;
}
