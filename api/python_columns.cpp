#include "api/python_columns.h"

#include <fmt/core.h>

#include "dataset/cells.h"
#include "dataset/coloring.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/binary_table.h"
#include "io/encoding.h"

namespace nearglow {
namespace {

/// A one-dimensional array of numbers.
struct NumpyArray {
  NumpyArray() = default;
  explicit NumpyArray(const nlohmann::json& description)
      : data(pointer_in<char>(description.at("address"))), size(description.at("size")) {
    using enum BinaryType::Kind;
    const std::string kind = description.at("kind");
    column.type = {kind == "f"   ? floating
                   : kind == "i" ? signed_integer
                                 : unsigned_integer,
                   description.at("itemsize"), std::endian::native};
    column.stride_bytes = description.at("stride");
  }

  const char* at(Row index) const { return data + index * column.stride_bytes; }
  double number(Row index) const { return number_at(at(index), column.type); }
  Row whole(Row index) const { return static_cast<Row>(static_cast<std::int64_t>(number(index))); }

  const char* data = nullptr;
  Row size = 0;
  BinaryColumn column;
};

/// ISO 8601 with all the digits of the ticks, which a double would round.
std::string exact_time_text(std::int64_t ticks, TimeType type) {
  const std::int64_t per = std::exchange(type.unit.per, 1);
  const std::int64_t fraction = (ticks % per + per) % per;
  const std::int64_t whole = ticks / per - (ticks % per < 0 ? 1 : 0);
  std::string text = text_of(static_cast<double>(whole), type);
  if (fraction == 0) return text;
  std::string digits = "." + std::to_string(per + fraction).substr(1);
  digits.erase(digits.find_last_not_of('0') + 1);
  return text.insert(text.size() - (text.ends_with('Z') ? 1 : 0), digits);
}

/// Numbers, ticks of time, or indices into texts. It has the functions of an AddedColumn.
class NumpyColumn {
 public:
  explicit NumpyColumn(const nlohmann::json& description) : values_(description.at("values")) {
    if (description.contains("missing")) missing_ = pointer_in<char>(description["missing"]);
    if (description.contains("texts")) {
      texts_ = {pointer_in<Text>(description["texts"].at("address")),
                description["texts"].at("size").get<std::size_t>()};
    }
    info_ = info_of(values_.column);
    info_.has_nulls = true;
    info_.is_on_request = description.value("on_request", false);
    describe_kind(description.value("kind", ""),
                  {description.value("seconds", 1), description.value("per", 1)});
    if (description.contains("categories")) declare(description["categories"], description.at("colors"));
    info_.is_ordered = texts_ && info_.categories && description.value("is_ordered", false);
    if (texts_ || info_.time || info_.is_boolean) info_.storage = ColumnInfo::Storage::text;
  }

  const ColumnInfo& info() const { return info_; }

  void read_cells(Row row, std::span<Cell> cells) const {
    std::ranges::generate(cells, [&] { return cell(row++); });
  }

  void read_numbers(Row first, std::span<double> numbers) const {
    const Row held = std::min<Row>(numbers.size(), values_.size - std::min(first, values_.size));
    if (held > 0) load_numbers(values_.at(first), values_.column, numbers.first(held), 1);
    std::ranges::fill(numbers.subspan(held), not_a_number);
    for (Row row = 0; row < held && (missing_ != nullptr || texts_); ++row) {
      if (!has_value(first + row)) {
        numbers[row] = not_a_number;
      } else if (texts_) {
        numbers[row] =
            is_decimal_ ? parse_number(text(first + row), '.').value_or(not_a_number) : not_a_number;
      }
    }
  }

 private:
  struct Text {
    const char* data;
    std::uint64_t size;
  };

  void describe_kind(const std::string& kind, const TimeUnit& unit) {
    using enum TimeType::Kind;
    is_decimal_ = kind == "decimal";
    info_.is_boolean = kind == "boolean";
    if (kind == "duration") info_.duration = unit;
    if (kind == "date") info_.time = {date, false, unit};
    if (kind == "time") info_.time = {time_of_day, false, unit};
    if (kind == "timestamp" || kind == "utc") info_.time = {timestamp, kind == "utc", unit};
  }

  void declare(const nlohmann::json& names, const nlohmann::json& colors) {
    const auto categories = std::make_shared<std::vector<DeclaredCategory>>();
    for (std::size_t i = 0; i < names.size(); ++i) {
      categories->push_back(
          {names[i], i < colors.size() ? parse_color(colors[i].get<std::string>()) : std::nullopt});
    }
    info_.categories = categories;
  }

  bool has_value(Row row) const {
    return row < values_.size && (missing_ == nullptr || missing_[row] == 0) &&
           (!texts_ || values_.whole(row) < texts_->size());
  }

  std::string_view text(Row row) const {
    const Text& found = texts_.value()[values_.whole(row)];
    return {found.data, found.size};
  }

  Cell cell(Row row) const {
    if (!has_value(row)) return {};
    if (texts_) return to_utf8(text(row));
    if (info_.is_boolean) return values_.number(row) != 0 ? "true" : "false";
    if (info_.holds_floats() && std::isnan(values_.number(row))) return {};
    Cell stored = cell_at(values_.at(row), values_.column.type);
    return info_.time ? exact_time_text(std::get<std::int64_t>(stored), *info_.time) : stored;
  }

  NumpyArray values_;
  const char* missing_ = nullptr;
  std::optional<std::span<const Text>> texts_;
  bool is_decimal_ = false;  ///< Any other text is no number, however it looks.
  ColumnInfo info_;
};

/// Cells by genes: dense, or SciPy's CSR or CSC with sorted indices and no duplicates.
class GeneMatrix {
 public:
  explicit GeneMatrix(const nlohmann::json& description)
      : layout_(description.at("layout")),
        values_(description.at("values")),
        gene_stride_bytes_(description.value("gene_stride", std::size_t{0})) {
    if (layout_ == "dense") return;
    indices_ = NumpyArray(description.at("indices"));
    starts_ = NumpyArray(description.at("starts"));
  }

  bool is_narrow() const {
    return values_.column.type.kind == BinaryType::Kind::floating && values_.column.type.size_bytes <= 4;
  }

  void read(Row gene, Row first, std::span<double> numbers) const {
    if (layout_ == "dense")
      return load_numbers(values_.at(first) + gene * gene_stride_bytes_, values_.column, numbers, 1);
    std::ranges::fill(numbers, 0);
    if (layout_ == "csc") return for_entries(gene, first, first + numbers.size(), numbers.data());
    for (Row row = 0; row < numbers.size(); ++row) {
      for_entries(first + row, gene, gene + 1, &numbers[row]);
    }
  }

 private:
  /// Writes those entries of one compressed line whose indices are from `from` up to `to`.
  void for_entries(Row line, Row from, Row to, double* out) const {
    const Row end = std::min({starts_.whole(line + 1), indices_.size, values_.size});
    Row entry = starts_.whole(line);
    for (Row above = end; entry < above;) {
      const Row middle = std::midpoint(entry, above);
      indices_.whole(middle) < from ? entry = middle + 1 : above = middle;
    }
    for (; entry < end && indices_.whole(entry) - from < to - from; ++entry) {
      out[indices_.whole(entry) - from] = values_.number(entry);
    }
  }

  std::string layout_;
  NumpyArray values_;
  std::size_t gene_stride_bytes_;
  NumpyArray indices_;
  NumpyArray starts_;
};

void add_genes(const nlohmann::json& description, std::vector<AddedColumn>& columns) {
  const auto matrix = std::make_shared<const GeneMatrix>(description);
  using enum ColumnInfo::Storage;
  const ColumnInfo info{
      .storage = matrix->is_narrow() ? float32 : float64, .has_nulls = true, .is_on_request = true};
  Row gene = 0;
  for (const nlohmann::json& name : description.at("names")) {
    const auto cells = [matrix, gene](Row first, std::span<Cell> out) {
      std::vector<double> numbers(out.size());
      matrix->read(gene, first, numbers);
      std::ranges::transform(numbers, out.begin(), [&](double number) {
        return matrix->is_narrow() ? Cell(static_cast<float>(number)) : Cell(number);
      });
    };
    columns.push_back({name, info, cells, std::bind_front(&GeneMatrix::read, matrix, gene++)});
  }
}

/// Rows with no columns, for others to be added to.
class BareRows final : public Table {
 public:
  explicit BareRows(Row rows) : rows_(rows) {}

  Row rows() const override { return rows_; }
  const std::vector<std::string>& names() const override { return names_; }
  void read_cells(std::span<const std::size_t>, Row, std::span<Cell>) const override {}
  void read_numbers(std::span<const std::size_t>, Row, std::span<double>) const override {}

 private:
  Row rows_;
  std::vector<std::string> names_;
};

}  // namespace

AddedColumn column_described(const nlohmann::json& description) {
  const auto column = std::make_shared<const NumpyColumn>(description);
  return {description.at("name"), column->info(), std::bind_front(&NumpyColumn::read_cells, column),
          std::bind_front(&NumpyColumn::read_numbers, column)};
}

Contents table_described(const nlohmann::json& description) {
  std::vector<AddedColumn> columns;
  for (const nlohmann::json& column : description.at("columns")) {
    columns.push_back(column_described(column));
  }
  for (const nlohmann::json& matrix : description.at("matrices")) {
    add_genes(matrix, columns);
  }
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &AddedColumn::name);
  names = distinct_names(std::move(names));
  for (std::size_t column = 0; column < columns.size(); ++column) {
    columns[column].name = names[column];
  }

  Contents contents{
      .format = "a table",
      .table = with_columns(std::make_shared<BareRows>(description.at("rows")), std::move(columns)),
      .axes = description.at("axes")};
  for (const nlohmann::json& choice : description.at("choices")) {
    contents.choices.push_back({choice.at(0), choice.at(1)});
    if (contents.choices.back().axes == contents.axes) contents.chosen = contents.choices.back().name;
  }
  return contents;
}

Buffer<PackedColor> colors_described(const nlohmann::json& description) {
  const NumpyArray array(description);
  Buffer<PackedColor> colors(array.size, "the points' colours");
  std::transform(reinterpret_cast<const PackedColor*>(array.data),
                 reinterpret_cast<const PackedColor*>(array.at(array.size)), colors.data(),
                 [](PackedColor color) { return rgb_flag | (color & 0xFFFFFF); });
  return colors;
}

}  // namespace nearglow
