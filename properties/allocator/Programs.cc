#include "properties/allocator/Programs.h"

#include <ostream>
#include <utility>

namespace AllocatorModel {

void showValue(const Program& program, std::ostream& out) { out << '\n' << ToText(program); }

rc::Gen<Program> Programs(std::vector<Opcode> opcodes, std::uint8_t slots) {
  const auto below = [](int limit) {
    return rc::gen::cast<std::uint8_t>(
        rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit)));
  };
  const auto operation = rc::gen::construct<Operation>(rc::gen::elementOf(std::move(opcodes)),
                                                       below(slots), below(256), below(256));
  return rc::gen::map(rc::gen::scale(3, rc::gen::container<Program>(operation)),
                      [](const Program& program) { return Decode(Encode(program)); });
}

rc::Gen<Program> AnyPrograms() {
  using enum Opcode;
  return Programs({kCreate, kCreate, kDestroy, kToggleHook, kAlloc, kAlloc, kAlloc, kRelease,
                   kRelease, kReleaseSized, kReleaseAt, kCheckObject, kFlipByte, kFlipByte, kRepair,
                   kVerify, kEmptyQuarantine, kSetQuarantineLimit},
                  4);
}

}  // namespace AllocatorModel
