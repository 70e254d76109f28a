// A style sheet with a class for each sprite and each animation.
#include "base/text.h"
#include "export/formats/built_in.h"
#include "export/previous_output.h"

typedef struct StyleSheet {
    Buffer *out;
    const Atlas *atlas;
    const char **backgrounds; /**< For each page, the start of the declaration. */
} StyleSheet;

// In ASCII, so that it means the same whatever encoding the browser takes the file to have.
static void write_identifier(Buffer *out, const char *before, const char *name) {
    buffer_text(out, before);
    for (const char *at = name; *at;) {
        int32_t code = (uint8_t)*at;
        size_t length = code < 0x80 ? 1 : max_size(utf8_read(at, &code), 1);
        if (code <= ' ' || code >= 0x7F || code == '<' || (at == name && char_is_digit(*at))) {
            buffer_printf(out, "\\%x ", (unsigned)code);
        } else {
            bool is_plain = char_is_letter_or_digit(*at) || *at == '_' || (*at == '-' && at != name);
            buffer_text(out, is_plain ? "" : "\\");
            buffer_char(out, *at);
        }
        at += length;
    }
}

// A CSS pixel is one at scale 1, so that the sheets of all variants are interchangeable.
static void write_pixels(const StyleSheet *sheet, const char *before, int pixels) {
    buffer_format(sheet->out, "%s%g%s", before, pixels / atlas_stated_scale(sheet->atlas),
                  pixels ? "px" : "");
}

// Padding puts back what was trimmed, and the background stays out of it, or neighbours would show there.
static void write_frame(const StyleSheet *sheet, size_t index) {
    const inlay_frame *frame = &sheet->atlas->frames[index];
    Buffer *out = sheet->out;
    inlay_rect trim = frame->trim;
    write_pixels(sheet, " width: ", trim.w);
    write_pixels(sheet, "; height: ", trim.h);
    write_pixels(sheet, "; padding: ", trim.y);
    if (frame_is_trimmed(frame)) {
        write_pixels(sheet, " ", frame->source.w - trim.x - trim.w);
        write_pixels(sheet, " ", frame->source.h - trim.y - trim.h);
        write_pixels(sheet, " ", trim.x);
    }
    buffer_text(out, sheet->backgrounds[frame->page]);
    write_pixels(sheet, ") ", -frame->x);
    write_pixels(sheet, " ", -frame->y);
    double factor = atlas_stated_scale(sheet->atlas);
    if (factor != 1) {
        write_pixels(sheet, " / ", sheet->atlas->pages[frame->page].size.w);
        write_pixels(sheet, " ", sheet->atlas->pages[frame->page].size.h);
    }
    buffer_text(out, " no-repeat content-box;");
    if (frame->logic->pivot) {
        buffer_format(out, " transform-origin: %gpx %gpx;", frame->logic->pivot->x / factor,
                      frame->logic->pivot->y / factor);
    }
}

static void open_class(const StyleSheet *sheet, const char *name, size_t frame) {
    static const char *const renderings[] = {"", " image-rendering: pixelated;", " image-rendering: auto;"};
    write_identifier(sheet->out, ".", name);
    buffer_text(sheet->out, " { display: inline-block; box-sizing: content-box;");
    buffer_text(sheet->out, renderings[sheet->atlas->settings->texture.filter]);
    write_frame(sheet, frame);
}

// The next run reads there what the class stands for.
static void close_class(const StyleSheet *sheet, const char *owner) {
    write_identifier(sheet->out, " } /* ", owner);
    buffer_text(sheet->out, " */\n");
}

// The class shows the last step, since that is what stays when an animation ends.
static void write_animation(const StyleSheet *sheet, const char *name, const char *owner,
                            const inlay_animation *animation) {
    Buffer *out = sheet->out;
    size_t count = animation_step_count(animation);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += animation_step(animation, i).milliseconds;
    }
    open_class(sheet, name, animation_step(animation, count - 1).frame);
    write_identifier(out, " animation: play-", name);
    buffer_format(out, " %gms step-end%s", total, animation->loop ? " infinite" : "");
    if (animation_has_count(animation)) {
        buffer_format(out, " %d", animation->repeat);
    }
    buffer_char(out, ';');
    close_class(sheet, owner);
    write_identifier(out, "@keyframes play-", name);
    buffer_text(out, " {\n");
    bool has_pivot = false;
    for (size_t i = 0; i < animation->frame_count; i++) {
        has_pivot |= sheet->atlas->frames[animation->frames[i]].logic->pivot != NULL;
    }
    double elapsed = 0;
    for (size_t i = 0; i < count; i++) {
        AnimationStep step = animation_step(animation, i);
        buffer_format(out, "  %g%s {", 100 * elapsed / total, "%");
        write_frame(sheet, step.frame);
        bool needs_reset = has_pivot && !sheet->atlas->frames[step.frame].logic->pivot;
        buffer_text(out, needs_reset ? " transform-origin: center; }\n" : " }\n");
        elapsed += step.milliseconds;
    }
    buffer_text(out, "}\n");
}

static void write_css(Export *export) {
    const Atlas *atlas = export->atlas;
    StyleSheet sheet = {export_atlas_file(export, ".css"), atlas,
                        ARENA_ARRAY(&export->arena, const char *, atlas->page_count)};
    AtlasNames names;
    AtlasNames owners;
    if (!export_check_memory(export, sheet.backgrounds != NULL) || !names_for_css(export, &names, &owners)) {
        return;
    }
    for (size_t page = 0; page < atlas->page_count; page++) {
        Buffer text = {export->arena.allocator};
        quote_text(&text, LANGUAGE_CSS, "; background: url(", web_url(export, atlas->pages[page].image));
        sheet.backgrounds[page] = export_text(export, buffer_move_text(&text, &export->arena));
    }
    buffer_text(sheet.out, "/* " CODE_BANNER " */\n");
    for (size_t i = 0; i < atlas->frame_count; i++) {
        open_class(&sheet, names.sprites[i], i);
        close_class(&sheet, owners.sprites[i]);
    }
    for (size_t i = 0; i < atlas->animation_count; i++) {
        write_animation(&sheet, names.animations[i], owners.animations[i], &atlas->animations[i]);
    }
}

const Format css_format = {
    .info = {.name = "css",
             .needs = &css_needs,
             .description = "A CSS class for each sprite and animation",
             .extension = ".css",
             .files = INLAY_FILE_PER_ATLAS,
             .trim = true,
             .pages = true,
             .pivots = true,
             .animations = true},
    .write = write_css,
    .repeats = REPEATS_ROUNDS,
    .reads_previous = true,
};
