// What Godot's editor keeps in files: the uids by which scenes refer to resources, and a page's import
// settings.
#ifndef INLAY_EXPORT_FORMATS_GODOT_IMPORT_H
#define INLAY_EXPORT_FORMATS_GODOT_IMPORT_H

#include "export/export.h"
#include "export/formats/godot_texture.h"

/**
 * Writes ` uid="…"` if the resource file that has this name below the output's folder has one. If that file
 * cannot be read, it sets the export's status.
 */
void godot_copy_uid(Export *export, Buffer *out, const char *name);

/** Has the editor make mip levels for each page that it imports, and keeps its other settings. */
inlay_status godot_import_with_mipmaps(Export *export, const GodotDialect *dialect);

#endif
