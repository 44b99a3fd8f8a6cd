#include "io/hdf5/item_type.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "dataset/column_names.h"
#include "io/arrays/named_array.h"
#include "io/encoding.h"
#include "io/limits.h"

namespace nearglow {
namespace {

/// A part of an item that has yet to be cut into fields.
struct Member {
  Hdf5Id type;
  std::string name;
  std::size_t offset_bytes = 0;
};

std::string member_name(hid_t type, unsigned index) {
  char* const owned = checked(hdf5().H5Tget_member_name, type, index);
  std::string name = owned != nullptr ? to_utf8(owned) : "";
  checked(hdf5().H5free_memory, owned);
  return name;
}

bool is_ieee(hid_t type, std::size_t size_bytes) {
  const std::size_t bits = 8 * size_bytes;
  const std::size_t exponent_bits = size_bytes == 2 ? 5 : size_bytes == 4 ? 8 : 11;
  const std::size_t mantissa_bits = bits - 1 - exponent_bits;
  std::array<std::size_t, 5> layout{};
  auto& [sign_at, exponent_at, exponent_size, mantissa_at, mantissa_size] = layout;
  checked(hdf5().H5Tget_fields, type, &sign_at, &exponent_at, &exponent_size, &mantissa_at, &mantissa_size);
  return layout == std::array<std::size_t, 5>{bits - 1, mantissa_bits, exponent_bits, 0, mantissa_bits} &&
         checked(hdf5().H5Tget_ebias, type) == (std::size_t{1} << (exponent_bits - 1)) - 1;
}

/// Empty unless it is an integer or a float that uses all of its bytes in the usual way.
std::optional<BinaryType> usual_number(hid_t type) {
  using enum BinaryType::Kind;
  const H5T_class_t kind = checked(hdf5().H5Tget_class, type);
  if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_BITFIELD) return std::nullopt;
  const H5T_order_t order = checked(hdf5().H5Tget_order, type);
  const bool is_signed = kind == H5T_INTEGER && checked(hdf5().H5Tget_sign, type) == H5T_SGN_2;
  const BinaryType number{kind == H5T_FLOAT ? floating
                          : is_signed       ? signed_integer
                                            : unsigned_integer,
                          checked(hdf5().H5Tget_size, type),
                          order == H5T_ORDER_BE ? std::endian::big : std::endian::little};
  const bool is_usual = number.is_readable() && number.size_bytes <= 8 && order != H5T_ORDER_VAX &&
                        checked(hdf5().H5Tget_precision, type) == 8 * number.size_bytes &&
                        (kind != H5T_FLOAT || is_ieee(type, number.size_bytes));
  return is_usual ? std::optional(number) : std::nullopt;
}

/// A BinaryColumn's texts, which own their characters.
std::shared_ptr<const std::vector<std::string_view>> shared_texts(std::vector<std::string> texts) {
  struct Owner {
    std::vector<std::string> texts;
    std::vector<std::string_view> views;
  };
  const auto owner = std::make_shared<Owner>(Owner{std::move(texts)});
  owner->views.assign(owner->texts.begin(), owner->texts.end());
  return {owner, &owner->views};
}

/// Gives a column the names of an enumeration, unless its values are negative or far apart.
void name_values(hid_t type, BinaryColumn& column) {
  constexpr double most_values = 1 << 16;
  std::map<double, std::string> names;
  for (unsigned member = 0, count = checked(hdf5().H5Tget_nmembers, type); member < count; ++member) {
    std::array<char, 8> value{};
    checked(hdf5().H5Tget_member_value, type, member, value.data());
    names[number_at(value.data(), column.type)] = member_name(type, member);
  }
  column.info.is_boolean = names == std::map<double, std::string>{{0, "FALSE"}, {1, "TRUE"}};
  if (column.info.is_boolean || names.empty() || names.begin()->first < 0 ||
      names.rbegin()->first >= most_values)
    return;
  std::vector<std::string> texts(static_cast<std::size_t>(names.rbegin()->first) + 1);
  std::vector<DeclaredCategory> categories;
  for (const auto& [value, name] : names) {
    texts[static_cast<std::size_t>(value)] = name;
    categories.push_back({name});
  }
  column.texts = shared_texts(std::move(texts));
  column.info.categories = std::make_shared<const std::vector<DeclaredCategory>>(std::move(categories));
}

std::optional<Hdf5Field> field_of(const Member& member) {
  using enum Hdf5Field::Text;
  Hdf5Field field{{.name = member.name, .offset_bytes = member.offset_bytes}};
  const H5T_class_t kind = checked(hdf5().H5Tget_class, member.type);
  const std::size_t size_bytes = checked(hdf5().H5Tget_size, member.type);
  if (kind == H5T_STRING) {
    field.column.type = {BinaryType::Kind::narrow_text, size_bytes};
    field.text = checked(hdf5().H5Tis_variable_str, member.type) > 0              ? pointer
                 : checked(hdf5().H5Tget_strpad, member.type) == H5T_STR_SPACEPAD ? space_padded
                                                                                  : zero_padded;
    if (field.text == pointer && size_bytes != sizeof(char*)) return std::nullopt;
    return field;
  }
  const std::optional<BinaryType> number =
      usual_number(kind == H5T_ENUM ? opened(hdf5().H5Tget_super, member.type) : member.type);
  if (!number || number->size_bytes != size_bytes) return std::nullopt;
  field.column.type = *number;
  if (kind == H5T_ENUM) name_values(member.type, field.column);
  return field;
}

/// The members of a compound type, or the items of an array type. None for any other.
std::vector<Member> members_of(const Member& whole) {
  std::vector<Member> members;
  const H5T_class_t kind = checked(hdf5().H5Tget_class, whole.type);
  const unsigned named = kind == H5T_COMPOUND ? checked(hdf5().H5Tget_nmembers, whole.type) : 0;
  for (unsigned i = 0; i < named; ++i) {
    members.push_back({opened(hdf5().H5Tget_member_type, whole.type, i),
                       whole.name + (whole.name.empty() ? "" : ".") + member_name(whole.type, i),
                       whole.offset_bytes + checked(hdf5().H5Tget_member_offset, whole.type, i)});
  }
  if (kind != H5T_ARRAY) return members;
  std::array<hsize_t, H5S_MAX_RANK> dimensions{};
  const int rank = checked(hdf5().H5Tget_array_dims2, whole.type, dimensions.data());
  const std::uint64_t count =
      item_count(std::vector<std::uint64_t>(dimensions.begin(), dimensions.begin() + rank));
  require_column_count(count);
  const Hdf5Id item = opened(hdf5().H5Tget_super, whole.type);
  const std::size_t item_bytes = checked(hdf5().H5Tget_size, item);
  for (std::size_t i = 0; i < count; ++i) {
    members.push_back({item, item_name(whole.name, i), whole.offset_bytes + i * item_bytes});
  }
  return members;
}

/// For a number of unusual width, as SWIFT's lossy filters write, the native type to convert it to.
std::optional<hid_t> native_stand_in(hid_t type) {
  const H5T_class_t kind = checked(hdf5().H5Tget_class, type);
  if ((kind != H5T_INTEGER && kind != H5T_FLOAT) || usual_number(type)) return std::nullopt;
  if (kind == H5T_FLOAT)
    return checked(hdf5().H5Tget_size, type) <= 4 ? *hdf5().H5T_NATIVE_FLOAT_g : *hdf5().H5T_NATIVE_DOUBLE_g;
  return checked(hdf5().H5Tget_sign, type) == H5T_SGN_2 ? *hdf5().H5T_NATIVE_INT64_g
                                                        : *hdf5().H5T_NATIVE_UINT64_g;
}

}  // namespace

std::string Hdf5Field::text_at(const char* address) const {
  if (text == Text::pointer) {
    const char* characters = nullptr;
    std::memcpy(static_cast<void*>(&characters), address, sizeof characters);
    return characters != nullptr ? to_utf8(characters) : "";
  }
  std::string_view stored(address, column.type.size_bytes);
  stored = stored.substr(0, stored.find('\0'));
  return to_utf8(text == Text::space_padded ? stored.substr(0, stored.find_last_not_of(' ') + 1) : stored);
}

ItemType::ItemType(const Hdf5Id& stored) : id(stored) {
  if (const std::optional<hid_t> native = native_stand_in(stored)) {
    id = opened(hdf5().H5Tcopy, *native);
    is_as_stored = false;
  }
  size_bytes = checked(hdf5().H5Tget_size, id);
  if (size_bytes > max_line_bytes) throw Unreadable("has items that are too large");
  for (std::vector<Member> left{{id}}; !left.empty();) {
    const Member member = std::move(left.back());
    left.pop_back();
    const std::vector<Member> inner = members_of(member);
    left.insert(left.end(), inner.rbegin(), inner.rend());
    require_column_count(fields.size() + skipped.size() + left.size());
    if (!inner.empty()) continue;
    std::optional<Hdf5Field> field = field_of(member);
    // What points into the file has another size in memory, and moves the members after it.
    is_as_stored = is_as_stored && field && field->text != Hdf5Field::Text::pointer;
    if (field && (member.offset_bytes > size_bytes ||
                  field->column.type.size_bytes > size_bytes - member.offset_bytes))
      throw Error("it is damaged: a member of a compound type lies outside it");
    field ? fields.push_back(std::move(*field)) : skipped.push_back(member.name);
  }
}

bool ItemType::is_number() const {
  const auto is_a_number = [](const Hdf5Field& field) {
    return field.text == Hdf5Field::Text::no && !field.column.texts && !field.column.info.is_boolean;
  };
  return is_plain() && is_a_number(fields.front());
}

}  // namespace nearglow
