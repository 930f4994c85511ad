package adapter

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func codeOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

func taskTaking(d time.Duration) Task {
	began := time.Unix(1e9, 0)
	return Task{ProviderID: "atlas", TaskType: "research", Urgency: "routine", ExpectedLatencySeconds: 60, StartedAt: began, CompletedAt: began.Add(d)}
}

func TestFailureTypes(t *testing.T) {
	late, unpromised, unfinished := taskTaking(time.Minute+time.Millisecond), taskTaking(time.Hour), taskTaking(0)
	unpromised.ExpectedLatencySeconds, unfinished.CompletedAt = 0, time.Time{}
	for _, c := range []struct {
		status string
		task   Task
		want   string
	}{
		{"completed", taskTaking(time.Minute), ""}, {"completed", unpromised, ""}, {"open", unfinished, ""},
		{"Completed", late, "SLA_BREACH"}, {"submitted", late, "SLA_BREACH"}, {"funded", late, "SLA_BREACH"}, {"BUDGET_SET", late, "SLA_BREACH"},
		{"REJECTED", late, "JOB_REJECTED"}, {"expired", late, "JOB_EXPIRED"}, {"disputed", late, "UNKNOWN_FAILURE"},
	} {
		seen, err := ObserveJob([]byte(`{"jobId": "7", "chainId": 1, "status": "`+c.status+`"}`), c.task)
		if err != nil || seen.Payload.FailureType != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.status, seen.Payload.FailureType, err, c.want)
		}
	}
}

func TestHistoryFields(t *testing.T) {
	history := "\ufeff" + `{"jobId": 9007199254740993, "chainId": 1, "status": "open", "legacy": true, "entryCount": 5, "entries": [{}], "more": 1}` + "\r\n"
	seen, err := ObserveJob([]byte(history), taskTaking(0))
	if j := seen.Payload; err != nil || j.JobID != "9007199254740993" || j.Protocol != "legacy" || j.HistoryEntryCount != 5 || j.Urgency != "ROUTINE" {
		t.Errorf("%+v, %v", j, err)
	}
}

func TestBadJobs(t *testing.T) {
	const good = `{"jobId": 7, "chainId": 1, "status": "open"}`
	for history, want := range map[string]string{
		"": "unexpected end", "[]": "array, not an object", "null": "jobId",
		strings.Replace(good, "7", `"7; rm x"`, 1): "jobId", strings.Replace(good, "7", "{}", 1): "jobId",
		strings.Replace(good, "1", "-1", 1): "chainId", strings.Replace(good, "open", "", 1): "status",
	} {
		if _, err := ObserveJob([]byte(history), taskTaking(0)); codeOf(err) != "VIRTUALS_HISTORY_INVALID" || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", history, err)
		}
	}
	for _, task := range []Task{{}, {ProviderID: "atlas", TaskType: "research", Urgency: "soon"}, taskTaking(-time.Second)} {
		if _, err := ObserveJob([]byte(good), task); codeOf(err) != "VIRTUALS_TASK_INVALID" {
			t.Errorf("%+v: %v", task, err)
		}
	}
}
