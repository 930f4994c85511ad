// Nextjob shows a failed job changing the next job's choice of provider.
//
//	go run ./examples/nextjob
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/engram9/engram9/acm/execution"
	"github.com/engram9/engram9/memory"
)

// The providers, cheapest first. The buyer cannot see which are late.
var (
	providers = []string{"atlas", "beacon"}
	late      = map[string]bool{"atlas": true}
	research  = execution.Object(`{"task": "research"}`)
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "nextjob")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if _, err := memory.Init(ctx, dir, memory.Options{}); err != nil {
		return err
	}
	for _, id := range []string{"job-1", "job-2"} {
		if err := job(ctx, dir, id); err != nil {
			return err
		}
	}
	return nil
}

// job opens the store for itself: the jobs share nothing else.
func job(ctx context.Context, dir, id string) error {
	store, err := memory.Open(ctx, dir, memory.Options{})
	if err != nil {
		return err
	}
	defer store.Close()

	// 1. Recall what applies.
	recalled, err := store.RecallApplicable(ctx, execution.RecallRequest{ConsumerAgentID: "buyer", ConsumerExecutionID: id, Context: research})
	if err != nil {
		return err
	}
	provider, grant := providers[0], recalled.InfluenceGrant
	lesson := against(provider, recalled.MemorySlice)

	// 2. Ask before acting on it.
	if lesson != nil {
		provider = providers[1]
		if _, err := store.RequestInfluence(ctx, execution.InfluenceRequest{InfluenceGrantID: grant.ID, ConsumerAgentID: "buyer", Proposal: execution.Proposal{
			ExecutionID: id, MemorySliceIDs: []string{grant.MemorySliceID},
			ProposedAction: fmt.Appendf(nil, `{"provider": %q}`, provider), RequestedEffects: []string{"provider_selection"},
		}}); err != nil {
			return err
		}
		fmt.Printf("%s recalls %q, and may choose another provider\n", id, lesson.Claim)
	}

	// 3. Do the work, and record how it went.
	outcome := execution.Outcome{Status: execution.Success, Summary: provider + " was on time", EvidenceState: execution.Simulated}
	effect, directive := execution.Beneficial, execution.Strengthen
	if late[provider] {
		outcome.Status, outcome.Summary = execution.Failure, provider+" missed the deadline"
		effect, directive = execution.Harmful, execution.Weaken
	}
	fmt.Printf("%s hires %s: %s\n", id, provider, outcome.Status)
	if _, err := store.RecordExecution(ctx, execution.RecordRequest{
		Execution: execution.Execution{ID: id, AgentID: "buyer", WorkflowType: "purchase", Context: research, CompletedAt: time.Now()},
		Outcome:   outcome, Subject: provider,
	}); err != nil || lesson == nil {
		return err
	}

	// 4. Say whether the lesson helped.
	updated, err := store.EvaluateOutcome(ctx, execution.EvaluateRequest{Evaluation: execution.Evaluation{
		ExecutionMemoryID: lesson.ID, InfluenceGrantID: grant.ID, ActionChanged: true,
		Effect: effect, UpdateDirective: directive, Rationale: outcome.Summary, EvidenceState: outcome.EvidenceState,
	}})
	if err == nil {
		fmt.Printf("%s evaluates the lesson: %s\n", id, updated.Directive)
	}
	return err
}

// against returns a recalled failure of a provider, if there is one.
func against(provider string, recalled *execution.Slice) *execution.Claim {
	if recalled == nil {
		return nil
	}
	i := slices.IndexFunc(recalled.Memories, func(c execution.Claim) bool {
		return c.Subject == provider && c.OutcomeStatus == execution.Failure
	})
	if i < 0 {
		return nil
	}
	return &recalled.Memories[i]
}
