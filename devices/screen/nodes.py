"""A dump's tree before any platform's meaning is given to it."""

from dataclasses import dataclass

from lxml import etree

MOST_DEPTH = 256
"""libxml2's own limit, applied to JSON too."""


@dataclass(slots=True)
class Node:
    tag: str
    attributes: dict[str, str]
    children: list["Node"]

    @classmethod
    def from_xml(cls, element: etree._Element) -> "Node":
        attributes: dict[str, str] = dict(element.items())  # type: ignore[arg-type]
        return cls(element.tag, attributes, [cls.from_xml(child) for child in element])
