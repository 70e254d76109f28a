// inlay schema
#include "cli/schema.h"

#include "cli/report.h"

void schema_write(Buffer *out) {
    size_t length = inlay_project_schema(NULL, 0);
    char *text = (char *)buffer_reserve(out, length + 1);
    if (text && length > 0 && inlay_project_schema(text, length + 1) == length) {
        out->size += length;
    } else {
        out->failed = true;
    }
}

static void write_result(Buffer *out, const Invocation *invocation) {
    (void)invocation;
    schema_write(out);
}

static inlay_status run(Invocation *invocation) {
    return report_plainly(invocation, write_result);
}

const Command schema_command = {
    .name = "schema",
    .operands = "> inlay.schema.json",
    .summary = "Print the JSON Schema of project files",
    .run = run,
};
