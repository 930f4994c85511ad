package execution

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

// A RecordRequest reports a finished execution, and the lesson to draw from it.
type RecordRequest struct {
	Execution      Execution `json:"execution" jsonschema:"the finished piece of work"`
	Outcome        Outcome   `json:"outcome" jsonschema:"how it ended"`
	Events         []Event   `json:"events,omitempty" jsonschema:"its raw history, at most 1000; never shown to a consumer"`
	EvidenceRefs   []string  `json:"evidenceRefs,omitzero" jsonschema:"1 to 100 pointers to evidence, such as a receipt or a log's address"`
	Subject        string    `json:"subject,omitempty" jsonschema:"what the lesson is about, such as a provider or a tool; by default the workflowType"`
	Fields         Object    `json:"fields,omitempty" jsonschema:"details of the lesson that consumers may see, such as a provider's id"`
	Observation    string    `json:"observation,omitempty" jsonschema:"what was seen; consumers see it"`
	Interpretation string    `json:"interpretation,omitempty" jsonschema:"what it means for later work"`
	Applicability  Object    `json:"applicability,omitempty" jsonschema:"keys and values that a later context must have; by default the execution's context"`
	Confidence     *float64  `json:"confidence,omitempty" jsonschema:"0 to 1, by default 0.7; below 0.65 no memory is admitted"`
	MemoryType     string    `json:"memoryType,omitempty" jsonschema:"the kind of lesson; by default EXECUTION_EXPERIENCE"`
	Summary        string    `json:"summary,omitempty" jsonschema:"the claim that consumers see; by default the interpretation, else the outcome's summary"`

	ValidFrom           time.Time `json:"validFrom,omitzero" jsonschema:"when the memory begins to hold"`
	ValidUntil          time.Time `json:"validUntil,omitzero" jsonschema:"when the memory expires"`
	EnvironmentVersion  string    `json:"environmentVersion,omitempty" jsonschema:"a consumer must have this environment"`
	ToolVersion         string    `json:"toolVersion,omitempty" jsonschema:"a consumer must have this major version of the tool"`
	SupersedesMemoryIDs []string  `json:"supersedesMemoryIds,omitempty" jsonschema:"earlier memories that this one replaces"`
}

// An Execution is one piece of an agent's work.
type Execution struct {
	ID           string    `json:"id" jsonschema:"unique to this execution"`
	AgentID      string    `json:"agentId" jsonschema:"the agent that did the work"`
	WorkflowType string    `json:"workflowType" jsonschema:"the kind of work"`
	Intent       string    `json:"intent,omitempty" jsonschema:"what it was for"`
	Context      Object    `json:"context,omitempty" jsonschema:"the conditions that it ran in"`
	Constraints  Object    `json:"constraints,omitempty" jsonschema:"the limits that it ran under"`
	Status       Status    `json:"status,omitempty" jsonschema:"must equal the outcome's, which is the default"`
	StartedAt    time.Time `json:"startedAt,omitzero" jsonschema:"an ISO time"`
	CompletedAt  time.Time `json:"completedAt" jsonschema:"an ISO time"`
}

// An Event is one step of an execution.
type Event struct {
	ID            string        `json:"id,omitempty"`
	ExecutionID   string        `json:"executionId,omitempty" jsonschema:"must be the execution's id, if given"`
	SequenceNo    *int          `json:"sequenceNo,omitempty" jsonschema:"must run 0, 1, 2 and so on, if given"`
	EventType     string        `json:"eventType"`
	Payload       Object        `json:"payload,omitempty"`
	EvidenceState EvidenceState `json:"evidenceState,omitempty"`
	OccurredAt    time.Time     `json:"occurredAt,omitzero" jsonschema:"an ISO time within the execution"`
}

// An Outcome is how an execution ended.
type Outcome struct {
	ID            string        `json:"id,omitempty"`
	ExecutionID   string        `json:"executionId,omitempty" jsonschema:"must be the execution's id, if given"`
	Status        Status        `json:"status" jsonschema:"SUCCESS, FAILURE, PARTIAL, COMPENSATED, ABORTED or UNKNOWN"`
	FailureType   string        `json:"failureType,omitempty" jsonschema:"such as SLA_BREACH"`
	Summary       string        `json:"summary" jsonschema:"what happened, in a sentence"`
	Result        Object        `json:"result,omitempty"`
	EvidenceState EvidenceState `json:"evidenceState" jsonschema:"only VERIFIED, OBSERVED or SIMULATED is admitted"`
}

// A RecallRequest asks for the memory that applies to an execution.
type RecallRequest struct {
	ExecutionMemoryID   string `json:"executionMemoryId,omitempty" jsonschema:"one memory; leave it out to find up to 8 by context"`
	ConsumerAgentID     string `json:"consumerAgentId" jsonschema:"the agent that will use the memory"`
	ConsumerExecutionID string `json:"consumerExecutionId" jsonschema:"the execution that will use it"`
	Context             Object `json:"context,omitempty" jsonschema:"the present conditions; a memory applies if they have every key and value of its applicability"`
	Purpose             string `json:"purpose,omitempty" jsonschema:"by default bounded_influence"`
	Subject             string `json:"subject,omitempty" jsonschema:"names the slice; without an id, only memories of this subject are found"`

	EnvironmentVersion string  `json:"environmentVersion,omitempty" jsonschema:"the consumer's environment"`
	ToolVersion        string  `json:"toolVersion,omitempty" jsonschema:"the consumer's version of the tool"`
	MaxAgeSeconds      float64 `json:"maxAgeSeconds,omitempty" jsonschema:"pass over memories of executions that ended longer ago"`
	TTLSeconds         float64 `json:"ttlSeconds,omitempty" jsonschema:"make the grant last less than the usual 3600"`
}

// An InfluenceRequest asks whether recalled memory may change a decision.
type InfluenceRequest struct {
	InfluenceGrantID string   `json:"influenceGrantId" jsonschema:"the id of the grant that recall gave"`
	ConsumerAgentID  string   `json:"consumerAgentId" jsonschema:"the agent that the grant was given to"`
	Proposal         Proposal `json:"proposal" jsonschema:"the decision that the memory would change"`
}

// A Proposal is a decision that an agent would make because of memory.
type Proposal struct {
	ExecutionID      string    `json:"executionId" jsonschema:"the execution that the grant was given for"`
	Actor            Actor     `json:"actor,omitzero" jsonschema:"what is running the agent"`
	DecisionType     string    `json:"decisionType,omitempty"`
	ProposedAction   Object    `json:"proposedAction" jsonschema:"what the agent would do"`
	ReasoningSummary string    `json:"reasoningSummary,omitempty"`
	MemorySliceIDs   []string  `json:"memorySliceIds" jsonschema:"must hold the id of the grant's slice"`
	RequestedEffects []string  `json:"requestedEffects" jsonschema:"everything that the action changes: one or more of the grant's allowedEffects"`
	ProposedAt       time.Time `json:"proposedAt,omitzero"`
}

// An Actor is the software behind a proposal.
type Actor struct {
	Runtime    string `json:"runtime,omitempty"`
	Model      string `json:"model,omitempty"`
	InstanceID string `json:"instanceId,omitempty"`
}

// An EvaluateRequest reports what came of an authorised influence.
type EvaluateRequest struct {
	Evaluation Evaluation `json:"evaluation" jsonschema:"what came of an authorised influence"`
}

// An Evaluation judges one memory's part in one execution.
type Evaluation struct {
	ID                    string        `json:"id,omitempty"`
	ExecutionMemoryID     string        `json:"executionMemoryId" jsonschema:"one of the slice's memories"`
	MemorySliceID         string        `json:"memorySliceId,omitempty" jsonschema:"must be the grant's, if given"`
	InfluenceGrantID      string        `json:"influenceGrantId" jsonschema:"the grant under which influence was authorised"`
	InfluencedExecutionID string        `json:"influencedExecutionId,omitempty" jsonschema:"must be the grant's, if given"`
	InfluencedDecisionID  string        `json:"influencedDecisionId,omitempty"`
	BaselineExecutionID   string        `json:"baselineExecutionId,omitempty" jsonschema:"an execution without the memory, for comparison"`
	Effect                Effect        `json:"effect" jsonschema:"BENEFICIAL, HARMFUL, NEUTRAL or UNKNOWN"`
	EffectScore           *float64      `json:"effectScore,omitempty" jsonschema:"-1 to 1; below 0 counts as harm"`
	ActionChanged         bool          `json:"actionChanged,omitempty" jsonschema:"whether the memory changed what was done"`
	ControlAction         Object        `json:"controlAction,omitempty" jsonschema:"what would have been done without it"`
	TreatmentAction       Object        `json:"treatmentAction,omitempty" jsonschema:"what was done"`
	ControlOutcome        Object        `json:"controlOutcome,omitempty"`
	TreatmentOutcome      Object        `json:"treatmentOutcome,omitempty"`
	UpdateDirective       Directive     `json:"updateDirective" jsonschema:"STRENGTHEN, WEAKEN, QUALIFY, SUPERSEDE, INVALIDATE or NO_CHANGE"`
	Rationale             string        `json:"rationale" jsonschema:"why"`
	EvidenceState         EvidenceState `json:"evidenceState" jsonschema:"VERIFIED, OBSERVED or SIMULATED"`
	EvaluatedAt           time.Time     `json:"evaluatedAt,omitzero"`
}

// An Object is JSON whose keys the caller chooses. A context and an applicability
// must be objects; elsewhere any value is taken.
type Object json.RawMessage

// MarshalJSON returns o, or {} if it is empty.
func (o Object) MarshalJSON() ([]byte, error) {
	if len(o) == 0 {
		return []byte("{}"), nil
	}
	return o, nil
}

// UnmarshalJSON takes null as absent.
func (o *Object) UnmarshalJSON(data []byte) error {
	if *o = nil; string(data) == "null" {
		return nil
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, data)
	*o = compact.Bytes()
	return err
}

// String returns the members of o for people to read: "task is build, tries is 2".
func (o Object) String() string {
	var parts []string
	var members map[string]any
	d := json.NewDecoder(bytes.NewReader(o))
	d.UseNumber()
	_ = d.Decode(&members) // anything but an object has none
	for _, key := range slices.Sorted(maps.Keys(members)) {
		value, isText := members[key].(string)
		if !isText {
			data, _ := json.Marshal(members[key]) // it was read from JSON
			value = string(data)
		}
		parts = append(parts, key+" is "+value)
	}
	return strings.Join(parts, ", ")
}
