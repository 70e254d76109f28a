// Any bytes as an entry of the cache, behind a right checksum. One that is accepted must survive being
// written again, and is then offered to a run.
#include "host/cache_file.h"
#include "host/disk.h"

#include "base/hash.h"
#include "base/path.h"
#include "support/harness.h"
#include "support/scratch_folder.h"
#include "support/sprites.h"

static Buffer join(const CacheEntry *entry, Arena *arena) {
    Buffer head = {0};
    Buffer file = {0};
    size_t count = 0;
    const Bytes *parts = cache_entry_write(entry, &head, arena, &count);
    for (size_t i = 0; parts && i < count; i++) {
        buffer_append(&file, parts[i].data, parts[i].size);
    }
    buffer_free(&head);
    return file;
}

static inlay_build *run_with_cache(void) {
    inlay_options *options =
        quick_options((const char *[]){"input", "a.tga", "output", "out/atlas", "cache", "cache", NULL});
    inlay_build *build = inlay_build_create();
    REQUIRE(build);
    inlay_build_use_cache(build, true);
    inlay_build_run(build, options, NULL);
    inlay_options_destroy(options);
    return build;
}

static bool note_key(void *key, const char *name, FileKind kind) {
    bool is_entry = kind == FILE_REGULAR && strspn(name, "0123456789abcdef") == 16;
    *(uint64_t *)key = is_entry ? strtoull(name, NULL, 16) : 0;
    return !is_entry;
}

static uint64_t find_key(void) {
    uint64_t key = 0;
    scratch_folder_enter();
    write_sprite("a.tga", 0);
    inlay_build *build = run_with_cache();
    REQUIRE(inlay_build_commit(build, NULL) == INLAY_OK &&
            folder_list(&disk_files, "cache", note_key, &key) == 0 && key);
    inlay_build_destroy(build);
    scratch_folder_leave();
    return key;
}

// The input is missing, so there are outputs only if the entry was believed.
static bool is_recalled(Bytes file, uint64_t key, Arena *arena) {
    scratch_folder_enter();
    REQUIRE(folder_create(&disk_files, "cache") == 0);
    write_file(cache_file_path(arena, "cache", (CacheFile){key, 0, file.size}), file);
    inlay_build *build = run_with_cache();
    size_t count = 0;
    for (const inlay_output *output = NULL; (output = inlay_build_output(build, count)); count++) {
        REQUIRE(!path_leads_out(path_relative(arena, "/out", path_join(arena, "/", output->path))));
        REQUIRE(inlay_build_copy_output(build, count, arena_alloc(arena, output->size)));
    }
    inlay_build_destroy(build);
    scratch_folder_leave();
    return count > 0;
}

// An entry starts with its checksum and its key. The copy has no spare room, so that a read past it is seen.
static bool offer(const uint8_t *data, size_t size) {
    static uint64_t key;
    key = key ? key : find_key();
    Arena arena = {0};
    uint64_t *copy = arena_copy(&arena, data, size);
    Bytes file = {(const uint8_t *)copy, size};
    REQUIRE(copy);
    if (size >= 2 * sizeof *copy) {
        copy[1] = key;
        copy[0] = hash_bytes(copy + 1, size - sizeof *copy, 0);
    }
    CacheEntry entry;
    bool is_used = cache_entry_read(file, &arena, &entry);
    if (is_used) {
        Buffer again = join(&entry, &arena);
        REQUIRE(again.size == size && cache_entry_read(buffer_bytes(&again), &arena, &entry));
        buffer_free(&again);
        is_used = is_recalled(file, key, &arena);
    }
    arena_free(&arena);
    return is_used;
}

// Laid over a good entry, a few bytes reach every field, however the format changes.
static bool offer_as_damage(const uint8_t *data, size_t size) {
    FileDependency fact = {"a.tga", .query = QUERY_KIND, .kind = FILE_MISSING};
    inlay_message message = {.text = "text", .file = "a.tga"};
    const char *name = "a";
    inlay_page page = {"atlas.png"};
    Bytes content = {(const uint8_t *)"page", 4};
    Output output = {{"out/pages/atlas.png", content.size}, &content, 1, OUTPUT_PAGE};
    CachedView view = {{.page_count = 1, .output_count = 1}, &page, &output};
    CacheEntry entry = {.dependencies = {&fact, 1},
                        .messages = &message,
                        .message_count = 1,
                        .sprite_names = {&name, 1},
                        .animation_names = {&name, 1},
                        .views = &view,
                        .view_count = 1};
    Arena arena = {0};
    Buffer file = join(&entry, &arena);
    REQUIRE(file.size);
    for (size_t i = 0; i + 3 <= size; i += 3) {
        file.data[(data[i] + 256U * data[i + 1]) % file.size] = data[i + 2];
    }
    bool is_used = offer(file.data, file.size);
    buffer_free(&file);
    arena_free(&arena);
    return is_used;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { MOST_DAMAGE = 60 };
    if (size > MOST_DAMAGE) {
        offer(data, size);
    } else {
        REQUIRE(offer_as_damage(data, size) || size >= 3);
    }
    return 0;
}
