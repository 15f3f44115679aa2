#include "tools/campaign/Snapshot.h"

#include <algorithm>

#include "models/runner/Files.h"
#include "tools/campaign/Targets.h"
#include "tools/cli/Process.h"

namespace Campaign {
namespace {

constexpr char kSnapshotFile[] = "snapshot.json";

}  // namespace

std::string CommitOf(const fs::path& checkout) {
  const Descriptor output;
  const int exit_code = Cli::Run({.arguments = {"/usr/bin/env", "git", "describe", "--always",
                                                "--dirty", "--abbrev=12", "--exclude=*"},
                                  .directory = checkout,
                                  .output = output.Path(),
                                  .errors = "/dev/null"});
  const std::string text = Models::ReadFile(output.Path());
  return exit_code == 0 ? text.substr(0, text.find('\n')) : "unknown";
}

std::optional<Snapshot> SnapshotIn(const Folder& folder) {
  const auto present = [&](const std::string& name) {
    return fs::exists(folder.Programs() / name);
  };
  if (!present(kSnapshotFile) || !std::ranges::all_of(AllPrograms(), present)) return std::nullopt;
  return Load<Snapshot>(folder.Programs() / kSnapshotFile);
}

Snapshot TakeSnapshot(const Folder& folder, const Cli::Workspace& workspace) {
  // Before the build, which takes long enough for the user to commit again.
  Snapshot snapshot{CommitOf(workspace.Root()), ""};
  workspace.Build(AllPrograms());
  fs::remove(folder.Programs() / kSnapshotFile);
  fs::remove_all(folder.Programs());
  fs::create_directory(folder.Programs());
  for (const std::string& name : AllPrograms()) {
    const std::string program = Models::ReadFile(workspace.PathOf(name));
    Models::ReplaceFile(folder.Programs() / name, program);
    fs::permissions(folder.Programs() / name, fs::status(workspace.PathOf(name)).permissions());
    snapshot.id = NameForContents(snapshot.id + std::to_string(std::hash<std::string>()(program)));
  }
  Models::ReplaceFile(folder.Programs() / kSnapshotFile, Serialise(snapshot));
  return snapshot;
}

}  // namespace Campaign
