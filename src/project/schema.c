// The JSON Schema of project files, made from the tables that read them. It describes the plain spellings.
#include "base/json.h"
#include "base/text.h"
#include "project/option_value.h"
#include "project/project_reader.h"

#include <stdio.h>

#define PAIR(type) \
    "{\"type\":[\"array\",\"object\"],\"items\":{\"type\":" type "},\"minItems\":2,\"maxItems\":2}"

// The schemas that one value may match.
static void write_forms(Buffer *out, const inlay_option_info *option) {
    if (option->type == INLAY_OPTION_SWITCH) {
        buffer_text(out, "{\"type\":\"boolean\"}");
    } else if (option->type == INLAY_OPTION_INTEGER || option->type == INLAY_OPTION_SIZE) {
        buffer_printf(out, "{\"type\":\"integer\",\"minimum\":%d,\"maximum\":%d}", option->minimum,
                      option->maximum);
    } else if (option->type == INLAY_OPTION_NUMBER) {
        buffer_printf(out, "{\"type\":\"number\",\"exclusiveMinimum\":%d,\"maximum\":%d}", option->minimum,
                      option->maximum);
    } else if (option_choice(option, 0)) {
        for (size_t i = 0; option_choice(option, i); i++) {
            json_text(out, i ? "," : "{\"enum\":[", option_choice(option, i));
        }
        buffer_text(out, "]}");
    } else {
        buffer_text(out, "{\"type\":\"string\"}");
    }
    if (option->type == INLAY_OPTION_SIZE) {
        buffer_text(out, ",{\"type\":\"string\",\"pattern\":\"^[0-9]+(x[0-9]+)?$\"}," PAIR("\"integer\""));
    } else if (option->type == INLAY_OPTION_PIVOT) {
        buffer_text(out,
                    ",{\"type\":\"string\",\"pattern\":\"^[^,]+,[^,]+$\"}," PAIR("[\"number\",\"string\"]"));
    } else if (option->type == INLAY_OPTION_FORMAT) {
        buffer_text(out, ",{\"type\":\"string\",\"pattern\":\"[.]lua$\"}");
    } else if (text_equal(option->name, "scale")) {
        buffer_text(out, ",{\"type\":\"number\",\"minimum\":0.01,\"maximum\":16}");
    } else if (text_equal(option->name, "outline") || text_equal(option->name, "cache")) {
        buffer_text(out, ",{\"type\":\"boolean\"}");
    }
}

static void write_option(Buffer *out, const inlay_option_info *option) {
    json_text(out, "{\"description\":", option->help);
    if (option->default_value) {
        bool is_bare = option->type == INLAY_OPTION_SWITCH || char_is_digit(*option->default_value);
        buffer_printf(out, is_bare ? ",\"default\":%s" : ",\"default\":\"%s\"", option->default_value);
    }
    buffer_text(out, ",\"anyOf\":[");
    write_forms(out, option);
    if (option->is_list) {
        buffer_text(out, ",{\"type\":\"array\",\"items\":{\"anyOf\":[");
        write_forms(out, option);
        buffer_text(out, option->adds_up ? ",{\"type\":\"null\"}]}}" : "]}}");
    }
    buffer_text(out, option->default_value ? "]}" : ",{\"type\":\"null\"}]}");
}

static void write_section(Buffer *out, const Section *section, const char *indent) {
    buffer_printf(out, "%s\"type\": \"object\",\n%s\"additionalProperties\": false,\n%s\"properties\": {",
                  indent, indent, indent);
    for (const Key *key = section->keys; key->name; key++) {
        buffer_printf(out, "%s\n%s  \"%s\": ", key == section->keys ? "" : ",", indent, key->name);
        json_text(out, "{\"description\":", key->help);
        buffer_printf(out, "%s%s}", key->schema ? "," : "", key->schema ? key->schema : "");
    }
    for (size_t i = 0; section->takes_option && option_at(i); i++) {
        const inlay_option_info *option = &option_at(i)->info;
        if (section == &project_section) {
            buffer_printf(out, ",\n%s  \"%s\": ", indent, option->name);
            write_option(out, option);
        } else if (section->takes_option(option_at(i))) {
            buffer_printf(out, ",\n%s  \"%s\": {\"$ref\":\"#/properties/%s\"}", indent, option->name,
                          option->name);
        }
    }
    buffer_printf(out, "\n%s}", indent);
}

size_t inlay_project_schema(char *text, size_t capacity) {
    Buffer out = {0};
    buffer_text(
        &out,
        "{\n  \"$schema\": \"http://json-schema.org/draft-07/schema#\",\n"
        "  \"title\": \"inlay project\",\n  \"allowComments\": true,\n  \"allowTrailingCommas\": true,\n");
    write_section(&out, &project_section, "  ");
    buffer_text(&out, ",\n  \"definitions\": {\n    \"atlas\": {\n");
    write_section(&out, &atlas_section, "      ");
    buffer_text(&out, "\n    },\n    \"rule\": {\n      \"required\": [\"match\"],\n");
    write_section(&out, &rule_section, "      ");
    buffer_text(&out, "\n    },\n    \"animation\": {\n");
    write_section(&out, &animation_section, "      ");
    buffer_text(&out, "\n    }\n  }\n}\n");
    int length = snprintf(text, capacity, "%s", buffer_string(&out));
    buffer_free(&out);
    return (size_t)max_int(length, 0);
}
