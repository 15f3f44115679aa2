#include "tools/validate/Report.h"

#include <algorithm>
#include <cmath>

#include "tools/cli/Median.h"

namespace Validate {
namespace {

// By chance alone, five runs all beat five others once in 126 times.
constexpr size_t kLeastRounds = 5;
// The layout of a program in memory moves its figures by about this much.
constexpr double kLeastChange = 0.03;

double Share(double part, double whole) { return whole == 0 ? 0 : part / whole; }

double HalfRange(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return Share((most - least) / 2, Cli::Median(values));
}

}  // namespace

std::string Report::Blame(const Fault& found) {
  fault = found;
  return "unsafe";
}

std::string Report::Doubt(Fault found, const std::string& why) {
  found.summary += "; " + why;
  doubts.push_back(found);
  return "in doubt";
}

const char* Report::Verdict() const {
  if (fault) return "unsafe";
  if (!doubts.empty()) return "cannot tell";
  return safety_examined ? "no fault found" : "safety not examined";
}

Models::Tally Report::Covered() const {
  Models::Tally total;
  for (const StageResult& stage : stages) total += stage.covered;
  return total;
}

double Comparison::Before() const { return Cli::Median(before); }
double Comparison::After() const { return Cli::Median(after); }
double Comparison::Change() const { return Share(After() - Before(), Before()); }
double Comparison::Noise() const { return std::max(HalfRange(before), HalfRange(after)); }

bool Comparison::IsClear() const {
  const bool apart = std::ranges::max(before) < std::ranges::min(after) ||
                     std::ranges::max(after) < std::ranges::min(before);
  return apart && before.size() >= kLeastRounds && std::abs(Change()) >= kLeastChange;
}

}  // namespace Validate
