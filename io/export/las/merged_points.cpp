// The records of several LAS files as those of one.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "io/column_ranges.h"
#include "io/export/las/points.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

constexpr std::uint16_t standard_gps_time = 1;  // A bit of the global encoding.

/// A file that has some of the exported rows.
struct Tile {
  const Table* set = nullptr;
  const std::string* name = nullptr;
  const LasTable* table = nullptr;
  Row start = 0;
  LasHeader header;
  /// The export's stored coordinate is the tile's, times a factor, plus a shift.
  std::array<std::int64_t, 3> factors{};
  std::array<std::int64_t, 3> shifts{};

  double grid(std::size_t offset, std::size_t axis) const {
    return little_endian_at<double>(table->envelope().bytes, offset + 8 * axis);
  }

  Row end() const { return start + table->rows(); }

  /// `rows` are ascending rows of the set.
  template <class Use>
  void for_each_record(std::span<const Row> rows, const Use& use) const {
    const std::string records = rows.empty() ? "" : stored_las_records(*set, rows);
    for (std::size_t at = 0; at < records.size(); at += header.point_bytes) {
      use(std::string_view(records).substr(at, header.point_bytes));
    }
  }
};

/// The first format with the fields of both, which are both extended or both not.
LasPointFormat format_with(LasPointFormat one, LasPointFormat other) {
  return {one.is_extended() ? std::max(one.number, other.number) : one.number | other.number};
}

/// The names, types, scales and no-data values of the extra bytes.
auto extra_fields_of(const LasHeader& header) {
  std::vector<std::tuple<std::string, std::size_t, BinaryType, double, double, std::optional<Cell>>> fields;
  for (const BinaryColumn& column : las_columns(header, 0)) {
    if (column.offset_bytes < header.format.size_bytes()) continue;
    const Scaling scaling = column.scaling.value_or(Scaling());
    fields.emplace_back(column.name, column.offset_bytes - header.format.size_bytes(), column.type,
                        scaling.apply(0), scaling.apply(1), column.no_data);
  }
  return std::pair(header.extra_bytes(), fields);
}

/// What keeps a tile's records from having the layout of `model`'s, or nothing.
std::string why_not_like(const LasHeader& tile, const LasHeader& model) {
  if (tile.format.has_waveform() || model.format.has_waveform()) return "one has waveforms";
  if (tile.format.is_extended() != model.format.is_extended())
    return fmt::format("their point formats are {} and {}", tile.format.number, model.format.number);
  if (extra_fields_of(tile) != extra_fields_of(model)) return "their extra bytes differ";
  return "";
}

class MergedPoints final : public LasPoints {
 public:
  MergedPoints(std::vector<Tile> tiles, const Records& records, const RowSet& rows,
               const ProgressRange& progress)
      : tiles_(std::move(tiles)), records_(&records), rows_(&rows) {
    model_ = &*std::ranges::max_element(
        tiles_, {}, [](const Tile& tile) { return tile.table->coordinate_system().label().size(); });
    envelope_ = model_->table->envelope();
    choose_format();
    const std::vector<Steps> steps = stored_ranges(progress);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      choose_grid(axis, steps);
    }
  }

  const LasEnvelope& envelope() const override { return envelope_; }
  const RowSet& rows() const override { return *rows_; }

  std::string records_of(std::span<const Row> rows) override {
    const std::size_t size = format_.size_bytes() + model_->header.extra_bytes();
    std::string bytes(rows.size() * size, '\0');
    for (char* out = bytes.data(); !rows.empty();) {
      const Tile& tile = tile_of(rows.front());
      const std::span<const Row> own(rows.begin(), std::ranges::lower_bound(rows, tile.end()));
      tile.for_each_record(own, [&](std::string_view record) {
        put_record(tile, record, out);
        out += size;
      });
      rows = rows.subspan(own.size());
    }
    return bytes;
  }

  std::vector<std::string> notes() const override {
    std::vector<std::string> all = notes_on_copy(*model_->table, *records_, *rows_);
    if (largest_error_ > 0)
      all.push_back(
          fmt::format("the files' offsets lie on no common grid, so coordinates have moved by up to {:.2g}",
                      largest_error_));
    return all;
  }

 private:
  using Steps = ColumnRanges<3>;

  [[noreturn]] static void refuse(const Tile& tile, const Tile& other, const std::string& why) {
    throw Error(fmt::format(
        "one LAS file cannot hold the records of {} and {}, because {}. Export them apart, or to .ply",
        *tile.name, *other.name, why));
  }

  const Tile& tile_of(Row row) const {
    return *(std::ranges::upper_bound(tiles_, row, {}, &Tile::start) - 1);
  }

  void choose_format() {
    format_ = model_->header.format;
    const Tile* timed = nullptr;
    for (const Tile& tile : tiles_) {
      const std::string why = &tile != model_ ? why_not_like(tile.header, model_->header) : "";
      if (!why.empty()) refuse(tile, *model_, why);
      format_ = format_with(format_, tile.header.format);
      if (!tile.header.format.has_time()) continue;
      if (timed != nullptr && ((tile.header.encoding ^ timed->header.encoding) & standard_gps_time) != 0)
        refuse(tile, *timed, "one has GPS week time and the other standard time");
      timed = &tile;
    }
    if (format_.number == model_->header.format.number) return;
    std::string& header = envelope_.bytes;
    header[las_offsets::minor_version] = static_cast<char>(std::max(model_->header.minor_version, 2));
    header[las_offsets::point_format] = static_cast<char>(format_.number);
    put_little_endian(static_cast<std::uint16_t>(format_.size_bytes() + model_->header.extra_bytes()),
                      &header[las_offsets::point_bytes]);
    const int time_kind = timed != nullptr ? timed->header.encoding & standard_gps_time : 0;
    put_little_endian(static_cast<std::uint16_t>((model_->header.encoding & ~standard_gps_time) | time_kind),
                      &header[las_offsets::encoding]);
  }

  /// Of each tile's exported rows.
  std::vector<Steps> stored_ranges(const ProgressRange& progress) const {
    std::vector<Steps> all(tiles_.size());
    in_parallel(tiles_.size(), 1, progress, [&](std::size_t index, std::size_t) {
      const Tile& tile = tiles_[index];
      for (Row first = tile.start; first < tile.end(); first += table_batch_rows) {
        progress.check();
        const std::vector<Row> rows = rows_->list(first, std::min(first + table_batch_rows, tile.end()));
        tile.for_each_record(rows, [&](std::string_view record) {
          for (std::size_t axis = 0; axis < 3; ++axis) {
            const double step = little_endian_at<std::int32_t>(record, 4 * axis);
            all[index].add(axis, step, step);
          }
        });
      }
    });
    return all;
  }

  /// Takes the coarsest scale that all tiles' coordinates lie on or, with none, the finest that spans them.
  void choose_grid(std::size_t axis, const std::vector<Steps>& steps) {
    const auto size_of = [&](const Tile& tile) { return std::abs(tile.grid(las_offsets::scales, axis)); };
    const double finest = std::ranges::min_element(tiles_, {}, size_of)->grid(las_offsets::scales, axis);
    std::optional<double> error;
    for (const double divisor : {1, 2, 4, 5, 10, 100, 1000, 10'000, 100'000}) {
      const std::optional<double> moved = error == 0 ? std::nullopt : try_grid(axis, finest / divisor, steps);
      if (moved) error = moved;
    }
    if (!error)
      refuse(tiles_.front(), tiles_.back(), fmt::format("no scale and offset fit every {}", "xyz"[axis]));
    largest_error_ = std::max(largest_error_, *error);
  }

  /// Takes a scale if every tile's is a multiple and the coordinates fit 32 bits. Returns how far they move.
  std::optional<double> try_grid(std::size_t axis, double scale, const std::vector<Steps>& steps) {
    const double origin = model_->grid(las_offsets::origins, axis);
    const auto factor_of = [&](const Tile& tile) { return tile.grid(las_offsets::scales, axis) / scale; };
    const auto shift_of = [&](const Tile& tile) {
      return (tile.grid(las_offsets::origins, axis) - origin) / scale;
    };
    ColumnRanges<1> merged;
    double error = 0;
    for (std::size_t index = 0; index < tiles_.size(); ++index) {
      const Tile& tile = tiles_[index];
      const double factor = std::round(factor_of(tile));
      const double shift = std::round(shift_of(tile));
      if (!(std::abs(factor_of(tile) - factor) < 1e-9 && std::abs(factor) < 0x1p30 &&
            std::abs(shift) < 0x1p52))
        return std::nullopt;
      const double moved = std::abs((shift_of(tile) - shift) * scale);
      const double rounding = 0x1p-50 * (std::abs(origin) + std::abs(shift * scale));
      if (moved > rounding) error = std::max(error, moved);
      for (const double step : {steps[index].low[axis], steps[index].high[axis]}) {
        merged.add(0, step * factor + shift, step * factor + shift);
      }
    }
    const double low = merged.low[0];
    const double high = merged.high[0];
    const double middle = low >= INT32_MIN && high <= INT32_MAX ? 0 : std::round((low + high) / 2e6) * 1e6;
    if (low - middle < INT32_MIN || high - middle > INT32_MAX) return std::nullopt;

    for (Tile& tile : tiles_) {
      tile.factors[axis] = std::llround(factor_of(tile));
      tile.shifts[axis] = std::llround(shift_of(tile)) - std::llround(middle);
    }
    put_little_endian(scale, &envelope_.bytes[las_offsets::scales + 8 * axis]);
    put_little_endian(origin + middle * scale, &envelope_.bytes[las_offsets::origins + 8 * axis]);
    return error;
  }
  /// `out` has zeros, which stand for the fields that the tile lacks.
  void put_record(const Tile& tile, std::string_view record, char* out) const {
    char* const start = out;
    const std::string_view whole_record = record;
    const auto copy = [&](std::size_t bytes, bool is_in_tile, bool is_in_export) {
      if (is_in_tile) record.remove_prefix(record.copy(out, bytes));
      if (is_in_export) out += bytes;
    };
    const LasPointFormat from = tile.header.format;
    const LasPointFormat to = format_;
    copy(from.is_extended() ? 22 : 20, true, true);
    copy(8, from.has_time(), to.has_time());
    copy(6, from.has_color(), to.has_color());
    copy(2, from.has_infrared(), to.has_infrared());
    copy(record.size(), true, true);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t step =
          little_endian_at<std::int32_t>(whole_record, 4 * axis) * tile.factors[axis] + tile.shifts[axis];
      put_little_endian(static_cast<std::int32_t>(step), start + 4 * axis);
    }
  }

  std::vector<Tile> tiles_;
  const Tile* model_ =
      nullptr;  ///< Whose header the export has: the one that says most of its coordinate system.
  LasPointFormat format_;
  double largest_error_ = 0;
  LasEnvelope envelope_;
  const Records* records_;
  const RowSet* rows_;
};

}  // namespace

std::unique_ptr<LasPoints> merged_las_points(const JoinedTable& files, const Records& records,
                                             const RowSet& rows, const ProgressRange& progress) {
  std::vector<Tile> tiles;
  const bool has_rows = rows.count() > 0;
  for (std::size_t part = 0; part < files.parts().size() && (has_rows || part == 0); ++part) {
    const Row end = files.start_of(part + 1);
    if (has_rows && rows.next(files.start_of(part), end) == end) continue;
    const auto* table = dynamic_cast<const LasTable*>(&files.parts()[part].table->stored());
    if (table == nullptr) return nullptr;
    tiles.push_back({records.table.get(), &files.parts()[part].name, table, files.start_of(part),
                     parse_las_header(table->envelope().bytes)});
  }
  if (!has_rows) return copied_las_points(*tiles.front().table, records, rows);
  return std::make_unique<MergedPoints>(std::move(tiles), records, rows, progress);
}

}  // namespace nearglow
