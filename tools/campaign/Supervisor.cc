#include "tools/campaign/Supervisor.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <thread>

#include "models/runner/Files.h"
#include "tools/campaign/Corpus.h"
#include "tools/campaign/Ledger.h"
#include "tools/campaign/Processes.h"
#include "tools/campaign/Review.h"
#include "tools/campaign/Snapshot.h"
#include "tools/cli/Process.h"
#include "tools/cli/Stopwatch.h"

namespace Campaign {
namespace {

void TakeOver(const Folder& folder, const Lock& lock) {
  // The processes of a campaign that was just killed take a moment to end.
  for (const Cli::Stopwatch waited; !lock.TryToTake();) {
    if (waited.Seconds() > 2) {
      throw std::runtime_error(fmt::format(
          "another campaign is running in {}; watch it with `./testbed findings`, or choose "
          "another --dir",
          folder.Root().native()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

void ClearDesks(const Folder& folder) {
  fs::create_directories(folder.Work());
  fs::create_directories(folder.Inbox());
  for (const fs::path& root : fs::directory_iterator(folder.Work())) {
    const Folder::Desk desk{root};
    for (const Target& target : kTargets) Corpus(folder, target).Adopt(desk.NewInputs(target.name));
    if (!fs::exists(desk.Pending())) continue;
    fs::rename(desk.Pending(), folder.Inbox() / NameForContents(Models::ReadFile(desk.Pending())));
  }
  fs::remove_all(folder.Work());
}

void Add(Progress& total, const Progress& part) {
  for (const auto& [name, lane] : part.lanes) {
    LaneProgress& sum = total.lanes[name];
    sum = {sum.seconds + lane.seconds, sum.programs + lane.programs,
           std::max(sum.edges, lane.edges), std::max(sum.features, lane.features)};
  }
  for (const auto& [name, reached] : part.states) total.states[name] |= reached;
  total.programs_a_second += part.programs_a_second;
}

class Supervisor {
 public:
  Supervisor(const Folder& folder, const Cli::Workspace& workspace, const Plan& plan,
             const Observer& observer)
      : folder_(folder),
        workspace_(workspace),
        plan_(plan),
        observer_(observer),
        state_(folder.LoadState()) {}

  void Prepare() {
    RemovePartialFiles(folder_.Root());
    ClearDesks(folder_);
    for (const fs::path& source : plan_.merge) {
      observer_.on_event(fmt::format("Merged {} new inputs from {}.", MergeInto(folder_, source),
                                     source.native()));
    }
    const bool resuming = !state_.finished && state_.run_seconds > 0;
    ChoosePrograms(resuming && !plan_.rebuild);
    for (const Target& target : kTargets) {
      const Corpus corpus(folder_, target);
      corpus.Adopt(corpus.Path());  // Names any file that was copied in by hand.
      for (const fs::path& seed : FilesIn(workspace_.Root() / target.seeds)) {
        corpus.Add(Models::ReadFile(seed));
      }
    }
    // A shorter --time than is already spent asks for a new run.
    const bool shortened = plan_.seconds != state_.time && plan_.seconds <= state_.run_seconds;
    if (!resuming || shortened) state_.run_seconds = 0;
    state_.time = plan_.seconds;
    state_.finished = false;
    state_.limits = plan_.limits;
    state_.progress.programs_a_second = 0;
    folder_.Save(state_);
    folder_.HoldReserve();
    observer_.on_event(fmt::format("{} commit {} for {:.0f} s, {} at a time, in {}.",
                                   state_.run_seconds > 0 ? "Resuming" : "Fuzzing",
                                   state_.snapshot.commit, SecondsLeft(), plan_.jobs,
                                   folder_.Root().native()));
  }

  void Run() {
    const State start = state_;
    const Descriptor errors;
    std::vector<Cli::Process> workers;
    for (size_t i = 0; i < plan_.jobs; ++i) {
      fs::create_directories(folder_.DeskOf(i).root);
      workers.push_back(
          {.arguments = {folder_.Programs() / kWorkerProgram, folder_.Root(), std::to_string(i),
                         std::to_string(SecondsLeft()), std::to_string(getpid())},
           .environment = {{"TESTBED_PROGRAMS", folder_.Programs()},
                           {"TMPDIR", folder_.DeskOf(i).root}},
           .output = errors.Path()});
    }
    const Cli::Stopwatch age;
    Cli::Stopwatch since_saved;
    const auto check_workers = [&] {
      const std::string said = Models::ReadFile(errors.Path());
      if (!said.empty()) throw std::runtime_error("a worker cannot go on: " + said);
    };
    const std::vector<int> exit_codes = Cli::RunAll(workers, plan_.jobs, [&](size_t ended) {
      if (ended != 0) check_workers();
      if (since_saved.Seconds() < 1 || folder_.OutOfSpace()) return;
      since_saved = {};
      Gather(start, age.Seconds());
      AddSample(state_.memory, MeasureMemory(state_.seconds));
      folder_.Save(state_);
      observer_.on_progress(state_);
      CheckFindings();
    });
    check_workers();
    Gather(start, age.Seconds());
    const bool full = folder_.OutOfSpace();
    const bool killed = std::ranges::count(exit_codes, 0) != std::ssize(exit_codes);
    folder_.ReleaseReserve();
    state_.finished = !full && !killed;
    folder_.Save(state_);
    ClearDesks(folder_);
    if (full) throw std::system_error(ENOSPC, std::generic_category());
    if (killed) throw std::runtime_error("a worker was killed; the same command resumes");
    for (const Target& target : kTargets) Corpus(folder_, target).Trim(plan_.limits.corpus_bytes);
  }

 private:
  [[nodiscard]] double SecondsLeft() const {
    return std::max(0.0, state_.time - state_.run_seconds);
  }

  void ChoosePrograms(bool keep) {
    std::optional<Snapshot> snapshot = keep ? SnapshotIn(folder_) : std::nullopt;
    if (snapshot) {
      observer_.on_event("Keeping the campaign's programs; --rebuild takes the checkout's.");
    } else {
      observer_.on_event("Building the fuzzers. The first time takes minutes.");
      snapshot = TakeSnapshot(folder_, workspace_);
    }
    if (snapshot->id != state_.snapshot.id) {
      Recheck(folder_, workspace_);
      for (const Target& target : kTargets) Corpus(folder_, target).RestoreSetAside();
      // Coverage of other code says nothing about this.
      state_.progress.states.clear();
      for (auto& [name, lane] : state_.progress.lanes) lane.edges = lane.features = 0;
    }
    state_.snapshot = *snapshot;
  }

  void Gather(const State& start, double seconds) {
    state_.seconds = start.seconds + seconds;
    state_.run_seconds = start.run_seconds + seconds;
    state_.progress = start.progress;
    for (size_t i = 0; i < plan_.jobs; ++i) {
      const fs::path file = folder_.DeskOf(i).ProgressFile();
      if (fs::exists(file)) Add(state_.progress, Load<Progress>(file));
    }
  }

  void CheckFindings() const {
    const auto open = std::ranges::count_if(Ledger(folder_).Read().findings, IsOpen);
    if (static_cast<size_t>(open) < kMaxOpenFindings) return;
    throw std::runtime_error(fmt::format(
        "stopped at {} open findings; fix or dismiss some, then resume with --rebuild", open));
  }

  const Folder& folder_;
  const Cli::Workspace& workspace_;
  const Plan& plan_;
  const Observer& observer_;
  State state_;
};

}  // namespace

void Supervise(const Folder& folder, const Cli::Workspace& workspace, const Plan& plan,
               const Observer& observer) {
  const Lock lock(folder.RunLock());
  TakeOver(folder, lock);
  try {
    Supervisor supervisor(folder, workspace, plan, observer);
    supervisor.Prepare();
    // Only now, or Bazel's server would hold it for hours.
    lock.ShareWithChildren();
    supervisor.Run();
  } catch (const std::exception& error) {
    if (!IsOutOfSpace(error)) throw;
    folder.ReleaseReserve();
    throw std::runtime_error(fmt::format(
        "the disk that holds {} is full. What was found is saved: free some space, and the same "
        "command resumes",
        folder.Root().native()));
  }
}

}  // namespace Campaign
