package adapter

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// transferTopic is the Keccak-256 of "Transfer(address,address,uint256)".
const transferTopic = "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef"

// A Settlement is evidence that an Intent was paid.
type Settlement struct {
	SourceSystem    string `json:"sourceSystem"`
	ChainID         uint64 `json:"chainId"`
	TransactionHash string `json:"transactionHash"`
	BlockNumber     uint64 `json:"blockNumber"`
	TokenAddress    string `json:"tokenAddress"`
	Payer           string `json:"payer,omitempty"`
	Recipient       string `json:"recipient"`
	AmountAtomic    string `json:"amountAtomic"`
	Provenance
	MemoryRefs    []string `json:"memoryRefs"`
	EvidenceState string   `json:"evidenceState"`
}

type receipt struct {
	Status          string       `json:"status"`
	TransactionHash string       `json:"transactionHash"`
	BlockNumber     string       `json:"blockNumber"`
	Logs            []receiptLog `json:"logs"`
}

type receiptLog struct {
	Address string   `json:"address"`
	Topics  []string `json:"topics"`
	Data    string   `json:"data"`
	Removed bool     `json:"removed"` // by a reorganisation of the chain
}

// Verify checks that the answer to eth_getTransactionReceipt, whole or just its
// result, shows the intended transfer. A receipt does not name its chain, so
// nodeChain is what the same node gave for eth_chainId. An empty payer is any.
func (in Intent) Verify(answer []byte, nodeChain uint64, payer string) (Settlement, error) {
	amount, err := in.check(nodeChain, payer)
	if err != nil {
		return Settlement{}, err
	}
	r, block, err := readReceipt(answer)
	if err != nil {
		return Settlement{}, err
	}
	if !slices.ContainsFunc(r.Logs, func(l receiptLog) bool { return l.transfers(amount, payer, in.Recipient) }) {
		return Settlement{}, refuse("BASE_USDC_TRANSFER_DOES_NOT_MATCH_INTENT", "the receipt has no transfer of exactly %s USDC from %s to %s",
			in.Terms.AuthorizedPrepayUSD, cmp.Or(payer, "anyone"), in.Recipient)
	}
	return Settlement{
		SourceSystem: "BASE", ChainID: in.ChainID, TransactionHash: r.TransactionHash, BlockNumber: block, TokenAddress: in.TokenAddress,
		Payer: payer, Recipient: in.Recipient, AmountAtomic: in.Terms.AuthorizedPrepayAtomic,
		Provenance: in.Provenance, MemoryRefs: in.MemoryRefs, EvidenceState: observed,
	}, nil
}

// check trusts no part of an intent, which may have been stored and read back. It
// returns the amount in hex.
func (in Intent) check(nodeChain uint64, payer string) (string, error) {
	const inconsistent = "BASE_SETTLEMENT_INTENT_AMOUNT_INCONSISTENT"
	amount, err := in.Terms.prepayment()
	switch {
	case in.Schema != intentSchema:
		return "", refuse("BASE_INTENT_INVALID", "the schema is %q, and only %s is known", in.Schema, intentSchema)
	case in.ChainID != baseSepolia:
		return "", refuse("BASE_CHAIN_MISMATCH", "the intent is for chain %d, not Base Sepolia (%d)", in.ChainID, baseSepolia)
	case nodeChain != in.ChainID:
		return "", refuse("BASE_RPC_CHAIN_MISMATCH", "the receipt is from chain %d, and the intent is for %d", nodeChain, in.ChainID)
	case in.Token != "USDC" || !strings.EqualFold(in.TokenAddress, usdcAddress):
		return "", refuse("BASE_TOKEN_MISMATCH", "the intent's token is not USDC at %s", usdcAddress)
	case err != nil:
		return "", refuse(inconsistent, "%v", err)
	case in.Terms.AuthorizedPrepayAtomic != amount.String() || in.Terms.AuthorizedPrepayUSD != dollars(amount):
		return "", refuse(inconsistent, "the intent's amounts differ from the %s USDC that its terms give", dollars(amount))
	case payer != "":
		err = checkAddress("the payer", payer)
	}
	return fmt.Sprintf("%#x", amount), cmp.Or(err, checkAddress("the recipient", in.Recipient))
}

func readReceipt(data []byte) (_ receipt, block uint64, err error) {
	const invalid = "BASE_RECEIPT_INVALID"
	var answer struct {
		receipt
		Result *receipt `json:"result"`
	}
	if err := decode(data, &answer); err != nil {
		return receipt{}, 0, refuse(invalid, "cannot read the receipt: %v", err)
	}
	r := *cmp.Or(answer.Result, &answer.receipt)
	digits, prefixed := strings.CutPrefix(r.BlockNumber, "0x")
	switch block, err = strconv.ParseUint(digits, 16, 64); {
	case r.Status != "0x1":
		return r, 0, refuse("BASE_TRANSACTION_NOT_SUCCESSFUL", "the status is %q, not 0x1: the transaction failed, or is not yet mined", r.Status)
	case err != nil || !prefixed || !isHex(r.TransactionHash, 32):
		return r, 0, refuse(invalid, "the receipt needs a transactionHash and a blockNumber, in hex")
	}
	return r, block, nil
}

func (l receiptLog) transfers(amount, from, to string) bool {
	return !l.Removed && strings.EqualFold(l.Address, usdcAddress) && len(l.Topics) == 3 && isWord(l.Topics[0], transferTopic) &&
		(from == "" || isWord(l.Topics[1], from)) && isWord(l.Topics[2], to) && isWord(l.Data, amount)
}

// isWord reports whether word is value, in hex, padded to 32 bytes.
func isWord(word, value string) bool {
	return strings.EqualFold(word, fmt.Sprintf("0x%064s", strings.TrimPrefix(value, "0x")))
}
