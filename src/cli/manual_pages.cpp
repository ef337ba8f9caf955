#include "cli/manual.h"
#include "core/text.h"

namespace tessera {
namespace {

/// "-o, --output OUT", or "INPUT...".
std::string signature(const Option& option) {
  if (is_positional(option)) return option.names + (is_repeatable(option) ? "..." : "");
  std::string text;
  for (const std::string_view name : split(option.names, ',')) text.append(text.empty() ? "" : ", ").append(name);
  return option.value_name.empty() ? text : text + ' ' + option.value_name;
}

std::string usage(const Command& command) {
  std::string text = "tessera " + command.name;
  bool has_options = false;
  for (const Option& option : command.options) {
    has_options = has_options || !is_positional(option);
    if (is_positional(option)) text += option.required ? ' ' + signature(option) : " [" + signature(option) + ']';
  }
  return has_options ? text + " [OPTIONS]" : text;
}

/// One line of roff text. What stands in backticks is bold.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  bool bold = false;
  for (const char c : text) {
    if (c == '`') {
      bold = !bold;
      line += bold ? "\\fB" : "\\fR";
    } else {
      line += c == '-' ? "\\-" : c == '\'' ? "\\(aq" : c == '\\' ? "\\e" : std::string(1, c);
    }
  }
  return line + '\n';
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) escaped.append(special.find(c) != std::string_view::npos ? "\\" : "").push_back(c);
  return escaped;
}

constexpr std::string_view man_start = ".TH TESSERA 1 \"\" \"tessera " TESSERA_VERSION R"(" "User Commands"
.nh
.ad l
.SH NAME
tessera \- headless OpenGL renderer and image regression tester
.SH SYNOPSIS
.B tessera
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
.B tessera
draws JSON scenes, models and fragment shaders with no display and no need of a GPU.
It sweeps their fields, and compares the pictures with goldens.
Every command takes \fB\-\-help\fR.
Progress, warnings and errors go to standard error.
.PP
In \fB\-\-set\fR and \fB\-\-vary\fR, a \fIPATH\fR is dotted, as in \fBcamera.fov\fR and \fBobjects.0.level\fR,
or starts with an object's or a light's name, as in \fBdome.level\fR.
A \fIVALUE\fR is JSON, or else a bare string.
.SH COMMANDS
)";

constexpr std::string_view man_end = R"(.SH EXIT STATUS
A batch or a suite goes on past a broken input, and exits with the highest status that it met.
.TP
.B 0
Done, or equal.
.TP
.B 1
Images differ, or a test failed.
.TP
.B 2
The input or the usage is wrong.
.TP
.B 3
The environment failed: there is no GL, or a file cannot be written.
.SH FILES
These lie under the prefix that tessera was installed in, such as \fI/usr\fR.
.TP
.I share/doc/tessera/
The manual, with the reference of scene files.
.TP
.I share/tessera/
The scenes that the examples name, the JSON Schema, and recipes for CI and schedulers.
)";

}  // namespace

std::string man_page(const std::vector<Command>& commands) {
  std::string page(man_start);
  for (const Command& command : commands) {
    page += ".SS " + roff(usage(command)) + roff(command.summary);
    for (const Option& option : command.options) {
      page += ".TP\n" + roff('`' + signature(option) + '`') + roff(option.help);
    }
    page += ".PP\nExamples:\n.RS\n";
    for (const std::string& example : command.examples) page += ".HP\n" + roff(example);
    page += ".RE\n";
  }
  return page.append(man_end);
}

std::string markdown_reference(const std::vector<Command>& commands) {
  std::string page;
  for (const Command& command : commands) {
    page += fmt::format("\n### {}\n\n`{}`\n\n{}\n\n| argument | meaning |\n|---|---|\n", command.name, usage(command),
                        command.summary);
    for (const Option& option : command.options) {
      page +=
          fmt::format("| `{}` | {} |\n", with_backslashes(signature(option), "|"), with_backslashes(option.help, "|*"));
    }
    page += fmt::format("\n```text\n{}\n```\n", join(command.examples, "\n"));
  }
  return page;
}

}  // namespace tessera
