#include "base/json_edit.h"

#include "base/text.h"

#include <stdlib.h>

typedef struct JsonChange {
    const Json *parent;           /**< NULL for a replacement. */
    const Json *child;            /**< NULL for an addition. */
    const char *text;             /**< NULL for a removal. */
    const char *owner_start, *at; /**< Of the parent or the replaced value, and of the change itself. */
    size_t order;
} JsonChange;

/** Gives `text` back, and records the failure if it is NULL. */
static const char *edit_checked(JsonEdit *edit, const char *text) {
    edit->failed |= !text;
    return text;
}

inlay_status json_edit_open(JsonEdit *edit, Bytes file, const char *path, inlay_log *log) {
    *edit = (JsonEdit){.path = path};
    buffer_append(&edit->file, file.data, file.size);
    return edit->file.failed ? log_no_memory(log) : json_read(file, path, &edit->arena, &edit->document, log);
}

void json_edit_free(JsonEdit *edit) {
    buffer_free(&edit->file);
    arena_free(&edit->arena);
    free(edit->changes);
    *edit = (JsonEdit){0};
}

static const char *start_of(const Json *child) {
    return child->key ? child->key_span.start : child->span.start;
}

bool json_edit_has_comment(const JsonEdit *edit, const Json *value) {
    const JsonComment *comment = edit->document.comments;
    while (comment && comment->span.start < start_of(value)) {
        comment = comment->next;
    }
    return comment && comment->span.start < value->span.end;
}

const char *json_edit_keep(JsonEdit *edit, Buffer *text) {
    return edit_checked(edit, buffer_move_text(text, &edit->arena));
}

const char *json_edit_source(JsonEdit *edit, const Json *value) {
    JsonSpan span = value->span;
    return edit_checked(edit, arena_substring(&edit->arena, span.start, (size_t)(span.end - span.start)));
}

const char *json_edit_quote(JsonEdit *edit, const char *text) {
    Buffer out = {0};
    json_string(&out, edit_checked(edit, text));
    return json_edit_keep(edit, &out);
}

const char *json_edit_format(JsonEdit *edit, const Json *value) {
    Buffer out = {0};
    json_write_spaced(&out, value);
    return json_edit_keep(edit, &out);
}

// Noting changes

static void note(JsonEdit *edit, const Json *parent, const Json *child, const char *at, const char *text) {
    JsonChange change = {parent, child, text, (parent ? parent : child)->span.start, at, edit->change_count};
    edit->failed |= !ARRAY_ADD(NULL, edit->changes, edit->change_count, edit->change_capacity, change);
}

void json_edit_replace(JsonEdit *edit, const Json *value, const char *text) {
    note(edit, NULL, value, value->span.start,
         edit_checked(edit, text ? arena_text(&edit->arena, text) : NULL));
}

void json_edit_remove(JsonEdit *edit, const Json *parent, const Json *child) {
    note(edit, parent, child, child->span.start, NULL);
}

void json_edit_append(JsonEdit *edit, const Json *parent, const char *key, const char *text) {
    Buffer out = {0};
    if (key) {
        json_string(&out, key);
        buffer_text(&out, ": ");
    }
    buffer_text(&out, edit_checked(edit, text) ? text : "");
    note(edit, parent, NULL, parent->span.end, json_edit_keep(edit, &out));
}

// Applying them, with commas, spacing and encoding like those around them

typedef struct Splice {
    JsonSpan old;
    const char *text;
    size_t order;
} Splice;

typedef struct Splicer {
    JsonEdit *edit;
    const char *line_end;
    Splice *splices;
    size_t count, capacity;
} Splicer;

static void splice(Splicer *splicer, const char *start, const char *end, const char *text) {
    Splice added = {{start, end}, text, splicer->count};
    splicer->edit->failed |=
        !text || !ARRAY_ADD(NULL, splicer->splices, splicer->count, splicer->capacity, added);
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

static void plan_removal(Splicer *splicer, const Json *parent, const Json *child, bool follows_kept) {
    const char *start = start_of(child);
    const char *end = child->span.end;
    const char *comma = comma_after(child);
    if (comma == text_skip_blanks(end)) {
        end = comma + 1;
    } else if (comma) {
        splice(splicer, comma, comma + 1, "");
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
    splice(splicer, start, end, "");
}

/** What goes before each added child, and what takes the place of the space before the closing bracket. */
typedef struct Spacing {
    const char *before_first, *before_others;
    const char *closing; /**< NULL to leave it. */
} Spacing;

// An empty list or object opens into lines if it is given objects, or is the whole file.
static Spacing choose_spacing(Splicer *splicer, const Json *parent, const Json *last, const char *added) {
    JsonEdit *edit = splicer->edit;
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
        arena_printf(&edit->arena, "%s%s%s", splicer->line_end, outer, is_on_opening_line ? step : "");
    const char *closing = edit_checked(edit, arena_printf(&edit->arena, "%s%s", splicer->line_end, outer));
    return (Spacing){line, line, last || closes_on_own_line ? NULL : closing};
}

static void plan_additions(Splicer *splicer, const Json *parent, const Json *last, const JsonChange *added,
                           size_t count) {
    const char *close = parent->span.end - 1;
    const char *at = close;
    while (at[-1] == ' ' || at[-1] == '\t' || is_line_end(at[-1])) {
        at--;
    }
    at = starts_line(close, parent) ? text_skip_blanks(at) : at; // blanks that end a comment are part of it
    Spacing spacing = choose_spacing(splicer, parent, last, added->text);
    for (size_t i = 0; i < count; i++) {
        splice(splicer, at, at, i ? spacing.before_others : spacing.before_first);
        splice(splicer, at, at, added[i].text);
        splice(splicer, at, at, i + 1 < count || (last && comma_after(last)) ? "," : "");
    }
    if (spacing.closing) {
        splice(splicer, at, close, spacing.closing);
    }
}

// `changes` holds the parent's removals in the order of the text, then its additions.
static void plan_parent(Splicer *splicer, const Json *parent, const JsonChange *changes, size_t count) {
    size_t removed = 0;
    if (count == parent->count && changes[count - 1].child && !json_edit_has_comment(splicer->edit, parent)) {
        splice(splicer, parent->span.start + 1, parent->span.end - 1, "");
        return;
    }
    const Json *last = NULL;
    const Json *last_kept = NULL;
    JSON_EACH (child, parent) {
        last = child;
        if (removed < count && changes[removed].child == child) {
            plan_removal(splicer, parent, changes[removed++].child, last_kept != NULL);
        } else {
            last_kept = child;
        }
    }
    const char *comma = last_kept ? comma_after(last_kept) : NULL;
    if (last_kept && !comma && removed < count) {
        splice(splicer, last_kept->span.end, last_kept->span.end, ",");
    } else if (comma && removed == count && !comma_after(last)) {
        splice(splicer, comma, comma + 1, "");
    }
    if (removed < count) {
        plan_additions(splicer, parent, last, changes + removed, count - removed);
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

static void plan_changes(Splicer *splicer) {
    JsonEdit *edit = splicer->edit;
    const char *first_end = edit->document.text + strcspn(edit->document.text, "\r\n");
    splicer->line_end = *first_end != '\r' ? "\n" : first_end[1] == '\n' ? "\r\n" : "\r";
    qsort(edit->changes, edit->change_count, sizeof(JsonChange), compare_changes);
    for (size_t i = 0, count = 1; i < edit->change_count; i += count) {
        const JsonChange *change = &edit->changes[i];
        for (count = 1;
             change->parent && i + count < edit->change_count && change[count].parent == change->parent;) {
            count++;
        }
        if (change->parent) {
            plan_parent(splicer, change->parent, change, count);
        } else if (change->child) {
            splice(splicer, change->child->span.start, change->child->span.end, change->text);
        }
    }
}

static void write_spliced(const Splicer *splicer, Buffer *out) {
    Buffer text = {0};
    const char *at = splicer->edit->document.text;
    for (size_t i = 0; i < splicer->count; i++) {
        JsonSpan old = splicer->splices[i].old;
        if (old.start > at) { // neighbours may both take the space between them
            buffer_append(&text, at, (size_t)(old.start - at));
        }
        at = old.end > at ? old.end : at;
        buffer_text(&text, splicer->splices[i].text);
    }
    buffer_text(&text, at);
    encoding_write(out, encoding_of(buffer_bytes(&splicer->edit->file)), buffer_string(&text));
    out->failed |= text.failed;
    buffer_free(&text);
}

inlay_status json_edit_apply(JsonEdit *edit, inlay_log *log) {
    if (edit->failed || edit->change_count == 0) {
        return edit->failed ? log_no_memory(log) : INLAY_OK;
    }
    Buffer changed = {0};
    Splicer splicer = {edit};
    plan_changes(&splicer);
    if (!edit->failed && splicer.splices) {
        qsort(splicer.splices, splicer.count, sizeof(Splice), compare_splices);
        write_spliced(&splicer, &changed);
    }
    free(splicer.splices);
    bool has_memory = !edit->failed && !changed.failed;
    const char *path = edit->path;
    json_edit_free(edit);
    inlay_status status =
        has_memory ? json_edit_open(edit, buffer_bytes(&changed), path, log) : log_no_memory(log);
    buffer_free(&changed);
    return status;
}
