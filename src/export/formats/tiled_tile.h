// One <tile> of a Tiled tileset. Its property `written_by_inlay` lists the parts that were written from the
// sprite, so that those are replaced or removed and all else is the user's.
#ifndef INLAY_EXPORT_FORMATS_TILED_TILE_H
#define INLAY_EXPORT_FORMATS_TILED_TILE_H

#include "export/export.h"
#include "export/xml_tree.h"

/** The sprite's name as the tile has it, or "". */
const char *tile_name(const XmlNode *tile);

/** Brings a tile's properties, objects and animation up to date. `animation` may be NULL. */
void tile_update(Export *export, XmlTree *tree, XmlNode *tile, const inlay_frame *frame,
                 const inlay_animation *animation);

/** For a tile whose sprite is gone. False if nothing of the user's is left. */
bool tile_retire(XmlTree *tree, XmlNode *tile);

#endif
