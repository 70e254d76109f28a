#include "editor/core/showing.h"

#include "base/text.h"

static bool starts_with_one(const char *scales) {
    double scale = 0;
    return text_read_number(&scales, &scale) && scale == 1;
}

bool starts_at_full_scale(const inlay_options *options) {
    const char *scales = inlay_options_get(options, "scale", 0);
    return !scales || starts_with_one(scales);
}

inlay_status put_full_scale_first(inlay_options *options, inlay_log *log) {
    Buffer list = {0};
    buffer_char(&list, '1');
    const char *scales = NULL;
    for (size_t i = 0; (scales = inlay_options_get(options, "scale", i)); i++) {
        for (size_t length = 0; *scales; scales += length + (scales[length] == ',')) {
            length = strcspn(scales, ",");
            if (!starts_with_one(scales)) {
                buffer_printf(&list, ",%.*s", (int)length, scales);
            }
        }
    }
    inlay_options *own = inlay_options_create();
    const char *text = buffer_string(&list);
    inlay_status status =
        own && !list.failed ? inlay_options_set(own, "scale", text, log) : log_no_memory(log);
    status = status ? status : inlay_options_override(options, own, log);
    inlay_options_destroy(own);
    buffer_free(&list);
    return status;
}

inlay_status build_for_showing(Workspace *workspace, Bytes text, const inlay_options *options,
                               BuildStep *step, inlay_log *log) {
    if (starts_at_full_scale(options)) {
        return step(workspace->build, options, log);
    }
    Reading reading;
    inlay_status status = workspace_read(workspace, text, &reading, NULL);
    status = status ? log_no_memory(log) : put_full_scale_first(reading.options, log);
    status = status ? status : step(workspace->build, reading.options, log);
    inlay_project_destroy(reading.project);
    return status;
}
