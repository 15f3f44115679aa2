filegroup(
    name = "collector_manual",
    srcs = glob(["collector*.md"]) + [
        "profiling.md",
        "threads.md",
    ],
    visibility = ["//docs/examples:__pkg__"],
)
