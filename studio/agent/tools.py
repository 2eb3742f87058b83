"""The model's fixed list of tools, derived from the actions' declarations."""

from dataclasses import dataclass, field
from functools import cache

from devices.actions.base import Action
from devices.actions.catalogue import ACTIONS
from studio.model.conversation import Json, Tool

ELEMENT = "element"
_TEXT: Json = {"type": "string"}


@dataclass(frozen=True)
class Offer:
    """A tool, and what it takes to check a call of it."""

    description: str
    arguments: Json
    required: frozenset[str] = field(default_factory=frozenset)
    short: str | None = None
    action: type[Action] | None = None

    @property
    def properties(self) -> Json:
        """What it observed comes first, so that the model says that before it chooses."""
        if self.action is None:
            return {"observed": _TEXT} | self.arguments
        can_harm = self.action.risk is not Action.risk or self.action.doubt is not Action.doubt
        risk = {"risk": _nullable(_TEXT)} if can_harm else {}
        return {"observed": _TEXT, "why": _TEXT} | self.arguments | risk


@cache
def offers() -> dict[str, Offer]:
    return {verb: _offer_of(action) for verb, action in ACTIONS.items() if action.for_model} | {
        "done": Offer("The screen shows that the task is complete.", {"answer": _TEXT}, short="answer"),
        "ask": Offer("Ask the user.", {"question": _TEXT}, frozenset({"question"}), "question"),
        "give_up": Offer("The task cannot be done.", {"reason": _TEXT}, short="reason"),
    }


@cache
def tools() -> tuple[Tool, ...]:
    return tuple(
        Tool(
            name,
            offer.description,
            {
                "type": "object",
                "properties": offer.properties,
                "required": list(offer.properties),
                "additionalProperties": False,
            },
        )
        for name, offer in offers().items()
    )


def _offer_of(action: type[Action]) -> Offer:
    declared = action.model_json_schema(by_alias=False)
    schemas = declared.get("properties", {})
    arguments: Json = {}
    required = set()
    schema: Json
    for name, info in action.model_fields.items():
        if name in action.macro_only:
            continue
        is_required = info.is_required() or name == action.short
        if name == action.selector_field():
            name, schema = ELEMENT, {"type": ["integer", "string"]} if action.aims else _TEXT
        else:
            full = schemas[name].get("anyOf", [schemas[name]])[0]
            schema = {key: full[key] for key in ("type", "enum") if key in full}
            # A strict schema cannot hold a free-form map, and tuning a default is not worth its tokens.
            if schema["type"] == "object" or (schema["type"] == "number" and not is_required):
                continue
            if schema["type"] == "boolean":
                schema["description"] = info.description
        arguments[name] = schema if is_required else _nullable(schema)
        required |= {name} if is_required else set()
    short = ELEMENT if action.short and action.short == action.selector_field() else action.short
    return Offer(declared["description"], arguments, frozenset(required), short, action)


def _nullable(schema: Json) -> Json:
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    return (
        schema | {"type": [*types, "null"]} | ({"enum": [*schema["enum"], None]} if "enum" in schema else {})
    )
