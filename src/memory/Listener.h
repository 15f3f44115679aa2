#pragma once

#include <string_view>

namespace Memory {

// Tells a profiler where the collector's time goes. Set it in Options::listener.
//
// Calls come in nested pairs, from whichever thread is collecting, one thread at a time. Other
// threads may be stopped, so a listener must take no lock that they may hold, and use no managed
// pointer.
class Listener {
 public:
  // `name` is a string literal. The outer zones are "Step" and "Collect". Inside them are "stop"
  // (waiting for other threads), "start", "start young", "roots", "mark", "weak", "destroy",
  // "sweep", "move" and "release".
  virtual void BeginZone(std::string_view name) = 0;
  virtual void EndZone(std::string_view name) = 0;

 protected:
  ~Listener() = default;
};

}  // namespace Memory
