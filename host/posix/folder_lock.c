#include "host/folder_locks.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

int system_folder_lock(FolderToLock folder, FileHandle *lock) {
    lock->descriptor = open(*folder.path ? folder.path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock->descriptor < 0) {
        return errno;
    }
    if (flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0) {
        return 0;
    }
    int error = errno;
    close(lock->descriptor);
    if (error != EWOULDBLOCK) {
        return error;
    }
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return EBUSY;
}

// Closing alone would leave it with any child that another thread has forked.
void system_folder_unlock(FileHandle lock) {
    flock(lock.descriptor, LOCK_UN);
    close(lock.descriptor);
}
