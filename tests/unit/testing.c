#include "testing.h"

#include "base/file.h"
#include "base/path.h"
#include "host/system.h"

const char *test_data_path(Arena *arena, const char *relative) {
    const char *root = system_variable("INLAY_TEST_DATA");
    const char *path = root ? path_join(arena, root, relative) : NULL;
    if (!path || file_kind(&disk_files, path) == FILE_MISSING) {
        arena_free(arena);
        print_message("INLAY_TEST_DATA does not lead to %s\n", relative);
        skip();
    }
    return path;
}

Bytes test_read_file(Arena *arena, const char *path) {
    Scratch scratch = {0};
    Bytes content;
    assert_int_equal(file_read(&disk_files, path, UINT64_MAX, &scratch, &content, NULL), 0);
    content.data = arena_copy(arena, content.data, content.size);
    scratch_free(&scratch);
    return content;
}
