#include "export/script/pattern_cost.h"

#include <ctype.h>
#include <string.h>

// Lua gives up at 32 captures and 200 levels.
enum { MOST_CAPTURES = 32, DEEPEST = 220, STILL_OPEN = -1, POSITION_ONLY = -2 };

typedef const uint8_t *Cursor;

typedef struct Matcher {
    Cursor subject, subject_end, pattern_end;
    int64_t steps_left;
    bool is_malformed;
    int depth, capture_count;
    struct {
        Cursor start;
        ptrdiff_t length;
    } captures[MOST_CAPTURES];
} Matcher;

/** Where a match has got to. `at` is NULL once it has failed. */
typedef struct Progress {
    Cursor at, pattern;
} Progress;

static Cursor match(Matcher *matcher, Cursor at, Cursor pattern);

static bool is_over(const Matcher *matcher) {
    return matcher->steps_left < 0 || matcher->is_malformed;
}

static Progress finished(const Matcher *matcher, Cursor at) {
    return (Progress){at, matcher->pattern_end};
}

static Progress malformed(Matcher *matcher) {
    matcher->is_malformed = true;
    return finished(matcher, NULL);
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
static Cursor item_end(Matcher *matcher, Cursor item) {
    Cursor end = matcher->pattern_end;
    Cursor at = item + 1 + (*item == '%');
    if (*item == '[') {
        at += at < end && *at == '^';
        for (bool is_first = true; at < end && (is_first || *at != ']'); is_first = false) {
            at += *at == '%' && at + 1 < end ? 2 : 1;
        }
        at++;
    }
    matcher->steps_left -= at - item;
    return at <= end ? at : NULL;
}

static bool item_fits(Matcher *matcher, Cursor at, Cursor item, Cursor end) {
    matcher->steps_left -= end - item;
    if (at >= matcher->subject_end || is_over(matcher)) {
        return false;
    }
    return *item == '%'   ? is_in_class(*at, item[1])
           : *item == '[' ? is_in_set(*at, item, end)
                          : *item == '.' || *item == *at;
}

static Cursor repeat_most(Matcher *matcher, Cursor least, Cursor item, Cursor end) {
    Cursor at = least;
    while (item_fits(matcher, at, item, end)) {
        at++;
    }
    Cursor rest = match(matcher, at, end + 1);
    while (!rest && at > least && !is_over(matcher)) {
        rest = match(matcher, --at, end + 1);
    }
    return rest;
}

static Cursor repeat_least(Matcher *matcher, Cursor at, Cursor item, Cursor end) {
    Cursor rest = match(matcher, at, end + 1);
    while (!rest && item_fits(matcher, at, item, end)) {
        rest = match(matcher, ++at, end + 1);
    }
    return rest;
}

static Progress pass_item(Matcher *matcher, Cursor at, Cursor item) {
    Cursor end = item_end(matcher, item);
    if (!end) {
        return malformed(matcher);
    }
    uint8_t suffix = end < matcher->pattern_end ? *end : 0;
    bool is_optional = suffix == '*' || suffix == '?' || suffix == '-';
    if (!item_fits(matcher, at, item, end)) {
        return is_optional ? (Progress){at, end + 1} : finished(matcher, NULL);
    }
    if (suffix == '?') {
        Cursor rest = match(matcher, at + 1, end + 1);
        return rest ? finished(matcher, rest) : (Progress){at, end + 1};
    }
    if (suffix == '*' || suffix == '+') {
        return finished(matcher, repeat_most(matcher, at + (suffix == '+'), item, end));
    }
    return suffix == '-' ? finished(matcher, repeat_least(matcher, at, item, end)) : (Progress){at + 1, end};
}

static Progress open_capture(Matcher *matcher, Cursor at, Cursor inside) {
    if (matcher->capture_count == MOST_CAPTURES) {
        return malformed(matcher);
    }
    bool is_empty = inside < matcher->pattern_end && *inside == ')';
    matcher->captures[matcher->capture_count].start = at;
    matcher->captures[matcher->capture_count++].length = is_empty ? POSITION_ONLY : STILL_OPEN;
    Cursor rest = match(matcher, at, inside + is_empty);
    matcher->capture_count -= !rest;
    return finished(matcher, rest);
}

static Progress close_capture(Matcher *matcher, Cursor at, Cursor after) {
    for (int i = matcher->capture_count - 1; i >= 0; i--) {
        if (matcher->captures[i].length == STILL_OPEN) {
            matcher->captures[i].length = at - matcher->captures[i].start;
            Cursor rest = match(matcher, at, after);
            matcher->captures[i].length = rest ? matcher->captures[i].length : STILL_OPEN;
            return finished(matcher, rest);
        }
    }
    return malformed(matcher);
}

static Progress pass_capture_again(Matcher *matcher, Cursor at, Cursor digit) {
    int index = *digit - '1';
    if (index < 0 || index >= matcher->capture_count || matcher->captures[index].length == STILL_OPEN) {
        return malformed(matcher);
    }
    ptrdiff_t length = matcher->captures[index].length;
    if (length == POSITION_ONLY || length > matcher->subject_end - at) {
        return finished(matcher, NULL);
    }
    matcher->steps_left -= length;
    return (Progress){memcmp(at, matcher->captures[index].start, (size_t)length) ? NULL : at + length,
                      digit + 1};
}

static Progress pass_balanced(Matcher *matcher, Cursor at, Cursor pair) {
    if (matcher->pattern_end - pair < 2) {
        return malformed(matcher);
    }
    ptrdiff_t unclosed = at < matcher->subject_end && *at == pair[0];
    while (unclosed > 0 && ++at < matcher->subject_end) {
        matcher->steps_left--;
        unclosed += *at == pair[1] ? -1 : *at == pair[0];
        if (unclosed == 0) {
            return (Progress){at + 1, pair + 2};
        }
    }
    return finished(matcher, NULL);
}

static Progress pass_frontier(Matcher *matcher, Cursor at, Cursor set) {
    Cursor end = set < matcher->pattern_end && *set == '[' ? item_end(matcher, set) : NULL;
    if (!end) {
        return malformed(matcher);
    }
    bool is_frontier = !is_in_set(at > matcher->subject ? at[-1] : 0, set, end) &&
                       is_in_set(at < matcher->subject_end ? *at : 0, set, end);
    return (Progress){is_frontier ? at : NULL, end};
}

static Progress advance(Matcher *matcher, Cursor at, Cursor pattern) {
    bool is_last = pattern + 1 == matcher->pattern_end;
    uint8_t escaped = *pattern == '%' && !is_last ? pattern[1] : 0;
    if (*pattern == '(' || *pattern == ')') {
        return (*pattern == '(' ? open_capture : close_capture)(matcher, at, pattern + 1);
    }
    if (*pattern == '$' && is_last) {
        return finished(matcher, at == matcher->subject_end ? at : NULL);
    }
    if (escaped == 'b' || escaped == 'f') {
        return (escaped == 'b' ? pass_balanced : pass_frontier)(matcher, at, pattern + 2);
    }
    return isdigit(escaped) ? pass_capture_again(matcher, at, pattern + 1) : pass_item(matcher, at, pattern);
}

static Cursor match(Matcher *matcher, Cursor at, Cursor pattern) {
    Progress progress = {at, pattern};
    matcher->is_malformed |= ++matcher->depth > DEEPEST;
    while (progress.at && progress.pattern < matcher->pattern_end && !is_over(matcher)) {
        matcher->steps_left--;
        progress = advance(matcher, progress.at, progress.pattern);
    }
    matcher->depth--;
    return is_over(matcher) ? NULL : progress.at;
}

static Cursor match_plainly(Matcher *matcher, Cursor at, Cursor pattern) {
    for (; pattern < matcher->pattern_end; pattern++, at++, matcher->steps_left--) {
        if (at == matcher->subject_end || *at != *pattern) {
            return NULL;
        }
    }
    return at;
}

PatternCost pattern_cost(const PatternSearch *search) {
    Bytes subject = search->subject;
    Matcher matcher = {subject.data, subject.data + subject.size, search->pattern.data + search->pattern.size,
                       search->most_steps};
    int64_t matches = 0;
    Cursor last_end = NULL;
    for (size_t at = search->start;
         at <= subject.size && matches < search->most_matches && !is_over(&matcher);) {
        matcher.steps_left--;
        matcher.capture_count = 0;
        Cursor end =
            (search->is_plain ? match_plainly : match)(&matcher, subject.data + at, search->pattern.data);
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
    return (PatternCost){search->most_steps - matcher.steps_left, matches};
}
