// Checking the files on disk against a pack that has made them afresh in memory.
#include "base/json.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "codec/decode.h"
#include "codec/texture/texture.h"
#include "import/atlas.h"
#include "import/pages.h"
#include "pipeline/commit/commit.h"
#include "pipeline/commit/stale_outputs.h"
#include "review/changes.h"

/** What encoding does to a page. An altered one may be premultiplied, or laid on a background. */
typedef enum Fidelity { EXACT, ALTERED, LOSSY } Fidelity;

/** Its images have no pixels where they cannot be decoded. */
typedef struct CheckedPage {
    Image on_disk, fresh;
    bool is_current;
    Fidelity fidelity;
} CheckedPage;

typedef struct Check {
    const Host *host;
    inlay_findings *findings;
    Decoder *decoder;
    StaleOutputs stale;
    Scratch file, fresh;

    // For the view in hand.
    const OutputSet *set;
    const ViewResult *result;
    Arena arena;
    CheckedPage *pages;
    TextMap sprites; /**< By name. */
    bool has_stale_data;
} Check;

/* Files */

// A file is current if it means what a fresh one would. Its bytes may differ: an optimiser recompresses
// pages, git changes line ends, and a formatter lays JSON out anew.

static Image decode(Check *check, Bytes file, const char *path, Decoded *decoded) {
    Request request = {path_extension(path), TRIM_RAW};
    inlay_status status = decoder_read_request(check->decoder, file, &request, &check->arena, decoded);
    check->findings->failed |= status == INLAY_NO_MEMORY;
    return status || decoded->is_damaged ? (Image){0} : decoded->trimmed.image;
}

// With the colours under its clear pixels; no pixels if it cannot be read.
static Image read_image(Check *check, const char *path) {
    Bytes file;
    Decoded decoded;
    int error = file_read(check->host->files, path, LIMIT_SOURCE_BYTES, &check->file, &file, NULL);
    check->findings->failed |= error == ENOMEM;
    return error ? (Image){0} : decode(check, file, path, &decoded);
}

// A clear pixel's colour matters where the options ask for one: bled colour, premultiplied black or a mask's
// numbers.
static bool show_the_same(const Check *check, Image a, Image b) {
    const Settings *settings = check->set->view->settings;
    bool hidden_counts =
        settings->texture.bleed || settings->texture.premultiply || plane_suffix(settings, PLANE_MASK);
    for (size_t i = 0; i < image_area(a); i++) {
        if (a.pixels[i] != b.pixels[i] && (hidden_counts || pixel_alpha(a.pixels[i] | b.pixels[i]))) {
            return false;
        }
    }
    return true;
}

static void compare_images(Check *check, const char *path, Bytes file, CheckedPage *page) {
    Decoded decoded;
    Image found = page->on_disk = decode(check, file, path, &decoded);
    inlay_finding stale = {"stale", .file = path};
    if (!found.pixels) {
        finding_add(check->findings, (inlay_finding){"damaged", .file = path}, "%s",
                    decoded.is_damaged ? decoded.warning : decoded.error);
    } else if (found.w != page->fresh.w || found.h != page->fresh.h) {
        finding_add(check->findings, stale, "it is %dx%d, and should be %dx%d", found.w, found.h,
                    page->fresh.w, page->fresh.h);
    } else if (!(page->is_current = show_the_same(check, found, page->fresh))) {
        finding_add(check->findings, stale, "its pixels are not those that the sprites and options give");
    }
}

// The sheet-pack format records when it was written.
static void forget_time(const Json *root) {
    const Json *meta = root->type == JSON_OBJECT ? find_member(root, "meta") : NULL;
    Json *time = meta && meta->type == JSON_OBJECT ? (Json *)find_member(meta, "generated_at") : NULL;
    if (time && time->type == JSON_STRING) {
        time->text = "";
    }
}

static bool is_same_json(Check *check, Bytes a, Bytes b) {
    Arena arena = {check->arena.allocator};
    Buffer texts[2] = {{arena.allocator}, {arena.allocator}};
    bool is_json = true;
    for (size_t i = 0; i < 2 && is_json; i++) {
        JsonDocument document;
        inlay_status status = json_read(i ? b : a, "", &arena, &document, NULL);
        check->findings->failed |= status == INLAY_NO_MEMORY;
        is_json = status == INLAY_OK && !document.comments;
        if (is_json) {
            forget_time(document.root);
            json_write_value(&texts[i], document.root);
        }
    }
    bool is_same = is_json && text_equal(buffer_string(&texts[0]), buffer_string(&texts[1]));
    check->findings->failed |= texts[0].failed || texts[1].failed;
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    arena_free(&arena);
    return is_same;
}

// 0 if only the line ends differ.
static size_t first_other_line(Bytes a, Bytes b) {
    size_t line = 1;
    for (size_t i = 0, j = 0;; line += a.data[i++] == '\n', j++) {
        i += i + 1 < a.size && a.data[i] == '\r' && a.data[i + 1] == '\n';
        j += j + 1 < b.size && b.data[j] == '\r' && b.data[j + 1] == '\n';
        if (i == a.size || j == b.size || a.data[i] != b.data[j]) {
            return i == a.size && j == b.size ? 0 : line;
        }
    }
}

static bool compare_data(Check *check, const char *path, Bytes file, Bytes fresh) {
    inlay_finding stale = {"stale", .file = path};
    if (fresh.size && memchr(fresh.data, 0, fresh.size)) {
        finding_add(check->findings, stale, "its bytes are not those that the sprites and options give");
        return false;
    }
    size_t line = first_other_line(file, fresh);
    if (line && !is_same_json(check, file, fresh)) {
        finding_add(check->findings, stale, "from line %zu, it is not what the sprites and options give",
                    line);
        return false;
    }
    return true;
}

// The file must be as long as the fresh one.
static Image decode_blocks(Check *check, Bytes file, size_t page) {
    inlay_size size = check->set->pages[page].size;
    Image image = {ARENA_ARRAY(&check->arena, Pixel, (size_t)size.w * (size_t)size.h), size.w, size.h};
    bool done = findings_need(check->findings, image.pixels) &&
                texture_read_blocks(check->host->allocator, &check->set->view->settings->texture, file, image,
                                    NULL) == INLAY_OK;
    return done ? image : (Image){0};
}

// Gives whether it is current.
static bool compare_with_disk(Check *check, const char *path, Bytes fresh, CheckedPage *page) {
    Bytes file;
    int error = file_read(check->host->files, path, LIMIT_SOURCE_BYTES, &check->file, &file, NULL);
    check->findings->failed |= error == ENOMEM;
    if (error == ENOENT || error == ENOTDIR) {
        finding_add(check->findings, (inlay_finding){"missing", .file = path}, "it is not there");
    } else if (error) {
        finding_add(check->findings, (inlay_finding){"damaged", .file = path}, "it cannot be read: %s",
                    file_error_text(error));
    } else if (page->fresh.pixels && codec_reads_extension(path_extension(path))) {
        compare_images(check, path, file, page);
        return page->is_current;
    } else if (page->fresh.pixels && file.size == fresh.size) {
        page->on_disk = decode_blocks(check, file, (size_t)(page - check->pages));
    }
    return !error && compare_data(check, path, file, fresh);
}

// Finds whether an output is missing or stale, and fills in its page.
static void check_file(Check *check, size_t index) {
    const Output *output = &check->set->files[index];
    const char *path = output->info.path;
    bool is_page = index < check->set->page_count;
    CheckedPage other = {0};
    CheckedPage *page = is_page ? &check->pages[index] : &other;
    page->is_current = check->set->is_written[index];
    if (page->is_current && !is_page) {
        return;
    }
    uint8_t *bytes = findings_need(check->findings, scratch_reserve(&check->fresh, output->info.size + 1));
    Bytes fresh = {bytes, output->info.size};
    if (!bytes) {
        return;
    }
    output_copy(output, bytes);
    bool is_image = codec_reads_extension(path_extension(path));
    Decoded decoded;
    page->fresh = is_image  ? decode(check, fresh, path, &decoded)
                  : is_page ? decode_blocks(check, fresh, index)
                            : (Image){0};
    page->on_disk = page->is_current ? page->fresh : (Image){0};
    page->is_current = page->is_current || compare_with_disk(check, path, fresh, page);
    check->has_stale_data |= !page->is_current && !is_page && !is_image;
}

/* Sprites */

// Each sprite is rebuilt from the outputs on disk. Their data is compared with the fresh data as one reader
// sees both, so whatever a format rounds or leaves out is lost on both sides alike.

enum { NOISE_FLOOR = 8, STRIP_ROWS = 128 };

static Fidelity fidelity_of(Check *check, size_t page) {
    Image fresh = check->pages[page].fresh;
    TileList tiles = check->result->tiles[page];
    size_t size = (size_t)fresh.w * STRIP_ROWS * sizeof(Pixel);
    Pixel *ideal = size ? findings_need(check->findings, scratch_reserve(&check->fresh, size)) : NULL;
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

static void compare_pixels(Check *check, const ImportedFrame *on_disk, Image disk_page,
                           const ImportedFrame *fresh) {
    const char *name = fresh->frame.name;
    size_t index = text_map_find(&check->sprites, name);
    const Sprite *sprite = index == TEXT_MAP_MISSING ? NULL : &check->result->sprites.items[index];
    inlay_finding about = {"wrong", .file = sprite ? sprite->source->path : NULL, .sprite = name};
    inlay_size was = on_disk->frame.source;
    if (!sizes_equal(was, fresh->frame.source)) {
        finding_add(check->findings, about, "\"%s\" is %dx%d in the outputs, and should be %dx%d", name,
                    was.w, was.h, fresh->frame.source.w, fresh->frame.source.h);
        return;
    }
    size_t page = (size_t)fresh->frame.page;
    Image fresh_page = page < check->set->page_count ? check->pages[page].fresh : (Image){0};
    if (!disk_page.pixels || !fresh_page.pixels || !frame_is_on_page(fresh, image_size(fresh_page))) {
        return;
    }
    if (!frame_is_on_page(on_disk, image_size(disk_page))) {
        finding_add(check->findings, about, "\"%s\" lies outside its page", name);
        return;
    }
    TrimmedImage found;
    TrimmedImage wanted;
    if (!frame_rebuild(on_disk, disk_page, &check->file, &found) ||
        !frame_rebuild(fresh, fresh_page, &check->fresh, &wanted)) {
        check->findings->failed = true;
        return;
    }
    Fidelity fidelity = check->pages[page].fidelity;
    // A mesh may leave out faint pixels inside the trim box, and the blank background of a companion.
    bool is_whole = sprite && !(fresh->mesh.vertex_count && (sprite_settings(sprite)->alpha_threshold ||
                                                             check->set->view->plane != PLANE_COLOR));
    Difference difference =
        difference_between(&found, is_whole && fidelity == EXACT ? &sprite->trimmed : &wanted, false);
    bool is_wrong = difference.pixel_count > 0;
    if (is_wrong && fidelity == LOSSY) {
        is_wrong =
            sprite && is_beyond_noise(difference, difference_between(&wanted, &sprite->trimmed, false));
    }
    if (is_wrong) {
        const char *companion = plane_names[check->set->view->plane];
        about.file = companion ? check->set->files[page].info.path : about.file;
        finding_add(check->findings, about, "\"%s\" is wrong in %zu pixel%s of the %s%s", name,
                    difference.pixel_count, plural(difference.pixel_count), companion ? companion : "outputs",
                    companion ? " page" : "");
    }
}

// NULL if the format cannot be read back.
static inlay_atlas *read_fresh(Check *check, size_t format) {
    inlay_atlas *atlas = findings_need(check->findings, imported_create(check->host));
    inlay_status status = atlas ? INLAY_OK : INLAY_NO_MEMORY;
    for (size_t i = 0; i < check->set->count && status == INLAY_OK; i++) {
        const Output *file = &check->set->files[i];
        if (file->kind == OUTPUT_DATA && file->format == format) {
            status = imported_parse(atlas, file->parts[0], file->info.path, NULL);
        }
    }
    status = status ? status : imported_finish(atlas, NULL);
    check->findings->failed |= status == INLAY_NO_MEMORY;
    if (status != INLAY_OK) {
        inlay_atlas_destroy(atlas);
    }
    return status ? NULL : atlas;
}

// If the number of pages has changed, the last run's files go by other names.
static TextList files_on_disk(Check *check, size_t format) {
    const OutputSet *set = check->set;
    const StaleOutputs *stale = &check->stale;
    TextList paths = {
        findings_need(check->findings, ARENA_ARRAY(&check->arena, const char *, set->count + stale->count))};
    bool lacks_files = false;
    for (const Output *file = set->files; paths.items && file < set->files + set->count; file++) {
        if (file->kind == OUTPUT_DATA && file->format == format) {
            bool is_there = file_kind(check->host->files, file->info.path) == FILE_REGULAR;
            paths.items[paths.count] = file->info.path;
            paths.count += is_there;
            lacks_files |= !is_there;
        }
    }
    const char *own = set->view->output.name;
    for (size_t i = 0; lacks_files && i < stale->count; i++) {
        const char *name = path_name(stale->items[i].path);
        if (stale->items[i].set->result == set->result &&
            text_equal(path_extension(name), set->view->caps.formats[format]->info.extension) &&
            text_starts_with(name, own) && name[strlen(own)] != '@') {
            paths.items[paths.count++] = stale->items[i].path;
        }
    }
    return paths;
}

static inlay_atlas *read_from_disk(Check *check, size_t format) {
    TextList paths = files_on_disk(check, format);
    inlay_atlas *atlas = NULL;
    if (paths.count) { // what cannot be read has been found stale already
        check->findings->failed |=
            inlay_atlas_open_with(check->host, paths.items, paths.count, &atlas, NULL) == INLAY_NO_MEMORY;
    }
    return atlas;
}

static Image image_of(Check *check, const ImportedPage *page) {
    for (size_t i = 0; page->path && i < check->set->page_count; i++) {
        if (text_equal(page->path, check->set->files[i].info.path)) {
            return check->pages[i].on_disk;
        }
    }
    return page->path ? read_image(check, page->path) : (Image){0};
}

// Old data with a new page of the same size is known by the sprites that it puts elsewhere.
static void check_pairing(const Check *check, const ImportedPage *page, Image image, bool has_moves) {
    inlay_size stated = page->page.size;
    inlay_finding about = {"mismatched", .file = page->data_path};
    bool is_current = false;
    for (size_t i = 0; image.pixels && i < check->set->page_count; i++) {
        is_current |= check->pages[i].is_current && check->pages[i].on_disk.pixels == image.pixels;
    }
    if (image.pixels && stated.w > 0 && !sizes_equal(stated, image_size(image))) {
        finding_add(check->findings, about, "it describes a page of %dx%d, but %s is %dx%d", stated.w,
                    stated.h, page->page.image, image.w, image.h);
    } else if (is_current && has_moves) {
        finding_add(check->findings, about, "it describes another layout than that of %s", page->page.image);
    }
}

static void compare_atlases(Check *check, const inlay_atlas *on_disk, const inlay_atlas *fresh) {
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
            compare_pixels(check, change->before, images[change->before->frame.page], change->after);
        }
    }
}

// Data that is current says what the build's own frames do, even if it cannot be read back.
static void compare_at_own_places(Check *check) {
    for (size_t i = 0; i < check->result->atlas.frame_count; i++) {
        ImportedFrame frame = {.frame = check->result->atlas.frames[i]};
        const inlay_mesh *mesh = frame.frame.mesh;
        if (mesh) {
            frame.mesh = (ImportedMesh){(inlay_vector *)mesh->vertices, (inlay_vector *)mesh->uvs,
                                        mesh->vertex_count, (int *)mesh->indices, 3 * mesh->triangle_count};
        }
        compare_pixels(check, &frame, check->pages[frame.frame.page].on_disk, &frame);
    }
}

// Gives whether any format could be read back. The first to find something speaks for the rest.
static bool compare_formats(Check *check) {
    size_t finding_count = check->findings->count;
    bool was_read = false;
    for (size_t i = 0; i < check->set->view->caps.count && check->findings->count == finding_count; i++) {
        inlay_atlas *fresh = read_fresh(check, i);
        inlay_atlas *on_disk = fresh ? read_from_disk(check, i) : NULL;
        if (on_disk) {
            compare_atlases(check, on_disk, fresh);
            was_read = true;
        }
        inlay_atlas_destroy(on_disk);
        inlay_atlas_destroy(fresh);
    }
    return was_read;
}

static void check_sprites(Check *check) {
    const Atlas *atlas = &check->result->atlas;
    if (!text_map_reserve(&check->sprites, atlas->frame_count)) {
        check->findings->failed = true;
        return;
    }
    for (size_t i = 0; i < atlas->frame_count; i++) {
        text_map_add(&check->sprites, atlas->frames[i].name, i);
    }
    for (size_t i = 0; i < atlas->page_count; i++) {
        check->pages[i].fidelity = fidelity_of(check, i);
    }
    if (!compare_formats(check) && !check->has_stale_data) {
        compare_at_own_places(check);
    }
    text_map_free(&check->sprites);
}

/* The whole check */

// Data in other formats is still right if an optimiser only saved the pages again.
static void check_stale_outputs(const Check *check) {
    bool are_current = true;
    for (size_t i = 0; i < check->set->page_count; i++) {
        are_current &= check->pages[i].is_current;
    }
    for (size_t i = 0; i < check->stale.count; i++) {
        const StaleOutput *file = &check->stale.items[i];
        if (file->set == check->set && (file->kind != STALE_OTHER_FORMAT || !are_current)) {
            finding_add(check->findings, (inlay_finding){"leftover", .file = file->path}, "%s",
                        file->kind == STALE_UNMARKED ? STALE_UNMARKED_TEXT
                                                     : "it is left from an earlier run");
        }
    }
}

static void check_budget(const Check *check) {
    inlay_log *excesses = findings_need(check->findings, log_create(check->host->allocator));
    check->findings->failed |=
        validate_budget(check->set->result, check->set->view, excesses) == INLAY_NO_MEMORY;
    const inlay_message *message = NULL;
    for (size_t i = 0; excesses && (message = inlay_log_message(excesses, i)); i++) {
        finding_add(check->findings, (inlay_finding){"budget", .file = message->file}, "%s", message->text);
    }
    inlay_log_destroy(excesses);
}

static void check_set(Check *check, const OutputSet *set) {
    check->set = set;
    check->result = &set->result->views[set->view->index];
    check->sprites = (TextMap){check->arena.allocator};
    check->has_stale_data = false;
    if ((check->pages =
             findings_need(check->findings, ARENA_ARRAY(&check->arena, CheckedPage, set->page_count)))) {
        for (size_t i = 0; i < check->result->outputs.count; i++) {
            check_file(check, i);
        }
        check_stale_outputs(check);
        check_sprites(check);
        check_budget(check);
    }
    arena_free(&check->arena);
}

inlay_status inlay_builds_check(inlay_build *const *builds, size_t count, inlay_findings *findings,
                                inlay_log *log) {
    for (size_t i = 0; i < count; i++) {
        if (!result_has_outputs(build_result(builds[i])) || result_is_cached(build_result(builds[i]))) {
            return log_error(log, INLAY_USAGE, NOWHERE,
                             "there is nothing to check against; run the build first, without the cache");
        }
    }
    if (count == 0) {
        return findings_status(findings, log);
    }
    size_t first = findings->count;
    const Host *host = builds[0]->host;
    const Allocator *allocator = host->allocator;
    Check check = {host, findings, .file = {allocator}, .fresh = {allocator}, .arena = {allocator}};
    check.decoder = decoder_create(allocator, host->svg);
    OutputSets sets;
    findings->failed |= !list_build_outputs(builds, count, &sets) || !check.decoder;
    compare_output_sets(&sets);
    findings->failed |= !find_stale_outputs(&sets, &check.stale);
    // Findings go atlas by atlas, but the sets start with the first view of each.
    for (size_t i = 0, other = count; !findings->failed && i < count; i++) {
        for (size_t view = 0; view < sets.results.items[i]->view_count; view++) {
            check_set(&check, &sets.items[view == 0 ? i : other++]);
        }
    }
    decoder_destroy(check.decoder);
    scratch_free(&check.file);
    scratch_free(&check.fresh);
    stale_outputs_free(&check.stale);
    output_sets_free(&sets);
    findings_put_moves_last(findings, first);
    return findings_status(findings, log);
}
