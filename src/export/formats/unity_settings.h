// A page's guid and import settings for Unity: those of its .meta file, or else new ones.
#ifndef INLAY_EXPORT_FORMATS_UNITY_SETTINGS_H
#define INLAY_EXPORT_FORMATS_UNITY_SETTINGS_H

#include "export/export.h"
#include "export/formats/unity_meta.h"

#define MAPS_KEY "    secondaryTextures:"

/** Gives the file's lines, changed only where the options or the plane demand it. They have a guid. */
inlay_status unity_open_settings(Export *export, Plane plane, size_t page, UnityMeta *meta);

#endif
