load("//tools:defs.bzl", "build_variant", "memory_test")
load(":fault.bzl", "planted_fault")

exports_files(
    ["force-update-only-roots.trace"],
    visibility = ["//models:__subpackages__"],
)

filegroup(
    name = "traces",
    srcs = glob(["*.trace"]),
    visibility = [
        "//fuzz:__pkg__",
        "//tools/dist:__pkg__",
    ],
)

planted_fault(
    name = "force-update-only-roots",
    programs = {
        "explore": {
            "deps": ["//properties/explore:main"],
            "visibility": ["//tools/cli:__pkg__"],
        },
        "fuzz_replay": {"deps": [
            "//fuzz:collector_fuzz_lib",
            "//tools/fuzzing:replay_main",
        ]},
        "fuzzer_raw": {
            "deps": ["//fuzz:collector_fuzz_lib"],
            "linkopts": ["-fsanitize=fuzzer"],
            "tags": ["manual"],
        },
        "properties": {"deps": [
            "//properties",
            "//tools/system:gtest_main",
        ]},
        "record": {
            "deps": ["//models/explain:record_main"],
            "visibility": ["//models:__subpackages__"],
        },
        "replay": {
            "deps": ["//models/runner:replay_main"],
            "visibility": ["//:__subpackages__"],
        },
        "written_test": {
            "deps": ["//models/minimizer/cpp:stale_member"],
            "visibility": ["//models/minimizer:__pkg__"],
        },
    },
    source = "//src/collector/cycle:Evacuator.cc",
)

planted_fault(
    name = "resume-wakes-nobody",
    programs = {"handshake": {
        "deps": ["//properties/handshake:main"],
        "visibility": ["//properties/handshake:__pkg__"],
    }},
    source = "//src/collector/threads:Handshake.cc",
)

build_variant(
    name = "force-update-only-roots.fuzzer",
    testonly = True,
    binary = "force-update-only-roots.fuzzer_raw",
    checked = True,
    fuzz = True,
    tags = ["manual"],
)

memory_test(
    name = "failure_path_test",
    size = "small",
    srcs = ["FailurePathTest.cc"],
    data = [
        "force-update-only-roots.fuzz_replay",
        "force-update-only-roots.properties",
        "force-update-only-roots.replay",
        "force-update-only-roots.trace",
        "//models/runner:replay",
    ],
    deps = [
        "//models/program:bytes",
        "//models/runner:finding",
        "//models/runner:input",
        "//tools/cli:fixture",
    ],
)
