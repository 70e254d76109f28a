// Strip packing with inlay's own layout code: the least height for rectangles in a given width.
//
// Usage: inlay-strips WORK_PER_MILLE FILE. The file holds a width, then a width and a height for each
// rectangle. It prints the processor seconds taken, then each rectangle's x and y.
#include "base/limits.h"
#include "base/memory.h"
#include "pack/rect/layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// 0 unless the text is a number from 1 to the longest side of a page.
static int parse_number(const char *text) {
    char *end = NULL;
    long number = strtol(text, &end, 10);
    return !*end && number > 0 && number <= LIMIT_PAGE_SIDE ? (int)number : 0;
}

static int read_number(void) {
    char word[16];
    return scanf("%15s", word) == 1 ? parse_number(word) : 0;
}

static bool read_pieces(PackRect **pieces, size_t *count) {
    size_t capacity = 0;
    for (int width = read_number(); width; width = read_number()) {
        int height = read_number();
        if (!height || !array_make_room(NULL, pieces, &capacity, *count, sizeof(PackRect))) {
            return false;
        }
        (*pieces)[(*count)++] = (PackRect){.size = {width, height}};
    }
    return feof(stdin);
}

static bool pack(const LayoutRules *rules, PackRect *pieces, size_t count) {
    Arena arena = {0};
    RectLayout layout = {0};
    bool done = layout_pieces(rules, pieces, count, NULL, &arena, &layout) == LAYOUT_DONE;
    arena_free(&arena);
    return done;
}

int main(int argc, char **argv) {
    LayoutRules rules = {.effort = EFFORT_BEST,
                         .max_size = {LIMIT_PAGE_SIDE, LIMIT_PAGE_SIDE},
                         .align = 1,
                         .max_pages = 1,
                         .work_per_mille = argc == 3 ? parse_number(argv[1]) : 0};
    rules.size.w = rules.work_per_mille && freopen(argv[2], "r", stdin) ? read_number() : 0;
    PackRect *pieces = NULL;
    size_t count = 0;
    bool is_read = rules.size.w && read_pieces(&pieces, &count);
    bool is_packed = is_read && pack(&rules, pieces, count);
    if (is_packed) {
        printf("%.3f\n", (double)clock() / CLOCKS_PER_SEC);
        for (size_t i = 0; i < count; i++) {
            printf("%d %d\n", pieces[i].at.x, pieces[i].at.y);
        }
    } else {
        fputs(is_read ? "the rectangles do not fit in a strip of that width\n"
                      : "usage: inlay-strips WORK_PER_MILLE FILE, which holds the strip's width, then W H "
                        "for each rectangle\n",
              stderr);
    }
    free(pieces);
    return is_packed ? EXIT_SUCCESS : EXIT_FAILURE;
}
