import { Engram9Error, NoAnswerError, type Failure } from "./errors.js";
import type { components } from "./types.js";

export { Engram9Error, NoAnswerError };

/** The API's requests and replies, such as `Schemas["RecallResult"]`. */
export type Schemas = components["schemas"];

/** What any call may be given, beside its route's fields. */
export interface Options {
  timeoutMs?: number;
  /** A write is done once for each key. By default a call has a new one. */
  idempotencyKey?: string;
  signal?: AbortSignal;
}

/** What holds for all of a client's calls. */
export interface Settings {
  token?: string;
  timeoutMs?: number;
}

const defaultUrl = "http://127.0.0.1:9090";
const defaultTimeoutMs = 130_000; // a little over the server's own, whose error says more

/** A client of `engram9 serve`. */
export class Engram9 {
  readonly baseUrl: string;
  readonly #settings: Settings;
  #session?: string;
  #stop?: () => Promise<void>;

  /** The second argument is the server's token, or settings that may hold it. */
  constructor(baseUrl: string | URL = defaultUrl, settings: string | Settings = {}) {
    if (!/^https?:\/\/[^@]+$/i.test(String(baseUrl)) || !URL.canParse(String(baseUrl))) {
      throw new Engram9Error({ message: `"${baseUrl}" is not a URL`, hint: `give one such as ${defaultUrl}` });
    }
    this.baseUrl = String(baseUrl).replace(/\/$/, "");
    this.#settings = typeof settings === "string" ? { token: settings } : { ...settings };
  }

  /** Starts a server for a folder, which becomes a store if need be. It stops at close, or when Node exits. */
  static async serve(folder: string, settings: { binary?: string; timeoutMs?: number } = {}): Promise<Engram9> {
    const { start } = await import("./server.js"); // the rest needs only fetch
    const server = await start(folder, settings.binary ?? "engram9");
    const client = new Engram9(server.url, { token: server.token, timeoutMs: settings.timeoutMs });
    client.#stop = server.stop;
    return client;
  }

  /** Stops the server, if this client started it. */
  async close(): Promise<void> {
    await this.#stop?.();
  }

  /** Records a fact. */
  remember(text: string, fields: Schemas["RememberFields"] & Options = {}): Promise<Schemas["RememberResult"]> {
    return this.#send("POST /remember", { ...fields, text });
  }

  /** Finds the facts that answer a question. */
  recall(question?: string, fields: Schemas["RecallFields"] & Options = {}): Promise<Schemas["RecallResult"]> {
    return this.#send("POST /recall", { ...fields, question });
  }

  /** Packs what an agent should know into a budget. */
  context(question?: string, fields: Schemas["ContextFields"] & Options = {}): Promise<Schemas["ContextResult"]> {
    return this.#send("POST /context", { ...fields, question });
  }

  /** Reads a fact by its id, or a page by its subject or path. */
  show(id: string, options: Options = {}): Promise<Schemas["ShowResult"]> {
    return this.#send("GET /show", { ...options, id });
  }

  /** Shows how belief about a subject, or the fact with an id, has changed. */
  history(subject: string, options: Options = {}): Promise<Schemas["HistoryResult"]> {
    return this.#send("GET /history", { ...options, subject });
  }

  /** Credits or debits the facts that a task used. */
  outcome(facts: string[], fields: Schemas["OutcomeFields"] & Options): Promise<Schemas["OutcomeResult"]> {
    return this.#send("POST /outcome", { ...fields, facts });
  }

  /** Retracts or ends a fact. */
  forget(id: string, fields: Schemas["ForgetFields"] & Options = {}): Promise<Schemas["ForgetResult"]> {
    return this.#send("POST /forget", { ...fields, id });
  }

  /** Keeps only the durable things in a conversation. */
  distill(fields: Schemas["DistillFields"] & Options): Promise<Schemas["DistillResult"]> {
    return this.#send("POST /distill", fields);
  }

  /** Brings the pages up to date with the log. */
  compile(actor?: string, options: Options = {}): Promise<Schemas["CompileResult"]> {
    return this.#send("POST /compile", { ...options, actor });
  }

  /** Counts the store. */
  status(options: Options = {}): Promise<Schemas["StatusResult"]> {
    return this.#send("GET /status", options);
  }

  /** Lists the pages, or the current facts of a subject or a page. */
  list(subject?: string, options: Options = {}): Promise<Schemas["ListResult"]> {
    return this.#send("GET /list", { ...options, subject });
  }

  /** Says where a queued note stands. */
  note(id: string, options: Options = {}): Promise<Schemas["NoteResult"]> {
    return this.#send(`GET /events/${encodeURIComponent(id)}`, options);
  }

  /** Puts a failed or unknown note back in the queue. */
  reset(id: string, adminToken: string, options: Options = {}): Promise<Schemas["ResetResult"]> {
    return this.#send(`POST /admin/events/${encodeURIComponent(id)}/reset`, options, { "X-Admin-Token": adminToken });
  }

  /** Marks an unknown note integrated. */
  confirm(id: string, adminToken: string, options: Options = {}): Promise<Schemas["ConfirmResult"]> {
    return this.#send(`POST /admin/events/${encodeURIComponent(id)}/confirm`, options, { "X-Admin-Token": adminToken });
  }

  /** Reads the mandates or, given an interpretation and their digest, begins a session that later calls carry. */
  async begin(fields: Schemas["BeginFields"] & Options = {}): Promise<Schemas["BeginResult"]> {
    const begun = await this.#send<Schemas["BeginResult"]>("POST /acm/begin", fields);
    this.#session = begun.session ?? this.#session;
    return begun;
  }

  /** Adds a decision or a reversal to the audit trail. */
  log(text: string, fields: Schemas["LogFields"] & Options = {}): Promise<Schemas["LogResult"]> {
    return this.#send("POST /acm/log", { ...fields, text });
  }

  /** Records a finished execution, and admits its lesson. */
  recordCompleteExecution(
    fields: Schemas["RecordCompleteExecutionFields"] & Options,
  ): Promise<Schemas["RecordCompleteExecutionResult"]> {
    return this.#send("POST /v1/executions/complete", fields);
  }

  /** Gets the lessons that apply, with a grant. */
  recallApplicableMemory(
    fields: Schemas["RecallApplicableMemoryFields"] & Options,
  ): Promise<Schemas["RecallApplicableMemoryResult"]> {
    return this.#send("POST /v1/memories/recall", fields);
  }

  /** Asks whether recalled lessons may change a decision. A refusal is an error. */
  requestInfluence(fields: Schemas["RequestInfluenceFields"] & Options): Promise<Schemas["RequestInfluenceResult"]> {
    return this.#send("POST /v1/influence/requests", fields);
  }

  /** Reports what came of an influence. */
  submitOutcomeEvaluation(
    fields: Schemas["SubmitOutcomeEvaluationFields"] & Options,
  ): Promise<Schemas["SubmitOutcomeEvaluationResult"]> {
    return this.#send("POST /v1/outcome-evaluations", fields);
  }

  /** Counts lessons, their uses and what came of them, for each kind of work. */
  getUseCaseScorecard(options: Options = {}): Promise<Schemas["GetUseCaseScorecardResult"]> {
    return this.#send("GET /v1/evaluations/scorecard", options);
  }

  /** Counts lessons, their uses and what came of them, in all. */
  getEvaluationSummary(options: Options = {}): Promise<Schemas["GetEvaluationSummaryResult"]> {
    return this.#send("GET /v1/evaluations/summary", options);
  }

  /** Compares the success of executions with and without memory. */
  compareArms(options: Options = {}): Promise<Schemas["CompareArmsResult"]> {
    return this.#send("GET /v1/evaluations/arms", options);
  }

  /** Counts the proposals that went beyond their grants. */
  getAuthorityBoundaryMetrics(options: Options = {}): Promise<Schemas["GetAuthorityBoundaryMetricsResult"]> {
    return this.#send("GET /v1/evaluations/authority", options);
  }

  /** Lists the evaluations, and the versions that they made. */
  getMemoryUpdateHistory(options: Options = {}): Promise<Schemas["GetMemoryUpdateHistoryResult"]> {
    return this.#send("GET /v1/evaluations/memory-updates", options);
  }

  /** Traces one execution: by default, the one recorded last. */
  getEvidenceReceipt(runId?: string, options: Options = {}): Promise<Schemas["GetEvidenceReceiptResult"]> {
    return this.#send("GET /v1/evaluations/evidence", { ...options, runId });
  }

  /** Checks that the store can be read. */
  health(options: Options = {}): Promise<Schemas["HealthResult"]> {
    return this.#send("GET /v1/health", options);
  }

  /** Lists the routes of execution memory, and says whether there is a mandate. */
  capabilities(options: Options = {}): Promise<Schemas["CapabilitiesResult"]> {
    return this.#send("GET /v1/capabilities", options);
  }

  /** Sends the fields as a body for POST, and as a query for GET. */
  async #send<Result>(route: string, given: object, extra: object = {}): Promise<Result> {
    const { timeoutMs = this.#settings.timeoutMs, idempotencyKey = crypto.randomUUID(), signal, ...fields } =
      given as Options;
    const [method, path] = route.split(" ") as [string, string];
    const url = new URL(this.baseUrl + path);
    const headers = new Headers({ "Content-Type": "application/json", "Idempotency-Key": idempotencyKey, ...extra });
    if (this.#settings.token) headers.set("Authorization", `Bearer ${this.#settings.token.trim()}`);
    if (this.#session) headers.set("Engram9-Session", this.#session);
    for (const [name, value] of Object.entries(method === "GET" ? fields : {})) {
      if (value != null) url.searchParams.set(name, String(value));
    }
    const body = method === "GET" ? undefined : JSON.stringify(fields);
    const deadline = AbortSignal.timeout(Math.ceil(timeoutMs ?? defaultTimeoutMs));
    try {
      const either = signal ? AbortSignal.any([signal, deadline]) : deadline;
      const response = await fetch(url, { method, headers, body, signal: either, redirect: "manual" });
      return this.#read(path, response.status, await response.text()) as Result;
    } catch (cause) {
      signal?.throwIfAborted();
      const failure = deadline.aborted
        ? { message: `${this.baseUrl} did not answer in time`, hint: "allow a longer timeout, or try again" }
        : { message: `cannot reach ${this.baseUrl}`, hint: 'check the address, and that "engram9 serve" is running' };
      const error = cause instanceof Engram9Error ? cause : new NoAnswerError(failure, { cause });
      throw Object.assign(error, { idempotencyKey });
    }
  }

  #read(path: string, status: number, text: string): object {
    const reply = parse(text);
    const { error, hint, code, data, ...beside } = reply;
    if (error) {
      throw new Engram9Error(typeof error === "string" ? { message: error, hint, code } : error, { status });
    }
    const result = path.startsWith("/v1/") ? data && { ...data, ...beside } : reply;
    if (status === 200 && result && Object.keys(result).length > 0) return result;
    const message = `${this.baseUrl} answered ${status}, but not as engram9 does`;
    throw new Engram9Error({ message, hint: "check the address, and any proxy" }, { status });
  }
}

/** Returns the object in a reply, or an empty one if it has none. */
function parse(text: string): { error?: string | Failure; hint?: string; code?: string; data?: object } {
  try {
    return text.trimStart().startsWith("{") ? JSON.parse(text) : {};
  } catch {
    return {};
  }
}
