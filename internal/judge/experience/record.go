package experience

import (
	"cmp"
	"slices"
	"strings"

	"github.com/engram9/engram9/acm/execution"
)

const (
	defaultConfidence = 0.7
	minConfidence     = 0.65 // to be admitted, and to influence
)

// Record stores a finished execution, and admits its lesson if it is well enough
// known. A repeat of an admitted request gets the same reply, and stores nothing.
func (r Rules) Record(q execution.RecordRequest) (execution.RecordReply, Records, error) {
	q, err := accept(r, q, checkEnding, checkEvents, checkLesson)
	if err != nil {
		return execution.RecordReply{}, Records{}, err
	}
	lib, lesson := r.library(), lessonOf(q)
	if earlier := lib.byLineage[lesson.Lineage()]; earlier != nil {
		reply, err := earlier.repeated(q)
		return reply, Records{}, err
	}
	episode := &Episode{ID: r.NewID(), Report: q}
	confidence := *cmp.Or(q.Confidence, new(defaultConfidence))
	switch {
	case !admissible(lesson.EvidenceState):
		episode.Rejected = "EVIDENCE_STATE_NOT_ADMISSIBLE"
	case confidence < minConfidence:
		episode.Rejected = "CONFIDENCE_BELOW_ADMISSION_THRESHOLD"
	}
	if episode.Rejected != "" {
		return execution.RecordReply{Status: execution.StatusRejected, Reason: episode.Rejected, CandidateMemoryID: episode.ID}, Records{Episode: episode}, nil
	}
	lesson.Source = execution.IDs{
		EpisodeID: episode.ID, ExecutionSliceID: r.NewID(), ExperienceID: r.NewID(), CandidateMemoryID: r.NewID(), ExecutionMemoryID: r.NewID(),
	}
	m := &Memory{
		ID: lesson.Source.ExecutionMemoryID, State: execution.Admitted, Confidence: confidence, UpdatedAt: r.Now, Cause: Cause{Request: digest(q)}, Lesson: lesson,
	}
	for _, id := range q.SupersedesMemoryIDs {
		old, err := lib.find(id)
		if err != nil {
			return execution.RecordReply{}, Records{}, err
		}
		m.SupersedesMemoryIDs = append(m.SupersedesMemoryIDs, old.headIDs()...)
	}
	return execution.RecordReply{Status: execution.StatusAdmitted, IDs: lesson.Source}, Records{Episode: episode, Memory: m}, nil
}

// repeated answers a second report of the execution that l came from.
func (l *lineage) repeated(q execution.RecordRequest) (execution.RecordReply, error) {
	request := digest(q)
	if i := slices.IndexFunc(l.versions, func(m Memory) bool { return m.Cause.Request == request }); i >= 0 {
		return execution.RecordReply{Status: execution.StatusAdmitted, IDs: l.versions[i].Source}, nil
	}
	return execution.RecordReply{}, refuse(execution.Conflict, "EXECUTION_ALREADY_RECORDED", "execution %q was recorded with other details, as memory %s", q.Execution.ID, l.versions[0].ID).
		Next("give each execution its own id; to replace that memory, list it in supersedesMemoryIds")
}

func lessonOf(q execution.RecordRequest) Lesson {
	l := Lesson{
		AgentID: q.Execution.AgentID, SourceExecutionID: q.Execution.ID, WorkflowType: q.Execution.WorkflowType, CompletedAt: q.Execution.CompletedAt,
		Subject: strings.TrimSpace(q.Subject), MemoryType: cmp.Or(q.MemoryType, "EXECUTION_EXPERIENCE"),
		Summary:     cmp.Or(strings.TrimSpace(q.Summary), strings.TrimSpace(q.Interpretation), strings.TrimSpace(q.Outcome.Summary)),
		Observation: q.Observation, Interpretation: q.Interpretation, Fields: q.Fields, Applicability: q.Applicability,
		OutcomeStatus: q.Outcome.Status, FailureType: q.Outcome.FailureType, EvidenceState: q.Outcome.EvidenceState, EvidenceRefs: q.EvidenceRefs,
		ValidFrom: q.ValidFrom, ValidUntil: q.ValidUntil, EnvironmentVersion: q.EnvironmentVersion, ToolVersion: q.ToolVersion,
	}
	if l.Applicability == nil {
		l.Applicability = q.Execution.Context
	}
	return l
}

func malformed(code, format string, args ...any) *execution.Refusal {
	return refuse(execution.Invalid, "EXECUTION_"+code, format, args...)
}

func checkEnding(q execution.RecordRequest) error {
	e, o := q.Execution, q.Outcome
	if err := cmp.Or(name("execution.id", e.ID), name("execution.agentId", e.AgentID), name("execution.workflowType", e.WorkflowType)); err != nil {
		return err
	}
	switch status := cmp.Or(e.Status, o.Status); {
	case status == execution.Running || status == execution.MemoryUnavailable:
		return malformed("NOT_TERMINAL", "the execution is %s", status).Next("record it once it has ended")
	case o.Status == "":
		return malformed("OUTCOME_REQUIRED", "outcome.status is missing").Next("say how the execution ended")
	case e.CompletedAt.IsZero():
		return malformed("TERMINAL_TIMESTAMP_REQUIRED", "execution.completedAt is missing").Next("say when the execution ended")
	case e.CompletedAt.Before(e.StartedAt):
		return invalid("execution.completedAt is before execution.startedAt").Next("correct one of them")
	case cmp.Or(o.ExecutionID, e.ID) != e.ID:
		return malformed("OUTCOME_ID_MISMATCH", "the outcome is of execution %q, not %q", o.ExecutionID, e.ID).Next("correct outcome.executionId")
	case status != o.Status:
		return malformed("OUTCOME_STATUS_MISMATCH", "the execution is %s, and its outcome %s", status, o.Status).Next("correct one of them")
	case q.EvidenceRefs != nil && len(q.EvidenceRefs) == 0:
		return malformed("EVIDENCE_REQUIRED", "evidenceRefs is empty").Next("point to a receipt or a log")
	case len(q.EvidenceRefs) > maxRefs || len(q.Events) > maxEvents:
		return invalid("there are more than %d events or %d evidenceRefs", maxEvents, maxRefs).Next("keep those that matter")
	}
	return cmp.Or(required("outcome.summary", o.Summary), required("outcome.evidenceState", string(o.EvidenceState)))
}

func checkEvents(q execution.RecordRequest) error {
	x := q.Execution
	latest := x.StartedAt
	for i, e := range q.Events {
		switch at := e.OccurredAt; {
		case cmp.Or(e.ExecutionID, x.ID) != x.ID:
			return malformed("EVENT_ID_MISMATCH", "events[%d] is of execution %q, not %q", i, e.ExecutionID, x.ID).Next("remove it, or correct its executionId")
		case e.SequenceNo != nil && *e.SequenceNo != i:
			return malformed("EVENT_SEQUENCE_INVALID", "events[%d] has the sequenceNo %d", i, *e.SequenceNo).Next("number the events 0, 1, 2 and so on")
		case at.IsZero():
		case at.Before(x.StartedAt):
			return malformed("EVENT_BEFORE_START", "events[%d] is before the execution started", i).Next("correct its occurredAt")
		case at.After(x.CompletedAt):
			return malformed("EVENT_AFTER_COMPLETION", "events[%d] is after the execution ended", i).Next("correct its occurredAt")
		case at.Before(latest):
			return malformed("EVENT_CHRONOLOGY_INVALID", "events[%d] is earlier than the event before it", i).Next("put the events in order")
		default:
			latest = at
		}
	}
	return nil
}

func checkLesson(q execution.RecordRequest) error {
	if !q.ValidUntil.IsZero() && !q.ValidUntil.After(q.ValidFrom) {
		return invalid("validUntil is not after validFrom").Next("correct one of them")
	}
	return cmp.Or(
		name("subject", lessonOf(q).Topic()), between("confidence", q.Confidence, 0, 1),
		checkObject("execution.context", q.Execution.Context), checkObject("applicability", q.Applicability))
}
