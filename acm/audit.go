package acm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/evidence"
)

// SessionsFolder holds a scope's evidence, within Folder.
const SessionsFolder = "sessions"

// An Audit is what is known of one scope.
type Audit struct {
	Authority Authority // whose last mandate is the scope's own
	// Files are the trail, the orientation and the sessions, by their paths within Folder.
	Files map[string][]byte
	// Mandated is when a mandate was first committed, or zero if that is not known.
	Mandated time.Time
	// History is the findings of [Change.Check], for each change to those files.
	History []Finding
	// ChangedSince returns the governed files that have been committed since a review. It may be nil.
	ChangedSince func(Reviewed) []string
}

// Reviewed tells which state of the work a review was of.
type Reviewed struct {
	Revision string // the commit that it names, if any
	entry    string
}

// In reports whether a version of the trail has the review.
func (r Reviewed) In(trail []byte) bool { return strings.Contains(loosely(trail), r.entry) }

// A Verdict is the result of an audit.
type Verdict struct {
	Scope    string `json:"scope"`
	Level    Level  `json:"level"`
	Entries  int    `json:"entries"`  // of the trail
	Sessions int    `json:"sessions"` // of evidence
	Convergence
	Findings []Finding `json:"-"`
}

type auditor struct {
	Audit
	scope    string
	source   string // of the trail
	trail    []passage
	chains   map[string]evidence.Chain // by session
	findings []Finding
}

// Check audits the scope.
func (a Audit) Check() Verdict {
	nearest := len(a.Authority.Mandates) - 1
	u := &auditor{Audit: a, scope: a.Authority.Mandates[nearest].Scope, chains: make(map[string]evidence.Chain)}
	u.checkMandate(a.Authority.Check(nearest))
	u.checkEffects(a.Authority.Mandates[nearest], a.Authority.Mandates[:nearest])
	u.findings = append(u.findings, a.History...)
	u.source = u.text(TrailFile)
	u.trail = readTrail(u.source)
	for _, name := range slices.Sorted(maps.Keys(a.Files)) {
		if IsSession(name) {
			u.checkSession(name)
		}
	}
	for i := range u.trail {
		u.checkEntry(i)
	}
	orientation := OrientationFile
	if a.Files[orientation] == nil {
		orientation = RetrospectFile
	}
	queue, hasQueue := readQueue(u.text(orientation))
	v := Verdict{Scope: u.scope, Level: Minimal, Entries: len(u.trail), Sessions: len(u.chains), Findings: u.findings}
	v.Convergence = u.converge(queue, hasQueue)
	if slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Severity == Error }) {
		v.Level = None
	} else if hasQueue && v.Sessions > 0 && v.Entries > 0 {
		v.Level = Full
	}
	return v
}

// IsSession reports whether a path within Folder is that of a session's file.
func IsSession(name string) bool {
	return path.Dir(name) == SessionsFolder && strings.EqualFold(path.Ext(name), ".jsonl")
}

func (u *auditor) add(severity, rule, name string, line int, hint, format string, args ...any) {
	u.findings = append(u.findings, Finding{rule, severity, path.Join(u.scope, Folder, name), line, fmt.Sprintf(format, args...), hint})
}

func (u *auditor) text(name string) string {
	text, stray, err := decode(u.Files[name])
	if err != nil {
		u.add(Error, "unreadable-file", name, 0, "save it as UTF-8 text", "%v", err)
	} else if stray > 0 {
		u.add(Warning, "stray-bytes", name, stray, "the rest was read; taking out a NUL byte is no rewrite", "this line has a NUL byte, or one that is not UTF-8")
	}
	return text
}

func (u *auditor) checkMandate(err error) {
	problem, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return
	}
	rule := "malformed-mandate"
	for cause, name := range map[error]string{ErrNoMandate: "missing-mandate", ErrUnconfirmed: "unconfirmed-mandate", ErrUncommitted: "uncommitted-mandate"} {
		if errors.Is(err, cause) {
			rule = name
		}
	}
	u.add(Error, rule, MandateFile, problem.Line, problem.Hint, "%v", problem.Err)
}

// checkEffects finds what a mandate allows in vain.
func (u *auditor) checkEffects(m Mandate, higher []Mandate) {
	for _, effect := range m.Allowed {
		if i := slices.IndexFunc(higher, func(h Mandate) bool { return !h.permits(effect) }); i >= 0 {
			u.add(Warning, "overruled-effect", MandateFile, 0, "the higher mandate wins; take the effect out of this one, or permit it there",
				"it allows %s, which %s rules out", effect, higher[i].Path())
		}
	}
}

func (u *auditor) checkSession(name string) {
	c := evidence.Verify(u.Files[name])
	if c.Break != nil {
		u.add(Error, "broken-chain", name, c.Break.Line, "restore the file from git; nothing after the break is evidence", "%v", c.Break)
	} else if c.Torn {
		u.add(Warning, "torn-entry", name, 0, "the proxy drops it when it next writes to this session", "the last line was cut short")
	}
	if len(c.Entries) == 0 {
		return
	}
	first, last := c.Entries[0], c.Entries[len(c.Entries)-1]
	session := strings.ToUpper(first.Session)
	if _, twice := u.chains[session]; !twice || strings.EqualFold(path.Base(name), session+".jsonl") {
		u.chains[session] = c
	}
	const hint = "a mandate authorises only the sessions that begin after it is committed"
	switch {
	case !first.Time.Before(u.Mandated):
	case last.Time.After(u.Mandated):
		u.add(Error, "late-mandate", name, first.Line, hint, "the session began at %s, and the mandate was committed during it", instant(first.Time))
	default: // a squash gives the mandate a later time, so this proves less
		u.add(Warning, "late-mandate", name, first.Line, hint, "the session ended before the mandate's first commit, at %s", instant(u.Mandated))
	}
	acted := slices.IndexFunc(c.Entries, func(e evidence.Entry) bool { return e.Act != nil })
	if acted >= 0 && !slices.ContainsFunc(u.trail, func(p passage) bool { return p.Step == Interpretation }) {
		u.add(Error, "work-before-interpretation", name, c.Entries[acted].Line, `have the agent run "engram9 acm begin" first, and compile`,
			"the model called a tool, and the trail has no interpretation")
	}
}

func (u *auditor) checkEntry(i int) {
	p, severity := u.trail[i], Error
	// The trail cannot be corrected in place, so owning up has to be enough.
	if p.ID != "" && slices.ContainsFunc(u.trail, func(later passage) bool { return later.Reverses == p.ID }) {
		severity = Warning
	}
	const hint = `the agent begins, and then withdraws the entry with "engram9 acm log --reverses ID"`
	if p.works && p.Step != Interpretation && !u.interpreted(i) {
		u.add(severity, "work-before-interpretation", TrailFile, p.Line, hint, "%s records work with no interpretation of the mandate before it", cmp.Or(p.Agent, "the entry"))
	}
	if p.ID == "" && p.Time.AddDate(0, 0, 2).Before(u.Mandated) { // its date may be in any zone
		u.add(Warning, "late-mandate", TrailFile, p.Line, "", "the entry is dated before the mandate's first commit, at %s", instant(u.Mandated))
	}
	for _, c := range p.Evidence {
		if why := u.contradiction(p, c); why != "" {
			u.add(severity, "contradicted-trace", TrailFile, p.Line, hint, "the entry cites %s, but %s", c, why)
		}
	}
}

// interpreted reports whether the entry at an index had an interpretation to stand on. The
// order of a trail follows merges, so those that engram9 wrote go by their times.
func (u *auditor) interpreted(i int) bool {
	work := u.trail[i]
	for j, p := range u.trail {
		switch {
		case p.Step != Interpretation:
		case work.ID == "" || p.ID == "":
			if j < i && (work.ID == "" || p.Agent == "" || strings.EqualFold(p.Agent, work.Agent)) {
				return true
			}
		case strings.EqualFold(p.Agent, work.Agent) && p.Digest == work.Digest && (p.Time.Before(work.Time) || p.Time.Equal(work.Time) && j < i):
			return true
		}
	}
	return false
}

// contradiction says how the evidence differs from what an entry cites, or is "".
func (u *auditor) contradiction(p passage, c Citation) string {
	chain, ok := u.chains[c.Session]
	if !ok {
		return "the evidence has no such session"
	}
	e, hash := chain.Entries[0], chain.Head.Hash
	if c.Seq != nil {
		if *c.Seq >= len(chain.Entries) {
			return "the session's chain ends before that"
		}
		if e = chain.Entries[*c.Seq]; *c.Seq+1 < len(chain.Entries) {
			hash = chain.Entries[*c.Seq+1].Prev
		}
	}
	switch {
	case c.Hash != "" && c.Hash != hash:
		return "that record has another hash"
	case c.Seq != nil && e.Error != nil:
		return "that exchange failed"
	case p.ID != "" && e.Time.Truncate(time.Second).After(p.Time):
		return "that was recorded later, at " + instant(e.Time)
	}
	return ""
}

func instant(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// A Finding is something in a scope that a principal should know.
type Finding struct {
	Rule     string `json:"rule"`     // such as "broken-chain"; docs/governance.md lists them
	Severity string `json:"severity"` // Error or Warning
	Path     string `json:"path"`     // from the top of the repository
	Line     int    `json:"line"`     // 0 for the whole file
	Message  string `json:"message"`
	Hint     string `json:"hint"`
}

// The severities. Only an error fails a check.
const (
	Error   = "error"
	Warning = "warning"
)

// A Level says how much of the specification a scope can be seen to keep.
type Level string

// The levels, lowest first.
const (
	None    Level = "none"    // there is an error
	Minimal Level = "minimal" // a mandate, interpretations before work, and a trail that only grew
	Full    Level = "full"    // also captured evidence, and a queue from which convergence can be told
)
