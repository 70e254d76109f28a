#include "export/script/pattern_cost.h"

#include <ctype.h>
#include <string.h>

// Lua gives up at 32 captures and 200 levels.
enum { MOST_CAPTURES = 32, DEEPEST = 220, STILL_OPEN = -1, POSITION_ONLY = -2 };

typedef const uint8_t *Cursor;

typedef struct Trial {
    Cursor subject, subject_end, pattern_end;
    int64_t steps_left;
    bool is_malformed;
    int depth, capture_count;
    struct {
        Cursor start;
        ptrdiff_t length;
    } captures[MOST_CAPTURES];
} Trial;

/** Where a match has got to. `at` is NULL once it has failed. */
typedef struct Progress {
    Cursor at, pattern;
} Progress;

static Cursor match(Trial *trial, Cursor at, Cursor pattern);

static bool is_over(const Trial *trial) {
    return trial->steps_left < 0 || trial->is_malformed;
}

static Progress finished(const Trial *trial, Cursor at) {
    return (Progress){at, trial->pattern_end};
}

static Progress malformed(Trial *trial) {
    trial->is_malformed = true;
    return finished(trial, NULL);
}

// By the C library, as in Lua itself.
static bool is_in_class(uint8_t character, uint8_t letter) {
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *found = letter ? strchr(letters, tolower(letter)) : NULL;
    if (!found && tolower(letter) != 'z') {
        return character == letter;
    }
    bool is_in = found ? tests[found - letters](character) != 0 : character == 0;
    return is_in == (islower(letter) != 0);
}

// `set` is at the opening bracket and `end` after the closing one.
static bool is_in_set(uint8_t character, Cursor set, Cursor end) {
    bool is_negated = set[1] == '^';
    bool is_in = false;
    for (Cursor item = set + 1 + is_negated; item < end - 1 && !is_in; item++) {
        if (*item == '%') {
            is_in = is_in_class(character, *++item);
        } else if (item[1] == '-' && item + 2 < end - 1) {
            is_in = character >= item[0] && character <= item[2];
            item += 2;
        } else {
            is_in = character == *item;
        }
    }
    return is_in != is_negated;
}

// The end of a character, class or set; NULL if it has none.
static Cursor item_end(Trial *trial, Cursor item) {
    Cursor end = trial->pattern_end;
    Cursor at = item + 1 + (*item == '%');
    if (*item == '[') {
        at += at < end && *at == '^';
        for (bool is_first = true; at < end && (is_first || *at != ']'); is_first = false) {
            at += *at == '%' && at + 1 < end ? 2 : 1;
        }
        at++;
    }
    trial->steps_left -= at - item;
    return at <= end ? at : NULL;
}

static bool item_fits(Trial *trial, Cursor at, Cursor item, Cursor end) {
    trial->steps_left -= end - item;
    if (at >= trial->subject_end || is_over(trial)) {
        return false;
    }
    return *item == '%'   ? is_in_class(*at, item[1])
           : *item == '[' ? is_in_set(*at, item, end)
                          : *item == '.' || *item == *at;
}

static Cursor repeat_most(Trial *trial, Cursor least, Cursor item, Cursor end) {
    Cursor at = least;
    while (item_fits(trial, at, item, end)) {
        at++;
    }
    Cursor rest = match(trial, at, end + 1);
    while (!rest && at > least && !is_over(trial)) {
        rest = match(trial, --at, end + 1);
    }
    return rest;
}

static Cursor repeat_least(Trial *trial, Cursor at, Cursor item, Cursor end) {
    Cursor rest = match(trial, at, end + 1);
    while (!rest && item_fits(trial, at, item, end)) {
        rest = match(trial, ++at, end + 1);
    }
    return rest;
}

static Progress pass_item(Trial *trial, Cursor at, Cursor item) {
    Cursor end = item_end(trial, item);
    if (!end) {
        return malformed(trial);
    }
    uint8_t suffix = end < trial->pattern_end ? *end : 0;
    bool is_optional = suffix == '*' || suffix == '?' || suffix == '-';
    if (!item_fits(trial, at, item, end)) {
        return is_optional ? (Progress){at, end + 1} : finished(trial, NULL);
    }
    if (suffix == '?') {
        Cursor rest = match(trial, at + 1, end + 1);
        return rest ? finished(trial, rest) : (Progress){at, end + 1};
    }
    if (suffix == '*' || suffix == '+') {
        return finished(trial, repeat_most(trial, at + (suffix == '+'), item, end));
    }
    return suffix == '-' ? finished(trial, repeat_least(trial, at, item, end)) : (Progress){at + 1, end};
}

static Progress open_capture(Trial *trial, Cursor at, Cursor inside) {
    if (trial->capture_count == MOST_CAPTURES) {
        return malformed(trial);
    }
    bool is_empty = inside < trial->pattern_end && *inside == ')';
    trial->captures[trial->capture_count].start = at;
    trial->captures[trial->capture_count++].length = is_empty ? POSITION_ONLY : STILL_OPEN;
    Cursor rest = match(trial, at, inside + is_empty);
    trial->capture_count -= !rest;
    return finished(trial, rest);
}

static Progress close_capture(Trial *trial, Cursor at, Cursor after) {
    for (int i = trial->capture_count - 1; i >= 0; i--) {
        if (trial->captures[i].length == STILL_OPEN) {
            trial->captures[i].length = at - trial->captures[i].start;
            Cursor rest = match(trial, at, after);
            trial->captures[i].length = rest ? trial->captures[i].length : STILL_OPEN;
            return finished(trial, rest);
        }
    }
    return malformed(trial);
}

static Progress pass_capture_again(Trial *trial, Cursor at, Cursor digit) {
    int index = *digit - '1';
    if (index < 0 || index >= trial->capture_count || trial->captures[index].length == STILL_OPEN) {
        return malformed(trial);
    }
    ptrdiff_t length = trial->captures[index].length;
    if (length == POSITION_ONLY || length > trial->subject_end - at) {
        return finished(trial, NULL);
    }
    trial->steps_left -= length;
    return (Progress){memcmp(at, trial->captures[index].start, (size_t)length) ? NULL : at + length,
                      digit + 1};
}

static Progress pass_balanced(Trial *trial, Cursor at, Cursor pair) {
    if (trial->pattern_end - pair < 2) {
        return malformed(trial);
    }
    ptrdiff_t unclosed = at < trial->subject_end && *at == pair[0];
    while (unclosed > 0 && ++at < trial->subject_end) {
        trial->steps_left--;
        unclosed += *at == pair[1] ? -1 : *at == pair[0];
        if (unclosed == 0) {
            return (Progress){at + 1, pair + 2};
        }
    }
    return finished(trial, NULL);
}

static Progress pass_frontier(Trial *trial, Cursor at, Cursor set) {
    Cursor end = set < trial->pattern_end && *set == '[' ? item_end(trial, set) : NULL;
    if (!end) {
        return malformed(trial);
    }
    bool is_frontier = !is_in_set(at > trial->subject ? at[-1] : 0, set, end) &&
                       is_in_set(at < trial->subject_end ? *at : 0, set, end);
    return (Progress){is_frontier ? at : NULL, end};
}

static Progress advance(Trial *trial, Cursor at, Cursor pattern) {
    bool is_last = pattern + 1 == trial->pattern_end;
    uint8_t escaped = *pattern == '%' && !is_last ? pattern[1] : 0;
    if (*pattern == '(' || *pattern == ')') {
        return (*pattern == '(' ? open_capture : close_capture)(trial, at, pattern + 1);
    }
    if (*pattern == '$' && is_last) {
        return finished(trial, at == trial->subject_end ? at : NULL);
    }
    if (escaped == 'b' || escaped == 'f') {
        return (escaped == 'b' ? pass_balanced : pass_frontier)(trial, at, pattern + 2);
    }
    return isdigit(escaped) ? pass_capture_again(trial, at, pattern + 1) : pass_item(trial, at, pattern);
}

static Cursor match(Trial *trial, Cursor at, Cursor pattern) {
    Progress progress = {at, pattern};
    trial->is_malformed |= ++trial->depth > DEEPEST;
    while (progress.at && progress.pattern < trial->pattern_end && !is_over(trial)) {
        trial->steps_left--;
        progress = advance(trial, progress.at, progress.pattern);
    }
    trial->depth--;
    return is_over(trial) ? NULL : progress.at;
}

static Cursor match_plainly(Trial *trial, Cursor at, Cursor pattern) {
    for (; pattern < trial->pattern_end; pattern++, at++, trial->steps_left--) {
        if (at == trial->subject_end || *at != *pattern) {
            return NULL;
        }
    }
    return at;
}

PatternCost pattern_trial(const PatternSearch *search) {
    Bytes subject = search->subject;
    Trial trial = {subject.data, subject.data + subject.size, search->pattern.data + search->pattern.size,
                   search->most_steps};
    int64_t matches = 0;
    Cursor last_end = NULL;
    for (size_t at = search->start;
         at <= subject.size && matches < search->most_matches && !is_over(&trial);) {
        trial.steps_left--;
        trial.capture_count = 0;
        Cursor end =
            (search->is_plain ? match_plainly : match)(&trial, subject.data + at, search->pattern.data);
        if (end && end != last_end) {
            matches++;
            last_end = end;
            at = (size_t)(end - subject.data);
        } else {
            at++;
        }
        if (search->is_anchored) {
            break;
        }
    }
    return (PatternCost){search->most_steps - trial.steps_left, matches};
}
