#include "cli/report.h"

#include "host/system.h"

#include <stdio.h>

void report_messages(const inlay_log *log, bool quiet) {
    static const char *const colors[] = {"\033[36m", "\033[1;33m", "\033[1;31m"};
    const inlay_message *message = NULL;
    for (size_t i = 0; (message = inlay_log_message(log, i)); i++) {
        if (quiet && message->severity != INLAY_ERROR) {
            continue;
        }
        bool in_color = terminal_wants_color();
        Buffer line = {0};
        buffer_printf(&line, "%s%s:%s ", in_color ? colors[message->severity] : "",
                      log_severity_names[message->severity], in_color ? "\033[0m" : "");
        log_write_message(&line, message);
        buffer_char(&line, '\n');
        const char *text = buffer_string(&line);
        terminal_write(line.failed ? message->text : text, stderr);
        terminal_write(line.failed ? "\n" : "", stderr);
        buffer_free(&line);
    }
}

inlay_status report_result(const Invocation *invocation, Buffer *result) {
    report_messages(invocation->log, invocation->quiet);
    inlay_log_clear(invocation->log);
    terminal_write(buffer_string(result), stdout);
    bool failed = result->failed;
    buffer_free(result);
    return failed ? log_no_memory(invocation->log) : INLAY_OK;
}

static void print_json_error(const inlay_log *log, inlay_status status) {
    Buffer out = {0};
    log_write_failure(&out, log, inlay_status_name(status), "");
    const char *text = buffer_string(&out);
    puts(out.failed ? "{\"error\":{\"code\":\"NO_MEMORY\",\"message\":\"out of memory\",\"details\":{}}}"
                    : text);
    buffer_free(&out);
}

int report_end(const Invocation *invocation, inlay_status status) {
    report_messages(invocation->log, invocation->quiet);
    if (status == INLAY_NO_MEMORY && !inlay_log_message(invocation->log, 0)) {
        fputs("error: out of memory\n", stderr);
    }
    if (status != INLAY_OK && invocation->json) {
        print_json_error(invocation->log, status);
    }
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == INLAY_OK) {
        fputs("error: the result cannot be written to standard output\n", stderr);
        return INLAY_CANNOT_WRITE;
    }
    return (int)(status <= INLAY_CANNOT_WRITE ? status : INLAY_BAD_INPUT);
}
