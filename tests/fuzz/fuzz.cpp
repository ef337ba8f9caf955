// libFuzzer's entry point. The environment variable FUZZ_TARGET chooses the parser.

#include <array>
#include <random>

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

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

/// Most changes to bytes only break the syntax. So half of the time, a number is swapped for another.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  constexpr std::array numbers{
      "0",   "1",     "2",    "3",     "4",     "5",     "6",      "7",          "-1",         "0.5",
      "255", "65536", "3e38", "-3e38", "1e308", "1e-45", "1e-320", "2147483647", "4294967295", "18446744073709551615"};
  std::mt19937 chance(seed);
  std::string text(reinterpret_cast<const char*>(data), size);
  const size_t start = text.find_first_of("0123456789", chance() % (size + 1));
  if (start == std::string::npos || chance() % 2 == 0) return LLVMFuzzerMutate(data, size, max_size);
  text.replace(start, text.find_first_not_of("0123456789.", start) - start, numbers[chance() % numbers.size()]);
  return text.copy(reinterpret_cast<char*>(data), max_size);
}
