#include "import/readers/aseprite_series.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"

#include <stdlib.h>

enum { MOST_DIGITS = 6 };

bool has_word(const char *text, const char *word) {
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
    return parsing_got(sheet->parsing,
                       arena_substring(&sheet->parsing->scratch, name, (size_t)(digits - name)));
}

static void group_frames(Sheet *sheet, const Json *frames) {
    Parsing *parsing = sheet->parsing;
    TextMap keys = {0};
    parsing_check_memory(parsing, text_map_reserve(&keys, sheet->count));
    size_t at = 0;
    PARSING_EACH (parsing, entry, frames) {
        SheetFrame *frame = &sheet->frames[at];
        frame->index = sheet->atlas->frame_count - sheet->count + at++;
        frame->duration = as_number(parsing, field(entry, "duration"));
        const char *key = split_name(sheet, sheet->atlas->frames[frame->index].frame.name, &frame->number);
        if (key) {
            frame->series = text_map_add(&keys, key, sheet->series_count);
            sheet->series_count += frame->series == sheet->series_count;
            sheet->series[frame->series].key = key;
            sheet->series[frame->series].count++;
        }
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

typedef struct PlacedFrame {
    int x, y;
    SheetFrame frame;
} PlacedFrame;

static int compare_places(const void *first, const void *second) {
    const PlacedFrame *a = first;
    const PlacedFrame *b = second;
    return a->y != b->y ? a->y - b->y : a->x != b->x ? a->x - b->x : a->frame.index < b->frame.index ? -1 : 1;
}

// A sheet in rows has the old order on its page. One that was packed by size fails this test.
static bool restore_order(Sheet *sheet) {
    PlacedFrame *placed = SCRATCH_ARRAY(sheet->parsing, PlacedFrame, sheet->count);
    if (!placed) {
        return false;
    }
    for (size_t i = 0; i < sheet->count; i++) {
        const inlay_frame *frame = &sheet->atlas->frames[sheet->frames[i].index].frame;
        placed[i] = (PlacedFrame){frame->x, frame->y, sheet->frames[i]};
    }
    qsort(placed, sheet->count, sizeof *placed, compare_places);
    size_t runs = 1;
    for (size_t i = 1; i < sheet->count; i++) {
        runs += placed[i].frame.series != placed[i - 1].frame.series ||
                placed[i].frame.number <= placed[i - 1].frame.number;
    }
    bool is_sure = runs == sheet->series_count && runs < sheet->count;
    for (size_t i = 0; is_sure && i < sheet->count; i++) {
        sheet->frames[i] = placed[i].frame;
    }
    return is_sure;
}

// The longest name counts, so that "walk left" is not taken for "walk". "#" marks a tag for certain, and
// its empty frames may then be missing.
static const Json *find_tag(const Sheet *sheet, const Series *series, const Json *tags) {
    Parsing *parsing = sheet->parsing;
    const char *mark = strstr(series->key, " #");
    const Json *best = NULL;
    PARSING_EACH (parsing, tag, tags) {
        const char *name = field(tag, "name")->text;
        int length = as_int(parsing, field(tag, "to")) - as_int(parsing, field(tag, "from")) + 1;
        bool is_marked = mark && text_equal(mark + 2, name);
        bool fits = length == (int)series->count || (is_marked && length > (int)series->count);
        if (fits && has_word(series->key, name) &&
            (!best || strlen(name) > strlen(field(best, "name")->text))) {
            best = tag;
        }
    }
    return best;
}

static void name_series(const Sheet *sheet, Series *series) {
    Parsing *parsing = sheet->parsing;
    const char *key = series->key;
    const char *end = strstr(key, " #") ? strstr(key, " #") : key + strlen(key);
    const char *layer = strstr(key, " (");
    layer = layer && layer < end && end[-1] == ')' ? layer : end;
    series->title = parsing_got(parsing, arena_substring(&parsing->scratch, key, (size_t)(layer - key)));
    series->layer = parsing_got(parsing, arena_substring(&parsing->scratch, layer, (size_t)(end - layer)));
}

static int compare_numbers(const void *first, const void *second) {
    const SheetFrame *a = first;
    const SheetFrame *b = second;
    return a->number != b->number ? a->number - b->number : a->index < b->index ? -1 : 1;
}

static void fill_series(Sheet *sheet, const Json *tags) {
    Parsing *parsing = sheet->parsing;
    SheetFrame *room = SCRATCH_ARRAY(parsing, SheetFrame, sheet->count);
    TextMap titles = {0};
    parsing_check_memory(parsing, text_map_reserve(&titles, sheet->series_count));
    for (size_t i = 0; i < sheet->count && room && parsing->status == INLAY_OK; i++) {
        Series *series = &sheet->series[sheet->frames[i].series];
        if (!series->frames) {
            series->tag = find_tag(sheet, series, tags);
            series->frames = room;
            room += series->count;
            series->count = 0;
            name_series(sheet, series);
            series->file = series->title ? text_map_add(&titles, series->title, sheet->file_count) : 0;
            sheet->file_count += series->file == sheet->file_count;
        }
        series->frames[series->count++] = sheet->frames[i];
    }
    text_map_free(&titles);
}

// Names count from 0 unless told otherwise, but empty frames may have been left out, the first among them.
static int first_number(const Sheet *sheet, const Json *tags) {
    int least = INT32_MAX;
    int most = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        least = sheet->frames[i].number < 0 ? least : min_int(least, sheet->frames[i].number);
        most = max_int(most, sheet->frames[i].number);
    }
    PARSING_EACH (sheet->parsing, tag, tags) {
        if (as_int(sheet->parsing, field(tag, "to")) > most - least) {
            return as_int(sheet->parsing, field(tag, "to")) > most && least == 1 ? 1 : 0;
        }
    }
    return least;
}

static void set_times(Sheet *sheet, Series *series, int first) {
    qsort(series->frames, series->count, sizeof(SheetFrame), compare_numbers);
    int start =
        series->tag && strstr(series->key, " #") ? as_int(sheet->parsing, field(series->tag, "from")) : 0;
    for (size_t i = 0; i < series->count; i++) {
        SheetFrame *frame = &series->frames[i];
        frame->time = start + max_int(frame->number - first, 0);
    }
}

bool sheet_read(Sheet *sheet, const Json *frames, const Json *tags) {
    Parsing *parsing = sheet->parsing;
    sheet->count = frames->count;
    sheet->frames = SCRATCH_ARRAY(parsing, SheetFrame, sheet->count);
    sheet->series = SCRATCH_ARRAY(parsing, Series, sheet->count);
    sheet->has_own_names = true;
    group_frames(sheet, frames);
    PARSING_EACH (parsing, tag, tags) {
        as_text(parsing, need(parsing, tag, "name"));
        need(parsing, tag, "from");
        need(parsing, tag, "to");
    }
    if (child_count(tags) * sheet->count > 16 * (size_t)LIMIT_ATLAS_STEPS) {
        parsing_fail(parsing, tags, "tags times frames pass the limit of %d; export fewer",
                     16 * LIMIT_ATLAS_STEPS);
    }
    if (parsing->status != INLAY_OK || sheet->count == 0) {
        return false;
    }
    sheet->is_in_order = !has_sorted_keys(sheet, frames) || restore_order(sheet);
    fill_series(sheet, tags);
    int first = first_number(sheet, tags);
    for (size_t i = 0; i < sheet->series_count && parsing->status == INLAY_OK; i++) {
        set_times(sheet, &sheet->series[i], first);
    }
    return parsing->status == INLAY_OK;
}
