import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recordings.repair.ids import compare_ids
from recordings.repair.wording import Wording, compare

LABELS = {
    Wording.SAME: ["SIGN  IN|Sign in", "Don’t|don't"],
    Wording.REWORDED: [
        "Sign in|Log in",
        "Check out|Checkout",
        "Create an account|Create account",
        "Favourites|Favorites",
        "Add to cart|Add to bag",
        "Save…|Save",
    ],
    Wording.EXTENDED: ["Save|Save changes", "Cart|Cart (2)", "Inbox (3)|Inbox (12)", "保存|保存更改"],
    Wording.UNRELATED: [
        "Wool socks|Cotton socks",
        "Add to cart|Add to wishlist",
        "Plan A|Plan B",
        "Anna|Anne",
    ],
    Wording.CONTRARY: [
        "Sign in|Sign up",
        "Log in|Sign out",
        "Order 12|Order 13",
        "Order 12 (1)|Order 13 (2)",
        "Pay $1.50|Pay $15.0",
        "Move +1|Move -1",
        "Subscribe|Unsubscribe",
        "Allow|Don't allow",
        "Delete|Delete all",
        "Turn on|Turn off",
        "允许|不允许",
        "+|-",
    ],
}
IDS = {
    Wording.REWORDED: ["btn_save|saveButton", "login|login_v2"],
    Wording.EXTENDED: ["save|save_note"],
    Wording.UNRELATED: ["menu_search|a7", "button|view", "cart|cart_remove", "take_photo|x47abbf"],
    Wording.CONTRARY: [
        "option1|option2",
        "btn_next|btn_prev",
        "ic_share|ic_delete",
        "take_photo|switch_lens",
    ],
}


@pytest.mark.parametrize(
    ("comparing", "pair", "expected"),
    [
        (comparing, pair, expected)
        for comparing, table in ((compare, LABELS), (compare_ids, IDS))
        for expected, pairs in table.items()
        for pair in pairs
    ],
)
def test_two_texts_compare_the_same_either_way_round(comparing, pair, expected):
    one, other = pair.split("|")
    assert (comparing(one, other), comparing(other, one)) == (expected, expected)


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_any_text_compares_symmetrically(one, other):
    assert compare(one, one) is Wording.SAME
    assert compare(one, other) is compare(other, one)
