"""The commands that open and close an app."""

import re
from typing import Any

from recordings.document import Node
from recordings.fields import code, map_of
from recordings.maestro.context import Context
from recordings.maestro.layout import Draft, step
from recordings.maestro.syntax import Command, Unsupported, scalar
from recordings.maestro.variables import template

_SAME_PERMISSIONS = (
    "all bluetooth calendar camera contacts location microphone notifications phone sms storage"
)
_PERMISSIONS = {name: name for name in _SAME_PERMISSIONS.split()} | {"medialibrary": "photos"}
_TYPED = re.compile(r"true|false|yes|no|on|off|[-+]?\.?[0-9][0-9_.]*(e[-+]?[0-9]+)?", re.IGNORECASE)
_GRANTS = {"allow": "allow", "deny": "deny", "unset": "deny"}


def launch(context: Context, command: Command) -> list[Draft]:
    options = command.options
    if "url" in options:
        raise Unsupported("`url` needs a web browser.")
    command.refuse_optional()
    fields = _app(context, command) | ({} if command.flag("stopApp", True) else {"restart": False})
    fields |= {"reset": True} if command.flag("clearState") else {}
    fields |= {"arguments": _arguments(context, options["arguments"])} if "arguments" in options else {}
    before = clear_keychain(context, command) if command.flag("clearKeychain") else []
    granting = step("launch", fields | {"permissions": _permissions(context, command)})
    if "reset" in fields or "permissions" in options:
        return [*before, granting]
    # Maestro grants every permission unless told otherwise, and an iPhone cannot be made to.
    return [*before, *context.by_platform([granting], [step("launch", fields or None)])]


def stop(context: Context, command: Command) -> list[Draft]:
    fields = _app(context, command) | ({"reset": True} if command.name == "clearState" else {})
    return [step("stop", fields or None)]


def kill(context: Context, command: Command) -> list[Draft]:
    return [step("kill", _app(context, command) or None)]


def set_permissions(context: Context, command: Command) -> list[Draft]:
    return [step("set_permissions", _app(context, command) | {"permissions": _permissions(context, command)})]


def clear_keychain(context: Context, command: Command) -> list[Draft]:
    return context.by_platform([], [step("fail", "`clearKeychain` cannot be done on an iPhone.")])


def _app(context: Context, command: Command) -> dict[str, Any]:
    if "appId" in command.options:
        return {"app": template(context.variables.text(command.options["appId"], "appId"))}
    context.uses_app = True
    return {}


def _arguments(context: Context, node: Node) -> dict[str, str]:
    arguments = {}
    for name, value in map_of(node, "`arguments`").items():
        if not value.is_quoted and _TYPED.fullmatch(scalar(value, name)):
            raise Unsupported(f"{code(name)} is a number or a switch, and `launch` passes only text.")
        arguments[name] = template(context.variables.text(value, name))
    return arguments


def _permissions(context: Context, command: Command) -> dict[str, str]:
    if "permissions" not in command.options:
        return {"all": "allow"}
    permissions = {}
    for name, node in map_of(command.options["permissions"], "`permissions`").items():
        choice = context.variables.constant(node, name)
        if choice not in _GRANTS or not (name in _PERMISSIONS or "." in name):
            raise Unsupported(f"{code(f'{name}: {choice}')} is not a permission that Android can be given.")
        permissions[_PERMISSIONS.get(name, name)] = _GRANTS[choice]
    return permissions
