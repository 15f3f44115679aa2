#pragma once

// Follows constructors, moves and destructors: the lifetime oracle, the rules for what
// a destructor sees, and the Actors' scripts.

#include "models/harness/Registers.h"

namespace Models {

// What a constructor throws when the program asks it to.
struct Refusal {};

class Lifetimes final : public Observer {
 public:
  explicit Lifetimes(World& world) : world_(world) {}

  void Constructing(Actor& actor) override;
  void Moved(Entity& to) noexcept override;
  void MoveConstructed(Entity& to) noexcept override;
  void ShellDestroyed(Entity& shell) noexcept override;
  void Destroyed(Entity& entity) noexcept override;
  void RecordConstructed(bool may_throw) override;
  void RecordDestroyed(const Ptr& target) noexcept override;

 private:
  bool IsKnown(const Entity& entity, const char* what);
  void GiveUp(Id id);  // Its constructor did not return.
  void CheckDestructorsAllowed();
  void UseStorageOfDying(const Subject& subject);
  void CheckSlotsOfDying(const Subject& subject);
  Value ReadFromDying(const Subject& subject, size_t slot);
  bool CheckSurvivor(Id id);

  void RunConstructorScript(Actor& actor);
  void RunCollectorScript(Actor& actor, Moment moment) noexcept;
  void RunDestructorScript(const Subject& self, Script script, size_t root);
  void RunMoveScript(const Subject& self, Script script, size_t root);
  bool TrySafePoint(Script script);

  World& world_;
};

}  // namespace Models
