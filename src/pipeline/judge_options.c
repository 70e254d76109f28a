#include "pipeline/judge_options.h"

#include "base/text.h"
#include "project/sprite_options.h"

#include <stdlib.h>

// A switch at its default, a zero and an empty text ask for nothing.
static bool asks_for_something(const Option *option, const void *field) {
    const inlay_option_info *info = &option->info;
    if (info->type == INLAY_OPTION_SWITCH) {
        return *(const bool *)field != text_equal(info->default_value, "true");
    }
    if (info->type == INLAY_OPTION_TEXT && !info->is_list) {
        return *(const char *const *)field && **(const char *const *)field;
    }
    static const Settings zero;
    return memcmp(field, &zero, option->size) != 0;
}

// `origins` is NULL for a rule.
static bool add_values(Values *values, Value value, const Option *option, const void *field,
                       const char *const *origins) {
    TextList texts = option->info.is_list ? *(const TextList *)field : (TextList){(const char **)field, 1};
    size_t count = !asks_for_something(option, field) ? 0 : value.need->is_pattern ? texts.count : 1;
    for (; value.index < count; value.index++) {
        if (!array_make_room(NULL, &values->items, &values->capacity, values->count, sizeof value)) {
            return false;
        }
        value.text = value.need->is_pattern ? texts.items[value.index] : "";
        value.at = origins ? origins[value.index] : value.at;
        values->items[values->count++] = value;
    }
    return true;
}

// The options that are given anywhere, so that a run with few pays for few. Ends with NULL.
static void list_given(const inlay_options *options, const Option **given) {
    Bits in_rules = {0};
    for (size_t i = 0; i < options->lists.rule_count; i++) {
        Bits rest = rule_at(&options->lists, i)->options_set;
        for (size_t row = 0; bits_take(&rest, &row);) {
            bits_add(&in_rules, row);
        }
    }
    for (size_t row = 0; option_at(row); row++) {
        if (options->texts[row].count > 0 || bits_have(&in_rules, row)) {
            *given++ = option_at(row);
        }
    }
    *given = NULL;
}

static const Option *find_given(const Option *const *given, const char *name) {
    while (*given && !text_equal((*given)->info.name, name)) {
        given++;
    }
    return *given;
}

bool list_values(const inlay_options *options, Values *values) {
    *values = (Values){0};
    bool done = true;
    const Option *given[MOST_OPTIONS + 1];
    list_given(options, given);
    const Need *need = NULL;
    for (size_t next = 0; done && (need = need_at(next)); next++) {
        const Option *option = find_given(given, need->option);
        if (!option) {
            continue;
        }
        size_t row = option_index(option);
        done = options->texts[row].count == 0 ||
               add_values(values, (Value){need}, option, (const char *)&options->settings + option->offset,
                          options->origins[row]);
        for (size_t i = 0; done && option_is_for_sprites(option) && i < options->lists.rule_count; i++) {
            const Rule *rule = rule_at(&options->lists, i);
            done = !bits_have(&rule->options_set, row) ||
                   add_values(values, (Value){need, .at = rule->at, .rule = rule}, option,
                              (const char *)&rule->traits.settings + option_sprite_offset(option), NULL);
        }
        values->art_count = need->scope == NEED_OF_OPTIONS ? values->art_count : values->count;
    }
    return done;
}

static ValueUse try_sprite(Trial *trial, size_t index) {
    trial->source = trial->run->sprites.items[index].source;
    trial->is_frame = trial->frames[index];
    return trial->value->need->is_met(trial) ? VALUE_USED : VALUE_IDLE;
}

static ValueUse try_file(Trial *trial, size_t index) {
    trial->source = &trial->run->sources.items[index];
    return trial->value->need->is_met(trial) ? VALUE_USED : VALUE_IDLE;
}

static ValueUse count_as_idle(Trial *trial, size_t index) {
    (void)trial, (void)index;
    return VALUE_IDLE;
}

// Tries those of `names` that the value applies to.
static ValueUse try_each(Trial *trial, NameList names, ValueUse (*try_one)(Trial *, size_t)) {
    const Rule *rule = trial->value->rule;
    ValueUse use = VALUE_UNSEEN;
    for (size_t i = 0; !rule && i < names.count && use != VALUE_USED; i++) {
        use = try_one(trial, i);
    }
    for (size_t i = 0; rule && i < rule->pattern_count && use != VALUE_USED; i++) {
        NameSearch search;
        trial->lacks_memory |= !name_search_start(&search, names, rule->patterns[i].text, &trial->arena);
        for (size_t at = 0; !trial->lacks_memory && use != VALUE_USED && name_search_next(&search, &at);) {
            use = try_one(trial, at);
        }
    }
    return use;
}

// A rule for a file is also for its sprites, whose traits are not looked up here. But a rule for some of a
// file's sprites has no say in how the file is read.
static ValueUse try_value(Trial *trial) {
    const Need *need = trial->value->need;
    if (need->scope == NEED_OF_ART) {
        return need->is_met(trial) ? VALUE_USED : VALUE_IDLE;
    }
    if (need->scope == NEED_OF_SPRITE) {
        return try_each(trial, trial->sprites, try_sprite);
    }
    ValueUse use = try_each(trial, trial->files, try_file);
    return use ? use : try_each(trial, trial->sprites, count_as_idle);
}

static bool try_values(Run *run, const Values *values, uint8_t *uses) {
    Trial trial = {run, run->settings, .files = NAME_LIST(run->sources.items, run->sources.count),
                   .sprites = NAME_LIST(run->sprites.items, run->sprites.count)};
    NameIndex indices[2] = {0};
    trial.lacks_memory = !(trial.frames = ARENA_ARRAY(&trial.arena, bool, run->sprites.count)) ||
                         !exclusions_read(&trial.exclusions, run->settings->exclude, false, &trial.arena) ||
                         !index_names_for_rules(&run->options->lists, &indices[0], &trial.files) ||
                         !index_names_for_rules(&run->options->lists, &indices[1], &trial.sprites);
    for (size_t i = 0; !trial.lacks_memory && i < run->atlas.animation_count; i++) {
        for (size_t j = 0; j < run->atlas.animations[i].frame_count; j++) {
            trial.frames[run->atlas.animations[i].frames[j]] = true;
        }
    }
    for (size_t i = 0; !trial.lacks_memory && i < values->art_count; i++) {
        trial.value = &values->items[i];
        uses[i] = run->sprites.count || trial.value->need->is_pattern ? try_value(&trial) : VALUE_UNSEEN;
    }
    name_index_free(&indices[0]);
    name_index_free(&indices[1]);
    exclusions_free(&trial.exclusions);
    arena_free(&trial.arena);
    return !trial.lacks_memory;
}

static void list_name(Buffer *list, const char *name) {
    list->failed |= !name;
    buffer_append(list, &name, sizeof name);
}

static bool gather_names(Run *run, NameKind kind) {
    Buffer list = {0};
    for (const Source *file = run->sources.items; file < run->sources.items + run->sources.count; file++) {
        for (size_t i = 0;
             kind <= NAMES_OF_SLICES && file->inventory && i < file->inventory->names[kind].count; i++) {
            list_name(&list, file->inventory->names[kind].items[i]);
        }
        if (kind == NAMES_OF_FILES && file->path) {
            list_name(&list, file->path + file->input_length);
        }
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        const Source *source = run->sprites.items[i].source;
        if (kind == NAMES_OF_SPRITES) {
            list_name(&list, source->name.text);
        } else if (kind == NAMES_OF_FILES && source->part && source->path) {
            list_name(&list, arena_printf(&run->arena, "%s#%s", source->path + source->whole->input_length,
                                          source->part_name));
        }
    }
    Bytes kept = buffer_move_to(&list, &run->arena);
    TextList *names = &run->option_use.names[kind];
    names->items = (const char **)kept.data;
    names->count = kept.data ? texts_sort_unique(names->items, kept.size / sizeof(char *)) : 0;
    return kept.data != NULL;
}

inlay_status judge_options(Run *run) {
    Values values;
    bool done = list_values(run->options, &values);
    uint8_t *uses = ARENA_ARRAY(&run->arena, uint8_t, values.art_count);
    done = done && uses && (values.art_count == 0 || try_values(run, &values, uses));
    for (size_t i = 0; done && i < values.art_count; i++) {
        const Need *need = values.items[i].need;
        if (uses[i] == VALUE_IDLE && need->is_pattern && !run->option_use.names[need->names].items) {
            done = gather_names(run, need->names);
        }
    }
    run->option_use.values = (Bytes){done ? uses : NULL, done ? values.art_count : 0};
    free(values.items);
    return done ? INLAY_OK : log_no_memory(run->log);
}

// Lint and the editor's view set the scale and the like for themselves.
ValueUse use_of_value(const Run *run, const Values *values, size_t index, bool writes) {
    const Value *value = &values->items[index];
    if (value->need->scope != NEED_OF_OPTIONS) {
        return index < run->option_use.values.size ? run->option_use.values.data[index] : VALUE_USED;
    }
    return !writes || value->need->is_met(&(Trial){run, run->settings, value}) ? VALUE_USED : VALUE_IDLE;
}
