#include "host/new_folders.h"

#include "base/path.h"
#include "base/text.h"

#include <errno.h>

typedef struct NewFolder {
    const char *path;
    struct NewFolder *earlier;
} NewFolder;

static int make(NewFolders *folders, const char *path) {
    NewFolder *folder = ARENA_ARRAY(&folders->arena, NewFolder, 1);
    const char *parent = path_parent(&folders->arena, path);
    if (!folder || !parent || !(folder->path = arena_text(&folders->arena, path))) {
        return ENOMEM;
    }
    int error = text_equal(parent, path) ? ENOENT : new_folders_ensure(folders, parent, &(FileId){0});
    if (!error && !(error = folder_create(path))) {
        folder->earlier = folders->last;
        folders->last = folder;
    }
    return error == EEXIST ? 0 : error; // another run may have made it meanwhile
}

int new_folders_ensure(NewFolders *folders, const char *path, FileId *id) {
    FileInfo info;
    int error = file_info(AMBIENT_FILES, path, &info);
    if (error == ENOENT && !(error = make(folders, path))) {
        error = file_info(AMBIENT_FILES, path, &info);
    }
    *id = info.id;
    return error || info.kind == FILE_FOLDER ? error : ENOTDIR;
}

void new_folders_end(NewFolders *folders, bool keeps_them) {
    for (const NewFolder *folder = folders->last; folder && !keeps_them; folder = folder->earlier) {
        file_remove(AMBIENT_FILES, folder->path);
    }
    arena_free(&folders->arena);
    folders->last = NULL;
}
