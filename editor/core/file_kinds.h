// What a file's name or path says about it. The command line uses this too.
#ifndef INLAY_EDITOR_CORE_FILE_KINDS_H
#define INLAY_EDITOR_CORE_FILE_KINDS_H

#include "base/host.h"

#define USUAL_PROJECT "inlay.json"

bool is_image_name(const char *name);

/** Such as a PSD, which an exported image of the same name stands in for. */
bool is_working_file_name(const char *name);

/** A TexturePacker project. */
bool is_tps_name(const char *name);

/** Whether it is an atlas's data file or a TexturePacker project. */
bool can_convert(const Host *host, const char *path);

/** Whether an uploaded file's name is a path that stays below its folder, and that packing would see. */
bool is_plain_name(const char *name);

/** Whether a tidy path is the input, or lies below it. */
bool input_holds(const char *input, const char *path);

#endif
