// Pages to files. For PNG no whole page is ever in memory: each band is drawn and compressed by itself.
#ifndef INLAY_PIPELINE_OUTPUT_ENCODE_H
#define INLAY_PIPELINE_OUTPUT_ENCODE_H

#include "pipeline/output/band_store.h"
#include "pipeline/run/run.h"

typedef struct PageEncoding PageEncoding;

/** Plans the pages. It lives in the run's arena; call page_encoding_end if it is not NULL. */
inlay_status page_encoding_start(Run *run, BandStore *store, PageEncoding **encoding);

size_t page_encoding_band_count(const PageEncoding *encoding);

/** For any worker, in any order. */
void page_encoding_do_band(PageEncoding *encoding, size_t index, int worker);

/** If `status` is INLAY_OK, sets the parts of the run's first outputs and keeps the bands in the store. */
inlay_status page_encoding_end(PageEncoding *encoding, inlay_status status);

#endif
