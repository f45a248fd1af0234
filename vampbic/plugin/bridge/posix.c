/* Linux and macOS. The worker's standard input is a socket, since a pipe would raise a signal in
 * the host when the worker dies. */

#include "system.h"
#ifndef _WIN32

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif
#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0 /* SO_NOSIGPIPE does the same there. */
#endif
#ifndef SOCK_CLOEXEC
#define SOCK_CLOEXEC 0
#endif

struct Process {
    pid_t pid;
    int socket;
};

/* The host's own Python and library paths would break the worker's. */
static char **clean_environment(void)
{
    size_t count = 0, kept = 0;
    while (environ[count])
        count++;
    char **list = calloc(count + 1, sizeof *list);
    for (size_t i = 0; list && i < count; i++) {
        const char *entry = environ[i];
        if (strncmp(entry, "PYTHON", 6) && strncmp(entry, "LD_", 3) && strncmp(entry, "DYLD_", 5))
            list[kept++] = environ[i];
    }
    return list;
}

/* 0, or the number of an error. */
static int spawn(Process *process, const char *const *command)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &(int){PIPE_BYTES}, sizeof(int));
#ifdef SO_NOSIGPIPE
    setsockopt(ends[0], SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
#endif

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    if (fcntl(STDERR_FILENO, F_GETFD) == 0) /* A host's standard output may carry its results. */
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    char **environment = clean_environment();
    int problem = posix_spawn(&process->pid, command[0], &actions, NULL, (char *const *)command, environment);
    free(environment);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (problem)
        close(ends[0]);
    process->socket = ends[0];
    return problem;
}

Process *process_start(const char *const *command, char *reason, size_t reason_size)
{
    Process *process = malloc(sizeof *process);
    int problem = process ? spawn(process, command) : ENOMEM;
    if (!problem)
        return process;
    snprintf(reason, reason_size, "%s", strerror(problem));
    free(process);
    return NULL;
}

/* The events that are ready, or 0 if none came in time. */
static int await(Process *process, short events, int patience_ms)
{
    struct pollfd wanted = {process->socket, events, 0};
    int ready;
    while ((ready = poll(&wanted, 1, patience_ms)) < 0 && errno == EINTR) {}
    return ready > 0 ? wanted.revents : 0;
}

long process_read(Process *process, void *data, size_t size, int patience_ms)
{
    while (await(process, POLLIN, patience_ms)) {
        ssize_t got = recv(process->socket, data, size, 0);
        if (got >= 0 || (errno != EINTR && errno != EAGAIN))
            return got > 0 ? got : 0;
    }
    return TIMED_OUT;
}

long process_write(Process *process, const void *data, size_t size, int patience_ms)
{
    for (;;) {
        ssize_t sent = send(process->socket, data, size, MSG_NOSIGNAL);
        if (sent >= 0 || (errno != EINTR && errno != EAGAIN))
            return sent > 0 ? sent : 0;
        int events = await(process, POLLIN | POLLOUT, patience_ms);
        if (!events || events & POLLIN)
            return events ? 0 : TIMED_OUT;
    }
}

void process_end_input(Process *process)
{
    shutdown(process->socket, SHUT_WR);
}

void process_stop(Process *process)
{
    close(process->socket);
    if (waitpid(process->pid, NULL, WNOHANG) == 0) { /* Otherwise the number may be another's. */
        kill(process->pid, SIGKILL);
        while (waitpid(process->pid, NULL, 0) < 0 && errno == EINTR) {}
    }
    free(process);
}

static pthread_once_t once = PTHREAD_ONCE_INIT;

FILE *open_descriptor_file(void)
{
    Dl_info library;
    char path[PATH_MAX];
    const char *dot = dladdr(&once, &library) ? strrchr(library.dli_fname, '.') : NULL;
    if (!dot)
        return NULL;
    snprintf(path, sizeof path, "%.*s.plugins", (int)(dot - library.dli_fname), library.dli_fname);
    return fopen(path, "rb");
}

void run_once(void (*function)(void))
{
    pthread_once(&once, function);
}

#endif
