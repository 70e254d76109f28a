#include "pipeline/run/additions.h"

#include "base/text.h"
#include "project/scan.h"

#include <stdlib.h>

static size_t find(Additions *additions, const char *name) {
    if (additions->by_name.count < additions->count &&
        text_map_reserve(&additions->by_name, additions->count)) {
        for (size_t i = additions->by_name.count; i < additions->count; i++) {
            text_map_add(&additions->by_name, additions->items[i].name, i);
        }
    }
    for (size_t i = additions->by_name.count; i < additions->count; i++) { // only if the map lacks memory
        if (strcmp(additions->items[i].name, name) == 0) {
            return i;
        }
    }
    return text_map_find(&additions->by_name, name);
}

bool additions_remove(Additions *additions, const char *name) {
    size_t index = find(additions, name);
    if (index == TEXT_MAP_MISSING) {
        return false;
    }
    text_map_free(&additions->by_name);
    free(additions->items[index].block);
    additions->items[index] = additions->items[--additions->count];
    return true;
}

inlay_status additions_add(Additions *additions, const char *name, size_t size, Addition **added,
                           inlay_log *log) {
    if (!*name || !utf8_is_valid(name)) {
        return log_error(log, INLAY_USAGE, NOWHERE, "a sprite's name must be UTF-8, and cannot be empty");
    }
    size_t name_size = strlen(name) + 1;
    char *block = malloc(size + name_size);
    if (!block ||
        !array_make_room(NULL, &additions->items, &additions->capacity, additions->count, sizeof(Addition))) {
        free(block);
        return log_no_memory(log);
    }
    name = memcpy(block + size, name, name_size);
    additions_remove(additions, name);
    *added = &additions->items[additions->count++];
    **added = (Addition){block, name};
    return INLAY_OK;
}

// Names and paths are copied, so that results outlast a later removal.
inlay_status additions_list(const Additions *additions, Run *run) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < additions->count && status == INLAY_OK; i++) {
        const Addition *added = &additions->items[i];
        Source source = {
            .name.text = arena_text(&run->arena, added->name),
            .path = added->path ? arena_text(&run->arena, added->path) : NULL,
            .image = added->image,
            .origin = SOURCE_ADDED,
        };
        status = added->path && !source.path ? log_no_memory(run->log)
                                             : sources_add(&run->sources, source, run->log);
    }
    return status;
}

void additions_free(Additions *additions) {
    for (size_t i = 0; i < additions->count; i++) {
        free(additions->items[i].block);
    }
    free(additions->items);
    text_map_free(&additions->by_name);
}
