#include "dataset/cells.h"
#include "io/color_columns.h"
#include "io/export/ply_layout.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

/// Where one field of a batch's records goes.
struct FieldBytes {
  char* first;
  std::size_t stride_bytes;
  std::size_t rows;

  template <class Stored, class ValueAt>
  void fill(const ValueAt& value_at) const {
    for (std::size_t row = 0; row < rows; ++row) {
      put_little_endian(static_cast<Stored>(value_at(row)), first + row * stride_bytes);
    }
  }

  template <class ValueAt>
  void fill_integers(std::size_t size_bytes, const ValueAt& value_at) const {
    if (size_bytes == 1) return fill<std::uint8_t>(value_at);
    if (size_bytes == 2) return fill<std::uint16_t>(value_at);
    size_bytes == 4 ? fill<std::uint32_t>(value_at) : fill<std::uint64_t>(value_at);
  }
};

void put_field(const PlyLayout& layout, const PlyLayout::Field& field, const ExportBatch& batch,
               FieldBytes out) {
  using enum PlyLayout::Coding;
  const BatchColumn& values = batch.columns[field.column];
  const auto number_at = [numbers = values.numbers.data()](std::size_t row) { return numbers[row]; };
  const std::uint64_t missing = field.type == "int64" ? std::uint64_t{1} << 63 : UINT64_MAX;
  switch (field.coding) {
    case float32:
      return out.fill<float>(number_at);
    case float64:
      return out.fill<double>(number_at);
    case integer:
      return out.fill_integers(field.size_bytes,
                               [&](std::size_t row) { return integer_at(values, row).value_or(missing); });
    case packed_color:
      return out.fill_integers(field.size_bytes, [&](std::size_t row) {
        constexpr std::uint32_t grey = 0x808080;
        return packed_bits(number_at(row)).value_or(grey) >> field.color_shift;
      });
    case label:
      return out.fill<std::uint32_t>(
          [&](std::size_t row) { return field.index_of_label.at(text_of(values.cells[row])); });
    case row_text:
      return out.fill<std::uint32_t>([&](std::size_t row) {
        return layout.labels.size() + (batch.rows_before + row) * layout.row_texts.size() + field.text_slot;
      });
  }
}

std::string records_of(const PlyLayout& layout, const ExportBatch& batch) {
  std::size_t record_bytes = 0;
  for (const PlyLayout::Field& field : layout.fields) {
    record_bytes += field.size_bytes;
  }
  std::string bytes(batch.rows.size() * record_bytes, '\0');
  char* first = bytes.data();
  for (const PlyLayout::Field& field : layout.fields) {
    put_field(layout, field, batch, {first, record_bytes, batch.rows.size()});
    first += field.size_bytes;
  }
  return bytes;
}

void append_list(std::string& out, std::string_view text) {
  out.resize(out.size() + sizeof(std::uint32_t));
  put_little_endian(static_cast<std::uint32_t>(text.size()), &out[out.size() - sizeof(std::uint32_t)]);
  out += text;
}

void write_texts(const ExportBatches& batches, const PlyLayout& layout, OutputFile& file,
                 const ProgressRange& progress) {
  std::string labels;
  for (const std::string& label : layout.labels) {
    append_list(labels, label);
  }
  file.write(labels);
  if (layout.row_texts.empty()) return;
  batches.for_each_batch(layout.row_texts, progress, [&](ExportBatch& batch) {
    for (const std::size_t column : layout.row_texts) {
      convert(batch.columns[column], batches.columns()[column], ColumnType::text);
    }
    std::string lists;
    for (std::size_t row = 0; row < batch.rows.size(); ++row) {
      for (const std::size_t column : layout.row_texts) {
        append_list(lists, text_of(batch.columns[column].cells[row]));
      }
    }
    return [&file, lists = std::move(lists)] { file.write(lists); };
  });
}

}  // namespace

void write_ply(const ExportBatches& batches, OutputFile& file, const ProgressRange& progress) {
  const std::vector<ColumnType> types = column_types(batches, progress.part(0, 0.3));
  const PlyLayout layout(batches, types);
  file.write(layout.header());
  const double texts_from = layout.row_texts.empty() ? 1 : 0.7;
  batches.for_each_batch(progress.part(0.3, texts_from), [&](ExportBatch& batch) {
    for (std::size_t column = 0; column < types.size(); ++column) {
      if (types[column].kind == ColumnType::integer)
        convert(batch.columns[column], batches.columns()[column], ColumnType::integer);
    }
    return [&file, bytes = records_of(layout, batch)] { file.write(bytes); };
  });
  write_texts(batches, layout, file, progress.part(texts_from, 1));
}

}  // namespace nearglow
