// The packer does only what every chosen format can express. A default that one cannot express is turned
// off quietly; something that the user asked for gets a warning.
#include "base/limits.h"
#include "base/text.h"
#include "export/script/script_format.h"
#include "pipeline/plan/obey.h"

#include <stdio.h>

static bool is_chosen(const FormatCaps *consumers, const char *name) {
    for (size_t i = 0; i < consumers->count; i++) {
        const Format *format = consumers->formats[i];
        if (format->script ? text_equal(format->script, name) : format == format_find(name)) {
            return true;
        }
    }
    return false;
}

static inlay_status choose_formats(Run *run) {
    TextList names = run->settings->format;
    FormatCaps *consumers = &run->consumers;
    consumers->formats = ARENA_ARRAY(&run->arena, const Format *, names.count);
    inlay_status status = consumers->formats ? INLAY_OK : log_no_memory(run->log);
    for (size_t i = 0; i < names.count && status == INLAY_OK; i++) {
        if (!is_chosen(consumers, names.items[i])) {
            const Format *format = format_find(names.items[i]);
            status = format
                         ? INLAY_OK
                         : script_format_load(&(Host){AMBIENT_FILES, .seconds = run->options->host->seconds},
                                              &run->arena, names.items[i], &format, run->log);
            consumers->formats[consumers->count++] = format;
        }
    }
    return status;
}

// Whether the user turned on a switch, for all sprites or by a rule.
static bool asked_for(const Run *run, const char *name) {
    const Option *option = option_find(name);
    size_t offset = option_sprite_offset(option);
    bool asked = options_was_set(run->options, name) && *((const bool *)&run->settings->sprite + offset);
    for (size_t i = 0; i < run->options->lists.rule_count && !asked; i++) {
        const Rule *rule = rule_at(&run->options->lists, i);
        asked = bits_have(&rule->options_set, option_index(option)) &&
                *((const bool *)&rule->traits.settings + offset);
    }
    return asked;
}

static const Format *first_with_geometry(const FormatCaps *consumers) {
    size_t i = 0;
    while (i + 1 < consumers->count && consumers->formats[i]->is_names_only) {
        i++;
    }
    return consumers->formats[i];
}

static void settle_rotation(Run *run) {
    FormatCaps *consumers = &run->consumers;
    const inlay_format_info *first = &first_with_geometry(consumers)->info;
    consumers->rotation = asked_for(run, "rotate") ? first->rotation : INLAY_UPRIGHT;
    for (size_t i = 0; i < consumers->count; i++) {
        const inlay_format_info *format = &consumers->formats[i]->info;
        if ((format->rotation != first->rotation || format->rotation == INLAY_UPRIGHT) &&
            !consumers->formats[i]->is_names_only && asked_for(run, "rotate")) {
            if (format->rotation == INLAY_UPRIGHT) {
                log_warning(run->log, NOWHERE, "%s cannot express rotation, so no sprite is rotated",
                            format->name);
            } else {
                log_warning(
                    run->log, NOWHERE,
                    "%s and %s turn sprites in opposite directions, so no sprite is rotated. Pack them "
                    "in separate runs to rotate",
                    first->name, format->name);
            }
            consumers->rotation = INLAY_UPRIGHT;
            return;
        }
    }
}

static void settle_trim_and_pages(Run *run) {
    FormatCaps *consumers = &run->consumers;
    consumers->allows_trim = true;
    for (size_t i = 0; i < consumers->count; i++) {
        const Format *format = consumers->formats[i];
        if (!format->info.trim && asked_for(run, "trim")) {
            log_warning(run->log, NOWHERE, "%s cannot express trimming, so no sprite is trimmed",
                        format->info.name);
        }
        consumers->allows_trim &= format->info.trim;
        consumers->numbers_tiles |= format->numbers_tiles;
        consumers->keeps_blanks_whole |= format->keeps_blanks_whole;
        if (!format->info.pages && options_was_set(run->options, "max-pages") &&
            run->settings->max_pages > 1) {
            log_warning(run->log, NOWHERE, "%s holds only one page, so --max-pages is 1", format->info.name);
        }
        consumers->single_page = format->info.pages ? consumers->single_page : format;
    }
}

/** Logic data that the user set, in the order of the names in warn_of_lost_logic. */
typedef struct LogicKinds {
    bool has[6];
} LogicKinds;

static bool asks_for_animations(const Run *run) {
    const RuleLists *lists = &run->options->lists;
    bool asks = run->settings->fps > 0;
    for (size_t i = 0; i < lists->animation_count && !asks; i++) {
        asks = !animation_rule_at(lists, i)->removes;
    }
    return asks;
}

static LogicKinds logic_asked_for(const Run *run) {
    const RuleLists *lists = &run->options->lists;
    bool pivots = run->settings->sprite.pivot.kind != PIVOT_UNSET;
    bool slices = false;
    bool boxes = false;
    bool outlines = run->settings->sprite.outline > 0;
    bool data = false;
    for (size_t i = 0; i < lists->rule_count; i++) {
        const SpriteOptions *traits = &rule_at(lists, i)->traits;
        pivots |= traits->settings.pivot.kind != PIVOT_UNSET;
        slices |= traits->slice != NULL;
        boxes |= traits->points.count > 0 || traits->boxes.count > 0;
        outlines |= traits->settings.outline > 0 || (traits->outlines && traits->outlines->outline_count > 0);
        data |= traits->data.count > 0;
    }
    return (LogicKinds){{pivots, slices, boxes, asks_for_animations(run), outlines, data}};
}

static void warn_of_lost_logic(const Run *run) {
    static const char *const names[] = {"pivots",     "nine-slices",        "points and boxes",
                                        "animations", "collision outlines", "a rule's data"};
    LogicKinds asked = logic_asked_for(run);
    for (size_t i = 0; i < run->consumers.count; i++) {
        const inlay_format_info *format = &run->consumers.formats[i]->info;
        LogicKinds carried = {{format->pivots, format->slices, format->points_and_boxes, format->animations,
                               format->outlines, format->data}};
        Buffer lost = {0};
        for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
            if (asked.has[kind] && !carried.has[kind]) {
                buffer_printf(&lost, "%s%s", lost.size ? ", nor " : "", names[kind]);
            }
        }
        if (lost.size && !run->consumers.formats[i]->is_names_only) {
            log_warning(run->log, NOWHERE, "%s cannot express %s, so its files leave them out", format->name,
                        buffer_string(&lost));
        }
        buffer_free(&lost);
    }
}

// Whether a file says more about it than its frames' names do.
static bool is_told_by_file(const Run *run, const inlay_animation *animation) {
    return animation->origin == INLAY_FROM_FILE &&
           (animation->durations || !animation->loop || animation->direction != INLAY_FORWARD ||
            !text_starts_with(run->sprites.items[animation->frames[0]].name.text, animation->name));
}

void warn_of_lost_animations(const Run *run) {
    const Atlas *atlas = &run->atlas;
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < atlas->animation_count && !asks_for_animations(run); i++) {
        if (is_told_by_file(run, &atlas->animations[i]) && count++ == 0) {
            first = atlas->animations[i].name;
        }
    }
    char others[48] = "";
    if (count > 1) {
        snprintf(others, sizeof others, " and %zu more", count - 1);
    }
    for (size_t i = 0; first && i < run->consumers.count; i++) {
        const Format *format = run->consumers.formats[i];
        if (!format->info.animations && !format->is_names_only) {
            log_warning(
                run->log, NOWHERE,
                "%s cannot express animations, so its files leave out the order and timing of \"%s\"%s",
                format->info.name, first, others);
        }
    }
}

static inlay_status set_default(Run *run, const char *name, const char *value) {
    return options_was_set(run->options, name) ? INLAY_OK
                                               : inlay_options_set(run->options, name, value, run->log);
}

static inlay_status apply_defaults(Run *run) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < run->consumers.count; i++) {
        for (const OptionDefault *own = run->consumers.formats[i]->defaults; own && own->name && !status;
             own++) {
            status = set_default(run, own->name, own->value);
        }
    }
    if (run->consumers.single_page && status == INLAY_OK) {
        char largest[16];
        snprintf(largest, sizeof largest, "%d", LIMIT_PAGE_SIDE);
        run->options->settings.max_pages = 1;
        status = set_default(run, "max-size", largest);
    }
    return status;
}

// Every other option that shapes the page comes first.
static void settle_width(Run *run) {
    Settings *settings = &run->options->settings;
    bool is_free = !settings->size.w && !settings->pot && !settings->square && settings->align == 1;
    for (size_t i = 0; i < run->consumers.count && is_free; i++) {
        if (run->consumers.formats[i]->fills_row_width) {
            settings->size.w = min_int(settings->row_width, settings->max_size.w);
        }
    }
}

static inlay_status check_page_names(const Run *run) {
    for (size_t i = 0; run->settings->hash_names && i < run->consumers.count; i++) {
        if (run->consumers.formats[i]->needs_fixed_names) {
            return log_error(run->log, INLAY_USAGE, NOWHERE,
                             "%s loses its references when a page is renamed; leave out --hash-names",
                             run->consumers.formats[i]->info.name);
        }
    }
    return INLAY_OK;
}

inlay_status obey_formats(Run *run) {
    inlay_status status = choose_formats(run);
    status = status ? status : check_page_names(run);
    if (status != INLAY_OK) {
        return status;
    }
    settle_rotation(run);
    settle_trim_and_pages(run);
    warn_of_lost_logic(run);
    status = apply_defaults(run);
    settle_width(run);
    return status;
}
