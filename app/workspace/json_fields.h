#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <glm/vec3.hpp>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "app/workspace/json.h"
#include "core/error.h"
#include "core/text.h"

namespace nearglow {

/// Copies values to JSON or from it, so that one function can describe a format for both. A struct needs a
/// function `describe(JsonFields&, Struct&)`, and an enum a function `names_of(Enum)`. Reading throws an
/// Error that names the key.
class JsonFields {
 public:
  enum class Way { read, write };

  JsonFields(Json& node, Way way, std::string path = "") : node_(node), way_(way), path_(std::move(path)) {}

  bool reads() const { return way_ == Way::read; }

  /// The value under a key, which must be there.
  JsonFields operator[](const std::string& key) {
    require(node_.is_object() || node_.is_null(), "is not an object");
    const std::string path = path_.empty() ? key : path_ + "." + key;
    if (reads() && !node_.contains(key)) throw Error(fmt::format("{} is missing", excerpt(path)));
    return {node_[key], way_, path};
  }

  template <class Value>
  void operator()(const std::string& key, Value& value) {
    (*this)[key].copy(value);
  }

  /// For a key that later versions have added. It is left out while it has its default value.
  template <class Value>
  void added(const std::string& key, Value& value) {
    if (reads() ? node_.contains(key) : value != Value()) (*this)(key, value);
  }

  /// For a number, or an optional one.
  template <class Number>
  void operator()(const std::string& key, Number& number, double least, double most) {
    JsonFields field = (*this)[key];
    field.copy(number);
    const Json& node = field.node_;
    field.require(node.is_null() || (node.get<double>() >= least && node.get<double>() <= most),
                  "is out of range");
  }

  void require(bool holds, std::string_view complaint) const {
    if (reads() && !holds) throw Error(fmt::format("{} {}", excerpt(path_), complaint));
  }

  template <class Value>
  void copy(std::optional<Value>& value) {
    if (reads()) value = node_.is_null() ? std::nullopt : std::optional(Value());
    if (value) copy(*value);
  }

  template <class Value>
  void copy(std::vector<Value>& values) {
    if (reads()) values.resize(node_.size());
    copy_items(values, values.size());
  }

  template <class Value, std::size_t Size>
  void copy(std::array<Value, Size>& values) {
    copy_items(values, Size);
  }

  template <int Size>
  void copy(glm::vec<Size, double>& values) {
    copy_items(values, Size);
  }

  /// Text that is not UTF-8, as a path may be, is a list of its bytes.
  void copy(std::string& text) {
    if (reads() ? node_.is_string() : is_utf8(text)) return copy_plain(text);
    require(node_.is_array(), "is not text");
    std::vector<std::uint8_t> bytes(text.begin(), text.end());
    copy(bytes);
    text.assign(bytes.begin(), bytes.end());
  }

  template <class Value>
  void copy(Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      const auto names = names_of(value);
      std::string name = names.at(static_cast<std::size_t>(value));
      copy(name);
      require(std::ranges::count(names, name) > 0, "has an unknown value");
      value = static_cast<Value>(std::ranges::find(names, name) - names.begin());
    } else if constexpr (std::is_same_v<Value, bool>) {
      require(node_.is_boolean(), "is not true or false");
      copy_plain(value);
    } else if constexpr (std::is_floating_point_v<Value>) {
      require(node_.is_number() && std::abs(node_.get<double>()) <= std::numeric_limits<Value>::max(),
              "is not a number");
      copy_plain(value);
    } else if constexpr (std::is_integral_v<Value>) {
      require(node_.is_number_unsigned() &&
                  node_.get<std::uint64_t>() <= std::uint64_t{std::numeric_limits<Value>::max()},
              "is not a whole number in range");
      copy_plain(value);
    } else {
      describe(*this, value);
    }
  }

 private:
  static bool is_utf8(std::string_view text) {
    while (!text.empty()) {
      if (!take_character(text)) return false;
    }
    return true;
  }

  template <class Value>
  void copy_plain(Value& value) {
    reads() ? void(node_.get_to(value)) : void(node_ = value);
  }

  template <class Items>
  void copy_items(Items& items, std::size_t size) {
    if (!reads()) node_ = Json::array_t(size);
    require(node_.is_array() && node_.size() == size, "is not a list of the right length");
    for (std::size_t i = 0; i < size; ++i) {
      JsonFields(node_[i], way_, path_).copy(items[static_cast<int>(i)]);
    }
  }

  Json& node_;
  Way way_;
  std::string path_;
};

}  // namespace nearglow
