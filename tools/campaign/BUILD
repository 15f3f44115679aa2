load("//tools:defs.bzl", "build_variant", "memory_binary", "memory_library", "memory_test")

package(default_visibility = ["//tools/cli:__pkg__"])

# Built as the command line is, for the same reason: see //tools/cli:commands.
[
    memory_library(
        name = name,
        srcs = [part + ".cc" for part in parts],
        hdrs = [part + ".h" for part in parts],
        copts = ["-O0"],
        features = ["-sanitizers"],
        deps = deps + ["//tools/system:fmt"],
    )
    for name, parts, deps in [
        (
            "folder",
            [
                "Folder",
                "Records",
                "Storage",
            ],
            [
                "//models/runner:files",
                "//tools/system:json",
            ],
        ),
        (
            "corpus",
            [
                "Corpus",
                "Targets",
            ],
            [
                ":folder",
                "//models/program:bytes",
                "//models/program:text",
                "//models/runner:input",
                "//tools/cli:replay_job",
                "//tools/compiled:execute",
            ],
        ),
        (
            "fuzzer",
            [
                "Fuzzer",
                "FuzzerLog",
            ],
            [
                ":corpus",
                "//models/runner:finding",
                "//models/runner:tally",
                "//tools/cli:process",
            ],
        ),
        (
            "ledger",
            [
                "Cause",
                "Ledger",
            ],
            [
                ":fuzzer",
                "//models/program:text",
            ],
        ),
        (
            "triage",
            ["Triage"],
            [
                ":ledger",
                "//models/generator:shrink",
                "//models/minimizer:signature",
                "//tools/cli:stopwatch",
            ],
        ),
        (
            "processes",
            ["Processes"],
            [":folder"],
        ),
        (
            "worker",
            [
                "CompiledLane",
                "Intake",
                "Worker",
            ],
            [
                ":triage",
                "//tools/cli:stage",
            ],
        ),
        (
            "supervisor",
            [
                "Review",
                "Snapshot",
                "Supervisor",
            ],
            [
                ":processes",
                ":triage",
            ],
        ),
    ]
]

memory_library(
    name = "worker_main",
    srcs = ["WorkerMain.cc"],
    deps = [
        ":processes",
        ":worker",
    ],
)

memory_binary(
    name = "probe",
    srcs = ["ProbeMain.cc"],
    deps = [
        "//models/runner:input",
        "//models/runner:isolate",
        "//tools/system:fmt",
    ],
)

memory_binary(
    name = "mock_fuzzer_raw",
    testonly = True,
    srcs = ["MockFuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
)

build_variant(
    name = "mock_fuzzer",
    testonly = True,
    binary = "mock_fuzzer_raw",
    checked = True,
)

memory_test(
    name = "parts_test",
    size = "small",
    srcs = [
        "CauseTest.cc",
        "PartsTest.cc",
    ],
    deps = [
        ":ledger",
        ":processes",
    ],
)

[
    memory_test(
        name = name,
        srcs = [
            "CampaignFixture.h",
            source,
        ],
        copts = ["-O0"],
        data = glob(["testdata/**"]) + [
            ":mock_fuzzer",
            "//models/runner:replay",
            "//tools/cli:campaign_worker",
        ],
        deps = [
            ":ledger",
            "//tools/cli:fixture",
            "//tools/cli:stopwatch",
            "//tools/system:json",
        ],
    )
    for name, source in {
        "campaign_test": "CampaignTest.cc",
        "findings_test": "FindingsTest.cc",
    }.items()
]
