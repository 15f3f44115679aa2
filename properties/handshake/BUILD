load("@rules_cc//cc:defs.bzl", "cc_test")
load("//tools:defs.bzl", "memory_binary", "memory_library")

memory_library(
    name = "search",
    srcs = [
        "Rules.cc",
        "Search.cc",
        "Stage.cc",
        "Stage.h",
    ],
    hdrs = ["Search.h"],
    implementation_deps = [
        "//models/scheduler:crew",
        "//src/collector/threads",
        "//src/memory:inspector",
    ],
)

# A library, so that //models/faults can link it with a broken handshake.
memory_library(
    name = "main",
    srcs = ["Main.cc"],
    # CLI11 takes several times longer to compile with optimisation and sanitizers.
    copts = ["-O0"],
    features = ["-sanitizers"],
    visibility = ["//models/faults:__pkg__"],
    deps = [
        ":search",
        "//tools/system:cli11",
    ],
)

memory_binary(
    name = "handshake",
    deps = [":main"],
)

cc_test(
    name = "quick_test",
    args = [
        "--moves=12",
        "--stops=2",
    ],
    deps = [":main"],
)

sh_test(
    name = "lost_wake_up_test",
    size = "small",
    srcs = ["LostWakeUpTest.sh"],
    args = ["$(location //models/faults:resume-wakes-nobody.handshake)"],
    data = ["//models/faults:resume-wakes-nobody.handshake"],
)
