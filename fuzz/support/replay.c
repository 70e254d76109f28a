// Stands in for libFuzzer: gives a harness each file in some folders, once.
#include "base/file.h"
#include "base/path.h"
#include "harness.h"
#include "host/system.h"

#include <errno.h>
#include <string.h>

typedef struct Replay {
    const char *folder;
    size_t count;
} Replay;

static bool replay_file(void *context, const char *name, FileKind kind) {
    Replay *replay = context;
    Arena arena = {0};
    Scratch scratch = {0};
    Bytes content = {0};
    const char *path = path_join(&arena, replay->folder, name);
    REQUIRE(kind == FILE_REGULAR && path &&
            file_read(&disk_files, path, INT32_MAX, &scratch, &content, NULL) == 0);
    uint8_t *exact = malloc(max_size(content.size, 1)); // so that a read past its end is seen
    REQUIRE(exact);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(memcpy(exact, content.data, content.size), content.size);
    replay->count++;
    free(exact);
    scratch_free(&scratch);
    arena_free(&arena);
    return true;
}

int main(int count, char **words) {
    Replay replay = {0};
    for (int i = 1; i < count; i++) {
        replay.folder = words[i];
        int error = folder_list(&disk_files, replay.folder, replay_file, &replay);
        REQUIRE(error == 0 || error == ENOENT);
    }
    REQUIRE(replay.count > 0);
    return 0;
}
