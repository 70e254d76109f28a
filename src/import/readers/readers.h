// One reader for each format. Each takes the tree in the document's root, and adds to the atlas.
#ifndef INLAY_IMPORT_READERS_READERS_H
#define INLAY_IMPORT_READERS_READERS_H

#include "import/imported.h"

void import_frames_json(Parsing *parsing, inlay_atlas *atlas);
void import_multiatlas(Parsing *parsing, inlay_atlas *atlas);
void import_phaser_animations(Parsing *parsing, inlay_atlas *atlas);
void import_baker(Parsing *parsing, inlay_atlas *atlas);
void import_logicatlas(Parsing *parsing, inlay_atlas *atlas);
void import_cocos2d(Parsing *parsing, inlay_atlas *atlas);
void import_starling(Parsing *parsing, inlay_atlas *atlas);

// These have a syntax of their own, and start from the document's text.
void import_libgdx(Parsing *parsing, inlay_atlas *atlas);
void import_defold(Parsing *parsing, inlay_atlas *atlas);

/** What Aseprite adds to the JSON: tags, durations and slices, for the frames that were just added. */
void import_aseprite(Parsing *parsing, inlay_atlas *atlas);

#endif
