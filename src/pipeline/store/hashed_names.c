#include "pipeline/store/hashed_names.h"

#include "base/path.h"

#include <inttypes.h>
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
