#include "models/generator/Shrink.h"

#include <algorithm>
#include <utility>

#include "models/program/Operations.h"

namespace Models {
namespace {

class Shrinker {
 public:
  Shrinker(Program program, const std::function<bool(const Program&)>& keep)
      : best_(std::move(program)), keep_(keep) {}

  Program Run() && {
    for (Program before; before != best_;) {
      before = best_;
      for (size_t run = best_.operations.size() / 2; run > 1; run /= 2) RemoveRuns(run);
      RemoveRuns(1);
      if (before.operations.size() != best_.operations.size()) continue;
      LowerOperands(HeapSettings(), [](Program& program) -> Operands& { return program.heap; });
      for (size_t i = 0; i < best_.operations.size(); ++i) {
        LowerOperands(InfoOf(best_.operations[i].code), [i](Program& program) -> Operands& {
          return program.operations[i].operands;
        });
      }
    }
    return std::move(best_);
  }

 private:
  template <typename Edit>
  bool Try(Edit edit) {
    Program candidate = best_;
    edit(candidate);
    if (candidate == best_ || !keep_(candidate)) return false;
    best_ = std::move(candidate);
    return true;
  }

  // From the end, since later operations depend on earlier ones.
  void RemoveRuns(size_t run) {
    for (size_t end = best_.operations.size(); end > 0; end -= std::min(end, run)) {
      Try([&](Program& program) {
        const auto first = program.operations.begin();
        program.operations.erase(first + (end - std::min(end, run)), first + end);
      });
    }
  }

  template <typename Select>
  void LowerOperands(const OperationInfo& info, Select operands_of) {
    for (size_t i = 0; i < info.operands.size(); ++i) {
      if (Try([&](Program& program) { operands_of(program)[i] = 0; })) continue;
      // Half of a word from a list is no simpler than the whole.
      if (!info.operands[i].words.empty()) continue;
      while (Try([&](Program& program) { operands_of(program)[i] /= 2; })) {
      }
    }
  }

  Program best_;
  const std::function<bool(const Program&)>& keep_;
};

}  // namespace

Program Shrink(Program program, const std::function<bool(const Program&)>& keep) {
  return Shrinker(std::move(program), keep).Run();
}

}  // namespace Models
