// Laying out so that sprites stay on their earlier pages.
#ifndef INLAY_PIPELINE_PLACE_KEEP_PAGES_H
#define INLAY_PIPELINE_PLACE_KEEP_PAGES_H

#include "pipeline/cut/seating.h"
#include "pipeline/place/earlier_pages.h"

/** If a fresh arrangement moves sprites to other pages, replaces it with one that moves fewer. */
void keep_pages(Run *run, EarlierPages earlier, Arrangement *arrangement);

void warn_of_page_changes(const Run *run, EarlierPages earlier, const Seating *seating);

#endif
