#include "editor/server/http.h"
#include "base/text.h"
#include "host/system.h"

#include <stdatomic.h>
#include <stdio.h>

enum { SECRET_BYTES = 16, SECRET_LENGTH = 2 * SECRET_BYTES, CHUNK_BYTES = 1 << 20, SEE_OTHER = 303 };

typedef struct HttpServer {
    HttpHandler handler;
    void *context;
    char token[SECRET_LENGTH + 1], ticket[SECRET_LENGTH + 1]; /**< Random first parts of a path. */
    atomic_bool ticket_is_spent;
} HttpServer;

static const char COMMON_HEADERS[] =
    "Connection: close\r\n"
    "Cache-Control: no-store\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Referrer-Policy: same-origin\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "Content-Security-Policy: default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'\r\n";

static bool send_bytes(const HttpExchange *exchange, Bytes bytes) {
    for (size_t at = 0; at < bytes.size; at += CHUNK_BYTES) {
        if (!connection_write(exchange->connection, bytes.data + at,
                              min_size(bytes.size - at, CHUNK_BYTES))) {
            return false;
        }
    }
    return true;
}

static bool send_head(const HttpExchange *exchange, int number, const char *type, const char *more_headers) {
    char head[1024];
    int size = snprintf(head, sizeof head, "HTTP/1.1 %d %s\r\nContent-Type: %s\r\n%s%s\r\n", number,
                        number < 400 ? "OK" : "Refused", type, COMMON_HEADERS, more_headers);
    return send_bytes(exchange, (Bytes){(const uint8_t *)head, (size_t)size});
}

bool http_stream(HttpExchange *exchange, const char *text) {
    bool has_head = exchange->is_answered || send_head(exchange, 200, "text/event-stream", "");
    exchange->is_answered = true;
    return has_head && send_bytes(exchange, (Bytes){(const uint8_t *)text, strlen(text)});
}

static void send_response(const HttpExchange *exchange) {
    const Response *response = &exchange->response;
    char length[48];
    snprintf(length, sizeof length, "Content-Length: %zu\r\n", response->body.size);
    if (send_head(exchange, response->status, response->type, length) &&
        !text_equal(exchange->request.method, "HEAD")) {
        send_bytes(exchange, buffer_bytes(&response->body));
    }
}

// A page elsewhere can point a name of its own at this machine, but then that name is in the Host header.
static bool is_our_host(const char *host, int port) {
    char suffix[16];
    snprintf(suffix, sizeof suffix, ":%d", port);
    bool is_loopback = host && (text_starts_with(host, "127.0.0.1") || text_starts_with(host, "localhost"));
    const char *rest = is_loopback ? host + strlen("localhost") : NULL;
    return rest && (text_equal(rest, suffix) || (port == 80 && !*rest));
}

// It takes as long wherever the first wrong digit is.
static bool starts_with_secret(const char *path, const char *secret) {
    if (!path || strlen(path) <= SECRET_LENGTH || path[0] != '/') {
        return false;
    }
    int difference = 0;
    for (size_t i = 0; i < SECRET_LENGTH; i++) {
        difference |= path[i + 1] ^ secret[i];
    }
    return difference == 0 && path[SECRET_LENGTH + 1] == '/';
}

static inlay_status check_origin(const HttpExchange *exchange, const RequestHead *head) {
    const char *host = head->host;
    const char *origin = head->origin;
    if (!is_our_host(host, head->port) ||
        (origin && !(text_starts_with(origin, "http://") && text_equal(origin + strlen("http://"), host)))) {
        return log_error(exchange->log, EDITOR_FORBIDDEN, NOWHERE, "the editor answers only its own page");
    }
    return INLAY_OK;
}

static inlay_status dispatch(HttpServer *server, HttpExchange *exchange, const char *path) {
    if (starts_with_secret(path, server->token)) {
        exchange->request.path = path + SECRET_LENGTH + 2;
        return server->handler(server->context, exchange);
    }
    if (!starts_with_secret(path, server->ticket)) {
        return log_error(
            exchange->log, EDITOR_FORBIDDEN, NOWHERE,
            "this is not the editor's address; use the whole of the one that `inlay edit` printed");
    }
    if (atomic_exchange(&server->ticket_is_spent, true)) {
        return log_error(exchange->log, EDITOR_FORBIDDEN, NOWHERE,
                         "this address opens the editor once, and was used. If that was not you, end `inlay "
                         "edit` now; otherwise use the address that it printed");
    }
    char location[sizeof "Location: //\r\nContent-Length: 0\r\n" + SECRET_LENGTH];
    snprintf(location, sizeof location, "Location: /%s/\r\nContent-Length: 0\r\n", server->token);
    send_head(exchange, SEE_OTHER, JSON_MEDIA_TYPE, location);
    exchange->is_answered = true;
    return INLAY_OK;
}

static void serve(void *server, Connection *connection, const RequestHead *head) {
    HttpExchange exchange = {
        connection, head->body_size, {head->method, .query = head->query}, .log = inlay_log_create()};
    inlay_status status = exchange.log ? check_origin(&exchange, head) : INLAY_NO_MEMORY;
    status = status ? status : dispatch(server, &exchange, head->path);
    if (status != INLAY_OK) {
        buffer_free(&exchange.response.body);
        exchange.response = response_of_failure(status, exchange.log, "");
    }
    if (!exchange.is_answered) {
        send_response(&exchange);
    }
    buffer_free(&exchange.body);
    buffer_free(&exchange.response.body);
    inlay_log_destroy(exchange.log);
}

inlay_status http_read_body(HttpExchange *exchange, size_t limit) {
    Buffer *body = &exchange->body;
    int64_t declared = exchange->declared_size;
    int got = 1;
    while (declared <= (int64_t)limit && body->size <= limit && got > 0) {
        uint8_t *room = buffer_reserve(body, CHUNK_BYTES / 16);
        if (!room) {
            return log_no_memory(exchange->log);
        }
        got = connection_read(exchange->connection, room, CHUNK_BYTES / 16);
        body->size += (size_t)max_int(got, 0);
    }
    if (got > 0) {
        return log_error(exchange->log, EDITOR_TOO_LARGE, NOWHERE,
                         "this is more than the %zu MiB that the editor takes at once", limit >> 20);
    }
    if (got < 0 || (int64_t)body->size < declared) {
        return log_error(exchange->log, INLAY_USAGE, NOWHERE, "the request was cut short; send it again");
    }
    exchange->request.body = buffer_bytes(body);
    return INLAY_OK;
}

static bool make_secret(char *secret) {
    uint8_t bytes[SECRET_BYTES];
    bool is_random = process_random_bytes(bytes, sizeof bytes);
    for (size_t i = 0; is_random && i < sizeof bytes; i++) {
        snprintf(secret + 2 * i, 3, "%02x", bytes[i]);
    }
    return is_random;
}

inlay_status http_start(int port, HttpHandler handler, void *context, HttpAddresses *addresses,
                        inlay_log *log) {
    static HttpServer server; // it serves until the process ends
    server.handler = handler;
    server.context = context;
    if (!make_secret(server.token) || !make_secret(server.ticket)) {
        return log_error(log, INLAY_BAD_INPUT, NOWHERE, "the system gave no random bytes for the address");
    }
    static Listener listener = {serve, &server};
    int taken = listener_start(&listener, port);
    if (!taken) {
        return log_error(
            log, INLAY_USAGE, NOWHERE,
            "cannot listen on 127.0.0.1:%d; it may be in use. Choose another --port, or 0 for a free one",
            port);
    }
    snprintf(addresses->lasting, sizeof addresses->lasting, "http://127.0.0.1:%d/%s/", taken, server.token);
    snprintf(addresses->launch, sizeof addresses->launch, "http://127.0.0.1:%d/%s/", taken, server.ticket);
    return INLAY_OK;
}
