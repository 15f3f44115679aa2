# Findings of `./testbed compiled`. //tools/compiled:regressions_test replays them.
filegroup(
    name = "regressions",
    srcs = glob(["*.cpp"]),
    visibility = ["//tools/compiled:__pkg__"],
)
