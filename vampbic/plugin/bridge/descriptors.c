/* Reads the descriptor file: strings that each end in a zero byte. Numbers are decimal integers,
 * and floats their bits as one, since a host's locale may spell 1.5 as 1,5. */

#include "bridge.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static char text[1 << 18];
static const char *cursor, *end;
static int broken;
static Plugin plugins[MAX_PLUGINS];
static unsigned plugin_count;

static const char *string(void)
{
    if (cursor >= end) {
        broken = 1;
        return "";
    }
    const char *found = cursor;
    cursor += strlen(cursor) + 1;
    return found;
}

static uint32_t number(uint32_t most)
{
    char *rest;
    unsigned long long value = strtoull(string(), &rest, 10);
    broken |= *rest || value > most;
    return broken ? 0 : (uint32_t)value;
}

static float real(void)
{
    uint32_t bits = number(UINT32_MAX);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void read_strings(const char **list, uint32_t most)
{
    for (uint32_t i = 0, count = number(most); i < count; i++)
        list[i] = string();
}

static void read_parameter(VampParameterDescriptor *parameter, const char **choices)
{
    parameter->identifier = string();
    parameter->name = string();
    parameter->description = string();
    parameter->unit = string();
    parameter->minValue = real();
    parameter->maxValue = real();
    parameter->defaultValue = real();
    parameter->isQuantized = (int)number(1);
    parameter->quantizeStep = (float)parameter->isQuantized;
    read_strings(choices, MAX_CHOICES);
    parameter->valueNames = choices[0] ? choices : NULL;
}

static void read_output(VampOutputDescriptor *output)
{
    output->identifier = string();
    output->name = string();
    output->description = string();
    output->unit = "";
    output->hasFixedBinCount = 1;
    output->binCount = number(1);
    output->hasDuration = (int)number(1);
    output->sampleRate = real();
    output->sampleType = output->sampleRate > 0 ? vampFixedSampleRate : vampVariableSampleRate;
}

static void read_plugin(Plugin *plugin)
{
    VampPluginDescriptor *vamp = &plugin->vamp;
    vamp->identifier = string();
    vamp->name = string();
    vamp->description = string();
    vamp->maker = string();
    vamp->copyright = string();
    vamp->pluginVersion = (int)number(INT_MAX);
    read_strings(plugin->command, MAX_ARGUMENTS);
    broken |= !plugin->command[0];
    vamp->parameterCount = number(MAX_PARAMETERS);
    vamp->parameters = plugin->parameter_list;
    for (unsigned i = 0; i < vamp->parameterCount; i++) {
        read_parameter(&plugin->parameters[i], plugin->choices[i]);
        plugin->parameter_list[i] = &plugin->parameters[i];
    }
    plugin->output_count = number(MAX_OUTPUTS);
    for (unsigned i = 0; i < plugin->output_count; i++)
        read_output(&plugin->outputs[i]);
}

void read_descriptor_file(void)
{
    FILE *file = open_descriptor_file();
    cursor = text;
    end = text + (file ? fread(text, 1, sizeof text - 1, file) : 0);
    if (file)
        fclose(file);

    broken = strcmp(string(), "vampbic descriptors 1") != 0;
    unsigned count = number(MAX_PLUGINS);
    for (unsigned i = 0; i < count; i++)
        read_plugin(&plugins[i]);
    if (broken)
        fprintf(stderr, "vampbic: vampbic.plugins is missing or damaged; run: vampbic plugin install\n");
    else
        plugin_count = count;
}

Plugin *described_plugin(unsigned index)
{
    return index < plugin_count ? &plugins[index] : NULL;
}
