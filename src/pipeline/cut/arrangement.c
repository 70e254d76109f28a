#include "pipeline/cut/arrangement.h"

static bool animation_is_split(const Arrangement *arrangement, const inlay_animation *animation) {
    for (size_t i = 1; i < animation->frame_count; i++) {
        if (placement_of(arrangement, animation->frames[i]).page !=
            placement_of(arrangement, animation->frames[0]).page) {
            return true;
        }
    }
    return false;
}

size_t count_split_animations(const Run *run, const Arrangement *arrangement) {
    size_t count = 0;
    for (size_t i = 0; i < run->atlas.animation_count; i++) {
        count += animation_is_split(arrangement, &run->atlas.animations[i]);
    }
    return count;
}

// With pages of a fixed size, equal areas are usual; the shape must then save a page.
bool beats_plain(const Run *run, RectLayout shaped, const Arrangement *plain) {
    int most_pages = run->settings->max_pages;
    if (!shaped.page_count || (most_pages && shaped.page_count > (size_t)most_pages)) {
        return false;
    }
    return plain->outcome != LAYOUT_DONE || (shaped.page_count <= plain->layout.page_count &&
                                             layout_area(&shaped, 0) < layout_area(&plain->layout, 0));
}

size_t count_page_changes(const Run *run, const Arrangement *arrangement, const int *earlier_pages) {
    if (arrangement->outcome != LAYOUT_DONE) {
        return SIZE_MAX;
    }
    size_t count = 0;
    for (size_t i = 0; earlier_pages && i < run->sprites.count; i++) {
        count += earlier_pages[i] >= 0 && earlier_pages[i] != placement_of(arrangement, i).page;
    }
    return count;
}
