#pragma once

// Swarm testing: each program draws on its own random subset of the operations, types, registers
// and choices. A uniform mix would undo its own work, and would almost never repeat a rare
// operation on one object.

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "models/generator/Random.h"
#include "models/program/Operations.h"
#include "models/program/Program.h"

namespace Models {

class Swarm {
 public:
  explicit Swarm(Random& random);

  // Makes later draws likely to act on what this operation leaves in a register.
  void Notice(const Operation& operation);

  // Whatever is drawn fits in bytes.
  Operation DrawOperation();
  uint64_t DrawOperand(const OperandInfo& operand);
  Operands DrawHeap();

 private:
  // Repeats are allowed, and weight the draw. Once full, the oldest value goes.
  class Bag {
   public:
    void Add(uint64_t value) { values_[added_++ % values_.size()] = static_cast<uint8_t>(value); }
    [[nodiscard]] bool IsEmpty() const { return added_ == 0; }
    uint64_t Draw(Random& random) const;

   private:
    std::array<uint8_t, 16> values_ = {};
    size_t added_ = 0;
  };

  Opcode DrawOpcode();
  Operation DrawOperands(Opcode code);
  uint64_t DrawWord();

  // Motifs.cc
  void Plan(Opcode code, std::initializer_list<uint64_t> first_operands);
  uint64_t DrawMotifType();
  void PlanEarlyCycle();
  void PlanMovedEdge();
  void PlanHandover();
  void PlanStaleLocal();
  void PlanStarvedMove();
  void PlanYoungInOld();
  void PlanSpareUnderLimit();
  void PlanScene();
  void PlanMotif();

  // OwnerMotifs.cc
  uint64_t DrawOneOf(std::initializer_list<ObjectType> types);
  void PlanFewSteps();
  void PlanBehindNode(uint64_t holder, uint64_t hidden);
  void PlanRawStore();
  void PlanHiddenTransfer();
  void PlanShuttle();
  void PlanTwoTransfers();
  void PlanLoan();
  void PlanWill();
  void PlanVectorOwner();
  // ThreadMotifs.cc
  void PlanAnyCycle();
  void PlanDistantLocal();
  void PlanDistantStore();
  void PlanErrand();
  void PlanLateThread();
  void PlanStressedSafePoints();
  void PlanThreads();

  Random& random_;
  std::array<uint32_t, kOpcodes> cumulative_weights_ = {};
  Bag types_;
  Bag registers_;
  Bag filled_registers_;
  uint64_t usual_slots_;
  uint64_t habits_;  // Seeds which choices this swarm always makes the same way.
  bool has_motifs_;
  bool has_threads_ = random_.OneIn(8);  // Few do, since every switch is a system call.
  std::vector<Operation> motif_;         // What is left of one, last first.
};

Program GenerateProgram(Random& random, size_t operations);

}  // namespace Models
