"""One HTTP request to a server on a phone, never repeated."""

from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPException


class NoReply(Exception):
    """A request was sent, and no usable answer came."""


def exchange(
    http: HTTPConnection, method: str, path: str, body: bytes | None, headers: Mapping[str, str]
) -> tuple[int, bytes]:
    """The reply's status and content. The connection is closed afterwards."""
    with closing(http):
        try:
            http.request(method, path, body, headers)
            response = http.getresponse()
            return response.status, response.read()
        except TimeoutError as error:
            raise NoReply("it did not answer in time") from error
        except (OSError, HTTPException) as error:
            raise NoReply("its answer was lost") from error
