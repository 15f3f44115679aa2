filegroup(
    name = "manual",
    srcs = glob(["*.md"]) + ["//:README.md"],
    visibility = ["//docs/examples:__pkg__"],
)
