// The command line, for js/src/node/program.js.
#include "host/wasm/imports.h"

#include <stdio.h>

/** What the compiler names a `main` that takes arguments. */
int __main_argc_argv(int count, char **words); // NOLINT(bugprone-reserved-identifier)

int EXPORTED(program_run)(int count, char **words);
int program_run(int count, char **words) {
    int status = __main_argc_argv(count, words);
    fflush(stdout);
    return status;
}
