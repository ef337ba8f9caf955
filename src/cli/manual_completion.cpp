#include <algorithm>

#include "cli/manual.h"
#include "core/text.h"

namespace tessera {
namespace {

/// What a shell can offer for a value, going by the value's name.
struct Offer {
  enum class Kind { files, folders, words };
  Kind kind = Kind::words;
  std::string words;  ///< With spaces between; empty where anything may be typed.
};

Offer offer_for(const Option& option) {
  const std::string& name = option.value_name.empty() ? option.names : option.value_name;
  if (name == "DIR") return {Offer::Kind::folders};
  if (name == "FILE" || name == "OUT" || name == option.names) return {Offer::Kind::files};
  std::vector<std::string> words;
  for (const std::string_view word : split(name, '|')) {
    if (lowercase(word) == word) words.emplace_back(word);
  }
  return {Offer::Kind::words, join(words, " ")};
}

std::string names_with(const Option& option, char separator) {
  std::string names = option.names;
  std::ranges::replace(names, ',', separator);
  return names;
}

std::string bash_action(const Option& option) {
  const Offer offer = offer_for(option);
  if (offer.kind == Offer::Kind::words) return fmt::format("words='{}'", offer.words);
  return offer.kind == Offer::Kind::folders ? "paths=dirnames" : "paths=default";
}

/// For the inside of single quotes, where `special` has a meaning to the completion function.
std::string zsh_text(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return escaped;
}

std::string zsh_value(const Option& option) {
  const Offer offer = offer_for(option);
  std::string action = offer.kind == Offer::Kind::folders ? "_files -/" : "_files";
  if (offer.kind == Offer::Kind::words) action = offer.words.empty() ? " " : '(' + offer.words + ')';
  return fmt::format(":{}:{}", zsh_text(is_positional(option) ? option.names : option.value_name, ":"), action);
}

std::string zsh_specifications(const Option& option) {
  const std::string_view repeat = is_repeatable(option) ? "*" : "";
  if (is_positional(option)) return fmt::format(" \\\n        '{}{}'", repeat, zsh_value(option));
  std::string text;
  for (const std::string_view name : split(option.names, ',')) {
    text += fmt::format(" \\\n        '{}{}[{}]{}'", repeat, name, zsh_text(option.help, "[]:\\"),
                        option.value_name.empty() ? "" : zsh_value(option));
  }
  return text;
}

}  // namespace

std::string bash_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += command.name + ' ';
    std::string options;
    std::string positional = "words=''";
    std::string values;
    for (const Option& option : command.options) {
      if (is_positional(option)) {
        positional = bash_action(option);
        continue;
      }
      options += names_with(option, ' ') + ' ';
      if (option.value_name.empty()) continue;
      values += fmt::format("        {}) {} ;;\n", names_with(option, '|'), bash_action(option));
    }
    cases += fmt::format(R"(    {})
      case $previous in
{}        *) if [[ $word == -* ]]; then words='{}--help'; else {}; fi ;;
      esac ;;
)",
                         command.name, values, options, positional);
  }
  return fmt::format(R"(# shellcheck shell=bash
_tessera() {{
  local word=$2 previous=$3 words='' paths=''
  case ${{COMP_WORDS[COMP_CWORD > 1]}} in
    "${{COMP_WORDS[0]}}") words='{}--help --version' ;;
{}  esac
  [[ -z $paths ]] || compopt -o "$paths"
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -F _tessera tessera
)",
                     names, cases);
}

std::string zsh_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += fmt::format("    '{}:{}'\n", command.name, zsh_text(command.summary, "\\"));
    cases += fmt::format("    {})\n      _arguments '--help[Prints the options and examples.]'", command.name);
    for (const Option& option : command.options) cases += zsh_specifications(option);
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef tessera
if ((CURRENT == 2)); then
  local -a names=(
{}  )
  _describe command names
else
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
fi
)",
                     names, cases);
}

}  // namespace tessera
