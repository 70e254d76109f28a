#include "base/fact.h"

/** Far more than any reader asks for. Facts come from the cache, so their sizes are not trusted. */
enum { LONGEST_START = 1 << 20 };

static bool content_holds(Fact *fact, int64_t now_ns, Scratch *scratch, FileId *id) {
    FileInfo info;
    Bytes content;
    if (file_info(AMBIENT_FILES, fact->path, &info) != 0 || info.size != fact->size) {
        return false;
    }
    *id = info.id;
    if (fact->stamp && fact->stamp == file_stamp(&info, now_ns)) {
        return true;
    }
    if (file_read(AMBIENT_FILES, fact->path, fact->size, scratch, &content, &info) != 0 ||
        answer_for_content(content) != fact->answer) {
        return false;
    }
    fact->stamp = file_stamp(&info, now_ns);
    return true;
}

static bool start_holds(const Fact *fact, Scratch *scratch) {
    uint8_t *start = fact->size <= LONGEST_START ? scratch_reserve(scratch, (size_t)fact->size) : NULL;
    size_t size = 0;
    return start && file_read_start(AMBIENT_FILES, fact->path, start, (size_t)fact->size, &size) == 0 &&
           answer_for_content((Bytes){start, size}) == fact->answer;
}

static bool add_entry(void *sum, const char *name, FileKind kind) {
    *(uint64_t *)sum += answer_for_entry(name, kind);
    return true;
}

static bool entries_hold(const Fact *fact) {
    uint64_t sum = 0;
    return folder_list(AMBIENT_FILES, fact->path, add_entry, &sum) == 0 && sum == fact->answer;
}

static bool real_path_holds(const Fact *fact) {
    Arena arena = {0};
    const char *real = file_resolve(AMBIENT_FILES, &arena, fact->path);
    bool holds = real && hash_text(real) == fact->answer;
    arena_free(&arena);
    return holds;
}

bool fact_holds(Fact *fact, int64_t now_ns, Scratch *scratch, FileId *id) {
    if (fact->question == ASK_KIND || fact->kind == FILE_MISSING) {
        return file_kind(AMBIENT_FILES, fact->path) == (FileKind)fact->kind;
    }
    return fact->question == ASK_CONTENT   ? content_holds(fact, now_ns, scratch, id)
           : fact->question == ASK_START   ? start_holds(fact, scratch)
           : fact->question == ASK_ENTRIES ? entries_hold(fact)
                                           : real_path_holds(fact);
}
