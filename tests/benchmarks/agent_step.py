"""Measures the agent's fixed prompt, and its own time for a step against that of a capture.

Run: uv run --group bench python -m tests.benchmarks.agent_step
"""

import json
import time
from statistics import median

import tiktoken

from devices.session.secrets import Secrets
from studio.agent.briefing import INSTRUCTIONS, screen_text
from studio.agent.choice import choice_of, first_call
from studio.agent.secret_names import masked
from studio.agent.tools import tools
from studio.model.client import ModelClient
from studio.model.conversation import Prompt, Turn
from studio.model.responses import ResponsesExchange
from tests.support.phones import phone
from tests.support.scripted_model import ScriptedModel, in_turn, tap

STEPS = 40


def main():
    policy = in_turn(tap("Contacts", observed="The home screen, with its apps.", why="I need a number."))
    with phone("android") as (_, driver), ScriptedModel(policy) as model:
        request = ResponsesExchange.request(model.endpoint(), Prompt(INSTRUCTIONS, tools(), ""))
        prefix = INSTRUCTIONS + json.dumps(request["tools"], separators=(",", ":"))
        print(f"instructions and tools: {len(tiktoken.get_encoding('o200k_base').encode(prefix))} tokens")
        for api in ("responses", "chat"):
            with ModelClient(model.endpoint(api)) as client:
                own, capture = map(median, zip(*steps(driver, client), strict=True))
            print(
                f"{api}: {own * 1000:.1f} ms a step, {own / capture:.1f} times one capture of the demo phone"
            )


def steps(driver, client):
    """Each step's time includes the scripted server's."""
    turns, secrets = [], Secrets()
    for _ in range(STEPS):
        began = time.perf_counter()
        screen = driver.screen()
        captured = time.perf_counter()
        history = [turn.with_text(lambda text: masked(text, secrets)) for turn in turns]
        reply = client.ask(Prompt(INSTRUCTIONS, tools(), "Task: open Contacts", history, screen_text(screen)))
        choice_of(first_call(reply)[0], screen)
        turns.append(Turn(reply, "Tap “Contacts”: OK."))
        yield time.perf_counter() - captured, captured - began


if __name__ == "__main__":
    main()
