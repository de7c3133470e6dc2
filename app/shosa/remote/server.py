"""The socket, on a thread of its own. The frame loop only ever touches queues."""

import asyncio
import contextlib
import hmac
import logging
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from http import HTTPStatus
from urllib.parse import parse_qs, quote, urlsplit

import msgspec
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from shosa.errors import BadValueError, ShosaError
from shosa.remote.sound import SoundFeed

HOST = "127.0.0.1"
SHORTEST_TOKEN = 8
MOST_CLIENTS = 16
MOST_BYTES = 256_000  # of a message; it gets an error reply
CLOSING_BYTES = 4_000_000  # of a message that is not read at all: it closes the connection
RATE, BURST = 200.0, 400  # messages a second from one client, and at once
MOST_UNSENT = 5000  # replies and events for one client; if it falls further behind it is dropped
PATIENCE = 1.0  # s for connections to close


class Client:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.inbox: deque[str | bytes] = deque()
        self.greeted, self.behind = False, False
        self.pose_rate, self.posed = 0.0, -1.0  # asked for, and when the last was offered
        self.watches_feedback = False
        self.sound: SoundFeed | None = None
        self._outbox: deque[str] = deque()
        self._pose: str | None = None
        self._loop, self._ready, self._pose_ready = loop, asyncio.Event(), asyncio.Event()
        self._allowance, self._counted = float(BURST), time.monotonic()

    def send(self, text: str) -> None:
        if len(self._outbox) < MOST_UNSENT:
            self._outbox.append(text)
        else:
            self.behind = True
        self._wake(self._ready)

    def offer_pose(self, text: str) -> None:
        """It replaces any that has not gone yet."""
        self._pose = text
        self._wake(self._pose_ready)

    def take(self, message: str | bytes) -> None:
        now = time.monotonic()
        self._allowance = min(self._allowance + RATE * (now - self._counted), BURST)
        self._counted = now
        if len(message if isinstance(message, bytes) else message.encode()) > MOST_BYTES:
            self._refuse(f"a message may be at most {MOST_BYTES:,} bytes")
        elif self._allowance < 1 or len(self.inbox) >= BURST:
            self._refuse(f"too many messages; the limit is {RATE:g} a second")
        else:
            self._allowance -= 1
            self.inbox.append(message)

    async def write_to(self, connection: ServerConnection) -> None:
        with contextlib.suppress(ConnectionClosed):
            while True:
                await self._ready.wait()
                self._ready.clear()
                while self._outbox:
                    await connection.send(self._outbox.popleft())

    async def write_poses_to(self, connection: ServerConnection) -> None:
        """Send the next only once the last has been read, so that none goes stale in a buffer.

        A ping follows each. Its pong cannot come until the client has read as far as that.
        """
        with contextlib.suppress(ConnectionClosed):
            while True:
                await self._pose_ready.wait()
                self._pose_ready.clear()
                pose, self._pose = self._pose, None
                if pose and self.pose_rate:
                    await connection.send(pose)
                    await (await connection.ping())

    def _refuse(self, cause: str) -> None:
        self.send(msgspec.json.encode({"type": "error", "id": None, "error": cause}).decode())

    def _wake(self, writer: asyncio.Event) -> None:
        if not writer.is_set():
            with contextlib.suppress(RuntimeError):  # the server has just closed
                self._loop.call_soon_threadsafe(writer.set)


class Server:
    """Listens at once. Port 0 is any free one."""

    def __init__(self, port: int, token: str, origins: Sequence[str] = ()) -> None:
        if len(token) < SHORTEST_TOKEN or not (token.isascii() and token.isprintable()):
            raise BadValueError(f"SHOSA_TOKEN must be at least {SHORTEST_TOKEN} plain characters")
        self.clients: tuple[Client, ...] = ()  # replaced, never changed, so any thread may read it
        self._token, self._origins = token, {origin.rstrip("/").lower() for origin in origins}
        listening: Future[int] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._listen(port, listening)), name="socket", daemon=True
        )
        self._thread.start()
        try:
            self.port = listening.result()
        except OSError as error:
            cause = f"{error.strerror}; choose another with --port"
            raise ShosaError(f"cannot listen on port {port}: {cause}") from None

    @property
    def url(self) -> str:
        return f"ws://{HOST}:{self.port}/?token={quote(self._token, safe='')}"

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(2 * PATIENCE)

    async def _listen(self, port: int, listening: "Future[int]") -> None:
        self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
        quiet = logging.Logger("shosa.socket", logging.CRITICAL)  # a stray request is no news
        try:
            async with serve(
                self._converse,
                HOST,
                port,
                process_request=self._admit,
                max_size=CLOSING_BYTES,
                compression=None,
                close_timeout=PATIENCE,
                logger=quiet,
            ) as server:
                listening.set_result(next(iter(server.sockets)).getsockname()[1])
                await self._closing.wait()
        except OSError as error:
            listening.set_exception(error)

    def _admit(self, connection: ServerConnection, request: Request) -> Response | None:
        if any(each.lower() not in self._origins for each in request.headers.get_all("Origin")):
            return connection.respond(HTTPStatus.FORBIDDEN, "List this origin with --origin.\n")
        offered = parse_qs(urlsplit(request.path).query).get("token", [])[:1]
        offered += [h.removeprefix("Bearer ") for h in request.headers.get_all("Authorization")[:1]]
        token = self._token.encode()
        if not any(hmac.compare_digest(each.encode(errors="replace"), token) for each in offered):
            return connection.respond(HTTPStatus.UNAUTHORIZED, "The token is missing or wrong.\n")
        if len(self.clients) >= MOST_CLIENTS:
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "Too many clients.\n")
        return None

    async def _converse(self, connection: ServerConnection) -> None:
        client = Client(self._loop)
        self.clients = (*self.clients, client)
        writers = client.write_to(connection), client.write_poses_to(connection)
        tasks = [*writers, self._drop_if_behind(client, connection)]
        running = [asyncio.create_task(task) for task in tasks]
        try:
            with contextlib.suppress(ConnectionClosed):
                async for message in connection:
                    client.take(message)
            for _ in range(round(PATIENCE / 0.02)):  # what it sent before it left still counts
                if client.inbox and not self._closing.is_set():
                    await asyncio.sleep(0.02)
        finally:
            self.clients = tuple(each for each in self.clients if each is not client)
            for task in running:
                task.cancel()

    @staticmethod
    async def _drop_if_behind(client: Client, connection: ServerConnection) -> None:
        while not client.behind:
            await asyncio.sleep(0.2)
        connection.transport.abort()
