#include <gmock/gmock.h>

#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "memory/Profiling.h"
#include "memory/testing/HeapTest.h"

// In the global namespace, so that paths name them alike on every compiler.
struct Gem {
  MEMORY_MOVABLE(Gem);
};
struct Pouch {
  std::vector<Memory::ObjectPtr<Gem>> gems;
  MEMORY_REFLECT(Pouch, gems);
};
struct Walker {
  Memory::ObjectPtr<Walker> leader;
  Pouch pouch{};
  MEMORY_REFLECT(Walker, leader, pouch);
  MEMORY_MOVABLE(Walker);
};
struct Thief : Walker {
  MEMORY_REFLECT_DERIVED(Thief, (Walker));
  MEMORY_MOVABLE(Thief);
};

namespace Memory::Testing {
namespace {

using ProfilingTest = HeapTest;

TEST_F(ProfilingTest, APathNamesEachMemberInEveryPhase) {
  const RootPtr party = MakeArray<Walker>(3);
  party[2].leader = MakePtr<Thief>();
  party[2].leader->pouch.gems = {nullptr, MakePtr<Gem>()};
  party[0].leader = MakePtr<Walker>(party[2].leader);  // A longer way round.
  const WeakPtr gem = party[2].leader->pouch.gems[1];
  Churn([&] {
    const RootPath path = FindPathTo(gem);
    EXPECT_EQ(path.Describe(), "RootPtr -> Walker[2].leader -> Thief.pouch.gems -> Gem");
    EXPECT_EQ(path.root, kChecked ? &party : nullptr);
    EXPECT_EQ(path.links.back().address, Inspector::Peek(gem));
  });
}

TEST_F(ProfilingTest, APathSaysWhenOnlyAPinOrAStackOrNothingHoldsTheObject) {
  const ObjectPtr local = MakePtr<Walker>(MakePtr<Walker>());
  const WeakPtr weak = local->leader;
  EXPECT_EQ(FindPathTo(weak).Describe(), "unreachable");
  const std::uintptr_t stack[] = {Inspector::Word(local)};
  inspector.SetStack(stack);
  EXPECT_EQ(FindPathTo(weak).Describe(), "a stack -> Walker.leader -> Walker");
  inspector.SetStack({});
  {
    const PinnedPtr pin = local;
    EXPECT_EQ(FindPathTo(weak).Describe(), "PinnedPtr -> Walker.leader -> Walker");
  }
  CollectExactly();
  EXPECT_EQ(FindPathTo(weak).Describe(), "unreachable");
}

struct Recorder final : Listener {
  void BeginZone(std::string_view name) override { text.append(name).append("("); }
  void EndZone(std::string_view /*name*/) override { text.append(")"); }

  std::string text;
};

TEST_F(ProfilingTest, AListenerHearsEachPhaseInsideItsSafePoint) {
  Recorder recorder;
  GetCollector().Configure({.listener = &recorder});
  Step();
  Collect();
  inspector.StartYoungCycle();
  GetCollector().Configure({});
  EXPECT_EQ(
      recorder.text,
      "Collect(start()roots()mark()weak()destroy()sweep()move()release())Step(start young())");
}

TEST_F(ProfilingTest, TheWriterGivesPairedTraceEvents) {
  const std::string path = testing::TempDir() + "/zones.json";
  {
    TraceEventWriter writer(path);
    ASSERT_TRUE(writer);
    GetCollector().Configure({.listener = &writer});
    inspector.StartCycle(MovePolicy::kNone);
    GetCollector().Configure({});
  }
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  const auto event = [](const std::string& name, const std::string& kind) {
    return ",\n\\{\"name\":\"" + name + "\",\"cat\":\"Memory\",\"ph\":\"" + kind +
           "\",\"ts\":[0-9]+\\.[0-9]{3},\"pid\":[0-9]+,\"tid\":[0-9]+\\}";
  };
  EXPECT_THAT(text.str(),
              testing::MatchesRegex("\\[\\{[^\n]*\\}" + event("Step", "B") + event("start", "B") +
                                    event("start", "E") + event("Step", "E") + "\\]\n"));
}

TEST_F(ProfilingTest, TheWriterNamesAFileThatItCannotWrite) {
  testing::internal::CaptureStderr();
  EXPECT_FALSE(TraceEventWriter("/no such folder/zones.json"));
  (void)TraceEventWriter("/dev/full");
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "Memory: cannot write the trace /no such folder/zones.json: No such file or directory\n"
            "Memory: cannot write the trace /dev/full: No space left on device\n");
}

}  // namespace
}  // namespace Memory::Testing
