#include "tools/campaign/Worker.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "models/runner/Tally.h"
#include "tools/campaign/CompiledLane.h"
#include "tools/campaign/Intake.h"
#include "tools/cli/Stopwatch.h"

namespace Campaign {
namespace {

// Each turn is a new process, so nothing grows for longer than this, and workers see each other's
// inputs this often. Turns start short, so that a short campaign reaches every lane.
constexpr double kLongestTurnSeconds = 120;
constexpr double kTurnsPerAge = 3;
constexpr double kTurnsPerLoading = 10;

constexpr size_t kFewestSeeds = 8;
constexpr size_t kGrowthBeforePruning = 500;

class Worker {
 public:
  Worker(const Folder& folder, const Cli::Workspace& workspace, size_t number, double seconds)
      : folder_(folder),
        workspace_(workspace),
        number_(number),
        seconds_(seconds),
        desk_(folder.DeskOf(number)),
        state_(folder.LoadState()),
        intake_(folder, workspace, desk_, state_.limits) {}

  void Run() {
    intake_.EmptyInbox();
    while (HasTime()) {
      std::vector<double> used;
      used.reserve(lanes_.size());
      for (const Lane& lane : lanes_) used.push_back(progress_.lanes[lane.Name()].seconds);
      const Lane& lane = lanes_[NextLane(used, number_)];
      const Cli::Stopwatch spent;
      if (number_ == 0) PruneIfDue(*lane.target);
      if (HasTime()) TakeTurn(lane, TurnSeconds(lane));
      progress_.lanes[lane.Name()].seconds += spent.Seconds();
      Publish(progress_);
      CompileIfDue();
    }
    // A fuzzer names the states that it reached only if it ends well.
    if (number_ == 0 && progress_.states.empty() && !folder_.OutOfSpace()) TakeTurn(lanes_[0], 0);
    Publish(progress_);
  }

 private:
  struct Habits {
    size_t seeds = SIZE_MAX;
    double loading_seconds = 0;
  };

  [[nodiscard]] bool HasTime() const { return age_.Seconds() < seconds_ && !folder_.OutOfSpace(); }

  [[nodiscard]] Fuzzer FuzzerFor(const Lane& lane) const {
    return {workspace_.PathOf(lane.Program()), desk_.Scratch(), state_.limits};
  }

  // libFuzzer stops in the second after its limit.
  int TurnSeconds(const Lane& lane) {
    const double usual = std::min(age_.Seconds() / kTurnsPerAge, kLongestTurnSeconds);
    const double wanted = std::max(usual * lane.target->share,
                                   habits_[lane.Name()].loading_seconds * kTurnsPerLoading);
    return std::max(1, static_cast<int>(std::min(wanted, seconds_ - age_.Seconds())));
  }

  void Publish(const Progress& progress) {
    folder_.Write(desk_.ProgressFile(), Serialise(progress));
    since_published_ = {};
  }

  static void Count(const FuzzerFigures& figures, LaneProgress& lane) {
    lane.programs += figures.programs;
    lane.edges = std::max(lane.edges, figures.edges);
    lane.features = std::max(lane.features, figures.features);
  }

  void TakeTurn(const Lane& lane, int seconds) {
    const Corpus corpus(folder_, *lane.target);
    Habits& habits = habits_[lane.Name()];
    std::vector<fs::path> seeds = corpus.Files();
    std::ranges::shuffle(seeds, random_);
    if (seconds != 0) seeds.resize(std::min(seeds.size(), habits.seeds));

    const Cli::Stopwatch turn;
    habits.loading_seconds = 0;
    const fs::path new_inputs = desk_.NewInputs(lane.target->name);
    const FuzzerRun run =
        FuzzerFor(lane).Fuzz(seeds, new_inputs, seconds, [&](const FuzzerFigures& figures) {
          if (!figures.loaded) habits.loading_seconds = turn.Seconds();
          if (since_published_.Seconds() >= 1) {
            Progress now = progress_;
            Count(figures, now.lanes[lane.Name()]);
            now.lanes[lane.Name()].seconds += turn.Seconds();
            now.programs_a_second = static_cast<double>(figures.programs_a_second);
            Publish(now);
          }
          return !folder_.OutOfSpace();
        });
    Count(FiguresIn(run.log), progress_.lanes[lane.Name()]);
    for (const auto& [name, reached] : Models::TallyFromText(run.tally).states) {
      progress_.states[name] |= reached;
    }

    // While a bug ends turns early, loading the whole corpus each time would leave none for
    // fuzzing.
    const bool mostly_loading = run.failed && habits.loading_seconds > turn.Seconds() / 3;
    habits.seeds = std::max(kFewestSeeds, mostly_loading ? seeds.size() / 2 : seeds.size() * 2);
    if (!run.failed) habits.seeds = SIZE_MAX;

    if (run.failed) {
      const std::string input = run.input.value_or("");
      intake_.Receive({lane.target->name,
                       lane.build,
                       state_.snapshot,
                       run.input.has_value(),
                       {input.begin(), input.end()},
                       ReportIn(run.log)});
      corpus.SetAside(input);
    }
    corpus.Adopt(new_inputs);
  }

  void CompileIfDue() {
    LaneProgress& lane = progress_.lanes[kCompiledLane];
    const LaneProgress before = lane;
    const double seconds =
        CompiledTurnSeconds(lane.seconds, age_.Seconds(), seconds_ - age_.Seconds());
    if (seconds == 0 || folder_.OutOfSpace()) return;
    const Cli::Stopwatch turn;
    TakeCompiledTurn(folder_, workspace_, state_, desk_.Scratch(), seconds, [&](uint64_t programs) {
      lane = {before.seconds + turn.Seconds(), before.programs + programs};
      if (since_published_.Seconds() >= 1) Publish(progress_);
    });
    Publish(progress_);
  }

  // Keeps what either build needs.
  void PruneIfDue(const Target& target) {
    const Corpus corpus(folder_, target);
    const std::vector<fs::path> files = corpus.Files();
    size_t& last_size = size_after_pruning_[target.name];
    const uint64_t limit = state_.limits.corpus_bytes;
    if (files.size() < 2 * last_size + kGrowthBeforePruning && corpus.Bytes() <= limit) return;
    std::set<std::string> needed;
    bool whole = true;
    for (const char* const build : Cli::kBuilds) {
      auto names = FuzzerFor({&target, build}).Needed(corpus, [&](auto&) { return HasTime(); });
      whole &= names && !names->empty();
      if (whole) needed.merge(*names);
    }
    if (folder_.OutOfSpace()) return;
    for (const fs::path& file : files) {
      if (whole && !needed.contains(file.filename())) fs::remove(file);
    }
    if (corpus.Bytes() > limit) corpus.Trim(limit / 4 * 3);
    last_size = corpus.Files().size();
  }

  const Folder& folder_;
  const Cli::Workspace& workspace_;
  const size_t number_;
  const double seconds_;
  const Folder::Desk desk_;
  const State state_;
  const std::vector<Lane> lanes_ = AllLanes();
  const Cli::Stopwatch age_;
  Intake intake_;
  Progress progress_;
  Cli::Stopwatch since_published_;
  std::map<std::string, Habits> habits_;
  std::map<std::string, size_t> size_after_pruning_;
  std::mt19937 random_{std::random_device()()};
};

}  // namespace

void Work(const Folder& folder, const Cli::Workspace& workspace, size_t number, double seconds) {
  Worker(folder, workspace, number, seconds).Run();
}

}  // namespace Campaign
