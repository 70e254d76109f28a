// A bit for each pixel of each page, to check the places that a lock asks for.
#include "pack/rect/job.h"
#include "pack/rect/layout.h"
#include <assert.h>

enum { WORD_BITS = 64 };

/** One bit for each pixel of a page's room. */
typedef struct PageBits {
    inlay_size room;
    size_t row_words;
    uint64_t *words;
} PageBits;

struct Occupancy {
    const LayoutRules *rules;
    size_t page_count;
    PageBits pages[];
};

Occupancy *occupancy_create(const LayoutRules *rules, const inlay_size *reaches, size_t page_count,
                            Arena *arena) {
    Occupancy *occupancy = arena_alloc(arena, sizeof(Occupancy) + page_count * sizeof(PageBits));
    if (!occupancy) {
        return NULL;
    }
    occupancy->rules = rules;
    occupancy->page_count = page_count;
    inlay_size most = page_room(rules, layout_largest_page(rules));
    int gain = rules->padding - rules->border;
    for (size_t i = 0; i < page_count; i++) {
        inlay_size extent = {min_int(reaches[i].w + gain, most.w), min_int(reaches[i].h + gain, most.h)};
        PageBits *page = &occupancy->pages[i];
        page->room = reaches[i].w ? page_room(rules, page_around(rules, extent)) : (inlay_size){0, 0};
        page->room = (inlay_size){max_int(page->room.w, 0), max_int(page->room.h, 0)};
        page->row_words = (size_t)page->room.w / WORD_BITS + 1;
        if (!(page->words = ARENA_ARRAY(arena, uint64_t, page->row_words * (size_t)page->room.h))) {
            return NULL;
        }
    }
    return occupancy;
}

// Whether any pixel of `rect` is taken; or, with `take`, takes them all.
static bool test_or_take(PageBits *page, inlay_rect rect, bool take) {
    uint64_t found = 0;
    for (int x = rect.x, end = rect.x + rect.w; x < end && (take || !found);) {
        int bits = min_int(end - x, WORD_BITS - x % WORD_BITS);
        uint64_t mask = UINT64_MAX >> (WORD_BITS - bits) << x % WORD_BITS;
        uint64_t *word = page->words + (size_t)rect.y * page->row_words + x / WORD_BITS;
        for (int row = 0; row < rect.h; row++, word += page->row_words) {
            found |= *word & mask;
            *word |= take ? mask : 0;
        }
        x += bits;
    }
    return found != 0;
}

bool occupancy_claim_parts(Occupancy *occupancy, inlay_placement at, inlay_size size, const inlay_rect *parts,
                           size_t count) {
    const LayoutRules *rules = occupancy->rules;
    size = size_turned(size, at.rotated);
    inlay_rect rect = {at.x - rules->border, at.y - rules->border, size.w + rules->padding,
                       size.h + rules->padding};
    if ((size_t)at.page >= occupancy->page_count || (at.rotated && !layout_can_turn(rules)) ||
        (rules->cell > 1 && (rect.x % rules->cell || rect.y % rules->cell)) ||
        (rules->method == LAYOUT_GRID && (rect.x % rect.w || rect.y % rect.h))) {
        return false;
    }
    PageBits *page = &occupancy->pages[at.page];
    if (rect.x < 0 || rect.y < 0 || rect.x + rect.w > page->room.w || rect.y + rect.h > page->room.h) {
        return false;
    }
    for (int take = 0; take <= 1; take++) {
        for (const inlay_rect *part = parts; part < parts + count; part++) {
            assert(min_int(part->x, part->y) >= 0 && part->x + part->w <= rect.w &&
                   part->y + part->h <= rect.h);
            if (test_or_take(page, (inlay_rect){rect.x + part->x, rect.y + part->y, part->w, part->h},
                             take) &&
                !take) {
                return false;
            }
        }
    }
    return true;
}

bool occupancy_claim(Occupancy *occupancy, inlay_placement at, inlay_size size) {
    inlay_size turned = size_turned(size, at.rotated);
    int padding = occupancy->rules->padding;
    return occupancy_claim_parts(occupancy, at, size,
                                 &(inlay_rect){0, 0, turned.w + padding, turned.h + padding}, 1);
}
