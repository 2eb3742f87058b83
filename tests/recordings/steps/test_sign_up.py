"""The whole format at once, on the demo shop."""

import shutil

import pytest

from recordings.examples import EXAMPLES

SHOP = "com.tapdeck.shop"
SIGN_UP = """
version: 1
name: Sign up and order socks
app: com.tapdeck.shop
tags: [smoke]
params: {size: M, mailbox: }
interruptions:
  - {when: Rate us, tap: Not now}
before:
  - launch: {reset: true, permissions: {notifications: allow}}
steps:
  - type: {into: Email, text: "${random.email}"}
  - type: {into: Password, text: "${secret.SHOP_PASSWORD}"}
  - tap: Create account
    expect: Enter your code
  - http: {get: "${mailbox}/latest", params: {to: "${random.email}"}, until: code, save: {code: $.code}}
  - type: "${code}"
  - scroll_to: Wool socks
  - read: {from: {id: price, in_row: Wool socks}, into: price, as: number}
  - tap: {text: Add, in_row: Wool socks}
  - if: {see: Choose a size}
    then: [tap: "${size}"]
  - read: {from: {id: total}, into: total, as: number}
  - assert: total == price + 4.95
  - tap: {id: place_order}
    risky: true
    timeout: 30
  - see: Thank you
  - not_see: Error
after:
  - run: {macro: sign-out.yaml, with: {confirm: Yes}}
"""
ON_IOS = """  - {when: {contains: send you notifications}, tap: Allow}
before:
  - launch
"""


def test_signing_up_runs_twice_in_a_row(play, demo, platform, tmp_path):
    shutil.copy(EXAMPLES / "parts" / "sign-out.yaml", tmp_path)
    start, end = SIGN_UP.index("before:"), SIGN_UP.index("steps:")
    macro = SIGN_UP if platform == "android" else SIGN_UP[:start] + ON_IOS + SIGN_UP[end:]
    # The prompt comes once while the catalogue slides in, and once while it scrolls.
    for seconds in (0.1, 0.8):
        demo.cloud.rating_seconds = (seconds, seconds)
        playback, steps = play(macro, params={"mailbox": demo.mailbox}, find_secret=lambda _: "open-sesame")
        assert (playback.status, playback.error) == ("passed", None)
        assert not any(step.transition.mismatch for step in steps if step.transition)
        assert demo.state(SHOP)["orders"][-1] == {"items": ["Wool socks"], "total": "17.45"}
    assert (len(demo.cloud.accounts), "account" in demo.state(SHOP)) == (2, False)
    taps = [demo.taps_on(label) for label in ("Not now", "M", "Pay now", "Allow")]
    assert taps == [2, 2, 2, platform == "ios"]


@pytest.mark.parametrize("platform", ["android"])
def test_a_used_address_and_a_wrong_code_are_refused(play, demo):
    demo.cloud.accounts.add("used@example.com")
    playback, _ = play(
        """
        steps:
          - launch: {app: com.tapdeck.shop, reset: true}
          - type: {into: Email, text: used@example.com}
          - type: {into: Password, text: open-sesame}
          - {tap: Create account, expect: That address already has an account}
          - type: {into: Email, text: new@example.com}
          - {tap: Create account, expect: Enter your code}
          - {type: abcdef, expect: Wrong code}
        """
    )
    assert (playback.error, demo.cloud.accounts) == (None, {"used@example.com"})
