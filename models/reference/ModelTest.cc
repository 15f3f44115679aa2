#include <gtest/gtest.h>

#include "models/reference/Model.h"

namespace Models {
namespace {

class ModelTest : public testing::Test {
 public:
  Id NewNode(Id child = kNull, ObjectType type = ObjectType::kNode) {
    const Id id = model.Create(type, 40);
    model[id].slots[0] = child;
    return id;
  }
  void Collect() {
    model.SafePoint();
    model.BeginCycle();
    model.EndCycle();
  }

  Model model;
};

TEST_F(ModelTest, KeepsWhatStrongRegistersReachAndDropsCycles) {
  const Id child = NewNode();
  model.registers[0] = NewNode(child);
  model.registers[kFirstLocal] = NewNode();
  model.registers[kFirstPin] = NewNode();
  model.extra_roots.push_back(NewNode());
  const Id ring = NewNode();
  const Id other = NewNode(ring);
  model[ring].slots[0] = other;
  Collect();
  EXPECT_EQ(model[child].fate, Fate::kMustLive);
  EXPECT_EQ(model[ring].fate, Fate::kGone);
  EXPECT_EQ(model.CountUpTo(Fate::kMustDie).objects, 5);
  EXPECT_EQ(model.CountUpTo(Fate::kMustLive).bytes, 200);
}

TEST_F(ModelTest, WeakPointersKeepNothing) {
  const Id target = NewNode();
  model.registers[kFirstWeak] = target;
  model.registers[0] = NewNode(target, ObjectType::kWatcher);
  Collect();
  EXPECT_EQ(model[target].fate, Fate::kGone);
}

TEST_F(ModelTest, GarbageLivesUntilASafePoint) {
  const Id garbage = NewNode();
  EXPECT_EQ(model[garbage].fate, Fate::kMustLive);
  model.SafePoint();
  EXPECT_EQ(model[garbage].fate, Fate::kMayDie);
}

TEST_F(ModelTest, WhatIsDroppedInMidCycleMayFloatForThatCycleOnly) {
  const Id floating = model.registers[0] = NewNode();
  model.SafePoint();
  model.BeginCycle();
  model.registers[0] = kNull;
  model.SafePoint();
  model.EndCycle();
  EXPECT_EQ(model[floating].fate, Fate::kMayDie);
  Collect();
  EXPECT_EQ(model[floating].fate, Fate::kGone);
}

TEST_F(ModelTest, RevivingSparesEverythingBehindTheObject) {
  const Id child = NewNode();
  const Id parent = NewNode(child);
  model.SafePoint();
  model.BeginCycle();
  model.Revive(parent);
  model.EndCycle();
  EXPECT_EQ(model[child].fate, Fate::kMustLive);
}

TEST_F(ModelTest, ACancelledCycleAsksForNoDeathThatWasNotSeen) {
  const Id garbage = NewNode();
  const Id seen = NewNode();
  model.SafePoint();
  model.BeginCycle();
  model[seen].seen_dying = true;
  model.CancelCycle();
  EXPECT_EQ(model[garbage].fate, Fate::kMayDie);
  EXPECT_EQ(model[seen].fate, Fate::kMustDie);
}

TEST_F(ModelTest, StorageHoldsTheSlotsAndCanOutliveItsOwner) {
  const Id element = NewNode();
  const Id owner = model.Create(ObjectType::kPointerArray, 32);
  const Id storage = model.CreateStorage(ObjectType::kPointerArray, 48, 3);
  model[owner].storage = storage;
  model.SlotsOf(owner)[2] = element;
  model.registers[kFirstLocal] = storage;
  Collect();
  EXPECT_EQ(model[owner].fate, Fate::kGone);
  EXPECT_EQ(model[element].fate, Fate::kMustLive);
}

TEST_F(ModelTest, ResetLeavesNothingBehind) {
  model.registers[0] = NewNode(NewNode());
  model[1].expired = true;
  model.Reset();
  EXPECT_EQ(model.registers[0], kNull);
  EXPECT_EQ(model.Create(ObjectType::kLeaf, 24), 1);
  EXPECT_FALSE(model[1].expired);
  EXPECT_TRUE(model[1].slots.empty());
}

}  // namespace
}  // namespace Models
