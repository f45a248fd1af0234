/* The worker process, and the socket to it. Nothing here waits for ever or raises a signal. */

#include "bridge.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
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

/* A live worker sends HEARTBEAT twice a second. Sonic Visualiser allows a block 10 s. */
enum { HEARTBEAT = '.', REPLY = 'R', FAILURE = 'E' };
enum { SEND_PATIENCE_MS = 8000, REPLY_PATIENCE_MS = 30000, LARGEST_REPLY = 1 << 28 };

int worker_fail(Worker *worker, const char *format, ...)
{
    if (!worker->error[0]) {
        va_list arguments;
        va_start(arguments, format);
        int used = snprintf(worker->error, sizeof worker->error, "vampbic error: ");
        vsnprintf(worker->error + used, sizeof worker->error - (size_t)used, format, arguments);
        va_end(arguments);
        fprintf(stderr, "%s\n", worker->error);
    }
    worker_stop(worker);
    return 0;
}

void worker_stop(Worker *worker)
{
    if (!worker->pid)
        return;
    close(worker->socket);
    if (waitpid(worker->pid, NULL, WNOHANG) == 0) { /* Otherwise the number may be another's. */
        kill(worker->pid, SIGKILL);
        while (waitpid(worker->pid, NULL, 0) < 0 && errno == EINTR) {}
    }
    worker->pid = 0;
}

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

int worker_start(Worker *worker, const char *const *command)
{
    int ends[2], buffer = 1 << 22;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return worker_fail(worker, "no socket for the worker: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &buffer, sizeof buffer);
#ifdef SO_NOSIGPIPE
    setsockopt(ends[0], SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
#endif

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    if (fcntl(STDERR_FILENO, F_GETFD) == 0) /* A host's standard output may carry its results. */
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    char **environment = clean_environment();
    pid_t pid;
    int problem = posix_spawn(&pid, command[0], &actions, NULL, (char *const *)command, environment);
    free(environment);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (problem) {
        close(ends[0]);
        return worker_fail(worker, "can't start %s (%s). Run: vampbic plugin install", command[0],
                           strerror(problem));
    }
    worker->pid = pid;
    worker->socket = ends[0];
    return 1;
}

/* The events that are ready, or 0 after failing. */
static int await(Worker *worker, short events, int patience)
{
    struct pollfd wanted = {worker->socket, events, 0};
    int ready;
    while ((ready = poll(&wanted, 1, patience)) < 0 && errno == EINTR) {}
    return ready > 0 ? wanted.revents : worker_fail(worker, "the worker stopped responding");
}

static int receive(Worker *worker, void *data, size_t size)
{
    for (char *next = data; size;) {
        if (!worker->pid || !await(worker, POLLIN, REPLY_PATIENCE_MS))
            return 0;
        ssize_t got = recv(worker->socket, next, size, 0);
        if (got > 0)
            next += got, size -= (size_t)got;
        else if (got == 0 || (errno != EINTR && errno != EAGAIN))
            return worker_fail(worker, "the worker died. Run: vampbic plugin check");
    }
    return 1;
}

/* One message: NULL for a heartbeat, or after failing. */
static char *next_message(Worker *worker, uint32_t *size)
{
    char kind;
    if (!receive(worker, &kind, 1) || kind == HEARTBEAT)
        return NULL;
    int known = (kind == REPLY || kind == FAILURE) && receive(worker, size, sizeof *size);
    char *body = known && *size < LARGEST_REPLY ? calloc(*size + 1, 1) : NULL;
    if (!body)
        worker_fail(worker, "the worker's reply makes no sense. Run: vampbic plugin install");
    else if (receive(worker, body, *size) && kind == FAILURE)
        worker_fail(worker, "%s", body);
    if (worker->pid)
        return body;
    free(body);
    return NULL;
}

char *worker_reply(Worker *worker, uint32_t *size)
{
    char *body = NULL;
    while (worker->pid && !body)
        body = next_message(worker, size);
    return body;
}

int worker_send(Worker *worker, const void *data, size_t size)
{
    for (const char *next = data; size && worker->pid;) {
        ssize_t sent = send(worker->socket, next, size, MSG_NOSIGNAL);
        uint32_t ignored;
        if (sent >= 0)
            next += sent, size -= (size_t)sent;
        else if (errno != EAGAIN && errno != EINTR) /* It is gone, and may have said why. */
            free(next_message(worker, &ignored));
        else if (await(worker, POLLIN | POLLOUT, SEND_PATIENCE_MS) & POLLIN)
            free(next_message(worker, &ignored));
    }
    return worker->pid != 0;
}

void worker_end_input(Worker *worker)
{
    if (worker->pid)
        shutdown(worker->socket, SHUT_WR);
}
