#include "build/commit/inquiry.h"

#include "build/commit/commit.h"
#include "build/store/mark.h"
#include "project/lock.h"

#include <errno.h>

enum { MOST_DATA_BYTES = 256 << 20, HEAD_REACH = 32 };

Inquiry inquiry_start(const Run *run) {
    return (Inquiry){run, run->plane == PLANE_COLOR ? run : run->leader};
}

void inquiry_end(Inquiry *inquiry) {
    scratch_free(&inquiry->scratch);
    arena_free(&inquiry->arena);
}

bool inquiry_read(Inquiry *inquiry, const char *path) {
    int error = file_read(path, MOST_DATA_BYTES, &inquiry->scratch, &inquiry->text, NULL);
    inquiry->lacks_memory |= error == ENOMEM;
    return !error;
}

const Json *inquiry_parse(Inquiry *inquiry, const char *path) {
    JsonDocument document;
    inlay_status status = json_read_with_repeats(inquiry->text, path, &inquiry->arena, &document, NULL);
    inquiry->lacks_memory |= status == INLAY_NO_MEMORY;
    return status ? NULL : document.root;
}

bool starts_as(const Output *output, Bytes text, size_t size) {
    return size <= min_size(text.size, output->parts[0].size) &&
           (size == 0 || memcmp(text.data, output->parts[0].data, size) == 0);
}

typedef struct Search {
    Inquiry *inquiry;
    const OutputPath *place;
    bool (*is_sought)(Inquiry *inquiry, const char *path);
    const char *found;
} Search;

static bool visit_neighbour(void *context, const char *name, FileKind kind) {
    Search *search = context;
    if (kind == FILE_REGULAR && text_starts_with(name, search->place->name)) {
        const char *path = path_join(&search->inquiry->arena, search->place->folder, name);
        search->inquiry->lacks_memory |= !path;
        search->found = path && search->is_sought(search->inquiry, path) ? path : NULL;
    }
    return !search->found;
}

// Among the files whose names start with the output's. NULL if there is none.
static const char *find_neighbour(Search search) {
    search.inquiry->lacks_memory |= folder_list(search.place->folder, visit_neighbour, &search) == ENOMEM;
    return search.found;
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
bool is_own_page(Inquiry *inquiry, const char *path) {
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
bool is_own_data(Inquiry *inquiry) {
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
    return find_neighbour((Search){inquiry, &run->output, needs_name ? is_own_page_in_text : is_own_page});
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
           (inquiry->has_own_page && is_json(path) && !inquiry_parse(inquiry, path));
}

// Whether what lies in the place of `data` shows that the page in question is one of an atlas.
static bool vouches_for_page(Inquiry *inquiry, const Output *data) {
    const char *path = data->info.path;
    if (file_kind(path) != FILE_REGULAR || !inquiry_read(inquiry, path)) {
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

// gui.png holds the letters of ui.png, but does not name it.
static bool names_file(Bytes text, const char *name) {
    size_t length = strlen(name);
    for (size_t at = 0; at + length <= text.size; at++) {
        char before = at ? (char)text.data[at - 1] : ' ';
        if (text.data[at] == (uint8_t)*name && !char_is_letter_or_digit(before) && before != '-' &&
            before != '_' && memcmp(text.data + at, name, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool describes_page(Inquiry *inquiry, const char *path) {
    const char *page = path_name(inquiry->output->info.path);
    return !text_equal(path_name(path), page) && inquiry_read(inquiry, path) &&
           names_file(inquiry->text, page) && is_atlas_data(inquiry, path);
}

// A page loses our mark to an optimiser, and another packer's never had it, but its data lies beside it.
static bool is_earlier_page(Inquiry *inquiry) {
    const Run *color = inquiry->color;
    bool is_known = inquiry->has_own_page;
    for (size_t i = color->atlas.page_count; i < color->summary.output_count && !is_known; i++) {
        is_known = vouches_for_page(inquiry, &color->outputs[i]);
    }
    return is_known || find_neighbour((Search){inquiry, &color->output, describes_page});
}

static bool will_describe_page(Inquiry *inquiry, const char *path) {
    return text_map_find(inquiry->changing, path) == TEXT_MAP_MISSING && describes_page(inquiry, path);
}

const char *find_staying_data(Inquiry *inquiry, const TextMap *changing) {
    inquiry->changing = changing;
    return find_neighbour((Search){inquiry, &inquiry->color->output, will_describe_page});
}

// Beside a page of ours, noise or a scrap is what is left of a lock. Lines of text are another program's.
static bool is_earlier_lock(Inquiry *inquiry) {
    Bytes text = inquiry->text;
    bool is_noise = memchr(text.data, 0, text.size) || !memchr(text.data, '\n', text.size - 1);
    if (starts_as(inquiry->output, text, min_size(text.size, FIRST_WORD_REACH)) ||
        (is_noise &&
         (inquiry->has_own_page || find_neighbour((Search){inquiry, &inquiry->run->output, is_own_page})))) {
        return true;
    }
    Lock lock;
    inquiry->lacks_memory |= lock_read(text, "", &inquiry->arena, &lock, NULL) == INLAY_NO_MEMORY;
    return lock.version > 0 || lock.count > 0;
}

static bool is_blank(uint8_t byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

// Whether each line, with those that continue it, is blank, a comment, or a rule with no recipe.
static bool holds_only_rules(Bytes text) {
    bool has_words = false;
    bool is_explained = false;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t byte = text.data[at];
        uint8_t next = at + 1 < text.size ? text.data[at + 1] : '\n';
        if (byte == '\\') {
            at += next == '\r' ? 2 : 1;
        } else if (byte == '\n') {
            if (has_words && !is_explained) {
                return false;
            }
            has_words = is_explained = false;
        } else if (!has_words && (byte == '{' || (is_blank(byte) && byte != '\r' && !is_blank(next)))) {
            return false; // JSON, or an indented line
        } else {
            is_explained |= (byte == '#' && !has_words) || (byte == ':' && is_blank(next));
            has_words |= !is_blank(byte);
        }
    }
    return !has_words || is_explained;
}

// Under a usual name it may be any tool's, but not a program in D.
static bool is_earlier_depfile(const Inquiry *inquiry) {
    static const char *const usual[] = {".d", ".dep", ".deps", NULL};
    return holds_only_rules(inquiry->text) ||
           (text_is_among_any_case(path_extension(inquiry->output->info.path), usual) &&
            !bytes_contain(inquiry->text, ";"));
}

// Ids, constants and lists of animations name no page, and are often kept without one. The files for each
// sprite have a folder to themselves.
static bool describes_pages(const Run *run, const Output *output) {
    const char *name = path_name(output->info.path);
    return text_starts_with(name, run->output.name) &&
           (text_equal(name + strlen(run->output.name), ".json") ||
            names_a_page(output->parts[0], run->output.name));
}

bool is_part_of_an_atlas(Inquiry *inquiry) {
    const Output *output = inquiry->output;
    const char *path = output->info.path;
    if (inquiry->is_page) {
        return is_earlier_page(inquiry);
    }
    bool is_depfile = output == &inquiry->run->depfile;
    bool is_lock = text_equal(output->maker, LOCK_MAKER);
    bool is_data = output != &inquiry->run->report && describes_pages(inquiry->color, output);
    if (!(is_depfile || is_lock || is_data) || !inquiry_read(inquiry, path) || inquiry->text.size == 0) {
        return true;
    }
    if (is_depfile || is_lock) {
        return is_depfile ? is_earlier_depfile(inquiry) : is_earlier_lock(inquiry);
    }
    return is_earlier_data(inquiry, output) || (is_by_script(inquiry->color, output) && is_own_data(inquiry));
}
