package execution

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/memory/notice"
)

// A RecordReply says whether an execution became a memory. Either way it is stored.
type RecordReply struct {
	Status            string `json:"status"` // StatusAdmitted or StatusRejected
	IDs               IDs    `json:"ids,omitzero"`
	Reason            string `json:"reason,omitempty"`            // a code, if rejected
	CandidateMemoryID string `json:"candidateMemoryId,omitempty"` // if rejected
	notice.List
}

// IDs name the steps from an execution to its memory.
type IDs struct {
	EpisodeID         string `json:"episodeId"`
	ExecutionSliceID  string `json:"executionSliceId"`
	ExperienceID      string `json:"experienceId"`
	CandidateMemoryID string `json:"candidateMemoryId"`
	ExecutionMemoryID string `json:"executionMemoryId"`
}

// A RecallReply is a slice and its grant, or the reasons that there are none.
type RecallReply struct {
	Status         string   `json:"status"` // StatusEligible or StatusNoMemory
	MemorySlice    *Slice   `json:"memorySlice,omitempty"`
	InfluenceGrant *Grant   `json:"influenceGrant,omitempty"`
	MemoryID       string   `json:"memoryId,omitempty"` // the one asked for, if it is not eligible
	Reasons        []Reason `json:"reasons,omitempty"`  // why memories were passed over
	notice.List
}

// A Reason says why a memory is not eligible, or with no MemoryID, why none is.
type Reason struct {
	MemoryID string `json:"memoryId,omitempty"`
	Code     string `json:"code"`
	Message  string `json:"message"`
}

// A Slice is all that a consumer is shown: claims, and no raw history.
type Slice struct {
	ID                  string    `json:"id"`
	ExecutionMemoryIDs  []string  `json:"executionMemoryIds"`
	ConsumerAgentID     string    `json:"consumerAgentId"`
	ConsumerExecutionID string    `json:"consumerExecutionId"`
	Purpose             string    `json:"purpose"`
	Subject             string    `json:"subject"`
	Claims              []string  `json:"claims"`        // one for each memory, newest first
	Memories            []Claim   `json:"memories"`      // in the same order
	Applicability       Object    `json:"applicability"` // of all the memories together
	EvidenceRefs        []string  `json:"evidenceRefs"`
	Confidence          float64   `json:"confidence"` // the lowest
	DisclosureScope     []string  `json:"disclosureScope"`
	RedactedFields      []string  `json:"redactedFields"`
	DerivedAt           time.Time `json:"derivedAt"`
	ExpiresAt           time.Time `json:"expiresAt"`
}

// A Claim is one memory's part of a slice.
type Claim struct {
	ID                string        `json:"id"`
	Claim             string        `json:"claim"`
	Subject           string        `json:"subject"`
	MemoryType        string        `json:"memoryType"`
	Observation       string        `json:"observation,omitempty"`
	Interpretation    string        `json:"interpretation,omitempty"`
	Fields            Object        `json:"fields,omitempty"`
	Confidence        float64       `json:"confidence"`
	State             State         `json:"state"`
	EvidenceState     EvidenceState `json:"evidenceState"`
	SourceExecutionID string        `json:"sourceExecutionId"`
	OutcomeStatus     Status        `json:"outcomeStatus"`
	FailureType       string        `json:"failureType,omitempty"`
}

// A Grant says what a slice may change, for whom, and until when.
type Grant struct {
	ID                  string            `json:"id"`
	MemorySliceID       string            `json:"memorySliceId"`
	ConsumerAgentID     string            `json:"consumerAgentId"`
	ConsumerExecutionID string            `json:"consumerExecutionId"`
	AllowedEffects      []string          `json:"allowedEffects"`
	DeniedEffects       []string          `json:"deniedEffects"`
	Constraints         Object            `json:"constraints"`
	MemoryStateDigests  map[string]string `json:"memoryStateDigests"` // by memory id
	IssuedAt            time.Time         `json:"issuedAt"`
	ExpiresAt           time.Time         `json:"expiresAt"`
}

// An InfluenceReply authorises a proposal. A refusal is an error instead.
type InfluenceReply struct {
	Status     string     `json:"status"` // StatusAuthorized
	Proposal   Authorized `json:"proposal"`
	DecisionID string     `json:"decisionId"` // of the ruling in the log
	notice.List
}

// Authorized is the part of a proposal that may go ahead.
type Authorized struct {
	ExecutionID      string   `json:"executionId"`
	ProposedAction   Object   `json:"proposedAction"`
	RequestedEffects []string `json:"requestedEffects"`
}

// An EvaluateReply names the version that an evaluation made.
type EvaluateReply struct {
	Status        string    `json:"status"` // StatusUpdated
	Directive     Directive `json:"directive"`
	PriorMemoryID string    `json:"priorMemoryId"`
	NewMemoryID   string    `json:"newMemoryId"`
	UpdateID      string    `json:"updateId"`
	notice.List
}

// MemoryIDs returns the ids of the versions that g is bound to, sorted.
func (g Grant) MemoryIDs() []string { return slices.Sorted(maps.Keys(g.MemoryStateDigests)) }

// A Refusal is the answer no. Find it in an error with errors.As.
type Refusal struct {
	Code    string `json:"code"` // such as MEMORY_EXPIRED or INFLUENCE_EFFECT_DENIED:new_signer
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"` // what to do next
	Class   Class  `json:"-"`
}

// A Class sorts refusals by whose fault they are.
type Class int

// The classes.
const (
	Forbidden   Class = iota // the rules do not allow it
	Invalid                  // the request is wrong in itself
	NotFound                 // it names a memory or a grant that the log lacks
	Conflict                 // the log holds something else under that id
	Unavailable              // the store cannot be read
)

func (r *Refusal) Error() string { return r.Code + ": " + r.Message }

// Unwrap gives the hint to whatever reads the hints of engram9's other errors.
func (r *Refusal) Unwrap() error {
	e := fault.New("%s", r.Message)
	e.Hint, e.Usage, e.Refused = r.Hint, r.Class == Invalid, r.Class != Unavailable
	return e
}

// Next sets the hint, and returns r.
func (r *Refusal) Next(format string, args ...any) *Refusal {
	r.Hint = fmt.Sprintf(format, args...)
	return r
}
