#include "export/identifiers.h"

#include "base/file_recorder.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <stdio.h>

// File systems allow 255 bytes, which leaves room for a number and an extension.
enum { LONGEST_PATH_PART = 200 };

// With no underscore doubled or at either end, since C and C++ reserve such names.
static void spell_words(Buffer *out, const char *name, bool in_capitals) {
    bool is_word_due = false;
    for (size_t length = 1; *name; name += length) {
        int32_t code_point = (uint8_t)*name;
        length = code_point < 0x80 ? 1 : max_size(utf8_read(name, &code_point), 1);
        bool is_foreign = code_point >= 0x80;
        if (!is_foreign && !char_is_letter_or_digit(*name)) {
            is_word_due = true;
            continue;
        }
        if (is_word_due && out->size) {
            buffer_char(out, '_');
        }
        is_word_due = false;
        if (is_foreign) {
            buffer_printf(out, "%c%04X", in_capitals ? 'U' : 'u', (unsigned)code_point);
        } else {
            buffer_char(out, (char)(in_capitals && *name >= 'a' ? *name - 'a' + 'A' : *name));
        }
    }
    if (!out->size) {
        buffer_text(out, in_capitals ? "UNNAMED" : "unnamed");
    }
}

static void spell_identifier(Buffer *out, const char *name) {
    spell_words(out, name, false);
    if (!out->failed && char_is_digit((char)out->data[0]) && buffer_reserve(out, 1)) {
        memmove(out->data + 1, out->data, out->size++);
        out->data[0] = '_';
    }
}

// A folder keeps no dot, so that it cannot have the name of another sprite's file.
static void spell_path_part(Buffer *out, const char *part, size_t length) {
    bool is_folder = part[length] == '/';
    while (length > LONGEST_PATH_PART || ((uint8_t)part[length] >> 6 == 2 && length > 0)) {
        length--;
    }
    if (length == 0 || path_starts_with_device(part)) {
        buffer_char(out, '_');
    }
    for (size_t i = 0; i < length; i++) {
        bool is_outermost = i == 0 || i + 1 == length;
        bool is_unsafe = (uint8_t)part[i] < ' ' || strchr("<>:\"\\|?*\x7F", part[i]) ||
                         (part[i] == '.' && (is_outermost || is_folder)) || (part[i] == ' ' && is_outermost);
        buffer_char(out, (char)(is_unsafe ? '_' : part[i]));
    }
}

static void spell_path(Buffer *out, const char *name) {
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(name, '/')) {
        spell_path_part(out, name, (size_t)(slash - name));
        buffer_char(out, '/');
        name = slash + 1;
    }
    spell_path_part(out, name, strlen(name));
}

static void spell_class(Buffer *out, const char *name) {
    for (; *name; name++) {
        buffer_char(out, (char)((uint8_t)*name <= ' ' || *name == '/' ? '-' : *name));
    }
}

const char *identifier_of(Arena *arena, const char *name, Spelling spelling) {
    Buffer text = {arena->allocator};
    if (spelling == SPELL_PATH) {
        spell_path(&text, name);
    } else if (spelling == SPELL_CLASS) {
        spell_class(&text, name);
    } else if (spelling == SPELL_IDENTIFIER) {
        spell_identifier(&text, name);
    } else if (spelling == SPELL_CONSTANT) {
        spell_words(&text, name, true);
    }
    return spelling == SPELL_AS_IS ? name : buffer_move_text(&text, arena);
}

// Equal for identifiers that a language or a file system takes to be one. NULL if memory runs out.
static const char *identifier_key(Arena *arena, const char *identifier, Spelling spelling) {
    return identifier && spelling == SPELL_PATH ? unicode_fold(arena, identifier) : identifier;
}

typedef struct Numbering {
    Arena *arena;
    Spelling spelling;
    const char **results;
    size_t *owners;       /**< For each name, the one that has its identifier: itself once it has one. */
    size_t *last_numbers; /**< For each owner, how many numbered forms of its identifier have been tried. */
    TextMap taken;
} Numbering;

static bool claim(Numbering *naming, size_t index) {
    const char *key = identifier_key(naming->arena, naming->results[index], naming->spelling);
    naming->owners[index] = key ? text_map_add(&naming->taken, key, index) : TEXT_MAP_MISSING;
    return naming->owners[index] != TEXT_MAP_MISSING;
}

static bool claim_numbered(Numbering *naming, size_t index) {
    const char *plain = naming->results[index];
    size_t *last_number = &naming->last_numbers[naming->owners[index]];
    bool done = true;
    while (done && naming->owners[index] != index) {
        naming->results[index] = arena_printf(naming->arena, "%s_%zu", plain, 1 + ++*last_number);
        done = claim(naming, index);
    }
    return done;
}

static bool make_distinct(Numbering *naming, const char *const *names, size_t count) {
    bool done = text_map_reserve(&naming->taken, count);
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < count && done; i++) {
            bool is_unchanged = naming->spelling == SPELL_CONSTANT
                                    ? text_equal_any_case(names[i], naming->results[i])
                                    : text_equal(names[i], naming->results[i]);
            done = is_unchanged != (round == 0) || claim(naming, i);
        }
    }
    for (size_t i = 0; i < count && done; i++) {
        done = claim_numbered(naming, i);
    }
    text_map_free(&naming->taken);
    return done;
}

const char **identifiers_from(Arena *arena, const char *const *names, size_t count, Spelling spelling) {
    Numbering naming = {arena,
                        spelling,
                        ARENA_ARRAY(arena, const char *, count),
                        ARENA_ARRAY(arena, size_t, count),
                        ARENA_ARRAY(arena, size_t, count),
                        {arena->allocator}};
    bool done = names && naming.results && naming.owners && naming.last_numbers;
    for (size_t i = 0; i < count && done; i++) {
        done = (naming.results[i] = identifier_of(arena, names[i], spelling)) != NULL;
    }
    return done && make_distinct(&naming, names, count) ? naming.results : NULL;
}

enum { HASH_DIGITS = 6 };

typedef struct Entry {
    const char *owner, *plain, *hashed;
    size_t first;      /**< The first entry with its plain spelling. */
    const char *clash; /**< Another owner that has or had that spelling, or NULL. */
    /** For a first entry: the previous output has all these names' numbered forms, but not their owners. */
    bool was_numbered;
} Entry;

typedef struct StableNaming {
    Arena *arena;
    NameRequest request;
    Entry *entries;
    const char **numbered, **results;
    TextMap by_owner;
    TextMap taken;   /**< To an index of the previous names, or past them. */
    TextMap unowned; /**< Previous identifiers whose owners are not known. */
    bool failed;
} StableNaming;

void previous_names_add(PreviousNames *names, const char *identifier, const char *owner) {
    names->failed |= !identifier || !ARRAY_ADD(names->allocator, names->items, names->count, names->capacity,
                                               (PreviousName){identifier, owner});
}

static size_t add(StableNaming *naming, TextMap *map, const char *key, size_t index) {
    size_t stored = key ? text_map_add(map, key, index) : TEXT_MAP_MISSING;
    naming->failed |= stored == TEXT_MAP_MISSING;
    return stored == TEXT_MAP_MISSING ? index : stored;
}

static bool has(const TextMap *map, const char *key) {
    return text_map_find(map, key) != TEXT_MAP_MISSING;
}

static const char *key_of(const StableNaming *naming, const char *identifier) {
    return identifier_key(naming->arena, identifier, naming->request.spelling);
}

static void spell_entries(StableNaming *naming) {
    const NameRequest *request = &naming->request;
    TextMap by_spelling = {naming->arena->allocator};
    for (size_t i = 0; i < request->count && !naming->failed; i++) {
        Entry *entry = &naming->entries[i];
        entry->owner = request->owners ? request->owners[i] : request->names[i];
        entry->plain = identifier_of(naming->arena, request->names[i], request->spelling);
        entry->first = add(naming, &by_spelling, key_of(naming, entry->plain), i);
        unsigned hash = (unsigned)(hash_text(entry->owner) >> (64 - 4 * HASH_DIGITS));
        entry->hashed =
            arena_printf(naming->arena, request->spelling == SPELL_CONSTANT ? "%s_%06X" : "%s_%06x",
                         entry->plain ? entry->plain : "", hash);
        naming->failed |= !entry->hashed;
        add(naming, &naming->by_owner, entry->owner, i);
        // A sprite and an animation of one name may share a list, without a clash: the sprite comes first.
        Entry *first = &naming->entries[entry->first];
        if (request->spelling == SPELL_PATH ? !text_equal(entry->owner, first->owner)
                                            : !text_equal(request->names[i], request->names[entry->first])) {
            entry->clash = first->owner;
            first->clash = entry->owner;
        }
    }
    for (size_t i = 0; i < request->count && !naming->failed; i++) {
        Entry *entry = &naming->entries[i];
        entry->clash = entry->clash ? entry->clash : naming->entries[entry->first].clash;
    }
    text_map_free(&by_spelling);
}

// Each string in double quotes, and each word's ending that could be a hash.
static void index_text(StableNaming *naming, TextMap *found) {
    const char *text = naming->request.previous_text;
    for (const char *at = strchr(text, '"'); at && !naming->failed;) {
        const char *end = json_string_end(at);
        if (end) {
            add(naming, found, json_string_content(naming->arena, (JsonSpan){at, end}), 0);
        }
        at = strchr(end ? end : at + strcspn(at, "\r\n"), '"');
    }
    for (const char *at = strchr(text, '_'); at && !naming->failed; at = strchr(at + 1, '_')) {
        uint32_t hash = 0;
        if (text_read_hex(at + 1, HASH_DIGITS, &hash)) {
            add(naming, found, arena_substring(naming->arena, at, 1 + HASH_DIGITS), 0);
        }
    }
}

// A name that the text quotes had its plain spelling, unless its hash is there too, or a clashing name is
// quoted.
static void find_previous_in_text(StableNaming *naming) {
    size_t count = naming->request.count;
    TextMap found = {naming->arena->allocator};
    size_t *quoted = ARENA_ARRAY(naming->arena, size_t, count); // by first entry: one plus its index, or more
    naming->failed |= !quoted;
    index_text(naming, &found);
    for (size_t i = 0; i < count && !naming->failed; i++) {
        const Entry *entry = &naming->entries[i];
        if (has(&found, entry->hashed + strlen(entry->plain))) {
            previous_names_add(&naming->request.previous, entry->hashed, entry->owner);
        } else if (entry->clash && has(&found, entry->owner)) {
            quoted[entry->first] = quoted[entry->first] ? SIZE_MAX : i + 1;
        }
    }
    for (size_t i = 0; i < count && !naming->failed; i++) {
        if (quoted[i] && quoted[i] != SIZE_MAX) {
            const Entry *entry = &naming->entries[quoted[i] - 1];
            previous_names_add(&naming->request.previous, entry->plain, entry->owner);
        }
    }
    naming->failed |= naming->request.previous.failed;
    text_map_free(&found);
}

// Whether it is the plain or the hashed spelling, perhaps with a number.
static bool is_spelling_of(const char *identifier, const Entry *entry) {
    const char *start = text_starts_with(identifier, entry->hashed) ? entry->hashed : entry->plain;
    const char *rest = text_starts_with(identifier, start) ? identifier + strlen(start) : "?";
    return !*rest || (*rest == '_' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]);
}

// What a sprite that is gone had stays taken too. Of two for one owner, the longer is a copy.
static void keep_previous(StableNaming *naming) {
    const PreviousNames *previous = &naming->request.previous;
    for (size_t i = 0; i < previous->count && !naming->failed; i++) {
        PreviousName old = previous->items[i];
        size_t owner = old.owner ? text_map_find(&naming->by_owner, old.owner) : TEXT_MAP_MISSING;
        if (!old.owner) {
            add(naming, &naming->unowned, old.identifier, 0);
        } else if (owner == TEXT_MAP_MISSING) {
            add(naming, &naming->taken, key_of(naming, old.identifier), i);
        } else if (is_spelling_of(old.identifier, &naming->entries[owner]) &&
                   add(naming, &naming->taken, key_of(naming, old.identifier), i) == i) {
            const char **result = &naming->results[owner];
            *result = *result && strcmp(*result, old.identifier) < 0 ? *result : old.identifier;
        }
    }
    for (size_t i = 0; i < naming->request.count && !naming->failed; i++) {
        Entry *first = &naming->entries[naming->entries[i].first];
        first->was_numbered = (first == &naming->entries[i] || first->was_numbered) &&
                              has(&naming->unowned, naming->numbered[i]);
    }
}

static bool claim_stable(StableNaming *naming, size_t index, const char *identifier) {
    const PreviousNames *previous = &naming->request.previous;
    Entry *entry = &naming->entries[index];
    size_t taker = add(naming, &naming->taken, key_of(naming, identifier), previous->count + index);
    if (taker == previous->count + index) {
        naming->results[index] = identifier;
    } else if (!entry->clash) {
        entry->clash = taker < previous->count ? previous->items[taker].owner
                                               : naming->entries[taker - previous->count].owner;
    }
    return taker == previous->count + index;
}

static void name_the_rest(StableNaming *naming) {
    size_t count = naming->request.count;
    for (size_t i = 0; i < count && !naming->failed; i++) {
        const Entry *entry = &naming->entries[i];
        if (!naming->results[i] && !has(&naming->unowned, entry->hashed) &&
            (!entry->clash || naming->entries[entry->first].was_numbered)) {
            claim_stable(naming, i, naming->numbered[i]);
        }
    }
    for (size_t i = 0; i < count && !naming->failed; i++) {
        const char *hashed = naming->entries[i].hashed;
        // The index makes a list that repeats one name take linear time.
        for (size_t number = i + 2; !naming->results[i] && !naming->failed; number++) {
            if (!claim_stable(naming, i, hashed)) {
                hashed = arena_printf(naming->arena, "%s_%zu", naming->entries[i].hashed, number);
            }
        }
    }
}

static void report_clashes(const StableNaming *naming) {
    size_t count = 0;
    size_t shown = 0;
    for (size_t i = naming->request.count; i-- > 0;) {
        const Entry *entry = &naming->entries[i];
        if (!text_equal(naming->results[i], entry->clash ? entry->plain : naming->numbered[i])) {
            shown = i;
            count++;
        }
    }
    if (count == 0) {
        return;
    }
    files_mark_uncacheable(naming->request.fs);
    const Entry *entry = &naming->entries[shown];
    char more[64] = "";
    if (count > 1) {
        snprintf(more, sizeof more, ", as with %zu more name%s", count - 1, plural(count - 1));
    }
    if (entry->clash && has(&naming->by_owner, entry->clash)) {
        log_warning(
            naming->request.log, (Place){.sprite = entry->owner},
            "\"%s\" and \"%s\" would both be %s, so the first is %s%s. Rename one of them: without the "
            "earlier output, neither gets %s",
            entry->owner, entry->clash, entry->plain, naming->results[shown], more, entry->plain);
    } else {
        log_warning(
            naming->request.log, (Place){.sprite = entry->owner},
            "\"%s\" is %s, because %s has stood for \"%s\"%s. If nothing uses that meaning, delete the "
            "output and pack again to get the plain name",
            entry->owner, naming->results[shown], entry->plain, entry->clash ? entry->clash : "another name",
            more);
    }
}

const char **stable_names(Arena *arena, NameRequest request) {
    StableNaming naming = {arena, request, ARENA_ARRAY(arena, Entry, request.count),
                           identifiers_from(arena, request.names, request.count, request.spelling),
                           ARENA_ARRAY(arena, const char *, request.count)};
    naming.by_owner = naming.taken = naming.unowned = (TextMap){arena->allocator};
    naming.failed = !naming.entries || !naming.numbered || !naming.results || request.previous.failed;
    spell_entries(&naming);
    if (request.previous_text && !naming.failed) {
        find_previous_in_text(&naming);
    }
    keep_previous(&naming);
    name_the_rest(&naming);
    if (!naming.failed) {
        report_clashes(&naming);
    }
    memory_free(request.previous.allocator, naming.request.previous.items);
    text_map_free(&naming.by_owner);
    text_map_free(&naming.taken);
    text_map_free(&naming.unowned);
    return naming.failed ? NULL : naming.results;
}
