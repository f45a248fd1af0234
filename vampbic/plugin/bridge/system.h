/* All that the bridge needs from the system. posix.c and windows.c each provide it. */

#ifndef VAMPBIC_SYSTEM_H
#define VAMPBIC_SYSTEM_H

#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#include <stddef.h>
#include <stdio.h>

typedef struct Process Process;
enum { TIMED_OUT = -1, PIPE_BYTES = 1 << 22 };

/* The command is in UTF-8 on Windows. NULL, and a reason, if it can't be started. */
Process *process_start(const char *const *command, char *reason, size_t reason_size);
/* The count of bytes read, or 0 if the process is gone, or TIMED_OUT. */
long process_read(Process *process, void *data, size_t size, int patience_ms);
/* The count of bytes written, or TIMED_OUT, or 0 if the caller should read and then try the same
 * bytes again. */
long process_write(Process *process, const void *data, size_t size, int patience_ms);
void process_end_input(Process *process);
/* Kills and frees it. */
void process_stop(Process *process);

/* The file that has this library's path, but ends in .plugins. */
FILE *open_descriptor_file(void);
/* Only the first call runs its function. The others wait for that to end. */
void run_once(void (*function)(void));

#endif
