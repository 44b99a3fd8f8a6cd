#include "io/json/index.h"

#include "core/error.h"

namespace nearglow {

/// The records that start in one stretch of the text.
struct JsonIndex::Batch {
  JsonSchema schema;
  std::size_t begin = 0;
  std::size_t end = 0;  ///< Where the next record starts, or the fault or the "]" is.
  Row rows = 0;
  std::vector<Checkpoint> checkpoints;
  std::optional<JsonFault> fault;
  bool is_closed = false;  ///< By a "]".

  /// Reads the records from `offset` to `limit`.
  void scan(JsonParser& parser, std::size_t offset, std::size_t limit) {
    constexpr std::size_t checkpoint_bytes = 8 << 10;
    for (begin = end = offset; end < limit; end = parser.skip_gap(parser.end_offset())) {
      const char first = parser.at(end);
      is_closed = first == ']';
      if (is_closed) return;
      fault = first == '{' || first == 'n'
                  ? parser.parse(end)
                  : JsonFault{JsonFault::Cause::syntax, end, "A record must be an object"};
      if (fault) return;
      if (checkpoints.empty() || end - checkpoints.back().offset >= checkpoint_bytes)
        checkpoints.push_back({end, rows});
      schema.add(parser.value());
      ++rows;
    }
  }

  /// Guesses that a record starts where an object follows an object. If that is within a string or an inner
  /// list, the scan soon stops, and the search goes on from there.
  static std::optional<Batch> guess(const FileBytes& text, const JsonSchema& empty, std::size_t offset,
                                    std::size_t limit) {
    constexpr int most_guesses = 64;
    JsonParser parser(text, step_bytes);
    for (int guesses = 0; offset < limit && guesses < most_guesses;) {
      if (parser.at(offset++) != '}') continue;
      offset = parser.skip_gap(offset);
      if (offset >= limit || parser.at(offset) != '{') continue;
      Batch batch{empty};
      batch.scan(parser, offset, limit);
      if (!batch.fault && !batch.is_closed) return batch;
      if (batch.fault && batch.fault->cause != JsonFault::Cause::syntax) break;
      offset = batch.fault ? batch.fault->offset : batch.end;
      ++guesses;
    }
    return std::nullopt;
  }
};

JsonIndex::JsonIndex(SharedBytes text, std::size_t begin, const JsonSchema& schema,
                     const ProgressRange& progress)
    : text_(std::move(text)), schema_(schema) {
  constexpr std::size_t batch_bytes = 512 << 10;
  constexpr std::size_t round_bytes = 256 * batch_bytes;
  const std::size_t size = text_->size();
  const auto share = [&](std::size_t offset) {
    return static_cast<double>(offset) / static_cast<double>(size);
  };

  JsonParser parser(*text_, 4 << 10);
  std::size_t offset = parser.skip_gap(begin);
  Row row = 0;
  bool is_closed = false;
  const auto accept = [&](const Batch& batch) {
    if (batch.fault) batch.fault->raise(*text_);
    for (const Checkpoint& checkpoint : batch.checkpoints) {
      checkpoints_.push_back({checkpoint.offset, row + checkpoint.row});
    }
    schema_.add(batch.schema);
    row += batch.rows;
    offset = batch.end;
    is_closed = batch.is_closed;
    progress.check();
  };
  const auto scan_to = [&](std::size_t limit) {
    if (is_closed || offset >= limit) return;
    Batch batch{schema};
    batch.scan(parser, offset, limit);
    accept(batch);
  };

  // Speculative parallel parsing: a guessed batch counts only if the records before it end at its start.
  while (offset < size && !is_closed) {
    const std::size_t start = offset;
    const std::size_t end = std::min(start + round_bytes, size);
    std::vector<std::optional<Batch>> guesses((end - start + batch_bytes - 1) / batch_bytes);
    in_parallel(end - start, batch_bytes, progress.part(share(start), share(end)),
                [&](std::size_t first, std::size_t last) {
                  try {
                    guesses[first / batch_bytes] = Batch::guess(*text_, schema, start + first, start + last);
                  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a real fault is met again.
                  }
                });
    for (const std::optional<Batch>& guess : guesses) {
      if (guess) scan_to(guess->begin);
      if (guess && !is_closed && guess->begin == offset) accept(*guess);
    }
    scan_to(end);
  }
  checkpoints_.push_back({offset, row});
}

}  // namespace nearglow
