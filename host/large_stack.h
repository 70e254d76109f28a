// Room for work on another library's threads, whose stacks may be tiny.
#ifndef INLAY_HOST_LARGE_STACK_H
#define INLAY_HOST_LARGE_STACK_H

#include "base/common.h"

/** Runs `work` with as much stack as a main thread has, and waits for it. False if there is no room to. */
bool run_on_large_stack(void *(*work)(void *context), void *context);

#endif
