#include "editor/core/tables.h"

#include "base/json.h"
#include "export/format_words.h"

static const char *const file_plans[] = {"one", "per-page", "per-sprite"};

static void write_switches(Buffer *out, const void *row, const FormatSwitch *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        json_text(out, ",", columns[i].name);
        json_bool(out, ":", *(const bool *)((const char *)row + columns[i].offset));
    }
}

static void write_needs_json(Buffer *out, const inlay_page_needs *needs) {
    json_text(out, ",\"needs\":{\"alpha\":", alpha_uses[needs->alpha]);
    write_switches(out, needs, need_switches, COUNT_OF(need_switches));
    for (size_t i = 0; needs->textures && needs->textures[i]; i++) {
        json_text(out, i ? "," : ",\"textures\":[", needs->textures[i]);
    }
    buffer_text(out, needs->textures ? "]}" : ",\"textures\":null}");
}

void tables_write_formats(Buffer *out) {
    const inlay_format_info *format = NULL;
    for (size_t i = 0; (format = inlay_format(i)); i++) {
        json_text(out, i ? "},{\"name\":" : "\"formats\":[{\"name\":", format->name);
        json_text(out, ",\"description\":", format->description);
        json_text(out, ",\"extension\":", format->extension);
        json_text(out, ",\"files\":", file_plans[format->files]);
        json_text(out, ",\"rotation\":", rotations[format->rotation]);
        write_switches(out, format, abilities, COUNT_OF(abilities));
        write_needs_json(out, format->needs);
    }
    for (size_t i = 0; inlay_codec(i); i++) {
        json_text(out, i ? "]},{\"name\":" : "}],\"images\":[{\"name\":", inlay_codec(i)->name);
        json_bool(out, ",\"working\":", inlay_codec(i)->is_working_file);
        for (size_t j = 0; inlay_codec(i)->extensions[j]; j++) {
            json_text(out, j ? "," : ",\"extensions\":[", inlay_codec(i)->extensions[j]);
        }
    }
    buffer_text(out, "]}]");
}

static void write_option(Buffer *out, const inlay_option_info *option) {
    static const char *const types[] = {
        [INLAY_OPTION_SWITCH] = "switch", [INLAY_OPTION_INTEGER] = "integer",
        [INLAY_OPTION_CHOICE] = "choice", [INLAY_OPTION_SIZE] = "size",
        [INLAY_OPTION_PATH] = "path",     [INLAY_OPTION_PATTERN] = "pattern",
        [INLAY_OPTION_FORMAT] = "format", [INLAY_OPTION_PIVOT] = "pivot",
        [INLAY_OPTION_NUMBER] = "number",
    };
    const char *type = (size_t)option->type < COUNT_OF(types) ? types[option->type] : NULL;
    json_text(out, "{\"name\":", option->name);
    json_text(out, ",\"section\":", option->section);
    json_text(out, ",\"help\":", option->help);
    json_bool(out, ",\"list\":", option->is_list);
    json_text(out, ",\"default\":", option->default_value);
    json_text(out, ",\"type\":", type ? type : "text");
    json_text(out, ",\"valueName\":", option->value_name);
    buffer_text(out, ",\"choices\":[");
    for (size_t i = 0; option->choices && option->choices[i]; i++) {
        json_text(out, i ? "," : "", option->choices[i]);
    }
    json_int(out, "],\"minimum\":", option->minimum);
    json_int(out, ",\"maximum\":", option->maximum);
    buffer_char(out, '}');
}

void tables_write(Buffer *out) {
    json_text(out, "{\"version\":", inlay_version());
    for (size_t i = 0; inlay_option(i); i++) {
        buffer_text(out, i ? "," : ",\"options\":[");
        write_option(out, inlay_option(i));
    }
    buffer_text(out, "],");
    tables_write_formats(out);
    buffer_char(out, '}');
}

void finding_write_json(Buffer *out, const inlay_finding *finding, bool writes_nulls) {
    const char *parts[][2] = {{",\"file\":", finding->file},
                              {",\"sprite\":", finding->sprite},
                              {",\"animation\":", finding->animation}};
    json_text(out, "{\"kind\":", finding->kind);
    json_text(out, ",\"message\":", finding->text);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i][1] || writes_nulls) {
            json_text(out, parts[i][0], parts[i][1]);
        }
    }
    buffer_char(out, '}');
}
