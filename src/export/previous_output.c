#include "export/previous_output.h"

#include "base/file_recorder.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

enum { MOST_PREVIOUS_BYTES = 1 << 30, LAST_CODE_POINT = 0x10FFFF };

static void fail_unread(Export *export, const char *path, int error) {
    if (export_check_memory(export, error != ENOMEM)) {
        export->status = log_error(export->log, INLAY_BAD_INPUT, IN_FILE(path),
                                   "cannot be read: %s. Fix that, since packing builds on what it holds",
                                   file_error_text(error));
    }
}

Bytes export_read_previous(Export *export, const char *name) {
    const char *path = path_join(&export->arena, export->folder, name);
    const Files *fs = files_unrecorded(export->host->files);
    Scratch scratch = {export->arena.allocator};
    Bytes file = {0};
    int error =
        path && !export->status ? file_read(fs, path, MOST_PREVIOUS_BYTES, &scratch, &file, NULL) : ENOMEM;
    // Whatever else is in the way, writing the output will say so.
    if (error == ENOMEM || (error && error != ENOENT && file_kind(fs, path) == FILE_REGULAR)) {
        fail_unread(export, path, error);
    }
    const char *text =
        error || !file.size
            ? ""
            : export_text(export, arena_substring(&export->arena, (const char *)file.data, file.size));
    scratch_free(&scratch);
    return (Bytes){(const uint8_t *)text, error || export->status ? 0 : file.size};
}

const char *export_previous_text(Export *export) {
    const char *name = EXPORT_PRINTF(export, "%s%s", export->atlas->name, export->format->info.extension);
    return (const char *)export_read_previous(export, name).data;
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return at + (*at != '\0');
}

// The line after the first `start`, or the end of the text.
static const char *line_after(const char *text, const char *start) {
    const char *found = strstr(text, start);
    return found ? next_line(found) : "";
}

static const char *word_end(const char *at) {
    while (char_is_letter_or_digit(*at) || *at == '_') {
        at++;
    }
    return at;
}

// The frames' names and then the animations'. NULL if memory runs out.
static const char **all_names(Arena *arena, const Atlas *atlas) {
    const char **names = ARENA_ARRAY(arena, const char *, atlas->frame_count + atlas->animation_count);
    for (size_t i = 0; names && i < atlas->frame_count; i++) {
        names[i] = atlas->frames[i].name;
    }
    for (size_t i = 0; names && i < atlas->animation_count; i++) {
        names[atlas->frame_count + i] = atlas->animations[i].name;
    }
    return names;
}

// NULL after any failure.
static const char **choose_names(Export *export, const char *const *names, size_t count, Spelling spelling,
                                 const char *const *owners, PreviousNames previous) {
    previous.failed |= export->status != INLAY_OK;
    NameRequest request = {names, count, spelling, owners, previous, NULL, export->host->files, export->log};
    const char **chosen = stable_names(&export->arena, request);
    return export_check_memory(export, chosen != NULL) ? chosen : NULL;
}

static bool name_both(Export *export, Spelling spelling, PreviousNames sprites, PreviousNames animations,
                      AtlasNames *names) {
    const Atlas *atlas = export->atlas;
    const char **all = all_names(&export->arena, atlas);
    names->sprites = choose_names(export, all, atlas->frame_count, spelling, NULL, sprites);
    all = all ? all + atlas->frame_count : NULL;
    names->animations = choose_names(export, all, atlas->animation_count, spelling, NULL, animations);
    return names->sprites && names->animations;
}

// `at` follows the opening quote. Its escapes are those of LANGUAGE_C.
static const char *read_c_string(Arena *arena, const char *at) {
    Buffer text = {arena->allocator};
    for (; *at && *at != '"' && *at != '\n'; at++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            buffer_char(&text, (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + at[3] - '0'));
            at += 3;
        } else {
            at += *at == '\\' && at[1];
            buffer_char(&text, *at);
        }
    }
    return buffer_move_text(&text, arena);
}

// The constants of one kind, and the rows of their table, are in the same order.
static PreviousNames read_c_constants(Arena *arena, const char *text, const char *prefix, const char *kind,
                                      const char *table) {
    const char *start = arena_printf(arena, "%s_%s_", prefix, kind);
    PreviousNames previous = {arena->allocator, .failed = !start};
    const char *row = line_after(text, table);
    for (const char *line = text; *line && !previous.failed; line = next_line(line)) {
        const char *constant = text_skip_blanks(line);
        if (text_starts_with(constant, start) && text_starts_with(text_skip_blanks(row), "{\"")) {
            constant += strlen(start);
            const char *name = read_c_string(arena, text_skip_blanks(row) + 2);
            previous_names_add(
                &previous,
                name ? arena_substring(arena, constant, (size_t)(word_end(constant) - constant)) : NULL,
                name);
            row = next_line(row);
        }
    }
    return previous;
}

bool names_for_c(Export *export, const char *prefix, AtlasNames *names) {
    Arena *arena = &export->arena;
    const char *text = export_previous_text(export);
    return name_both(
        export, SPELL_CONSTANT, read_c_constants(arena, text, prefix, "SPRITE", "static const InlaySprite "),
        read_c_constants(arena, text, prefix, "ANIMATION", "static const InlayAnimation "), names);
}

// A formatter may have changed the quotes, or moved a long value to a line of its own.
static PreviousNames read_typescript_constants(Arena *arena, const char *text, const char *start) {
    static const char blanks[] = " \t\r\n";
    PreviousNames previous = {arena->allocator};
    for (const char *at = line_after(text, start); !previous.failed;) {
        const char *key = at + strspn(at, blanks);
        const char *colon = word_end(key);
        const char *value = *colon == ':' ? colon + 1 + strspn(colon + 1, blanks) : "";
        const char *end = *value == '"' || *value == '\'' ? json_string_end(value) : NULL;
        if (!end) {
            break;
        }
        const char *name = json_string_content(arena, (JsonSpan){value, end});
        previous_names_add(&previous, name ? arena_substring(arena, key, (size_t)(colon - key)) : NULL, name);
        at = next_line(end);
    }
    return previous;
}

bool names_for_typescript(Export *export, AtlasNames *names) {
    Arena *arena = &export->arena;
    const char *text = export_previous_text(export);
    return name_both(export, SPELL_IDENTIFIER, read_typescript_constants(arena, text, "const Sprites ="),
                     read_typescript_constants(arena, text, "const Animations ="), names);
}

static const char *read_css_identifier(Arena *arena, const char *at) {
    Buffer text = {arena->allocator};
    for (; (uint8_t)*at > ' '; at++) {
        if (*at == '\\' && char_hex_value(at[1]) >= 0) {
            char *end = NULL;
            utf8_write(&text, (int32_t)min_size(strtoul(at + 1, &end, 16), LAST_CODE_POINT));
            at = end - (*end != ' ');
        } else {
            at += *at == '\\' && at[1];
            buffer_char(&text, *at);
        }
    }
    return buffer_move_text(&text, arena);
}

// A class's owner is in a comment at the end of its line.
static PreviousNames read_css_classes(Arena *arena, const char *text) {
    static const char comment[] = "} /* ";
    PreviousNames previous = {arena->allocator};
    for (const char *line = text; *line && !previous.failed; line = next_line(line)) {
        if (*line == '.') {
            const char *end = line + strcspn(line, "\n");
            const char *at = line;
            while (at < end && (*at != '}' || !text_starts_with(at, comment))) {
                at++;
            }
            const char *owner = at < end ? read_css_identifier(arena, at + strlen(comment)) : NULL;
            previous_names_add(&previous, owner || at == end ? read_css_identifier(arena, line + 1) : NULL,
                               owner);
        }
    }
    return previous;
}

// The output's name keeps the classes apart from a page's own.
bool names_for_css(Export *export, AtlasNames *names, AtlasNames *owners) {
    const Atlas *atlas = export->atlas;
    Arena *arena = &export->arena;
    size_t count = atlas->frame_count + atlas->animation_count;
    const char **all = all_names(arena, atlas);
    const char **classes = ARENA_ARRAY(arena, const char *, count);
    if (!export_check_memory(export, all && classes)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        classes[i] = EXPORT_PRINTF(export, "%s-%s", atlas->base_name, all[i]);
        all[i] = i < atlas->frame_count ? all[i] : EXPORT_PRINTF(export, "animation:%s", all[i]);
    }
    PreviousNames previous = read_css_classes(arena, export_previous_text(export));
    const char **given = choose_names(export, classes, count, SPELL_CLASS, all, previous);
    *names = (AtlasNames){given, given ? given + atlas->frame_count : NULL};
    *owners = (AtlasNames){all, all + atlas->frame_count};
    return given != NULL;
}

/** The files and folders below a folder of resources, by their paths from the output's folder. */
typedef struct Walk {
    Export *export;
    const char *folder; /**< The one being listed. */
    PathList files, folders;
} Walk;

static bool note_entry(void *context, const char *entry, FileKind kind) {
    Walk *walk = context;
    if (kind == FILE_FOLDER ||
        (kind == FILE_REGULAR && text_equal(path_extension(entry), walk->export->format->info.extension))) {
        path_list_add(kind == FILE_FOLDER ? &walk->folders : &walk->files,
                      path_join(&walk->export->arena, walk->folder, entry));
    }
    return true;
}

static void list_resources(Walk *walk) {
    Export *export = walk->export;
    const Files *fs = files_unrecorded(export->host->files);
    for (size_t i = 0; i < walk->folders.count && !export->status; i++) {
        walk->folder = walk->folders.items[i];
        const char *path = path_join(&export->arena, export->folder, walk->folder);
        bool is_link = path && i > 0 && file_is_link(fs, path);
        int error = !path ? ENOMEM : is_link ? 0 : folder_list(fs, path, note_entry, walk);
        if (error && error != ENOENT && error != ENOTDIR) {
            fail_unread(export, path, error);
        }
    }
    if (walk->files.count) {
        walk->files.count = texts_sort_unique(walk->files.items, walk->files.count);
    }
    export_check_memory(export, !walk->files.failed && !walk->folders.failed);
}

// The sprite's name is the resource's, which Godot's editor keeps when it saves the file. A copy that the
// user made is told by its path, which is not spelled from that name.
static void add_resource(Arena *arena, const char *text, const char *path, PreviousNames *previous) {
    static const char key[] = "\nresource_name = ";
    const char *value = strstr(text, key);
    value = value ? value + strlen(key) : "";
    const char *end = *value == '"' ? json_string_end(value) : NULL;
    const char *name = end ? json_string_content(arena, (JsonSpan){value, end}) : NULL;
    const char *plain = name ? identifier_of(arena, name, SPELL_PATH) : NULL;
    previous->failed |= end && !plain;
    if (!plain || text_starts_with(path, plain)) {
        previous_names_add(previous, arena_substring(arena, path, (size_t)(path_extension(path) - path)),
                           name);
    }
}

const char **names_for_godot(Export *export, const char *folder) {
    const Atlas *atlas = export->atlas;
    Arena *arena = &export->arena;
    Walk walk = {export, NULL, {arena->allocator}, {arena->allocator}};
    path_list_add(&walk.folders, arena_printf(arena, "%s%s", atlas->name, folder));
    list_resources(&walk);
    PreviousNames previous = {arena->allocator};
    for (size_t i = 0; i < walk.files.count && !export->status; i++) {
        const char *name = walk.files.items[i];
        add_resource(arena, (const char *)export_read_previous(export, name).data,
                     name + strlen(walk.folders.items[0]) + 1, &previous);
    }
    path_list_free(&walk.files);
    path_list_free(&walk.folders);
    return choose_names(export, all_names(arena, atlas), atlas->frame_count, SPELL_PATH, NULL, previous);
}
