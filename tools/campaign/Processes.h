#pragma once

// The processes of a campaign, as Linux sees them.

#include <vector>

#include "tools/campaign/Records.h"

namespace Campaign {

// Leads a new process group, all of which is killed when this process ends, even by SIGKILL. That
// reaches what libFuzzer starts through a shell.
void EndDescendantsWithThisProcess();

// What is resident now, in this process and in the groups that its children lead.
MemorySample MeasureMemory(double seconds);

// The peaks of both, at the time of the later.
MemorySample Join(const MemorySample& earlier, const MemorySample& later);

// Keeps at most kMaxSamples, evenly spread over the whole time.
inline constexpr size_t kMaxSamples = 256;
void AddSample(std::vector<MemorySample>& samples, const MemorySample& sample);

}  // namespace Campaign
