#include "export/stable_names.h"

#include "base/file_trace.h"
#include "base/hash.h"
#include "base/json_token.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/text_map.h"

#include <stdio.h>
#include <stdlib.h>

enum { HASH_DIGITS = 6 };

typedef struct Entry {
    const char *owner, *plain, *hashed;
    size_t first;      /**< The first entry with its plain spelling. */
    const char *rival; /**< Another owner that has or had that spelling, or NULL. */
    /** For a first entry: the earlier output has each of these names' numbered forms, but not their owners.
     */
    bool was_numbered;
} Entry;

typedef struct Naming {
    Arena *arena;
    NameRequest request;
    Entry *entries;
    const char **numbered, **results;
    TextMap by_owner;
    TextMap taken;   /**< To an index of the earlier holders, or past them. */
    TextMap unowned; /**< Earlier identifiers whose owners are not known. */
    bool failed;
} Naming;

void holders_add(Holders *holders, const char *identifier, const char *owner) {
    if (identifier && array_make_room(&holders->items, &holders->capacity, holders->count, sizeof(Holder))) {
        holders->items[holders->count++] = (Holder){identifier, owner};
    } else {
        holders->failed = true;
    }
}

static size_t add(Naming *naming, TextMap *map, const char *key, size_t index) {
    size_t stored = key ? text_map_add(map, key, index) : TEXT_MAP_MISSING;
    naming->failed |= stored == TEXT_MAP_MISSING;
    return stored == TEXT_MAP_MISSING ? index : stored;
}

static bool has(const TextMap *map, const char *key) {
    return text_map_find(map, key) != TEXT_MAP_MISSING;
}

static const char *key_of(const Naming *naming, const char *identifier) {
    return identifier_key(naming->arena, identifier, naming->request.spelling);
}

static void spell_entries(Naming *naming) {
    const NameRequest *request = &naming->request;
    TextMap by_spelling = {0};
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
        // A sprite and an animation of one name may share a list, and are no rivals: the sprite comes first.
        Entry *first = &naming->entries[entry->first];
        if (request->spelling == SPELL_PATH ? !text_equal(entry->owner, first->owner)
                                            : !text_equal(request->names[i], request->names[entry->first])) {
            entry->rival = first->owner;
            first->rival = entry->owner;
        }
    }
    for (size_t i = 0; i < request->count && !naming->failed; i++) {
        Entry *entry = &naming->entries[i];
        entry->rival = entry->rival ? entry->rival : naming->entries[entry->first].rival;
    }
    text_map_free(&by_spelling);
}

// Each string in double quotes, and each word's ending that could be a hash.
static void index_text(Naming *naming, TextMap *found) {
    const char *text = naming->request.earlier_text;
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

// A name that the text quotes had its plain spelling, unless its hash is there too, or a rival is quoted.
static void find_holders_in_text(Naming *naming) {
    size_t count = naming->request.count;
    TextMap found = {0};
    size_t *quoted = ARENA_ARRAY(naming->arena, size_t, count); // by first entry: one plus its index, or more
    naming->failed |= !quoted;
    index_text(naming, &found);
    for (size_t i = 0; i < count && !naming->failed; i++) {
        const Entry *entry = &naming->entries[i];
        if (has(&found, entry->hashed + strlen(entry->plain))) {
            holders_add(&naming->request.earlier, entry->hashed, entry->owner);
        } else if (entry->rival && has(&found, entry->owner)) {
            quoted[entry->first] = quoted[entry->first] ? SIZE_MAX : i + 1;
        }
    }
    for (size_t i = 0; i < count && !naming->failed; i++) {
        if (quoted[i] && quoted[i] != SIZE_MAX) {
            const Entry *entry = &naming->entries[quoted[i] - 1];
            holders_add(&naming->request.earlier, entry->plain, entry->owner);
        }
    }
    naming->failed |= naming->request.earlier.failed;
    text_map_free(&found);
}

// Whether it is the plain or the hashed spelling, perhaps with a number.
static bool is_spelling_of(const char *identifier, const Entry *entry) {
    const char *start = text_starts_with(identifier, entry->hashed) ? entry->hashed : entry->plain;
    const char *rest = text_starts_with(identifier, start) ? identifier + strlen(start) : "?";
    return !*rest || (*rest == '_' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]);
}

// What a sprite that is gone had stays taken too. Of two for one owner, the longer is a copy.
static void keep_earlier(Naming *naming) {
    const Holders *earlier = &naming->request.earlier;
    for (size_t i = 0; i < earlier->count && !naming->failed; i++) {
        Holder holder = earlier->items[i];
        size_t owner = holder.owner ? text_map_find(&naming->by_owner, holder.owner) : TEXT_MAP_MISSING;
        if (!holder.owner) {
            add(naming, &naming->unowned, holder.identifier, 0);
        } else if (owner == TEXT_MAP_MISSING) {
            add(naming, &naming->taken, key_of(naming, holder.identifier), i);
        } else if (is_spelling_of(holder.identifier, &naming->entries[owner]) &&
                   add(naming, &naming->taken, key_of(naming, holder.identifier), i) == i) {
            const char **result = &naming->results[owner];
            *result = *result && strcmp(*result, holder.identifier) < 0 ? *result : holder.identifier;
        }
    }
    for (size_t i = 0; i < naming->request.count && !naming->failed; i++) {
        Entry *first = &naming->entries[naming->entries[i].first];
        first->was_numbered = (first == &naming->entries[i] || first->was_numbered) &&
                              has(&naming->unowned, naming->numbered[i]);
    }
}

static bool claim(Naming *naming, size_t index, const char *identifier) {
    const Holders *earlier = &naming->request.earlier;
    Entry *entry = &naming->entries[index];
    size_t holder = add(naming, &naming->taken, key_of(naming, identifier), earlier->count + index);
    if (holder == earlier->count + index) {
        naming->results[index] = identifier;
    } else if (!entry->rival) {
        entry->rival = holder < earlier->count ? earlier->items[holder].owner
                                               : naming->entries[holder - earlier->count].owner;
    }
    return holder == earlier->count + index;
}

static void name_the_rest(Naming *naming) {
    size_t count = naming->request.count;
    for (size_t i = 0; i < count && !naming->failed; i++) {
        const Entry *entry = &naming->entries[i];
        if (!naming->results[i] && !has(&naming->unowned, entry->hashed) &&
            (!entry->rival || naming->entries[entry->first].was_numbered)) {
            claim(naming, i, naming->numbered[i]);
        }
    }
    for (size_t i = 0; i < count && !naming->failed; i++) {
        const char *hashed = naming->entries[i].hashed;
        // The index makes a list that repeats one name take linear time.
        for (size_t number = i + 2; !naming->results[i] && !naming->failed; number++) {
            if (!claim(naming, i, hashed)) {
                hashed = arena_printf(naming->arena, "%s_%zu", naming->entries[i].hashed, number);
            }
        }
    }
}

static void report_clashes(const Naming *naming) {
    size_t count = 0;
    size_t shown = 0;
    for (size_t i = naming->request.count; i-- > 0;) {
        const Entry *entry = &naming->entries[i];
        if (!text_equal(naming->results[i], entry->rival ? entry->plain : naming->numbered[i])) {
            shown = i;
            count++;
        }
    }
    if (count == 0) {
        return;
    }
    file_trace_spoil(); // it rests on the earlier output
    const Entry *entry = &naming->entries[shown];
    char more[64] = "";
    if (count > 1) {
        snprintf(more, sizeof more, ", as with %zu more name%s", count - 1, plural(count - 1));
    }
    if (entry->rival && has(&naming->by_owner, entry->rival)) {
        log_warning(
            naming->request.log, (Place){.sprite = entry->owner},
            "\"%s\" and \"%s\" would both be %s, so the first is %s%s. Rename one of them: without the "
            "earlier output, neither gets %s",
            entry->owner, entry->rival, entry->plain, naming->results[shown], more, entry->plain);
    } else {
        log_warning(
            naming->request.log, (Place){.sprite = entry->owner},
            "\"%s\" is %s, because %s has stood for \"%s\"%s. If nothing uses that meaning, delete the "
            "output and pack again to get the plain name",
            entry->owner, naming->results[shown], entry->plain, entry->rival ? entry->rival : "another name",
            more);
    }
}

const char **stable_names(Arena *arena, NameRequest request) {
    Naming naming = {arena, request, ARENA_ARRAY(arena, Entry, request.count),
                     identifiers_from(arena, request.names, request.count, request.spelling),
                     ARENA_ARRAY(arena, const char *, request.count)};
    naming.failed = !naming.entries || !naming.numbered || !naming.results || request.earlier.failed;
    spell_entries(&naming);
    if (request.earlier_text && !naming.failed) {
        find_holders_in_text(&naming);
    }
    keep_earlier(&naming);
    name_the_rest(&naming);
    if (!naming.failed) {
        report_clashes(&naming);
    }
    free(naming.request.earlier.items);
    text_map_free(&naming.by_owner);
    text_map_free(&naming.taken);
    text_map_free(&naming.unowned);
    return naming.failed ? NULL : naming.results;
}
