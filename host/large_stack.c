#include "host/large_stack.h"

#include <pthread.h>

enum { STACK_BYTES = 8 << 20 };

bool run_on_large_stack(void *(*work)(void *context), void *context) {
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    bool has_started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                       pthread_create(&thread, &attributes, work, context) == 0;
    pthread_attr_destroy(&attributes);
    if (has_started) {
        pthread_join(thread, NULL);
    }
    return has_started;
}
