#include "io/color_reader.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/table_scan.h"
#include "dataset/table_slice.h"
#include "io/sets/joined_table.h"
#include "io/side_by_side.h"

namespace nearglow {
namespace {

using Clue = ColorColumns::Clue;

constexpr Row sampled_run_rows = 1 << 10;
constexpr std::uint8_t grey = 128;

ColorSurvey survey_of(std::span<const double> numbers) {
  constexpr double rounder = 0x1.8p52;  // Adding it rounds off the fraction, faster than std::floor.
  const auto has_fraction = [](double number) { return std::abs(number + rounder - rounder - number) > 0; };
  return {ranges_of<3>(numbers), std::any_of(numbers.begin(), numbers.end(), has_fraction)};
}

/// Turns the packed colours in the first third of `numbers` into red, green and blue.
void unpack_channels(std::span<double> numbers) {
  for (Row row = numbers.size() / 3; row-- > 0;) {
    const std::optional<std::uint32_t> bits = packed_bits(numbers[row]);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      numbers[row * 3 + channel] =
          bits ? static_cast<double>(*bits >> (16 - 8 * channel) & 0xFF) : std::nan("");
    }
  }
}

/// Red, green and blue for each row.
Buffer<double> read_channels(const Table& table, const ColorColumns& source, Row begin, Row end) {
  Buffer<double> numbers((end - begin) * 3, "a batch of colours");
  table.read_numbers(source.columns, begin, numbers.span().first((end - begin) * source.columns.size()));
  if (source.clue == Clue::packed) unpack_channels(numbers.span());
  return numbers;
}

/// Maps a stored number to a channel from 0 to 255. The result is then rounded down.
Scaling levels_of(ColorCoding coding) {
  constexpr double constant_harmonic = 0.28209479177387814;  // 1 / (2 sqrt(pi)).
  if (coding == ColorCoding::unit) return {255, 0.5};
  if (coding == ColorCoding::sixteen_bit) return {1.0 / 256, 0};
  if (coding == ColorCoding::harmonics) return {255 * constant_harmonic, 128};
  return {};
}

void encode_colors(std::span<const double> numbers, Scaling levels, PackedColor* out) {
  const auto level = [levels](double number) {
    const double scaled = std::isnan(number) ? grey : number * levels.scale + levels.offset;
    return static_cast<std::uint8_t>(static_cast<int>(std::min(std::max(scaled, 0.0), 255.0)));
  };
  for (std::size_t i = 0; i < numbers.size(); i += 3) {
    *out++ = color_from_rgb(level(numbers[i]), level(numbers[i + 1]), level(numbers[i + 2]));
  }
}

/// Fast path for interleaved integer channels, as scanners store them. Empty if it does not apply.
template <class Stored>
std::optional<ColorSurvey> color_integers(const Table& table, const ColorColumns& source, ColorCoding coding,
                                          Row first, std::span<PackedColor> out) {
  const auto stored = SideBySide<Stored, 3>::find(table, source.columns, {first, out.size()});
  if (!stored || stored->is_scaled() || coding == ColorCoding::unit || coding == ColorCoding::harmonics)
    return std::nullopt;
  Buffer<Stored> numbers(out.size() * 3, "a batch of colours");
  stored->copy(numbers.span());
  const auto color_from_bit = [next = numbers.data(), out](auto lowest_bit) {
    for (std::size_t row = 0; row < out.size(); ++row) {
      const auto level = [&](int channel) {
        return static_cast<std::uint8_t>(next[row * 3 + channel] >> lowest_bit);
      };
      out[row] = color_from_rgb(level(0), level(1), level(2));
    }
  };
  if (coding == ColorCoding::sixteen_bit) {
    color_from_bit(std::integral_constant<int, 8>());
  } else {
    color_from_bit(std::integral_constant<int, 0>());
  }
  return ColorSurvey{ranges_of<3, Stored>(numbers.span())};
}

ColorSurvey color_rows(const Table& table, const ColorColumns& source, ColorCoding coding, Row first,
                       std::span<PackedColor> out) {
  if (const auto survey = color_integers<std::uint8_t>(table, source, coding, first, out)) return *survey;
  if (const auto survey = color_integers<std::uint16_t>(table, source, coding, first, out)) return *survey;
  const Buffer<double> numbers = read_channels(table, source, first, first + out.size());
  encode_colors(numbers.span(), levels_of(coding), out.data());
  return survey_of(numbers.span());
}

ColorSurvey merged(const std::vector<ColorSurvey>& surveys) {
  ColorSurvey whole;
  for (const ColorSurvey& survey : surveys) {
    whole.add(survey);
  }
  return whole;
}

ColorSurvey survey_part(const TablePart& part, const std::vector<std::size_t>& columns, Clue clue) {
  ColorSurvey whole;
  std::mutex merging;
  in_parallel(part.table.rows(), table_batch_rows, part.progress, [&](Row begin, Row end) {
    const ColorSurvey some = survey_of(read_channels(part.table, {columns, clue}, begin, end).span());
    const std::scoped_lock lock(merging);
    whole.add(some);
  });
  return whole;
}

/// The columns are known to be colours, so a weak clue need not be tested again.
ColorColumns known_source(const Table& table, std::span<const std::size_t> axes,
                          const std::vector<std::size_t>& columns) {
  for (const ColorColumns& candidate : color_columns(table.names(), axes)) {
    const bool has_own_coding = candidate.clue == Clue::packed || candidate.clue == Clue::harmonics;
    if (has_own_coding && candidate.columns == columns) return candidate;
  }
  return {columns, Clue::words};
}

}  // namespace

ColorReader::ColorReader(const Table& table, std::span<const std::size_t> axes, Rank* rank)
    : ColorReader(table, axes, color_columns(table.names(), axes), rank) {}

ColorReader::ColorReader(const Table& table, std::span<const std::size_t> axes,
                         const std::vector<std::size_t>& columns, Rank* rank)
    : ColorReader(
          table, axes,
          columns.empty() ? std::vector<ColorColumns>() : std::vector{known_source(table, axes, columns)},
          rank) {}

ColorReader::ColorReader(const Table& table, std::span<const std::size_t> axes,
                         std::vector<ColorColumns> sources, Rank* rank)
    : table_(&table),
      rank_(rank),
      rows_(stored_range(table).rows),
      whole_rows_(stored_range(table).whole.rows()),
      axes_(axes.begin(), axes.end()),
      sources_(std::move(sources)),
      set_(dynamic_cast<const JoinedTable*>(&stored_range(table).whole)),
      files_(set_ != nullptr ? set_->parts().size() : 0) {
  // The fruit fly has genes called r, g and b.
  std::erase_if(sources_, [&](const ColorColumns& source) {
    return std::ranges::any_of(source.columns,
                               [&](std::size_t column) { return table.info(column).is_on_request; });
  });
  choose_source();
}

ColorCoding ColorReader::sampled_coding() const {
  const Row rows = std::min(whole_rows_, sampled_run_rows);
  ColorSurvey survey;
  for (const Row begin : {Row{0}, (whole_rows_ - rows) / 2, whole_rows_ - rows}) {
    if (const RowRange own = rows_.part_of({begin, rows}); own.count > 0)
      survey.add(survey_of(read_channels(*table_, sources_.front(), own.first, own.end()).span()));
  }
  return coding_of(merged(all_values(rank_, survey)), sources_.front().clue, rows);
}

void ColorReader::choose_source() {
  survey_ = {};
  for (; !sources_.empty(); sources_.erase(sources_.begin())) {
    coding_ = sampled_coding();
    const bool is_hopeless = coding_ == ColorCoding::black && sources_.front().clue == Clue::place;
    if (coding_ != ColorCoding::none && !is_hopeless) return;
  }
}

void ColorReader::read_together(Row first, std::span<PackedColor> colors) {
  const ColorSurvey survey = color_rows(*table_, sources_.front(), coding_, first, colors);
  const std::scoped_lock lock(merging_);
  survey_.add(survey);
}

// NOLINTBEGIN(misc-no-recursion): a set's files are not sets.
void ColorReader::read(Row first, std::span<PackedColor> colors) {
  if (sources_.empty()) return;
  if (set_ == nullptr) return read_together(first, colors);
  const auto is_black = [](PackedColor color) { return (color & 0xFFFFFF) == 0; };
  while (!colors.empty()) {
    const std::size_t part = set_->part_of(rows_.first + first);
    const RowRange own = rows_.part_of(set_->rows_of(part));
    const std::span some = colors.first(std::min(colors.size(), own.end() - first));
    File& file = files_[part];
    file.reader ? file.reader->read(first - own.first, some) : read_together(first, some);
    if (file.is_black && !std::ranges::all_of(some, is_black)) file.is_black = false;
    first += some.size();
    colors = colors.subspan(some.size());
  }
}

bool ColorReader::settle(const ProgressRange& progress) {
  if (sources_.empty() || has_brightened_) return true;
  const ColorCoding coding =
      coding_of(merged(all_values(rank_, survey_)), sources_.front().clue, whole_rows_);
  if (coding == ColorCoding::none || coding == ColorCoding::black) {
    sources_.erase(sources_.begin());
    choose_source();
  } else if (std::exchange(coding_, coding) == coding) {
    has_brightened_ = brighten_files(progress);
    return !has_brightened_;
  }
  for (File& file : files_) {
    file.is_black = true;
  }
  return sources_.empty();
}

bool ColorReader::brighten_files(const ProgressRange& progress) {
  std::vector<bool> are_black;
  for (const File& file : files_) {
    are_black.push_back(file.is_black);
  }
  const std::vector<std::vector<bool>> of_ranks = all_gathered(rank_, are_black);
  for (std::size_t part = 0; part < files_.size(); ++part) {
    if (!std::ranges::all_of(of_ranks, [&](const std::vector<bool>& some) { return some[part]; })) continue;
    std::vector<std::size_t> axes;
    for (const std::size_t column : axes_) {
      if (const std::optional<std::size_t> own = set_->column_in(part, column)) axes.push_back(*own);
    }
    files_[part].own_rows =
        std::make_shared<TableShare>(set_->parts()[part].table, set_->rows_of(part).part_of(rows_));
    const Table& table = *files_[part].own_rows;
    auto reader = std::make_unique<ColorReader>(table, axes, rank_);
    do {
      in_parallel(reader->has_colors() ? table.rows() : 0, table_batch_rows, progress,
                  [&](Row begin, Row end) {
                    reader->read(begin, Buffer<PackedColor>(end - begin, "a batch of colours").span());
                  });
    } while (!reader->settle(progress));
    if (reader->has_colors()) files_[part].reader = std::move(reader);
  }
  return std::ranges::any_of(files_, [](const File& file) { return file.reader != nullptr; });
}
// NOLINTEND(misc-no-recursion)

WideColors::WideColors(const Records& records, const ProgressRange& progress)
    : table_(records.table.get()), source_(known_source(*table_, records.axes, records.colors)) {
  const ColorSurvey whole = merged(scan_table<survey_part>(*table_, progress, source_.columns, source_.clue));
  coding_ = coding_of(whole, source_.clue, table_->rows());
}

std::vector<std::uint16_t> WideColors::of(std::span<const Row> rows) const {
  constexpr double widening = 257;  // It takes 255 to 65,535.
  std::vector<double> numbers = numbers_in(*table_, source_.columns, rows);
  numbers.resize(rows.size() * 3);
  if (source_.clue == Clue::packed) unpack_channels(numbers);
  Scaling levels{1, 0.5};
  if (coding_ != ColorCoding::sixteen_bit) levels.scale = widening * levels_of(coding_).scale;
  if (coding_ == ColorCoding::harmonics) levels.offset = 0x8000;
  std::vector<std::uint16_t> channels(numbers.size());
  std::ranges::transform(numbers, channels.begin(), [&](double number) {
    const double level = std::isnan(number) ? grey * widening : levels.apply(number);
    return static_cast<std::uint16_t>(std::clamp(level, 0.0, 65535.0));
  });
  return channels;
}

}  // namespace nearglow
