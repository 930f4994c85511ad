// Package work follows what a session does. From its commands, edits and remarks it
// finds what put each error right, and how the facts that the session was given fared.
package work

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge/failure"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/prose"
	"github.com/engram9/engram9/internal/text/shell"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Step is a command line, an edit or a remark, without secrets or anything that a tool printed.
type Step struct {
	ID    string    `json:"id,omitempty"`
	Time  time.Time `json:"time,omitzero"`
	Agent string    `json:"agent,omitempty"` // the subagent that took it

	Ran    []string            `json:"ran,omitempty"` // its pipelines, but for those that only look
	Failed bool                `json:"failed,omitempty"`
	Error  failure.Fingerprint `json:"error,omitzero"`   // of a run that passed too, to know what it always prints
	Blamed []string            `json:"blamed,omitempty"` // the arguments that its error complains of
	Edited []string            `json:"edited,omitempty"` // "" stands for files that cannot be told
	Values []string            `json:"values,omitempty"` // hashes of the distinctive words that it ran or wrote

	ByUser     bool   `json:"by_user,omitempty"`
	Cause      string `json:"cause,omitempty"`      // why something failed
	Correction string `json:"correction,omitempty"` // what the user says is not so
}

// A Reader makes steps of one session's messages, in order.
type Reader struct {
	Top    string // of the work tree, from which files are named
	Redact func(string) string

	printed  []string // by the latest failures, which a remark must not quote
	calm     int      // runs since the last of those
	doubtful bool     // since the last prompt, the agent has read words that are not its user's
}

const (
	maxCommand = 300
	maxRemark  = 300
)

// Step returns the step that m is, if it is one.
func (r *Reader) Step(m transcript.Message) (s Step, ok bool) {
	s = Step{ID: m.ID, Time: m.Time}
	if m.Role == transcript.User {
		r.doubtful = m.Headless
	}
	switch r.doubtful = r.doubtful || m.Fetched; {
	case m.Role != transcript.Tool && r.doubtful:
	case m.Role != transcript.Tool:
		r.remark(&s, m)
		return s, s.ByUser || s.Cause != ""
	case m.Command != "":
		r.run(&s, m)
	case m.Result != transcript.Failed:
		s.Edited, s.Values = slices.Clone(m.Edited), r.values(m.Wrote)
	}
	for i, name := range s.Edited {
		s.Edited[i] = r.Redact(r.shown(name))
	}
	return s, len(s.Ran)+len(s.Edited) > 0
}

// unfinished is what hosts say of a command that has no result, or none of its own.
var unfinished = lazy.Regexp(`^(?:Command running in background|The user doesn.t want to|Permission (?:for this tool|to use)|\[Request interrupted|<tool_use_error>)|(?m)^Process running with session`)

func (r *Reader) run(s *Step, m transcript.Message) {
	if unfinished().MatchString(m.Text) {
		return
	}
	line := shell.Parse(m.Command)
	var main command
	for _, parsed := range line.Commands {
		switch c := commandOf(parsed); {
		case c.edits() != nil:
			s.Edited = append(s.Edited, c.edits()...)
		case c.role == looks:
		case len(c.Text) > maxCommand || strings.Contains(c.Text, "\n"):
			s.Edited = append(s.Edited, "") // it could have done anything
		default:
			if last := len(s.Ran) - 1; c.Piped && last >= 0 && strings.HasPrefix(c.Text, main.Text) {
				s.Ran = s.Ran[:last]
			}
			if s.Ran = append(s.Ran, r.Redact(c.Text)); c.role != moves {
				main = c
			}
		}
	}
	if len(s.Ran)+len(s.Edited) > 0 {
		s.Values = r.values(m.Command)
	}
	if main.program == "" {
		return
	}
	// A line that ends by looking, as with grep, has the status of that.
	if last := commandOf(line.Commands[len(line.Commands)-1]); m.Result == transcript.Unknown || line.Masked && (m.Result == transcript.Succeeded || last.role == looks) {
		s.Failed = failure.Shown(m.Text)
		if !s.Failed && m.Result == transcript.Failed {
			s.Ran = nil // there is no telling
		}
	} else {
		s.Failed = m.Result == transcript.Failed
	}
	if r.calm++; s.Failed || r.calm <= maxDistance { // any later, and it ends no error
		s.Error = failure.Of(main.name(), m.Text)
	}
	if s.Failed {
		r.calm = 0
		r.printed = append(r.printed[max(0, len(r.printed)-3):], strings.Join(wordsOf(m.Text[:min(len(m.Text), maxMessage)]), " "))
		for _, word := range main.operands[:min(len(main.operands), 4)] {
			if !strings.Contains(word, "/") && strings.Contains(m.Text, word) && r.Redact(main.Text) == main.Text && failure.Blames(m.Text, word) {
				s.Blamed = append(s.Blamed, word)
			}
		}
	}
}

// shown names a file from the top of the work tree, or by its last two parts if it is elsewhere.
func (r *Reader) shown(name string) string {
	if rel, err := filepath.Rel(r.Top, name); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	if name = filepath.ToSlash(name); path.IsAbs(name) || filepath.IsAbs(name) {
		return path.Join("…", path.Base(path.Dir(name)), path.Base(name))
	}
	return strings.TrimPrefix(name, "./")
}

var (
	trouble = `(?:fail\w*|error|broke\w*|crash\w*|happen\w*|refus\w+|problem|issue)`
	stating = lazy.Regexp(`(?i)\b(?:(?:root )?cause(?: of [^.]+?)?(?: is| was|:)|caused by|the (?:real |actual |underlying )?(?:problem|issue|reason|culprit)(?: here)? (?:is|was)|turn(?:s|ed) out|` +
		`(?:that|this|it)(?:['’]s| is| was) because|` + trouble + `\b.*\b(?:because|due to|since|when(?:ever)?|means)|because\b.*\b` + trouble + `)`)
	hedged = lazy.Regexp(`(?i)\?|\b(?:maybe|perhaps|probably|possibly|likely|might|may be|could be|not sure|i (?:think|guess|suspect)|let me|let['’]s|i['’]ll|whether|unrelated|pre-existing)\b`)
	fenced = lazy.Regexp("(?s)```.*?(?:```|$)|(?m)^>.*$")
)

// maxMessage is the most that is searched for remarks. More is something pasted.
const maxMessage = 8 << 10

func (r *Reader) remark(s *Step, m transcript.Message) {
	s.ByUser = m.Role == transcript.User
	text := fenced().ReplaceAllString(m.Text[:min(len(m.Text), maxMessage)], "\n")
	if s.ByUser && len(text) <= 2*maxRemark && disputing().MatchString(text) {
		s.Correction = r.unquoted(r.Redact(strings.TrimSpace(text)))
	}
	if len(r.printed) == 0 || !stating().MatchString(text) {
		return
	}
	for line := range strings.Lines(r.Redact(text)) {
		for sentence := range prose.Sentences(strings.Trim(line, " \t\r\n-#"), prose.Written) {
			if len(sentence) <= maxRemark && stating().MatchString(sentence) && !hedged().MatchString(sentence) {
				s.Cause = r.unquoted(strings.ReplaceAll(strings.TrimSpace(sentence), "**", ""))
				return
			}
		}
	}
}

// quotation is how many words in a row make a remark a quotation of what was printed.
const quotation = 5

// unquoted returns a remark with … for whatever it repeats of an error.
func (r *Reader) unquoted(remark string) string {
	spans, words := word().FindAllStringIndex(remark, -1), wordsOf(remark)
	printed := func(words []string) bool {
		phrase := strings.Join(words, " ")
		return slices.ContainsFunc(r.printed, func(p string) bool { return strings.Contains(p, phrase) })
	}
	var kept strings.Builder
	from := 0
	for i := 0; i+quotation <= len(words); i++ {
		end := i + quotation - 1
		for end < len(words) && printed(words[i:end+1]) {
			end++
		}
		if end-i >= quotation {
			kept.WriteString(remark[from:spans[i][0]] + "…")
			from, i = spans[end-1][1], end-1
		}
	}
	return kept.String() + remark[from:]
}

var word = lazy.Regexp(`[\pL\pN_]+`)

func wordsOf(text string) []string {
	words := word().FindAllString(text, -1)
	for i, w := range words {
		words[i] = strings.ToLower(w)
	}
	return words
}

// value matches a word that nobody would write by chance: a name in code, or a long number.
var value = lazy.Regexp(`\b(?:\w*[A-Za-z0-9]_\w+|[a-z]{2,}[A-Z]\w{2,}|[A-Z][a-z]+[A-Z][a-z]\w+|[a-z]+(?:-[a-z]+)+-\d+|\d{4,6}|\d+\.\d+\.\d+)\b`)

const maxValues = 48

func (r *Reader) values(text string) (hashes []string) {
	if text = text[:min(len(text), maxMessage)]; !value().MatchString(text) {
		return nil
	}
	for _, v := range value().FindAllString(r.Redact(text), -1) {
		if hash := hashOf(v); len(hashes) < maxValues && !slices.Contains(hashes, hash) {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

func hashOf(value string) string { return naming.Hash(value, 8) }
