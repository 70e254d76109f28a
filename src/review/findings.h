// Adding to a list of findings.
#ifndef INLAY_REVIEW_FINDINGS_H
#define INLAY_REVIEW_FINDINGS_H

#include "base/log.h"
#include "base/memory.h"

struct inlay_findings {
    Arena arena;
    inlay_finding *items;
    size_t count, capacity;
    bool failed; /**< Memory ran out, so the list is not whole. */
};

/** `about` has a constant kind and no text. Its other parts are copied. */
void finding_add(inlay_findings *findings, inlay_finding about, const char *format, ...) PRINTF_LIKE(3, 4);

/** Of those from `first` on. Sprites move because others change, and the cause should be read first. */
void findings_put_moves_last(inlay_findings *findings, size_t first);

/** Gives `pointer`, and notes a lack of memory if that is NULL. */
static inline void *findings_need(inlay_findings *findings, void *pointer) {
    findings->failed |= !pointer;
    return pointer;
}

static inline inlay_status findings_status(const inlay_findings *findings, inlay_log *log) {
    return findings->failed ? log_no_memory(log) : INLAY_OK;
}

#endif
