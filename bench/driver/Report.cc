#include "bench/driver/Report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace Bench {
namespace {

// About three digits, and never an exponent.
std::string Number(double value) {
  const int decimals = value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : value >= 0.01 ? 3 : 4;
  return fmt::format("{:.{}f}", value, decimals);
}

const char* MetOrMissed(bool met) { return met ? "met" : "MISSED"; }

std::vector<Metric> MetricsOf(const Contest& contest) {
  std::vector<Metric> metrics;
  for (const Metric& metric : kMetrics) {
    if (contest.series.front().samples.contains(metric.key)) metrics.push_back(metric);
  }
  return metrics;
}

std::string TableOf(const Contest& contest) {
  const std::vector<Metric> metrics = MetricsOf(contest);
  std::string text = fmt::format("{:18}", contest.workload);
  for (const Metric& metric : metrics) text += fmt::format("{:>13}", metric.title);
  for (const Series& series : contest.series) {
    text += fmt::format("\n  {:16}", series.heap);
    for (const Metric& metric : metrics) {
      const Spread spread = series.Summarise(metric.key).value();
      const double percent = 50 * (spread.most - spread.least) / spread.median;
      text += fmt::format("{:>13}", fmt::format("{} ±{:.0f}%", Number(spread.median), percent));
    }
  }
  if (contest.LeadIn(metrics.front().key)) {
    text += fmt::format("\n  {:16}", "best peer / ours");
    for (const Metric& metric : metrics) {
      text += fmt::format("{:>12.2f}x", contest.LeadIn(metric.key).value().ratio);
    }
  }
  for (const Series& series : contest.series) {
    if (series.heap != kOurs || !series.movable_share) continue;
    text += fmt::format("\n  {:.0f}% of our entities can move.", 100 * *series.movable_share);
  }
  return text + "\n\n";
}

std::string LineOf(const Verdict& verdict) {
  std::string line =
      fmt::format("{:8}{:18}{:13}{:6.2f}x against {}; the target is {}x",
                  verdict.Judged() ? MetOrMissed(verdict.Met()) : "?", verdict.workload,
                  verdict.metric.title, verdict.lead.ratio, verdict.lead.peer, verdict.wanted);
  if (!verdict.Judged()) {
    line += fmt::format("; not judged without {}", fmt::join(verdict.left_out, ", "));
  }
  return line + '\n';
}

std::string ChartOf(const Contest& contest, const Metric& metric) {
  std::string script = "$bars << END\n";
  for (const Series& series : contest.series) {
    const Spread spread = series.Summarise(metric.key).value();
    script +=
        fmt::format("{} {} {} {} {} {}\n", series.heap, spread.median, spread.least, spread.most,
                    series.heap == kOurs ? 0x1f77b4 : 0xb0b0b0, Number(spread.median));
  }
  return script + fmt::format(R"(END
set title '{}: {}'
plot [-0.6:{}-0.4] [0:*] $bars using 0:2:5:xtic(1) with boxes linecolor rgb variable, \
  $bars using 0:2:3:4 with yerrorbars linecolor 'black' pointtype 0, \
  $bars using 0:4:(strcol(6)) with labels offset 0,0.6
)",
                              contest.workload, metric.title, contest.series.size());
}

}  // namespace

std::string ToTable(const Comparison& comparison) {
  std::string text =
      "Medians, ± half the range. Times in ms are for one unit of work, such as a frame.\n\n";
  for (const Contest& contest : comparison.contests) text += TableOf(contest);
  const std::vector<Verdict> verdicts = comparison.Judge();
  for (const Verdict& verdict : verdicts) text += LineOf(verdict);
  text += fmt::format("{} of {} targets met", std::ranges::count_if(verdicts, &Verdict::Met),
                      verdicts.size());
  const auto unjudged = std::ranges::count(verdicts, false, &Verdict::Judged);
  if (unjudged != 0) text += fmt::format(", and {} not judged", unjudged);
  return text + ". They are set for the full scale and every peer.";
}

std::string ToTable(const Costs& costs) {
  constexpr const char* kRow = "{:29}{:>9}{:>9}{:>9}{:>11}{:>14}{:>9}\n";
  std::string text = fmt::format(
      "Unchecked ns for each item, among {} (small) and {} (large). Ratios are the worse of the "
      "two.\nInstructions are for each of {} items. Growth is for ten times the items.\n\n",
      costs.timed_sizes[0], costs.timed_sizes[1], costs.counted_sizes[2]);
  text += fmt::format(kRow, "operation", "small", "large", "/ twin", "checked /", "instructions",
                      "growth");
  std::string slow;
  std::string steep;
  for (const OperationCost& cost : costs.operations) {
    const auto times = [](double ratio) { return ratio == 0 ? "" : fmt::format("{:.1f}x", ratio); };
    text += fmt::format(
        kRow, cost.name, Number(cost.unchecked.nanoseconds[0]),
        Number(cost.unchecked.nanoseconds[1]), times(cost.TwinRatio()), times(cost.CheckedRatio()),
        Number(cost.unchecked.instructions[2] / static_cast<double>(costs.counted_sizes[2])),
        times(cost.Growth()));
    if (cost.CheckedRatio() > kMostCheckedRatio) slow += " " + cost.name;
    if (cost.Growth() > kMostGrowth) steep += " " + cost.name;
  }
  const auto limit = [](const std::string& rule, const std::string& past) {
    return fmt::format("\n{:8}{}{}{}", MetOrMissed(past.empty()), rule,
                       past.empty() ? "" : ", except:", past);
  };
  return text + limit(fmt::format("The checked build is within {}x", kMostCheckedRatio), slow) +
         limit(fmt::format("Growth is within {}x", kMostGrowth), steep) +
         fmt::format("\n{:8}Memory.h adds {:.2f} s to a compilation; the target is {:.2f} s",
                     MetOrMissed(costs.header_seconds < kMostHeaderSeconds), costs.header_seconds,
                     kMostHeaderSeconds);
}

std::string ToGnuplot(const Comparison& comparison) {
  constexpr std::array<std::string_view, 5> kPlotted = {"wall_s", "cpu_s", "peak_mb", "resident_mb",
                                                        "pause_p999_ms"};
  // A workload has resident memory or pauses, so that a row has four charts.
  std::string script =
      fmt::format(R"(
set terminal svg size 1600,{} font 'sans,11' noenhanced background 'white'
set multiplot layout {},4 title 'Median and range. Less is better.'
set style fill solid noborder
set boxwidth 0.7
set border 3
set pointintervalbox 0
set tics nomirror
set offsets 0, 0, graph 0.15, 0
unset key
)",
                  40 + 200 * comparison.contests.size(), comparison.contests.size());
  for (const Contest& contest : comparison.contests) {
    for (const Metric& metric : MetricsOf(contest)) {
      if (std::ranges::count(kPlotted, metric.key) != 0) script += ChartOf(contest, metric);
    }
  }
  return script + "unset multiplot\n";
}

}  // namespace Bench
