package adapter

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

var (
	atlas, beacon, payer = "0x" + strings.Repeat("Aa", 20), "0x" + strings.Repeat("bb", 20), "0x" + strings.Repeat("cc", 20)
	addresses            = map[string]string{"atlas": atlas, "beacon": beacon, "short": "0xaa"}
)

func intentFor(provider, bps, usd string) (Intent, error) {
	return NewIntent(fmt.Appendf(nil, `{"providerId": %q, "recipient": %q, "terms": {"prepayBps": %s, "maxSpendUsd": %s, "authorizedPrepayAtomic": "9"},
		"counterfactual": {"providerId": "beacon", "terms": {"prepayBps": 5000, "maxSpendUsd": 16}}}`, provider, payer, bps, usd), addresses, Provenance{ExecutionID: "run"})
}

func TestAmountsAreExact(t *testing.T) {
	for _, c := range [][4]string{
		{"5000", "12", "6000000", "6.000000"}, {"0", "12", "0", "0.000000"}, {"1000", `"1.2e1"`, "1200000", "1.200000"},
		{"10000", "2.01", "2010000", "2.010000"}, {"9999", "0.000001", "0", "0.000000"}, {"3333", "0.0199", "6632", "0.006632"},
		{"10000", "90071992547409.930001", "90071992547409930001", "90071992547409.930001"},
	} {
		in, err := intentFor("atlas", c[0], c[1])
		if err != nil || in.Terms.AuthorizedPrepayAtomic != c[2] || in.Terms.AuthorizedPrepayUSD != c[3] {
			t.Errorf("%v: %+v, %v", c, in.Terms, err)
		}
	}
}

func TestIntentShape(t *testing.T) {
	in, err := intentFor("atlas", "1000", "12")
	got, _ := json.Marshal(in)
	want := `{"schema":"engram.base-settlement-intent/v1","chainId":84532,"network":"base-sepolia","token":"USDC",` +
		`"tokenAddress":"0x036CbD53842c5426634e7929541eC2318f3dCF7e","providerId":"atlas","recipient":"` + atlas + `",` +
		`"terms":{"prepayBps":1000,"requireMilestoneVerification":false,"maxSpendUsd":12,"authorizedPrepayAtomic":"1200000","authorizedPrepayUsd":"1.200000"},` +
		`"memoryRefs":[],"provenance":{"executionId":"run"},"counterfactual":{"providerId":"beacon","recipient":"` + beacon + `",` +
		`"terms":{"prepayBps":5000,"requireMilestoneVerification":false,"maxSpendUsd":16,"authorizedPrepayAtomic":"8000000","authorizedPrepayUsd":"8.000000"}}}`
	if err != nil || string(got) != want {
		t.Errorf("%s, %v", got, err)
	}
}

func TestBadDecisions(t *testing.T) {
	for _, c := range [][4]string{
		{"atlas", "10001", "1", decisionInvalid}, {"atlas", "-1", "1", decisionInvalid}, {"atlas", "0.5", "1", decisionInvalid},
		{"atlas", "null", "1", decisionInvalid}, {"atlas", "1", "-1", decisionInvalid}, {"atlas", "1", "null", decisionInvalid},
		{"atlas", "1", `"1/3"`, decisionInvalid}, {"atlas", "1", "1e90", decisionInvalid}, {"atlas", "1", "1e999999999", decisionInvalid},
		{"unknown", "1", "1", "BASE_ADDRESS_INVALID"}, {"short", "1", "1", "BASE_ADDRESS_INVALID"},
	} {
		if _, err := intentFor(c[0], c[1], c[2]); codeOf(err) != c[3] {
			t.Errorf("%v: %v", c, err)
		}
	}
}

func TestReceipts(t *testing.T) {
	const mismatch, inconsistent = "BASE_USDC_TRANSFER_DOES_NOT_MATCH_INTENT", "BASE_SETTLEMENT_INTENT_AMOUNT_INCONSISTENT"
	word := func(address string) string { return "0x" + strings.Repeat("0", 24) + strings.ToLower(address[2:]) }
	good := fmt.Sprintf(`{"status": "0x1", "transactionHash": "0x%064d", "blockNumber": "0x1f", "logs": [{"address": %[2]q, "topics": []},
		{"removed": false, "address": %[2]q, "topics": [%q, %q, %q], "data": "0x%064x"}]}`,
		7, strings.ToLower(usdcAddress), transferTopic, word(payer), word(atlas), 1_200_000)
	in, _ := intentFor("atlas", "1000", "12")
	stored, _ := json.Marshal(in)

	for _, answer := range []string{good, `{"jsonrpc": "2.0", "id": 1, "result": ` + good + "}"} {
		paid, err := in.Verify([]byte(answer), baseSepolia, payer)
		got, _ := json.Marshal(paid)
		want := fmt.Sprintf(`{"sourceSystem":"BASE","chainId":84532,"transactionHash":"0x%064d","blockNumber":31,"tokenAddress":%q,"payer":%q,`+
			`"recipient":%q,"amountAtomic":"1200000","executionId":"run","memoryRefs":[],"evidenceState":"OBSERVED"}`, 7, usdcAddress, payer, atlas)
		if err != nil || string(got) != want {
			t.Errorf("%s, %v", got, err)
		}
	}
	// Each edit fits either the receipt or the stored intent.
	for _, c := range [][3]string{
		{`"0x1"`, `"0x0"`, "BASE_TRANSACTION_NOT_SUCCESSFUL"}, {good, `{"result": null}`, "BASE_TRANSACTION_NOT_SUCCESSFUL"},
		{"0x1f", "31", "BASE_RECEIPT_INVALID"}, {good, "<html>", "BASE_RECEIPT_INVALID"},
		{"124f80", "124f81", mismatch}, {"124f80", "124f7f", mismatch}, {`"removed": false`, `"removed": true`, mismatch},
		{word(atlas), word(beacon), mismatch}, {word(payer), word(beacon), mismatch}, {"0xddf2", "0x8c5b", mismatch},
		{strings.ToLower(usdcAddress), beacon, mismatch},
		{"84532", "8453", "BASE_CHAIN_MISMATCH"}, {usdcAddress, beacon, "BASE_TOKEN_MISMATCH"}, {"intent/v1", "intent/v2", "BASE_INTENT_INVALID"},
		{`"1200000"`, `"1200001"`, inconsistent}, {"1.200000", "1.300000", inconsistent}, {":1000,", ":5000,", inconsistent},
		{atlas, "0x", "BASE_ADDRESS_INVALID"},
	} {
		var in Intent
		if err := json.Unmarshal([]byte(strings.ReplaceAll(string(stored), c[0], c[1])), &in); err != nil {
			t.Fatal(err)
		}
		if _, err := in.Verify([]byte(strings.ReplaceAll(good, c[0], c[1])), baseSepolia, payer); codeOf(err) != c[2] {
			t.Errorf("%v: %v", c, err)
		}
	}
}
