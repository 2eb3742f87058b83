from types import SimpleNamespace

import pytest

from devices.errors import InvalidInput, PhoneUnreachable
from devices.plugging import wifi
from tests.support.command import tapdeck
from tests.support.phones import listener

ADDRESS = "192.0.2.7:37099"


@pytest.fixture
def adb(monkeypatch):
    """A server that only takes note of requests, so no address in these tests is ever dialled."""
    server = SimpleNamespace(requests=[], status=b"OKAY", text="")

    def handle(connection):
        server.requests.append(connection.recv(4096))
        if server.text is None:
            connection.recv(1)
        else:
            connection.sendall(b"%s%04x%s" % (server.status, len(server.text), server.text.encode()))

    with listener(handle) as port:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(port))
        yield server


def test_pairing_takes_a_code_as_people_type_it(adb):
    adb.text = f"Successfully paired to {ADDRESS} [guid=adb-1]"
    assert "another port" in wifi.pair(f" {ADDRESS}\n", "012 ３45")
    assert adb.requests == [b"0020host:pair:012345:192.0.2.7:37099"]


@pytest.mark.parametrize(
    ("status", "text", "advice"),
    [
        (b"OKAY", "Failed: Wrong password or connection was dropped.", "did not accept the code"),
        (b"OKAYFAIL", "Failed: Wrong password or connection was dropped.", "did not accept the code"),
        (b"OKAY", "Failed: Unable to start pairing client.", "keep its pairing dialog open"),
        (b"OKAY", "Failed: Successfully paired but server returned unknown response=1", "Could not pair"),
        (b"FAIL", "unknown host service", "too old"),
        (b"HTTP", "", "No adb server answers"),
    ],
)
def test_a_failed_pairing(adb, status, text, advice):
    adb.status, adb.text = status, text
    with pytest.raises(PhoneUnreachable, match=advice):
        wifi.pair(ADDRESS, "123456")


@pytest.mark.parametrize("already", ["", "already "])
@pytest.mark.parametrize(
    ("typed", "sent"),
    [(ADDRESS, ADDRESS), ("phone.test", "phone.test:5555"), ("[2001:db8::1]:41", "[2001:db8::1]:41")],
)
def test_connecting(adb, already, typed, sent):
    adb.text = f"{already}connected to {sent}"
    assert wifi.connect_over_wifi(typed) == sent
    assert adb.requests[0][4:] == f"host:connect:{sent}".encode()


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"failed to authenticate to {ADDRESS}", "accept its prompt"),
        (f"failed to connect to {ADDRESS}", "pair with the phone first"),
        (f"failed to connect to '{ADDRESS}': Connection refused", "read its port again"),
        (f"cannot connect to {ADDRESS}: No connection could be made (10061)", "read its port again"),
        ("failed to resolve host: 'x': Name or service not known", "IP address"),
        (None, "did not answer"),
    ],
)
def test_a_failed_connection(adb, monkeypatch, text, advice):
    monkeypatch.setattr(wifi, "_SECONDS", 30 if text else 0.2)
    adb.text = text
    with pytest.raises(PhoneUnreachable, match=advice):
        wifi.connect_over_wifi(ADDRESS)


@pytest.mark.parametrize("name", [ADDRESS, "adb-R5C-Ab (2)._adb-tls-connect._tcp"])
def test_disconnecting(adb, name):
    adb.text = f"disconnected {name}"
    wifi.disconnect(name)
    assert adb.requests[0][4:] == f"host:disconnect:{name}".encode()
    adb.status, adb.text = b"FAIL", f"no such device '{name}'"
    with pytest.raises(InvalidInput, match="not connected"):
        wifi.disconnect(name)


@pytest.mark.parametrize(
    "address",
    ["", " ", ":5555", "192.0.2:5", "192.0.2.300", "a:0", "a:65536", "emu:5554", "a b", "[x]:1", "a:1:2"],
)
def test_a_bad_address_never_reaches_adb(adb, address):
    for use in (wifi.connect_over_wifi, wifi.disconnect, lambda a: wifi.pair(a, "123456")):
        with pytest.raises(InvalidInput, match="not a phone's address"):
            use(address)
    assert not adb.requests


@pytest.mark.parametrize(
    ("address", "code"), [("192.0.2.7", "123456"), (ADDRESS, "12345"), (ADDRESS, "123:45")]
)
def test_pairing_needs_a_port_and_six_digits(adb, address, code):
    with pytest.raises(InvalidInput):
        wifi.pair(address, code)
    assert not adb.requests


@pytest.mark.parametrize(
    ("flags", "text", "code", "said"),
    [
        (["--pair", ADDRESS, "123456"], "Successfully paired to it", 0, "Paired with"),
        (["--connect", ADDRESS], f"connected to {ADDRESS}", 0, "Connected to"),
        (["--connect", ADDRESS], f"failed to connect to {ADDRESS}", 3, "pair with the phone"),
        (["--disconnect", ""], "disconnected everything", 2, "not a phone's address"),
    ],
)
def test_the_command(adb, tmp_path, flags, text, code, said):
    adb.text = text
    done = tapdeck("devices", "--json", *flags, cwd=tmp_path)
    assert done.code == code and said in done.err
    assert done.out == ("" if code else "[]\n")
