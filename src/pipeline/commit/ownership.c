#include "pipeline/commit/ownership.h"

#include "base/path.h"
#include "base/text.h"
#include "codec/page_mark.h"
#include "codec/png_write.h"
#include "export/export.h"
#include "export/formats/built_in.h"
#include "import/atlas.h"
#include "import/imported.h"
#include "project/lock.h"

#include <errno.h>

enum { MOST_DATA_BYTES = 1 << 30, MARK_REACH = 8192, OWN_NAME_COUNT = 3 };

/** A file that has been read. */
typedef struct DataText {
    const char *name, *path;
    Bytes text;
    Scratch scratch;
} DataText;

// Free its scratch in any case.
static int read_data(const OutputSet *set, const char *path, const char *name, DataText *data) {
    *data = (DataText){name, path, .scratch = {set->all->arena.allocator}};
    int error = file_read(set->all->fs, path, MOST_DATA_BYTES, &data->scratch, &data->text, NULL);
    set->all->failed |= error == ENOMEM;
    return error;
}

// A folder, a pipe or a circle of links is in the way of a write, which will say so.
static FileOwner owner_of_unreadable(int error) {
    bool is_no_file = error == ENOENT || error == ENOTDIR || error == EISDIR || error == ESPIPE ||
                      error == ELOOP || error == ENAMETOOLONG || error == EINVAL;
    return is_no_file ? OWNER_NONE : OWNER_UNKNOWN;
}

// A power cut leaves files of zeros.
static bool is_blank(Bytes text) {
    size_t at = 0;
    while (at < text.size && strchr(" \t\r\n", text.data[at])) {
        at++;
    }
    return at == text.size;
}

// A variant is marked by another name when it is made alone than with others.
static const char *own_name(const OutputSet *set, size_t index) {
    return index == 0 ? set->view->owner : index == 1 ? set->view->base_name : set->color->view->output.name;
}

static bool has_stem(const char *name, const char *stem, size_t length) {
    return length_before_hash(name) == length && memcmp(name, stem, length) == 0;
}

/* Pages with a mark */

// OWNER_UNKNOWN for a page without one.
static FileOwner owner_by_page_mark(const OutputSet *set, const char *name) {
    uint8_t start[PNG_MARK_REACH];
    Bytes file = {start};
    int error = file_read_start(set->all->fs, path_beside(set, name), start, sizeof start, &file.size);
    if (error || is_blank(file)) {
        return error ? owner_of_unreadable(error) : OWNER_NONE;
    }
    for (size_t i = 0; i < OWN_NAME_COUNT; i++) {
        if (mark_is_on(file, own_name(set, i), name)) {
            return OWNER_THIS;
        }
    }
    return mark_is_on(file, NULL, name) ? OWNER_OTHER_OUTPUT : OWNER_UNKNOWN;
}

// game-1.json goes with game-1.png. OWNER_NONE if there is no such page.
static FileOwner owner_by_page_with_same_stem(const OutputSet *set, const char *name) {
    size_t length = (size_t)(path_extension(name) - name);
    TextList names = names_beside(set, name, length + 1);
    FileOwner best = OWNER_NONE;
    for (size_t i = 0; i < names.count; i++) {
        if (is_page_name(names.items[i]) && has_stem(names.items[i], name, length)) {
            FileOwner owner = owner_by_page_mark(set, names.items[i]);
            best = best == OWNER_NONE || (owner != OWNER_NONE && owner < best) ? owner : best;
        }
    }
    return best;
}

bool has_page_with_same_stem(const OutputSet *set, const char *name) {
    return owner_by_page_with_same_stem(set, name) != OWNER_NONE;
}

/* What data says */

static bool is_plain(char character) {
    return char_is_letter_or_digit(character) || character == '-' || character == '_' || character == '.';
}

// Each format escapes odd characters in its own way, so only the plain end of a name is looked for.
static bool names_file(Bytes text, const char *name) {
    const char *end = name + strlen(name);
    const char *plain = end;
    while (plain > name && is_plain(plain[-1])) {
        plain--;
    }
    size_t length = (size_t)(end - plain);
    for (size_t at = 0; length > 0 && at + length <= text.size; at++) {
        if (text.data[at] == (uint8_t)*plain && memcmp(text.data + at, plain, length) == 0 &&
            (plain > name || at == 0 || !is_plain((char)text.data[at - 1]))) { // gui.png is not ui.png
            return true;
        }
    }
    return false;
}

bool data_mentions(const OutputSet *set, const char *name, const char *word) {
    DataText data;
    bool found = read_data(set, path_beside(set, name), name, &data) == 0 && names_file(data.text, word);
    scratch_free(&data.scratch);
    return found;
}

// `mark` is as owner_by_page_mark gives it.
static bool names_page_marked(const OutputSet *set, const DataText *data, FileOwner mark) {
    TextList names = names_beside(set, set->view->output.pattern, output_fixed_length(&set->view->output));
    for (size_t i = 0; i < names.count; i++) {
        if (is_page_name(names.items[i]) && names_file(data->text, names.items[i]) &&
            owner_by_page_mark(set, names.items[i]) == mark) {
            return true;
        }
    }
    return false;
}

static bool names_own_page(const OutputSet *set, const DataText *data) {
    return names_page_marked(set, data, OWNER_THIS);
}

/** What an atlas's data turned out to hold. */
typedef struct Parsed {
    bool is_atlas;
    inlay_size page_size; /**< Of the page that was asked about; 0 by 0 if the data does not say. */
} Parsed;

// Naming an image is not enough, since scenes, levels and style sheets name images too. `page` may be NULL.
static Parsed parse_atlas(const OutputSet *set, const DataText *data, const char *page) {
    inlay_atlas *atlas = imported_create(set->all->host);
    inlay_status status = atlas ? imported_parse(atlas, data->text, data->path, NULL) : INLAY_NO_MEMORY;
    set->all->failed |= status == INLAY_NO_MEMORY;
    // TexturePacker's sheet for Unity is the one common format that inlay does not read.
    Parsed parsed = {text_equal(path_extension(data->name), ".tpsheet")};
    for (size_t i = 0; status == INLAY_OK && i < atlas->page_count; i++) {
        const char *image = atlas->pages[i].image;
        parsed.is_atlas |= atlas->frame_count > 0 || image || bytes_contain(data->text, "\"meta\"");
        if (page && image && text_equal(path_name(image), page)) {
            parsed.page_size = atlas->pages[i].page.size;
        }
    }
    inlay_atlas_destroy(atlas);
    return parsed;
}

/* Data */

// NAME.ext; with {n} in the output, also the name of each of its pages.
static bool has_given_name(const OutputSet *set, const char *name) {
    size_t length = (size_t)(path_extension(name) - name);
    bool found = strlen(set->view->output.name) == length && text_starts_with(name, set->view->output.name);
    for (size_t i = 0; !found && output_numbers_all(&set->view->output) && i < set->page_count; i++) {
        found = has_stem(set->pages[i].image, name, length);
    }
    return found;
}

static const char *own_file(const OutputSet *set, const char *extension) {
    return joined_name(set, set->view->output.name, strlen(set->view->output.name), extension);
}

// The first page's data may list that of the others.
static bool is_listed_by_first_page(const OutputSet *set, const char *name) {
    const char *first = own_file(set, path_extension(name));
    DataText data;
    bool is_listed = read_data(set, path_beside(set, first), first, &data) == 0 &&
                     names_file(data.text, name) && parse_atlas(set, &data, NULL).is_atlas;
    scratch_free(&data.scratch);
    return is_listed;
}

static bool has_sprite_file_mark(const OutputSet *set, const DataText *data, const SpriteFiles *files) {
    Buffer mark = {set->all->arena.allocator};
    files->write_mark(&mark, data->name);
    const char *words = buffer_string(&mark);
    bool found =
        !mark.failed && bytes_contain((Bytes){data->text.data, min_size(data->text.size, MARK_REACH)}, words);
    set->all->failed |= mark.failed;
    buffer_free(&mark);
    return found;
}

static FileOwner owner_by_atlas_mark(const OutputSet *set, Bytes text) {
    if (!bytes_contain(text, ATLAS_MARK_START)) {
        return OWNER_UNKNOWN;
    }
    for (size_t i = 0; i < OWN_NAME_COUNT; i++) {
        char mark[ATLAS_MARK_SIZE];
        atlas_mark(own_name(set, i), mark);
        if (bytes_contain(text, mark)) {
            return OWNER_THIS;
        }
    }
    return OWNER_OTHER_OUTPUT;
}

// game.sprites/hero.tres belongs to game, or to a variant of it, and level-1.tres does not to level.
static bool is_below_own_name(const OutputSet *set, const char *name) {
    const char *base = set->view->base_name;
    return text_starts_with(name, base) && (name[strlen(base)] == '.' || name[strlen(base)] == '@');
}

// Marks that hold the output's or the file's own name.
static FileOwner owner_by_named_mark(const OutputSet *set, const DataText *data) {
    for (size_t i = 0; format_at(i); i++) {
        const Format *format = format_at(i);
        if (format->sprite_files && text_equal(path_extension(data->name), format->info.extension) &&
            has_sprite_file_mark(set, data, format->sprite_files)) {
            return is_below_own_name(set, data->name) ? OWNER_THIS : OWNER_OTHER_OUTPUT;
        }
    }
    const char *recorded = record_value(record_of(set), data->name);
    char hash[RECORDED_HASH_SIZE];
    return *recorded && text_equal(recorded, record_hash(data->text, hash))
               ? OWNER_THIS
               : owner_by_atlas_mark(set, data->text);
}

static bool has_own_file(const OutputSet *set, const char *ending) {
    return file_kind(set->all->fs, path_beside(set, own_file(set, ending))) != FILE_MISSING;
}

// An engine drops the mark from what it saves, and the page may have lost its own too. What is left to go by
// is something beside it that only we make: a tileset's ids, or the folder of sprites.
static bool is_in_own_place(const OutputSet *set, const Format *format, const DataText *data) {
    if (format->numbers_tiles) {
        return has_given_name(set, data->name) && has_own_file(set, TILE_IDS_EXTENSION);
    }
    const SpriteFiles *files = format->sprite_files;
    return files && is_below_own_name(set, data->name) && has_own_file(set, files->main_place) &&
           (names_file(data->text, own_file(set, files->page_place)) ||
            names_page_marked(set, data, OWNER_UNKNOWN));
}

// Data with no mark counts if it is in one of our formats and describes a page that has the mark.
static FileOwner owner_by_form(const OutputSet *set, const DataText *data) {
    for (size_t i = 0; format_at(i); i++) {
        const Format *format = format_at(i);
        if (format->signature && !format->is_sidecar &&
            text_equal(path_extension(data->name), format->info.extension) &&
            bytes_contain(data->text, format->signature) &&
            (names_own_page(set, data) || is_in_own_place(set, format, data))) {
            return format->is_resaved ? OWNER_THIS_RESAVED : OWNER_THIS;
        }
    }
    return OWNER_UNKNOWN;
}

static bool has_writer_mark(Bytes text) {
    return bytes_contain((Bytes){text.data, min_size(text.size, MARK_REACH)}, WRITER_MARK) ||
           bytes_contain(text, FRAMES_JSON_MARK) || bytes_contain(text, FRAMES_JSON_TIGHT_MARK);
}

static FileOwner owner_of_text(const OutputSet *set, const DataText *data) {
    FileOwner owner = is_blank(data->text) ? OWNER_NONE : owner_by_named_mark(set, data);
    if (owner != OWNER_UNKNOWN) {
        return owner;
    }
    FileOwner of_page = owner_by_page_with_same_stem(set, data->name);
    if (of_page == OWNER_OTHER_OUTPUT) {
        return of_page;
    }
    bool is_named = has_given_name(set, data->name);
    if (has_writer_mark(data->text)) {
        return of_page == OWNER_THIS || is_named || names_own_page(set, data) ? OWNER_THIS
                                                                              : OWNER_OTHER_OUTPUT;
    }
    if ((owner = owner_by_form(set, data)) != OWNER_UNKNOWN) {
        return owner;
    }
    if ((is_named || of_page == OWNER_THIS || is_listed_by_first_page(set, data->name)) &&
        parse_atlas(set, data, NULL).is_atlas) {
        return OWNER_OTHER_PACKER;
    }
    return OWNER_UNKNOWN;
}

FileOwner owner_of_data(const OutputSet *set, const char *name) {
    DataText data;
    int error = read_data(set, path_beside(set, name), name, &data);
    FileOwner owner = error ? owner_of_unreadable(error) : owner_of_text(set->color, &data);
    scratch_free(&data.scratch);
    return owner;
}

/* Pages without a mark */

// 0 by 0 unless it is a PNG file. `*is_pointer` tells of one that Git LFS has not fetched.
static inlay_size size_of_page(const OutputSet *set, const char *page, bool *is_pointer) {
    uint8_t start[PNG_MARK_REACH];
    Bytes file = {start};
    file_read_start(set->all->fs, path_beside(set, page), start, sizeof start, &file.size);
    *is_pointer = bytes_contain(file, "version https://git-lfs.");
    return png_find_size(file);
}

// Art that was saved in a page's place is not the page.
static bool has_size(const OutputSet *set, const char *page, inlay_size stated) {
    bool is_pointer = false;
    return !stated.w || !text_equal(path_extension(page), ".png") ||
           sizes_equal(stated, size_of_page(set, page, &is_pointer)) || is_pointer;
}

// A sidecar goes by its page's name, and does not hold it.
static FileOwner owner_of_sidecar(const OutputSet *set, const DataText *data, const char *page) {
    for (size_t i = 0; format_at(i) && text_starts_with(data->name, page); i++) {
        const Format *format = format_at(i);
        if (format->is_sidecar && text_equal(data->name + strlen(page), format->info.extension) &&
            format->has_own_content(data->text, data->scratch.allocator)) {
            FileOwner owner = owner_by_atlas_mark(set, data->text);
            return owner == OWNER_UNKNOWN && has_given_name(set, page) ? OWNER_THIS : owner;
        }
    }
    return OWNER_UNKNOWN;
}

static FileOwner owner_by_data(const OutputSet *set, const char *name, const char *page) {
    DataText data = {0};
    FileOwner owner = OWNER_UNKNOWN;
    if (!is_page_name(name) && read_data(set, path_beside(set, name), name, &data) == 0) {
        owner = owner_of_sidecar(set, &data, page);
        if (owner == OWNER_UNKNOWN && names_file(data.text, page) &&
            has_size(set, page, parse_atlas(set, &data, page).page_size)) {
            owner = owner_of_text(set, &data);
        }
    }
    scratch_free(&data.scratch);
    return owner == OWNER_THIS ? OWNER_THIS_RESAVED : owner;
}

// The data that may describe it is named after the page or the output.
static FileOwner owner_of_unmarked_page(const OutputSet *set, const char *page, const char **data) {
    PathList names = {set->all->arena.allocator};
    const char *stems[] = {joined_name(set, page, length_before_hash(page), "."), own_file(set, ".")};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        TextList found = names_beside(set, stems[i], strlen(stems[i]));
        for (size_t j = 0; j < found.count; j++) {
            path_list_add(&names, found.items[j]);
        }
    }
    for (size_t i = 0; format_at(i); i++) {
        list_sprite_files(set, format_at(i), set->view->output.name, NULL, &names);
    }
    FileOwner owner = OWNER_UNKNOWN;
    for (size_t i = 0; i < names.count && owner != OWNER_THIS_RESAVED; i++) {
        FileOwner found = owner_by_data(set, names.items[i], page);
        if (found < owner) {
            owner = found;
            *data = names.items[i];
        }
    }
    set->all->failed |= names.failed;
    path_list_free(&names);
    const char *recorded = owner == OWNER_UNKNOWN ? record_value(record_of(set), page) : "";
    return text_equal(recorded, RECORDED_PAGE) || text_equal(recorded, RECORDED_SURPLUS) ? OWNER_THIS_RESAVED
                                                                                         : owner;
}

// Few formats name a companion page, so one without a mark goes with a colour page of its size that has none
// either. Beside a colour page that still has its mark, it may well be a map that somebody painted.
static FileOwner owner_by_color_page(const OutputSet *set, const char *page, const char **data) {
    const char *suffix = set->view->output.name + strlen(set->color->view->output.name);
    const char *last = NULL;
    for (const char *at = page; *at && (at = strstr(at, suffix)); at++) {
        last = at;
    }
    const char *color = last ? joined_name(set, page, (size_t)(last - page), last + strlen(suffix)) : page;
    bool is_pointer = false;
    bool goes_with_it = owner_by_page_mark(set, color) == OWNER_UNKNOWN &&
                        has_size(set, page, size_of_page(set, color, &is_pointer));
    return goes_with_it ? owner_of_unmarked_page(set->color, color, data) : OWNER_UNKNOWN;
}

FileOwner owner_of_page(const OutputSet *set, const char *name, const char **data) {
    *data = NULL;
    FileOwner owner = owner_by_page_mark(set, name);
    owner = owner == OWNER_UNKNOWN ? owner_of_unmarked_page(set->color, name, data) : owner;
    return owner == OWNER_UNKNOWN && set->view->plane != PLANE_COLOR ? owner_by_color_page(set, name, data)
                                                                     : owner;
}

/* Outputs */

static bool is_lock(const OutputSet *set, Bytes text) {
    Arena arena = {set->all->arena.allocator};
    Lock lock = {0};
    set->all->failed |= lock_read(text, "", &arena, &lock, NULL) == INLAY_NO_MEMORY;
    arena_free(&arena);
    return lock.version > 0 || lock.count > 0;
}

// Make's syntax has comments, but Ninja's and CMake's have none. Ours is one rule with an input on each line,
// indented by two, and after a blank line an empty rule for each input.
static bool is_own_depfile(Bytes text) {
    size_t counts[2] = {0};
    bool is_past_rule = false;
    const uint8_t *end = text.data + text.size;
    const uint8_t *line = memchr(text.data, '\n', text.size);
    for (const uint8_t *next = NULL; line && (next = memchr(line + 1, '\n', (size_t)(end - line - 1)));
         line = next) {
        size_t length = (size_t)(next - line - 1) - (next[-1] == '\r');
        if (length && (is_past_rule ? line[length] != ':' : length < 3 || memcmp(line + 1, "  ", 2) != 0)) {
            return false;
        }
        counts[is_past_rule] += length > 0;
        is_past_rule |= length == 0;
    }
    return line == end - 1 && counts[0] > 0 && counts[0] == counts[1];
}

// With no record, as when it was not committed, an exporter's files go together: with any one that names our
// page, or is as it would be written.
static bool has_script_run_here(const OutputSet *set) {
    if (set->all->script_set == set) {
        return set->all->script_has_run;
    }
    const char *record = record_of(set)->path;
    bool lacks_record = record && file_kind(set->all->fs, record) == FILE_MISSING;
    bool found = false;
    for (size_t i = set->page_count; lacks_record && i < set->count && !found; i++) {
        const Output *output = &set->files[i];
        const Format *format = output_format(set->view, output);
        DataText data = {0};
        found = format && format->script && read_data(set, output->info.path, "", &data) == 0 &&
                !is_blank(data.text) && (set->is_written[i] || names_own_page(set, &data));
        scratch_free(&data.scratch);
    }
    set->all->script_set = set;
    return set->all->script_has_run = found;
}

static FileOwner owner_of_output_text(const OutputSet *set, const Output *output, const DataText *data) {
    const Format *format = output_format(set->view, output);
    if (is_blank(data->text)) {
        return OWNER_NONE;
    }
    if (!format) {
        bool is_ours = output->kind == OUTPUT_DEPFILE  ? is_own_depfile(data->text)
                       : output->kind == OUTPUT_REPORT ? has_writer_mark(data->text)
                                                       : is_lock(set, data->text);
        return is_ours ? OWNER_THIS : OWNER_UNKNOWN;
    }
    // These were read back, and the new file holds what they held. The readers of the last two refuse others.
    const char *extension = format->script ? "" : path_extension(data->name);
    if (text_equal(extension, ".import") ? bytes_contain(data->text, "[remap]")
                                         : format->is_sidecar || text_equal(extension, TILE_IDS_EXTENSION)) {
        return OWNER_THIS_RESAVED;
    }
    if (format->has_own_content && format->has_own_content(data->text, data->scratch.allocator)) {
        return OWNER_THIS;
    }
    FileOwner owner = owner_of_text(set, data);
    bool is_from_script =
        owner == OWNER_UNKNOWN && format->script && (names_own_page(set, data) || has_script_run_here(set));
    return is_from_script ? OWNER_THIS_RESAVED : owner;
}

FileOwner owner_of_output(const OutputSet *set, size_t index) {
    const Output *output = &set->files[index];
    const char *path = output->info.path;
    if (PATHS_OF_WINDOWS && path_starts_with_device(path_name(path))) {
        return OWNER_NONE; // the write will refuse the name
    }
    if (output->kind == OUTPUT_PAGE) {
        return owner_of_page(set, set->pages[index].image, &(const char *){NULL});
    }
    DataText data;
    int error = read_data(set, path,
                          output_is_extra(output) ? path : name_below(set->view->output.folder, path), &data);
    FileOwner owner = error ? owner_of_unreadable(error) : owner_of_output_text(set, output, &data);
    scratch_free(&data.scratch);
    return owner;
}
