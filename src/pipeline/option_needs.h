// What each option needs in order to have an effect.
#ifndef INLAY_PIPELINE_OPTION_NEEDS_H
#define INLAY_PIPELINE_OPTION_NEEDS_H

#include "pipeline/run/run.h"
#include "project/name_search.h"
#include "project/scan.h"

struct Trial;

typedef enum NeedScope {
    NEED_OF_ART,     /**< The test is asked once. */
    NEED_OF_FILE,    /**< It is asked of each file that the value applies to, until one passes. */
    NEED_OF_SPRITE,  /**< Likewise of each sprite. */
    NEED_OF_OPTIONS, /**< It is asked once, and reads only the options, so the cache need not keep it. */
} NeedScope;

typedef struct Need {
    const char *option;
    NeedScope scope;
    bool (*is_met)(struct Trial *trial);
    const char *complaint; /**< Words to follow the option, or the option and its pattern. */
    bool is_pattern;
    NameKind names; /**< If so. */
} Need;

/** An option's value, or one item of a list. */
typedef struct Value {
    const Need *need;
    const char *text; /**< Of a pattern. */
    size_t index;     /**< In its list. */
    const char *at;   /**< In the project file's text, of the value or its rule; NULL for a flag. */
    const Rule *rule; /**< NULL for the atlas's own. */
} Value;

/** The value that is being judged, and the file or sprite that it is tried on. */
typedef struct Trial {
    const Run *run;
    const Settings *settings;
    const Value *value;
    const Source *source;
    bool is_frame; /**< The sprite is in an animation. */

    Arena arena;
    bool *frames; /**< By sprite. */
    Exclusions exclusions;
    NameList files, sprites;
    bool lacks_memory;
} Trial;

/** NULL past the last. Those of NEED_OF_OPTIONS come last. */
const Need *need_at(size_t index);

#endif
