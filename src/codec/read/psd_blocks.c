// The tagged blocks of a Photoshop file.
#include "codec/read/psd.h"

bool psd_key_is(Bytes key, const char *keys) {
    for (; key.size == 4 && *keys; keys += keys[4] ? 5 : 4) {
        if (memcmp(key.data, keys, 4) == 0) {
            return true;
        }
    }
    return false;
}

bool psd_next_block(const PsdFile *file, Cursor *blocks, Bytes *key, Cursor *content) {
    while (blocks->rest.size > 0 && blocks->rest.data[0] == 0) { // writers differ in how they pad
        cursor_u8(blocks);
    }
    if (!psd_key_is(cursor_bytes(blocks, 4), "8BIM 8B64")) {
        return false;
    }
    *key = cursor_bytes(blocks, 4);
    bool may_be_long = psd_key_is(*key, "LMsk Lr16 Lr32 Layr Mt16 Mt32 Mtrn Alph FMsk lnk2 FEid FXid PxSD");
    *content = cursor_section(blocks, may_be_long ? psd_length(file, blocks) : cursor_u32(blocks));
    return !blocks->ran_out;
}

Cursor psd_find_value(Bytes descriptor, const char *key_and_type) {
    size_t length = strlen(key_and_type);
    size_t at = 0;
    while (at < descriptor.size && !bytes_match(descriptor, at, key_and_type, length)) {
        at++;
    }
    Cursor value = {descriptor, .is_big_endian = true};
    cursor_bytes(&value, at + length);
    return value;
}
