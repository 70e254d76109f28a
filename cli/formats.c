// inlay formats
#include "editor/core/tables.h"

#include "cli/report.h"
#include "export/format_words.h"

static void write_headings(Buffer *out, const FormatSwitch *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_printf(out, "%s  ", columns[i].name);
    }
}

static void write_cells(Buffer *out, const void *row, const FormatSwitch *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool is_on = *(const bool *)((const char *)row + columns[i].offset);
        buffer_printf(out, "%-*s", (int)strlen(columns[i].name) + 2, is_on ? "yes" : "-");
    }
}

static void write_needs_text(Buffer *out) {
    buffer_printf(out, "\n\nWhat each needs of its pages:\n\n  %-14s%-12s", "name", "alpha");
    write_headings(out, need_switches, COUNT_OF(need_switches));
    buffer_text(out, "textures");
    const inlay_format_info *format = NULL;
    for (size_t i = 0; (format = inlay_format(i)); i++) {
        const char *const *textures = format->needs->textures;
        buffer_printf(out, "\n  %-14s%-12s", format->name, alpha_uses[format->needs->alpha]);
        write_cells(out, format->needs, need_switches, COUNT_OF(need_switches));
        buffer_text(out, textures ? "" : "any");
        for (size_t j = 0; textures && textures[j]; j++) {
            buffer_printf(out, "%s%s", j ? " " : "", textures[j]);
        }
    }
}

static void write_text(Buffer *out) {
    static const char *const turns[] = {"-", "cw", "ccw"};
    buffer_printf(out, "Data formats (--format), and what each can express:\n\n  %-14s%-8s%-8s", "name",
                  "file", "rotate");
    write_headings(out, abilities, COUNT_OF(abilities));
    const inlay_format_info *format = NULL;
    for (size_t i = 0; (format = inlay_format(i)); i++) {
        buffer_printf(out, "\n  %-14s%-8s%-8s", format->name, format->extension, turns[format->rotation]);
        write_cells(out, format, abilities, COUNT_OF(abilities));
        buffer_text(out, format->description);
    }
    write_needs_text(out);
    buffer_text(out, "\n\nFILE.lua runs an exporter of your own.\n\nImages that can be read:\n");
    for (size_t i = 0; inlay_codec(i); i++) {
        buffer_printf(out, "\n  %-13s", inlay_codec(i)->name);
        for (const char *const *extension = inlay_codec(i)->extensions; *extension; extension++) {
            buffer_printf(out, " %s", *extension);
        }
    }
    buffer_char(out, '\n');
}

static inlay_status run(Invocation *invocation, Arguments *arguments) {
    (void)arguments;
    Buffer result = {0};
    if (invocation->json) {
        buffer_text(&result, "{\"data\":{");
        tables_write_formats(&result);
        buffer_text(&result, "}}\n");
    } else {
        write_text(&result);
    }
    return report_result(invocation, &result);
}

static const Flag flags[] = {{"json", NULL, "Print the tables as one JSON object"}, {NULL}};

const Command formats_command = {
    .name = "formats",
    .operands = "[--json]",
    .summary = "List what can be read and written, and each consumer's limits",
    .flags = flags,
    .run = run,
};
