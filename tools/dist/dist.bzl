"""Rules that lay out the archive."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("//tools:variant.bzl", "switch_build")

SourcesInfo = provider("The sources and headers of a library and of all that it uses.", fields = ["files"])

_EDGES = ["deps", "implementation_deps"]

def _sources_impl(_target, ctx):
    return SourcesInfo(files = depset(
        ctx.rule.files.srcs + ctx.rule.files.hdrs,
        transitive = [dep[SourcesInfo].files for edge in _EDGES for dep in getattr(ctx.rule.attr, edge)],
    ))

_sources = aspect(implementation = _sources_impl, attr_aspects = _EDGES)

def _libraries_impl(ctx):
    toolchain = ctx.attr._toolchain[cc_common.CcToolchainInfo]
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    files = ctx.attr.library[SourcesInfo].files.to_list()
    objects = cc_common.compile(
        name = ctx.label.name,
        actions = ctx.actions,
        cc_toolchain = toolchain,
        feature_configuration = features,
        srcs = [file for file in files if file.extension == "cc"],
        private_hdrs = [file for file in files if file.extension == "h"],
        quote_includes = ["src"],
        user_compile_flags = ["-fPIC", "-ffunction-sections", "-fdata-sections"],
    )[1].objects

    static = ctx.actions.declare_file("lib%s.a" % ctx.label.name)
    shared = ctx.actions.declare_file("lib%s-shared.so" % ctx.label.name)
    linker = cc_common.get_tool_for_action(feature_configuration = features, action_name = ACTION_NAMES.cpp_compile)
    for output, command in [
        (static, [toolchain.ar_executable, "qcsD"]),
        (shared, [linker, "-fuse-ld=lld", "-shared", "-Wl,-z,defs,-z,nodelete,-soname," + shared.basename, "-o"]),
    ]:
        ctx.actions.run(
            outputs = [output],
            inputs = objects,
            executable = command[0],
            arguments = command[1:] + [file.path for file in [output] + objects],
            use_default_shell_env = True,
        )
    return DefaultInfo(files = depset([static, shared]))

packaged_libraries = rule(
    doc = "Makes libNAME.a and libNAME-shared.so, position-independent, from all of a library's sources.",
    implementation = _libraries_impl,
    attrs = {
        "flavour": attr.string(default = "release"),
        "library": attr.label(aspects = [_sources]),
        "mode": attr.string(mandatory = True),
        "_toolchain": attr.label(default = "//tools/toolchain:compiler"),
    },
    cfg = switch_build,
    fragments = ["cpp"],
)

def _lay_out(ctx, places):
    links = []
    for place, file in places.items():
        links.append(ctx.actions.declare_file("%s.tree/%s" % (ctx.label.name, place)))
        ctx.actions.symlink(output = links[-1], target_file = file)
    return links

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
    files = [launcher] + _lay_out(ctx, _in_folders(ctx))
    return DefaultInfo(executable = launcher, files = depset(files), runfiles = ctx.runfiles(files))

_FOLDERS = attr.label_keyed_string_dict(allow_files = True, doc = "Where each target's files go.")

packaged_testbed = rule(
    doc = "Lays out NAME.tree, whose bin/testbed needs nothing outside it.",
    implementation = _testbed_impl,
    attrs = {"folders": _FOLDERS, "launcher": attr.label(allow_single_file = True)},
    executable = True,
)

def _archive_impl(ctx):
    headers = ctx.attr.library[CcInfo].compilation_context.headers.to_list()
    places = {"include/" + file.path.removeprefix("src/"): file for file in headers if file.is_source}
    files = _lay_out(ctx, places | _in_folders(ctx)) + ctx.files.testbed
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
