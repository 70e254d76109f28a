// What Aseprite adds to TexturePacker's JSON: durations, tags and slices.
//
// Aseprite counts the frames of a tag or a slice within their own file, while a sheet may hold several
// files, layers or tags in any order. Only the frames' names tell them apart.
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "export/identifiers.h"
#include "import/readers/readers.h"

#include <stdlib.h>

typedef struct SheetFrame {
    size_t index; /**< Among the frames of the atlas. */
    double duration;
    size_t series;
    int x, y;   /**< On the page. */
    int number; /**< In its name, or -1. */
    int time;   /**< Its frame in its file, from 0. */
} SheetFrame;

#define NO_FILE SIZE_MAX

typedef struct Tag {
    const Json *json;
    const char *name;
    int from, to;
    size_t first_file, last_file; /**< Those that it could belong to, going by the tags around it. */
} Tag;

/** Frames whose names differ only in their number, as in "cat (body) #walk 3.aseprite". */
typedef struct Series {
    const char *key;    /**< The name less its number and extension. */
    const char *title;  /**< The start of that, before any layer or tag. */
    const char *layer;  /**< With its space and brackets, or "". */
    const Tag *tag;     /**< The tag that it is named after and holds whole, or NULL. */
    SheetFrame *frames; /**< By time. */
    size_t count;
    size_t file; /**< Shared by those of one title. */
} Series;

typedef struct Sheet {
    Parsing *parsing;
    inlay_atlas *atlas;
    SheetFrame *frames; /**< In the order of exporting, if that is known. */
    size_t count;
    Series *series;
    Tag *tags;
    size_t series_count, file_count, tag_count;
    bool *candidates;   /**< By file: it could hold the tag at hand. */
    bool is_in_order;   /**< False if its keys were sorted, and the page does not tell the old order. */
    bool has_own_names; /**< They are those that Aseprite gives unasked. */
} Sheet;

enum { MOST_DIGITS = 6 };

// Whether `word` stands in `text`, with no letter or digit next to it.
static bool has_word(const char *text, const char *word) {
    size_t length = strlen(word);
    for (const char *at = text; length && (at = strstr(at, word)); at++) {
        if ((at == text || !char_is_letter_or_digit(at[-1])) && !char_is_letter_or_digit(at[length])) {
            return true;
        }
    }
    return false;
}

// Gives the key, which lacks the space or dash before the number too.
static const char *split_name(Sheet *sheet, const char *name, int *number) {
    const char *end = path_extension(name);
    sheet->has_own_names &= text_starts_with(end, ".ase");
    end += codec_reads_extension(end) ? 0 : strlen(end);
    const char *digits = end;
    while (digits > name && char_is_digit(digits[-1]) && end - digits < MOST_DIGITS) {
        digits--;
    }
    *number = digits < end ? (int)strtol(digits, NULL, 10) : -1;
    digits -= digits < end && digits > name && strchr(" _-", digits[-1]);
    return scratch_text(sheet->parsing, name, digits);
}

static void group_frames(Sheet *sheet, const Json *frames) {
    Parsing *parsing = sheet->parsing;
    TextMap keys = {parsing->arena->allocator};
    parsing_check_memory(parsing, text_map_reserve(&keys, sheet->count));
    size_t at = 0;
    PARSING_EACH (parsing, entry, frames) {
        SheetFrame *frame = &sheet->frames[at];
        frame->index = sheet->atlas->frame_count - sheet->count + at++;
        frame->duration = as_number(parsing, field(entry, "duration"));
        const inlay_frame *read = &sheet->atlas->frames[frame->index].frame;
        frame->x = read->x;
        frame->y = read->y;
        const char *key = split_name(sheet, read->name, &frame->number);
        frame->series = text_map_add(&keys, key, sheet->series_count);
        sheet->series_count += frame->series == sheet->series_count;
        sheet->series[frame->series].key = key;
        sheet->series[frame->series].count++;
    }
    text_map_free(&keys);
}

// A formatter that sorts keys puts "10" before "2", and "duration" before "frame".
static bool has_sorted_keys(const Sheet *sheet, const Json *frames) {
    if (frames->type != JSON_OBJECT) {
        return false;
    }
    const Json *member = first_child(frames->first);
    bool shows_it = member && member->key && text_equal(member->key, "duration");
    const SheetFrame *frame = sheet->frames;
    for (const Json *entry = frames->first; entry->next; entry = entry->next, frame++) {
        if (strcmp(entry->key, entry->next->key) > 0) {
            return false;
        }
        shows_it |= frame[0].series == frame[1].series && frame[0].number > frame[1].number;
    }
    return shows_it;
}

static int compare_places(const void *first, const void *second) {
    const SheetFrame *a = first;
    const SheetFrame *b = second;
    return a->y != b->y ? a->y - b->y : a->x != b->x ? a->x - b->x : a->index < b->index ? -1 : 1;
}

// A sheet in rows has the old order on its page. One that was packed by size fails this test.
static bool restore_order(Sheet *sheet) {
    SheetFrame *placed = SCRATCH_ARRAY(sheet->parsing, SheetFrame, sheet->count);
    if (!placed) {
        return false;
    }
    memcpy(placed, sheet->frames, sheet->count * sizeof *placed);
    qsort(placed, sheet->count, sizeof *placed, compare_places);
    size_t runs = 1;
    for (size_t i = 1; i < sheet->count; i++) {
        runs += placed[i].series != placed[i - 1].series || placed[i].number <= placed[i - 1].number;
    }
    bool is_sure = runs == sheet->series_count && runs < sheet->count;
    sheet->frames = is_sure ? placed : sheet->frames;
    return is_sure;
}

// The longest name counts, so that "walk left" is not taken for "walk". "#" marks a tag for certain, and
// its empty frames may then be missing.
static const Tag *find_tag(const Sheet *sheet, const Series *series) {
    const char *mark = strstr(series->key, " #");
    const Tag *best = NULL;
    for (const Tag *tag = sheet->tags; tag < sheet->tags + sheet->tag_count; tag++) {
        int length = tag->to - tag->from + 1;
        bool is_marked = mark && text_equal(mark + 2, tag->name);
        bool fits = length == (int)series->count || (is_marked && length > (int)series->count);
        if (fits && has_word(series->key, tag->name) && (!best || strlen(tag->name) > strlen(best->name))) {
            best = tag;
        }
    }
    return best;
}

static void name_series(Parsing *parsing, Series *series) {
    const char *key = series->key;
    const char *end = strstr(key, " #") ? strstr(key, " #") : key + strlen(key);
    const char *layer = strstr(key, " (");
    layer = layer && layer < end && end[-1] == ')' ? layer : end;
    series->title = scratch_text(parsing, key, layer);
    series->layer = scratch_text(parsing, layer, end);
}

static int compare_numbers(const void *first, const void *second) {
    const SheetFrame *a = first;
    const SheetFrame *b = second;
    return a->number != b->number ? a->number - b->number : a->index < b->index ? -1 : 1;
}

static void fill_series(Sheet *sheet) {
    Parsing *parsing = sheet->parsing;
    SheetFrame *room = SCRATCH_ARRAY(parsing, SheetFrame, sheet->count);
    TextMap titles = {parsing->arena->allocator};
    parsing_check_memory(parsing, text_map_reserve(&titles, sheet->series_count));
    for (size_t i = 0; i < sheet->count && room && parsing->status == INLAY_OK; i++) {
        Series *series = &sheet->series[sheet->frames[i].series];
        if (!series->frames) {
            series->tag = find_tag(sheet, series);
            series->frames = room;
            room += series->count;
            series->count = 0;
            name_series(parsing, series);
            series->file = text_map_add(&titles, series->title, sheet->file_count);
            sheet->file_count += series->file == sheet->file_count;
        }
        series->frames[series->count++] = sheet->frames[i];
    }
    text_map_free(&titles);
}

// Names count from 0 unless told otherwise, but empty frames may have been left out, the first among them.
static int first_number(const Sheet *sheet) {
    int least = INT32_MAX;
    int most = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        least = sheet->frames[i].number < 0 ? least : min_int(least, sheet->frames[i].number);
        most = max_int(most, sheet->frames[i].number);
    }
    for (size_t i = 0; i < sheet->tag_count; i++) {
        if (sheet->tags[i].to > most - least) {
            return sheet->tags[i].to > most && least == 1 ? 1 : 0;
        }
    }
    return least;
}

static void set_times(Series *series, int first) {
    qsort(series->frames, series->count, sizeof(SheetFrame), compare_numbers);
    int start = series->tag && strstr(series->key, " #") ? series->tag->from : 0;
    for (size_t i = 0; i < series->count; i++) {
        SheetFrame *frame = &series->frames[i];
        frame->time = start + max_int(frame->number - first, 0);
    }
}

// For the frames that were just added. False after a failure.
static bool read_sheet(Sheet *sheet, const Json *frames, const Json *tags) {
    Parsing *parsing = sheet->parsing;
    sheet->count = frames->count;
    sheet->frames = SCRATCH_ARRAY(parsing, SheetFrame, sheet->count);
    sheet->series = SCRATCH_ARRAY(parsing, Series, sheet->count);
    sheet->tags = SCRATCH_ARRAY(parsing, Tag, child_count(tags));
    sheet->candidates = SCRATCH_ARRAY(parsing, bool, sheet->count);
    sheet->has_own_names = true;
    group_frames(sheet, frames);
    PARSING_EACH (parsing, tag, tags) {
        as_text(parsing, need(parsing, tag, "name"));
        need(parsing, tag, "from");
        need(parsing, tag, "to");
    }
    if ((uint64_t)child_count(tags) * sheet->count > 16 * (uint64_t)LIMIT_ATLAS_STEPS) {
        parsing_fail(parsing, tags, "tags times frames pass the limit of %d; export fewer",
                     16 * LIMIT_ATLAS_STEPS);
    }
    if (parsing->status != INLAY_OK || sheet->count == 0) {
        return false;
    }
    PARSING_EACH (parsing, json, tags) {
        int to = as_int(parsing, field(json, "to"));
        sheet->tags[sheet->tag_count++] =
            (Tag){json, field(json, "name")->text, as_int(parsing, field(json, "from")), to};
    }
    sheet->is_in_order = !has_sorted_keys(sheet, frames) || restore_order(sheet);
    fill_series(sheet);
    int first = first_number(sheet);
    for (size_t i = 0; i < sheet->series_count && parsing->status == INLAY_OK; i++) {
        set_times(&sheet->series[i], first);
    }
    return parsing->status == INLAY_OK;
}

static inlay_animation *add_animation(const Sheet *sheet, const char *name, const SheetFrame *frames,
                                      size_t count) {
    ImportedAnimation *added = imported_add_animation(sheet->parsing, sheet->atlas, name, count);
    for (size_t i = 0; added && i < count; i++) {
        added->frames[i] = frames[i].index;
        added->durations[i] = frames[i].duration;
    }
    return added ? &added->animation : NULL;
}

// Where layers are split, each has an animation of its own.
static bool add_tag(const Sheet *sheet, const Tag *tag, const Series *series) {
    Parsing *parsing = sheet->parsing;
    const SheetFrame *start = series->frames;
    const SheetFrame *end = start + series->count;
    while (!series->tag && start < end && start->time < tag->from) {
        start++;
    }
    while (!series->tag && start < end && end[-1].time > tag->to) {
        end--;
    }
    const char *name = SCRATCH_PRINTF(parsing, "%s%s", tag->name, series->layer);
    inlay_animation *animation =
        start < end ? add_animation(sheet, name, start, (size_t)(end - start)) : NULL;
    if (animation) {
        animation->direction = as_direction(parsing, field(tag->json, "direction"));
        animation->repeat = min_int(max_int(as_int(parsing, field(tag->json, "repeat")), 0), LIMIT_REPEAT);
        animation->loop = animation->repeat == 0;
    }
    return start < end;
}

static bool is_named_after(const Series *series, const Tag *tag) {
    return series->tag && text_equal(series->tag->name, tag->name);
}

static bool holds(const Series *series, const Tag *tag) {
    if (strstr(series->key, " #")) {
        return is_named_after(series, tag);
    }
    return series->frames[0].time <= tag->from && series->frames[series->count - 1].time >= tag->to;
}

// Marks the files that could hold the tag: those that names point to, or else any that is long enough.
static bool find_candidate_files(const Sheet *sheet, const Tag *tag) {
    bool found = false;
    memset(sheet->candidates, 0, sheet->file_count);
    for (int goes_by_name = 1; goes_by_name >= 0 && !found; goes_by_name--) {
        for (size_t i = 0; i < sheet->series_count; i++) {
            const Series *series = &sheet->series[i];
            if (holds(series, tag) &&
                (!goes_by_name || is_named_after(series, tag) || has_word(tag->name, series->title))) {
                found = sheet->candidates[series->file] = true;
            }
        }
    }
    return found;
}

// Tags are listed file by file, and within a file by their first frames, the longer first.
static bool starts_a_file(const Tag *before, const Tag *tag, bool allows_equal_ranges) {
    return tag->from != before->from ? tag->from < before->from : tag->to > before->to - !allows_equal_ranges;
}

// Gives each tag the earliest file that it can have, or the latest. False if the files run out.
static bool assign_files(const Sheet *sheet, bool allows_equal_ranges, bool goes_back) {
    Tag *tags = sheet->tags;
    size_t step = goes_back ? SIZE_MAX : 1; // and past either end, an index is too large
    size_t file = goes_back ? sheet->file_count - 1 : 0;
    for (size_t i = goes_back ? sheet->tag_count - 1 : 0, done = 0; done < sheet->tag_count;
         i += step, done++) {
        const Tag *pair = done ? &tags[goes_back ? i : i - 1] : NULL;
        file += pair && starts_a_file(pair, pair + 1, allows_equal_ranges) ? step : 0;
        find_candidate_files(sheet, &tags[i]);
        while (file < sheet->file_count && !sheet->candidates[file]) {
            file += step;
        }
        if (file >= sheet->file_count) {
            return false;
        }
        *(goes_back ? &tags[i].last_file : &tags[i].first_file) = file;
    }
    return true;
}

static size_t only_file(const Sheet *sheet) {
    size_t found = NO_FILE;
    for (size_t i = 0; i < sheet->file_count; i++) {
        if (sheet->candidates[i] && found != NO_FILE) {
            return NO_FILE;
        }
        found = sheet->candidates[i] ? i : found;
    }
    return found;
}

static void leave_out(const Sheet *sheet, const char *kind, const char *name, const char *reason) {
    log_warning(sheet->parsing->log, IN_FILE(sheet->parsing->document.path), "the %s \"%s\" is left out: %s",
                kind, name, reason);
}

static const char NO_FRAMES[] = "its frames are not in the sheet. Export all the frames, with the empty ones";
static const char NO_ORDER[] =
    "the sheet's keys were sorted, which lost the order of its frames. Export it again as an array";

static bool add_tag_to_file(const Sheet *sheet, const Tag *tag, size_t file) {
    bool is_added = false;
    for (size_t i = 0; i < sheet->series_count; i++) {
        Series series = sheet->series[i];
        series.tag = is_named_after(&series, tag) ? series.tag : NULL;
        if (series.file == file && (series.tag || !strstr(series.key, " #"))) {
            is_added |= add_tag(sheet, tag, &series);
        }
    }
    return is_added;
}

static void add_tags_by_file(const Sheet *sheet) {
    bool is_assigned = false;
    for (int allows_equal_ranges = 0; sheet->is_in_order && !is_assigned && allows_equal_ranges < 2;
         allows_equal_ranges++) {
        is_assigned =
            assign_files(sheet, allows_equal_ranges, false) && assign_files(sheet, allows_equal_ranges, true);
    }
    for (const Tag *tag = sheet->tags; tag < sheet->tags + sheet->tag_count && !sheet->parsing->status;
         tag++) {
        bool is_held = find_candidate_files(sheet, tag);
        size_t file = sheet->file_count == 1                             ? 0
                      : is_assigned && tag->first_file == tag->last_file ? tag->first_file
                                                                         : only_file(sheet);
        if (!add_tag_to_file(sheet, tag, file)) {
            leave_out(sheet, "tag", tag->name,
                      file != NO_FILE || !is_held ? NO_FRAMES
                      : !sheet->is_in_order       ? NO_ORDER
                                            : "the sheet holds several files, and does not say whose it is. "
                                              "Export with --tagname-format \"{title}_{tag}\"");
        }
    }
}

// The sheet as the frames of one file, in the order of the list.
static Series whole_sheet(const Sheet *sheet) {
    for (size_t i = 0; i < sheet->count; i++) {
        sheet->frames[i].time = (int)i;
    }
    return (Series){"", "", "", NULL, sheet->frames, sheet->count};
}

static void add_tags_by_position(const Sheet *sheet, bool trusts_names) {
    Series whole = whole_sheet(sheet);
    for (const Tag *tag = sheet->tags; tag < sheet->tags + sheet->tag_count && !sheet->parsing->status;
         tag++) {
        const Series *series = &whole;
        for (size_t i = 0; trusts_names && i < sheet->series_count; i++) {
            series = sheet->series[i].tag == tag ? &sheet->series[i] : series;
        }
        if (series == &whole && !sheet->is_in_order) {
            leave_out(sheet, "tag", tag->name, NO_ORDER);
        } else if ((series == &whole && (tag->from < 0 || tag->to >= (int)sheet->count)) ||
                   !add_tag(sheet, tag, series)) {
            leave_out(sheet, "tag", tag->name, NO_FRAMES);
        }
    }
}

static bool has_repeated_numbers(const Sheet *sheet) {
    for (const Series *series = sheet->series; series < sheet->series + sheet->series_count; series++) {
        for (size_t i = 1; i < series->count; i++) {
            if (series->frames[i].time == series->frames[i - 1].time) {
                return true;
            }
        }
    }
    return false;
}

// Names of the user's own format, such as "walk_0" and "run_0", may all be of one file. A tag that no
// series is long enough for shows that they are.
static bool goes_by_names(const Sheet *sheet) {
    bool all_are_held = true;
    for (size_t i = 0; i < sheet->tag_count; i++) {
        all_are_held &= find_candidate_files(sheet, &sheet->tags[i]);
    }
    bool is_numbered = sheet->series_count < sheet->count;
    return !has_repeated_numbers(sheet) &&
           (sheet->has_own_names || (is_numbered && (all_are_held || sheet->series_count == 1)));
}

static void add_untagged(const Sheet *sheet, const Series *all, size_t count) {
    Parsing *parsing = sheet->parsing;
    const char *stem = parsing_got(parsing, path_stem(&parsing->scratch, parsing->document.path));
    for (const Series *series = all; series < all + count; series++) {
        if (series->count > 1) {
            add_animation(sheet, count == 1 ? stem : series->key, series->frames, series->count);
        }
    }
}

// `boxes` has room for one more.
static void apply_key(Parsing *parsing, const char *name, const Json *key, ImportedFrame *frame,
                      inlay_box *boxes) {
    inlay_logic *logic = &frame->logic;
    inlay_rect bounds = as_rect(parsing, need(parsing, key, "bounds"));
    if (bounds.w <= 0 || bounds.h <= 0) { // how a slice is taken off later frames
        return;
    }
    if (field(key, "pivot") && !logic->pivot) {
        inlay_vector pivot = as_vector(parsing, field(key, "pivot"));
        logic->pivot = imported_pivot(parsing, (inlay_vector){bounds.x + pivot.x, bounds.y + pivot.y});
    }
    if (field(key, "center") && !logic->slice) {
        inlay_rect centre = as_rect(parsing, field(key, "center"));
        centre.x += bounds.x;
        centre.y += bounds.y;
        inlay_insets slice = insets_around(centre, frame->frame.source);
        logic->slice = insets_fit(slice, frame->frame.source) ? imported_insets(parsing, slice) : NULL;
    }
    if (!field(key, "pivot") && !field(key, "center")) {
        boxes[logic->box_count++] = (inlay_box){name, bounds.x, bounds.y, bounds.w, bounds.h};
    }
}

// A key holds from its frame until the next key. `boxes` has `room` for each frame of the sheet.
static void read_slice(const Sheet *sheet, const Series *series, const Json *slice, const char *name,
                       inlay_box *boxes, size_t room) {
    Parsing *parsing = sheet->parsing;
    const Json *key = NULL;
    const Json *next = first_child(field(slice, "keys"));
    for (size_t i = 0; i < series->count && parsing->status == INLAY_OK; i++) {
        while (next && as_int(parsing, field(next, "frame")) <= series->frames[i].time) {
            key = next;
            next = next->next;
        }
        size_t index = series->frames[i].index;
        ImportedFrame *frame = &sheet->atlas->frames[index];
        inlay_box *own = boxes + (sheet->atlas->frame_count - 1 - index) * room;
        if (key) {
            frame->logic.box_count = frame->logic.boxes == own ? frame->logic.box_count : 0;
            frame->logic.boxes = own;
            apply_key(parsing, name, key, frame, own);
        }
    }
}

// Slices too are listed file by file. One is known by a title in its name, or by each file having its like.
static size_t file_of_slice(const Sheet *sheet, const char *name, size_t rank, size_t same_name_count) {
    const Series *named = NULL;
    for (const Series *series = sheet->series; series < sheet->series + sheet->series_count; series++) {
        if (has_word(name, series->title) && (!named || strlen(series->title) > strlen(named->title))) {
            named = series;
        }
    }
    return sheet->is_in_order && same_name_count == sheet->file_count ? rank : named ? named->file : NO_FILE;
}

static void assign_slices(const Sheet *sheet, const char **names, size_t count, size_t *files) {
    Parsing *parsing = sheet->parsing;
    TextMap firsts = {parsing->arena->allocator};
    size_t *same_name_counts = SCRATCH_ARRAY(parsing, size_t, count);
    parsing_check_memory(parsing, text_map_reserve(&firsts, count));
    for (size_t i = 0; i < count && same_name_counts && parsing->status == INLAY_OK; i++) {
        files[i] = same_name_counts[text_map_add(&firsts, names[i], i)]++;
    }
    for (size_t i = 0; i < count && same_name_counts && parsing->status == INLAY_OK; i++) {
        files[i] =
            file_of_slice(sheet, names[i], files[i], same_name_counts[text_map_find(&firsts, names[i])]);
        if (files[i] == NO_FILE) {
            leave_out(sheet, "slice", names[i],
                      "the sheet holds several files, and does not say whose it is. Put the file's name in "
                      "the slice's, or export each file alone");
        }
    }
    text_map_free(&firsts);
}

static void read_slices(const Sheet *sheet, const Json *slices, const Series *all, size_t series_count) {
    Parsing *parsing = sheet->parsing;
    size_t count = child_count(slices);
    uint64_t steps = (uint64_t)count * sheet->count;
    PARSING_EACH (parsing, slice, slices) {
        steps += (uint64_t)child_count(field(slice, "keys")) * (series_count - 1);
    }
    if (steps > LIMIT_ATLAS_STEPS) {
        parsing_fail(parsing, slices, "slices times frames pass the limit of %d; export fewer",
                     LIMIT_ATLAS_STEPS);
        return;
    }
    inlay_box *boxes = PARSING_ARRAY(parsing, inlay_box, count * sheet->count);
    const char **names = PARSING_ARRAY(parsing, const char *, count);
    size_t *files = SCRATCH_ARRAY(parsing, size_t, count);
    size_t index = 0;
    PARSING_EACH (parsing, slice, slices) {
        names[index++] = as_text(parsing, need(parsing, slice, "name"));
    }
    if (all != sheet->series && !sheet->is_in_order) {
        for (size_t i = 0; i < count && parsing->status == INLAY_OK; i++) {
            leave_out(sheet, "slice", names[i], NO_ORDER);
        }
        return;
    }
    if (series_count > 1 && sheet->file_count > 1) {
        assign_slices(sheet, names, count, files);
    } else if (parsing->status == INLAY_OK) {
        names = parsing_got(parsing, identifiers_from(parsing->arena, names, count, SPELL_AS_IS));
    }
    index = 0;
    PARSING_EACH (parsing, slice, slices) {
        for (const Series *series = all; series < all + series_count; series++) {
            if (series->file == files[index]) {
                read_slice(sheet, series, slice, names[index], boxes, count);
            }
        }
        index++;
    }
}

void import_aseprite(Parsing *parsing, inlay_atlas *atlas) {
    const Json *meta = field(parsing->document.root, "meta");
    const Json *tags = field(meta, "frameTags");
    bool is_ours = says(field(meta, "app"), "inlay");
    Sheet sheet = {parsing, atlas};
    atlas->format = "aseprite";
    if (!read_sheet(&sheet, field(parsing->document.root, "frames"), tags)) {
        return;
    }
    bool by_names = !is_ours && goes_by_names(&sheet);
    if (by_names) {
        add_tags_by_file(&sheet);
    } else {
        add_tags_by_position(&sheet, !is_ours);
    }
    if (is_ours || parsing->status != INLAY_OK) { // our slices only repeat, rounded, what each frame says
        return;
    }
    Series whole = whole_sheet(&sheet);
    const Series *all = by_names ? sheet.series : &whole;
    size_t count = by_names ? sheet.series_count : 1;
    if (!first_child(tags)) {
        add_untagged(&sheet, all, count);
    }
    read_slices(&sheet, field(meta, "slices"), all, count);
}
