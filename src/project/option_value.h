// Reading an option's value from text.
#ifndef INLAY_PROJECT_OPTION_VALUE_H
#define INLAY_PROJECT_OPTION_VALUE_H

#include "base/buffer.h"
#include "image/pixel.h"
#include "model/settings.h"
#include "project/option_table.h"

/**
 * Checks `text`, and unless the option is a list stores its value in `field`. Text is stored by reference.
 * On failure the field is unchanged and `fault` says what is wrong.
 */
bool option_parse(const inlay_option_info *option, const char *text, void *field, Buffer *fault);

/** The names that its value may be, in turn and then NULL. */
const char *option_choice(const inlay_option_info *option, size_t index);

/** The length of the first of a list of formats. A comma in a script's folder does not end it. */
size_t option_first_format(const char *text);

typedef enum BudgetKind { BUDGET_PAGES, BUDGET_GPU, BUDGET_BYTES, BUDGET_KIND_COUNT } BudgetKind;

/** 0 where there is no limit. */
typedef struct Budget {
    uint64_t limits[BUDGET_KIND_COUNT];
} Budget;

/** Sets the limits that a text such as "pages=2,gpu=16MB" names, and leaves the others. */
bool budget_parse(const char *text, Budget *budget);

/** Reads "#ff00ff", "f0f" or a name, giving an opaque pixel; or "corner", giving 0. */
bool color_key_parse(const char *text, Pixel *color);

/** Reads "0.5,1", "50%,100%", "12px,30px" or a name. */
bool pivot_parse(const char *text, Pivot *pivot);

#endif
