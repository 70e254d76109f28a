// The caller's own tasks and files give the same bytes as the disk and our threads.
#include "base/text.h"
#include "host/system.h"
#include "sample_art.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SPRITE_COUNT = 10, WORKER_COUNT = 3 };

// A task system

typedef enum Timing { ON_THREADS, AT_ONCE, AT_FINISH, NEVER, TIMING_COUNT } Timing;

typedef struct Scheduler {
    Timing timing;
    pthread_t caller;
    atomic_bool was_called_elsewhere;
    int pending, most_pending, enqueued;
} Scheduler;

typedef struct Job {
    inlay_task task;
    void *argument;
    pthread_t thread;
} Job;

static void *run_job(void *job) {
    ((Job *)job)->task(((Job *)job)->argument);
    return NULL;
}

static void *enqueue(void *context, inlay_task task, void *argument) {
    Scheduler *scheduler = context;
    scheduler->was_called_elsewhere |= !pthread_equal(pthread_self(), scheduler->caller);
    scheduler->enqueued++;
    if (scheduler->timing == AT_ONCE) {
        task(argument);
    }
    if (scheduler->timing == AT_ONCE || scheduler->timing == NEVER) {
        return NULL;
    }
    scheduler->most_pending = max_int(scheduler->most_pending, ++scheduler->pending);
    Job *job = malloc(sizeof *job);
    assert_non_null(job);
    *job = (Job){task, argument};
    assert_true(scheduler->timing != ON_THREADS || pthread_create(&job->thread, NULL, run_job, job) == 0);
    return job;
}

static void finish(void *context, void *job) {
    Scheduler *scheduler = context;
    if (scheduler->timing == ON_THREADS) {
        pthread_join(((Job *)job)->thread, NULL);
    } else {
        run_job(job);
    }
    scheduler->pending--;
    free(job);
}

static void use_scheduler(inlay_host *host, Scheduler *scheduler, Timing timing) {
    *scheduler = (Scheduler){timing, pthread_self()};
    inlay_host_use_tasks(host, &(inlay_tasks){WORKER_COUNT, enqueue, finish, scheduler});
}

// An archive: /art and its sprites

typedef struct Archive {
    Arena arena;
    const char *paths[SPRITE_COUNT];
    Bytes files[SPRITE_COUNT];
    uint64_t version;
    bool is_damaged;
} Archive;

static const Bytes *find_file(const Archive *archive, const char *path) {
    for (int i = 0; i < SPRITE_COUNT; i++) {
        if (text_equal(path, archive->paths[i])) {
            return &archive->files[i];
        }
    }
    return NULL;
}

static bool archive_stat(void *archive, const char *path, inlay_file_info *info) {
    const Bytes *file = find_file(archive, path);
    *info = (inlay_file_info){!file, file ? file->size : 0, ((Archive *)archive)->version};
    return file || text_equal(path, "/") || text_equal(path, "/art");
}

static bool archive_read(void *archive, const char *path, void *data, size_t size) {
    memcpy(data, find_file(archive, path)->data, size);
    return !((Archive *)archive)->is_damaged;
}

static bool archive_list(void *archive, const char *path, inlay_file_visitor visit, void *listing) {
    if (text_equal(path, "/")) {
        visit(listing, "art", true);
        return true;
    }
    for (int i = SPRITE_COUNT; i-- > 0;) {
        visit(listing, ((Archive *)archive)->paths[i] + strlen("/art/"), false);
    }
    return true;
}

static void use_archive(inlay_host *host, Archive *archive) {
    *archive = (Archive){.version = 1};
    for (int i = 0; i < SPRITE_COUNT; i++) {
        archive->paths[i] = arena_printf(&archive->arena, "/art/run_%d.tga", i);
        archive->files[i] = sample_tga(&archive->arena, i);
    }
    inlay_host_use_files(host, &(inlay_files){archive_stat, archive_read, archive_list, archive});
}

// The tests

/** Pairs of an option and its value. Together they reach each stage that uses workers. */
static const char *const settings[][5] = {
    {"scale", "1,0.5", "max-size", "64"},
    {"shape", "polygon", "format", "json-array"},
    {"texture", "ktx2", "mipmaps", "true"},
    {"texture", "webp"},
};

static inlay_options *options_for(const inlay_host *host, const char *const *pairs, const char *output) {
    inlay_options *options = inlay_options_create_with(host);
    assert_int_equal(inlay_options_set(options, "input", "art", NULL), INLAY_OK);
    assert_int_equal(inlay_options_set(options, "output", output, NULL), INLAY_OK);
    for (; *pairs; pairs += 2) {
        assert_int_equal(inlay_options_set(options, pairs[0], pairs[1], NULL), INLAY_OK);
    }
    return options;
}

static uint64_t hash_outputs(const inlay_build *build, uint64_t hash) {
    const inlay_build *variant = NULL;
    for (size_t i = 0; (variant = inlay_build_variant(build, i)); i++) {
        const inlay_output *output = NULL;
        for (size_t j = 0; (output = inlay_build_output(variant, j)); j++) {
            void *bytes = malloc(output->size);
            assert_true(inlay_build_copy_output(variant, j, bytes));
            hash = hash_bytes(bytes, output->size, hash ^ hash_text(output->path));
            free(bytes);
        }
    }
    return hash;
}

// Runs all the settings as one batch, and gives a hash of the outputs.
static uint64_t pack_all(const inlay_host *host, const char *jobs, inlay_progress progress, void *user) {
    inlay_build *builds[COUNT_OF(settings)];
    inlay_options *options[COUNT_OF(settings)];
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        builds[i] = inlay_build_create_with(host);
        inlay_build_on_progress(builds[i], progress, user);
        options[i] = options_for(host, settings[i], (char[]){(char)('a' + i), '\0'});
        assert_int_equal(inlay_options_set(options[i], "jobs", jobs, NULL), INLAY_OK);
    }
    inlay_log *log = inlay_log_create();
    if (inlay_builds_run(builds, (const inlay_options *const *)options, COUNT_OF(settings), log) !=
        INLAY_OK) {
        fail_msg("%s", inlay_log_message(log, 0)->text);
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        hash = hash_outputs(builds[i], hash);
        inlay_build_destroy(builds[i]);
        inlay_options_destroy(options[i]);
    }
    inlay_log_destroy(log);
    return hash;
}

static uint64_t hash_from_disk(void) {
    char folder[] = "/tmp/inlay-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    Arena arena = {0};
    const char *before = file_resolve(&disk_files, &arena, "");
    assert_int_equal(files_enter_folder(&disk_files, folder), 0);
    inlay_host *host = inlay_host_create_system(NULL);
    write_sample_art(host, "art", SPRITE_COUNT);
    assert_null(inlay_host_file(host, "art/run_0.tga", &(size_t){0}));
    uint64_t hash = pack_all(host, "4", NULL, NULL);
    for (int i = 0; i < SPRITE_COUNT; i++) {
        assert_true(inlay_host_remove_file(host, arena_printf(&arena, "art/run_%d.tga", i)));
    }
    assert_true(inlay_host_remove_file(host, "art") && files_enter_folder(&disk_files, before) == 0);
    assert_true(inlay_host_remove_file(host, folder));
    inlay_host_destroy(host);
    arena_free(&arena);
    return hash;
}

TEST(every_host_gives_the_same_bytes) {
    uint64_t expected = hash_from_disk();
    inlay_host *host = inlay_host_create(NULL);
    write_sample_art(host, "art", SPRITE_COUNT);
    assert_int_equal(pack_all(host, "0", NULL, NULL), expected);
    Scheduler scheduler;
    for (Timing timing = 0; timing < TIMING_COUNT; timing++) {
        use_scheduler(host, &scheduler, timing);
        assert_int_equal(pack_all(host, timing == AT_FINISH ? "64" : "0", NULL, NULL), expected);
        assert_true(scheduler.enqueued > 0 && scheduler.pending == 0 && !scheduler.was_called_elsewhere);
        assert_int_equal(scheduler.most_pending,
                         timing == ON_THREADS || timing == AT_FINISH ? WORKER_COUNT - 1 : 0);
    }
    use_scheduler(host, &scheduler, ON_THREADS);
    Archive archive;
    use_archive(host, &archive);
    assert_int_equal(pack_all(host, "2", NULL, NULL), expected);
    assert_int_equal(scheduler.most_pending, 1);
    inlay_host_destroy(host);
    arena_free(&archive.arena);
}

static bool count_entry(void *count, const char *name, FileKind kind) {
    (void)name, (void)kind;
    ++*(int *)count;
    return true;
}

static int thread_count(void) {
    int count = 0;
    folder_list(&disk_files, "/proc/self/task", count_entry, &count);
    return count;
}

typedef struct ThreadWatch {
    int count_before;
    atomic_bool has_seen_more;
} ThreadWatch;

static bool watch_threads(void *user, inlay_stage stage, size_t done, size_t total) {
    (void)stage, (void)done, (void)total;
    ThreadWatch *watch = user;
    watch->has_seen_more |= thread_count() > watch->count_before;
    return true;
}

static bool starts_threads(const inlay_host *host) {
    ThreadWatch watch = {thread_count()};
    pack_all(host, "4", watch_threads, &watch);
    return watch.has_seen_more;
}

TEST(with_the_callers_tasks_no_thread_is_started) {
    if (thread_count() == 0) {
        skip(); // only Linux lists them
    }
    inlay_host *host = inlay_host_create_system(NULL);
    Archive archive;
    use_archive(host, &archive);
    Scheduler scheduler;
    use_scheduler(host, &scheduler, AT_FINISH);
    assert_false(starts_threads(host));
    inlay_host_use_tasks(host, NULL);
    assert_false(starts_threads(host));
    inlay_host_destroy(host);
    arena_free(&archive.arena);

    host = inlay_host_create_system(NULL);
    use_archive(host, &archive);
    assert_true(starts_threads(host));
    inlay_host_destroy(host);
    arena_free(&archive.arena);
}

static size_t reused_by_run(inlay_build *build, const inlay_options *options) {
    assert_int_equal(inlay_build_run(build, options, NULL), INLAY_OK);
    return inlay_build_summary(build)->reused_sources;
}

TEST(a_file_is_read_again_when_its_version_changes_or_is_unknown) {
    inlay_host *host = inlay_host_create(NULL);
    inlay_build *build = inlay_build_create_with(host);
    inlay_options *options = options_for(host, (const char *[]){NULL}, "game");
    write_sample_art(host, "art", SPRITE_COUNT);
    assert_int_equal(reused_by_run(build, options), 0);
    write_sample_art(host, "art", 1);
    assert_int_equal(reused_by_run(build, options), SPRITE_COUNT - 1);

    Archive archive;
    use_archive(host, &archive);
    assert_int_equal(reused_by_run(build, options), 0);
    assert_int_equal(reused_by_run(build, options), SPRITE_COUNT);
    archive.version = UINT64_MAX;
    assert_int_equal(reused_by_run(build, options), 0);
    archive.version = 0;
    assert_int_equal(reused_by_run(build, options), 0);
    assert_int_equal(reused_by_run(build, options), 0);
    inlay_build_destroy(build);
    inlay_options_destroy(options);
    inlay_host_destroy(host);
    arena_free(&archive.arena);
}

TEST(the_callers_files_may_fail_and_cannot_be_written) {
    inlay_host *host = inlay_host_create(NULL);
    Archive archive;
    use_archive(host, &archive);
    inlay_build *build = inlay_build_create_with(host);
    inlay_options *options = options_for(host, (const char *[]){NULL}, "game");
    inlay_log *log = inlay_log_create();
    archive.is_damaged = true;
    assert_int_equal(inlay_build_run(build, options, log), INLAY_BAD_INPUT);
    assert_string_equal(inlay_log_message(log, 0)->file, "art/run_0.tga");
    archive.is_damaged = false;
    assert_int_equal(inlay_build_run(build, options, NULL), INLAY_OK);
    assert_int_equal(inlay_build_commit(build, NULL), INLAY_CANNOT_WRITE);
    assert_int_equal(inlay_host_write_file(host, "a", "", 0, NULL), INLAY_CANNOT_WRITE);
    assert_int_equal(inlay_options_set(options, "input", "none", NULL), INLAY_OK);
    assert_int_equal(inlay_build_run(build, options, NULL), INLAY_NOT_FOUND);
    inlay_log_destroy(log);
    inlay_build_destroy(build);
    inlay_options_destroy(options);
    inlay_host_destroy(host);
    arena_free(&archive.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_host_gives_the_same_bytes),
        cmocka_unit_test(with_the_callers_tasks_no_thread_is_started),
        cmocka_unit_test(a_file_is_read_again_when_its_version_changes_or_is_unknown),
        cmocka_unit_test(the_callers_files_may_fail_and_cannot_be_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
