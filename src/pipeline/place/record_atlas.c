#include "pipeline/place/record_atlas.h"

#include "pipeline/run/run.h"

static bool record_pages(Run *run, const Seating *seating) {
    Atlas *atlas = &run->atlas;
    const TextureSettings *texture = &run->settings->texture;
    atlas->page_count = seating->page_count;
    atlas->pages = ARENA_ARRAY(&run->arena, inlay_page, atlas->page_count);
    atlas->page_frames = ARENA_ARRAY(&run->arena, IndexList, atlas->page_count);
    run->page_tiles = seating->page_tiles;
    if (!atlas->pages || !atlas->page_frames) {
        return false;
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        atlas->page_frames[seating->seats[i].page].count++;
    }
    for (size_t i = 0; i < atlas->page_count; i++) {
        inlay_size size = seating->pages[i];
        atlas->pages[i] =
            (inlay_page){page_file_name(&run->arena, atlas, i, texture_extensions[texture->kind]), size};
        for (int level = 0; level < texture_stored_levels(texture, size); level++) {
            run->summary.gpu_bytes += texture_level_bytes(texture, size_of_level(size, level));
        }
        atlas->page_frames[i] = (IndexList){ARENA_ARRAY(&run->arena, size_t, atlas->page_frames[i].count)};
        if (!atlas->pages[i].image || !atlas->page_frames[i].items) {
            return false;
        }
    }
    return true;
}

static bool record_frames(Run *run, const Seating *seating) {
    Atlas *atlas = &run->atlas;
    if (!(atlas->frames = ARENA_ARRAY(&run->arena, inlay_frame, run->sprites.count))) {
        return false;
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        const Sprite *sprite = &run->sprites.items[i];
        const Seat *seat = &seating->seats[i];
        atlas->frames[atlas->frame_count++] = (inlay_frame){.name = sprite->name.text,
                                                            .file = sprite->source->path,
                                                            .source = sprite->trimmed.source,
                                                            .trim = picture_box(sprite),
                                                            .page = seat->page,
                                                            .x = seat->x,
                                                            .y = seat->y,
                                                            .rotation = seat->rotation,
                                                            .logic = sprite->logic,
                                                            .mesh = seat->mesh,
                                                            .part = sprite->source->part_name};
        atlas->page_frames[seat->page].items[atlas->page_frames[seat->page].count++] = i;
        run->summary.mesh_count += seat->mesh != NULL;
        run->summary.vertex_count += seat->mesh ? seat->mesh->vertex_count : 0;
    }
    RectLayout layout = {seating->pages, seating->page_count};
    run->summary.frame_count = atlas->frame_count;
    run->summary.page_count = atlas->page_count;
    run->summary.animation_count = atlas->animation_count;
    run->summary.merged_count = seating->merged_count;
    run->summary.occupancy = seating->filled / layout_area(&layout, run->settings->padding);
    return true;
}

inlay_status record_atlas(Run *run, const Seating *seating) {
    return record_pages(run, seating) && record_frames(run, seating) ? INLAY_OK : log_no_memory(run->log);
}
