import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { Engram9, Engram9Error, NoAnswerError } from "../dist/index.js";

const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const json = (path) => JSON.parse(readFileSync(inRepository(path), "utf8"));

// The user's keys, settings and models stay away from the tests.
const home = mkdtempSync(join(tmpdir(), "engram9-"));
for (const name of Object.keys(process.env)) if (name !== "PATH") delete process.env[name];
process.env.HOME = home;
process.chdir(home);
after(() => rmSync(home, { recursive: true }));

async function serve(t, folder = t.name) {
  const memory = await Engram9.serve(folder);
  t.after(() => memory.close());
  return memory;
}

async function listen(t, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return new Engram9(`http://127.0.0.1:${server.address().port}/`);
}

test("every route has a method", async (t) => {
  const echo = await listen(t, ({ method, url }, reply) => reply.end(JSON.stringify({ method, url, data: {} })));
  for (const [path, methods] of Object.entries(json("internal/serve/httpapi/openapi.json").paths)) {
    for (const [verb, { operationId }] of Object.entries(path === "/openapi.json" ? {} : methods)) {
      const { method, url } = await echo[operationId](...(path.includes("{id}") ? ["x"] : [{}]));
      assert.equal(`${method} ${url.split("?")[0]}`, `${verb.toUpperCase()} ${path.replace("{id}", "x")}`);
    }
  }
});

test("memory", async (t) => {
  const memory = await serve(t);
  const { facts } = await memory.remember("The API listens on port 8080 — für alle", { subject: "api" });
  assert.match((await memory.recall("Which port does the API use?")).result, /für alle/);
  for (const idempotencyKey of ["a", "a", undefined, undefined]) {
    await memory.outcome(facts, { success: true, idempotencyKey });
  }
  assert.equal((await memory.show(facts[0])).uses, 3);
  await memory.forget(facts[0]);
  assert.deepEqual((await memory.recall("port")).hits, []);
});

test("execution", async (t) => {
  const memory = await serve(t);
  await memory.recordCompleteExecution({
    execution: { id: "1", agentId: "a", workflowType: "buy", completedAt: new Date() },
    outcome: { status: "FAILURE", summary: "Atlas was late", evidenceState: "OBSERVED" },
  });
  const recalled = await memory.recallApplicableMemory({ consumerAgentId: "a", consumerExecutionId: "2" });
  const influenceGrantId = recalled.influenceGrant.id;
  const { id, executionMemoryIds } = recalled.memorySlice;
  const proposal = { executionId: "2", memorySliceIds: [id], proposedAction: {} };
  const ask = (...requestedEffects) =>
    memory.requestInfluence({ influenceGrantId, consumerAgentId: "a", proposal: { ...proposal, requestedEffects } });
  await assert.rejects(ask("new_signer"), { status: 403, code: "INFLUENCE_EFFECT_DENIED:new_signer" });
  assert.equal((await ask("provider_selection")).status, "AUTHORIZED");
  const verdict = { effect: "HARMFUL", updateDirective: "WEAKEN", rationale: "Worse", evidenceState: "OBSERVED" };
  await memory.submitOutcomeEvaluation({
    evaluation: { ...verdict, influenceGrantId, executionMemoryId: executionMemoryIds[0] },
  });
  assert.equal((await memory.getUseCaseScorecard()).useCases[0].harmful, 1);
});

test("a session is carried", async (t) => {
  execFileSync(inRepository("clients/testdata/governed.sh"), ["project"]);
  const memory = await serve(t, "project/knowledge");
  await assert.rejects(memory.log("Chose gRPC"), { code: "AGENT_NOT_BEGUN" });
  const { session } = await memory.begin({ digest: (await memory.begin()).digest, interpretation: "Keep it stable" });
  const sent = t.mock.method(globalThis, "fetch");
  assert.ok((await memory.log("Chose gRPC")).id);
  assert.equal(sent.mock.calls[0].arguments[1].headers.get("Engram9-Session"), session);
});

test("errors are the same in every client", async (t) => {
  const memory = await serve(t);
  for (const { method, argument, fields, status, code, says } of json("clients/testdata/errors.json")) {
    const call = argument === undefined ? memory[method](fields) : memory[method](argument, fields);
    await assert.rejects(call, { name: "Engram9Error", status, code, message: says });
  }
  await assert.rejects(new Engram9(memory.baseUrl, "wrong").recall("port"), { status: 401 });
  assert.throws(() => new Engram9("localhost:9090"), /is not a URL/);
  await memory.close();
  await assert.rejects(memory.recall("port"), (e) => e instanceof NoAnswerError && /cannot reach/.test(e.message));
});

test("no answer is an error", async (t) => {
  const silent = await listen(t, () => {});
  await assert.rejects(silent.remember("x", { timeoutMs: 50 }), { message: /in time/, idempotencyKey: /./ });
  await assert.rejects(silent.remember("x", { signal: AbortSignal.abort() }), { name: "AbortError" });
  for (const [status, body] of [[200, "<html>"], [200, "{}"], [502, ""]]) {
    const other = await listen(t, (_, reply) => reply.writeHead(status).end(body));
    await assert.rejects(other.recall("x"), /not as engram9 does/);
  }
});

test("a server that cannot start says why", async () => {
  await assert.rejects(Engram9.serve("memory", { binary: "./absent" }), /put engram9 on PATH/);
  writeFileSync("file", "");
  await assert.rejects(Engram9.serve("file"), (e) => e instanceof Engram9Error && e.hint !== "");
});

test("the server stops with the script", async () => {
  const entry = JSON.stringify(new URL("../dist/index.js", import.meta.url));
  const script = `import { Engram9 } from ${entry}; console.log((await Engram9.serve("memory")).baseUrl)`;
  // This waits for the server too, which shares the script's stderr.
  const url = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8", timeout: 30_000 });
  await assert.rejects(new Engram9(url.trim()).health(), NoAnswerError);
});
