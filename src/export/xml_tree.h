// An XML document that can be read, changed and written again with nothing lost but its white space.
#ifndef INLAY_EXPORT_XML_TREE_H
#define INLAY_EXPORT_XML_TREE_H

#include "base/buffer.h"

typedef struct XmlAttribute {
    const char *name, *value;
    struct XmlAttribute *next;
} XmlAttribute;

typedef struct XmlNode {
    const char *name; /**< NULL for a comment. */
    const char *text; /**< Of a comment, or of an element that has no children; otherwise NULL. */
    XmlAttribute *attributes;
    struct XmlNode *first, *last, *next;
} XmlNode;

/**
 * Start it with its arena, and the rest zeroed. Running out of memory sets `failed` for good; the functions
 * below then give `lost` in place of a new node, so check once at the end.
 */
typedef struct XmlTree {
    Arena *arena;
    XmlNode document; /**< Its children are the outermost element and the comments beside it. */
    XmlNode lost;
    bool failed;
} XmlTree;

/** `parent` may be NULL. */
#define XML_EACH(child, parent) for (XmlNode * (child) = xml_first(parent); (child); (child) = (child)->next)

static inline XmlNode *xml_first(const XmlNode *parent) {
    return parent ? parent->first : NULL;
}

/** NULL if it was read or memory ran out. Otherwise why not, with its `line`. */
const char *xml_tree_read(XmlTree *tree, Bytes file, int *line);

/** With a line for each node, indented by one space for each level. */
void xml_tree_write(Buffer *out, const XmlNode *node, int depth);

bool xml_is(const XmlNode *node, const char *name);

/** The first child of that name, or NULL. `parent` may be NULL. */
XmlNode *xml_child(const XmlNode *parent, const char *name);

/** "" if the node is NULL or lacks the attribute. */
const char *xml_get(const XmlNode *node, const char *name);

/** An attribute keeps its place. Neither text is copied, and a NULL value is taken as a lack of memory. */
void xml_set(XmlTree *tree, XmlNode *node, const char *name, const char *value);
void xml_set_number(XmlTree *tree, XmlNode *node, const char *name, double value);
void xml_unset(XmlNode *node, const char *name);

XmlNode *xml_new(XmlTree *tree, const char *name);
/** Makes a node that has no parent the last child, and gives it back. */
XmlNode *xml_append(XmlNode *parent, XmlNode *child);
/** The first child of that name, which is added if there is none. */
XmlNode *xml_need_child(XmlTree *tree, XmlNode *parent, const char *name);
/** The child may be NULL. It keeps its `next`, so a loop over the children may go on. */
void xml_remove(XmlNode *parent, const XmlNode *child);

#endif
