// TexturePacker's settings for single sprites, which go by source file, as rules, which go by name.
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_map.h"
#include "import/pages.h"
#include "import/project_text.h"
#include "import/tps/tps.h"

// Its path below the input that holds it; NULL if none does.
static const char *find_below_input(const Tps *tps, const TextMap *inputs, const char *path) {
    Arena *arena = tps->parsing->arena;
    if (text_map_find(inputs, path) != TEXT_MAP_MISSING) {
        return path_name(path);
    }
    char *folder = parsing_got(tps->parsing, arena_text(arena, path));
    for (char *slash = NULL; folder && *folder;) {
        slash = strrchr(folder, '/');
        *(slash ? slash : folder) = '\0';
        if (text_map_find(inputs, folder) == TEXT_MAP_MISSING) {
            continue;
        }
        const char *below = path + (slash ? slash - folder + 1 : 0);
        const char *resolved =
            tps->prepends_folder
                ? parsing_got(tps->parsing, file_resolve(AMBIENT_FILES, arena, tps_path_on_disk(tps, folder)))
                : "";
        return resolved ? parsing_got(tps->parsing, path_join(arena, path_name(resolved), below)) : NULL;
    }
    return NULL;
}

static const char *name_of(const Tps *tps, const char *below) {
    const char *extension = path_extension(below);
    size_t length = (size_t)(extension - below);
    length -= length > 2 && text_equal_any_case(extension - 2, ".9.png") ? 2 : 0;
    return parsing_got(tps->parsing, arena_printf(tps->parsing->arena, "%.*s%s", (int)length, below,
                                                  tps->keeps_extension ? extension : ""));
}

// Both of its rectangles are in the middle of the sprite, so the borders need the sprite's size.
static void write_slice(const Tps *tps, Buffer *out, const Json *settings, const char *path) {
    Arena arena = {0};
    Image image = {0};
    inlay_status status = image_load(tps_path_on_disk(tps, path), TRIM_OFF, &arena, &image, NULL);
    bool is_read = status == INLAY_OK;
    if (status == INLAY_NO_MEMORY) {
        parsing_got(tps->parsing, NULL);
    }
    arena_free(&arena);
    inlay_size size = {image.w, image.h};
    inlay_insets slice =
        insets_around(as_listed_rect(tps->parsing, need(tps->parsing, settings, "scale9Borders")), size);
    if (!is_read || !insets_fit(slice, size)) {
        TPS_LEAVE_OUT(tps, "the nine-slice of %s, %s", path,
                      is_read ? "which does not fit in it" : "which cannot be read");
        return;
    }
    write_insets(out, ", \"slice\": ", &slice);
    // Only libGDX is given the content's place.
    const Json *padding =
        text_equal(tps->format->info.name, "libgdx") ? field(settings, "scale9Paddings") : NULL;
    inlay_insets content = insets_around(as_listed_rect(tps->parsing, padding), size);
    write_insets(out, ", \"content\": ", padding && insets_fit(content, size) ? &content : NULL);
}

typedef struct Tally {
    size_t unwritten_pivots, scaled;
} Tally;

// A pivot is stored from the top, even for an exporter that writes it from the bottom.
static const char *members_of(const Tps *tps, const Json *settings, const char *path, Tally *tally) {
    Buffer out = {0};
    const Json *own = field(settings, "pivotPoint");
    inlay_vector pivot = own ? as_listed_vector(tps->parsing, own) : tps->pivot;
    bool is_special = pivot.x != tps->pivot.x || pivot.y != tps->pivot.y;
    if (is_special && tps->writes_pivots) {
        write_numbers(&out, ", \"pivot\": ", (double[]){pivot.x, pivot.y}, 2);
    }
    tally->unwritten_pivots += is_special && !tps->writes_pivots;
    tally->scaled +=
        field(settings, "spriteScale") && as_number(tps->parsing, field(settings, "spriteScale")) != 1;
    // The guides of a .9.png are read when it is packed.
    if (says(field(settings, "scale9Enabled"), "true") && !says(field(settings, "scale9FromFile"), "true")) {
        write_slice(tps, &out, settings, path);
    }
    return parsing_got(tps->parsing, buffer_move_text(&out, tps->parsing->arena));
}

static void report(const Tps *tps, Tally tally) {
    if (tally.unwritten_pivots) {
        TPS_LEAVE_OUT(tps, "the pivots of %zu sprite%s, since writePivotPoints is off",
                      tally.unwritten_pivots, plural(tally.unwritten_pivots));
    }
    if (tally.scaled) {
        TPS_LEAVE_OUT(tps, "spriteScale, on %zu sprite%s. Sprites keep their size", tally.scaled,
                      plural(tally.scaled));
    }
}

void tps_write_rules(Tps *tps, const Json *inputs, const char *indent) {
    Parsing *parsing = tps->parsing;
    const Json *all = field(tps->root, "individualSpriteSettings");
    SpriteRule *rules = PARSING_ARRAY(parsing, SpriteRule, child_count(all));
    TextMap paths = {0};
    PARSING_EACH (parsing, input, inputs) {
        parsing_check_memory(parsing,
                             text_map_add(&paths, tps_path(tps, input->text), 0) != TEXT_MAP_MISSING);
    }
    Tally tally = {0};
    size_t count = 0;
    PARSING_EACH (parsing, settings, all) {
        const char *path = tps_path(tps, settings->key);
        const char *below = find_below_input(tps, &paths, path);
        if (below) {
            rules[count++] = (SpriteRule){name_of(tps, below), members_of(tps, settings, path, &tally)};
        }
    }
    text_map_free(&paths);
    if (parsing->status == INLAY_OK) {
        write_rules(tps->out, indent, rules, count);
        report(tps, tally);
    }
}
