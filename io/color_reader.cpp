#include "io/color_reader.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/text.h"
#include "dataset/cells.h"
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
  const auto stored = SideBySide<Stored, 3>::find(table, source.columns);
  if (!stored || stored->is_scaled() || coding == ColorCoding::unit || coding == ColorCoding::harmonics)
    return std::nullopt;
  Buffer<Stored> numbers(out.size() * 3, "a batch of colours");
  stored->copy(first, numbers.span());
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

}  // namespace

ColorReader::ColorReader(const Table& table, std::span<const std::size_t> axes)
    : table_(&table), sources_(color_columns(table.names(), axes)) {
  choose_source();
  if (!sources_.empty()) colors_ = {table.rows(), "the colours of " + counted(table.rows(), "point")};
}

void ColorReader::choose_source() {
  survey_ = {};
  for (; !sources_.empty(); sources_.erase(sources_.begin())) {
    coding_ = sampled_coding(*table_, sources_.front());
    const bool is_hopeless = coding_ == ColorCoding::black && sources_.front().clue == Clue::place;
    if (coding_ != ColorCoding::none && !is_hopeless) return;
  }
}

void ColorReader::read(Row begin, Row end) {
  if (sources_.empty()) return;
  const ColorSurvey survey =
      color_rows(*table_, sources_.front(), coding_, begin, colors_.span().subspan(begin, end - begin));
  const std::scoped_lock lock(merging_);
  survey_.add(survey);
}

Buffer<PackedColor> ColorReader::finish(const ProgressRange& progress) {
  while (!sources_.empty()) {
    const ColorCoding coding = coding_of(survey_, sources_.front().clue, table_->rows());
    if (coding == ColorCoding::none || coding == ColorCoding::black) {
      sources_.erase(sources_.begin());
      choose_source();
    } else if (std::exchange(coding_, coding) == coding) {
      return std::move(colors_);
    }
    in_parallel(table_->rows(), table_batch_rows, progress, [this](Row begin, Row end) { read(begin, end); });
  }
  return {};
}

WideColors::WideColors(const Records& records, const ProgressRange& progress)
    : table_(records.table.get()), source_{records.colors, Clue::words} {
  // The columns are known to be colours, so a weak clue need not be tested again.
  for (const ColorColumns& candidate : color_columns(table_->names(), records.axes)) {
    const bool has_own_coding = candidate.clue == Clue::packed || candidate.clue == Clue::harmonics;
    if (has_own_coding && candidate.columns == records.colors) source_ = candidate;
  }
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
