package work

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/judge/failure"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
)

// A Fix is what was done between an error and the run that no longer had it.
type Fix struct {
	Error  failure.Fingerprint `json:"error"`
	Time   time.Time           `json:"time"`
	Failed string              `json:"failed"`           // the command line
	Ran    []string            `json:"ran,omitempty"`    // in between
	Edited []string            `json:"edited,omitempty"` // in between
	Passed string              `json:"passed,omitempty"` // the variant of Failed that worked, if it took one
	Cause  string              `json:"cause,omitempty"`
	ByUser bool                `json:"by_user,omitempty"` // who stated Cause
}

// Text words the fix as a report of what happened, and not as an order.
func (f Fix) Text() string {
	var done []string
	if len(f.Edited) > 0 {
		done = append(done, "editing "+spans(f.Edited, ", "))
	}
	if len(f.Ran) > 0 {
		done = append(done, "running "+spans(f.Ran, ", then "))
	}
	text := markdown.Code(f.Failed) + " failed this way, and passed"
	if f.Passed != "" {
		text += " as " + markdown.Code(f.Passed)
	}
	if len(done) > 0 {
		text += " after " + strings.Join(done, " and ")
	} else if f.Passed == "" {
		text += " later"
	}
	switch {
	case f.Cause == "":
		return text + "."
	case f.ByUser:
		return text + ". The user said: " + f.Cause
	}
	return text + ". The agent said: " + f.Cause
}

func spans(texts []string, between string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = markdown.Code(text)
	}
	return strings.Join(quoted, between)
}

const (
	maxDistance = 40 // steps from an error to its fix
	maxChanges  = 4  // commands, or files. With more, nobody can tell which helped.
)

// A move is a step with its commands parsed.
type move struct {
	Step
	commands []command
}

// Fixes returns what put the errors of some steps right, oldest first. It also returns
// the errors that went away with nothing done, since no fix of those can be believed.
func Fixes(steps []Step) (fixes []Fix, flaky []failure.Fingerprint) {
	if !slices.ContainsFunc(steps, func(s Step) bool { return s.Failed }) {
		return nil, nil
	}
	moves := make([]move, len(steps))
	for i, s := range steps {
		moves[i] = move{s, commandsIn(s.Ran)}
	}
	for i, m := range moves {
		if !m.Failed || len(m.Error.Lines) == 0 || len(m.commands) == 0 {
			continue
		}
		switch a, ok := attemptOn(moves[i:min(i+maxDistance, len(moves))]); {
		case !ok:
		case a.untouched() && slices.ContainsFunc(fixes, func(f Fix) bool { return f.Time.Equal(a.Time) && f.Error.Within(a.Error) }):
		case a.untouched():
			flaky = append(flaky, a.Error)
		case a.believable():
			fixes = append(fixes, a.Fix)
		}
	}
	return fixes, flaky
}

// An attempt is the way from an error to a pass, which may or may not be a fix.
type attempt struct {
	Fix
	failed  move
	unknown []string // commands that may have changed something
	source  bool     // the code was changed
	unsafe  bool     // something was run that should not be repeated on our word
}

// attemptOn follows the failure that moves begin with. ok is false if it never passed.
func attemptOn(moves []move) (a attempt, ok bool) {
	failed := moves[0]
	a = attempt{Fix: Fix{Error: failed.Error, Failed: strings.Join(failed.Ran, " && ")}, failed: failed}
	gone, distracted := false, false // this error no longer shows; another has come since
	for i, m := range moves[1:] {
		kin, extra := failed.retriedBy(m, i == 0)
		if kin != unrelated && m.Failed && failed.Error.Within(m.Error) {
			if len(a.Ran) > 0 && i+2 < len(moves) && !moves[i+2].Failed && slices.Equal(moves[i+2].Ran, m.Ran) {
				continue // what was started needed a moment
			}
			return a, false // that was not it, and the later failure is followed in its turn
		}
		if !gone || !slices.ContainsFunc(m.Edited, isSource) {
			a.edit(m.Edited)
		}
		if m.Cause != "" && !distracted && (m.ByUser || !a.ByUser) {
			a.Cause, a.ByUser = m.Cause, m.ByUser
		}
		switch {
		case m.Failed:
			gone, distracted = gone || kin != unrelated, true
		case kin == unrelated:
			a.run(m.commands)
		default:
			if a.run(extra); kin == variant {
				a.Passed = m.Ran[len(m.Ran)-1]
			}
			if after := moves[i+2:]; len(after) > 0 && after[0].Cause != "" && !distracted && !a.ByUser {
				a.Cause, a.ByUser = after[0].Cause, after[0].ByUser
			}
			if len(a.Ran) == 0 && a.Passed == "" && len(a.Edited) == 0 && a.Error.Kind != failure.Transient && a.Error.Kind != failure.Mismatch {
				a.Ran = a.unknown
			}
			a.Time, a.Error = m.Time, a.Error.Without(m.Error)
			return a, len(a.Error.Lines) > 0
		}
	}
	return a, false
}

// retriedBy returns what later is to m, and the commands that it runs first and m did not.
func (m move) retriedBy(later move, next bool) (kin kinship, extra []command) {
	blamed := m.Blamed
	if !next {
		blamed = nil
	}
	rest := later.commands
	for i, c := range m.commands {
		at := slices.IndexFunc(rest, func(l command) bool { return c.kinship(l, blamed) != unrelated })
		switch {
		case at >= 0:
			if c.kinship(rest[at], blamed) == variant && i < len(m.commands)-1 {
				extra = append(extra, rest[at])
			}
			kin, extra, rest = c.kinship(rest[at], blamed), append(extra, rest[:at]...), rest[at+1:]
		case c.role != moves || slices.ContainsFunc(rest, func(l command) bool { return l.role == moves }):
			return unrelated, nil // it leaves something out, or runs elsewhere
		}
	}
	if kin == variant && len(rest) > 0 {
		return unrelated, nil
	}
	return kin, extra
}

var (
	setting = lazy.Regexp(`(?i)^\.|^[^.]+$|\.(?:jsonc?|ya?ml|toml|ini|cfg|conf|env|mod|sum|work|lock|properties|xml|gradle|kts|mk|cmake|nix|csproj)$|\.(?:config|setup)\.|^(?:requirements.*\.txt|CMakeLists\.txt|conftest\.py|setup\.py|settings\.py|build\.rs|Dockerfile.*)$`)
	sample  = lazy.Regexp(`(?i)testdata|fixtures|snapshots|golden`)
	notes   = lazy.Regexp(`(?i)\.(?:md|rst|log)$`)

	// reverting swaps the code for other code. keeping is the rest of git's everyday work.
	reverting = lazy.Regexp(`^git (?:stash|checkout|switch|restore|reset|revert|apply|pull|merge|rebase|cherry-pick)$`)
	keeping   = lazy.Regexp(`^(?:git (?:add|commit|push|tag|mv|rm)|gh|curl|wget)\b`)
	reckless  = lazy.Regexp(`\|\s*(?:sudo )?(?:ba|z)?sh\b|\$\((?:curl|wget)|\brm -\w*r\w* +["']?(?:/|~|\$HOME|\*|\.)/?["']?(?: |$)|git (?:reset --hard|clean -\w*f|push.* (?:-f|--force))`)
)

func isSource(file string) bool {
	return file == "" || !notes().MatchString(file) && (!setting().MatchString(path.Base(file)) || sample().MatchString(file))
}

func (a *attempt) edit(files []string) {
	for _, file := range files {
		if a.source = a.source || isSource(file); file != "" && !notes().MatchString(file) && !slices.Contains(a.Edited, file) {
			a.Edited = append(a.Edited, file)
		}
	}
}

// run takes in commands that succeeded.
func (a *attempt) run(commands []command) {
	inGit := a.failed.commands[len(a.failed.commands)-1].program == "git"
	for i, c := range commands {
		list := &a.Ran
		switch missing := a.Error.Kind == failure.Missing; {
		case c.role == moves:
			if !missing || slices.Contains(a.failed.Ran, c.Text) || i < len(commands)-1 {
				continue
			}
			list = &a.unknown
		case inGit && c.program == "git":
		case reverting().MatchString(c.name()):
			a.source = true
			continue
		case keeping().MatchString(c.name()), c.role == checks && !(missing && c.program != "go" && strings.Contains(c.Text, "build")):
			continue
		case c.role != repairs:
			list = &a.unknown
		}
		if a.unsafe = a.unsafe || reckless().MatchString(c.Text); !slices.Contains(*list, c.Text) {
			*list = append(*list, c.Text)
		}
	}
}

func (a attempt) changed() bool { return len(a.Ran)+len(a.Edited) > 0 || a.Passed != "" }

func (a attempt) untouched() bool {
	return !a.changed() && !a.source && !a.ByUser && len(a.unknown) == 0
}

func (a attempt) believable() bool {
	switch {
	case a.unsafe, len(a.Ran) > maxChanges, len(a.Edited) > maxChanges:
		return false
	case a.Error.Kind == failure.Mismatch && len(a.Edited) > 0, a.Error.InCode() && a.source:
		return false // red, then green: the next time it will be other code
	case a.source && len(a.Ran) == 0 && a.Passed == "":
		return a.Cause != "" && len(a.Edited) > 0 // the names of source files help nobody without the reason
	}
	return a.changed() || a.ByUser
}
