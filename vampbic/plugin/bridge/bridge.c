/* The Vamp C ABI. A failure comes back as a labelled feature on every output, because hosts show
 * no reason for a failed initialise, and no features would look like "no changes found". */

#include "bridge.h"

#include <stdlib.h>
#include <string.h>

enum { PREFERRED_BLOCK = 1024, MAX_CHANNELS = 64, BUFFER = 1 << 16 };
static const int64_t SECOND = 1000000000;

typedef struct {
    float rate;
    uint32_t channels, step, block;
    float values[MAX_PARAMETERS];
} Request;

/* Followed by the label, whose size counts its closing zero. Times are in nanoseconds. */
typedef struct {
    int64_t start, duration;
    uint32_t output, label_size;
    float value;
    uint32_t unused;
} Mark;

typedef struct {
    const Plugin *plugin;
    Request request;
    Worker worker;
    int heard;      /* Whether a block has come since the last reset. */
    int64_t origin; /* The first block's time: a selection doesn't start at zero. */
    size_t held;
    float buffer[BUFFER];
    VampFeatureList results[MAX_OUTPUTS];
} Instance;

static void forget_results(Instance *self)
{
    for (VampFeatureList *list = self->results; list < self->results + MAX_OUTPUTS; list++) {
        for (unsigned i = 0; i < list->featureCount; i++) {
            free(list->features[i].v1.values);
            free(list->features[i].v1.label);
        }
        free(list->features);
        *list = (VampFeatureList){0};
    }
}

/* Vamp lays out `total` features, and then as many durations. */
static int add_result(Instance *self, const Mark *mark, const char *label, unsigned total)
{
    VampFeatureList *list = &self->results[mark->output];
    const VampOutputDescriptor *output = &self->plugin->outputs[mark->output];
    if (!list->features && !(list->features = calloc(2 * (size_t)total, sizeof *list->features)))
        return 0;
    int64_t time = self->origin + mark->start;
    list->features[total + list->featureCount].v2 = (VampFeatureV2){
        output->hasDuration, (int)(mark->duration / SECOND), (int)(mark->duration % SECOND)};
    VampFeature *feature = &list->features[list->featureCount++].v1;
    *feature = (VampFeature){1, (int)(time / SECOND), (int)(time % SECOND), output->binCount,
                             malloc(sizeof(float)), strdup(label)};
    if (feature->values)
        *feature->values = mark->value;
    return feature->values && feature->label;
}

/* The label of the mark at `*at`, which moves on. NULL if the reply holds no such mark. */
static const char *next_mark(const Instance *self, const char **at, const char *end, Mark *mark)
{
    if ((size_t)(end - *at) <= sizeof *mark)
        return NULL;
    memcpy(mark, *at, sizeof *mark);
    const char *label = *at + sizeof *mark;
    if (mark->output >= self->plugin->output_count || !mark->label_size ||
        mark->label_size > (size_t)(end - label) || label[mark->label_size - 1] ||
        (uint64_t)(mark->start | mark->duration) >> 60)
        return NULL;
    *at = label + mark->label_size;
    return label;
}

static int read_results(Instance *self, const char *reply, size_t size)
{
    unsigned totals[MAX_OUTPUTS] = {0};
    Mark mark;
    for (const char *at = reply; at < reply + size; totals[mark.output]++)
        if (!next_mark(self, &at, reply + size, &mark))
            return 0;
    for (const char *at = reply; at < reply + size;) {
        const char *label = next_mark(self, &at, reply + size, &mark);
        if (!label || !add_result(self, &mark, label, totals[mark.output]))
            return 0;
    }
    return 1;
}

/* Waits for the worker to be ready, or its imports would count against the first block's time. */
static void start(Instance *self)
{
    uint32_t size;
    if (!self->worker.process && !self->worker.error[0] &&
        worker_start(&self->worker, self->plugin->command) &&
        worker_send(&self->worker, &self->request, sizeof self->request))
        free(worker_reply(&self->worker, &size));
}

static void flush(Instance *self)
{
    worker_send(&self->worker, self->buffer, self->held * sizeof(float));
    self->held = 0;
}

static VampPluginHandle instantiate(const VampPluginDescriptor *descriptor, float rate)
{
    Instance *self = calloc(1, sizeof *self);
    if (self) {
        self->plugin = (const Plugin *)descriptor;
        self->request.rate = rate;
        for (unsigned i = 0; i < descriptor->parameterCount; i++)
            self->request.values[i] = descriptor->parameters[i]->defaultValue;
    }
    return self;
}

static void cleanup(VampPluginHandle handle)
{
    Instance *self = handle;
    worker_stop(&self->worker);
    forget_results(self);
    free(self);
}

/* Hosts reset straight after initialise, and also when they have no more to do. So an unused
 * worker stays, and a new one starts only with the next block. */
static void reset(VampPluginHandle handle)
{
    Instance *self = handle;
    if (self->heard) {
        worker_stop(&self->worker);
        self->worker.error[0] = 0;
    }
    self->heard = 0;
    self->held = 0;
}

static int initialise(VampPluginHandle handle, unsigned channels, unsigned step, unsigned block)
{
    Instance *self = handle;
    if (!channels || channels > MAX_CHANNELS || !step || !block)
        return 0;
    self->heard = 1;
    reset(self);
    self->request.channels = channels;
    self->request.step = step;
    self->request.block = block;
    start(self);
    return 1;
}

static VampFeatureList *process(VampPluginHandle handle, const float *const *input, int sec, int nsec)
{
    Instance *self = handle;
    const Request *request = &self->request;
    forget_results(self);
    if (!self->heard) {
        self->heard = 1;
        self->origin = sec * SECOND + nsec;
        start(self);
    }
    unsigned fresh = request->step < request->block ? request->step : request->block;
    for (unsigned i = 0; i < fresh && self->worker.process; i++) {
        if (self->held + request->channels > BUFFER)
            flush(self);
        for (unsigned channel = 0; channel < request->channels; channel++)
            self->buffer[self->held++] = input[channel][i];
    }
    return self->results;
}

static VampFeatureList *remaining_features(VampPluginHandle handle)
{
    Instance *self = handle;
    uint32_t size;
    forget_results(self);
    flush(self);
    worker_end_input(&self->worker);
    char *reply = worker_reply(&self->worker, &size);
    if (reply && !read_results(self, reply, size))
        worker_fail(&self->worker, "the worker's results make no sense");
    free(reply);
    worker_stop(&self->worker); /* Audacity keeps an instance long after it is done. */
    if (self->worker.error[0]) {
        forget_results(self);
        for (char *c = self->worker.error; *c; c++) /* Audacity reads labels as Latin-1. */
            *c = *c >= ' ' && *c <= '~' ? *c : '?';
        for (uint32_t output = 0; output < self->plugin->output_count; output++)
            add_result(self, &(Mark){.duration = SECOND, .output = output}, self->worker.error, 1);
    }
    return self->results;
}

static float *parameter(Instance *self, int index)
{
    return (unsigned)index < self->plugin->vamp.parameterCount ? &self->request.values[index] : NULL;
}

static float get_parameter(VampPluginHandle handle, int index)
{
    return parameter(handle, index) ? *parameter(handle, index) : 0;
}

static void set_parameter(VampPluginHandle handle, int index, float value)
{
    if (parameter(handle, index))
        *parameter(handle, index) = value;
}

static unsigned output_count(VampPluginHandle handle)
{
    return ((Instance *)handle)->plugin->output_count;
}

static VampOutputDescriptor *output(VampPluginHandle handle, unsigned index)
{
    const Plugin *plugin = ((Instance *)handle)->plugin;
    return index < plugin->output_count ? (VampOutputDescriptor *)&plugin->outputs[index] : NULL;
}

static unsigned no_program(VampPluginHandle handle) { (void)handle; return 0; }
static void select_program(VampPluginHandle handle, unsigned index) { (void)handle, (void)index; }
static unsigned preferred_block(VampPluginHandle handle) { (void)handle; return PREFERRED_BLOCK; }
static unsigned min_channels(VampPluginHandle handle) { (void)handle; return 1; }
static unsigned max_channels(VampPluginHandle handle) { (void)handle; return MAX_CHANNELS; }
/* Descriptors belong to the library, and features to their instance until its next call. */
static void release_output(VampOutputDescriptor *descriptor) { (void)descriptor; }
static void release_features(VampFeatureList *features) { (void)features; }

static void load_plugins(void)
{
    Plugin *plugin;
    read_descriptor_file();
    for (unsigned i = 0; (plugin = described_plugin(i)); i++) {
        VampPluginDescriptor *vamp = &plugin->vamp;
        vamp->vampApiVersion = 2;
        vamp->inputDomain = vampTimeDomain;
        vamp->instantiate = instantiate;
        vamp->cleanup = cleanup;
        vamp->initialise = initialise;
        vamp->reset = reset;
        vamp->getParameter = get_parameter;
        vamp->setParameter = set_parameter;
        vamp->getCurrentProgram = no_program;
        vamp->selectProgram = select_program;
        vamp->getPreferredStepSize = vamp->getPreferredBlockSize = preferred_block;
        vamp->getMinChannelCount = min_channels;
        vamp->getMaxChannelCount = max_channels;
        vamp->getOutputCount = output_count;
        vamp->getOutputDescriptor = output;
        vamp->releaseOutputDescriptor = release_output;
        vamp->process = process;
        vamp->getRemainingFeatures = remaining_features;
        vamp->releaseFeatureSet = release_features;
    }
}

const VampPluginDescriptor *vampGetPluginDescriptor(unsigned version, unsigned index)
{
    run_once(load_plugins);
    return version >= 1 ? (const VampPluginDescriptor *)described_plugin(index) : NULL;
}
