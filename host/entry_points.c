// The system as a Host, and the functions of inlay.h that imply it.
#include "host/system.h"

const Host system_host = {
    .files = &disk_files,
    .workers = &system_workers,
    .storage = &disk_storage,
    .svg = INLAY_SVG ? &system_svg : NULL,
    .seconds = system_seconds,
    .time_ns = system_time_ns,
    .variable = system_variable,
};

inlay_host *inlay_host_create_system(const inlay_allocator *allocator) {
    return host_create_from(&system_host, allocator);
}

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
