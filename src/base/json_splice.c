#include "base/json_splice.h"

#include "base/json_write.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/unicode.h"

#include <stdlib.h>

typedef struct Splice {
    JsonSpan old;
    const char *text;
    size_t order;
} Splice;

typedef struct Plan {
    JsonEdit *edit;
    const char *line_end;
    Splice *splices;
    size_t count, capacity;
} Plan;

static void splice(Plan *plan, const char *start, const char *end, const char *text) {
    if (text && array_make_room(&plan->splices, &plan->capacity, plan->count, sizeof(Splice))) {
        plan->splices[plan->count] = (Splice){{start, end}, text, plan->count};
        plan->count++;
    } else {
        plan->edit->failed = true;
    }
}

static bool is_line_end(char character) {
    return character == '\n' || character == '\r';
}

static const char *before_blanks(const char *at, const char *limit) {
    while (at > limit && (at[-1] == ' ' || at[-1] == '\t')) {
        at--;
    }
    return at;
}

static const char *start_of(const Json *child) {
    return child->key ? child->key_span.start : child->span.start;
}

// Only space and comments lie between a child and its comma. NULL if it has none.
static const char *comma_after(const Json *child) {
    const char *at = child->span.end;
    while (*at != ',' && *at != '}' && *at != ']') {
        if (at[0] == '/' && at[1] == '*') {
            at = strstr(at + 2, "*/") + 2;
        } else {
            at += *at == '/' || *at == '#' ? strcspn(at, "\r\n") : 1;
        }
    }
    return *at == ',' ? at : NULL;
}

// The blanks that start the line on which `at` lies.
static const char *indent_at(JsonEdit *edit, const char *at) {
    while (at > edit->document.text && !is_line_end(at[-1])) {
        at--;
    }
    const char *indent = edit_checked(edit, arena_substring(&edit->arena, at, strspn(at, " \t")));
    return indent ? indent : "";
}

static bool starts_line(const char *at, const Json *parent) {
    return is_line_end(before_blanks(at, parent->span.start)[-1]);
}

static void plan_removal(Plan *plan, const Json *parent, const Json *child, bool follows_kept) {
    const char *start = start_of(child);
    const char *end = child->span.end;
    const char *comma = comma_after(child);
    if (comma == text_skip_blanks(end)) {
        end = comma + 1;
    } else if (comma) {
        splice(plan, comma, comma + 1, "");
    }
    if (starts_line(start, parent) && is_line_end(*text_skip_blanks(end))) {
        start = before_blanks(start, parent->span.start) - 1;
        start -= start[0] == '\n' && start[-1] == '\r';
        end = text_skip_blanks(end);
    } else if (follows_kept && !starts_line(start, parent)) {
        start = before_blanks(start, parent->span.start);
    } else {
        end = text_skip_blanks(end);
    }
    splice(plan, start, end, "");
}

/** What goes before each added child, and what takes the place of the space before the closing bracket. */
typedef struct Spacing {
    const char *before_first, *before_others;
    const char *closing; /**< NULL to leave it. */
} Spacing;

// An empty list or object opens into lines if it is given objects, or is the whole file.
static Spacing choose_spacing(Plan *plan, const Json *parent, const Json *last, const char *added) {
    JsonEdit *edit = plan->edit;
    const Json *root = edit->document.root;
    bool closes_on_own_line = starts_line(parent->span.end - 1, parent);
    bool has_line_ends = root->first && starts_line(start_of(root->first), root);
    bool opens = !last && (parent == root || (has_line_ends && added[strlen(added) - 1] == '}'));
    bool has_own_lines = last && starts_line(start_of(last), parent);
    if (!has_own_lines && !closes_on_own_line && !opens) {
        const char *inside = parent->type == JSON_OBJECT ? " " : "";
        return (Spacing){last ? " " : inside, " ", last ? NULL : inside};
    }
    const char *outer = indent_at(edit, last ? start_of(last) : parent->span.start);
    const char *step = has_line_ends ? indent_at(edit, start_of(root->first)) : "  ";
    bool is_on_opening_line =
        !last || strcspn(parent->span.start, "\r\n") > (size_t)(start_of(last) - parent->span.start);
    const char *line =
        arena_printf(&edit->arena, "%s%s%s", plan->line_end, outer, is_on_opening_line ? step : "");
    const char *closing = edit_checked(edit, arena_printf(&edit->arena, "%s%s", plan->line_end, outer));
    return (Spacing){line, line, last || closes_on_own_line ? NULL : closing};
}

static void plan_additions(Plan *plan, const Json *parent, const Json *last, const JsonChange *added,
                           size_t count) {
    const char *close = parent->span.end - 1;
    const char *at = close;
    while (at[-1] == ' ' || at[-1] == '\t' || is_line_end(at[-1])) {
        at--;
    }
    at = starts_line(close, parent) ? text_skip_blanks(at) : at; // blanks that end a comment are part of it
    Spacing spacing = choose_spacing(plan, parent, last, added->text);
    for (size_t i = 0; i < count; i++) {
        splice(plan, at, at, i ? spacing.before_others : spacing.before_first);
        splice(plan, at, at, added[i].text);
        splice(plan, at, at, i + 1 < count || (last && comma_after(last)) ? "," : "");
    }
    if (spacing.closing) {
        splice(plan, at, close, spacing.closing);
    }
}

// `changes` holds the parent's removals in the order of the text, then its additions.
static void plan_parent(Plan *plan, const Json *parent, const JsonChange *changes, size_t count) {
    size_t removed = 0;
    if (count == parent->count && changes[count - 1].child && !json_edit_has_comment(plan->edit, parent)) {
        splice(plan, parent->span.start + 1, parent->span.end - 1, "");
        return;
    }
    const Json *last = NULL;
    const Json *last_kept = NULL;
    JSON_EACH (child, parent) {
        last = child;
        if (removed < count && changes[removed].child == child) {
            plan_removal(plan, parent, changes[removed++].child, last_kept != NULL);
        } else {
            last_kept = child;
        }
    }
    const char *comma = last_kept ? comma_after(last_kept) : NULL;
    if (last_kept && !comma && removed < count) {
        splice(plan, last_kept->span.end, last_kept->span.end, ",");
    } else if (comma && removed == count && !comma_after(last)) {
        splice(plan, comma, comma + 1, "");
    }
    if (removed < count) {
        plan_additions(plan, parent, last, changes + removed, count - removed);
    }
}

static int compare_places(const char *a, size_t a_order, const char *b, size_t b_order) {
    if (a != b) {
        return a < b ? -1 : 1;
    }
    return (a_order > b_order) - (a_order < b_order);
}

static int compare_changes(const void *first, const void *second) {
    const JsonChange *a = first;
    const JsonChange *b = second;
    int order = compare_places(a->owner_start, 0, b->owner_start, 0);
    return order ? order : compare_places(a->at, a->order, b->at, b->order);
}

static int compare_splices(const void *first, const void *second) {
    const Splice *a = first;
    const Splice *b = second;
    return compare_places(a->old.start, a->order, b->old.start, b->order);
}

static void plan_changes(Plan *plan) {
    JsonEdit *edit = plan->edit;
    const char *first_end = edit->document.text + strcspn(edit->document.text, "\r\n");
    plan->line_end = *first_end != '\r' ? "\n" : first_end[1] == '\n' ? "\r\n" : "\r";
    qsort(edit->changes, edit->change_count, sizeof(JsonChange), compare_changes);
    for (size_t i = 0, count = 1; i < edit->change_count; i += count) {
        const JsonChange *change = &edit->changes[i];
        for (count = 1;
             change->parent && i + count < edit->change_count && change[count].parent == change->parent;) {
            count++;
        }
        if (change->parent) {
            plan_parent(plan, change->parent, change, count);
        } else if (change->child) {
            splice(plan, change->child->span.start, change->child->span.end, change->text);
        }
    }
}

static void write_spliced(const Plan *plan, Buffer *out) {
    Buffer text = {0};
    const char *at = plan->edit->document.text;
    for (size_t i = 0; i < plan->count; i++) {
        JsonSpan old = plan->splices[i].old;
        if (old.start > at) { // neighbours may both take the space between them
            buffer_append(&text, at, (size_t)(old.start - at));
        }
        at = old.end > at ? old.end : at;
        buffer_text(&text, plan->splices[i].text);
    }
    buffer_text(&text, at);
    encoding_write(out, encoding_of(buffer_bytes(&plan->edit->file)), buffer_string(&text));
    out->failed |= text.failed;
    buffer_free(&text);
}

void json_splice(JsonEdit *edit, Buffer *out) {
    Plan plan = {edit};
    plan_changes(&plan);
    if (!edit->failed && plan.splices) {
        qsort(plan.splices, plan.count, sizeof(Splice), compare_splices);
        write_spliced(&plan, out);
    }
    free(plan.splices);
}
