import itertools
import json

import anthropic
import pytest

from engram9.anthropic import MemoryTool


@pytest.fixture
def run(memory, listen):
    """Has a scripted model give commands through the SDK's runner, and returns what it is told."""

    def converse(*commands):
        told, turns = [], itertools.count()

        def model(body):
            request = json.loads(body)
            if (turn := next(turns)) == 0:
                assert request["tools"] == [{"type": "memory_20250818", "name": "memory"}]
            else:
                result = request["messages"][-1]["content"][0]
                told.append(("ERROR " if result.get("is_error") else "") + result["content"])
            block, stop = {"type": "text", "text": "Done"}, "end_turn"
            if turn < len(commands):
                block, stop = (
                    {"type": "tool_use", "id": f"t{turn}", "name": "memory", "input": commands[turn]},
                    "tool_use",
                )
            message = {
                "id": "m",
                "type": "message",
                "role": "assistant",
                "model": "scripted",
                "content": [block],
                "stop_reason": stop,
            }
            return 200, json.dumps(message | {"usage": {"input_tokens": 1, "output_tokens": 1}}).encode()

        with anthropic.Anthropic(base_url=listen(model), api_key="none", max_retries=0) as client:
            messages = [{"role": "user", "content": "Go"}]
            client.beta.messages.tool_runner(
                model="scripted", max_tokens=9, messages=messages, tools=[MemoryTool(memory)]
            ).until_done()
        return told

    return converse


def do(command, path, **arguments):
    return {"command": command, "path": path, **arguments}


def test_files_outlast_a_conversation(run, memory):
    told = run(
        do("view", "/memories"),
        do("create", "/memories/user/a_b.md", file_text="# Alice\n- drinks tea\n"),
        do("create", "/memories/user/A-b.md", file_text="Bob drinks water"),
        do("str_replace", "/memories/user/a_b.md", old_str="tea\n", new_str="coffee\n"),
        do("insert", "/memories/user/a_b.md", insert_line=2, insert_text="- lives in Oslo\n"),
        {"command": "rename", "old_path": "/memories/user", "new_path": "/memories/people"},
        do("delete", "/memories/people/A-b.md"),
    )
    assert not [text for text in told if text.startswith("ERROR")]
    listing, whole, part = run(
        do("view", "/memories/"),
        do("view", "/memories/people/a_b.md"),
        do("view", "/memories/people/a_b.md", view_range=[3, -1]),
    )
    assert listing.splitlines()[1:] == ["/memories/people/a_b.md"]
    assert whole.splitlines()[1:] == ["     1\t# Alice", "     2\t- drinks coffee", "     3\t- lives in Oslo"]
    assert part.splitlines()[1:] == ["     3\t- lives in Oslo"]
    [hit] = memory.recall("Where does Alice live?")["hits"]
    assert (hit["actor"], hit["trust_tier"]) == ("claude", 2)
    assert "Saved" in run(do("create", "/memories/user/A-b.md", file_text="Bob drinks water"))[0]
    assert "water" in run(do("view", "/memories/user/A-b.md"))[0]


def test_the_model_is_told_what_it_cannot_do(run, memory):
    page = "/memories/wiki/" + memory.remember("The API listens on port 8080", subject="api")["details"][0]["page"]
    read, saved = run(do("view", page), do("create", "/memories/n.md", file_text="a a, with ghp_" + "aB3dE6gH9" * 4))
    assert "port 8080" in read
    assert "redacted" in saved
    key = memory.list("memory tool")["facts"][0]["key"]
    memory.remember("a a, says a person", subject="memory tool", key=key)
    refused = [
        do("delete", page),
        do("delete", "/memories"),
        do("create", "/memories/../notes.md", file_text="x"),
        do("create", "/memories/empty.md", file_text=""),
        do("view", "/memories/absent.md"),
        do("str_replace", "/memories/n.md", old_str="a", new_str="b"),
        do("insert", "/memories/n.md", insert_line=5, insert_text="b"),
        do("create", "/memories/n.md", file_text="The model knows better"),
        do("delete", "/memories/n.md"),
    ]
    *errors, kept = run(*refused, do("view", "/memories/n.md"))
    assert [text[:5] for text in errors] == ["ERROR"] * len(refused)
    assert "says a person" in kept
