#include "base/text.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { LONGEST_COMPARED = 127, MOST_EXPONENT = 300 };

bool text_starts_with_any_case(const char *text, const char *start) {
    for (; *start && char_lower(*text) == char_lower(*start); text++, start++) {
    }
    return !*start;
}

bool text_equal_any_case(const char *a, const char *b) {
    return text_starts_with_any_case(a, b) && !a[strlen(b)];
}

bool text_is_among_any_case(const char *text, const char *const *list) {
    while (*list && !text_equal_any_case(text, *list)) {
        list++;
    }
    return *list != NULL;
}

static const char *skip_joiners(const char *text) {
    while (*text == '-' || *text == '_' || *text == ' ') {
        text++;
    }
    return text;
}

bool text_same_words(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_joiners(a);
        b = skip_joiners(b);
        if (!*a || char_lower(*a) != char_lower(*b)) {
            return *a == *b;
        }
    }
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

size_t texts_sort_unique(const char **texts, size_t count) {
    if (count == 0) {
        return 0;
    }
    qsort(texts, count, sizeof *texts, compare_texts);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        texts[kept] = texts[i];
        kept += !text_equal(texts[kept - 1], texts[kept]);
    }
    return kept;
}

bool bytes_contain(Bytes bytes, const char *text) {
    size_t length = strlen(text);
    for (size_t at = 0; at + length <= bytes.size; at++) {
        if (bytes.data[at] == (uint8_t)text[0] && memcmp(bytes.data + at, text, length) == 0) {
            return true;
        }
    }
    return false;
}

char *text_natural_key(Arena *arena, const char *name, size_t length) {
    // A number becomes a marker, its count of digits and the digits; there is one for every other byte at
    // most.
    char *key = arena_alloc(arena, 2 * length + 2);
    if (!key) {
        return NULL;
    }
    char *out = key;
    for (const char *end = name + length; name < end;) {
        if (!char_is_digit(*name)) {
            *out++ = char_lower(*name++);
            continue;
        }
        while (name < end && *name == '0') {
            name++;
        }
        *out++ = '\1';
        char *count = out++;
        while (name < end && char_is_digit(*name)) {
            *out++ = *name++;
        }
        *count = (char)min_size((size_t)(out - count), 255);
    }
    *out = '\0';
    return key;
}

static int read_sign(const char **cursor) {
    char sign = **cursor;
    *cursor += sign == '-' || sign == '+';
    return sign == '-' ? -1 : 1;
}

static int read_exponent(const char **cursor) {
    const char *at = *cursor;
    if (char_lower(*at++) != 'e') {
        return 0;
    }
    int sign = read_sign(&at);
    int exponent = 0;
    for (; char_is_digit(*at); *cursor = ++at) {
        exponent = min_int(exponent * 10 + (*at - '0'), MOST_EXPONENT);
    }
    return sign * exponent;
}

// By hand, because strtod follows the locale. Exact for up to 15 digits.
bool text_read_number(const char **cursor, double *value) {
    const char *at = text_skip_blanks(*cursor);
    int sign = read_sign(&at);
    double digits = 0;
    int exponent = 0;
    bool has_digit = false;
    for (bool in_fraction = false; char_is_digit(*at) || (*at == '.' && !in_fraction); at++) {
        if (*at == '.') {
            in_fraction = true;
            continue;
        }
        has_digit = true;
        bool has_room = digits < 1e18;
        digits = has_room ? digits * 10 + (*at - '0') : digits;
        exponent += (int)!has_room - (int)in_fraction;
    }
    if (!has_digit) {
        return false;
    }
    exponent += read_exponent(&at);
    double scale = 1;
    for (int i = min_int(abs(exponent), MOST_EXPONENT); i > 0; i--) {
        scale *= 10;
    }
    *value = sign * (exponent < 0 ? digits / scale : digits * scale);
    *cursor = text_skip_blanks(at);
    return true;
}

bool text_to_number(const char *text, double *value) {
    return text_read_number(&text, value) && !*text;
}

bool text_read_hex(const char *text, int count, uint32_t *value) {
    *value = 0;
    for (int i = 0; i < count; i++) {
        int digit = char_hex_value(text[i]);
        if (digit < 0) {
            return false;
        }
        *value = *value << 4 | (uint32_t)digit;
    }
    return true;
}

// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = min_size(strlen(a), LONGEST_COMPARED);
    size_t b_length = min_size(strlen(b), LONGEST_COMPARED);
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            size_t replaced = above[j - 1] + (char_lower(a[i - 1]) != char_lower(b[j - 1]));
            row[j] = min_size(replaced, min_size(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = min_size(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    size_t distance = edit_distance(suggestion->typed, candidate);
    if (strlen(suggestion->typed) >= 3 && strstr(candidate, suggestion->typed)) {
        distance = min_size(distance, 2); // a part of a long name
    } else if (strlen(candidate) >= 5 && strstr(suggestion->typed, candidate)) {
        distance = min_size(distance, 3); // "nine-slice" for "slice"
    }
    if (!suggestion->best || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

bool suggestion_is_close(const Suggestion *suggestion) {
    return suggestion->best && suggestion->distance <= 1 + strlen(suggestion->typed) / 3;
}

// Colours

static const char *const named_colors[][2] = {
    {"black", "000"}, {"white", "fff"}, {"grey", "808080"}, {"gray", "808080"}, {"red", "f00"},
    {"green", "0f0"}, {"blue", "00f"},  {"cyan", "0ff"},    {"magenta", "f0f"}, {"yellow", "ff0"}};

static bool parse_hex(const char *text, uint32_t *color) {
    size_t length = strlen(text);
    for (size_t i = 0; i < 6; i++) {
        int digit = length == 3 || length == 6 ? char_hex_value(text[i * length / 6]) : -1;
        if (digit < 0) {
            return false;
        }
        *color |= (uint32_t)digit << 4 * (i ^ 1);
    }
    return true;
}

static bool parse_decimal(const char *text, uint32_t *color) {
    for (int i = 0; i < 3; i++) {
        double value = 0;
        if (!text_read_number(&text, &value) || !(value >= 0 && value <= 255) || value != (int)value ||
            *text++ != (i < 2 ? ',' : '\0')) {
            return false;
        }
        *color |= (uint32_t)value << 8 * i;
    }
    return true;
}

bool color_parse(const char *text, uint32_t *color) {
    for (size_t i = 0; i < COUNT_OF(named_colors); i++) {
        text = text_equal_any_case(text, named_colors[i][0]) ? named_colors[i][1] : text;
    }
    *color = 0xFF000000;
    return strchr(text, ',') ? parse_decimal(text, color) : parse_hex(text + (*text == '#'), color);
}

// Encodings and case

enum { REPLACEMENT = 0xFFFD };
enum { CAPITAL_DOTTED_I = 0x130, DOT_ABOVE = 0x307, CAPITAL_SIGMA = 0x3A3, FINAL_SIGMA = 0x3C2 };

size_t utf8_read(const char *text, int32_t *code_point) {
    if ((uint8_t)*text < 0x80) {
        *code_point = (uint8_t)*text;
        return 1;
    }
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), code_point);
    return length > 0 ? (size_t)length : 0;
}

void utf8_write(Buffer *buffer, int32_t code_point) {
    uint8_t bytes[4];
    int32_t valid = utf8proc_codepoint_valid(code_point) ? code_point : REPLACEMENT;
    buffer_append(buffer, bytes, (size_t)utf8proc_encode_char(valid, bytes));
}

static size_t valid_length(const char *text) {
    int32_t code_point = 0;
    size_t at = 0;
    for (size_t length = 0; text[at] && (length = utf8_read(text + at, &code_point)); at += length) {
    }
    return at;
}

static bool is_ascii(const char *text) {
    uint8_t bits = 0;
    for (size_t i = 0, length = strlen(text); i < length; i++) {
        bits |= (uint8_t)text[i];
    }
    return bits < 0x80;
}

bool utf8_is_valid(const char *text) {
    return is_ascii(text) || !text[valid_length(text)];
}

bool has_accents(const char *text) {
    return !is_ascii(text) && !text[valid_length(text)];
}

char *utf8_repair(Arena *arena, const char *text) {
    Buffer buffer = {arena->allocator};
    while (*text) {
        int32_t character = 0;
        size_t length = utf8_read(text, &character);
        utf8_write(&buffer, length ? character : REPLACEMENT);
        text += max_size(length, 1);
    }
    return buffer_move_text(&buffer, arena);
}

static const char *const MARKS[] = {"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"};

Encoding encoding_of(Bytes file) {
    for (Encoding encoding = ENCODING_UTF8_MARKED; encoding <= ENCODING_UTF16_BE; encoding++) {
        size_t size = strlen(MARKS[encoding]);
        if (file.size >= size && memcmp(file.data, MARKS[encoding], size) == 0) {
            return encoding;
        }
    }
    return ENCODING_UTF8;
}

static void write_unit(Buffer *buffer, Encoding encoding, int32_t unit) {
    int first_shift = encoding == ENCODING_UTF16_BE ? 8 : 0;
    buffer_char(buffer, (char)(unit >> first_shift));
    buffer_char(buffer, (char)(unit >> (8 - first_shift)));
}

void encoding_write(Buffer *buffer, Encoding encoding, const char *text) {
    buffer_text(buffer, MARKS[encoding]);
    if (encoding < ENCODING_UTF16_LE) {
        buffer_text(buffer, text);
        return;
    }
    for (int32_t character = 0; *text;) {
        text += max_size(utf8_read(text, &character), 1);
        if (character > 0xFFFF) {
            write_unit(buffer, encoding, 0xD7C0 + (character >> 10));
        }
        write_unit(buffer, encoding, character > 0xFFFF ? 0xDC00 + (character & 0x3FF) : character);
    }
}

static int32_t read_unit(const uint8_t *bytes, Encoding encoding) {
    return encoding == ENCODING_UTF16_BE ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

// Half a unit or half a surrogate pair becomes a byte that UTF-8 never has.
static void append_utf16(Buffer *buffer, Bytes file, Encoding encoding) {
    for (size_t at = 0; at < file.size; at += 2) {
        int32_t unit = at + 2 <= file.size ? read_unit(file.data + at, encoding) : -1;
        int32_t next = at + 4 <= file.size ? read_unit(file.data + at + 2, encoding) : 0;
        if (unit >= 0xD800 && unit < 0xDC00 && next >= 0xDC00 && next < 0xE000) {
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        if (utf8proc_codepoint_valid(unit)) {
            utf8_write(buffer, unit);
        } else {
            buffer_text(buffer, "\xFF");
        }
    }
}

char *utf8_from_file(Arena *arena, Bytes file, size_t *length) {
    Encoding encoding = encoding_of(file);
    char *text = NULL;
    if (encoding < ENCODING_UTF16_LE) {
        text = arena_substring(arena, file.size ? (const char *)file.data : "", file.size);
        *length = file.size;
    } else {
        Buffer buffer = {arena->allocator};
        append_utf16(&buffer, file, encoding);
        *length = buffer.size;
        text = buffer_move_text(&buffer, arena);
    }
    for (; text && text_starts_with(text, MARKS[ENCODING_UTF8_MARKED]); text += 3) {
        *length -= 3;
    }
    return text;
}

inlay_status utf8_read_file(Bytes file, const char *path, Arena *arena, char **text, size_t *length,
                            inlay_log *log) {
    char *read = utf8_from_file(arena, file, length);
    *text = NULL;
    if (!read) {
        return log_no_memory(log);
    }
    size_t valid = is_ascii(read) ? strlen(read) : valid_length(read);
    if (valid < *length) {
        return log_error(log, INLAY_BAD_INPUT, utf8_place(path, read, read + valid),
                         "the text here is not UTF-8%s. Open the file in a text editor, and save as UTF-8",
                         read[valid] ? "" : ", or is damaged: it has a zero byte");
    }
    *text = read;
    return INLAY_OK;
}

Place utf8_place(const char *path, const char *text, const char *at) {
    Place place = {.file = path, .line = 1, .column = 1};
    for (const char *byte = text; byte < at; byte++) {
        if (*byte == '\n' || (*byte == '\r' && byte[1] != '\n')) {
            place.line++;
            place.column = 1;
        } else {
            place.column += ((uint8_t)*byte & 0xC0) != 0x80;
        }
    }
    return place;
}

static char *map_text(Arena *arena, const char *text, utf8proc_option_t how) {
    uint8_t *mapped = NULL;
    utf8proc_map((const uint8_t *)text, 0, &mapped, UTF8PROC_NULLTERM | how);
    char *kept = mapped ? arena_text(arena, (const char *)mapped) : NULL;
    free(mapped);
    return kept;
}

char *unicode_fold(Arena *arena, const char *text) {
    if (!is_ascii(text)) {
        return map_text(arena, text, UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    }
    size_t size = strlen(text) + 1;
    char *lower = arena_alloc(arena, size);
    for (size_t i = 0; lower && i < size; i++) {
        lower[i] = char_lower(text[i]);
    }
    return lower;
}

char *unicode_normalise(Arena *arena, const char *text, bool composes) {
    return map_text(arena, text, composes ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE);
}

// This and is_cased are the properties of those names in section 3.13 of the Unicode Standard.
static bool is_case_ignorable(int32_t character) {
    static const int32_t within_words[] = {'\'',   '.',    ':',    0xB7,   0x387,  0x55F,
                                           0x5F4,  0x2018, 0x2019, 0x2024, 0x2027, 0xFE13,
                                           0xFE52, 0xFE55, 0xFF07, 0xFF0E, 0xFF1A};
    for (size_t i = 0; i < COUNT_OF(within_words); i++) {
        if (character == within_words[i]) {
            return true;
        }
    }
    utf8proc_category_t category = utf8proc_category(character);
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
           category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_LM ||
           category == UTF8PROC_CATEGORY_SK;
}

static bool is_cased(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    bool is_ordinal = character == 0xAA || character == 0xBA;
    bool is_enclosed = character >= 0x1F130 && character <= 0x1F189 && (character - 0x1F130) % 32 < 26;
    return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL ||
           category == UTF8PROC_CATEGORY_LT || is_ordinal || is_enclosed ||
           utf8proc_tolower(character) != utf8proc_toupper(character);
}

static bool starts_with_cased(const char *text) {
    int32_t character = 0;
    do {
        text += max_size(utf8_read(text, &character), 1);
    } while (is_case_ignorable(character));
    return is_cased(character);
}

char *unicode_lower(Arena *arena, const char *text) {
    Buffer lower = {arena->allocator};
    bool follows_cased = false;
    while (*text) {
        int32_t character = 0;
        text += max_size(utf8_read(text, &character), 1);
        bool ends_word = character == CAPITAL_SIGMA && follows_cased && !starts_with_cased(text);
        utf8_write(&lower, ends_word ? FINAL_SIGMA : utf8proc_tolower(character));
        if (character == CAPITAL_DOTTED_I) {
            utf8_write(&lower, DOT_ABOVE);
        }
        follows_cased = is_case_ignorable(character) ? follows_cased : is_cased(character);
    }
    return buffer_move_text(&lower, arena);
}

// Unicode promises that digits come in unbroken runs from 0 to 9.
int unicode_digit_value(int32_t code_point) {
    int count = 0;
    while (utf8proc_category(code_point - count) == UTF8PROC_CATEGORY_ND) {
        count++;
    }
    return count ? (count - 1) % 10 : -1;
}

bool unicode_is_space(int32_t code_point) {
    utf8proc_category_t category = utf8proc_category(code_point);
    return (code_point >= '\t' && code_point <= '\r') || code_point == 0x85 ||
           (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}
