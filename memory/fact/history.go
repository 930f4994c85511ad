package fact

import (
	"time"

	"github.com/engram9/engram9/compiler/event"
)

// An Entry is an item in a history, and the proof of who recorded it.
type Entry struct {
	Item
	Conflict bool `json:"conflict"`
	Proof
	Closed *Closure `json:"closed"` // set if it was retracted, ended or purged

	Inferred []Inference `json:"inferred,omitempty"` // those of its outcomes that nobody stated, oldest first
}

// An Inference is an outcome that was drawn from what a session did.
type Inference struct {
	Result event.Result `json:"result"`
	Why    string       `json:"why"` // what was seen; "" once it has been shared
	At     time.Time    `json:"at"`
}

// A Closure is the retraction, end or purge of a belief.
type Closure struct {
	ID     string    `json:"id"`
	Reason string    `json:"reason"`
	Actor  string    `json:"actor"`
	At     time.Time `json:"at"` // when it was recorded
	Proof
}

// A Proof ties an event to a key and a commit.
type Proof struct {
	Commit string `json:"commit"` // that added its log file; "" until there is one
	Signed bool   `json:"signed"` // its log file's seal holds

	Via        event.Via `json:"via"`         // what its actor's name was given over
	SignerName string    `json:"signer_name"` // whose key is behind a good seal
	Byline     string    `json:"byline"`      // those and the actor, as people are shown them: "Bob, for Alice"

	Seal            Verdict `json:"seal"`
	Signer          string  `json:"signer"`        // the fingerprint of the key behind a good seal
	SignerListed    bool    `json:"signer_listed"` // that key is in the store's signers/
	CommitSignature Verdict `json:"commit_signature"`
	Shallow         bool    `json:"shallow"` // the clone's history begins at Commit, so the true one may be older
}

// A Verdict is the result of checking a signature.
type Verdict string

// The verdicts.
const (
	Good      Verdict = "good"
	Bad       Verdict = "bad"
	Unsigned  Verdict = "unsigned"
	Unchecked Verdict = "unchecked" // a commit's OpenPGP or X.509 signature, which takes a keyring to check
)

// A Transition is one belief giving way to another.
type Transition struct {
	From      string    `json:"from"` // the old text
	To        string    `json:"to"`   // the new text
	ChangedAt time.Time `json:"changed_at"`
	FromID    string    `json:"from_id"`
	ToID      string    `json:"to_id"`
	Reason    string    `json:"reason"` // from the new text; "" if it gives none
	Guess     Guess     `json:"guess,omitempty"`
}

// A Guess says how sure it is that a fact gave way to another. It is empty if someone said so.
type Guess string

// The guesses.
const (
	Probable Guess = "probable"
	Possible Guess = "possible" // they are about the same thing, and both may hold
)

// An Arc is the values that one key, or one chain of facts, has had.
type Arc struct {
	Summary string `json:"summary"` // "database: Postgres → Mongo"
	Steps   []Step `json:"steps"`   // oldest first
}

// A Step is a value, or the end of the one before.
type Step struct {
	Value  string    `json:"value"`
	Reason string    `json:"reason"` // in the words of whoever made the change; "" if they gave none
	At     time.Time `json:"at"`
	ID     string    `json:"id"`              // of the belief, or of the event that ended it
	Guess  Guess     `json:"guess,omitempty"` // whether it took the place of the one before
}

// A Choice is what a loose name was taken to mean.
type Choice struct {
	Fact *Ref `json:"fact"` // nil for the whole subject
}

// A Stage is a step in the life of an execution memory: the execution that it came
// from, a grant, a ruling on a proposal, or an evaluation.
type Stage struct {
	ID       string     `json:"id"`
	Kind     event.Kind `json:"kind"` // execution, grant, influence or evaluation
	Text     string     `json:"text"`
	Actor    string     `json:"actor"`
	At       time.Time  `json:"at"`
	Memories []string   `json:"memories"` // the entries that it concerns
	Proof
}
