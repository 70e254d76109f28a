// Telling whose file lies where an output is to go, and sparing other people's.
#ifndef INLAY_BUILD_COMMIT_OCCUPANTS_H
#define INLAY_BUILD_COMMIT_OCCUPANTS_H

#include "base/text_map.h"
#include "build/run/run.h"

/** From the most worth keeping to the least. Whoever spares one kind spares those before it. */
typedef enum Occupant {
    OCCUPANT_CODE,     /**< Source code or a web page that inlay did not write. */
    OCCUPANT_PROJECT,  /**< It and code are spared even by a forced run. */
    OCCUPANT_STRANGER, /**< No part of an atlas, such as package.json after `-o package`. */
    OCCUPANT_UNPROVEN, /**< Not known to be from this atlas. Pack replaces it, but the editor asks first. */
    OCCUPANT_NONE,     /**< Nothing that is to be spared. */
} Occupant;

/** Whether the file is there already, with exactly these bytes. */
bool output_is_written(const Output *output);

/** Fails if one of the run's files that is not on disk yet would replace an occupant up to `last`. */
inlay_status spare_occupants(const Run *run, Occupant last, inlay_log *log);

/** Warns of data that stays while its page, which is another tool's, is replaced. `changing` has what does
 * not stay. */
inlay_status warn_of_stranded_data(const Run *run, const TextMap *changing, inlay_log *log);

#endif
