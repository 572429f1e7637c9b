"""Players following the table over kept-alive loopback connections, until stdin closes.

Prints the number of polls, the players who got an error, and when each player's page changed.
"""

import asyncio
import gzip
import json
import re
import sys
from html import unescape
from time import time

PLAYERS = 500
ARRIVAL = 7  # intervals
PATIENCE = 4  # seconds, as on the page
BROWSER = (
    "Host: localhost\r\nConnection: keep-alive\r\nAccept: */*\r\n"
    "User-Agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/130.0 Mobile\r\n"
    "Accept-Encoding: gzip, deflate\r\nAccept-Language: en-GB,en;q=0.9\r\n"
    "Cookie: marchwarden_zone=Europe/London|0\r\n"
)


async def watch(port, page, every, delay, polls, changes):
    await asyncio.sleep(delay)
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    address, headers = page, BROWSER
    polling = (
        f"{BROWSER}HX-Request: true\r\nHX-Trigger: live\r\nHX-Target: live\r\n"
        f"HX-Current-URL: http://localhost{page}\r\nReferer: http://localhost{page}\r\n"
    )
    while True:
        writer.write(f"GET {address} HTTP/1.1\r\n{headers}\r\n".encode())
        async with asyncio.timeout(PATIENCE if changes else None):
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
        assert head.startswith(b"HTTP/1.1 200")
        polls.append(1)
        if b"Content-Encoding: gzip" in head:
            body = gzip.decompress(body)
        if body:
            changes.append(time())
            address, headers = unescape(re.search(rb'hx-get="([^"]+)"', body)[1].decode()), polling
        await asyncio.sleep(every)


async def main(port, every, *pages):
    port, every, polls, changes = int(port), float(every), [], [[] for _ in range(PLAYERS)]
    # They arrive over several intervals, and so end up spread evenly over one.
    players = [
        asyncio.create_task(
            watch(port, pages[n % len(pages)], every, n * ARRIVAL * every / PLAYERS, polls, seen)
        )
        for n, seen in enumerate(changes)
    ]
    await asyncio.to_thread(sys.stdin.read)
    print(json.dumps([len(polls), sum(player.done() for player in players), changes]))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
