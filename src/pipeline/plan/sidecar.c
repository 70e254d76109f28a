#include "pipeline/plan/sidecar.h"

#include "base/text.h"
#include "codec/page_mark.h"

// A page that is missing, or that an optimiser has saved, cannot say whose its sidecar is.
bool is_own_sidecar(const Files *fs, const View *view, const Format *format, const char *image,
                    const char *sidecar) {
    if (file_kind(fs, sidecar) != FILE_REGULAR) {
        return false;
    }
    if (mark_is_on_file(fs, image, NULL)) {
        return mark_is_on_file(fs, image, view->owner) || mark_is_on_file(fs, image, view->base_name);
    }
    Scratch scratch = {fs->allocator};
    Bytes text;
    bool is_own = file_read(fs, sidecar, LIMIT_SOURCE_BYTES, &scratch, &text, NULL) == 0 &&
                  format->has_own_content(text, scratch.allocator);
    scratch_free(&scratch);
    return is_own;
}

const char *earlier_sidecar(const Files *fs, const View *view, const Format *format, size_t page,
                            Arena *arena) {
    const char *name = view->output.name;
    const char *stems[] = {output_page_stem(arena, &view->output, page),
                           arena_printf(arena, "%s-%zu", name, page), name};
    const char *before = page ? output_page_stem(arena, &view->output, page - 1) : "";
    const char *image =
        view_file_path(view, stems[0], texture_extensions[view->settings->texture.kind], arena);
    const char *own =
        image && stems[1] && before ? arena_printf(arena, "%s%s", image, format->info.extension) : NULL;
    if (!own || file_kind(fs, own) != FILE_MISSING) {
        return own;
    }
    for (size_t i = 0; i < COUNT_OF(stems) - (page > 0); i++) {
        // With {n1}, NAME-1 is the page before.
        for (size_t kind = 0; texture_extensions[kind] && !text_equal(stems[i], before); kind++) {
            image = view_file_path(view, stems[i], texture_extensions[kind], arena);
            const char *sidecar = image ? arena_printf(arena, "%s%s", image, format->info.extension) : NULL;
            if (!sidecar || is_own_sidecar(fs, view, format, image, sidecar)) {
                return sidecar;
            }
        }
    }
    return own;
}
