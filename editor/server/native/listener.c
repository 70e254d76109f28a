#include "editor/server/listener.h"

#include <civetweb.h>
#include <stdio.h>

struct Connection {
    struct mg_connection *inner;
};

int connection_read(Connection *connection, uint8_t *data, size_t capacity) {
    return mg_read(connection->inner, data, capacity);
}

bool connection_write(Connection *connection, const uint8_t *data, size_t size) {
    return mg_write(connection->inner, data, size) == (int)size;
}

// Never gives 0, which would let civetweb answer by itself.
static int begin_request(struct mg_connection *inner) {
    const struct mg_request_info *request = mg_get_request_info(inner);
    const Listener *listener = request->user_data;
    RequestHead head = {.method = request->request_method,
                        .path = request->local_uri,
                        .query = request->query_string,
                        .host = mg_get_header(inner, "Host"),
                        .origin = mg_get_header(inner, "Origin"),
                        .body_size = request->content_length,
                        .port = request->server_port};
    listener->serve(listener->context, &(Connection){inner}, &head);
    return 1;
}

int listener_start(Listener *listener, int port) {
    char where[32];
    char threads[16];
    snprintf(where, sizeof where, "127.0.0.1:%d", port);
    snprintf(threads, sizeof threads, "%d", LISTENER_THREADS);
    const char *options[] = {"listening_ports", where, "num_threads", threads, "tcp_nodelay", "1", NULL};
    mg_init_library(0);
    const struct mg_context *server =
        mg_start(&(struct mg_callbacks){.begin_request = begin_request}, listener, options);
    struct mg_server_port taken;
    return server && mg_get_server_ports(server, 1, &taken) == 1 ? taken.port : 0;
}
