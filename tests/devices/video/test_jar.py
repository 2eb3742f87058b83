import hashlib
import sys
from contextlib import contextmanager

import pytest

from devices.errors import Unreachable
from devices.video.scrcpy.jar import NoJar, Release, download, find_jar
from tests.support.phones import listener

JAR = b"PK the makers' server"


@pytest.fixture(autouse=True)
def _no_scrcpy(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("TAPDECK_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("SCRCPY_SERVER_PATH")


@contextmanager
def release_serving(content, status=b"200 OK"):
    """As the makers' site does, it redirects first."""
    requests = []

    def handle(connection):
        requests.append(connection.recv(4096))
        if b" /asset " in requests[-1]:
            connection.sendall(b"HTTP/1.0 %s\r\n\r\n%s" % (status, content))
        else:
            connection.sendall(b"HTTP/1.0 302 Found\r\nLocation: /asset\r\n\r\n")

    with listener(handle) as port:
        yield Release("4.1", f"http://127.0.0.1:{port}/release", hashlib.sha256(JAR).hexdigest()), requests


def test_only_a_download_uses_the_network_and_the_cache_is_checked_each_time(tmp_path):
    with release_serving(JAR) as (release, requests):
        with pytest.raises(NoJar, match="not installed"):
            find_jar(release)
        assert not requests
        download(release)
    assert find_jar(release) == (JAR, "4.1")
    [cached] = (tmp_path / "cache").iterdir()
    cached.write_bytes(JAR + b"!")
    with pytest.raises(NoJar, match="checksum"):
        find_jar(release)


@pytest.mark.parametrize(
    ("content", "status", "cause"), [(b"other", b"200 OK", "checksum"), (JAR, b"404 No", "check the network")]
)
def test_a_bad_download_is_not_kept(tmp_path, content, status, cause):
    with release_serving(content, status) as (release, _), pytest.raises(Unreachable, match=cause):
        download(release)
    assert not (tmp_path / "cache").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for scrcpy is a shell script")
def test_an_installed_server_is_found_with_its_version(tmp_path):
    for folder in ("bin", "share/scrcpy"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "share/scrcpy/scrcpy-server").write_bytes(JAR)
    (tmp_path / "bin/scrcpy").write_text("#!/bin/sh\necho 'scrcpy 3.3.4 <url>'\n")
    (tmp_path / "bin/scrcpy").chmod(0o755)
    assert find_jar() == (JAR, "3.3.4")


@pytest.mark.parametrize(
    ("name", "cause"), [("s-v5.0", "not 5.0"), ("s-v2.7", "not 2.7"), ("s", "not known")]
)
def test_an_unknown_version_is_refused(tmp_path, monkeypatch, name, cause):
    (tmp_path / name).write_bytes(JAR)
    monkeypatch.setenv("SCRCPY_SERVER_PATH", str(tmp_path / name))
    with pytest.raises(NoJar, match=cause):
        find_jar()
