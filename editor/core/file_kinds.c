#include "editor/core/file_kinds.h"
#include "base/text.h"

#include "base/path.h"

static const inlay_codec_info *codec_for(const char *name) {
    for (size_t i = 0; inlay_codec(i); i++) {
        if (text_is_among_any_case(path_extension(name), inlay_codec(i)->extensions)) {
            return inlay_codec(i);
        }
    }
    return NULL;
}

bool is_image_name(const char *name) {
    return codec_for(name) != NULL;
}

bool is_working_file_name(const char *name) {
    return codec_for(name) && codec_for(name)->is_working_file;
}

bool is_tps_name(const char *name) {
    return text_equal_any_case(path_extension(name), ".tps");
}

bool can_convert(const Host *host, const char *path) {
    return is_tps_name(path) ? file_kind(host->files, path) == FILE_REGULAR
                             : inlay_atlas_detect_with(host, path, NULL);
}

// No part may be empty or start with a dot, which rules out "..", a root, and files that packing would not
// see.
bool is_plain_name(const char *name) {
    for (const char *at = name; *at; at++) {
        bool starts_part = at == name || at[-1] == '/';
        if ((uint8_t)*at < ' ' || *at == ':' || (starts_part && (*at == '/' || *at == '.'))) {
            return false;
        }
    }
    return *path_name(name) && utf8_is_valid(name);
}

bool input_holds(const char *input, const char *path) {
    size_t length = strlen(input);
    if (text_equal(input, ".") || length == 0) {
        return !path_leads_out(path);
    }
    return text_starts_with(path, input) &&
           (!path[length] || path[length] == '/' || input[length - 1] == '/');
}
