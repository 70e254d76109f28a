#include "editor/core/request.h"
#include "base/text.h"

typedef struct Failure {
    inlay_status status;
    int number;
    const char *code; /**< NULL for the library's name. */
} Failure;

Response response_of_failure(inlay_status status, const inlay_log *log, const char *files) {
    static const Failure failures[] = {
        {INLAY_CHECK_FAILED, 400},
        {INLAY_USAGE, 400},
        {INLAY_BAD_INPUT, 400},
        {INLAY_NO_CODEC, 400},
        {EDITOR_FORBIDDEN, 403, "FORBIDDEN"},
        {INLAY_NOT_FOUND, 404},
        {EDITOR_EXISTS, 409, "EXISTS"},
        {EDITOR_CONFLICT, 409, "CONFLICT"},
        {INLAY_CANCELLED, 409},
        {EDITOR_GONE, 410, "GONE"},
        {EDITOR_TOO_LARGE, 413, "TOO_LARGE"},
    };
    Failure failure = {status, 500};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        failure = failures[i].status == status ? failures[i] : failure;
    }
    Response response = {failure.number, JSON_MEDIA_TYPE};
    Buffer details = {0};
    buffer_printf(&details, ",\"files\":[%s]", files);
    log_write_failure(&response.body, log, failure.code ? failure.code : inlay_status_name(status),
                      buffer_string(&details));
    buffer_free(&details);
    return response;
}

// As a form encodes it. A percent sign that starts no escape stands for itself.
static char *decode_value(const char *value, Arena *arena) {
    char *decoded = arena_substring(arena, value, strcspn(value, "&"));
    if (!decoded) {
        return NULL;
    }
    char *end = decoded;
    for (const char *at = decoded; *at; at++) {
        uint32_t byte = 0;
        if (*at == '%' && text_read_hex(at + 1, 2, &byte)) {
            *end++ = (char)byte;
            at += 2;
        } else {
            *end++ = (char)(*at == '+' ? ' ' : *at);
        }
    }
    *end = '\0';
    return decoded;
}

char *request_query(const Request *request, const char *name, Arena *arena) {
    for (const char *pair = request->query; pair && *pair; pair += strcspn(pair, "&")) {
        pair += *pair == '&';
        if (text_starts_with_any_case(pair, name) && pair[strlen(name)] == '=') {
            return decode_value(pair + strlen(name) + 1, arena);
        }
    }
    return arena_text(arena, "");
}

const char *request_text(const Json *request, const char *key, const char *otherwise) {
    const Json *member = find_member(request, key);
    return member && member->type != JSON_NULL && member->text && *member->text ? member->text : otherwise;
}

bool request_wants(const Json *request, const char *key) {
    return text_equal(request_text(request, key, ""), "true");
}
