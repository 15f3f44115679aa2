"""Rules that lay out the archive."""

load("//tools/library:library.bzl", "lay_out", "public_headers")

def _in_folders(ctx):
    return {
        "%s/%s" % (folder, file.basename): file
        for target, folder in ctx.attr.folders.items()
        for file in target.files.to_list()
    }

def _testbed_impl(ctx):
    # A copy, since it finds the rest from its real path.
    launcher = ctx.actions.declare_file(ctx.label.name + ".tree/bin/testbed")
    ctx.actions.expand_template(template = ctx.file.launcher, output = launcher, is_executable = True)
    files = [launcher] + lay_out(ctx, _in_folders(ctx))
    return DefaultInfo(executable = launcher, files = depset(files), runfiles = ctx.runfiles(files))

_FOLDERS = attr.label_keyed_string_dict(allow_files = True, doc = "Where each target's files go.")

packaged_testbed = rule(
    doc = "Lays out NAME.tree, whose bin/testbed needs nothing outside it.",
    implementation = _testbed_impl,
    attrs = {"folders": _FOLDERS, "launcher": attr.label(allow_single_file = True)},
    executable = True,
)

def _archive_impl(ctx):
    files = lay_out(ctx, public_headers(ctx.attr.library) | _in_folders(ctx)) + ctx.files.testbed
    trees = {file.path.partition(".tree/")[0] + ".tree": None for file in files}
    archive = ctx.actions.declare_file(ctx.label.name + ".tar.gz")
    ctx.actions.run(
        outputs = [archive],
        inputs = files + ctx.files._pack,
        executable = ctx.files._pack[0],
        arguments = [archive.path] + trees.keys(),
        # Hundreds of megabytes, and quick to make again.
        execution_requirements = {"no-cache": ""},
        progress_message = "Packing %{output}",
        use_default_shell_env = True,
    )
    return DefaultInfo(files = depset([archive]))

archive = rule(
    doc = "Makes NAME.tar.gz from a library's public headers, a packaged_testbed and other files.",
    implementation = _archive_impl,
    attrs = {
        "folders": _FOLDERS,
        "library": attr.label(providers = [CcInfo]),
        "testbed": attr.label(),
        "_pack": attr.label(default = "//tools/dist:pack"),
    },
)
