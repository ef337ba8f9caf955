#pragma once

#include <functional>

#include "asset/import_job.h"

namespace tessera::threemf {

/// An XML start tag. Names are given and returned without their namespace prefix.
class Tag {
 public:
  Tag(std::string_view name, const char** attributes, const std::function<std::string()>& place);

  std::string_view name() const { return name_; }

  /// Empty if it is absent.
  std::string_view text(std::string_view attribute) const;

  /// A value that is absent or malformed is bad input.
  double number(std::string_view attribute) const;
  uint32_t whole(std::string_view attribute) const;
  uint32_t whole(std::string_view attribute, uint32_t fallback) const;
  std::vector<double> numbers(std::string_view attribute) const;

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string_view name_;
  const char** attributes_;
  const std::function<std::string()>& place_;
};

/// The ZIP archive that a 3MF file is. A part that is absent or damaged is bad input.
class Package {
 public:
  explicit Package(ImportJob& job);
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;

  bool has(std::string_view part);
  std::string read(std::string_view part);

  /// Calls `visit` with each start tag, as the part is unpacked.
  void parse(std::string_view part, const std::function<void(const Tag&)>& visit);

 private:
  void unpack(std::string_view part, const std::function<void(std::string_view)>& take);

  ImportJob& job_;
  std::unique_ptr<void, int (*)(void*)> archive_;
};

}  // namespace tessera::threemf
