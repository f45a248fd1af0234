/* The messages to and from the worker. Nothing here waits for ever. */

#include "bridge.h"

#include <stdarg.h>
#include <stdlib.h>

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

int worker_start(Worker *worker, const char *const *command)
{
    char reason[256] = "no memory";
    if (!(worker->process = process_start(command, reason, sizeof reason)))
        return worker_fail(worker, "can't start %s (%s). Run: vampbic plugin install", command[0], reason);
    return 1;
}

void worker_stop(Worker *worker)
{
    if (worker->process)
        process_stop(worker->process);
    worker->process = NULL;
}

static int receive(Worker *worker, void *data, size_t size)
{
    for (char *next = data; size && worker->process;) {
        long got = process_read(worker->process, next, size, REPLY_PATIENCE_MS);
        if (got > 0)
            next += got, size -= (size_t)got;
        else if (got == TIMED_OUT)
            worker_fail(worker, "the worker stopped responding");
        else
            worker_fail(worker, "the worker died. Run: vampbic plugin check");
    }
    return worker->process != NULL;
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
    if (worker->process)
        return body;
    free(body);
    return NULL;
}

char *worker_reply(Worker *worker, uint32_t *size)
{
    char *body = NULL;
    while (worker->process && !body)
        body = next_message(worker, size);
    return body;
}

int worker_send(Worker *worker, const void *data, size_t size)
{
    for (const char *next = data; size && worker->process;) {
        long sent = process_write(worker->process, next, size, SEND_PATIENCE_MS);
        uint32_t ignored;
        if (sent > 0)
            next += sent, size -= (size_t)sent;
        else if (sent == TIMED_OUT)
            worker_fail(worker, "the worker stopped responding");
        else /* A heartbeat, or it is gone and may have said why. */
            free(next_message(worker, &ignored));
    }
    return worker->process != NULL;
}

void worker_end_input(Worker *worker)
{
    if (worker->process)
        process_end_input(worker->process);
}
