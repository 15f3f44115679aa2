"""Stands in for rules_python, which Bazel's built-in packages load even in a pure C++ build."""

def py_binary(**_kwargs):
    pass

def py_test(**_kwargs):
    pass
