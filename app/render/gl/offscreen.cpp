#include "app/render/gl/offscreen.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>

#include "app/render/gl/objects.h"
#include "core/error.h"

namespace nearglow {
namespace {

template <class Function>
Function egl_function(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// The NVIDIA driver's devices, in its own order.
std::vector<EGLDeviceEXT> cuda_devices() {
  const auto query_devices = egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto query_string = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  constexpr EGLint most = 32;
  std::vector<EGLDeviceEXT> devices(most);
  EGLint count = 0;
  if (query_devices == nullptr || query_string == nullptr ||
      query_devices(most, devices.data(), &count) != EGL_TRUE) {
    return {};
  }
  devices.resize(count);
  std::erase_if(devices, [&](EGLDeviceEXT device) {
    const char* extensions = query_string(device, EGL_EXTENSIONS);
    return extensions == nullptr ||
           std::string_view(extensions).find("EGL_NV_device_cuda") == std::string_view::npos;
  });
  return devices;
}

}  // namespace

OffscreenContext::OffscreenContext() {
  for (EGLDeviceEXT device : cuda_devices()) {
    if (try_display(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr))) return;
  }
  if (try_display(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr))) return;
  throw Error(
      "EGL offers no OpenGL 3.3: install a GPU driver, or Mesa (libegl-mesa0 and "
      "libgl1-mesa-dri)");
}

OffscreenContext::~OffscreenContext() {
  release();
  eglDestroyContext(display_, context_);
}

void OffscreenContext::make_current() const {
  if (eglBindAPI(EGL_OPENGL_API) != EGL_TRUE ||
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE)
    throw Error("the offscreen OpenGL context cannot be used on this thread, which may have another");
}

void OffscreenContext::release() const {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

bool OffscreenContext::try_display(void* display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) != EGL_TRUE) return false;
  if (eglBindAPI(EGL_OPENGL_API) != EGL_TRUE) return false;
  constexpr std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                             3,
                                             EGL_CONTEXT_MINOR_VERSION,
                                             3,
                                             EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                             EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                             EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  if (context == EGL_NO_CONTEXT) return false;
  if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) != EGL_TRUE ||
      gladLoadGL(eglGetProcAddress) == 0) {
    eglDestroyContext(display, context);
    return false;
  }
  display_ = display;
  context_ = context;
  return true;
}

Image read_pixels(GLuint framebuffer, glm::ivec2 size_px, int lowest_rows) {
  const std::size_t width = size_px.x;
  Image image{size_px, std::vector<Image::Pixel>(width * size_px.y)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glReadPixels(0, lowest_rows, size_px.x, size_px.y, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  check_gl("to read the picture back");
  // OpenGL's first row is the bottom one.
  for (int top = 0, bottom = size_px.y - 1; top < bottom; ++top, --bottom) {
    Image::Pixel* row = &image.pixels[top * width];
    std::swap_ranges(row, row + width, &image.pixels[bottom * width]);
  }
  return image;
}

}  // namespace nearglow
