// libFuzzer's entry point. The environment variable FUZZ_TARGET chooses the parser.

#include "core/error.h"
#include "core/files.h"
#include "targets.h"

const std::filesystem::path& tessera::fuzz::scratch_folder() {
  static const fs::path folder = [] {
    fs::path path = fs::read_symlink("/proc/self/exe").replace_filename("scratch");
    for (const char* name : {"a.png", "a.hdr", "a.glb", "a.vert", "a.frag"}) write_file(path / name, "");
    return path;
  }();
  return folder;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tessera;
  static const auto target = [] {
    fuzz::Targets all = fuzz::text_targets();
    all.merge(fuzz::model_targets());
    const char* name = std::getenv("FUZZ_TARGET");
    fuzz::require(name != nullptr && all.contains(name), "FUZZ_TARGET names a folder in tests/fuzz/seeds");
    return all.at(name);
  }();
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const Error& error) {
    // Any other exception is a finding too: it would reach the user with no file and no mend.
    fuzz::require(error.status() == Status::bad_input, error.what());
  }
  return 0;
}
