#include "io/color_reader.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/text.h"
#include "dataset/cells.h"
#include "io/sets/joined_table.h"
#include "io/side_by_side.h"

namespace nearglow {
namespace {

using Clue = ColorColumns::Clue;

constexpr Row sample_rows = 1 << 10;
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

/// Infers the encoding from runs of rows at the start, the middle and the end.
ColorCoding sampled_coding(const Table& table, const ColorColumns& source) {
  const Row rows = std::min(table.rows(), sample_rows);
  ColorSurvey survey;
  for (const Row begin : {Row{0}, (table.rows() - rows) / 2, table.rows() - rows}) {
    survey.add(survey_of(read_channels(table, source, begin, begin + rows).span()));
  }
  return coding_of(survey, source.clue, rows);
}

/// The columns are known to be colours, so a weak clue need not be tested again.
ColorColumns known_source(const Records& records) {
  for (const ColorColumns& candidate : color_columns(records.table->names(), records.axes)) {
    const bool has_own_coding = candidate.clue == Clue::packed || candidate.clue == Clue::harmonics;
    if (has_own_coding && candidate.columns == records.colors) return candidate;
  }
  return {records.colors, Clue::words};
}

}  // namespace

ColorReader::ColorReader(const Table& table, std::span<const std::size_t> axes)
    : ColorReader(table, axes, color_columns(table.names(), axes)) {}

ColorReader::ColorReader(const Records& records)
    : ColorReader(*records.table, records.axes,
                  records.colors.empty() ? std::vector<ColorColumns>() : std::vector{known_source(records)}) {
}

ColorReader::ColorReader(const Table& table, std::span<const std::size_t> axes,
                         std::vector<ColorColumns> sources)
    : table_(&table),
      axes_(axes.begin(), axes.end()),
      sources_(std::move(sources)),
      set_(dynamic_cast<const JoinedTable*>(&table.stored())),
      files_(set_ != nullptr ? set_->parts().size() : 0) {
  // The fruit fly has genes called r, g and b.
  std::erase_if(sources_, [&](const ColorColumns& source) {
    return std::ranges::any_of(source.columns,
                               [&](std::size_t column) { return table.info(column).is_on_request; });
  });
  choose_source();
}

void ColorReader::choose_source() {
  survey_ = {};
  for (; !sources_.empty(); sources_.erase(sources_.begin())) {
    coding_ = sampled_coding(*table_, sources_.front());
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
    const std::size_t part = set_->part_of(first);
    const std::span some = colors.first(std::min(colors.size(), set_->start_of(part + 1) - first));
    File& file = files_[part];
    file.reader ? file.reader->read(first - set_->start_of(part), some) : read_together(first, some);
    if (file.is_black && !std::ranges::all_of(some, is_black)) file.is_black = false;
    first += some.size();
    colors = colors.subspan(some.size());
  }
}

bool ColorReader::settle(const ProgressRange& progress) {
  if (sources_.empty() || has_brightened_) return true;
  const ColorCoding coding = coding_of(survey_, sources_.front().clue, table_->rows());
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
  for (std::size_t part = 0; part < files_.size(); ++part) {
    if (!files_[part].is_black) continue;
    std::vector<std::size_t> axes;
    for (const std::size_t column : axes_) {
      if (const std::optional<std::size_t> own = set_->column_in(part, column)) axes.push_back(*own);
    }
    const Table& table = *set_->parts()[part].table;
    auto reader = std::make_unique<ColorReader>(table, axes);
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
    : table_(records.table.get()), source_(known_source(records)) {
  ColorSurvey whole;
  std::mutex merging;
  in_parallel(table_->rows(), table_batch_rows, progress, [&](Row begin, Row end) {
    const ColorSurvey part = survey_of(read_channels(*table_, source_, begin, end).span());
    const std::scoped_lock lock(merging);
    whole.add(part);
  });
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
