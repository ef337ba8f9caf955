#pragma once

#include <fmt/core.h>

#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

namespace tessera {

/// The exit statuses. A batch ends with the highest that it met.
enum class Status { ok = 0, different = 1, bad_input = 2, environment = 3 };

/// A failure to tell the user of. Each line of its text gives the file, the place, the cause and the mend.
class Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  Status status() const { return status_; }

 private:
  Status status_;
};

template <class... Args>
[[noreturn]] void fail_input(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Status::bad_input, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail_environment(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Status::environment, fmt::format(format, std::forward<Args>(args)...));
}

/// The exception being handled, as an Error. Call it only inside a catch block.
Error current_error();

}  // namespace tessera
