// A frame's name is any text, but its file must stay in the folder and be valid on every system.
#include "base/page_files.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "export/stable_names.h"
#include "import/project_text.h"
#include "import/unpack/unpack.h"

// Each is tried on every name at every pack.
enum { MOST_REPLACEMENTS = 1000, DEEPEST_FOLDER = 32, LONGEST_PATH = 800, LONGEST_SUFFIX = 16 };

static const char *stem_of(const Name *name, const TextMap *all_names, Arena *arena) {
    char *stem = arena_substring(arena, name->text, name->stem_length);
    if (stem && name->text[name->stem_length] && text_map_find(all_names, stem) != TEXT_MAP_MISSING) {
        stem = arena_text(arena, name->text); // "a.png" beside "a"
    }
    if (!stem) {
        return NULL;
    }
    size_t length = strlen(path_use_slashes(stem));
    while (length > LONGEST_PATH || (length > 0 && (uint8_t)stem[length] >> 6 == 2)) {
        length--;
    }
    stem[length] = '\0';
    int depth = 0;
    for (char *slash = stem; (slash = strchr(slash, '/')); slash++) {
        *slash = ++depth > DEEPEST_FOLDER ? '_' : '/';
    }
    if (text_equal(path_extension(stem), ".9")) { // the file would be taken for a nine-patch with guides
        stem[length - 2] = '_';
    }
    return stem;
}

static const char **spell_stems(const inlay_atlas *atlas, Arena *arena) {
    TextMap all_names = {0};
    const char **stems = ARENA_ARRAY(arena, const char *, atlas->frame_count);
    const char **owners = ARENA_ARRAY(arena, const char *, atlas->frame_count);
    bool done = stems && owners && text_map_reserve(&all_names, atlas->frame_count);
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        owners[i] = atlas->frames[i].name.text;
        text_map_add(&all_names, owners[i], i);
    }
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        done = (stems[i] = stem_of(&atlas->frames[i].name, &all_names, arena)) != NULL;
    }
    text_map_free(&all_names);
    return done ? stable_names(arena, (NameRequest){stems, atlas->frame_count, SPELL_PATH, owners}) : NULL;
}

// A replacement's text starts after its last =, and a project file reads a backslash in a name as a slash.
static bool can_restore(const char *name) {
    for (const char *at = name; *at; at++) {
        if ((uint8_t)*at < ' ' || *at == '=' || *at == '\\') {
            return false;
        }
    }
    return strlen(name) <= LONGEST_PATH;
}

static void append_escaped(Buffer *out, const char *text, size_t length, const char *special, char escape) {
    for (size_t i = 0; i < length; i++) {
        if (strchr(special, text[i])) {
            buffer_char(out, escape);
        }
        buffer_char(out, text[i]);
    }
}

// A companion is renamed with its sprite, and keeps its suffix.
static const char *replacement(Arena *arena, const UnpackedNames *names, size_t index, const Name *to) {
    Buffer text = {0};
    buffer_char(&text, '^');
    append_escaped(&text, names->stems[index], strlen(names->stems[index]), ".^$+()[]{}", '\\');
    bool has_suffixes = false;
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (names->suffixes[plane]) {
            buffer_printf(&text, "%s%s|", has_suffixes ? "" : "(", names->suffixes[plane]);
            has_suffixes = true;
        }
    }
    buffer_text(&text, has_suffixes ? ")" : "");
    buffer_text(&text, names->keeps_extension ? "\\.png$=" : "$=");
    append_escaped(&text, to->text, to->stem_length, "$", '$');
    buffer_printf(&text, "%s%s", has_suffixes ? "${1}" : "", to->text + to->stem_length);
    return buffer_move_text(&text, arena);
}

// What the companion's page adds to the colour's name, so that packing names it as before.
static const char *first_choice(const inlay_atlas *atlas, Plane plane, Arena *arena) {
    const ImportedPage *companion = atlas->pages[0].companions[plane];
    const char *color = page_files_base(arena, atlas->pages[0].page.image ? atlas->pages[0].page.image : "");
    const char *own = companion ? page_files_base(arena, path_name(companion->image)) : NULL;
    if (!color || (companion && !own)) {
        return NULL;
    }
    const char *added = own && text_starts_with(own, color) ? own + strlen(color) : "";
    bool is_plain = (*added == '_' || *added == '-') && added[1] && strlen(added) <= LONGEST_SUFFIX;
    for (size_t i = 1; is_plain && added[i]; i++) {
        is_plain = char_is_letter_or_digit(added[i]);
    }
    return is_plain ? added : arena_printf(arena, "_%c", *plane_names[plane]);
}

static bool ends_any(const char *suffix, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t length = texts[i] ? strlen(texts[i]) : 0;
        if (length >= strlen(suffix) && text_equal_any_case(texts[i] + length - strlen(suffix), suffix)) {
            return true;
        }
    }
    return false;
}

// No sprite's own file may end in one, or it could be taken for a companion.
static bool choose_suffixes(const inlay_atlas *atlas, Arena *arena, UnpackedNames *names) {
    names->suffixes[PLANE_COLOR] = "";
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT; plane++) {
        if (!imported_companion(atlas, plane)) {
            continue;
        }
        const char *first = first_choice(atlas, plane, arena);
        const char *suffix = first;
        // Numbers double, so that names which end in many of them cannot make this slow.
        for (size_t number = 2; suffix && (ends_any(suffix, names->stems, atlas->frame_count) ||
                                           ends_any(suffix, names->suffixes, plane));
             number *= 2) {
            suffix = number ? arena_printf(arena, "%s%zu", first, number) : NULL;
        }
        if (!(names->suffixes[plane] = suffix)) {
            return false;
        }
    }
    return true;
}

static bool mostly_end_in_png(const inlay_atlas *atlas) {
    size_t count = 0;
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const Name *name = &atlas->frames[i].name;
        count += text_equal(name->text + name->stem_length, ".png");
    }
    return 2 * count > atlas->frame_count;
}

// A name that is given back must not be what another file is called, or both would be replaced in turn.
static bool restore_names(const inlay_atlas *atlas, const TextMap *by_file, Arena *arena,
                          UnpackedNames *names, inlay_log *log) {
    size_t lost_count = 0;
    size_t first_lost = 0;
    TextList *list = &names->replacements;
    for (size_t i = 0; i < atlas->frame_count; i++) {
        const char *name = atlas->frames[i].name.text;
        if (text_equal(name, names->names[i])) {
            continue;
        }
        if (list->count == MOST_REPLACEMENTS || !can_restore(name) ||
            text_map_find(by_file, name) != TEXT_MAP_MISSING) {
            first_lost = lost_count++ ? first_lost : i;
        } else if ((list->items[list->count++] = replacement(arena, names, i, &atlas->frames[i].name))) {
            names->names[i] = name;
        } else {
            return false;
        }
    }
    if (lost_count) {
        const inlay_frame *frame = &atlas->frames[first_lost].frame;
        log_warning(log, ((Place){frame->file, frame->name}),
                    "%zu name%s cannot be kept in the project: \"%s\" becomes \"%s\". To keep them all, give "
                    "this file to `inlay pack` instead",
                    lost_count, plural(lost_count), frame->name, names->names[first_lost]);
    }
    return true;
}

bool unpack_names(const inlay_atlas *atlas, Arena *arena, UnpackedNames *names, inlay_log *log) {
    *names = (UnpackedNames){.stems = spell_stems(atlas, arena),
                             .names = ARENA_ARRAY(arena, const char *, atlas->frame_count),
                             .keeps_extension = mostly_end_in_png(atlas),
                             .replacements = {ARENA_ARRAY(arena, const char *, MOST_REPLACEMENTS)}};
    TextMap by_file = {0};
    bool done =
        names->stems && names->names && names->replacements.items && choose_suffixes(atlas, arena, names);
    for (size_t i = 0; i < atlas->frame_count && done; i++) {
        names->names[i] = arena_printf(arena, "%s%s", names->stems[i], names->keeps_extension ? ".png" : "");
        done = names->names[i] && text_map_add(&by_file, names->names[i], i) != TEXT_MAP_MISSING;
    }
    done = done && restore_names(atlas, &by_file, arena, names, log);
    text_map_free(&by_file);
    return done;
}
