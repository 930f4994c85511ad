package ingest

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/textfile"
)

// A Commit is one entry of a repository's history.
type Commit struct {
	Hash    string // abbreviated
	Author  string
	Date    time.Time // the author's
	Message string
	Files   []string
	Line    int // in the text of a log
}

var (
	// Trailers that name people, or that only a tool reads. "Fixes: #12" stays.
	trailer = lazy.Regexp(`(?i)^\s*(?:(?:[\w-]+-by|cc|change-id|reviewed-on|git-svn-id|auto-submit|run-trybot|[\w-]*trybot-result|engram9-\w+): |` +
		`[\w-]+: [^<>]*<[^<>\s]+@[^<>\s]+>\s*$|\(cherry picked from commit \w+\)$)`)
	mergeHeadline = lazy.Regexp(`^Merge (?:(?:remote-tracking )?branch(?:es)? |pull request #\d+ |tag '|commit '|[0-9a-f]{7,} into |\S+ into \S+$)`)
	conflictList  = lazy.Regexp(`(?m)^(?:# )?Conflicts:(?:\n#?[ \t].*|\n#)*`)
	blankLines    = lazy.Regexp(`\n{3,}`)

	ownHeadline = lazy.Regexp(`^(?:init: set up the knowledge store|purge: take a text out of the store|import: \d+ files?|remember: earlier writes|` +
		`compile: (?:bring the store up to date|(?:\d+ (?:hand edits?|facts? from notes|pages?)(?:, )?)+))$`)
	ownVerb = lazy.Regexp(`^(?:remember|supersede|ingest|compile|consolidate|retract|end|confirm|credit|archive|restore|purge|import)[(:]`)
)

// Said returns c's message without its trailers. It returns "" for a commit that
// engram9 made, and for a merge that has only the words that git gave it.
func (c Commit) Said() string {
	text := strings.ToValidUTF8(strings.ReplaceAll(textfile.StripColours(c.Message), "\r\n", "\n"), "\uFFFD")
	headline, body, _ := strings.Cut(strings.TrimSpace(text), "\n")
	// A squashed branch may quote our trailers under a headline of its own.
	if ownHeadline().MatchString(headline) || ownVerb().MatchString(headline) && strings.Contains(body, "\nEngram9-") {
		return ""
	}
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	body = strings.Join(slices.DeleteFunc(lines, func(line string) bool {
		return strings.ContainsAny(line, ":(") && trailer().MatchString(line)
	}), "\n")
	if mergeHeadline().MatchString(headline) {
		if body = conflictList().ReplaceAllString(body, ""); isBlank(body) {
			return ""
		}
	}
	return strings.TrimSpace(blankLines().ReplaceAllString(strings.TrimSpace(headline)+"\n"+body, "\n\n"))
}

const gitLogHint = `pass what "git log --name-only" prints, or the repository's folder`

var (
	gitLogStart = lazy.Regexp(`(?i)\A\s*commit [0-9a-f]{7,64}\b.*\n\s*(?:merge|author):`)
	commitLine  = lazy.Regexp(`(?i)^commit ([0-9a-f]{7})[0-9a-f]*(?:\s|$)`)
	headerLine  = lazy.Regexp(`(?i)^(merge|author|date|authordate|commit|commitdate):\s*(.*)`)
	statLine    = lazy.Regexp(`^ (\S.*?) +\| +(?:\d|Bin\b)`)
	statusLine  = lazy.Regexp(`^(?:[A-Z]\d*|[\d-]+\t[\d-]+|:\d{6} [^\t]+)\t(.*)`) // --name-status, --numstat, --raw
	renamed     = lazy.Regexp(`\{[^{}]* => ([^{}]*)\}|^[^{}]* => `)
)

// The forms of git's --date that give a whole date.
var gitDates = []string{
	"Mon Jan 2 15:04:05 2006 -0700", "2006-01-02 15:04:05 -0700", time.RFC3339,
	"Mon, 2 Jan 2006 15:04:05 -0700", "Mon Jan 2 15:04:05 2006", time.DateOnly,
}

// readGitLog reads what "git log" prints in its medium and fuller formats.
func readGitLog(text string, faults *report) ([]Commit, error) {
	lines := strings.Split(text, "\n")
	var starts []int
	for i, line := range lines {
		if commitLine().MatchString(line) {
			starts = append(starts, i)
		} else if starts == nil && !isBlank(line) {
			return nil, fault.Usage(`expected "commit" and a hash, not %s`, excerpt(line)).At(faults.file, i+1).Next(gitLogHint)
		}
	}
	var commits []Commit
	ends := append(starts, len(lines))[1:]
	for i, start := range starts {
		if c, err := readCommit(lines[start:ends[i]]); err != nil {
			faults.add(start+1, err)
		} else {
			c.Line = start + 1
			commits = append(commits, c)
		}
	}
	return commits, nil
}

func readCommit(lines []string) (Commit, *fault.Error) {
	c := Commit{Hash: strings.ToLower(commitLine().FindStringSubmatch(lines[0])[1])}
	var date string
	var message []string
	var notes, patch bool
	for _, line := range lines[1:] {
		said, indented := strings.CutPrefix(line, "    ")
		switch {
		case strings.HasPrefix(line, "diff --"):
			if _, file, ok := strings.Cut(line, " b/"); ok {
				c.Files = append(c.Files, file)
			}
			patch = true
		case patch, notes && indented:
		case indented:
			message = append(message, said)
		case isBlank(line):
			if message != nil {
				message = append(message, "")
			}
		case message == nil && headerLine().MatchString(line):
			switch header := headerLine().FindStringSubmatch(line); strings.ToLower(header[1]) {
			case "author":
				c.Author = strings.TrimSpace(before(header[2], "<"))
			case "date", "authordate":
				date = oneLine(header[2])
			}
		case date == "": // such as the check of a signature
		case strings.HasPrefix(line, "Notes") && strings.HasSuffix(line, ":"):
			notes = true
		default:
			c.Files = append(c.Files, filesOn(line)...)
		}
	}
	c.Message = strings.Join(message, "\n")
	for _, layout := range gitDates {
		if t, err := time.Parse(layout, date); err == nil {
			c.Date = t.UTC()
			return c, nil
		}
	}
	if date == "" {
		return c, fault.New("commit %s has no date", c.Hash).Next(gitLogHint)
	}
	return c, fault.New("commit %s has the date %s, which cannot be read", c.Hash, excerpt(date)).Next(`run "git log" with --date=iso`)
}

// filesOn returns the files that a line after a message names.
func filesOn(line string) (files []string) {
	if m := statLine().FindStringSubmatch(line); m != nil {
		line = m[1]
	} else if m := statusLine().FindStringSubmatch(line); m != nil {
		line = m[1]
	} else if line[0] == ' ' || line == "---" {
		return nil // the totals of --stat
	}
	for name := range strings.SplitSeq(strings.TrimSpace(line), "\t") {
		if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
			name = plain
		}
		if !strings.HasPrefix(name, "...") { // --stat cuts a long path, which then names nothing
			files = append(files, path.Clean(renamed().ReplaceAllString(name, "$1")))
		}
	}
	return files
}
