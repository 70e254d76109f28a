// XML as a tree, through expat. No entity is ever defined, expanded or fetched, and neither is a DTD.
#ifndef INLAY_IMPORT_XML_H
#define INLAY_IMPORT_XML_H

#include "import/parsing.h"

/**
 * Makes the outermost element the only child of the document's root. An element is an object under its name:
 * its attributes are strings, its elements follow them, and `text` is its content if it holds no element.
 */
void xml_read(Parsing *parsing);

/** Before that, escapes each bare & and < in an attribute. Adobe Animate writes them, and its games read
 * them. */
void xml_escape_attributes(Parsing *parsing);

/**
 * The value that an element of a plist or a .tps stands for, where each <key> names what follows it. Several
 * keys in a row share one value. NULL after a failure.
 */
const Json *xml_keyed_value(Parsing *parsing, const Json *element);

#endif
