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
};

bool has_fields_of(LasPointFormat one, LasPointFormat other) {
  return one.is_extended() == other.is_extended() && (one.has_time() || !other.has_time()) &&
         (one.has_color() || !other.has_color()) && (one.has_infrared() || !other.has_infrared());
}

/// The names, types and scales of the extra bytes.
auto extra_fields_of(const LasHeader& header) {
  std::vector<std::tuple<std::string, std::size_t, BinaryType, double, double>> fields;
  for (const BinaryColumn& column : las_columns(header, 0)) {
    if (column.offset_bytes < header.format.size_bytes()) continue;
    const Scaling scaling = column.scaling.value_or(Scaling());
    fields.emplace_back(column.name, column.offset_bytes - header.format.size_bytes(), column.type,
                        scaling.apply(0), scaling.apply(1));
  }
  return std::pair(header.extra_bytes(), fields);
}

/// What keeps a tile's records from having the layout of `model`'s, or nothing.
std::string why_not_like(const LasHeader& tile, const LasHeader& model) {
  if (tile.format.has_waveform() || model.format.has_waveform()) return "one has waveforms";
  if (!has_fields_of(model.format, tile.format))
    return fmt::format("their point formats are {} and {}", tile.format.number, model.format.number);
  if (extra_fields_of(tile) != extra_fields_of(model)) return "their extra bytes differ";
  if (tile.format.has_time() && ((tile.encoding ^ model.encoding) & standard_gps_time) != 0)
    return "one has GPS week time and the other standard time";
  return "";
}

/// Empty unless it is a whole number, but for rounding.
std::optional<std::int64_t> whole(double number, double tolerance) {
  const bool is_whole = std::abs(number) < 0x1p52 && std::abs(number - std::round(number)) <= tolerance;
  return is_whole ? std::optional<std::int64_t>(std::llround(number)) : std::nullopt;
}

class MergedPoints final : public LasPoints {
 public:
  MergedPoints(std::vector<Tile> tiles, const Records& records, const RowSet& rows,
               const ProgressRange& progress)
      : tiles_(std::move(tiles)), records_(&records), rows_(&rows) {
    // The one with the most fields, and of those one that states its coordinate system.
    const auto rank = [](const Tile& tile) {
      return std::pair(tile.header.format.size_bytes(), tile.table->coordinate_system().is_known());
    };
    model_ = &*std::ranges::max_element(tiles_, {}, rank);
    for (const Tile& tile : tiles_) {
      if (const std::string why = why_not_like(tile.header, model_->header); !why.empty() && &tile != model_)
        refuse(tile, why);
    }
    envelope_ = model_->table->envelope();
    const std::vector<Steps> steps = stored_ranges(progress);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      choose_grid(axis, steps);
    }
  }

  const LasEnvelope& envelope() const override { return envelope_; }
  const RowSet& rows() const override { return *rows_; }

  std::string records_of(std::span<const Row> rows) override {
    const std::size_t size = model_->header.point_bytes;
    std::string bytes(rows.size() * size, '\0');
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Tile& tile = tile_of(rows[i]);
      put_record(tile, tile.table->point(rows[i] - tile.start), &bytes[i * size]);
    }
    return bytes;
  }

  std::vector<std::string> notes() const override { return notes_on_copy(*model_->table, *records_, *rows_); }

 private:
  using Steps = ColumnRanges<3>;

  [[noreturn]] void refuse(const Tile& tile, const std::string& why) const {
    throw Error(fmt::format(
        "one LAS file cannot hold the records of {} and {}, because {}. Export them apart, or to .ply",
        *tile.name, *model_->name, why));
  }

  const Tile& tile_of(Row row) const {
    return *(std::ranges::upper_bound(tiles_, row, {}, &Tile::start) - 1);
  }

  /// Of each tile's exported rows.
  std::vector<Steps> stored_ranges(const ProgressRange& progress) const {
    std::vector<Steps> all(tiles_.size());
    in_parallel(tiles_.size(), 1, progress, [&](std::size_t index, std::size_t) {
      const Tile& tile = tiles_[index];
      const Row end = tile.start + tile.table->rows();
      for (Row row = rows_->next(tile.start, end); row < end; row = rows_->next(row + 1, end)) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          const double step = little_endian_at<std::int32_t>(tile.table->point(row - tile.start), 4 * axis);
          all[index].add(axis, step, step);
        }
      }
    });
    return all;
  }

  /// Finds the coarsest scale that all tiles' coordinates lie on, and an offset from which they fit 32 bits.
  void choose_grid(std::size_t axis, const std::vector<Steps>& steps) {
    const auto scale_of = [&](const Tile& tile) { return tile.grid(las_offsets::scales, axis); };
    const double finest = scale_of(
        *std::ranges::min_element(tiles_, {}, [&](const Tile& tile) { return std::abs(scale_of(tile)); }));
    const double origin = model_->grid(las_offsets::origins, axis);
    const Tile* misfit = nullptr;
    for (const double divisor : {1, 2, 4, 5, 10, 100, 1000, 10'000, 100'000}) {
      const double scale = finest / divisor;
      misfit = place_on_grid(axis, scale, origin);
      if (misfit != nullptr) continue;
      double low = HUGE_VAL;
      double high = -HUGE_VAL;
      for (std::size_t index = 0; index < tiles_.size(); ++index) {
        const Tile& tile = tiles_[index];
        for (const double step : {steps[index].low[axis], steps[index].high[axis]}) {
          const double merged =
              step * static_cast<double>(tile.factors[axis]) + static_cast<double>(tile.shifts[axis]);
          if (merged < low || merged > high) misfit = &tile != model_ ? &tile : misfit;
          low = std::min(low, merged);
          high = std::max(high, merged);
        }
      }
      const double middle = low >= INT32_MIN && high <= INT32_MAX ? 0 : std::round((low + high) / 2e6) * 1e6;
      if (low - middle < INT32_MIN || high - middle > INT32_MAX) break;
      for (Tile& tile : tiles_) {
        tile.shifts[axis] -= std::llround(middle);
      }
      put_little_endian(scale, &envelope_.bytes[las_offsets::scales + 8 * axis]);
      put_little_endian(origin + middle * scale, &envelope_.bytes[las_offsets::origins + 8 * axis]);
      return;
    }
    refuse(misfit != nullptr ? *misfit : tiles_.back(),
           fmt::format("no scale and offset keep every {} exactly", "xyz"[axis]));
  }

  /// Sets each tile's factor and shift. Returns one that has none, or null.
  const Tile* place_on_grid(std::size_t axis, double scale, double origin) {
    for (Tile& tile : tiles_) {
      const double own_origin = tile.grid(las_offsets::origins, axis);
      const double rounding = 0x1p-50 * (std::abs(origin) + std::abs(own_origin)) / std::abs(scale);
      const std::optional<std::int64_t> factor = whole(tile.grid(las_offsets::scales, axis) / scale, 1e-9);
      const std::optional<std::int64_t> shift = whole((own_origin - origin) / scale, std::min(rounding, 0.1));
      if (!factor || !shift) return &tile;
      tile.factors[axis] = *factor;
      tile.shifts[axis] = *shift;
    }
    return nullptr;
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
    const LasPointFormat to = model_->header.format;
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
  const Tile* model_ = nullptr;  ///< Whose header and point format the export has.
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
    const auto* table = dynamic_cast<const LasTable*>(files.parts()[part].table.get());
    if (table == nullptr) return nullptr;
    tiles.push_back(
        {&files.parts()[part].name, table, files.start_of(part), parse_las_header(table->envelope().bytes)});
  }
  if (!has_rows) return copied_las_points(*tiles.front().table, records, rows);
  return std::make_unique<MergedPoints>(std::move(tiles), records, rows, progress);
}

}  // namespace nearglow
