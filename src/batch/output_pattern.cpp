#include "batch/output_pattern.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "scene/json.h"

namespace tessera {

std::string file_name_text(const Value& value) {
  std::string text;
  for (const char c : to_label(value)) {
    if (value.text() == nullptr && std::string_view("[]{}\"").find(c) != std::string_view::npos) continue;
    const bool unsafe =
        static_cast<unsigned char>(c) < ' ' || std::string_view("/\\:*?\"<>|\x7f").find(c) != std::string_view::npos;
    text += unsafe || (c == '.' && text.empty()) ? '_' : c;
  }
  return text.empty() ? "_" : text;
}

OutputPattern::OutputPattern(std::string text) : text_(std::move(text)), parts_(1) {
  for (size_t i = 0; i < text_.size(); ++i) {
    const char c = text_[i];
    if ((c != '{' && c != '}') || (i + 1 < text_.size() && text_[i + 1] == c && ++i > 0)) {
      parts_.back().text += c;
      continue;
    }
    const size_t end = text_.find('}', i + 1);
    if (c == '}' || end == std::string::npos)
      fail_input("-o {}: a brace is not matched; write {{{{ or }}}} for a plain one", text_);
    const auto pieces = split(std::string_view(text_).substr(i + 1, end - i - 1), ':');
    const auto width = pieces.size() > 1 ? parse_integer(pieces[1]) : 0;
    if (pieces[0].empty() || pieces.size() > 2 || !width || *width < 0 || *width > 32) {
      fail_input("-o {}: {} is not a placeholder; write one such as {{frame}} or {{frame:04}}", text_,
                 text_.substr(i, end - i + 1));
    }
    parts_.push_back({std::string(pieces[0]), true, static_cast<size_t>(*width)});
    parts_.emplace_back();
    i = end;
  }
}

std::string OutputPattern::value_of(const Part& part, const SceneDocument& document, const FrameKey& key,
                                    size_t index) const {
  if (part.text == "name") return document.name.find_first_not_of('.') == std::string::npos ? "_" : document.name;
  if (part.text == "frame") return std::to_string(key.number);
  if (part.text == "index") return std::to_string(index);
  if (const auto same = std::ranges::find(key.values, part.text, &Override::path); same != key.values.end()) {
    return file_name_text(same->value);
  }
  std::vector<std::string> known{"name", "frame", "index"};
  for (const Override& varied : key.values) {
    if (resolve_path(document.root, varied.path, document.file) == part.text) return file_name_text(varied.value);
    known.push_back(varied.path);
  }
  fail_input("{}: -o {}: {{{}}} is not varied; the placeholders are {{{}}}", document.file, text_, part.text,
             join(known, "}, {"));
}

std::string OutputPattern::expand(const SceneDocument& document, const FrameKey& key, size_t index) const {
  std::string name;
  for (const Part& part : parts_) {
    std::string text = part.placeholder ? value_of(part, document, key, index) : part.text;
    if (text.size() < part.width) text.insert(text.starts_with('-') ? 1 : 0, part.width - text.size(), '0');
    name += text;
  }
  return name;
}

std::string default_pattern(const Sequence& sequence) {
  std::string pattern = "{name}";
  for (const Axis& axis : sequence.axes()) {
    if (axis.path.find_first_of("{}:") != std::string::npos) return "{name}_{index:04}.png";
    pattern += fmt::format("_{{{}}}", axis.path);
  }
  return pattern + (sequence.animated() ? "_{frame:04}.png" : ".png");
}

}  // namespace tessera
