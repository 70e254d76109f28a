// The formats table: what each consumer can express, and the function that writes for it.
#ifndef INLAY_EXPORT_FORMAT_H
#define INLAY_EXPORT_FORMAT_H

#include "base/buffer.h"
#include "inlay.h"

typedef struct Export Export;

struct XmlNode;

/** Is told of a frame in a page's data file, and of the page pixels that it covers. */
typedef void (*FrameVisitor)(void *context, const char *name, inlay_rect block, bool is_turned);

typedef struct OptionDefault {
    const char *name, *value;
} OptionDefault;

/** How the files of a format that writes one for each sprite are found again, once they are stale. */
typedef struct SpriteFiles {
    /** What follows the output's name in its files and folders; ends with NULL. */
    const char *const *places;
    /** The place that every run fills, and the one whose files may stand between the others and a page. */
    const char *main_place, *page_place;
    /** The text near the start of the file that has this name below the output's folder. */
    void (*write_mark)(Buffer *out, const char *file_name);
} SpriteFiles;

/** How a format counts the plays of an animation. Those that it cannot count are unrolled. */
typedef enum Repeats {
    REPEATS_NONE,   /**< It plays once, or loops. */
    REPEATS_ROUNDS, /**< It counts plays of one list of steps, which a ping-pong's legs are not. */
    REPEATS_PASSES, /**< It counts as inlay does. */
    REPEATS_ALWAYS  /**< It only loops. */
} Repeats;

typedef struct Format {
    inlay_format_info info;
    /** A failure goes in the export's status. The buffers that export_file gave need no check for memory. */
    void (*write)(Export *export);
    /** Options that differ from the usual defaults, unless the user sets them. Ends with a NULL name. */
    const OptionDefault *defaults;
    /**
     * For files that have no room for a mark, or lose it: text that every file of the format has. Such a file
     * belongs to the atlas whose page it names.
     */
    const char *signature;
    /** For files that name no page: whether the content shows that we wrote it. */
    bool (*has_own_content)(Bytes text, const Allocator *allocator);
    const SpriteFiles *sprite_files;
    /** For XML whose pages do not name each other, so that sprites keep theirs. Needs `reads_previous`. */
    void (*list_frames)(const struct XmlNode *document, FrameVisitor visit, void *context);
    const char *script; /**< For a user's own format: the path of its Lua file. */
    /**
     * For a format that follows a tool which does not lay sprites out in natural order: a name's key for
     * strcmp, or NULL if memory runs out. Equal keys go by name.
     */
    char *(*order_key)(Arena *arena, const char *name);
    Repeats repeats;
    bool is_resaved;     /**< Its engine drops the mark on saving, so a file with only the signature stays. */
    bool is_sidecar;     /**< Its extension follows the whole name of a page, as in atlas.png.meta. */
    bool reads_previous; /**< It builds on its previous output, through export_read_previous. */
    bool numbers_tiles;  /**< It needs Atlas.tiles. */
    bool keeps_blanks_whole; /**< Trimming leaves a sprite with nothing visible at its full size. */
    bool fills_row_width;    /**< Where --row-width is set, the page is exactly that wide. */
    bool needs_fixed_names;  /**< Its consumer loses what refers to a page when that is renamed. */
    bool is_names_only;      /**< It holds no geometry, so it suits any rotation and loses no logic data. */
} Format;

/** NULL past the last. */
const Format *format_at(size_t index);

/** By name, in any case and with or without its hyphens. NULL if there is none. */
const Format *format_find(const char *name);

#endif
