#include "regress/paths.h"

namespace tessera {

fs::path resolved(const fs::path& path) {
  const fs::path absolute = fs::current_path() / path;
  std::error_code error;
  fs::path real = fs::weakly_canonical(absolute, error);
  if (error) real = absolute.lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return *resolved(path).lexically_relative(resolved(folder)).begin() != "..";
}

}  // namespace tessera
