// Node's main thread takes the connections (js/src/node/listener.js), and hands each to a thread that asks.
#include "editor/server/listener.h"
#include "host/threads.h"
#include "host/wasm/imports.h"

#include <stdlib.h>
#include <string.h>

/** Gives the port, or 0. */
int IMPORTED(listen)(int port);

/**
 * Ends the thread's last connection, and waits for another. Gives its method, path, query, host and origin,
 * each after a byte that says whether it is there, and before a zero. NULL if memory runs out.
 */
char *IMPORTED(accept)(double *body_size);

/** These two are for the thread's own connection. */
int IMPORTED(receive)(uint8_t *data, size_t capacity);
bool IMPORTED(send)(const uint8_t *data, size_t size);

static int port_taken;
static atomic_int thread_count = 1, idle_count = 1;

int connection_read(Connection *connection, uint8_t *data, size_t capacity) {
    (void)connection;
    return js_receive(data, capacity);
}

bool connection_write(Connection *connection, const uint8_t *data, size_t size) {
    (void)connection;
    return js_send(data, size);
}

// Threads are costly here, so another starts only when the last idle one gets a request.
static void *serve_for_good(void *context) {
    const Listener *listener = context;
    for (;;) {
        double body_size = -1;
        char *texts = js_accept(&body_size);
        if (!texts) {
            continue;
        }
        if (--idle_count == 0 && thread_count++ < LISTENER_THREADS) {
            idle_count += thread_start(serve_for_good, context);
        }
        RequestHead head = {.body_size = (int64_t)body_size, .port = port_taken};
        const char **fields[] = {&head.method, &head.path, &head.query, &head.host, &head.origin};
        for (size_t i = 0, at = 0; i < COUNT_OF(fields); i++, at += strlen(texts + at + 1) + 2) {
            *fields[i] = texts[at] ? texts + at + 1 : NULL;
        }
        listener->serve(listener->context, NULL, &head);
        free(texts);
        idle_count++;
    }
    return NULL;
}

int listener_start(Listener *listener, int port) {
    port_taken = js_listen(port);
    return port_taken && thread_start(serve_for_good, listener) ? port_taken : 0;
}
