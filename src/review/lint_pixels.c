// Faults in one sprite's pixels.
#include "geometry/rect.h"
#include "pipeline/run/picture.h"
#include "pipeline/views/supplies.h"
#include "review/lint.h"

#include <stdlib.h>

// A stray is faint, and has hardly any company within reach. Many of them are a glow's dithered rim.
enum { FAINT_ALPHA = 24, STRAY_REACH = 4, MOST_COMPANY = 4, MOST_STRAYS = 8, LEAST_WASTE = 64 };
static const double LEAST_WASTED_SHARE = 0.2;

static unsigned alpha_at(Image image, int x, int y) {
    bool is_inside = x >= 0 && y >= 0 && x < image.w && y < image.h;
    return is_inside ? pixel_alpha(image.pixels[(size_t)y * (size_t)image.w + (size_t)x]) : 0;
}

static bool is_stray(Image image, int x, int y) {
    int company = 0;
    for (int v = y - STRAY_REACH; v <= y + STRAY_REACH && company <= MOST_COMPANY; v++) {
        for (int u = x - STRAY_REACH; u <= x + STRAY_REACH; u++) {
            unsigned alpha = alpha_at(image, u, v);
            company += alpha > FAINT_ALPHA ? MOST_COMPANY + 1 : alpha > 0;
        }
    }
    return company <= MOST_COMPANY;
}

static inlay_rect box_without_strays(Image image) {
    inlay_rect box = {0};
    for (int y = 0; y < image.h; y++) {
        for (int x = 0; x < image.w; x++) {
            if (!rect_holds(box, x, y) && alpha_at(image, x, y) && !is_stray(image, x, y)) {
                box = rect_around(box, (inlay_rect){x, y, 1, 1});
            }
        }
    }
    return box;
}

void lint_stray_pixels(Lint *lint, const Sprite *sprite) {
    const TrimmedImage *trimmed = &sprite->trimmed;
    Image image = trimmed->image;
    if (trim_threshold(lint->run, sprite->source) == TRIM_OFF) {
        return;
    }
    inlay_rect art = box_without_strays(image);
    inlay_rect all = art;
    inlay_rect first = {0};
    size_t count = 0;
    unsigned strongest = 0;
    for (int y = 0; rect_area(art) && y < image.h; y++) {
        for (int x = 0; x < image.w; x++) {
            unsigned alpha = rect_holds(art, x, y) ? 0 : alpha_at(image, x, y);
            if (alpha) {
                first = count++ ? first : (inlay_rect){x, y};
                all = rect_around(all, (inlay_rect){x, y, 1, 1});
                strongest = alpha > strongest ? alpha : strongest;
            }
        }
    }
    size_t waste = rect_area(all) - rect_area(art);
    if (count <= MOST_STRAYS && waste >= LEAST_WASTE &&
        (double)waste >= LEAST_WASTED_SHARE * (double)rect_area(all)) {
        LINT_ADD(
            lint, sprite, NULL,
            "\"%s\" trims to %dx%d and not to %dx%d, because of %zu faint pixel%s %s %d,%d. Erase %s, or "
            "set --alpha-threshold %u",
            sprite->name.text, all.w, all.h, art.w, art.h, count, plural(count),
            count == 1 ? "at" : "starting at", trimmed->x + first.x, trimmed->y + first.y,
            count == 1 ? "it" : "them", strongest);
    }
}

// A blank frame is a blink or a pause.
void lint_blank(Lint *lint, const Sprite *sprite) {
    size_t index = lint_index(lint, sprite);
    if (lint->visible_area[index] == 0 && !lint->is_frame[index] && !sprite->source->part) {
        LINT_ADD(lint, sprite, NULL,
                 "\"%s\" has no visible pixel. Export it again with its layers shown, or remove it",
                 sprite->name.text);
    }
}

void lint_normal_map(Lint *lint, const Sprite *sprite) {
    const Run *run = lint->run;
    const char *suffix = plane_suffix(run->settings, PLANE_NORMAL);
    if (suffix && !best_drawing(run, lint_index(lint, sprite), PLANE_NORMAL, run->atlas.scale).sprite) {
        LINT_ADD(lint, sprite, NULL,
                 "\"%s\" has no normal map, so it is lit as flat. Add a file that ends in %s",
                 sprite->name.text, suffix);
    }
}

void lint_tile_size(Lint *lint, const Sprite *sprite) {
    inlay_size tile = sprite_settings(sprite)->lint.tile_size;
    inlay_size size = sprite->trimmed.source;
    if (tile.w && (size.w % tile.w || size.h % tile.h)) {
        LINT_ADD(lint, sprite, NULL, "\"%s\" is %dx%d, which is no multiple of %dx%d. Make its canvas %dx%d",
                 sprite->name.text, size.w, size.h, tile.w, tile.h, (size.w + tile.w - 1) / tile.w * tile.w,
                 (size.h + tile.h - 1) / tile.h * tile.h);
    }
}

// Only the rim of the solid art counts, so a soft shadow or a pane of glass is no halo.
void lint_halo(Lint *lint, const Sprite *sprite) {
    int most = sprite_settings(sprite)->lint.max_halo;
    Image image = sprite->trimmed.image;
    size_t rim = 0;
    for (int y = 0; most && y < image.h; y++) {
        for (int x = 0; x < image.w; x++) {
            unsigned alpha = alpha_at(image, x, y);
            rim += alpha > 0 && alpha < 255 &&
                   (alpha_at(image, x - 1, y) == 255 || alpha_at(image, x + 1, y) == 255 ||
                    alpha_at(image, x, y - 1) == 255 || alpha_at(image, x, y + 1) == 255);
        }
    }
    size_t visible = lint->visible_area[lint_index(lint, sprite)];
    if (rim * 100 > visible * (size_t)most) {
        LINT_ADD(lint, sprite, NULL,
                 "a partly clear fringe makes up %zu%% of \"%s\", and %d%% is allowed. Export it without "
                 "anti-aliasing, or clean its edge",
                 (rim * 100 + visible - 1) / visible, sprite->name.text, most);
    }
}

static bool shows_in(const Sprite *sprite, inlay_rect part) {
    const TrimmedImage *trimmed = &sprite->trimmed;
    part = rect_overlap(part, trimmed_box(trimmed));
    bool shows = false;
    for (int y = part.y; y < part.y + part.h; y++) {
        for (int x = part.x; x < part.x + part.w; x++) {
            shows |= alpha_at(trimmed->image, x - trimmed->x, y - trimmed->y) > 0;
        }
    }
    return shows;
}

// A tile or a nine-slice that fills its canvas is meant to.
void lint_edge_contact(Lint *lint, const Sprite *sprite) {
    int w = sprite->trimmed.source.w;
    int h = sprite->trimmed.source.h;
    if (!sprite_settings(sprite)->lint.clear_edges || sprite->slice ||
        lint->visible_area[lint_index(lint, sprite)] == (size_t)w * (size_t)h) {
        return;
    }
    const struct {
        const char *name;
        inlay_rect pixels;
    } edges[] = {{"left", {0, 0, 1, h}},
                 {"top", {0, 0, w, 1}},
                 {"right", {w - 1, 0, 1, h}},
                 {"bottom", {0, h - 1, w, 1}}};
    Buffer touched = {0};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        if (shows_in(sprite, edges[i].pixels)) {
            buffer_printf(&touched, "%s%s", touched.size ? ", " : "", edges[i].name);
        }
    }
    if (touched.size) {
        LINT_ADD(lint, sprite, NULL,
                 "\"%s\" touches the edge of its canvas (%s), so it may be cut off. Enlarge the canvas",
                 sprite->name.text, buffer_string(&touched));
    }
    lint->findings->failed |= touched.failed;
    buffer_free(&touched);
}

static int compare_pixels(const void *first, const void *second) {
    Pixel a = *(const Pixel *)first;
    Pixel b = *(const Pixel *)second;
    return (a > b) - (a < b);
}

void lint_colors(Lint *lint, const Sprite *sprite) {
    size_t most = (size_t)sprite_settings(sprite)->lint.max_colors;
    Image image = sprite->trimmed.image;
    size_t area = (size_t)image.w * (size_t)image.h;
    Pixel *sorted = most ? findings_need(lint->findings, malloc(area * sizeof(Pixel))) : NULL;
    if (!sorted) {
        return;
    }
    memcpy(sorted, image.pixels, area * sizeof(Pixel));
    qsort(sorted, area, sizeof(Pixel), compare_pixels);
    size_t count = 0;
    for (size_t i = 0; i < area; i++) {
        count += pixel_alpha(sorted[i]) && (i == 0 || sorted[i] != sorted[i - 1]);
    }
    free(sorted);
    if (count > most) {
        LINT_ADD(lint, sprite, NULL, "\"%s\" has %zu colours, and %zu are allowed. Reduce it to its palette",
                 sprite->name.text, count, most);
    }
}
