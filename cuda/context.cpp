#include "cuda/context.h"

#include <cuda.h>
#include <fmt/core.h>

#include "core/error.h"
#include "core/system.h"
#include "cuda/memory.h"

namespace nearglow {
namespace {

template <class Function>
Function* find_in_driver(const char* name) {
  void* const found = cuda_driver_function(name);
  if (found == nullptr) throw Error(fmt::format("the NVIDIA driver has no {}", name));
  return reinterpret_cast<Function*>(found);
}

/// The runtime knows only each GPU's primary context, so this file calls the driver. Its functions are found
/// at run time, so that the program also starts without one.
struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration.
#define NEARGLOW_DRIVER_FUNCTION(member, name) decltype(name)* member = find_in_driver<decltype(name)>(#name)
  NEARGLOW_DRIVER_FUNCTION(get_attributes, cuPointerGetAttributes);
  NEARGLOW_DRIVER_FUNCTION(get_current, cuCtxGetCurrent);
  NEARGLOW_DRIVER_FUNCTION(get_current_device, cuCtxGetDevice);
  NEARGLOW_DRIVER_FUNCTION(push, cuCtxPushCurrent_v2);
  NEARGLOW_DRIVER_FUNCTION(pop, cuCtxPopCurrent_v2);
  NEARGLOW_DRIVER_FUNCTION(retain_primary, cuDevicePrimaryCtxRetain);
#undef NEARGLOW_DRIVER_FUNCTION
};

const Driver& driver() {
  static const Driver functions;
  return functions;
}

void check_driver(CUresult status, const char* doing) {
  if (status != CUDA_SUCCESS)
    throw Error(fmt::format("{} failed with CUDA error {}", doing, static_cast<int>(status)));
}

/// 0 if the driver does not know the pointer.
template <class Value>
Value attribute_of(const void* pointer, CUpointer_attribute attribute) {
  Value value{};
  void* address = &value;
  driver().get_attributes(1, &attribute, &address, reinterpret_cast<CUdeviceptr>(pointer));
  return value;
}

void push_context(const GpuContext& context) {
  check_driver(driver().push(static_cast<CUcontext>(context.handle)), "entering the points' context");
}

void pop_context() {
  CUcontext popped = nullptr;
  driver().pop(&popped);
}

}  // namespace

GpuContext context_holding(const void* pointer) {
  require_a_device();
  if (attribute_of<unsigned>(pointer, CU_POINTER_ATTRIBUTE_MEMORY_TYPE) != CU_MEMORYTYPE_DEVICE &&
      attribute_of<unsigned>(pointer, CU_POINTER_ATTRIBUTE_IS_MANAGED) == 0)
    throw UsageError("the points were passed as GPU memory, but their address is not on a GPU");
  const int device = attribute_of<int>(pointer, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
  auto* handle = attribute_of<CUcontext>(pointer, CU_POINTER_ATTRIBUTE_CONTEXT);
  if (handle != nullptr) return {device, handle};

  // Memory from a pool belongs to no context, and any on its GPU can read it.
  if (CUdevice current = -1; driver().get_current_device(&current) == CUDA_SUCCESS && current == device) {
    check_driver(driver().get_current(&handle), "finding the current context");
  } else {
    check_driver(driver().retain_primary(&handle, device), "finding the GPU's primary context");
  }
  return {device, handle};
}

BorrowedContext::BorrowedContext(const GpuContext& context) : context_(context) {
  push_context(context_);
  const cudaError_t status = cudaMalloc(&witness_, 1);
  pop_context();
  check_cuda(status, "cudaMalloc", __FILE__, __LINE__);
  witness_id_ = attribute_of<std::uint64_t>(witness_, CU_POINTER_ATTRIBUTE_BUFFER_ID);
}

BorrowedContext::~BorrowedContext() {
  if (!is_alive() || driver().push(static_cast<CUcontext>(context_.handle)) != CUDA_SUCCESS) return;
  FreeDeviceMemory()(witness_);
  pop_context();
}

bool BorrowedContext::is_alive() const {
  return attribute_of<std::uint64_t>(witness_, CU_POINTER_ATTRIBUTE_BUFFER_ID) == witness_id_;
}

BorrowedContext::Scope::Scope(const std::optional<BorrowedContext>& borrowed) {
  if (!borrowed) return;
  has_pushed_ = borrowed->is_alive() &&
                driver().push(static_cast<CUcontext>(borrowed->context_.handle)) == CUDA_SUCCESS;
  context_is_gone = !has_pushed_;
}

BorrowedContext::Scope::~Scope() {
  if (has_pushed_) pop_context();
  context_is_gone = false;
}

}  // namespace nearglow
