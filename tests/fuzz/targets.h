#pragma once

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace tessera::fuzz {

/// Each takes any bytes, and either returns or refuses them as bad input. Its seeds are in seeds/NAME.
using Targets = std::map<std::string, void (*)(std::string_view)>;

Targets text_targets();
Targets model_targets();

/// Holds an empty file for each name that the seeds mention, as the scene's reader looks for them.
const std::filesystem::path& scratch_folder();

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

}  // namespace tessera::fuzz
