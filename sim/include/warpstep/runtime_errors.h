// The runtime's error codes. Names, numbers and texts are CUDA's, since programs print them.
#pragma once

// X(CUDA's name, HIP's name, number, text). A few of the second names are not in HIP itself.
#define WARPSTEP_ERRORS(X)                                                                         \
    X(cudaSuccess, hipSuccess, 0, "no error")                                                      \
    X(cudaErrorInvalidValue, hipErrorInvalidValue, 1, "invalid argument")                          \
    X(cudaErrorMemoryAllocation, hipErrorOutOfMemory, 2, "out of memory")                          \
    X(cudaErrorInitializationError, hipErrorNotInitialized, 3, "initialization error")             \
    X(cudaErrorCudartUnloading, hipErrorDeinitialized, 4, "driver shutting down")                  \
    X(cudaErrorProfilerDisabled, hipErrorProfilerDisabled, 5,                                      \
      "profiler disabled while using external profiling tool")                                     \
    X(cudaErrorInvalidConfiguration, hipErrorInvalidConfiguration, 9,                              \
      "invalid configuration argument")                                                            \
    X(cudaErrorInvalidPitchValue, hipErrorInvalidPitchValue, 12, "invalid pitch argument")         \
    X(cudaErrorInvalidSymbol, hipErrorInvalidSymbol, 13, "invalid device symbol")                  \
    X(cudaErrorInvalidHostPointer, hipErrorInvalidHostPointer, 16, "invalid host pointer")         \
    X(cudaErrorInvalidDevicePointer, hipErrorInvalidDevicePointer, 17, "invalid device pointer")   \
    X(cudaErrorInvalidTexture, hipErrorInvalidTexture, 18, "invalid texture reference")            \
    X(cudaErrorInvalidTextureBinding, hipErrorInvalidTextureBinding, 19,                           \
      "texture is not bound to a pointer")                                                         \
    X(cudaErrorInvalidChannelDescriptor, hipErrorInvalidChannelDescriptor, 20,                     \
      "invalid channel descriptor")                                                                \
    X(cudaErrorInvalidMemcpyDirection, hipErrorInvalidMemcpyDirection, 21,                         \
      "invalid copy direction for memcpy")                                                         \
    X(cudaErrorAddressOfConstant, hipErrorAddressOfConstant, 22, "invalid address of constant")    \
    X(cudaErrorTextureFetchFailed, hipErrorTextureFetchFailed, 23, "fetch from texture failed")    \
    X(cudaErrorTextureNotBound, hipErrorTextureNotBound, 24,                                       \
      "cannot fetch from a texture that is not bound")                                             \
    X(cudaErrorSynchronizationError, hipErrorSynchronizationError, 25,                             \
      "incorrect use of __syncthreads()")                                                          \
    X(cudaErrorInvalidFilterSetting, hipErrorInvalidFilterSetting, 26,                             \
      "linear filtering not supported for non-float type")                                         \
    X(cudaErrorInvalidNormSetting, hipErrorInvalidNormSetting, 27,                                 \
      "read as normalized float not supported for data type")                                      \
    X(cudaErrorMixedDeviceExecution, hipErrorMixedDeviceExecution, 28,                             \
      "device emulation mode and device execution mode cannot be mixed")                           \
    X(cudaErrorNotYetImplemented, hipErrorNotYetImplemented, 31, "feature not yet implemented")    \
    X(cudaErrorMemoryValueTooLarge, hipErrorMemoryValueTooLarge, 32,                               \
      "memory size or pointer value too large to fit in 32 bit")                                   \
    X(cudaErrorStubLibrary, hipErrorStubLibrary, 34, "CUDA driver is a stub library")              \
    X(cudaErrorInsufficientDriver, hipErrorInsufficientDriver, 35,                                 \
      "CUDA driver version is insufficient for CUDA runtime version")                              \
    X(cudaErrorCallRequiresNewerDriver, hipErrorCallRequiresNewerDriver, 36,                       \
      "API call is not supported in the installed CUDA driver")                                    \
    X(cudaErrorDuplicateVariableName, hipErrorDuplicateVariableName, 43,                           \
      "duplicate global variable looked up by string name")                                        \
    X(cudaErrorDuplicateTextureName, hipErrorDuplicateTextureName, 44,                             \
      "duplicate texture looked up by string name")                                                \
    X(cudaErrorDuplicateSurfaceName, hipErrorDuplicateSurfaceName, 45,                             \
      "duplicate surface looked up by string name")                                                \
    X(cudaErrorDevicesUnavailable, hipErrorDevicesUnavailable, 46,                                 \
      "CUDA-capable device(s) is/are busy or unavailable")                                         \
    X(cudaErrorIncompatibleDriverContext, hipErrorIncompatibleDriverContext, 49,                   \
      "incompatible driver context")                                                               \
    X(cudaErrorMissingConfiguration, hipErrorMissingConfiguration, 52,                             \
      "__global__ function call is not configured")                                                \
    X(cudaErrorPriorLaunchFailure, hipErrorPriorLaunchFailure, 53,                                 \
      "unspecified launch failure in prior launch")                                                \
    X(cudaErrorLaunchMaxDepthExceeded, hipErrorLaunchMaxDepthExceeded, 65,                         \
      "launch would exceed maximum depth of nested launches")                                      \
    X(cudaErrorLaunchFileScopedTex, hipErrorLaunchFileScopedTex, 66,                               \
      "launch failed because kernel uses unsupported, file-scoped textures (texture objects are "  \
      "supported)")                                                                                \
    X(cudaErrorLaunchFileScopedSurf, hipErrorLaunchFileScopedSurf, 67,                             \
      "launch failed because kernel uses unsupported, file-scoped surfaces (surface objects are "  \
      "supported)")                                                                                \
    X(cudaErrorSyncDepthExceeded, hipErrorSyncDepthExceeded, 68,                                   \
      "cudaDeviceSynchronize failed because caller's grid depth exceeds "                          \
      "cudaLimitDevRuntimeSyncDepth")                                                              \
    X(cudaErrorInvalidDeviceFunction, hipErrorInvalidDeviceFunction, 98,                           \
      "invalid device function")                                                                   \
    X(cudaErrorNoDevice, hipErrorNoDevice, 100, "no CUDA-capable device is detected")              \
    X(cudaErrorInvalidDevice, hipErrorInvalidDevice, 101, "invalid device ordinal")                \
    X(cudaErrorStartupFailure, hipErrorStartupFailure, 127, "startup failure in cuda runtime")     \
    X(cudaErrorInvalidKernelImage, hipErrorInvalidImage, 200, "device kernel image is invalid")    \
    X(cudaErrorDeviceUninitialized, hipErrorInvalidContext, 201, "invalid device context")         \
    X(cudaErrorMapBufferObjectFailed, hipErrorMapBufferObjectFailed, 205,                          \
      "mapping of buffer object failed")                                                           \
    X(cudaErrorUnmapBufferObjectFailed, hipErrorUnmapBufferObjectFailed, 206,                      \
      "unmapping of buffer object failed")                                                         \
    X(cudaErrorAlreadyMapped, hipErrorAlreadyMapped, 208, "resource already mapped")               \
    X(cudaErrorNoKernelImageForDevice, hipErrorNoBinaryForGpu, 209,                                \
      "no kernel image is available for execution on the device")                                  \
    X(cudaErrorECCUncorrectable, hipErrorECCNotCorrectable, 214,                                   \
      "uncorrectable ECC error encountered")                                                       \
    X(cudaErrorUnsupportedLimit, hipErrorUnsupportedLimit, 215,                                    \
      "limit is not supported on this architecture")                                               \
    X(cudaErrorDeviceAlreadyInUse, hipErrorDeviceAlreadyInUse, 216,                                \
      "exclusive-thread device already in use by a different thread")                              \
    X(cudaErrorPeerAccessUnsupported, hipErrorPeerAccessUnsupported, 217,                          \
      "peer access is not supported between these two devices")                                    \
    X(cudaErrorInvalidPtx, hipErrorInvalidKernelFile, 218, "a PTX JIT compilation failed")         \
    X(cudaErrorUnsupportedPtxVersion, hipErrorUnsupportedPtxVersion, 222,                          \
      "the provided PTX was compiled with an unsupported toolchain.")                              \
    X(cudaErrorSharedObjectSymbolNotFound, hipErrorSharedObjectSymbolNotFound, 302,                \
      "shared object symbol not found")                                                            \
    X(cudaErrorSharedObjectInitFailed, hipErrorSharedObjectInitFailed, 303,                        \
      "shared object initialization failed")                                                       \
    X(cudaErrorOperatingSystem, hipErrorOperatingSystem, 304,                                      \
      "OS call failed or operation not supported on this OS")                                      \
    X(cudaErrorInvalidResourceHandle, hipErrorInvalidHandle, 400, "invalid resource handle")       \
    X(cudaErrorIllegalState, hipErrorIllegalState, 401,                                            \
      "the operation cannot be performed in the present state")                                    \
    X(cudaErrorSymbolNotFound, hipErrorNotFound, 500, "named symbol not found")                    \
    X(cudaErrorNotReady, hipErrorNotReady, 600, "device not ready")                                \
    X(cudaErrorIllegalAddress, hipErrorIllegalAddress, 700,                                        \
      "an illegal memory access was encountered")                                                  \
    X(cudaErrorLaunchOutOfResources, hipErrorLaunchOutOfResources, 701,                            \
      "too many resources requested for launch")                                                   \
    X(cudaErrorLaunchTimeout, hipErrorLaunchTimeOut, 702,                                          \
      "the launch timed out and was terminated")                                                   \
    X(cudaErrorPeerAccessAlreadyEnabled, hipErrorPeerAccessAlreadyEnabled, 704,                    \
      "peer access is already enabled")                                                            \
    X(cudaErrorPeerAccessNotEnabled, hipErrorPeerAccessNotEnabled, 705,                            \
      "peer access has not been enabled")                                                          \
    X(cudaErrorSetOnActiveProcess, hipErrorSetOnActiveProcess, 708,                                \
      "cannot set while device is active in this process")                                         \
    X(cudaErrorContextIsDestroyed, hipErrorContextIsDestroyed, 709, "context is destroyed")        \
    X(cudaErrorAssert, hipErrorAssert, 710, "device-side assert triggered")                        \
    X(cudaErrorTooManyPeers, hipErrorTooManyPeers, 711, "peer mapping resources exhausted")        \
    X(cudaErrorHostMemoryAlreadyRegistered, hipErrorHostMemoryAlreadyRegistered, 712,              \
      "part or all of the requested memory range is already mapped")                               \
    X(cudaErrorHostMemoryNotRegistered, hipErrorHostMemoryNotRegistered, 713,                      \
      "pointer does not correspond to a registered memory region")                                 \
    X(cudaErrorHardwareStackError, hipErrorHardwareStackError, 714, "hardware stack error")        \
    X(cudaErrorIllegalInstruction, hipErrorIllegalInstruction, 715,                                \
      "an illegal instruction was encountered")                                                    \
    X(cudaErrorMisalignedAddress, hipErrorMisalignedAddress, 716, "misaligned address")            \
    X(cudaErrorInvalidAddressSpace, hipErrorInvalidAddressSpace, 717,                              \
      "operation not supported on global/shared address space")                                    \
    X(cudaErrorInvalidPc, hipErrorInvalidPc, 718, "invalid program counter")                       \
    X(cudaErrorLaunchFailure, hipErrorLaunchFailure, 719, "unspecified launch failure")            \
    X(cudaErrorCooperativeLaunchTooLarge, hipErrorCooperativeLaunchTooLarge, 720,                  \
      "too many blocks in cooperative launch")                                                     \
    X(cudaErrorNotPermitted, hipErrorNotPermitted, 800, "operation not permitted")                 \
    X(cudaErrorNotSupported, hipErrorNotSupported, 801, "operation not supported")                 \
    X(cudaErrorSystemDriverMismatch, hipErrorSystemDriverMismatch, 803,                            \
      "system has unsupported display driver / cuda driver combination")                           \
    X(cudaErrorStreamCaptureUnsupported, hipErrorStreamCaptureUnsupported, 900,                    \
      "operation not permitted when stream is capturing")                                          \
    X(cudaErrorStreamCaptureInvalidated, hipErrorStreamCaptureInvalidated, 901,                    \
      "operation failed due to a previous error during capture")                                   \
    X(cudaErrorStreamCaptureMerge, hipErrorStreamCaptureMerge, 902,                                \
      "operation would result in a merge of separate capture sequences")                           \
    X(cudaErrorStreamCaptureUnmatched, hipErrorStreamCaptureUnmatched, 903,                        \
      "capture was not ended in the same stream as it began")                                      \
    X(cudaErrorStreamCaptureUnjoined, hipErrorStreamCaptureUnjoined, 904,                          \
      "capturing stream has unjoined work")                                                        \
    X(cudaErrorStreamCaptureIsolation, hipErrorStreamCaptureIsolation, 905,                        \
      "dependency created on uncaptured work in another stream")                                   \
    X(cudaErrorStreamCaptureImplicit, hipErrorStreamCaptureImplicit, 906,                          \
      "operation would make the legacy stream depend on a capturing blocking stream")              \
    X(cudaErrorCapturedEvent, hipErrorCapturedEvent, 907,                                          \
      "operation not permitted on an event last recorded in a capturing stream")                   \
    X(cudaErrorStreamCaptureWrongThread, hipErrorStreamCaptureWrongThread, 908,                    \
      "attempt to terminate a thread-local capture sequence from another thread")                  \
    X(cudaErrorTimeout, hipErrorTimeout, 909, "wait operation timed out")                          \
    X(cudaErrorGraphExecUpdateFailure, hipErrorGraphExecUpdateFailure, 910,                        \
      "the graph update was not performed because it included changes which violated constraints " \
      "specific to instantiated graph update")                                                     \
    X(cudaErrorInvalidClusterSize, hipErrorInvalidClusterSize, 912,                                \
      "a kernel launch error has occurred due to cluster misconfiguration")                        \
    X(cudaErrorUnknown, hipErrorUnknown, 999, "unknown error")                                     \
    X(cudaErrorApiFailureBase, hipErrorApiFailureBase, 10000, "unrecognized error code")

typedef enum cudaError {
#define WARPSTEP_ERROR(name, hip_name, number, text) name = number,
    WARPSTEP_ERRORS(WARPSTEP_ERROR)
#undef WARPSTEP_ERROR
} cudaError_t;
