// A file is current if it means what a fresh one would. Its bytes may differ: an optimiser recompresses
// pages, git changes line ends, and a formatter lays JSON out anew.
#include "base/json_read.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "codec/texture/texture.h"
#include "host/commit/commit.h"
#include "review/check.h"

#include <errno.h>

static Image decode(Check *check, Bytes file, const char *path, Decoded *decoded) {
    Request request = {path_extension(path), TRIM_RAW};
    inlay_status status = decoder_read_request(check->decoder, file, &request, &check->arena, decoded);
    check->findings->failed |= status == INLAY_NO_MEMORY;
    return status || decoded->is_damaged ? (Image){0} : decoded->trimmed.image;
}

Image check_read_image(Check *check, const char *path) {
    Bytes file;
    Decoded decoded;
    int error = file_read(AMBIENT_FILES, path, LIMIT_SOURCE_BYTES, &check->file, &file, NULL);
    check->findings->failed |= error == ENOMEM;
    return error ? (Image){0} : decode(check, file, path, &decoded);
}

// A clear pixel's colour matters where the options ask for one: bled colour, premultiplied black or a mask's
// numbers.
static bool show_the_same(const Check *check, Image a, Image b) {
    bool hidden_counts = check->run->settings->texture.bleed || check->run->settings->texture.premultiply ||
                         plane_suffix(check->run->settings, PLANE_MASK);
    for (size_t i = 0; i < (size_t)a.w * (size_t)a.h; i++) {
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
                    decoded.is_damaged ? decoded.doubt : decoded.fault);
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
    Arena arena = {0};
    Buffer texts[2] = {0};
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
    inlay_size size = check->run->atlas.pages[page].size;
    Image image = {ARENA_ARRAY(&check->arena, Pixel, (size_t)size.w * (size_t)size.h), size.w, size.h};
    bool done = findings_need(check->findings, image.pixels) &&
                texture_read_blocks(&check->run->settings->texture, file, image, NULL) == INLAY_OK;
    return done ? image : (Image){0};
}

// Gives whether it is current.
static bool compare_with_disk(Check *check, const char *path, Bytes fresh, CheckedPage *page) {
    Bytes file;
    int error = file_read(AMBIENT_FILES, path, LIMIT_SOURCE_BYTES, &check->file, &file, NULL);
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

static void check_file(Check *check, size_t index, Scratch *scratch) {
    const Output *output = &check->run->outputs[index];
    const char *path = output->info.path;
    bool is_page = index < check->run->atlas.page_count;
    CheckedPage other = {0};
    CheckedPage *page = is_page ? &check->pages[index] : &other;
    page->is_current = output->is_on_disk;
    if (page->is_current && !is_page) {
        return;
    }
    uint8_t *bytes = findings_need(check->findings, scratch_reserve(scratch, output->info.size + 1));
    Bytes fresh = {bytes, output->info.size};
    if (!bytes || !inlay_build_copy_output(check->build, index, bytes)) {
        return;
    }
    bool is_image = codec_reads_extension(path_extension(path));
    Decoded decoded;
    page->fresh = is_image  ? decode(check, fresh, path, &decoded)
                  : is_page ? decode_blocks(check, fresh, index)
                            : (Image){0};
    page->on_disk = page->is_current ? page->fresh : (Image){0};
    page->is_current = page->is_current || compare_with_disk(check, path, fresh, page);
    check->has_stale_data |= !page->is_current && !is_page && !is_image;
}

void check_files(Check *check) {
    Scratch scratch = {0};
    for (size_t i = 0; i < check->run->summary.output_count; i++) {
        check_file(check, i, &scratch);
    }
    scratch_free(&scratch);
}
