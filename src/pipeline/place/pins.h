// Which sprites stay where the lock has them.
#ifndef INLAY_PIPELINE_PLACE_PINS_H
#define INLAY_PIPELINE_PLACE_PINS_H

#include "pipeline/cut/pieces.h"
#include "project/lock.h"

typedef struct Pin {
    bool is_set;
    bool is_untouched;  /**< The lock has this very picture. */
    bool is_banned;     /**< Set by the caller: it must move, whatever the lock says. */
    inlay_placement at; /**< Of its piece. */
    size_t picture;     /**< Set by the caller: Sprite.picture as merging left it. */
} Pin;

/**
 * Settles a pin for each sprite. Untouched sprites come first, then repainted ones that still fit. It points
 * each Sprite.picture at the sprite whose piece it shares, so that equal pictures in two places both stay.
 * False if memory runs out.
 */
bool pins_settle(Run *run, const LayoutRules *rules, Lock lock, Pin *pins);

#endif
