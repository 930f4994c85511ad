"""Each route, written once for both clients."""

from __future__ import annotations

import functools
from collections.abc import Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, Unpack, overload
from urllib.parse import quote

from . import types as t
from ._call import Call, Result

if TYPE_CHECKING:
    from ._client import AsyncEngram9, Engram9

Arguments = ParamSpec("Arguments")


class route(Generic[Arguments, Result]):
    """Makes a method of a function that describes a call. On AsyncEngram9, it is awaited."""

    def __init__(self, describe: Callable[Arguments, Call[Result]]) -> None:
        self.describe = describe

    @overload
    def __get__(self, client: Engram9, owner: type) -> Callable[Arguments, Result]: ...
    @overload
    def __get__(self, client: AsyncEngram9, owner: type) -> Callable[Arguments, Coroutine[Any, Any, Result]]: ...
    def __get__(self, client: Engram9 | AsyncEngram9 | None, owner: type) -> Callable[Arguments, object]:
        if client is None:
            return self.describe

        @functools.wraps(self.describe)
        def method(*args: Arguments.args, **keywords: Arguments.kwargs) -> object:
            return client._send(self.describe(*args, **keywords))

        return method


class Routes:
    @route
    @staticmethod
    def remember(text: str, **fields: Unpack[t.RememberFields]) -> Call[t.RememberResult]:
        """Records a fact."""
        return Call("POST /remember", fields, text=text)

    @route
    @staticmethod
    def recall(question: str | None = None, **fields: Unpack[t.RecallFields]) -> Call[t.RecallResult]:
        """Finds the facts that answer a question."""
        return Call("POST /recall", fields, question=question)

    @route
    @staticmethod
    def context(question: str | None = None, **fields: Unpack[t.ContextFields]) -> Call[t.ContextResult]:
        """Packs what an agent should know into a budget."""
        return Call("POST /context", fields, question=question)

    @route
    @staticmethod
    def show(id: str, **options: Unpack[t.Options]) -> Call[t.ShowResult]:
        """Reads a fact by its id, or a page by its subject or path."""
        return Call("GET /show", options, id=id)

    @route
    @staticmethod
    def history(subject: str, **options: Unpack[t.Options]) -> Call[t.HistoryResult]:
        """Shows how belief about a subject, or the fact with an id, has changed."""
        return Call("GET /history", options, subject=subject)

    @route
    @staticmethod
    def outcome(facts: Sequence[str], **fields: Unpack[t.OutcomeFields]) -> Call[t.OutcomeResult]:
        """Credits or debits the facts that a task used."""
        return Call("POST /outcome", fields, facts=facts)

    @route
    @staticmethod
    def forget(id: str, **fields: Unpack[t.ForgetFields]) -> Call[t.ForgetResult]:
        """Retracts or ends a fact."""
        return Call("POST /forget", fields, id=id)

    @route
    @staticmethod
    def distill(**fields: Unpack[t.DistillFields]) -> Call[t.DistillResult]:
        """Keeps only the durable things in a conversation."""
        return Call("POST /distill", fields)

    @route
    @staticmethod
    def compile(actor: str | None = None, **options: Unpack[t.Options]) -> Call[t.CompileResult]:
        """Brings the pages up to date with the log."""
        return Call("POST /compile", options, actor=actor)

    @route
    @staticmethod
    def status(**options: Unpack[t.Options]) -> Call[t.StatusResult]:
        """Counts the store."""
        return Call("GET /status", options)

    @route
    @staticmethod
    def list(subject: str | None = None, **options: Unpack[t.Options]) -> Call[t.ListResult]:
        """Lists the pages, or the current facts of a subject or a page."""
        return Call("GET /list", options, subject=subject)

    @route
    @staticmethod
    def note(id: str, **options: Unpack[t.Options]) -> Call[t.NoteResult]:
        """Says where a queued note stands."""
        return Call(f"GET /events/{quote(id, safe='')}", options)

    @route
    @staticmethod
    def reset(id: str, admin_token: str, **options: Unpack[t.Options]) -> Call[t.ResetResult]:
        """Puts a failed or unknown note back in the queue."""
        return Call(f"POST /admin/events/{quote(id, safe='')}/reset", options, headers={"X-Admin-Token": admin_token})

    @route
    @staticmethod
    def confirm(id: str, admin_token: str, **options: Unpack[t.Options]) -> Call[t.ConfirmResult]:
        """Marks an unknown note integrated."""
        return Call(f"POST /admin/events/{quote(id, safe='')}/confirm", options, headers={"X-Admin-Token": admin_token})

    @route
    @staticmethod
    def begin(**fields: Unpack[t.BeginFields]) -> Call[t.BeginResult]:
        """Reads the mandates or, given an interpretation and their digest, begins a session that later calls carry."""
        return Call("POST /acm/begin", fields)

    @route
    @staticmethod
    def log(text: str, **fields: Unpack[t.LogFields]) -> Call[t.LogResult]:
        """Adds a decision or a reversal to the audit trail."""
        return Call("POST /acm/log", fields, text=text)

    @route
    @staticmethod
    def record_complete_execution(
        **fields: Unpack[t.RecordCompleteExecutionFields],
    ) -> Call[t.RecordCompleteExecutionResult]:
        """Records a finished execution, and admits its lesson."""
        return Call("POST /v1/executions/complete", fields)

    @route
    @staticmethod
    def recall_applicable_memory(
        **fields: Unpack[t.RecallApplicableMemoryFields],
    ) -> Call[t.RecallApplicableMemoryResult]:
        """Gets the lessons that apply, with a grant."""
        return Call("POST /v1/memories/recall", fields)

    @route
    @staticmethod
    def request_influence(**fields: Unpack[t.RequestInfluenceFields]) -> Call[t.RequestInfluenceResult]:
        """Asks whether recalled lessons may change a decision. A refusal is an error."""
        return Call("POST /v1/influence/requests", fields)

    @route
    @staticmethod
    def submit_outcome_evaluation(
        **fields: Unpack[t.SubmitOutcomeEvaluationFields],
    ) -> Call[t.SubmitOutcomeEvaluationResult]:
        """Reports what came of an influence."""
        return Call("POST /v1/outcome-evaluations", fields)

    @route
    @staticmethod
    def get_use_case_scorecard(**options: Unpack[t.Options]) -> Call[t.GetUseCaseScorecardResult]:
        """Counts lessons, their uses and what came of them, for each kind of work."""
        return Call("GET /v1/evaluations/scorecard", options)

    @route
    @staticmethod
    def get_evaluation_summary(**options: Unpack[t.Options]) -> Call[t.GetEvaluationSummaryResult]:
        """Counts lessons, their uses and what came of them, in all."""
        return Call("GET /v1/evaluations/summary", options)

    @route
    @staticmethod
    def compare_arms(**options: Unpack[t.Options]) -> Call[t.CompareArmsResult]:
        """Compares the success of executions with and without memory."""
        return Call("GET /v1/evaluations/arms", options)

    @route
    @staticmethod
    def get_authority_boundary_metrics(**options: Unpack[t.Options]) -> Call[t.GetAuthorityBoundaryMetricsResult]:
        """Counts the proposals that went beyond their grants."""
        return Call("GET /v1/evaluations/authority", options)

    @route
    @staticmethod
    def get_memory_update_history(**options: Unpack[t.Options]) -> Call[t.GetMemoryUpdateHistoryResult]:
        """Lists the evaluations, and the versions that they made."""
        return Call("GET /v1/evaluations/memory-updates", options)

    @route
    @staticmethod
    def get_evidence_receipt(
        run_id: str | None = None, **options: Unpack[t.Options]
    ) -> Call[t.GetEvidenceReceiptResult]:
        """Traces one execution: by default, the one recorded last."""
        return Call("GET /v1/evaluations/evidence", options, runId=run_id)

    @route
    @staticmethod
    def health(**options: Unpack[t.Options]) -> Call[t.HealthResult]:
        """Checks that the store can be read."""
        return Call("GET /v1/health", options)

    @route
    @staticmethod
    def capabilities(**options: Unpack[t.Options]) -> Call[t.CapabilitiesResult]:
        """Lists the routes of execution memory, and says whether there is a mandate."""
        return Call("GET /v1/capabilities", options)
