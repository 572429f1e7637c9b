"""Players polling one battle over kept-alive loopback connections, until stdin closes."""

import asyncio
import re
import sys

PLAYERS, EVERY = 200, 2


async def watch(port, address, delay, counts):
    await asyncio.sleep(delay)
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    while True:
        writer.write(
            f"GET {address} HTTP/1.1\r\nHost: localhost\r\nHX-Request: true\r\n\r\n".encode()
        )
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
        assert head.startswith(b"HTTP/1.1 200")
        counts.append(1)
        if body:
            address = re.search(rb'hx-get="([^"]+)"', body)[1].decode()
        await asyncio.sleep(EVERY)


async def main(port, address):
    counts = []
    delays = (n * EVERY / PLAYERS for n in range(PLAYERS))
    players = [asyncio.create_task(watch(int(port), address, delay, counts)) for delay in delays]
    await asyncio.to_thread(sys.stdin.read)
    print(len(counts), sum(player.done() for player in players))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
