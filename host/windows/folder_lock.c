// Windows cannot lock a folder, so a mutex is named after it.
#include "host/folder_locks.h"
#include "host/windows/win32.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

int system_folder_lock(FolderToLock folder, FileHandle *lock) {
    char name[64];
    snprintf(name, sizeof name, "Global\\inlay-%" PRIx64 "-%" PRIx64, folder.id.device, folder.id.number);
    lock->handle = CreateMutexA(NULL, FALSE, name);
    if (!lock->handle) {
        return EACCES;
    }
    DWORD outcome = WaitForSingleObject(lock->handle, 1);
    if (outcome == WAIT_OBJECT_0 || outcome == WAIT_ABANDONED) {
        return 0;
    }
    CloseHandle(lock->handle);
    return outcome == WAIT_TIMEOUT ? EBUSY : EIO;
}

void system_folder_unlock(FileHandle lock) {
    ReleaseMutex(lock.handle);
    CloseHandle(lock.handle);
}
