"""Rules that build the library as its users get it."""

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

def public_headers(library):
    """A library's headers, by their place in an installed copy."""
    headers = library[CcInfo].compilation_context.headers.to_list()
    return {"include/" + file.path.removeprefix("src/"): file for file in headers if file.is_source}

def lay_out(ctx, places):
    """Links files into NAME.tree.

    Args:
      ctx: The rule's context.
      places: Each file, by its path in the tree.

    Returns:
      The links.
    """
    links = []
    for place, file in places.items():
        links.append(ctx.actions.declare_file("%s.tree/%s" % (ctx.label.name, place)))
        ctx.actions.symlink(output = links[-1], target_file = file)
    return links

def _archive_impl(ctx):
    static = {"lib/" + file.basename: file for file in ctx.files.builds if file.extension == "a"}
    files = lay_out(ctx, public_headers(ctx.attr.library) | static)
    archive = ctx.actions.declare_file(ctx.label.name + ".tar")
    ctx.actions.run_shell(
        outputs = [archive],
        inputs = files,
        command = "tar --create --dereference --hard-dereference --sort=name --mtime=2000-01-01Z " +
                  '--owner=0 --group=0 --numeric-owner --file "$1" --directory "$2" include lib',
        arguments = [archive.path, archive.path.removesuffix(".tar") + ".tree"],
        use_default_shell_env = True,
    )
    return DefaultInfo(files = depset([archive]), runfiles = ctx.runfiles([archive]))

library_archive = rule(
    doc = "Makes NAME.tar, with the headers in include/ and the static libraries in lib/.",
    implementation = _archive_impl,
    attrs = {"builds": attr.label_list(), "library": attr.label(providers = [CcInfo])},
)
