#include "base/hash.h"
#include "host/system.h"
#include "host/windows/win32.h"

int system_core_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    return allowed ? __builtin_popcountll(allowed)
                   : max_int((int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

bool system_process_is_running(long id) {
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)id);
    if (!process) {
        return GetLastError() != ERROR_INVALID_PARAMETER;
    }
    bool is_running = WaitForSingleObject(process, 0) != WAIT_OBJECT_0;
    CloseHandle(process);
    return is_running;
}

uint32_t system_machine_id(void) {
    wchar_t name[MAX_COMPUTERNAME_LENGTH + 1] = {0};
    DWORD length = COUNT_OF(name);
    GetComputerNameW(name, &length);
    return (uint32_t)hash_bytes(name, sizeof name, 0);
}

// Windows brings an interrupt on a thread of its own, to a handler with no context, so this is one per
// process.
static SRWLOCK at_work = SRWLOCK_INIT;

static BOOL WINAPI wait_for_work(DWORD event) {
    (void)event;
    AcquireSRWLockExclusive(&at_work);
    ReleaseSRWLockExclusive(&at_work);
    return FALSE; // on to the next handler
}

void system_without_interrupts(void (*work)(void *context), void *context) {
    SetConsoleCtrlHandler(wait_for_work, TRUE);
    AcquireSRWLockShared(&at_work);
    work(context);
    ReleaseSRWLockShared(&at_work);
    SetConsoleCtrlHandler(wait_for_work, FALSE);
}
