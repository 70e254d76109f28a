// What a name must hold for a regular expression to match it, so that most expressions need not be tried.
#ifndef INLAY_PROJECT_REGEX_GLOB_H
#define INLAY_PROJECT_REGEX_GLOB_H

#include "base/buffer.h"

/**
 * Appends a wildcard pattern with the plain text that every match of a valid PCRE2 expression holds, letter
 * case aside. It is "*" for an expression with syntax that is not understood here.
 */
void regex_as_glob(const char *regex, const char *end, Buffer *glob);

#endif
