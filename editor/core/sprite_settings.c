#include "editor/core/sprite_settings.h"

#include "base/json_write.h"
#include "base/text.h"
#include "base/text_map.h"

const char *const file_list_keys[FILE_LIST_COUNT] = {"layers",       "exclude-layers", "split-layers", "tags",
                                                     "exclude-tags", "split-tags",     "split-slices"};

inlay_texts file_list(const inlay_sprite_settings *sprite, size_t index) {
    const inlay_texts lists[FILE_LIST_COUNT] = {
        sprite->layers,       sprite->exclude_layers, sprite->split_layers, sprite->tags,
        sprite->exclude_tags, sprite->split_tags,     sprite->split_slices};
    return lists[index];
}

bool is_packing_key(const char *key) {
    return text_equal(key, "trim") || text_equal(key, "extrude") || text_equal(key, "rotate") ||
           text_equal(key, "group");
}

static bool are_packed_alike(const inlay_sprite_settings *a, const inlay_sprite_settings *b) {
    return a->trim == b->trim && a->rotate == b->rotate && a->extrude == b->extrude &&
           (a->group && b->group ? text_equal(a->group, b->group) : a->group == b->group);
}

// An entry holds from its frame up to the next entry's, so that most atlases need few.
static void write_packing(Buffer *out, const inlay_build *build) {
    inlay_sprite_settings sprite;
    inlay_sprite_settings before = {0};
    buffer_text(out, ",\"packing\":[");
    for (size_t i = 0; build && inlay_build_sprite_settings(build, i, &sprite); i++) {
        if (i == 0 || !are_packed_alike(&sprite, &before)) {
            json_int(out, i ? ",{\"from\":" : "{\"from\":", (int64_t)i);
            json_bool(out, ",\"trim\":", sprite.trim);
            json_int(out, ",\"extrude\":", sprite.extrude);
            json_bool(out, ",\"rotate\":", sprite.rotate);
            json_text(out, ",\"group\":", sprite.group);
            buffer_char(out, '}');
            before = sprite;
        }
    }
    buffer_char(out, ']');
}

static void write_texts(Buffer *out, const char *before, const char *key, inlay_texts texts) {
    buffer_printf(out, "%s\"%s\":[", before, key);
    for (size_t i = 0; i < texts.count; i++) {
        json_text(out, i ? "," : "", texts.items[i]);
    }
    buffer_char(out, ']');
}

static void write_file(Buffer *out, const char *file, const inlay_sprite_settings *sprite) {
    json_text(out, "{\"file\":", file);
    json_text(out, ",\"name\":", sprite->file_name);
    write_texts(out, ",", "layers", sprite->layers_in_file);
    write_texts(out, ",", "tags", sprite->tags_in_file);
    write_texts(out, ",", "slices", sprite->slices_in_file);
    json_bool(out, ",\"hiddenLayers\":", sprite->hidden_layers);
    for (size_t i = 0; i < FILE_LIST_COUNT; i++) {
        write_texts(out, i ? "," : ",\"chosen\":{", file_list_keys[i], file_list(sprite, i));
    }
    buffer_text(out, "}}");
}

void state_write_sprite_settings(Buffer *out, const inlay_build *build) {
    write_packing(out, build);
    TextMap files = {0};
    inlay_sprite_settings sprite;
    buffer_text(out, ",\"files\":[");
    for (size_t i = 0; build && inlay_build_sprite_settings(build, i, &sprite); i++) {
        const char *file = inlay_build_frame(build, i)->file;
        size_t first = sprite.has_layers ? text_map_add(&files, file, i) : 0;
        out->failed |= first == TEXT_MAP_MISSING;
        if (sprite.has_layers && first == i) {
            buffer_text(out, files.count > 1 ? "," : "");
            write_file(out, file, &sprite);
        }
    }
    buffer_char(out, ']');
    text_map_free(&files);
}
