// Lays out plain rectangles, as for a glyph cache or a light map, with memory from the program's own
// allocator. No pixels, files or threads are involved.
#include <inlay.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 4 };

static void *allocate(void *context, size_t size) {
    void *block = malloc(size);
    *(int *)context += block != NULL;
    return block;
}

static void release(void *context, void *block) {
    --*(int *)context;
    free(block);
}

int main(void) {
    int blocks_in_use = 0;
    const inlay_allocator allocator = {allocate, release, &blocks_in_use};

    inlay_rect_options options;
    inlay_rect_options_init(&options, sizeof options);
    options.padding = 0;
    options.allocator = &allocator;

    const inlay_rect_request rects[COUNT] = {
        {{64, 32}, false}, {{32, 64}, true}, {{32, 32}, false}, {{32, 32}, false}};
    inlay_placement at[COUNT];
    inlay_size pages[COUNT];
    size_t page_count = 0;
    inlay_status status = inlay_rects_pack(&options, rects, COUNT, at, pages, &page_count, NULL);
    if (status != INLAY_OK) {
        fprintf(stderr, "packing failed: %s\n", inlay_status_name(status));
        return 1;
    }

    printf("%zu page of %dx%d\n", page_count, pages[0].w, pages[0].h);
    for (size_t i = 0; i < COUNT; i++) {
        inlay_size size = rects[i].size;
        printf("%dx%d at %d,%d\n", at[i].rotated ? size.h : size.w, at[i].rotated ? size.w : size.h, at[i].x,
               at[i].y);
    }
    return blocks_in_use != 0;
}
