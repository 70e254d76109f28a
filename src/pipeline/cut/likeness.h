// Which pieces would compress better side by side.
#ifndef INLAY_PIPELINE_CUT_LIKENESS_H
#define INLAY_PIPELINE_CUT_LIKENESS_H

#include "pipeline/cut/pieces.h"

/** Sets each piece's `likeness`. False if memory runs out. */
bool find_likeness(Run *run, const Pieces *pieces);

#endif
