// What every unit test includes.
#ifndef INLAY_TESTS_TESTING_H
#define INLAY_TESTS_TESTING_H

#include "base/memory.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#ifdef __clang_analyzer__ // the analyser cannot see that a failed assertion does not return
#include <stdlib.h>
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#endif

#define TEST(name) static void name(void **state __attribute__((unused)))

/** A path in the public test data, which INLAY_TEST_DATA names. Without it, the test is skipped. */
const char *test_data_path(Arena *arena, const char *relative);

/** The whole of a file that must exist. */
Bytes test_read_file(Arena *arena, const char *path);

#endif
