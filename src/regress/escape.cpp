#include "regress/escape.h"

#include <fmt/core.h>

#include <cstdint>

#include "core/utf8.h"

namespace tessera {
namespace {

/// Printable text, with each of the `special` bytes replaced.
template <class Replace>
std::string escaped(std::string_view text, std::string_view special, Replace replace) {
  std::string result;
  while (!text.empty()) {
    const size_t length = character_length(text);
    if (special.find(text[0]) != std::string_view::npos) {
      result += replace(text[0]);
    } else {
      result += length == 0 ? "?" : text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string entity(int byte) { return fmt::format("&#{};", byte); }

}  // namespace

std::string printable(std::string_view text) { return escaped(text, "", entity); }

std::string escape_xml(std::string_view text) { return escaped(text, "<>&\"'\n", entity); }

std::string escape_markdown(std::string_view text) {
  return escaped(text, "<>&\\`*_[]|~!#$@:\n", [](int byte) { return byte == '\n' ? "<br>" : entity(byte); });
}

std::string escape_annotation(std::string_view text, bool property) {
  return escaped(text, property ? "%\n:," : "%\n", [](int byte) { return fmt::format("%{:02X}", byte); });
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
  return fmt::format("'{}'", escaped(text, "'", [](int) { return "'\\''"; }));
}

}  // namespace tessera
