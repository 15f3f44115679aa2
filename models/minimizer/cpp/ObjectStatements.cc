// Operations that make objects or change what they hold.

#include "models/harness/Handlers.h"
#include "models/minimizer/cpp/Statements.h"

namespace Models {
namespace {

using fmt::format;

std::string Sized(ObjectType type, std::string_view length) {
  const std::string sized =
      format("Sized(Memory::MakePtr<{}>(), {})", Spelling::TypeName(type), length);
  return RulesOf(type).may_move ? sized : format("Settled({})", sized);
}

// `chain` and `fill`. Every object is made, and each `stride`th joins the chain.
std::string Chain(const Operands& operands, std::string_view go_on, uint64_t stride) {
  const auto type = As<ObjectType>(operands[1]);
  return format(
      "Ptr head;\nfor (int i = 0; i < {}{}; ++i) {{\n  const Ptr link = {};\n{}"
      "  if (head) Put(As<{}>(link), 0, head);\n  head = link;\n}}\n{}",
      operands[2], go_on, Spelling::New(type),
      stride > 1 ? format("  if (i % {} != 0) continue;\n", stride) : "", Spelling::TypeName(type),
      Spelling::Assign(operands[0], "head"));
}

std::string Fan(const Operands& operands) {
  const auto type = As<ObjectType>(operands[1]);
  const Shape shape = RulesOf(type).shape;
  return format(
      "const Ptr holder = {};\nfor (int slot = 0; slot < {}; ++slot) {{\n  const Ptr leaf = {};\n"
      "  const Ptr link = {};\n  Store(As<Link>(link), 0, leaf);\n"
      "  Put(As<{}>(holder), slot, link);\n}}\n{}",
      Grows(shape) || shape == Shape::kArray ? Sized(type, format("{}", operands[2]))
                                             : Spelling::New(type),
      operands[2], Spelling::New(ObjectType::kLeaf), Spelling::New(ObjectType::kLink),
      Spelling::TypeName(type), Spelling::Assign(operands[0], "holder"));
}

std::string RoomFor(const World& world, std::string_view type) {
  return world.Timeless() ? format("size_t{{{}}}", world.tuning.pool_bytes / 2)
                          : format("hooks.RoomLeft<{}>()", type);
}

std::string Fit(const World& world, const Operands& operands) {
  const std::string room = RoomFor(world, "uint8_t");
  const size_t pool = world.tuning.pool_bytes;
  const std::string edges[] = {room, format("{}", pool / 4), format("{}", pool),
                               room + " % 512 + 512"};
  const auto less = static_cast<int>(ArrayBlockBytes(TypeOf(ObjectType::kByteArray).storage, 0)) -
                    kOffsets[operands[2]];
  return format("const auto holder = {};\nholder->Resize(std::max(0, int({}) - {}));\n{}",
                Spelling::New(ObjectType::kByteArray, true), edges[operands[1]], less,
                Spelling::Assign(operands[0], "holder"));
}

std::string Oversize(const Operands& operands) {
  const ObjectType type = ArrayType(operands[0]);
  return format("const auto holder = {};\nEXPECT(RunsOut([&] {{ holder->{}({}U); }}));\n",
                Spelling::New(type, true),
                RulesOf(type).shape == Shape::kArray ? "Resize" : "Reserve",
                OversizeLength(As<Overflow>(operands[1]), TypeOf(type).storage.size) - operands[2]);
}

std::string Roots(const Operands& operands) {
  const bool weak = operands[1] != 0;
  return format(
      "extra_roots.clear();\n{}for (int i = 0; i < {}; ++i) {{\n"
      "  extra_roots.emplace_back({});\n{}}}\n",
      weak ? "extra_weaks.clear();\n" : "", operands[0], Spelling::New(ObjectType::kLeaf),
      weak ? "  extra_weaks.emplace_back(extra_roots.back());\n" : "");
}

std::string Load(const Spelling& spell, const Operands& operands, Register holder) {
  const std::vector<Id>& slots = spell.model.SlotsOf(spell.IdIn(holder));
  const size_t slot = operands[2] % slots.size();
  const bool weak = RulesOf(spell.TypeIn(holder)).weak_slots;
  if (weak && !ShouldLock(spell.world, slots[slot]))
    return Spelling::Assign(operands[0], "nullptr");
  return Spelling::Assign(operands[0], format("Load({}, {})", spell.Object(holder), slot));
}

std::string Write(const Spelling& spell, const Operands& operands, Register holder) {
  constexpr uint64_t kSignature = Memory::Detail::kMagicSignature;
  const auto pattern = As<Pattern>(operands[2]);
  const uint64_t word = pattern == Pattern::kValue
                            ? operands[4]
                            : kSignature | (operands[4] & ~Memory::Detail::kMagicSignatureMask);
  if (As<Region>(operands[1]) == Region::kPadding) return "// Left out: padding has no name.\n";
  return format("{}{}.{} = {:#x};\n",
                pattern > Pattern::kSignature ? "// The signature stands in for an address.\n" : "",
                spell.Object(holder),
                As<Region>(operands[1]) == Region::kFirst ? "first_word" : "payload", word);
}

}  // namespace

std::optional<std::string> ObjectStatements(const Spelling& spell, const Operation& operation) {
  using enum Opcode;
  World& world = spell.world;
  const Operands& operands = operation.operands;
  const auto grows = [&](Id id) { return Grows(ShapeOf(world, id)); };
  const auto has_slots = [&](Id id) { return HasSlots(world, id); };
  const auto length = [&](Register holder) {
    return spell.model.SlotsOf(spell.IdIn(holder)).size();
  };
  // An unreachable object in a weak register may be gone or not; the statement allows for both.
  const auto on = [&](Register holder, const auto& statement) -> std::string {
    if (!holder || spell.Value(holder) == "Ptr()") return "";
    if (KindOfRegister(*holder) != RegisterKind::kWeak) return statement(holder);
    return format("if ({}) {{\n{}}}\n", spell.Value(holder), statement(holder));
  };
  const auto source = [&] { return spell.Value(Resolve(world, operands[2])); };
  switch (operation.code) {
    case kNew:
      return Spelling::Assign(operands[0], Spelling::New(As<ObjectType>(operands[1])));
    case kStore:
      return on(Resolve(world, operands[0], [&](Id id) { return CanStore(world, id); }),
                [&](Register holder) {
                  const bool empty = length(holder) == 0;
                  return format("{}({}, {}, {});\n", empty ? "Put" : "Store", spell.Object(holder),
                                empty ? 0 : operands[1] % length(holder), source());
                });
    case kLoad:
      return on(Resolve(world, operands[1], has_slots),
                [&](Register holder) { return Load(spell, operands, holder); });
    case kClear:
      return on(Resolve(world, operands[0], has_slots), [&](Register holder) {
        return format("Store({}, {}, nullptr);\n", spell.Object(holder),
                      operands[1] % length(holder));
      });
    case kInsert:
      return on(Resolve(world, operands[0], grows), [&](Register holder) {
        return format("{}.Insert({}, {});\n", spell.Object(holder),
                      operands[1] % (length(holder) + 1), source());
      });
    case kErase:
      return on(Resolve(world, operands[0], [&](Id id) { return grows(id) && has_slots(id); }),
                [&](Register holder) {
                  return format("{}.Erase({});\n", spell.Object(holder),
                                operands[1] % length(holder));
                });
    case kResize:
      return on(Resolve(world, operands[0],
                        [&](Id id) { return grows(id) || ShapeOf(world, id) == Shape::kArray; }),
                [&](Register holder) {
                  constexpr std::string_view kWays[] = {"Resize", "Reserve", "Shrink"};
                  return format("{}.{}({});\n", spell.Object(holder),
                                kWays[grows(spell.IdIn(holder)) ? operands[2] : 0], operands[1]);
                });
    case kTransfer: {
      const auto [to, from] = ResolveAlike(world, operands[0], operands[1]);
      return on(to, [&, from = from](Register holder) {
        return on(from, [&](Register other) {
          return Spelling::Transfer(spell.Object(holder), spell.Object(other),
                                    As<Handover>(operands[2]));
        });
      });
    }
    case kClone:
      return on(Resolve(world, operands[1]), [&](Register original) {
        const ObjectType type = spell.TypeIn(original);
        return format("const Ptr clone = {};\n", Spelling::New(type, true)) +
               Spelling::Transfer(format("As<{}>(clone)", Spelling::TypeName(type)),
                                  spell.Object(original), As<Handover>(operands[2])) +
               Spelling::Assign(operands[0], "clone");
      });
    case kWrite:
      return on(Resolve(world, operands[0]),
                [&](Register holder) { return Write(spell, operands, holder); });
    case kArray: {
      const ObjectType type = ArrayType(operands[1]);
      const bool throws = operands[3] != 0 && type == ObjectType::kRecordArray;
      return (throws ? format("records_until_throw = {};\n", operands[2]) : "") +
             Spelling::Assign(operands[0], Sized(type, format("{}", operands[2])));
    }
    case kFit:
      return Fit(world, operands);
    case kOversize:
      return Oversize(operands);
    case kChain:
      return Chain(operands, "", 1);
    case kFill:
      return Chain(operands,
                   format(" && (i == 0 || {} >= 8 + sizeof({}))",
                          RoomFor(world, kTypeNames[operands[1]]), kTypeNames[operands[1]]),
                   operands[3] + 1);
    case kFan:
      return Fan(operands);
    case kRoots:
      return Roots(operands);
    default:
      return std::nullopt;
  }
}

}  // namespace Models
