#include "codec/page_mark.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "codec/png_write.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

char *name_with_hash(Arena *arena, const char *name, uint64_t hash) {
    const char *extension = path_extension(name);
    return arena_printf(arena, "%.*s.%016" PRIx64 "%s", (int)(extension - name), name, hash, extension);
}

size_t length_before_hash(const char *name) {
    size_t length = (size_t)(path_extension(name) - name);
    const char *hash = length > NAME_HASH_LENGTH ? name + length - NAME_HASH_LENGTH : "";
    bool has_hash = *hash == '.' && strspn(hash + 1, "0123456789abcdef") == NAME_HASH_LENGTH - 1;
    return has_hash ? length - NAME_HASH_LENGTH : length;
}

const char *mark_owner(Arena *arena, const char *output_name) {
    return strchr(output_name, '@') ? arena_printf(arena, "%s.png", output_name) : output_name;
}

char *mark_text(Arena *arena, const char *output_name, const char *file_name) {
    return arena_printf(arena, "%s/%s", output_name, file_name);
}

// The page's own part comes first, so that it can be looked for alone.
void mark_digest(const char *output_name, const char *file_name, char digest[TEXTURE_MARK_SIZE]) {
    memset(digest, 0, TEXTURE_MARK_SIZE);
    int length = snprintf(digest, TEXTURE_MARK_SIZE, "inlay %012llx",
                          hash_for_mark(file_name, length_before_hash(file_name)));
    if (output_name) {
        snprintf(digest + length, TEXTURE_MARK_SIZE - (size_t)length, "/%012llx",
                 hash_for_mark(output_name, strlen(output_name)));
    }
}

static bool has_digest(Bytes file_start, const char *output_name, const char *file_name) {
    char digest[TEXTURE_MARK_SIZE];
    mark_digest(output_name, file_name, digest);
    return bytes_contain((Bytes){file_start.data, min_size(file_start.size, TEXTURE_MARK_REACH)}, digest);
}

static bool is_text(const uint8_t *start, const uint8_t *end, const char *text) {
    return (size_t)(end - start) == strlen(text) && memcmp(start, text, strlen(text)) == 0;
}

// A page is marked before its hash is known.
static bool is_name(const uint8_t *start, const uint8_t *end, const char *name) {
    size_t stem = length_before_hash(name);
    return is_text(start, end, name) || ((size_t)(end - start) > stem && memcmp(start, name, stem) == 0 &&
                                         is_text(start + stem, end, path_extension(name)));
}

bool mark_is_on(Bytes file_start, const char *output_name, const char *file_name) {
    if (!text_equal_any_case(path_extension(file_name), ".png")) {
        return has_digest(file_start, output_name, file_name);
    }
    Bytes mark = png_find_mark(file_start);
    const uint8_t *slash = mark.data ? memchr(mark.data, '/', mark.size) : NULL;
    return slash && is_name(slash + 1, mark.data + mark.size, file_name) &&
           (!output_name || is_text(mark.data, slash, output_name));
}

bool mark_is_on_file(const Files *fs, const char *path, const char *output_name) {
    _Static_assert((int)PNG_MARK_REACH >= (int)TEXTURE_MARK_REACH, "a mark could be missed");
    uint8_t start[PNG_MARK_REACH];
    size_t size = 0;
    return file_read_start(fs, path, start, sizeof start, &size) == 0 &&
           mark_is_on((Bytes){start, size}, output_name, path_name(path));
}
