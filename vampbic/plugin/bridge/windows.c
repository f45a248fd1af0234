/* Windows. The worker reads one pipe and writes another. It runs in a job, which the system kills
 * when the host ends, however that happens. */

#include "system.h"
#ifdef _WIN32

#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST = 1 << 15 }; /* Characters in a command line, or in a path. */
enum { GLANCE_MS = 10 };    /* Windows can't wait for a plain pipe to have bytes. */

struct Process {
    HANDLE job, input, output;
    OVERLAPPED write;
    BOOL is_writing;
};

static void close_handle(HANDLE *handle)
{
    if (*handle && *handle != INVALID_HANDLE_VALUE)
        CloseHandle(*handle);
    *handle = NULL;
}

/* Each argument in quotes. Backslashes are doubled only where a quote follows them. */
static BOOL join(const char *const *command, wchar_t *line)
{
    size_t room = 1;
    for (const char *const *argument = command; *argument; argument++)
        room += 2 * strlen(*argument) + 3;
    char *text = calloc(room, 1), *end = text;
    for (; text && *command; command++) {
        *end++ = '"';
        for (const char *c = *command; *c; *end++ = *c++) {
            char next = c[strspn(c, "\\")];
            if (next == '"' || !next)
                *end++ = '\\';
        }
        *end++ = '"';
        *end++ = ' ';
    }
    BOOL fits = text && MultiByteToWideChar(CP_UTF8, 0, text, -1, line, LONGEST);
    free(text);
    return fits;
}

/* `theirs` gets the worker's three standard handles. Only a named pipe's writes can time out. */
static BOOL open_pipes(Process *process, HANDLE theirs[3])
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    char name[80];
    snprintf(name, sizeof name, "\\\\.\\pipe\\vampbic-%lu-%p-%lu", GetCurrentProcessId(),
             (void *)process, GetTickCount());
    process->input = CreateNamedPipeA(
        name, PIPE_ACCESS_OUTBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, 0, 0, NULL);
    if (process->input == INVALID_HANDLE_VALUE)
        return FALSE;
    theirs[0] = CreateFileA(name, GENERIC_READ, 0, &inherited, OPEN_EXISTING, 0, NULL);
    theirs[2] = CreateFileA("NUL", GENERIC_WRITE, FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0, NULL);
    return theirs[0] != INVALID_HANDLE_VALUE &&
           CreatePipe(&process->output, &theirs[1], NULL, PIPE_BYTES) &&
           SetHandleInformation(theirs[1], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
           (process->write.hEvent = CreateEventA(NULL, TRUE, FALSE, NULL));
}

static BOOL open_job(Process *process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    return (process->job = CreateJobObjectA(NULL, NULL)) &&
           SetInformationJobObject(process->job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/* It inherits no other handle, since a host may wait for its own pipes to close. It starts
 * suspended, since a virtual environment's python.exe starts a child, which must be in the job. */
static BOOL spawn(Process *process, wchar_t *line, HANDLE theirs[3])
{
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES,
                              .hStdInput = theirs[0], .hStdOutput = theirs[1], .hStdError = theirs[2]}};
    PROCESS_INFORMATION child = {0};
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST list = startup.lpAttributeList = malloc(size);
    DWORD flags = CREATE_NO_WINDOW | CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT;
    BOOL has_list = list && InitializeProcThreadAttributeList(list, 1, 0, &size);
    BOOL runs = has_list &&
        UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, theirs, 3 * sizeof *theirs, NULL, NULL) &&
        CreateProcessW(NULL, line, NULL, NULL, TRUE, flags, NULL, NULL, &startup.StartupInfo, &child) &&
        AssignProcessToJobObject(process->job, child.hProcess) && ResumeThread(child.hThread) != (DWORD)-1;
    DWORD problem = GetLastError();
    if (!runs && child.hProcess)
        TerminateProcess(child.hProcess, 1);
    close_handle(&child.hThread);
    close_handle(&child.hProcess);
    if (has_list)
        DeleteProcThreadAttributeList(list);
    free(list);
    SetLastError(problem);
    return runs;
}

Process *process_start(const char *const *command, char *reason, size_t reason_size)
{
    Process *process = calloc(1, sizeof *process);
    wchar_t *line = calloc(LONGEST, sizeof *line);
    HANDLE theirs[3] = {0};
    BOOL runs = process && line && join(command, line) && open_pipes(process, theirs) &&
                open_job(process) && spawn(process, line, theirs);
    if (!runs)
        snprintf(reason, reason_size, "Windows error %lu", GetLastError());
    for (int i = 0; i < 3; i++)
        close_handle(&theirs[i]);
    free(line);
    if (process && !runs)
        process_stop(process);
    return runs ? process : NULL;
}

/* Whether a read would return at once, with bytes or because the worker is gone. */
static BOOL has_news(Process *process)
{
    DWORD waiting = 0;
    return !PeekNamedPipe(process->output, NULL, 0, NULL, &waiting, NULL) || waiting;
}

long process_read(Process *process, void *data, size_t size, int patience_ms)
{
    for (; !has_news(process); Sleep(GLANCE_MS))
        if ((patience_ms -= GLANCE_MS) < 0)
            return TIMED_OUT;
    DWORD got = 0;
    return ReadFile(process->output, data, (DWORD)size, &got, NULL) ? (long)got : 0;
}

long process_write(Process *process, const void *data, size_t size, int patience_ms)
{
    if (!process->is_writing && !WriteFile(process->input, data, (DWORD)size, NULL, &process->write) &&
        GetLastError() != ERROR_IO_PENDING)
        return 0;
    process->is_writing = TRUE;
    while (WaitForSingleObject(process->write.hEvent, GLANCE_MS) == WAIT_TIMEOUT) {
        if (has_news(process))
            return 0;
        if ((patience_ms -= GLANCE_MS) < 0)
            return TIMED_OUT;
    }
    process->is_writing = FALSE;
    DWORD sent = 0;
    return GetOverlappedResult(process->input, &process->write, &sent, TRUE) ? (long)sent : 0;
}

void process_end_input(Process *process)
{
    DWORD ignored;
    if (process->is_writing) { /* The system must be done with the bytes before they are freed. */
        CancelIoEx(process->input, &process->write);
        GetOverlappedResult(process->input, &process->write, &ignored, TRUE);
    }
    process->is_writing = FALSE;
    close_handle(&process->input);
}

void process_stop(Process *process)
{
    close_handle(&process->job);
    process_end_input(process);
    close_handle(&process->output);
    close_handle(&process->write.hEvent);
    free(process);
}

static INIT_ONCE once = INIT_ONCE_STATIC_INIT;

FILE *open_descriptor_file(void)
{
    static wchar_t path[LONGEST + sizeof ".plugins"];
    DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE library;
    if (!GetModuleHandleExW(flags, path, &library) || !GetModuleFileNameW(library, path, LONGEST) ||
        !wcsrchr(path, L'.'))
        return NULL;
    wcscpy(wcsrchr(path, L'.'), L".plugins");
    return _wfopen(path, L"rb");
}

void run_once(void (*function)(void))
{
    BOOL is_first = FALSE;
    if (InitOnceBeginInitialize(&once, 0, &is_first, NULL) && is_first) {
        function();
        InitOnceComplete(&once, 0, NULL);
    }
}

#endif
