"""Text widths without a font, so that trees are the same on every computer."""

from functools import lru_cache

_EM_WIDTHS = {
    **dict.fromkeys("ijl'|", 0.23),
    **dict.fromkeys(" .,:;!Ift/", 0.28),
    **dict.fromkeys("r()-•", 0.35),
    **dict.fromkeys("ckszvxyJ", 0.5),
    **dict.fromkeys("ABCDEFGHKNOPQRSTUVXYZw&", 0.71),
    **dict.fromkeys("mMW@%—…", 0.92),
}


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    ems = sum(_EM_WIDTHS.get(letter, 0.56 if letter < "\u2000" else 1) for letter in text)
    return ems * size * (1.09 if bold else 1.02) + 2


@lru_cache(maxsize=4096)
def wrap(text: str, width: float, size: float, bold: bool = False) -> tuple[str, ...]:
    lines: list[str] = []
    for paragraph in text.split("\n"):
        first, *words = paragraph.split(" ")
        lines.append(first)
        for word in words:
            if text_width(f"{lines[-1]} {word}", size, bold) <= width + 0.5:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    return tuple(lines)
