#include "import/imported.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>

// Fractions are written to as few as six digits, which moves a pivot off its whole or half pixel.
static const double FRACTION_ERROR = 1e-6;

static const char *as_path(Parsing *parsing, const Json *value) {
    const char *text = as_text(parsing, value);
    return text && *text ? parsing_got(parsing, path_use_slashes(arena_text(parsing->arena, text))) : NULL;
}

const char *find_linked(Parsing *parsing, const char *name) {
    bool lacks_memory = false;
    const char *path = find_beside(parsing->arena, parsing->document.path, name, &lacks_memory);
    return lacks_memory ? parsing_got(parsing, NULL) : path;
}

void imported_link(Parsing *parsing, inlay_atlas *atlas, const char *name) {
    const char *path = find_linked(parsing, name);
    if (name && !path) {
        log_warning(parsing->log, IN_FILE(parsing->document.path),
                    "it links to %s, which is missing, so that page's sprites are left out", name);
    }
    for (size_t i = 0; path && i < atlas->file_count; i++) {
        path = text_equal(atlas->files[i], path) ? NULL : path;
    }
    if (atlas->file_count >= LIMIT_ATLAS_PAGES) {
        parsing_fail(parsing, NULL, "its links pass the limit of %d data files", LIMIT_ATLAS_PAGES);
    }
    if (path &&
        parsing_make_room(parsing, &atlas->files, &atlas->file_capacity, atlas->file_count, sizeof path)) {
        atlas->files[atlas->file_count++] = path;
    }
}

void imported_add_page(Parsing *parsing, inlay_atlas *atlas, const Json *image, inlay_size size,
                       bool is_premultiplied) {
    ImportedPage page = {.page.size = size,
                         .image = as_path(parsing, image),
                         .data_path = parsing->document.path,
                         .is_premultiplied = is_premultiplied};
    if (atlas->page_count >= LIMIT_ATLAS_PAGES) {
        parsing_fail(parsing, image, "this is past the limit of %d pages; split the atlas",
                     LIMIT_ATLAS_PAGES);
    }
    if (parsing_make_room(parsing, &atlas->pages, &atlas->page_capacity, atlas->page_count, sizeof page)) {
        atlas->pages[atlas->page_count++] = page;
    }
}

void imported_add_companion(Parsing *parsing, inlay_atlas *atlas, Plane plane, const Json *image) {
    const char *name = image && image->type == JSON_STRING ? as_path(parsing, image) : NULL;
    if (!name || parsing->status != INLAY_OK) {
        return;
    }
    ImportedPage *page = &atlas->pages[atlas->page_count - 1];
    ImportedPage companion = {.page.size = page->page.size,
                              .image = name,
                              .data_path = page->data_path,
                              .is_premultiplied = page->is_premultiplied && !plane_is_data(plane)};
    page->companions[plane] = parsing_got(parsing, arena_copy(parsing->arena, &companion, sizeof companion));
}

const ImportedPage *imported_companion(const inlay_atlas *atlas, Plane plane) {
    for (size_t i = 0; i < atlas->page_count; i++) {
        if (atlas->pages[i].companions[plane]) {
            return atlas->pages[i].companions[plane];
        }
    }
    return NULL;
}

const char *imported_path(const inlay_atlas *atlas, size_t index) {
    if (index < atlas->file_count) {
        return atlas->files[index];
    }
    size_t image = index - atlas->file_count;
    const ImportedPage *page = page_plane(&atlas->pages[image / PLANE_COUNT], (Plane)(image % PLANE_COUNT));
    return page ? page->path : NULL;
}

void imported_note_scale(Parsing *parsing, inlay_atlas *atlas, const Json *scale) {
    double number = 0;
    const char *text = scale && scale->text ? scale->text : "";
    if (!text_read_number(&text, &number) || !(number > 0)) { // Pixi then goes by an @2x in the name
        int suffix = scale_find_suffix(path_name(parsing->document.path), &text, &text);
        number = suffix ? scale_factor(suffix) : 1;
    }
    if (number > scale_factor(MOST_SCALE) || number < scale_factor(LEAST_SCALE)) {
        parsing_warn_unused(parsing, scale, "A scale is from 0.01 to 16");
    } else if (atlas->art_scale == 0) {
        atlas->art_scale = number;
    } else if (atlas->art_scale != number) {
        log_warning(parsing->log, IN_FILE(parsing->document.path),
                    "its pages differ in scale, and all are taken to have that of the first. Take each scale "
                    "on its own");
    }
}

ImportedFrame imported_frame_at(inlay_rect block) {
    return (ImportedFrame){
        .frame = {
            .source = {block.w, block.h}, .trim = {0, 0, block.w, block.h}, .x = block.x, .y = block.y}};
}

ImportedAnimation *imported_add_animation(Parsing *parsing, inlay_atlas *atlas, const char *name,
                                          size_t frame_count) {
    if ((atlas->step_count += frame_count + 1) > LIMIT_ATLAS_STEPS) {
        parsing_fail(parsing, NULL, "its animations pass the limit of %d frames in all", LIMIT_ATLAS_STEPS);
        return NULL;
    }
    ImportedAnimation animation = {
        .animation = {.name =
                          parsing_got(parsing, arena_text(parsing->arena, name && *name ? name : "unnamed")),
                      .frame_count = frame_count,
                      .loop = true},
        .frames = PARSING_ARRAY(parsing, size_t, frame_count),
        .data_path = parsing->document.path,
    };
    if (!parsing_make_room(parsing, &atlas->animations, &atlas->animation_capacity, atlas->animation_count,
                           sizeof animation)) {
        return NULL;
    }
    atlas->lists_all_animations = true;
    atlas->animations[atlas->animation_count] = animation;
    return &atlas->animations[atlas->animation_count++];
}

const inlay_vector *imported_pivot(Parsing *parsing, inlay_vector pixels) {
    if (fmax(fabs(pixels.x), fabs(pixels.y)) > LIMIT_COORDINATE) {
        parsing_fail(parsing, NULL, "the pivot is past the limit of %d pixels from the corner",
                     LIMIT_COORDINATE);
    }
    return parsing_got(parsing, arena_copy(parsing->arena, &pixels, sizeof pixels));
}

static double pixels_of(double fraction, int length) {
    double nearest = round(2 * fraction * length) / 2;
    return fabs(nearest - fraction * length) <= FRACTION_ERROR * length ? nearest : fraction * length;
}

const inlay_vector *imported_pivot_of_fractions(Parsing *parsing, inlay_vector fractions, inlay_size source) {
    return imported_pivot(parsing,
                          (inlay_vector){pixels_of(fractions.x, source.w), pixels_of(fractions.y, source.h)});
}

const inlay_insets *imported_insets(Parsing *parsing, inlay_insets insets) {
    return parsing_got(parsing, arena_copy(parsing->arena, &insets, sizeof insets));
}

bool imported_make_mesh(Parsing *parsing, ImportedMesh *mesh, size_t vertex_count, size_t corner_count) {
    *mesh = (ImportedMesh){PARSING_ARRAY(parsing, inlay_vector, vertex_count),
                           PARSING_ARRAY(parsing, inlay_vector, vertex_count), vertex_count,
                           PARSING_ARRAY(parsing, int, corner_count), corner_count};
    return parsing->status == INLAY_OK;
}
