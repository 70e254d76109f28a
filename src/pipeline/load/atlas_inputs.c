// Inputs that are the data files of atlases. They are read together, since a page's file may lead to other
// pages, or list their frames in an animation.
#include "base/hash.h"
#include "base/host.h"
#include "pipeline/load/reading.h"

#include <string.h>

inlay_status gather_atlas_inputs(Run *run) {
    TextList *paths = &run->atlas_inputs;
    if (!(paths->items = ARENA_ARRAY(&run->arena, const char *, run->settings->input.count))) {
        return log_no_memory(run->log);
    }
    size_t kept = 0;
    bool lacks_memory = false;
    for (size_t i = 0; i < run->sources.count; i++) {
        Source source = run->sources.items[i];
        source.parts_stand_alone =
            source.origin == SOURCE_NAMED &&
            inlay_atlas_detect_with(&(Host){AMBIENT_FILES}, source.path, &lacks_memory);
        if (source.parts_stand_alone) {
            paths->items[paths->count++] = source.path;
        }
        if (!source.parts_stand_alone || paths->count == 1) {
            run->sources.items[kept++] = source;
        }
    }
    run->sources.count = kept;
    return lacks_memory ? log_no_memory(run->log) : INLAY_OK;
}

uint64_t atlas_inputs_recipe(const Run *run) {
    uint64_t recipe = 0;
    for (size_t i = 0; i < run->atlas_inputs.count; i++) {
        recipe = hash_bytes(run->atlas_inputs.items[i], strlen(run->atlas_inputs.items[i]), recipe);
    }
    return recipe;
}
