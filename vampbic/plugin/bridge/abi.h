/* The structures of Vamp's C interface, version 2. Their layout is fixed by the hosts, and a test
 * holds it to the Vamp SDK's header. The names are the SDK's, so that its documentation applies. */

#ifndef VAMPBIC_ABI_H
#define VAMPBIC_ABI_H

typedef enum { vampOneSamplePerStep, vampFixedSampleRate, vampVariableSampleRate } VampSampleType;
typedef enum { vampTimeDomain, vampFrequencyDomain } VampInputDomain;
typedef void *VampPluginHandle;

typedef struct {
    const char *identifier, *name, *description, *unit;
    float minValue, maxValue, defaultValue;
    int isQuantized;
    float quantizeStep;
    const char **valueNames;
} VampParameterDescriptor;

typedef struct {
    const char *identifier, *name, *description, *unit;
    int hasFixedBinCount;
    unsigned binCount;
    const char **binNames;
    int hasKnownExtents;
    float minValue, maxValue;
    int isQuantized;
    float quantizeStep;
    VampSampleType sampleType;
    float sampleRate;
    int hasDuration;
} VampOutputDescriptor;

typedef struct {
    int hasTimestamp, sec, nsec;
    unsigned valueCount;
    float *values;
    char *label;
} VampFeature;

typedef struct {
    int hasDuration, durationSec, durationNsec;
} VampFeatureV2;

typedef union {
    VampFeature v1;
    VampFeatureV2 v2;
} VampFeatureUnion;

typedef struct {
    unsigned featureCount;
    VampFeatureUnion *features;
} VampFeatureList;

typedef struct VampPluginDescriptor VampPluginDescriptor;
struct VampPluginDescriptor {
    unsigned vampApiVersion;
    const char *identifier, *name, *description, *maker;
    int pluginVersion;
    const char *copyright;
    unsigned parameterCount;
    const VampParameterDescriptor **parameters;
    unsigned programCount;
    const char **programs;
    VampInputDomain inputDomain;
    VampPluginHandle (*instantiate)(const VampPluginDescriptor *, float rate);
    void (*cleanup)(VampPluginHandle);
    int (*initialise)(VampPluginHandle, unsigned channels, unsigned step, unsigned block);
    void (*reset)(VampPluginHandle);
    float (*getParameter)(VampPluginHandle, int index);
    void (*setParameter)(VampPluginHandle, int index, float value);
    unsigned (*getCurrentProgram)(VampPluginHandle);
    void (*selectProgram)(VampPluginHandle, unsigned index);
    unsigned (*getPreferredStepSize)(VampPluginHandle);
    unsigned (*getPreferredBlockSize)(VampPluginHandle);
    unsigned (*getMinChannelCount)(VampPluginHandle);
    unsigned (*getMaxChannelCount)(VampPluginHandle);
    unsigned (*getOutputCount)(VampPluginHandle);
    VampOutputDescriptor *(*getOutputDescriptor)(VampPluginHandle, unsigned index);
    void (*releaseOutputDescriptor)(VampOutputDescriptor *);
    VampFeatureList *(*process)(VampPluginHandle, const float *const *channels, int sec, int nsec);
    VampFeatureList *(*getRemainingFeatures)(VampPluginHandle);
    void (*releaseFeatureSet)(VampFeatureList *);
};

#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
const VampPluginDescriptor *vampGetPluginDescriptor(unsigned version, unsigned index);

#endif
