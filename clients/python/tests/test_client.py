import asyncio
import json
import re
import socket
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from engram9 import AsyncEngram9, Engram9, Engram9Error, NoAnswerError, types

CLIENTS = Path(__file__).parents[2]


def snake(name):
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def test_every_route_has_a_method():
    for path, methods in json.loads((CLIENTS.parent / "internal/serve/httpapi/openapi.json").read_text())[
        "paths"
    ].items():
        for verb, operation in methods.items():
            if path != "/openapi.json":
                describe = getattr(Engram9, snake(operation["operationId"]))
                positional = describe.__func__.__code__.co_argcount
                call = describe(*["x"] * positional)
                assert (call.method, call.path) == (verb.upper(), path.replace("{id}", "x"))


def test_memory(memory):
    memory.remember("The API listens on port 80", subject="api", key="port", at=datetime(2026, 1, 1, tzinfo=UTC))
    told = memory.remember("The API listens on port 8080 — für alle", subject="api", key="port")
    found = memory.recall("Which port does the API use?")
    assert [hit["id"] for hit in found["hits"]] == [told["event_id"]]
    assert "für alle" in found["result"]
    for reply, shape in [
        (told, types.RememberResult),
        (found, types.RecallResult),
        (found["hits"][0], types.Hit),
        (memory.context(), types.ContextResult),
        (memory.history("api"), types.HistoryResult),
        (memory.show("api"), types.ShowResult),
    ]:
        assert shape.__required_keys__ and shape.__required_keys__ <= reply.keys()
    memory.forget(told["event_id"], ended=True)
    assert memory.list("api")["facts"] == []


def test_a_key_makes_a_write_count_once(memory):
    facts = memory.remember("Retries help")["facts"]
    for key in ("a", "a", None, None):
        memory.outcome(facts, success=True, idempotency_key=key)
    assert memory.show(facts[0])["uses"] == 3


def test_execution(memory):
    memory.record_complete_execution(
        execution={"id": "1", "agentId": "a", "workflowType": "buy", "completedAt": "2026-03-01"},
        outcome={"status": "FAILURE", "summary": "Atlas was late", "evidenceState": "OBSERVED"},
    )
    recalled = memory.recall_applicable_memory(consumerAgentId="a", consumerExecutionId="2")
    grant, lessons = recalled["influenceGrant"]["id"], recalled["memorySlice"]
    proposal = {"executionId": "2", "memorySliceIds": [lessons["id"]], "proposedAction": {}}

    def ask(effect):
        return memory.request_influence(
            influenceGrantId=grant, consumerAgentId="a", proposal=proposal | {"requestedEffects": [effect]}
        )

    with pytest.raises(Engram9Error) as refused:
        ask("new_signer")
    assert (refused.value.status, refused.value.code) == (403, "INFLUENCE_EFFECT_DENIED:new_signer")
    assert ask("provider_selection")["status"] == "AUTHORIZED"
    verdict = {
        "effect": "BENEFICIAL",
        "updateDirective": "STRENGTHEN",
        "rationale": "On time",
        "evidenceState": "OBSERVED",
    }
    memory.submit_outcome_evaluation(
        evaluation=verdict | {"influenceGrantId": grant, "executionMemoryId": lessons["memories"][0]["id"]}
    )
    assert memory.get_use_case_scorecard()["useCases"][0]["beneficial"] == 1


def test_async():
    async def main():
        async with AsyncEngram9.serve("memory") as memory:
            await asyncio.gather(*(memory.remember(f"Service s{n} is in zone z{n}", subject=f"s{n}") for n in range(3)))
            assert len((await memory.list())["pages"]) == 3
            with pytest.raises(Engram9Error, match="text is required"):
                await memory.remember("")
        with pytest.raises(NoAnswerError):
            await AsyncEngram9(memory.base_url).recall("zone")

    asyncio.run(main())


def test_a_session_is_carried():
    subprocess.run([CLIENTS / "testdata/governed.sh", "project"], check=True)
    with Engram9.serve("project/knowledge") as memory:
        with pytest.raises(Engram9Error, match="AGENT_NOT_BEGUN"):
            memory.log("Chose gRPC")
        begun = memory.begin(digest=memory.begin()["digest"], interpretation="Keep the API stable")
        assert memory.log("Chose gRPC")["id"]
        assert memory._http.headers["Engram9-Session"] == begun["session"]


def test_errors_are_the_same_in_every_client(memory):
    for case in json.loads((CLIENTS / "testdata/errors.json").read_text()):
        with pytest.raises(Engram9Error) as raised:
            getattr(memory, snake(case["method"]))(*[case["argument"]] if "argument" in case else [], **case["fields"])
        assert (raised.value.status, raised.value.code, str(raised.value)) == (
            case["status"],
            case["code"],
            case["says"],
        )
    with pytest.raises(Engram9Error, match="token is missing or wrong"):
        Engram9(memory.base_url, "wrong").recall("port")
    with pytest.raises(Engram9Error, match="is not a URL"):
        Engram9("localhost:9090")


def test_no_answer_is_an_error(listen):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = Engram9(f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(NoAnswerError, match="did not answer in time") as raised:
            client.remember("x", timeout=0.05)
        assert raised.value.idempotency_key
    with pytest.raises(NoAnswerError, match="cannot reach"):
        client.recall("x")
    for answer in [(200, b"<html>"), (200, b"{}"), (502, b"")]:
        with pytest.raises(Engram9Error, match="not as engram9 does"):
            Engram9(listen(lambda _, answer=answer: answer)).recall("x")


def test_a_server_that_cannot_start_says_why():
    with pytest.raises(Engram9Error, match="put engram9 on PATH"):
        Engram9.serve("memory", binary="./absent")
    Path("file").touch()
    with pytest.raises(Engram9Error, match="file") as raised:
        Engram9.serve("file")
    assert raised.value.hint


def test_the_server_stops_with_the_script():
    script = "from engram9 import Engram9; m = Engram9.serve('memory'); print(m.base_url)"
    url = subprocess.check_output(["env", f"PYTHONPATH={CLIENTS}/python/src", sys.executable, "-c", script], text=True)
    with pytest.raises(NoAnswerError):
        Engram9(url.strip()).health()
