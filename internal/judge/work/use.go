package work

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/alike"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/search"
)

// A Use is how a fact fared in a session. The zero value says that there is no telling.
type Use struct {
	Result event.Result
	Why    string // in our own words, since it outlives the session's records
	// Instead is what the user said to correct it, if that can stand alone.
	Instead string
}

// UseOf returns what the steps that followed a fact's being given show of it. files are those that it is tied to.
func UseOf(text string, files []string, steps []Step) (u Use) {
	f := fact{text, files, affirmed(text)}
	touched, inTurn := false, false
	for _, s := range steps {
		if s.Correction != "" && f.correctedBy(s.Correction, inTurn) {
			return Use{Result: event.Failure, Why: "the user corrected it", Instead: f.standing(s.Correction)}
		}
		commands := commandsIn(s.Ran)
		ran := slices.IndexFunc(commands, f.names)
		touches := f.touchedBy(s)
		touched, inTurn = touched || touches, (inTurn || touches || ran >= 0) && !s.ByUser
		isCheck := slices.ContainsFunc(commands, func(c command) bool { return c.role == checks })
		switch {
		case ran >= 0 && !s.Failed:
			u = Use{Result: event.Success, Why: itPassed}
		case u.Why == itPassed:
		case ran >= 0 && !s.Error.InCode() && !slices.ContainsFunc(slices.Delete(commands, ran, ran+1), mayFail):
			u = Use{Result: event.Failure, Why: "its command failed"}
		case u.Result == event.Failure || !touched || !isCheck:
		case s.Failed:
			u = Use{} // the last check counts
		default:
			u = Use{Result: event.Success, Why: "a check passed after its file or value was touched"}
		}
	}
	return u
}

const itPassed = "its command was run, and passed"

func mayFail(c command) bool { return c.role != moves && c.program != "export" }

type fact struct {
	text  string
	files []string
	holds string // text, without what it rules out
}

var (
	// denial runs from a word that rules something out to the end of its clause.
	denial = lazy.Regexp(`(?i)\b(?:not|never|no longer|nobody|\w+n['’]t|avoid|stop|instead of|rather than|without)\b(?:[^,;.!—]|[.,]\S)*`)
	// dismissal is a clause that names something, and then says that it does not hold.
	dismissal = lazy.Regexp(`(?i)(?:[^,;.!—]|[.,]\S)*\b(?:(?:is|are|was|were|been)(?: now)? (?:wrong|gone|outdated|obsolete|deprecated|removed|retired|renamed|replaced|broken|out of date)|` +
		`(?:does ?n['’o]t|no longer) (?:works?|exists?))\b`)
	disputing = lazy.Regexp(`(?i)^\W*(?:no|nope|wrong|actually)\b|\b(?:wrong|incorrect|outdated|out of date|obsolete|deprecated|gone|removed|retired|renamed|replaced|no longer|any ?more|instead|` +
		`not (?:true|right|correct)|(?:don['’]?t|do not|never|stop) (?:us|run))|, not `)
	refuting = lazy.Regexp(`(?i)\b(?:that|this|it|memory|note|fact)(?:['’]s| is| was) (?:wrong|incorrect|outdated|out of date|stale|no longer (?:true|right|the case)|not (?:true|right|correct))`)
	codeSpan = lazy.Regexp("`([^`\n]+)`")
	fileName = lazy.Regexp(`[\w.-]*\w(?:/[\w.-]*\w)+/?|\b[\w-]+\.[a-z]{2,4}\b|\bMakefile\b`)
	year     = lazy.Regexp(`^(?:19|20)\d\d$`)
	handsOff = lazy.Regexp(`(?i)\b(?:never|not|n['’]t)(?: be)? (?:edit|touch|modif|chang)|\bis generated\b`)
	// goesOn is what shows a command in plain text to be longer than the words that matched.
	goesOn, beganEarlier = lazy.Regexp(`^(?:[\w:/=-]|\.\w| -{1,2}\w| \./)`), lazy.Regexp(`(?:[\w/-]|\w=\S* | -m | run )$`)
)

func affirmed(text string) string {
	return denial().ReplaceAllString(dismissal().ReplaceAllString(text, ""), "")
}

// names reports whether c is a command that f says to run.
func (f fact) names(c command) bool {
	if c.role == moves || c.program == "" {
		return false
	}
	for _, span := range codeSpan().FindAllStringSubmatch(f.holds, -1) {
		for _, told := range commandsIn(span[1:]) {
			if len(told.Words) > 0 && told.Program() == c.Program() && (len(told.Words) > 1 || len(c.operands) == 0 || c.role == checks) &&
				len(without(told.Words, c.Words))+len(without(told.Env, c.Env)) == 0 {
				return true
			}
		}
	}
	plain := codeSpan().ReplaceAllString(f.holds, "…")
	phrase := strings.Join(slices.Concat(c.Env, slices.DeleteFunc(slices.Clone(c.Words), cosmetic().MatchString)), " ")
	before, after, found := strings.Cut(plain, phrase)
	before = strings.TrimSuffix(before, "run ") // the verb, unless a program's name comes before it
	return found && !goesOn().MatchString(after) && !beganEarlier().MatchString(before) && (strings.ContainsAny(phrase, " /") || c.role == checks && phrase != "make")
}

// touchedBy reports whether s edits a file that f is about, or has one of its values.
func (f fact) touchedBy(s Step) bool {
	for _, name := range append(fileName().FindAllString(f.holds, -1), f.files...) {
		name = strings.Trim(name, "/")
		if !handsOff().MatchString(f.text) && slices.ContainsFunc(s.Edited, func(file string) bool { return strings.Contains("/"+file+"/", "/"+name+"/") }) {
			return true
		}
	}
	return slices.ContainsFunc(f.values(), func(v string) bool { return slices.Contains(s.Values, hashOf(v)) })
}

func (f fact) values() []string {
	return slices.DeleteFunc(value().FindAllString(f.holds, -1), year().MatchString)
}

// marks returns what f tells that a reader could not have guessed.
func (f fact) marks() []string {
	marks := append(f.values(), fileName().FindAllString(f.holds, -1)...)
	for _, span := range codeSpan().FindAllStringSubmatch(f.holds, -1) {
		marks = append(marks, span[1])
	}
	return marks
}

// correctedBy reports whether a remark of the user's goes against f. Often one only repeats a
// fact that the agent ignored. justUsed says that f was used since the user last spoke.
func (f fact) correctedBy(remark string, justUsed bool) bool {
	holds := affirmed(remark)
	marks := f.marks()
	if slices.ContainsFunc(marks, func(m string) bool { return strings.Contains(remark, m) && !strings.Contains(holds, m) }) && (justUsed || related(f.text, remark) >= 2) {
		return true
	}
	for _, clause := range append(denial().FindAllString(remark, -1), dismissal().FindAllString(remark, -1)...) {
		if justUsed && sharesPhrase(f.holds, clause) && !sharesPhrase(holds, clause) {
			return true
		}
	}
	if refuting().MatchString(remark) && (justUsed && related(f.text, remark) >= 1 || related(f.text, remark) >= 2) {
		return len(without(fact{holds: holds}.marks(), marks)) > 0 && !slices.ContainsFunc(marks, func(m string) bool { return strings.Contains(holds, m) }) ||
			alike.Updates(f.text, lead().ReplaceAllString(remark, ""))
	}
	return alike.Updates(f.text, lead().ReplaceAllString(remark, ""))
}

// standing returns a correction of f without its lead-in, if it is one short line that names what it corrects.
func (f fact) standing(remark string) string {
	remark = lead().ReplaceAllString(remark, "")
	if len(remark) > maxRemark || strings.ContainsAny(remark, "\n?…«") || !slices.ContainsFunc(f.marks(), func(m string) bool { return strings.Contains(remark, m) }) {
		return ""
	}
	return remark
}

var lead = lazy.Regexp(`(?i)^(?:\W*(?:no|nope|wrong|actually|(?:that|this|it)(?:['’]s| is) [^,.:;—]+)[,.:;!—\s]+)+`)

var rejecting = lazy.Regexp(`(?i)^\W*(?:no|nope|wrong)\s*(?:[,.:;!—]|$)`)

// Rejects reports whether a message of the user's opens by saying that the reply before it was wrong.
func Rejects(message string) bool {
	opening := message[:min(len(message), maxRemark)]
	return rejecting().MatchString(opening) || refuting().MatchString(opening)
}

// related counts the telling words of a remark that a text has.
func related(text, remark string) int { return search.Matches(text, search.Terms(remark)) }

// sharesPhrase reports whether text has two telling words that stand together in clause.
func sharesPhrase(text, clause string) bool {
	words, telling := wordsOf(clause), search.Terms(clause)
	text = " " + strings.Join(wordsOf(text), " ") + " "
	for i := 1; i < len(words); i++ {
		if slices.Contains(telling, words[i]) && (slices.Contains(telling, words[i-1]) || words[i-1] == "make") && strings.Contains(text, " "+words[i-1]+" "+words[i]+" ") {
			return true
		}
	}
	return false
}
