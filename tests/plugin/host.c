/* A host that does to the bridge all that real ones do, and prints the first output's features. */

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <dlfcn.h>
#include <vamp/vamp.h>

enum { BLOCK = 4096 };

static void feed(const VampPluginDescriptor *plugin, VampPluginHandle handle, int blocks)
{
    static float samples[BLOCK];
    const float *channels[] = {samples, samples};
    for (int block = 0; block < blocks; block++) {
        float last = 0, memory = block < 40 ? 0.9f : -0.5f;
        for (int i = 0; i < BLOCK; i++)
            samples[i] = last = memory * last + (float)rand() / (float)RAND_MAX - 0.5f;
        plugin->releaseFeatureSet(plugin->process(handle, channels, 2 + block / 4, block % 4 * 250000000));
    }
}

static void report(const VampPluginDescriptor *plugin, VampPluginHandle handle)
{
    VampFeatureList *lists = plugin->getRemainingFeatures(handle);
    for (unsigned i = 0; i < lists[0].featureCount; i++) {
        VampFeature *feature = &lists[0].features[i].v1;
        printf("%d %s|", feature->sec + (feature->nsec >= 500000000), feature->label);
    }
    printf("%u\n", lists[1].featureCount);
    plugin->releaseFeatureSet(lists);
}

int main(int count, char **arguments)
{
    setlocale(LC_ALL, "");
    void *library = dlopen(arguments[count - 1], RTLD_NOW);
    VampGetPluginDescriptorFunction describe;
    *(void **)&describe = dlsym(library, "vampGetPluginDescriptor");
    const VampPluginDescriptor *plugin = describe(2, 0);
    if (!plugin)
        return puts("no plugins") < 0;
    VampPluginHandle a = plugin->instantiate(plugin, 4 * BLOCK), b = plugin->instantiate(plugin, 4 * BLOCK);
    plugin->releaseOutputDescriptor(plugin->getOutputDescriptor(a, 0));
    plugin->setParameter(a, 0, 0.25f);
    plugin->setParameter(a, 99, 1);
    plugin->initialise(a, 2, BLOCK, BLOCK);
    plugin->initialise(b, 1, BLOCK, BLOCK);
    plugin->reset(a);
    feed(plugin, a, 80);
    feed(plugin, b, 20);
    report(plugin, a);
    plugin->reset(a);
    feed(plugin, a, 30);
    report(plugin, a);
    plugin->cleanup(a);
    plugin->cleanup(b); /* Cancelled midway. */
    return dlclose(library);
}
