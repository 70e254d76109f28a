// Converting a TexturePacker project.
#ifndef INLAY_IMPORT_TPS_H
#define INLAY_IMPORT_TPS_H

#include "export/format.h"
#include "import/parsing.h"

/** One of TexturePacker's exporters. */
typedef struct TpsExporter {
    const char *name;   /**< A pattern. */
    const char *format; /**< Ours that serves the same engine, or NULL. */
    bool drops_extensions;
} TpsExporter;

typedef struct Tps {
    Parsing *parsing;
    Buffer *out;
    const Json *root, *sprites; /**< Its settings, and those that are for every sprite. */
    const char *folder;         /**< That of the .tps, as the new project file reaches it. */
    const TpsExporter *exporter;
    const Json *variant; /**< The one at scale 1, or NULL. */
    const Format *format;
    bool keeps_extension, prepends_folder, writes_pivots;
    inlay_vector pivot;
} Tps;

/** Adds to the list of what could not be carried over. */
#define TPS_LEAVE_OUT(tps, ...) \
    log_warning((tps)->parsing->log, IN_FILE((tps)->parsing->document.path), "not carried over: " __VA_ARGS__)

/** The options, which also sets those of the fields above from `format` on. */
void tps_write_settings(Tps *tps);

/** Those for the page images. Gives whether they are compressed in blocks. */
bool tps_write_texture(const Tps *tps);

/** A variant's scale, times the one that is for all sprites. `variant` may be NULL. */
double tps_variant_scale(const Tps *tps, const Json *variant);

void tps_write_scales(const Tps *tps, bool has_polygons);

/** The rules for the sprites that these inputs hold. */
void tps_write_rules(Tps *tps, const Json *inputs, const char *indent);

/** A path in the file, tidied; "" after a failure. */
const char *tps_path(const Tps *tps, const char *text);
const char *tps_path_below(const Tps *tps, const char *folder, const char *path);
/** The same from the current folder. */
const char *tps_path_on_disk(const Tps *tps, const char *path);

/** Writes the project file for `file`, whose folder the project reaches by `folder`. */
inlay_status tps_convert(Bytes file, const char *path, const char *folder, Buffer *out, inlay_log *log);

static inline const char *or_empty(Parsing *parsing, char *text) {
    return parsing_got(parsing, text) ? text : "";
}

static inline bool tps_has_multipack(const Tps *tps) {
    return says(field(tps->root, "multiPack"), "true") ||
           says(field(tps->root, "multiPackMode"), "MultiPackAuto");
}

#endif
