#pragma once

#include "app/render/renderer.h"
#include "app/workspace/jobs.h"
#include "app/workspace/messages.h"
#include "core/neighbours.h"
#include "dataset/filter_syntax_error.h"
#include "dataset/summary.h"
#include "io/export/export.h"

namespace nearglow {

/// What a user can ask in the window. Whatever reads a whole column runs in the background, and takes effect
/// in a later update(). A question that cannot be answered changes nothing, and the news says why.
class Questions {
 public:
  Questions(Viewer& viewer, Messages& messages) : viewer_(viewer), messages_(messages) {}

  /// Takes in the answers that have arrived. Call it before each frame.
  void update();

  /// Waits for files that are being saved, and drops all other work.
  void finish();

  /// Drops all that was asked of the last source.
  void forget();

  /// For changes that need no reading, such as a pin or a hidden category.
  void revise(const std::function<void(RowState&)>& change);

  /// With no column, the points get their own colours back.
  void color(const ColorRequest& request);
  /// Goes `step` columns on, or back.
  void color_next(int step);

  void filter(const std::string& where);

  /// Goes to the first row with this text, or to the next if the text is the same as before.
  void search(const std::string& text);
  void next_match();

  void select(const Enclosed& gesture);
  void select_all();
  void invert_selection();

  /// The selection, or else all that is kept.
  CountedRows rows_to_export() const;
  void export_to(const std::string& path, const ExportOptions& options);

  /// Shows the same file with other columns as its axes.
  void set_axes(const std::vector<std::size_t>& axes);

  /// The points nearest a row that can be picked, without the row itself.
  const std::vector<Neighbour>& neighbours_of(Row row);

  struct Matches {
    std::string text;
    SharedRows rows;
    SharedRows among;  ///< The rows that were kept when these were counted.
    Row count = 0;     ///< Of those that can be shown.
    Row number = 0;    ///< Of the current one, from 1.
  };
  const Matches& matches() const { return matches_; }
  const std::optional<FilterSyntaxError>& syntax_error() const { return syntax_error_; }
  /// Of the selection. Empty while it is being made.
  const std::vector<ColumnSummary>& summary() const { return summary_; }
  JobQueue& tasks() { return tasks_; }

 private:
  using Work = std::function<JobQueue::Finish(const Records&, Progress&)>;
  void start(JobQueue::Kind kind, const std::string& title, const Work& work);
  void summarise();
  /// Returns those that can be shown.
  RowSet count_matches(std::optional<Row> current);
  /// The rows that have a position and are kept.
  RowSet pickable_rows() const;

  Viewer& viewer_;
  Messages& messages_;
  Matches matches_;
  std::optional<FilterSyntaxError> syntax_error_;
  std::string wanted_color_;

  std::vector<ColumnSummary> summary_;
  std::pair<SharedRows, std::vector<std::size_t>> summarised_;

  std::vector<Neighbour> neighbours_;
  std::optional<std::tuple<Row, SharedRows, double, std::size_t>> neighbours_for_;

  JobQueue tasks_;
};

}  // namespace nearglow
