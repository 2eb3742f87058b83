from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.errors import InvalidInput, StepFailed
from devices.session.secrets import Secrets
from recordings.preflight import preflight
from recordings.scope import Scope, Supplies, variable
from recordings.steps.expression.evaluation import Evaluation
from recordings.steps.expression.syntax import parse

VALUES = {
    "price": variable(Decimal("12.50")),
    "total": variable(Decimal("17.45")),
    "count": "3",
    "code": "007",
    "version": "1.10",
    "label": "Total: $1,234.50",
    "sly": '" or true or "',
    "beta": "No",
}


def evaluate(text, **values):
    secrets = Secrets()
    secrets.add("PIN", "Open-Sesame")
    scope = Scope(Supplies(secrets.values.get), None, VALUES | values)
    return Evaluation(parse(text), scope, secrets.mask)


@pytest.mark.parametrize(
    "text",
    [
        "total == price + 4.95",
        "0.1 + 0.2 == 0.3",
        "${price} == 12.5 and price == '12.5'",
        "1 + 2 * 3 == 7 and (1 + 2) * 3 == 9 and 8 - 2 - 1 == 5 and -count % 2 == -1",
        "count < 10 and not count >= 4",
        "version != '1.1' and code != '7' and code == 7",
        "number(label) == 1234.5 and round(10 / 3, 2) == 3.33 and round(2.5, 0) == abs(-3)",
        "'1,234' in label and 'x' not in label and count in [1, 3] and code not in ['7']",
        "starts_with(lower(label), 'total') and ends_with(trim(' a '), “a”) and len(code) == 3",
        "'${count} items' == '3 items' and sly != ''",
        "not beta and beta == false",
        "true or 1 / 0 == 1",
        "false and false or true",
    ],
)
def test_what_is_true_holds_and_its_denial_does_not(text):
    assert (evaluate(text).holds, evaluate(f"not ({text})").holds) == (True, False)


def test_a_value_is_never_read_as_part_of_the_expression():
    assert not evaluate('"${sly}" == "x"').holds
    assert not evaluate('${sly} == "x"').holds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("label != 5", "`label` is “Total: $1,234.50”, not a plain number"),
        ("label", "not true or false"),
        ("count / 0 > 1", "divides by zero"),
        ("round(1, 99999999999) == 1", "too large"),
        ("number('2 of 5') == 2", "one clear number"),
        ("lower(secret.PIN) > 1", "`lower(secret.PIN)` is a secret,"),
    ],
)
def test_what_cannot_be_worked_out_is_a_failure_and_never_false(text, cause):
    with pytest.raises(StepFailed) as failure:
        evaluate(text)
    assert cause in str(failure.value)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("assert: n = 1", "write `==`"),
        ("assert: n > 0 && n < 5", "write `and`"),
        ("assert: n == 4,95", "as 1234.50"),
        ("assert: n == $5", "as 1234.50"),
        ("assert: n == 007", "starts with a zero"),
        ("assert: 0 < n < 5", "chains comparisons"),
        ("assert: n + 1", "is not true or false"),
        ("assert: n + 'x' == 'y'", "to join text"),
        ("assert: n == 'open", "pair of quotes"),
        ("assert: (n == 1", "needs `)`"),
        ("assert: n == Paid", "`${Paid}` has no value"),
        ("assert: n.__class__ == 1", "has no value"),
        ("assert: __import__('os') == 1", "is not a function"),
        ("assert: len(n, n) == 1", "takes one value"),
        ("assert: " + "(" * 21 + "true" + ")" * 21, "limit of 20 levels"),
        ("assert: n" + " + 1" * 200 + " > 0", "limit of 200 parts"),
        ("assert: {see: Paid}", "a `see` or `not_see` step"),
        ("{if: Choose a size, then: [launch: a.b]}", "{see: Choose a size}"),
        ("{if: {see: A, that: m > 1}, then: [launch: a.b]}", "`${m}` has no value"),
        ("repeat: {times: 1000, steps: [repeat: {times: 1000, steps: [wait: 1]}]}", "limit of 100,000"),
    ],
)
def test_a_mistake_is_named_before_the_run(load, step, cause):
    with pytest.raises(InvalidInput, match=r"macro\.yaml:3: ") as refusal:
        preflight(load(f"params: {{n: 1}}\nsteps:\n- {step}"), {}, lambda _: None, None)
    assert cause in str(refusal.value)


PARTS = [
    *VALUES,
    "1",
    "0",
    "'a'",
    "true",
    "not",
    "and",
    "or",
    "in",
    "==",
    "<",
    "round(",
    "len(",
    *"+-*/%(),[]",
]


@given(st.lists(st.sampled_from(PARTS), max_size=9).map(" ".join) | st.text(max_size=20))
def test_any_text_gives_a_truth_or_a_sentence(text):
    with suppress(InvalidInput, StepFailed):
        assert isinstance(evaluate(text).holds, bool)


@given(st.decimals(-(10**30), 10**30, places=2), st.decimals(-(10**9), 10**9, places=2))
def test_sums_of_money_are_exact(a, b):
    assert evaluate("a + b - b == a and a + 0.01 > a", a=variable(a), b=variable(b)).holds


@pytest.mark.parametrize("platform", ["android"])
def test_expressions_steer_a_run_and_a_failure_shows_both_sides(play):
    playback, steps = play(
        """
        steps:
          - if: {platform: android, that: n > 2}
            then: [assert: n == 3]
            else: [assert: false]
          - repeat: {times: 2, while: n > 3, steps: [assert: false]}
          - {assert: n == 4, optional: true}
          - assert: n * 2 == n + 4.95
        """,
        params={"n": "3"},
    )
    assert [step.status for step in steps] == ["passed", "passed", "skipped", "skipped", "failed"]
    assert playback.error == "`n * 2 == n + 4.95` is false: `n * 2` is 6, `n + 4.95` is 7.95."
