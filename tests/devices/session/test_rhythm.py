import pytest

from devices.session.rhythm import Rhythm

CAPTURE = 0.06


def overshoot(rhythm, end):
    """How long after a transition's end the first capture that shows it at rest begins."""
    last, now = 0.0, CAPTURE
    while (now := now + rhythm.delay(now, CAPTURE)) < end:
        last, now = now, now + CAPTURE
    rhythm.learn(last, now)
    return now - end


@pytest.mark.parametrize("end", [0.25, 0.301, 0.4, 0.777])
def test_a_steady_phone_is_soon_caught_just_as_it_comes_to_rest(end):
    rhythm = Rhythm()
    assert [overshoot(rhythm, end) for _ in range(8)][-1] < 0.013


def test_a_wrong_guess_costs_less_than_two_captures():
    rhythm = Rhythm()
    assert max(overshoot(rhythm, end) for end in (0.4, 0.4, 0.1, 0.9, 0.33, 0.34, 0.5, 0.2) * 3) < 2 * CAPTURE
