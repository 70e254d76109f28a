#include "project/naming.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "codec/decode.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#define PCRE2_STATIC
#include <pcre2.h>

// A regular expression as a wildcard pattern, so that most expressions need not be tried on a name.

enum { DEEPEST_GROUP = 6 }; // within the depth of braces that a pattern may have

typedef struct RegexReader {
    const char *at, *end;
    Buffer *glob;
    bool ignores_case;
    bool is_unsupported;
} RegexReader;

static bool take(RegexReader *reader, const char *text) {
    bool is_there = (size_t)(reader->end - reader->at) >= strlen(text) && text_starts_with(reader->at, text);
    reader->at += is_there ? strlen(text) : 0;
    return is_there;
}

static void replace_with_gap(RegexReader *reader, size_t start) {
    reader->glob->size = min_size(start, reader->glob->size);
    buffer_char(reader->glob, '?');
}

// Where case is ignored, K and S also match the Kelvin sign and the long s.
static void read_character(RegexReader *reader) {
    const char *start = reader->at++;
    while (reader->at < reader->end && (*reader->at & 0xC0) == 0x80) {
        reader->at++;
    }
    bool has_other_cases = (uint8_t)*start >= 0x80 || strchr("kKsS", *start);
    if (strchr("*?[{},", *start) || (reader->ignores_case && has_other_cases)) {
        buffer_char(reader->glob, '?');
    } else {
        buffer_append(reader->glob, start, (size_t)(reader->at - start));
    }
}

static void read_escape(RegexReader *reader) {
    if (!char_is_letter_or_digit(*reader->at)) {
        read_character(reader);
        return;
    }
    reader->is_unsupported |= !strchr("dDwWsShHbBAzZ", *reader->at++);
    buffer_char(reader->glob, '?');
}

static void read_class(RegexReader *reader) {
    take(reader, "^");
    take(reader, "]");
    while (reader->at < reader->end && !take(reader, "]")) {
        bool is_escape = take(reader, "\\");
        reader->is_unsupported |= strchr(is_escape ? "QEc" : "[", *reader->at) != NULL;
        reader->at++;
    }
    buffer_char(reader->glob, '?');
}

static void read_alternatives(RegexReader *reader, int depth);

static void read_group(RegexReader *reader, int depth) {
    size_t start = reader->glob->size;
    bool is_lookaround =
        take(reader, "?=") || take(reader, "?!") || take(reader, "?<=") || take(reader, "?<!");
    if (!is_lookaround && !take(reader, "?:")) {
        reader->is_unsupported |= strchr("?*", *reader->at) != NULL;
    }
    reader->is_unsupported |= depth == DEEPEST_GROUP;
    if (!reader->is_unsupported) {
        read_alternatives(reader, depth + 1);
        take(reader, ")");
    }
    if (is_lookaround) {
        replace_with_gap(reader, start);
    }
}

// What may be absent, or repeated, becomes a gap.
static void read_quantifiers(RegexReader *reader, size_t start) {
    while (reader->at < reader->end && strchr("*?+{", *reader->at)) {
        if (*reader->at++ == '{') {
            reader->at += strspn(reader->at, "0123456789,");
            reader->is_unsupported |= !take(reader, "}");
        }
        replace_with_gap(reader, start);
    }
}

static void read_atom(RegexReader *reader, int depth) {
    if (take(reader, "(")) {
        read_group(reader, depth);
    } else if (take(reader, "[")) {
        read_class(reader);
    } else if (take(reader, "\\")) {
        read_escape(reader);
    } else if (take(reader, ".") || take(reader, "^") || take(reader, "$")) {
        buffer_char(reader->glob, '?');
    } else {
        read_character(reader);
    }
}

// Braces are written only round a real choice, since those within a choice count as a gap.
static void read_alternatives(RegexReader *reader, int depth) {
    Buffer *glob = reader->glob;
    size_t opening = glob->size;
    bool has_choice = false;
    buffer_char(glob, '{');
    while (reader->at < reader->end && *reader->at != ')' && !reader->is_unsupported) {
        size_t start = glob->size;
        if (take(reader, "|")) {
            has_choice = true;
            buffer_char(glob, ',');
        } else {
            read_atom(reader, depth);
            read_quantifiers(reader, start);
        }
    }
    if (has_choice) {
        buffer_char(glob, '}');
    } else if (!glob->failed) {
        memmove(glob->data + opening, glob->data + opening + 1, --glob->size - opening);
    }
}

// Appends a pattern with the plain text that every match of a valid PCRE2 expression holds, letter case
// aside. It is "*" for an expression with syntax that is not understood here.
static void regex_as_glob(const char *regex, const char *end, Buffer *glob) {
    size_t start = glob->size;
    RegexReader reader = {regex, end, glob};
    reader.ignores_case = take(&reader, "(?i)");
    read_alternatives(&reader, 0);
    if (reader.is_unsupported || reader.at != end) {
        glob->size = start;
        buffer_char(glob, '*');
    }
}

// Renaming by regular expression

enum { LONGEST_NAME = 4096, LONGEST_REASON = 160 };

struct Replacer {
    TextList replacements;
    PatternIndex index;
    uint64_t *candidates; /**< A bit for each replacement that may match the name in hand. */
    bool *used;
    pcre2_code *patterns[];
};

// The last = divides the two, since a pattern may hold one, as in (?=x).
static const char *text_of(const char *replacement) {
    const char *divider = strrchr(replacement, '=');
    return divider && divider != replacement ? divider + 1 : NULL;
}

static pcre2_code *compile(const char *replacement, int *error) {
    PCRE2_SIZE offset = 0;
    size_t length = (size_t)(text_of(replacement) - replacement) - 1;
    return pcre2_compile((PCRE2_SPTR)replacement, length, PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C, error, &offset,
                         NULL);
}

bool replacement_check(const char *replacement, Buffer *fault) {
    if (!text_of(replacement)) {
        buffer_printf(fault, "replace must be REGEX=TEXT, such as \"^old_=new_\", not \"%s\"", replacement);
        return false;
    }
    int error = 0;
    pcre2_code *pattern = compile(replacement, &error);
    if (!pattern) {
        PCRE2_UCHAR reason[LONGEST_REASON];
        pcre2_get_error_message(error, reason, sizeof reason);
        buffer_printf(fault, "replace \"%s\" does not start with a valid regular expression: %s", replacement,
                      (const char *)reason);
        fault->failed |= error == PCRE2_ERROR_HEAP_FAILED;
        return false;
    }
    pcre2_code_free(pattern);
    return true;
}

Replacer *replacer_create(TextList replacements, bool *used, Arena *arena) {
    Replacer *replacer = arena_zeroed(arena, 1, sizeof(Replacer) + replacements.count * sizeof(pcre2_code *));
    if (!replacer) {
        return NULL;
    }
    replacer->replacements = replacements;
    replacer->used = used;
    replacer->index.runs.allocator = arena->allocator;
    Buffer glob = {arena->allocator};
    bool done = (replacer->candidates = ARENA_ARRAY(arena, uint64_t, replacements.count / 64 + 1)) != NULL;
    for (size_t i = 0; i < replacements.count && done; i++) {
        const char *replacement = replacements.items[i];
        int error = 0;
        done = (replacer->patterns[i] = compile(replacement, &error)) != NULL;
        glob.size = 0;
        regex_as_glob(replacement, text_of(replacement) - 1, &glob);
        pattern_index_add(&replacer->index, buffer_string(&glob), i);
    }
    done = done && !glob.failed && pattern_index_finish(&replacer->index);
    buffer_free(&glob);
    if (!done) {
        replacer_destroy(replacer);
    }
    return done ? replacer : NULL;
}

void replacer_destroy(Replacer *replacer) {
    if (replacer) {
        for (size_t i = 0; i < replacer->replacements.count; i++) {
            pcre2_code_free(replacer->patterns[i]);
        }
        pattern_index_free(&replacer->index);
    }
}

static void mark_candidates(void *context, const PatternEntry *entry) {
    const Replacer *replacer = context;
    for (; entry; entry = pattern_index_next(&replacer->index, entry)) {
        replacer->candidates[entry->pattern / 64] |= UINT64_C(1) << entry->pattern % 64;
    }
}

static inlay_status apply_one(const Replacer *replacer, size_t index, Arena *arena, const char **name,
                              inlay_log *log) {
    const char *replacement = replacer->replacements.items[index];
    PCRE2_UCHAR result[LONGEST_NAME];
    PCRE2_SIZE length = sizeof result;
    int count = pcre2_substitute(
        replacer->patterns[index], (PCRE2_SPTR)*name, PCRE2_ZERO_TERMINATED, 0,
        PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH, NULL, NULL,
        (PCRE2_SPTR)text_of(replacement), PCRE2_ZERO_TERMINATED, result, &length);
    if (count == PCRE2_ERROR_NOMEMORY && length == PCRE2_UNSET) { // else the name is too long
        return log_no_memory(log);
    }
    if (count < 0) {
        pcre2_get_error_message(count, result, LONGEST_REASON);
        return log_error(log, INLAY_USAGE, ((Place){.sprite = *name}),
                         "replace \"%s\" fails on \"%s\": %s. $1 is the first group, and $$ a dollar sign",
                         replacement, *name, (const char *)result);
    }
    if (count > 0 && replacer->used) {
        replacer->used[index] = true;
    }
    if (count > 0 && !(*name = arena_substring(arena, (const char *)result, length))) {
        return log_no_memory(log);
    }
    return INLAY_OK;
}

// A new name may bring in replacements that the old one ruled out.
inlay_status replacer_apply(Replacer *replacer, Arena *arena, const char **name, inlay_log *log) {
    size_t count = replacer->replacements.count;
    const char *searched = NULL;
    inlay_status status = INLAY_OK;
    memset(replacer->candidates, 0, (count / 64 + 1) * sizeof(uint64_t));
    for (size_t i = 0; i < count && status == INLAY_OK; i++) {
        if (*name != searched) {
            searched = *name;
            pattern_index_search(&replacer->index, searched, mark_candidates, replacer);
        }
        uint64_t rest = replacer->candidates[i / 64] >> i % 64;
        i = rest ? i + (size_t)__builtin_ctzll(rest) : i | 63;
        status = rest ? apply_one(replacer, i, arena, name, log) : INLAY_OK;
    }
    return status;
}

// Naming sprites and animations

typedef struct Naming {
    const Settings *settings;
    const Files *fs; /**< Only for naming files. */
    Arena *arena;
    Replacer *replacer;
    inlay_log *log;
} Naming;

bool name_make(Arena *arena, const char *text, size_t stem_length, Name *name) {
    *name = (Name){text, stem_length, text_natural_key(arena, text, stem_length)};
    return name->key != NULL;
}

int name_compare(const Name *a, const Name *b) {
    int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->text, b->text);
}

// boom.9.png is a frame, not a nine-patch, if boom.8.png or boom.10.png lies beside it. False if memory runs
// out.
static bool find_if_nine_patch(const Naming *naming, Source *source) {
    const char *path = source->path;
    const char *extension = path_extension(path);
    source->is_nine_patch = extension - path_name(path) >= 3 && text_equal_any_case(extension - 2, ".9.png");
    for (int number = 8; number <= 10 && source->is_nine_patch; number += 2) {
        const char *sibling =
            arena_printf(naming->arena, "%.*s%d%s", (int)(extension - path - 1), path, number, extension);
        if (!sibling) {
            return false;
        }
        source->is_nine_patch = file_kind(naming->fs, sibling) != FILE_REGULAR;
    }
    return true;
}

static inlay_status finish_name(const Naming *naming, const char *stem, const char *extension,
                                const char *file, Name *result) {
    const char *prefix = naming->settings->prefix ? naming->settings->prefix : "";
    const char *name = stem && (*prefix || *extension)
                           ? arena_printf(naming->arena, "%s%s%s", prefix, stem, extension)
                           : stem;
    inlay_status status = name ? replacer_apply(naming->replacer, naming->arena, &name, naming->log)
                               : log_no_memory(naming->log);
    if (status != INLAY_OK) {
        return status;
    }
    if (!*name) {
        return log_error(naming->log, INLAY_USAGE, IN_FILE(file),
                         "--replace leaves nothing of its name; change the pattern");
    }
    result->text = name;
    result->stem_length =
        strlen(name) - (text_equal(path_extension(name), extension) ? strlen(extension) : 0);
    return INLAY_OK;
}

static const char *apply_folders_option(const Naming *naming, const char *path) {
    return naming->settings->folders == FOLDERS_DROP ? path_name(path) : path;
}

static inlay_status name_file(const Naming *naming, Source *source) {
    const char *path = apply_folders_option(naming, source->name.text);
    if (!utf8_is_valid(path)) {
        return log_error(naming->log, INLAY_BAD_INPUT, IN_FILE(source->path),
                         "%s name is not UTF-8; rename the %s",
                         utf8_is_valid(path_name(path)) ? "its folder's" : "its",
                         utf8_is_valid(path_name(path)) ? "folder" : "file");
    }
    source->given = path;
    if (!find_if_nine_patch(naming, source)) {
        return log_no_memory(naming->log);
    }
    const char *extension = path_extension(path);
    size_t stem_length = (size_t)(extension - path) - (source->is_nine_patch ? 2 : 0);
    return finish_name(naming, arena_substring(naming->arena, path, stem_length),
                       naming->settings->keep_extension ? extension : "", source->path, &source->name);
}

// A whole name is treated as the path of the file that it once was, but keeps its extension: a game asks for
// it by that name.
static inlay_status name_within(const Naming *naming, const Source *whole, const char *own, bool is_sprite,
                                Name *name) {
    const char *path = whole->parts_stand_alone ? apply_folders_option(naming, own) : whole->given;
    const char *extension = path_extension(path);
    if (whole->parts_stand_alone && !codec_reads_extension(extension)) {
        extension += strlen(extension);
    }
    const char *stem = arena_printf(naming->arena, "%.*s%s", (int)(extension - path), path,
                                    whole->parts_stand_alone ? "" : own);
    bool keeps_extension = whole->parts_stand_alone || (is_sprite && naming->settings->keep_extension);
    return finish_name(naming, stem, keeps_extension ? extension : "", whole->path, name);
}

static inlay_status name_all(const Naming *naming, Sources *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        Source *source = &sources->items[i];
        Name *name = &source->name;
        name->stem_length = strlen(name->text);
        inlay_status status = source->part
                                  ? name_within(naming, source->whole, source->part->name, true, name)
                              : source->origin == SOURCE_ADDED ? INLAY_OK
                                                               : name_file(naming, source);
        if (status != INLAY_OK) {
            return status;
        }
        if (!name_make(naming->arena, name->text, name->stem_length, name)) {
            return log_no_memory(naming->log);
        }
    }
    return INLAY_OK;
}

static const char *describe(const Source *source) {
    return source->path ? source->path : "an image in memory";
}

static int compare_sources(const void *first, const void *second) {
    const Source *a = first;
    const Source *b = second;
    int order = name_compare(&a->name, &b->name);
    order = order ? order : (int)b->origin - (int)a->origin;
    return order ? order : strcmp(describe(a), describe(b));
}

static bool is_same_file(const Files *fs, const Source *a, const Source *b) {
    FileInfo a_info;
    FileInfo b_info;
    return a->path && b->path && file_info(fs, a->path, &a_info) == 0 &&
           file_info(fs, b->path, &b_info) == 0 && file_id_equal(a_info.id, b_info.id);
}

inlay_status fail_name_clash(const Source *first, const Source *second, inlay_log *log) {
    Place place = {second->path, second->name.text};
    if (first->whole && first->whole == second->whole) {
        return log_error(
            log, INLAY_BAD_INPUT, place,
            "two of its sprites would be named \"%s\". Rename one, or change the options for names",
            second->name.text);
    }
    return log_error(log, INLAY_BAD_INPUT, place,
                     "its sprite would be named \"%s\", and so would that of %s. Rename one, or --exclude it",
                     second->name.text, describe(first));
}

// One file that two inputs lead to is one sprite.
static inlay_status drop_repeats(const Files *fs, Sources *sources, inlay_log *log) {
    inlay_status status = INLAY_OK;
    size_t kept = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const Source *source = &sources->items[i];
        const Source *before = kept ? &sources->items[kept - 1] : NULL;
        bool is_taken = before && text_equal(before->name.text, source->name.text);
        if (is_taken && !source->part && is_same_file(fs, before, source)) {
            continue;
        }
        if (is_taken && !before->parts_stand_alone && !source->parts_stand_alone) {
            status = fail_name_clash(before, source, log);
        } else {
            sources->items[kept++] = *source;
        }
    }
    sources->count = kept;
    return status;
}

static inlay_status warn_of_lookalikes(const Sources *sources, const Allocator *allocator, inlay_log *log) {
    Arena arena = {allocator};
    TextMap folded_names = {allocator};
    bool has_memory = text_map_reserve(&folded_names, sources->count);
    for (size_t i = 0; i < sources->count && has_memory; i++) {
        const Source *source = &sources->items[i];
        if (source->parts_stand_alone) {
            continue;
        }
        Place place = {source->path, source->name.text};
        const char *folded = unicode_fold(&arena, source->name.text);
        has_memory = folded != NULL;
        size_t first = folded ? text_map_add(&folded_names, folded, i) : i;
        if (first != i) {
            log_warning(log, place,
                        "its name differs only in case or Unicode form from that of %s, so the two clash on "
                        "Windows and macOS. Rename one",
                        describe(&sources->items[first]));
        }
        if (source->part && strstr(source->name.text, "\uFFFD")) {
            log_warning(
                log, place,
                "a name within it is not UTF-8, so a sprite is called \"%s\". Rename that layer or slice",
                source->name.text);
        }
    }
    text_map_free(&folded_names);
    arena_free(&arena);
    return has_memory ? INLAY_OK : log_no_memory(log);
}

inlay_status name_sources(const Settings *settings, const Files *fs, Arena *arena, Sources *sources,
                          bool *used, inlay_log *log) {
    Replacer *replacer = replacer_create(settings->replace, used, arena);
    inlay_status status =
        replacer ? name_all(&(Naming){settings, fs, arena, replacer, log}, sources) : log_no_memory(log);
    replacer_destroy(replacer);
    if (status != INLAY_OK || sources->count == 0) {
        return status;
    }
    qsort(sources->items, sources->count, sizeof(Source), compare_sources);
    status = drop_repeats(fs, sources, log);
    return status == INLAY_OK ? warn_of_lookalikes(sources, arena->allocator, log) : status;
}

inlay_status name_animations(const Settings *settings, Arena *arena, FileAnimations animations, bool *used,
                             inlay_log *log) {
    Replacer *replacer = replacer_create(settings->replace, used, arena);
    inlay_status status = replacer ? INLAY_OK : log_no_memory(log);
    for (size_t i = 0; i < animations.count && status == INLAY_OK; i++) {
        FileAnimation *own = &animations.items[i];
        Name name = {0};
        status = name_within(&(Naming){settings, NULL, arena, replacer, log}, own->whole, own->animation.name,
                             false, &name);
        own->animation.name = name.text;
    }
    replacer_destroy(replacer);
    return status;
}
