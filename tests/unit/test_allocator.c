// The caller's allocator supplies all the memory, gets it all back, and may fail at any call. On Linux the
// linker sends the library's calls of malloc and its kin through the counters here.
#include "base/hash.h"
#include "inlay.h"
#include "testing.h"

#include <spng.h>
#include <stdlib.h>
#include <string.h>

typedef struct Counter {
    inlay_allocator allocator;
    size_t calls, live;
    size_t failing_call; /**< From 1; 0 for none. */
} Counter;

static bool is_watching; // for calls that go past the allocator
static size_t stray_calls;
static size_t qsort_calls; // it may call malloc itself, where the linker cannot see it

#ifdef WRAPS_ALLOCATION
#define WRAP(Result, name, parameters, arguments)           \
    Result real_##name parameters __asm__("__real_" #name); \
    Result wrap_##name parameters __asm__("__wrap_" #name); \
    Result wrap_##name parameters {                         \
        stray_calls += is_watching;                         \
        return real_##name arguments;                       \
    }

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *block, size_t size), (block, size))
WRAP(void *, mmap, (void *at, size_t size, int mode, int flags, int file, long offset),
     (at, size, mode, flags, file, offset))
WRAP(int, pthread_create, (void *thread, const void *kind, void *(*work)(void *), void *data),
     (thread, kind, work, data))

typedef int (*Compare)(const void *, const void *);
void real_qsort(void *items, size_t count, size_t size, Compare compare) __asm__("__real_qsort");
void wrap_qsort(void *items, size_t count, size_t size, Compare compare) __asm__("__wrap_qsort");
void wrap_qsort(void *items, size_t count, size_t size, Compare compare) {
    qsort_calls++;
    real_qsort(items, count, size, compare);
}
#else
#define real_malloc malloc
#endif

// A block lies past a header, so giving it to free, or one from malloc to `release`, cannot pass unnoticed.
enum { HEADER_SIZE = 16 };

static void *allocate(void *context, size_t size) {
    Counter *counter = context;
    assert_true(size > 0);
    if (++counter->calls == counter->failing_call) {
        return NULL;
    }
    uint8_t *block = real_malloc(HEADER_SIZE + size);
    assert_non_null(block);
    memset(block, 0xA5, HEADER_SIZE + min_size(size, 4096));
    counter->live++;
    return block + HEADER_SIZE;
}

static void release(void *context, void *block) {
    uint8_t *start = (uint8_t *)block - HEADER_SIZE;
    assert_true(start[0] == 0xA5 && start[HEADER_SIZE - 1] == 0xA5);
    ((Counter *)context)->live--;
    free(start);
}

/** Does some work with an allocator, and gives a hash of the result. */
typedef inlay_status (*Job)(const void *input, const inlay_allocator *allocator, uint64_t *hash);

// It fails about `failure_count` of the job's calls, evenly spread, one in each run.
static void check_job(Job job, const void *input, size_t failure_count) {
    uint64_t wanted = 0;
    assert_int_equal(job(input, NULL, &wanted), INLAY_OK);
    for (size_t failing = 0, total = 1; failing <= total;
         failing += failing ? total / failure_count + 1 : 1) {
        Counter counter = {{allocate, release, &counter}, .failing_call = failing};
        uint64_t hash = 0;
        stray_calls = 0;
        is_watching = true;
        inlay_status status = job(input, &counter.allocator, &hash);
        is_watching = false;
        assert_int_equal(stray_calls, 0);
        assert_int_equal(counter.live, 0);
        assert_true(counter.calls > 0);
        if (!failing || status != INLAY_NO_MEMORY) { // some memory can be done without
            assert_int_equal(status, INLAY_OK);
            assert_int_equal(hash, wanted);
        }
        total = failing ? total : counter.calls;
    }
}

/* Rectangles */

enum { MOST_RECTS = 400 };

typedef struct RectCase {
    inlay_layout layout;
    inlay_effort effort;
    int count, max_side;
} RectCase;

static inlay_status pack_rects(const void *input, const inlay_allocator *allocator, uint64_t *hash) {
    const RectCase *given = input;
    inlay_rect_request rects[MOST_RECTS];
    Random random = {3};
    for (int i = 0; i < given->count; i++) {
        int width = random_between(&random, 2, 30);
        rects[i] = (inlay_rect_request){{width, random_between(&random, 2, 30)}, i % 2};
    }
    inlay_rect_options options;
    inlay_rect_options_init(&options, sizeof options);
    options.layout = given->layout;
    options.effort = given->effort;
    options.max_size = (inlay_size){given->max_side, given->max_side};
    options.allocator = allocator;
    inlay_placement at[MOST_RECTS];
    inlay_size pages[MOST_RECTS];
    size_t page_count = 0;
    inlay_status status =
        inlay_rects_pack(&options, rects, (size_t)given->count, at, pages, &page_count, NULL);
    *hash = hash_bytes(pages, page_count * sizeof *pages, 0);
    for (int i = 0; status == INLAY_OK && i < given->count; i++) {
        *hash = hash_bytes((int[]){at[i].page, at[i].x, at[i].y, at[i].rotated}, 4 * sizeof(int), *hash);
    }
    return status;
}

TEST(rectangles_take_all_their_memory_from_the_allocator) {
    static const RectCase cases[] = {
        {INLAY_LAYOUT_DENSE, INLAY_EFFORT_GOOD, MOST_RECTS, 4096},
        {INLAY_LAYOUT_DENSE, INLAY_EFFORT_FAST, MOST_RECTS, 100},
        {INLAY_LAYOUT_DENSE, INLAY_EFFORT_BEST, 5, 4096},
        {INLAY_LAYOUT_DENSE, INLAY_EFFORT_BEST, 6, 36},
        {INLAY_LAYOUT_SHELF, INLAY_EFFORT_GOOD, MOST_RECTS, 100},
        {INLAY_LAYOUT_GRID, INLAY_EFFORT_GOOD, MOST_RECTS, 100},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        qsort_calls = 0;
        check_job(pack_rects, &cases[i], 20);
        assert_int_equal(qsort_calls, 0);
    }
}

/* Builds */

enum { SPRITE_COUNT = 6, SIDE = 40 };

typedef struct BuildCase {
    const char *options[24]; /**< Names and values in turn. */
    bool runs_once;
    const char *tile_ids; /**< What an earlier run left, or NULL. */
    Bytes files[SPRITE_COUNT];
} BuildCase;

// A diamond of many colours. The last two sprites are equal.
static Bytes draw_png(int number) {
    uint8_t rgba[SIDE * SIDE * 4];
    number = min_int(number, SPRITE_COUNT - 2);
    for (size_t i = 0; i < sizeof rgba / 4; i++) {
        int x = (int)(i % SIDE), y = (int)(i / SIDE);
        bool is_inside = abs(x - SIDE / 2) + abs(y - SIDE / 2) < SIDE / 2 - number;
        memcpy(rgba + 4 * i, (uint8_t[]){(uint8_t)(6 * x), (uint8_t)(6 * y), 0, is_inside ? 255 : 0}, 4);
    }
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder, &(struct spng_ihdr){SIDE, SIDE, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA});
    int error = spng_encode_image(encoder, rgba, sizeof rgba, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    Bytes png;
    png.data = spng_get_png_buffer(encoder, &png.size, &error);
    assert_non_null(png.data);
    spng_ctx_free(encoder);
    return png;
}

// A second run finds stored pictures and earlier outputs.
static inlay_status run_build(const BuildCase *given, inlay_host *host, inlay_options *options,
                              inlay_build *build, inlay_log *log) {
    static const char *const paths[SPRITE_COUNT] = {"art/run1.png",   "art/run2.png", "art/run2_n.png",
                                                    "art/ui/gem.png", "art/a.png",    "art/b.png"};
    inlay_status status = inlay_options_set(options, "input", "art", log);
    for (size_t i = 0; !status && given->options[i]; i += 2) {
        status = inlay_options_set(options, given->options[i], given->options[i + 1], log);
    }
    for (size_t i = 0; !status && i < SPRITE_COUNT; i++) {
        status = inlay_host_write_file(host, paths[i], given->files[i].data, given->files[i].size, log);
    }
    if (!status && given->tile_ids) {
        status = inlay_host_write_file(host, "atlas.tile-ids", given->tile_ids, strlen(given->tile_ids), log);
    }
    for (int run = 0; !status && run < 2 - given->runs_once; run++) {
        status = run ? inlay_build_add_encoded(build, "late.png", given->files->data, given->files->size, log)
                     : INLAY_OK;
        status = status ? status : inlay_build_run(build, options, log);
        status = status ? status : inlay_build_commit(build, log);
    }
    return status;
}

static inlay_status build_atlas(const void *input, const inlay_allocator *allocator, uint64_t *hash) {
    inlay_host *host = inlay_host_create(allocator);
    inlay_log *log = host ? inlay_log_create_with(host) : NULL;
    inlay_options *options = host ? inlay_options_create_with(host) : NULL;
    inlay_build *build = host ? inlay_build_create_with(host) : NULL;
    inlay_status status =
        log && options && build ? run_build(input, host, options, build, log) : INLAY_NO_MEMORY;
    for (size_t i = 0; !status && inlay_build_output(build, i); i++) {
        size_t size = 0;
        const void *bytes = inlay_host_file(host, inlay_build_output(build, i)->path, &size);
        assert_non_null(bytes);
        *hash = hash_bytes(bytes, size, *hash);
    }
    inlay_build_destroy(build);
    inlay_options_destroy(options);
    inlay_log_destroy(log);
    inlay_host_destroy(host);
    return status;
}

static void check_build(BuildCase given, size_t failure_count) {
    for (int i = 0; i < SPRITE_COUNT; i++) {
        given.files[i] = draw_png(i);
    }
    check_job(build_atlas, &given, failure_count);
    for (int i = 0; i < SPRITE_COUNT; i++) {
        free((void *)given.files[i].data);
    }
}

TEST(a_build_takes_all_its_memory_from_the_allocator) {
    static const BuildCase cases[] = {
        {{"keep-layout", "true", "max-size", "64", "rotate", "true", "exclude", "none*", "depfile",
          "atlas.d"}},
        {{"shape", "polygon", "keep-layout", "true", "effort", "fast", "outline", "8", "pivot", "feet"}},
        {{"shape", "dice", "normal-suffix", "_n", "report", "report.html"}},
        {{"scale", "1,0.5", "share-layout", "true", "normal-suffix", "_n", "bleed", "true", "extrude", "1"}},
        {{"texture", "png8", "dither", "true", "grid", "20x20", "effort", "fast"}},
        {{"texture", "ktx2", "mipmaps", "true", "islands", "true"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_build(cases[i], i == 0 ? SIZE_MAX : 20);
    }
}

// Tiled's earlier file would be read by expat, whose memory is its own.
TEST(so_does_every_data_format) {
    for (size_t i = 0; inlay_format(i); i++) {
        const char *name = inlay_format(i)->name;
        check_build((BuildCase){{"format", name, "effort", "fast"}, strcmp(name, "tiled") == 0}, 1);
    }
}

TEST(no_memory_to_read_tile_ids_is_not_blamed_on_the_file) {
    check_build((BuildCase){{"format", "tiled", "effort", "fast"}, true, "[\"b\", \"a\"]"}, SIZE_MAX);
}

/* Projects */

static const char PROJECT[] =
    "{input: 'art', effort: 'fast', exclude: ['old*'], prefix: 'p/',"
    " rules: [{match: 'p/run*', pivot: [0.5, 1], points: {hand: [1, 2]}, data: {hp: [1]}},"
    "         {match: 'p/run1', points: {foot: [3, 4]}, boxes: {hit: [0, 0, 4, 4]}, slice: 2}],"
    " animations: {'p/run': {durations: {'p/run1': 40, 'p/boom.7': 1}}, 'p/r*': {durations: {'p/boom.5': 9}},"
    "              blast: {from: 'p/boom', durations: [1, 2, 3]}, mixed: ['p/run*', 'p/gem', 'none']}}";

// Findings have no host, so their memory is the C library's.
static inlay_status review_build(inlay_host *host, inlay_build *build, uint64_t *hash, inlay_log *log) {
    is_watching = false;
    inlay_findings *findings = inlay_findings_create();
    inlay_atlas *atlas = NULL;
    inlay_status status = inlay_atlas_open_with(host, &(const char *){"atlas.json"}, 1, &atlas, log);
    status = status ? status : inlay_atlas_diff(atlas, atlas, 0, "diff.png", findings, log);
    inlay_atlas_destroy(atlas);
    status = status ? status : inlay_host_write_file(host, "atlas.png", "damaged", 7, log);
    status = status ? status : inlay_builds_check(&build, 1, findings, log);
    status = status ? status : inlay_build_lint(build, findings, log);
    for (size_t i = 0; inlay_findings_item(findings, i); i++) {
        *hash += hash_text(inlay_findings_item(findings, i)->text);
    }
    inlay_findings_destroy(findings);
    return status;
}

static inlay_status build_project(const void *input, const inlay_allocator *allocator, uint64_t *hash) {
    // boom.9.png is a frame, and no nine-patch.
    static const char *const paths[] = {"art/run1.png",   "art/run2.png", "art/boom.8.png",
                                        "art/boom.9.png", "art/gem.png",  "art/old/a.png"};
    const Bytes *png = input;
    inlay_host *host = inlay_host_create(allocator);
    inlay_log *log = host ? inlay_log_create_with(host) : NULL;
    inlay_build *build = host ? inlay_build_create_with(host) : NULL;
    inlay_project *project = NULL;
    inlay_status status = log && build ? INLAY_OK : INLAY_NO_MEMORY;
    for (size_t i = 0; !status && i < COUNT_OF(paths); i++) {
        status = inlay_host_write_file(host, paths[i], png->data, png->size, log);
    }
    status = status ? status
                    : inlay_project_parse_with(host, PROJECT, strlen(PROJECT), "inlay.json", &project, log);
    status = status ? status : inlay_build_run(build, inlay_project_options(project, 0), log);
    status = status ? status : inlay_build_commit(build, log);
    for (size_t i = 0; !status && inlay_build_output(build, i); i++) {
        size_t size = 0;
        const void *bytes = inlay_host_file(host, inlay_build_output(build, i)->path, &size);
        *hash = hash_bytes(bytes, size, *hash);
    }
    status = status ? status : review_build(host, build, hash, log);
    inlay_build_destroy(build);
    inlay_project_destroy(project);
    inlay_log_destroy(log);
    inlay_host_destroy(host);
    return status;
}

TEST(a_project_with_rules_and_animations_survives_any_failure) {
    Bytes png = draw_png(0);
    check_job(build_project, &png, SIZE_MAX);
    free((void *)png.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rectangles_take_all_their_memory_from_the_allocator),
        cmocka_unit_test(a_build_takes_all_its_memory_from_the_allocator),
        cmocka_unit_test(so_does_every_data_format),
        cmocka_unit_test(no_memory_to_read_tile_ids_is_not_blamed_on_the_file),
        cmocka_unit_test(a_project_with_rules_and_animations_survives_any_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
