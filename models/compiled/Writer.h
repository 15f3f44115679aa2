#pragma once

// Writes one program: the grammar of statements. Each production adds to a block and gives true, or
// gives false if the scope has nothing that it could use.

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/compiled/Random.h"
#include "models/compiled/Schema.h"
#include "models/compiled/Scope.h"
#include "models/compiled/Tree.h"

namespace Compiled {

class Writer {
 public:
  Writer(Schema& schema, Random& random, const Features& avoided);

  // The program's methods, and then the program.
  std::vector<Node> Write();

 private:
  using Block = std::vector<Node>;
  using Test = std::function<bool(const Place&)>;

  // Writer.cc: choosing what comes next.
  [[nodiscard]] bool Uses(Feature feature) const { return (features_ & Only(feature)).any(); }
  Scope Outermost(Effects& done) const;
  // With `focused`, only a production of the focus will do, or a call that may lead to one.
  void AddStatement(const Scope& scope, Block& block, bool focused = false);
  Block Body(const Scope& scope, Block block = {});
  // Both prefer what was named last, which is what makes nested statements work together.
  std::optional<Place> ChoosePlace(const Scope& scope, const Test& test);
  std::optional<Object> ChooseObject(const Scope& scope, const Record* wanted = nullptr);

  // Values.cc: expressions. None has a safe point.
  std::string Number(const Scope& scope);
  size_t Count(const Scope& scope);
  std::string NewObject(const Record* record);
  std::string Pointer(const Scope& scope, const Type* type);
  std::string Value(const Scope& scope, const Type* type);

  // Stores.cc: reading and changing a place.
  bool Read(const Scope& scope, Block& block);
  bool Store(const Scope& scope, Block& block);
  bool StoreInto(const Scope& scope, const Place& place, Block& block);
  bool Grow(const Scope& scope, Block& block);
  bool Fill(const Scope& scope, const Place& place, Block& block);
  bool Shrink(const Scope& scope, Block& block);
  bool Transfer(const Scope& scope, Block& block);
  bool Rearrange(const Scope& scope, Block& block);

  // Borrows.cc: naming an object or an element for the length of a block.
  bool Follow(const Scope& scope, Block& block);
  bool FollowFrom(const Scope& scope, const Place& place, Block& block);
  std::optional<Place> ChooseRange(const Scope& scope, Block& block, const Test& test);
  Block UseElement(Scope inner, const Place& range, const std::string& element, Block block);
  bool VisitRoots(const Scope& scope, Block& block);
  bool CallEachRoot(const Scope& scope, Block& block);
  bool UseNewObject(const Scope& scope, Block& block);
  bool Loop(const Scope& scope, Block& block);
  bool OffsetLoop(const Scope& scope, Block& block);
  bool Borrow(const Scope& scope, Block& block);
  bool Local(const Scope& scope, Block& block);

  // Callbacks.cc: code that runs later, with an address that was kept outside the stack.
  Node Deferred(const std::string& open, const std::string& close, Feature feature,
                const std::function<void(Scope&)>& capture);
  bool KeepThis(const Scope& scope, Block& block);
  bool KeepPointer(const Scope& scope, Block& block);
  bool KeepPart(const Scope& scope, Block& block);
  bool KeepRoot(const Scope& scope, Block& block);
  bool StartCoroutine(const Scope& scope, Block& block);
  bool BindFunction(const Scope& scope, Block& block);
  bool CallFunction(const Scope& scope, Block& block);
  bool Fire(const Scope& scope, Block& block);

  // Control.cc: safe points, calls, exceptions and threads.
  bool SafePoint(const Scope& scope, Block& block);
  bool Frames(const Scope& scope, Block& block);
  bool Repeat(const Scope& scope, Block& block);
  Method& NewMethod(const Scope& caller, const Record* owner, bool brief);
  // Calls a new method of the latest object, which does little but the program's focus.
  void CallNew(const Scope& scope, Block& block);
  bool Call(const Scope& scope, Block& block);
  bool Catch(const Scope& scope, Block& block);
  bool Throw(const Scope& scope, Block& block);
  bool Thread(const Scope& scope, Block& block);

  Schema& schema_;
  Random& random_;
  Features features_;
  std::optional<Feature> focus_;  // Its main way to hold an address across a safe point.
  size_t statements_left_ = 0;
  std::deque<Method> methods_;
  Block definitions_;
};

// A statement of one line.
Node Line(std::string text, Features features = {});
// A statement that opens a brace, and declares `name` inside it.
Node Nest(std::string open, std::vector<Node> children, std::string name = {},
          Features features = {}, std::string close = "}");
// Bounds the work of the loop or the function that it begins.
Node Guard(size_t limit, const char* leave);

}  // namespace Compiled
