# The only dependency is rules_cc, which Bazel 7 declares by itself.
workspace(name = "memory")

load("//tools/system:oilpan.bzl", "oilpan")

# A peer for the benchmarks. Nothing else looks for it.
oilpan(name = "oilpan")
