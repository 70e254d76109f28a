// Looking for faults and waste in the art of an arranged run.
#ifndef INLAY_REVIEW_LINT_H
#define INLAY_REVIEW_LINT_H

#include "pipeline/run/run.h"
#include "review/findings.h"

typedef struct Lint {
    const Run *run;
    inlay_findings *findings;
    inlay_log *log;
    Arena arena;
    const char *kind;     /**< Of the test that is running. */
    bool *is_frame;       /**< By sprite: whether an animation has it. */
    size_t *visible_area; /**< By sprite. */
} Lint;

/** Adds a finding of the running kind, unless the sprite's settings allow that. `animation` may be NULL. */
#define LINT_ADD(lint, about, animation, ...)                                                          \
    (lint_allows(lint, about) ? (void)0                                                                \
                              : finding_add((lint)->findings,                                          \
                                            (inlay_finding){(lint)->kind, NULL, (about)->source->path, \
                                                            (about)->name.text, animation},            \
                                            __VA_ARGS__))

enum { LONGEST_KIND = 32 };

/** Copies the next of the words that commas part, and gives what follows it. */
const char *lint_next_word(const char *list, char *word, size_t capacity);

bool lint_allows(const Lint *lint, const Sprite *sprite);

static inline size_t lint_index(const Lint *lint, const Sprite *sprite) {
    return (size_t)(sprite - lint->run->sprites.items);
}

// Tests of one sprite's pixels.
void lint_stray_pixels(Lint *lint, const Sprite *sprite);
void lint_blank(Lint *lint, const Sprite *sprite);
void lint_normal_map(Lint *lint, const Sprite *sprite);
void lint_tile_size(Lint *lint, const Sprite *sprite);
void lint_halo(Lint *lint, const Sprite *sprite);
void lint_edge_contact(Lint *lint, const Sprite *sprite);
void lint_colors(Lint *lint, const Sprite *sprite);

// Tests of one animation.
void lint_gap(Lint *lint, const inlay_animation *animation);
void lint_frame_size(Lint *lint, const inlay_animation *animation);
void lint_pivot_jump(Lint *lint, const inlay_animation *animation);

// Tests of the sprites together.
void lint_duplicates(Lint *lint);
void lint_names(Lint *lint);

#endif
