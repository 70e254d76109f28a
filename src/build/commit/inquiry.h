// Evidence of whose file lies in an output's place: its content, its marks and its neighbours.
#ifndef INLAY_BUILD_COMMIT_INQUIRY_H
#define INLAY_BUILD_COMMIT_INQUIRY_H

#include "base/json_read.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "build/run/run.h"

enum { FIRST_WORD_REACH = 12 };

typedef struct Inquiry {
    const Run *run;
    const Run *color;     /**< The run whose data describes its pages: itself, unless it is a companion. */
    const Output *output; /**< The one whose place is in question. */
    bool is_page;
    bool has_own_page; /**< A page that is to be replaced bears our mark. */
    bool lacks_memory;
    Bytes text; /**< Of the file that was read last. */
    const TextMap *changing;
    Scratch scratch;
    Arena arena;
} Inquiry;

Inquiry inquiry_start(const Run *run);
void inquiry_end(Inquiry *inquiry);

/** Makes a file the inquiry's text. False if it cannot be read. */
bool inquiry_read(Inquiry *inquiry, const char *path);

/** NULL if the text is no JSON. */
const Json *inquiry_parse(Inquiry *inquiry, const char *path);

static inline bool is_json(const char *path) {
    return text_equal(path_extension(path), ".json");
}

/** Whether the output and `text` share their first `size` bytes. */
bool starts_as(const Output *output, Bytes text, size_t size);

/** Whether a page, or the text, is known to be from an earlier run of this atlas. */
bool is_own_page(Inquiry *inquiry, const char *path);
bool is_own_data(Inquiry *inquiry);

/** Of any atlas, whichever packer made it. So is a file that cannot be read; writing it will say what is
 * wrong. */
bool is_part_of_an_atlas(Inquiry *inquiry);

/** A data file that describes the page in question, and whose path is not in `changing`; or NULL. */
const char *find_staying_data(Inquiry *inquiry, const TextMap *changing);

#endif
