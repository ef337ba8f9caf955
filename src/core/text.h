#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// ASCII only, so that the locale never matters.
std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// The finite number that the whole text spells.
std::optional<double> parse_number(std::string_view text);
std::optional<int64_t> parse_integer(std::string_view text);

/// The shortest text that reads back as the same number: "16", "0.3".
std::string format_number(double value);

/// "8,192".
std::string with_commas(uint64_t count);

/// "1 frame", "8,192 frames".
std::string counted(uint64_t count, std::string_view noun);

/// The known word that `word` is probably a misspelling of.
std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> known);

}  // namespace tessera
