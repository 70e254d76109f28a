// The editor's core on files in memory, with no server, thread, clock or disk.
#include "testing.h"

#include "base/memory_files.h"
#include "base/text.h"
#include "editor/core/editor.h"

static const char PROJECT[] = "{\n  \"input\": \"sprites\", // by hand\n  \"output\": \"out/game\"\n}\n";

typedef struct Session {
    Host host;
    Files *files;
    Editor *editor;
    Arena arena;
    int stopped_job;
} Session;

static Bytes bytes_of(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

// A TGA file of one opaque grey.
static Bytes grey_image(Session *session, uint8_t w, uint8_t h, uint8_t grey) {
    const uint8_t header[18] = {[2] = 2, [12] = w, [14] = h, [16] = 24};
    size_t size = sizeof header + (size_t)w * h * 3;
    uint8_t *file = arena_alloc(&session->arena, size);
    assert_non_null(file);
    memset(file, grey, size);
    return (Bytes){memcpy(file, header, sizeof header), size};
}

static void put(const Session *session, const char *path, Bytes content) {
    assert_int_equal(files_write_together(session->files, &(FileToWrite){path, &content, 1}, 1, &(size_t){0}),
                     0);
}

static const char *text_at(const Session *session, const char *path) {
    Bytes content;
    assert_int_equal(memory_files_content(session->files, path, &content), 0);
    return (const char *)content.data;
}

static const Json *parse(Session *session, Bytes text) {
    JsonDocument document;
    assert_int_equal(json_read(text, "", &session->arena, &document, NULL), INLAY_OK);
    return document.root;
}

static const Json *ask(Session *session, Request request, int status) {
    Response response = editor_answer(session->editor, &request);
    if (response.status != status) {
        fail_msg("%s gave %d: %s", request.path, response.status, buffer_string(&response.body));
    }
    assert_string_equal(response.type, JSON_MEDIA_TYPE);
    const Json *answer = parse(session, buffer_bytes(&response.body));
    buffer_free(&response.body);
    return answer;
}

static const Json *get(Session *session, const char *path) {
    return ask(session, (Request){"GET", path}, 200);
}

static const Json *post(Session *session, const char *path, const char *body, int status) {
    return ask(session, (Request){"POST", path, NULL, bytes_of(body)}, status);
}

// Follows keys that are parted by slashes. A list stands for its first item.
static const Json *at(Session *session, const Json *value, const char *keys) {
    for (size_t length = 0; *keys; keys += length + (keys[length] == '/')) {
        length = strcspn(keys, "/");
        value = find_member(value->type == JSON_ARRAY ? value->first : value,
                            arena_substring(&session->arena, keys, length));
        assert_non_null(value);
    }
    return value;
}

static bool should_stop(void *context, int job, bool may_yield) {
    (void)may_yield;
    return job != 0 && job == ((Session *)context)->stopped_job;
}

static void cancel(void *context, int job) {
    ((Session *)context)->stopped_job = job;
}

static int start_session(void **state) {
    Session *session = *state = test_calloc(1, sizeof(Session));
    session->host.files = session->files = memory_files_create(NULL);
    assert_non_null(session->files);
    put(session, "/game/inlay.json", bytes_of(PROJECT));
    put(session, "/game/sprites/coin.tga", grey_image(session, 4, 4, 200));
    put(session, "/game/sprites/hero.tga", grey_image(session, 8, 6, 90));
    EditorSetup setup = {&session->host, "/state/recent.json", {session, should_stop, cancel}};
    assert_int_equal(editor_create(&setup, NULL, &session->editor, NULL), INLAY_OK);
    post(session, "open", "{path: '/game'}", 200);
    return 0;
}

static int end_session(void **state) {
    Session *session = *state;
    editor_destroy(session->editor);
    memory_files_destroy(session->files);
    arena_free(&session->arena);
    test_free(session);
    return 0;
}

static void a_project_is_edited_undone_and_exported(void **state) {
    Session *session = *state;
    const Json *opened = get(session, "state");
    assert_string_equal(at(session, opened, "project/path")->text, "/game/inlay.json");
    assert_int_equal(at(session, opened, "frames")->count, 2);
    int64_t revision = editor_revision(session->editor);

    post(session, "edit", "{edits: [{op: 'sprites', names: ['coin'], set: {pivot: [0.25, 1]}}]}", 200);
    assert_true(editor_revision(session->editor) > revision);
    const char *with_pivot = arena_text(&session->arena, text_at(session, "/game/inlay.json"));
    assert_non_null(strstr(with_pivot, "// by hand"));

    const Json *fewer = post(session, "edit", "{edits: [{op: 'exclude', names: ['hero']}]}", 200);
    assert_int_equal(at(session, fewer, "frames")->count, 1);
    assert_int_equal(at(session, post(session, "undo", "", 200), "frames")->count, 2);
    assert_string_equal(text_at(session, "/game/inlay.json"), with_pivot);

    assert_int_equal(file_kind(session->files, "/game/out"), FILE_MISSING);
    assert_int_equal(at(session, post(session, "export", "", 200), "files")->count, 2);
    assert_memory_equal(text_at(session, "/game/out/game.png"), "\x89PNG", 4);
    const Json *data = parse(session, bytes_of(text_at(session, "/game/out/game.json")));
    assert_string_equal(at(session, data, "frames/coin/pivot/x")->text, "0.25");
    assert_string_equal(at(session, data, "frames/hero/sourceSize/w")->text, "8");

    post(session, "undo", "", 200);
    assert_string_equal(text_at(session, "/game/inlay.json"), PROJECT);
    assert_string_equal(at(session, post(session, "undo", "", 409), "error/code")->text, "CONFLICT");
}

static void a_page_comes_as_pixels(void **state) {
    Session *session = *state;
    const Json *shown = get(session, "state");
    const char *path = arena_printf(&session->arena, "pixels/%s", at(session, shown, "pages/id")->text);
    Response response = editor_answer(session->editor, &(Request){"GET", path});
    assert_int_equal(response.status, 200);
    assert_string_equal(response.type, "application/octet-stream");
    size_t coin_pixels = 0;
    for (size_t i = 0; i < response.body.size; i += 4) {
        coin_pixels += response.body.data[i] == 200 && response.body.data[i + 3] == 255;
    }
    assert_int_equal(coin_pixels, 4 * 4);
    buffer_free(&response.body);
}

static bool count_entry(void *context, const char *name, FileKind kind) {
    (void)name;
    (void)kind;
    ++*(size_t *)context;
    return true;
}

static void an_upload_joins_the_art_and_leaves_nothing_else(void **state) {
    Session *session = *state;
    Request upload = {"POST", "upload", "x=1&name=ui%2Fa+b%2B%.tga&along=", grey_image(session, 3, 3, 10)};
    assert_string_equal(at(session, ask(session, upload, 200), "path")->text, "sprites/ui/a b+%.tga");
    assert_int_equal(at(session, get(session, "state"), "frames")->count, 3);
    assert_string_equal(at(session, ask(session, upload, 409), "error/details/files")->first->text,
                        "sprites/ui/a b+%.tga");
    size_t entries = 0;
    assert_int_equal(folder_list(session->files, "/game", count_entry, &entries), 0);
    assert_int_equal(entries, 2);
}

static void changed_art_is_packed_once_it_is_reported(void **state) {
    Session *session = *state;
    put(session, "/game/sprites/gem.tga", grey_image(session, 2, 2, 30));
    int64_t revision = editor_revision(session->editor);
    editor_notice_changes(session->editor, (ChangedFiles){.art = true});
    assert_true(editor_revision(session->editor) > revision);
    assert_int_equal(at(session, get(session, "state"), "frames")->count, 3);
}

static void a_cancelled_export_writes_nothing(void **state) {
    Session *session = *state;
    assert_false(editor_route_needs("POST", "cancel").is_exclusive);
    assert_true(editor_route_needs("POST", "export").is_exclusive);
    post(session, "cancel", "{job: 7}", 200);
    assert_string_equal(at(session, post(session, "export", "{job: 7}", 409), "error/code")->text,
                        "CANCELLED");
    assert_int_equal(file_kind(session->files, "/game/out"), FILE_MISSING);
    post(session, "export", "{job: 8}", 200);
}

static void an_export_asks_before_replacing_a_foreign_file(void **state) {
    Session *session = *state;
    put(session, "/game/out/game.json", bytes_of("{\"mine\": true}"));
    assert_string_equal(at(session, post(session, "export", "", 409), "error/code")->text, "EXISTS");
    assert_string_equal(text_at(session, "/game/out/game.json"), "{\"mine\": true}");
    post(session, "export", "{replace: true}", 200);
    assert_non_null(strstr(text_at(session, "/game/out/game.json"), "coin"));
}

static void an_exported_atlas_opens_as_a_project(void **state) {
    Session *session = *state;
    post(session, "export", "", 200);
    const Json *listing = ask(session, (Request){"GET", "folder", "path=out"}, 200);
    assert_string_equal(at(session, listing, "projects")->first->text, "game.json");
    assert_int_equal(at(session, post(session, "open", "{path: 'out/game.json'}", 200), "frames")->count, 2);
    assert_string_equal(at(session, get(session, "recent"), "projects/path")->text, "/game/out/game.json");
    assert_non_null(strstr(text_at(session, "/state/recent.json"), "/game/inlay.json"));
}

static void a_sheet_is_cut(void **state) {
    Session *session = *state;
    const Json *sheet = post(session, "sheet", "{file: 'sprites/hero.tga', set: {grid: '4x3'}}", 200);
    assert_int_equal(at(session, sheet, "cells")->count, 4);
}

static void the_core_has_the_tables_and_refuses_other_routes(void **state) {
    Session *session = *state;
    assert_true(at(session, get(session, "tables"), "formats")->count > 0);
    ask(session, (Request){"GET", "edit"}, 404);
    ask(session, (Request){"GET", "state", "atlas=other"}, 410);
    post(session, "edit", "[]", 400);
}

#define IN_SESSION(test) cmocka_unit_test_setup_teardown(test, start_session, end_session)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SESSION(a_project_is_edited_undone_and_exported),
        IN_SESSION(a_page_comes_as_pixels),
        IN_SESSION(an_upload_joins_the_art_and_leaves_nothing_else),
        IN_SESSION(changed_art_is_packed_once_it_is_reported),
        IN_SESSION(a_cancelled_export_writes_nothing),
        IN_SESSION(an_export_asks_before_replacing_a_foreign_file),
        IN_SESSION(an_exported_atlas_opens_as_a_project),
        IN_SESSION(a_sheet_is_cut),
        IN_SESSION(the_core_has_the_tables_and_refuses_other_routes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
