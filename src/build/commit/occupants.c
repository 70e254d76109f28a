#include "build/commit/occupants.h"

#include "base/transaction.h"
#include "build/commit/inquiry.h"
#include "build/run/handle.h"
#include "build/store/mark.h"

#include <errno.h>

enum { BANNER_REACH = 4096 };

bool output_is_written(const Output *output) {
    return output->parts &&
           file_is_written(&(FileToWrite){output->info.path, output->parts, output->part_count});
}

// With `-o player`, player.lua or player.h may well be the user's own code.
static bool is_code(Inquiry *inquiry) {
    Bytes ours = inquiry->output->parts[0];
    uint8_t start[BANNER_REACH];
    size_t size = 0;
    return bytes_contain((Bytes){ours.data, min_size(ours.size, sizeof "/* " CODE_BANNER)}, CODE_BANNER) &&
           file_read_start(inquiry->output->info.path, start, sizeof start, &size) == 0 && size > 0 &&
           !bytes_contain((Bytes){start, size}, CODE_BANNER);
}

// With `-o game`, game.json may well be a project, though not this run's. A file that starts as the output
// does is an earlier output, and is not worth parsing.
static bool is_project(Inquiry *inquiry) {
    const char *path = inquiry->output->info.path;
    uint8_t start[FIRST_WORD_REACH];
    size_t size = 0;
    if (!is_json(path) || file_read_start(path, start, sizeof start, &size) != 0 ||
        starts_as(inquiry->output, (Bytes){start, size}, size)) {
        return false;
    }
    const Json *root = inquiry_read(inquiry, path) ? inquiry_parse(inquiry, path) : NULL;
    return text_equal(path_name(path), "inlay.json") ||
           (root && root->type == JSON_OBJECT &&
            (find_member(root, "input") || find_member(root, "atlases")));
}

static bool is_unproven(Inquiry *inquiry) {
    const char *path = inquiry->output->info.path;
    FileInfo info;
    int error = file_info(path, &info);
    if (error) {
        return error != ENOENT && error != ENOTDIR;
    }
    return inquiry->is_page ? !is_own_page(inquiry, path)
                            : !inquiry_read(inquiry, path) || !is_own_data(inquiry);
}

static bool is_stranger(Inquiry *inquiry) {
    FileInfo info;
    return file_info(inquiry->output->info.path, &info) == 0 && info.kind == FILE_REGULAR && info.size > 0 &&
           !is_part_of_an_atlas(inquiry);
}

static const struct {
    bool (*is_there)(Inquiry *inquiry);
    inlay_status status;
    const char *refusal;
} occupants[OCCUPANT_NONE] = {
    [OCCUPANT_CODE] = {is_code, INLAY_USAGE,
                       "this output would overwrite code that inlay did not write. Choose another output, or "
                       "remove the file"},
    [OCCUPANT_PROJECT] = {is_project, INLAY_USAGE,
                          "this output would overwrite a project file. Choose another output"},
    [OCCUPANT_STRANGER] = {is_stranger, INLAY_CANNOT_WRITE,
                           "it already exists, and is no part of an atlas, so nothing was written. Choose "
                           "another output, or replace it with --force"},
    [OCCUPANT_UNPROVEN] = {is_unproven},
};

static Occupant find_occupant(Inquiry *inquiry, size_t index, Occupant last) {
    inquiry->output = run_file(inquiry->run, index);
    inquiry->is_page = index < inquiry->run->atlas.page_count;
    for (Occupant kind = OCCUPANT_CODE; kind <= last; kind++) {
        if (occupants[kind].is_there(inquiry)) {
            return kind;
        }
    }
    return OCCUPANT_NONE;
}

inlay_status spare_occupants(const Run *run, Occupant last, inlay_log *log) {
    Inquiry inquiry = inquiry_start(run);
    for (size_t i = 0; last >= OCCUPANT_STRANGER && i < run->atlas.page_count && !inquiry.has_own_page; i++) {
        inquiry.has_own_page = mark_is_on_file(run->outputs[i].info.path, NULL);
    }
    Occupant found = OCCUPANT_NONE;
    for (size_t i = 0; run_file(run, i) && found == OCCUPANT_NONE; i++) {
        found = run_file(run, i)->is_on_disk ? OCCUPANT_NONE : find_occupant(&inquiry, i, last);
    }
    inquiry_end(&inquiry);
    if (inquiry.lacks_memory || found == OCCUPANT_NONE) {
        return inquiry.lacks_memory ? log_no_memory(log) : INLAY_OK;
    }
    return log_error(log, occupants[found].status, IN_FILE(inquiry.output->info.path), "%s",
                     occupants[found].refusal);
}

// Data of our own goes with its page, but another tool's is not ours to remove.
inlay_status warn_of_stranded_data(const Run *run, const TextMap *changing, inlay_log *log) {
    Inquiry inquiry = inquiry_start(run);
    for (size_t i = 0; i < run->atlas.page_count; i++) {
        inquiry.output = &run->outputs[i];
        const char *page = inquiry.output->info.path;
        bool is_foreign =
            !inquiry.output->is_on_disk && file_kind(page) == FILE_REGULAR && !mark_is_on_file(page, NULL);
        const char *data = is_foreign ? find_staying_data(&inquiry, changing) : NULL;
        if (data) {
            log_warning(log, IN_FILE(data),
                        "it describes the %s that is being replaced, but is not written anew. Remove it, or "
                        "add its format to --format",
                        path_name(page));
        }
    }
    inquiry_end(&inquiry);
    return inquiry.lacks_memory ? log_no_memory(log) : INLAY_OK;
}

bool inlay_build_output_is_taken(const inlay_build *build, size_t index) {
    const Run *run = &build->run;
    Inquiry inquiry = inquiry_start(run);
    bool is_taken = index < run->summary.output_count && !output_is_written(&run->outputs[index]) &&
                    find_occupant(&inquiry, index, OCCUPANT_UNPROVEN) != OCCUPANT_NONE;
    inquiry_end(&inquiry);
    return is_taken;
}
