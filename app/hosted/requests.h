#pragma once

#include <nlohmann/json.hpp>

#include "app/hosted/hosted_viewer.h"

/// What the Python package asks of a viewer, in its own process or through a pipe. This is no public
/// interface: api/python/nearglow/_channels.py is its other half.
namespace nearglow {

using Request = nlohmann::json;

/// Gives a new viewer its points.
using Opener = std::function<void(HostedViewer&, Surface)>;

/// Makes the viewer that an "open" request describes.
std::unique_ptr<HostedViewer> open_viewer(const Request& request, const Opener& give_points);

/// The reply, as packet_of makes it. To "open" it says where a server listens. `rows` came with the request.
std::string answer(HostedViewer& viewer, const Request& request, std::span<const Row> rows);

}  // namespace nearglow
