#include "cli/compat/sheet_pack_report.h"

#include "base/json_write.h"
#include "cli/report.h"

#include <stdio.h>

static const char *error_code(inlay_status status) {
    return status == INLAY_BAD_INPUT  ? "VALIDATION"
           : status == INLAY_NO_CODEC ? "MISSING_DEPENDENCY"
                                      : inlay_status_name(status);
}

static void print_warnings(const inlay_log *log) {
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(log, i)); i++) {
        if (message->severity != INLAY_ERROR) {
            Buffer line = {0};
            log_write_message(&line, message);
            fprintf(stderr, "WARNING: %s\n", buffer_string(&line));
            buffer_free(&line);
        }
    }
}

// The envelope has one message, so each fault is a line of it.
static void write_failure(Buffer *out, const inlay_log *log, inlay_status status, bool as_json) {
    Buffer faults = {0};
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(log, i)); i++) {
        if (message->severity == INLAY_ERROR) {
            buffer_text(&faults, faults.size ? "\n" : "");
            log_write_message(&faults, message);
        }
    }
    const char *text = *buffer_string(&faults) ? buffer_string(&faults) : "out of memory";
    fprintf(stderr, "ERROR: %s\n", text);
    if (as_json) {
        json_text(out, "{\"error\": {\"code\": ", error_code(status));
        json_ascii_text(out, ", \"message\": ", text);
        buffer_text(out, ", \"details\": {}}}\n");
    }
    buffer_free(&faults);
}

static void write_success(Buffer *out, const StandIn *job, SheetSettings settings, bool as_json) {
    inlay_size size = inlay_build_page(job->build, 0)->size;
    fprintf(stderr, "packed %zu frame(s) into %dx%d sheet (%spadding=%d%s)\n", job->file_count, size.w,
            size.h, settings.trim ? "trimmed, " : "", settings.padding, settings.pot ? ", pot" : "");
    if (!as_json) {
        buffer_printf(out, "%s\n%s\n", job->sheet_path, job->data_path);
        return;
    }
    json_ascii_text(out, "{\n  \"data\": {\n    \"sheet\": ", job->sheet_path);
    json_ascii_text(out, ",\n    \"atlas\": ", job->data_path);
    json_int(out, ",\n    \"frame_count\": ", (int64_t)job->file_count);
    json_int(out, ",\n    \"size\": {\n      \"w\": ", size.w);
    json_int(out, ",\n      \"h\": ", size.h);
    buffer_text(out, "\n    }\n  },\n  \"meta\": {\n    \"schema\": \"" SHEET_PACK_SCHEMA "\"\n  }\n}\n");
}

int sheet_pack_report(const StandIn *job, SheetSettings settings, bool as_json, inlay_status status) {
    Buffer out = {0};
    print_warnings(job->log);
    if (status == INLAY_OK) {
        write_success(&out, job, settings, as_json);
    } else {
        write_failure(&out, job->log, status, as_json);
    }
    const Invocation without_log = {0};
    inlay_status printing = report_result(&without_log, &out);
    return report_end(&without_log, status ? status : printing);
}
