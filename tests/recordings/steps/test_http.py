import gzip
import json
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

from devices.demo.wire import Listener
from devices.errors import InvalidInput, Stopped
from recordings.preflight import preflight
from recordings.steps.web.client import MOST_BYTES

pytestmark = pytest.mark.parametrize("platform", ["android"])


@pytest.fixture
def service():
    """Serves replies in turn, and the last one from then on: (status, body, headers), or a function."""
    with ExitStack() as stack:

        def service(*replies):
            seen = []

            class Handler(BaseHTTPRequestHandler):
                def respond(self):
                    body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                    seen.append(
                        SimpleNamespace(line=f"{self.command} {self.path}", headers=self.headers, body=body)
                    )
                    reply = replies[min(len(seen), len(replies)) - 1]
                    if callable(reply):
                        reply(self)
                        return
                    status, content, *headers = reply
                    self.send_response(status)
                    for header in headers:
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

                do_GET = do_POST = do_PUT = do_DELETE = respond

                def log_message(self, *_):
                    pass

            listener = Listener(0, lambda connection: Handler(connection, ("", 0), None))
            stack.callback(listener.close)
            return SimpleNamespace(url=f"http://127.0.0.1:{listener.port}", seen=seen)

        yield service


def hang_up(handler):
    pass


def test_each_value_is_encoded_for_its_place(play, service):
    api, odd = service((201, {"items": [{"id": 7.50, "ok": True}]})), 'a/b?c=d&e #"é+'
    playback, _ = play(
        """
        steps:
          - http:
              post: ${api}/users/${odd}?v=1
              params: {to: "${odd}"}
              headers: {X-Note: "${odd}"}
              json: {name: "${odd}", zip: 02142, n: 3, s: "3", tags: [True, null, NO]}
              status: [200, 201]
              save: {id: "$.items[0].id", ok: "$['items'][-1].ok"}
          - assert: id == '7.500' and ok
          - http:
              put: ${api}
              headers: {Content-Type: application/x-www-form-urlencoded}
              body: name=${odd}
        """,
        params={"api": api.url + "/", "odd": odd},
    )
    assert (playback.status, playback.values) == ("passed", {"id": "7.5", "ok": "true"})
    (post, put), encoded = api.seen, "a%2Fb%3Fc%3Dd%26e%20%23%22%C3%A9%2B"
    assert post.line == f"POST /users/{encoded}?v=1&to={encoded.replace('%20', '+')}"
    assert post.headers["X-Note"].encode("latin-1").decode() == odd
    assert post.headers["Content-Type"] == "application/json"
    assert json.loads(post.body) == {
        "name": odd,
        "zip": "02142",
        "n": 3,
        "s": "3",
        "tags": [True, None, "NO"],
    }
    assert (put.line, put.body) == ("PUT /", f"name={encoded}".encode())


@pytest.mark.parametrize("until", ["code", "$.code", "len(code) == 4"])
def test_a_get_is_polled_through_errors_until_its_value_comes(play, service, until):
    api = service(hang_up, (404, {}), (200, {"code": ""}), (200, {"code": "0042"}))
    playback, _ = play(f"steps: [http: {{get: '{api.url}', until: '{until}', save: {{code: $.code}}}}]")
    assert (playback.values, len(api.seen)) == ({"code": "0042"}, 4)


@pytest.mark.parametrize(
    ("keys", "reply", "cause"),
    [
        ("get: URL", (500, b"Down"), "answered 500, not a success: “Down”."),
        ("get: URL, status: 404", (200, b""), "answered 200, not 404."),
        ("get: URL, until: code", (401, b""), "answered 401"),
        ("get: URL, save: {a: $.b}", (200, {"b": None}), "no text or number at $.b"),
        ("get: URL, save: {a: $.b}", (200, b"[" * 100_000), "no text or number at $.b"),
        (
            "get: URL",
            (200, gzip.compress(bytes(MOST_BYTES + 1)), ("Content-Encoding", "gzip")),
            "over the limit",
        ),
        ("post: URL", hang_up, "It was not sent again."),
        ("post: URL", (307, b"", ("Location", "/again")), "answered 307"),
    ],
    ids=range(8),
)
def test_a_bad_reply_fails_after_one_request(play, service, keys, reply, cause):
    api = service(reply)
    playback, _ = play(f"steps: [http: {{{keys.replace('URL', repr(api.url))}}}]")
    assert (playback.status, len(api.seen)) == ("failed", 1)
    assert cause in playback.error


def test_waiting_ends_with_the_timeout_or_a_stop(play, service, session):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        for _ in range(600):
            handler.wfile.write(b" ")
            time.sleep(0.05)

    empty, slow = service((200, {})), service(drip)
    playback, _ = play(f"steps: [{{http: {{get: '{empty.url}', until: code}}, timeout: 0.2}}]")
    assert playback.error == "Waited 0.2 s for `$.code`. The reply has no value at $.code: “{}”."
    assert (
        "did not answer in time" in play(f"steps: [{{http: {{get: '{slow.url}'}}, timeout: 0.2}}]")[0].error
    )

    ended = threading.Event()
    silent = service(lambda handler: (session.stop(), ended.wait(60)))
    playback, _ = play(f"steps: [{{http: {{get: '{silent.url}'}}, timeout: 3600}}]")
    ended.set()
    assert isinstance(playback.cause, Stopped)


def test_credentials_stay_with_their_origin_and_out_of_errors(play, service):
    other = service((403, b"no access for s3cret\\/key"))
    api = service(
        (302, b"", ("Location", "/moved")), (302, b"", ("Location", other.url), ("Set-Cookie", "a=b"))
    )
    url = api.url.replace("//", "//me:pw@")
    playback, steps = play(
        f"steps: [http: {{get: '{url}', headers: {{X-Key: '${{secret.KEY}}'}}}}]",
        find_secret=lambda _: "s3cret/key",
    )
    assert [request.headers["X-Key"] for request in api.seen] == ["s3cret/key"] * 2
    assert all("Authorization" in request.headers for request in api.seen)
    assert not {"X-Key", "Authorization", "Cookie"} & set(other.seen[0].headers)
    assert playback.error == "The server answered 403, not a success."
    assert "s3cret" not in repr(steps)
    assert "me:pw" not in steps[0].step

    circle = service((302, b"", ("Location", "/")))
    assert "redirected more than 5 times" in play(f"steps: [http: {{get: '{circle.url}'}}]")[0].error


@pytest.mark.parametrize(
    ("keys", "value", "cause"),
    [
        ("post: 'http://a', until: id", "", "Only a `get` is repeated"),
        ("get: 'http://a', post: 'http://a'", "", "needs one of"),
        ("get: 'http://a', json: {a: b}", "", "use `params`"),
        ("get: 'file:///a'", "", "must start with http"),
        ("get: '${v}/a'", "file:///a", "must start with http"),
        ("get: 'http://${v}.a/'", "b/", "host of an address"),
        ("get: 'http://a/b/${v}'", "..", "another path"),
        ("get: 'http://a', headers: {A: '${v}'}", "a\r\nB: c", "line break"),
        ("get: 'http://a', save: {a: code}", "", "is not a path"),
        ("get: 'http://a', status: ok", "", "such as 201"),
        ("get: 'http://a', until: state == 1", "", "`${state}` has no value"),
        ("get: 'http://a', heders: {}", "", "did you mean `headers`"),
    ],
)
def test_a_request_that_cannot_be_right_is_refused_before_the_run(load, platform, keys, value, cause):
    with pytest.raises(InvalidInput, match=r"macro\.yaml:2: ") as refusal:
        preflight(
            load(f"params: {{v: ''}}\nsteps: [http: {{{keys}}}]"), {"v": value}, lambda _: None, platform
        )
    assert cause in str(refusal.value)


def test_a_retry_keeps_each_attempt_and_never_repeats_a_write_unasked(play, service):
    def retried(keys, method, *statuses):
        api = service(*((status, {}) for status in statuses))
        playback, steps = play(f"steps: [retry: {{{keys}, steps: [http: {{{method}: '{api.url}'}}]}}]")
        return playback, [step.status for step in steps if step.step.startswith("http")]

    playback, attempts = retried("times: 3", "get", 500, 500, 200)
    assert (playback.status, attempts) == ("passed", ["failed", "failed", "passed"])
    assert "needed 3 attempts" in playback.flaky[0]
    assert not retried("times: 3", "get", 200)[0].flaky
    playback, attempts = retried("times: 1", "get", 500)
    assert (playback.error.startswith("All 2 attempts failed"), attempts) == (True, ["failed"] * 2)
    playback, attempts = retried("times: 3", "post", 500, 200)
    assert ("not tried again" in playback.error, attempts) == (True, ["failed"])
    assert retried("after_risky: true", "post", 500, 200)[1] == ["failed", "passed"]


def test_a_retry_never_repeats_a_risky_tap(play, demo):
    playback, _ = play(
        """
        steps:
          - launch: com.tapdeck.dice
          - retry: 2
            steps:
              - {tap: Roll d6, risky: true}
              - assert: false
        """
    )
    assert ("not tried again" in playback.error, demo.taps_on("Roll d6")) == (True, 1)


def test_a_saved_token_is_used_but_never_listed(play, service):
    api = service((200, {"jwt": "eyJhbGciOi", "id": "u-17"}))
    playback, _ = play(
        """
        steps:
          - http: {get: "${api}", save: {access_token: $.jwt, user: $.id}}
          - http: {get: "${api}", headers: {Authorization: "Bearer ${access_token}"}}
        """,
        params={"api": api.url},
    )
    assert playback.values == {"access_token": "${secret.ACCESS_TOKEN}", "user": "u-17"}
    assert api.seen[1].headers["Authorization"] == "Bearer eyJhbGciOi"
