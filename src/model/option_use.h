// What a run found out about the values of its options, so that those which do nothing can be named.
#ifndef INLAY_MODEL_OPTION_USE_H
#define INLAY_MODEL_OPTION_USE_H

#include "model/settings.h"

/** What a pattern is matched against. The first three are within a working file. */
typedef enum NameKind {
    NAMES_OF_LAYERS, /**< With their groups. */
    NAMES_OF_TAGS,
    NAMES_OF_SLICES,
    NAMES_OF_FILES, /**< Below their input, and as FILE#PART. */
    NAMES_OF_SPRITES,
    NAME_KIND_COUNT
} NameKind;

/** The names in a working file, whether or not they were chosen. */
typedef struct Inventory {
    TextList names[NAMES_OF_SLICES + 1];
} Inventory;

/** A value is unseen where it applies to no sprite. */
typedef enum ValueUse { VALUE_UNSEEN, VALUE_IDLE, VALUE_USED } ValueUse;

typedef struct OptionUse {
    Bytes values;                    /**< A ValueUse for each value that list_values gives. */
    TextList names[NAME_KIND_COUNT]; /**< To suggest; only of the kinds that an idle pattern is for. */
} OptionUse;

#endif
