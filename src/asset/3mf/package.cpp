#include "asset/3mf/package.h"

#include <expat.h>
#include <fast_float/fast_float.h>
#include <minizip/unzip.h>

#include "core/error.h"
#include "core/text.h"

namespace tessera::threemf {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

/// minizip reads through stdio, which can read from memory.
unzFile open_archive(std::string_view bytes) {
  zlib_filefunc64_def functions{};
  fill_fopen64_filefunc(&functions);
  functions.zopen64_file = [](void*, const void* source, int) -> void* {
    const auto& view = *static_cast<const std::string_view*>(source);
    return fmemopen(const_cast<char*>(view.data()), view.size(), "rb");
  };
  return unzOpen2_64(&bytes, &functions);
}

/// Takes a number, and the blanks before it, from the start of the text.
std::optional<double> take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
  double value = 0;
  const auto [stop, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || !std::isfinite(static_cast<float>(value))) return std::nullopt;
  text.remove_prefix(stop - text.data());
  return text.empty() || text[0] == ' ' ? std::optional(value) : std::nullopt;
}

}  // namespace

Tag::Tag(std::string_view name, const char** attributes, const std::function<std::string()>& place)
    : name_(without_prefix(name)), attributes_(attributes), place_(place) {}

std::string_view Tag::text(std::string_view attribute) const {
  for (const char** pair = attributes_; pair[0] != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == attribute) return pair[1];
  }
  return {};
}

double Tag::number(std::string_view attribute) const {
  std::string_view rest = text(attribute);
  const std::optional<double> value = take_number(rest);
  if (!value) fail(fmt::format("{} must be a finite number, not \"{}\"", attribute, excerpt(text(attribute))));
  return *value;
}

uint32_t Tag::whole(std::string_view attribute) const {
  const double value = number(attribute);
  if (value < 0 || value > std::numeric_limits<int32_t>::max()) fail(fmt::format("{} is out of range", attribute));
  return static_cast<uint32_t>(value);
}

uint32_t Tag::whole(std::string_view attribute, uint32_t fallback) const {
  return text(attribute).empty() ? fallback : whole(attribute);
}

std::vector<double> Tag::numbers(std::string_view attribute) const {
  std::vector<double> values;
  for (std::string_view rest = trim(text(attribute)); !rest.empty();) {
    const std::optional<double> value = take_number(rest);
    if (!value) fail(fmt::format("{} must be a list of finite numbers", attribute));
    values.push_back(*value);
  }
  return values;
}

void Tag::fail(std::string_view cause) const {
  fail_input("{}: <{}>: {}; export the model again", place_(), excerpt(name_), cause);
}

Package::Package(ImportJob& job) : job_(job), archive_(open_archive(job.bytes()), unzClose) {
  if (!archive_)
    fail_input("{}: it is cut short, or is not a ZIP archive as 3MF files are; copy or export it again", job.name());
}

bool Package::has(std::string_view part) {
  constexpr int any_case = 2;
  job_.check_time();
  if (part.starts_with('/')) part.remove_prefix(1);
  return unzLocateFile(archive_.get(), std::string(part).c_str(), any_case) == UNZ_OK ||
         unzLocateFile(archive_.get(), percent_decoded(part).c_str(), any_case) == UNZ_OK;
}

void Package::unpack(std::string_view part, const std::function<void(std::string_view)>& take) {
  if (!has(part)) fail_input("{}: its part \"{}\" is missing; export the model again", job_.name(), excerpt(part));
  std::vector<char> piece(1 << 16);
  int count = unzOpenCurrentFile(archive_.get());
  while (count >= 0 && (count = unzReadCurrentFile(archive_.get(), piece.data(), piece.size())) > 0) {
    job_.count_array_bytes(count);
    job_.check_time();
    take({piece.data(), static_cast<size_t>(count)});
  }
  if (count < 0 || unzCloseCurrentFile(archive_.get()) != UNZ_OK) {
    fail_input("{}: its part \"{}\" is damaged; copy or export the file again", job_.name(), excerpt(part));
  }
}

std::string Package::read(std::string_view part) {
  std::string bytes;
  unpack(part, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void Package::parse(std::string_view part, const std::function<void(const Tag&)>& visit) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
  const std::function<std::string()> place = [&] {
    return fmt::format("{}: {}:{}", job_.name(), excerpt(part), XML_GetCurrentLineNumber(parser.get()));
  };
  // An exception must not pass through the C library.
  std::exception_ptr failure;
  auto on_tag = [&](const char* name, const char** attributes) {
    try {
      if (!failure) visit(Tag(name, attributes, place));
    } catch (...) {
      failure = std::current_exception();
    }
  };
  XML_SetUserData(parser.get(), &on_tag);
  XML_SetStartElementHandler(parser.get(), [](void* handler, const char* name, const char** attributes) {
    (*static_cast<decltype(on_tag)*>(handler))(name, attributes);
  });
  const auto feed = [&](std::string_view piece) {
    const XML_Status status =
        XML_Parse(parser.get(), piece.data(), static_cast<int>(piece.size()), piece.empty() ? 1 : 0);
    if (failure) std::rethrow_exception(failure);
    if (status != XML_STATUS_OK) {
      fail_input("{}: its XML is damaged: {}; export the model again", place(),
                 XML_ErrorString(XML_GetErrorCode(parser.get())));
    }
  };
  unpack(part, feed);
  feed({});
}

}  // namespace tessera::threemf
