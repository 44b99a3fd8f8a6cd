#include "io/json/parser.h"

#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <array>
#include <charconv>

#include "core/error.h"
#include "core/text.h"
#include "io/text/cursor.h"

namespace nearglow {
namespace {

/// Lists the values that RapidJSON reports.
class ValueLister : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ValueLister> {
 public:
  using Kind = JsonValue::Kind;

  /// `source` is what `stream` reads a copy of.
  ValueLister(std::string_view source, rapidjson::InsituStringStream& stream, std::vector<JsonValue>& values)
      : source_(source), stream_(&stream), values_(&values) {
    values.clear();
  }

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses these names.
  bool Null() { return add(Kind::null, "null"); }
  bool Bool(bool truth) { return add(Kind::boolean, truth ? "true" : "false"); }
  bool RawNumber(const char* text, unsigned bytes, bool /*copy*/) { return add(Kind::number, {text, bytes}); }
  bool String(const char* text, unsigned bytes, bool /*copy*/) { return add(Kind::string, {text, bytes}); }
  bool Key(const char* text, unsigned bytes, bool /*copy*/) { return key_ = {text, bytes}, true; }
  bool StartObject() { return open(Kind::object); }
  bool StartArray() { return open(Kind::list); }
  bool EndObject(unsigned /*members*/) { return close(); }
  bool EndArray(unsigned /*items*/) { return close(); }
  // NOLINTEND(readability-identifier-naming)

  /// Makes a value of what came before a fault.
  void close_all() {
    while (depth_ > 0) {
      close();
    }
    if (values_->empty()) Null();
  }

 private:
  bool add(Kind kind, std::string_view text) {
    values_->push_back({kind, 1, key_, text});
    return true;
  }

  bool open(Kind kind) {
    if (depth_ == open_.size()) return false;
    open_[depth_++] = values_->size();
    return add(kind, source_.substr(stream_->Tell() - 1));
  }

  bool close() {
    JsonValue& container = (*values_)[open_[--depth_]];
    container.size = static_cast<std::uint32_t>(values_->size() - open_[depth_]);
    container.text = container.text.substr(0, source_.data() + stream_->Tell() - container.text.data());
    return true;
  }

  std::string_view source_;
  rapidjson::InsituStringStream* stream_;
  std::vector<JsonValue>* values_;
  std::string_view key_;
  std::array<std::size_t, max_json_depth> open_;
  std::size_t depth_ = 0;
};

/// 1 for an escaped high surrogate at the start of `text`, 2 for a low one, and otherwise 0.
int surrogate_half(std::string_view text) {
  unsigned code = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(&text[2], text.data() + 6, code, 16);
  return code >> 10 == 0x36 ? 1 : code >> 10 == 0x37 ? 2 : 0;
}

/// Text that was cut within an emoji has half of a surrogate pair, which RapidJSON would refuse.
void replace_lone_surrogates(std::string& text) {
  const std::string_view view = text;
  for (std::size_t at = view.find('\\'); at != std::string::npos; at = view.find('\\', at + 2)) {
    const int half = surrogate_half(view.substr(at));
    if (half == 1 && surrogate_half(view.substr(at + 6)) == 2) {
      at += 6;
    } else if (half != 0) {
      text.replace(at + 2, 4, "FFFD");
    }
  }
}

}  // namespace

const JsonValue& JsonValue::operator[](std::string_view wanted) const {
  static constexpr JsonValue absent;
  for (const JsonValue* member = first(); kind == Kind::object && member != end(); member = member->end()) {
    if (member->key == wanted) return *member;
  }
  return absent;
}

void JsonFault::raise(const FileBytes& file) const {
  const std::string place = fmt::format("line {} (byte {})", line_number(file, offset), format_count(offset));
  if (cause == Cause::cut_short) throw Error("it is cut short: its JSON is unfinished on " + place);
  if (cause == Cause::too_long)
    throw Error(fmt::format("the record on {} is longer than {}, which is the limit", place,
                            format_bytes(max_line_bytes)));
  throw Error(fmt::format("its JSON is faulty on {}: {}", place, what.substr(0, what.rfind('.'))));
}

void JsonParser::move_to(std::size_t offset, std::size_t count) {
  held_ = {};
  held_ = file_->read(offset, std::max(count, step_bytes_));
  begin_ = end_ = offset;
  copy_ = held_.view;
  replace_lone_surrogates(copy_);
}

char JsonParser::at(std::size_t offset) {
  if (offset - begin_ >= held_.view.size()) move_to(offset, 1);
  return held_.view[offset - begin_];
}

std::size_t JsonParser::skip_gap(std::size_t offset) {
  const auto is_gap = [](char c) {
    return c == ',' || c == '\n' || c == ' ' || c == '\r' || c == '\t' || c == '\x1e';
  };
  while (offset < file_->size() && is_gap(at(offset))) {
    ++offset;
  }
  return offset;
}

std::optional<JsonFault> JsonParser::parse(std::size_t offset, std::size_t most_bytes) {
  using namespace rapidjson;
  using enum JsonFault::Cause;
  constexpr unsigned flags =
      kParseInsituFlag | kParseStopWhenDoneFlag | kParseNumbersAsStringsFlag | kParseNanAndInfFlag;
  constexpr std::size_t longest_escape_bytes = 12;  // A fault is reported at the start of one.
  if (offset < end_ || offset - begin_ >= held_.view.size()) move_to(offset, 1);
  for (;;) {
    const std::string_view source = held_.view.substr(offset - begin_);
    InsituStringStream stream(&copy_[offset - begin_]);
    ValueLister lister(source, stream, values_);
    const ParseResult result = rapidjson::Reader().Parse<flags>(stream, lister);
    end_ = offset + stream.Tell();
    if (!result.IsError()) return std::nullopt;

    lister.close_all();
    const std::size_t place = offset + result.Offset();
    if (result.Code() == kParseErrorTermination) return JsonFault{syntax, place, "It is nested too deep"};
    const bool is_last = offset + source.size() == file_->size();
    if (result.Offset() + (is_last ? 0 : longest_escape_bytes) < source.size())
      return JsonFault{syntax, place, GetParseError_En(result.Code())};
    if (is_last) return JsonFault{cut_short, place};
    if (source.size() >= most_bytes) return JsonFault{too_long, offset};
    move_to(offset, std::min(4 * source.size(), most_bytes));
  }
}

}  // namespace nearglow
