package adapter

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strings"
)

const (
	intentSchema = "engram.base-settlement-intent/v1"
	baseSepolia  = 84532
	usdcAddress  = "0x036CbD53842c5426634e7929541eC2318f3dCF7e"
	usdcUnit     = 1_000_000 // atomic units in a dollar
	wholeInBps   = 10_000
)

// An Intent says what may be paid in advance, and to whom. It moves no money.
type Intent struct {
	Schema       string `json:"schema"`
	ChainID      uint64 `json:"chainId"`
	Network      string `json:"network"`
	Token        string `json:"token"`
	TokenAddress string `json:"tokenAddress"`
	Payment
	MemoryRefs     []string   `json:"memoryRefs"`
	Provenance     Provenance `json:"provenance"`
	Counterfactual *Payment   `json:"counterfactual,omitempty"` // what would have been paid without memory
}

// A Payment is a provider, its address and its terms.
type Payment struct {
	ProviderID string `json:"providerId"`
	Recipient  string `json:"recipient"`
	Terms      Terms  `json:"terms"`
}

// Terms are those of a decision, and the prepayment that follows from them.
type Terms struct {
	PrepayBps                    *int64      `json:"prepayBps"` // hundredths of a per cent
	RequireMilestoneVerification bool        `json:"requireMilestoneVerification"`
	MaxSpendUSD                  json.Number `json:"maxSpendUsd"`
	AuthorizedPrepayAtomic       string      `json:"authorizedPrepayAtomic"` // millionths of a dollar, rounded down
	AuthorizedPrepayUSD          string      `json:"authorizedPrepayUsd"`
}

// Provenance names the execution that a payment is for.
type Provenance struct {
	ExecutionID string `json:"executionId"`
	RetrievalID string `json:"retrievalId,omitempty"`
	DecisionID  string `json:"decisionId,omitempty"`
}

const decisionInvalid = "BASE_DECISION_INVALID"

// NewIntent derives the payment on Base Sepolia from a decision in JSON:
// {providerId, terms, memoryRefs, counterfactual?}. addresses has one for each provider.
func NewIntent(decision []byte, addresses map[string]string, from Provenance) (Intent, error) {
	var d struct {
		Payment
		MemoryRefs     []string `json:"memoryRefs"`
		Counterfactual *Payment `json:"counterfactual"`
	}
	if err := decode(decision, &d); err != nil {
		return Intent{}, refuse(decisionInvalid, "cannot read the decision: %v", err)
	}
	if from.ExecutionID == "" {
		return Intent{}, refuse(decisionInvalid, "the provenance has no executionId")
	}
	if err := d.Payment.complete(addresses); err != nil {
		return Intent{}, err
	}
	if d.Counterfactual != nil {
		if err := d.Counterfactual.complete(addresses); err != nil {
			return Intent{}, err
		}
	}
	return Intent{
		Schema: intentSchema, ChainID: baseSepolia, Network: "base-sepolia", Token: "USDC", TokenAddress: usdcAddress,
		Payment: d.Payment, MemoryRefs: append([]string{}, d.MemoryRefs...), Provenance: from, Counterfactual: d.Counterfactual,
	}, nil
}

// complete works out the recipient and the amounts, whatever the decision said of them.
func (p *Payment) complete(addresses map[string]string) error {
	amount, err := p.Terms.prepayment()
	if err != nil {
		return refuse(decisionInvalid, "the terms for %q: %v", p.ProviderID, err)
	}
	p.Recipient, p.Terms.AuthorizedPrepayAtomic, p.Terms.AuthorizedPrepayUSD = addresses[p.ProviderID], amount.String(), dollars(amount)
	return checkAddress(fmt.Sprintf("the address of provider %q", p.ProviderID), p.Recipient)
}

// prepayment works from the decimal digits: in floats, 2.01 dollars fall short of 2010000.
func (t Terms) prepayment() (*big.Int, error) {
	spend, ok := new(big.Rat).SetString(string(t.MaxSpendUSD))
	if !ok || spend.Sign() < 0 {
		return nil, errors.New("maxSpendUsd must be a number, 0 or more")
	}
	if t.PrepayBps == nil || *t.PrepayBps < 0 || *t.PrepayBps > wholeInBps {
		return nil, fmt.Errorf("prepayBps must be from 0 to %d", wholeInBps)
	}
	spend.Mul(spend, big.NewRat(*t.PrepayBps*usdcUnit, wholeInBps))
	amount := new(big.Int).Quo(spend.Num(), spend.Denom())
	if amount.BitLen() > 256 {
		return nil, errors.New("the prepayment is more than a transfer can carry")
	}
	return amount, nil
}

func dollars(atomic *big.Int) string {
	return new(big.Rat).SetFrac(atomic, big.NewInt(usdcUnit)).FloatString(6)
}

func checkAddress(what, address string) error {
	if !isHex(address, 20) {
		return refuse("BASE_ADDRESS_INVALID", "%s is %q, and must be 0x and 40 hex digits", what, address)
	}
	return nil
}

func isHex(text string, size int) bool {
	digits, prefixed := strings.CutPrefix(text, "0x")
	data, err := hex.DecodeString(digits)
	return prefixed && err == nil && len(data) == size
}
