#include "export/xml_tree.h"

#include "base/limits.h"
#include "base/text.h"
#include "export/escape.h"

#include <expat.h>

typedef struct TreeReader {
    XmlTree *tree;
    XML_Parser parser;
    XmlNode *open[LIMIT_PROJECT_DEPTH + 1];
    int depth;
    Buffer text;
    const char *fault;
} TreeReader;

bool xml_is(const XmlNode *node, const char *name) {
    return node->name && text_equal(node->name, name);
}

XmlNode *xml_child(const XmlNode *parent, const char *name) {
    XmlNode *child = xml_first(parent);
    while (child && !xml_is(child, name)) {
        child = child->next;
    }
    return child;
}

const char *xml_get(const XmlNode *node, const char *name) {
    for (const XmlAttribute *at = node ? node->attributes : NULL; at; at = at->next) {
        if (text_equal(at->name, name)) {
            return at->value;
        }
    }
    return "";
}

static XmlAttribute **find_attribute(XmlNode *node, const char *name) {
    XmlAttribute **link = &node->attributes;
    while (*link && !text_equal((*link)->name, name)) {
        link = &(*link)->next;
    }
    return link;
}

static bool put_attribute(XmlTree *tree, XmlAttribute **link, const char *name, const char *value) {
    if (!name || !value || (!*link && !(*link = ARENA_ARRAY(tree->arena, XmlAttribute, 1)))) {
        tree->failed = true;
        return false;
    }
    (*link)->name = name;
    (*link)->value = value;
    return true;
}

void xml_set(XmlTree *tree, XmlNode *node, const char *name, const char *value) {
    put_attribute(tree, find_attribute(node, name), name, value);
}

void xml_set_number(XmlTree *tree, XmlNode *node, const char *name, double value) {
    Buffer text = {tree->arena->allocator};
    buffer_number(&text, value);
    xml_set(tree, node, name, buffer_move_text(&text, tree->arena));
}

void xml_unset(XmlNode *node, const char *name) {
    XmlAttribute **link = find_attribute(node, name);
    *link = *link ? (*link)->next : NULL;
}

XmlNode *xml_new(XmlTree *tree, const char *name) {
    XmlNode *node = ARENA_ARRAY(tree->arena, XmlNode, 1);
    if (!node) {
        tree->failed = true;
        tree->lost = (XmlNode){0};
        return &tree->lost;
    }
    node->name = name;
    return node;
}

XmlNode *xml_append(XmlNode *parent, XmlNode *child) {
    if (child->name || child->text) { // else it is the placeholder for a lost node
        child->next = NULL;
        *(parent->last ? &parent->last->next : &parent->first) = child;
        parent->last = child;
    }
    return child;
}

XmlNode *xml_need_child(XmlTree *tree, XmlNode *parent, const char *name) {
    XmlNode *child = xml_child(parent, name);
    return child ? child : xml_append(parent, xml_new(tree, name));
}

void xml_remove(XmlNode *parent, const XmlNode *child) {
    XmlNode *before = NULL;
    for (XmlNode *at = child ? parent->first : NULL; at; before = at, at = at->next) {
        if (at == child) {
            *(before ? &before->next : &parent->first) = at->next;
            parent->last = at->next ? parent->last : before;
            return;
        }
    }
}

static void stop(TreeReader *reader, const char *fault) {
    reader->fault = fault;
    reader->tree->failed |= !fault;
    XML_StopParser(reader->parser, XML_FALSE);
}

static bool has_stopped(const TreeReader *reader) {
    return reader->fault || reader->tree->failed;
}

static void open_element(void *context, const char *name, const char **attributes) {
    TreeReader *reader = context;
    XmlTree *tree = reader->tree;
    const char *kept = arena_text(tree->arena, name);
    XmlNode *node = xml_new(tree, kept);
    if (!kept || tree->failed || reader->depth == LIMIT_PROJECT_DEPTH) {
        stop(reader, reader->depth == LIMIT_PROJECT_DEPTH ? "it is nested too deeply" : NULL);
        return;
    }
    for (XmlAttribute **link = &node->attributes;
         *attributes && put_attribute(tree, link, arena_text(tree->arena, attributes[0]),
                                      arena_text(tree->arena, attributes[1]));
         attributes += 2) {
        link = &(*link)->next;
    }
    xml_append(reader->open[reader->depth], node);
    reader->open[++reader->depth] = node;
    reader->text.size = 0;
}

static void close_element(void *context, const char *name) {
    (void)name;
    TreeReader *reader = context;
    XmlNode *node = has_stopped(reader) ? NULL : reader->open[reader->depth--];
    if (node && !node->first && (reader->text.size || reader->text.failed)) {
        node->text = arena_text(reader->tree->arena, buffer_string(&reader->text));
        reader->tree->failed |= !node->text || reader->text.failed;
    }
}

static void add_text(void *context, const char *text, int length) {
    buffer_append(&((TreeReader *)context)->text, text, (size_t)length);
}

static void add_comment(void *context, const char *text) {
    TreeReader *reader = context;
    XmlNode *node = xml_new(reader->tree, NULL);
    if (reader->tree->failed || !(node->text = arena_text(reader->tree->arena, text))) {
        stop(reader, NULL);
        return;
    }
    xml_append(reader->open[reader->depth], node);
}

// Entities and default attributes would not be written again, and can make a small file huge.
static void check_doctype(void *context, const char *name, const char *system, const char *public,
                          int has_declarations) {
    (void)name, (void)system, (void)public;
    if (has_declarations) {
        stop(context, "its DOCTYPE has declarations");
    }
}

const char *xml_tree_read(XmlTree *tree, Bytes file, int *line) {
    TreeReader reader = {tree, XML_ParserCreate(NULL), {&tree->document}, .text = {tree->arena->allocator}};
    if (!reader.parser) {
        tree->failed = true;
        return NULL;
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, open_element, close_element);
    XML_SetCharacterDataHandler(reader.parser, add_text);
    XML_SetCommentHandler(reader.parser, add_comment);
    XML_SetStartDoctypeDeclHandler(reader.parser, check_doctype);
    if (XML_Parse(reader.parser, (const char *)file.data, (int)file.size, XML_TRUE) != XML_STATUS_OK &&
        !has_stopped(&reader)) {
        tree->failed = XML_GetErrorCode(reader.parser) == XML_ERROR_NO_MEMORY;
        reader.fault = XML_ErrorString(XML_GetErrorCode(reader.parser));
    }
    *line = (int)XML_GetCurrentLineNumber(reader.parser);
    XML_ParserFree(reader.parser);
    buffer_free(&reader.text);
    return tree->failed ? NULL : reader.fault;
}

static void write_indent(Buffer *out, int depth) {
    for (int i = 0; i < depth; i++) {
        buffer_char(out, ' ');
    }
}

void xml_tree_write(Buffer *out, const XmlNode *node, int depth) {
    write_indent(out, depth);
    if (!node->name) {
        buffer_format(out, "<!--%s-->\n", node->text);
        return;
    }
    buffer_format(out, "<%s", node->name);
    for (const XmlAttribute *at = node->attributes; at; at = at->next) {
        buffer_format(out, " %s", at->name);
        quote_text(out, LANGUAGE_XML, "=", at->value);
    }
    if (node->first) {
        buffer_text(out, ">\n");
        XML_EACH (child, node) {
            xml_tree_write(out, child, depth + 1);
        }
        write_indent(out, depth);
    } else if (node->text) {
        xml_content(out, ">", node->text);
    } else {
        buffer_text(out, "/>\n");
        return;
    }
    buffer_format(out, "</%s>\n", node->name);
}
