// The implementations of Files. Memory must answer as the disk does, so both take the same tests.
#include "base/file_recorder.h"
#include "base/memory_files.h"
#include "base/path.h"
#include "base/text.h"
#include "host/system.h"
#include "testing.h"

#include <errno.h>
#include <stdlib.h>

/** Files whose current folder is new and empty. */
typedef struct Fixture {
    const Files *fs;
    Files *memory;
    Arena arena;
    const char *folder, *folder_before;
} Fixture;

static int start_in(void **state, Files *memory, const char *folder) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    *fixture = (Fixture){memory ? memory : &disk_files, memory};
    fixture->folder_before = file_resolve(fixture->fs, &fixture->arena, "");
    fixture->folder = file_resolve(fixture->fs, &fixture->arena, folder);
    return files_enter_folder(fixture->fs, folder);
}

static int on_disk(void **state) {
    char folder[] = "/tmp/inlay-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    return start_in(state, NULL, folder);
}

static int in_memory(void **state) {
    Files *memory = memory_files_create(NULL);
    assert_int_equal(folder_create(memory, "work"), 0);
    return start_in(state, memory, "work");
}

// The names in order, each followed by a space.
static const char *listing(Fixture *fixture, const char *folder) {
    FolderIndex index = {0};
    Buffer text = {0};
    size_t count = 0;
    const char **names = folder_index_find(fixture->fs, &index, folder, "", 0, &count);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&text, "%s ", names[i]);
    }
    folder_index_free(&index);
    return buffer_move_text(&text, &fixture->arena);
}

static void remove_tree(Fixture *fixture, const char *path) {
    for (const char *names = listing(fixture, path); *names; names = strchr(names, ' ') + 1) {
        remove_tree(fixture, arena_printf(&fixture->arena, "%s/%.*s", path, (int)strcspn(names, " "), names));
    }
    assert_int_equal(file_remove(fixture->fs, path), 0);
}

static int finish(void **state) {
    Fixture *fixture = *state;
    int error = files_enter_folder(fixture->fs, fixture->folder_before);
    remove_tree(fixture, fixture->folder);
    memory_files_destroy(fixture->memory);
    arena_free(&fixture->arena);
    free(fixture);
    return error;
}

#define TEXT_FILE(path, text) ((FileToWrite){path, &(Bytes){(const uint8_t *)(text), strlen(text)}, 1})

static int write_text(const Files *fs, const char *path, const char *text) {
    return files_write_together(fs, &TEXT_FILE(path, text), 1, &(size_t){0});
}

static int read_error(const Files *fs, const char *path, uint64_t limit) {
    Scratch scratch = {0};
    int error = file_read(fs, path, limit, &scratch, &(Bytes){0}, NULL);
    scratch_free(&scratch);
    return error;
}

TEST(what_is_written_is_read_by_any_spelling) {
    Fixture *fixture = *state;
    const Files *fs = fixture->fs;
    Bytes parts[] = {{(const uint8_t *)"one ", 4}, {0}, {(const uint8_t *)"two", 3}};
    assert_int_equal(files_write_together(fs, &(FileToWrite){"a/b/c", parts, 3}, 1, &(size_t){0}), 0);
    assert_int_equal(write_text(fs, "a/empty", ""), 0);
    assert_string_equal(listing(fixture, ""), "a ");
    assert_string_equal(listing(fixture, "a/"), "b empty ");

    const char *absolute = path_join(&fixture->arena, fixture->folder, "a/b/c");
    assert_string_equal(file_resolve(fs, &fixture->arena, "./a/../a/b//c"), absolute);
    FileInfo first;
    FileInfo second;
    assert_true(file_info(fs, "a/b/../b/c", &first) == 0 && first.kind == FILE_REGULAR && first.size == 7);
    assert_true(file_info(fs, absolute, &second) == 0 && file_id_equal(first.id, second.id));
    assert_true(file_info(fs, "a/empty", &second) == 0 && !file_id_equal(first.id, second.id));

    uint8_t start[16];
    size_t size = 0;
    assert_true(file_read_start(fs, absolute, start, 2, &size) == 0 && size == 2);
    assert_true(file_read_start(fs, absolute, start, sizeof start, &size) == 0 && size == 7);
    assert_memory_equal(start, "one two", 7);
    assert_true(file_is_written(fs, &(FileToWrite){"a/b/c", parts, 3}));
    assert_true(file_is_written(fs, &TEXT_FILE("a/empty", "")));
    assert_false(file_is_written(fs, &TEXT_FILE("a/b/c", "one twO")));
    assert_false(file_is_written(fs, &TEXT_FILE("a/b/c", "one")));
    assert_false(file_is_written(fs, &TEXT_FILE("a/b/c", "one two three")));
}

TEST(each_failure_has_its_cause) {
    const Files *fs = ((Fixture *)*state)->fs;
    assert_int_equal(write_text(fs, "a/file", "four"), 0);
    assert_int_equal(read_error(fs, "a/file", 4), 0);
    assert_int_equal(read_error(fs, "a/file", 3), EFBIG);
    assert_int_equal(read_error(fs, "a", 9), EISDIR);
    assert_int_equal(read_error(fs, "a/none/b", 9), ENOENT);
    assert_int_equal(read_error(fs, "a/file/b/c", 9), ENOTDIR);
    assert_int_equal(folder_list(fs, "a/file", NULL, NULL), ENOTDIR);
    assert_int_equal(files_enter_folder(fs, "a/file"), ENOTDIR);
    assert_int_equal(folder_create(fs, "a"), EEXIST);
    assert_int_equal(folder_create(fs, "b/c"), ENOENT);
    assert_int_equal(folder_create(fs, "a/file/c"), ENOTDIR);
    assert_int_equal(write_text(fs, "a", ""), EISDIR);
    assert_int_equal(write_text(fs, "a/file/b", ""), ENOTDIR);
    assert_int_equal(file_remove(fs, "a"), ENOTEMPTY);
    assert_int_equal(file_remove(fs, "a/file"), 0);
    assert_int_equal(file_remove(fs, "a/file"), ENOENT);
    assert_int_equal(write_text(fs, "a/file/b", ""), 0);
}

static bool stop_at_the_end(void *context, size_t done, size_t total) {
    (void)context;
    return done < total;
}

TEST(changes_are_made_together_or_not_at_all) {
    Fixture *fixture = *state;
    const Files *fs = fixture->fs;
    assert_true(write_text(fs, "kept", "old") == 0 && write_text(fs, "stale", "") == 0);
    FileChange changes[] = {{TEXT_FILE("kept", "new")},
                            {{"stale"}, .bin = "."},
                            {TEXT_FILE("new/a", "")},
                            {TEXT_FILE("new", "")}};
    ChangeFailure failure;
    assert_int_equal(files_change_together(fs, changes, 4, (ChangeProgress){0}, &failure), EISDIR);
    assert_int_equal(failure.index, 3);
    assert_int_equal(files_change_together(fs, changes, 3, (ChangeProgress){stop_at_the_end}, &failure),
                     ECANCELED);
    assert_string_equal(listing(fixture, ""), "kept stale ");
    assert_true(file_is_written(fs, &TEXT_FILE("kept", "old")));

    assert_int_equal(files_change_together(fs, changes, 3, (ChangeProgress){0}, &failure), 0);
    assert_string_equal(listing(fixture, ""), "kept new ");
    assert_true(file_is_written(fs, &changes[0].file));
}

static bool visit_nothing(void *context, const char *name, FileKind kind) {
    (void)context, (void)name, (void)kind;
    return true;
}

// The paths of the dependencies that no longer hold, each followed by a space.
static const char *broken(Fixture *fixture, FileDependencies dependencies) {
    Buffer text = {0};
    Scratch scratch = {0};
    for (size_t i = 0; i < dependencies.count; i++) {
        if (!dependency_holds(fixture->fs, &dependencies.items[i], 0, &scratch, &(FileId){0})) {
            buffer_printf(&text, "%s ", dependencies.items[i].path);
        }
    }
    scratch_free(&scratch);
    return buffer_move_text(&text, &fixture->arena);
}

TEST(a_recorder_notices_changes_to_what_was_asked_and_no_others) {
    Fixture *fixture = *state;
    const Files *fs = fixture->fs;
    assert_true(write_text(fs, "art/whole", "abc") == 0 && write_text(fs, "art/start", "abc") == 0);
    FileRecorder recorder;
    recorder_start(&recorder, fs, true, 0, NULL);
    assert_int_equal(file_kind(&recorder.files, "art"), FILE_FOLDER);
    assert_int_equal(folder_list(&recorder.files, "art", visit_nothing, NULL), 0);
    assert_int_equal(read_error(&recorder.files, "art/whole", 9), 0);
    assert_int_equal(file_read_start(&recorder.files, "art/start", &(uint8_t){0}, 1, &(size_t){0}), 0);
    assert_int_equal(read_error(&recorder.files, "absent", 9), ENOENT);
    assert_int_equal(read_error(files_unrecorded(&recorder.files), "output", 9), ENOENT);
    assert_int_equal(write_text(&recorder.files, "output", ""), EROFS);
    assert_true(recorder_gather(&recorder) && !recorder.is_uncacheable);
    assert_true(recorder.input_count == 4 && recorder.dependencies.count == 5);

    assert_true(write_text(fs, "art/whole", "abc") == 0 && write_text(fs, "art/start", "axx") == 0);
    assert_true(write_text(fs, "art/.hidden", "") == 0 && write_text(fs, "output", "") == 0);
    assert_string_equal(broken(fixture, recorder.dependencies), "");
    assert_true(write_text(fs, "art/whole", "abd") == 0 && write_text(fs, "art/start", "xbc") == 0);
    assert_true(write_text(fs, "art/more", "") == 0 && write_text(fs, "absent", "") == 0);
    assert_string_equal(broken(fixture, recorder.dependencies), "art art/whole art/start absent ");

    assert_int_equal(read_error(&recorder.files, "art/whole", 1), EFBIG); // an answer that cannot be checked
    assert_true(recorder.is_uncacheable);
    recorder_free(&recorder);
}

#define ON_BOTH(test)                               \
    {#test " on disk", test, on_disk, finish}, {    \
#test " in memory", test, in_memory, finish \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH(what_is_written_is_read_by_any_spelling),
        ON_BOTH(each_failure_has_its_cause),
        ON_BOTH(changes_are_made_together_or_not_at_all),
        ON_BOTH(a_recorder_notices_changes_to_what_was_asked_and_no_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
