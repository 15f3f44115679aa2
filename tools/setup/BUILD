sh_test(
    name = "setup_test",
    size = "small",
    srcs = ["SetupTest.sh"],
    data = [
        "FindBazel.sh",
        "Install.sh",
        "MockMachine.sh",
        "//:.bazelversion",
        "//:testbed",
        "//tools:bazel",
        "//tools:install",
    ],
)
