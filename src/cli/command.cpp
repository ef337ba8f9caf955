#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <sstream>

#include "core/files.h"
#include "core/text.h"

namespace tessera {
namespace {

CLI::Option* declare(CLI::App& app, const Option& option, bool* target) {
  return app.add_flag(option.names, *target, option.help);
}

CLI::Option* declare(CLI::App& app, const Option& option, std::string* target) {
  return app.add_option_function<std::string>(
      option.names,
      [target, names = option.names](const std::string& text) {
        if (text.empty()) fail_input("{}: the value is empty; give one, or leave the option out", names);
        *target = text;
      },
      option.help);
}

CLI::Option* declare(CLI::App& app, const Option& option, std::vector<std::string>* target) {
  // CLI11 would split a value in brackets at its commas, so the words are taken as they were typed.
  CLI::Option* added = app.add_option(
      option.names,
      [target](const CLI::results_t& words) {
        *target = words;
        return true;
      },
      option.help);
  if (option.names.front() == '-') return added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  return added->expected(1, -1)->allow_extra_args();
}

template <class Number>
CLI::Option* declare(CLI::App& app, const Option& option, std::optional<Number>* target) {
  return app.add_option_function<std::string>(
      option.names,
      [target, names = option.names](const std::string& text) {
        const std::optional<double> value = parse_number(text);
        constexpr bool whole = std::is_integral_v<Number>;
        if (!value || (whole && (!parse_integer(text) || std::abs(*value) > std::numeric_limits<int>::max()))) {
          fail_input("{}: found \"{}\", expected a {}number", names, text, whole ? "whole " : "");
        }
        *target = static_cast<Number>(*value);
      },
      option.help);
}

void refuse_unknown_command(const std::vector<Command>& commands, const std::string& word) {
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.push_back(command.name);
  if (word.starts_with('-') || std::ranges::count(names, word) > 0) return;
  const auto nearest = nearest_word(word, names);
  fail_input("unknown command \"{}\"; {}", word,
             nearest ? fmt::format("did you mean \"{}\"?", *nearest) : "the commands are " + join(names, ", "));
}

}  // namespace

Status run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv) {
  if (argc > 1) refuse_unknown_command(commands, argv[1]);
  CLI::App app("Renders scenes, models and shaders with no display, and tests the pictures.", "tessera");
  app.set_version_flag("--version", "tessera " TESSERA_VERSION);
  app.require_subcommand(1, 1);
  app.footer("Run `tessera COMMAND --help` for a command's options and examples.");
  for (const Command& command : commands) {
    CLI::App& parser = *app.add_subcommand(command.name, command.summary);
    parser.footer("Examples:\n  " + join(command.examples, "\n  "));
    for (const Option& option : command.options) {
      std::visit([&](auto* target) { return declare(parser, option, target); }, option.target)
          ->type_name(option.value_name)
          ->required(option.required);
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    print(text.str());
    return Status::ok;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    fail_input("{}; see `tessera {}--help`", error.what(), chosen.empty() ? "" : chosen[0]->get_name() + " ");
  }
  return std::ranges::find(commands, app.get_subcommands()[0]->get_name(), &Command::name)->run();
}

}  // namespace tessera
