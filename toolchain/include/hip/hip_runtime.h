// The host side of HIP. Only device code is compiled, but clang still parses a `main`, so these need to be declared.

#pragma once
#include <wavesim/hip.h>

#include <stddef.h>
#include <stdint.h>
#if __has_include(<stdio.h>)
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

enum hipError_t { hipSuccess, hipErrorInvalidValue, hipErrorOutOfMemory, hipErrorNoDevice, hipErrorNotReady, hipErrorUnknown };
enum hipMemcpyKind { hipMemcpyHostToHost, hipMemcpyHostToDevice, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice, hipMemcpyDefault };
enum { hipStreamDefault, hipStreamNonBlocking, hipHostMallocDefault = 0, hipEventDefault = 0, hipEventDisableTiming = 2 };
enum hipDeviceAttribute_t {
  hipDeviceAttributeMultiprocessorCount,
  hipDeviceAttributeWarpSize,
  hipDeviceAttributeMaxThreadsPerBlock,
  hipDeviceAttributeMaxSharedMemoryPerBlock,
};
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;
typedef void *hipDeviceptr_t;

struct hipDeviceProp_t {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, maxSharedMemoryPerMultiProcessor;
  int major, minor, warpSize, regsPerBlock, multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor;
  int maxThreadsDim[3], maxGridSize[3], clockRate, memoryClockRate, memoryBusWidth, l2CacheSize;
};

const char *hipGetErrorString(hipError_t), *hipGetErrorName(hipError_t);

// No call is ever made, so any arguments will do.
#define WS_API(name) template <class... Arguments> hipError_t name(Arguments &&...) { return hipSuccess; }
WS_API(hipInit) WS_API(hipGetLastError) WS_API(hipPeekAtLastError) WS_API(hipRuntimeGetVersion) WS_API(hipDriverGetVersion)
WS_API(hipGetDevice) WS_API(hipSetDevice) WS_API(hipGetDeviceCount) WS_API(hipGetDeviceProperties) WS_API(hipDeviceGetAttribute)
WS_API(hipDeviceSynchronize) WS_API(hipDeviceReset) WS_API(hipMemGetInfo) WS_API(hipLaunchKernel) WS_API(hipGetSymbolAddress)
WS_API(hipMalloc) WS_API(hipMallocManaged) WS_API(hipMallocPitch) WS_API(hipMallocAsync) WS_API(hipFree) WS_API(hipFreeAsync)
WS_API(hipHostMalloc) WS_API(hipHostAlloc) WS_API(hipMallocHost) WS_API(hipHostFree) WS_API(hipFreeHost) WS_API(hipHostRegister)
WS_API(hipMemcpy) WS_API(hipMemcpyAsync) WS_API(hipMemcpy2D) WS_API(hipMemcpyHtoD) WS_API(hipMemcpyDtoH) WS_API(hipMemcpyDtoD)
WS_API(hipMemcpyToSymbol) WS_API(hipMemcpyFromSymbol) WS_API(hipMemset) WS_API(hipMemsetAsync) WS_API(hipMemPrefetchAsync)
WS_API(hipStreamCreate) WS_API(hipStreamCreateWithFlags) WS_API(hipStreamDestroy) WS_API(hipStreamSynchronize) WS_API(hipStreamWaitEvent)
WS_API(hipEventCreate) WS_API(hipEventCreateWithFlags) WS_API(hipEventDestroy) WS_API(hipEventRecord) WS_API(hipEventSynchronize)
WS_API(hipEventElapsedTime) WS_API(hipEventQuery) WS_API(hipOccupancyMaxPotentialBlockSize)
WS_API(hipOccupancyMaxActiveBlocksPerMultiprocessor)

// `<<<...>>>` calls one of these, by the version of clang.
extern "C" hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t lds = 0, hipStream_t stream = 0);
extern "C" hipError_t hipConfigureCall(dim3 grid, dim3 block, size_t lds = 0, hipStream_t stream = 0);

#define HIP_SYMBOL(name) name
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, grid, block, lds, stream, ...) (kernel)<<<(grid), (block), (lds), (stream)>>>(__VA_ARGS__)
