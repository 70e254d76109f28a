// Fills in the results: a layout as each view has it, with frames to export and tiles to draw on its pages.
#include "pipeline/result.h"

#include "pipeline/load/load.h"
#include "pipeline/place/place.h"

#include <stdlib.h>

inlay_status result_start(const Plan *plan, const Work *work, PackResult *result) {
    if (!(result->views = ARENA_ARRAY(work->arena, ViewResult, plan->view_count))) {
        return log_no_memory(work->log);
    }
    result->plan = plan;
    result->view_count = plan->view_count;
    for (const View *view = plan->views; view < plan->views + plan->view_count; view++) {
        result->views[view->index] =
            (ViewResult){view, .atlas = {view->output.name, view->base_name, view->scale, view->settings}};
    }
    return INLAY_OK;
}

// Until the list is allocated, it only counts.
static void add_source(SourceFiles *sources, SourceFile file) {
    if (sources->items) {
        sources->items[sources->count] = file;
    }
    sources->count++;
}

static void list_sources(const Art *art, SourceFiles *sources) {
    for (size_t i = 0; i < art->sprites.count; i++) {
        const Sprite *sprite = &art->sprites.items[i];
        add_source(sources, (SourceFile){sprite->file, sprite->source->path, sprite->name.text});
        for (size_t j = 0; j < art->extra_count; j++) {
            const Sprite *extra = art->extras[j].for_sprite[i];
            if (extra) {
                add_source(sources, (SourceFile){extra->file, extra->source->path, sprite->name.text});
            }
        }
    }
    for (const Source *whole = art->files.items; whole < art->files.items + art->files.count; whole++) {
        for (size_t i = 0; whole->parts && i < whole->parts->file_count; i++) {
            const PartFile *file = &whole->parts->files[i];
            add_source(sources, (SourceFile){file->info.id, file->path, .whole = whole->path});
        }
    }
}

// NULL if memory runs out.
static const bool *find_normal_maps(const Art *art, Arena *arena) {
    bool *has_map = ARENA_ARRAY(arena, bool, art->sprites.count);
    for (const ExtraImages *extra = art->extras; has_map && extra < art->extras + art->extra_count; extra++) {
        for (size_t i = 0; extra->plane == PLANE_NORMAL && i < art->sprites.count; i++) {
            has_map[i] |= extra->for_sprite[i] != NULL;
        }
    }
    return has_map;
}

inlay_status result_finish_layout(const Art *art, const Work *work, PackResult *result) {
    for (ViewResult *own = result->views; own < result->views + result->view_count; own++) {
        const View *view = own->view;
        own->atlas.settings =
            resolve_stated_settings(view, art->inherited, own->atlas.tiles.has_cells, work->arena);
        if (!own->atlas.settings) {
            return log_no_memory(work->log);
        }
        if (view->color != view) {
            result->views[view->color->index].atlas.companions[view->plane] = &own->atlas;
        }
    }
    result->views->summary.reused_sources = art->reused_count;
    SourceFiles counted = {0};
    list_sources(art, &counted);
    result->sources = (SourceFiles){ARENA_ARRAY(work->arena, SourceFile, counted.count)};
    list_sources(art, &result->sources);
    result->has_normal_map = find_normal_maps(art, work->arena);
    return result->sources.items && result->has_normal_map ? INLAY_OK : log_no_memory(work->log);
}

void result_free(PackResult *result) {
    for (size_t i = 0; i < result->view_count; i++) {
        outputs_free(&result->views[i].outputs);
    }
    scan_free(&result->scan);
    scratch_free(&result->cache_file);
    *result = (PackResult){0};
}

/* A view's atlas */

typedef struct AtlasMaker {
    SpriteGroup group;
    size_t index; /**< Of the view in the group. */
    const Sprites *sprites;
    const Layout *layout;
    const Work *work;
    Tile **tile_of;  /**< By placement. */
    TileList *tiles; /**< By page. */
} AtlasMaker;

static int in_view(const AtlasMaker *maker, int length) {
    return length_in_view(maker->group, maker->index, length);
}

// As a rectangle.
static Tile placed_tile(const AtlasMaker *maker, size_t index) {
    const Placement *placement = &maker->layout->placements[index];
    Tile tile = piece_tile(placement->piece, maker->group, maker->index);
    tile.x += in_view(maker, placement->at.x);
    tile.y += in_view(maker, placement->at.y);
    tile.rotation = placement->at.rotated ? maker->group.views[0].view->caps.rotation : INLAY_UPRIGHT;
    return tile;
}

/* Pages */

static bool make_pages(AtlasMaker *maker, ViewResult *result) {
    const Layout *layout = maker->layout;
    const TextureSettings *texture = &maker->sprites->view->settings->texture;
    Arena *arena = maker->work->arena;
    Atlas *atlas = &result->atlas;
    result->summary.page_count = atlas->page_count = layout->page_count;
    atlas->pages = ARENA_ARRAY(arena, inlay_page, layout->page_count);
    atlas->page_frames = ARENA_ARRAY(arena, IndexList, layout->page_count);
    result->tiles = maker->tiles = ARENA_ARRAY(arena, TileList, layout->page_count);
    if (!atlas->pages || !atlas->page_frames || !maker->tiles) {
        return false;
    }
    for (size_t i = 0; i < maker->sprites->count; i++) {
        atlas->page_frames[layout->placements[layout->placement_of[i]].at.page].count++;
    }
    for (size_t i = 0; i < layout->count; i++) {
        maker->tiles[layout->placements[i].at.page].count++;
    }
    for (size_t i = 0; i < layout->page_count; i++) {
        inlay_size size = {in_view(maker, layout->pages[i].w), in_view(maker, layout->pages[i].h)};
        atlas->pages[i] =
            (inlay_page){page_file_name(arena, atlas, i, texture_extensions[texture->kind]), size};
        for (int level = 0; level < texture_stored_levels(texture, size); level++) {
            result->summary.gpu_bytes += texture_level_bytes(texture, size_of_level(size, level));
        }
        atlas->page_frames[i] = (IndexList){ARENA_ARRAY(arena, size_t, atlas->page_frames[i].count)};
        maker->tiles[i] = (TileList){ARENA_ARRAY(arena, Tile, maker->tiles[i].count)};
        if (!atlas->pages[i].image || !atlas->page_frames[i].items || !maker->tiles[i].items) {
            return false;
        }
    }
    return true;
}

/* Frames */

static void add_quad(const AtlasMaker *maker, const Sprite *sprite, const Piece *die, Tile tile,
                     inlay_vector *vertices, inlay_vector *uvs) {
    static const Point corners[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    int ring = in_view(maker, die->margin);
    inlay_rect rect = {in_view(maker, die->rect.x), in_view(maker, die->rect.y)};
    rect.w = min_int(in_view(maker, die->rect.w), sprite->trimmed.image.w - rect.x);
    rect.h = min_int(in_view(maker, die->rect.h), sprite->trimmed.image.h - rect.y);
    for (int i = 0; i < 4; i++) {
        Point corner = {corners[i].x * rect.w, corners[i].y * rect.h};
        Point stored =
            point_turned((Point){ring + corner.x, ring + corner.y}, image_size(tile.image), tile.rotation);
        vertices[i] =
            (inlay_vector){sprite->trimmed.x + rect.x + corner.x, sprite->trimmed.y + rect.y + corner.y};
        uvs[i] = (inlay_vector){tile.x + stored.x, tile.y + stored.y};
    }
}

// NULL if memory runs out.
static const inlay_mesh *dice_mesh(const AtlasMaker *maker, const Sprite *sprite, const DicedSprite *diced) {
    static const uint32_t quad_indices[] = {0, 1, 2, 0, 2, 3};
    Arena *arena = maker->work->arena;
    size_t count = diced->pieces.count;
    inlay_vector *vertices = ARENA_ARRAY(arena, inlay_vector, 4 * count);
    inlay_vector *uvs = ARENA_ARRAY(arena, inlay_vector, 4 * count);
    uint32_t *indices = ARENA_ARRAY(arena, uint32_t, 6 * count);
    if (!vertices || !uvs || !indices) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        add_quad(maker, sprite, &diced->pieces.items[i], placed_tile(maker, diced->boxes[i]),
                 vertices + 4 * i, uvs + 4 * i);
        for (size_t j = 0; j < 6; j++) {
            indices[6 * i + j] = (uint32_t)(4 * i) + quad_indices[j];
        }
    }
    return arena_copy(arena, &(inlay_mesh){vertices, uvs, 4 * count, indices, 2 * count, .is_diced = true},
                      sizeof(inlay_mesh));
}

// False if memory runs out.
static bool make_frame(const AtlasMaker *maker, size_t index, inlay_frame *frame) {
    const Layout *layout = maker->layout;
    const Sprite *sprite = &maker->sprites->items[index];
    const Placement *placement = &layout->placements[layout->placement_of[index]];
    *frame = (inlay_frame){.name = sprite->name.text,
                           .file = sprite->source->path,
                           .source = sprite->trimmed.source,
                           .trim = picture_box(sprite),
                           .page = placement->at.page,
                           .logic = sprite->logic,
                           .part = sprite->source->part_name};
    if (layout->diced && layout->diced[index].pieces.items->images) {
        return (frame->mesh = dice_mesh(maker, sprite, &layout->diced[index])) != NULL;
    }
    Tile tile = placed_tile(maker, layout->placement_of[index]);
    frame->x = tile.x;
    frame->y = tile.y;
    frame->rotation = tile.rotation;
    PosedOutline posed = {placement->outline, sprite, maker->sprites->view, tile.rotation};
    return !posed.outline || (frame->mesh = outline_mesh(posed, (Point){tile.x, tile.y}, maker->work->arena));
}

static bool make_frames(const AtlasMaker *maker, ViewResult *result) {
    Atlas *atlas = &result->atlas;
    if (!(atlas->frames = ARENA_ARRAY(maker->work->arena, inlay_frame, maker->sprites->count))) {
        return false;
    }
    for (; atlas->frame_count < maker->sprites->count; atlas->frame_count++) {
        inlay_frame *frame = &atlas->frames[atlas->frame_count];
        if (!make_frame(maker, atlas->frame_count, frame)) {
            return false;
        }
        atlas->page_frames[frame->page].items[atlas->page_frames[frame->page].count++] = atlas->frame_count;
        result->summary.mesh_count += frame->mesh != NULL;
        result->summary.vertex_count += frame->mesh ? frame->mesh->vertex_count : 0;
    }
    return true;
}

/* Tiles */

// As for dice, extrusion repeats the edge of the untrimmed sprite, so the mesh's neighbours are true ones.
static bool extrude_along_outline(const Sprite *sprite, Arena *arena, Tile *tile, TileMask *mask) {
    int extrude = tile->extrude;
    ShapeSource source = {sprite->trimmed, .extrude = extrude};
    Patch whole = source_whole(&source);
    Pixel *pixels = arena_alloc(arena, (size_t)patch_area(whole, extrude) * sizeof(Pixel));
    if (pixels) {
        Image image = source_copy(&source, whole, extrude, pixels);
        *tile = (Tile){image, picture_hash(image), tile->x - extrude, tile->y - extrude,
                       0,     tile->rotation,      .mask = mask};
        mask->offset = (Point){extrude, extrude};
    }
    return pixels != NULL;
}

static bool mask_tile(void *context, size_t index, int worker) {
    AtlasMaker *maker = context;
    const Placement *placement = &maker->layout->placements[index];
    if (!placement->outline) {
        return true;
    }
    Arena *arena = &maker->work->worker_arenas[worker];
    Tile *tile = maker->tile_of[index];
    PosedOutline posed = {placement->outline, &maker->sprites->items[placement->piece->sprite],
                          maker->sprites->view, tile->rotation};
    TileMask *mask = ARENA_ARRAY(arena, TileMask, 1);
    tile->mask = mask;
    return mask && outline_mask(posed, arena, &mask->pixels) &&
           (!tile->extrude || extrude_along_outline(posed.sprite, arena, tile, mask));
}

// With its padding.
static double filled_area(const AtlasMaker *maker, size_t index) {
    const Tile *tile = maker->tile_of[index];
    int padding = maker->sprites->view->settings->padding;
    if (maker->layout->diced) {
        return (double)size_area(die_box(maker->layout->placements[index].piece, maker->group, maker->index));
    }
    double area = tile->mask ? 0 : (double)(tile->image.w + padding) * (tile->image.h + padding);
    for (size_t i = 0; tile->mask && i < mask_span_count(&tile->mask->pixels); i++) {
        area += tile->mask->pixels.spans[i].end - tile->mask->pixels.spans[i].start;
    }
    return area;
}

// Nested tiles may have the same corner, but then differ in what they draw.
static int compare_places(const void *first, const void *second) {
    const Tile *a = first;
    const Tile *b = second;
    if (a->y != b->y || a->x != b->x) {
        return a->y != b->y ? a->y - b->y : a->x - b->x;
    }
    return (tile_key(a, 0) > tile_key(b, 0)) - (tile_key(a, 0) < tile_key(b, 0));
}

// The palette of --texture png8 depends on the order of a page's tiles. That is the order of their sprites,
// or in which dice were added. A view that follows another goes by place, and so do dice that a lock keeps,
// whose order of adding depends on the lock.
static inlay_status make_tiles(AtlasMaker *maker, ViewResult *result) {
    const Layout *layout = maker->layout;
    const View *view = maker->sprites->view;
    bool has_outlines = false;
    for (size_t i = 0; i < (layout->diced ? layout->count : maker->sprites->count); i++) {
        size_t index = layout->diced ? i : layout->placement_of[i];
        const Placement *placement = &layout->placements[index];
        if (layout->diced || placement->piece->sprite == i) {
            TileList *list = &maker->tiles[placement->at.page];
            maker->tile_of[index] = &list->items[list->count++];
            *maker->tile_of[index] = placed_tile(maker, index);
            has_outlines |= placement->outline != NULL;
        }
    }
    inlay_status status = has_outlines ? work_try(maker->work, layout->count, mask_tile, maker) : INLAY_OK;
    if (status != INLAY_OK) {
        return status;
    }
    double filled = 0;
    for (size_t i = 0; i < layout->count; i++) {
        filled += filled_area(maker, i);
    }
    double area = 0;
    for (size_t i = 0; i < layout->page_count; i++) {
        area += layout_area(&(RectLayout){&result->atlas.pages[i].size, 1}, view->settings->padding);
        if (maker->index > 0 || (layout->diced && view_keeps_layout(view))) {
            qsort(maker->tiles[i].items, maker->tiles[i].count, sizeof(Tile), compare_places);
        }
    }
    result->summary.occupancy = filled / area;
    return INLAY_OK;
}

inlay_status make_atlas(SpriteGroup group, size_t view, const Layout *layout, const Work *work,
                        ViewResult *result) {
    const Sprites *sprites = &group.views[view];
    result->sprites = *sprites;
    result->originals = layout->originals;
    result->lock = view ? (Bytes){0} : layout->lock;
    result->atlas.tiles = view ? (TileNumbers){0} : layout->tiles;
    result->atlas.format_order = layout->format_order;
    result->atlas.animations = sprites->animations;
    result->summary.animation_count = result->atlas.animation_count = sprites->animation_count;
    result->summary.frame_count = sprites->count;
    result->summary.merged_count = layout->merged_count;
    Arena scratch = {work->arena->allocator};
    AtlasMaker maker = {group, view, sprites, layout, work, ARENA_ARRAY(&scratch, Tile *, layout->count)};
    bool has_memory = maker.tile_of && make_pages(&maker, result) && make_frames(&maker, result);
    inlay_status status = has_memory ? make_tiles(&maker, result) : log_no_memory(work->log);
    arena_free(&scratch);
    return status;
}
