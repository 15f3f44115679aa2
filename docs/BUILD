filegroup(
    name = "collector_manual",
    srcs = glob(["collector*.md"]),
    visibility = ["//docs/examples:__pkg__"],
)
