#include "editor/core/recent.h"

#include "base/file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"
#include "base/transaction.h"
#include "base/unicode.h"
#include "editor/core/routes.h"
#include "host/process.h"

#include <errno.h>

enum { MOST_KEPT = 20, MOST_BYTES = 1 << 20 };

typedef struct Recent {
    const char *file; /**< NULL if the list cannot be kept. */
    const char *paths[MOST_KEPT];
    size_t count;
} Recent;

// A folder or another tool's file stands for its project, once that is saved.
static const char *settled_path(Arena *arena, const char *path) {
    const char *own = file_kind(AMBIENT_FILES, path) == FILE_FOLDER
                          ? path_join(arena, path, USUAL_PROJECT)
                          : arena_printf(arena, "%s." USUAL_PROJECT, path);
    return own && file_kind(AMBIENT_FILES, own) == FILE_REGULAR ? own : path;
}

static void append(Recent *recent, const char *path, const char *unwanted) {
    bool is_wanted = recent->count < MOST_KEPT && !text_equal(path, unwanted);
    for (size_t i = 0; i < recent->count; i++) {
        is_wanted &= !text_equal(recent->paths[i], path);
    }
    if (is_wanted) {
        recent->paths[recent->count++] = path;
    }
}

// Adds those on disk. A damaged list is started again, but one that cannot be read now is left alone.
static void load(Recent *recent, Arena *arena, const char *unwanted) {
    const char *folder = process_state_folder(arena);
    const char *file = folder ? path_join(arena, folder, "inlay/recent.json") : NULL;
    Scratch scratch = {0};
    Bytes text;
    JsonDocument list;
    int error = file ? file_read(AMBIENT_FILES, file, MOST_BYTES, &scratch, &text, NULL) : ENOMEM;
    inlay_status status = error ? INLAY_NOT_FOUND : json_read(text, file, arena, &list, NULL);
    scratch_free(&scratch);
    recent->file = (!error || error == ENOENT || error == EFBIG) && status != INLAY_NO_MEMORY ? file : NULL;
    for (const Json *item = status ? NULL : list.root->first; item; item = item->next) {
        if (item->type == JSON_STRING && path_is_absolute(item->text)) {
            append(recent, settled_path(arena, item->text), unwanted);
        }
    }
}

static int save(const Recent *recent) {
    Buffer text = {0};
    buffer_char(&text, '[');
    for (size_t i = 0; i < recent->count; i++) {
        json_text(&text, i ? ",\n  " : "\n  ", recent->paths[i]);
    }
    buffer_text(&text, "\n]\n");
    Bytes bytes = buffer_bytes(&text);
    int error = !recent->file ? EIO
                : text.failed ? ENOMEM
                              : files_write_together(AMBIENT_FILES, &(FileToWrite){recent->file, &bytes, 1},
                                                     1, &(size_t){0});
    buffer_free(&text);
    return error;
}

void recent_add(const char *path) {
    if (!path || !utf8_is_valid(path)) {
        return;
    }
    Arena arena = {0};
    Recent recent = {0};
    append(&recent, settled_path(&arena, path), "");
    load(&recent, &arena, "");
    save(&recent);
    arena_free(&arena);
}

// One that is missing stays in the file, since its drive may come back.
static void write_answer(Buffer *out, const Recent *recent) {
    json_text(out, "{\"home\":", process_home_folder());
    buffer_text(out, ",\"projects\":[");
    for (size_t i = 0, count = 0; i < recent->count; i++) {
        FileKind kind = file_kind(AMBIENT_FILES, recent->paths[i]);
        if (kind != FILE_MISSING) {
            json_text(out, count++ ? ",{\"path\":" : "{\"path\":", recent->paths[i]);
            json_bool(out, ",\"isFolder\":", kind == FILE_FOLDER);
            buffer_char(out, '}');
        }
    }
    buffer_text(out, "]}");
}

inlay_status route_recent(Workspace *workspace, Exchange *exchange, const Json *request) {
    (void)workspace;
    const char *unwanted = request ? request_text(request, "forget", "") : "";
    Recent recent = {0};
    load(&recent, &exchange->arena, unwanted);
    int error = *unwanted ? save(&recent) : 0;
    write_answer(&exchange->answer, &recent);
    return error ? log_error(exchange->log, INLAY_CANNOT_WRITE, IN_FILE(recent.file),
                             "the list of recent projects cannot be written: %s", file_error_text(error))
                 : INLAY_OK;
}
