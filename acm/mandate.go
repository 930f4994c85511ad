package acm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/text/textfile"
)

// Why a mandate does not count. Test for them with errors.Is.
var (
	ErrNoMandate   = errors.New("the scope has no mandate")
	ErrMalformed   = errors.New("the mandate cannot be read")
	ErrUnconfirmed = errors.New("the mandate is not confirmed")
	ErrUncommitted = errors.New("the mandate is not committed")
)

// MaxMandate is the most bytes that a mandate's file may have.
const MaxMandate = 4 << 20

// A Mandate is one scope's destination.md: what its principals want done.
type Mandate struct {
	// Scope is the folder that holds .acm/, from the top of the repository and with
	// forward slashes: ".", "services/api", or ".." for a workspace.
	Scope string `json:"scope"`
	Dir   string `json:"-"` // that folder on disk, if it was read from one

	Text   string `json:"text"`   // the whole file, as UTF-8 with LF line ends and no BOM
	Body   string `json:"-"`      // Text without its frontmatter
	Digest string `json:"digest"` // "sha256:" and the hex digest of Text

	Principals []Principal `json:"principals"`
	Allowed    []string    `json:"allowed_effects"` // if Restricted, the only effects that it allows
	Restricted bool        `json:"restricted"`      // it lists allowed effects, even if none
	Denied     []string    `json:"denied_effects"`
	Protected  []string    `json:"protected"` // patterns of the paths that only a principal may change

	// Signer is the fingerprint of the key whose signature holds over Text, or "".
	// It need not be a principal's.
	Signer string `json:"signer"`

	Committed   bool   `json:"committed"`   // HEAD holds this very text
	Commit      string `json:"commit"`      // that HEAD, if Committed
	Unversioned bool   `json:"unversioned"` // it is outside git, where nothing can be committed

	// Problem wraps ErrNoMandate or ErrMalformed if the file is no mandate.
	Problem error `json:"-"`

	signed bool // there is a confirmation, whether or not it holds
}

// A Principal is someone who may confirm a mandate.
type Principal struct {
	Name        string `json:"name"` // the comment after the key; may be empty
	Fingerprint string `json:"fingerprint"`
}

// ReadMandate reads a scope's destination.md and its confirmation. Either is nil
// if there is no such file. What git knows of it is for the caller to fill in.
func ReadMandate(scope string, file, confirmation []byte) Mandate {
	m := Mandate{Scope: scope, Principals: []Principal{}, Allowed: []string{}, Denied: []string{}, Protected: []string{}, signed: confirmation != nil}
	if problem := m.read(file); problem != nil {
		m.Problem = problem.At(m.Path(), problem.Line)
	}
	armored, _ := textfile.Decode(confirmation)
	// ssh-keygen signs the file as it is on disk.
	for _, message := range [][]byte{[]byte(m.Text), file} {
		if key, err := signing.Verify(Namespace, message, []byte(strings.TrimSpace(armored))); err == nil {
			m.Signer = key.Fingerprint()
			break
		}
	}
	return m
}

func (m *Mandate) read(file []byte) *fault.Error {
	const write = "a principal writes what the work is, what success looks like and its constraints, and commits that"
	if file == nil {
		return fault.New("%w", ErrNoMandate).Next(`"engram9 acm init" drafts one; %s`, write)
	}
	if len(file) > MaxMandate {
		return malformed(0, "it is over %d MiB", MaxMandate>>20).Next("shorten it")
	}
	text, err := textfile.Decode(file)
	if err != nil {
		return malformed(0, "%w", err).Next("save it as UTF-8 text")
	}
	m.Text, m.Digest = text, textDigest(text)
	if problem := m.readTerms(); problem != nil {
		return problem
	}
	switch words := strings.Fields(m.Body); {
	case len(words) == 0:
		return fault.New("%w: the file has no text", ErrNoMandate).Next(write)
	case slices.Equal(words, strings.Fields(draftBody)):
		return fault.New("%w: the file is still the draft", ErrNoMandate).Next(write)
	}
	return nil
}

func malformed(line int, format string, args ...any) *fault.Error {
	return fault.New("%w: %w", ErrMalformed, fmt.Errorf(format, args...)).At("", line)
}

const digestPrefix = "sha256:"

func textDigest(text string) string {
	return fmt.Sprintf("%s%x", digestPrefix, sha256.Sum256([]byte(text)))
}

// Path returns the mandate's file, from the top of the repository.
func (m Mandate) Path() string { return path.Join(m.Scope, Folder, MandateFile) }

func (m Mandate) permits(effect string) bool {
	same := func(listed string) bool { return strings.EqualFold(listed, strings.TrimSpace(effect)) }
	return !slices.ContainsFunc(m.Denied, same) && (!m.Restricted || slices.ContainsFunc(m.Allowed, same))
}
