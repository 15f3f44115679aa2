// Each test breaks the real side behind the model's back, as a faulty collector would.

#include <gtest/gtest.h>

#include "models/harness/Executor.h"
#include "models/harness/GraphWalk.h"
#include "models/harness/HeapChecks.h"
#include "models/program/Text.h"

namespace Models {
namespace {

class OraclesTest : public testing::Test {
 public:
  void Run(const std::string& operations) {
    const Parsed parsed = Parse("version 1\n" + operations);
    ASSERT_FALSE(parsed.error) << parsed.error->cause;
    for (const Operation& operation : parsed.program.operations) executor.Execute(operation);
  }
  void Prepare(const std::string& operations) {
    Run(operations);
    ASSERT_FALSE(world.Failed()) << world.outcome.failure->difference;
  }
  void ExpectFailure(Oracle oracle, const std::string& difference) {
    ASSERT_TRUE(world.Failed());
    EXPECT_EQ(NameOf(world.outcome.failure->oracle), NameOf(oracle));
    EXPECT_NE(world.outcome.failure->difference.find(difference), std::string::npos)
        << world.outcome.failure->difference;
  }
  Ptr& Slot(size_t root, size_t slot) {
    Entity& entity = *world.roots[root];
    Address ignored = 0;
    return *TypeOf(entity.type).Borrow(entity, slot, false, ignored);
  }

  Executor executor{{}};
  World& world = executor.GetWorld();
};

TEST_F(OraclesTest, GraphSeesAWrongEdgeAndNamesTheOperation) {
  Prepare("new r0 Node\nnew r1 Node\nstore r0.0 r1");
  Slot(0, 0) = world.roots[0];
  Run("new r2 Leaf\ncollect\ncollect");
  ExpectFailure(Oracle::kGraph, "slot 0 of Node #1 names Node #1, but the model has Node #2");
  EXPECT_EQ(world.outcome.failure->operation, 4);
}

TEST_F(OraclesTest, GraphSeesAChangedPayload) {
  Prepare("new r0 Node");
  world.roots[0]->payload ^= 1;
  Run("step 1");
  ExpectFailure(Oracle::kGraph, "the payload of Node #1 has changed");
}

TEST_F(OraclesTest, GraphSeesAChangedHash) {
  Prepare("new r0 Node\ncompare r0 r0");
  ++*world.trails[1].hash;
  Run("compare r0 r0");
  ExpectFailure(Oracle::kGraph, "the hash of Node #1 changed");
}

TEST_F(OraclesTest, LivenessSeesAReachableObjectDie) {
  Prepare("new r0 Node\nnew r1 Tracked\nstore r0.0 r1\ndrop r1");
  Slot(0, 0) = nullptr;
  Run("collect");
  ExpectFailure(Oracle::kLiveness, "Tracked #2 is destroyed while it is reachable");
}

TEST_F(OraclesTest, LivenessSeesGarbageOutliveACycleOfSteps) {
  Prepare("new r0 Node");
  const Memory::RootPtr<Entity> unknown = world.roots[0];
  Run("drop r0\nuntil idle");
  ExpectFailure(Oracle::kLiveness, "1 objects are live, but only 0 may be");
}

TEST_F(OraclesTest, LifetimeSeesASecondDestruction) {
  Prepare("new r0 Tracked\ndrop r0");
  world.trails[1].destroyed = true;
  Run("collect");
  ExpectFailure(Oracle::kLifetime, "Tracked #1 is destroyed after its life has ended");
}

TEST_F(OraclesTest, LifetimeSeesAMissedDestructor) {
  Prepare("new r0 Node\ndrop r0");
  world.model[1].type = ObjectType::kTracked;
  Run("collect");
  ExpectFailure(Oracle::kLifetime, "has not been destroyed");
}

TEST_F(OraclesTest, DanglingSeesFreedMemory) {
  Prepare("new r0 Node\nnew r1 Node\nstore r0.0 r1");
  const Ptr stale = Slot(0, 0);
  Prepare("collect move=all");
  Slot(0, 0) = stale;
  WalkGraph(world, {});
  ExpectFailure(Oracle::kDangling, "slot 0 of Node #1 should name Node #2, but names freed memory");
}

TEST_F(OraclesTest, DanglingSeesAPointerThatWasNotUpdated) {
  Prepare("new r0 Anchored\nnew r1 Node\nstore r0.0 r1\ndrop r1\nuntil idle move=all");
  WalkGraph(world, {.forced_update = true});
  ExpectFailure(Oracle::kDangling, "still names the old place of Node #2");
}

TEST_F(OraclesTest, SignatureSeesAMoveThatLeftNoStub) {
  Prepare("new r0 Node");
  Memory::Collect({.move_all = true});
  WalkGraph(world, {.leaves_stubs = true});
  ExpectFailure(Oracle::kSignature, "Node #1 moved, but its old place does not say where to");
}

TEST_F(OraclesTest, StructureSeesAPinIgnored) {
  Prepare("new r0 Node\ncopy p0 r0");
  world.pins[0] = nullptr;
  Run("collect move=all");
  ExpectFailure(Oracle::kStructure, "Node #1 moved, though it is pinned");
}

TEST_F(OraclesTest, StructureSeesAnObjectThatShouldHaveMoved) {
  Prepare("new r0 Node");
  const Memory::PinnedPtr<Entity> unknown = world.roots[0];
  Run("collect move=all");
  ExpectFailure(Oracle::kStructure, "Node #1 stayed put under move=all");
}

TEST_F(OraclesTest, StructureListensToTheVerifier) {
  Prepare("array r0 PointerArray 2");
  ++reinterpret_cast<Memory::Detail::ArrayPrefix*>(world.trails[2].address)->size;
  CheckVerifier(world);
  ExpectFailure(Oracle::kStructure, "an array is larger than its capacity");
}

TEST_F(OraclesTest, AccountingSeesAnUncountedObject) {
  (void)Memory::MakePtr<Entity>();
  Run("collect");
  ExpectFailure(Oracle::kAccounting, "1 objects of 32 bytes are live; the model has 0 of 0");
}

TEST_F(OraclesTest, AccountingSeesAFootprintThatDoesNotShrink) {
  Prepare("new r0 Large\ndrop r0");
  const Memory::Stats before = world.collector.GetStats();
  Prepare("collect");
  CheckFootprint(world, before);
  ExpectFailure(Oracle::kAccounting, "need at most 0");
}

TEST_F(OraclesTest, ProgressSeesAStepThatGetsNowhere) {
  Prepare("new r0 Node\nstart");
  const Memory::Detail::PutOffScope stuck(Memory::Detail::ThisThread(), {});
  Run("until idle");
  ExpectFailure(Oracle::kProgress, "did 0 in the roots phase");
}

TEST_F(OraclesTest, ProgressSeesARefusalWithMemoryToSpare) {
  world.collector.Configure({.heap_limit = 1});
  Run("new r0 Node");
  ExpectFailure(Oracle::kProgress, "std::bad_alloc with memory to spare");
}

}  // namespace
}  // namespace Models
