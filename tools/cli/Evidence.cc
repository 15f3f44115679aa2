#include "tools/cli/Evidence.h"

#include <fmt/core.h>

#include <stdexcept>
#include <system_error>

#include "models/runner/Files.h"
#include "models/runner/Finding.h"
#include "models/runner/Input.h"
#include "tools/cli/CompiledFindings.h"
#include "tools/cli/ReplayJob.h"

namespace Cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kShownLogBytes = 8000;
constexpr std::string_view kSaved = "Saved. To replay it, in the project's root:\n  {}\n";

void NoteNotSaved(const std::system_error& error, Evidence& evidence) {
  evidence.text += fmt::format("Not saved: {}\n", error.what());
  evidence.json["not_saved"] = error.what();
}

// The artifact is about to be removed, so nothing that ends the shrinking may end the command.
std::optional<Models::Finding> Shrunk(const Job& job, const fs::path& artifact,
                                      const Workspace& workspace, Scratch& scratch) {
  std::string note = "This trace held when it was replayed alone; see the job's log.\n";
  try {
    const Process shrinker = PrepareReplay(
        workspace, scratch, Models::ReadInput(artifact, artifact.extension() != ".trace").program,
        {.build = job.build, .shrink = true});
    ShowProgress("Shrinking a finding");
    if (auto finding = ResultOfReplay(shrinker, Run(shrinker))) return finding;
  } catch (const std::runtime_error& error) {
    note = fmt::format("This trace could not be shrunk: {}\n", error.what());
  } catch (const Interrupted&) {
    note = "Shrinking was interrupted.\n";
  }
  std::optional<Models::Finding> original = Models::FromTrace(Models::ReadFile(artifact));
  if (original) original->log = note;
  return original;
}

// Gives the command that replays what was saved, if anything was.
std::string SaveInput(const Job& job, const std::optional<Models::Finding>& finding,
                      const std::vector<fs::path>& artifacts, const fs::path& folder,
                      fs::path& saved) {
  if (finding) {
    saved = Models::SaveFinding(*finding, folder);
    return Models::ReplayCommand(saved);
  }
  if (artifacts.empty()) return "";
  saved = folder / artifacts.front().filename();
  Models::WriteFile(saved, Models::ReadFile(artifacts.front()));
  if (job.stage->replayer == nullptr) {
    return fmt::format("{} --bytes --build {}", Models::ReplayCommand(saved), job.build);
  }
  return fmt::format("{} {}", Models::FuzzerCommand(*job.stage->replayer, job.build),
                     Models::QuoteForShell(saved.native()));
}

// The job has already reduced it.
Evidence KeepCompiled(const Job& job, const fs::path& artifact, const fs::path& folder) {
  const Compiled::Finding finding = Compiled::ReadFinding(artifact);
  const std::string text = ToText(finding);
  Evidence evidence{fmt::format("{}\n{}\n", text.substr(0, kShownLogBytes), finding.Describe()),
                    {{"stage", job.stage->title}, {"build", finding.build.Checking()}}};
  evidence.json.update(ToJson(finding));
  try {
    const fs::path saved = SaveFinding(finding, fs::absolute(folder).lexically_normal());
    const std::string command = Models::ReplayCommand(saved);
    evidence.text += fmt::format(kSaved, command);
    evidence.json.update({{"file", saved.native()}, {"replay", command}});
  } catch (const std::system_error& error) {
    NoteNotSaved(error, evidence);
  }
  return evidence;
}

}  // namespace

Evidence KeepEvidence(const Job& job, const Workspace& workspace, Scratch& scratch,
                      const fs::path& folder) {
  const std::vector<fs::path> artifacts = job.Artifacts();
  if (job.stage->engine == Stage::kCompiled) return KeepCompiled(job, artifacts.front(), folder);
  const std::string log = job.Log();
  std::optional<Models::Finding> finding;
  if (job.stage->replayer == nullptr && !artifacts.empty()) {
    finding = Shrunk(job, artifacts.front(), workspace, scratch);
  }

  Evidence evidence{"", {{"stage", job.stage->title}, {"build", job.build}}};
  if (finding) {
    evidence.text = Models::DescribeFinding(*finding);
    evidence.json.update(ToJson(*finding));
  } else {
    evidence.text = log.substr(log.size() - std::min(log.size(), kShownLogBytes));
    evidence.json["log"] = evidence.text;
  }

  try {
    const fs::path where = fs::absolute(folder).lexically_normal();
    fs::create_directories(where);
    fs::path saved = where / job.stage->ProgramFor(job.build);
    if (const std::string command = SaveInput(job, finding, artifacts, where, saved);
        !command.empty()) {
      evidence.text += fmt::format(kSaved, command);
      evidence.json.update({{"file", saved.native()}, {"replay", command}});
    }
    Models::WriteFile(saved.replace_extension(".log"), log);
    evidence.text += fmt::format("The whole log is in {}\n", saved.native());
  } catch (const std::system_error& error) {
    NoteNotSaved(error, evidence);
  }
  return evidence;
}

}  // namespace Cli
