#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "memory/BasePtr.h"
#include "memory/Listener.h"

// Answers to "why is this alive?" and "what took the time?".
namespace Memory {

// A shortest chain of pointers that keeps an object alive.
struct RootPath {
  enum class Origin : std::uint8_t { kUnreachable, kRootPtr, kPinnedPtr, kStack };

  struct Link {
    const Reflection::TypeInfo* type = nullptr;  // The element's type, for an array.
    bool is_array = false;
    const void* address = nullptr;  // Good until the next safe point.
    std::string member;             // That leads on, as ".bag" or "[3]". Empty for the last.
  };

  Origin origin = Origin::kUnreachable;
  const void* root = nullptr;  // The RootPtr or PinnedPtr itself. Known only in the checked build.
  std::vector<Link> links;     // From the origin's target to the object.

  // As "RootPtr -> Guild.members -> Knight.bag -> Item".
  [[nodiscard]] std::string Describe() const;
};

namespace Detail {
// The pointer is read only below the frames that are searched, where a copy would name its target.
struct PathQuestion {
  const void* pointer;
  Word (*peek)(const void* pointer);
  RootPath answer;
};
void FindPathTo(PathQuestion& question);
}  // namespace Detail

// Walks the heap, as Verify does. A stack is the origin only if no root or pin leads to the object.
// Ask with a WeakPtr, so that the question does not itself hold the object.
template <class T, class Storage>
[[nodiscard]] RootPath FindPathTo(const BasePtr<T, Storage>& pointer) {
  const auto peek = [](const void* erased) {
    return Detail::PointerAccess::Peek(*static_cast<const BasePtr<T, Storage>*>(erased));
  };
  Detail::PathQuestion question{&pointer, peek, {}};
  Detail::FindPathTo(question);
  return std::move(question.answer);
}

// Writes the collector's zones as the trace-event JSON that Perfetto opens. Times are those of
// std::chrono::steady_clock. Take it out of Options::listener before it ends.
class TraceEventWriter final : public Listener {
 public:
  explicit TraceEventWriter(const std::string& path);
  ~TraceEventWriter();
  TraceEventWriter(const TraceEventWriter&) = delete;
  TraceEventWriter& operator=(const TraceEventWriter&) = delete;

  // A file that cannot be opened or written is named on standard error, and this is then false.
  explicit operator bool() const { return file_ != nullptr && std::ferror(file_) == 0; }

  void BeginZone(std::string_view name) override { Write(name, 'B'); }
  void EndZone(std::string_view name) override { Write(name, 'E'); }

 private:
  void Write(std::string_view name, char kind);

  std::string path_;
  std::FILE* file_;
};

}  // namespace Memory
