// Defold's .tpinfo, which is in the text format of Protocol Buffers.
#include "base/limits.h"
#include "base/text.h"
#include "import/readers/readers.h"

static const char WORD_ENDS[] = " \t\r\n:{}[],;#\"";

static const char *skip_space(const char *at) {
    while (*(at += strspn(at, " \t\r\n,;")) == '#') {
        at += strcspn(at, "\r\n");
    }
    return at;
}

static void fail_syntax(Parsing *parsing, const char *at) {
    parsing_fail(parsing, &(Json){.span.start = at}, "%s; export the file again",
                 *at ? "the text is damaged here" : "the file ends too soon");
}

static char read_escape(const char **cursor) {
    int code = 0;
    int digits = 0;
    for (; digits < 3 && **cursor >= '0' && **cursor <= '7'; digits++) {
        code = code * 8 + *(*cursor)++ - '0';
    }
    if (digits) {
        return (char)code;
    }
    char letter = *(*cursor)++;
    uint32_t byte = 0;
    if (letter == 'x' && text_read_hex(*cursor, 2, &byte)) {
        *cursor += 2;
        return (char)byte;
    }
    return (char)(letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter);
}

static const char *read_string(Parsing *parsing, const char **cursor) {
    Buffer text = {parsing->arena->allocator};
    const char *at = *cursor + 1;
    while (*at && *at != '"' && *at != '\n') {
        char character = *at++;
        buffer_char(&text, (char)(character == '\\' && *at ? read_escape(&at) : character));
    }
    if (*at != '"') {
        fail_syntax(parsing, at);
    }
    *cursor = at + (*at == '"');
    const char *string = parsing_text(parsing, buffer_move_text(&text, &parsing->scratch));
    if (!utf8_is_valid(string)) {
        parsing_fail(parsing, &(Json){.span.start = at},
                     "the escapes in this text are not UTF-8; type the name itself, and save as UTF-8");
    }
    return string;
}

static const char *read_word(Parsing *parsing, const char **cursor) {
    const char *start = *cursor;
    *cursor += strcspn(start, WORD_ENDS);
    if (*cursor == start) {
        fail_syntax(parsing, start);
    }
    return scratch_text(parsing, start, *cursor);
}

static void read_fields(Parsing *parsing, const char **cursor, Json *message, int depth);

static void read_value(Parsing *parsing, const char **cursor, Branch *fields, const char *key, int depth) {
    char first = **cursor;
    Json *value = branch_add(parsing, fields, first == '{' ? JSON_OBJECT : JSON_STRING, key, *cursor);
    if (value && first == '{' && depth >= LIMIT_PROJECT_DEPTH) {
        parsing_fail(parsing, value, "this is nested deeper than the limit of %d levels",
                     LIMIT_PROJECT_DEPTH);
    } else if (value && first == '{') {
        ++*cursor;
        read_fields(parsing, cursor, value, depth + 1);
    } else if (value) {
        value->text = first == '"' ? read_string(parsing, cursor) : read_word(parsing, cursor);
    }
}

// A list stands for its field repeated.
static void read_fields(Parsing *parsing, const char **cursor, Json *message, int depth) {
    Branch fields = {message};
    char close = depth ? '}' : '\0';
    while (parsing->status == INLAY_OK && *(*cursor = skip_space(*cursor)) != close) {
        const char *key = read_word(parsing, cursor);
        *cursor = skip_space(*cursor);
        *cursor = skip_space(*cursor + (**cursor == ':'));
        if (**cursor != '[') {
            read_value(parsing, cursor, &fields, key, depth);
            continue;
        }
        for (++*cursor; parsing->status == INLAY_OK && *(*cursor = skip_space(*cursor)) != ']';) {
            read_value(parsing, cursor, &fields, key, depth);
        }
        *cursor += **cursor == ']';
    }
    *cursor += **cursor == '}';
}

static size_t count_fields(const Json *message, const char *key) {
    size_t count = 0;
    JSON_EACH (member, message) {
        count += text_equal(member->key, key);
    }
    return count;
}

static void read_mesh(Parsing *parsing, const Json *sprite, ImportedFrame *frame) {
    ImportedMesh *mesh = &frame->mesh;
    imported_make_mesh(parsing, mesh, count_fields(sprite, "vertices"), count_fields(sprite, "indices"));
    size_t vertex = 0;
    size_t corner = 0;
    PARSING_EACH (parsing, member, sprite) {
        if (text_equal(member->key, "vertices")) {
            mesh->vertices[vertex] = as_vector(parsing, member);
            mesh->uvs[vertex] = frame_to_page(frame, mesh->vertices[vertex]);
            vertex++;
        } else if (text_equal(member->key, "indices")) {
            mesh->corners[corner++] = as_int(parsing, member);
        }
    }
}

static void read_sprite(Parsing *parsing, inlay_atlas *atlas, const Json *sprite) {
    parsing->sprite = as_text(parsing, field(sprite, "name"));
    ImportedFrame imported = imported_frame_at(as_rect(parsing, need(parsing, sprite, "frame_rect")));
    inlay_frame *frame = &imported.frame;
    frame->rotation = as_flag(parsing, field(sprite, "rotated")) ? INLAY_CLOCKWISE : INLAY_UPRIGHT;
    frame->source = as_size(parsing, need(parsing, sprite, "untrimmed_size"));
    frame->trim = as_rect(parsing, need(parsing, sprite, "source_rect"));
    if (field(sprite, "pivot")) {
        imported.logic.pivot = imported_pivot(parsing, as_vector(parsing, field(sprite, "pivot")));
    }
    read_mesh(parsing, sprite, &imported);
    imported_add_frame(parsing, atlas, sprite, imported);
}

void import_defold(Parsing *parsing, inlay_atlas *atlas) {
    const char *cursor = parsing->document.text;
    read_fields(parsing, &cursor, parsing->document.root, 0);
    PARSING_EACH (parsing, page, parsing->document.root) {
        if (!text_equal(page->key, "pages")) {
            continue;
        }
        imported_add_page(parsing, atlas, field(page, "name"), as_size(parsing, field(page, "size")), false);
        PARSING_EACH (parsing, member, page) {
            if (text_equal(member->key, "sprites")) {
                read_sprite(parsing, atlas, member);
            }
        }
    }
}
