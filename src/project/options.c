#include "project/options.h"

#include "base/path.h"
#include "base/text.h"
#include "project/option_value.h"

#include <assert.h>

SharedProject *shared_project_retain(SharedProject *project) {
    if (project) {
        project->references++;
    }
    return project;
}

void shared_project_release(SharedProject *project) {
    if (project && --project->references == 0) {
        arena_free(&project->arena);
        memory_free(project->arena.allocator, project);
    }
}

static void *field_of(inlay_options *options, const Option *option) {
    return (char *)&options->settings + option->offset;
}

void options_reset(inlay_options *options, const Option *option) {
    const inlay_option_info *info = &option->info;
    void *field = field_of(options, option);
    options->texts[option_index(option)] = (TextList){0};
    options->is_shared[option_index(option)] = false;
    memset(field, 0, option->size);
    if (info->default_value && info->is_list) {
        *(TextList *)field = (TextList){(const char **)&info->default_value, 1};
    } else if (info->default_value) {
        Buffer fault = {options->arena.allocator};
        option_parse(info, info->default_value, field, &fault);
        assert(fault.size == 0);
        buffer_free(&fault);
    }
}

inlay_options *inlay_options_create_with(const Host *host) {
    inlay_options *options = memory_zeroed(host->allocator, 1, sizeof *options);
    if (options) {
        options->host = host;
        options->arena.allocator = host->allocator;
        for (size_t i = 0; option_at(i); i++) {
            options_reset(options, option_at(i));
        }
    }
    return options;
}

void inlay_options_destroy(inlay_options *options) {
    if (options) {
        shared_project_release(options->project);
        arena_free(&options->arena);
        memory_free(options->arena.allocator, options);
    }
}

// A list has room for the next power of two, but a shared one must not be written to.
static bool make_room(inlay_options *options, size_t row) {
    TextList *list = &options->texts[row];
    if (list->count & (list->count - 1) && !options->is_shared[row]) {
        return true;
    }
    const char **items = ARENA_ARRAY(&options->arena, const char *, max_size(list->count * 2, 1));
    const char **origins = ARENA_ARRAY(&options->arena, const char *, max_size(list->count * 2, 1));
    if (!items || !origins) {
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        items[i] = list->items[i];
        origins[i] = options->origins[row][i];
    }
    options->origins[row] = origins;
    list->items = items;
    options->is_shared[row] = false;
    return true;
}

static inlay_status assign_one(inlay_options *options, const Option *option, const char *text, size_t length,
                               const char *origin, Buffer *fault) {
    TextList *texts = &options->texts[option_index(option)];
    char *kept = arena_substring(&options->arena, text, length);
    if (!kept || !make_room(options, option_index(option))) {
        return INLAY_NO_MEMORY;
    }
    if (option->info.type == INLAY_OPTION_PATH) {
        path_from_system(kept);
    }
    // A shell expands it only at the start of a word, and nothing does in a project file.
    if ((option->info.type == INLAY_OPTION_PATH || option->info.type == INLAY_OPTION_FORMAT) &&
        path_starts_at_home(kept)) {
        const char *home = host_home_folder(options->host);
        if (!home || !*home) {
            buffer_printf(fault, "%s starts with ~, but no home folder is set. Write the path in full",
                          option->info.name);
            return INLAY_USAGE;
        }
        if (!(kept = arena_printf(&options->arena, "%s/%s", home, kept + 1 + (kept[1] != '\0')))) {
            return INLAY_NO_MEMORY;
        }
        path_from_system(kept);
    }
    if (!option_parse(&option->info, kept, field_of(options, option), fault)) {
        return INLAY_USAGE;
    }
    texts->count = option->info.is_list ? texts->count + 1 : 1;
    texts->items[texts->count - 1] = kept;
    options->origins[option_index(option)][texts->count - 1] = origin;
    if (option->info.is_list) {
        *(TextList *)field_of(options, option) = *texts;
    }
    return INLAY_OK;
}

inlay_status options_assign(inlay_options *options, const Option *option, const char *text,
                            const char *origin, Buffer *fault) {
    for (;; text++) {
        size_t length = option->info.type == INLAY_OPTION_FORMAT
                            ? option_first_format(text)
                            : strcspn(text, text_equal(option->info.name, "scale") ? "," : "");
        inlay_status status = assign_one(options, option, text, length, origin, fault);
        text += length;
        if (status != INLAY_OK || !*text) {
            return status == INLAY_USAGE && fault->failed ? INLAY_NO_MEMORY : status;
        }
    }
}

inlay_status inlay_options_set(inlay_options *options, const char *name, const char *value, inlay_log *log) {
    const Option *option = option_find(name);
    if (!option) {
        Suggestion suggestion = {.typed = name};
        for (size_t i = 0; option_at(i); i++) {
            suggestion_offer(&suggestion, option_at(i)->info.name);
        }
        return log_error(log, INLAY_USAGE, NOWHERE, "there is no option \"%s\"; the nearest is \"%s\"", name,
                         suggestion.best);
    }
    Buffer fault = {options->arena.allocator};
    inlay_status status = options_assign(options, option, value, NULL, &fault);
    if (status == INLAY_USAGE) {
        log_add(log, INLAY_ERROR, status, NOWHERE, "%s", buffer_string(&fault));
    }
    buffer_free(&fault);
    return status == INLAY_NO_MEMORY ? log_no_memory(log) : status;
}

const char *inlay_options_get(const inlay_options *options, const char *name, size_t index) {
    const Option *option = option_find(name);
    if (!option) {
        return NULL;
    }
    TextList texts = options->texts[option_index(option)];
    if (option->info.type == INLAY_OPTION_SWITCH && index == 0) { // however it was spelled
        return *(const bool *)((const char *)&options->settings + option->offset) ? "true" : "false";
    }
    if (texts.count == 0) {
        return index == 0 ? option->info.default_value : NULL;
    }
    return index < texts.count ? texts.items[index] : NULL;
}

// A place means something only in the project file that it came from.
static inlay_status take_texts(inlay_options *options, const inlay_options *from, size_t row,
                               inlay_log *log) {
    const Option *option = option_at(row);
    TextList texts = from->texts[row];
    if (texts.count && !option->info.adds_up) {
        options_reset(options, option);
    }
    Buffer unused = {options->arena.allocator};
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < texts.count && status == INLAY_OK; i++) {
        const char *origin = options->project == from->project ? from->origins[row][i] : NULL;
        status = options_assign(options, option, texts.items[i], origin, &unused);
    }
    buffer_free(&unused);
    return status ? log_no_memory(log) : INLAY_OK; // the texts were checked when they were set
}

inlay_status inlay_options_override(inlay_options *options, const inlay_options *overrides, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; option_at(i) && status == INLAY_OK; i++) {
        status = take_texts(options, overrides, i, log);
    }
    return status;
}

bool options_was_set(const inlay_options *options, const char *name) {
    const Option *option = option_find(name);
    assert(option);
    return options->texts[option_index(option)].count > 0;
}

bool inlay_options_is_set(const inlay_options *options, const char *name) {
    return option_find(name) && options_was_set(options, name);
}

bool options_share(inlay_options *options) {
    Arena *arena = &options->project->arena;
    const RuleLists *shared = arena_copy(arena, &options->lists, sizeof *shared);
    if (!shared) {
        return false;
    }
    options->lists =
        (RuleLists){shared, .rule_count = shared->rule_count, .animation_count = shared->animation_count};
    arena_absorb(arena, &options->arena);
    for (size_t i = 0; option_at(i); i++) {
        options->is_shared[i] = options->texts[i].count > 0;
    }
    return true;
}

inlay_options *options_copy(const inlay_options *options) {
    inlay_options *copy = memory_alloc(options->arena.allocator, sizeof *copy);
    if (!copy) {
        return NULL;
    }
    *copy = *options;
    copy->arena = (Arena){options->arena.allocator};
    shared_project_retain(copy->project);
    for (size_t i = 0; option_at(i); i++) {
        if (options->texts[i].count == 0 || options->is_shared[i]) {
            continue;
        }
        options_reset(copy, option_at(i)); // its texts are in the other's arena
        if (take_texts(copy, options, i, NULL) != INLAY_OK) {
            inlay_options_destroy(copy);
            return NULL;
        }
    }
    return copy;
}
