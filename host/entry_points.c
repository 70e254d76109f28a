// The functions of inlay.h that take no host. Each is its `_with` form on the disk and the system's threads.
#include "host/system.h"

inlay_options *inlay_options_create(void) {
    return inlay_options_create_with(&system_host);
}

inlay_status inlay_project_load(const char *path, inlay_project **project, inlay_log *log) {
    return inlay_project_load_with(&system_host, path, project, log);
}

inlay_status inlay_project_parse(const void *text, size_t size, const char *path, inlay_project **project,
                                 inlay_log *log) {
    return inlay_project_parse_with(&system_host, text, size, path, project, log);
}

inlay_status inlay_project_import(const char *path, const char *project_path, inlay_project **project,
                                  inlay_log *log) {
    return inlay_project_import_with(&system_host, path, project_path, project, log);
}

bool inlay_atlas_detect(const char *path, bool *lacks_memory) {
    return inlay_atlas_detect_with(&system_host, path, lacks_memory);
}

inlay_status inlay_atlas_open(const char *const *paths, size_t count, inlay_atlas **atlas, inlay_log *log) {
    return inlay_atlas_open_with(&system_host, paths, count, atlas, log);
}

inlay_build *inlay_build_create(void) {
    return inlay_build_create_with(&system_host);
}

inlay_status inlay_sheet_open(const inlay_options *options, const char *file, inlay_sheet **sheet,
                              inlay_log *log) {
    return inlay_sheet_open_with(&system_host, options, file, sheet, log);
}
