// Requests and responses as plain values, and reading a request's query and body.
#ifndef INLAY_EDITOR_CORE_REQUEST_H
#define INLAY_EDITOR_CORE_REQUEST_H

#include "base/json.h"

// Failures that only the editor has. They travel like the library's own.
#define EDITOR_FORBIDDEN ((inlay_status)100)
#define EDITOR_EXISTS ((inlay_status)101)
#define EDITOR_CONFLICT ((inlay_status)102)
#define EDITOR_TOO_LARGE ((inlay_status)103)
#define EDITOR_GONE ((inlay_status)104)

#define JSON_MEDIA_TYPE "application/json"

typedef struct Request {
    const char *method;
    const char *path;  /**< Below the editor's address, and decoded, as "pixels/0f3a". */
    const char *query; /**< Still encoded, and without its "?". May be NULL. */
    Bytes body;
} Request;

typedef struct Response {
    int status;       /**< As in HTTP. */
    const char *type; /**< A constant media type. */
    Buffer body;      /**< The receiver frees it. */
} Response;

/** The log's errors as JSON. `files` is the items of a JSON list of the paths that were in the way, or "". */
Response response_of_failure(inlay_status status, const inlay_log *log, const char *files);

/** As json_number, but null unless it is above 0. */
static inline void json_positive(Buffer *out, const char *before, double value) {
    if (value > 0) {
        json_number(out, before, value);
    } else {
        json_text(out, before, NULL);
    }
}

/** A value from the query; "" if there is none, and NULL if memory runs out. */
char *request_query(const Request *request, const char *name, Arena *arena);

/** A member's plain value as text, unless it is missing, null or empty. */
const char *request_text(const Json *request, const char *key, const char *otherwise);
bool request_wants(const Json *request, const char *key);

#endif
