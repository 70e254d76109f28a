// Aseprite counts the frames of a tag or a slice within their own file, while a sheet may hold several
// files, layers or tags in any order. Only the frames' names tell them apart.
#ifndef INLAY_IMPORT_READERS_ASEPRITE_SERIES_H
#define INLAY_IMPORT_READERS_ASEPRITE_SERIES_H

#include "import/imported.h"

typedef struct SheetFrame {
    size_t index; /**< Among the frames of the atlas. */
    double duration;
    size_t series;
    int number; /**< In its name, or -1. */
    int time;   /**< Its frame in its file, from 0. */
} SheetFrame;

/** Frames whose names differ only in their number, as in "cat (body) #walk 3.aseprite". */
typedef struct Series {
    const char *key;    /**< The name less its number and extension. */
    const char *title;  /**< The start of that, before any layer or tag. */
    const char *layer;  /**< With its space and brackets, or "". */
    const Json *tag;    /**< The tag that it is named after and holds whole, or NULL. */
    SheetFrame *frames; /**< By time. */
    size_t count;
    size_t file; /**< Shared by those of one title. */
} Series;

typedef struct Sheet {
    Parsing *parsing;
    inlay_atlas *atlas;
    SheetFrame *frames; /**< In the order of exporting, if that is known. */
    size_t count;
    Series *series;
    size_t series_count, file_count;
    bool is_in_order;   /**< False if its keys were sorted, and the page does not tell the old order. */
    bool has_own_names; /**< They are those that Aseprite gives unasked. */
} Sheet;

/** For the frames that were just added. False after a failure. */
bool sheet_read(Sheet *sheet, const Json *frames, const Json *tags);

/** Whether `word` stands in `text`, with no letter or digit next to it. */
bool has_word(const char *text, const char *word);

#endif
