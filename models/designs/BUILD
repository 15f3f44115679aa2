load("//models/faults:fault.bzl", "planted_fault")
load("//tools:defs.bzl", "memory_test")

planted_fault(
    name = "no-compaction",
    programs = {"replay": {"deps": ["//models/runner:replay_main"]}},
    source = "//src/collector/cycle:Evacuator.cc",
)

memory_test(
    name = "no_compaction_test",
    size = "small",
    srcs = ["NoCompactionTest.cc"],
    data = ["no-compaction.replay"],
    deps = [
        "//src/memory:build",
        "//tools/cli:fixture",
    ],
)
