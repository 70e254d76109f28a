// Faults in an animation. Numbered names are as often a set of tiles or variants, which owe each other
// nothing, so these tests look for the odd one out in what is otherwise regular.
#include "geometry/rect.h"
#include "image/landmarks.h"
#include "pipeline/run/picture.h"
#include "project/numbered.h"
#include "review/changes.h"
#include "review/lint.h"

#include <math.h>
enum { MOST_MISSING = 2, LEAST_JUMP = 3 };
static const double LEAST_JUMP_SHARE = 0.15;

static const Sprite *frame_at(const Lint *lint, const inlay_animation *animation, size_t step) {
    return &lint->run->sprites.items[animation->frames[step]];
}

// Negative if it has none, or is not of the first frame's series.
static long number_of(const Lint *lint, const inlay_animation *animation, size_t step) {
    const Sprite *sprite = frame_at(lint, animation, step);
    const Name *first = &frame_at(lint, animation, 0)->name;
    size_t start = name_number_start(&sprite->name);
    if (sprite->source->part || start == SIZE_MAX || start != name_number_start(first) ||
        strncmp(first->text, sprite->name.text, start) != 0) {
        return -1;
    }
    return name_number(&sprite->name);
}

// A list in the project file may skip a frame that is there.
static bool skips_a_sprite(const inlay_animation *animation, const Lint *lint, size_t step) {
    const Name *next = &lint->run->sprites.items[animation->frames[step - 1] + 1].name;
    const Name *own = &frame_at(lint, animation, step)->name;
    size_t start = name_number_start(own);
    return next != own && name_number_start(next) == start && strncmp(next->text, own->text, start) == 0;
}

void lint_gap(Lint *lint, const inlay_animation *animation) {
    long missing = 0;
    for (size_t i = 1; i < animation->frame_count && missing <= MOST_MISSING; i++) {
        long before = number_of(lint, animation, i - 1);
        long number = number_of(lint, animation, i);
        if (before < 0 || number <= before || animation->frames[i] <= animation->frames[i - 1] ||
            skips_a_sprite(animation, lint, i)) {
            return;
        }
        missing += number - before - 1;
    }
    if (missing > MOST_MISSING || (size_t)missing * 2 >= animation->frame_count) {
        return;
    }
    for (size_t i = 1; i < animation->frame_count; i++) {
        long before = number_of(lint, animation, i - 1);
        if (number_of(lint, animation, i) > before + 1) {
            LINT_ADD(lint, frame_at(lint, animation, i), animation->name,
                     "the animation \"%s\" goes from %ld to %ld. Add the missing frame, or renumber the rest",
                     animation->name, before, number_of(lint, animation, i));
        }
    }
}

// The majority's size, if there is one (Boyer and Moore's vote).
static inlay_size usual_size(const Lint *lint, const inlay_animation *animation) {
    inlay_size leader = {0};
    size_t lead = 0;
    for (size_t i = 0; i < animation->frame_count; i++) {
        inlay_size size = frame_at(lint, animation, i)->trimmed.source;
        leader = lead ? leader : size;
        lead = sizes_equal(size, leader) ? lead + 1 : lead - 1;
    }
    return leader;
}

// Frames that were cut to their art differ by nature. So do those that a pivot from the art holds steady.
static bool has_own_size(const Lint *lint, const Sprite *sprite) {
    PivotKind kind = sprite_settings(sprite)->pivot.kind;
    size_t canvas = (size_t)sprite->trimmed.source.w * (size_t)sprite->trimmed.source.h;
    bool is_cut_to_art = trim_threshold(lint->run, sprite->source) != TRIM_OFF &&
                         rect_area(trimmed_box(&sprite->trimmed)) == canvas &&
                         lint->visible_area[lint_index(lint, sprite)] < canvas;
    return is_cut_to_art || kind == PIVOT_FEET || kind == PIVOT_CENTROID || sprite->source->part;
}

void lint_frame_size(Lint *lint, const inlay_animation *animation) {
    inlay_size usual = usual_size(lint, animation);
    size_t odd_count = 0;
    for (size_t i = 0; i < animation->frame_count; i++) {
        odd_count += !sizes_equal(frame_at(lint, animation, i)->trimmed.source, usual);
    }
    bool is_declared = animation->durations && lint->run->settings->fps == 0;
    bool is_regular = odd_count == 1 && animation->frame_count >= 3;
    for (size_t i = 0; (is_declared || is_regular) && i < animation->frame_count; i++) {
        const Sprite *sprite = frame_at(lint, animation, i);
        inlay_size size = sprite->trimmed.source;
        if (!sizes_equal(size, usual) && !has_own_size(lint, sprite)) {
            LINT_ADD(lint, sprite, animation->name,
                     "\"%s\" is %dx%d where \"%s\" is otherwise %dx%d, so it may jump. Give the frames one "
                     "canvas size",
                     sprite->name.text, size.w, size.h, animation->name, usual.w, usual.h);
        }
    }
}

static inlay_vector middle_of_art(const Sprite *sprite) {
    inlay_vector middle = {0};
    image_find_centroid(sprite->trimmed.image, &middle);
    return (inlay_vector){sprite->trimmed.x + middle.x, sprite->trimmed.y + middle.y};
}

// A pivot that follows the art is doing its job. One that moves away from it throws the art aside.
static double jump_between(const Sprite *a, const Sprite *b) {
    inlay_vector moved = {b->logic->pivot->x - a->logic->pivot->x, b->logic->pivot->y - a->logic->pivot->y};
    inlay_vector from = middle_of_art(a);
    inlay_vector to = middle_of_art(b);
    inlay_vector drawn = {to.x - from.x, to.y - from.y};
    double seen = hypot(drawn.x - moved.x, drawn.y - moved.y);
    int extent = max_int(a->trimmed.image.w, a->trimmed.image.h);
    return seen - hypot(drawn.x, drawn.y) >= fmax(LEAST_JUMP, LEAST_JUMP_SHARE * extent) ? seen : 0;
}

void lint_pivot_jump(Lint *lint, const inlay_animation *animation) {
    for (size_t i = 1; i < animation->frame_count; i++) {
        const Sprite *a = frame_at(lint, animation, i - 1);
        const Sprite *b = frame_at(lint, animation, i);
        if (!a->logic->pivot != !b->logic->pivot) {
            const Sprite *without = a->logic->pivot ? b : a;
            LINT_ADD(lint, without, animation->name,
                     "\"%s\" has no pivot, but other frames of \"%s\" have. Widen the rule that sets it",
                     without->name.text, animation->name);
            return;
        }
        bool is_comparable = a->logic->pivot && sizes_equal(a->trimmed.source, b->trimmed.source) &&
                             lint->visible_area[lint_index(lint, a)] &&
                             lint->visible_area[lint_index(lint, b)];
        double jump = is_comparable ? jump_between(a, b) : 0;
        if (jump > 0) {
            LINT_ADD(lint, b, animation->name,
                     "the pivot of \"%s\" makes the art jump %d pixels from \"%s\". Correct it; for feet and "
                     "centroid pivots, set --share-pivot",
                     b->name.text, (int)lround(jump), a->name.text);
            return;
        }
    }
}
