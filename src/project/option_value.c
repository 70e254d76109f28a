#include "project/option_value.h"

#include "base/limits.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "export/script/script_format.h"
#include "project/naming.h"

#include <math.h>

enum { FARTHEST_FRACTION = 1000 };

// Other ways to say a preset: "bottom", "left top", "middleRight", "centre", "ML".
static bool parse_words(const char *text, Pivot *pivot) {
    static const struct {
        const char *word;
        int column, row;
    } words[] = {{"left", -1, 0},  {"right", 1, 0},  {"top", 0, -1}, {"bottom", 0, 1}, {"center", 0, 0},
                 {"centre", 0, 0}, {"middle", 0, 0}, {"l", -1, 0},   {"r", 1, 0},      {"t", 0, -1},
                 {"b", 0, 1},      {"c", 0, 0},      {"m", 0, 0}};
    int column = 0;
    int row = 0;
    int word_count = 0;
    for (; *(text += strspn(text, " -_")); word_count++) {
        size_t i = 0;
        while (i < COUNT_OF(words) && !text_starts_with_any_case(text, words[i].word)) {
            i++;
        }
        if (i == COUNT_OF(words) || (column && words[i].column) || (row && words[i].row)) {
            return false;
        }
        column += words[i].column;
        row += words[i].row;
        text += strlen(words[i].word);
    }
    *pivot = (Pivot){PIVOT_FRACTIONS, {(column + 1) * 0.5, (row + 1) * 0.5}};
    return word_count == 1 || word_count == 2;
}

static bool read_coordinate(const char **cursor, double *value, bool *in_pixels) {
    if (!text_read_number(cursor, value)) {
        return false;
    }
    if (text_starts_with_any_case(*cursor, "px")) {
        *in_pixels = true;
        *cursor += 2;
    } else if (**cursor == '%') {
        *value /= 100;
        ++*cursor;
    }
    *cursor += strspn(*cursor, " ");
    return fabs(*value) <= (*in_pixels ? LIMIT_COORDINATE : FARTHEST_FRACTION);
}

static bool parse_numbers(const char *text, Pivot *pivot) {
    bool x_in_pixels = false;
    bool y_in_pixels = false;
    if (!read_coordinate(&text, &pivot->at.x, &x_in_pixels) || *text++ != ',' ||
        !read_coordinate(&text, &pivot->at.y, &y_in_pixels) || *text) {
        return false;
    }
    pivot->kind = x_in_pixels ? PIVOT_PIXELS : PIVOT_FRACTIONS;
    return x_in_pixels == y_in_pixels;
}

bool pivot_parse(const char *text, Pivot *pivot) {
    if (parse_numbers(text, pivot) || parse_words(text, pivot)) {
        return true;
    }
    *pivot = (Pivot){text_same_words(text, "feet")       ? PIVOT_FEET
                     : text_same_words(text, "centroid") ? PIVOT_CENTROID
                                                         : PIVOT_UNSET};
    return pivot->kind != PIVOT_UNSET || text_same_words(text, "none");
}

typedef struct Word {
    const char *text;
    uint64_t value;
} Word;

static const Word kinds[] = {{"pages", BUDGET_PAGES}, {"gpu", BUDGET_GPU}, {"bytes", BUDGET_BYTES}, {NULL}};

// Each comes before any that it starts with.
static const Word units[] = {
    {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30},  {"kB", 1000}, {"MB", 1000000}, {"GB", 1000000000},
    {"k", 1000},      {"M", 1000000},   {"G", 1000000000}, {"B", 1},     {NULL}};

static const double LARGEST_LIMIT = 1e15;

static bool read_word(const char **cursor, const Word *words, uint64_t *value) {
    *cursor += strspn(*cursor, " ");
    while (words->text && !text_starts_with_any_case(*cursor, words->text)) {
        words++;
    }
    if (words->text) {
        *cursor += strlen(words->text);
        *cursor += strspn(*cursor, " ");
        *value = words->value;
    }
    return words->text != NULL;
}

static bool read_limit(const char **cursor, Budget *budget) {
    uint64_t kind = 0;
    uint64_t unit = 1;
    double number = 0;
    if (!read_word(cursor, kinds, &kind) || *(*cursor)++ != '=' || !text_read_number(cursor, &number)) {
        return false;
    }
    if (kind != BUDGET_PAGES) {
        read_word(cursor, units, &unit);
    }
    double limit = round(number * (double)unit);
    bool is_valid = limit >= 1 && limit <= LARGEST_LIMIT && (unit > 1 || limit == number);
    budget->limits[kind] = is_valid ? (uint64_t)limit : 0;
    return is_valid;
}

bool budget_parse(const char *text, Budget *budget) {
    while (read_limit(&text, budget)) {
        if (*text != ',') {
            return *text == '\0';
        }
        text++;
    }
    return false;
}

bool color_key_parse(const char *text, Pixel *color) {
    *color = 0;
    return text_equal_any_case(text, "corner") || color_parse(text, color);
}

enum { LONGEST_FORMAT_NAME = 32, LONGEST_PATH = 1024 };

const char *option_choice(const inlay_option_info *option, size_t index) {
    if (option->type == INLAY_OPTION_FORMAT) {
        return format_at(index) ? format_at(index)->info.name : NULL;
    }
    return option->choices ? option->choices[index] : NULL;
}

static void suggest(const inlay_option_info *option, const char *text, Buffer *fault) {
    Suggestion suggestion = {.typed = text};
    for (size_t i = 0; option_choice(option, i); i++) {
        suggestion_offer(&suggestion, option_choice(option, i));
    }
    if (suggestion_is_close(&suggestion)) {
        buffer_printf(fault, ". Did you mean \"%s\"?", suggestion.best);
    }
}

static bool parse_switch(const inlay_option_info *option, const char *text, bool *value, Buffer *fault) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (text_equal_any_case(text, words[i])) {
            *value = i % 2;
            return true;
        }
    }
    buffer_printf(fault, "%s must be true or false, not \"%s\"", option->name, text);
    return false;
}

static bool read_integer(const inlay_option_info *option, const char **cursor, int *value) {
    double number = 0;
    if (!text_read_number(cursor, &number) || number != floor(number) || number < option->minimum ||
        number > option->maximum) {
        return false;
    }
    *value = (int)number;
    return true;
}

static bool parse_integer(const inlay_option_info *option, const char *text, int *value, Buffer *fault) {
    const char *rest = text;
    int number = 0;
    if (!read_integer(option, &rest, &number) || (*rest && !text_equal_any_case(rest, "px"))) {
        buffer_printf(fault, "%s must be a whole number from %d to %d, not \"%s\"", option->name,
                      option->minimum, option->maximum, text);
        return false;
    }
    *value = number;
    return true;
}

// Data files hold few decimals, so a number must be clearly above its minimum.
static bool parse_number(const inlay_option_info *option, const char *text, double *value, Buffer *fault) {
    double number = 0;
    if (!text_to_number(text, &number) || number < option->minimum + 0.001 || number > option->maximum) {
        buffer_printf(fault, "%s must be a number above %d and up to %d, such as 12 or 12.5, not \"%s\"",
                      option->name, option->minimum, option->maximum, text);
        return false;
    }
    *value = number;
    return true;
}

static bool parse_size(const inlay_option_info *option, const char *text, inlay_size *value, Buffer *fault) {
    static const char *const separators[] = {"x", "X", "\xC3\x97", ","};
    const char *rest = text;
    inlay_size size = {0};
    bool valid = read_integer(option, &rest, &size.w);
    size.h = size.w;
    for (size_t i = 0; valid && i < COUNT_OF(separators); i++) {
        if (text_starts_with(rest, separators[i])) {
            rest += strlen(separators[i]);
            valid = read_integer(option, &rest, &size.h);
            break;
        }
    }
    if (!valid || *rest) {
        buffer_printf(fault, "%s must be N or WxH, with sides from %d to the limit of %d, not \"%s\"",
                      option->name, option->minimum, option->maximum, text);
        return false;
    }
    *value = size;
    return true;
}

static bool parse_choice(const inlay_option_info *option, const char *text, int *value, Buffer *fault) {
    for (int i = 0; option->choices[i]; i++) {
        if (text_same_words(text, option->choices[i])) {
            *value = i;
            return true;
        }
    }
    buffer_printf(fault, "%s must be", option->name);
    for (int i = 0; option->choices[i]; i++) {
        buffer_printf(fault, "%s %s", i == 0 ? "" : option->choices[i + 1] ? "," : " or", option->choices[i]);
    }
    buffer_printf(fault, ", not \"%s\"", text);
    suggest(option, text, fault);
    return false;
}

static bool parse_pivot(const inlay_option_info *option, const char *text, Pivot *value, Buffer *fault) {
    Pivot pivot = {0};
    if (pivot_parse(text, &pivot)) {
        *value = pivot;
        return true;
    }
    buffer_printf(fault,
                  "%s must be two fractions (0.5,1), two pixel counts (12px,30px), a preset (top-left or TL, "
                  "center or C, bottom-center or BC, and so on), feet or centroid, not \"%s\"",
                  option->name, text);
    suggest(option, text, fault);
    return false;
}

static bool check_format(const inlay_option_info *option, const char *text, Buffer *fault) {
    if (format_find(text) || format_is_script(text, strlen(text))) {
        return true;
    }
    buffer_printf(fault, "there is no format \"%s\"; `inlay formats` lists them", text);
    suggest(option, text, fault);
    return false;
}

// For an option whose text has a form of its own, and lacks it: words to follow "must". Otherwise NULL.
static const char *unmet_form(const char *name, const char *text) {
    if (text_equal(name, "color-key") && !color_key_parse(text, &(Pixel){0})) {
        return "be as #ff00ff, or magenta, cyan, black, white or corner";
    }
    if (text_equal(name, "scale") && !scale_parse(text)) {
        return "be numbers from 0.01 to 16, as 1,0.5";
    }
    if (text_equal(name, "budget") && !budget_parse(text, &(Budget){0})) {
        return "be as pages=2, gpu=32MB or bytes=500kB";
    }
    if (text_equal(name, "output") && !output_path_is_valid(text)) {
        return "have at most one {n} or {n1}, in the files' name and not in a folder's";
    }
    if (text_equal(name, "report") && !text_starts_with_any_case(path_extension(text), ".htm")) {
        return "name a web page, such as report.html";
    }
    return NULL;
}

static bool parse_text(const inlay_option_info *option, const char *text, const char **value, Buffer *fault) {
    if (option->type != INLAY_OPTION_TEXT && !*text) {
        buffer_printf(fault, "%s cannot be empty", option->name);
        return false;
    }
    if (option->type == INLAY_OPTION_TEXT && !utf8_is_valid(text)) {
        buffer_printf(fault, "%s must be UTF-8 text", option->name);
        return false;
    }
    const char *form = unmet_form(option->name, text);
    if (form) {
        buffer_printf(fault, "%s must %s, not \"%s\"", option->name, form, text);
        return false;
    }
    if (!option->is_list) {
        *value = text;
    }
    return !text_equal(option->name, "replace") || replacement_check(text, fault);
}

size_t option_first_format(const char *text) {
    size_t length = strcspn(text, ",");
    char name[LONGEST_FORMAT_NAME + 1] = "";
    memcpy(name, text, min_size(length, LONGEST_FORMAT_NAME));
    size_t end = length;
    while (!format_find(name) && !format_is_script(text, end) && text[end] && end < LONGEST_PATH) {
        end += 1 + strcspn(text + end + 1, ",");
    }
    return format_is_script(text, end) && memchr(text + length, '/', end - length) ? end : length;
}

bool option_parse(const inlay_option_info *option, const char *text, void *field, Buffer *fault) {
    switch (option->type) {
    case INLAY_OPTION_SWITCH:
        return parse_switch(option, text, field, fault);
    case INLAY_OPTION_INTEGER:
        return parse_integer(option, text, field, fault);
    case INLAY_OPTION_NUMBER:
        return parse_number(option, text, field, fault);
    case INLAY_OPTION_CHOICE:
        return parse_choice(option, text, field, fault);
    case INLAY_OPTION_SIZE:
        return parse_size(option, text, field, fault);
    case INLAY_OPTION_PIVOT:
        return parse_pivot(option, text, field, fault);
    case INLAY_OPTION_FORMAT:
        return check_format(option, text, fault);
    default:
        return parse_text(option, text, field, fault);
    }
}
