#pragma once

// Runs campaigns as a user does, in a mock checkout whose fuzzers are MockFuzzer.cc.

#include <gmock/gmock.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "tools/campaign/Ledger.h"
#include "tools/campaign/Targets.h"
#include "tools/cli/Fixture.h"

namespace Campaign {

class CampaignFixture : public Cli::Fixture {
 protected:
  using Json = nlohmann::json;

  CampaignFixture() {
    for (const Target& target : kTargets) {
      InstallInBothBuilds(target.program, fs::canonical("tools/campaign/mock_fuzzer"));
      fs::create_directories(checkout_ / target.seeds);
    }
    Mock("replay", "exit 0");
    Mock("probe", "exit 0");
    MockCompiled();
    fs::create_symlink(fs::canonical("tools/cli/campaign_worker"), programs_ / kWorkerProgram);
  }

  void Seed(const std::string& input, const char* target = "allocator") const {
    Models::WriteFile(checkout_ / TargetNamed(target).seeds / NameForContents(input), input);
  }

  [[nodiscard]] std::map<std::string, std::string> Environment() const {
    return {{"TESTBED_ROOT", checkout_}, {"TESTBED_PROGRAMS", programs_}, {"MOCK_BUGS", bugs_}};
  }

  Result Command(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), kTestbed);
    return Execute(arguments, Environment());
  }

  // Four workers start on four different lanes, so even the shortest campaign reaches them all.
  Result Fuzz(std::vector<std::string> more = {}, const std::string& time = "1s") {
    more.insert(more.begin(), {"fuzz", "--dir", campaign_, "--jobs", "4", "--time", time});
    return Command(more);
  }

  Json Report() { return Json::parse(Command({"findings", campaign_, "--json"}).output); }

  // Runs a long campaign, and calls `act` with its process once `ready` holds.
  Result During(const std::function<bool()>& ready, const std::function<void(pid_t)>& act) {
    const Path folder = scratch_.NewFolder();
    const Cli::Process process{
        {"/bin/sh", "-c", R"(echo $$ >"$0"; exec "$@")", folder / "pid", kTestbed, "fuzz", "--dir",
         campaign_, "--jobs", "1", "--time", "1h"},
        Environment(),
        {},
        folder / "out"};
    bool acted = false;
    const int exit_code = Cli::RunAll({&process, 1}, 1, [&](size_t) {
                            if (acted || !Folder::IsCampaign(campaign_) || !ready()) return;
                            acted = true;
                            act(std::stoi(Models::ReadFile(folder / "pid")));
                          }).front();
    EXPECT_TRUE(acted);
    return {exit_code, Models::ReadFile(folder / "out"), ""};
  }

  static constexpr char kTestbed[] = "tools/cli/testbed";

  const Path checkout_ = scratch_.NewFolder();
  // No shell may see this name, and no list may split it.
  Path campaign_ = folder_ / "a night's run, $(exit 1)";
  std::string bugs_;
};

}  // namespace Campaign
