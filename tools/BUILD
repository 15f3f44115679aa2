exports_files(
    [
        "bazel",
        "install",
    ],
    visibility = ["//tools/setup:__pkg__"],
)
