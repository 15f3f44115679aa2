#include "tools/campaign/Triage.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "models/generator/Shrink.h"
#include "models/minimizer/Signature.h"
#include "models/program/Bytes.h"
#include "models/runner/Files.h"
#include "models/runner/Input.h"
#include "tools/campaign/Cause.h"
#include "tools/cli/ReplayJob.h"
#include "tools/cli/Stopwatch.h"

namespace Campaign {
namespace {

constexpr double kPatienceSeconds = 30;

// The allocator's operations are this long.
constexpr size_t kChunkBytes = 4;

using KeepBytes = std::function<bool(const std::string&)>;

std::string RemoveChunks(std::string input, const KeepBytes& keep) {
  for (size_t run = std::bit_floor(input.size()); run >= kChunkBytes; run /= 2) {
    for (size_t start = 0; start < input.size();) {
      std::string candidate = std::string(input).erase(start, run);
      if (keep(candidate)) {
        input = std::move(candidate);
      } else {
        start += run;
      }
    }
  }
  return input;
}

std::string RemoveOperations(const Failure& failure, const KeepBytes& keep) {
  const auto encode = [](const Models::Program& program) {
    const std::vector<uint8_t> bytes = Models::Encode(program);
    return std::string(bytes.begin(), bytes.end());
  };
  return encode(Models::Shrink(Models::Decode(failure.input), [&](const Models::Program& program) {
    return keep(encode(program));
  }));
}

void Describe(const Models::Provenance& failure, Variant& variant) {
  variant.kind = failure.oracle;
  variant.difference = failure.difference;
  variant.cause.symptoms.insert(Models::SignatureOf(failure));
}

}  // namespace

std::string SymptomOf(const Failure& failure) {
  Models::Provenance reported = FailureIn(failure.log);
  // Without symbols a sanitizer's line holds only an offset, which differs for each caller.
  reported.difference = reported.difference.substr(0, reported.difference.find(" (/"));
  return Models::SignatureOf(reported);
}

Evidence Triage::Examine(const Failure& failure) const {
  Evidence evidence;
  evidence.target = failure.target;
  evidence.symptom = SymptomOf(failure);
  evidence.has_input = failure.has_input;
  evidence.original.assign(failure.input.begin(), failure.input.end());
  evidence.variant.build = failure.build;
  evidence.variant.snapshot = failure.snapshot;
  // Only the fuzzer limits memory, so a replay could take all that the machine has.
  const bool replayable = TargetNamed(failure.target).takes_traces && failure.has_input &&
                          FailureIn(failure.log).oracle != kOutOfMemory;
  try {
    if (replayable && ExamineAsTrace(failure, evidence)) return evidence;
  } catch (const std::system_error&) {
    throw;  // A full disk, say: the failure waits in the inbox.
  } catch (const std::runtime_error&) {
    // The bug broke the replay itself. Giving up would stop every resume at this same failure.
    evidence.variant.cause = {};
  }
  ExamineAsBytes(failure, evidence);
  return evidence;
}

bool Triage::ExamineAsTrace(const Failure& failure, Evidence& evidence) const {
  std::optional<Models::Finding> finding =
      Replay(Models::Decode(failure.input), failure.build, true);
  if (!finding) return false;

  // Keeping one symptom can need more than the bug does. What is left once any failure will do is
  // much the same for every symptom of a bug, and unlikely to stray to another, being so small.
  if (finding->Kind() != Models::kHang) {
    const Cli::Stopwatch spent;
    const Models::Program core =
        Models::Shrink(finding->program, [&](const Models::Program& tried) {
          return spent.Seconds() < kPatienceSeconds && Replay(tried, failure.build, false);
        });
    if (core != finding->program) finding = Replay(core, failure.build, true).value_or(*finding);
  }

  Variant& variant = evidence.variant;
  variant.cause = CauseOf(finding->program);
  variant.cause.moving = Probe(*finding, failure.build);
  for (const char* const build : Cli::kBuilds) {
    if (build == failure.build) continue;
    if (const auto other = Replay(finding->program, build, false)) {
      variant.cause.symptoms.insert(Models::SignatureOf(other->program.provenance));
    }
  }
  Describe(finding->program.provenance, variant);
  variant.size = finding->program.operations.size();
  variant.reproduces = true;
  evidence.is_trace = true;
  evidence.contents = Models::ToTrace(*finding);
  evidence.log = ReportIn(Models::DescribeFinding(*finding));
  return true;
}

void Triage::ExamineAsBytes(const Failure& failure, Evidence& evidence) const {
  const Target& target = TargetNamed(failure.target);
  const Fuzzer fuzzer = FuzzerFor(target, failure.build);
  const std::string kind = FailureIn(failure.log).oracle;
  const auto fails_alike = [&](const FuzzerRun& run) {
    return run.failed && FailureIn(run.log).oracle == kind;
  };
  evidence.contents = evidence.original;
  evidence.log = failure.log;
  if (failure.has_input) {
    // A guess at a hang may be hasty, since the result is confirmed with the whole time limit.
    Fuzzer hasty = fuzzer;
    if (kind == Models::kHang) hasty.limits.timeout_seconds = 1;
    const Cli::Stopwatch spent;
    const KeepBytes keep = [&](const std::string& input) {
      return spent.Seconds() < kPatienceSeconds && fails_alike(hasty.Try(input, false));
    };
    std::vector<std::string> candidates = {target.takes_traces
                                               ? RemoveOperations(failure, keep)
                                               : RemoveChunks(evidence.original, keep)};
    if (candidates.front() != evidence.original) candidates.push_back(evidence.original);
    for (const std::string& input : candidates) {
      const FuzzerRun run = fuzzer.Try(input, true);
      if (!fails_alike(run)) continue;
      evidence.contents = input;
      evidence.log = ReportIn(run.log);
      evidence.variant.reproduces = true;
      break;
    }
  }
  evidence.variant.cause = CauseOfBytes(failure.has_input ? evidence.contents : evidence.symptom);
  evidence.variant.size = evidence.contents.size();
  Describe(FailureIn(evidence.log), evidence.variant);
}

bool Triage::StillFails(const Target& target, const fs::path& file) const {
  return std::ranges::any_of(Cli::kBuilds, [&](const char* build) {
    if (file.extension() != ".trace") {
      return FuzzerFor(target, build).Try(Models::ReadFile(file), false).failed;
    }
    return Replay(Models::ReadInput(file).program, build, false).has_value();
  });
}

std::optional<Models::Finding> Triage::Replay(const Models::Program& program,
                                              const std::string& build, bool shrink) const {
  Cli::Scratch scratch;
  const Cli::Process process =
      Cli::PrepareReplay(workspace_, scratch, program, {.build = build, .shrink = shrink});
  return Cli::ResultOfReplay(process, Cli::Run(process));
}

std::set<std::string> Triage::Probe(const Models::Finding& finding,
                                    const std::string& build) const {
  const Descriptor trace;
  const Descriptor output;
  Models::WriteFile(trace.Path(), Models::ToTrace(finding));
  const int exit_code = Cli::Run(
      {.arguments = {workspace_.PathOf(ProbeOf(build)), trace.Path()}, .output = output.Path()});
  std::istringstream words(Models::ReadFile(output.Path()));
  if (exit_code != 0) throw std::runtime_error(ProbeOf(build) + " failed: " + words.str());
  return {std::istream_iterator<std::string>(words), {}};
}

Fuzzer Triage::FuzzerFor(const Target& target, const std::string& build) const {
  return {workspace_.PathOf(Lane{&target, build}.Program()), scratch_, limits_};
}

}  // namespace Campaign
