// When a region is renamed, what the project says of its sprite follows it: rules, animations and exclusions.
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/core/editing.h"

typedef struct Renaming {
    Editing *editing;
    const char *file;
    TextMap sprites, parts; /**< Old names, plain and as patterns, to indices of `fresh`. */
    const char **fresh;
    size_t count;
} Renaming;

static void note_name(Renaming *renaming, TextMap *map, const char *sheet, const Json *change) {
    Editing *editing = renaming->editing;
    const char *name = editing_checked(editing, arena_printf(&editing->arena, "%s/%s", sheet, change->key));
    const char *fresh = editing_checked(editing, arena_printf(&editing->arena, "%s/%s", sheet, change->text));
    const char *escaped = editing_checked(editing, glob_escape(&editing->arena, name));
    renaming->fresh[renaming->count] = editing_checked(editing, glob_escape(&editing->arena, fresh));
    editing->project->failed |= text_map_add(map, name, renaming->count) == TEXT_MAP_MISSING ||
                                text_map_add(map, escaped, renaming->count) == TEXT_MAP_MISSING;
    renaming->count++;
}

static const char *fresh_name(const Renaming *renaming, const TextMap *map, const char *name) {
    size_t index = text_map_find(map, name);
    return index == TEXT_MAP_MISSING ? NULL : renaming->fresh[index];
}

// A name or a list of them.
static void rename_sprites(const Renaming *renaming, const Json *value) {
    JsonEdit *project = renaming->editing->project;
    const char *fresh =
        value && value->type == JSON_STRING ? fresh_name(renaming, &renaming->sprites, value->text) : NULL;
    if (fresh) {
        json_edit_replace(project, value, json_edit_quote(project, fresh));
    }
    for (const Json *item = value && value->type == JSON_ARRAY ? value->first : NULL; item;
         item = item->next) {
        rename_sprites(renaming, item);
    }
}

static void rename_in_animation(const Renaming *renaming, const Json *animation) {
    JsonEdit *project = renaming->editing->project;
    bool is_object = animation->type == JSON_OBJECT;
    rename_sprites(renaming, is_object ? find_member(animation, "frames") : animation);
    const Json *durations = is_object ? find_member(animation, "durations") : NULL;
    for (const Json *each = durations ? durations->first : NULL; each && each->key; each = each->next) {
        const char *fresh = fresh_name(renaming, &renaming->sprites, each->key);
        if (fresh) {
            json_edit_remove(project, durations, each);
            json_edit_append(project, durations, fresh, json_edit_source(project, each));
        }
    }
}

static void rename_exclusion(const Renaming *renaming, const Json *pattern) {
    Editing *editing = renaming->editing;
    const char *own = editing_checked(editing, glob_for_file(&editing->arena, renaming->file));
    const char *part =
        pattern->text && text_starts_with(pattern->text, own) ? pattern->text + strlen(own) : "";
    const char *fresh = *part == '#' ? fresh_name(renaming, &renaming->parts, part + 1) : NULL;
    if (fresh) {
        const char *text = editing_checked(editing, arena_printf(&editing->arena, "%s#%s", own, fresh));
        json_edit_replace(editing->project, pattern, json_edit_quote(editing->project, text));
    }
    JSON_EACH (item, pattern) {
        rename_exclusion(renaming, item);
    }
}

inlay_status editing_follow_renames(Editing *editing, const char *file, const char *name,
                                    const Json *renamed) {
    Renaming renaming = {editing, file,
                         .fresh = ARENA_ARRAY(&editing->arena, const char *, 2 * renamed->count + 1)};
    const char *stem = path_stem(&editing->arena, file);
    if (!renaming.fresh || !stem) {
        return log_no_memory(editing->log);
    }
    JSON_EACH (change, renamed) {
        if (change->type == JSON_STRING) {
            note_name(&renaming, &renaming.sprites, name, change);
            note_name(&renaming, &renaming.parts, stem, change);
        }
    }
    const Json *scope = editing_scope(editing);
    const Json *rules = find_member(scope, "rules");
    const Json *animations = find_member(scope, "animations");
    const Json *exclude = find_member(scope, "exclude");
    for (const Json *rule = rules ? rules->first : NULL; rule; rule = rule->next) {
        rename_sprites(&renaming, find_member(rule, "match"));
    }
    for (const Json *animation = animations ? animations->first : NULL; animation;
         animation = animation->next) {
        rename_in_animation(&renaming, animation);
    }
    if (exclude) {
        rename_exclusion(&renaming, exclude);
    }
    text_map_free(&renaming.sprites);
    text_map_free(&renaming.parts);
    return editing_apply(editing);
}
