// An agent on the official SDK, which checks every message against the protocol's schema.
// It replies with its prompt, and with what came of asking for access.
import assert from "node:assert/strict";
import { Readable, Writable } from "node:stream";
import { agent, methods, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";

const act = process.argv[2];
const sessionId = "s";

agent({ name: "stand-in" })
  .onRequest(methods.agent.initialize, ({ params }) => {
    assert.equal(params.protocolVersion, PROTOCOL_VERSION);
    const { fs, terminal } = params.clientCapabilities;
    assert(!fs?.readTextFile && !fs?.writeTextFile && !terminal);
    return { protocolVersion: PROTOCOL_VERSION, agentCapabilities: {} };
  })
  .onRequest(methods.agent.session.new, ({ params }) => {
    if (act === "signed-out") throw RequestError.authRequired();
    assert.deepEqual(params.mcpServers, []);
    return { sessionId };
  })
  .onRequest(methods.agent.session.prompt, async ({ params, client }) => {
    const ask = (method, more) => client.request(method, { sessionId, ...more }).catch((error) => error.code);
    const { outcome } = await ask(methods.client.session.requestPermission, {
      toolCall: { toolCallId: "t" },
      options: [
        { optionId: "yes", name: "Yes", kind: "allow_once" },
        { optionId: "no", name: "No", kind: "reject_once" },
      ],
    });
    const read = await ask(methods.client.fs.readTextFile, { path: `${process.cwd()}/notes` });
    const ran = await ask(methods.client.terminal.create, { command: "true" });
    for (const text of [params.prompt[0].text, `${outcome.optionId} ${read} ${ran}`]) {
      const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text } };
      await client.notify(methods.client.session.update, { sessionId, update });
    }
    return { stopReason: act };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
