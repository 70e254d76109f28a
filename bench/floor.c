// What no packer can do without: listing and reading PNG files, inflating their pixels, and writing a result.
// Nothing is checked, unfiltered, laid out or compressed. It calls the system directly, so that a cost in
// inlay's own file code does not raise the floor.
//
// Usage: inlay-floor SOURCE_FOLDER OUTPUT_FOLDER SIZE... writes a file of each size, and prints how many
// files it inflated. Like inlay, it runs a thread on each core.
#include "base/memory.h"
#include "base/path.h"
#include "base/pool.h"
#include "host/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SIGNATURE_SIZE = 8, CHUNK_HEAD = 8, CHUNK_FRAME = 12, HEADER_END = 33, ZLIB_HEAD = 2 };

typedef struct Entry {
    const char *path;
    bool is_folder;
} Entry;

typedef struct Entries {
    Entry *items;
    size_t count, capacity;
} Entries;

typedef struct Worker {
    struct libdeflate_decompressor *inflater;
    Scratch file, rows;
    Arena arena;
    Entries found;
} Worker;

typedef struct Work {
    Entries level; /**< The files and folders at one depth. */
    const char *output;
    char **sizes;
    Worker workers[POOL_MOST_WORKERS];
} Work;

static void require(bool holds, const char *path, const char *fault) {
    if (!holds) {
        fprintf(stderr, "%s: %s\n", path, fault);
        _Exit(EXIT_FAILURE);
    }
}

static void add(Entries *entries, Entry entry) {
    require(entry.path &&
                array_make_room(NULL, &entries->items, &entries->capacity, entries->count, sizeof entry),
            "inlay-floor", "out of memory");
    entries->items[entries->count++] = entry;
}

static void list(Worker *worker, const char *folder) {
    DIR *listing = opendir(folder);
    require(listing, folder, "cannot be listed");
    for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        bool is_folder = entry->d_type == DT_DIR;
        if (entry->d_name[0] != '.' && (is_folder || strcmp(path_extension(entry->d_name), ".png") == 0)) {
            add(&worker->found, (Entry){path_join(&worker->arena, folder, entry->d_name), is_folder});
        }
    }
    closedir(listing);
}

static size_t read_file(const char *path, Scratch *into) {
    struct stat facts = {0};
    int file = open(path, O_RDONLY);
    require(file >= 0 && fstat(file, &facts) == 0 && scratch_reserve(into, (size_t)facts.st_size) &&
                read(file, into->data, (size_t)facts.st_size) == facts.st_size,
            path, "cannot be read");
    close(file);
    return (size_t)facts.st_size;
}

static size_t big_endian(const uint8_t *bytes) {
    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

// Enough for the filtered rows, interlaced or not.
static size_t room_for_rows(const uint8_t *png) {
    static const size_t channels[8] = {1, 0, 3, 1, 2, 0, 4};
    const uint8_t *header = png + SIGNATURE_SIZE + CHUNK_HEAD;
    size_t row_size = big_endian(header) * header[8] * channels[header[9] & 7] / 8;
    return (row_size + 8) * (big_endian(header + 4) + 8);
}

// Later IDAT chunks are moved up to the first.
static uint8_t *join_stream(uint8_t *png, size_t size, size_t *stream_size) {
    uint8_t *stream = NULL;
    size_t length = 0;
    for (size_t at = HEADER_END; at + CHUNK_FRAME <= size; at += CHUNK_FRAME + length) {
        length = big_endian(png + at);
        if (length > size - at - CHUNK_FRAME || memcmp(png + at + 4, "IEND", 4) == 0) {
            break;
        }
        if (memcmp(png + at + 4, "IDAT", 4) == 0) {
            stream = stream ? stream : png + at + CHUNK_HEAD;
            memmove(stream + *stream_size, png + at + CHUNK_HEAD, length);
            *stream_size += length;
        }
    }
    return stream;
}

static void inflate_file(Worker *worker, const char *path) {
    size_t size = read_file(path, &worker->file);
    size_t stream_size = 0;
    const uint8_t *stream = join_stream(worker->file.data, size, &stream_size);
    require(stream_size > ZLIB_HEAD, path, "is not a PNG file");
    worker->inflater = worker->inflater ? worker->inflater : libdeflate_alloc_decompressor();
    require(worker->inflater && scratch_reserve(&worker->rows, room_for_rows(worker->file.data)), path,
            "out of memory");
    require(libdeflate_deflate_decompress(worker->inflater, stream + ZLIB_HEAD, stream_size - ZLIB_HEAD,
                                          worker->rows.data, worker->rows.capacity,
                                          &size) == LIBDEFLATE_SUCCESS,
            path, "cannot be inflated");
}

static void visit(void *context, size_t index, int number) {
    Work *work = context;
    Entry entry = work->level.items[index];
    (entry.is_folder ? list : inflate_file)(&work->workers[number], entry.path);
}

// Gives the number of files.
static size_t read_tree(Work *work, Pool *pool, const char *root) {
    size_t file_count = 0;
    add(&work->level, (Entry){root, true});
    while (work->level.count > 0) {
        pool_run(pool, work->level.count, visit, work);
        work->level.count = 0;
        for (int number = 0; number < pool_worker_count(pool); number++) {
            Entries *found = &work->workers[number].found;
            for (size_t i = 0; i < found->count; i++) {
                add(&work->level, found->items[i]);
                file_count += !found->items[i].is_folder;
            }
            found->count = 0;
        }
    }
    return file_count;
}

static void write_file(void *context, size_t index, int number) {
    (void)number;
    static uint8_t filler[256 << 10];
    const Work *work = context;
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%zu", work->output, index);
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    for (size_t left = strtoull(work->sizes[index], NULL, 10); left > 0;) {
        ssize_t written = write(file, filler, min_size(left, sizeof filler));
        require(written > 0, path, "cannot be written");
        left -= (size_t)written;
    }
    close(file);
}

int main(int argc, char **argv) {
    require(argc > 3, "usage", "inlay-floor SOURCE_FOLDER OUTPUT_FOLDER SIZE...");
    static Work work;
    work.output = argv[2];
    work.sizes = argv + 3;
    Pool *pool = pool_create(&system_workers, 0, NULL);
    require(pool, argv[0], "out of memory");
    size_t file_count = read_tree(&work, pool, argv[1]);
    pool_run(pool, (size_t)argc - 3, write_file, &work);
    printf("%zu\n", file_count);
    return EXIT_SUCCESS;
}
