load("//bench:programs.bzl", "bench_variants")
load("//tools:defs.bzl", "build_variant", "memory_binary", "memory_library", "memory_test")
load("//tools:variant.bzl", "variant_binary")

memory_library(
    name = "median",
    hdrs = ["Median.h"],
    visibility = ["//:__subpackages__"],
)

memory_library(
    name = "stopwatch",
    hdrs = ["Stopwatch.h"],
    visibility = ["//:__subpackages__"],
)

memory_library(
    name = "process",
    srcs = ["Process.cc"],
    hdrs = ["Process.h"],
    visibility = ["//:__subpackages__"],
)

memory_library(
    name = "replay_job",
    srcs = [
        "ReplayJob.cc",
        "Workspace.cc",
    ],
    hdrs = [
        "ReplayJob.h",
        "Workspace.h",
    ],
    visibility = ["//:__subpackages__"],
    deps = [
        ":process",
        "//models/minimizer",
        "//models/program:text",
        "//models/runner:files",
        "//models/runner:finding",
        "//tools/system:fmt",
    ],
)

memory_library(
    name = "stage",
    srcs = ["Stage.cc"],
    hdrs = ["Stage.h"],
    copts = ["-O0"],
    features = ["-sanitizers"],
    visibility = [
        "//tools/campaign:__pkg__",
        "//tools/validate:__pkg__",
    ],
    deps = [
        ":process",
        ":replay_job",
        "//models/runner:files",
        "//models/runner:finding",
        "//models/runner:tally",
        "//tools/compiled:execute",
        "//tools/system:fmt",
    ],
)

# CLI11 and the JSON library take several times longer to compile with optimisation and sanitizers,
# and a newcomer waits for this.
memory_library(
    name = "commands",
    srcs = [
        "Bench.cc",
        "CampaignReport.cc",
        "CampaignReport.h",
        "Check.cc",
        "Command.h",
        "Compiled.cc",
        "CompiledFindings.cc",
        "CompiledFindings.h",
        "Duration.cc",
        "Duration.h",
        "Evidence.cc",
        "Evidence.h",
        "Explain.cc",
        "Explore.cc",
        "Faults.cc",
        "FaultsReport.cc",
        "FaultsReport.h",
        "FaultsRun.cc",
        "FaultsRun.h",
        "Findings.cc",
        "Fuzz.cc",
        "Main.cc",
        "Minimize.cc",
        "Output.cc",
        "Output.h",
        "Recorder.cc",
        "Recorder.h",
        "Replay.cc",
        "Subject.cc",
        "Subject.h",
        "Validate.cc",
        "ValidateReport.cc",
        "ValidateReport.h",
    ],
    copts = ["-O0"],
    features = ["-sanitizers"],
    deps = [
        ":median",
        ":process",
        ":replay_job",
        ":stage",
        ":stopwatch",
        "//bench:workload",
        "//bench/driver",
        "//models/explain:page",
        "//models/minimizer:signature",
        "//models/program:text",
        "//models/runner:files",
        "//models/runner:finding",
        "//models/runner:input",
        "//models/runner:tally",
        "//properties/explore:plan",
        "//tools/campaign:supervisor",
        "//tools/compiled:execute",
        "//tools/copy",
        "//tools/faults",
        "//tools/system:cli11",
        "//tools/system:fmt",
        "//tools/system:json",
        "//tools/validate",
    ],
)

memory_binary(
    name = "testbed",
    visibility = ["//visibility:public"],
    deps = [":commands"],
)

# Here, beside the other programs that a campaign copies.
memory_binary(
    name = "campaign_worker",
    visibility = [
        "//tools/campaign:__pkg__",
        "//tools/dist:__pkg__",
    ],
    deps = ["//tools/campaign:worker_main"],
)

memory_binary(
    name = "compiled_runner",
    visibility = ["//tools/dist:__pkg__"],
    deps = ["//tools/compiled:runner_main"],
)

genrule(
    name = "compiled_library_copy",
    srcs = ["//tools/library:archive"],
    outs = ["compiled_library"],
    cmd = "cp $< $@",
    tags = ["manual"],
)

# What the commands run, as NAME_checked and NAME_unchecked. Each command builds those that it needs.
PROGRAMS = {
    "allocator_fuzzer": "//fuzz/allocator:allocator_fuzz_raw",
    "allocator_properties": "//properties/allocator:allocator_properties",
    "fuzzer": "//fuzz:collector_fuzz_raw",
    "probe": "//tools/campaign:probe",
    "properties": "//properties:collector_properties",
    "record": "//models/explain:record",
    "regressions": "//fuzz:regressions_test",
    "replay": "//models/runner:replay",
}

[
    build_variant(
        name = name + ("_checked" if checked else "_unchecked"),
        testonly = True,
        binary = binary,
        checked = checked,
        fuzz = name.endswith("fuzzer"),
        tags = ["manual"],
    )
    for name, binary in PROGRAMS.items()
    for checked in [
        True,
        False,
    ]
]

# With no sanitizer, since AddressSanitizer turns the allocator's canaries off.
CANARY_PROGRAMS = {
    "allocator_canaries_checked": "//properties/allocator:allocator_properties",
    "canary_replay_checked": "//fuzz/allocator:allocator_fuzz",
}

[
    variant_binary(
        name = name,
        testonly = True,
        binary = binary,
        flavour = "release",
        mode = "fastbuild",
        tags = ["manual"],
    )
    for name, binary in CANARY_PROGRAMS.items()
]

filegroup(
    name = "packaged_programs",
    testonly = True,
    srcs = [name + build for name in PROGRAMS for build in ("_checked", "_unchecked")] +
           CANARY_PROGRAMS.keys() + ["compiled_library"],
    tags = ["manual"],
    visibility = ["//tools/dist:__pkg__"],
)

bench_variants(name = "bench")

# The exhaustive search needs speed more than sanitizers.
[
    variant_binary(
        name = "explore_" + build,
        binary = "//properties/explore",
        flavour = "release",
        mode = mode,
        tags = ["manual"],
    )
    for build, mode in {
        "checked": "fastbuild",
        "unchecked": "opt",
    }.items()
]

memory_library(
    name = "fixture",
    testonly = True,
    hdrs = ["Fixture.h"],
    data = [":testbed"],
    visibility = [
        "//models:__subpackages__",
        "//tools/campaign:__pkg__",
        "//tools/faults:__pkg__",
        "//tools/validate:__pkg__",
    ],
    deps = [
        ":process",
        "//models/runner:files",
    ],
)

memory_test(
    name = "bench_test",
    size = "small",
    srcs = ["BenchTest.cc"],
    data = ["//bench:memory"],
    deps = [
        ":fixture",
        "//bench:workload",
        "//tools/system:json",
    ],
)

memory_test(
    name = "check_test",
    size = "small",
    srcs = ["CheckTest.cc"],
    deps = [":fixture"],
)

memory_test(
    name = "compiled_test",
    srcs = ["CompiledTest.cc"],
    copts = ["-O0"],
    data = [
        ":compiled_library",
        ":compiled_runner",
    ],
    deps = [
        ":fixture",
        "//tools/compiled:finding",
    ],
)

memory_test(
    name = "replay_test",
    size = "small",
    srcs = ["ReplayTest.cc"],
    data = ["//models/runner:replay"],
    deps = [":fixture"],
)

memory_test(
    name = "explore_test",
    srcs = ["ExploreTest.cc"],
    data = [
        "//models/faults:force-update-only-roots.explore",
        "//models/faults:force-update-only-roots.replay",
        "//models/runner:replay",
        "//properties/explore",
    ],
    deps = [
        ":fixture",
        "//models/runner:finding",
    ],
)
