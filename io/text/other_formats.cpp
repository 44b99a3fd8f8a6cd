#include "io/text/other_formats.h"
#include "io/axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/positions.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/text/cursor.h"

namespace nearglow {
namespace {

/// The first lines of a text, each as its words in lower case.
class TextHead {
 public:
  using Line = std::vector<std::string>;

  explicit TextHead(std::string_view whole) : text(whole) {
    constexpr std::size_t most_bytes = 64 << 10;
    const Dialect dialect{};
    for (TextCursor cursor(text.substr(0, most_bytes), 0, dialect); !cursor.rest().empty();) {
      lines_.push_back(take_line(cursor));
    }
  }

  static Line take_line(TextCursor& cursor) {
    const std::string_view rest = cursor.rest();
    cursor.skip_line();
    Line words = split(folded(rest.substr(0, rest.size() - cursor.rest().size())), " \t");
    std::erase(words, "");
    return words;
  }

  /// Whether a line has the words of a pattern. In that, "0" stands for a number, "?" for any word, a last
  /// "*" for any further words, and a word that ends in "~" for one that starts so.
  static bool matches(const Line& line, const Line& pattern) {
    const bool is_open = pattern.back() == "*";
    const std::size_t count = pattern.size() - (is_open ? 1 : 0);
    if (line.size() < count || (line.size() > count && !is_open)) return false;
    return std::equal(pattern.begin(), pattern.begin() + static_cast<std::ptrdiff_t>(count), line.begin(),
                      [](std::string_view wanted, std::string_view word) {
                        if (wanted.ends_with('~'))
                          return word.starts_with(wanted.substr(0, wanted.size() - 1));
                        return wanted == "0" ? is_number(word) : wanted == "?" || word == wanted;
                      });
  }

  /// Whether consecutive lines from `first` on match the patterns.
  bool has_at(std::size_t first, std::initializer_list<std::string_view> patterns) const {
    return std::ranges::all_of(patterns, [&](std::string_view pattern) {
      return first < lines_.size() && matches(lines_[first++], split(pattern, " "));
    });
  }
  /// The same from the first line on, or from the first that is neither blank nor a comment.
  bool starts(std::initializer_list<std::string_view> patterns) const {
    const auto body = std::ranges::find_if(
        lines_, [](const Line& line) { return !line.empty() && !line.front().starts_with('#'); });
    return has_at(0, patterns) || has_at(body - lines_.begin(), patterns);
  }

  /// Whether the first line is a header that names axes, with as many words as the next.
  bool has_header() const {
    return lines_.size() > 1 && lines_[0].size() == lines_[1].size() && first_named_axis(lines_[0]) &&
           std::ranges::count(lines_[0], "=") == 0;
  }

  bool ends_with(std::size_t line, std::string_view word) const {
    return line < lines_.size() && !lines_[line].empty() && lines_[line].back() == word;
  }

  bool has(std::string_view pattern) const {
    return std::ranges::any_of(
        lines_, [wanted = split(pattern, " ")](const Line& line) { return matches(line, wanted); });
  }

  /// Whether any word holds `part`.
  bool has_word(std::string_view part) const {
    const auto holds = [&](const std::string& word) { return word.find(part) != std::string::npos; };
    return std::ranges::any_of(lines_, [&](const Line& line) { return std::ranges::any_of(line, holds); });
  }

  /// The first characters that are not white space, in lower case.
  std::string squeezed() const {
    std::string start = folded(text.substr(0, 512));
    std::erase_if(start, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    return start;
  }

  std::string_view text;

 private:
  std::vector<Line> lines_;
};

/// Chemistry's XYZ has a count, a comment and a line for each atom. One frame is a table, and more are not.
bool has_frames_of_atoms(const TextHead& head) {
  if (!head.has_at(0, {"0"}) || !head.has_at(2, {"? 0 0 0 *"})) return false;
  const bool names_elements = !head.has_at(2, {"0 *"});
  const Dialect dialect{};
  TextCursor cursor(head.text, 0, dialect);
  const Row atoms = parse_count(TextHead::take_line(cursor).front()).value_or(0);
  const TextHead::Line comment = TextHead::take_line(cursor);
  if (std::ranges::any_of(comment, [](const std::string& word) { return word.starts_with("lattice="); }))
    return true;
  for (Row atom = 0; names_elements && atom < atoms && !cursor.rest().empty(); ++atom) {
    cursor.skip_line();
  }
  return names_elements && TextHead::matches(TextHead::take_line(cursor), {"0"});
}

struct OtherFormat {
  std::string_view kind;
  std::string_view advice;
  bool (*fits)(const TextHead&);
};

constexpr std::string_view save_as_ply = "Save it as PLY, as with MeshLab";
constexpr std::string_view convert_mesh = "Convert it with meshio convert FILE points.ply";
constexpr std::string_view convert_atoms = "Convert it with ase convert FILE atoms.extxyz";
constexpr std::string_view dump_as_text =
    "Have LAMMPS write the style atom or custom, or convert it with OVITO";

constexpr auto other_formats = std::to_array<OtherFormat>({
    {"a VTK file", "Save it as CSV with ParaView, or convert it with meshio convert FILE points.ply",
     [](const TextHead& head) {
       const std::string start = head.squeezed();
       return start.starts_with("#vtkdatafile") ||
              (start.starts_with('<') && start.find("<vtkfile") != std::string::npos);
     }},
    {"KML, GPX or GML, which is XML", convert_layer,
     [](const TextHead& head) {
       return head.squeezed().starts_with('<') &&
              (head.has_word("<kml") || head.has_word("<gpx") || head.has_word("xmlns:gml"));
     }},
    {"a VOTable, which is XML", R"(Convert it with astropy.table.Table.read(FILE).write("points.fits"))",
     [](const TextHead& head) { return head.squeezed().starts_with('<') && head.has_word("<votable"); }},
    {"XML", convert_xml,
     [](const TextHead& head) {
       const std::string start = head.squeezed();
       return start.starts_with("<?xml") || start.starts_with("<svg");
     }},
    {"a web page", download_again,
     [](const TextHead& head) {
       return head.squeezed().starts_with("<!doctypehtml") || head.squeezed().starts_with("<html");
     }},
    {"an ESRI ASCII grid, a raster", convert_raster,
     [](const TextHead& head) {
       return head.starts({"ncols 0", "nrows 0"}) || head.starts({"nrows 0", "ncols 0"});
     }},
    {"a Surfer grid, a raster", convert_raster,
     [](const TextHead& head) {
       return head.starts({"dsaa", "0 0"});
     }},
    {"a GRASS ASCII grid, a raster", convert_raster,
     [](const TextHead& head) {
       return head.starts({"north: ?", "south: ?"});
     }},
    {"a Netpbm picture, a raster", convert_raster,
     [](const TextHead& head) {
       return (head.starts({"p1"}) || head.starts({"p2"}) || head.starts({"p3"}) || head.starts({"p5"}) ||
               head.starts({"p6"})) &&
              head.has("0 0");
     }},
    {"an NRRD volume", "Threshold it and save its points as CSV, as with ParaView",
     [](const TextHead& head) { return head.starts({"nrrd000~"}); }},
    {"an OFF mesh", save_as_ply,
     [](const TextHead& head) {
       return head.starts({"off"}) || head.starts({"coff"}) || head.starts({"noff"}) ||
              head.starts({"off 0 0 0", "0 0 0"});
     }},
    {"an STL mesh", save_as_ply,
     [](const TextHead& head) { return head.starts({"solid *"}) && head.has("facet normal *"); }},
    {"a Gmsh mesh", convert_mesh, [](const TextHead& head) { return head.starts({"$meshformat"}); }},
    {"a Medit mesh", convert_mesh,
     [](const TextHead& head) { return head.starts({"meshversionformatted *"}); }},
    {"an Abaqus input file", convert_mesh,
     [](const TextHead& head) { return head.starts({"*~ *"}) && head.has("*node~ *"); }},
    {"a VRML scene", save_as_ply, [](const TextHead& head) { return head.starts({"#vrml *"}); }},
    {"a DXF drawing", convert_layer,
     [](const TextHead& head) {
       return head.starts({"0", "section"}) || head.has_at(2, {"0", "section"});
     }},
    {"a LAMMPS dump in YAML", dump_as_text,
     [](const TextHead& head) {
       return head.starts({"---", "creator: lammps"});
     }},
    {"an AtomEye CFG file", dump_as_text,
     [](const TextHead& head) { return head.starts({"number of particles =~ *"}); }},
    {"a LAMMPS dump in UTF-16 or with lines above its first ITEM", "Save it as UTF-8 without them",
     [](const TextHead& head) { return head.has("item: timestep") && head.has("item: number of *"); }},
    {"a LAMMPS data file", "Save it as a dump or as XYZ, as with OVITO",
     [](const TextHead& head) { return head.has("0 0 xlo xhi *"); }},
    {"an XYZ trajectory with an unusual encoding or layout",
     "Save it as UTF-8 with LF line ends, or convert it with ase convert FILE atoms.extxyz",
     has_frames_of_atoms},
    {"an XCrySDen structure (XSF)", convert_atoms,
     [](const TextHead& head) { return head.has("primvec *") && head.has("primcoord *"); }},
    {"a Gaussian cube file", convert_atoms,
     [](const TextHead& head) {
       return head.has_at(2, {"0 0 0 0 *", "0 0 0 0", "0 0 0 0", "0 0 0 0", "0 0 0 0 0"}) &&
              !head.has_at(1, {"0 *"}) && head.has_word("cube");
     }},
    {"an FHI-aims structure", convert_atoms,
     [](const TextHead& head) { return head.has("lattice_vector 0 0 0") && head.has("atom~ 0 0 0 ?"); }},
    {"a CASTEP cell", convert_atoms, [](const TextHead& head) { return head.has("%block lattice_~"); }},
    {"a Materials Studio structure (CAR)", convert_atoms,
     [](const TextHead& head) { return head.starts({"!biosym *"}); }},
    {"a GROMOS structure", convert_atoms,
     [](const TextHead& head) { return head.starts({"title"}) && head.has("end") && head.has("position~"); }},
    {"a DFTB+ structure (GEN)", convert_atoms,
     [](const TextHead& head) {
       return (head.starts({"0 s"}) || head.starts({"0 f"})) && head.has_at(2, {"1 1 0 0 0"});
     }},
    {"a CIF or mmCIF structure", "Convert it with Open Babel's obabel FILE -O atoms.xyz",
     [](const TextHead& head) { return head.has("data_~") && head.has("loop_"); }},
    {"a PDB structure", convert_atoms,
     [](const TextHead& head) {
       return head.has("atom 0 ? ? ? 0 0 0 0 *") || head.has("hetatm 0 ? ? ? 0 0 0 0 *") ||
              (head.starts({"header *"}) && head.has("remark 0 *"));
     }},
    {"a GROMACS structure", convert_atoms,
     [](const TextHead& head) {
       return head.has_at(1, {"0", "1~ ? 1 0 0 0 *"}) && !head.has_at(2, {"0 *"}) &&
              !head.has_at(2, {"? 0 *"});
     }},
    {"an SDF or MOL structure", convert_atoms,
     [](const TextHead& head) {
       return head.has_at(3, {"0 *"}) && (head.ends_with(3, "v2000") || head.ends_with(3, "v3000"));
     }},
    {"a MOL2 structure", "Convert it with Open Babel's obabel FILE -O atoms.xyz",
     [](const TextHead& head) { return head.has("@<tripos>~"); }},
    {"a VASP structure", convert_atoms,
     [](const TextHead& head) {
       return head.has_at(1, {"0", "0 0 0", "0 0 0", "0 0 0"}) &&
              (head.has("direct *") || head.has("cartesian *"));
     }},
    {"a Tecplot mesh", convert_mesh,
     [](const TextHead& head) {
       return head.has("zone *") &&
              (head.has_word("fepoint") || head.has_word("feblock") || head.has_word("zonetype=fe"));
     }},
    {"a Matrix Market file", "Load it with scipy.io.mmread, and save it as a dense array with numpy.save",
     [](const TextHead& head) { return head.starts({"%%matrixmarket *"}); }},
    {"JSON Lines of lists", "Pipe it as CSV: jq -r @csv FILE | nearglow -",
     [](const TextHead& head) {
       const std::string_view line = head.text.substr(0, head.text.find_first_of("\r\n"));
       return line.starts_with('[') && line.find(']') == line.size() - 1 && line.find(',') != std::string_view::npos;
     }},
    {"a PostScript document", "Open the data that it was drawn from",
     [](const TextHead& head) { return head.starts({"%!ps~ *"}); }},
    {"an RTF document", "Save it as plain text",
     [](const TextHead& head) { return head.starts({"{\\rtf~ *"}); }},
});

}  // namespace

void refuse_format(std::string_view kind, std::string_view advice) {
  throw Error(fmt::format("it seems to be {}, which this nearglow does not read. {}", kind, advice));
}

void refuse_other_text_formats(std::string_view text) {
  const TextHead head(text);
  if (head.has_header()) return;
  for (const OtherFormat& format : other_formats) {
    if (format.fits(head))
      refuse_format(format.kind,
                    fmt::format("{}. If it is a table after all, give --separator", format.advice));
  }
}

}  // namespace nearglow
