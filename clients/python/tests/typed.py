"""What a type checker must make of the clients. mypy reads this file, and nothing runs it."""

from typing import assert_type

from engram9 import AsyncEngram9, Engram9, types


async def calls(memory: Engram9, awaited: AsyncEngram9) -> None:
    assert_type(memory.recall("port", k=3)["hits"], list[types.Hit])
    assert_type(await awaited.remember("x", timeout=1), types.RememberResult)
    memory.remember("x", subjet="api")  # type: ignore[call-arg]
    memory.outcome(["id"])  # type: ignore[call-arg]
