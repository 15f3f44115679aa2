#include "properties/explore/Search.h"

#include <string>

#include "models/harness/Executor.h"
#include "models/runner/Run.h"
#include "models/runner/WatchedRun.h"
#include "properties/explore/Setup.h"

namespace Explore {
namespace {

constexpr Models::Operation kOneStep = {Models::Opcode::kStep, {1}};
// Many times what a cycle over kMaxObjects takes.
constexpr size_t kMostSteps = 1000;

class Searcher {
 public:
  Searcher(const Scenario& scenario, const Announce& announce)
      : scenario_(scenario),
        announce_(announce),
        collection_(ParseLines(scenario.collection).operations),
        after_mutation_(ParseLines(scenario.after_mutation).operations),
        program_(ParseLines("heap " + std::string(scenario.heap))) {}

  void Check(const Graph& graph) {
    const ObjectSet splits = scenario_.with_old_objects ? 1U << graph.size : 1;
    for (ObjectSet old = 0; old < splits; ++old) {
      program_.operations.clear();
      AppendGraph(graph, old, scenario_, program_.operations);
      Append(collection_);
      if (scenario_.Mutates()) {
        MutateBeforeEachStep(graph);
      } else {
        Run();
      }
    }
  }

  [[nodiscard]] uint64_t Programs() const { return programs_; }

 private:
  void Append(const Operations& more) {
    program_.operations.insert(program_.operations.end(), more.begin(), more.end());
  }

  void Run() {
    announce_(program_);
    Models::RunOrDie(program_);
    ++programs_;
  }

  // Runs the program, adding steps of one unit until its cycle ends.
  void StepToTheEnd() {
    announce_(program_);
    const Models::WatchedRun run(program_);
    Models::Executor executor(program_.heap);
    for (const Models::Operation& operation : program_.operations) executor.Execute(operation);
    const Models::World& world = executor.GetWorld();
    for (size_t steps = 0; !world.Failed() && world.CurrentPhase() != Models::Phase::kIdle;) {
      if (++steps > kMostSteps) {
        run.Fail(NameOf(Models::Oracle::kProgress), world.operation, "the cycle does not end");
      }
      program_.operations.push_back(kOneStep);
      announce_(program_);
      executor.Execute(kOneStep);
    }
    if (const std::optional<Models::Failure> failure = executor.Finish().failure) {
      run.Fail(NameOf(failure->oracle), failure->operation, failure->difference);
    }
  }

  void MutateBeforeEachStep(const Graph& graph) {
    const size_t started = program_.operations.size();
    StepToTheEnd();
    Run();
    const std::vector<Mutation> mutations =
        scenario_.change == Change::kFields ? AllMutations(graph) : AllTransfers(graph);
    for (size_t length = program_.operations.size(); length-- > started;) {
      for (const Mutation& mutation : mutations) {
        program_.operations.resize(length);
        AppendMutation(graph, mutation, scenario_, program_.operations);
        Append(after_mutation_);
        Run();
      }
    }
  }

  const Scenario& scenario_;
  const Announce& announce_;
  const Operations collection_;
  const Operations after_mutation_;
  Models::Program program_;
  uint64_t programs_ = 0;
};

}  // namespace

Models::Tally Search(const Scenario& scenario, Extent extent, Shard shard, const Announce& announce,
                     const std::function<void(uint64_t)>& progress) {
  Searcher searcher(scenario, announce);
  uint64_t dealt = 0;
  uint64_t graphs = 0;
  ForEachGraph(extent, [&](const Graph& graph) {
    if (dealt++ % shard.count != shard.index) return;
    searcher.Check(graph);
    ++graphs;
    progress(searcher.Programs());
  });
  Models::Tally tally;
  tally.counts = {{scenario.DealtCount(), dealt},
                  {scenario.GraphsCount(), graphs},
                  {scenario.ProgramsCount(), searcher.Programs()}};
  return tally;
}

}  // namespace Explore
