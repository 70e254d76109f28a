#include "pipeline/cut/polygon_sprites.h"

#include "geometry/enclose.h"
#include "pack/dice/source.h"
#include "pipeline/cut/nest_by_page.h"
#include "pipeline/run/run.h"

#include <stdlib.h>

typedef struct Cutting {
    Run *run;
    const Arrangement *plain;
    Cutout *cutouts; /**< By piece, as are the next two. */
    Poses *poses;
    Tile **tiles;
} Cutting;

// A bit for each edge of the canvas. Only those are extruded.
static unsigned edges_reached(const TrimmedImage *trimmed) {
    return (trimmed->x == 0) | (trimmed->y == 0) << 1 |
           (trimmed->x + trimmed->image.w == trimmed->source.w) << 2 |
           (trimmed->y + trimmed->image.h == trimmed->source.h) << 3;
}

// A piece must suit every sprite that uses it.
static void gather_sprites(const Cutting *cutting) {
    const Sprites *sprites = &cutting->run->sprites;
    for (size_t i = 0; i < sprites->count; i++) {
        const Sprite *sprite = &sprites->items[i];
        const SpriteSettings *settings = sprite_settings(sprite);
        const TrimmedImage *own = &sprite->trimmed;
        Cutout *cutout = &cutting->cutouts[cutting->plain->pieces.piece_of[i]];
        int threshold = settings->trim ? settings->alpha_threshold : 0;
        if (!cutout->trimmed.image.pixels) {
            *cutout = (Cutout){*own, threshold, settings->extrude};
        }
        cutout->threshold = min_int(cutout->threshold, threshold);
        cutout->is_plain |= !sprite_may_be_shaped(sprite) ||
                            (cutout->extrude && edges_reached(own) != edges_reached(&cutout->trimmed));
    }
}

static bool trace_outline(Cutout *cutout, const Settings *settings, Arena *scratch, Arena *arena) {
    Image image = cutout->trimmed.image;
    Coverage visible = source_coverage(&(ShapeSource){cutout->trimmed, cutout->threshold}, scratch);
    Polygon polygon;
    if (!visible.words || !enclose_pixels((Bitmap){visible.words, visible.stride, image.w, image.h},
                                          settings->padding > 0, settings->max_vertices, scratch, &polygon)) {
        return false;
    }
    if (!polygon.count) {
        return true;
    }
    size_t count = (size_t)polygon.count;
    const Triangle *triangles = polygon_triangulate(polygon, scratch);
    cutout->polygon = (Polygon){arena_copy(arena, polygon.points, count * sizeof(Point)), polygon.count};
    cutout->triangles = triangles ? arena_copy(arena, triangles, (count - 2) * sizeof(Triangle)) : NULL;
    return cutout->polygon.points && cutout->triangles;
}

static void cut_piece(void *context, size_t index, int worker) {
    const Cutting *cutting = context;
    const Run *run = cutting->run;
    Cutout *cutout = &cutting->cutouts[index];
    Poses *poses = &cutting->poses[index];
    Arena *arena = &run->worker_arenas[worker];
    const LayoutRules *rules = &cutting->plain->rules;
    const PackRect *piece = &cutting->plain->pieces.items[index];
    Spacing spacing = {{piece->size.w + rules->padding, piece->size.h + rules->padding},
                       run->settings->padding,
                       rules->cell};
    Arena scratch = {0};
    bool done = cutout->is_plain || trace_outline(cutout, run->settings, &scratch, arena);
    arena_free(&scratch);
    if (done && cutout->polygon.count) {
        done = cutout_silhouette(cutout, spacing, INLAY_UPRIGHT, arena, &poses->upright) &&
               (!piece->may_rotate ||
                cutout_silhouette(cutout, spacing, run->consumers.rotation, arena, &poses->turned));
    }
    cutout->is_out_of_memory = !done;
}

// As for dice, extrusion repeats the edge of the untrimmed sprite, so the mesh's neighbours are true ones.
static bool extrude_tile(const Cutout *cutout, Arena *arena, Tile *tile, TileMask *mask) {
    int extrude = cutout->extrude;
    ShapeSource subject = {cutout->trimmed, .extrude = extrude};
    Patch whole = source_whole(&subject);
    Pixel *pixels = arena_alloc(arena, (size_t)patch_area(whole, extrude) * sizeof(Pixel));
    if (pixels) {
        Image image = source_copy(&subject, whole, extrude, pixels);
        *tile = (Tile){image, picture_hash(image), tile->x - extrude, tile->y - extrude,
                       0,     tile->rotation,      .mask = mask};
        mask->offset = (Point){extrude, extrude};
    }
    return pixels != NULL;
}

static void mask_tile(void *context, size_t index, int worker) {
    const Cutting *cutting = context;
    Cutout *cutout = &cutting->cutouts[index];
    Tile *tile = cutting->tiles[index];
    Arena *arena = &cutting->run->worker_arenas[worker];
    if (cutout->polygon.count) {
        TileMask *mask = ARENA_ARRAY(arena, TileMask, 1);
        tile->mask = mask;
        cutout->is_out_of_memory =
            !mask ||
            !cutout_mask(cutout, cutting->run->settings->padding, tile->rotation, arena, &mask->pixels) ||
            (cutout->extrude && !extrude_tile(cutout, arena, tile, mask));
    }
}

static inlay_status for_each_piece(Cutting *cutting, PoolTask task) {
    size_t count = cutting->plain->pieces.count;
    inlay_status status = run_on_pool(cutting->run, count, task, cutting);
    for (size_t i = 0; i < count && !status; i++) {
        status = cutting->cutouts[i].is_out_of_memory ? INLAY_NO_MEMORY : INLAY_OK;
    }
    return status;
}

static double owned_area(const Tile *tile) {
    const Mask *mask = &tile->mask->pixels;
    double area = 0;
    for (size_t i = 0; i < mask_span_count(mask); i++) {
        area += mask->spans[i].end - mask->spans[i].start;
    }
    return area;
}

static inlay_status seat_cutouts(Cutting *cutting, const Arrangement *arrangement, Seating *seating) {
    Run *run = cutting->run;
    int padding = run->settings->padding;
    if (!seat_pieces(run, arrangement, seating, cutting->tiles)) {
        return INLAY_NO_MEMORY;
    }
    inlay_status status = for_each_piece(cutting, mask_tile);
    for (size_t i = 0; i < run->sprites.count && !status; i++) {
        size_t piece = arrangement->pieces.piece_of[i];
        const Cutout *cutout = &cutting->cutouts[piece];
        Image image = cutout->trimmed.image;
        Seat *seat = &seating->seats[i];
        if (cutout->polygon.count &&
            !(seat->mesh = cutout_mesh(cutout, &run->sprites.items[i], seat, &run->arena))) {
            status = INLAY_NO_MEMORY;
        }
        if (cutout->polygon.count && arrangement->pieces.sprite_of[piece] == i) {
            seating->filled +=
                owned_area(cutting->tiles[piece]) - (double)(image.w + padding) * (image.h + padding);
        }
    }
    return status;
}

static bool nesting_wins(const Run *run, const Arrangement *nested, const Arrangement *plain) {
    return nested->outcome == LAYOUT_DONE && beats_plain(run, nested->layout, plain) &&
           (plain->outcome != LAYOUT_DONE ||
            count_split_animations(run, nested) <= count_split_animations(run, plain));
}

// Staying on their pages matters more than area.
static const Arrangement *keep_nested_pages(const Cutting *cutting, Arrangement *nested) {
    Run *run = cutting->run;
    const int *pages = nested->earlier_pages;
    if (count_page_changes(run, nested, pages) > 0) {
        nest_by_page(run, cutting->poses, nested);
    }
    bool wins = nested->outcome == LAYOUT_DONE &&
                count_page_changes(run, nested, pages) <= count_page_changes(run, cutting->plain, pages);
    return wins ? nested : cutting->plain;
}

// Where nesting saves nothing, or the layout keeps an order, the outlines still save drawing.
static inlay_status arrange_cutouts(Cutting *cutting, Seating *seating) {
    Run *run = cutting->run;
    const Arrangement *plain = cutting->plain;
    Arrangement nested = {plain->rules, plain->pieces, .outcome = LAYOUT_NO_SUCH_PAGE,
                          .earlier_pages = plain->earlier_pages};
    if (plain->rules.method == LAYOUT_DENSE) {
        Pieces *pieces = &nested.pieces;
        pieces->items = arena_copy(&run->arena, pieces->items, pieces->count * sizeof(PackRect));
        nested.outcome = pieces->items ? nest_pieces(&nested.rules, pieces->items, cutting->poses,
                                                     pieces->count, run->pool, &run->arena, &nested.layout)
                                       : LAYOUT_NO_MEMORY;
    }
    const Arrangement *best = nesting_wins(run, &nested, plain) ? &nested : plain;
    if (nested.outcome == LAYOUT_DONE && plain->earlier_pages &&
        (plain->is_kept || count_page_changes(run, best, plain->earlier_pages) > 0)) {
        best = keep_nested_pages(cutting, &nested);
    }
    inlay_status status = status_of_layout(nested.outcome);
    if (!status && best->outcome == LAYOUT_DONE) {
        status = seat_cutouts(cutting, best, seating);
        seating->draws_less = true;
    }
    return status;
}

inlay_status seat_polygons(Run *run, const Arrangement *plain, Seating *seating) {
    if (plain->outcome == LAYOUT_NO_SUCH_PAGE || plain->outcome == LAYOUT_PIECE_TOO_LARGE) {
        return INLAY_OK;
    }
    size_t count = plain->pieces.count;
    Cutting cutting = {run, plain, ARENA_ARRAY(&run->arena, Cutout, count),
                       ARENA_ARRAY(&run->arena, Poses, count), ARENA_ARRAY(&run->arena, Tile *, count)};
    if (!cutting.cutouts || !cutting.poses || !cutting.tiles) {
        return INLAY_NO_MEMORY;
    }
    gather_sprites(&cutting);
    inlay_status status = for_each_piece(&cutting, cut_piece);
    bool has_outline = false;
    for (size_t i = 0; i < count; i++) {
        has_outline |= cutting.cutouts[i].polygon.count > 0;
    }
    return status || !has_outline ? status : arrange_cutouts(&cutting, seating);
}
