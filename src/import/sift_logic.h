// Other tools' files can say what no project file could, such as two points of one name.
#ifndef INLAY_IMPORT_SIFT_LOGIC_H
#define INLAY_IMPORT_SIFT_LOGIC_H

#include "import/imported.h"

/** Leaves that out of a frame's logic data, with a warning. False if memory runs out. */
bool sift_logic(ImportedFrame *frame, Arena *arena, inlay_log *log);

#endif
