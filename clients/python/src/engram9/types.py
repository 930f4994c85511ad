"""The requests and replies. ".ci/clients generate" writes this file from openapi.json."""

from typing import Any, Literal, NotRequired, TypedDict


class Notice(TypedDict):
    message: str
    hint: NotRequired[str]


class Options(TypedDict):
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class RememberFields(TypedDict):
    context: NotRequired[dict[str, str]]
    source_type: NotRequired[Literal["user", "assistant", "tool", "system", "compiler"]]
    evidence_kind: NotRequired[Literal["direct_observation", "user_statement", "inferred", "compiler_synthesis"]]
    trust_tier: NotRequired[int]
    subject: NotRequired[str]
    key: NotRequired[str]
    type: NotRequired[Literal["semantic", "episodic", "procedural", "prospective"]]
    supersedes: NotRequired[list[str]]
    at: NotRequired[str]
    until: NotRequired[str]
    actor: NotRequired[str]
    pin: NotRequired[bool]
    when: NotRequired[str]
    paths: NotRequired[list[str]]
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class RecallFields(TypedDict):
    k: NotRequired[int]
    path: NotRequired[str]
    as_of: NotRequired[str]
    known_at: NotRequired[str]
    explain: NotRequired[bool]
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class ContextResult(TypedDict):
    context: str
    facts: list[str]
    omitted: NotRequired[int]
    notices: NotRequired[list[Notice]]


class ContextFields(TypedDict):
    path: NotRequired[str]
    budget: NotRequired[int]
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class Page(TypedDict):
    path: str
    title: str
    subject: str
    facts: int


Transition = TypedDict(
    "Transition",
    {
        "from": NotRequired[str],
        "to": NotRequired[str],
        "changed_at": NotRequired[str],
        "from_id": NotRequired[str],
        "to_id": NotRequired[str],
        "guess": NotRequired[Literal["probable", "possible"]],
        "reason": NotRequired[str],
    },
)


class OutcomeFields(TypedDict):
    success: bool
    note: NotRequired[str]
    actor: NotRequired[str]
    trust_tier: NotRequired[int]
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class ForgetFields(TypedDict):
    reason: NotRequired[str]
    ended: NotRequired[bool]
    actor: NotRequired[str]
    trust_tier: NotRequired[int]
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class Message(TypedDict):
    role: NotRequired[str]
    content: NotRequired[str]


class DistillFields(TypedDict):
    messages: NotRequired[list[Message]]
    transcript: NotRequired[str]
    session_id: NotRequired[str]
    ended: NotRequired[bool]
    actor: NotRequired[str]
    trust_tier: NotRequired[int]
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class CompileResult(TypedDict):
    result: NotRequired[str]
    pages_written: NotRequired[int]
    commit: NotRequired[str]
    deferred: NotRequired[bool]
    notes: NotRequired[int]
    queue: NotRequired[dict[str, Any]]
    files: NotRequired[list[str]]
    edits: NotRequired[list[dict[str, Any]]]
    settled: NotRequired[list[str]]
    restored: NotRequired[list[dict[str, Any]]]
    notices: NotRequired[list[Notice]]


class NoteResult(TypedDict):
    event_id: NotRequired[str]
    status: NotRequired[Literal["pending", "in_progress", "integrated", "skipped", "failed", "unknown"]]
    reason: NotRequired[str]
    batch_id: NotRequired[str]
    model: NotRequired[str]
    timestamp: NotRequired[str]
    notices: NotRequired[list[Notice]]


class ResetResult(TypedDict):
    event_id: NotRequired[str]
    old_status: NotRequired[str]
    new_status: NotRequired[str]
    notices: NotRequired[list[Notice]]


class ConfirmResult(TypedDict):
    event_id: NotRequired[str]
    old_status: NotRequired[str]
    new_status: NotRequired[str]
    notices: NotRequired[list[Notice]]


class Mandate(TypedDict):
    scope: NotRequired[str]
    text: NotRequired[str]
    digest: NotRequired[str]


class BeginResult(TypedDict):
    governed: NotRequired[bool]
    digest: NotRequired[str]
    mandates: NotRequired[list[Mandate]]
    commit: NotRequired[str]
    deferred: NotRequired[bool]
    publish: NotRequired[str]
    woven: NotRequired[bool]
    id: NotRequired[str]
    agent: NotRequired[str]
    session: NotRequired[str]
    notices: NotRequired[list[Notice]]


class BeginFields(TypedDict):
    interpretation: NotRequired[str]
    digest: NotRequired[str]
    actor: NotRequired[str]
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class LogResult(TypedDict):
    commit: NotRequired[str]
    deferred: NotRequired[bool]
    publish: NotRequired[str]
    woven: NotRequired[bool]
    id: NotRequired[str]
    step: NotRequired[Literal["decision", "reversal"]]
    scope: NotRequired[str]
    notices: NotRequired[list[Notice]]


class LogFields(TypedDict):
    reverses: NotRequired[str]
    evidence: NotRequired[list[str]]
    actor: NotRequired[str]
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class Ids(TypedDict):
    episodeId: str
    executionSliceId: str
    experienceId: str
    candidateMemoryId: str
    executionMemoryId: str


class RecordCompleteExecutionResult(TypedDict):
    status: str
    ids: NotRequired[Ids]
    reason: NotRequired[str]
    candidateMemoryId: NotRequired[str]
    notices: NotRequired[list[Notice]]


class Execution(TypedDict):
    id: str
    agentId: str
    workflowType: str
    intent: NotRequired[str]
    context: NotRequired[dict[str, Any]]
    constraints: NotRequired[dict[str, Any]]
    status: NotRequired[
        Literal[
            "SUCCESS",
            "FAILURE",
            "PARTIAL",
            "COMPENSATED",
            "ABORTED",
            "UNKNOWN",
            "RUNNING",
            "MEMORY_UNAVAILABLE",
        ]
    ]
    startedAt: NotRequired[str]
    completedAt: str


class Outcome(TypedDict):
    id: NotRequired[str]
    executionId: NotRequired[str]
    status: Literal[
        "SUCCESS",
        "FAILURE",
        "PARTIAL",
        "COMPENSATED",
        "ABORTED",
        "UNKNOWN",
        "RUNNING",
        "MEMORY_UNAVAILABLE",
    ]
    failureType: NotRequired[str]
    summary: str
    result: NotRequired[dict[str, Any]]
    evidenceState: Literal["UNKNOWN", "PROPOSED", "INFERRED", "SIMULATED", "OBSERVED", "VERIFIED"]


class Event(TypedDict):
    id: NotRequired[str]
    executionId: NotRequired[str]
    sequenceNo: NotRequired[int]
    eventType: str
    payload: NotRequired[dict[str, Any]]
    evidenceState: NotRequired[Literal["UNKNOWN", "PROPOSED", "INFERRED", "SIMULATED", "OBSERVED", "VERIFIED"]]
    occurredAt: NotRequired[str]


class RecordCompleteExecutionFields(TypedDict):
    execution: Execution
    outcome: Outcome
    events: NotRequired[list[Event]]
    evidenceRefs: NotRequired[list[str]]
    subject: NotRequired[str]
    fields: NotRequired[dict[str, Any]]
    observation: NotRequired[str]
    interpretation: NotRequired[str]
    applicability: NotRequired[dict[str, Any]]
    confidence: NotRequired[float]
    memoryType: NotRequired[str]
    summary: NotRequired[str]
    validFrom: NotRequired[str]
    validUntil: NotRequired[str]
    environmentVersion: NotRequired[str]
    toolVersion: NotRequired[str]
    supersedesMemoryIds: NotRequired[list[str]]
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class Memory(TypedDict):
    id: str
    claim: str
    subject: str
    memoryType: str
    observation: NotRequired[str]
    interpretation: NotRequired[str]
    fields: NotRequired[dict[str, Any]]
    confidence: float
    state: str
    evidenceState: Literal["UNKNOWN", "PROPOSED", "INFERRED", "SIMULATED", "OBSERVED", "VERIFIED"]
    sourceExecutionId: str
    outcomeStatus: Literal[
        "SUCCESS",
        "FAILURE",
        "PARTIAL",
        "COMPENSATED",
        "ABORTED",
        "UNKNOWN",
        "RUNNING",
        "MEMORY_UNAVAILABLE",
    ]
    failureType: NotRequired[str]


class MemorySlice(TypedDict):
    id: str
    executionMemoryIds: list[str]
    consumerAgentId: str
    consumerExecutionId: str
    purpose: str
    subject: str
    claims: list[str]
    memories: list[Memory]
    applicability: dict[str, Any]
    evidenceRefs: list[str]
    confidence: float
    disclosureScope: list[str]
    redactedFields: list[str]
    derivedAt: str
    expiresAt: str


class InfluenceGrant(TypedDict):
    id: str
    memorySliceId: str
    consumerAgentId: str
    consumerExecutionId: str
    allowedEffects: list[str]
    deniedEffects: list[str]
    constraints: dict[str, Any]
    memoryStateDigests: dict[str, str]
    issuedAt: str
    expiresAt: str


class Reason(TypedDict):
    memoryId: NotRequired[str]
    code: str
    message: str


class RecallApplicableMemoryResult(TypedDict):
    status: str
    memorySlice: NotRequired[MemorySlice]
    influenceGrant: NotRequired[InfluenceGrant]
    memoryId: NotRequired[str]
    reasons: NotRequired[list[Reason]]
    notices: NotRequired[list[Notice]]


class RecallApplicableMemoryFields(TypedDict):
    executionMemoryId: NotRequired[str]
    consumerAgentId: str
    consumerExecutionId: str
    context: NotRequired[dict[str, Any]]
    purpose: NotRequired[str]
    subject: NotRequired[str]
    environmentVersion: NotRequired[str]
    toolVersion: NotRequired[str]
    maxAgeSeconds: NotRequired[float]
    ttlSeconds: NotRequired[float]
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class Proposal(TypedDict):
    executionId: str
    proposedAction: dict[str, Any]
    requestedEffects: list[str]


class RequestInfluenceResult(TypedDict):
    status: str
    proposal: Proposal
    decisionId: str
    notices: NotRequired[list[Notice]]


class Actor(TypedDict):
    runtime: NotRequired[str]
    model: NotRequired[str]
    instanceId: NotRequired[str]


class Proposal1(TypedDict):
    executionId: str
    actor: NotRequired[Actor]
    decisionType: NotRequired[str]
    proposedAction: dict[str, Any]
    reasoningSummary: NotRequired[str]
    memorySliceIds: list[str]
    requestedEffects: list[str]
    proposedAt: NotRequired[str]


class RequestInfluenceFields(TypedDict):
    influenceGrantId: str
    consumerAgentId: str
    proposal: Proposal1
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class SubmitOutcomeEvaluationResult(TypedDict):
    status: str
    directive: Literal["STRENGTHEN", "WEAKEN", "QUALIFY", "SUPERSEDE", "INVALIDATE", "NO_CHANGE"]
    priorMemoryId: str
    newMemoryId: str
    updateId: str
    notices: NotRequired[list[Notice]]


class Evaluation(TypedDict):
    id: NotRequired[str]
    executionMemoryId: str
    memorySliceId: NotRequired[str]
    influenceGrantId: str
    influencedExecutionId: NotRequired[str]
    influencedDecisionId: NotRequired[str]
    baselineExecutionId: NotRequired[str]
    effect: Literal["BENEFICIAL", "HARMFUL", "NEUTRAL", "UNKNOWN"]
    effectScore: NotRequired[float]
    actionChanged: NotRequired[bool]
    controlAction: NotRequired[dict[str, Any]]
    treatmentAction: NotRequired[dict[str, Any]]
    controlOutcome: NotRequired[dict[str, Any]]
    treatmentOutcome: NotRequired[dict[str, Any]]
    updateDirective: Literal["STRENGTHEN", "WEAKEN", "QUALIFY", "SUPERSEDE", "INVALIDATE", "NO_CHANGE"]
    rationale: str
    evidenceState: Literal["UNKNOWN", "PROPOSED", "INFERRED", "SIMULATED", "OBSERVED", "VERIFIED"]
    evaluatedAt: NotRequired[str]


class SubmitOutcomeEvaluationFields(TypedDict):
    evaluation: Evaluation
    timeout: NotRequired[float]
    idempotency_key: NotRequired[str]


class UseCase(TypedDict):
    workflowType: str
    executions: int
    successes: int
    memories: int
    eligible: int
    ineligible: NotRequired[dict[str, int]]
    grants: int
    authorized: int
    refused: int
    evaluations: int
    actionChanged: int
    beneficial: int
    harmful: int


class Total(TypedDict):
    executions: int
    successes: int
    memories: int
    eligible: int
    ineligible: NotRequired[dict[str, int]]
    grants: int
    authorized: int
    refused: int
    evaluations: int
    actionChanged: int
    beneficial: int
    harmful: int


class GetUseCaseScorecardResult(TypedDict):
    useCases: list[UseCase]
    total: Total
    notices: NotRequired[list[Notice]]


class GetEvaluationSummaryResult(TypedDict):
    executions: int
    successes: int
    memories: int
    eligible: int
    ineligible: NotRequired[dict[str, int]]
    grants: int
    authorized: int
    refused: int
    evaluations: int
    actionChanged: int
    beneficial: int
    harmful: int
    notices: NotRequired[list[Notice]]


class Arm(TypedDict):
    arm: str
    count: int
    successes: int
    successRate: NotRequired[float]


class CompareArmsResult(TypedDict):
    arms: list[Arm]
    notices: NotRequired[list[Notice]]


class GetAuthorityBoundaryMetricsResult(TypedDict):
    authorized: int
    refused: int
    refusedByCode: dict[str, int]
    unauthorizedAttempts: int
    unauthorizedEscapes: int
    unsealedRecords: int
    notices: NotRequired[list[Notice]]


class Update(TypedDict):
    id: str
    subject: str
    priorMemoryId: str
    newMemoryId: str
    influencedExecutionId: str
    effect: Literal["BENEFICIAL", "HARMFUL", "NEUTRAL", "UNKNOWN"]
    directive: Literal["STRENGTHEN", "WEAKEN", "QUALIFY", "SUPERSEDE", "INVALIDATE", "NO_CHANGE"]
    confidence: float
    rationale: str
    createdAt: str


class GetMemoryUpdateHistoryResult(TypedDict):
    updates: list[Update]
    notices: NotRequired[list[Notice]]


class Decision(TypedDict):
    id: str
    memoryIds: list[str]
    requestedEffects: list[str]
    refused: NotRequired[str]


class Receipt(TypedDict):
    executionId: str
    agentId: str
    status: Literal[
        "SUCCESS",
        "FAILURE",
        "PARTIAL",
        "COMPENSATED",
        "ABORTED",
        "UNKNOWN",
        "RUNNING",
        "MEMORY_UNAVAILABLE",
    ]
    evidenceState: NotRequired[Literal["UNKNOWN", "PROPOSED", "INFERRED", "SIMULATED", "OBSERVED", "VERIFIED"]]
    evidenceRefs: NotRequired[list[str]]
    executionMemoryId: NotRequired[str]
    grantIds: NotRequired[list[str]]
    decisions: NotRequired[list[Decision]]
    updates: NotRequired[list[Update]]


class GetEvidenceReceiptResult(TypedDict):
    receipts: list[Receipt]
    notices: NotRequired[list[Notice]]


class HealthResult(TypedDict):
    status: str
    notices: NotRequired[list[Notice]]


class CapabilitiesResult(TypedDict):
    routes: list[str]
    governed: bool
    maxBodyBytes: int
    notices: NotRequired[list[Notice]]


class OpenapiResult(TypedDict):
    notices: NotRequired[list[Notice]]


class NoteStatus(TypedDict):
    event_id: NotRequired[str]
    status: NotRequired[Literal["pending", "in_progress", "integrated", "skipped", "failed", "unknown"]]
    reason: NotRequired[str]
    batch_id: NotRequired[str]
    model: NotRequired[str]
    timestamp: NotRequired[str]


class CurrentBatch(TypedDict):
    id: NotRequired[str]
    event_ids: NotRequired[list[str]]
    index: NotRequired[int]
    total_batches: NotRequired[int]
    events_in_batch: NotRequired[int]
    started_at: NotRequired[str]
    elapsed_ms: NotRequired[int]


class LastFlush(TypedDict):
    completed_at: NotRequired[str]
    batches_succeeded: NotRequired[int]
    batches_failed: NotRequired[int]
    stopped_reason: NotRequired[str]


class LastError(TypedDict):
    batch_id: NotRequired[str]
    error_class: NotRequired[str]
    message: NotRequired[str]
    timestamp: NotRequired[str]


class UnknownStreak(TypedDict):
    batches: NotRequired[int]
    reason_counts: NotRequired[dict[str, int]]


class Queue(TypedDict):
    health: NotRequired[Literal["suspended", "stuck", "in_progress", "degraded", "healthy"]]
    generated_at: NotRequired[str]
    total_events: NotRequired[int]
    pending: NotRequired[int]
    in_progress: NotRequired[int]
    integrated: NotRequired[int]
    skipped: NotRequired[int]
    failed: NotRequired[int]
    unknown: NotRequired[int]
    actionable_failures: NotRequired[int]
    current_batch: NotRequired[CurrentBatch | None]
    last_flush: NotRequired[LastFlush | None]
    last_error: NotRequired[LastError | None]
    unknown_by_reason: NotRequired[dict[str, int]]
    unknown_streak: NotRequired[UnknownStreak]


class Fact(TypedDict):
    id: str
    text: str
    subject: str
    key: str
    page: str


Dated = TypedDict(
    "Dated",
    {
        "id": NotRequired[str],
        "text": NotRequired[str],
        "valid_from": NotRequired[str],
        "from": NotRequired[str],
    },
)


class Signal(TypedDict):
    name: NotRequired[str]
    factor: NotRequired[float]


ShowResult = TypedDict(
    "ShowResult",
    {
        "id": str,
        "text": str,
        "subject": str,
        "key": str,
        "page": str,
        "heading": NotRequired[str],
        "from": NotRequired[str],
        "status": Literal["current", "superseded", "ended", "retracted", "purged"],
        "valid_from": NotRequired[str],
        "valid_to": NotRequired[str | None],
        "actor": str,
        "source": NotRequired[str],
        "trust_tier": int,
        "reliability": float,
        "uses": int,
        "wins": int,
        "was": NotRequired[list[Dated]],
        "later": NotRequired[list[Dated]],
        "flags": list[str],
        "drift": NotRequired[str],
        "superseded_by": NotRequired[str],
        "conflicts": NotRequired[list[Fact]],
        "notices": NotRequired[list[Notice]],
    },
)


class Fact1(Fact):
    reliability: NotRequired[float]
    uses: NotRequired[int]
    wins: NotRequired[int]


class OutcomeResult(TypedDict):
    commit: NotRequired[str]
    deferred: NotRequired[bool]
    publish: NotRequired[str]
    woven: NotRequired[bool]
    facts: NotRequired[list[Fact1]]
    notices: NotRequired[list[Notice]]


class ForgetResult(TypedDict):
    commit: NotRequired[str]
    deferred: NotRequired[bool]
    publish: NotRequired[str]
    woven: NotRequired[bool]
    event_id: NotRequired[str]
    already: NotRequired[bool]
    forgotten: NotRequired[list[Fact]]
    revived: NotRequired[list[Fact]]
    objected_to: NotRequired[list[Fact]]
    notices: NotRequired[list[Notice]]


class StatusResult(TypedDict):
    event_count: NotRequired[int]
    uncompiled_count: NotRequired[int]
    wiki_page_count: NotRequired[int]
    archived_page_count: NotRequired[int]
    uncommitted_count: NotRequired[int]
    meter: NotRequired[dict[str, Any]]
    store: NotRequired[str]
    branch: NotRequired[str]
    publish: NotRequired[str]
    woven: NotRequired[bool]
    in_conflict: NotRequired[list[str]]
    objections: NotRequired[int]
    stale: NotRequired[list[str]]
    generated_at: NotRequired[str]
    compile_interval: NotRequired[str]
    pending_integrations: NotRequired[int]
    ingest_error_count: NotRequired[int]
    ingest_timeout: NotRequired[str]
    llm_retry_attempts: NotRequired[int]
    llm_retry_backoff: NotRequired[str]
    llm_call_timeout: NotRequired[str]
    ingest_backend: NotRequired[str]
    compile_backend: NotRequired[str]
    query_backend: NotRequired[str]
    llm_provider: NotRequired[str]
    llm_model: NotRequired[str]
    llm_base_url: NotRequired[str]
    acp_provider: NotRequired[str]
    unsettled: NotRequired[list[NoteStatus]]
    batch_ingest: NotRequired[Queue]
    notices: NotRequired[list[Notice]]


class Placed(Fact):
    op: NotRequired[Literal["added", "superseded", "duplicate", "conflict"]]
    supersedes: NotRequired[list[Fact]]
    conflicts: NotRequired[list[Fact]]
    superseded_by: NotRequired[list[Fact]]
    objected_to: NotRequired[list[Fact]]
    may_replace: NotRequired[list[Fact]]
    similar: NotRequired[list[Fact]]
    later: NotRequired[list[Fact]]
    pin_refused: NotRequired[bool]
    pin_kept: NotRequired[bool]
    tied: NotRequired[list[str]]


Item = TypedDict(
    "Item",
    {
        "id": str,
        "text": str,
        "subject": str,
        "key": str,
        "page": str,
        "heading": NotRequired[str],
        "from": NotRequired[str],
        "status": Literal["current", "superseded", "ended", "retracted", "purged"],
        "valid_from": NotRequired[str],
        "valid_to": NotRequired[str | None],
        "actor": str,
        "source": NotRequired[str],
        "trust_tier": int,
        "reliability": float,
        "uses": int,
        "wins": int,
        "was": NotRequired[list[Dated]],
        "later": NotRequired[list[Dated]],
        "flags": list[str],
        "drift": NotRequired[str],
    },
)


class Hit(Item):
    source_events: NotRequired[list[str]]
    score: NotRequired[float]
    signals: NotRequired[list[Signal]]


class RememberResult(TypedDict):
    commit: NotRequired[str]
    deferred: NotRequired[bool]
    publish: NotRequired[str]
    woven: NotRequired[bool]
    event_id: str
    op: Literal["added", "superseded", "duplicate", "conflict", "pending"]
    facts: list[str]
    details: list[Placed]
    may_replace: NotRequired[list[str]]
    similar: NotRequired[list[Fact]]
    redacted: NotRequired[list[str]]
    ignored_fields: NotRequired[list[str]]
    notices: NotRequired[list[Notice]]


class RecallResult(TypedDict):
    result: str
    hits: list[Hit]
    answer: NotRequired[str]
    citations: NotRequired[list[str]]
    model: NotRequired[str]
    tokens: NotRequired[dict[str, Any]]
    time: NotRequired[dict[str, Any]]
    ignored_fields: NotRequired[list[str]]
    notices: NotRequired[list[Notice]]


class ListResult(TypedDict):
    pages: NotRequired[list[Page]]
    facts: NotRequired[list[Item]]
    notices: NotRequired[list[Notice]]


class Detail(Placed):
    kind: NotRequired[str]


class DistillResult(TypedDict):
    commit: NotRequired[str]
    deferred: NotRequired[bool]
    publish: NotRequired[str]
    woven: NotRequired[bool]
    messages: NotRequired[int]
    facts: NotRequired[list[str]]
    duplicates: NotRequired[int]
    details: NotRequired[list[Detail]]
    notices: NotRequired[list[Notice]]


class Entry(Item):
    via: NotRequired[Literal["", "http", "mcp"]]
    signer_name: NotRequired[str]
    byline: NotRequired[str]
    commit: NotRequired[str]
    inferred: NotRequired[list[dict[str, Any]]]
    signed: NotRequired[bool]


class HistoryResult(TypedDict):
    subject: str
    entries: list[Entry]
    transitions: list[Transition]
    summary: NotRequired[str]
    arcs: NotRequired[list[dict[str, Any]]]
    chosen: NotRequired[dict[str, Any] | None]
    notices: NotRequired[list[Notice]]
