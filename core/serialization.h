#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/unordered_map.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

/// Values as the bytes that pass between ranks, through cereal. All ranks run one program, so plain data goes
/// as it lies in memory. Any other struct needs a `serialize` function that gives its fields to transfer().
namespace nearglow {

template <class Value>
inline constexpr bool is_plain_vector = false;
template <class Item>
inline constexpr bool is_plain_vector<std::vector<Item>> =
    std::is_trivially_copyable_v<Item> && !std::is_same_v<Item, bool>;

/// Saves or loads, as the archive does.
template <class Archive, class... Values>
void transfer(Archive& archive, Values&... values) {
  const auto transfer_one = [&]<class Value>(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      archive(cereal::binary_data(&value, sizeof value));
    } else if constexpr (is_plain_vector<Value>) {
      std::size_t size = value.size();
      archive(size);
      value.resize(size);
      if (size > 0) archive(cereal::binary_data(value.data(), size * sizeof(typename Value::value_type)));
    } else {
      archive(value);
    }
  };
  (transfer_one(values), ...);
}

template <class... Values>
std::string serialized(Values... values) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  transfer(archive, values...);
  return std::move(stream).str();
}

template <class... Values>
void deserialize(std::string bytes, Values&... values) {
  std::istringstream stream(std::move(bytes));
  cereal::BinaryInputArchive archive(stream);
  transfer(archive, values...);
}

template <class Value>
std::vector<Value> deserialize_each(std::vector<std::string> all) {
  std::vector<Value> values(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    deserialize(std::move(all[i]), values[i]);
  }
  return values;
}

}  // namespace nearglow
