#include "io/hdf5/node.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/offset.h"
#include "core/text.h"
#include "io/hdf5/driver.h"
#include "io/limits.h"

namespace nearglow {
namespace {

herr_t collect_link(hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) {
  constexpr std::ptrdiff_t deepest = 64;  // The library recurses.
  auto& names = *static_cast<std::vector<std::string>*>(list);
  try {
    if (names.size() == max_columns || std::ranges::count(names.emplace_back(name), '/') > deepest) {
      throw Error(fmt::format("it has more than {} objects or {} levels of groups, which is the limit",
                              format_count(max_columns), deepest));
    }
    return 0;
  } catch (...) {
    set_hdf5_failure(std::current_exception());
    return -1;
  }
}

}  // namespace

Hdf5Node::Hdf5Node(const SharedBytes& bytes)
    : Hdf5Node(opened(hdf5().H5Oopen, open_hdf5_file(bytes), "/", H5P_DEFAULT), "") {}

Hdf5Node::Hdf5Node(Hdf5Id id, std::string path)
    : id_(std::move(id)), path_(std::move(path)), kind_(checked(hdf5().H5Iget_type, id_)) {}

bool Hdf5Node::has(const std::string& name) const {
  return is_group() && !name.empty() && name != "." &&
         checked(hdf5().H5Lexists, id_, name.c_str(), H5P_DEFAULT) > 0;
}

std::optional<Hdf5Node> Hdf5Node::child(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const std::string path = path_.empty() ? name : path_ + '/' + name;
  H5L_info_t link{};
  checked(hdf5().H5Lget_info, id_, name.c_str(), &link, H5P_DEFAULT);
  if (link.type == H5L_TYPE_HARD)
    return Hdf5Node(opened(hdf5().H5Oopen, id_, name.c_str(), H5P_DEFAULT), path);
  if (link.type != H5L_TYPE_SOFT)
    throw Unreadable(excerpt(path) + " is a link to another file, which is never followed");
  const Hdf5Lock lock;
  const hid_t target = hdf5().H5Oopen(id_, name.c_str(), H5P_DEFAULT);
  if (target < 0) throw Unreadable(excerpt(path) + " is a link that leads to nothing in this file");
  return Hdf5Node(Hdf5Id(target), path);
}

std::optional<Hdf5Node> Hdf5Node::find(const std::string& path) const {
  std::optional<Hdf5Node> node = *this;
  for (std::size_t begin = 0, end = 0; node && end < path.size(); begin = end + 1) {
    end = std::min(path.find('/', begin), path.size());
    node = node->child(path.substr(begin, end - begin));
  }
  return node;
}

Hdf5Node Hdf5Node::at(const std::string& path) const {
  std::optional<Hdf5Node> node = find(path);
  if (!node) throw Error(fmt::format("{} has no {}", excerpt('/' + path_), excerpt(path)));
  return std::move(*node);
}

std::vector<std::string> Hdf5Node::names() const {
  std::vector<std::string> names;
  if (is_group()) checked(hdf5().H5Literate, id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_link, &names);
  return names;
}

std::vector<std::string> Hdf5Node::paths_below() const {
  std::vector<std::string> paths;
  checked(hdf5().H5Lvisit, id_, H5_INDEX_NAME, H5_ITER_INC, collect_link, &paths);
  return paths;
}

std::vector<Cell> Hdf5Node::cells(const char* attribute) const {
  if (checked(hdf5().H5Aexists, id_, attribute) == 0) return {};
  const Hdf5Id stored = opened(hdf5().H5Aopen, id_, attribute, H5P_DEFAULT);
  const ItemType type(opened(hdf5().H5Aget_type, stored));
  const std::size_t count = checked(hdf5().H5Sget_simple_extent_npoints, opened(hdf5().H5Aget_space, stored));
  if (!type.is_plain() || count == 0 || count > max_line_bytes / type.size_bytes) return {};
  std::vector<char> items(count * type.size_bytes);
  checked(hdf5().H5Aread, stored, type.id, items.data());

  const Hdf5Field& field = type.fields.front();
  std::vector<Cell> cells;
  for (const char* item = items.data(); cells.size() < count; item += type.size_bytes) {
    cells.push_back(field.text == Hdf5Field::Text::no ? cell_at(item, field.column.type)
                                                      : field.text_at(item));
    if (field.text != Hdf5Field::Text::pointer) continue;
    void* characters = nullptr;
    std::memcpy(static_cast<void*>(&characters), item, sizeof characters);
    checked(hdf5().H5free_memory, characters);
  }
  return cells;
}

std::vector<std::string> Hdf5Node::texts(const char* attribute) const {
  std::vector<std::string> texts;
  for (Cell& cell : cells(attribute)) {
    if (auto* text = std::get_if<std::string>(&cell)) texts.push_back(std::move(*text));
  }
  return texts;
}

std::vector<double> Hdf5Node::numbers(const char* attribute) const {
  std::vector<double> numbers;
  for (const Cell& cell : cells(attribute)) {
    std::visit(
        [&]<class Value>(const Value& value) {
          if constexpr (std::is_arithmetic_v<Value>) numbers.push_back(static_cast<double>(value));
        },
        cell);
  }
  return numbers;
}

std::optional<Cell> Hdf5Node::value_of_type(const char* attribute, const BinaryType& type) const {
  const std::vector<double> all = numbers(attribute);
  if (all.size() != 1) return std::nullopt;
  const double number = all.front();
  if (type.kind == BinaryType::Kind::floating)
    return type.size_bytes <= 4 ? Cell(to_float(number)) : Cell(number);
  // Only the stored value has all the digits of a 64-bit integer.
  if (!(std::abs(number) < 0x1p53)) return cells(attribute).front();
  const auto integer = static_cast<std::int64_t>(number);
  return type.kind == BinaryType::Kind::signed_integer ? Cell(integer)
                                                       : Cell(static_cast<std::uint64_t>(integer));
}

std::string Hdf5Node::text(const char* attribute) const {
  const std::vector<std::string> all = texts(attribute);
  return all.empty() ? "" : all.front();
}

}  // namespace nearglow
