#include "project/lock.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"

enum { LOCK_VERSION = 2, HASH_DIGITS = 8, SHORTEST_ENTRY = sizeof "'' 0 0 0 1 1 00000000" - 1 };

static const char HEAD[] = "inlay-lock";
static const char TURNED[] = "turned";
static const char *const FORM_WORDS[] = {[LOCK_OUTLINE] = "outline", [LOCK_DICE] = "dice"};
static const char HEX[] = "0123456789abcdef";

typedef struct LockReader {
    Arena *arena;
    Lock *lock;
    bool is_in_base; /**< In the part of a conflict that shows what both sides replaced. */
    bool lacks_memory;
} LockReader;

static bool read_integer(const char **cursor, int least, int most, int *value) {
    const char *start = text_skip_blanks(*cursor);
    const char *at = start;
    for (*value = 0; char_is_digit(*at) && *value <= most; at++) {
        *value = *value * 10 + *at - '0';
    }
    *cursor = at;
    return at > start && *value >= least && *value <= most;
}

static bool read_hash(const char **cursor, uint32_t *hash) {
    const char *at = text_skip_blanks(*cursor);
    if (!text_read_hex(at, HASH_DIGITS, hash)) {
        return false;
    }
    *cursor = text_skip_blanks(at + HASH_DIGITS);
    return true;
}

// Steps over it, and the blanks that follow.
static bool read_word(const char **cursor, const char *word) {
    bool is_there = text_starts_with(*cursor, word);
    *cursor = is_there ? text_skip_blanks(*cursor + strlen(word)) : *cursor;
    return is_there;
}

static bool read_pair(const char **cursor, int least, int most, int *first, int *second) {
    return read_integer(cursor, least, most, first) && read_word(cursor, ",") &&
           read_integer(cursor, least, most, second);
}

// LEFT,TOP,W,H@X,Y, and a t if it is turned.
static bool read_die(const char **cursor, LockDie *die) {
    bool is_read =
        read_pair(cursor, 0, LIMIT_SOURCE_SIDE - 1, &die->rect.x, &die->rect.y) && read_word(cursor, ",") &&
        read_pair(cursor, 1, LIMIT_PAGE_SIDE, &die->rect.w, &die->rect.h) && read_word(cursor, "@") &&
        read_pair(cursor, 0, LIMIT_PAGE_SIDE - 1, &die->at.x, &die->at.y);
    die->at.rotated = read_word(cursor, "t");
    *cursor = text_skip_blanks(*cursor);
    return is_read;
}

static bool read_dice(LockReader *reader, const char **cursor, LockEntry *entry) {
    LockDie die = {.at.page = entry->at.page};
    for (const char *at = *cursor; *at; entry->die_count++) {
        if (!read_die(&at, &die)) {
            return false;
        }
    }
    LockDie *dice = ARENA_ARRAY(reader->arena, LockDie, entry->die_count);
    for (size_t i = 0; dice && i < entry->die_count; i++) {
        read_die(cursor, &die);
        dice[i] = die;
    }
    entry->dice = dice;
    reader->lacks_memory |= !dice;
    return dice != NULL;
}

static bool read_entry(LockReader *reader, const char *line) {
    const char *name_end = *line == '"' ? json_string_end(line) : NULL;
    const char *at = name_end;
    LockEntry entry = {0};
    if (!at || !read_integer(&at, 0, LIMIT_SPRITES - 1, &entry.at.page) ||
        !read_integer(&at, 0, LIMIT_PAGE_SIDE - 1, &entry.at.x) ||
        !read_integer(&at, 0, LIMIT_PAGE_SIDE - 1, &entry.at.y) ||
        !read_integer(&at, 1, LIMIT_SOURCE_SIDE, &entry.size.w) ||
        !read_integer(&at, 1, LIMIT_SOURCE_SIDE, &entry.size.h) || !read_hash(&at, &entry.hash)) {
        return false;
    }
    entry.at.rotated = read_word(&at, TURNED);
    entry.form = read_word(&at, FORM_WORDS[LOCK_OUTLINE]) ? LOCK_OUTLINE
                 : read_word(&at, FORM_WORDS[LOCK_DICE])  ? LOCK_DICE
                                                          : LOCK_RECT;
    // Only a diced sprite can be larger than a page.
    if ((entry.form == LOCK_DICE && !read_dice(reader, &at, &entry)) || *at ||
        (!entry.die_count && max_int(entry.size.w, entry.size.h) > LIMIT_PAGE_SIDE)) {
        return false;
    }
    entry.name = json_string_content(reader->arena, (JsonSpan){line, name_end});
    reader->lacks_memory |= !entry.name;
    reader->lock->entries[reader->lock->count++] = entry;
    return true;
}

static bool read_line(LockReader *reader, const char *line) {
    static const char *const markers[] = {"<<<<<<<", "|||||||", "=======", ">>>>>>>"};
    for (size_t i = 0; i < COUNT_OF(markers) && *line != '"'; i++) {
        if (text_starts_with(line, markers[i])) {
            reader->is_in_base = *line == '|';
            return true;
        }
    }
    if (*line != '"' && text_starts_with(line, HEAD)) {
        const char *at = line + strlen(HEAD);
        int version = 0;
        bool is_read = read_integer(&at, 1, LIMIT_SPRITES, &version);
        reader->lock->version = max_int(reader->lock->version, is_read ? version : 0);
        return is_read;
    }
    return !*line || *line == '#' || reader->is_in_base || read_entry(reader, line);
}

inlay_status lock_read(Bytes file, const char *path, Arena *arena, Lock *lock, inlay_log *log) {
    size_t length = 0;
    char *text = NULL;
    inlay_status status = utf8_read_file(file, path, arena, &text, &length, log);
    *lock = (Lock){text ? arena_alloc(arena, (length / SHORTEST_ENTRY + 1) * sizeof(LockEntry)) : NULL};
    if (!text) {
        return status;
    }
    LockReader reader = {arena, lock, .lacks_memory = !lock->entries};
    Place first_damage = IN_FILE(path);
    size_t damaged = 0;
    int number = 1;
    for (char *line = text; !reader.lacks_memory && line < text + length; number++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end == '\r' && end[1] == '\n' ? 2 : 1);
        *end = '\0';
        if (!read_line(&reader, text_skip_blanks(line)) && damaged++ == 0) {
            first_damage.line = number;
        }
        line = next;
    }
    if (reader.lacks_memory) {
        return log_no_memory(log);
    }
    if (lock->version > LOCK_VERSION) {
        return log_error(log, INLAY_BAD_INPUT, IN_FILE(path),
                         "it is a lock of version %d, and this inlay reads up to %d. Update inlay, or start "
                         "afresh with --repack",
                         lock->version, LOCK_VERSION);
    }
    if (damaged) {
        log_warning(log, first_damage,
                    "%zu line%s cannot be read, so the sprites there are placed anew. To keep their places, "
                    "restore the file and pack again",
                    damaged, plural(damaged));
    }
    return INLAY_OK;
}

bool lock_has_form(Lock lock, LockForm form) {
    size_t i = 0;
    while (i < lock.count && lock.entries[i].form != form) {
        i++;
    }
    return i < lock.count;
}

void lock_write_head(Buffer *out, bool has_only_rects) {
    buffer_printf(out,
                  "%s %d\n"
                  "# Commit this file. After a merge, pack again: conflicts here need no editing.\n"
                  "# name page x y w h picture%s\n",
                  HEAD, has_only_rects ? 1 : LOCK_VERSION,
                  has_only_rects ? "" : " shape, and dice as left,top,w,h@x,y");
}

static void write_die(Buffer *out, const LockDie *die) {
    json_int(out, " ", die->rect.x);
    json_int(out, ",", die->rect.y);
    json_int(out, ",", die->rect.w);
    json_int(out, ",", die->rect.h);
    json_int(out, "@", die->at.x);
    json_int(out, ",", die->at.y);
    buffer_text(out, die->at.rotated ? "t" : "");
}

void lock_write_entry(Buffer *out, const LockEntry *entry) {
    json_string(out, entry->name);
    json_int(out, " ", entry->at.page);
    json_int(out, " ", entry->at.x);
    json_int(out, " ", entry->at.y);
    json_int(out, " ", entry->size.w);
    json_int(out, " ", entry->size.h);
    buffer_char(out, ' ');
    for (int digit = HASH_DIGITS; digit-- > 0;) {
        buffer_char(out, HEX[entry->hash >> 4 * digit & 15]);
    }
    if (entry->at.rotated) {
        buffer_char(out, ' ');
        buffer_text(out, TURNED);
    }
    if (entry->form != LOCK_RECT) {
        buffer_char(out, ' ');
        buffer_text(out, FORM_WORDS[entry->form]);
    }
    for (size_t i = 0; i < entry->die_count; i++) {
        write_die(out, &entry->dice[i]);
    }
    buffer_char(out, '\n');
}
