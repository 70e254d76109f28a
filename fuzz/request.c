// Requests to a real editor on the loopback address, each time with a fresh project open. A line of "@@"
// parts them. Each starts with a line such as "POST edit", where tabs may add headers; the rest is its body.
// Every answer must be well formed, and the project file must stay readable.
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "editor/server/server.h"
#include "host/system.h"
#include "support/confine.h"
#include "support/harness.h"
#include "support/scratch_folder.h"
#include "support/sprites.h"

#include <arpa/inet.h>
#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_REQUESTS = 6, QUICK_PAGE_SIDE = 128, CHUNK_BYTES = 4096 };

static const char PROJECT[] = "{input: 'sprites', jobs: 1, effort: 'fast', cache: false}";
static const char PARTING[] = "\n@@\n";

static struct {
    int port;
    const char *root; /**< The secret start of every path. */
    char page_id[64]; /**< The last one shown, which completes "pixels/". */
} server;

int LLVMFuzzerInitialize(int *count, char ***arguments);

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    REQUIRE(confine(*count, *arguments));
    return 0;
}

static void start_server(void) {
    static Server *editor;
    signal(SIGPIPE, SIG_IGN);
    unsetenv("XDG_STATE_HOME"); // with no home either, no list of recent projects is kept
    unsetenv("HOME");
    setenv("INLAY_WATCH", "poll", true); // closing a notifier takes milliseconds
    inlay_options *flags = inlay_options_create();
    EditorStart start = {.flags = flags};
    REQUIRE(flags && server_start(&start, 0, &editor, NULL) == INLAY_OK);
    inlay_options_destroy(flags);
    char *root = NULL;
    server.port = (int)strtol(strrchr(server_address(editor), ':') + 1, &root, 10);
    server.root = root;
}

// What comes before `parting`. `rest` moves past both.
static Bytes take_until(Bytes *rest, const char *parting) {
    const uint8_t *found = memmem(rest->data, rest->size, parting, strlen(parting));
    Bytes part = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    size_t used = found ? part.size + strlen(parting) : part.size;
    *rest = (Bytes){rest->data + used, rest->size - used};
    return part;
}

static void append_until(Buffer *out, Bytes *rest, const char *parting) {
    Bytes part = take_until(rest, parting);
    buffer_append(out, part.data, part.size);
}

static void write_message(Buffer *out, Bytes request) {
    Bytes head = take_until(&request, "\n");
    append_until(out, &head, " ");
    buffer_printf(out, " %s", server.root);
    append_until(out, &head, "\t");
    buffer_printf(out, "%s HTTP/1.1\r\n", out->data[out->size - 1] == '/' ? server.page_id : "");
    while (head.size) {
        append_until(out, &head, "\t");
        buffer_text(out, "\r\n");
    }
    buffer_printf(out, "Host: 127.0.0.1:%d\r\nContent-Length: %zu\r\n\r\n", server.port, request.size);
    buffer_append(out, request.data, request.size);
}

static int connect_to_server(void) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(server.port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    for (;;) {
        int connection = socket(AF_INET, SOCK_STREAM, 0);
        REQUIRE(connection >= 0);
        if (connect(connection, (struct sockaddr *)&address, sizeof address) == 0) {
            return connection;
        }
        REQUIRE(errno == EINTR); // libFuzzer's timer
        close(connection);
    }
}

static void exchange(Bytes message, Buffer *answer) {
    int connection = connect_to_server();
    // Otherwise each would hold a port for a minute after its end.
    setsockopt(connection, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    ssize_t got = write(connection, message.data, message.size);
    shutdown(connection, SHUT_WR);
    while (got > 0 && !bytes_contain((Bytes){answer->data, min_size(answer->size, 64)}, "event-stream")) {
        do {
            got = read(connection, buffer_reserve(answer, CHUNK_BYTES), CHUNK_BYTES);
        } while (got < 0 && errno == EINTR);
        answer->size += got > 0 ? (size_t)got : 0;
    }
    answer->size = got < 0 ? 0 : answer->size; // a refusal may reset the connection, and cut itself short
    close(connection);
}

// False if a page is so large that drawing it would take the fuzzer's time.
static bool note_pages(const Json *answer) {
    const Json *pages = find_member(answer, "pages");
    for (const Json *page = pages ? pages->first : NULL; page; page = page->next) {
        snprintf(server.page_id, sizeof server.page_id, "%s", find_member(page, "id")->text);
        if (strtol(find_member(page, "w")->text, NULL, 10) > QUICK_PAGE_SIDE ||
            strtol(find_member(page, "h")->text, NULL, 10) > QUICK_PAGE_SIDE) {
            return false;
        }
    }
    return true;
}

// Gives the HTTP status, or 0 if no more should be asked.
static int ask(Bytes request) {
    Buffer message = {0};
    Buffer answer = {0};
    Arena arena = {0};
    write_message(&message, request);
    exchange(buffer_bytes(&message), &answer);
    const char *text = buffer_string(&answer);
    const char *body = strstr(text, "\r\n\r\n");
    int status = body ? (int)strtol(text + strlen("HTTP/1.1"), NULL, 10) : 0;
    if (body && body[4] && strstr(text, "\r\nContent-Type: application/json")) {
        JsonDocument document;
        Bytes json = {(const uint8_t *)body, answer.size - (size_t)(body - text)};
        REQUIRE(json_read_with_repeats(json, "", &arena, &document, NULL) == INLAY_OK);
        REQUIRE(status == 200 || (find_member(document.root, "error") && !strstr(body, "\"NO_MEMORY\"")));
        status = note_pages(document.root) ? status : 0;
    }
    arena_free(&arena);
    buffer_free(&answer);
    buffer_free(&message);
    return status;
}

static void open_fresh_project(void) {
    REQUIRE(folder_create(&disk_files, "game") == 0 && folder_create(&disk_files, "game/sprites") == 0);
    write_sprite("game/sprites/run_1.tga", 0);
    write_sprite("game/sprites/run_2.tga", 2);
    write_file("game/inlay.json", (Bytes){(const uint8_t *)PROJECT, strlen(PROJECT)});
    static const char OPEN[] = "POST open\n{path: 'game'}";
    REQUIRE(ask((Bytes){(const uint8_t *)OPEN, strlen(OPEN)}) == 200);
}

static void check_project_file(void) {
    inlay_project *project = NULL;
    scratch_folder_enter();
    REQUIRE(inlay_project_load("game/inlay.json", &project, NULL) == INLAY_OK);
    inlay_project_destroy(project);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_folder_enter();
    if (!server.root) {
        start_server();
    }
    open_fresh_project();
    Bytes rest = {data, size};
    for (int i = 0; i < MOST_REQUESTS && rest.size && ask(take_until(&rest, PARTING)); i++) {
    }
    check_project_file();
    scratch_folder_leave();
    return 0;
}
