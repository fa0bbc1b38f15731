"""Describing an interface, and finding what the present code has lost of one.

A name is described as null (a constant or an alias), as its parameters (a function), or as an object (a
class). Parameters are written as in Python, with a bare `=` for a default. Nothing is compared by
`__name__` or `__module__`, so anything may move or be renamed as long as its released path leads to it.

`python -m tests.released.interface FOLDER` describes this checkout's modules and commands, for a release.
"""

import ast
import dis
import enum
import importlib
import inspect
import itertools
import json
import pkgutil
import re
import sys
from inspect import Parameter
from pathlib import Path

import pydantic
import typer

PACKAGES = ("agent", "arena", "bridge", "evolution", "smith")
PROTOCOL_METHODS = {
    *("__call__", "__enter__", "__exit__", "__len__", "__iter__", "__next__"),
    *("__getitem__", "__setitem__", "__contains__", "__add__"),
}
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def parameters_of(function, *, drop_self=False):
    if inspect.isclass(function) and issubclass(function, pydantic.BaseModel):
        function.model_rebuild()  # until its first use, a model's signature is only **data
    parameters = list(inspect.signature(getattr(function, "py_func", function)).parameters.values())
    if drop_self and parameters and parameters[0].kind in POSITIONAL:
        del parameters[0]
    bare = [
        Parameter(each.name, each.kind, default=each.empty if each.default is each.empty else ...)
        for each in parameters
    ]
    return str(inspect.Signature(bare))[1:-1].replace("=Ellipsis", "=")


def _parse(text):
    parameters, kind = [], Parameter.POSITIONAL_OR_KEYWORD
    for word in filter(None, text.split(", ")):
        if word == "/":
            parameters = [each.replace(kind=Parameter.POSITIONAL_ONLY) for each in parameters]
        elif word.startswith("**"):
            parameters.append(Parameter(word[2:], Parameter.VAR_KEYWORD))
        elif word.startswith("*"):
            parameters += [Parameter(word[1:], Parameter.VAR_POSITIONAL)] if word[1:] else []
            kind = Parameter.KEYWORD_ONLY
        else:
            parameters.append(
                Parameter(word.rstrip("="), kind, default=... if word.endswith("=") else Parameter.empty)
            )
    return parameters


def still_binds(released, present):
    """Whether every call that the released parameters took gives each argument to the same one."""
    old, new = _parse(released), _parse(present)
    old_order, new_order = ([each for each in side if each.kind in POSITIONAL] for side in (old, new))
    old_rest, new_rest = ({each.kind for each in side if each.kind in VARIADIC} for side in (old, new))
    if old_rest - new_rest or (Parameter.VAR_POSITIONAL in old_rest and len(new_order) > len(old_order)):
        return False
    pairs = zip(old_order, new_order, strict=False)
    if any(was.name != now.name for was, now in pairs if was.kind is not Parameter.POSITIONAL_ONLY):
        return False
    everything = [each for each in old if each.kind not in VARIADIC]
    required = [each for each in everything if each.default is each.empty]
    for given, by_position in itertools.product((required, everything), (POSITIONAL, POSITIONAL[:1])):
        arguments = [None for each in given if each.kind in by_position]
        keywords = {each.name: None for each in given if each.kind not in by_position}
        try:
            inspect.Signature(new).bind(*arguments, **keywords)
        except TypeError:
            return False
    return True


def _is_ours(thing):
    return thing.__module__.partition(".")[0] in PACKAGES


def _is_function(thing):
    return inspect.isroutine(getattr(thing, "py_func", thing))


def _needs_instance(cls, name):
    return not isinstance(inspect.getattr_static(cls, name, None), staticmethod | classmethod)


def _method_parameters(cls, name):
    return parameters_of(getattr(cls, name), drop_self=_needs_instance(cls, name))


def _assigned_to_self(cls):
    for function in filter(inspect.isfunction, vars(cls).values()):
        for before, now in itertools.pairwise(dis.get_instructions(inspect.unwrap(function))):
            loaded = before.argval[-1:] if isinstance(before.argval, tuple) else (before.argval,)
            if now.opname == "STORE_ATTR" and loaded == ("self",):
                yield now.argval


def _members(bases):
    """Methods, properties, fields of every sort, and the attributes that its methods set."""
    return {
        name
        for base in bases
        for name in (*vars(base), *inspect.get_annotations(base), *_assigned_to_self(base))
    }


def _has_own_constructor(cls):
    if issubclass(cls, enum.Enum) or getattr(cls, "_is_protocol", False):
        return False
    maker = next(base for base in cls.__mro__ if vars(base).keys() & {"__init__", "__new__"})
    return _is_ours(maker) or maker in (object, pydantic.BaseModel)


def _describe_class(cls):
    members = _members(filter(_is_ours, cls.__mro__))
    names = sorted(name for name in members if not name.startswith("_") or name in PROTOCOL_METHODS)
    if issubclass(cls, pydantic.BaseModel):
        names = [name for name in names if not hasattr(pydantic.BaseModel, name)]
    values = {name: each.value for name, each in getattr(cls, "__members__", {}).items()}
    methods = [name for name in names if _is_function(getattr(cls, name, None))]
    caught_as = cls.__mro__[1:-3] if issubclass(cls, Exception) else ()
    parts = {
        "methods": {name: _method_parameters(cls, name) for name in methods},
        "on_class": [name for name in methods if not _needs_instance(cls, name)],
        "attributes": [name for name in names if name not in methods and name not in values],
        "values": values,
        "caught_as": [f"{base.__module__}:{base.__name__}" for base in caught_as],
    }
    constructor = {"new": parameters_of(cls)} if _has_own_constructor(cls) else {}
    return constructor | {key: part for key, part in parts.items() if part}


def _defined_in(statements, *, is_package):
    for node in statements:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.Assign() | ast.AnnAssign():
                for target in getattr(node, "targets", None) or [node.target]:
                    stored = (each for each in ast.walk(target) if isinstance(each, ast.Name))
                    yield from (each.id for each in stored if isinstance(each.ctx, ast.Store))
            case ast.ImportFrom() if is_package:
                yield from (alias.asname or alias.name for alias in node.names)
            case ast.If() | ast.Try():
                yield from _defined_in([*node.body, *node.orelse], is_package=is_package)


def _describe(thing):
    if inspect.isclass(thing) and _is_ours(thing):
        return _describe_class(thing)
    return parameters_of(thing) if _is_function(thing) else None


def describe_modules():
    checkout, modules = Path(__file__).parents[2], {}
    for path in sorted(path for package in PACKAGES for path in (checkout / package).rglob("*.py")):
        if path.stem != "__main__":
            name = ".".join(path.relative_to(checkout).with_suffix("").parts).removesuffix(".__init__")
            module = importlib.import_module(name)
            defined = _defined_in(ast.parse(path.read_bytes()).body, is_package=path.stem == "__init__")
            public = (each for each in defined if not each.startswith("_") and hasattr(module, each))
            modules[name] = {each: _describe(getattr(module, each)) for each in public}
    return modules


def _call_losses(name, released, present):
    if not still_binds(released, present):
        yield f"{name}({released}) is now ({present})"


def _class_losses(name, released, cls):
    if "new" in released:
        yield from _call_losses(name, released["new"], parameters_of(cls))
    for method, parameters in released.get("methods", {}).items():
        if not any(method in vars(base) for base in cls.__mro__) or not callable(getattr(cls, method, None)):
            yield f"{name}.{method} is no longer a method"
        elif method in released.get("on_class", ()) and _needs_instance(cls, method):
            yield f"{name}.{method} now needs an instance"
        else:
            yield from _call_losses(f"{name}.{method}", parameters, _method_parameters(cls, method))
    unseen = set(released.get("attributes", ())) - set(dir(cls))
    for base in cls.__mro__:
        unseen -= _members([base]) if unseen else set()
    yield from (f"{name}.{each} is gone" for each in sorted(unseen))
    for member, value in released.get("values", {}).items():
        if not hasattr(cls, member) or json.dumps(getattr(cls, member).value) != json.dumps(value):
            yield f"{name}.{member} is no longer {value!r}"
    for base in released.get("caught_as", ()):
        if not issubclass(cls, pkgutil.resolve_name(base)):
            yield f"{name} is no longer caught as {base}"


def module_losses(module, released):
    for name, description in released.items():
        if not hasattr(module, name):
            yield f"{name} is gone"
        elif isinstance(description, dict):
            cls = getattr(module, name)
            yield from (
                _class_losses(name, description, cls) if inspect.isclass(cls) else [f"{name}: no class"]
            )
        elif isinstance(description, str):
            if callable(function := getattr(module, name)):
                yield from _call_losses(name, description, parameters_of(function))
            else:
                yield f"{name} can no longer be called"


def _describe_parameter(parameter, context):
    traits = {
        "flag": getattr(parameter, "is_flag", False),
        "required": parameter.required,
        "many": parameter.multiple or parameter.nargs == -1,
    }
    usage, _ = parameter.get_help_record(context) or ("", "")  # typer's versions keep choices differently
    listed = re.search(r"[\w-]+(\|[\w-]+)+", usage)
    choices = listed[0].split("|") if listed else ()
    return [trait for trait, holds in traits.items() if holds] + [f"={choice}" for choice in choices]


def describe_commands():
    """By command, the traits of each spelling of an option and of each argument, which goes by its number."""
    from smith.cli import app

    def walk(command, words, parent):
        context = command.context_class(command, parent=parent, **command.context_settings)
        described, numbers = {}, itertools.count(1)
        for parameter in command.get_params(context):
            is_option = parameter.param_type_name == "option"
            spellings = sorted(parameter.opts + parameter.secondary_opts) if is_option else [next(numbers)]
            described |= dict.fromkeys(map(str, spellings), _describe_parameter(parameter, context))
        yield " ".join(words), described
        for name in command.list_commands(context) if hasattr(command, "list_commands") else ():
            yield from walk(command.get_command(context, name), [*words, name], context)

    return dict(walk(typer.main.get_command(app), ["smith"], None))


def command_losses(released, present):
    for name, traits in released.items():
        if name not in present:
            yield f"{name} is gone"
            continue
        lost = set(traits) - set(present[name]) - {"required"}
        if not any(trait.startswith("=") for trait in present[name]):  # it now takes any word
            lost = {trait for trait in lost if not trait.startswith("=")}
        if lost or ("flag" in present[name] and "flag" not in traits):
            yield f"{name} was {traits}, and is {present[name]}"
    for name, traits in present.items():
        if "required" in traits and "required" not in released.get(name, ()):
            yield f"{name} is now required"


def keys_of(value, path=""):
    """The path to everything inside a JSON value, each with its type unless it is null."""
    if isinstance(value, dict):
        return {path}.union(*(keys_of(part, f"{path}.{key}") for key, part in value.items())) - {""}
    if isinstance(value, list):
        return {path}.union(*(keys_of(part, f"{path}[]") for part in value))
    kind = {bool: "boolean", int: "number", float: "number", str: "string"}.get(type(value))
    return {path, f"{path}: {kind}"} if kind else {path}


def write_snapshot(path, content):
    """With one line for each entry of the second level."""
    blocks = (
        f" {json.dumps(key)}: {{"
        + ",".join(f"\n  {json.dumps(name)}: {json.dumps(part)}" for name, part in entries.items())
        + "\n }"
        for key, entries in content.items()
    )
    with path.open("x", encoding="utf-8", newline="\n") as file:  # a promise is never written over
        file.write("{\n" + ",\n".join(blocks) + "\n}\n")


if __name__ == "__main__":
    write_snapshot(Path(sys.argv[1], "modules.json"), describe_modules())
    write_snapshot(Path(sys.argv[1], "commands.json"), describe_commands())
