// Rebuilds each sprite from the outputs on disk. Their data is compared with the fresh data as one reader
// sees both, so whatever a format rounds or leaves out is lost on both sides alike.
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "import/restore.h"
#include "review/changes.h"
#include "review/check.h"
#include "review/difference.h"

#include <stdlib.h>

/** What encoding does to a page. An altered one may be premultiplied, or laid on a background. */
typedef enum Fidelity { EXACT, ALTERED, LOSSY } Fidelity;

enum { NOISE_FLOOR = 8, STRIP_ROWS = 128 };

typedef struct Rebuilding {
    Check *check;
    Fidelity *fidelity; /**< By page. */
    TextMap sprites;
    Scratch found, fresh;
} Rebuilding;

static Fidelity fidelity_of(Rebuilding *rebuilding, size_t page) {
    const Check *check = rebuilding->check;
    Image fresh = check->pages[page].fresh;
    TileList tiles = check->run->page_tiles[page];
    size_t size = (size_t)fresh.w * STRIP_ROWS * sizeof(Pixel);
    Pixel *ideal = size ? findings_need(check->findings, scratch_reserve(&rebuilding->fresh, size)) : NULL;
    Fidelity fidelity = EXACT;
    for (int top = 0; ideal && top < fresh.h && fidelity != LOSSY; top += STRIP_ROWS) {
        Canvas strip = {ideal, (size_t)fresh.w, fresh.w, top, min_int(STRIP_ROWS, fresh.h - top)};
        canvas_clear(&strip);
        for (size_t i = 0; i < tiles.count; i++) {
            canvas_draw(&strip, &tiles.items[i]);
        }
        const Pixel *stored = fresh.pixels + (size_t)top * strip.stride;
        for (size_t i = 0; i < (size_t)strip.rows * strip.stride && fidelity != LOSSY; i++) {
            if (ideal[i] != stored[i] && pixel_alpha(ideal[i] | stored[i])) {
                fidelity = pixel_alpha(ideal[i]) == 255 ? LOSSY : ALTERED;
            }
        }
    }
    return fidelity;
}

// A lossy codec errs differently at another place or beside other neighbours, but about as much.
static bool is_beyond_noise(Difference difference, Difference noise) {
    return difference.error > 2 * noise.error + NOISE_FLOOR ||
           difference.opaque_error > 2 * noise.opaque_error + NOISE_FLOOR;
}

static void compare_pixels(Rebuilding *rebuilding, const ImportedFrame *on_disk, Image disk_page,
                           const ImportedFrame *fresh) {
    const Check *check = rebuilding->check;
    const char *name = fresh->frame.name;
    size_t index = text_map_find(&rebuilding->sprites, name);
    const Sprite *sprite = index == TEXT_MAP_MISSING ? NULL : &check->run->sprites.items[index];
    inlay_finding about = {"wrong", .file = sprite ? sprite->source->path : NULL, .sprite = name};
    inlay_size was = on_disk->frame.source;
    if (!sizes_equal(was, fresh->frame.source)) {
        finding_add(check->findings, about, "\"%s\" is %dx%d in the outputs, and should be %dx%d", name,
                    was.w, was.h, fresh->frame.source.w, fresh->frame.source.h);
        return;
    }
    size_t page = (size_t)fresh->frame.page;
    Image fresh_page = page < check->run->atlas.page_count ? check->pages[page].fresh : (Image){0};
    if (!disk_page.pixels || !fresh_page.pixels || !frame_is_on_page(fresh, image_size(fresh_page))) {
        return;
    }
    if (!frame_is_on_page(on_disk, image_size(disk_page))) {
        finding_add(check->findings, about, "\"%s\" lies outside its page", name);
        return;
    }
    TrimmedImage found;
    TrimmedImage wanted;
    if (!frame_rebuild(on_disk, disk_page, &rebuilding->found, &found) ||
        !frame_rebuild(fresh, fresh_page, &rebuilding->fresh, &wanted)) {
        check->findings->failed = true;
        return;
    }
    Fidelity fidelity = rebuilding->fidelity[page];
    // A mesh may leave out faint pixels inside the trim box.
    bool is_whole = sprite && !(fresh->mesh.vertex_count && sprite_settings(sprite)->alpha_threshold);
    Difference difference =
        difference_between(&found, is_whole && fidelity == EXACT ? &sprite->trimmed : &wanted);
    bool is_wrong = difference.pixel_count > 0;
    if (is_wrong && fidelity == LOSSY) {
        is_wrong = sprite && is_beyond_noise(difference, difference_between(&wanted, &sprite->trimmed));
    }
    if (is_wrong) {
        const char *companion = inlay_build_companion(check->build);
        about.file = companion ? check->run->outputs[page].info.path : about.file;
        finding_add(check->findings, about, "\"%s\" is wrong in %zu pixel%s of the %s%s", name,
                    difference.pixel_count, plural(difference.pixel_count), companion ? companion : "outputs",
                    companion ? " page" : "");
    }
}

// NULL if the format cannot be read back.
static inlay_atlas *read_fresh(Check *check, const Export *export) {
    inlay_atlas *atlas = findings_need(check->findings, calloc(1, sizeof *atlas));
    inlay_status status = atlas ? INLAY_OK : INLAY_NO_MEMORY;
    for (const DataFile *file = export->first; file && status == INLAY_OK; file = file->next) {
        const char *path = path_join(&check->arena, export->folder, file->name);
        status = path ? imported_parse(atlas, buffer_bytes(&file->content), path, NULL) : INLAY_NO_MEMORY;
    }
    status = status ? status : imported_settle(atlas, NULL);
    check->findings->failed |= status == INLAY_NO_MEMORY;
    if (status != INLAY_OK) {
        inlay_atlas_destroy(atlas);
    }
    return status ? NULL : atlas;
}

// If the number of pages has changed, the last run's files go by other names.
static TextList files_on_disk(Check *check, const Export *export) {
    TextList paths = {
        findings_need(check->findings, ARENA_ARRAY(&check->arena, const char *,
                                                   export->file_count + check->leftovers->count))};
    for (const DataFile *file = export->first; file && paths.items; file = file->next) {
        const char *path =
            findings_need(check->findings, path_join(&check->arena, export->folder, file->name));
        if (path && file_kind(AMBIENT_FILES, path) == FILE_REGULAR) {
            paths.items[paths.count++] = path;
        }
    }
    bool lacks_files = paths.items && paths.count < export->file_count;
    for (size_t i = 0; lacks_files && i < check->leftovers->count; i++) {
        const Leftover *leftover = &check->leftovers->items[i];
        const char *name = path_name(leftover->path);
        if (leftover->run->first == check->run->first &&
            text_equal(path_extension(name), export->format->info.extension) &&
            text_starts_with(name, export->atlas->name) && name[strlen(export->atlas->name)] != '@') {
            paths.items[paths.count++] = leftover->path;
        }
    }
    return paths;
}

static inlay_atlas *read_from_disk(Check *check, const Export *export) {
    TextList paths = files_on_disk(check, export);
    inlay_atlas *atlas = NULL;
    if (paths.count) { // what cannot be read has been found stale already
        check->findings->failed |=
            inlay_atlas_open(paths.items, paths.count, &atlas, NULL) == INLAY_NO_MEMORY;
    }
    return atlas;
}

static Image image_of(Check *check, const ImportedPage *page) {
    for (size_t i = 0; page->path && i < check->run->atlas.page_count; i++) {
        if (text_equal(page->path, check->run->outputs[i].info.path)) {
            return check->pages[i].on_disk;
        }
    }
    return page->path ? check_read_image(check, page->path) : (Image){0};
}

// Old data with a new page of the same size is known by the sprites that it puts elsewhere.
static void check_pairing(const Check *check, const ImportedPage *page, Image image, bool has_moves) {
    inlay_size stated = page->page.size;
    inlay_finding about = {"mismatched", .file = page->data_path};
    bool is_current = false;
    for (size_t i = 0; image.pixels && i < check->run->atlas.page_count; i++) {
        is_current |= check->pages[i].is_current && check->pages[i].on_disk.pixels == image.pixels;
    }
    if (image.pixels && stated.w > 0 && !sizes_equal(stated, image_size(image))) {
        finding_add(check->findings, about, "it describes a page of %dx%d, but %s is %dx%d", stated.w,
                    stated.h, page->page.image, image.w, image.h);
    } else if (is_current && has_moves) {
        finding_add(check->findings, about, "it describes another layout than that of %s", page->page.image);
    }
}

static void compare_atlases(Rebuilding *rebuilding, const inlay_atlas *on_disk, const inlay_atlas *fresh) {
    Check *check = rebuilding->check;
    Image *images = findings_need(check->findings, ARENA_ARRAY(&check->arena, Image, on_disk->page_count));
    bool *has_moves = findings_need(check->findings, ARENA_ARRAY(&check->arena, bool, on_disk->page_count));
    if (!images || !has_moves) {
        return;
    }
    Changes changes = find_changes(on_disk, fresh, &check->arena, check->findings);
    for (size_t i = 0; i < changes.count; i++) {
        if (changes.items[i].is_moved) {
            has_moves[changes.items[i].before->frame.page] = true;
        }
    }
    for (size_t i = 0; i < on_disk->page_count; i++) {
        images[i] = image_of(check, &on_disk->pages[i]);
        check_pairing(check, &on_disk->pages[i], images[i], has_moves[i]);
    }
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        if (change->before && change->after) {
            compare_pixels(rebuilding, change->before, images[change->before->frame.page], change->after);
        }
    }
}

// Data that is current says what the build's own frames do, even if it cannot be read back.
static void compare_at_own_places(Rebuilding *rebuilding) {
    const Check *check = rebuilding->check;
    for (size_t i = 0; i < check->run->atlas.frame_count; i++) {
        ImportedFrame frame = {.frame = check->run->atlas.frames[i]};
        const inlay_mesh *mesh = frame.frame.mesh;
        if (mesh) {
            frame.mesh = (ImportedMesh){(inlay_vector *)mesh->vertices, (inlay_vector *)mesh->uvs,
                                        mesh->vertex_count, (int *)mesh->indices, 3 * mesh->triangle_count};
        }
        compare_pixels(rebuilding, &frame, check->pages[frame.frame.page].on_disk, &frame);
    }
}

// Gives whether any format could be read back. The first to find something speaks for the rest.
static bool compare_formats(Rebuilding *rebuilding) {
    Check *check = rebuilding->check;
    size_t finding_count = check->findings->count;
    bool was_read = false;
    for (size_t i = 0; i < check->run->consumers.count && check->findings->count == finding_count; i++) {
        inlay_atlas *fresh = read_fresh(check, &check->run->exports[i]);
        inlay_atlas *on_disk = fresh ? read_from_disk(check, &check->run->exports[i]) : NULL;
        if (on_disk) {
            compare_atlases(rebuilding, on_disk, fresh);
            was_read = true;
        }
        inlay_atlas_destroy(on_disk);
        inlay_atlas_destroy(fresh);
    }
    return was_read;
}

void check_sprites(Check *check) {
    const Atlas *atlas = &check->run->atlas;
    Rebuilding rebuilding = {check, ARENA_ARRAY(&check->arena, Fidelity, atlas->page_count)};
    if (!rebuilding.fidelity || !text_map_reserve(&rebuilding.sprites, atlas->frame_count)) {
        check->findings->failed = true;
        return;
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        text_map_add(&rebuilding.sprites, atlas->frames[i].name, i);
    }
    for (size_t i = 0; i < atlas->page_count; i++) {
        rebuilding.fidelity[i] = fidelity_of(&rebuilding, i);
    }
    if (!compare_formats(&rebuilding) && !check->has_stale_data) {
        compare_at_own_places(&rebuilding);
    }
    text_map_free(&rebuilding.sprites);
    scratch_free(&rebuilding.found);
    scratch_free(&rebuilding.fresh);
}
