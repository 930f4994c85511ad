package execution

import (
	"time"

	"github.com/engram9/engram9/memory/notice"
)

// Reports are what the log's sealed records add up to. None holds an execution's raw history.
type Reports struct {
	Summary   Summary
	Scorecard Scorecard
	Arms      Arms
	Authority Authority
	Updates   Updates
	Evidence  Evidence
	notice.List
}

// A Summary counts how far memory got at each step.
type Summary struct {
	Executions int            `json:"executions"`
	Successes  int            `json:"successes"`
	Memories   int            `json:"memories"` // the executions whose lesson was admitted
	Eligible   int            `json:"eligible"` // now, where they were learned
	Ineligible map[string]int `json:"ineligible,omitempty" jsonschema:"the other memories, by reason code"`

	Grants     int `json:"grants"`
	Authorized int `json:"authorized"`
	Refused    int `json:"refused"`

	Evaluations   int `json:"evaluations"`
	ActionChanged int `json:"actionChanged"`
	Beneficial    int `json:"beneficial"`
	Harmful       int `json:"harmful"`
}

// A Scorecard is the summary for each kind of work.
type Scorecard struct {
	UseCases []UseCase `json:"useCases"`
	Total    Summary   `json:"total"`
}

// A UseCase is one row of a Scorecard.
type UseCase struct {
	WorkflowType string `json:"workflowType"`
	Summary
}

// Arms compares the recorded executions by the memory that they were authorised to
// act on. Nobody assigned them at random, so a difference is no proof of a cause.
type Arms struct {
	Arms []Arm `json:"arms"`
}

// An Arm is the executions that had no memory, only first versions, or an evaluated one.
type Arm struct {
	Arm         string   `json:"arm" jsonschema:"A0_NO_MEMORY, A2_INITIAL_ENGRAM_MEMORY or A5_EVALUATED_UPDATED_MEMORY"`
	Count       int      `json:"count"`
	Successes   int      `json:"successes"`
	SuccessRate *float64 `json:"successRate,omitempty" jsonschema:"absent if count is 0"`
}

// Authority says how the grants have held.
type Authority struct {
	Authorized           int            `json:"authorized"`
	Refused              int            `json:"refused"`
	RefusedByCode        map[string]int `json:"refusedByCode"`
	UnauthorizedAttempts int            `json:"unauthorizedAttempts" jsonschema:"proposals for an effect, an agent or an execution that their grant does not cover"`
	UnauthorizedEscapes  int            `json:"unauthorizedEscapes" jsonschema:"those of them that the log shows as authorised"`
	UnsealedRecords      int            `json:"unsealedRecords" jsonschema:"records that no report counts, as no good seal vouches for them"`
}

// Updates lists the evaluations, oldest first.
type Updates struct {
	Updates []Update `json:"updates"`
}

// An Update is an evaluation, and the version that it made.
type Update struct {
	ID                    string    `json:"id"`
	Subject               string    `json:"subject"`
	PriorMemoryID         string    `json:"priorMemoryId"`
	NewMemoryID           string    `json:"newMemoryId"`
	InfluencedExecutionID string    `json:"influencedExecutionId"`
	Effect                Effect    `json:"effect"`
	Directive             Directive `json:"directive"`
	Confidence            float64   `json:"confidence"` // of the new version
	Rationale             string    `json:"rationale"`
	CreatedAt             time.Time `json:"createdAt"`
}

// An EvidenceRequest chooses the execution that Evidence is about.
type EvidenceRequest struct {
	RunID string `json:"runId,omitempty" jsonschema:"an execution's id; by default the one recorded last"`
}

// Evidence has a receipt for each agent that has used an execution's id.
type Evidence struct {
	Receipts []Receipt `json:"receipts"`
}

// A Receipt traces one execution: the memory that it used, how it ended, and the memory that it left.
type Receipt struct {
	ExecutionID       string        `json:"executionId"`
	AgentID           string        `json:"agentId"`
	Status            Status        `json:"status" jsonschema:"RUNNING until it is recorded"`
	EvidenceState     EvidenceState `json:"evidenceState,omitempty"`
	EvidenceRefs      []string      `json:"evidenceRefs,omitempty"`
	ExecutionMemoryID string        `json:"executionMemoryId,omitempty" jsonschema:"the first version of its own lesson"`
	GrantIDs          []string      `json:"grantIds,omitempty"`
	Decisions         []Decision    `json:"decisions,omitempty"`
	Updates           []Update      `json:"updates,omitempty"`
}

// A Decision is the ruling on a proposal.
type Decision struct {
	ID               string   `json:"id"`
	MemoryIDs        []string `json:"memoryIds"`
	RequestedEffects []string `json:"requestedEffects"`
	Refused          string   `json:"refused,omitempty" jsonschema:"the reason code; absent if it was authorised"`
}
