// The rules and the entries of "animations" that go along with moving sprites.
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/move.h"
#include "editor/core/request.h"

// Such options decide what the sprites are, so they move too. The other atlas says how they are packed.
static bool describes_the_art(const inlay_option_info *option) {
    return text_equal(option->section, "Sheets") || text_equal(option->section, "Layers and tags") ||
           (text_equal(option->section, "Logic data") && !text_equal(option->name, "fps"));
}

// A part's name starts with that of its file. 0 if it is no part, or was named otherwise.
static size_t file_name_length(const inlay_frame *frame) {
    const char *stem = path_name(frame->file);
    size_t length = (size_t)(path_extension(stem) - stem);
    size_t found = 0;
    for (const char *at = frame->name; frame->part && *at; at++) {
        size_t start = (size_t)(at - frame->name);
        bool has_same_folders =
            start <= (size_t)(stem - frame->file) && !strncmp(stem - start, frame->name, start);
        if (strncmp(at, stem, length) == 0 && (!found || has_same_folders)) {
            found = start + length;
        }
    }
    return found;
}

static bool matches_file(const char *pattern, const inlay_frame *frame) {
    size_t length = file_name_length(frame);
    return length && (glob_match(pattern, frame->name, length) ||
                      (strncmp(pattern, frame->name, length) == 0 && !pattern[length]));
}

static bool matches(const char *pattern, const inlay_frame *frame) {
    const char *name = frame->name;
    return glob_match(pattern, name, strlen(name)) ||
           glob_match(pattern, name, (size_t)(path_extension(name) - name)) || matches_file(pattern, frame);
}

// The atlas's sprites, and then those that are taken out. NULL past the last.
static const inlay_frame *sprite_at(const Move *move, size_t index) {
    size_t count = move->from.frames.count;
    return index < count                          ? move_frame(move, index)
           : index - count < move->excluded_count ? &move->excluded[index - count].frame
                                                  : NULL;
}

static bool sprite_moves(const Move *move, size_t index) {
    size_t count = move->from.frames.count;
    return index < count ? move->moves[index] : move->excluded[index - count].moves;
}

/** The items of a rule's "match". */
typedef struct Matches {
    Buffer list;
    TextMap listed;
} Matches;

static void add_match(Matches *found, const char *pattern) {
    size_t count = found->listed.count;
    size_t index = text_map_add(&found->listed, pattern, count);
    found->list.failed |= index == TEXT_MAP_MISSING;
    if (index == count) {
        json_text(&found->list, count ? ", " : "", pattern);
    }
}

static const char *pattern_for(Move *move, const inlay_frame *frame, bool by_file) {
    Editing *from = &move->from;
    return by_file ? editing_escape(from, arena_substring(&from->arena, frame->name, file_name_length(frame)))
                   : editing_pattern(from, frame->name);
}

// Adds a rule to the list, if it has matches and members. Frees both.
static void write_rule(Buffer *rules, Matches *found, Buffer *members) {
    bool is_list = found->listed.count > 1;
    if (found->listed.count > 0 && members->size > 0) {
        buffer_printf(rules, "{\"match\": %s%s%s%s}", is_list ? "[" : "", buffer_string(&found->list),
                      is_list ? "]" : "", buffer_string(members));
        buffer_char(rules, '\0');
    }
    rules->failed |= found->list.failed || members->failed;
    buffer_free(&found->list);
    text_map_free(&found->listed);
    buffer_free(members);
}

static void move_options(Move *move, Buffer *rules) {
    Buffer members = {0};
    const inlay_option_info *option = NULL;
    for (size_t i = 0; (option = inlay_option(i)); i++) {
        Buffer own = {0};
        Buffer other = {0};
        option_write_value(&own, move->from.edited->options, option);
        option_write_value(&other, move->to.edited->options, option);
        if (describes_the_art(option) && !text_equal(buffer_string(&own), buffer_string(&other))) {
            buffer_printf(&members, ", \"%s\": %s", option->name, buffer_string(&own));
        }
        members.failed |= own.failed || other.failed;
        buffer_free(&own);
        buffer_free(&other);
    }
    Matches found = {0};
    for (size_t i = 0; move_frame(move, i); i++) {
        if (move->moves[i]) {
            add_match(&found, pattern_for(move, move_frame(move, i), file_name_length(move_frame(move, i))));
        }
    }
    write_rule(rules, &found, &members);
}

// Lists the moving sprites that a pattern is for. True if it is for some of them, and for no other.
static bool move_pattern(Move *move, const char *pattern, Matches *found) {
    size_t named = text_map_find(&move->from.frames, pattern);
    if (named != TEXT_MAP_MISSING) {
        if (move->moves[named]) {
            add_match(found, pattern);
        }
        return move->moves[named];
    }
    bool has[2] = {false, false}; // a sprite that stays; one that goes
    for (size_t i = 0; sprite_at(move, i); i++) {
        has[sprite_moves(move, i)] = has[sprite_moves(move, i)] || matches(pattern, sprite_at(move, i));
    }
    bool is_whole = has[true] && !has[false];
    bool fits = is_whole;
    for (size_t i = 0; fits && inlay_build_frame(move->to.edited->build, i); i++) {
        fits = !matches(pattern, inlay_build_frame(move->to.edited->build, i));
    }
    if (fits) {
        add_match(found, pattern);
    }
    const inlay_frame *frame = NULL;
    for (size_t i = 0; !fits && has[true] && (frame = sprite_at(move, i)); i++) {
        if (sprite_moves(move, i) && matches(pattern, frame)) {
            add_match(found, pattern_for(move, frame, matches_file(pattern, frame)));
        }
    }
    return is_whole;
}

// True if nothing is left of it.
static bool move_rule(Move *move, const Json *rule, Buffer *rules) {
    JsonEdit *project = move->from.project;
    const Json *match = find_member(rule, "match");
    const Json **unused = ARENA_ARRAY(&move->from.arena, const Json *, match->count + 1);
    size_t unused_count = 0;
    Matches found = {0};
    for (const Json *item = first_pattern(match); unused && item; item = next_pattern(match, item)) {
        if (move_pattern(move, editing_path(&move->from, item->span), &found)) {
            unused[unused_count++] = item;
        }
    }
    Buffer members = {.failed = !unused};
    for (const Json *member = rule->first; member && found.listed.count > 0; member = member->next) {
        if (member != match) {
            json_text(&members, ", ", member->key);
            buffer_printf(&members, ": %s", editing_format(&move->from, member));
        }
    }
    write_rule(rules, &found, &members);
    bool is_unused = unused_count > 0 && (match->type != JSON_ARRAY || unused_count == match->count);
    for (size_t i = 0; !is_unused && i < unused_count; i++) {
        json_edit_remove(project, match, unused[i]);
    }
    return is_unused;
}

static bool is_excluded_frame(const Move *move, const Json *name) {
    for (size_t i = 0; name->type == JSON_STRING && i < move->excluded_count; i++) {
        if (move->excluded[i].moves && matches(name->text, &move->excluded[i].frame)) {
            return true;
        }
    }
    return false;
}

// Whether it lists only frames that are taken out of the moving files, or is for an animation of such a file.
static bool is_for_excluded_frames(const Move *move, const Json *entry) {
    const Json *frames = entry->type == JSON_OBJECT ? find_member(entry, "frames") : entry;
    if (frames && frames->type == JSON_ARRAY) {
        const Json *name = frames->first;
        while (name && is_excluded_frame(move, name)) {
            name = name->next;
        }
        return !name;
    }
    const char *name = entry->type == JSON_OBJECT ? request_text(entry, "from", entry->key) : entry->key;
    for (size_t i = 0; i < move->excluded_count; i++) {
        size_t length = move->excluded[i].moves ? file_name_length(&move->excluded[i].frame) : 0;
        if (length && strncmp(name, move->excluded[i].frame.name, length) == 0 &&
            (!name[length] || name[length] == '/')) {
            return true;
        }
    }
    return false;
}

static bool is_about(const char *key, const inlay_animation *animation) {
    return text_equal(key, animation->name) || glob_match(key, animation->name, strlen(animation->name));
}

// Whether an entry of "animations" is for some that move whole, and for no other.
static bool entry_moves(const Move *move, const Json *entry) {
    bool moves = is_for_excluded_frames(move, entry);
    const inlay_animation *animation = NULL;
    for (size_t i = 0; (animation = inlay_build_animation(move->from.edited->build, i)); i++) {
        if (is_about(entry->key, animation)) {
            if (!move_takes_animation(move, animation)) {
                return false;
            }
            moves = true;
        }
    }
    return moves;
}

static bool is_free_key(const Move *move, const Json *entries, const char *key) {
    const inlay_animation *animation = NULL;
    for (size_t i = 0; (animation = inlay_build_animation(move->to.edited->build, i)); i++) {
        if (is_about(key, animation)) {
            return false;
        }
    }
    for (const Json *entry = entries->first; entry; entry = entry->next) {
        if (text_equal(entry->key, key)) {
            return false;
        }
    }
    return true;
}

static void drop_if_empty(const Editing *side, const char *key) {
    const Json *member = editing_own(side, key);
    if (member && member->count == 0 && !json_edit_has_comment(side->project, member)) {
        json_edit_remove(side->project, editing_scope(side), member);
    }
}

inlay_status move_rules(Move *move) {
    static const char *const lists[][2] = {{"rules", "[]"}, {"animations", "{}"}};
    JsonEdit *project = move->from.project;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!editing_own(&move->to, lists[i][0])) {
            editing_put(&move->to, editing_scope(&move->to), lists[i][0], lists[i][1]);
        }
    }
    inlay_status status = editing_apply(&move->to);
    if (status != INLAY_OK) {
        return status;
    }
    Buffer moved = {0}; // each ends with a NUL
    move_options(move, &moved);
    const Json *rules = editing_own(&move->from, "rules");
    for (const Json *rule = rules ? rules->first : NULL; rule; rule = rule->next) {
        if (move_rule(move, rule, &moved)) {
            json_edit_remove(project, rules, rule);
        }
    }
    project->failed |= moved.failed;
    for (size_t at = 0; !moved.failed && at < moved.size; at += strlen((char *)moved.data + at) + 1) {
        json_edit_append(project, editing_own(&move->to, "rules"), NULL, (char *)moved.data + at);
    }
    buffer_free(&moved);
    const Json *entries = editing_own(&move->from, "animations");
    const Json *destination = editing_own(&move->to, "animations");
    for (const Json *entry = entries ? entries->first : NULL; entry; entry = entry->next) {
        if (entry_moves(move, entry)) {
            if (is_free_key(move, destination, entry->key)) {
                json_edit_append(project, destination, entry->key, json_edit_format(project, entry));
            }
            json_edit_remove(project, entries, entry);
        }
    }
    status = editing_apply(&move->to);
    for (size_t i = 0; status == INLAY_OK && i < COUNT_OF(lists); i++) {
        drop_if_empty(&move->from, lists[i][0]);
        drop_if_empty(&move->to, lists[i][0]);
    }
    return status ? status : editing_apply(&move->to);
}
