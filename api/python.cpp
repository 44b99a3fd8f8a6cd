// The one function through which the Python package drives a viewer. nearglow.h leaves it out, since it may
// change with any release.

#include "api/python_columns.h"
#include "api/viewer_handle.h"
#include "app/hosted/requests.h"
#include "io/file_source.h"

using namespace nearglow;

namespace {

/// What is wrong with a table or a keyword in memory is a bad argument, though the same in a file is not.
template <class Call>
void as_arguments(const Call& call) {
  try {
    call();
  } catch (const OutOfMemory&) {
    throw;
  } catch (const FilterSyntaxError&) {
    throw;
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

/// Arrays keep the colours of `content` unless the description has others.
CallerPoints::Content content_described(const nlohmann::json& description, CallerPoints::Content content) {
  ArraySource::Arrays& arrays = content.arrays;
  if (description.contains("table")) {
    Dataset dataset = dataset_in_memory(arrays.name, table_described(description["table"]),
                                        {.axes = description.at("axis_names")});
    if (description.contains("rgb")) {
      dataset.colors = colors_described(description["rgb"]);
      dataset.color_columns.clear();
    }
    return {.arrays = {.name = arrays.name},
            .table = std::make_shared<FileSource>(std::move(dataset), Paths(""))};
  }
  content.table.reset();
  content.points.emplace(pointer_in<nearglow_points>(description.at("points")));
  arrays.axis_names = description.at("axis_names");
  if (!description.contains("color")) return content;

  arrays.column.reset();
  arrays.colors.reset();
  content.values.reset();
  if (description.contains("column")) arrays.column = column_described(description["column"]);
  if (description.contains("rgb"))
    arrays.colors = std::make_shared<Buffer<PackedColor>>(colors_described(description["rgb"]));
  if (description.contains("values")) {
    const nlohmann::json& values = description["values"];
    content.values = {description["color"], pointer_in<void>(values.at("address")), values.at("stride"),
                      values.at("itemsize") == 4 ? NumberType::float32 : NumberType::float64};
  }
  return content;
}

nearglow_viewer* open_described(const Request& request) {
  const nlohmann::json& description = request.at("content");
  CallerPoints::Content content{.arrays = {.name = request.at("name"), .is_live = request.at("is_live")}};
  as_arguments([&] { content = content_described(description, content); });
  const Turn turn;
  return new_viewer(content.points ? content.points->gpu : std::nullopt, [&](nearglow_viewer& handle) {
    handle.open = open_viewer(request, [&](HostedViewer& viewer, Surface) {
      as_arguments([&] { handle.points.emplace(viewer, content, description.value("color", "")); });
      if (content.table) std::ranges::for_each(content.table->info().notes, viewer.workspace().messages.log);
    });
  });
}

void take_content(nearglow_viewer& viewer, const nlohmann::json& description) {
  CallerPoints& callers = viewer.points.value();
  CallerPoints::Content content = content_described(description, callers.content());
  viewer.open->workspace().ui.is_driven = true;
  if (!description.contains("color") && content.arrays.is_live)
    return callers.move_to(content.points.value());
  std::optional<ColorRequest> color;
  if (description.contains("color")) {
    if (description.contains("rgb") && !viewer.open->workspace().cloud().info().has_colors())
      callers.forget_color();
    color = {.column = description["color"], .scale = viewer.open->options().view.rows.color.scale};
    if (description.contains("range"))
      require(color->read_range(description["range"].get<std::string>()),
              "color_range must be two rising numbers or times");
  }
  callers.replace(std::move(content), color);
}

}  // namespace

/// `*viewer` is null for the request that opens one. The reply is empty once the viewer is closed, and is
/// valid until this thread's next request.
extern "C" nearglow_status nearglow_python_request(nearglow_viewer** viewer, const char* text,
                                                   const uint64_t* rows, uint64_t row_count,
                                                   const char** reply, uint64_t* reply_bytes) {
  thread_local std::string packet;
  return guarded([&] {
    packet = {};
    const Request request = Request::parse(text);
    const std::string what = request.at("do");
    if (what == "open") *viewer = open_described(request);
    const bool only_reads = what == "state" || what == "selected" || what == "annotations";
    use_viewer(*viewer, only_reads ? Use::reading : Use::changing, [&] {
      nearglow_viewer& handle = **viewer;
      CallerPoints& callers = handle.points.value();
      if (what != "open" && request.contains("content")) {
        as_arguments([&] { take_content(handle, request["content"]); });
      } else if (!only_reads) {
        callers.before_reading();
      }
      packet = answer(*handle.open, request, {rows, row_count});
      if (!only_reads) callers.after_reading();
    });
    *reply = packet.data();
    *reply_bytes = packet.size();
  });
}
