// The disk on POSIX.
#include "host/disk.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

enum { MOST_LINKS = 40, LONGEST_LINK = 4096, MOST_PIECES = 128 };
enum { LARGEST_READ = 1 << 30 }; // macOS refuses one of 2 GB

static FileInfo info_from(const struct stat *status) {
    FileKind kind = S_ISDIR(status->st_mode) ? FILE_FOLDER : FILE_SPECIAL;
    return (FileInfo){
        .kind = S_ISREG(status->st_mode) ? FILE_REGULAR : kind,
        .id = {(uint64_t)status->st_dev, (uint64_t)status->st_ino},
        .size = (uint64_t)status->st_size,
        // Unlike the time of modification, no copying tool can set this one back.
        .changed_ns = (int64_t)status->st_ctim.tv_sec * 1000000000 + status->st_ctim.tv_nsec,
    };
}

static const char *or_current_folder(const char *path) {
    return *path ? path : ".";
}

int disk_info(const Files *fs, const char *path, FileInfo *info) {
    (void)fs;
    struct stat status;
    if (stat(or_current_folder(path), &status) != 0) {
        return errno;
    }
    *info = info_from(&status);
    return 0;
}

bool disk_is_link(const Files *fs, const char *path) {
    (void)fs;
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

int open_file(const char *path, FileHandle *file, FileInfo *info) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return errno;
    }
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        int error = errno;
        close(descriptor);
        return error;
    }
    file->descriptor = descriptor;
    *info = info_from(&status);
    return 0;
}

int open_file_read(FileHandle file, uint64_t offset, uint8_t *data, size_t capacity, size_t *size) {
    for (*size = 0; *size < capacity;) {
        size_t wanted = min_size(capacity - *size, LARGEST_READ);
        ssize_t got = pread(file.descriptor, data + *size, wanted, (off_t)(offset + *size));
        if (got == 0) {
            break;
        }
        if (got < 0 && errno != EINTR) {
            return errno;
        }
        *size += got > 0 ? (size_t)got : 0;
    }
    return 0;
}

void open_file_close(FileHandle file) {
    close(file.descriptor);
}

// One call for many parts lets the system cache the file in large pieces, which takes half the time.
static int write_all(int descriptor, const Bytes *parts, size_t count) {
    for (size_t done = 0; count > 0;) {
        if (done >= parts->size) {
            done -= parts++->size;
            count--;
            continue;
        }
        struct iovec pieces[MOST_PIECES];
        int piece_count = (int)min_size(count, MOST_PIECES);
        for (int i = 0; i < piece_count; i++) {
            pieces[i] = (struct iovec){(void *)parts[i].data, parts[i].size};
        }
        pieces[0] = (struct iovec){(void *)(parts->data + done), parts->size - done};
        ssize_t wrote = writev(descriptor, pieces, piece_count);
        if (wrote < 0 && errno != EINTR) {
            return errno;
        }
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return 0;
}

int file_write_new(const char *path, const Bytes *parts, size_t part_count) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return errno;
    }
    int error = write_all(descriptor, parts, part_count);
    if (close(descriptor) != 0 && !error) {
        error = errno;
    }
    if (error) {
        unlink(path);
    }
    return error;
}

// Only a regular file is ever replaced, and it passes on its permissions.
static int make_way(const char *path, const char *fresh) {
    struct stat status;
    if (lstat(path, &status) != 0) {
        return errno;
    }
    if (!S_ISREG(status.st_mode) && (fresh || !S_ISLNK(status.st_mode))) {
        return S_ISDIR(status.st_mode) ? EISDIR : S_ISLNK(status.st_mode) ? ELOOP : ESPIPE;
    }
    if (fresh) {
        chmod(fresh, status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
    return 0;
}

// Only on a disk that can neither exchange files nor link them is the path missing for a moment.
int file_swap_in(const char *fresh, const char *path, const char *spare, const char **old) {
    *old = NULL;
    int error = make_way(path, fresh);
    if (error) {
        return error == ENOENT ? file_rename(fresh, path) : error;
    }
#ifdef RENAME_EXCHANGE
    if (renameat2(AT_FDCWD, fresh, AT_FDCWD, path, RENAME_EXCHANGE) == 0) {
        *old = fresh;
        return 0;
    }
#endif
    bool is_linked = link(path, spare) == 0;
    error = is_linked ? 0 : file_rename(path, spare);
    if (!error && (error = file_rename(fresh, path))) {
        (void)(is_linked ? unlink(spare) : file_rename(spare, path));
    }
    *old = error ? NULL : spare;
    return error;
}

int file_replace(const char *fresh, const char *path) {
    int error = make_way(path, fresh);
    return error ? error : file_rename(fresh, path);
}

int file_set_aside(const char *path, const char *fresh, const char *spare) {
    int error = make_way(path, fresh);
    return error ? error : file_rename(path, spare);
}

int file_rename(const char *from, const char *to) {
    return rename(from, to) == 0 ? 0 : errno;
}

int disk_remove(const Files *fs, const char *path) {
    (void)fs;
    return remove(path) == 0 ? 0 : errno;
}

static char *resolve(Arena *arena, const char *path, int *links_left) {
    char *real = realpath(or_current_folder(path), NULL);
    if (real || errno == ENOMEM || !*path) {
        char *copy = real ? arena_text(arena, real) : NULL;
        free(real);
        return copy;
    }
    char *parent = path_parent(arena, path);
    parent = parent ? resolve(arena, parent, links_left) : NULL;
    char *joined = parent ? path_join(arena, parent, path_name(path)) : NULL;
    if (!joined) {
        return NULL;
    }
    char first = 0; // asked for alone, so that a path with no link takes no room for one
    if (*links_left == 0 || readlink(joined, &first, 1) <= 0) {
        return path_tidy(arena, joined);
    }
    char *target = arena_alloc(arena, LONGEST_LINK);
    ssize_t length = target ? readlink(joined, target, LONGEST_LINK - 1) : 0;
    if (length <= 0) {
        return target ? path_tidy(arena, joined) : NULL;
    }
    target[length] = '\0';
    --*links_left;
    char *followed = path_join(arena, parent, target);
    return followed ? resolve(arena, followed, links_left) : NULL;
}

char *disk_resolve(const Files *fs, Arena *arena, const char *path) {
    (void)fs;
    int links_left = MOST_LINKS;
    return resolve(arena, path, &links_left);
}

static FileKind entry_kind(DIR *folder, const struct dirent *entry) {
    if (entry->d_type == DT_REG || entry->d_type == DT_DIR) {
        return entry->d_type == DT_REG ? FILE_REGULAR : FILE_FOLDER;
    }
    struct stat status;
    return fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 ? info_from(&status).kind : FILE_MISSING;
}

int disk_list(const Files *fs, const char *path, FolderVisitor visit, void *context) {
    (void)fs;
    DIR *folder = opendir(or_current_folder(path));
    if (!folder) {
        return errno;
    }
    const struct dirent *entry = NULL;
    for (errno = 0; (entry = readdir(folder)); errno = 0) {
        bool is_dots = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
        if (!is_dots && !visit(context, entry->d_name, entry_kind(folder, entry))) {
            break;
        }
    }
    int error = entry ? 0 : errno;
    closedir(folder);
    return error;
}

int disk_create_folder(const Files *fs, const char *path) {
    (void)fs;
    return mkdir(path, 0777) == 0 ? 0 : errno;
}

int disk_enter_folder(const Files *fs, const char *path) {
    (void)fs;
    return chdir(path) == 0 ? 0 : errno;
}

int system_folder_lock(FolderToLock folder, FileHandle *lock) {
    lock->descriptor = open(or_current_folder(folder.path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock->descriptor < 0) {
        return errno;
    }
    if (flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0) {
        return 0;
    }
    int error = errno;
    close(lock->descriptor);
    if (error != EWOULDBLOCK) {
        return error;
    }
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return EBUSY;
}

// Closing alone would leave it with any child that another thread has forked.
void system_folder_unlock(FileHandle lock) {
    flock(lock.descriptor, LOCK_UN);
    close(lock.descriptor);
}
