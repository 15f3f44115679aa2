#include "models/explain/Page.h"

#include <fmt/core.h>

#include "models/program/Text.h"

namespace Models {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kMarkup =
#include "models/explain/Markup.inc"
    ;
constexpr std::string_view kStyle =
#include "models/explain/Style.inc"
    ;
constexpr std::string_view kScript =
#include "models/explain/Script.inc"
    ;

// Without a "<", no text can end the script element that holds it.
std::string Embed(const Json& data) {
  std::string embedded;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    embedded += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  return embedded;
}

}  // namespace

Json ParseFrames(std::string_view lines) {
  Json frames = Json::array();
  for (size_t end = 0; (end = lines.find('\n')) != std::string_view::npos;) {
    frames.push_back(Json::parse(lines.substr(0, end)));
    lines.remove_prefix(end + 1);
  }
  return frames;
}

std::string WritePage(const Explanation& explanation, const Graphviz& graphviz) {
  const Program& program = explanation.input.program;
  Json data = {{"file", explanation.file},
               {"build", explanation.build},
               {"header", Print(Program{program.heap, {}, {}})},
               {"recorded", program.provenance.oracle + ' ' + program.provenance.difference},
               {"operations", Json::array()},
               {"lines", explanation.input.lines},
               {"failure", nullptr},
               {"frames", explanation.frames},
               {"layouts", LayOut(explanation.frames, graphviz)}};
  for (const Operation& operation : program.operations) {
    data["operations"].push_back(Print(operation));
  }
  if (const std::optional<Finding>& finding = explanation.finding) {
    data["failure"] = {{"kind", finding->Kind()},
                       {"difference", finding->Difference()},
                       {"step", finding->operation + 1},
                       {"log", finding->log}};
  }
  return fmt::format(fmt::runtime(kMarkup), fmt::arg("style", kStyle), fmt::arg("script", kScript),
                     fmt::arg("data", Embed(data)));
}

}  // namespace Models
