#include "review/findings.h"

#include "base/text.h"

#include <stdlib.h>

inlay_findings *inlay_findings_create(void) {
    return calloc(1, sizeof(inlay_findings));
}

void inlay_findings_destroy(inlay_findings *findings) {
    if (findings) {
        arena_free(&findings->arena);
        free(findings->items);
        free(findings);
    }
}

const inlay_finding *inlay_findings_item(const inlay_findings *findings, size_t index) {
    return index < findings->count ? &findings->items[index] : NULL;
}

static const char *keep(inlay_findings *findings, const char *text) {
    return text ? findings_need(findings, arena_text(&findings->arena, text)) : NULL;
}

void finding_add(inlay_findings *findings, inlay_finding about, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    about.text = findings_need(findings, arena_vprintf(&findings->arena, format, arguments));
    va_end(arguments);
    about.file = keep(findings, about.file);
    about.sprite = keep(findings, about.sprite);
    about.animation = keep(findings, about.animation);
    findings->failed =
        findings->failed || !ARRAY_ADD(NULL, findings->items, findings->count, findings->capacity, about);
}

void findings_put_moves_last(inlay_findings *findings, size_t first) {
    inlay_finding *moves = findings_need(findings, calloc(findings->count - first + 1, sizeof *moves));
    size_t move_count = 0;
    size_t end = first;
    for (size_t i = first; moves && i < findings->count; i++) {
        bool is_move = text_equal(findings->items[i].kind, "moved");
        *(is_move ? &moves[move_count++] : &findings->items[end++]) = findings->items[i];
    }
    for (size_t i = 0; i < move_count; i++) {
        findings->items[end + i] = moves[i];
    }
    free(moves);
}
