#pragma once

// C++ for one operation. Which registers and slots it acts on depends on the run so far, so each of
// these reads the world as it is just before the operation.

#include <optional>
#include <string>

#include "models/minimizer/cpp/Spelling.h"

namespace Models {

// Each gives nothing for an operation of another family, and "" for one with nothing to act on.
std::optional<std::string> ObjectStatements(const Spelling& spell, const Operation& operation);
std::optional<std::string> PointerStatements(const Spelling& spell, const Operation& operation);
std::optional<std::string> CollectorStatements(const Spelling& spell, const Operation& operation);
std::optional<std::string> RawStatements(const Spelling& spell, const Operation& operation);
std::string ActorStatements(const Spelling& spell, const Operation& actor, const Program& program);

// Expectations that the graph is the model's, after a safe point that no script has changed it in.
std::string GraphExpectations(const Spelling& spell);
// That the right objects are alive, and destroyed. `exact` is after a collection with no stack.
std::string LifeExpectations(const Spelling& spell, bool exact);

}  // namespace Models
