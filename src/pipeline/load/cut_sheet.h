// Cutting a sheet into sprites, by a grid, islands or named regions, after clearing its colour key.
#ifndef INLAY_PIPELINE_LOAD_CUT_SHEET_H
#define INLAY_PIPELINE_LOAD_CUT_SHEET_H

#include "model/settings.h"
#include "pipeline/load/picture_store.h"

typedef struct SheetUse {
    bool is_tileset;           /**< Every cell is kept. */
    bool is_mask;              /**< Its pixels are numbers, which no alpha or colour key clears. */
    bool has_borrowed_islands; /**< As regions, whose names follow the file's with no slash. */
} SheetUse;

/**
 * Gives parts to a picture that was trimmed at 0, or cuts those that it has. They go to `arena`, and so does
 * `*fault`, the message for INLAY_BAD_INPUT. A tileset keeps its blank cells.
 */
inlay_status cut_sheet(const SheetSettings *sheet, SheetUse use, StoredPicture *picture, Arena *arena,
                       const char **fault);

#endif
