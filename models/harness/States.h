#pragma once

// Numbers the named states that Coverage::states records.

#include <cstddef>
#include <cstdint>

#include "models/program/Program.h"

namespace Models {

enum class Moment : uint8_t { kConstruct, kDestroy, kMove };
inline constexpr size_t kMoments = 3;

// What holds a pointer. The first four are the RegisterKinds.
enum class Holder : uint8_t { kRoot, kLocal, kPin, kWeak, kMember, kSideMember, kStorage };
inline constexpr size_t kHolders = 7;

enum class Event : uint8_t {
  kRegionFilledExactly,
  kRegionNearlyFull,
  kRegionTooFull,
  kLargeBlock,
  kLimitReached,
  kInjectedFailureThrown,
  kInjectedFailureInCollector,
  kConstructorThrew,
  kOversizeRefused,
  kLockedReachable,
  kLockedUnreachable,
  kLockedDead,
  kLockedExpired,
  kDestructorSawSurvivor,
  kDestructorSawDying,
  kVagueStack,
  kKeptRememberedTargets,
  kHeldInPlace,
  kStorageMoved,
  kStorageStayedWithOwner,
  kParkedForAStop,
  kCameIntoAStop,
  kMovedPastBlockedThread,
  kStepGaveUp,
  kRanBetweenPhases,
  kRanBesideDestructor,
  kFiberChangedThread,
  kRawTransferWhileMarking,
  kDestructorReadStorage,
  kDestructorHandedOver,
  kStressFinishedCycle,
  kStorageOutlivedOwner,
};

size_t OperationState(Opcode code, Phase phase);
size_t RegisterState(RegisterKind kind, Phase phase);
size_t StalePointerState(Holder holder);
size_t ScriptState(Moment moment, Script script);
size_t MovedState(ObjectType type, bool by_steps);
size_t SurvivedState(ObjectType type);
size_t EventState(Event event);

}  // namespace Models
