#include "io/take_colors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <mutex>
#include <optional>

#include "core/text.h"
#include "io/color_columns.h"

namespace nearglow {
namespace {

using Clue = ColorColumns::Clue;

constexpr Row batch_rows = 8 << 10;
constexpr Row sample_rows = 1 << 10;
constexpr std::uint8_t grey = 128;

/// How numbers stand for colours.
enum class Coding { none, black, unit, eight_bit, sixteen_bit, harmonics };

/// What some rows' numbers show. Missing ones are left out.
struct Survey {
  std::array<double, 3> low{infinity, infinity, infinity};
  std::array<double, 3> high{};
  bool has_fractions = false;

  double lowest() const { return std::min({low[0], low[1], low[2]}); }
  double highest() const { return std::max({high[0], high[1], high[2]}); }

  void add(const Survey& other) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      low[channel] = std::min(low[channel], other.low[channel]);
      high[channel] = std::max(high[channel], other.high[channel]);
    }
    has_fractions = has_fractions || other.has_fractions;
  }

  static constexpr double infinity = std::numeric_limits<double>::infinity();
};

/// Rounding by addition needs no instruction that old processors lack. It holds up to 2^51.
bool has_fraction(double number) {
  constexpr double rounder = 0x1.8p52;
  return std::abs(number + rounder - rounder - number) > 0;
}

Survey survey_of(std::span<const double> numbers) {
  Survey survey;
  for (std::size_t i = 0; i < numbers.size(); i += 3) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const double number = numbers[i + channel];
      survey.low[channel] = std::min(survey.low[channel], number);
      survey.high[channel] = std::max(survey.high[channel], number);
      survey.has_fractions |= has_fraction(number);
    }
  }
  return survey;
}

/// The bits of a packed colour, which is an integer or else a float with those bits.
std::optional<std::uint32_t> packed_bits(double number) {
  if (number >= -0x1p31 && number < 0x1p32 && number == std::floor(number)) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
  }
  if (!(std::abs(number) <= std::numeric_limits<float>::max())) return std::nullopt;
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(number));
  const std::uint32_t alpha = bits >> 24;
  return alpha == 0 || alpha == 0xFF ? std::optional(bits) : std::nullopt;
}

/// Red, green and blue for each of the rows. A packed colour is taken apart.
Buffer<double> read_channels(const Table& table, const ColorColumns& source, Row begin, Row end) {
  Buffer<double> numbers((end - begin) * 3, "a batch of colours");
  table.read_numbers(source.columns, begin, numbers.span().first((end - begin) * source.columns.size()));
  for (Row row = end - begin; source.clue == Clue::packed && row-- > 0;) {
    const std::optional<std::uint32_t> bits = packed_bits(numbers[row]);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      numbers[row * 3 + channel] =
          bits ? static_cast<double>(*bits >> (16 - 8 * channel) & 0xFF) : std::nan("");
    }
  }
  return numbers;
}

/// Unlike colours, an intensity, a return number and a class differ widely in range, and an alpha never
/// varies.
bool looks_like_a_picture(const Survey& survey, Row rows) {
  constexpr Row telling_rows = 8;
  int lit_channels = 0;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    if (survey.high[channel] == 0) continue;
    const bool is_constant = rows >= telling_rows && survey.low[channel] == survey.high[channel];
    if (survey.high[channel] < survey.highest() / 8 || is_constant) return false;
    ++lit_channels;
  }
  return lit_channels >= 2;
}

Coding coding_of(const Survey& survey, Clue clue, Row rows) {
  const double highest = survey.highest();
  if (clue == Clue::harmonics) return Coding::harmonics;
  if (highest == 0) return Coding::black;
  if (clue == Clue::packed) return Coding::eight_bit;
  if (clue == Clue::place && !looks_like_a_picture(survey, rows)) return Coding::none;

  // Computed colours overshoot a little, which is forgiven where the names leave no doubt.
  const bool is_sure = clue == Clue::words;
  const double slack = is_sure ? 0.5 : 0;
  if (survey.lowest() < -slack || highest > 65535) return Coding::none;
  if (highest <= 1 + slack) return clue == Clue::place && !survey.has_fractions ? Coding::none : Coding::unit;
  constexpr double faintest_magnitude = 32;
  if (!is_sure && (survey.has_fractions || highest < faintest_magnitude)) return Coding::none;
  return highest < 256 ? Coding::eight_bit : Coding::sixteen_bit;
}

/// A channel from 0 to 255 is `number * scale + offset`, rounded down.
struct Levels {
  double scale = 1;
  double offset = 0;
};

Levels levels_of(Coding coding) {
  constexpr double constant_harmonic = 0.28209479177387814;  // 1 / (2 sqrt(pi)).
  if (coding == Coding::unit) return {255, 0.5};
  if (coding == Coding::sixteen_bit) return {1.0 / 256, 0};
  if (coding == Coding::harmonics) return {255 * constant_harmonic, 128};
  return {};
}

void paint(std::span<const double> numbers, Levels levels, Paint* out) {
  const auto level = [levels](double number) {
    const double scaled = std::isnan(number) ? grey : number * levels.scale + levels.offset;
    return static_cast<std::uint8_t>(static_cast<int>(std::min(std::max(scaled, 0.0), 255.0)));
  };
  for (std::size_t i = 0; i < numbers.size(); i += 3) {
    *out++ = paint_from_rgb(level(numbers[i]), level(numbers[i + 1]), level(numbers[i + 2]));
  }
}

/// Paints every row by `coding`, and returns the coding that all rows together call for.
Coding paint_all(const Table& table, const ColorColumns& source, Coding coding, Buffer<Paint>& colors,
                 const Stage& stage) {
  Survey all;
  std::mutex merging;
  in_parallel(table.rows(), batch_rows, stage, [&](Row begin, Row end) {
    const Buffer<double> numbers = read_channels(table, source, begin, end);
    paint(numbers.span(), levels_of(coding), colors.data() + begin);
    const Survey survey = survey_of(numbers.span());
    const std::scoped_lock lock(merging);
    all.add(survey);
  });
  return coding_of(all, source.clue, table.rows());
}

/// The coding that runs of rows from the start, the middle and the end call for.
Coding sampled_coding(const Table& table, const ColorColumns& source) {
  const Row rows = std::min(table.rows(), sample_rows);
  Survey survey;
  for (const Row begin : {Row{0}, (table.rows() - rows) / 2, table.rows() - rows}) {
    survey.add(survey_of(read_channels(table, source, begin, begin + rows).span()));
  }
  return coding_of(survey, source.clue, rows);
}

}  // namespace

Buffer<Paint> take_colors(const Table& table, std::span<const std::size_t> axes, const Stage& stage) {
  for (const ColorColumns& source : color_columns(table.names(), axes)) {
    // A sample nearly always finds the right coding, and then one pass is enough.
    const Coding guess = sampled_coding(table, source);
    if (guess == Coding::none || (guess == Coding::black && source.clue == Clue::place)) continue;
    Buffer<Paint> colors(table.rows(), "the colours of " + counted(table.rows(), "point"));
    const Coding coding = paint_all(table, source, guess, colors, stage);
    if (coding == Coding::none || coding == Coding::black) continue;
    if (coding != guess) paint_all(table, source, coding, colors, stage.part(1, 1));
    return colors;
  }
  return {};
}

}  // namespace nearglow
