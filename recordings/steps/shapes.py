"""Pieces of JSON Schema, from which each kind of step describes how it is written."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from devices.actions.switches import TRUTHS

Schema = dict[str, Any]

TEXT: Schema = {"type": ["string", "number", "boolean"]}
"""An editor takes `1.10` and `true` for a number and a truth, where Tapdeck keeps the characters."""
TRUTH: Schema = {"enum": [True, False, *TRUTHS]}


def reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


STEPS = reference("Steps")
CONDITION = reference("Condition")


def map_schema(keys: Mapping[str, Schema], *required: str) -> Schema:
    schema = {"type": "object", "properties": dict(keys), "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})


def keys_of(model: type[BaseModel]) -> dict[str, Schema]:
    """The schema of each of a model's fields, as a macro writes it."""
    declared = model.model_json_schema(ref_template=reference("{model}")["$ref"])
    own = declared.get("$defs", {}).get(model.__name__, declared)
    return {key: _as_written(schema) for key, schema in own.get("properties", {}).items()}


def _as_written(schema: Schema) -> Schema:
    forms = [form for form in schema.get("anyOf", ()) if form != {"type": "null"}]
    schema = {key: value for key, value in schema.items() if key not in ("title", "anyOf")}
    schema |= forms[0] if forms else {}
    if schema.get("default", 0) is None:
        del schema["default"]
    kind = schema.get("type")
    choices = schema.get("enum", [])
    if kind == "boolean" or choices[:2] == ["on", "off"]:
        del schema["type"]
        return schema | {"enum": [*TRUTH["enum"], *choices[2:]]}
    if kind == "string" and "enum" not in schema:
        # Editors' regular expressions know no letters beyond ASCII.
        schema.pop("pattern", None)
        return schema | TEXT
    # In this draft, whatever stands beside a reference is ignored.
    return {"allOf": [{"$ref": schema.pop("$ref")}]} | schema if "$ref" in schema else schema
