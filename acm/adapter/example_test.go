package adapter_test

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/engram9/engram9/acm/adapter"
)

func ExampleObserveJob() {
	history := `{"jobId": 4711, "chainId": 84532, "status": "COMPLETED", "entries": [{}, {}, {}]}`
	began := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	seen, err := adapter.ObserveJob([]byte(history), adapter.Task{
		ProviderID: "atlas", TaskType: "research", Urgency: "URGENT",
		ExpectedLatencySeconds: 1800, StartedAt: began, CompletedAt: began.Add(51 * time.Minute),
	})
	if err != nil {
		log.Fatal(err)
	}
	out, _ := json.MarshalIndent(seen, "", "  ")
	os.Stdout.Write(out)
	// Output:
	// {
	//   "type": "VIRTUALS_ACP_JOB_OBSERVED",
	//   "payload": {
	//     "sourceSystem": "VIRTUALS_ACP",
	//     "providerId": "atlas",
	//     "taskType": "research",
	//     "urgency": "URGENT",
	//     "jobId": "4711",
	//     "chainId": 84532,
	//     "protocol": "v2",
	//     "status": "COMPLETED",
	//     "expectedLatencySeconds": 1800,
	//     "observedLatencySeconds": 3060,
	//     "failureType": "SLA_BREACH",
	//     "historyEntryCount": 3
	//   },
	//   "evidenceState": "OBSERVED",
	//   "provenance": [
	//     {
	//       "source": "VIRTUALS_ACP",
	//       "command": "acp job history --job-id 4711 --chain-id 84532 --json",
	//       "jobId": "4711",
	//       "chainId": 84532,
	//       "protocol": "v2"
	//     }
	//   ]
	// }
}

func ExampleIntent_Verify() {
	decision := `{"providerId": "atlas", "memoryRefs": ["m1"],
		"terms": {"prepayBps": 1000, "requireMilestoneVerification": true, "maxSpendUsd": 12}}`
	addresses := map[string]string{"atlas": "0x00000000000000000000000000000000000a71a5"}
	intent, err := adapter.NewIntent([]byte(decision), addresses, adapter.Provenance{ExecutionID: "run-7"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("may prepay", intent.Terms.AuthorizedPrepayUSD)

	// A wallet pays, and a node gives the receipt.
	receipt := fmt.Sprintf(`{"status": "0x1", "transactionHash": "0x%064x", "blockNumber": "0x10", "logs": [{
		"address": "0x036cbd53842c5426634e7929541ec2318f3dcf7e", "data": "0x%064x",
		"topics": ["0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef", "0x%064x", "0x%064x"]}]}`,
		0xbeef, 1_200_000, 0xb0b, 0xa71a5)
	paid, err := intent.Verify([]byte(receipt), 84532, "")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("paid", paid.AmountAtomic, "in block", paid.BlockNumber)

	_, err = intent.Verify([]byte(receipt), 8453, "")
	fmt.Println(err)
	// Output:
	// may prepay 1.200000
	// paid 1200000 in block 16
	// BASE_RPC_CHAIN_MISMATCH: the receipt is from chain 8453, and the intent is for 84532
}
