#include "editor/server/watching.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "editor/core/file_kinds.h"
#include "host/disk.h"

void watch_list_add_inputs(PathList *list, const inlay_options *options) {
    const char *input = NULL;
    for (size_t i = 0; (input = inlay_options_get(options, "input", i)); i++) {
        path_list_add(list, input);
    }
}

bool watch_list_covers(const PathList *inputs, const char *path) {
    for (size_t i = 0; i < inputs->count; i++) {
        if (input_holds(inputs->items[i], path)) {
            return text_equal(path, inputs->items[i]) ||
                   (is_image_name(path) ? !file_is_link(&disk_files, path)
                                        : file_kind(&disk_files, path) == FILE_FOLDER);
        }
    }
    return false;
}

uint64_t watch_stamp(const char *path) {
    FileInfo info;
    file_info(&disk_files, path, &info);
    uint64_t stamp[] = {info.id.number, info.size, (uint64_t)info.changed_ns};
    return hash_bytes(stamp, sizeof stamp, 0);
}
