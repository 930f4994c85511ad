"""A back end for Anthropic's memory tool. It needs the `anthropic` extra."""

import hashlib
import posixpath

from anthropic.lib.tools import BetaAbstractMemoryTool, ToolError
from anthropic.types import beta

from ._client import Engram9
from ._errors import Engram9Error
from .types import Item

ROOT = "/memories"
WIKI = ROOT + "/wiki"
AGENT = 2  # the trust tier, at which a write can only object to a person's fact


class MemoryTool(BetaAbstractMemoryTool):
    """Keeps each of the model's files as one fact about subject, so an edit is a commit with a history.

    The store's other pages are under /memories/wiki, to be read only.
    """

    def __init__(
        self,
        memory: Engram9,
        *,
        subject: str = "memory tool",
        actor: str = "claude",
        cache_control: beta.BetaCacheControlEphemeralParam | None = None,
    ) -> None:
        super().__init__(cache_control=cache_control)
        self._memory, self._subject, self._actor = memory, subject, actor

    def view(self, command: beta.BetaMemoryTool20250818ViewCommand) -> str:
        path, files = _clean(command.path), self._files()
        pages = {
            f"{WIKI}/{page['path']}": page for page in self._memory.list()["pages"] if page["subject"] != self._subject
        }
        if path in files:
            text = files[path]["text"]
        elif path in pages:
            page = pages[path]["path"]
            facts = self._memory.list(page)["facts"] if pages[path]["facts"] else [self._memory.show(page)]
            text = "\n".join(f"- {fact['text']}" + "".join(f" [{flag}]" for flag in fact["flags"]) for fact in facts)
        elif (names := sorted(name for name in (*files, *pages) if _within(name, path))) or path == ROOT:
            return "\n".join([f"Files in {path} (those in {WIKI} are the project's, and read-only):", *names])
        else:
            raise ToolError(f"The path {path} does not exist.")
        lines = text.split("\n")
        first, last = command.view_range or (1, -1)
        numbered = [f"{n:6}\t{line}" for n, line in enumerate(lines, 1) if first <= n and (n <= last or last == -1)]
        return "\n".join([f"Here's the content of {path} with line numbers:", *numbered])

    def create(self, command: beta.BetaMemoryTool20250818CreateCommand) -> str:
        return self._write(_writable(command.path), command.file_text)

    def str_replace(self, command: beta.BetaMemoryTool20250818StrReplaceCommand) -> str:
        path, text = self._read(command.path)
        if (count := text.count(command.old_str)) != 1:
            raise ToolError(f"Nothing was replaced: old_str must appear once in {path}, and appears {count} times.")
        return self._write(path, text.replace(command.old_str, command.new_str or ""))

    def insert(self, command: beta.BetaMemoryTool20250818InsertCommand) -> str:
        path, text = self._read(command.path)
        lines = text.split("\n")[:-1]
        if not 0 <= command.insert_line <= len(lines):
            raise ToolError(f"insert_line must be from 0 to {len(lines)}.")
        lines.insert(command.insert_line, command.insert_text.removesuffix("\n"))
        return self._write(path, "\n".join(lines))

    def delete(self, command: beta.BetaMemoryTool20250818DeleteCommand) -> str:
        for path, fact in self._under(_writable(command.path)).items():
            self._end(path, fact, "deleted")
        return f"Deleted {command.path}."

    def rename(self, command: beta.BetaMemoryTool20250818RenameCommand) -> str:
        old, new = _writable(command.old_path), _writable(command.new_path)
        if any(_within(path, new) for path in self._files()):
            raise ToolError(f"The destination {new} already exists.")
        for path, fact in self._under(old).items():
            moved = new + path.removeprefix(old)
            self._write(moved, fact["text"])
            self._end(path, fact, f"renamed to {moved}")
        return f"Renamed {old} to {new}."

    def clear_all_memory(self) -> str:
        """Ends the model's files. Their history stays, as do the other pages."""
        for path, fact in self._files().items():
            self._end(path, fact, "cleared")
        return "All memory cleared."

    def _files(self) -> dict[str, Item]:
        try:
            facts = self._memory.list(self._subject)["facts"]
        except Engram9Error as error:
            if error.status != 404:
                raise
            facts = []
        facts.sort(key=lambda fact: -fact["trust_tier"])  # of two in conflict, the person's is the file
        return {fact["key"].rpartition(" ")[0]: fact for fact in facts if fact["key"].startswith(ROOT + "/")}

    def _under(self, path: str) -> dict[str, Item]:
        if found := {name: fact for name, fact in self._files().items() if _within(name, path)}:
            return found
        raise ToolError(f"The path {path} does not exist.")

    def _read(self, path: str) -> tuple[str, str]:
        path = _writable(path)
        if fact := self._files().get(path):
            return path, fact["text"] + "\n"  # the store trims a fact
        raise ToolError(f"The file {path} does not exist.")

    def _write(self, path: str, text: str) -> str:
        if not text.strip():
            raise ToolError("A file cannot be empty. Give it some text, or delete it.")
        # A new value of a key replaces the old. Keys ignore case and punctuation, and paths must not.
        key = f"{path} {hashlib.sha256(path.encode()).hexdigest()[:8]}"
        reply = self._memory.remember(text, subject=self._subject, key=key, actor=self._actor, trust_tier=AGENT)
        if reply["op"] in ("conflict", "pending") or any(placed.get("objected_to") for placed in reply["details"]):
            raise ToolError(f"{path} is unchanged for now: your version waits for review.")
        kept = reply["details"][0]["text"]
        return f"Saved {path}." if kept == text.strip() else f"Saved {path}, which reads:\n{kept}"

    def _end(self, path: str, fact: Item, reason: str) -> None:
        # To retract it would bring back the version before.
        reply = self._memory.forget(fact["id"], ended=True, reason=reason, actor=self._actor, trust_tier=AGENT)
        if reply.get("objected_to"):
            raise ToolError(f"A person wrote {path}, so it stays until they have reviewed your request.")


def _within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + "/")


def _clean(path: str) -> str:
    if not _within(clean := posixpath.normpath(path), ROOT) or not clean.isprintable():
        raise ToolError(f"The path {path!r} is not within {ROOT}.")
    return clean


def _writable(path: str) -> str:
    if (clean := _clean(path)) == ROOT or _within(clean, WIKI):
        raise ToolError(f"{clean} cannot be changed. Keep your own files elsewhere in {ROOT}.")
    return clean
