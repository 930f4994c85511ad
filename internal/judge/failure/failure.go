// Package failure tells one error from another by what a command printed. It keeps
// only hashes, which serve to know the error again and cannot give its text back.
package failure

import (
	"regexp"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Kind says where the fault is likely to lie.
type Kind string

const (
	Mismatch  Kind = "mismatch"  // an assertion does not hold, or a file does not parse
	Code      Kind = "code"      // the code does not compile, or has a plain bug
	Transient Kind = "transient" // it may pass if tried again
	Missing   Kind = "missing"   // a file, a package or a program is not there
)

// A Fingerprint stands for an error. The zero value is that of output which says nothing of one.
type Fingerprint struct {
	Lines []string `json:"lines"` // a hash of each line that says what is wrong
	Kind  Kind     `json:"kind,omitempty"`
}

// Within reports whether all that was wrong in f is wrong in other too.
func (f Fingerprint) Within(other Fingerprint) bool {
	return len(f.Lines) > 0 && !slices.ContainsFunc(f.Lines, func(l string) bool { return !slices.Contains(other.Lines, l) })
}

// Without returns f without the lines that other has.
func (f Fingerprint) Without(other Fingerprint) Fingerprint {
	f.Lines = slices.DeleteFunc(slices.Clone(f.Lines), func(l string) bool { return slices.Contains(other.Lines, l) })
	return f
}

// InCode reports whether the error is the ordinary kind that comes of working on the code.
func (f Fingerprint) InCode() bool { return f.Kind == Mismatch || f.Kind == Code }

var (
	// frame is a line that is the same for many errors, or that quotes the source.
	frame = lazy.Regexp(`^(?:at |File "|Traceback |goroutine \d|created by |--- |=== |FAIL|ERROR \S+(?: - |$)|ERROR at |ERROR collecting|PASS|ok\s|\?\s|# |> |\$ |\d*\s*\||--> |= |[_=^~✓✔●❯-]{3}|[✓✔●❯×✕] |` +
		`(?:raise|throw|return|if|except|catch) |[\w.]+\(.*\)$|\S+:\d+: (?:in \S+|\w+)$|\S+:\d+(?: \+0x\w+)?$|(?:Command|Directory|Signal|Background PIDs|Process Group PGID|Chunk ID|Wall time|Original token count|Require stack): ?)|` +
		`(?i)^(?:\S+: )?\[?(?:npm )?(?:warn(?:ing)?|hint|help|note|info|debug|notice)\b|\*\*\* \[.*\] Error|could not compile|a complete log|for more information|\(none\)$|^<?(?:shellId.*)?exited with|^(?:npm \S+ )?(?:path|command|location|workspace) `)
	// label is what a runner or a host puts before another program's words.
	label = lazy.Regexp(`^(?:(?:E|npm (?:ERR!|error)|Output:|Std(?:out|err):|(?:\S*/)?(?:ba|z|da)?sh:(?: line)?(?: \d+:)?|\(eval\):\d+:|\S+?[:(]\d+(?:[:,]\d+)?\)?(?::| -)|\[?\d[\d:./TZ+,-]{7,}\]?)\s+)+`)
	// announced is a line that calls itself an error.
	announced = lazy.Regexp(`(?:^|: |\[)(?:(?i:(?:fatal )?error|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?|[\w.]*(?:Error|Exception))(?: \[\w+\])?[:\]]|^(?:ERROR|FATAL)\b`)
	reason    = lazy.Regexp(`(?i)\b(?:can ?not|can't|can only|could ?n[o']t|unable|failed to|no such|no [\w ]+ (?:found|named|provides|to make|available)|has no|(?:does|did|is|are|was) ?n[o']t|` +
		`not (?:found|set|allowed|permitted|installed|supported|running)|missing|denied|refused|rejected|invalid|unknown|unrecognized|unsupported|undefined|unresolved|unexpected|unauthorized|forbidden|` +
		`require[ds]|must|needs?|already|mismatch\w*|conflict\w*|incompatible|out of|outdated|stale|locked|expired|exceeded|timed out|too many|no space|fault|corrupt\w*)\b`)
	// verdict is a runner's summing up, which shows a failure but not which.
	verdict = lazy.Regexp(`(?m)^(?:--- )?FAIL|\b[1-9]\d* (?:failed|failing|errors?)\b|^npm (?:ERR!|error)|^Traceback|\*\*\* |(?:command|\d: \S+:) not found|` +
		`(?i)exit(?:ed with)? (?:status|code):? [1-9]|: (?:no such file or directory|permission denied|connection refused)|^\S+\.\w+:\d+:\d+: (?:no |[^wn])|^(?:\w+: )?(?:error|fatal|panic): [^(]|does not contain main|^go: .*(?:requires|needed|not found|cannot)`)

	mismatch = lazy.Regexp(`(?i)\bassert|\bexpect\(|^(?:expected|received|actual|got|want|left|right)\b|\bwant(?:ed)?\b|\bexpected\b.*\b(?:got|but|to|found)\b|\bgot\b.*\bexpected\b|not equal|` +
		`syntax ?error|IndentationError|unexpected token|missing separator`)
	bug = lazy.Regexp(`^undefined: |\b(?:Name|Type|Attribute|Reference|Index|ZeroDivision|UnboundLocal|NotImplemented)Error\b|NullPointer|runtime error: |error\[E\d+\]|error TS\d+|` +
		`cannot use |and not used|missing return|(?:too many|not enough) (?:arguments|return)|has no field|redeclared|undeclared|cannot find symbol|cannot import name`)
	kinds = []struct {
		Kind
		is func() *regexp.Regexp
	}{
		{Mismatch, mismatch},
		{Code, bug},
		{Transient, lazy.Regexp(`(?i)time[d ]*out|deadline exceeded|reset by peer|ECONNRESET|temporar|unavailable|try again later|rate limit|bad gateway|broken pipe|data race|unexpected EOF`)},
		{Missing, absent},
	}
	absent     = lazy.Regexp(`(?i)no such|not found|(?:can ?not|can't|could ?n[o']t) (?:find|open|resolve)|does not (?:exist|contain)|no (?:\w+ )?(?:module|rule)|missing|not a git|permission denied|file exists`)
	unknown    = lazy.Regexp(`(?i)unknown|unrecognized|not match|is not a`)
	testFailed = lazy.Regexp(`(?m)^\s*--- FAIL|^FAILED |\d (?:failed|failing)\b`)
)

const (
	maxEnds  = 16 << 10 // bytes that are read at each end of an output
	maxLine  = 400
	maxLines = 40
	maxPlain = 12 // lines of an output that gives no reason, and is known by all that it says
)

// Of returns the fingerprint of what a command printed. program tells apart errors that
// say no more than "permission denied".
func Of(program, output string) (f Fingerprint) {
	reasons, others := sift(output)
	for _, k := range kinds {
		if slices.ContainsFunc(reasons, k.is().MatchString) {
			f.Kind = k.Kind
			break
		}
	}
	if len(reasons) == 0 && len(others) <= maxPlain {
		if reasons = others; testFailed().MatchString(output) {
			f.Kind = Mismatch // a test's own words
		}
	}
	for _, line := range reasons {
		text := general(line)
		if vague := !telling(reason().ReplaceAllString(text, "")); vague && mismatch().MatchString(line) {
			text = program + "\n" + line // the values are all that there is to it
		} else if vague {
			text = program + "\n" + text
		}
		if hash := naming.Hash(text, 12); len(f.Lines) < maxLines && !slices.Contains(f.Lines, hash) {
			f.Lines = append(f.Lines, hash)
		}
	}
	return f
}

// Shown reports whether output is plainly that of a failure, for when there is no exit status to go by.
func Shown(output string) bool {
	reasons, _ := sift(output)
	return verdict().MatchString(ends(output)) || slices.ContainsFunc(reasons, announced().MatchString)
}

// Blames reports whether output says that word, an argument, names nothing.
func Blames(output, word string) bool {
	reasons, _ := sift(output)
	return slices.ContainsFunc(reasons, func(line string) bool {
		return (absent().MatchString(line) || unknown().MatchString(line)) &&
			slices.Contains(strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" '\"`", r) }), word)
	})
}

func ends(output string) string {
	if len(output) > 2*maxEnds {
		output = output[:maxEnds] + "\n" + output[len(output)-maxEnds:]
	}
	return textfile.StripColours(output)
}

// sift returns the lines of an output that say what is wrong, and the others that say anything.
func sift(output string) (reasons, others []string) {
	quoting := false // the source line that a Python frame shows
	for line := range strings.Lines(ends(output)) {
		line = strings.TrimSpace(line[:min(len(line), maxLine)])
		quoted := quoting
		if quoting = strings.HasPrefix(line, `File "`) && !strings.HasPrefix(line, `File "<`); quoted || frame().MatchString(line) {
			continue
		}
		switch line = label().ReplaceAllString(line, ""); {
		case frame().MatchString(line):
		case reason().MatchString(line) || mismatch().MatchString(line) || bug().MatchString(line) || announced().MatchString(line) && telling(general(line)):
			reasons = append(reasons, line)
		case telling(general(line)):
			others = append(others, line)
		}
	}
	return reasons, others
}
