/* The Vamp bridge. It knows nothing of methods: it reads what to offer from a descriptor file
 * beside the library, and streams the audio to a worker process. docs/plugin.md has the protocol. */

#ifndef VAMPBIC_BRIDGE_H
#define VAMPBIC_BRIDGE_H

#include "system.h"

#include <stdint.h>

#include "abi.h"

enum { MAX_ARGUMENTS = 16, MAX_PLUGINS = 64, MAX_PARAMETERS = 32, MAX_CHOICES = 16, MAX_OUTPUTS = 8 };

typedef struct {
    VampPluginDescriptor vamp; /* First, so that a host's pointer is also one to the Plugin. */
    const char *command[MAX_ARGUMENTS + 1];
    VampParameterDescriptor parameters[MAX_PARAMETERS];
    const VampParameterDescriptor *parameter_list[MAX_PARAMETERS];
    const char *choices[MAX_PARAMETERS][MAX_CHOICES + 1];
    VampOutputDescriptor outputs[MAX_OUTPUTS];
    unsigned output_count;
} Plugin;

void read_descriptor_file(void);
/* The plugins in that file, or NULL past the last. They live until the library unloads. */
Plugin *described_plugin(unsigned index);

/* After a failure `error` holds the first reason, and each call does nothing and returns 0. */
typedef struct {
    Process *process; /* NULL when none runs. */
    char error[1024];
} Worker;

int worker_start(Worker *worker, const char *const *command);
int worker_send(Worker *worker, const void *data, size_t size);
void worker_end_input(Worker *worker);
/* The next reply, which the caller frees. */
char *worker_reply(Worker *worker, uint32_t *size);
int worker_fail(Worker *worker, const char *format, ...);
void worker_stop(Worker *worker);

#endif
