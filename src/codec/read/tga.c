// Truevision TGA, versions 1 and 2.
#include "codec/read/reader.h"
#include "codec/read/sample.h"

enum { HEADER_SIZE = 18, FOOTER_SIZE = 26, EXTENSION_SIZE = 495, LONGEST_PACKET = 128 };
enum { KIND_MAPPED = 1, KIND_COLOR = 2, KIND_GREY = 3, KIND_PACKED = 8 };

typedef enum AlphaUse { ALPHA_IGNORED, ALPHA_UNDECLARED, ALPHA_STRAIGHT, ALPHA_PREMULTIPLIED } AlphaUse;

typedef struct Tga {
    int kind; /**< Without KIND_PACKED. */
    bool is_packed;
    int depth, descriptor;
    int map_depth;
    size_t map_first, map_count, map_offset;
    size_t pixels_offset;
} Tga;

static size_t whole_bytes(int depth) {
    return ((size_t)depth + 7) / 8;
}

static Tga parse_header(const uint8_t *header) {
    Tga tga = {.kind = header[2] & ~KIND_PACKED,
               .is_packed = header[2] & KIND_PACKED,
               .depth = header[16],
               .descriptor = header[17],
               .map_depth = header[7],
               .map_first = little_endian_16(header + 3),
               .map_count = header[1] ? little_endian_16(header + 5) : 0,
               .map_offset = HEADER_SIZE + (size_t)header[0]};
    tga.pixels_offset = tga.map_offset + tga.map_count * whole_bytes(tga.map_depth);
    return tga;
}

static bool is_color_depth(int depth) {
    return depth == 15 || depth == 16 || depth == 24 || depth == 32;
}

// There is no signature, so every field that has few valid values must hold one.
static bool is_tga(Bytes file) {
    if (file.size < HEADER_SIZE || file.data[1] > 1 || !little_endian_16(file.data + 12) ||
        !little_endian_16(file.data + 14)) {
        return false;
    }
    Tga tga = parse_header(file.data);
    bool is_narrow = tga.depth == 8 || tga.depth == 16;
    return (tga.kind == KIND_COLOR && is_color_depth(tga.depth)) || (tga.kind == KIND_GREY && is_narrow) ||
           (tga.kind == KIND_MAPPED && is_narrow && tga.map_count && is_color_depth(tga.map_depth));
}

static AlphaUse find_alpha_use(Bytes file, const Tga *tga) {
    static const AlphaUse by_attributes[] = {ALPHA_IGNORED, ALPHA_IGNORED, ALPHA_UNDECLARED, ALPHA_STRAIGHT,
                                             ALPHA_PREMULTIPLIED};
    int declared_bits = tga->descriptor & 15;
    if (file.size >= EXTENSION_SIZE + FOOTER_SIZE && BYTES_MATCH(file, file.size - 18, "TRUEVISION-XFILE")) {
        size_t extension = little_endian_32(file.data + file.size - FOOTER_SIZE);
        if (extension >= HEADER_SIZE && extension <= file.size - EXTENSION_SIZE) {
            size_t attributes = file.data[extension + EXTENSION_SIZE - 1];
            // Writers that know nothing of this field leave it 0, so that does not overrule the header.
            if (attributes < COUNT_OF(by_attributes) && (attributes || !declared_bits)) {
                return by_attributes[attributes];
            }
        }
    }
    int color_depth = tga->kind == KIND_MAPPED ? tga->map_depth : tga->depth;
    if (color_depth == 16 && tga->kind != KIND_GREY) {
        return declared_bits == 1 ? ALPHA_STRAIGHT : ALPHA_IGNORED;
    }
    return declared_bits ? ALPHA_STRAIGHT : ALPHA_UNDECLARED;
}

static inline Pixel read_color(const uint8_t *bytes, int depth) {
    if (depth >= 24) {
        return pixel_from_bgr(bytes, depth == 32 ? bytes[3] : 255);
    }
    uint32_t bits = little_endian_16(bytes);
    return pixel_make(sample_to_byte(bits >> 10 & 31, 31), sample_to_byte(bits >> 5 & 31, 31),
                      sample_to_byte(bits & 31, 31), depth == 15 || bits >> 15 ? 255 : 0);
}

/** False if an index lies outside the colour map. */
static bool read_pixels(const Tga *tga, const uint8_t *map, const uint8_t *bytes, size_t count,
                        Pixel *pixels) {
    size_t size = whole_bytes(tga->depth);
    for (size_t i = 0; i < count; i++, bytes += size) {
        if (tga->kind == KIND_COLOR) {
            pixels[i] = read_color(bytes, tga->depth);
        } else if (tga->kind == KIND_GREY) {
            pixels[i] = pixel_make(bytes[0], bytes[0], bytes[0], size == 2 ? bytes[1] : 255);
        } else {
            size_t index = (size == 2 ? little_endian_16(bytes) : bytes[0]) - tga->map_first;
            if (index >= tga->map_count) {
                return false;
            }
            pixels[i] = read_color(map + index * whole_bytes(tga->map_depth), tga->map_depth);
        }
    }
    return true;
}

// An unpacked image is read as one long packet. A packet may cross rows.
static inlay_status read_packets(Reader *reader, const Tga *tga, Pixel *pixels) {
    Bytes file = reader->file;
    size_t offset = tga->pixels_offset;
    for (size_t left = reader_pixel_count(reader); left;) {
        if (offset >= file.size) {
            return reader_cut_short(reader);
        }
        size_t head = tga->is_packed ? file.data[offset++] : 0;
        size_t count = tga->is_packed ? min_size(head % LONGEST_PACKET + 1, left) : left;
        size_t stored = head >= LONGEST_PACKET ? 1 : count;
        size_t size = stored * whole_bytes(tga->depth);
        if (size > file.size - offset) {
            return reader_cut_short(reader);
        }
        if (!read_pixels(tga, file.data + tga->map_offset, file.data + offset, stored, pixels)) {
            return reader_damaged(reader, "a pixel lies outside its colour map");
        }
        for (size_t i = stored; i < count; i++) {
            pixels[i] = pixels[0];
        }
        offset += size;
        pixels += count;
        left -= count;
    }
    return INLAY_OK;
}

static void resolve_alpha(Reader *reader, AlphaUse use, Pixel *pixels) {
    size_t count = reader_pixel_count(reader);
    size_t first_visible = 0;
    while (use == ALPHA_UNDECLARED && first_visible < count && !pixel_alpha(pixels[first_visible])) {
        first_visible++;
    }
    if (use == ALPHA_IGNORED || first_visible == count) {
        reader_make_opaque(reader);
    }
    for (size_t i = 0; use == ALPHA_PREMULTIPLIED && i < count; i++) {
        pixels[i] = pixel_straighten(pixels[i]);
    }
}

static inlay_status read_tga(Reader *reader) {
    static const Orientation origins[] = {BOTTOM_LEFT, BOTTOM_RIGHT, TOP_LEFT, TOP_RIGHT};
    Bytes file = reader->file;
    Tga tga = parse_header(file.data);
    if (tga.descriptor >> 6) {
        return reader_unsupported(reader, "interleaved rows");
    }
    inlay_status status =
        reader_set_size(reader, little_endian_16(file.data + 12), little_endian_16(file.data + 14));
    if (status) {
        return status;
    }
    if (reader_pixel_count(reader) / (tga.is_packed ? LONGEST_PACKET : 1) > file.size) {
        return reader_cut_short(reader);
    }
    Pixel *pixels = reader_canvas(reader);
    status = pixels ? read_packets(reader, &tga, pixels) : reader_no_memory(reader);
    if (status) {
        return status;
    }
    resolve_alpha(reader, find_alpha_use(file, &tga), pixels);
    reader->orientation = origins[tga.descriptor >> 4];
    return reader_keep_canvas(reader);
}

const Codec tga_codec = {{"TGA", (const char *const[]){".tga", NULL}}, is_tga, read_tga};
