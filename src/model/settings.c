#include "model/settings.h"

#include "base/text.h"

static int read_scale(const char **cursor) {
    double factor = 0;
    bool is_valid = text_read_number(cursor, &factor) && factor >= scale_factor(LEAST_SCALE) &&
                    factor <= scale_factor(MOST_SCALE);
    return is_valid ? (int)(factor * SCALE_ONE + 0.5) : 0;
}

int scale_parse(const char *text) {
    int scale = read_scale(&text);
    return !*text || text_equal_any_case(text, "x") ? scale : 0;
}

int scale_find_suffix(const char *name, const char **start, const char **end) {
    for (*start = strchr(name, '@'); *start; *start = strchr(*start + 1, '@')) {
        *end = *start + 1;
        int scale = char_is_digit(**end) ? read_scale(end) : 0;
        if (scale && char_lower(**end) == 'x' && !char_is_letter_or_digit(*++*end)) {
            return scale;
        }
    }
    return 0;
}
