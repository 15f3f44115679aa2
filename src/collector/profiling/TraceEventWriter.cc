#include <cerrno>
#include <system_error>

#include "collector/state/Budget.h"
#include "heap/Platform.h"
#include "memory/Profiling.h"

namespace Memory {
namespace {

void ReportFailure(const std::string& path) {
  Internal::Warn({"cannot write the trace ", path, ": ", std::generic_category().message(errno)});
}

}  // namespace

// The format allows a missing bracket at the end, so a trace that is cut short still opens.
TraceEventWriter::TraceEventWriter(const std::string& path)
    : path_(path), file_(std::fopen(path.c_str(), "we")) {
  if (file_ == nullptr) {
    ReportFailure(path_);
    return;
  }
  std::fprintf(file_, R"([{"name":"process_sort_index","ph":"M","pid":%d,"args":{"sort_index":0}})",
               Internal::ProcessId());
}

TraceEventWriter::~TraceEventWriter() {
  if (file_ == nullptr) return;
  const bool failed = std::fputs("]\n", file_) < 0 || std::ferror(file_) != 0;
  if (std::fclose(file_) != 0 || failed) ReportFailure(path_);
}

// Whole numbers only, since a locale may write a decimal comma.
void TraceEventWriter::Write(std::string_view name, char kind) {
  if (file_ == nullptr) return;
  const long long time =
      std::chrono::nanoseconds(Internal::Clock::now().time_since_epoch()).count();
  std::fprintf(file_,
               ",\n"
               R"({"name":"%.*s","cat":"Memory","ph":"%c","ts":%lld.%03lld,"pid":%d,"tid":%d})",
               static_cast<int>(name.size()), name.data(), kind, time / 1000, time % 1000,
               Internal::ProcessId(), Internal::ThreadId());
}

}  // namespace Memory
