// Where hero.png lies beside hero.psd, it is the artist's export of that file, and is packed in its place.
#include "base/path.h"
#include "codec/decode.h"
#include "pipeline/load/read.h"
#include "pipeline/output/mark.h"
#include "project/scan.h"

static const char *stem_of(Run *run, const char *path) {
    return arena_substring(&run->arena, path, (size_t)(path_extension(path) - path));
}

static bool is_working_file(const Source *source) {
    return codec_is_for_working_files(path_extension(source->path));
}

// `exports` is by stem. A page that inlay wrote is no export, and goes, so that its name cannot clash.
static bool find_exports(Run *run, const TextMap *stems, const char **exports) {
    size_t kept = 0;
    for (size_t i = 0; i < run->sources.count; i++) {
        Source source = run->sources.items[i];
        const char *stem = stem_of(run, source.path);
        if (!stem) {
            return false;
        }
        bool is_flat = !is_working_file(&source) && codec_reads_extension(path_extension(source.path));
        size_t index = is_flat ? text_map_find(stems, stem) : TEXT_MAP_MISSING;
        if (index != TEXT_MAP_MISSING && source.origin == SOURCE_FOUND &&
            mark_is_on_file(AMBIENT_FILES, source.path, NULL)) {
            continue;
        }
        if (index != TEXT_MAP_MISSING) {
            exports[index] = source.path;
        }
        run->sources.items[kept++] = source;
    }
    run->sources.count = kept;
    return true;
}

static bool drop_exported(Run *run, const TextMap *stems, const char *const *exports) {
    size_t kept = 0;
    for (size_t i = 0; i < run->sources.count; i++) {
        Source source = run->sources.items[i];
        const char *stem = is_working_file(&source) ? stem_of(run, source.path) : "";
        if (!stem) {
            return false;
        }
        const char *export = *stem ? exports[text_map_find(stems, stem)] : NULL;
        if (export) {
            log_note(run->log, IN_FILE(source.path),
                     "skipped: %s is packed in its place. To pack this file, --exclude that one",
                     path_name(export));
        } else {
            run->sources.items[kept++] = source;
        }
    }
    run->sources.count = kept;
    return true;
}

inlay_status prefer_exports(Run *run) {
    TextMap stems = {0};
    bool done = true;
    for (size_t i = 0; i < run->sources.count && done; i++) {
        const Source *source = &run->sources.items[i];
        const char *stem = is_working_file(source) ? stem_of(run, source->path) : "";
        done = stem && (!*stem || text_map_add(&stems, stem, stems.count) != TEXT_MAP_MISSING);
    }
    if (done && stems.count > 0) {
        sources_sort_by_path(&run->sources); // for the notes' order
        const char **exports = ARENA_ARRAY(&run->arena, const char *, stems.count);
        done = exports && find_exports(run, &stems, exports) && drop_exported(run, &stems, exports);
    }
    text_map_free(&stems);
    return done ? INLAY_OK : log_no_memory(run->log);
}
