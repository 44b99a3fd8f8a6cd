// Fuzzes what a server reads from the network: a view's messages, and a request's target and headers.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>

#include "app/remote/access.h"
#include "app/remote/protocol.h"
#include "core/error.h"
#include "core/text.h"

namespace nearglow {
namespace {

constexpr auto message_seeds = std::to_array<std::string_view>(
    {R"({"type":"size","width":800,"height":600,"scale":1.5,"hidden":false})",
     R"({"type":"move","x":1.5,"y":-2})",
     R"({"type":"press","button":2,"x":1,"y":2,"shift":true,"again":true})",
     R"({"type":"release","button":0})", R"({"type":"wheel","x":1,"y":2,"notches":-1,"sideways":0})",
     R"({"type":"key","name":"Left","control":true})", R"({"type":"text","text":"é€\ud83d\ude00","us":"q"})",
     R"({"type":"paste","text":"x > 1"})", R"({"type":"drawn","number":7,"seconds":0.01})",
     R"({"type":"fetch","file":0,"offset":512})", "/?token=secret\nlocalhost:80\nhttp://localhost:80"});

void ensure(bool holds) {
  if (!holds) std::abort();
}

void check_input(const Input& input) {
  ensure(!std::holds_alternative<Dropped>(input) && !std::holds_alternative<Command>(input));
  if (const auto* moved = std::get_if<CursorMoved>(&input)) ensure(std::isfinite(moved->px.x + moved->px.y));
  if (const auto* pressed = std::get_if<Pressed>(&input)) ensure(static_cast<unsigned>(pressed->button) < 3);
  if (const auto* typed = std::get_if<Typed>(&input))
    ensure(typed->character >= ' ' && typed->character < 0x110000);
}

void fuzz_message(std::string_view text) {
  try {
    const ViewMessage message = parse_view_message(text);
    if (const auto* inputs = std::get_if<std::vector<Input>>(&message))
      std::ranges::for_each(*inputs, check_input);
    if (const auto* size = std::get_if<ViewResized>(&message))
      ensure(size->size_px.x > 0 && size->size_px.y > 0 &&
             size->size_px.x * size->size_px.y <= most_remote_pixels);
  } catch (const Error& refusal) {
    ensure(printable(refusal.what()) == refusal.what());
  }
}

void fuzz_request(std::string_view text) {
  const std::vector<std::string> lines = split(text, "\n");
  if (lines.size() < 3 || !Access{"secret"}.why_forbidden({lines[0], lines[1], lines[2]}).empty()) return;
  // The host goes into a header of the response.
  ensure(lines[0].find("token=secret") != std::string::npos &&
         lines[1].find_first_of(";\r'") == std::string::npos);
}

}  // namespace
}  // namespace nearglow

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names them.

/// Puts the seeds in the corpus, if the last argument is one that does not exist yet.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  if (*argc < 2 || corpus.string().starts_with('-') || std::filesystem::exists(corpus)) return 0;
  std::filesystem::create_directory(corpus);
  for (std::size_t seed = 0; seed < nearglow::message_seeds.size(); ++seed) {
    std::ofstream(corpus / std::to_string(seed)) << nearglow::message_seeds.at(seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  nearglow::fuzz_message({bytes, size});
  nearglow::fuzz_request({bytes, size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
