#include "pack/rect/ground.h"

#include "pack/rect/page_size.h"

enum { WORD_BITS = 64 };

/** One bit for each pixel of a page's room. */
typedef struct Plot {
    inlay_size room;
    size_t row_words;
    uint64_t *words;
} Plot;

struct Ground {
    const LayoutRules *rules;
    size_t page_count;
    Plot plots[];
};

Ground *ground_create(const LayoutRules *rules, const inlay_size *reaches, size_t page_count, Arena *arena) {
    Ground *ground = arena_alloc(arena, sizeof(Ground) + page_count * sizeof(Plot));
    if (!ground) {
        return NULL;
    }
    ground->rules = rules;
    ground->page_count = page_count;
    inlay_size most = page_room(rules, layout_largest_page(rules));
    int gain = rules->padding - rules->border;
    for (size_t i = 0; i < page_count; i++) {
        inlay_size extent = {min_int(reaches[i].w + gain, most.w), min_int(reaches[i].h + gain, most.h)};
        Plot *plot = &ground->plots[i];
        plot->room = reaches[i].w ? page_room(rules, page_around(rules, extent)) : (inlay_size){0, 0};
        plot->room = (inlay_size){max_int(plot->room.w, 0), max_int(plot->room.h, 0)};
        plot->row_words = (size_t)plot->room.w / WORD_BITS + 1;
        if (!(plot->words = ARENA_ARRAY(arena, uint64_t, plot->row_words * (size_t)plot->room.h))) {
            return NULL;
        }
    }
    return ground;
}

// Whether any pixel of `rect` is taken; or, with `take`, takes them all.
static bool sweep(Plot *plot, inlay_rect rect, bool take) {
    uint64_t found = 0;
    for (int x = rect.x, end = rect.x + rect.w; x < end && !found;) {
        int bits = min_int(end - x, WORD_BITS - x % WORD_BITS);
        uint64_t mask = UINT64_MAX >> (WORD_BITS - bits) << x % WORD_BITS;
        uint64_t *word = plot->words + (size_t)rect.y * plot->row_words + x / WORD_BITS;
        for (int row = 0; row < rect.h; row++, word += plot->row_words) {
            found |= *word & mask;
            *word |= take ? mask : 0;
        }
        x += bits;
    }
    return found != 0;
}

bool ground_claim(Ground *ground, inlay_placement at, inlay_size size) {
    const LayoutRules *rules = ground->rules;
    size = size_turned(size, at.rotated);
    inlay_rect rect = {at.x - rules->border, at.y - rules->border, size.w + rules->padding,
                       size.h + rules->padding};
    if ((size_t)at.page >= ground->page_count || (at.rotated && !layout_can_turn(rules)) ||
        (rules->cell > 1 && (rect.x % rules->cell || rect.y % rules->cell)) ||
        (rules->method == LAYOUT_GRID && (rect.x % rect.w || rect.y % rect.h))) {
        return false;
    }
    Plot *plot = &ground->plots[at.page];
    if (rect.x < 0 || rect.y < 0 || rect.x + rect.w > plot->room.w || rect.y + rect.h > plot->room.h ||
        sweep(plot, rect, false)) {
        return false;
    }
    sweep(plot, rect, true);
    return true;
}
