#include "io/fits/headers.h"

#include <fitsio.h>
#include <fmt/core.h>

#include <array>
#include <cctype>
#include <mutex>

#include "core/error.h"
#include "core/text.h"
#include "dataset/number.h"
#include "io/encoding.h"
#include "io/limits.h"
#include "io/shared_library.h"

namespace nearglow {
namespace {

constexpr std::size_t card_bytes = 80;
constexpr std::size_t fits_block_bytes = 2880;

/// The library has only the short names, which fitsio.h gives its documented ones to.
struct Cfitsio {
  SharedLibrary library{NEARGLOW_CFITSIO_SONAME, "CFITSIO"};
  NEARGLOW_IMPORT(fits_binary_tformll);
  NEARGLOW_IMPORT(fits_clear_errmsg);
  NEARGLOW_IMPORT(fits_close_file);
  NEARGLOW_IMPORT(fits_get_bcolparmsll);
  NEARGLOW_IMPORT(fits_get_errstatus);
  NEARGLOW_IMPORT(fits_get_hdu_type);
  NEARGLOW_IMPORT(fits_get_hduaddrll);
  NEARGLOW_IMPORT(fits_get_num_cols);
  NEARGLOW_IMPORT(fits_get_num_rowsll);
  NEARGLOW_IMPORT(fits_movabs_hdu);
  NEARGLOW_IMPORT(fits_open_memfile);
  NEARGLOW_IMPORT(fits_read_key);
  NEARGLOW_IMPORT(fits_read_tdimll);
};

const Cfitsio& cfitsio() {
  static const Cfitsio loaded;
  return loaded;
}

/// A primary header with no data, for an extension's header to follow.
std::string bare_primary_header() {
  return fmt::format("{:80}{:80}{:80}{:2640}", "SIMPLE  =                    T",
                     "BITPIX  =                    8", "NAXIS   =                    0", "END");
}

/// Renames ZIMAGE, which marks a table as a compressed image. CFITSIO would go on to read the sizes of its
/// tiles, and divides by them unchecked.
void hide_compression(std::string& cards) {
  for (std::size_t card = 0; card < cards.size(); card += card_bytes) {
    const std::string_view text = std::string_view(cards).substr(card, card_bytes);
    const std::size_t at = text.substr(0, text.find('=')).find("ZIMAGE");
    if (at != std::string_view::npos) cards[card + at] = '_';
  }
}

/// Checks the cards that every table starts with. If one is faulty, CFITSIO may go on with sizes that it
/// never read, and it allocates for any count of fields.
void require_table_sizes(std::string_view cards, std::size_t number) {
  constexpr std::array keywords{"BITPIX", "NAXIS", "NAXIS1", "NAXIS2", "PCOUNT", "GCOUNT", "TFIELDS"};
  constexpr double most_fields = 999;
  if (split(cards.substr(0, card_bytes), "/").front().find("TABLE") == std::string::npos) return;
  for (const std::string_view keyword : keywords) {
    cards.remove_prefix(card_bytes);
    const std::string start = fmt::format("{:8}= ", keyword);
    const std::string value = split(cards.substr(start.size(), card_bytes - start.size()), "/").front();
    const double limit = keyword == "TFIELDS" ? most_fields : 0x1p62;
    if (cards.starts_with(start) && is_count(value) && plain_number(value) <= limit) continue;
    throw Error(
        fmt::format("the header of its HDU {} is faulty: it has no valid {} in its place", number, keyword));
  }
}

/// One header, which CFITSIO reads from a copy in memory. It thus never sees a path, which it could take for
/// a URL or a filter, and the file may be gzipped, a pipe or on disk.
class FitsHeader {
 public:
  FitsHeader(std::string_view cards, std::size_t number)
      : copy_(number == 0 ? "" : bare_primary_header()), number_(number) {
    if (number > 0) require_table_sizes(cards, number);
    copy_ += cards;
    hide_compression(copy_);
    address_ = copy_.data();
    size_ = copy_.size();
    fitsfile* opened = nullptr;
    cfitsio().fits_open_memfile(&opened, "header", READONLY, &address_, &size_, 0, nullptr, &status_);
    file_.reset(opened);
    check();
    if (number > 0) cfitsio().fits_movabs_hdu(file_.get(), 2, nullptr, &status_);
    check();
  }

  /// The size of the data, with its padding.
  std::uint64_t padded_bytes() {
    std::array<LONGLONG, 3> places{};
    cfitsio().fits_get_hduaddrll(file_.get(), &places[0], &places[1], &places[2], &status_);
    check();
    return static_cast<std::uint64_t>(places[2]) - places[1];
  }

  FitsUnit unit() {
    using enum FitsUnit::Kind;
    int type = 0;
    cfitsio().fits_get_hdu_type(file_.get(), &type, &status_);
    FitsUnit unit{.name = to_utf8(text("EXTNAME"))};
    unit.kind = text("_IMAGE") == "T"   ? compressed_image
                : text("ZTABLE") == "T" ? compressed_table
                : type == BINARY_TBL    ? binary_table
                : type == ASCII_TBL     ? ascii_table
                : padded_bytes() > 0    ? image
                                        : empty;
    if (unit.kind != binary_table) return unit;
    LONGLONG rows = 0;
    int fields = 0;
    cfitsio().fits_get_num_rowsll(file_.get(), &rows, &status_);
    cfitsio().fits_get_num_cols(file_.get(), &fields, &status_);
    cfitsio().fits_read_key(file_.get(), TULONGLONG, "NAXIS1", &unit.row_bytes, nullptr, &status_);
    check();
    unit.rows = rows;
    for (int number = 1; number <= fields; ++number) {
      unit.fields.push_back(field(number));
    }
    return unit;
  }

 private:
  struct Close {
    void operator()(fitsfile* file) const {
      int status = 0;
      cfitsio().fits_close_file(file, &status);
    }
  };
  using Text = std::array<char, FLEN_CARD>;

  void check() const {
    cfitsio().fits_clear_errmsg();
    if (status_ <= 0) return;
    Text cause{};
    cfitsio().fits_get_errstatus(status_, cause.data());
    throw Error(fmt::format("the header of its HDU {} is faulty: {}", number_, cause.data()));
  }

  /// Empty if there is no such keyword.
  std::string text(const std::string& keyword) const {
    Text value{};
    int status = 0;
    cfitsio().fits_read_key(file_.get(), TSTRING, keyword.c_str(), value.data(), nullptr, &status);
    return value.data();
  }

  FitsField field(int number) {
    constexpr LONGLONG no_null = 1'234'554'321;  // As CFITSIO's manual has it.
    FitsField field;
    Text name{};
    LONGLONG null = no_null;
    cfitsio().fits_get_bcolparmsll(file_.get(), number, name.data(), nullptr, nullptr, nullptr, &field.scale,
                                   &field.zero, &null, nullptr, &status_);
    std::string form = text(fmt::format("TFORM{}", number));
    LONGLONG repeat = 0;
    long width = 0;
    cfitsio().fits_binary_tformll(form.data(), nullptr, &repeat, &width, &status_);
    check();
    field.name = to_utf8(name.data());
    field.type =
        static_cast<char>(std::toupper(form[std::min(form.find_first_not_of(" 0123456789"), form.size())]));
    field.repeat = repeat;
    if (null != no_null) field.null = null;
    if (field.type != 'A') return field;

    // TDIM or a form such as 40A10 divides the text into strings.
    int axes = 0;
    int status = 0;
    LONGLONG first_axis = 0;
    cfitsio().fits_read_tdimll(file_.get(), number, 1, &axes, &first_axis, &status);
    field.string_bytes = status == 0 && axes > 1 ? first_axis : width;
    return field;
  }

  std::string copy_;
  void* address_ = nullptr;  ///< CFITSIO keeps pointers to this and the size.
  std::size_t size_ = 0;
  std::size_t number_;
  int status_ = 0;
  std::unique_ptr<fitsfile, Close> file_;
};

/// The blocks from `offset` to the one with the END card.
HeldBytes cards_at(const FileBytes& file, std::size_t offset, std::size_t number) {
  for (std::size_t bytes = 0; bytes < max_line_bytes;) {
    const HeldBytes block = file.read(offset + bytes, fits_block_bytes);
    if (block.view.size() < fits_block_bytes)
      throw Error(fmt::format("it is cut short within the header of its HDU {}", number));
    bytes += fits_block_bytes;
    for (std::size_t card = 0; card < fits_block_bytes; card += card_bytes) {
      if (block.view.substr(card).starts_with("END     ")) return file.read(offset, bytes);
    }
  }
  throw Error(fmt::format("the header of its HDU {} is longer than {}, which is the limit", number,
                          format_bytes(max_line_bytes)));
}

}  // namespace

std::vector<FitsUnit> read_fits_units(const FileBytes& file, const ProgressRange& progress) {
  static std::mutex one_at_a_time;  // Not every build of CFITSIO is safe for threads.
  const std::scoped_lock lock(one_at_a_time);
  constexpr std::string_view extension_start = "XTENSION=";
  std::vector<FitsUnit> units;
  std::size_t offset = 0;
  do {
    progress.check();
    const HeldBytes cards = cards_at(file, offset, units.size());
    FitsHeader header(cards.view, units.size());
    offset += cards.view.size();
    // Some writers leave out the last padding.
    const std::uint64_t bytes = header.padded_bytes();
    if (bytes >= file.size() - offset + fits_block_bytes) {
      throw Error(fmt::format("it is cut short: its HDU {} promises {}, and {} follow", units.size(),
                              counted(bytes, "byte"), format_count(file.size() - offset)));
    }
    units.push_back(header.unit());
    units.back().data_offset = offset;
    offset += bytes;
  } while (offset < file.size() &&
           extension_start.starts_with(file.read(offset, extension_start.size()).view));
  return units;
}

}  // namespace nearglow
