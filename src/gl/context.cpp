#include "gl/context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <numeric>

#include "core/error.h"
#include "core/text.h"

namespace tessera {
namespace {

constexpr std::string_view driver_advice =
    "  install Mesa's EGL driver, which needs no GPU: apt-get install libegl-mesa0 libgl1-mesa-dri";

template <class Function>
Function egl_function(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

bool lists(const char* extensions, std::string_view name) {
  return extensions != nullptr && std::string_view(extensions).find(name) != std::string_view::npos;
}

[[noreturn]] void fail_step(std::string_view step) {
  fail_environment("{} failed with EGL error {:#x}", step, eglGetError());
}

struct Device {
  EGLDeviceEXT handle;
  bool software;
};

std::vector<Device> enumerate_devices() {
  std::array<EGLDeviceEXT, 64> handles{};
  EGLint count = 0;
  const auto query = egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  if (query == nullptr || query(handles.size(), handles.data(), &count) == EGL_FALSE || count == 0) {
    fail_environment("no OpenGL driver: eglQueryDevicesEXT found no EGL device\n{}", driver_advice);
  }
  const auto query_string = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  std::vector<Device> devices(count);
  std::transform(handles.begin(), handles.begin() + count, devices.begin(), [&](EGLDeviceEXT handle) {
    return Device{handle, lists(query_string(handle, EGL_EXTENSIONS), "EGL_MESA_device_software")};
  });
  return devices;
}

std::vector<int> candidates(const std::vector<Device>& devices, const DeviceChoice& choice) {
  using Kind = DeviceChoice::Kind;
  if (choice.kind == Kind::numbered) {
    if (choice.number < std::ssize(devices)) return {choice.number};
    fail_input("--device {}: there is no such device; `tessera devices` lists the {} here", choice.number,
               counted(devices.size(), "device"));
  }
  std::vector<int> order(devices.size());
  std::iota(order.begin(), order.end(), 0);
  const bool software = choice.kind != Kind::hardware_first;
  const auto others =
      std::stable_partition(order.begin(), order.end(), [&](int i) { return devices[i].software == software; });
  if (choice.kind == Kind::software) order.erase(others, order.end());
  if (order.empty()) fail_environment("--device software: EGL lists no software device\n{}", driver_advice);
  return order;
}

std::mutex display_mutex;

/// The first display lasts as long as the process. The second goes with its last context, and takes its threads along.
std::shared_ptr<void> open_display(const Device& device, bool second) {
  EGLDisplay first = egl_function<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(EGL_PLATFORM_DEVICE_EXT,
                                                                                               device.handle, nullptr);
  if (first == EGL_NO_DISPLAY) fail_step("eglGetPlatformDisplayEXT");
  // Mesa tells displays apart by their lists of attributes, and an empty list from none.
  constexpr EGLAttrib empty_list = EGL_NONE;
  EGLDisplay other = second ? eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device.handle, &empty_list) : first;
  if (other == first || other == EGL_NO_DISPLAY) return {first, [](EGLDisplay /*kept*/) {}};
  static std::weak_ptr<void> in_use;
  std::shared_ptr<void> display = in_use.lock();
  if (!display) in_use = display = {other, eglTerminate};
  return display;
}

EGLContext create_context(EGLDisplay display) {
  std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION,       4,
                                 EGL_CONTEXT_MINOR_VERSION,       5,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT};
  // Without this, a GPU that is reset goes on to give blank pictures and no error.
  if (lists(eglQueryString(display, EGL_EXTENSIONS), "EGL_EXT_create_context_robustness")) {
    attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET});
  }
  attributes.push_back(EGL_NONE);
  if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) fail_step("eglBindAPI");
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  if (context == EGL_NO_CONTEXT) fail_step("eglCreateContext for OpenGL 4.5 core");
  if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) fail_step("eglMakeCurrent");
  // EGL's function addresses do not depend on the context, so one load serves every thread.
  static const int version = gladLoadGL(eglGetProcAddress);
  if (version == 0) fail_environment("glad could not load the OpenGL functions");
  return context;
}

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

}  // namespace

void configure_driver() {
  // WebGL starts variables at 0, and shaders written for it count on that. Mesa would announce the change.
  setenv("glsl_zero_init", "true", 0);
  setenv("MESA_DEBUG", "silent", 0);
}

DeviceChoice parse_device(const std::string& text) {
  if (text == "auto") return {};
  if (text == "software") return {DeviceChoice::Kind::software};
  const auto number = parse_integer(text);
  if (!number || *number < 0 || *number > 9999) {
    fail_input("--device: found \"{}\", expected software, auto or a number from `tessera devices`", text);
  }
  return {DeviceChoice::Kind::numbered, static_cast<int>(*number)};
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> infos;
  for (const Device& device : enumerate_devices()) {
    const int number = static_cast<int>(infos.size());
    try {
      infos.push_back(Context({DeviceChoice::Kind::numbered, number}).device());
    } catch (const Error& error) {
      infos.push_back({.number = number, .software = device.software, .problem = error.what()});
    }
  }
  return infos;
}

Context::Context(const DeviceChoice& choice) {
  const std::lock_guard one_at_a_time(display_mutex);
  const std::vector<Device> devices = enumerate_devices();
  std::string problems;
  for (const int number : candidates(devices, choice)) {
    try {
      display_ = open_display(devices[number], choice.second_display);
      if (eglInitialize(display_.get(), nullptr, nullptr) == EGL_FALSE) fail_step("eglInitialize");
      context_ = create_context(display_.get());
      device_ = {number, devices[number].software, gl_string(GL_RENDERER), gl_string(GL_VERSION)};
      return;
    } catch (const Error& error) {
      problems += fmt::format("  device {}: {}\n", number, error.what());
    }
  }
  fail_environment("no usable OpenGL 4.5 driver\n{}{}", problems, driver_advice);
}

Context::~Context() {
  eglMakeCurrent(display_.get(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_.get(), context_);
  eglReleaseThread();
  const std::lock_guard one_at_a_time(display_mutex);
  display_.reset();
}

void check_gl(const char* activity) {
  const GLenum error = glGetError();
  if (error == GL_CONTEXT_LOST || glGetGraphicsResetStatus() != GL_NO_ERROR) {
    fail_environment("the GL context was lost while {}; try --device software", activity);
  }
  if (error == GL_OUT_OF_MEMORY) fail_environment("the GL ran out of memory while {}; use a smaller size", activity);
  if (error != GL_NO_ERROR) fail_environment("GL error {:#x} while {}; try another --device", error, activity);
}

}  // namespace tessera
