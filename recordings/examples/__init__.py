"""Macros that run on both demo phones with no set-up."""

from pathlib import Path

EXAMPLES = Path(__file__).parent
