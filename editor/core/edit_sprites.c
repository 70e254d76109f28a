// Edits to sprites, as rules. A value goes into a rule that is for none but the edited sprites, provided that
// no later rule overrides it there; the sprites that have no such rule get a new one at the end.
#include "base/text.h"
#include "editor/core/editing.h"

#include <assert.h>
#include <stdlib.h>

/** Removing a value takes two: out of the sprites' own rules, then over whatever they would inherit. */
typedef enum Action { SET, REMOVE, MASK } Action;

/** One value for some sprites. */
typedef struct Assignment {
    const Json *names;
    const char *key;
    const char *entry; /**< The name of a point or a box, or NULL. */
    const Json *value;
    Action action;
    size_t round; /**< Those of one round have no sprite in common, so they are made in one pass. */
} Assignment;

typedef struct Target {
    const Assignment *assignment; /**< In this round, or NULL. */
    const Json *own_rule;         /**< The rule that can take its value, or NULL. */
    size_t own_rule_index;
    bool inherits; /**< A value reaches it from elsewhere. */
    size_t round_count;
} Target;

typedef struct RuleUpdate {
    Editing *editing;
    Assignment *assignments;
    size_t count, capacity, round_count;
    Target *targets; /**< By frame. */
    size_t *chosen;  /**< The frames of this round. */
    size_t chosen_count;
} RuleUpdate;

static const inlay_frame *frame_at(const RuleUpdate *update, size_t index) {
    return inlay_build_frame(update->editing->edited->build, index);
}

static Target *target_named(const RuleUpdate *update, const char *name) {
    size_t index = text_map_find(&update->editing->frames, name);
    return index == TEXT_MAP_MISSING ? NULL : &update->targets[index];
}

static inlay_status schedule(RuleUpdate *update, Assignment assignment) {
    JSON_EACH (name, assignment.names) {
        const Target *target = target_named(update, name->text);
        if (!target) {
            return fail_no_sprite(update->editing, name->text);
        }
        assignment.round = max_size(assignment.round, target->round_count);
    }
    JSON_EACH (name, assignment.names) {
        update->targets[text_map_find(&update->editing->frames, name->text)].round_count =
            assignment.round + 1;
    }
    update->round_count = max_size(update->round_count, assignment.round + 1);
    bool is_added = ARRAY_ADD(NULL, update->assignments, update->count, update->capacity, assignment);
    return is_added ? INLAY_OK : log_no_memory(update->editing->log);
}

static inlay_status schedule_value(RuleUpdate *update, const Json *names, const char *key, const char *entry,
                                   const Json *value) {
    bool removes = value->type == JSON_NULL;
    inlay_status status = schedule(update, (Assignment){names, key, entry, value, removes ? REMOVE : SET});
    return status || !removes ? status : schedule(update, (Assignment){names, key, entry, value, MASK});
}

static inlay_status schedule_edit(RuleUpdate *update, const Json *edit) {
    const Json *names = editing_argument(update->editing, edit, "names", JSON_ARRAY);
    const Json *set = names ? editing_argument(update->editing, edit, "set", JSON_OBJECT) : NULL;
    if (!set || find_member(set, "match")) {
        return set ? fail_edit(update->editing, "\"match\" cannot be set") : INLAY_USAGE;
    }
    inlay_status status = INLAY_OK;
    for (const Json *member = set->first; member && status == INLAY_OK; member = member->next) {
        bool is_named = text_same_words(member->key, "points") || text_same_words(member->key, "boxes");
        if (!is_named || member->type != JSON_OBJECT) {
            status = schedule_value(update, names, member->key, NULL, member);
            continue;
        }
        for (const Json *entry = member->first; entry && status == INLAY_OK; entry = entry->next) {
            status = schedule_value(update, names, member->key, entry->key, entry);
        }
    }
    return status;
}

// What the rule says of the assignment's value, or NULL. "points": null applies to every point.
static const Json *value_in(const Json *rule, const Assignment *assignment) {
    const Json *value = find_member(rule, assignment->key);
    if (value && assignment->entry && value->type == JSON_OBJECT) {
        value = value->first;
        while (value && !text_equal(value->key, assignment->entry)) {
            value = value->next;
        }
    }
    return value;
}

// The assignment that has all the rule's sprites, if there is one and the rule can take its value.
static const Assignment *owner_of(const RuleUpdate *update, const Json *rule) {
    const Json *match = find_member(rule, "match");
    const Assignment *owner = NULL;
    for (const Json *pattern = first_pattern(match); pattern; pattern = next_pattern(match, pattern)) {
        const Target *target = target_named(update, editing_path(update->editing, pattern->span));
        if (!target || !target->assignment || (owner && target->assignment != owner)) {
            return NULL;
        }
        owner = target->assignment;
    }
    const Json *member = owner && owner->entry ? find_member(rule, owner->key) : NULL;
    return member && member->type != JSON_OBJECT ? NULL : owner;
}

typedef enum Match { PERHAPS, BY_NAME, AS_OWN_RULE } Match;

static void note_match(Target *target, const Json *rule, size_t index, Match match) {
    const Json *value = target->assignment ? value_in(rule, target->assignment) : NULL;
    if (match == AS_OWN_RULE && (value || !target->own_rule)) {
        target->own_rule = rule;
        target->own_rule_index = index;
    } else if (value) {
        target->own_rule = NULL;
        target->inherits = value->type != JSON_NULL || (match == PERHAPS && target->inherits);
    }
}

static bool reaches_file(const RuleUpdate *update, size_t frame, const char *pattern) {
    inlay_sprite_settings sprite;
    return inlay_build_sprite_settings(update->editing->edited->build, frame, &sprite) &&
           pattern_may_match(pattern, sprite.file_name);
}

// To take a pattern as matching when it does not costs only a needless rule. The file that a sprite is a part
// of has a name of its own.
static void note_matches(const RuleUpdate *update, const Json *rule, size_t index, bool is_own) {
    assert(update->targets);
    const Json *match = find_member(rule, "match");
    for (const Json *item = first_pattern(match); item; item = next_pattern(match, item)) {
        const char *pattern = editing_path(update->editing, item->span);
        Target *named = target_named(update, pattern);
        if (named) {
            note_match(named, rule, index, is_own ? AS_OWN_RULE : BY_NAME);
        }
        for (size_t i = 0; !named && i < update->chosen_count; i++) {
            Target *target = &update->targets[update->chosen[i]];
            const inlay_frame *frame = frame_at(update, update->chosen[i]);
            if (pattern_may_match(pattern, frame->name) ||
                (frame->part && reaches_file(update, update->chosen[i], pattern))) {
                note_match(target, rule, index, PERHAPS);
            }
        }
    }
}

// What would be left empty goes too, unless it holds a comment.
static void remove_value(JsonEdit *project, const Json *rules, const Json *rule,
                         const Assignment *assignment) {
    const Json *value = value_in(rule, assignment);
    const Json *member = find_member(rule, assignment->key);
    if (!value) {
        return;
    }
    if (value != member && (member->count > 1 || json_edit_has_comment(project, member))) {
        json_edit_remove(project, member, value);
    } else {
        remove_from_rule(project, rules, rule, member);
    }
}

// A rule cannot unset an option that has a default, so that is masked with the atlas's own value.
static const char *value_text(Editing *editing, const Assignment *assignment) {
    const inlay_option_info *option = option_named(assignment->key);
    if (assignment->action == MASK && option && option->default_value) {
        return editing_option_text(editing, option,
                                   inlay_options_get(editing->edited->options, option->name, 0));
    }
    return editing_format(editing, assignment->value);
}

static const char *member_text(Editing *editing, const Assignment *assignment) {
    const char *text = value_text(editing, assignment);
    return assignment->entry
               ? editing_printf(editing, "{ %s: %s }", editing_quote(editing, assignment->entry), text)
               : text;
}

static void write_value(Editing *editing, const Json *rule, const Assignment *assignment) {
    const Json *value = value_in(rule, assignment);
    const Json *member = find_member(rule, assignment->key);
    if (value) {
        json_edit_replace(editing->project, value, value_text(editing, assignment));
    } else if (member) {
        json_edit_append(editing->project, member, assignment->entry, value_text(editing, assignment));
    } else {
        json_edit_append(editing->project, rule, assignment->key, member_text(editing, assignment));
    }
}

// Gives the new rule that the assignment needs, or NULL. `written` is by rule.
static const char *place_value(const RuleUpdate *update, const Assignment *assignment, bool *written) {
    Editing *editing = update->editing;
    Buffer names = {0};
    size_t count = 0;
    JSON_EACH (name, assignment->names) {
        Target *target = target_named(update, name->text);
        if (!target || !target->assignment || (assignment->action == MASK && !target->inherits)) {
            continue;
        }
        if (!target->own_rule) {
            json_text(&names, count++ ? ", " : "", editing_pattern(editing, name->text));
        } else if (!written[target->own_rule_index]) {
            written[target->own_rule_index] = true;
            write_value(editing, target->own_rule, assignment);
        }
        target->assignment = NULL; // a name may be given twice
    }
    if (count == 0) {
        return NULL;
    }
    const char *list = editing_checked(editing, json_edit_keep(editing->project, &names));
    const char *key = editing_quote(editing, assignment->key);
    return editing_printf(editing, "{ \"match\": %s%s%s, %s: %s }", count > 1 ? "[" : "", list,
                          count > 1 ? "]" : "", key, member_text(editing, assignment));
}

static void choose_targets(RuleUpdate *update, size_t round) {
    for (; update->chosen_count > 0; update->chosen_count--) {
        update->targets[update->chosen[update->chosen_count - 1]].assignment = NULL;
    }
    for (size_t i = 0; i < update->count; i++) {
        const Assignment *assignment = &update->assignments[i];
        const inlay_option_info *option = assignment->action == MASK ? option_named(assignment->key) : NULL;
        bool is_set = option && !option->default_value &&
                      inlay_options_is_set(update->editing->edited->options, option->name);
        for (const Json *name = assignment->names->first; name && assignment->round == round;
             name = name->next) {
            size_t frame = text_map_find(&update->editing->frames, name->text);
            Target *target = &update->targets[frame];
            if (!target->assignment) {
                update->chosen[update->chosen_count++] = frame;
                bool file_may_give = frame_at(update, frame)->part && !is_packing_key(assignment->key);
                *target = (Target){assignment, .inherits = is_set || file_may_give};
            }
        }
    }
}

static inlay_status make_round(RuleUpdate *update, size_t round) {
    Editing *editing = update->editing;
    const Json *shared = editing_inherited(editing, "rules");
    const Json *rules = editing_own(editing, "rules");
    bool *written = ARENA_ARRAY(&editing->project->arena, bool, rules ? rules->count + 1 : 1);
    if (!written) {
        return log_no_memory(editing->log);
    }
    choose_targets(update, round);
    for (const Json *rule = shared ? shared->first : NULL; rule; rule = rule->next) {
        note_matches(update, rule, 0, false);
    }
    size_t index = 0;
    for (const Json *rule = rules ? rules->first : NULL; rule; rule = rule->next) {
        const Assignment *owner = owner_of(update, rule);
        note_matches(update, rule, index++, owner != NULL);
        if (owner && owner->action == REMOVE) {
            remove_value(editing->project, rules, rule, owner);
        }
    }
    for (size_t i = 0; i < update->count; i++) {
        const Assignment *assignment = &update->assignments[i];
        bool is_due = assignment->round == round && assignment->action != REMOVE;
        const char *rule = is_due ? place_value(update, assignment, written) : NULL;
        if (rule && !rules) {
            json_edit_append(editing->project, editing_scope(editing), "rules", "[]");
            inlay_status status = editing_apply(editing);
            return status ? status : make_round(update, round);
        }
        if (rule) {
            json_edit_append(editing->project, rules, NULL, rule);
        }
    }
    return editing_apply(editing);
}

inlay_status edit_sprites(Editing *editing, const Json **cursor) {
    size_t frame_count = inlay_build_summary(editing->edited->build)->frame_count;
    RuleUpdate update = {editing, .targets = calloc(frame_count + 1, sizeof(Target)),
                         .chosen = calloc(frame_count + 1, sizeof(size_t))};
    inlay_status status =
        update.targets && update.chosen ? schedule_edit(&update, *cursor) : log_no_memory(editing->log);
    while (status == INLAY_OK && (*cursor)->next && edit_is((*cursor)->next, "sprites")) {
        *cursor = (*cursor)->next;
        status = schedule_edit(&update, *cursor);
    }
    for (size_t round = 0; round < update.round_count && status == INLAY_OK; round++) {
        status = make_round(&update, round);
    }
    free(update.assignments);
    free(update.targets);
    free(update.chosen);
    return status;
}
