// The scene that checks what a profiler is told: zones, and paths from roots.

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "memory/Profiling.h"
#include "models/harness/Scene.h"

namespace Models {
namespace {

using Memory::MovePolicy;
using Memory::RootPath;
using Origin = RootPath::Origin;

// Writes zones as "Step(mark())".
class ZoneLog final : public Memory::Listener {
 public:
  // Nothing if the zones that `work` opens do not nest.
  template <class Work>
  static std::string Of(Scene& scene, const Work& work) {
    ZoneLog log;
    scene.collector.Configure({.listener = &log});
    work();
    scene.collector.Configure({});
    return log.nested_ && log.open_.empty() ? log.text_ : "";
  }

  void BeginZone(std::string_view name) override {
    open_.push_back(name);
    text_.append(name).append("(");
  }
  void EndZone(std::string_view name) override {
    nested_ = nested_ && !open_.empty() && open_.back() == name;
    if (nested_) open_.pop_back();
    text_ += ')';
  }

 private:
  std::vector<std::string_view> open_;
  std::string text_;
  bool nested_ = true;
};

void CheckZones(Scene& scene, size_t size) {
  const auto require = [&](bool holds) {
    scene.Require(holds, Oracle::kAccounting, "a listener's zones are not those of the work");
  };
  const Memory::RootPtr<Bag> bag = BagOfPairs(size % 8);
  const bool young = size / 8 % 2 != 0;
  const std::string start = ZoneLog::Of(scene, [&] {
    young ? scene.inspector.StartYoungCycle() : scene.inspector.StartCycle(MovePolicy::kAll);
  });
  require(start == (young ? "Step(start young())" : "Step(start())"));
  while (scene.inspector.GetPhase() != Memory::Phase::kIdle) {
    const std::string_view phase = kPhaseNames[static_cast<size_t>(scene.inspector.GetPhase())];
    const std::string step = ZoneLog::Of(scene, [&] { scene.inspector.StepWork(4); });
    require(step.starts_with(fmt::format("Step({}()", phase)));
  }
  const std::string whole = ZoneLog::Of(scene, [] { Memory::Collect(); });
  require(whole.starts_with("Collect(start()") && whole.find("mark()") < whole.find("sweep()") &&
          whole.find("sweep()") != std::string::npos);
  scene.collector.ReportExternalBytes(std::ptrdiff_t{64} << 20);
  require(ZoneLog::Of(scene, [] { Memory::Step(); }).starts_with("Step(start"));
}

struct Fork {
  Memory::ObjectPtr<Fork> left;
  Memory::ObjectPtr<Fork> right;
  MEMORY_REFLECT(Fork, left, right);
  MEMORY_MOVABLE(Fork);
};

// A random graph. A root holds fork 0, a pin fork 1 and the stack fork 2.
class Maze {
 public:
  Maze(Scene& scene, size_t seed) : scene_(scene) {
    std::minstd_rand random(seed + 1);
    const auto draw = [&] { return std::min<size_t>(random() / 16 % (kForks * 3 / 2), kNone); };
    for (size_t i = 0; i < kForks; ++i) forks_[i] = Memory::MakePtr<Fork>();
    for (size_t i = 0; i < kForks; ++i) {
      edges_[i] = {draw(), draw()};
      *forks_[i].Lock() = {forks_[edges_[i][0]].Lock(), forks_[edges_[i][1]].Lock()};
    }
    root_ = forks_[0].Lock();
    pin_ = forks_[1].Lock();
    scene.stack[0] = Memory::Inspector::Word(forks_[2].Lock());
  }

  void CheckPaths() {
    for (size_t goal = 0; goal < kForks; ++goal) {
      const RootPath path = Memory::FindPathTo(forks_[goal]);
      const size_t from_cells = std::min(Links(0, goal), Links(1, goal));
      const size_t shortest = from_cells != kNoPath ? from_cells : Links(2, goal);
      if (shortest == kNoPath) {
        scene_.Require(path.origin == Origin::kUnreachable && path.links.empty(), Oracle::kGraph,
                       "FindPathTo finds a path to garbage");
        continue;
      }
      scene_.Require(Leads(path, goal), Oracle::kGraph, "FindPathTo gives no real path");
      scene_.Require(path.links.size() == shortest &&
                         (path.origin == Origin::kStack) == (from_cells == kNoPath),
                     Oracle::kGraph, "FindPathTo does not give the best path");
    }
  }

 private:
  static constexpr size_t kForks = 10;
  static constexpr size_t kNone = kForks;
  static constexpr size_t kNoPath = SIZE_MAX;

  // In a shortest path, both ends included.
  [[nodiscard]] size_t Links(size_t from, size_t goal) const {
    std::array<bool, kForks + 1> reached = {};
    reached[from] = true;
    for (size_t links = 1; links <= kForks; ++links) {
      if (reached[goal]) return links;
      const auto before = reached;
      for (size_t i = 0; i < kForks; ++i) {
        if (before[i]) reached[edges_[i][0]] = reached[edges_[i][1]] = true;
      }
    }
    return kNoPath;
  }

  [[nodiscard]] bool Leads(const RootPath& path, size_t goal) const {
    if (path.origin == Origin::kUnreachable) return false;
    size_t at = path.origin == Origin::kRootPtr ? 0 : path.origin == Origin::kPinnedPtr ? 1 : 2;
    for (const RootPath::Link& link : path.links) {
      if (at == kNone || link.address != Memory::Inspector::Peek(forks_[at])) return false;
      if (link.is_array || !link.type->name.ends_with("Fork")) return false;
      if (&link == &path.links.back()) return at == goal && link.member.empty();
      if (link.member != ".left" && link.member != ".right") return false;
      at = edges_[at][link.member == ".left" ? 0 : 1];
    }
    return false;
  }

  Scene& scene_;
  std::array<Memory::WeakPtr<Fork>, kForks + 1> forks_;  // That of kNone is null.
  std::array<std::array<size_t, 2>, kForks> edges_ = {};
  Memory::RootPtr<Fork> root_;
  Memory::PinnedPtr<Fork> pin_;
};

// Before a cycle, and after each of its steps.
void CheckPaths(Scene& scene, size_t size) {
  Maze maze(scene, size);
  maze.CheckPaths();
  scene.inspector.StartCycle(MovePolicy::kAll);
  while (scene.inspector.GetPhase() != Memory::Phase::kIdle) {
    scene.inspector.StepWork(4 + size % 16);
    maze.CheckPaths();
  }
}

}  // namespace

void PlayProfile(World& world, size_t size, size_t scale) {
  Scene scene(world, {.scale = scale});
  size % 2 == 0 ? CheckZones(scene, size / 2) : CheckPaths(scene, size / 2);
}

}  // namespace Models
