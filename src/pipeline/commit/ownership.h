// Whose file is this? One rule decides what a run may replace or remove: the file is this output's, by its
// mark or record; or it is another packer's atlas under the very name that the user gave; or the run stops.
#ifndef INLAY_PIPELINE_COMMIT_OWNERSHIP_H
#define INLAY_PIPELINE_COMMIT_OWNERSHIP_H

#include "pipeline/commit/output_sets.h"

/** From the safest to replace to the least safe. */
typedef enum FileOwner {
    OWNER_NONE,         /**< It is missing or empty. */
    OWNER_THIS,         /**< It has this output's mark, or is in its record. Only these are ever removed. */
    OWNER_THIS_RESAVED, /**< Another program dropped the mark, but the output's other files match it. */
    OWNER_OTHER_PACKER, /**< It is part of an atlas under this output's name. */
    OWNER_OTHER_OUTPUT, /**< This and the next stop a run that is not forced. */
    OWNER_UNKNOWN,
} FileOwner;

/** The owner of the file that one of the set's would replace. */
FileOwner owner_of_output(const OutputSet *set, size_t index);

// For any file below the output's folder, by its name there.

FileOwner owner_of_data(const OutputSet *set, const char *name);

/** An unmarked page's owner is that of the data which describes it. `*data` becomes its name, or NULL. */
FileOwner owner_of_page(const OutputSet *set, const char *name, const char **data);

/** Whether a page with the same stem as this data file lies beside it, marked or not. */
bool has_page_with_same_stem(const OutputSet *set, const char *name);

/** Whether a data file holds a word, such as a page's name or a mark, and not only as the end of another. */
bool data_mentions(const OutputSet *set, const char *name, const char *word);

#endif
