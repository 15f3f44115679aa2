#include "models/program/Operations.h"

#include <algorithm>

namespace Models {
namespace {

using WordList = std::span<const std::string_view>;

constexpr uint64_t kMaxCount = 10'000'000;

constexpr OperandInfo OneOf(OperandKind kind, std::string_view name, WordList words) {
  return {kind, name, words.size() - 1, words.size() - 1, words};
}
constexpr OperandInfo Register(std::string_view name) {
  return OneOf(OperandKind::kRegister, name, kRegisterNames);
}
constexpr OperandInfo Choice(std::string_view name, WordList words) {
  return OneOf(OperandKind::kChoice, name, words);
}
constexpr OperandInfo Number(std::string_view name, uint64_t byte_max, uint64_t max = kMaxCount) {
  return {OperandKind::kNumber, name, byte_max, max};
}
constexpr OperandInfo Named(OperandInfo operand) {
  operand.named = true;
  return operand;
}
constexpr OperandInfo Option(std::string_view name, WordList words) {
  return Named(Choice(name, words));
}
constexpr OperandInfo Rare(OperandInfo operand) {
  operand.rare = true;
  return operand;
}

constexpr OperandInfo kTo = Register("destination");
constexpr OperandInfo kFrom = Register("source");
constexpr OperandInfo kObject = Register("object");
constexpr OperandInfo kLocal = OneOf(OperandKind::kLocal, "local", kLocalNames);
constexpr OperandInfo kSlot = {OperandKind::kSlot, "slot", 255, kMaxCount};
constexpr OperandInfo kType = OneOf(OperandKind::kType, "type", kTypeNames);
constexpr OperandInfo kArrayType = Choice("type", kArrayNames);
constexpr OperandInfo kHow = Option("how", kHandoverNames);
constexpr OperandInfo kValue = Named({OperandKind::kWord, "value", UINT64_MAX, UINT64_MAX});

using Row = OperandInfo[];
constexpr Row kNew = {kTo, kType};
constexpr Row kStore = {kObject, kSlot, kFrom};
constexpr Row kLoad = {kTo, kObject, kSlot};
constexpr Row kClear = {kObject, kSlot};
constexpr Row kCopy = {kTo, kFrom, kHow};
constexpr Row kDrop = {kObject};
constexpr Row kCollect = {Option("move", WordList(kMoveNames).first(2)),
                          Option("stack", kStackNames)};
constexpr Row kStart = {Option("move", kMoveNames)};
constexpr Row kStep = {Number("units", 15)};
constexpr Row kUntil = {Choice("phase", kPhaseNames), Option("move", kMoveNames)};
constexpr Row kFrame = {Option("budget", kBudgetNames)};
constexpr Row kResize = {kObject, Number("length", 31), Option("how", kResizingNames)};
constexpr Row kClone = {kTo, kFrom, Option("how", WordList(kHandoverNames).first(2))};
constexpr Row kPoint = {kLocal, kObject, Option("at", kPlaceNames)};
constexpr Row kBorrow = {kLocal, kObject, kSlot, Option("via", kAccessNames)};
constexpr Row kPut = {kLocal, kFrom};
constexpr Row kTake = {kTo, kLocal};
constexpr Row kJunk = {kLocal, kObject, Option("kind", kJunkNames), kValue};
constexpr Row kWrite = {kObject, Option("into", kRegionNames), Option("pattern", kPatternNames),
                        Named(Register("of")), kValue};
constexpr Row kCompare = {Register("left"), Register("right")};
constexpr Row kCast = {kTo, kFrom, Option("route", kRouteNames)};
constexpr Row kActor = {kTo,
                        Named(Register("with")),
                        Option("construct", kScriptNames),
                        Option("destroy", kScriptNames),
                        Option("move", kScriptNames),
                        Rare(Option("throw", kNoYesNames))};
constexpr Row kArray = {kTo, kArrayType, Number("length", 63), Rare(Option("throw", kNoYesNames))};
constexpr Row kFit = {kTo, Option("edge", kEdgeNames), Option("by", kOffsetNames)};
constexpr Row kOversize = {kArrayType, Option("overflow", kOverflowNames),
                           Named(Number("below", 255, 65536))};
constexpr Row kChain = {kTo, kType, Number("count", 7)};
constexpr Row kFill = {kTo, kType, Number("count", 15), Named(Number("skip", 3))};
constexpr Row kRoots = {Number("count", 7), Option("weak", kNoYesNames)};
constexpr Row kLimit = {Number("pools", 15, 65536)};
constexpr Row kFail = {Number("after", 7), Option("how", kFailingNames)};
constexpr Row kStress = {Choice("mode", kStressNames)};
constexpr Row kExternal = {Number("megabytes", 15, 65536)};
constexpr Row kNest = {kTo, kObject, kSlot, Option("marking", kNoYesNames)};
constexpr Row kScene = {Choice("name", kSceneNames), Number("size", 255, 100'000),
                        Rare(Option("large", kNoYesNames))};
constexpr Row kYoung = {Option("finish", kNoYesNames)};
constexpr OperandInfo kWho = Choice("thread", kThreadNames);
constexpr Row kThread = {kWho};
constexpr Row kLate = {kWho, Number("stops", 3, 1000)};
constexpr Row kMeanwhile = {kWho, Number("count", 7), Named(Number("after", 15)),
                            Option("at", kChanceNames), Option("then", kAfterwardsNames)};
constexpr Row kOutside = {kWho, kTo, kFrom, Option("how", kOutsideNames)};
constexpr Row kFiber = {Choice("fiber", kFiberNames)};
constexpr OperandInfo kAddress = Choice("address", kKeptNames);
constexpr Row kKeep = {kAddress, kObject};
constexpr Row kPeek = {kTo, kAddress, kSlot};
constexpr Row kPoke = {kAddress, kSlot, kFrom, Option("how", kPokeNames)};
constexpr Row kHand = {kAddress, kObject, kHow, Option("way", kWayNames)};
constexpr Row kTrade = {kAddress, Choice("source", kKeptNames), kHow};
constexpr Row kLend = {kLocal, kObject, kSlot};
constexpr Row kWill = {kObject, Register("heir")};
constexpr Row kJump = {Named(Register("with")), Option("construct", kScriptNames)};
constexpr Row kAbroad = {kObject, kFrom, Option("how", kAbroadNames)};

// The rows and weights of a released version are fixed: stored bytes depend on them.
constexpr OperationInfo kOperations[] = {
    {"new", 36, kNew},
    {"store", 28, kStore},
    {"load", 14, kLoad},
    {"clear", 5, kClear},
    {"copy", 11, kCopy},
    {"drop", 14, kDrop},
    {"collect", 4, kCollect},
    {"start", 3, kStart},
    {"step", 9, kStep},
    {"until", 4, kUntil},
    {"frame", 1, kFrame},
    {"insert", 5, kStore},
    {"erase", 2, kClear},
    {"resize", 3, kResize},
    {"transfer", 4, kCopy},
    {"clone", 3, kClone},
    {"point", 4, kPoint},
    {"borrow", 3, kBorrow},
    {"put", 2, kPut},
    {"take", 2, kTake},
    {"junk", 2, kJunk},
    {"write", 4, kWrite},
    {"compare", 3, kCompare},
    {"cast", 3, kCast},
    {"expire", 1, kDrop},
    {"actor", 6, kActor},
    {"array", 3, kArray},
    {"fit", 2, kFit},
    {"oversize", 1, kOversize},
    {"chain", 1, kChain},
    {"fan", 1, kChain},
    {"fill", 1, kFill},
    {"roots", 1, kRoots},
    {"limit", 1, kLimit},
    {"fail", 1, kFail},
    {"stress", 1, kStress},
    {"external", 1, kExternal},
    {"census", 1, {}},
    {"nest", 1, kNest},
    {"scene", 1, kScene},
    {"young", 8, kYoung},
    {"thread", 2, kThread},
    {"join", 1, kThread},
    {"leave", 1, kThread},
    {"block", 1, kThread},
    {"wake", 1, kThread},
    {"safepoint", 1, kThread},
    {"late", 1, kLate},
    {"meanwhile", 1, kMeanwhile},
    {"outside", 1, kOutside},
    {"park", 1, kFiber},
    {"resume", 1, kFiber},
    {"keep", 4, kKeep},
    {"peek", 2, kPeek},
    {"poke", 4, kPoke},
    {"hand", 2, kHand},
    {"trade", 2, kTrade},
    {"lend", 3, kLend},
    {"steal", 2, kLoad},
    {"will", 1, kWill},
    {"jump", 1, kJump},
    {"abroad", 1, kAbroad},
};
static_assert(std::size(kOperations) == kOpcodes);

constexpr Row kSettings = {Option("pool", kPoolNames),        Option("worklist", kWorklistNames),
                           Option("slice", kSliceNames),      Option("addresses", kAddressNames),
                           Rare(Option("pages", kPageNames)), Option("rescan", kRescanNames),
                           Option("epoch", kEpochNames),      Option("serial", kSerialNames)};
constexpr OperationInfo kHeap = {"heap", 0, kSettings};

bool InRange(const OperationInfo& info, const Operands& operands) {
  for (size_t i = 0; i < kMaxOperands; ++i) {
    if (operands[i] > (i < info.operands.size() ? info.operands[i].max : 0)) return false;
  }
  return true;
}

}  // namespace

std::span<const OperationInfo> AllOperations() { return kOperations; }

const OperationInfo& InfoOf(Opcode code) { return kOperations[static_cast<size_t>(code)]; }

const OperationInfo& HeapSettings() { return kHeap; }

bool IsValid(const Program& program) {
  return InRange(kHeap, program.heap) &&
         std::ranges::all_of(program.operations, [](const Operation& operation) {
           return static_cast<size_t>(operation.code) < kOpcodes &&
                  InRange(InfoOf(operation.code), operation.operands);
         });
}

}  // namespace Models
