#include "build/commit/occupants.h"

#include "base/json_read.h"
#include "base/path.h"
#include "base/text.h"
#include "base/transaction.h"
#include "build/commit/commit.h"
#include "build/run/handle.h"
#include "build/store/mark.h"
#include "project/lock.h"

#include <errno.h>

enum { MOST_DATA_BYTES = 256 << 20, BANNER_REACH = 4096, FIRST_WORD_REACH = 12, HEAD_REACH = 32 };

typedef struct Inquiry {
    const Run *run;
    const Run *color;     /**< The run whose data describes its pages: itself, unless it is a companion. */
    const Output *output; /**< The one whose place is in question. */
    bool is_page;
    bool has_own_page; /**< A page that is to be replaced bears our mark. */
    bool lacks_memory;
    Bytes text; /**< Of the file that was read last. */
    Scratch scratch;
    Arena arena;
} Inquiry;

/* Evidence */

bool output_is_written(const Output *output) {
    return output->parts &&
           file_is_written(&(FileToWrite){output->info.path, output->parts, output->part_count});
}

static bool read_text(Inquiry *inquiry, const char *path) {
    int error = file_read(path, MOST_DATA_BYTES, &inquiry->scratch, &inquiry->text, NULL);
    inquiry->lacks_memory |= error == ENOMEM;
    return !error;
}

// NULL if the text is no JSON.
static const Json *parse_text(Inquiry *inquiry, const char *path) {
    JsonDocument document;
    inlay_status status = json_read_with_repeats(inquiry->text, path, &inquiry->arena, &document, NULL);
    inquiry->lacks_memory |= status == INLAY_NO_MEMORY;
    return status ? NULL : document.root;
}

static bool is_json(const char *path) {
    return text_equal(path_extension(path), ".json");
}

static bool starts_as(const Output *output, Bytes text, size_t size) {
    return size <= min_size(text.size, output->parts[0].size) &&
           (size == 0 || memcmp(text.data, output->parts[0].data, size) == 0);
}

typedef struct Search {
    Inquiry *inquiry;
    const OutputPath *place;
    bool (*is_sought)(Inquiry *inquiry, const char *path);
    bool is_found;
} Search;

static bool visit_neighbour(void *context, const char *name, FileKind kind) {
    Search *search = context;
    if (kind == FILE_REGULAR && text_starts_with(name, search->place->name)) {
        const char *path = path_join(&search->inquiry->arena, search->place->folder, name);
        search->inquiry->lacks_memory |= !path;
        search->is_found = path && search->is_sought(search->inquiry, path);
    }
    return !search->is_found;
}

// Among the files whose names start with the output's.
static bool has_neighbour(Search search) {
    search.inquiry->lacks_memory |= folder_list(search.place->folder, visit_neighbour, &search) == ENOMEM;
    return search.is_found;
}

// NAME.png, NAME-0.webp and the like, wherever they stand in the text.
static bool names_a_page(Bytes text, const char *name) {
    size_t length = strlen(name);
    for (size_t at = 0; at + length < text.size; at++) {
        if (text.data[at] != (uint8_t)*name || memcmp(text.data + at, name, length) != 0) {
            continue;
        }
        size_t end = at + length;
        while (end < text.size && text.data[end] && strchr("-_.0123456789abcdef", text.data[end])) {
            for (const char *const *kind = texture_extensions; *kind; kind++) {
                if (text.size - end >= strlen(*kind) && memcmp(text.data + end, *kind, strlen(*kind)) == 0) {
                    return true;
                }
            }
            end++;
        }
        at = end - 1;
    }
    return false;
}

/* Files of this atlas */

// A variant's mark differs by whether it was made alone or with others.
static bool is_own_page(Inquiry *inquiry, const char *path) {
    const Run *run = inquiry->run;
    return mark_is_on_file(path, run->atlas.base_name) || mark_is_on_file(path, run->owner) ||
           mark_is_on_file(path, run->output.name);
}

static bool is_own_page_in_text(Inquiry *inquiry, const char *path) {
    return bytes_contain(inquiry->text, path_name(path)) && is_own_page(inquiry, path);
}

// Not every format has room for a mark, but a data file names a page, which may since have got another name.
// One that never does, such as the lock, must lie beside a page and start as ours do. In a depfile's place a
// name proves nothing, since a makefile names pages too.
static bool is_own_data(Inquiry *inquiry) {
    const Run *run = inquiry->run;
    if (inquiry->output == &run->depfile) {
        return false;
    }
    Bytes ours = inquiry->output->parts[0];
    bool needs_name =
        !ours.size || !starts_as(inquiry->output, inquiry->text, min_size(ours.size, HEAD_REACH));
    for (size_t i = 0; i < run->atlas.page_count && !needs_name; i++) {
        needs_name = bytes_contain(ours, run->atlas.pages[i].image);
    }
    return has_neighbour((Search){inquiry, &run->output, needs_name ? is_own_page_in_text : is_own_page});
}

/* Files of any atlas, whichever packer made it */

static bool bears_any_mark(Inquiry *inquiry, const char *path) {
    Bytes text = inquiry->text;
    const char *name = name_below(inquiry->color->output.folder, path);
    bool found = false;
    for (size_t i = 0; format_at(i) && !found; i++) {
        const Format *format = format_at(i);
        found =
            format->mark && !format->shares_mark && !format->is_sidecar && bytes_contain(text, format->mark);
        if (format->sprite_files) {
            found = has_sprite_file_mark(text, format->sprite_files, name, &inquiry->lacks_memory);
        }
    }
    return found;
}

// Naming a page is not enough, since scenes, levels and style sheets name images too.
static bool is_atlas_data(Inquiry *inquiry, const char *path) {
    static const char *const only_for_atlases[] = {".tpsheet", ".atlas", ".plist", ".paper2dsprites", NULL};
    const char *extension = path_extension(path);
    if (bears_any_mark(inquiry, path) || (text_is_among_any_case(extension, only_for_atlases) &&
                                          names_a_page(inquiry->text, inquiry->color->output.name))) {
        return true;
    }
    if (is_json(path)) {
        return inlay_atlas_detect(path, &inquiry->lacks_memory);
    }
    inlay_atlas *atlas = NULL;
    inlay_status status = inlay_atlas_open(&path, 1, &atlas, NULL);
    inlay_atlas_destroy(atlas);
    inquiry->lacks_memory |= status == INLAY_NO_MEMORY;
    return status == INLAY_OK;
}

static bool is_by_script(const Run *run, const Output *output) {
    for (size_t i = 0; i < run->consumers.count; i++) {
        if (text_equal(run->consumers.formats[i]->info.name, output->maker)) {
            return run->consumers.formats[i]->script != NULL;
        }
    }
    return false;
}

// Beside a page of ours, data is ours though a merge or a crash has damaged it.
static bool is_earlier_data(Inquiry *inquiry, const Output *output) {
    const char *path = output->info.path;
    bool has_page_name = names_a_page(inquiry->text, inquiry->color->output.name);
    return (has_page_name && inquiry->has_own_page) ||
           (is_by_script(inquiry->color, output) && (has_page_name || inquiry->has_own_page)) ||
           is_atlas_data(inquiry, path) ||
           (inquiry->has_own_page && is_json(path) && !parse_text(inquiry, path));
}

// Whether what lies in the place of `data` shows that the page in question is one of an atlas.
static bool vouches_for_page(Inquiry *inquiry, const Output *data) {
    const char *path = data->info.path;
    if (file_kind(path) != FILE_REGULAR || !read_text(inquiry, path)) {
        return false;
    }
    for (size_t i = 0; format_at(i); i++) {
        if (format_at(i)->is_sidecar && text_equal(path_extension(path), format_at(i)->info.extension) &&
            text_starts_with(path_name(path), path_name(inquiry->output->info.path))) {
            return bytes_contain(inquiry->text, format_at(i)->atlas_mark);
        }
    }
    return is_earlier_data(inquiry, data);
}

static bool describes_page(Inquiry *inquiry, const char *path) {
    const char *page = path_name(inquiry->output->info.path);
    return !text_equal(path_name(path), page) && read_text(inquiry, path) &&
           bytes_contain(inquiry->text, page) && is_atlas_data(inquiry, path);
}

// A page loses our mark to an optimiser, and another packer's never had it, but its data lies beside it.
static bool is_earlier_page(Inquiry *inquiry) {
    const Run *color = inquiry->color;
    bool is_known = inquiry->has_own_page;
    for (size_t i = color->atlas.page_count; i < color->summary.output_count && !is_known; i++) {
        is_known = vouches_for_page(inquiry, &color->outputs[i]);
    }
    return is_known || has_neighbour((Search){inquiry, &color->output, describes_page});
}

// Beside a page of ours, noise or a scrap is what is left of a lock. Lines of text are another program's.
static bool is_earlier_lock(Inquiry *inquiry) {
    Bytes text = inquiry->text;
    if (starts_as(inquiry->output, text, min_size(text.size, FIRST_WORD_REACH)) ||
        (inquiry->has_own_page &&
         (memchr(text.data, 0, text.size) || !memchr(text.data, '\n', text.size - 1)))) {
        return true;
    }
    Lock lock;
    inquiry->lacks_memory |= lock_read(text, "", &inquiry->arena, &lock, NULL) == INLAY_NO_MEMORY;
    return lock.version > 0 || lock.count > 0;
}

// Under a usual name it may be any tool's, but not a program in D. Under another it must have the form of
// ours, with none of a makefile's recipes.
static bool is_earlier_depfile(Inquiry *inquiry) {
    static const char *const usual[] = {".d", ".dep", ".deps", NULL};
    Bytes text = inquiry->text;
    if (text_is_among_any_case(path_extension(inquiry->output->info.path), usual)) {
        return !bytes_contain(text, ";");
    }
    const uint8_t *line_end = memchr(text.data, '\n', text.size);
    size_t line_size = line_end ? (size_t)(line_end - text.data) : 0;
    bool is_bare_rule = text.size == line_size + 2 && bytes_contain(text, ":\n\n");
    return (is_bare_rule || bytes_contain((Bytes){text.data, line_size}, ": \\")) &&
           !bytes_contain(text, "\n\t");
}

// Ids, constants and lists of animations name no page, and are often kept without one. The files for each
// sprite have a folder to themselves.
static bool describes_pages(const Run *run, const Output *output) {
    const char *name = path_name(output->info.path);
    return text_starts_with(name, run->output.name) &&
           (text_equal(name + strlen(run->output.name), ".json") ||
            names_a_page(output->parts[0], run->output.name));
}

// A file that cannot be read is given the benefit of the doubt; writing it will say what is wrong.
static bool is_part_of_an_atlas(Inquiry *inquiry) {
    const Output *output = inquiry->output;
    const char *path = output->info.path;
    if (inquiry->is_page) {
        return is_earlier_page(inquiry);
    }
    bool is_depfile = output == &inquiry->run->depfile;
    bool is_lock = text_equal(output->maker, LOCK_MAKER);
    bool is_data = output != &inquiry->run->report && describes_pages(inquiry->color, output);
    if (!(is_depfile || is_lock || is_data) || !read_text(inquiry, path) || inquiry->text.size == 0) {
        return true;
    }
    return is_depfile ? is_earlier_depfile(inquiry)
           : is_lock  ? is_earlier_lock(inquiry)
                      : is_earlier_data(inquiry, output);
}

/* The kinds of occupant */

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
    const Json *root = read_text(inquiry, path) ? parse_text(inquiry, path) : NULL;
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
                            : !read_text(inquiry, path) || !is_own_data(inquiry);
}

static bool is_stranger(Inquiry *inquiry) {
    FileInfo info;
    return file_info(inquiry->output->info.path, &info) == 0 && info.kind == FILE_REGULAR && info.size > 0 &&
           !is_part_of_an_atlas(inquiry) && is_unproven(inquiry);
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

static Inquiry inquiry_start(const Run *run) {
    return (Inquiry){run, run->plane == PLANE_COLOR ? run : run->leader};
}

static void inquiry_end(Inquiry *inquiry) {
    scratch_free(&inquiry->scratch);
    arena_free(&inquiry->arena);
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

bool inlay_build_output_is_taken(const inlay_build *build, size_t index) {
    const Run *run = &build->run;
    Inquiry inquiry = inquiry_start(run);
    bool is_taken = index < run->summary.output_count && !output_is_written(&run->outputs[index]) &&
                    find_occupant(&inquiry, index, OCCUPANT_UNPROVEN) != OCCUPANT_NONE;
    inquiry_end(&inquiry);
    return is_taken;
}
