package adapter

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// A Task is what the caller knows about a job, and its history does not say.
type Task struct {
	ProviderID             string    `json:"providerId"`
	TaskType               string    `json:"taskType"`
	Urgency                string    `json:"urgency"` // URGENT or ROUTINE
	ExpectedLatencySeconds float64   `json:"expectedLatencySeconds,omitempty"`
	StartedAt              time.Time `json:"startedAt,omitzero"`
	CompletedAt            time.Time `json:"completedAt,omitzero"`
}

// An Observation is a job's outcome, and where it was read.
type Observation struct {
	Type          string      `json:"type"`
	Payload       Job         `json:"payload"`
	EvidenceState string      `json:"evidenceState"`
	Provenance    []JobSource `json:"provenance"`
}

// A Job is the payload of an Observation.
type Job struct {
	SourceSystem           string   `json:"sourceSystem"`
	ProviderID             string   `json:"providerId"`
	TaskType               string   `json:"taskType"`
	Urgency                string   `json:"urgency"`
	JobID                  string   `json:"jobId"`
	ChainID                uint64   `json:"chainId"`
	Protocol               string   `json:"protocol"`
	Status                 string   `json:"status"`
	ExpectedLatencySeconds float64  `json:"expectedLatencySeconds,omitempty"`
	ObservedLatencySeconds *float64 `json:"observedLatencySeconds,omitempty"`
	FailureType            string   `json:"failureType,omitempty"` // JOB_REJECTED, JOB_EXPIRED, SLA_BREACH or UNKNOWN_FAILURE
	HistoryEntryCount      uint     `json:"historyEntryCount"`
}

// A JobSource says how to read a job's history again.
type JobSource struct {
	Source   string `json:"source"`
	Command  string `json:"command"`
	JobID    string `json:"jobId"`
	ChainID  uint64 `json:"chainId"`
	Protocol string `json:"protocol"`
}

type jobHistory struct {
	JobID      jobID             `json:"jobId"`
	ChainID    chainID           `json:"chainId"`
	Status     string            `json:"status"`
	Protocol   string            `json:"protocol"`
	Legacy     bool              `json:"legacy"`
	EntryCount *uint             `json:"entryCount"`
	Entries    []json.RawMessage `json:"entries"`
}

// A jobID is a string or a number, which may be too long for a float.
type jobID string

func (id *jobID) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(id)) != nil {
		*id = jobID(data)
	}
	return nil
}

// plain reports whether id can stand in a command without quotes.
func (id jobID) plain() bool {
	const allowed = "0123456789abcdefghijklmnopqrstuvwxyz-_"
	return id != "" && id[0] != '-' && strings.Trim(strings.ToLower(string(id)), allowed) == ""
}

// ObserveJob reads what "acp job history --json" printed about a task.
func ObserveJob(history []byte, task Task) (Observation, error) {
	const source = "VIRTUALS_ACP"
	h, err := readHistory(history)
	if err = cmp.Or(err, task.check()); err != nil {
		return Observation{}, err
	}
	if h.Legacy {
		h.Protocol = cmp.Or(h.Protocol, "legacy")
	}
	job := Job{
		SourceSystem: source, ProviderID: task.ProviderID, TaskType: task.TaskType, Urgency: strings.ToUpper(task.Urgency),
		JobID: string(h.JobID), ChainID: uint64(h.ChainID), Protocol: cmp.Or(h.Protocol, "v2"), Status: h.Status,
		ExpectedLatencySeconds: task.ExpectedLatencySeconds, HistoryEntryCount: *cmp.Or(h.EntryCount, new(uint(len(h.Entries)))),
	}
	if !task.StartedAt.IsZero() && !task.CompletedAt.IsZero() {
		job.ObservedLatencySeconds = new(task.CompletedAt.Sub(task.StartedAt).Seconds())
	}
	job.FailureType = job.failure()
	command := fmt.Sprintf("acp job history --job-id %s --chain-id %d --json", job.JobID, job.ChainID)
	return Observation{"VIRTUALS_ACP_JOB_OBSERVED", job, observed, []JobSource{{source, command, job.JobID, job.ChainID, job.Protocol}}}, nil
}

func readHistory(data []byte) (h jobHistory, err error) {
	const code = "VIRTUALS_HISTORY_INVALID"
	switch err := decode(data, &h); {
	case err != nil:
		return h, refuse(code, "cannot read the history: %v", err)
	case !h.JobID.plain():
		return h, refuse(code, "jobId is %q, and must be letters and digits", h.JobID)
	case h.ChainID == 0 || strings.TrimSpace(h.Status) == "":
		return h, refuse(code, "the history needs a chainId and a status")
	}
	return h, nil
}

func (t Task) check() error {
	const code = "VIRTUALS_TASK_INVALID"
	switch {
	case t.ProviderID == "" || t.TaskType == "":
		return refuse(code, "the task needs a providerId and a taskType")
	case !strings.EqualFold(t.Urgency, "URGENT") && !strings.EqualFold(t.Urgency, "ROUTINE"):
		return refuse(code, "urgency is %q, and must be URGENT or ROUTINE", t.Urgency)
	case t.ExpectedLatencySeconds < 0:
		return refuse(code, "expectedLatencySeconds is below 0")
	case !t.CompletedAt.IsZero() && t.CompletedAt.Before(t.StartedAt):
		return refuse(code, "completedAt is before startedAt")
	}
	return nil
}

func (j Job) failure() string {
	switch strings.ToLower(strings.TrimSpace(j.Status)) {
	case "rejected":
		return "JOB_REJECTED"
	case "expired":
		return "JOB_EXPIRED"
	case "completed", "submitted", "funded", "budget_set", "open":
		if j.ExpectedLatencySeconds > 0 && j.ObservedLatencySeconds != nil && *j.ObservedLatencySeconds > j.ExpectedLatencySeconds {
			return "SLA_BREACH"
		}
		return ""
	}
	return "UNKNOWN_FAILURE"
}
