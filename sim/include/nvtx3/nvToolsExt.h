// NVTX marks ranges of time for a profiler. With no profiler attached its calls do nothing, on a
// GPU as here.
#ifndef WARPSTEP_NVTX_H
#define WARPSTEP_NVTX_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED,
} nvtxMessageType_t;

typedef enum {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT,
} nvtxPayloadType_t;

typedef union {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

// clang-format off
#define WARPSTEP_NVTX(Result, name, value, ...) static inline Result name(__VA_ARGS__) { return value; }
#define WARPSTEP_NVTX_TEXT(Result, name, value, ...) \
    WARPSTEP_NVTX(Result, name##A, value, ##__VA_ARGS__, const char *text) \
    WARPSTEP_NVTX(Result, name##W, value, ##__VA_ARGS__, const wchar_t *text)
#define WARPSTEP_NVTX_EVENT(Result, name, value) \
    WARPSTEP_NVTX_TEXT(Result, nvtx##name, value) \
    WARPSTEP_NVTX(Result, nvtx##name##Ex, value, const nvtxEventAttributes_t *event) \
    WARPSTEP_NVTX(Result, nvtxDomain##name##Ex, value, nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
WARPSTEP_NVTX_EVENT(void, Mark, )
WARPSTEP_NVTX_EVENT(int, RangePush, NVTX_NO_PUSH_POP_TRACKING)
WARPSTEP_NVTX_EVENT(nvtxRangeId_t, RangeStart, 0)
WARPSTEP_NVTX(int, nvtxRangePop, NVTX_NO_PUSH_POP_TRACKING, void)
WARPSTEP_NVTX(int, nvtxDomainRangePop, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t domain)
WARPSTEP_NVTX(void, nvtxRangeEnd, , nvtxRangeId_t range)
WARPSTEP_NVTX(void, nvtxDomainRangeEnd, , nvtxDomainHandle_t domain, nvtxRangeId_t range)
WARPSTEP_NVTX(void, nvtxInitialize, , const void *reserved)
WARPSTEP_NVTX(void, nvtxDomainDestroy, , nvtxDomainHandle_t domain)
WARPSTEP_NVTX_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, 0)
WARPSTEP_NVTX_TEXT(nvtxStringHandle_t, nvtxDomainRegisterString, 0, nvtxDomainHandle_t domain)
WARPSTEP_NVTX_TEXT(void, nvtxNameCategory, , uint32_t category)
WARPSTEP_NVTX_TEXT(void, nvtxDomainNameCategory, , nvtxDomainHandle_t domain, uint32_t category)
WARPSTEP_NVTX_TEXT(void, nvtxNameOsThread, , uint32_t thread)
WARPSTEP_NVTX_TEXT(void, nvtxNameCudaDevice, , int device)
WARPSTEP_NVTX_TEXT(void, nvtxNameCudaStream, , void *stream)
WARPSTEP_NVTX_TEXT(void, nvtxNameCudaEvent, , void *event)
// clang-format on

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA

#endif
