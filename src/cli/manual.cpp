#include "cli/manual.h"

#include "cli/commands.h"
#include "core/files.h"

namespace tessera {
namespace {

std::string manual_text(const std::string& format) {
  const std::vector<Command> commands = all_commands();
  if (format == "man") return man_page(commands);
  if (format == "markdown") return markdown_reference(commands);
  if (format == "bash") return bash_completion(commands);
  if (format == "zsh") return zsh_completion(commands);
  fail_input("FORMAT: found \"{}\", expected man, markdown, bash or zsh", format);
}

}  // namespace

Command manual_command() {
  const auto format = std::make_shared<std::string>();
  return {.name = "manual",
          .summary = "Prints the man page, the reference of the options, or a shell's completion script.",
          .examples = {"tessera manual man > tessera.1", "tessera manual bash > tessera.bash"},
          .options = {{"FORMAT", "man|markdown|bash|zsh", format.get(), "One of man, markdown, bash and zsh.", true}},
          .run = [format] {
            print(manual_text(*format));
            return Status::ok;
          }};
}

}  // namespace tessera
