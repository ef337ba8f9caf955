#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace tessera {

/// A JSON value that never changes. Copies share their content, so a scene with one field overridden costs only the
/// path to that field, however large its vertex lists are.
class Value {
 public:
  using List = std::vector<Value>;
  using Members = std::vector<std::pair<std::string, Value>>;

  Value() = default;
  Value(bool flag) : content_(flag) {}
  template <class Number>
  requires std::is_arithmetic_v<Number> Value(Number number) : content_(Real{static_cast<double>(number), false}) {}
  Value(std::string text) : content_(std::make_shared<const std::string>(std::move(text))) {}
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(List list) : content_(std::make_shared<const List>(std::move(list))) {}
  Value(Members members) : content_(std::make_shared<const Members>(std::move(members))) {}

  /// A number between two keyframes. A field that takes whole numbers rounds it.
  static Value in_between(double number);
  bool is_in_between() const;

  // Each of these is null if the value is of another type.
  const bool* flag() const { return std::get_if<bool>(&content_); }
  const double* number() const {
    const Real* real = std::get_if<Real>(&content_);
    return real != nullptr ? &real->value : nullptr;
  }
  const std::string* text() const { return shared<std::string>(); }
  const List* list() const { return shared<List>(); }
  const Members* members() const { return shared<Members>(); }
  bool is_null() const { return content_.index() == 0; }

  /// The member with this key, if this is an object that has one.
  const Value* find(std::string_view key) const;

  /// This object, or an empty one, with a member added or replaced.
  Value with(std::string_view key, const Value& value) const;

 private:
  struct Real {
    double value;
    bool in_between;
  };

  template <class T>
  const T* shared() const {
    const auto* pointer = std::get_if<std::shared_ptr<const T>>(&content_);
    return pointer != nullptr ? pointer->get() : nullptr;
  }

  std::variant<std::monostate, bool, Real, std::shared_ptr<const std::string>, std::shared_ptr<const List>,
               std::shared_ptr<const Members>>
      content_;
};

/// The components of a GLM vector, as a list.
template <class Vector>
Value list_of_components(const Vector& vector) {
  Value::List list;
  for (int i = 0; i < Vector::length(); ++i) list.emplace_back(vector[i]);
  return list;
}

}  // namespace tessera
