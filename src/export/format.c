#include "export/format.h"

#include "base/text.h"
#include "export/formats/built_in.h"

static const Format *const formats[] = {
    &json_hash_format, &json_array_format, &phaser_format, &pixi_format,       &godot_format,
    &godot3_format,    &unity_format,      &libgdx_format, &spine_format,      &cocos2d_format,
    &starling_format,  &tiled_format,      &love_format,   &aseprite_format,   &css_format,
    &c_header_format,  &sdl_format,        &raylib_format, &typescript_format, &logicatlas_format,
    &baker_format,     &sheet_pack_format,
};

const Format *format_at(size_t index) {
    return index < COUNT_OF(formats) ? formats[index] : NULL;
}

const Format *format_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (text_same_words(name, formats[i]->info.name)) {
            return formats[i];
        }
    }
    return NULL;
}

const inlay_format_info *inlay_format(size_t index) {
    return index < COUNT_OF(formats) ? &formats[index]->info : NULL;
}
