#include "io/axes.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <tuple>

#include "dataset/column_names.h"

namespace nearglow {
namespace {

using AxisClue = NamedAxes::Clue;
using Words = std::vector<std::string>;

/// The words for each axis of one system of coordinates. Every list here has a space after each word.
using System = std::array<std::string_view, 3>;
constexpr std::array<System, 4> systems{{
    {"x ", "y ", "z "},
    {"longitude lon long lng longitud longitudine laenge länge laengengrad längengrad ",
     "latitude lat latitud latitudine breite breitengrad "},
    {"easting eastings east rechtswert ", "northing northings north hochwert "},
    {"ra raj radeg ascension ", "dec de dej decj dedeg decdeg decl declination "},
}};

/// Affixes that join an axis word with no separator, as in "xcoord" and "gpslat".
constexpr std::string_view affixes =
    "coord coords coordinate pos position loc point centroid center centre geo gps utm decimal deg dd start "
    "end ";
/// Words before the number in a series of coordinates, the likeliest first.
constexpr std::string_view series_words =
    "xyz xy position positions pos coord coords coordinates point points umap tsne sne pacmap phate "
    "embedding spatial mds pca pc dim component ";
constexpr std::string_view identifier_words =
    "id ids idx index row rownum rowid fid gid oid uid objectid key no nr num number code zip zipcode "
    "postcode serial unnamed ";

std::optional<std::size_t> place_in(std::string_view list, std::string_view word) {
  for (std::size_t place = 0; !list.empty(); ++place) {
    const std::size_t length = list.find(' ');
    if (list.substr(0, length) == word) return place;
    list.remove_prefix(length + 1);
  }
  return std::nullopt;
}

enum class Character { other, digit, lower, upper };

Character kind_of(char c) {
  if (c >= '0' && c <= '9') return Character::digit;
  if (c >= 'A' && c <= 'Z') return Character::upper;
  return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80 ? Character::lower
                                                                         : Character::other;
}

/// "pickupLon_2 (deg)" gives pickup, lon and 2. A unit in brackets is left out, but an index is not.
Words words_of(std::string_view name) {
  const std::size_t bracket = name.find_first_of("([", 1);
  if (bracket < name.size() - 1 && kind_of(name[bracket + 1]) != Character::digit)
    name = name.substr(0, bracket);
  Words words;
  Character before = Character::other;
  for (const char c : name.substr(0, 200)) {
    const Character kind = kind_of(c);
    if (kind != Character::other) {
      if (kind != before && !(before == Character::upper && kind == Character::lower)) words.emplace_back();
      words.back() += c;
    }
    before = kind;
  }
  std::transform(words.begin(), words.end(), words.begin(), folded);
  return words;
}

/// `word` with its axis word removed, if it is one of `axis_words`, alone or with an affix.
std::optional<std::string_view> without_axis(std::string_view word, std::string_view axis_words) {
  if (place_in(axis_words, word)) return "";
  for (std::string_view list = axis_words; !list.empty(); list.remove_prefix(list.find(' ') + 1)) {
    const std::string_view axis = list.substr(0, list.find(' '));
    if (!word.starts_with(axis) && !word.ends_with(axis)) continue;
    const std::string_view rest =
        word.substr(word.starts_with(axis) ? axis.size() : 0, word.size() - axis.size());
    constexpr std::size_t unmistakable_length = 7;
    if (axis.size() >= unmistakable_length || place_in(affixes, rest)) return rest;
  }
  return std::nullopt;
}

/// A name with its axis word removed, if it has one.
std::optional<std::string> without_axis(const Words& words, std::string_view axis_words) {
  std::string rest;
  bool found = false;
  for (const std::string& word : words) {
    const std::optional<std::string_view> left = found ? std::nullopt : without_axis(word, axis_words);
    rest += left.value_or(word);
    found = found || left.has_value();
  }
  return found ? std::optional(rest) : std::nullopt;
}

/// Columns whose names differ only in their axis or number: by the shared part of the name, then by that axis
/// or number.
using Groups = std::map<std::string, std::map<std::size_t, std::size_t>>;

/// Calls `use(shared, columns)` for each group that has two or three consecutive axes, from 0 or else from 1.
template <class Use>
void for_each_group(const Groups& groups, bool may_start_at_one, const Use& use) {
  for (const auto& [shared, members] : groups) {
    std::vector<std::size_t> columns;
    std::size_t axis = may_start_at_one && !members.contains(0) ? 1 : 0;
    for (; members.contains(axis) && columns.size() < 3; ++axis) {
      columns.push_back(members.at(axis));
    }
    if (columns.size() >= 2) use(shared, columns);
  }
}

/// Sorts by the clue, then by its rank among clues of that kind, then from left to right.
using Ranking = std::map<std::tuple<AxisClue, std::size_t, std::size_t>, std::vector<std::size_t>>;

void rank_system(std::size_t system, const std::vector<Words>& names, Ranking& ranking) {
  Groups alike;
  Groups unlike;
  for (std::size_t column = 0; column < names.size(); ++column) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (const std::optional<std::string> rest = without_axis(names[column], systems[system][axis])) {
        alike[*rest].emplace(axis, column);
        unlike[""].emplace(axis, column);
      }
    }
  }
  // Inside a longer name, a lone x or y is weaker evidence than a word such as "lon". So such pairs rank
  // last, and the rest of their names must match.
  const std::size_t rank_within = system == 0 ? systems.size() : system;
  for_each_group(alike, false, [&](const std::string& rest, const std::vector<std::size_t>& columns) {
    ranking.emplace(rest.empty() ? std::tuple(AxisClue::whole_names, system, columns[0])
                                 : std::tuple(AxisClue::within_names, rank_within, columns[0]),
                    columns);
  });
  if (system == 0) return;
  for_each_group(unlike, false, [&](const std::string& /*rest*/, const std::vector<std::size_t>& columns) {
    if (columns[0] != columns[1])
      ranking.emplace(std::tuple(AxisClue::within_names, systems.size() + system, columns[0]), columns);
  });
}

void rank_series(const std::vector<Words>& names, Ranking& ranking) {
  Groups series;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const Words& words = names[column];
    if (words.size() < 2 || kind_of(words.back()[0]) != Character::digit || words.back().size() > 3) continue;
    std::string stem;
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      stem += words[i] + ' ';
    }
    series[stem].emplace(std::stoul(words.back()), column);
  }
  for_each_group(series, true, [&](const std::string& stem, const std::vector<std::size_t>& columns) {
    if (names_an_identifier(stem)) return;
    std::size_t rank = std::string::npos;
    for (const std::string& word : names[columns[0]]) {
      rank = std::min(rank, place_in(series_words, word).value_or(rank));
    }
    const AxisClue clue = rank == std::string::npos ? AxisClue::any_series : AxisClue::known_series;
    ranking.emplace(std::tuple(clue, rank, columns[0]), columns);
  });
}

/// Spatial transcriptomics places its spots by the column and the row of a pixel in the tissue's image.
void rename_pixel_positions(std::vector<Words>& words) {
  for (const auto& [column, row] :
       {std::pair<Words, Words>({"pxl", "col", "in", "fullres"}, {"pxl", "row", "in", "fullres"}),
        std::pair<Words, Words>(Words{"imagecol"}, Words{"imagerow"})}) {
    std::ranges::replace(words, column, Words{"x", "pixel"});
    std::ranges::replace(words, row, Words{"y", "pixel"});
  }
}

/// R calls an unnamed index column "X", which must not be chosen over a real "x" column.
void ignore_capital_duplicates(const std::vector<std::string>& names, std::vector<Words>& words) {
  const auto has = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
  if (!has("x") || !has("y")) return;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (names[column] == "X" || names[column] == "Y" || (names[column] == "Z" && has("z")))
      words[column].clear();
  }
}

}  // namespace

std::vector<NamedAxes> named_axes(const std::vector<std::string>& names) {
  std::vector<Words> words(names.size());
  std::transform(names.begin(), names.end(), words.begin(), words_of);
  ignore_capital_duplicates(names, words);
  rename_pixel_positions(words);

  Ranking ranking;
  for (std::size_t system = 0; system < systems.size(); ++system) {
    rank_system(system, words, ranking);
  }
  rank_series(words, ranking);

  std::vector<NamedAxes> found;
  for (const auto& [rank, columns] : ranking) {
    found.push_back({columns, std::get<AxisClue>(rank)});
  }
  return found;
}

std::optional<std::size_t> first_named_axis(const std::vector<std::string>& names) {
  const std::vector<NamedAxes> all = named_axes(names);
  if (all.empty() || all.front().clue != NamedAxes::Clue::whole_names) return std::nullopt;
  return std::ranges::min(all.front().columns);
}

bool names_an_identifier(std::string_view name) {
  const Words words = words_of(name);
  return name == "#" ||
         (!words.empty() && (place_in(identifier_words, words.back()) || words.front() == "id" ||
                             words.front() == "index" || words.front() == "unnamed"));
}

}  // namespace nearglow
