#pragma once

// The words that an operand can be. Each list is in the order of its stored values. Object types
// and scenes may be appended in a new version; every other list is fixed for good.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace Models {

using Words = std::string_view[];

// Registers: roots, locals on the injected stack, pins and weak pointers.
inline constexpr Words kRegisterNames = {"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7",
                                         "s0", "s1", "s2", "s3", "p0", "p1", "w0", "w1"};
inline constexpr Words kLocalNames = {"s0", "s1", "s2", "s3"};
inline constexpr size_t kRegisters = std::size(kRegisterNames);
inline constexpr size_t kFirstLocal = 8;
inline constexpr size_t kFirstPin = 12;
inline constexpr size_t kFirstWeak = 14;

// Raw addresses that are kept off the stack, where the collector cannot see them.
inline constexpr Words kKeptNames = {"k0", "k1", "k2", "k3"};
inline constexpr size_t kKept = std::size(kKeptNames);

enum class RegisterKind : uint8_t { kRoot, kLocal, kPin, kWeak };

constexpr RegisterKind KindOfRegister(size_t index) {
  if (index < kFirstLocal) return RegisterKind::kRoot;
  if (index < kFirstPin) return RegisterKind::kLocal;
  return index < kFirstWeak ? RegisterKind::kPin : RegisterKind::kWeak;
}

// clang-format off
#define MODELS_OBJECT_TYPES(X)                                                                    \
  X(Node) X(Leaf) X(Link) X(Tracked) X(Named) X(SelfPointing) X(Anchored) X(AnchoredChild)        \
  X(File) X(Door) X(Listener) X(Unlisted) X(Polymorphic) X(Monster) X(SecondBase) X(VirtualBase)  \
  X(FarBase) X(SideHolder) X(Aligned16) X(Aligned64) X(Aligned4096) X(Large) X(Actor)             \
  X(CArray) X(Nested) X(StdArray) X(Pair) X(Tuple) X(Optional) X(Variant) X(UniquePtr) X(Custom)  \
  X(MovableCustom) X(StdVector) X(Deque) X(List) X(Queue) X(Stack) X(Map) X(UnorderedMap) X(Deep) \
  X(Set) X(UnorderedSet) X(KeyMap) X(UnorderedKeyMap) X(PriorityQueue) X(Watcher)                 \
  X(PointerArray) X(RecordArray) X(AlignedArray) X(ByteArray) X(Vector) X(RecordVector)           \
  X(Function) X(WeakFunction) X(FixedStdVector) X(FixedVector) X(VectorOwner) X(FunctionOwner) \
  X(MidBase)

#define MODELS_ENUMERATOR(name) k##name,
#define MODELS_NAME(name) #name,
enum class ObjectType : uint8_t { MODELS_OBJECT_TYPES(MODELS_ENUMERATOR) };
inline constexpr Words kTypeNames = {MODELS_OBJECT_TYPES(MODELS_NAME)};
#undef MODELS_ENUMERATOR
#undef MODELS_NAME
// clang-format on
inline constexpr size_t kObjectTypes = std::size(kTypeNames);

// The types that `array` and `oversize` take, which start at ObjectType::kPointerArray.
inline constexpr Words kArrayNames = {"PointerArray", "RecordArray", "AlignedArray",
                                      "ByteArray",    "Vector",      "RecordVector"};

inline constexpr Words kNoYesNames = {"no", "yes"};

enum class Handover : uint8_t { kCopy, kMove, kSwap };
inline constexpr Words kHandoverNames = {"copy", "move", "swap"};

enum class MoveChoice : uint8_t { kSparse, kAll, kNone };
inline constexpr Words kMoveNames = {"sparse", "all", "none"};

enum class StackChoice : uint8_t { kScan, kNone };
inline constexpr Words kStackNames = {"scan", "none"};

enum class Phase : uint8_t { kIdle, kRoots, kMark, kWeak, kDestroy, kSweep, kMove, kRelease };
inline constexpr Words kPhaseNames = {"idle",    "roots", "mark", "weak",
                                      "destroy", "sweep", "move", "release"};

enum class Budget : uint8_t { kUnlimited, kZero, kHour };
inline constexpr Words kBudgetNames = {"unlimited", "zero", "hour"};

enum class Resizing : uint8_t { kSize, kReserve, kShrink };
inline constexpr Words kResizingNames = {"size", "reserve", "shrink"};

enum class Place : uint8_t { kBase, kFirst, kMiddle, kLast, kPast };
inline constexpr Words kPlaceNames = {"base", "first", "middle", "last", "past"};

inline constexpr Words kAccessNames = {"index", "data"};

enum class Junk : uint8_t { kValue, kNear, kStale, kTagged };
inline constexpr Words kJunkNames = {"value", "near", "stale", "tagged"};

enum class Region : uint8_t { kFirst, kPayload, kPadding };
inline constexpr Words kRegionNames = {"first", "payload", "padding"};

enum class Pattern : uint8_t { kValue, kSignature, kStub, kHeader, kAddress };
inline constexpr Words kPatternNames = {"value", "signature", "marker", "header", "address"};

enum class Route : uint8_t { kThis, kDown, kAcross, kStatic };
inline constexpr Words kRouteNames = {"this", "down", "across", "static"};

// What an Actor does in its constructor, in its destructor or while it moves.
enum class Script : uint8_t { kNothing, kAllocate, kCollect, kStep, kPublish, kStore, kRead };
inline constexpr Words kScriptNames = {"nothing", "allocate", "collect", "step",
                                       "publish", "store",    "read"};

enum class Edge : uint8_t { kRoom, kLarge, kPool, kBitmapWord };
inline constexpr Words kEdgeNames = {"room", "large", "pool", "word"};
inline constexpr Words kOffsetNames = {"0",  "-1",  "1",  "-8",  "8",   "-16",
                                       "16", "-24", "24", "-32", "-64", "-128"};
inline constexpr std::array<int, 12> kOffsets = {0, -1, 1, -8, 8, -16, 16, -24, 24, -32, -64, -128};

enum class Overflow : uint8_t { kLength, kBytes, kSigned, kAddressSpace };
inline constexpr Words kOverflowNames = {"length", "bytes", "signed", "addresses"};

enum class Failing : uint8_t { kOnce, kAlways, kNever };
inline constexpr Words kFailingNames = {"once", "always", "never"};

enum class Stress : uint8_t { kOff, kMoveAll, kCollectAlways, kSmallSteps, kVerify };
inline constexpr Words kStressNames = {"off", "move", "collect", "small", "verify"};

enum class Poke : uint8_t { kStore, kInsert, kClear };
inline constexpr Words kPokeNames = {"store", "insert", "clear"};

enum class Way : uint8_t { kIn, kOut };
inline constexpr Words kWayNames = {"in", "out"};

// What is done to a Vector under a nested heap. The first three are the Handovers.
enum class Abroad : uint8_t { kCopy, kMove, kSwap, kInsert, kReserve };
inline constexpr Words kAbroadNames = {"copy", "move", "swap", "insert", "reserve"};

// Fixed programs that run in a nested heap. See models/harness/Scene.h.
inline constexpr Words kSceneNames = {
    "wide",   "cells",  "held",    "deep",     "locals",  "gaps",      "sparse",   "pages",
    "churn",  "due",    "residue", "rules",    "aged",    "spares",    "padding",  "misuse",
    "arrays", "vector", "pace",    "identity", "profile", "registers", "fragments"};

inline constexpr Words kThreadNames = {"t0", "t1", "t2", "t3"};
inline constexpr size_t kThreads = std::size(kThreadNames);
inline constexpr Words kFiberNames = {"f0", "f1"};
inline constexpr size_t kFibers = std::size(kFiberNames);
inline constexpr Words kChanceNames = {"any", "destructor"};
enum class Afterwards : uint8_t { kStay, kBlock, kLeave };
inline constexpr Words kAfterwardsNames = {"stay", "block", "leave"};
inline constexpr Words kOutsideNames = {"copy", "drop"};

// Heap settings. A size of 0 leaves the library's default.
inline constexpr Words kPoolNames = {"65536", "4096", "1024", "256"};
inline constexpr std::array<size_t, 4> kPoolBytes = {65536, 4096, 1024, 256};
inline constexpr Words kWorklistNames = {"default", "1", "2", "8"};
inline constexpr std::array<size_t, 4> kWorklistLimits = {0, 1, 2, 8};
inline constexpr Words kSliceNames = {"default", "16", "64", "256"};
inline constexpr std::array<size_t, 4> kSliceBytes = {0, 16, 64, 256};
inline constexpr Words kAddressNames = {"quarantine", "reuse"};
inline constexpr Words kPageNames = {"keep", "release"};
inline constexpr Words kRescanNames = {"default", "0", "1", "64"};
inline constexpr std::array<size_t, 4> kRescanLimits = {SIZE_MAX, 0, 1,
                                                        64};  // The first is unused.
// The others are a few short of where tags repeat, and of where 32 or 33 bits overflow.
inline constexpr Words kEpochNames = {"1", "249", "250", "4294967294"};
inline constexpr std::array<uint64_t, 4> kFirstEpochs = {1, 249, 250, 4294967294};
inline constexpr Words kSerialNames = {"1", "4294967294", "8589934590"};
inline constexpr std::array<uint64_t, 3> kFirstSerials = {1, 4294967294, 8589934590};

}  // namespace Models
