#include "decoding.h"
#include "host/system.h"

#include "testing.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "codec/read/reader.h"

#include <stdlib.h>

CpuLevel level_at(int index) {
    CpuLevel best = system_cpu_level();
    return index == 0 ? CPU_PORTABLE : index == 1 && best == CPU_AVX2 ? CPU_SSE2 : best;
}

Decoders decoders_create(void) {
    Decoders decoders = {0};
    for (int i = 0; i < LEVEL_COUNT; i++) {
        decoders.at_level[i] = decoder_create(NULL, system_host.svg);
        assert_non_null(decoders.at_level[i]);
        decoders.at_level[i]->cpu = level_at(i);
    }
    return decoders;
}

void decoders_destroy(Decoders *decoders) {
    for (int i = 0; i < LEVEL_COUNT; i++) {
        decoder_destroy(decoders->at_level[i]);
    }
    arena_free(&decoders->arena);
}

inlay_status decoders_read(Decoders *decoders, Bytes file, Decoded *decoded) {
    uint8_t *copy = malloc(max_size(file.size, 1));
    assert_non_null(copy);
    memcpy(copy, file.data, file.size);
    inlay_status status = decoder_read(decoders->at_level[LEVEL_COUNT - 1], (Bytes){copy, file.size}, ".png",
                                       TRIM_OFF, &decoders->arena, decoded);
    free(copy);
    return status;
}

void assert_refused(Decoders *decoders, Bytes file, const char *words) {
    Decoded decoded;
    assert_int_equal(decoders_read(decoders, file, &decoded), INLAY_BAD_INPUT);
    if (!strstr(decoded.error, words)) {
        fail_msg("\"%s\" lacks \"%s\"", decoded.error, words);
    }
}

static inlay_rect visible_box(Image source, int threshold) {
    int left = source.w;
    int top = source.h;
    int right = 0;
    int bottom = 0;
    for (int y = 0; y < source.h; y++) {
        for (int x = 0; x < source.w; x++) {
            if ((int)pixel_alpha(source.pixels[y * source.w + x]) > threshold) {
                left = min_int(left, x);
                top = min_int(top, y);
                right = max_int(right, x + 1);
                bottom = y + 1;
            }
        }
    }
    return right ? (inlay_rect){left, top, right - left, bottom - top} : (inlay_rect){0};
}

void assert_trimmed_from(const TrimmedImage *trimmed, Image source, int threshold) {
    inlay_rect box = visible_box(source, threshold);
    assert_int_equal(trimmed->source.w, source.w);
    assert_int_equal(trimmed->source.h, source.h);
    assert_int_equal(trimmed->blank, box.w == 0);
    assert_int_equal(trimmed->x, box.x);
    assert_int_equal(trimmed->y, box.y);
    assert_int_equal(trimmed->image.w, max_int(box.w, 1));
    assert_int_equal(trimmed->image.h, max_int(box.h, 1));
    assert_true(!trimmed->blank || trimmed->image.pixels[0] == 0);
    for (int y = 0; y < box.h; y++) {
        for (int x = 0; x < box.w; x++) {
            Pixel expected = source.pixels[(box.y + y) * source.w + box.x + x];
            Pixel found = trimmed->image.pixels[y * box.w + x];
            if (found != (pixel_alpha(expected) ? expected : 0)) {
                fail_msg("pixel %d, %d is %08x, not %08x", box.x + x, box.y + y, found, expected);
            }
        }
    }
}

typedef struct Walk {
    Decoders *decoders;
    const inlay_codec_info *codec;
    FileCheck check;
    const char *folder;
    int count;
} Walk;

static bool visit_entry(void *context, const char *name, FileKind kind) {
    Walk *walk = context;
    Arena arena = {0};
    const char *path = path_join(&arena, walk->folder, name);
    if (kind == FILE_FOLDER) {
        Walk inner = *walk;
        inner.folder = path;
        assert_int_equal(folder_list(&disk_files, path, visit_entry, &inner), 0);
        walk->count = inner.count;
    } else if (text_is_among_any_case(path_extension(name), walk->codec->extensions)) {
        walk->check(walk->decoders, name, test_read_file(&arena, path));
        walk->count++;
        arena_free(&walk->decoders->arena);
    }
    arena_free(&arena);
    return true;
}

int check_test_files(const char *folder, const char *codec, FileCheck check) {
    Arena arena = {0};
    const char *path = test_data_path(&arena, folder);
    Decoders decoders = decoders_create();
    Walk walk = {&decoders, inlay_codec(0), check, path};
    for (size_t i = 1; strcmp(walk.codec->name, codec) != 0; i++) {
        walk.codec = inlay_codec(i);
        assert_non_null(walk.codec);
    }
    assert_int_equal(folder_list(&disk_files, path, visit_entry, &walk), 0);
    decoders_destroy(&decoders);
    arena_free(&arena);
    return walk.count;
}

void fill_like_image(Random *random, uint8_t *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        size_t length = (size_t)random_between(random, 1, 1 << random_below(random, 12));
        size_t distance = (size_t)random_between(random, 1, 1 << random_below(random, 16));
        bool is_repeat = distance <= done && random_below(random, 3);
        int variety = 1 << random_below(random, 9);
        for (size_t end = min_size(done + (is_repeat ? length : length % 64 + 1), size); done < end; done++) {
            bytes[done] = is_repeat ? bytes[done - distance] : (uint8_t)random_below(random, variety);
        }
    }
}
