import pytest


@pytest.mark.parametrize("platform", ["android"])
def test_a_baseline_lies_beside_its_macro_and_no_file_is_named_after_a_secret(play, tmp_path):
    macro = """
        steps:
          - launch: com.tapdeck.shop
          - screenshot: as ${secret.USER}
          - looks_like: {baseline: pictures/shop, masks: ["${label}", {box: "0, 0, 10%, 10%"}]}
        """
    options = {"params": {"label": "Sign in"}, "find_secret": lambda _: "ann@example.com"}
    playback, (_, shot, check) = play(macro, **options)
    assert (playback.status, list(shot.transition.files)) == ("failed", ["as-secret.USER.png"])
    (tmp_path / "pictures").mkdir()
    (tmp_path / "pictures" / "shop.png").write_bytes(check.transition.files["shop.android.png"])
    assert play(macro, **options)[0].error is None
