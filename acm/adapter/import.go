package adapter

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/internal/text/when"
)

// An Importer makes the report of a finished execution from one JSON object.
type Importer func(data []byte) (execution.RecordRequest, error)

// Importers has each adapter's, by its name.
var Importers = map[string]Importer{"virtuals": ImportJob, "base": ImportSettlement}

// With returns the JSON object in data, with some more members, which replace its own.
func With(data []byte, members map[string]string) ([]byte, error) {
	all := make(map[string]json.RawMessage)
	if err := decode(data, &all); err != nil || all == nil {
		return nil, refuse("ADAPTER_INPUT_INVALID", "cannot read the file: %v", cmp.Or[any](err, "it is null, not an object"))
	}
	for key, value := range members {
		all[key] = json.RawMessage(object(value))
	}
	return json.Marshal(all)
}

// A run is what every import must be told, as neither system's JSON has it.
type run struct {
	AgentID     string `json:"agentId"`
	StartedAt   moment `json:"startedAt"`
	CompletedAt moment `json:"completedAt"`
}

// check wants the real end: the time of the import would let an old job overrule newer ones.
func (r run) check(code string) error {
	if r.AgentID == "" || r.CompletedAt.IsZero() {
		return refuse(code, "the execution needs an agentId and a completedAt")
	}
	return nil
}

// A moment is a time in any of the usual spellings.
type moment struct{ time.Time }

func (m *moment) UnmarshalJSON(data []byte) (err error) {
	if string(data) == `""` || m.Time.UnmarshalJSON(data) == nil {
		return nil
	}
	m.Time, err = when.Parse(strings.Trim(string(data), `"`))
	return err
}

// ImportJob reads a job's history that also has the keys of a [Task], and an agentId.
// Its lesson is about the provider, and applies to tasks of the same type.
func ImportJob(data []byte) (execution.RecordRequest, error) {
	const code = "VIRTUALS_TASK_INVALID"
	var in struct {
		run
		ProviderID, TaskType, Urgency string
		ExpectedLatencySeconds        json.Number
	}
	if err := decode(data, &in); err != nil {
		return execution.RecordRequest{}, refuse(code, "cannot read the task: %v", err)
	}
	expected, _ := in.ExpectedLatencySeconds.Float64() // 0 if it is absent
	seen, err := ObserveJob(data, Task{in.ProviderID, in.TaskType, cmp.Or(in.Urgency, "ROUTINE"), expected, in.StartedAt.Time, in.CompletedAt.Time})
	if err = cmp.Or(err, in.check(code)); err != nil {
		return execution.RecordRequest{}, err
	}
	if expected > 0 && in.StartedAt.IsZero() {
		return execution.RecordRequest{}, refuse(code, "without a startedAt there is no telling whether the job took more than expectedLatencySeconds")
	}
	job := seen.Payload
	ending := execution.Outcome{Status: execution.Failure, FailureType: job.FailureType, EvidenceState: observed}
	switch status := strings.ToLower(strings.TrimSpace(job.Status)); {
	case job.FailureType == "SLA_BREACH":
		ending.Summary = fmt.Sprintf("%s took %.0f s over the %s job, which was due in %.0f s", job.ProviderID, *job.ObservedLatencySeconds, job.TaskType, expected)
	case job.FailureType != "":
		ending.Summary = fmt.Sprintf("The %s job with %s ended as %s", job.TaskType, job.ProviderID, status)
		if job.FailureType == "UNKNOWN_FAILURE" { // a status that we cannot read is no lesson against the provider
			ending.EvidenceState = execution.Inferred
		}
	case status == "completed":
		ending.Status, ending.Summary = execution.Success, fmt.Sprintf("%s completed the %s job", job.ProviderID, job.TaskType)
	default:
		return execution.RecordRequest{}, refuse("VIRTUALS_JOB_NOT_TERMINAL", "job %s is %s, and has not ended", job.JobID, status)
	}
	return execution.RecordRequest{
		Execution: execution.Execution{
			ID: fmt.Sprintf("virtuals-%d-%s", job.ChainID, job.JobID), AgentID: in.AgentID, WorkflowType: "provider_job",
			Context: object(map[string]string{"taskType": job.TaskType, "urgency": job.Urgency}), StartedAt: in.StartedAt.Time, CompletedAt: in.CompletedAt.Time,
		},
		Events:  []execution.Event{{EventType: seen.Type, Payload: object(job), EvidenceState: observed}},
		Outcome: ending, Subject: job.ProviderID, EvidenceRefs: []string{seen.Provenance[0].Command},
		Fields: object(map[string]string{"providerId": job.ProviderID}), Applicability: object(map[string]string{"taskType": job.TaskType}),
	}, nil
}

// ImportSettlement reads {decision, addresses, provenance, receipt, chainId, payer?, agentId, completedAt},
// and refuses a receipt that does not show the payment that [NewIntent] derives.
func ImportSettlement(data []byte) (execution.RecordRequest, error) {
	const code = "BASE_SETTLEMENT_INVALID"
	var in struct {
		run
		Decision, Receipt json.RawMessage
		ChainID           chainID
		Addresses         map[string]string
		Provenance        Provenance
		Payer             string
	}
	if err := decode(data, &in); err != nil {
		return execution.RecordRequest{}, refuse(code, "cannot read the settlement: %v", err)
	}
	if in.ChainID == 0 || in.Decision == nil || in.Receipt == nil {
		return execution.RecordRequest{}, refuse(code, "the settlement needs a decision, a receipt, and the chainId of the node that gave that")
	}
	intent, err := NewIntent(in.Decision, in.Addresses, in.Provenance)
	if err = cmp.Or(err, in.check(code)); err != nil {
		return execution.RecordRequest{}, err
	}
	paid, err := intent.Verify(in.Receipt, uint64(in.ChainID), in.Payer)
	if err != nil {
		return execution.RecordRequest{}, err
	}
	summary := fmt.Sprintf("%s was prepaid %s USDC for %s", intent.ProviderID, intent.Terms.AuthorizedPrepayUSD, paid.ExecutionID)
	return execution.RecordRequest{
		Execution: execution.Execution{
			ID: paid.ExecutionID + "-settlement", AgentID: in.AgentID, WorkflowType: "settlement",
			Context: object(map[string]string{"network": intent.Network}), StartedAt: in.StartedAt.Time, CompletedAt: in.CompletedAt.Time,
		},
		Events:  []execution.Event{{EventType: "BASE_SETTLEMENT_OBSERVED", Payload: object(paid), EvidenceState: observed}},
		Outcome: execution.Outcome{Status: execution.Success, Summary: summary, EvidenceState: observed},
		Subject: intent.ProviderID, EvidenceRefs: []string{intent.Network + ":" + paid.TransactionHash},
		MemoryType: "SETTLEMENT", // so that paying a provider does not contradict its failures
	}, nil
}

func object(value any) execution.Object {
	data, _ := json.Marshal(value) // it is made of strings and numbers
	return data
}
