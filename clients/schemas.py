"""Prints openapi.json with a name for each request and reply, for the generators of the clients' types.

With --keywords, a request is instead the keyword arguments of its Python method.
"""

import json
import sys
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

API = json.loads((Path(__file__).parent.parent / "internal/serve/httpapi/openapi.json").read_text(encoding="utf-8"))
NAMED: dict[str, Schema] = API["components"]["schemas"]

# The arguments that a method takes by position.
POSITIONAL = {
    "remember": "text",
    "recall": "question",
    "context": "question",
    "outcome": "facts",
    "forget": "id",
    "log": "text",
}
OPTIONS = {"timeout": {"type": "number"}, "idempotency_key": {"type": "string"}}
NOTICE = {
    "type": "object",
    "required": ["message"],
    "properties": {"message": {"type": "string"}, "hint": {"type": "string"}},
}
NOTICES = {"type": "array", "items": {"$ref": "#/components/schemas/Notice"}}


def flat(schema: Schema) -> Schema:
    """Returns one object with the properties of all of a schema's parts."""
    if "$ref" in schema:
        return flat(NAMED[schema["$ref"].rpartition("/")[2]])
    properties, required = dict(schema.get("properties", {})), list(schema.get("required", []))
    for kind in ("allOf", "anyOf"):
        for part in map(flat, schema.get(kind, [])):
            properties |= part["properties"]
            required += part["required"] if kind == "allOf" else []
    return {"type": "object", "properties": properties, "required": required}


def body(message: Schema) -> Schema:
    return flat(message["content"]["application/json"]["schema"])


def schemas(keywords: bool) -> dict[str, Schema]:
    named = {"Notice": NOTICE}
    if keywords:
        named["Options"] = {"type": "object", "properties": OPTIONS}
    for path, methods in API["paths"].items():
        for operation in methods.values():
            name = operation["operationId"]
            title = name[0].upper() + name[1:]
            reply = body(operation["responses"]["200"])
            if path.startswith("/v1/"):
                reply = flat(reply["properties"]["data"])
            reply["properties"]["notices"] = NOTICES
            named[title + "Result"] = reply
            if "requestBody" in operation:
                fields = named[title + "Fields"] = body(operation["requestBody"])
                fields["properties"].pop(POSITIONAL.get(name), None)
                fields["required"] = [key for key in fields["required"] if key in fields["properties"]]
                fields["properties"] |= OPTIONS if keywords else {}
    pending = list(named.values())
    while pending:  # add what those refer to
        text = json.dumps(pending.pop())
        used = {name: s for name, s in NAMED.items() if name not in named and f'/schemas/{name}"' in text}
        named |= used
        pending += used.values()
    return named


if __name__ == "__main__":
    components = {"schemas": schemas("--keywords" in sys.argv)}
    json.dump({"openapi": API["openapi"], "info": API["info"], "paths": {}, "components": components}, sys.stdout)
