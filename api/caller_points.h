#pragma once

#include "api/boundary.h"
#include "app/hosted/hosted_viewer.h"
#include "dataset/array_source.h"

namespace nearglow {

/// Keeps a viewer in step with what its caller shows in it.
class CallerPoints {
 public:
  /// One number for each point, where the points lie.
  struct LiveValues {
    std::string name;
    const void* data;
    std::uint64_t stride_bytes;
    NumberType type;
  };

  /// What may change from one step to the next. It is arrays, or else `table`.
  struct Content {
    std::optional<BorrowedPoints> points;
    ArraySource::Arrays arrays;  ///< Less the positions and `values`, which come from the fields beside it.
    std::optional<LiveValues> values;
    SharedSource table;
  };

  /// Gives the viewer its first points, with its options' rows. With no `color`, it leaves the colouring out.
  CallerPoints(HostedViewer& viewer, Content content, const std::string& color);

  const Content& content() const { return content_; }

  /// Takes other content. The colouring changes only if `color` is given and is another than the last that
  /// was, so that the user's choice of a column lasts.
  void replace(Content content, const std::optional<ColorRequest>& color = std::nullopt);
  /// The same for content that differs only in where live points lie.
  void move_to(const BorrowedPoints& points);
  /// Has the next colouring taken even if it is like the last.
  void forget_color() { last_color_.reset(); }

  /// These two surround whatever reads the points.
  void before_reading();
  void after_reading();

 private:
  SharedSource source_of(const Content& content, Engine& engine) const;

  HostedViewer& viewer_;
  Content content_;
  std::optional<ColorRequest> last_color_;
  bool is_replaced_ = false;
};

}  // namespace nearglow
